//! Putting the finder's conjectures to the prover.

use itertools::Itertools;

use crate::budget::Budget;
use crate::error::Result;
use crate::lang::Value;
use crate::pattern::claim::Statement;
use crate::pattern::formula::{ArgKind, AxisRange, Bounds, Dialect, Expr, Op, Ty, Writer};
use crate::pattern::restrictions::{Restriction, Topic};
use crate::pattern::scope::Scope;
use crate::pattern::variable::{Coding, Variable};
use crate::pattern::{Claim, Conclusion, Findings, Kind, Law, Status, observations};
use crate::prover::{ProofReport, ProofStatus, Prover};
use crate::rules::{GameFile, Setting, Target};
use crate::table::{Cell, Entry, Quantity, Table, Tabulator};

const LONGEST_LIST: usize = 6;

/// A table's game and settings, ready to have their axes opened.
struct OpenTable<'a> {
    file: GameFile,
    /// Those that make no axis.
    fixed: Vec<Setting>,
    axes: &'a [Variable],
    table: &'a Table,
    budget: Budget,
    /// What one attempt may cost.
    steps: u64,
}

/// Proves the conjectures, drops or mends those that are false, and adds an automaton where no
/// formula is proved.
pub(in crate::pattern) fn decide(
    findings: &mut Findings,
    tabulator: &mut Tabulator,
    table: &Table,
    steps: u64,
) -> Result<()> {
    let Some((file, fixed)) = tabulator.fixed_settings().filter(|_| !table.is_empty()) else {
        return Ok(());
    };
    let subjects: &[_] = match table.quantity() {
        Quantity::Sg => &[Quantity::Sg, Quantity::Outcome],
        Quantity::Outcome => &[Quantity::Outcome],
        _ => return Ok(()),
    };
    let axes = findings.axes.clone();
    let open =
        OpenTable { file, fixed, axes: &axes, table, budget: tabulator.budget().clone(), steps };
    let is_about = |law: &Law, subject| law.claim.is_whole() && law.claim.subject == subject;
    let is_proved = |law: &Law| matches!(law.status(), Status::Proved { .. });
    for &subject in subjects {
        let (mut refuted, mut proved) = (None, Vec::new());
        let are_values_proved =
            findings.laws.iter().any(|law| is_proved(law) && is_about(law, Quantity::Sg));
        let first = findings.laws.iter().position(|law| is_about(law, subject));
        if let Some(place) = first.filter(|&place| !is_proved(&findings.laws[place])) {
            let law = &mut findings.laws[place];
            match open.judge(&law.claim)? {
                Some(status @ Status::Proved { .. }) => law.claim.status = status,
                Some(status) => {
                    law.claim.status = status;
                    refuted = Some(findings.laws.remove(place));
                }
                None if are_values_proved => {}
                None => proved.extend(open.for_the_table(law)?),
            }
        }
        let is_settled =
            |law: &Law| is_proved(law) && (is_about(law, subject) || is_about(law, Quantity::Sg));
        if proved.is_empty() && !findings.laws.iter().any(is_settled) {
            let recursion = maximum_nim(table).filter(|_| subject == Quantity::Sg);
            proved.extend(recursion.map(|law| open.if_proved(law)).transpose()?.flatten());
            // The outcomes of a game with splits follow from its values alone.
            let is_tried = subject != subjects[0]
                && open
                    .file
                    .definition()
                    .rules()
                    .iter()
                    .any(|rule| matches!(rule.target, Target::Split(_)));
            if proved.is_empty() && !is_tried {
                proved.extend(open.automaton(subject)?);
            }
        }
        if let Some(law) = refuted {
            if proved.is_empty() {
                proved.extend(open.mended(&law)?);
            }
            findings.observations.extend(observations::of_refuted(&law));
            findings.refuted.push(law);
        }
        let place = findings
            .laws
            .iter()
            .take_while(|law| is_about(law, Quantity::Sg) || is_about(law, subject))
            .count();
        findings.laws.splice(place..place, proved);
    }
    match findings.best().map(|best| best.claim.subject) {
        Some(subject) => {
            findings.conclusion = Conclusion::Found;
            findings.tried.retain(|_| subject != findings.quantity);
            findings.is_cut_short &=
                !findings.laws.iter().any(|law| is_proved(law) && is_about(law, findings.quantity));
        }
        None if findings.conclusion == Conclusion::Found => findings.conclusion = Conclusion::NoLaw,
        None => {}
    }
    Ok(())
}

