//! How far a law's code is exact and quick, and what integers it needs for that.

use itertools::Itertools;

use crate::pattern::Kind;
use crate::pattern::formula::{Arg, AxisRange, Bounds, Evaluator, Expr, Point};

pub(super) const FULL: u32 = 18;
/// A recurrence is run from its start.
const RECURRENCE: u32 = 7;
/// The most steps that a loop may take.
const MOST_STEPS: u32 = 200_000;
const NARROW: f64 = 9e18;
const WIDE: f64 = 1.7e38;

/// How large arguments may be, as powers of ten.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    /// Up to here no step passes 128 bits. It is 0 if even small arguments may.
    pub exact: u32,
    pub quick: u32,
    /// Whether it takes more than 64 bits.
    pub is_wide: bool,
}

/// Whether a formula refers to itself only as a last step, and so can be a loop.
pub(super) fn is_loop(formula: &Expr) -> bool {
    fn is_tail(formula: &Expr) -> bool {
        match (formula, formula.as_choice()) {
            (_, Some((test, then, otherwise))) => {
                !test.is_recursive() && is_tail(then) && is_tail(otherwise)
            }
            (Expr::Own(args), _) => !args.iter().any(Expr::is_recursive),
            _ => !formula.is_recursive(),
        }
    }
    formula.is_recursive()
        && is_tail(formula)
        && !formula.has(&|node| matches!(node, Expr::ListAxis(_)))
}

pub(super) fn of(formula: &Expr, kind: Kind, domains: &[AxisRange]) -> Reach {
    if kind == Kind::Recurrence {
        return Reach { exact: RECURRENCE, quick: RECURRENCE, is_wide: false };
    }
    let bounds = |digits: u32| {
        let mut bounds = Bounds::new(domains, 10f64.powi(digits as i32));
        // Any other recursion about halves its arguments.
        let is_deep = formula.is_recursive() && !is_loop(formula);
        bounds.include(formula, if is_deep { digits as usize * 10 / 3 + 2 } else { 0 });
        bounds
    };
    let is_quick = |&digits: &u32| {
        !bounds(digits).is_too_slow && (!is_loop(formula) || ends_soon(formula, domains, digits))
    };
    let exact = (1..=FULL).rev().find(|&digits| bounds(digits).peak < WIDE).unwrap_or(0);
    let quick = (1..=exact).rev().find(is_quick).unwrap_or(1);
    Reach { exact, quick, is_wide: bounds(exact).peak >= NARROW }
}

/// Runs a loop at small, middling and large settings of each axis.
fn ends_soon(formula: &Expr, domains: &[AxisRange], digits: u32) -> bool {
    let limit = 10i64.pow(digits);
    let probes =
        |domain: &AxisRange| [domain.high, limit.isqrt() / 7 + 3, limit - 1].map(Arg::Number);
    domains.iter().map(probes).multi_cartesian_product().take(81).all(|point| {
        let mut evaluator = Evaluator::new(formula, &|_| Some(None));
        evaluator.fuel = MOST_STEPS;
        evaluator.at(&Point::from_vec(point)).is_some() || evaluator.fuel > 0
    })
}
