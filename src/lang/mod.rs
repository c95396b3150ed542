//! The expression language: syntax, types, built-in functions and the interpreter.

mod arena;
mod arith;
pub(crate) mod builtins;
mod check;
mod compare;
mod convert;
mod formula;
mod globals;
pub(crate) mod graph;
pub(crate) mod ir;
mod linear;
mod machine;
pub(crate) mod numbers;
mod operators;
pub(crate) mod polyhedron;
pub(crate) mod syntax;
#[cfg(test)]
mod tests;
mod tighten;
mod types;
mod value;

pub(crate) use arena::{Arena, MOST_ITEMS, Word, handle, len_of, offset_of};
pub(crate) use arith::Arith;
pub(crate) use check::{Checker, Question, mismatch};
pub(crate) use compare::compare;
pub(crate) use convert::{load, load_within_budget, store};
pub(crate) use formula::{Formula, Items};
pub(crate) use globals::{Defines, Globals, Param};
pub use graph::Graph;
pub(crate) use linear::Linear;
pub(crate) use machine::{Host, Machine, Turns, Workspace, finished};
pub(crate) use tighten::{is_harmless, keep_natural, tighten};
pub(crate) use types::Type;
pub use value::Value;

/// The stack that the deepest expression needs, and the size of each new piece.
const STACK_NEEDED: usize = 512 << 10;
const STACK_PIECE: usize = 8 << 20;

/// Runs `work` with room for the deepest expression, on a new piece of stack if need be.
#[inline]
pub(crate) fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(STACK_NEEDED, STACK_PIECE, work)
}

/// The bytes that [`with_stack`] would take here, if any.
#[inline]
fn stack_to_add() -> Option<u64> {
    stacker::remaining_stack().is_none_or(|left| left < STACK_NEEDED).then_some(STACK_PIECE as u64)
}
