//! The value of a formula at a point.

use std::sync::Arc;

use itertools::Itertools;
use smallvec::SmallVec;

use super::{Expr, Op, Ty};
use crate::lang::numbers;

/// A cell's value on one axis.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::pattern) enum Arg {
    Number(i64),
    List(Arc<[i64]>),
}

pub(in crate::pattern) type Point = SmallVec<[Arg; 3]>;
type ListItems = SmallVec<[i64; 16]>;

impl Arg {
    pub fn to_expr(&self) -> Expr {
        match self {
            Self::Number(number) => Expr::Int(*number),
            Self::List(items) => Expr::Table(Arc::clone(items)),
        }
    }

    /// A list's items, or the one number.
    pub fn items(&self) -> &[i64] {
        match self {
            Self::Number(number) => std::slice::from_ref(number),
            Self::List(items) => items,
        }
    }
}

/// The value of a formula that has no variable but `item`.
pub(in crate::pattern) fn constant(expr: &Expr, item: i64) -> Option<i64> {
    Evaluator::new(expr, &|_| Some(None)).int(expr, Bindings { point: &[], item, place: 0 })
}

#[derive(Clone, Copy)]
struct Bindings<'a> {
    point: &'a [Arg],
    item: i64,
    place: i64,
}

/// Given a point that a law refers to: its value if that is settled, `Some(None)` if the law must
/// work it out, and `None` if there is no such point.
type Referent<'a> = &'a dyn Fn(&[Arg]) -> Option<Option<i64>>;

/// Evaluates a law, and gives `None` where it is undefined or runs too long.
pub(in crate::pattern) struct Evaluator<'a> {
    law: &'a Expr,
    known: Referent<'a>,
    /// How many more times the law may refer to itself.
    pub fuel: u32,
    depth: u32,
}

impl<'a> Evaluator<'a> {
    const DEEPEST: u32 = 64;

    pub fn new(law: &'a Expr, known: Referent<'a>) -> Self {
        Self { law, known, fuel: 2000, depth: 0 }
    }

    pub fn at(&mut self, point: &[Arg]) -> Option<i64> {
        let mut moved: Option<Point> = None;
        let mut expr = self.law;
        // A reference in the last place is a jump, so a long chain of them needs no stack.
        loop {
            let scope = Bindings { point: moved.as_deref().unwrap_or(point), item: 0, place: 0 };
            match expr {
                Expr::Apply(Op::If, args) => {
                    expr = &args[if self.int(&args[0], scope)? != 0 { 1 } else { 2 }];
                }
                Expr::Own(args) => {
                    let target = self.target(args, scope)?;
                    if let Some(value) = (self.known)(&target)? {
                        return Some(value);
                    }
                    (moved, expr) = (Some(target), self.law);
                }
                _ => return self.int(expr, scope),
            }
        }
    }

    /// The items of a formula that gives a list.
    pub fn items_at(&mut self, point: &[Arg]) -> Option<ListItems> {
        self.list(self.law, Bindings { point, item: 0, place: 0 })
    }

    fn target(&mut self, args: &[Expr], scope: Bindings) -> Option<Point> {
        self.fuel = self.fuel.checked_sub(1)?;
        args.iter()
            .map(|arg| match arg.ty(Ty::Int) {
                Ty::List => Some(Arg::List(self.list(arg, scope)?.as_slice().into())),
                _ => self.int(arg, scope).map(Arg::Number),
            })
            .collect()
    }

    fn int(&mut self, expr: &Expr, scope: Bindings) -> Option<i64> {
        match expr {
            Expr::Int(number) => Some(*number),
            Expr::Bool(truth) => Some((*truth).into()),
            Expr::Axis(axis) => scope.point.get(*axis)?.items().first().copied(),
            Expr::Item => Some(scope.item),
            Expr::Place => Some(scope.place),
            Expr::Apply(op, args) => self.apply(*op, args, scope),
            Expr::Own(args) if self.depth < Self::DEEPEST => {
                let target = self.target(args, scope)?;
                (self.known)(&target)?.or_else(|| {
                    self.depth += 1;
                    let value = self.at(&target);
                    self.depth -= 1;
                    value
                })
            }
            _ => None,
        }
    }

    fn apply(&mut self, op: Op, args: &[Expr], scope: Bindings) -> Option<i64> {
        match (op, args) {
            (Op::If, [test, then, otherwise]) => {
                let branch = if self.int(test, scope)? != 0 { then } else { otherwise };
                self.int(branch, scope)
            }
            (Op::And | Op::Or, [left, right]) => {
                let settled = i64::from(op == Op::Or);
                if self.int(left, scope)? == settled {
                    Some(settled)
                } else {
                    self.int(right, scope)
                }
            }
            (Op::In | Op::NotIn, [item, list]) => {
                let item = self.int(item, scope)?;
                self.over(list, scope, |items| {
                    Some((items.contains(&item) == (op == Op::In)).into())
                })
            }
            (Op::Eq | Op::Ne, [left, Expr::Table(right)]) => {
                self.over(left, scope, |left| Some(((left == &right[..]) == (op == Op::Eq)).into()))
            }
            (_, [list, more @ ..]) if op.signature().0[0] == Ty::List => {
                let other = more.first().map_or(Some(0), |arg| self.int(arg, scope))?;
                self.over(list, scope, |items| reduce(op, items, other))
            }
            (_, [only]) => op.unary(self.int(only, scope)?),
            (_, [left, right]) => op.binary(self.int(left, scope)?, self.int(right, scope)?),
            _ => None,
        }
    }

