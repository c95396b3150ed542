//! Ways to solve any game.

mod audit;
mod cycle;
mod forms;
mod graph;
#[cfg(feature = "jit")]
mod jit;
mod loopy;
pub(crate) mod memo;
pub(crate) mod period;
pub(crate) mod search;
mod store;
pub(crate) mod valuation;

pub(crate) use audit::{Audit, Lookup};
pub(crate) use cycle::cycle_error;
pub(crate) use forms::{BothSides, Compound, CompoundId, Forms, Sums};
pub(crate) use graph::{GraphEngine, MoveGraph, Node};
pub(crate) use loopy::Loopy;
pub use loopy::LoopyValue;
pub(crate) use store::Interner;
pub(crate) use valuation::Valuation;

/// The price in counted work of making a position and looking it up in a hash table.
const STEPS_PER_LOOK_UP: u64 = 200;
