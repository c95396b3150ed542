//! The value of a formula at a point.

use super::lists::{digits, parts, rearranged, reduced};
use super::{Arg, Expr, ListItems, Nested, Op, Point, Ty};

/// The value of a formula that has no variable but `item`.
pub(in crate::pattern) fn constant(expr: &Expr, item: i64) -> Option<i64> {
    Evaluator::new(expr, &|_| Some(None)).int(expr, &Bindings { item, ..Bindings::at(&[]) })
}

/// The value at a point of a formula that refers to no other.
pub(in crate::pattern) fn value_of(expr: &Expr, point: &[Arg]) -> Option<i64> {
    Evaluator::new(expr, &|_| None).at(point)
}

#[derive(Clone, Copy)]
struct Bindings<'a> {
    point: &'a [Arg],
    item: i64,
    place: i64,
    other: i64,
    group: &'a [i64],
}

impl<'a> Bindings<'a> {
    fn at(point: &'a [Arg]) -> Self {
        Self { point, item: 0, place: 0, other: 0, group: &[] }
    }

    /// The grid or the graph that an expression names.
    fn nested(&self, expr: &Expr) -> Option<&'a Nested> {
        let Expr::ListAxis(axis) = expr else { return None };
        self.point.get(*axis)?.nested()
    }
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
            let scope = &Bindings::at(moved.as_deref().unwrap_or(point));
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

    /// The items of a formula that gives a list, with `group` for [`Expr::Group`].
    pub fn items_at(&mut self, point: &[Arg], group: &[i64]) -> Option<ListItems> {
        self.list(self.law, &Bindings { group, ..Bindings::at(point) })
    }

    /// The same for one that gives a number.
    pub fn number_at(&mut self, point: &[Arg], group: &[i64]) -> Option<i64> {
        self.int(self.law, &Bindings { group, ..Bindings::at(point) })
    }

    fn target(&mut self, args: &[Expr], scope: &Bindings) -> Option<Point> {
        self.fuel = self.fuel.checked_sub(1)?;
        args.iter()
            .map(|arg| match arg.ty(Ty::Int) {
                Ty::List => Some(Arg::List(self.list(arg, scope)?.as_slice().into())),
                _ => self.int(arg, scope).map(Arg::Number),
            })
            .collect()
    }

    fn int(&mut self, expr: &Expr, scope: &Bindings) -> Option<i64> {
        match expr {
            Expr::Int(number) => Some(*number),
            Expr::Bool(truth) => Some((*truth).into()),
            Expr::Axis(axis) => scope.point.get(*axis)?.items().first().copied(),
            Expr::Item => Some(scope.item),
            Expr::Place => Some(scope.place),
            Expr::Other => Some(scope.other),
            Expr::Letter(code) => Some((*code).into()),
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

    fn apply(&mut self, op: Op, args: &[Expr], scope: &Bindings) -> Option<i64> {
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
            (Op::Fold, [list, first, step]) => {
                let first = self.int(first, scope)?;
                self.list(list, scope)?.into_iter().try_fold(first, |other, item| {
                    self.int(step, &Bindings { item, other, ..*scope })
                })
            }
            (Op::TreeFold, [tree, join]) => {
                let mut join = |group: &[i64]| self.int(join, &Bindings { group, ..*scope });
                Some(scope.nested(tree)?.bottom_up(&mut join)?[0])
            }
            (Op::FinalState, [list, Expr::Table(steps), Expr::Int(width)]) => {
                self.list(list, scope)?.into_iter().try_fold(0, |state, item| {
                    let is_known = (0..*width).contains(&item);
                    steps.get(is_known.then(|| (state * width + item) as usize)?).copied()
                })
            }
            (_, [list, more @ ..]) if op.signature().0[0] == Ty::List => {
                let other = more.first().map_or(Some(0), |arg| self.int(arg, scope))?;
                match scope.nested(list) {
                    Some(nested) => nested.number(op, other),
                    None => self.over(list, scope, |items| reduced(op, items, other)),
                }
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
        scope: &Bindings,
        look: impl FnOnce(&[i64]) -> Option<T>,
    ) -> Option<T> {
        match list {
            Expr::Table(items) => look(items),
            Expr::Group => look(scope.group),
            Expr::ListAxis(axis) => look(scope.point.get(*axis)?.items()),
            Expr::Terms(progression, limit) => look(progression.up_to(self.int(limit, scope)?)),
            _ => look(&self.list(list, scope)?),
        }
    }

    fn list(&mut self, expr: &Expr, scope: &Bindings) -> Option<ListItems> {
        let (op, args) = match expr {
            Expr::Apply(op, args) => (*op, args),
            Expr::Table(_) | Expr::ListAxis(_) | Expr::Group | Expr::Terms(..) => {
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
            Op::Map => {
                let mut items = self.list(&args[0], scope)?;
                for (item, place) in items.iter_mut().zip(0..) {
                    *item = self.int(&args[1], &Bindings { item: *item, place, ..*scope })?;
                }
                Some(items)
            }
            Op::Zip => {
                let (one, two) = (self.list(&args[0], scope)?, self.list(&args[1], scope)?);
                let mut kept = ListItems::new();
                for (item, other, place) in itertools::izip!(one, two, 0..) {
                    let scope = &Bindings { item, other, place, ..*scope };
                    if self.int(&args[3], scope)? != 0 {
                        kept.push(self.int(&args[2], scope)?);
                    }
                }
                Some(kept)
            }
            Op::Every => {
                let start = usize::try_from(self.int(&args[1], scope)?).ok()?;
                let step = usize::try_from(self.int(&args[2], scope)?).ok().filter(|&n| n > 0)?;
                let kept =
                    |items: &[i64]| items.iter().copied().skip(start).step_by(step).collect();
                self.over(&args[0], scope, |items| Some(kept(items)))
            }
            _ => match scope.nested(&args[0]) {
                Some(nested) => self.list_of_nested(op, nested, args.get(1), scope),
                None => self.over(&args[0], scope, |items| rearranged(op, items)),
            },
        }
    }

    fn list_of_nested(
        &mut self,
        op: Op,
        nested: &Nested,
        second: Option<&Expr>,
        scope: &Bindings,
    ) -> Option<ListItems> {
        match (op, second) {
            (Op::EachCell, Some(body)) => {
                let mut all = ListItems::new();
                for (row, place) in nested.rows().zip(0..) {
                    for (&item, other) in row.iter().zip(0..) {
                        all.push(self.int(body, &Bindings { item, place, other, ..*scope })?);
                    }
                }
                Some(all)
            }
            (_, Some(body)) if op.first_body().is_some() => (nested.lines(op)?.iter())
                .map(|group| self.int(body, &Bindings { group, ..*scope }))
                .collect(),
            _ => nested.list(op, second.map_or(Some(0), |arg| self.int(arg, scope))?),
        }
    }
}
