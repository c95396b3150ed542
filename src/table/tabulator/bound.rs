//! The cells of one choice of the params, where the state is of integers: whole runs at once.

use std::ops::Range;

use super::subject::entry_of;
use crate::engine::memo::{Combiner, State, state};
use crate::error::Result;
use crate::game::{Game, Nimber, Outcome, Play, Region, Values};
use crate::lang::Linear;
use crate::rules::Rules;
use crate::rules::linear::position_bounds;
use crate::solver::{At, FilledBox, Solver};
use crate::table::cells::decode;
use crate::table::{Entry, Quantity};

/// How many cells of a filled box are handed on at once, if they have to be copied.
const CHUNK: u64 = 1 << 15;

pub(super) struct BoundGame {
    pub solver: Solver<Rules>,
    /// The box around the table's cells, unless it is mostly empty.
    wanted: Option<Region>,
    /// The questions for which the solver has heard of that.
    announced: Vec<Combiner>,
    filled: Option<FilledBox>,
    /// Bounds that hold at exactly the positions, once there is a box and if they are linear.
    positions: Option<Vec<Linear>>,
    states: Vec<State>,
}

/// Cells of a run that follow each other.
pub(super) enum RunPiece<'a> {
    Coded(&'a Values, Range<usize>),
    One(Entry),
}

/// Gets cells, and the value that the run's field has in the first.
pub(super) type CellSink<'a> = &'a mut dyn FnMut(i64, RunPiece) -> Result<()>;

/// What the cells show, and the question that tells it.
#[derive(Clone, Copy)]
pub(super) struct CellReading {
    quantity: Quantity,
    pub combiner: Combiner,
}

impl CellReading {
    /// The least state that has a code.
    fn least(self) -> State {
        State::from(self.combiner == Combiner::Remoteness)
    }

    /// The codes of states, or of values.
    fn codes(self, states: &[State]) -> Values {
        match (self.quantity, self.combiner) {
            (Quantity::Outcome, Combiner::Mex) => narrowed(states, |value| value.min(1)),
            (Quantity::Outcome, Combiner::Lead) => {
                narrowed(states, |lead| Outcome::of_lead(state::lead(lead)) as State)
            }
            (_, Combiner::Remoteness | Combiner::WinningMoves) => {
                narrowed(states, |state| (state - 1).max(0))
            }
            _ => narrowed(states, |state| state),
        }
    }
}

#[inline(always)]
fn narrowed(states: &[State], code: impl Fn(State) -> State) -> Values {
    pulp::Arch::new().dispatch(
        #[inline(always)]
        || {
            let codes = || states.iter().map(|&state| code(state));
            match codes().fold(0, |all, code| all | code) {
                0..=0xff => codes().map(|code| code as u8).collect::<Vec<_>>().into(),
                0x100..=0xffff => codes().map(|code| code as u16).collect::<Vec<_>>().into(),
                0x1_0000..=0xffff_ffff => {
                    codes().map(|code| code as u32).collect::<Vec<_>>().into()
                }
                _ => codes().map(|code| code as u64).collect::<Vec<_>>().into(),
            }
        },
    )
}

impl BoundGame {
    pub fn new(solver: Solver<Rules>, wanted: Option<Region>) -> Self {
        Self {
            solver,
            wanted,
            announced: Vec::new(),
            filled: None,
            positions: None,
            states: Vec::new(),
        }
    }

    /// How cells can show this by their fields, if they can. The solver hears of the table.
    pub fn reading(&mut self, quantity: Quantity) -> Result<Option<CellReading>> {
        let rules = self.solver.game();
        let combiner = match (quantity, rules.play()) {
            _ if !rules.has_scalar_state() => return Ok(None),
            (Quantity::Outcome, _) if matches!(self.filled, Some(FilledBox::Values(_))) => {
                Combiner::Mex
            }
            (Quantity::Outcome, _) => self.solver.combiner_for_outcomes(),
            (Quantity::Sg, _) => Combiner::Mex,
            (Quantity::Value, Play::Scored) => Combiner::Lead,
            (Quantity::Remoteness, _) => Combiner::Remoteness,
            (Quantity::WinningMoves, _) => Combiner::WinningMoves,
            _ => return Ok(None),
        };
        if !self.announced.contains(&combiner) {
            if !combiner.suits(rules) {
                return Ok(None);
            }
            self.announced.push(combiner);
            if let Some(region) = &self.wanted {
                self.positions = position_bounds(rules);
                let is_for_outcomes = quantity == Quantity::Outcome;
                self.filled =
                    self.solver.fill_for(combiner, is_for_outcomes, region)?.or(self.filled.take());
            }
        }
        Ok(Some(CellReading { quantity, combiner }))
    }

    /// The filled box, if it answers the question.
    pub fn filled(&self, reading: CellReading) -> Option<&FilledBox> {
        self.filled.as_ref().filter(|filled| match filled {
            FilledBox::Values(_) => matches!(reading.combiner, Combiner::Mex | Combiner::Winner),
            FilledBox::Outcomes(_) => reading.quantity == Quantity::Outcome,
        })
    }

