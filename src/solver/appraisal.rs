//! The moves of a position, each with what it is worth: for those who show them.

use super::{OwnedMove, Solver, Worth};
use crate::error::Result;
use crate::game::{Game, Outcome, Play};

/// A move, and what it leaves to the opponent.
pub(crate) struct Appraisal<P> {
    pub choice: OwnedMove<P>,
    pub leaves: Worth,
    /// Whether it wins; in scored play, whether it is best.
    pub good: bool,
}

impl Worth {
    /// With the name of what it measures: `sg 3`, `value -2`, `P`.
    pub(crate) fn named(&self) -> String {
        match self {
            Self::Value(_) => format!("sg {self}"),
            Self::Score(_) => format!("value {self}"),
            _ => self.to_string(),
        }
    }
}

impl<G: Game> Solver<G> {
    /// What a sum of positions, each with its number of copies, is worth in the game's own terms.
    pub(crate) fn worth_of_sum(&mut self, parts: &[(G::Position, u64)]) -> Result<Worth> {
        match (self.game().play(), parts) {
            (Play::Normal, _) if self.is_partisan(parts)? => {
                self.outcome_of_sum(parts).map(Worth::Outcome)
            }
            (Play::Normal | Play::Loopy, _) => self.value_of_sum(parts).map(Worth::Value),
            (Play::Scored, [(position, 1)]) => self.score(position).map(Worth::Score),
            _ => self.outcome_of_sum(parts).map(Worth::Outcome),
        }
    }

    /// Appraises a move in `from`, made while the positions `beside` it stay as they are.
    pub(crate) fn appraise(
        &mut self,
        from: &G::Position,
        choice: OwnedMove<G::Position>,
        beside: &[(G::Position, u64)],
    ) -> Result<Appraisal<G::Position>> {
        let leaves = self.worth_of_sum(&[beside, choice.parts()].concat())?;
        let good = match self.game().play() {
            Play::Scored => self.lead_by(&choice)? == self.score(from)?,
            _ => leaves.outcome() == Outcome::Loss,
        };
        Ok(Appraisal { choice, leaves, good })
    }
}
