//! The search for the laws of one subject: what has been proposed, and what has withstood the tests.

use itertools::Itertools;
use rayon::prelude::*;

use super::attack::{Aftermath, Attack};
use super::evidence::{Core, Evidence, Fitting, Ruling};
use super::formula::{Expr, Point};
use super::guess::{Fit, Guess};
use super::meter::Meter;
use super::probe::Probe;
use super::restrictions::{self, Restriction, Topic};
use super::rounds::{Need, Round, SearchTask};
use super::scope::Scope;
use super::variable::values_at;
use super::wording::Wording;
use super::{Findings, Kind, Law, Status, observations, windows};
use crate::error::Result;
use crate::ordering::{Ordered, order_by};

/// A period this short ends the search at once, and so does a plain formula of half the length.
const CONVINCING_BITS: f64 = 45.0;
/// The same for a law of lists or graphs, whose features take more words.
const CONVINCING_FOLD_BITS: f64 = 70.0;
/// A longer law is not worth a mention if it is false, or if it follows from another.
const TELLING_BITS: f64 = 80.0;
/// A period reads more easily than a formula of the same length, and much more so than a long one.
const PERIOD_BONUS: f64 = 10.0;
const MOST_PLAIN_NODES: usize = 7;
/// A table of runs gives way to any formula of a usual length.
const LONG_RUNS_BITS: f64 = 100.0;
/// So many cells must break a restriction before a law loses it.
const LEAST_BREACHES: usize = 10;

pub(super) struct Inquiry<'a> {
    pub evidence: Evidence<'a>,
    core: &'a Core<'a>,
    scope: Scope,
    /// The best first.
    contenders: Vec<Contender>,
    /// Cells that no law may contradict, though they were not solved.
    expected: Vec<(Point, i64)>,
    /// The shortest law that is right throughout the table and wrong beyond it.
    refuted: Option<Law>,
    /// The formulas that disagree with the game's moves, and a sentence on the first.
    contradicted: Vec<Expr>,
    contradiction: Option<String>,
}

/// A law that is right in every cell at hand.
struct Contender {
    law: Law,
    guess: Guess,
    is_attacked: bool,
    /// Where it ends, if it is known to fail farther out.
    end: Option<String>,
}

impl Contender {
    /// Whether it is quick to compute, and may hold for ever.
    fn explains(&self) -> bool {
        self.law.kind != Kind::Recurrence && self.end.is_none()
    }

    fn rank(&self) -> (bool, bool, u64) {
        let formula = &self.guess.formula;
        let length = match self.law.periodicity {
            Some(_) => self.law.bits,
            None if formula.size() <= MOST_PLAIN_NODES && !formula.has_tricks() => {
                self.law.bits + PERIOD_BONUS
            }
            None => 2.0 * self.law.bits + PERIOD_BONUS,
        };
        (self.end.is_some(), self.law.kind == Kind::Recurrence, length.to_bits())
    }
}

impl<'a> Inquiry<'a> {
    pub fn new(evidence: Evidence<'a>, core: &'a Core, scope: Scope) -> Self {
        let (contenders, expected, contradicted) = Default::default();
        Self {
            evidence,
            core,
            scope,
            contenders,
            expected,
            refuted: None,
            contradicted,
            contradiction: None,
        }
    }

    pub fn best(&self) -> Option<&Law> {
        self.contenders.first().map(|best| &best.law)
    }

    /// The shortest law that refers to no other cell.
    pub fn plain_formula(&self) -> Option<Expr> {
        let formulas =
            self.contenders.iter().filter(|own| own.explains()).map(|own| &own.guess.formula);
        formulas.filter(|law| !law.is_recursive()).min_by_key(|law| law.bits().to_bits()).cloned()
    }

    pub fn is_explained(&self) -> bool {
        self.contenders.iter().any(Contender::explains)
    }

    /// Whether a round may still be of use. `is_implied` says that another subject's law settles
    /// this one.
    pub fn needs(&self, round: &Round, is_implied: bool) -> bool {
        let convinces = |own: &Contender| match own.law.periodicity {
            _ if own.end.is_some() => false,
            Some(_) => own.law.bits <= CONVINCING_BITS,
            None if self.core.has_lists() => own.law.bits <= CONVINCING_FOLD_BITS,
            None => 2.0 * own.law.bits <= CONVINCING_BITS && !own.guess.formula.has_tricks(),
        };
        match round.need {
            // The zeros of a fold are seldom plainer than the fold.
            _ if is_implied && self.core.has_lists() => false,
            Need::Always => true,
            // Losses that follow from the values need no law, but one that is told should be plain.
            Need::UnlessConvinced => {
                (!is_implied || self.best().is_some()) && !self.contenders.iter().any(convinces)
            }
            Need::UnlessExplained => !is_implied && !self.is_explained(),
        }
    }

