//! Proofs by induction that a law holds in every position of a game.
//!
//! A proof trusts `automata`, [`translate`], [`moves`] and [`check`]. The rest guesses, and may be careless.

mod check;
mod coordinates;
mod domain;
mod learn;
mod moves;
mod obstacle;
mod proof;
mod ranking;
mod sample;
mod search;
mod translate;

pub(crate) use check::{AutomaticLaw, ClosedGame, Encoding, Proof, ProvedLaw};
pub(crate) use coordinates::Coordinates;
pub(crate) use domain::Extent;
pub(crate) use moves::{GameAutomata, PartRole};
pub(crate) use obstacle::{Attempt, Obstacle};
pub(crate) use sample::BoxFiller;
pub(crate) use search::{Objective, ProofSearch};
pub(crate) use translate::{Branches, CallFrame, Symbolic, Translator};
