//! From a table to its findings.

use std::time::Duration;

use itertools::Itertools;
use rayon::prelude::*;

use super::evidence::{Core, Evidence, LEAST_CELLS};
use super::meter::Meter;
use super::probe::Probe;
use super::rounds::{self, Inquiry, Round};
use super::variable::Variable;
use super::wording::Wording;
use super::{Conclusion, Findings, fresh, observations, periods};
use crate::budget::{Budget, STEPS_PER_SECOND};
use crate::error::Result;
use crate::ordering::order_by;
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
    /// The steps that the effort pays for.
    steps: u64,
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
        Self { effort: Duration::ZERO, steps: 0, budget: Budget::new() }
            .with_effort(Self::DEFAULT_EFFORT)
    }

    /// Sets the most work that a search does, as about the time that it takes a 3 GHz core. The work
    /// is counted and not timed, so findings are the same on every machine.
    #[must_use]
    pub fn with_effort(self, effort: Duration) -> Self {
        Self { effort, steps: (effort.as_secs_f64() * STEPS_PER_SECOND as f64) as u64, ..self }
    }

    /// Lets the rounds that the effort pays for run to their ends.
    #[cfg(test)]
    pub(super) fn unmetered(self) -> Self {
        Self { steps: u64::MAX, ..self }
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
        self.find(table, Some(Probe::new(tabulator, table, self.steps / 5)?), &budget)
    }

    fn find(&self, table: &Table, mut probe: Option<Probe>, budget: &Budget) -> Result<Findings> {
        let meter = Meter::new(budget, self.steps);
        let axes = Variable::all_of(table, probe.as_ref().map_or(&[], Probe::fields));
        let mut findings = Findings {
            title: table.title().into(),
            axes: axes.clone(),
            cells: table.len(),
            quantity: table.quantity(),
            conclusion: Conclusion::Found,
            laws: Vec::new(),
            refuted: Vec::new(),
            observations: Vec::new(),
            tried: Vec::new(),
            warnings: Vec::new(),
            is_cut_short: false,
        };
        if table.quantity() != Quantity::Outcome {
            let wording = Wording { axes: &axes, line: &[], subject: table.quantity() };
            let proved = probe.as_mut().map(|probe| probe.proof(&wording, &meter)).transpose()?;
            findings.laws.extend(proved.flatten().or_else(|| periods::long(table, &wording)));
        }
        if findings.laws.is_empty() {
            match Core::of(table, &axes, budget)? {
                Some(core) => self.search(table, &core, probe.as_mut(), &meter, &mut findings)?,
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
        budget.check().map(|()| Findings { is_cut_short: meter.is_cut_short(), ..findings })
    }

    fn search(
        &self,
        table: &Table,
        core: &Core,
        probe: Option<&mut Probe>,
        meter: &Meter,
        findings: &mut Findings,
    ) -> Result<()> {
        let mut probe = probe.filter(|_| core.is_whole_table());
        let subjects = match table.quantity() {
            Quantity::Sg => vec![Quantity::Sg, Quantity::Outcome],
            other => vec![other],
        };

        // A law for lists of every length is worth more than a shorter one for the table's own.
        let shorter = probe
            .as_mut()
            .map(|probe| probe.cells_at(core.axes, fresh::shorter_lists(core), meter));
        let shorter = shorter.transpose()?.filter(|cells| !cells.is_empty());
        let general = shorter.map(|cells| core.with(cells, meter.budget)).transpose()?;
        let mut settled = Vec::new();
        if let Some(general) = &general {
            settled = open(&subjects, general, probe.as_deref_mut(), meter)?;
            inquire(&mut settled, rounds::opening(), meter)?;
            settled.retain_mut(Inquiry::settle);
        }
        let rest = subjects
            .iter()
            .copied()
            .filter(|&subject| settled.iter().all(|inquiry| inquiry.evidence.subject != subject));
        let mut inquiries = open(&rest.collect_vec(), core, probe.as_deref_mut(), meter)?;
        inquiries.extend(settled);
        order_by(&mut inquiries, |inquiry| inquiry.evidence.subject == Quantity::Outcome);
        inquire(&mut inquiries, rounds::schedule(self.effort), meter)?;

        let mut lines = Vec::new();
        let unexplained =
            inquiries.first().filter(|first| !first.has_law()).map(|first| &first.evidence);
        if let Some(evidence) = unexplained {
            findings.observations =
                observations::of(table, Some(&evidence.cells.first(evidence.in_table)));
            // The lines are looked at even if the rounds took all the steps.
            let own = Meter::new(meter.budget, meter.left().max(self.steps / 5));
            lines = periods::of_lines(evidence, core.axes, probe, &own)?;
            meter.absorb(&own);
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
            findings.observations.extend(refuted.as_ref().and_then(observations::of_refuted));
            findings.refuted.extend(refuted);
        }
        findings.laws.extend(lines);
        Ok(())
    }
}

/// An inquiry into each subject that has a number in every cell.
fn open<'a>(
    subjects: &[Quantity],
    core: &'a Core,
    probe: Option<&mut Probe>,
    meter: &Meter,
) -> Result<Vec<Inquiry<'a>>> {
    let fresh = probe.filter(|_| !subjects.is_empty()).map(|probe| probe.fresh_cells(core, meter));
    let fresh = fresh.transpose()?.unwrap_or_default();
    let evidence = subjects.iter().filter_map(|&subject| Evidence::new(subject, core, &fresh));
    Ok(evidence.map(|evidence| Inquiry::new(evidence, core)).collect())
}

/// Runs the rounds. The inquiry into the losses comes last, if there are two.
fn inquire(inquiries: &mut [Inquiry], rounds: Vec<Round>, meter: &Meter) -> Result<()> {
    let pool = crate::host::Threads::new(meter.budget.threads());
    meter.budget.begin("rounds of search", None);
    for round in rounds {
        let are_values_known = inquiries.len() > 1 && inquiries[0].is_explained();
        let losses = inquiries.get(1).and_then(Inquiry::plain_formula);
        let open = (inquiries.iter_mut().enumerate())
            .filter(|(place, inquiry)| inquiry.needs(&round, are_values_known && *place > 0))
            .collect_vec();
        let (budget, share) = (meter.budget, meter.left() / open.len().max(1) as u64);
        let run = |(_, inquiry): (usize, &mut Inquiry)| {
            let own = Meter::new(budget, share);
            inquiry.run(&round, losses.as_ref(), &own).map(|()| own)
        };
        for own in pool.run(|| open.into_par_iter().map(run).collect::<Vec<_>>()) {
            meter.absorb(&own?);
        }
        meter.budget.advance(1);
    }
    Ok(())
}
