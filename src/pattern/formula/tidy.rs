//! Giving a loosely built formula exact types, and the form that a person would write.

use itertools::Itertools;

use super::Expr::{self, Apply, Bool, Int, Table};
use super::linear::gathered;
use super::{Op, Ty, constant};

/// Choices between truths become `and` and `or` while the result stays this small.
const MOST_JOINED: usize = 26;

impl Expr {
    /// The law of type `ty` that this formula stands for.
    pub fn finished(&self, ty: Ty) -> Self {
        self.typed(ty, ty).tidied(ty)
    }

    fn typed(&self, wanted: Ty, own: Ty) -> Self {
        let exact = match self {
            Apply(Op::If, args) => {
                let branch = |at: usize| args[at].typed(wanted, own);
                return args[0].typed(Ty::Bool, own).choose(branch(1), branch(2));
            }
            Apply(op @ (Op::Eq | Op::Ne), args) => {
                let (left, right) = (args[0].ty(own), args[1].ty(own));
                let are_plain = args.iter().all(|arg| arg.as_choice().is_none());
                let shared = if left == right && are_plain { left } else { Ty::Int };
                op.of2(args[0].typed(shared, own), args[1].typed(shared, own))
            }
            Apply(op, args) => {
                let types = op.signature().0;
                let typed =
                    |(at, arg): (usize, &Expr)| arg.typed(types[at.min(types.len() - 1)], own);
                Apply(*op, args.iter().enumerate().map(typed).collect())
            }
            _ => self.map_children(|arg| match arg.ty(own) {
                Ty::List => arg.typed(Ty::List, own),
                _ => arg.typed(Ty::Int, own),
            }),
        };
        match (exact.ty(own), wanted) {
            (Ty::Bool, Ty::Int) => exact.choose(1, 0),
            (Ty::Int, Ty::Bool) => exact.equals(1),
            _ => exact,
        }
    }

    fn tidied(&self, own: Ty) -> Self {
        let node = self.map_children(|child| child.tidied(own));
        let Apply(op, args) = &node else { return node };
        let rewritten = (node.folded(own))
            .or_else(|| arithmetic(*op, args))
            .or_else(|| {
                matches!(op, Op::Add | Op::Sub | Op::Mul)
                    .then(|| gathered(&node))?
                    .filter(|sum| *sum != node)
            })
            .or_else(|| logic(*op, args))
            .or_else(|| tables(*op, args));
        rewritten.map_or(node, |better| better.tidied(own))
    }

    fn folded(&self, own: Ty) -> Option<Self> {
        let is_fixed = self.children().iter().all(|arg| matches!(arg, Int(_) | Bool(_) | Table(_)));
        let value = is_fixed.then(|| constant(self, 0))??;
        Some(if self.ty(own) == Ty::Bool { Bool(value != 0) } else { Int(value) })
    }

    /// The formula as `rest + constant`, if it ends in one.
    fn shifted(&self) -> Option<(&Expr, i64)> {
        match (self, self.children()) {
            (Apply(Op::Add, _), [rest, Int(by)]) => Some((rest, *by)),
            (Apply(Op::Sub, _), [rest, Int(by)]) => Some((rest, by.checked_neg()?)),
            _ => None,
        }
    }
}

