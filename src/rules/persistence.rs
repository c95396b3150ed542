//! Shows that a move which one position has, every larger one has too, and that it takes the same.
//!
//! When a field grows by one, a move is matched with the one whose loop variables are the same,
//! except that one of them may follow the field. The slope of an expression is how much it can
//! change in that step.

use smallvec::SmallVec;

use super::Rule;
use crate::error::{Error, Limit, Result};
use crate::game::Flow;
use crate::lang::ir::{Clause, Expr, Kind, Order, Slot};
use crate::lang::{Arith, Machine, Turns, Type, Word};

/// The least and the most that an integer changes by.
type Slope = (i64, i64);

const LEVEL: Slope = (0, 0);

#[derive(Clone)]
struct Slopes {
    /// The field that grows, and the variables that are set so far.
    known: Vec<(Slot, Slope)>,
    /// The loop variables that are at least 1.
    positive: Vec<Slot>,
}

/// Proof that the moves of a rule persist.
pub(crate) struct Persistence {
    /// For each field, the loop variable that follows it.
    followers: Vec<Option<Slot>>,
}

impl Persistence {
    /// For a state of `width` integers.
    pub fn of(rule: &Rule, width: usize) -> Option<Self> {
        let follower = |field| {
            let ranges = rule.clauses.iter().filter(|clause| matches!(clause, Clause::Range(_)));
            let mut choices = [None].into_iter().chain(ranges.map(Clause::slot));
            choices.find(|&follower| persists(rule, field, follower).is_some())
        };
        Some(Self { followers: (0..width).map(follower).collect::<Option<_>>()? })
    }

    /// Whether the machine's binding of the rule's clauses is still one when the fields are `by` less.
    pub fn holds_below(&self, machine: &mut Machine, rule: &Rule, by: &[i64]) -> Result<bool> {
        let mut before = SmallVec::<[(Slot, Word); 8]>::new();
        for (field, (&follower, &by)) in self.followers.iter().zip(by).enumerate() {
            for slot in follower.into_iter().chain([field]) {
                before.push((slot, machine.get(slot)));
                machine.set(slot, machine.get(slot).saturating_sub(by));
            }
        }
        let mut holds = |clause: &Clause| -> Result<bool> {
            Ok(match clause {
                Clause::Range(range) => {
                    let (first, last) = machine.ends(range)?;
                    (first..=last).contains(&machine.get(range.slot).into())
                }
                Clause::Items(slot, list) => match growing_list(list) {
                    Some((bound, excess, _)) => {
                        machine.get(*slot) <= machine.eval(bound)?.saturating_sub(excess)
                    }
                    None => true,
                },
                Clause::Let(slot, value) => {
                    before.push((*slot, machine.get(*slot)));
                    let value = machine.eval(value)?;
                    machine.set(*slot, value);
                    true
                }
                Clause::If(condition) => machine.eval(condition)? != 0,
            })
        };
        let verdict =
            rule.clauses.iter().map(&mut holds).find(|verdict| !matches!(verdict, Ok(true)));
        before.iter().rev().for_each(|&(slot, word)| machine.set(slot, word));
        verdict.unwrap_or(Ok(true))
    }
}

/// Runs `body` for each binding of the clauses, and counts every turn off `turns`.
pub(crate) fn bindings(
    machine: &mut Machine,
    clauses: &[Clause],
    turns: &mut u64,
    body: &mut dyn FnMut(&mut Machine) -> Flow,
) -> Flow {
    let Some(first_loop) = clauses.iter().position(Clause::is_loop) else {
        return machine.each(clauses, Turns::Free, &mut |machine| body(machine));
    };
    let too_many = || Error::limit(Limit::Size, "too many amounts");
    let (outer, inner) = clauses.split_at(first_loop + 1);
    machine.each(&outer[..first_loop], Turns::Free, &mut |machine| {
        let at_least = match &outer[first_loop] {
            Clause::Range(range) => machine.ends(range).map(|(first, last)| last - first)?,
            // The primes below 2^64 are more than one in 64.
            Clause::Items(_, list) => growing_list(list)
                .filter(|(_, _, start_and_step)| start_and_step.is_none())
                .map_or(Ok(0), |(bound, ..)| machine.eval(bound))?
                .div_euclid(64)
                .into(),
            _ => 0,
        };
        if at_least > i128::from(*turns) {
            return Err(too_many().into());
        }
        machine.each(&outer[first_loop..], Turns::Free, &mut |machine| {
            *turns = turns.checked_sub(1).ok_or_else(too_many)?;
            bindings(machine, inner, turns, body)
        })
    })
}

