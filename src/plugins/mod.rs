//! Fast paths, and their validation.

mod adapter;
pub(crate) mod boards;
pub(crate) mod heap;
mod plugin;
mod proved;
mod registry;
mod shapes;
mod simd;
pub mod theorems;
mod verify;

pub use heap::Checkpoint;
pub use plugin::{About, FastPath, FoundMove, FoundMoves, Instance, Plugin, Query};
pub(crate) use proved::fill_by_plugins;
pub use registry::Registry;
pub(crate) use verify::Oracle;
pub use verify::{Case, Check, Dice, Effort, Fault, Mismatch, Report, Trial};
