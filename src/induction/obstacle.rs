//! Why a step towards a proof could not be taken.

use crate::automata::{LinearTerm, Numeration};
use crate::error::Error;

pub(crate) type Attempt<T> = Result<T, Obstacle>;

/// Each has an error that says it in words, with its place.
#[derive(Clone, Debug)]
pub(crate) enum Obstacle {
    /// The method does not reach this far.
    Unsupported(Error),
    /// Only this numeration can express a step.
    Numeration(Numeration, Error),
    /// Only a track of its own can hold the remainder of the first term by the second.
    Remainder(Box<[LinearTerm; 2]>, Error),
    /// A number is lower than its track reaches.
    BelowFloor(Error),
    /// The game or the claim is at fault, or the game has a cycle.
    Fault(Error),
    /// The budget, or the share of it that the step had.
    Limit(Error),
}

impl From<Error> for Obstacle {
    fn from(error: Error) -> Self {
        Self::Limit(error)
    }
}

impl Obstacle {
    pub fn unsupported(reason: impl Into<crate::text::Message>) -> Self {
        Self::Unsupported(Error::bad_input(reason))
    }

    fn error_mut(&mut self) -> &mut Error {
        match self {
            Self::Unsupported(error)
            | Self::Numeration(_, error)
            | Self::Remainder(_, error)
            | Self::BelowFloor(error)
            | Self::Fault(error)
            | Self::Limit(error) => error,
        }
    }

    pub fn into_error(mut self) -> Error {
        self.error_mut().clone()
    }

    pub fn with_note(mut self, note: String) -> Self {
        *self.error_mut() = self.error_mut().clone().with_note(note);
        self
    }
}
