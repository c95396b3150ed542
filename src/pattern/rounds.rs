//! The order in which detectors are tried: the cheap ones first, then ever wider searches, until a
//! good law turns up or the effort is spent.

use std::time::Duration;

use rayon::prelude::*;

use super::cells::Cells;
use super::detectors::{COMPOUND, DIRECT, Detector, expressions, recurrence};
use super::evidence::{Core, Evidence, Ruling};
use super::formula::{Expr, Ty};
use super::guess::{Fit, Guess, shortest};
use super::meter::Meter;
use super::search::{Breadth, pruning};
use super::variable::values_at;
use super::wording::Wording;
use super::{Kind, Law, Status};
use crate::error::Result;
use crate::ordering::{Ordered, order_by};

/// A period this short ends the search at once, and so does a plain formula of half the length.
const CONVINCING_BITS: f64 = 45.0;
/// A longer law is not worth a mention if it is false, or if it follows from another.
const TELLING_BITS: f64 = 80.0;
/// A period reads more easily than a formula of the same length.
const PERIOD_BONUS: f64 = 10.0;
/// The expressions that one search keeps, for each second of effort.
const BANK_PER_SECOND: f64 = 80_000.0;
const LARGEST_BANK: usize = 2_000_000;
/// The detectors that search for the parts of a law keep to this many cells.
const MOST_COMPOUND: usize = 1 << 14;

#[derive(Clone, Copy)]
enum SearchTask {
    Direct(Detector),
    Compound(Detector),
    Search(Breadth),
    /// A search for the values other than 0, once the losses have a law.
    BesideLosses(Breadth),
}

pub(super) struct Round {
    tasks: Vec<SearchTask>,
    /// Whether to fit on the whole table and more, and test on fresh cells alone.
    is_refit: bool,
    need: Need,
}

/// When a round is worth running.
#[derive(Clone, Copy, PartialEq)]
enum Need {
    Always,
    UnlessConvinced,
    UnlessExplained,
}

impl Round {
    fn new(need: Need, tasks: impl IntoIterator<Item = SearchTask>) -> Self {
        Self { tasks: tasks.into_iter().collect(), is_refit: false, need }
    }
}

fn direct() -> impl Iterator<Item = SearchTask> {
    DIRECT.iter().map(|&detect| SearchTask::Direct(detect))
}

fn compound() -> impl Iterator<Item = SearchTask> {
    COMPOUND.iter().map(|&detect| SearchTask::Compound(detect))
}

fn search(bank: usize, cases: usize, seed: u64) -> SearchTask {
    SearchTask::Search(Breadth { bank, cases, seed })
}

/// The quick rounds, which find most laws.
pub(super) fn opening() -> Vec<Round> {
    let beside_losses = SearchTask::BesideLosses(Breadth { bank: 12_000, cases: 2, seed: 0 });
    vec![
        Round::new(Need::Always, direct().chain([search(3000, 0, 1)])),
        Round::new(Need::UnlessConvinced, compound().chain([search(12_000, 3, 2)])),
        Round::new(Need::UnlessConvinced, [beside_losses]),
    ]
}

/// The rounds that an effort pays for. They depend on nothing else.
pub(super) fn schedule(effort: Duration) -> Vec<Round> {
    let again = direct().chain(compound()).chain([search(6000, 3, 3)]);
    let mut rounds = opening();
    rounds.push(Round { is_refit: true, ..Round::new(Need::UnlessExplained, again) });
    rounds.push(Round::new(Need::UnlessExplained, [SearchTask::Compound(recurrence::detect)]));
    let mut allowance = (effort.as_secs_f64() * BANK_PER_SECOND) as usize;
    // Each later search is wider, and draws another sample. More than ten seldom help.
    for (seed, wanted) in (4..14).zip(std::iter::successors(Some(40_000), |bank| Some(8 * bank))) {
        let bank = allowance.min(wanted).min(LARGEST_BANK);
        allowance -= bank;
        if bank >= 10_000 {
            rounds.push(Round::new(Need::UnlessExplained, [search(bank, 4, seed)]));
        }
    }
    rounds
}

/// The search for the laws of one subject.
pub(super) struct Inquiry<'a> {
    pub evidence: Evidence<'a>,
    core: &'a Core<'a>,
    laws: Vec<Law>,
    is_settled: bool,
    /// The shortest law that is right throughout the table and wrong beyond it.
    refuted: Option<Law>,
}

impl<'a> Inquiry<'a> {
    pub fn new(evidence: Evidence<'a>, core: &'a Core) -> Self {
        Self { evidence, core, laws: Vec::new(), is_settled: false, refuted: None }
    }

    /// Ends the search if it has a law that is quick to compute, and tells whether it has.
    pub fn settle(&mut self) -> bool {
        self.is_settled = self.is_explained();
        self.is_settled
    }

    /// The shortest law that refers to no other cell.
    pub fn plain_formula(&self) -> Option<Expr> {
        let plain = self
            .laws
            .iter()
            .filter_map(|law| law.claim.formula())
            .filter(|law| !law.is_recursive());
        plain.min_by_key(|law| law.bits().to_bits()).cloned()
    }

    pub fn has_law(&self) -> bool {
        !self.laws.is_empty()
    }

    /// Whether there is a law that is quick to compute.
    pub fn is_explained(&self) -> bool {
        self.laws.iter().any(|law| law.kind != Kind::Recurrence)
    }