impl OpenTable<'_> {
    /// A prover for all numbers from the least of each domain, and below any ceiling on a param.
    fn prover(&self, scope: &Scope) -> Option<Prover> {
        let (mut file, mut settings) = (self.file.clone(), self.fixed.clone());
        for (place, (axis, domain)) in self.axes.iter().zip(&scope.domains).enumerate() {
            let has_ceiling = scope.restrictions.contains(&ceiling(place, axis, domain.high));
            let text = match (&axis.coding, domain.kind, domain.lengths) {
                (Coding::Truth, ..) => "[false, true]".into(),
                (Coding::Plain, ArgKind::Number, _) if has_ceiling => {
                    format!("{}..={}", domain.low, domain.high)
                }
                (Coding::Plain, ArgKind::Number, _) => format!("{}..", domain.low),
                (Coding::Plain, ArgKind::List, Some((length @ 1..=LONGEST_LIST, _)))
                    if scope.restrictions.contains(&of_length(place, axis, length))
                        && file.field_names().eq([&*axis.name]) =>
                {
                    let items =
                        (0..length).map(|item| format!("{}_{item}", axis.name)).collect_vec();
                    file = file.with_start(&format!("[{}]", items.join(", "))).ok()?;
                    settings.extend(
                        items
                            .iter()
                            .filter_map(|item| format!("{item}={}..", domain.low).parse().ok()),
                    );
                    continue;
                }
                _ => return None,
            };
            settings.push(format!("{}={text}", axis.name).parse().ok()?);
        }
        Prover::new(&file, &settings, &self.budget).ok()
    }

    /// The length of the lists on an axis, if they all have one.
    fn one_length(&self, axis: usize) -> Option<usize> {
        let length = |cell: Cell| cell.point()[axis].as_ints().map(|items| items.len());
        self.table.cells().map(length).all_equal_value().ok().flatten()
    }

    /// A report, unless the game or the claim faults beyond the table.
    fn attempt(
        &self,
        scope: &Scope,
        ask: &dyn Fn(&Prover) -> Result<ProofReport>,
    ) -> Result<Option<ProofReport>> {
        let report = self.prover(scope).and_then(|prover| ask(&prover).ok());
        self.budget.check().map(|()| report)
    }

    /// Whether a claim is true wherever its code would answer, if the prover can tell.
    fn judge(&self, claim: &Claim) -> Result<Option<Status>> {
        // The game's own function would stand in for the built-in one that the claim means.
        if self.file.definition().defines.all().iter().any(|define| claim.calls(&define.name.text))
        {
            return Ok(None);
        }
        let names = self.axes.iter().map(Variable::in_claim).collect();
        let mut writer = Writer::new(
            Dialect::Claim,
            names,
            claim.subject.function(),
            Bounds::new(&claim.scope.domains, 1.0),
        );
        let is_on_an_axis = |test: &Expr| {
            let bounds = |(place, domain): (usize, &AxisRange)| {
                [
                    Op::Ge.of2(Expr::Axis(place), domain.low),
                    Op::Le.of2(Expr::Axis(place), domain.high),
                ]
            };
            let is_bound = |[low, high]: [Expr; 2]| {
                *test == low
                    || *test == high && claim.scope.restrictions.iter().any(|own| own.test == high)
            };
            claim.scope.domains.iter().enumerate().map(bounds).any(is_bound)
        };
        let tests =
            claim.scope.tests(self.axes, |_| None).into_iter().filter(|test| !is_on_an_axis(test));
        let outside = tests.map(|test| format!("not ({}) or ", writer.write(&test))).join("");
        let text = format!("{outside}({claim})");
        let Some(report) =
            self.attempt(&claim.scope, &|prover| prover.prove_within(&text, self.steps))?
        else {
            return Ok(None);
        };
        let value = |(_, text): (&str, String)| {
            text.parse().map(Value::Int).or(text.parse().map(Value::Bool)).ok()
        };
        let point: Option<Vec<_>> =
            report.counterexample().and_then(|point| point.into_iter().map(value).collect());
        Ok(match point.filter(|point| point.len() == self.axes.len()) {
            Some(counterexample) => Some(Status::Refuted { counterexample }),
            None => proved(&report),
        })
    }

    fn if_proved(&self, mut law: Law) -> Result<Option<Law>> {
        let status =
            self.judge(&law.claim)?.filter(|status| matches!(status, Status::Proved { .. }));
        Ok(status.map(|status| {
            law.claim.status = status;
            law
        }))
    }

    /// The law for just the table's params and length of list, and all other numbers.
    fn for_the_table(&self, law: &Law) -> Result<Option<Law>> {
        let mut narrow = law.clone();
        let limit = |(place, (axis, domain)): (usize, (&Variable, &AxisRange))| match domain.lengths
        {
            None => axis.is_param.then(|| ceiling(place, axis, domain.high)),
            Some(_) => self.one_length(place).map(|length| of_length(place, axis, length)),
        };
        let limits = self
            .axes
            .iter()
            .zip(&law.claim.scope.domains)
            .enumerate()
            .filter_map(limit)
            .collect_vec();
        if limits.is_empty() || self.axes.iter().all(|axis| axis.is_param) {
            return Ok(None);
        }
        for (place, domain) in narrow.claim.scope.domains.iter_mut().enumerate() {
            domain.lengths =
                self.one_length(place).map(|length| (length, length)).or(domain.lengths);
        }
        let known = &mut narrow.claim.scope.restrictions;
        known.retain(|own| limits.iter().all(|limit| limit.test != own.test));
        known.extend(limits);
        self.if_proved(narrow)
    }

    /// A law on one axis, up to where it fails.
    fn mended(&self, law: &Law) -> Result<Option<Law>> {
        let Status::Refuted { counterexample } = law.status() else { return Ok(None) };
        let ([axis], &[Value::Int(failure)]) = (self.axes, &counterexample[..]) else {
            return Ok(None);
        };
        let mut mended = law.clone();
        mended.claim.scope.restrictions.push(ceiling(0, axis, failure - 1));
        mended.claim.scope.domains[0].high = failure - 1;
        self.if_proved(mended)
    }

    fn automaton(&self, subject: Quantity) -> Result<Option<Law>> {
        let range = |axis: usize| {
            let numbers = self.table.cells().filter_map(|cell| cell.point()[axis].as_int());
            numbers.minmax().into_option().map(|(low, high)| AxisRange::of_numbers(low, high))
        };
        let are_numbers = self.axes.iter().all(|axis| axis.coding == Coding::Plain);
        let Some(scope) = (0..self.axes.len())
            .map(range)
            .collect::<Option<Vec<_>>>()
            .filter(|_| are_numbers)
            .map(Scope::from)
        else {
            return Ok(None);
        };
        let Some(report) =
            self.attempt(&scope, &|prover| prover.law_within(subject, self.steps))?
        else {
            return Ok(None);
        };
        Ok(report.automaton().zip(proved(&report)).map(|(automaton, status)| Law {
            sentence: format!("{}.", automaton.summary(subject)),
            bits: automaton.next.len() as f64,
            claim: Claim {
                subject,
                axes: self.axes.into(),
                line: Vec::new(),
                statement: Statement::Follows(automaton.clone()),
                scope,
                status,
            },
            kind: Kind::Automaton,
            periodicity: None,
            exceptions: 0,
        }))
    }
}

