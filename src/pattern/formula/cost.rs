//! The length of a formula as a description, in bits.

use hashbrown::HashSet;
use itertools::Itertools;

use super::{Expr, Op, Ty};

/// A second use of a part only has to point at the first.
const REPEAT_BITS: f64 = 5.0;
const FLAG_BITS: f64 = 5.0;

/// The length of a number in a code that favours small ones.
pub(in crate::pattern) fn number_bits(number: i64) -> f64 {
    2.0 + f64::from(number < 0) + 1.3 * (number.unsigned_abs() as f64 + 1.0).log2()
}

/// A list is given item by item, or by the gaps in it if it ascends.
fn table_bits(items: &[i64]) -> f64 {
    let Some((&least, &most)) = items.iter().minmax().into_option() else { return 2.0 };
    let each = (most as f64 - least as f64 + 1.0).log2() * items.len() as f64;
    let by_item = number_bits(least) + number_bits(most.saturating_sub(least)) + each;
    let by_gap = items.is_sorted().then(|| {
        let gaps = items.windows(2).map(|pair| number_bits(pair[1].saturating_sub(pair[0])));
        number_bits(least) + gaps.sum::<f64>()
    });
    (items.len() as f64).log2() + by_item.min(by_gap.unwrap_or(f64::MAX))
}

impl Op {
    fn bits(self) -> f64 {
        use Op::*;
        match self {
            List | Not | AfterZero => 1.0,
            Add | Sub | Mul | Div | Mod | Xor | Eq | If | Index | In | NotIn => 3.0,
            Ne | Lt | Le | Gt | Ge | And | Or | Min | Max | Abs | BitAnd | BitOr | Len | Sum
            | XorAll | Largest | Smallest | Last | Map | Order | EdgeCount | Height => 4.0,
            _ => 5.0,
        }
    }
}

/// Mixing two things that vary together can pass for a case split, and so can arithmetic on a truth.
/// That is short, but hard to read and seldom the truth.
fn trick_bits(op: Op, args: &[Expr]) -> f64 {
    use Op::*;
    let is_tally = |node: &Expr| {
        matches!(node, Expr::Apply(Counts | RunLengths | Degrees | Distances | Heights, _))
            || matches!(node, Expr::Apply(SubtreeSizes | ComponentSizes, _))
    };
    let is_feature = |side: &Expr| side.has(&|node| matches!(node, Expr::ListAxis(_)));
    let is_truth = |side: &Expr| side.as_flag().is_some() && !side.uses(&Expr::Item);
    let is_arithmetic =
        matches!(op, Add | Sub | Mul | Div | Mod | Xor | BitAnd | BitOr | Min | Max);
    let is_comparison = matches!(op, Eq | Ne | Lt | Le | Gt | Ge);
    let is_mixed =
        args.len() == 2 && args.iter().all(|side| is_feature(side) && side.ty(Ty::Int) == Ty::Int);
    let own = match op {
        // To single out one length is to list an exception.
        Eq | Ne if matches!(args, [Expr::Apply(Len | Order | Height | EdgeCount, of), Expr::Int(3..)] if is_feature(&of[0])) => {
            12.0
        }
        XorAll | Every if args[0].has(&is_tally) => 7.0,
        _ if op.is_exotic() && is_residue(&args[0]) => 12.0,
        _ if (is_arithmetic || is_comparison) && args.iter().any(is_truth) => 12.0,
        Add | Sub | Min | Max if is_mixed => 5.0,
        _ if is_arithmetic && is_mixed => 9.0,
        _ if is_comparison && is_mixed => 2.0,
        _ => 0.0,
    };
    own + mixing_bits(op, args)
}

fn mixing_bits(op: Op, sides: &[Expr]) -> f64 {
    let [left, right] = sides else { return 0.0 };
    let is_shared = |node: &Expr| {
        matches!(node, Expr::Axis(_) | Expr::ListAxis(_) | Expr::Other)
            && left.has(&|own| own == node)
    };
    let is_euclidean = matches!(sides, [Expr::Apply(Op::Max, _), Expr::Apply(Op::Min, _)]);
    let is_mixed = || right.has(&is_shared) && !is_euclidean;
    let is_intricate = right.size() > 3 && !matches!(right, Expr::Apply(Op::Lowbit, _));
    match op {
        Op::Div => {
            4.0 * f64::from(is_intricate)
                + 12.0 * f64::from(right.size() > 1 && left.has(&|own| own == right))
        }
        Op::Mod => {
            12.0 * f64::from(is_mixed())
                + 4.0 * f64::from(is_intricate && right.as_choice().is_none())
        }
        // A product is 0 where either factor is.
        Op::Eq | Op::Ne if *right == Expr::Int(0) && matches!(left, Expr::Apply(Op::Mul, _)) => 6.0,
        Op::Xor | Op::BitAnd | Op::BitOr if !left.is_recursive() => 6.0 * f64::from(is_mixed()),
        _ => 0.0,
    }
}

fn is_residue(expr: &Expr) -> bool {
    matches!((expr, expr.children()), (Expr::Apply(Op::Mod, _), [_, Expr::Int(_)]))
}

impl Expr {
    /// Whether a plainer formula is worth looking for, however short this one is.
    pub fn has_tricks(&self) -> bool {
        self.has(&|node| matches!(node, Self::Apply(op, args) if trick_bits(*op, args) > 0.0))
    }

    pub fn bits(&self) -> f64 {
        self.bits_after(&mut HashSet::new())
    }

    fn bits_after<'a>(&'a self, seen: &mut HashSet<&'a Expr>) -> f64 {
        let own = match self {
            Self::Int(number) => return number_bits(*number),
            Self::Table(items) => return table_bits(items),
            Self::Bool(_) | Self::Letter(_) | Self::Axis(_) | Self::ListAxis(_) => return 2.5,
            Self::Item | Self::Place | Self::Other | Self::Group => return 2.5,
            Self::Own(_) => 3.0,
            // A truth that counts as 1 or 0 is one thought.
            Self::Apply(Op::If, _) if let Some(test) = self.as_flag() => {
                return FLAG_BITS + test.bits_after(seen);
            }
            Self::Apply(Op::Zip, args) => {
                let skipped = usize::from(args[0] == args[1]);
                let written = args[skipped..].iter().filter(|arg| **arg != Self::Bool(true));
                return Op::Zip.bits() + written.map(|arg| arg.bits_after(seen)).sum::<f64>();
            }
            // A test of parity, or of another residue, is one thought.
            Self::Apply(Op::Eq | Op::Ne, sides) if is_residue(&sides[0]) => 0.0,
            Self::Apply(op, args) => op.bits() + trick_bits(*op, args),
            Self::Terms(progression, _) => {
                let tap = |&(lag, factor)| number_bits(lag as i64) + number_bits(factor) - 3.0;
                table_bits(&progression.terms[..progression.given])
                    + progression.taps.iter().map(tap).sum::<f64>()
                    + number_bits(progression.constant)
            }
        };
        if !seen.insert(self) {
            return REPEAT_BITS;
        }
        own + self.children().iter().map(|child| child.bits_after(seen)).sum::<f64>()
    }
}
