//! Linear rules as Walnut formulas. It shares nothing with the prover's own translation, so that
//! Walnut checks that too.

use itertools::{Itertools, iproduct};
use num_bigint::BigInt;
use num_traits::{One, Signed};

use super::variables;
use crate::automata::{LinearTerm, Track};
use crate::induction::Coordinates;
use crate::lang::ir::{Clause, Expr, Kind, Order, Program};
use crate::lang::{Arith, Globals};
use crate::rules::{FieldType, Rule, Rules};

const MOST_CASES: usize = 256;

/// A value, where there are numbers for some variables that pass some tests.
#[derive(Clone, Default)]
struct GuardedTerm {
    bound: Vec<String>,
    tests: Vec<String>,
    term: LinearTerm,
}

/// The cases of an integer.
type Alternatives = Vec<GuardedTerm>;

pub(super) struct RuleWriter<'a> {
    program: &'a Program,
    params: Vec<LinearTerm>,
    /// The name of each variable, by its number as a track.
    names: Vec<String>,
    /// A tuple has several.
    slots: Vec<Vec<Alternatives>>,
}

/// The part of a term with positive factors. Walnut has no negative numbers.
fn side(term: &LinearTerm, name: &dyn Fn(Track) -> String) -> String {
    let product = |(track, _, factor): (Track, _, &BigInt)| {
        if factor.is_one() { name(track) } else { format!("{factor}*{}", name(track)) }
    };
    let products = term.parts().filter(|part| part.2.is_positive()).map(product);
    let all =
        products.chain(term.constant.is_positive().then(|| term.constant.to_string())).join("+");
    if all.is_empty() { "0".into() } else { all }
}

/// Compares a term with 0. Walnut wants a variable in each comparison.
pub(super) fn comparison(gap: &LinearTerm, sign: &str, name: &dyn Fn(Track) -> String) -> String {
    let spare = if gap.tracks().next().is_none() { name(Track(0)) + "+" } else { String::new() };
    format!("{spare}{}{sign}{spare}{}", side(gap, name), side(&gap.times(-1), name))
}

pub(super) fn is_natural(term: &LinearTerm) -> bool {
    !term.constant.is_negative() && term.parts().all(|part| part.2.is_positive())
}

impl GuardedTerm {
    fn of(term: LinearTerm) -> Alternatives {
        vec![Self { term, ..Self::default() }]
    }

    fn with(&self, other: &Self, term: LinearTerm) -> Self {
        let both =
            |own: &[String], other: &[String]| own.iter().chain(other).unique().cloned().collect();
        Self {
            bound: both(&self.bound, &other.bound),
            tests: both(&self.tests, &other.tests),
            term,
        }
    }

    fn tested(mut self, test: String) -> Self {
        self.tests.push(test);
        self
    }

    fn formula(&self) -> String {
        let tests = self.tests.join(" & ");
        if self.bound.is_empty() { tests } else { format!("(E{} ({tests}))", self.bound.join(",")) }
    }
}

fn any(cases: &[GuardedTerm]) -> String {
    match cases {
        [only] if only.tests.len() == 1 || !only.bound.is_empty() => only.formula(),
        _ => format!("({})", cases.iter().map(|case| format!("({})", case.formula())).join(" | ")),
    }
}

impl<'a> RuleWriter<'a> {
    /// Each kind of move, with its number of parts, unless a rule is not linear or could fault.
    pub fn moves(rules: &'a Rules, coordinates: &Coordinates) -> Option<Vec<(u32, String)>> {
        if rules.fields().iter().any(|field| field.kind != FieldType::Nat) {
            return None;
        }
        let (open, names) = (coordinates.param_tracks().len(), variables(coordinates, 0));
        let params = if open == 0 {
            coordinates.params.clone()
        } else {
            (0..open).map(|at| Track(at as u32).into()).collect()
        };
        let mut writer =
            Self { program: &rules.checked().program, params, names, slots: Vec::new() };
        let fields = (open..coordinates.count())
            .map(|at| vec![GuardedTerm::of(Track(at as u32).into())])
            .collect_vec();
        let mut moves = Vec::new();
        for rule in &rules.checked().rules {
            writer.slots.clone_from(&fields);
            writer.slots.resize(rules.checked().slots, Vec::new());
            let leave =
                |writer: &mut Self, turn: GuardedTerm| writer.leave(rules, coordinates, rule, turn);
            let cases = writer.turns(&rule.clauses, GuardedTerm::default(), &leave)?;
            moves.extend(cases.into_iter().map(|case| (rule.parts.len() as u32, case)));
        }
        Some(moves)
    }

