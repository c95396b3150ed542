//! What a cell of a table can show.

use std::fmt;

use itertools::Itertools;
use num_bigint::BigInt;

use crate::game::{Nimber, Outcome};
use crate::text::json_integer;

/// What is asked about each position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Quantity {
    /// The Sprague-Grundy value; in loopy play, Smith's generalisation of it.
    Sg,
    /// Who wins.
    Outcome,
    /// How many moves win; in scored play, how many are best.
    WinningMoves,
    /// How many turns the game lasts when the winner hurries and the loser delays.
    Remoteness,
    /// In scored play, the best lead that the player to move can force.
    Value,
}

impl Quantity {
    /// The name of its column, which is also what `--show` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sg => "sg",
            Self::Outcome => "outcome",
            Self::WinningMoves => "winning-moves",
            Self::Remoteness => "remoteness",
            Self::Value => "value",
        }
    }
}

/// The answer for one position.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Entry {
    /// A value, a count, a remoteness or a score.
    Number(i64),
    /// A number beyond 64 bits, in decimal.
    Huge(String),
    /// Who wins.
    Outcome(Outcome),
    /// An infinite value of a loopy game, with the finite values of its options: `inf(0, 2)`.
    Infinite(Vec<Nimber>),
    /// The remoteness of a draw: `inf`.
    Endless,
}

impl Entry {
    /// The number, if it is one that fits.
    pub fn number(&self) -> Option<i64> {
        match *self {
            Self::Number(number) => Some(number),
            _ => None,
        }
    }

    /// Whether it is a zero or a loss: what tables and pictures make stand out.
    pub fn is_zero(&self) -> bool {
        matches!(self, Self::Number(0) | Self::Outcome(Outcome::Loss))
    }

    pub(crate) fn from_big(number: impl Into<BigInt>) -> Self {
        let number = number.into();
        i64::try_from(&number).map_or_else(|_| Self::Huge(number.to_string()), Self::Number)
    }

    /// A number that JSON can hold stays one, and all else is a string.
    pub(crate) fn to_json(&self) -> serde_json::Value {
        self.number().map_or_else(|| self.to_string().into(), json_integer)
    }
}

impl From<Nimber> for Entry {
    #[inline]
    fn from(value: Nimber) -> Self {
        i64::try_from(value.0).map_or_else(|_| Self::from_big(value.0), Self::Number)
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Huge(digits) => f.pad(digits),
            Self::Outcome(outcome) => outcome.fmt(f),
            Self::Infinite(options) => f.pad(&format!("inf({})", options.iter().format(", "))),
            Self::Endless => f.pad("inf"),
        }
    }
}
