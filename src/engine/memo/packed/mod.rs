//! The `memo` engine for game files: packed positions, a dense grid, and compiled rules.
//!
//! One engine answers one question, which its [`Combiner`] names. Compiled code sweeps the cells of
//! the grid for as long as their options are solved. A depth-first walk solves all else. The
//! interpreter runs the first moves, all that compiled code hands back, and the search for a fault.

mod ahead;
#[cfg(feature = "jit")]
mod batch;
mod combine;
mod cycles;
mod grid;
mod keyed;
mod known;
mod marks;
mod points;
mod scattered;
pub(crate) mod state;
#[cfg(test)]
mod tests;
mod walk;

use smallvec::SmallVec;

#[cfg(feature = "jit")]
pub(crate) use self::batch::LARGE_BYTE;
pub(crate) use self::combine::Combiner;
#[cfg(feature = "jit")]
pub(crate) use self::combine::RANK_OF_DRAW;
use self::cycles::OpenPositions;
#[cfg(feature = "jit")]
pub(crate) use self::grid::GridLayout;
#[cfg(feature = "jit")]
pub(crate) use self::known::END_OF_MOVE;
pub(crate) use self::known::ValueStore;
use self::marks::Marks;
pub(crate) use self::state::State;
use self::state::{WAITING, WIN};
use self::walk::{TaskStage, VisitOrder};
use crate::budget::{Budget, Reservation};
#[cfg(feature = "jit")]
use crate::engine::jit::{Compiler, GridRun, RunMode};
use crate::error::Result;
use crate::game::{Game, Play, Region, key_of};
use crate::lang::Word;
use crate::rules::{Position, Rules};

/// A position under its `canonical` form: its fields if they are integers, else its record.
type Key = SmallVec<[Word; 4]>;

/// Compiling takes about as long as interpreting this many moves. None of those is spared for a
/// move that wins, so a mistake in the rules that shows in small positions is always reported.
const MOVES_BEFORE_COMPILING: u64 = 20_000;

/// The most cells that are handed over together.
const CELLS_AT_ONCE: usize = 2048;

pub(crate) struct PackedMemo {
    known: ValueStore,
    /// The keys of the positions that wait, one after another, and how far each has come.
    stack: Vec<Word>,
    progress: Vec<TaskStage>,
    /// `None` unless play is loopy.
    open: Option<OpenPositions>,
    /// How many more moves are interpreted.
    patience: u64,
    #[cfg(feature = "jit")]
    compiler: Compiler,
    has_overflowed: bool,
    /// How many solved positions the budget has been told of.
    reported: u64,
    memory: Reservation,
}

impl PackedMemo {
    /// An engine for one question, unless the combiner does not suit the rules.
    pub fn new(combiner: Combiner, rules: &Rules, budget: &Budget) -> Result<Option<Self>> {
        if !combiner.suits(rules) {
            return Ok(None);
        }
        Ok(Some(Self {
            known: ValueStore::new(combiner, rules, budget)?,
            stack: Vec::new(),
            progress: Vec::new(),
            open: (rules.play() == Play::Loopy).then(|| OpenPositions::new(budget)),
            patience: MOVES_BEFORE_COMPILING,
            #[cfg(feature = "jit")]
            compiler: Compiler::new(rules),
            has_overflowed: false,
            reported: 0,
            memory: budget.empty_reservation(),
        }))
    }

    /// Hears that about `cells` points of a box of integer positions will be asked about.
    pub fn expect(&mut self, region: &Region, cells: u64) -> Result<()> {
        self.known.expect(region, cells)
    }

    /// Whether a grid has been laid out for this point.
    pub fn expects(&self, point: &[i64]) -> bool {
        self.known.is_in_grid(point)
    }

    /// Whether it has failed at a lead that is too large for its cells, and not for the game.
    pub fn has_overflowed(&self) -> bool {
        self.has_overflowed
    }

    pub fn state(&mut self, position: &Position) -> Result<State> {
        let key = self.known.key(&*key_of(&self.known.rules, position)?)?;
        self.state_of_key(&key)
    }

    /// The state of a key, if it has been solved.
    pub fn known(&mut self, key: &Position) -> Result<Option<State>> {
        let key = self.known.key(key)?;
        Ok(Some(self.known.state(&key)).filter(|&state| state >= 0))
    }

    /// The state of a point of integers, which is negative if that is no position.
    #[inline]
    pub fn state_at(&mut self, point: &[i64]) -> Result<State> {
        let rules = &self.known.rules;
        if rules.is_canonical_proved() {
            return if rules.has_point(point)? { self.state_of_key(point) } else { Ok(WAITING) };
        }
        rules.position_at(point)?.map_or(Ok(WAITING), |position| self.state(&position))
    }

    /// The same for the first few of `count` points, between which the field `along` grows by `step`.
    pub fn states_along(
        &mut self,
        first: &[i64],
        along: usize,
        step: i64,
        count: u64,
        states: &mut Vec<State>,
    ) -> Result<()> {
        let count = count.min(CELLS_AT_ONCE as u64) as usize;
        states.resize(count, WAITING);
        let (mut point, mut done) = (Key::from_slice(first), 0);
        while done < count {
            self.known.budget.check()?;
            #[cfg(feature = "jit")]
            if self.patience == 0 {
                point[along] = first[along] + step * done as i64;
                let run = GridRun { first: &point, along, step, mode: RunMode::Cells };
                done += self.compiler.sweep(&mut self.known, run, &mut states[done..])?;
                self.report();
            }
            if done < count {
                point[along] = first[along] + step * done as i64;
                states[done] = self.state_at(&point)?;
                done += 1;
            }
        }
        Ok(())
    }

    /// Takes a caller's word that `count` points along the last field are won, if they are in the grid.
    pub(super) fn record_wins(&mut self, first: &[i64], count: usize) {
        let mut last = Key::from_slice(first);
        last[first.len() - 1] += count as i64 - 1;
        if let Some(grid) = self.known.grid_mut()
            && let Some((offset, _)) = grid.offset_of(first).zip(grid.offset_of(&last))
        {
            grid.settle(offset, count, WIN);
        }
    }

    /// The values of the options of a position of integers, unless one has none yet. With
    /// [`record`](Self::record) it serves a caller who works out the values, in an order of its own.
    #[inline]
    pub fn options_at(&mut self, fields: &[i64]) -> Result<Option<&Marks>> {
        #[cfg(feature = "jit")]
        if self.patience == 0 && self.compiler.mark(&mut self.known, fields)? {
            return Ok(Some(&self.known.marks).filter(|marks| !marks.has_unsolved()));
        }
        self.known.restart(0);
        self.list(fields, VisitOrder::Quickest)?;
        let ValueStore { accumulator, marks, pending, .. } = &mut self.known;
        marks.clear();
        accumulator.values().for_each(|value| marks.insert(value));
        Ok(pending.is_empty().then_some(marks))
    }

    #[inline]
    pub fn record(&mut self, fields: &[i64], value: usize) -> Result<()> {
        self.known.set(fields, value as State)
    }

    #[inline]
    fn report(&mut self) {
        // The count is shared between threads, which makes it dear.
        if self.known.solved - self.reported > self.reported.min(1 << 16) >> 8 {
            self.known.budget.advance(self.known.solved - self.reported);
            self.reported = self.known.solved;
        }
    }
}