    /// What the cell with these fields shows, or `None` if it is no position.
    pub fn entry(&mut self, reading: CellReading, fields: &[i64]) -> Result<Option<Entry>> {
        let value = match self.filled(reading) {
            Some(FilledBox::Values(values)) => values.get(fields),
            Some(FilledBox::Outcomes(sieve)) if sieve.contains(fields) => {
                Some(Nimber(sieve.wins(fields).into()))
            }
            _ => None,
        };
        if let Some(value) = value {
            let entry = if reading.quantity == Quantity::Sg {
                value.into()
            } else {
                Entry::Outcome(value.outcome())
            };
            return Ok(self.solver.game().has_point(fields)?.then_some(entry));
        }
        self.solver.states_along(reading.combiner, fields, 0, 1, &mut self.states)?;
        match self.states[..] {
            [] => self.entry_by_position(reading, fields),
            [..0] => Ok(None),
            [state] if state < reading.least() => Ok(Some(Entry::Endless)),
            _ => Ok(reading.codes(&self.states).get(0).map(|code| decode(reading.quantity, code))),
        }
    }

    fn entry_by_position(&mut self, reading: CellReading, fields: &[i64]) -> Result<Option<Entry>> {
        let position = self.solver.game().position_at(fields)?;
        position
            .map(|position| entry_of(&mut self.solver, At::Position(&position), reading.quantity))
            .transpose()
    }

    /// Solves `count` cells from `fields` on, along one field.
    pub fn run(
        &mut self,
        reading: CellReading,
        fields: &mut [i64],
        along: usize,
        count: u64,
        sink: CellSink,
    ) -> Result<()> {
        let mut ends = (fields[along].into(), i128::from(fields[along]) + i128::from(count - 1));
        for bound in self.positions.iter().flatten() {
            bound.narrow(along, |slot| fields[slot], &mut ends);
        }
        while ends.0 <= ends.1 {
            self.solver.budget().check()?;
            fields[along] = ends.0 as i64;
            let left = (ends.1 - ends.0) as u64 + 1;
            let mut done = self.run_filled(reading, fields, along, left, sink)?;
            if done == 0 && self.filled(reading).is_none() {
                done = self.run_on_memo(reading, fields, along, left, sink)?;
            }
            if done == 0
                && let Some(entry) = self.entry(reading, fields)?
            {
                sink(fields[along], RunPiece::One(entry))?;
            }
            ends.0 += i128::from(done.max(1));
        }
        Ok(())
    }

    /// Hands on the first few of `count` positions from the filled box, and tells how many.
    fn run_filled(
        &self,
        reading: CellReading,
        fields: &[i64],
        along: usize,
        count: u64,
        sink: CellSink,
    ) -> Result<u64> {
        let Some(filled) = self.filled(reading).filter(|_| self.positions.is_some()) else {
            return Ok(0);
        };
        let is_copied = reading.quantity == Quantity::Outcome;
        let count = if is_copied { count.min(CHUNK) } else { count } as usize;
        let mut last = smallvec::SmallVec::<[i64; 4]>::from_slice(fields);
        last[along] += count as i64 - 1;
        let copy = match filled {
            FilledBox::Outcomes(sieve) if sieve.contains(fields) && sieve.contains(&last) => {
                sieve.along(fields, along, count).into()
            }
            FilledBox::Values(values)
                if let Some((start, end)) =
                    values.region().index_of(fields).zip(values.region().index_of(&last)) =>
            {
                let stride = (end - start).checked_div(count - 1).unwrap_or(1);
                if stride == 1 && !is_copied {
                    return sink(fields[along], RunPiece::Coded(values.values(), start..end + 1))
                        .map(|()| count as u64);
                }
                let values = values.values().every(stride, start..end + 1);
                if is_copied { values.signs() } else { values }
            }
            _ => return Ok(0),
        };
        sink(fields[along], RunPiece::Coded(&copy, 0..count)).map(|()| count as u64)
    }

    /// The same from the `memo` engine, for points of which some may be no positions.
    fn run_on_memo(
        &mut self,
        reading: CellReading,
        fields: &[i64],
        along: usize,
        count: u64,
        sink: CellSink,
    ) -> Result<u64> {
        self.solver.states_along(reading.combiner, fields, along, count, &mut self.states)?;
        let (mut first, least) = (fields[along], reading.least());
        if self.states.iter().fold(0, |all, state| all | (state - least)) >= 0
            && !self.states.is_empty()
        {
            sink(first, RunPiece::Coded(&reading.codes(&self.states), 0..self.states.len()))?;
            return Ok(self.states.len() as u64);
        }
        for alike in self.states.chunk_by(|&left, &right| left.min(right) >= least) {
            match alike[0] {
                ..0 => {}
                state if state < least => sink(first, RunPiece::One(Entry::Endless))?,
                _ => sink(first, RunPiece::Coded(&reading.codes(alike), 0..alike.len()))?,
            }
            first += alike.len() as i64;
        }
        Ok(self.states.len() as u64)
    }
}
