//! What a solver does for the many cells of a table, if the state is of integers and bools.

use super::choice::{Plugins, SMALL_JOB};
use super::fast::Asked;
use super::{At, Solver};
use crate::engine::memo::{Combiner, OutcomeSieve, Shifts, State};
use crate::error::{Error, ErrorKind, Limit, Result};
use crate::game::{Game, Play, Region, ValueBox};
use crate::rules::Rules;
use crate::rules::linear::cases;

/// The box from zero around a table is solved whole if it has at most so many points for each cell.
const MOST_WASTE: u64 = 64;
/// A sieve may have this many points in any case.
const FREE_BITS: u64 = 1 << 26;

/// With fewer shifts than this, a sieve gains nothing on a game that has other moves too.
const FEW_SHIFTS: u64 = 64;

/// The answers in a box, all found at once.
pub(crate) enum FilledBox {
    Values(ValueBox),
    Outcomes(OutcomeSieve),
}

impl Solver<Rules> {
    /// The values in a box that holds `region`. `None` means that there is no faster way than to
    /// ask position by position.
    pub(crate) fn fill(&mut self, region: &Region) -> Result<Option<ValueBox>> {
        self.consider_last_resort_for(region)?;
        if self.game.play() != Play::Normal {
            return Ok(None);
        }
        let filled = self.ask_plugins(|path, budget| path.fill(region, budget))?;
        if filled.is_none() {
            self.lay_out(Combiner::Mex, region)?;
        }
        Ok(filled)
    }

    /// The same for any question, which may be asked only for the outcomes that follow from it.
    pub(crate) fn fill_for(
        &mut self,
        combiner: Combiner,
        is_for_outcomes: bool,
        region: &Region,
    ) -> Result<Option<FilledBox>> {
        match combiner {
            Combiner::Winner => self.fill_outcomes(region),
            Combiner::Mex => match self.fill(region) {
                // A plugin that knows only outcomes may still do without the box.
                Err(error) if is_for_outcomes && is_memory(&error) => Ok(None),
                filled => Ok(filled?.map(FilledBox::Values)),
            },
            _ => self.lay_out(combiner, region).map(|()| None),
        }
    }

    /// A sieve is tried before the plugins if it can turn all the moves round.
    fn fill_outcomes(&mut self, region: &Region) -> Result<Option<FilledBox>> {
        self.consider_last_resort_for(region)?;
        let combiner = Combiner::Winner;
        let is_plugins_turn = self.has_plugins()? && takes_progressions(&self.game);
        if is_plugins_turn && let Some(values) = self.values_for_outcomes(region)? {
            return Ok(Some(values));
        }
        let shifts = self.shifts(region)?;
        if !is_plugins_turn
            && !shifts.as_ref().is_some_and(Shifts::is_whole)
            && let Some(values) = self.values_for_outcomes(region)?
        {
            return Ok(Some(values));
        }
        let Some(shifts) = shifts else { return self.lay_out(combiner, region).map(|()| None) };
        let budget = self.budget.clone();
        let mut rest = None;
        if !shifts.is_whole() {
            rest = self.packed_memo(combiner)?;
            let whole = from_zero(region);
            rest.iter_mut().try_for_each(|rest| rest.expect(&whole, whole.volume()))?;
        }
        match OutcomeSieve::new(shifts, rest, &budget) {
            Ok(sieve) => {
                self.used.note("memo");
                Ok(Some(FilledBox::Outcomes(sieve)))
            }
            // The box may hold positions that play never reaches, and they are to blame for nothing.
            Err(error) if !error.is_halt() => self.lay_out(combiner, region).map(|()| None),
            Err(error) => Err(error),
        }
    }

    fn values_for_outcomes(&mut self, region: &Region) -> Result<Option<FilledBox>> {
        if self.game.play() != Play::Normal {
            return Ok(None);
        }
        match self.ask_plugins(|path, budget| path.fill(region, budget)) {
            Err(error) if is_memory(&error) => Ok(None),
            filled => Ok(filled?.map(FilledBox::Values)),
        }
    }

    /// The moves that a sieve can turn round, if one pays.
    fn shifts(&self, region: &Region) -> Result<Option<Shifts>> {
        let volume = from_zero(region).volume();
        let most = self.cells.saturating_mul(MOST_WASTE);
        if !self.may_use_memo() || !(SMALL_JOB as u64..=most.max(FREE_BITS)).contains(&volume) {
            return Ok(None);
        }
        let may_mix = volume <= most && self.game.is_canonical_proved();
        let pays = |shifts: &Shifts| shifts.is_whole() || may_mix && shifts.count() >= FEW_SHIFTS;
        Ok(Shifts::of(&self.game, region, &self.budget)?.filter(pays))
    }

    fn may_use_memo(&self) -> bool {
        self.route.memo && !matches!(self.route.plugins, Plugins::Only(_))
    }