fn proved(report: &ProofReport) -> Option<Status> {
    let theorem = report.grounds().filter(|_| report.status() == ProofStatus::Proved)?;
    Some(Status::Proved { theorem, cells: 0 })
}

fn ceiling(place: usize, axis: &Variable, most: i64) -> Restriction {
    Restriction::ceiling(Expr::Axis(place), &axis.name, most)
}

fn of_length(place: usize, axis: &Variable, length: usize) -> Restriction {
    let test = Op::Len.of(Expr::ListAxis(place)).equals(length as i64);
    Restriction { test, words: Some(format!("len({axis}) = {length}")), topic: Topic::Firm }
}

/// The recursion of "take at most one in q", for the q that a table of heaps from 0 suggests. The
/// prover can check this form of the law, where it cannot check a closed one.
pub(super) fn maximum_nim(table: &Table) -> Option<Law> {
    let [axis] = &Variable::all_of(table, None)[..] else { return None };
    let values = table
        .cells()
        .map(|cell| (cell.point()[0].as_int(), cell.entry().clone()))
        .take(200)
        .collect_vec();
    let rise = |value| values.iter().find(|cell| cell.1 == Entry::Number(value))?.0;
    let share = rise(1)
        .filter(|&share| share > 1 && rise(0) == Some(0) && rise(3) == share.checked_mul(3))?;
    let (n, name) = (Expr::Axis(0), &axis.name);
    let earlier = Expr::Own([n.clone() - n.clone() / share - 1].into());
    let formula = (n.clone() % share).equals(0).choose(n / share, earlier).finished(Ty::Int);
    let status = Status::Conjecture {
        fitted: values.len(),
        predicted: 0,
        fresh: 0,
        untested_constant: None,
    };
    let scope = vec![AxisRange::of_numbers(0, values.len() as i64)].into();
    Some(Law {
        claim: Claim {
            subject: Quantity::Sg,
            axes: vec![axis.clone()],
            line: Vec::new(),
            statement: Statement::Equals(formula),
            scope,
            status,
        },
        kind: Kind::SelfSimilar,
        periodicity: None,
        sentence: format!(
            "sg({name}) = {name} / {share} if {name} % {share} == 0; otherwise sg({name} - {name} / {share} - 1)."
        ),
        exceptions: 0,
        bits: 0.0,
    })
}
