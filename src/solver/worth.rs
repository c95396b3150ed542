//! What is known of a position, in the terms of its kind of play.

use std::fmt;

use crate::engine::LoopyValue;
use crate::game::Outcome;

/// What a position is worth to the player to move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Worth {
    /// Its Sprague-Grundy value, or in loopy play Smith's.
    Value(LoopyValue),
    /// Who wins, where there is no value or it is out of reach.
    Outcome(Outcome),
    /// Its remoteness, which a draw lacks, and who wins.
    Remoteness(Option<u64>, Outcome),
    /// The best lead, in scored play.
    Score(i64),
}

impl Worth {
    /// What it measures: `sg`, `outcome`, `remoteness` or `value`.
    pub fn quantity(&self) -> &'static str {
        match self {
            Self::Value(_) => "sg",
            Self::Outcome(_) => "outcome",
            Self::Remoteness(..) => "remoteness",
            Self::Score(_) => "value",
        }
    }

    /// Who wins.
    pub fn outcome(&self) -> Outcome {
        match self {
            Self::Value(value) => value.outcome(),
            Self::Outcome(outcome) | Self::Remoteness(_, outcome) => *outcome,
            Self::Score(lead) => Outcome::of_lead(*lead),
        }
    }
}

impl fmt::Display for Worth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value(value) => value.fmt(f),
            Self::Outcome(outcome) => outcome.fmt(f),
            Self::Remoteness(Some(turns), _) => turns.fmt(f),
            Self::Remoteness(None, _) => f.pad("inf"),
            Self::Score(lead) => lead.fmt(f),
        }
    }
}
