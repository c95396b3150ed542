//! From a table to its findings.

use std::time::Duration;

use itertools::Itertools;
use rayon::prelude::*;

use super::clock::Clock;
use super::evidence::{Core, Evidence, LEAST_CELLS};
use super::formula::Ty;
use super::law::Subject;
use super::probe::Probe;
use super::rounds::{self, Inquiry, Round};
use super::variable::Variable;
use super::wording::Wording;
use super::{Conclusion, Findings, fresh, observations, periods};
use crate::budget::Budget;
use crate::error::Result;
use crate::table::{Quantity, Table, Tabulator};

/// With fewer bits of data than this, even a plain law may go unseen.
const LEAST_BITS: f64 = 64.0;

const TRIED: [&str; 6] = [
    "periods, with or without a saltus, and a formula for each residue class",
    "recurrences on the digits in bases 2 to 12, and in up to four earlier values",
    "runs and sparse sets that grow geometrically or quadratically, and Beatty sequences",
    "folds over a list or over heaps, and laws whose constants follow the params",
    "small expressions over arithmetic, bits, digits, primes and Fibonacci numbers, with cases",
    "all of these with a few small exceptions",
];

/// Finds the laws of tables.
#[derive(Clone, Debug)]
pub struct Finder {
    effort: Duration,
    /// The backstop on its time.
    allowed: Duration,
    budget: Budget,
}

impl Default for Finder {
    fn default() -> Self {
        Self::new()
    }
}

impl Finder {
    /// The effort of a new finder.
    pub const DEFAULT_EFFORT: Duration = Duration::from_secs(5);

    /// With the default effort, on every core.
    pub fn new() -> Self {
        Self { effort: Self::DEFAULT_EFFORT, allowed: Self::DEFAULT_EFFORT, budget: Budget::new() }
    }

    /// Sets the longest that a search takes. The amount of work follows from this alone, so
    /// findings are the same on every run that is not [cut short](Findings::is_cut_short).
    #[must_use]
    pub fn with_effort(self, effort: Duration) -> Self {
        Self { effort, allowed: effort, ..self }
    }

    /// Lets the work that the effort pays for take as long as it takes on this machine.
    #[cfg(test)]
    pub(super) fn without_deadline(self) -> Self {
        Self { allowed: Duration::MAX, ..self }
    }

    /// Sets the limits for [`in_table`](Self::in_table). A tabulator brings its own.
    #[must_use]
    pub fn with_budget(self, budget: &Budget) -> Self {
        Self { budget: budget.clone(), ..self }
    }

    /// The laws of a table, tested on the table alone. None is proved.
    pub fn in_table(&self, table: &Table) -> Result<Findings> {
        self.find(table, None, &self.budget)
    }

    /// Makes the tabulator's table and finds its laws, with proofs where a theorem covers the game,
    /// and with tests on cells beyond the table while they are cheap.
    ///
    /// No other job should be working under the tabulator's [`Budget`].
    pub fn in_game(&self, tabulator: &mut Tabulator) -> Result<Findings> {
        let table = tabulator.table()?;
        self.in_table_of(tabulator, &table)
    }

    /// The same for a table that the tabulator has already made.
    pub fn in_table_of(&self, tabulator: &mut Tabulator, table: &Table) -> Result<Findings> {
        let budget = tabulator.budget().clone();
        self.find(table, Some(Probe::new(tabulator, table, self.allowed / 5)?), &budget)
    }

    fn find(&self, table: &Table, mut probe: Option<Probe>, budget: &Budget) -> Result<Findings> {
        // Work in hand at the deadline takes a moment to stop.
        let clock = Clock::new(budget, self.allowed - self.allowed / 20);
        let axes = Variable::all_of(table, probe.as_ref().map_or(&[], Probe::fields));
        let mut findings = Findings {
            title: table.title().into(),
            axes: axes.clone(),
            cells: table.len(),
            quantity: Subject::of(table.quantity()),
            conclusion: Conclusion::Found,
            laws: Vec::new(),
            observations: Vec::new(),
            tried: Vec::new(),
            warnings: Vec::new(),
            is_cut_short: false,
        };
        if let Some(subject) = findings.quantity {
            let wording = Wording { axes: &axes, subject };
            let proved = probe.as_mut().map(|probe| probe.proof(&wording, &clock)).transpose()?;
            findings.laws.extend(proved.flatten().or_else(|| periods::long(table, &wording)));
        }
        if findings.laws.is_empty() {
            match Core::of(table, &axes, budget)? {
                Some(core) => self.search(table, &core, probe.as_mut(), &clock, &mut findings)?,
                None => {
                    let is_small = table.len() <= 1;
                    findings.conclusion =
                        if is_small { Conclusion::TooLittleData } else { Conclusion::Unsuitable };
                    findings.observations = observations::of(table, None);
                }
            }
        }
        if let Some(probe) = &probe {
            probe.qualify(&mut findings);
        }
        budget.check().map(|()| Findings { is_cut_short: clock.has_rung(), ..findings })
    }

