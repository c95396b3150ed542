//! Giving a loosely built formula exact types, and the form that a person would write.

use itertools::Itertools;

use super::Expr::{self, Apply, Bool, Int, Table};
use super::fusion::fused;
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
            .or_else(|| tables(*op, args))
            .or_else(|| comparisons(*op, args))
            .or_else(|| fused(*op, args));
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

/// Says what a comparison with a constant means, where the other side has few values.
fn comparisons(op: Op, args: &[Expr]) -> Option<Expr> {
    use Op::*;
    let [Apply(inner, of), Int(number)] = args else { return None };
    let (left, is_equation) = (&args[0], matches!(op, Eq | Ne));
    let is_natural = matches!(inner, Mod | Abs | Len | Count | Largest | Popcount | Valuation);
    let signed = |test: Expr| if op == Eq { test } else { Not.of(test) };
    Some(match (op, inner, &of[..], *number) {
        (Le, _, _, 0) | (Lt, _, _, 1) if is_natural => left.equals(0),
        (Gt | Ne, Mod, [_, Int(2)], 0) => left.equals(1),
        (Ne, Mod, [_, Int(2)], 1) => left.equals(0),
        (Gt, Mod, _, 0) => Ne.of2(left, 0),
        (_, Mod, [sum, Int(modulus @ 2..)], residue)
            if is_equation
                && (0..*modulus).contains(&residue)
                && let Some((rest, by)) = sum.shifted() =>
        {
            op.of2(rest % *modulus, residue.checked_sub(by)?.rem_euclid(*modulus))
        }
        // Parity does not tell a sum from an XOR or a distance.
        (_, Mod, [Apply(Xor, sides), Int(2)], _) if is_equation => {
            op.of2((&sides[0] + &sides[1]) % 2, *number)
        }
        (_, Mod, [Apply(Abs, inside), Int(2)], _) if is_equation => op.of2(&inside[0] % 2, *number),
        (Eq, Mod, [Apply(joint @ (BitOr | Gcd | BitAnd | Mul), sides), Int(2)], 0 | 1) => {
            let [one, other] = [0, 1].map(|side| (&sides[side] % 2).equals(*number));
            (if matches!(joint, BitOr | Gcd) == (*number == 0) { And } else { Or }).of2(one, other)
        }
        (_, Xor, [one, other], 0) if is_equation => op.of2(one, other),
        (_, Abs, [only], 0) if is_equation => op.of2(only, 0),
        (_, Min, [only, Int(cap)], _) if is_equation && cap == number => signed(Ge.of2(only, *cap)),
        (_, Min, [only, Int(cap)], _) if is_equation && cap > number => op.of2(only, *number),
        (_, Mul, [Int(factor @ 2..), only], _) if is_equation && number % factor == 0 => {
            op.of2(only, number / factor)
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
        (Not, [Apply(joint @ (And | Or), sides)]) => {
            (if *joint == And { Or } else { And }).of2(Not.of(&sides[0]), Not.of(&sides[1]))
        }
        (Not, [Apply(test, sides)]) => Apply(test.opposite()?, sides.clone()),
        (And, [Bool(true), same] | [same, Bool(true)])
        | (Or, [Bool(false), same] | [same, Bool(false)])
        | (If, [Bool(true), same, _] | [Bool(false), _, same] | [same, Bool(true), Bool(false)]) => {
            same.clone()
        }
        (If, [_, then, otherwise]) if then == otherwise => then.clone(),
        (If, [test, Bool(false), Bool(true)]) => Not.of(test),
        (If, [Apply(Not, test), then, otherwise]) => test[0].clone().choose(otherwise, then),
        (Gt | Ge | Le | Lt, [flag, Int(bound)]) if let Some(test) = flag.as_flag() => {
            let [yes, no] = [1, 0].map(|value| Bool(op.binary(value, *bound) == Some(1)));
            test.clone().choose(yes, no)
        }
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
