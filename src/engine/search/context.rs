//! What a walk works with.

use super::facts::ValueBounds;
use super::table::Access;
use super::team::Team;
use crate::budget::Budget;
use crate::error::Result;
use crate::game::Game;

pub(super) struct Context<'a, G: Game> {
    pub game: &'a G,
    pub table: Access<'a, G::Position>,
    pub budget: &'a Budget,
    pub team: Option<&'a Team>,
}

impl<G: Game> Context<'_, G> {
    #[inline]
    pub fn look_up(&mut self, key: &G::Position) -> (u64, ValueBounds) {
        let hash = self.table.hash(key);
        (hash, self.table.get(hash, key))
    }

    /// Takes memory for the stacks, from the table if there is no other.
    #[inline]
    pub fn claim(&mut self, mut take: impl FnMut() -> Result<()>) -> Result<()> {
        loop {
            match take() {
                Err(_) if self.table.shrink(self.game) => {}
                result => return result,
            }
        }
    }
}