    pub fn run(&mut self, round: &Round, losses: Option<&Expr>, meter: &Meter) -> Result<()> {
        let fitting = match round.is_refit {
            true => self.evidence.for_refitting(),
            false => Some(self.evidence.for_fitting()),
        };
        let Some(fitting) =
            fitting.filter(|own| own.cells.len() > 1 && self.evidence.can_show_a_law())
        else {
            return Ok(());
        };
        // Tasks run side by side, so none can wait to see what the others leave. Few use it all.
        let (budget, share) = (meter.budget, meter.left() / round.tasks.len().min(2) as u64);
        let metered = |task: &SearchTask| {
            let own = Meter::new(budget, share);
            (task.perform(&fitting.cells, losses, &own), own)
        };
        let done: Vec<_> = round.tasks.par_iter().with_max_len(1).map(metered).collect();
        done.iter().for_each(|(_, own)| meter.absorb(own));
        let fits = done.iter().filter_map(|(fit, _)| fit.as_ref());
        for fit in fits.ordered_by(|fit| fit.bits.to_bits()) {
            self.consider(fit, &fitting, round.is_refit, meter)?;
        }
        meter.budget.check()
    }

    fn consider(
        &mut self,
        fit: &Fit,
        fitting: &Fitting,
        is_refit: bool,
        meter: &Meter,
    ) -> Result<()> {
        let (formula, axes) = (&fit.guess.formula, self.core.axes);
        let outdoes = |own: &Contender| {
            own.guess.formula == *formula && own.law.kind == fit.guess.kind
                || own.is_attacked
                    && own.explains()
                    && own.law.bits <= fit.bits
                    && (own.law.kind == fit.guess.kind || fit.guess.periodicity.is_none())
        };
        // A claim could not turn the integers of another cell back into text or bools.
        let is_unwritable = (formula.is_recursive() || formula.own_fold().is_some())
            && !axes.iter().all(|axis| axis.is_plain());
        let cells = &self.evidence.cells;
        let is_expected = |(point, value): &(Point, i64)| {
            cells.evaluate_at(formula, point, cells.len()).is_none_or(|said| said == *value)
        };
        if is_unwritable
            || self.contenders.iter().any(outdoes)
            || self.contradicted.contains(formula)
            || !self.expected.iter().all(is_expected)
        {
            return Ok(());
        }
        let law = |status| {
            let mut scope = self.scope.clone();
            scope.tried.clone_from(&cells.domains);
            let wording = Wording { axes, line: &[], subject: self.evidence.subject };
            wording.law(&fit.in_any_order(axes, cells.ty), &fitting.cells, scope, status)
        };
        match self.evidence.judge(fit, fitting, meter.budget)? {
            Ruling::Holds(status) => {
                let (law, guess) = (law(status), fit.guess.clone());
                self.contenders.push(Contender { law, guess, is_attacked: false, end: None });
                order_by(&mut self.contenders, Contender::rank);
                return Ok(());
            }
            Ruling::FailsBeyond(place) if !is_refit => {
                let counterexample = values_at(axes, cells.point(place));
                self.note_refuted(law(Status::Refuted { counterexample }));
            }
            _ => {}
        }
        if self.core.has_lists() {
            self.evidence.learn_from(formula);
        }
        Ok(())
    }

    fn note_refuted(&mut self, law: Law) {
        if law.bits < self.refuted.as_ref().map_or(TELLING_BITS, |other| other.bits) {
            self.refuted = Some(law);
        }
    }

    /// Follows the runs of a sequence far beyond its table, if the game's moves allow that.
    pub fn follow_runs(&mut self, probe: &mut Probe, meter: &Meter) -> Result<()> {
        let runs = probe.bearings(self.core).filter(|own| own.bound.is_none());
        let runs = runs.map(|_| windows::long_runs(&self.evidence, self.core.axes, probe, meter));
        let Some(runs) = runs.transpose()?.flatten() else { return Ok(()) };
        let fitting = self.evidence.for_fitting();
        let Some(fit) = runs.guess.fitted(&fitting.cells) else { return Ok(()) };
        self.consider(&Fit { bits: runs.bits + LONG_RUNS_BITS, ..fit }, &fitting, true, meter)?;
        if let Some(Contender { law, .. }) = self.contenders.first_mut() {
            let end = Restriction::ceiling(Expr::Axis(0), &self.core.axes[0].name, windows::LAST);
            law.claim.scope.restrictions.push(end);
            self.expected = runs.ends;
        }
        Ok(())
    }

    /// The places of the laws that would be told: the best, and any period besides.
    fn telling(&self) -> Vec<usize> {
        let is_period = |own: &Contender| own.law.periodicity.is_some_and(|found| found.period > 1);
        let Some(best) = self.contenders.first() else { return Vec::new() };
        let period = self.contenders.iter().position(|own| is_period(own) && own.end.is_none());
        [0].into_iter().chain(period.filter(|_| best.law.periodicity.is_none())).collect()
    }

