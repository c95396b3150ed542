//! The `search` engine: one position's value, without visiting every position.
//!
//! It is the search of Lemoine and Viennot ("Nimbers are inevitable"), which asks whether a
//! position has one given value and solves all parts of a sum but the largest. As in the work of
//! Beling and Rogalski, every option is looked up before any is searched, and what has been ruled
//! out prunes later questions.

mod context;
mod facts;
mod frame;
mod lists;
mod question;
mod table;
mod team;
#[cfg(test)]
mod tests;
mod walk;

use self::context::Context;
use self::facts::{Goal, ValueBounds};
pub(crate) use self::question::Wanted;
use self::table::{Access, TranspositionTable};
use self::team::Team;
use self::walk::{DepthFirst, Manner};
use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Limit, Result};
use crate::game::{Game, Nimber, key_of};

/// How many positions a question may take before other threads are called in.
const ALONE: u64 = if cfg!(test) { 20 } else { 5_000 };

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

    /// The table holds only facts, so it is fit for the next question after an error too.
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
        let table = Access::Alone(&mut self.table);
        let mut context = Context { game, table, budget: &self.budget, team: None };
        let mut walk = DepthFirst::new(&self.budget, Manner::Thorough);
        let found = walk.run(&mut context, &*key_of(game, position)?, Goal::Value, SAMPLE)?;
        let (count, sum) = context.table.count_and_sum_of_values();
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
        let root = key_of(game, position)?;
        let goal = match wanted {
            Wanted::Value => Goal::Value,
            Wanted::Whether(value) => Goal::test(value.0),
        };
        let (table, budget) = (Access::Alone(&mut self.table), &self.budget);
        let alone = if budget.threads() == 1 { u64::MAX } else { ALONE };
        let mut walk = DepthFirst::new(budget, manner);
        let facts =
            match walk.run(&mut Context { game, table, budget, team: None }, &root, goal, alone)? {
                Some(facts) => facts,
                None => match self.together(game, walk, &root, goal) {
                    // The other threads' walks took memory that one alone may do with.
                    Err(error) if error.kind() == ErrorKind::Limit(Limit::Memory) => {
                        let table = Access::Alone(&mut self.table);
                        let mut context = Context { game, table, budget, team: None };
                        let found = DepthFirst::new(budget, manner).run(
                            &mut context,
                            &root,
                            goal,
                            u64::MAX,
                        )?;
                        found.expect("a walk with no bound on its visits does not pause")
                    }
                    facts => facts?,
                },
            };
        Ok(match (facts.value(), wanted) {
            (None, Wanted::Whether(value)) => value ^ Nimber(1),
            _ => Nimber(facts.least.into()),
        })
    }

    /// Goes on with a paused walk, while other threads fill the table ahead of it. Only this walk
    /// gives the answer or an error.
    fn together<G: Game<Position = P>>(
        &self,
        game: &G,
        walk: DepthFirst<P>,
        root: &P,
        goal: Goal,
    ) -> Result<ValueBounds> {
        let (team, budget, manner) = (&Team::new(), &self.budget, walk.manner);
        let run = move |mut walk: DepthFirst<P>| {
            let table = Access::Shared(&self.table);
            walk.run(&mut Context { game, table, budget, team: Some(team) }, root, goal, u64::MAX)
        };
        let help = move || _ = run(DepthFirst::new(budget, manner));
        let found = crate::host::alongside(vec![help; budget.threads() - 1], || {
            let _dismissal = team.dismissal();
            run(walk)
        });
        Ok(found?.expect("only the end of this walk dismisses the team"))
    }
}

/// Runs the manual's example.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/search.md")]
struct Manual;