    fn search(
        &self,
        table: &Table,
        core: &Core,
        probe: Option<&mut Probe>,
        clock: &Clock,
        findings: &mut Findings,
    ) -> Result<()> {
        let mut probe = probe.filter(|_| core.is_whole_table());
        let has_losses = matches!(table.quantity(), Quantity::Sg | Quantity::Outcome);
        let subjects = findings.quantity.into_iter().chain(has_losses.then_some(Subject::LOSING));
        let subjects = subjects.collect_vec();

        // A law for lists of every length is worth more than a shorter one for the table's own.
        let shorter = probe
            .as_mut()
            .map(|probe| probe.cells_at(core.axes, fresh::shorter_lists(core), clock));
        let shorter = shorter.transpose()?.filter(|cells| !cells.is_empty());
        let general = shorter.map(|cells| core.with(cells, clock.budget)).transpose()?;
        let mut settled = Vec::new();
        if let Some(general) = &general {
            settled = open(&subjects, general, probe.as_deref_mut(), clock)?;
            inquire(&mut settled, rounds::opening(), clock)?;
            settled.retain_mut(Inquiry::settle);
        }
        let rest = subjects
            .iter()
            .copied()
            .filter(|&subject| settled.iter().all(|inquiry| inquiry.evidence.subject != subject));
        let mut inquiries = open(&rest.collect_vec(), core, probe.as_deref_mut(), clock)?;
        inquiries.extend(settled);
        inquiries.sort_by_key(|inquiry| inquiry.evidence.subject == Subject::LOSING);
        inquire(&mut inquiries, rounds::schedule(self.effort), clock)?;

        let mut lines = Vec::new();
        let unexplained =
            inquiries.first().filter(|first| !first.has_law()).map(|first| &first.evidence);
        if let Some(evidence) = unexplained {
            findings.observations =
                observations::of(table, Some(&evidence.cells.first(evidence.in_table)));
            lines = periods::of_lines(evidence, core.axes, probe, clock)?;
        }
        if !inquiries.iter().any(Inquiry::has_law) {
            let is_enough = |evidence: &Evidence| {
                evidence.cells.len() >= 2 * LEAST_CELLS && evidence.bits >= LEAST_BITS
            };
            findings.conclusion = match unexplained.map(is_enough) {
                Some(true) => Conclusion::NoLaw,
                Some(false) => Conclusion::TooLittleData,
                None => Conclusion::Unsuitable,
            };
        }
        if unexplained.is_some() && findings.conclusion != Conclusion::TooLittleData {
            findings.tried = TRIED.map(String::from).into();
        }
        let are_values_known = inquiries.first().is_some_and(Inquiry::is_explained);
        for (place, inquiry) in inquiries.into_iter().enumerate() {
            let (laws, refuted) = inquiry.conclude(are_values_known && place > 0);
            findings.laws.extend(laws);
            findings.observations.extend(refuted);
        }
        findings.laws.extend(lines);
        Ok(())
    }
}

/// An inquiry into each subject that has a number in every cell.
fn open<'a>(
    subjects: &[Subject],
    core: &'a Core,
    probe: Option<&mut Probe>,
    clock: &Clock,
) -> Result<Vec<Inquiry<'a>>> {
    let fresh = probe.filter(|_| !subjects.is_empty()).map(|probe| probe.fresh_cells(core, clock));
    let fresh = fresh.transpose()?.unwrap_or_default();
    let evidence = subjects.iter().filter_map(|&subject| Evidence::new(subject, core, &fresh));
    Ok(evidence.map(|evidence| Inquiry::new(evidence, core)).collect())
}

/// Runs the rounds. The inquiry into the losses comes last, if there are two.
fn inquire(inquiries: &mut [Inquiry], rounds: Vec<Round>, clock: &Clock) -> Result<()> {
    let pool = crate::host::Threads::new(clock.budget.threads());
    clock.budget.begin("rounds of search", None);
    for round in rounds {
        let are_values_known = inquiries.len() > 1 && inquiries[0].is_explained();
        let losses = inquiries.get(1).and_then(Inquiry::plain_formula);
        let open = (inquiries.par_iter_mut().enumerate())
            .filter(|(place, inquiry)| inquiry.needs(&round, are_values_known && *place > 0));
        pool.run(|| open.try_for_each(|(_, inquiry)| inquiry.run(&round, losses.as_ref(), clock)))?;
        clock.budget.advance(1);
    }
    Ok(())
}

impl Subject {
    /// `None` for outcomes, of which only the losses are explained.
    fn of(quantity: Quantity) -> Option<Self> {
        let name = match quantity {
            Quantity::Outcome => return None,
            Quantity::WinningMoves => "winning_moves",
            other => other.name(),
        };
        Some(Self { name, ty: Ty::Int })
    }
}