    fn variable(&mut self, name: String) -> LinearTerm {
        self.names.push(name);
        Track(self.names.len() as u32 - 1).into()
    }

    fn fresh(&mut self, case: &mut GuardedTerm) -> LinearTerm {
        case.bound.push(format!("k{}", self.names.len()));
        self.variable(format!("k{}", self.names.len()))
    }

    fn test(&self, left: &LinearTerm, sign: &str, right: &LinearTerm) -> String {
        comparison(&left.minus(right), sign, &|track| self.names[track.0 as usize].clone())
    }

    fn leave(
        &mut self,
        rules: &Rules,
        coordinates: &Coordinates,
        rule: &Rule,
        mut turn: GuardedTerm,
    ) -> Option<String> {
        for (copy, part) in (1..).zip(&rule.parts) {
            if !part.clauses.is_empty() || part.copies.is_some() {
                return None;
            }
            let names = variables(coordinates, copy).split_off(coordinates.param_tracks().len());
            let targets = names.into_iter().map(|name| self.variable(name)).collect_vec();
            for (target, field) in targets.iter().zip(&part.fields) {
                let cases = self.number(field)?.into_iter().map(|case| {
                    let test = self.test(target, "=", &case.term);
                    case.tested(test)
                });
                turn.tests.push(any(&cases.collect_vec()));
            }
            if let Some(valid) = &rules.checked().valid {
                let mut slots =
                    targets.into_iter().map(|target| vec![GuardedTerm::of(target)]).collect_vec();
                slots.resize(valid.slots, Vec::new());
                let outer = std::mem::replace(&mut self.slots, slots);
                turn.tests.push(self.condition(&valid.body)?);
                self.slots = outer;
            }
        }
        Some(if turn.tests.is_empty() {
            self.test(&0.into(), "=", &0.into())
        } else {
            turn.formula()
        })
    }

    fn turns(
        &mut self,
        clauses: &[Clause],
        mut turn: GuardedTerm,
        body: &dyn Fn(&mut Self, GuardedTerm) -> Option<String>,
    ) -> Option<Vec<String>> {
        let Some((clause, inner)) = clauses.split_first() else {
            return body(self, turn).map(|case| vec![case]);
        };
        let mut cases = Vec::new();
        match clause {
            Clause::If(condition) => turn.tests.push(self.condition(condition)?),
            Clause::Let(slot, value) => self.slots[*slot] = vec![self.number(value)?],
            Clause::Items(slot, list) => {
                for &item in
                    self.program.constant_items(list).filter(|items| items.len() <= MOST_CASES)?
                {
                    let numbers = if list.ty.part(0).is_scalar() {
                        &[item]
                    } else {
                        self.program.words_of(item).filter(|_| list.ty.part(0).is_flat())?
                    };
                    self.slots[*slot] =
                        numbers.iter().map(|&number| GuardedTerm::of(number.into())).collect();
                    cases.extend(self.turns(inner, turn.clone(), body)?);
                }
                return Some(cases);
            }
            Clause::Range(range) => {
                for (start, end) in iproduct!(self.number(&range.start)?, self.number(&range.end)?)
                {
                    let mut turn = turn.with(&start.with(&end, 0.into()), 0.into());
                    let offset =
                        if is_natural(&start.term) { 0.into() } else { start.term.clone() };
                    let item = self.fresh(&mut turn).plus(&offset);
                    turn.tests.extend(
                        is_natural(&start.term).then(|| self.test(&item, ">=", &start.term)),
                    );
                    turn.tests.push(self.test(
                        &item,
                        if range.inclusive { "<=" } else { "<" },
                        &end.term,
                    ));
                    self.slots[range.slot] = vec![GuardedTerm::of(item)];
                    for limit in &range.limits {
                        let add = |sum: LinearTerm, &(slot, by): &(usize, i64)| match &self.slots
                            [slot][0][..]
                        {
                            [only] if only.tests.is_empty() => Some(sum.plus(&only.term.times(by))),
                            _ => None,
                        };
                        turn.tests.push(self.test(
                            &limit.terms().iter().try_fold(limit.constant.into(), add)?,
                            ">=",
                            &0.into(),
                        ));
                    }
                    cases.extend(self.turns(inner, turn, body)?);
                }
                return Some(cases);
            }
        }
        self.turns(inner, turn, body)
    }

