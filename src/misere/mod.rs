//! The theory of misère play: the genus and the canonical form of a position.

mod canonical;
mod genus;
mod invariant;

pub(crate) use self::invariant::{Classifier, Invariant, InvariantValue};
