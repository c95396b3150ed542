//! Theorems about single games, each a plugin for the rules of a bundled game.

mod answers;
mod boxes;
pub(crate) mod candy_piles;
pub(crate) mod dag_count;
pub(crate) mod e_and_d;
mod fibonacci_nim;
mod fibonacci_tree;
mod nim;
pub(crate) mod prime_take;
pub(crate) mod split_beans;
pub(crate) mod staircase;
#[cfg(test)]
mod tests;
mod theorem;
pub(crate) mod trees;
mod wythoff;

pub use fibonacci_nim::FibonacciNim;
pub use fibonacci_tree::FibonacciTree;
use theorem::Theorem;

pub(super) static ALL: &[&Theorem] = &[
    &nim::NIM,
    &nim::MISERE_NIM,
    &nim::BASH,
    &wythoff::WYTHOFF,
    &fibonacci_nim::FIBONACCI_NIM,
    &staircase::STAIRCASE_NIM,
    &staircase::PEBBLES,
    &e_and_d::E_AND_D,
    &prime_take::PRIME_TAKE,
    &candy_piles::CANDY_PILES,
    &split_beans::SPLIT_BEANS,
    &fibonacci_tree::FIBONACCI_TREE,
    &trees::TREE_CUT,
    &trees::ANCESTOR_DELETE,
    &trees::GREEN_HACKENBUSH,
];
