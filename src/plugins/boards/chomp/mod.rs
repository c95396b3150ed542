//! Chomp, as a plugin for the bundled file.
//!
//! Its values are large, so a search for one visits nearly every smaller board, and a sweep of
//! them all is quicker. The search on bit boards serves for the winner alone, and for boards that
//! fill little of their rectangle.

mod game;
mod sweep;

use self::game::{Chomp, Edge};
use self::sweep::{ChompSweep, transpose};
use super::{attach_as, rectangle, winner};
use crate::budget::Budget;
use crate::engine::search::{Search, Wanted};
use crate::error::Result;
use crate::game::{Nimber, Outcome};
use crate::plugins::{About, Dice, FastPath, FoundMoves, Instance, Plugin, Query};
use crate::rules::Rules;

/// A sweep takes about this many boards in the time that a search takes for one.
const SWEEP_GAIN: u64 = 16;

pub(crate) struct ChompPlugin;

impl Plugin for ChompPlugin {
    fn about(&self) -> About {
        About::new("chomp", "Chomp", "value, outcome", "one look-up for each move of each board")
    }

    fn attach(&self, rules: &Rules) -> Option<Box<dyn FastPath>> {
        attach_as::<ChompPath>("chomp", rules)
    }

    fn instance(&self, dice: &mut Dice, size: u32) -> Instance {
        let most = i64::from(size) / 3 + 2;
        let mut rows = dice.list(1..=most as usize, 0..=most);
        // A long arm each way leaves most of the rectangle empty.
        rows.push(dice.roll(0..=i64::from(size)));
        rows.extend(vec![1; dice.roll(0..=i64::from(size) / 2) as usize]);
        rows.sort_unstable_by(|a, b| b.cmp(a));
        let sides = [(); 2].map(|()| dice.roll(1..=most).into());
        Instance::new("chomp", Query::Position(vec![rows.into_iter().collect()]))
            .and(Query::Start(sides.into()))
    }
}

#[derive(Default)]
struct ChompPath {
    sweeps: Vec<ChompSweep>,
    search: Option<Search<Edge>>,
}

/// The rows of the board or of its transpose, whichever are fewer, with no empty one.
fn rows_of(query: &Query) -> Option<Vec<usize>> {
    let fields = match query {
        Query::Position(fields) => fields,
        Query::Start(_) => {
            let (w, h) = rectangle(query).filter(|&(w, h)| w.min(h) < 1 << 16)?;
            return Some(vec![usize::try_from(w.max(h)).ok()?; w.min(h) as usize]);
        }
    };
    let lengths = fields.first()?.as_ints().filter(|rows| rows.is_sorted_by(|a, b| a >= b))?;
    let filled = lengths.into_iter().take_while(|&length| length > 0);
    let rows: Vec<_> = filled.map(|length| usize::try_from(length).ok()).collect::<Option<_>>()?;
    if rows.first().is_none_or(|&width| width >= rows.len()) {
        return Some(rows);
    }
    let mut columns = Vec::new();
    transpose(&rows, &mut columns);
    Some(columns)
}

/// How many boards lie within this one, or `u64::MAX`.
fn boards_within(rows: &[usize]) -> u64 {
    // For each length of a row, the ways to fill that row and those below it.
    let mut ways = vec![1u64];
    for &length in rows.iter().rev() {
        ways.resize(length + 1, 0);
        (1..=length).for_each(|last| ways[last] = ways[last].saturating_add(ways[last - 1]));
    }
    ways.into_iter().fold(0, u64::saturating_add)
}

impl ChompPath {
    fn answer(&mut self, query: &Query, wanted: Wanted, budget: &Budget) -> Result<Option<Nimber>> {
        let Some(rows) = rows_of(query) else { return Ok(None) };
        let (height, Some(&width)) = (rows.len(), rows.first()) else {
            return Ok(Some(Nimber::ZERO));
        };
        if let Some(value) = self.sweeps.iter().find_map(|sweep| sweep.value(&rows)) {
            return Ok(Some(value));
        }
        let edge = Edge::of(&rows);
        let is_worth_it = |bytes: u64| {
            bytes <= budget.free_memory()
                && bytes / 2 / SWEEP_GAIN <= boards_within(&rows)
                && (wanted == Wanted::Value || edge.is_none())
        };
        if ChompSweep::bytes(width, height).is_some_and(is_worth_it) {
            if !self.sweeps.iter().any(|sweep| sweep.height() == height) {
                self.sweeps.push(ChompSweep::new(height, budget));
            }
            if let Some(sweep) = self.sweeps.iter_mut().find(|sweep| sweep.height() == height) {
                sweep.widen(width, budget)?;
                return Ok(sweep.value(&rows));
            }
        }
        // A search would not find such a rectangle's value either, and its winner is known.
        let edge = edge.filter(|_| rectangle(query).is_none());
        if edge.is_some() && wanted == Wanted::Value {
            // The search needs nearly every board, and would never end if it had to forget them.
            budget.reserve(boards_within(&rows).saturating_mul(2))?;
        }
        let search = self.search.get_or_insert_with(|| Search::new(budget));
        edge.map(|edge| search.answer(&Chomp, &edge, wanted)).transpose()
    }
}

impl FastPath for ChompPath {
    fn value(&mut self, query: &Query, budget: &Budget) -> Result<Option<Nimber>> {
        self.answer(query, Wanted::Value, budget)
    }

    fn outcome(&mut self, query: &Query, budget: &Budget) -> Result<Option<Outcome>> {
        // If eating the last square alone lost, the first player could play the reply instead.
        if rectangle(query).is_some_and(|sides| sides != (1, 1)) {
            return Ok(Some(Outcome::Win));
        }
        self.answer(query, Wanted::WINNER, budget).map(winner)
    }

    /// Spares the engines the hunt for a winning move that is out of all reach.
    fn moves_to(
        &mut self,
        query: &Query,
        _: Nimber,
        _: usize,
        _: &Budget,
    ) -> Result<Option<FoundMoves>> {
        let is_vast = |(w, h): (u64, u64)| w.min(h) > 16 && w + h >= 128;
        Ok(rectangle(query)
            .filter(|&sides| is_vast(sides))
            .map(|_| FoundMoves::uncounted(Vec::new())))
    }
}