/// For `primes` and `range`: the bound that ends the list, how far below it the items stay, and the
/// start and step of a range.
fn growing_list(list: &Expr) -> Option<(&Expr, i64, Option<[&Expr; 2]>)> {
    let Kind::Native(native, arguments) = &list.kind else { return None };
    match (native.name, &arguments[..]) {
        ("primes", [bound]) => Some((bound, 0, None)),
        ("range", [start, end, step]) => Some((end, 1, Some([start, step]))),
        _ => None,
    }
}

fn persists(rule: &Rule, field: Slot, follower: Option<Slot>) -> Option<()> {
    let mut slopes = Slopes { known: vec![(field, (1, 1))], positive: Vec::new() };
    for clause in &rule.clauses {
        let holds = match clause {
            Clause::Range(range) => {
                let own = i64::from(follower == Some(range.slot));
                let is_inside =
                    slopes.of(&range.start)?.1 <= own && own <= slopes.of(&range.end)?.0;
                slopes.known.push((range.slot, (own, own)));
                slopes.positive.extend(slopes.is_positive(&range.start).then_some(range.slot));
                let least = |&(slot, factor): &(Slot, i64)| {
                    scaled(slopes.of_variable(slot), factor).map(|slope| slope.0)
                };
                let rises = |terms: &[_]| {
                    terms.iter().try_fold(0i64, |sum, term| sum.checked_add(least(term)?))
                        >= Some(0)
                };
                is_inside && range.limits.iter().all(|limit| rises(limit.terms()))
            }
            Clause::Items(_, list) => match growing_list(list) {
                Some((bound, _, start_and_step)) => {
                    let stays = |[start, step]: [&Expr; 2]| {
                        [start, step].map(|part| slopes.of(part)) == [Some(LEVEL); 2]
                            && slopes.is_positive(step)
                    };
                    slopes.of(bound)?.0 >= 0 && start_and_step.is_none_or(stays)
                }
                None => slopes.of(list)? == LEVEL,
            },
            Clause::Let(slot, value) => {
                slopes = slopes.with(*slot, value)?;
                true
            }
            Clause::If(condition) => slopes.stays_true(condition)?,
        };
        holds.then_some(())?;
    }
    let [part] = &rule.parts[..] else { return None };
    let keeps_amount =
        |(place, target)| slopes.of(target) == Some(if place == field { (1, 1) } else { LEVEL });
    (part.clauses.is_empty()
        && part.copies.is_none()
        && part.fields.iter().enumerate().all(keeps_amount))
    .then_some(())
}

fn scaled((least, most): Slope, factor: i64) -> Option<Slope> {
    let (a, b) = (least.checked_mul(factor)?, most.checked_mul(factor)?);
    Some((a.min(b), a.max(b)))
}

fn sum(a: Slope, b: Slope) -> Option<Slope> {
    Some((a.0.checked_add(b.0)?, a.1.checked_add(b.1)?))
}

impl Slopes {
    fn of_variable(&self, slot: Slot) -> Slope {
        self.known.iter().rfind(|known| known.0 == slot).map_or(LEVEL, |known| known.1)
    }

    fn with(&self, slot: Slot, value: &Expr) -> Option<Self> {
        let mut slopes = self.clone();
        slopes.known.push((slot, self.of(value)?));
        Some(slopes)
    }

