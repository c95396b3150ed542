//! The vocabulary: games, their moves and their values.

mod fingerprint;
mod mex;
mod moves;
mod natural;
mod nimber;
mod play;
#[cfg(test)]
mod seeded;
mod value_box;
mod values;

pub(crate) use fingerprint::Fingerprint;
pub(crate) use mex::MexSet;
pub use moves::{Flow, Game, Move, Sink, Stop};
pub(crate) use moves::{for_each_move, key_of};
pub use natural::Natural;
pub use nimber::Nimber;
pub use play::{Outcome, Play};
#[cfg(test)]
pub(crate) use seeded::seeded;
pub use value_box::{Region, ValueBox};
pub use values::Values;
pub(crate) use values::{Width, with_values};