    /// Attacks laws until those that would be told have withstood it.
    pub fn attack(&mut self, mut probe: Option<&mut Probe>, meter: &Meter) -> Result<()> {
        while let Some(place) =
            self.telling().into_iter().find(|&at| !self.contenders[at].is_attacked)
        {
            let mut own = self.contenders.remove(place);
            own.is_attacked = true;
            let (axes, scope) = (self.core.axes, &own.law.claim.scope);
            let aftermath = match &mut probe {
                None => Aftermath::Withstood(scope.tried.clone(), 0),
                Some(probe) => {
                    let (law, evidence, core) = (&own.guess.formula, &self.evidence, self.core);
                    let seed = 1 + (evidence.cells.len() + self.contradicted.len()) as u64;
                    Attack { law, evidence, core, scope, probe, seed }.run(meter)?
                }
            };
            let scope = &mut own.law.claim.scope;
            let failure = |law: &Law, point: &Point| {
                observations::of_failure(
                    law,
                    "disagrees with the game's moves",
                    &values_at(axes, point),
                )
            };
            match aftermath {
                Aftermath::Withstood(tried, agreements) => {
                    let table = probe.is_some().then_some(&self.core.scope.domains[..]);
                    let (law, steps) = (&own.guess.formula, &scope.length_steps);
                    let ceilings = restrictions::ceilings(law, axes, &tried, table, steps);
                    scope.restrictions.extend(ceilings);
                    (scope.tried, scope.agreements) = (tried, agreements);
                }
                Aftermath::HoldsUpTo(last, point) => {
                    scope.restrictions.push(Restriction::ceiling(
                        Expr::Axis(0),
                        &axes[0].name,
                        last,
                    ));
                    own.end = Some(format!(
                        "The law of {} does not hold for ever: it disagrees with the game's moves at {} = {}.",
                        self.evidence.subject.in_claims(),
                        axes[0],
                        point[0].items()[0]
                    ));
                }
                Aftermath::Contradicted(point) => {
                    self.contradiction.get_or_insert_with(|| failure(&own.law, &point));
                    self.contradicted.push(own.guess.formula);
                    continue;
                }
                Aftermath::Refuted(cells) => {
                    own.law.claim.status =
                        Status::Refuted { counterexample: values_at(axes, &cells[0].0) };
                    self.note_refuted(own.law);
                    let known = &self.evidence.cells;
                    self.contenders.retain(|other| {
                        let said = |point: &Point| {
                            known.evaluate_at(&other.guess.formula, point, known.len())
                        };
                        cells.iter().all(|(point, value)| said(point) == Some(*value))
                    });
                    self.evidence.add(cells);
                    continue;
                }
            }
            self.contenders.push(own);
            order_by(&mut self.contenders, Contender::rank);
        }
        Ok(())
    }

    /// The same inquiry without the restrictions of a topic that the game's positions can break. It
    /// starts with those of this one's laws that hold there too.
    pub fn widened(&self, topic: Topic, probe: &mut Probe, meter: &Meter) -> Result<Option<Self>> {
        let all = restrictions::telling(&self.scope.restrictions);
        let loose = all.filter(|own| own.topic == topic).cloned().collect_vec();
        if loose.is_empty() || !self.is_explained() {
            return Ok(None);
        }
        let steps = probe.allowance / 4;
        let mut fresh =
            probe.fresh_structures(self.core, &self.scope.without(&loose), steps, meter)?;
        let breaches =
            |own: &Restriction| fresh.iter().filter(|(point, _)| !own.holds(point)).count();
        let (dropped, kept): (Vec<_>, Vec<_>) =
            loose.into_iter().partition(|own| breaches(own) >= LEAST_BREACHES);
        fresh.retain(|(point, _)| kept.iter().all(|own| own.holds(point)));
        if dropped.is_empty() {
            return Ok(None);
        }
        let mut scope = self.scope.without(&dropped);
        let evidence = self.evidence.with(&fresh);
        for (domain, tried) in scope.domains.iter_mut().zip(&evidence.cells.domains) {
            domain.lengths = domain.lengths.zip(tried.lengths).map(|(own, tried)| (tried.0, own.1));
        }
        let mut wider = Self::new(evidence, self.core, scope);
        let fitting = wider.evidence.for_fitting();
        for fit in self.contenders.iter().filter_map(|own| own.guess.clone().fitted(&fitting.cells))
        {
            wider.consider(&fit, &fitting, true, meter)?;
        }
        wider.attack(Some(probe), meter)?;
        Ok(Some(wider))
    }

    /// Adds the best law and any period besides, or else the best that proved false. Of a subject
    /// that `is_implied`, only a short law is told.
    pub fn conclude(self, is_implied: bool, findings: &mut Findings) {
        for own in self.telling().into_iter().map(|place| &self.contenders[place]) {
            if !is_implied || own.law.bits <= TELLING_BITS && own.end.is_none() {
                findings.laws.push(own.law.clone());
                findings.warnings.extend(own.end.clone());
            }
        }
        if self.contenders.is_empty() && !is_implied {
            let refutation = self.refuted.as_ref().and_then(observations::of_refuted);
            findings.observations.extend(refutation.or(self.contradiction));
            findings.refuted.extend(self.refuted);
        }
    }
}