    fn condition(&mut self, expr: &Expr) -> Option<String> {
        let compared = |writer: &mut Self, lefts: Alternatives, sign, rights: Alternatives| {
            let each = iproduct!(lefts, rights)
                .map(|(l, r)| l.with(&r, 0.into()).tested(writer.test(&l.term, sign, &r.term)));
            any(&each.collect_vec())
        };
        Some(match &expr.kind {
            Kind::Compare(order, left, right) if left.ty.is_scalar() => {
                let sign = match order {
                    Order::Equal => "=",
                    Order::NotEqual => "!=",
                    Order::Less => "<",
                    Order::AtMost => "<=",
                    Order::Greater => ">",
                    Order::AtLeast => ">=",
                };
                let (lefts, rights) = (self.number(left)?, self.number(right)?);
                compared(self, lefts, sign, rights)
            }
            Kind::If(test, then, otherwise) => {
                match (self.condition(test)?, then.as_constant(), otherwise.as_constant()) {
                    (test, _, Some(0)) => format!("({test} & {})", self.condition(then)?),
                    (test, Some(1), _) => format!("({test} | {})", self.condition(otherwise)?),
                    (test, ..) => format!(
                        "(({test} & {}) | (~({test}) & {}))",
                        self.condition(then)?,
                        self.condition(otherwise)?
                    ),
                }
            }
            _ => {
                let cases = self.number(expr)?;
                compared(self, cases, "!=", GuardedTerm::of(0.into()))
            }
        })
    }

    fn number(&mut self, expr: &Expr) -> Option<Alternatives> {
        let choice = |test: String, then: Alternatives, otherwise: Alternatives| {
            let otherwise =
                otherwise.into_iter().map(|case| case.tested(format!("~({test})"))).collect_vec();
            then.into_iter().map(|case| case.tested(test.clone())).chain(otherwise).collect()
        };
        let cases: Alternatives = match &expr.kind {
            Kind::Constant(_) => GuardedTerm::of(expr.as_constant()?.into()),
            &Kind::Variable(slot) if expr.ty.is_scalar() => self.slots[slot][0].clone(),
            &Kind::Ask(asked, _) => {
                GuardedTerm::of(self.params[Globals::open_param(asked)?].clone())
            }
            Kind::Index { list, index, from_end: false } => {
                let Kind::Variable(slot) = list.kind else { return None };
                self.slots[slot].get(usize::try_from(index.as_constant()?).ok()?)?.clone()
            }
            Kind::Let(slot, value, body) => {
                self.slots[*slot] = vec![self.number(value)?];
                self.number(body)?
            }
            Kind::If(test, then, otherwise) => {
                choice(self.condition(test)?, self.number(then)?, self.number(otherwise)?)
            }
            Kind::Compare(_, left, _) if left.ty.is_scalar() => {
                choice(self.condition(expr)?, GuardedTerm::of(1.into()), GuardedTerm::of(0.into()))
            }
            &Kind::Arith(op, ref left, ref right) => {
                let pairs = iproduct!(self.number(left)?, self.number(right)?);
                pairs
                    .map(|(left, right)| self.arith(op, &left, &right))
                    .collect::<Option<Vec<_>>>()?
                    .concat()
            }
            _ => return None,
        };
        (cases.len() <= MOST_CASES).then_some(cases)
    }

    fn arith(
        &mut self,
        op: Arith,
        left: &GuardedTerm,
        right: &GuardedTerm,
    ) -> Option<Alternatives> {
        let (one, other, both) = (&left.term, &right.term, |term| left.with(right, term));
        Some(match (op, one.as_constant(), other.as_constant()) {
            (Arith::Add, ..) => vec![both(one.plus(other))],
            (Arith::Subtract, ..) => vec![both(one.minus(other))],
            (Arith::Multiply, Some(factor), _) => vec![both(other.times(factor))],
            (Arith::Multiply, _, Some(factor)) => vec![both(one.times(factor))],
            (Arith::Min | Arith::Max, ..) => {
                let [low, high] = if op == Arith::Min { [one, other] } else { [other, one] };
                vec![
                    both(low.clone()).tested(self.test(one, "<=", other)),
                    both(high.clone()).tested(self.test(one, ">", other)),
                ]
            }
            (Arith::Divide | Arith::Remainder, _, Some(divisor @ 1..)) => {
                let signs = [false, true]
                    .into_iter()
                    .filter(|&is_negative| !is_negative || !is_natural(one));
                let case = |is_negative| {
                    let mut case = both(0.into());
                    let size = self.fresh(&mut case);
                    let quotient = if is_negative { size.inverted() } else { size };
                    let rest = one.minus(&quotient.times(divisor));
                    case.tests.extend([
                        self.test(&rest, ">=", &0.into()),
                        self.test(&rest, "<", &divisor.into()),
                    ]);
                    GuardedTerm { term: if op == Arith::Divide { quotient } else { rest }, ..case }
                };
                signs.map(case).collect()
            }
            _ => return None,
        })
    }
}
