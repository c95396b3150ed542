//! A formula as a sentence and as a claim.

use itertools::Itertools;

use super::cells::Cells;
use super::claim::{Statement, parted};
use super::detectors::recurrence::periods_modulo_powers_of_two;
use super::emit::mentions;
use super::formula::{AxisRange, Binding, Bounds, Dialect, Expr, Ty, Writer};
use super::guess::{Fit, Guess};
use super::scope::Scope;
use super::variable::{Variable, values_at};
use super::{Claim, Kind, Law, Periodicity, Status};
use crate::lang::Value;
use crate::table::Quantity;

/// A sentence names this many exceptions, and only counts more.
const MOST_NAMED: usize = 8;
/// A periodic law with more numbers than this is claimed as a repetition, without its values.
const MOST_CLAIMED: u64 = 600;

pub(super) struct Wording<'a> {
    pub axes: &'a [Variable],
    /// The values of the other axes, for a law of one line.
    pub line: &'a [(String, Value)],
    pub subject: Quantity,
}

impl<'a> Wording<'a> {
    pub fn law(&self, fit: &Fit, cells: &'a Cells, scope: Scope, status: Status) -> Law {
        let Guess { kind, formula, periodicity } = fit.guess.clone();
        let statement = match periodicity.filter(|_| Self::is_long(fit)) {
            Some(found) => Statement::Repeats(found, Some(formula)),
            None => Statement::Equals(formula),
        };
        let (claim, sentence) = (self.claim(statement, scope, status), self.sentence(fit, cells));
        Law { claim, kind, periodicity, sentence, exceptions: fit.exceptions.len(), bits: fit.bits }
    }

    pub fn claim(&self, statement: Statement, scope: Scope, status: Status) -> Claim {
        let Self { axes, line, subject } = *self;
        Claim { subject, axes: axes.into(), line: line.into(), statement, scope, status }
    }

    pub fn is_long(fit: &Fit) -> bool {
        let numbers =
            |found: Periodicity| found.period + fit.exceptions.last().map_or(0, |&at| at as u64);
        fit.guess.periodicity.is_some_and(|found| numbers(found) > MOST_CLAIMED)
    }

    fn sentence(&self, fit: &Fit, cells: &'a Cells) -> String {
        let statement = self.statement(&fit.main, &cells.domains) + &self.exceptions(fit, cells);
        // For losing positions in one residue class, the formula says it all.
        let has_table = fit.main.has(&|node| matches!(node, Expr::Table(_)));
        let is_told = |found: &Periodicity| {
            found.period > 1 && (has_table || self.subject != Quantity::Outcome)
        };
        let sentence = match fit.guess.periodicity.filter(is_told) {
            Some(found) => format!("{}: {statement}.", self.repetition(found)),
            None => format!("{statement}{}.", self.periods(fit, cells)),
        };
        let given = self.line.iter().map(|(axis, value)| format!("{axis} = {value}")).format(", ");
        match (self.line, sentence.strip_prefix("the ")) {
            ([], Some(rest)) => format!("The {rest}"),
            ([], None) => sentence,
            _ => format!("For {given}, {sentence}"),
        }
    }

    /// That the one axis repeats.
    pub fn repetition(&self, Periodicity { period, preperiod, saltus }: Periodicity) -> String {
        let rise = if saltus == 0 { String::new() } else { format!(" and saltus {saltus}") };
        format!(
            "{} has period {period}{rise} from {} = {preperiod} on",
            self.call(self.axes),
            self.axes[0]
        )
    }

    fn call(&self, args: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
        format!("{}({})", self.subject.in_claims(), args.into_iter().format(", "))
    }

    fn statement(&self, formula: &Expr, domains: &'a [AxisRange]) -> String {
        let (axes, bounds) = (self.axes.iter().map(Variable::to_string), Bounds::new(domains, 1.0));
        let mut writer =
            Writer::new(Dialect::Prose, axes.collect(), self.subject.function(), bounds);
        let (formula, fold) = &self.opened(formula, &mut writer);
        let parts = writer.name_parts(formula);
        let (mut cases, mut rest) = (Vec::new(), formula);
        while let Some((test, then, otherwise)) = rest.as_choice() {
            let then =
                if then.as_choice().is_some() { writer.side(then) } else { writer.write(then) };
            cases.push(format!("{then} if {}; ", writer.write(test)));
            rest = otherwise;
        }
        let last = writer.write(rest);
        let main = match (rest, self.subject.ty()) {
            _ if !cases.is_empty() => {
                format!("{} = {}otherwise {last}", self.call(self.axes), cases.concat())
            }
            (Expr::Bool(true), _) => "the player to move always loses".into(),
            (Expr::Bool(false), _) => "the player to move never loses".into(),
            (_, Ty::Bool) => format!("the player to move loses exactly when {last}"),
            _ => format!("{} = {last}", self.call(self.axes)),
        };
        // Words such as "is even" may have taken the place of a name.
        let is_used = |part: &&Binding| {
            parts
                .iter()
                .map(|other| &other.value)
                .chain([&main])
                .any(|text| mentions(text, &part.name, ""))
        };
        let parts =
            parts.iter().filter(is_used).map(|Binding { name, value }| format!("{name} = {value}"));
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
        match legends.chain(fold.clone()).chain(parts).chain(progressions).join(", and ") {
            definitions if definitions.is_empty() => main,
            definitions => format!("{main}, where {definitions}"),
        }
    }

    /// A fold over a list or a tree as its last step, and what the variables of that stand for.
    fn opened(&self, formula: &Expr, writer: &mut Writer) -> (Expr, Option<String>) {
        let Some((op, args)) = formula.own_fold() else { return (formula.clone(), None) };
        writer.enter(op);
        let [item, state, group] =
            [Expr::Item, Expr::Other, Expr::Group].map(|own| writer.variable(&own));
        let what = match self.subject.ty() {
            Ty::Bool => "losing (1 or 0)",
            _ => self.subject.in_claims(),
        };
        let legend = match args {
            [list, first, _] => {
                let (_, last, rest) = parted(list);
                let [last, rest, first] =
                    [&last.finished(Ty::Int), &rest, first].map(|own| writer.write(own));
                format!(
                    "{item} = {last}, and {state} is {what} of {rest}, or {first} if that is empty"
                )
            }
            _ => format!("{group} lists {what} of the subtree at each child of vertex 0"),
        };
        let step = formula.with(&Expr::Apply(op, args.into()), &args[args.len() - 1]);
        (step.finished(self.subject.ty()), Some(legend))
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
            _ if self.subject == Quantity::Outcome => {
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
