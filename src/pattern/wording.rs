//! A formula as a sentence and as a claim.

use itertools::Itertools;

use super::cells::Cells;
use super::detectors::recurrence::periods_modulo_powers_of_two;
use super::formula::{AxisRange, Binding, Bounds, Dialect, Expr, Ty, Writer};
use super::guess::Fit;
use super::law::{Extent, Subject};
use super::variable::{Variable, values_at};
use super::{Kind, Law, Periodicity, Status};

/// A sentence names this many exceptions, and only counts more.
const MOST_NAMED: usize = 8;
/// A periodic law with more numbers than this is claimed as a repetition, without its values.
const MOST_CLAIMED: u64 = 600;

pub(super) struct Wording<'a> {
    pub axes: &'a [Variable],
    pub subject: Subject,
}

impl<'a> Wording<'a> {
    pub fn law(&self, fit: &Fit, cells: &'a Cells, status: Status) -> Law {
        let (guess, domains) = (&fit.guess, &cells.domains);
        let claim = match guess.periodicity.filter(|_| Self::is_long(fit)) {
            Some(found) => self.repetition_claim(found),
            None => self.claim(&guess.formula, domains),
        };
        Law {
            kind: guess.kind,
            status,
            periodicity: guess.periodicity,
            subject: self.subject,
            sentence: self.sentence(fit, cells),
            claim,
            conditions: Vec::new(),
            exceptions: fit.exceptions.len(),
            bits: fit.bits,
            extent: Extent::Whole(guess.formula.clone(), Box::new(domains.clone().into())),
        }
    }

    pub fn is_long(fit: &Fit) -> bool {
        let numbers =
            |found: Periodicity| found.period + fit.exceptions.last().map_or(0, |&at| at as u64);
        fit.guess.periodicity.is_some_and(|found| numbers(found) > MOST_CLAIMED)
    }

    pub fn sentence(&self, fit: &Fit, cells: &'a Cells) -> String {
        let statement = self.statement(&fit.main, &cells.domains) + &self.exceptions(fit, cells);
        // For losing positions in one residue class, the formula says it all.
        let has_table = fit.main.has(&|node| matches!(node, Expr::Table(_)));
        match fit
            .guess
            .periodicity
            .filter(|found| found.period > 1 && (has_table || self.subject.ty != Ty::Bool))
        {
            Some(found) => format!("{}: {statement}.", self.repetition(found)),
            None => format!("{statement}{}.", self.periods(fit, cells)).replacen(
                "the player",
                "The player",
                1,
            ),
        }
    }

