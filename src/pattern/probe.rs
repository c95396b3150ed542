//! Asking a game for more than its table holds, while that is cheap.

use super::evidence::Core;
use super::formula::{Arg, Point};
use super::meter::Meter;
use super::variable::{Variable, values_at};
use super::wording::Wording;
use super::{Findings, Law, Status, constants, fresh, periods};
use crate::engine::period::{PeriodTheorem, least_period};
use crate::error::{Error, Limit, Result};
use crate::game::{Values, with_values};
use crate::lang::Value;
use crate::plugins::heap::period_theorem;
use crate::rules::{Field, Rules};
use crate::table::{Entry, Quantity, Table, Tabulator};

/// A sequence is extended this far in the hope of a period, and further only to prove one.
const LEAST_EXTENDED: usize = 1 << 16;
/// Fresh cells may take so many times the positions that the table took, and this many more.
const POSITIONS_FACTOR: u64 = 8;
const SPARE_POSITIONS: u64 = 100_000;

pub(super) struct Probe<'a> {
    tabulator: &'a mut Tabulator,
    table: &'a Table,
    /// The steps that one of its jobs may take.
    allowance: u64,
    /// Those of the table's first cell, if the game is from a file.
    rules: Option<Rules>,
    /// The largest number in them, while no cell has gone past it.
    untested_constant: Option<i64>,
}

impl<'a> Probe<'a> {
    pub fn new(tabulator: &'a mut Tabulator, table: &'a Table, allowance: u64) -> Result<Self> {
        let first = table.cells().next();
        let rules = first.map(|cell| tabulator.rules_at(cell.point())).transpose()?.flatten();
        let untested_constant = rules.as_ref().and_then(|rules| constants::untested(rules, table));
        Ok(Self { tabulator, table, allowance, rules, untested_constant })
    }

    /// The fields of the game's state.
    pub fn fields(&self) -> &[Field] {
        self.rules.as_ref().map_or(&[], Rules::fields)
    }

    /// Adds to the findings what the rules say against them.
    pub fn qualify(&self, findings: &mut Findings) {
        for law in &mut findings.laws {
            if let Status::Conjecture { untested_constant, .. } = &mut law.claim.status {
                *untested_constant = self.untested_constant;
            }
        }
        let defines = self.rules.iter().flat_map(|rules| rules.file().definition().defines.all());
        let names = defines.map(|define| &define.name.text);
        let is_called = |name: &&String| findings.laws.iter().any(|law| law.claim.calls(name));
        findings.warnings.extend(names.filter(is_called).map(|name| {
            format!("A claim means the built-in `{name}`. When it is checked, the game's own `{name}` hides it.")
        }));
    }

    /// The proved period, where a theorem covers the game and the values it needs are in reach.
    pub fn proof(&mut self, wording: &Wording, meter: &Meter) -> Result<Option<Law>> {
        let Some(theorem) = self.theorem()? else { return Ok(None) };
        let own = self.table.naturals().filter(|_| periods::start_of(self.table) == Some(0));
        if let Some(law) = own.and_then(|values| periods::proved(values, theorem, wording)) {
            return Ok(Some(law));
        }
        let mut values = own.cloned().unwrap_or_default();
        let mut law = None;
        self.briefly(self.allowance, meter, |tabulator| {
            while let (None, Some(wanted)) = (&law, next_length(&values, theorem)) {
                for heap in values.len()..wanted {
                    let value = tabulator.entry_at(&[Value::Int(heap as i64)])?;
                    let Some(Entry::Number(value)) = value else { return Ok(()) };
                    values.push(value as u64);
                }
                law = periods::proved(&values, theorem, wording);
            }
            Ok(())
        })?;
        Ok(law)
    }

    fn theorem(&mut self) -> Result<Option<PeriodTheorem>> {
        if self.table.quantity() != Quantity::Sg || !self.tabulator.is_by_heap() {
            return Ok(None);
        }
        // The first cell's rules would not do: a param may follow the heap.
        Ok(self.tabulator.rules()?.as_ref().and_then(period_theorem))
    }

    /// Cells beyond the table, the nearest first.
    pub fn fresh_cells(&mut self, core: &Core, meter: &Meter) -> Result<Vec<(Point, Entry)>> {
        let (mut found, constant) = (Vec::new(), self.untested_constant);
        let solved = || meter.budget.progress().done;
        let most = solved().saturating_mul(1 + POSITIONS_FACTOR).saturating_add(SPARE_POSITIONS);
        // How many positions the `search` engine took for the table depends on its threads.
        let is_limited = !self.tabulator.engines().contains(&"search");
        self.briefly(self.allowance, meter, |tabulator| {
            let mut ask = |point: &[Arg]| match is_limited && solved() > most {
                true => Err(Error::limit(Limit::Size, "enough positions")),
                false => tabulator.entry_at(&values_at(core.axes, point)),
            };
            fresh::gather(core, constant, &mut ask, &mut found)
        })?;
        let mut values = found.iter().flat_map(|(point, _)| values_at(core.axes, point));
        self.untested_constant =
            constant.filter(|&constant| !values.any(|at| constants::exceeds(&at, constant)));
        Ok(found)
    }

    /// The cells at those of the points that are positions, as far as they are cheap.
    pub fn cells_at(
        &mut self,
        axes: &[Variable],
        points: impl IntoIterator<Item = Point>,
        meter: &Meter,
    ) -> Result<Vec<(Point, Entry)>> {
        let mut found = Vec::new();
        self.briefly(self.allowance / 5, meter, |tabulator| {
            points.into_iter().try_for_each(|point| {
                let entry = tabulator.entry_at(&values_at(axes, &point))?;
                found.extend(entry.map(|entry| (point, entry)));
                Ok(())
            })
        })?;
        Ok(found)
    }

    /// Runs work that nobody asked for, so that a fault or a limit in it only ends it.
    fn briefly(
        &mut self,
        allowance: u64,
        meter: &Meter,
        work: impl FnOnce(&mut Tabulator) -> Result<()>,
    ) -> Result<()> {
        let budget = meter.budget;
        let (ended, left) =
            budget.briefly(allowance, || (work(self.tabulator), budget.steps_left()));
        meter.charge(allowance - left);
        if ended.is_err_and(|error| error.is_halt()) {
            meter.cut_short();
        }
        budget.check()
    }
}

/// How many values to have next: what a period that shows would need, or else twice as many.
fn next_length(values: &Values, theorem: PeriodTheorem) -> Option<usize> {
    let length = values.len();
    let showing = with_values!(&values.0, items => least_period(items));
    let needed = showing
        .filter(|found| found.repeats(length) >= (length / 16).max(32))
        .map(|found| theorem.needs(found));
    let doubled = (length < LEAST_EXTENDED).then(|| (2 * length).clamp(256, LEAST_EXTENDED));
    needed.filter(|&needed| needed > length).or(doubled)
}
