//! Finite automata that read the digits of several numbers side by side, and so decide
//! first-order statements about them. It knows nothing of games.
//!
//! Every automaton reads the most significant digits first, ignores leading zeros, and accepts only
//! legal digit strings.

mod arithmetic;
mod automaton;
mod digits;
mod explore;
mod numeration;
mod term;
#[cfg(test)]
mod tests;
mod words;

pub(crate) use arithmetic::{Logic, Predicate};
pub(crate) use automaton::{Automaton, Track};
pub(crate) use numeration::Numeration;
pub(crate) use term::{LinearTerm, Readout};
