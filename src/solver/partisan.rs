//! Games whose players have different moves, and whose positions say who is to move.

use std::borrow::Borrow;

use itertools::Itertools;

use super::{At, Solver};
use crate::error::{Error, Result};
use crate::game::Game;

impl<G: Game> Solver<G> {
    /// Whether a sum must be played as a whole, since its parts share one turn.
    #[inline]
    pub(crate) fn is_partisan(&self, parts: &[(impl Borrow<G::Position>, u64)]) -> Result<bool> {
        if matches!(parts, [(_, 1)]) && !self.may_split() {
            return Ok(false);
        }
        share_turn(parts.iter().map(|(part, _)| self.mover(At::Position(part.borrow()))))
    }

    #[inline]
    pub(super) fn may_split(&self) -> bool {
        self.rules().is_none_or(|rules| rules.splits())
    }

    /// Whether the first player is to move, if the position says so.
    #[inline]
    pub(super) fn mover(&self, at: At<'_, G::Position>) -> Result<Option<bool>> {
        // A `start` may be too large to build.
        if self.rules().is_some_and(|rules| !rules.may_keep_turn()) {
            return Ok(None);
        }
        Ok(self.game.pass_turn(&*self.build(at)?)?.map(|(mover, _)| mover))
    }

    /// A position as it stands after a move in another part of a sum.
    pub(crate) fn passed(&self, position: &G::Position) -> Result<G::Position> {
        Ok(self.game.pass_turn(position)?.map_or_else(|| position.clone(), |(_, passed)| passed))
    }
}

/// Whether any part of a sum says who is to move. Those that do must agree.
#[inline]
pub(super) fn share_turn(movers: impl Iterator<Item = Result<Option<bool>>>) -> Result<bool> {
    let agreed = movers.flatten_ok().process_results(|mut movers| {
        movers.next().map(|first| movers.all(|mover| mover == first))
    })?;
    match agreed {
        Some(false) => Err(Error::bad_input("the parts of this sum disagree on whose turn it is")
            .with_note("give the turn the same value in each part")),
        _ => Ok(agreed.is_some()),
    }
}