    fn is_positive(&self, expr: &Expr) -> bool {
        match expr.kind {
            Kind::Variable(slot) => self.positive.contains(&slot),
            _ => expr.as_constant() > Some(0),
        }
    }

    fn difference(&self, left: &Expr, right: &Expr) -> Option<Slope> {
        sum(self.of(left)?, scaled(self.of(right)?, -1)?)
    }

    /// The slope of an expression. What is not an integer has one only if it does not change.
    fn of(&self, expr: &Expr) -> Option<Slope> {
        if self.known.iter().all(|&(slot, slope)| slope == LEVEL || !expr.reads(slot)) {
            return Some(LEVEL);
        }
        let level = |parts: &mut dyn Iterator<Item = &Expr>| {
            parts.map(|part| self.of(part)).all(|slope| slope == Some(LEVEL)).then_some(LEVEL)
        };
        match &expr.kind {
            Kind::Variable(slot) => Some(self.of_variable(*slot)),
            Kind::Let(slot, value, body) => self.with(*slot, value)?.of(body),
            Kind::Arith(op, left, right) => {
                let (a, b) = (self.of(left)?, self.of(right)?);
                match (op, left.as_constant(), right.as_constant()) {
                    _ if (a, b) == (LEVEL, LEVEL) => Some(LEVEL),
                    (Arith::Add, ..) => sum(a, b),
                    (Arith::Subtract, ..) => sum(a, scaled(b, -1)?),
                    (Arith::Min | Arith::Max, ..) => Some((a.0.min(b.0), a.1.max(b.1))),
                    (Arith::Multiply, Some(factor), _) => scaled(b, factor),
                    (Arith::Multiply, _, Some(factor)) => scaled(a, factor),
                    (Arith::ShiftRight, _, Some(0..)) => Some((a.0.min(0), a.1.max(0))),
                    (Arith::Divide, ..) if b == LEVEL && self.is_positive(right) => {
                        Some((a.0.min(0), a.1.max(0)))
                    }
                    _ => None,
                }
            }
            Kind::Compare(_, left, right) => {
                (self.difference(left, right)? == LEVEL).then_some(LEVEL)
            }
            Kind::If(test, then, otherwise) => {
                let (a, b) =
                    (level(&mut [&**test].into_iter()).and(self.of(then))?, self.of(otherwise)?);
                Some((a.0.min(b.0), a.1.max(b.1)))
            }
            Kind::Native(native, arguments) => match (native.name, &arguments[..]) {
                // These never fall, and rise no faster than their first argument.
                ("isqrt" | "ilog" | "prime_count", [first, rest @ ..]) => {
                    let slope = level(&mut rest.iter()).and(self.of(first))?;
                    Some((slope.0.min(0), slope.1.max(0)))
                }
                ("bit_length", [Expr { kind: Kind::Variable(slot), .. }])
                    if *slot == self.known[0].0 =>
                {
                    Some((0, 1))
                }
                _ => level(&mut arguments.iter()),
            },
            Kind::Call(_, arguments) | Kind::Tuple(arguments) => level(&mut arguments.iter()),
            _ => None,
        }
    }

    /// Whether a condition that holds still does after the step.
    fn stays_true(&self, condition: &Expr) -> Option<bool> {
        match &condition.kind {
            _ if self.of(condition) == Some(LEVEL) => Some(true),
            Kind::Let(slot, value, body) => self.with(*slot, value)?.stays_true(body),
            Kind::If(first, second, otherwise) if otherwise.as_constant() == Some(0) => {
                Some(self.stays_true(first)? && self.stays_true(second)?)
            }
            Kind::Compare(order, left, right) if left.ty == Type::Int => match order {
                Order::Greater | Order::AtLeast => Some(self.difference(left, right)?.0 >= 0),
                Order::Less | Order::AtMost => Some(self.difference(right, left)?.0 >= 0),
                _ => None,
            },
            _ => None,
        }
    }
}