fn arithmetic(op: Op, args: &[Expr]) -> Option<Expr> {
    use Op::*;
    let [left, right] = args else { return None };
    Some(match (op, left, right) {
        (Xor | BitOr, same, Int(0))
        | (Xor, Int(0), same)
        | (NimMul, Int(1), same)
        | (Div | Pow | NimMul, same, Int(1)) => same.clone(),
        (Mod, _, Int(1)) => Int(0),
        (Eq | Ne, Int(_), Apply(..) | Expr::Axis(_)) => op.of2(right, left),
        (Sub, Apply(Max, high), Apply(Min, low)) if high == low => Abs.of(&low[0] - &low[1]),
        (
            Eq | Ne | Lt | Add | Mul | Xor | BitAnd | BitOr | Gcd,
            Apply(Min, low),
            Apply(Max, high),
        )
        | (
            Eq | Ne | Gt | Add | Mul | Xor | BitAnd | BitOr | Gcd,
            Apply(Max, high),
            Apply(Min, low),
        ) if high == low => Apply(if matches!(op, Lt | Gt) { Ne } else { op }, low.clone()),
        (Eq | Ne, Apply(Sub, sides), Int(rest)) if let Int(whole) = sides[0] => {
            op.of2(&sides[1], whole.checked_sub(*rest)?)
        }
        (Eq | Ne | Lt | Le | Gt | Ge, _, Int(bound)) if let Some((rest, by)) = left.shifted() => {
            op.of2(rest, bound.checked_sub(by)?)
        }
        (Eq | Ne, Apply(Sub, sides), Int(0)) => op.of2(&sides[0], &sides[1]),
        // An operation on a choice of two constants is done on each.
        (Add | Sub | Xor | Eq | Ne, _, Int(_))
            if let Some((test, then @ Int(_), otherwise @ Int(_))) = left.as_choice() =>
        {
            test.clone().choose(op.of2(then, right), op.of2(otherwise, right))
        }
        (Sub | Mul, Int(_), _)
            if let Some((test, then @ Int(_), otherwise @ Int(_))) = right.as_choice() =>
        {
            test.clone().choose(op.of2(left, then), op.of2(left, otherwise))
        }
        _ => return None,
    })
}

fn logic(op: Op, args: &[Expr]) -> Option<Expr> {
    use Op::*;
    let is_small = || {
        args.iter().map(Expr::size).sum::<usize>() <= MOST_JOINED
            && !args.iter().any(|arg| arg.is_recursive() || arg.as_choice().is_some())
    };
    Some(match (op, args) {
        (Not, [Apply(Not, inner)]) => inner[0].clone(),
        (Not, [Apply(test, sides)]) => Apply(test.opposite()?, sides.clone()),
        (And, [Bool(true), same] | [same, Bool(true)])
        | (Or, [Bool(false), same] | [same, Bool(false)])
        | (If, [Bool(true), same, _] | [Bool(false), _, same] | [same, Bool(true), Bool(false)]) => {
            same.clone()
        }
        (If, [_, then, otherwise]) if then == otherwise => then.clone(),
        (If, [test, Bool(false), Bool(true)]) => Not.of(test),
        (If, [test, Bool(true), rest]) if is_small() => Or.of2(test, rest),
        (If, [test, Bool(false), rest]) if is_small() => And.of2(Not.of(test), rest),
        (If, [test, rest, Bool(false)]) if is_small() => And.of2(test, rest),
        (If, [test, rest, Bool(true)]) if is_small() => Or.of2(Not.of(test), rest),
        _ => return None,
    })
}

fn tables(op: Op, args: &[Expr]) -> Option<Expr> {
    Some(match (op, args) {
        (Op::Index, [Table(items), place]) => match items[..] {
            [first, ..] if items.iter().all_equal() => Int(first),
            [first, second, ..] if is_evenly_spaced(items) => place * (second - first) + first,
            _ => return None,
        },
        (Op::In | Op::NotIn, [item, Table(items)]) => match (op, &items[..]) {
            (_, []) => Bool(op == Op::NotIn),
            (Op::In, [only]) => item.equals(*only),
            (Op::NotIn, [only]) => Op::Ne.of2(item, *only),
            _ => return None,
        },
        (Op::Eq, [Apply(Op::Index, lookup), Int(wanted)]) if let Table(items) = &lookup[0] => {
            let (hits, misses): (Vec<_>, Vec<_>) =
                (0..items.len() as i64).partition(|&place| items[place as usize] == *wanted);
            match hits[..] {
                [0, .., last] if last + 1 == hits.len() as i64 => Op::Le.of2(&lookup[1], last),
                _ if misses.len() < hits.len() => Op::NotIn.of2(&lookup[1], Expr::table(misses)),
                _ => Op::In.of2(&lookup[1], Expr::table(hits)),
            }
        }
        (Op::Map, [list, Expr::Item]) => list.clone(),
        (Op::XorAll | Op::Sum, [Apply(Op::List, items)]) => {
            let joint = if op == Op::Sum { Op::Add } else { Op::Xor };
            items.iter().cloned().reduce(|all, item| joint.of2(all, item))?
        }
        _ => return None,
    })
}

fn is_evenly_spaced(items: &[i64]) -> bool {
    let mut steps = items.windows(2).map(|pair| pair[1].checked_sub(pair[0]));
    steps.all_equal_value().is_ok_and(|step| step.is_some())
}
