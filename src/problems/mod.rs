//! Contest problems, each a thin reader over the library.

mod ancestor_delete;
mod candy_piles;
mod dag_count;
mod e_and_d;
mod fib_stones;
mod fib_tree;
mod fugitive;
mod graph_minmax;
mod input;
mod mixed;
mod pawn_line;
mod pebbles;
mod prime_take;
mod problem;
mod reference;
mod room_warning;
mod smuggler;
mod split_beans;
mod subset_sum_game;
#[cfg(test)]
mod tests;
mod tree_cut;
mod window_minmax;
mod xor_pairing;

pub use input::Switch;
pub use problem::Problem;

use crate::error::{Error, Result};
use crate::text::{did_you_mean, message};
use input::Input;
use problem::Output;

/// The caveat of a problem whose original statement was not to be had.
const RECONSTRUCTED: &str = "The rules are reconstructed, and the formats are our own.";

static PROBLEMS: &[&Problem] = &[
    &fib_tree::PROBLEM,
    &fib_stones::PROBLEM,
    &pebbles::PROBLEM,
    &tree_cut::PROBLEM,
    &e_and_d::PROBLEM,
    &prime_take::PROBLEM,
    &ancestor_delete::PROBLEM,
    &candy_piles::PROBLEM,
    &split_beans::PROBLEM,
    &dag_count::PROBLEM,
    &xor_pairing::PROBLEM,
    &graph_minmax::PROBLEM,
    &subset_sum_game::PROBLEM,
    &pawn_line::PROBLEM,
    &window_minmax::PROBLEM,
    &room_warning::PROBLEM,
    &smuggler::PROBLEM,
    &fugitive::PROBLEM,
];

/// Every problem.
pub fn all() -> impl Iterator<Item = &'static Problem> {
    PROBLEMS.iter().copied()
}

/// The problem with this name.
pub fn find(name: &str) -> Result<&'static Problem> {
    all().find(|problem| problem.name == name).ok_or_else(|| {
        Error::bad_input(format!("there is no problem `{name}`"))
            .with_notes(did_you_mean(name, all().map(|problem| problem.name)))
            .with_note(message![Problem, " lists them"])
    })
}