    /// Gets the `memo` engine ready for a table, if its answers are to come from there.
    fn lay_out(&mut self, combiner: Combiner, region: &Region) -> Result<()> {
        // A table whose own cells do not fit in an engine is refused before the work.
        let cells = self.cells.min(region.volume());
        if let Err(refusal) = self.budget.reserve(cells)
            && !self.plugin_reaches(combiner, region)?
        {
            return Err(refusal);
        }
        let is_low = from_zero(region).volume() <= cells.saturating_mul(MOST_WASTE);
        let is_for_memo = !self.has_plugins()? || is_low && has_no_plugin_of_its_own(combiner);
        if is_for_memo
            && self.route.starts_at_memo()
            && self.may_use_memo()
            && let Some(memo) = self.packed_memo(combiner)?
        {
            memo.expect(region, cells)?;
        }
        Ok(())
    }

    /// Whether a plugin may answer for each cell, which is judged by the farthest corner.
    fn plugin_reaches(&mut self, combiner: Combiner, region: &Region) -> Result<bool> {
        let corner: Vec<_> = region.sides().iter().map(|side| *side.end()).collect();
        match self.game.position_at(&corner) {
            Ok(Some(corner)) if combiner == Combiner::Mex => {
                Ok(matches!(self.plugin_value(At::Position(&corner))?, Asked::Answered(_)))
            }
            _ => self.has_plugins(),
        }
    }

    /// Whether the `memo` engine is to answer for a point before any other is asked.
    fn goes_straight_to_memo(&mut self, combiner: Combiner, point: &[i64]) -> Result<bool> {
        if !self.route.starts_at_memo() || !self.may_use_memo() {
            return Ok(false);
        }
        let is_first = !self.has_plugins()?;
        if !is_first && !has_no_plugin_of_its_own(combiner) {
            return Ok(false);
        }
        Ok(self.packed_memo(combiner)?.is_some_and(|memo| is_first || memo.expects(point)))
    }

    /// Hears that the cells of these boxes are about to be asked for, with the fields rising and
    /// nested as in `asked`.
    pub(crate) fn solve_ahead(
        &mut self,
        combiner: Combiner,
        boxes: &[Region],
        asked: &[usize],
    ) -> Result<()> {
        let Some(first) = boxes.first() else { return Ok(()) };
        let first: Vec<_> = first.sides().iter().map(|side| *side.start()).collect();
        if is_modest(&first)
            && self.goes_straight_to_memo(combiner, &first)?
            && let Some(memo) = self.packed_memo(combiner)?
        {
            memo.solve_ahead(boxes, asked)?;
        }
        Ok(())
    }

    /// Puts into `states` those of the first few of `count` points along a field, which are negative
    /// where there is no position. If it gives none, the first point must be asked about as a position.
    pub(crate) fn states_along(
        &mut self,
        combiner: Combiner,
        first: &[i64],
        along: usize,
        count: u64,
        states: &mut Vec<State>,
    ) -> Result<()> {
        states.clear();
        let (audit, game) = self.audit(combiner);
        let count =
            if game.is_canonical_proved() { count } else { count.min(audit.questions_left()) };
        if audit.wants_small(game)
            || !is_modest(first)
            || !self.goes_straight_to_memo(combiner, first)?
        {
            return Ok(());
        }
        let Some(memo) = self.packed_memo(combiner)? else { return Ok(()) };
        if let Err(error) = memo.states_along(first, along, 1, count, states) {
            states.clear();
            return if memo.has_overflowed() { Ok(()) } else { Err(error) };
        }
        let Some(last) = states.iter().rposition(|&state| state >= 0) else { return Ok(()) };
        self.used.note("memo");
        if self.game.is_canonical_proved() {
            return Ok(());
        }
        let positions = states[..last].iter().filter(|&&state| state >= 0).count();
        self.audit(combiner).0.hear(positions as u64);
        let mut point = first.to_vec();
        point[along] += last as i64;
        self.game.position_at(&point)?.map_or(Ok(()), |root| self.spot_check(combiner, &root))
    }
}

/// A larger position may be out of reach, which only the long way round finds.
fn is_modest(point: &[i64]) -> bool {
    point.iter().all(|field| field.unsigned_abs() >> 28 == 0)
}

fn is_memory(error: &Error) -> bool {
    error.kind() == ErrorKind::Limit(Limit::Memory)
}

fn from_zero(region: &Region) -> Region {
    Region::new(region.sides().iter().map(|side| 0.min(*side.start())..=*side.end()))
}

/// Whether plugins answer it only cell by cell, through the moves that they list.
fn has_no_plugin_of_its_own(combiner: Combiner) -> bool {
    matches!(combiner, Combiner::Remoteness | Combiner::WinningMoves)
}

/// Whether the moves take a few amounts or progressions from one heap. Losses may then be dense,
/// and a plugin needs only a few steps for each heap.
fn takes_progressions(rules: &Rules) -> bool {
    const MOST_CASES: usize = 64;
    let linear_cases = |rule| {
        let cases = cases(rules, rule)?;
        let mut fields = cases.iter().flat_map(|case| case.parts.iter().flatten());
        let is_linear = fields.all(|field| field.form.is_some())
            && cases.iter().all(|case| case.conditions.is_empty());
        is_linear.then_some(cases.len())
    };
    let count: Option<usize> = rules.checked().rules.iter().map(linear_cases).sum();
    rules.fields().len() == 1 && count.is_some_and(|count| count <= MOST_CASES)
}
