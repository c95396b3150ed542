//! The `memo` engine: answers without edges, so that memory follows positions and not moves.

mod generic;
mod packed;
mod sieve;

pub(crate) use generic::Memo;
pub(crate) use packed::{Combiner, PackedMemo, State, state};
#[cfg(feature = "jit")]
pub(super) use packed::{END_OF_MOVE, GridLayout, LARGE_BYTE, RANK_OF_DRAW, ValueStore};
pub(crate) use sieve::{OutcomeSieve, Shifts};