    /// Looks at a list, without copying one that is stored already.
    fn over<T>(
        &mut self,
        list: &Expr,
        scope: Bindings,
        look: impl FnOnce(&[i64]) -> Option<T>,
    ) -> Option<T> {
        match list {
            Expr::Table(items) => look(items),
            Expr::ListAxis(axis) => look(scope.point.get(*axis)?.items()),
            Expr::Terms(progression, limit) => look(progression.up_to(self.int(limit, scope)?)),
            _ => look(&self.list(list, scope)?),
        }
    }

    fn list(&mut self, expr: &Expr, scope: Bindings) -> Option<ListItems> {
        let (op, args) = match expr {
            Expr::Apply(op, args) => (*op, args),
            Expr::Table(_) | Expr::ListAxis(_) | Expr::Terms(..) => {
                return self.over(expr, scope, |items| Some(items.into()));
            }
            _ => return None,
        };
        match op {
            Op::List => args.iter().map(|arg| self.int(arg, scope)).collect(),
            Op::Digits => digits(self.int(&args[0], scope)?, self.int(&args[1], scope)?),
            Op::Factors | Op::Exponents | Op::Zeckendorf => {
                parts(op, self.int(&args[0], scope)?.try_into().ok()?)
            }
            Op::Map => (self.list(&args[0], scope)?.into_iter().zip(0..))
                .map(|(item, place)| self.int(&args[1], Bindings { item, place, ..scope }))
                .collect(),
            _ => self.over(&args[0], scope, |items| rearranged(op, items)),
        }
    }
}

fn digits(number: i64, base: i64) -> Option<ListItems> {
    let rest = |&left: &i64| (left >= base).then(|| left / base);
    let mut digits: ListItems = (number >= 0 && base >= 2)
        .then(|| std::iter::successors(Some(number), rest).map(|left| left % base).collect())?;
    digits.reverse();
    Some(digits)
}

fn parts(op: Op, number: u64) -> Option<ListItems> {
    if op == Op::Zeckendorf {
        return Some(numbers::zeckendorf(number).map(|term| term as i64).sorted().collect());
    }
    let factors = (number > 0).then(|| numbers::factors(number))?.into_iter();
    Some(match op {
        Op::Factors => factors.map(|factor| factor as i64).collect(),
        _ => factors.dedup_with_count().map(|(count, _)| count as i64).collect(),
    })
}

fn rearranged(op: Op, items: &[i64]) -> Option<ListItems> {
    let each = items.iter().copied();
    Some(match op {
        Op::Sorted => each.sorted().collect(),
        Op::Reversed => each.rev().collect(),
        Op::EveryOther => each.step_by(2).collect(),
        Op::Rest => each.skip(1).collect(),
        Op::PairXors => (0..items.len())
            .flat_map(|later| items[..later].iter().map(move |item| item ^ items[later]))
            .collect(),
        Op::Gaps => (each.clone().zip([0].into_iter().chain(each)))
            .map(|(item, before)| item.checked_sub(before))
            .collect::<Option<_>>()?,
        _ => return None,
    })
}

fn reduce(op: Op, items: &[i64], other: i64) -> Option<i64> {
    let mut each = items.iter().copied();
    let largest = || items.iter().copied().fold(0, i64::max);
    let has_digits = |least: i64| other >= least && items.iter().all(|&item| item >= 0);
    match op {
        Op::Index => items.get(usize::try_from(other).ok()?).copied(),
        Op::Last => each.next_back(),
        Op::Len => Some(items.len() as i64),
        Op::Count => Some(each.filter(|&item| item == other).count() as i64),
        Op::Find => Some(each.take_while(|&item| item != other).count() as i64),
        Op::Sum => each.try_fold(0, i64::checked_add),
        Op::Product => each.try_fold(1, i64::checked_mul),
        Op::XorAll => Some(each.fold(0, |all, item| all ^ item)),
        Op::Largest => Some(largest()),
        Op::Smallest => each.min(),
        Op::Carryless if has_digits(2) => {
            let places = std::iter::successors(Some(1), |&unit: &i64| unit.checked_mul(other));
            places.take_while(|&unit| unit <= largest()).try_fold(0i64, |sum, unit| {
                let digit = items.iter().map(|item| item / unit % other).sum::<i64>() % other;
                sum.checked_add(digit.checked_mul(unit)?)
            })
        }
        Op::Balanced if has_digits(1) => {
            let ones = |bit| items.iter().map(|item| item >> bit & 1).sum::<i64>();
            Some(
                (0..i64::BITS - largest().leading_zeros()).all(|bit| ones(bit) % other == 0).into(),
            )
        }
        _ => None,
    }
}
