//! Sums with like terms gathered.

use super::Expr::{self, Apply, Int};
use super::Op;
use crate::ordering::order_by;

#[derive(Default)]
struct LinearFormula<'a> {
    terms: Vec<(&'a Expr, i64)>,
    constant: i64,
}

/// The sum with its added terms first, then those taken away, and then its constant.
pub(super) fn gathered(sum: &Expr) -> Option<Expr> {
    let mut linear = LinearFormula::default();
    linear.add(sum, 1)?;
    let LinearFormula { mut terms, mut constant } = linear;
    terms.retain(|&(_, factor)| factor != 0);
    order_by(&mut terms, |&(_, factor)| factor < 0);
    let opens_with_minus = terms.first().is_none_or(|&(_, factor)| factor < 0);
    let mut all = opens_with_minus.then(|| Int(std::mem::take(&mut constant)));
    let last = Int(constant.checked_abs()?);
    for (term, factor) in
        terms.into_iter().chain((constant != 0).then_some((&last, constant.signum())))
    {
        let size = factor.checked_abs()?;
        let term = if size == 1 { term.clone() } else { Int(size) * term };
        all = Some(match all {
            None => term,
            Some(all) if factor > 0 => all + term,
            Some(all) => all - term,
        });
    }
    all
}

impl<'a> LinearFormula<'a> {
    fn add(&mut self, expr: &'a Expr, factor: i64) -> Option<()> {
        // A factor is multiplied out only where that does not repeat it.
        let opens = |sides: &[Expr]| {
            matches!(factor, -1..=1) || sides.iter().any(|side| matches!(side, Int(_)))
        };
        match (expr, expr.children()) {
            (Int(number), _) => {
                self.constant = self.constant.checked_add(number.checked_mul(factor)?)?
            }
            (Apply(op @ (Op::Add | Op::Sub), _), sides @ [left, right]) if opens(sides) => {
                self.add(left, factor)?;
                self.add(right, if *op == Op::Add { factor } else { factor.checked_neg()? })?;
            }
            (Apply(Op::Mul, _), [Int(more), rest] | [rest, Int(more)]) => {
                self.add(rest, factor.checked_mul(*more)?)?
            }
            _ => match self.terms.iter_mut().find(|(known, _)| *known == expr) {
                Some((_, sum)) => *sum = sum.checked_add(factor)?,
                None => self.terms.push((expr, factor)),
            },
        }
        Some(())
    }
}
