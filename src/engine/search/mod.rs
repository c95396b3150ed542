//! The `search` engine: one position's value, without visiting every position.
//!
//! It is the search of Lemoine and Viennot ("Nimbers are inevitable"), which asks whether a
//! position has one given value and solves all parts of a sum but the largest. As in the work of
//! Beling and Rogalski, every option is looked up before any is searched, and what has been ruled
//! out prunes later questions.

mod drive;
mod facts;
mod frame;
mod lists;
mod question;
mod space;
mod table;
mod team;
#[cfg(test)]
mod tests;
mod walk;

pub(crate) use self::drive::search;
use self::facts::Goal;
pub(crate) use self::facts::ValueBounds;
pub(crate) use self::question::Wanted;
use self::space::GameSpace;
pub(crate) use self::space::{MoveListing, SearchSpace};
use self::table::TranspositionTable;
use self::walk::Manner;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::game::{Game, Nimber, key_of};

/// How many positions are solved to see how large a game's values are, and the mean from which
/// they count as large.
const SAMPLE: u64 = 400;
const LARGE_MEAN: u64 = 4;

/// What has been learnt about the positions of one game in normal play.
pub(crate) struct Search<P> {
    table: TranspositionTable<P>,
    budget: Budget,
    /// Whether a sample has shown that the game's values are small.
    has_small_values: bool,
    /// Whether the table may hold what other threads found, which differs from run to run.
    is_by_chance: bool,
}

impl<P: Clone + Eq + std::hash::Hash + Send + Sync> Search<P> {
    pub fn new(budget: &Budget) -> Self {
        Self {
            table: TranspositionTable::new(budget),
            budget: budget.clone(),
            has_small_values: false,
            is_by_chance: false,
        }
    }

    pub fn answer<G: Game<Position = P>>(
        &mut self,
        game: &G,
        position: &P,
        wanted: Wanted,
    ) -> Result<Nimber> {
        self.forget_chance();
        self.work(game, position, wanted, Manner::Dogged)
    }

    /// Counted work must cost the same on every run, so it starts from what counted work found.
    fn forget_chance(&mut self) {
        if self.is_by_chance && self.budget.is_counting() {
            *self = Self::new(&self.budget);
        }
        self.is_by_chance = !self.budget.is_counting();
    }

    /// The answer, or `None` as soon as it seems quicker to visit every position.
    ///
    /// A search leaves little out where values are large, since each smaller one must be ruled
    /// out. The winner alone is always a question about 0.
    pub fn answer_if_suited<G: Game<Position = P>>(
        &mut self,
        game: &G,
        position: &P,
        wanted: Wanted,
    ) -> Result<Option<Nimber>> {
        self.forget_chance();
        let mut attempt = || {
            if wanted != Wanted::WINNER && !self.has_small_values && !self.sample(game, position)? {
                return Ok(None);
            }
            self.work(game, position, wanted, Manner::Wary).map(Some)
        };
        // Whoever takes over will meet a fault too, and may have room for what a walk has not.
        attempt().or_else(|error: Error| if error.is_halt() { Err(error) } else { Ok(None) })
    }

    /// Solves some of the smallest positions below this one, and says whether to go on.
    fn sample<G: Game<Position = P>>(&mut self, game: &G, position: &P) -> Result<bool> {
        let (root, budget) = (key_of(game, position)?, &self.budget);
        let space = &mut GameSpace { game, table: &mut self.table, budget };
        let found = drive::settle(space, &root, Goal::Value, Manner::Thorough, SAMPLE, budget)?;
        let (count, sum) = self.table.count_and_sum_of_values();
        if found.is_some() && count < SAMPLE {
            return Ok(true);
        }
        self.has_small_values = sum < LARGE_MEAN * count;
        Ok(self.has_small_values)
    }

    fn work<G: Game<Position = P>>(
        &mut self,
        game: &G,
        position: &P,
        wanted: Wanted,
        manner: Manner,
    ) -> Result<Nimber> {
        let (root, budget) = (key_of(game, position)?, &self.budget);
        drive::answer(
            &mut GameSpace { game, table: &mut self.table, budget },
            &root,
            wanted,
            manner,
            budget,
        )
    }
}

/// Runs the manual's example.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/search.md")]
struct Manual;