    fn writer(&self, dialect: Dialect, domains: &'a [AxisRange]) -> Writer<'a> {
        let atom = if dialect == Dialect::Claim { Variable::in_claim } else { Variable::to_string };
        Writer::new(
            dialect,
            self.axes.iter().map(atom).collect(),
            (self.subject.name, self.subject.ty),
            Bounds::new(domains, 1.0),
        )
    }

    fn claim(&self, formula: &Expr, domains: &'a [AxisRange]) -> String {
        format!("{} == {}", self.subject.name, self.writer(Dialect::Claim, domains).side(formula))
    }

    /// That the one axis repeats.
    pub fn repetition_claim(&self, found: Periodicity) -> String {
        let (name, n, Periodicity { period, preperiod, saltus }) =
            (self.subject.name, &self.axes[0], found);
        let rise = if saltus == 0 { String::new() } else { format!(" + {saltus}") };
        format!(
            "{n} < {} or {name} == {name}({n} - {period}){rise}",
            i128::from(preperiod) + i128::from(period)
        )
    }

    /// The same in words.
    pub fn repetition(&self, Periodicity { period, preperiod, saltus }: Periodicity) -> String {
        let rise = if saltus == 0 { String::new() } else { format!(" and saltus {saltus}") };
        format!(
            "{} has period {period}{rise} from {} = {preperiod} on",
            self.call(self.axes),
            self.axes[0]
        )
    }

    fn call(&self, args: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
        format!("{}({})", self.subject.name, args.into_iter().format(", "))
    }

    fn statement(&self, formula: &Expr, domains: &'a [AxisRange]) -> String {
        let mut writer = self.writer(Dialect::Prose, domains);
        let parts = writer.name_parts(formula);
        let (mut cases, mut rest) = (Vec::new(), formula);
        while let Some((test, then, otherwise)) = rest.as_choice() {
            let then =
                if then.as_choice().is_some() { writer.side(then) } else { writer.write(then) };
            cases.push(format!("{then} if {}; ", writer.write(test)));
            rest = otherwise;
        }
        let last = writer.write(rest);
        let main = match (rest, self.subject.ty) {
            _ if !cases.is_empty() => {
                format!("{} = {}otherwise {last}", self.call(self.axes), cases.concat())
            }
            (Expr::Bool(true), _) => "the player to move always loses".into(),
            (Expr::Bool(false), _) => "the player to move never loses".into(),
            (_, Ty::Bool) => format!("the player to move loses exactly when {last}"),
            _ => format!("{} = {last}", self.call(self.axes)),
        };
        let parts = parts.iter().map(|Binding { name, value }| format!("{name} = {value}"));
        let is_read = |&(axis, _): &(usize, &Variable)| {
            formula
                .has(&|node| matches!(*node, Expr::Axis(own) | Expr::ListAxis(own) if own == axis))
        };
        let legends =
            self.axes.iter().enumerate().filter(is_read).filter_map(|(_, axis)| axis.legend());
        let progressions = writer.progressions.iter().enumerate().map(|(place, progression)| {
            format!(
                "{}(m) lists those up to m of {}, ... with t[k] = {}",
                Writer::numbered("terms", place),
                progression.terms.iter().take(progression.given + 4).format(", "),
                Writer::step(progression, |lag| format!("t[k - {lag}]"))
            )
        });
        match legends.chain(parts).chain(progressions).join(", and ") {
            definitions if definitions.is_empty() => main,
            definitions => format!("{main}, where {definitions}"),
        }
    }

    fn exceptions(&self, fit: &Fit, cells: &Cells) -> String {
        let point = |place: usize| values_at(self.axes, cells.point(place)).into_iter();
        let axes = bracketed(self.axes.iter());
        match fit.exceptions[..] {
            [] => String::new(),
            [.., last] if fit.exceptions.len() > MOST_NAMED => {
                let count = fit.exceptions.len();
                format!(
                    ", but for {count} exceptions, the last at {axes} = {}",
                    bracketed(point(last))
                )
            }
            _ if self.subject.ty == Ty::Bool => {
                let points = fit.exceptions.iter().map(|&place| bracketed(point(place)));
                format!(", except at {axes} = {}", points.format(", "))
            }
            _ => {
                let named = |&place: &usize| {
                    format!("{} = {}", self.call(point(place)), cells.values[place])
                };
                format!(", except that {}", fit.exceptions.iter().map(named).format(", "))
            }
        }
    }

    fn periods(&self, fit: &Fit, cells: &Cells) -> String {
        let periods = match fit.guess.kind {
            Kind::Recurrence => periods_modulo_powers_of_two(&fit.guess.formula, cells),
            _ => Vec::new(),
        };
        if periods.is_empty() {
            return String::new();
        }
        let moduli = (1..=periods.len()).map(|bits| 1 << bits).format(", ");
        format!("; modulo {moduli} it repeats every {} steps", periods.iter().format(", "))
    }
}

/// One item bare, or several as a tuple.
pub(super) fn bracketed(items: impl ExactSizeIterator<Item = impl std::fmt::Display>) -> String {
    let (open, close) = if items.len() == 1 { ("", "") } else { ("(", ")") };
    format!("{open}{}{close}", items.format(", "))
}
