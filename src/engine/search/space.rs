//! The positions that a walk searches, together with the table of what is known of them.

use std::hash::Hash;

use super::facts::{Goal, ValueBounds};
use super::frame::RuledOut;
use super::lists::Lists;
use super::table::{SpareEntries, TranspositionTable};
use crate::budget::Budget;
use crate::engine::{STEPS_PER_LOOK_UP, cycle_error};
use crate::error::{Error, Limit, Result};
use crate::game::{Game, Move, Stop, for_each_move, key_of};

/// Threads share it without locks. It changes its size only while all of them rest.
pub(crate) trait SearchSpace: Sync {
    /// A position in the form that is looked up.
    type Key: Clone + Eq + Hash + Send + Sync;

    /// What one thread keeps to itself, until the table next changes its size.
    type Scratch;

    fn scratch(&self, is_in_team: bool) -> Self::Scratch;

    fn hash(&self, key: &Self::Key) -> u64;

    fn get(&self, hash: u64, key: &Self::Key) -> ValueBounds;

    /// Remembers facts, if there is room.
    fn put(&self, scratch: &mut Self::Scratch, hash: u64, key: Self::Key, facts: ValueBounds);

    /// Rules out the values of the options that are solved, and adds the others to the lists, the
    /// most promising first. It may stop once the goal's value is ruled out.
    fn list(
        &self,
        scratch: &mut Self::Scratch,
        key: &Self::Key,
        listing: MoveListing<Self::Key>,
    ) -> Result<()>;

    /// Whether the table wants a call of [`make_room`](Self::make_room).
    fn is_crowded(&self) -> bool;

    /// Grows the table, or else forgets what took the least work.
    fn make_room(&mut self, may_grow: bool) -> Result<()>;

    /// Gives back some memory, and says whether there was any.
    fn shrink(&mut self) -> Result<bool>;

    fn cycle_error(&self, cycle: &[&Self::Key]) -> Error;
}

/// Where the moves of one position go.
pub(crate) struct MoveListing<'a, P> {
    pub goal: Goal,
    pub ruled_out: &'a mut RuledOut,
    pub lists: &'a mut Lists<P>,
    /// A position with more moves shows that the game does not suit a search.
    pub most_moves: usize,
}

/// The positions of any game.
pub(super) struct GameSpace<'a, G: Game> {
    pub game: &'a G,
    pub table: &'a mut TranspositionTable<G::Position>,
    pub budget: &'a Budget,
}

impl<G: Game> SearchSpace for GameSpace<'_, G> {
    type Key = G::Position;
    type Scratch = SpareEntries;

    fn scratch(&self, is_in_team: bool) -> SpareEntries {
        SpareEntries::new(is_in_team)
    }

    #[inline]
    fn hash(&self, key: &G::Position) -> u64 {
        self.table.hash(key)
    }

    #[inline]
    fn get(&self, hash: u64, key: &G::Position) -> ValueBounds {
        self.table.get(hash, key)
    }

    #[inline]
    fn put(&self, spare: &mut SpareEntries, hash: u64, key: G::Position, facts: ValueBounds) {
        self.table.put(spare, hash, self.game.heap_bytes(&key), key, facts);
    }

    fn list(
        &self,
        _: &mut SpareEntries,
        key: &G::Position,
        listing: MoveListing<G::Position>,
    ) -> Result<()> {
        let MoveListing { goal, ruled_out, lists, mut most_moves } = listing;
        let first = lists.options.len();
        for_each_move(self.game, key, |next| {
            self.budget.spend(STEPS_PER_LOOK_UP)?;
            most_moves = most_moves.checked_sub(1).ok_or_else(unsuited)?;
            if let Some(value) = self.add(lists, key, &next)? {
                ruled_out.insert(value);
                if ruled_out.settles(goal) {
                    return Err(Stop::Enough);
                }
            }
            Ok(())
        })?;
        if !ruled_out.settles(goal) {
            lists.order_from(first);
        }
        Ok(())
    }

    #[inline]
    fn is_crowded(&self) -> bool {
        self.table.is_crowded()
    }

    fn make_room(&mut self, may_grow: bool) -> Result<()> {
        self.table.make_room(may_grow, &|key| self.game.heap_bytes(key))
    }

    fn shrink(&mut self) -> Result<bool> {
        self.table.shrink(&|key| self.game.heap_bytes(key))
    }

    fn cycle_error(&self, cycle: &[&G::Position]) -> Error {
        cycle_error(self.game, cycle)
    }
}

impl<G: Game> GameSpace<'_, G> {
    /// The value of a move, if the table has all its parts. Else the move is added.
    #[inline]
    fn add(
        &self,
        lists: &mut Lists<G::Position>,
        from: &G::Position,
        next: &Move<'_, G::Position>,
    ) -> Result<Option<u32>> {
        let (game, first) = (self.game, lists.parts.len());
        let mut solved = 0;
        for (part, _) in next.parts().filter(|(_, copies)| copies % 2 == 1) {
            let key = key_of(game, part)?;
            match self.table.value(self.table.hash(&key), &key) {
                Some(value) => solved ^= value,
                None => {
                    lists.own(game.heap_bytes(&key))?;
                    lists.push_part(key.into_owned())?;
                }
            }
        }
        if lists.parts.len() > first + 1 {
            lists.parts[first..].sort_by_key(|part| game.size(part));
            lists.cancel_twins(first);
        }
        if lists.parts.len() == first {
            return Ok(Some(solved));
        }
        lists.push_option(game.rank(from, next.distinct_parts()), first, solved).map(|()| None)
    }
}

#[cold]
fn unsuited() -> Error {
    Error::limit(Limit::Size, "this game does not suit a search")
}