    /// Whether a round may still be of use. `is_implied` says that another subject's law settles
    /// this one.
    pub fn needs(&self, round: &Round, is_implied: bool) -> bool {
        let convinces = |law: &Law| match law.periodicity {
            Some(_) => law.bits <= CONVINCING_BITS,
            None => {
                2.0 * law.bits <= CONVINCING_BITS
                    && !law.claim.formula().is_some_and(Expr::has_tricks)
            }
        };
        match round.need {
            _ if self.is_settled => false,
            Need::Always => true,
            // Losses that follow from the values need no law, but one that is told should be plain.
            Need::UnlessConvinced => {
                (!is_implied || self.has_law()) && !self.laws.iter().any(convinces)
            }
            Need::UnlessExplained => !is_implied && !self.is_explained(),
        }
    }

    pub fn run(&mut self, round: &Round, losses: Option<&Expr>, meter: &Meter) -> Result<()> {
        let cells = if round.is_refit {
            self.evidence.for_refitting()
        } else {
            Some(self.evidence.for_fitting())
        };
        let Some(cells) = cells.filter(|cells| cells.len() > 1 && self.evidence.can_show_a_law())
        else {
            return Ok(());
        };
        let perform = |task: &SearchTask, meter: &Meter| {
            let guess = match *task {
                SearchTask::Direct(detect) => detect(&cells, meter),
                _ if meter.is_spent() => None,
                SearchTask::Compound(detect) => detect(&cells.first(MOST_COMPOUND), meter),
                SearchTask::BesideLosses(breadth) => {
                    let losses = losses.filter(|_| cells.ty == Ty::Int)?;
                    expressions::beside(losses, &cells.first(MOST_COMPOUND), breadth, meter)
                }
                SearchTask::Search(breadth) => {
                    expressions::search(&cells.first(MOST_COMPOUND), breadth, meter)
                }
            };
            let guess = guess?;
            let unsorted = Guess { formula: pruning::unsorted(&guess.formula), ..guess.clone() };
            let is_other = unsorted.formula != guess.formula;
            shortest(&cells, [guess].into_iter().chain(is_other.then_some(unsorted)))
        };
        // Tasks run side by side, so none can wait to see what the others leave. Few use it all.
        let (budget, share) = (meter.budget, meter.left() / round.tasks.len().min(2) as u64);
        let metered = |task| {
            let own = Meter::new(budget, share);
            (perform(task, &own), own)
        };
        let done: Vec<_> = round.tasks.par_iter().with_max_len(1).map(metered).collect();
        done.iter().for_each(|(_, own)| meter.absorb(own));
        let fits = done.iter().filter_map(|(fit, _)| fit.as_ref());
        for fit in fits.ordered_by(|fit| fit.bits.to_bits()) {
            self.consider(fit, &cells, meter)?;
        }
        meter.budget.check()
    }

    fn consider(&mut self, fit: &Fit, fitted: &Cells, meter: &Meter) -> Result<()> {
        let is_outdone = |law: &Law| {
            law.bits <= fit.bits && (law.kind == fit.guess.kind || fit.guess.periodicity.is_none())
        };
        // A claim could not turn the integers of another cell back into text or bools.
        let is_unwritable =
            fit.guess.formula.is_recursive() && !self.core.axes.iter().all(|axis| axis.is_plain());
        if is_unwritable
            || self.laws.iter().filter(|law| law.kind != Kind::Recurrence).any(is_outdone)
        {
            return Ok(());
        }
        let (evidence, axes) = (&self.evidence, self.core.axes);
        let law = |status| {
            let mut scope = self.core.scope.clone();
            scope.tried.clone_from(&evidence.cells.domains);
            Wording { axes, line: &[], subject: evidence.subject }.law(fit, fitted, scope, status)
        };
        match evidence.judge(fit, fitted.len(), meter.budget)? {
            Ruling::Holds(status) => self.laws.push(law(status)),
            Ruling::FailsBeyond(place)
                if fitted.len() < evidence.in_table
                    && fit.bits < self.refuted.as_ref().map_or(TELLING_BITS, |law| law.bits) =>
            {
                let counterexample = values_at(axes, evidence.cells.point(place));
                self.refuted = Some(law(Status::Refuted { counterexample }));
            }
            _ => {}
        }
        Ok(())
    }

    /// The best law and any period besides, or else the best that proved false. Of a subject that
    /// `is_implied`, only a short law is told.
    pub fn conclude(mut self, is_implied: bool) -> (Vec<Law>, Option<Law>) {
        let length =
            |law: &Law| law.bits + if law.periodicity.is_some() { 0.0 } else { PERIOD_BONUS };
        order_by(&mut self.laws, |law| (law.kind == Kind::Recurrence, length(law).to_bits()));
        let refuted = self.refuted.filter(|_| self.laws.is_empty() && !is_implied);
        let mut laws = self.laws.into_iter().filter(|law| !is_implied || law.bits <= TELLING_BITS);
        let best = laws.next();
        let period = laws.find(|law| law.periodicity.is_some_and(|found| found.period > 1));
        let is_new = best.as_ref().is_some_and(|best| best.periodicity.is_none());
        let laws = best.into_iter().chain(period.filter(|_| is_new)).collect();
        (laws, refuted)
    }
}
