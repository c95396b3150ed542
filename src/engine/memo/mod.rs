//! The `memo` engine: values without edges, so that memory follows positions and not moves.

mod generic;
mod packed;

pub(crate) use generic::Memo;
pub(crate) use packed::PackedMemo;
#[cfg(feature = "jit")]
pub(super) use packed::{GridCells, GridLayout, ValueStore};
