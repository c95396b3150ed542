//! How a game ends, and who wins it.

use std::fmt;

/// The convention that decides who wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Deserialize)]
#[non_exhaustive]
pub enum Play {
    /// Who cannot move loses.
    #[default]
    Normal,
    /// Who cannot move wins.
    Misere,
    /// Who cannot move loses, and play that goes on for ever is a draw.
    Loopy,
    /// Moves gain points, and each player wants the largest lead.
    Scored,
}

impl fmt::Display for Play {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Normal => "normal",
            Self::Misere => "misère",
            Self::Loopy => "loopy",
            Self::Scored => "scored",
        })
    }
}

/// What perfect play gives the player to move. It is shown as `P`, `N` or `D`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Outcome {
    /// `P`: the previous player wins.
    Loss,
    /// `N`: the next player, who is to move, wins.
    Win,
    /// `D`: neither can force a win.
    Draw,
}

impl Outcome {
    /// [`Loss`](Self::Loss) if `loses`, else [`Win`](Self::Win).
    pub fn losing_if(loses: bool) -> Self {
        if loses { Self::Loss } else { Self::Win }
    }

    /// Who wins a game that lasts this many turns, or for ever, if who cannot move loses.
    pub(crate) fn after(turns: Option<u64>) -> Self {
        turns.map_or(Self::Draw, |turns| Self::losing_if(turns % 2 == 0))
    }

    /// Who wins a scored game in which the player to move can force this lead.
    pub(crate) fn of_lead(lead: impl Into<i128>) -> Self {
        match lead.into() {
            0 => Self::Draw,
            lead => Self::losing_if(lead < 0),
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Loss => "P",
            Self::Win => "N",
            Self::Draw => "D",
        })
    }
}
