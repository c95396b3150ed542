//! The grammar of the search: what it may do to one expression or to two, and at what cost.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use crate::pattern::formula::{Expr, Op, constant};

/// Stands for a value that is undefined, or too large to be worth keeping.
pub(in crate::pattern) const UNDEFINED: i32 = i32::MIN;

pub(in crate::pattern) fn narrowed(value: Option<i64>) -> i32 {
    value.and_then(|value| i32::try_from(value).ok()).unwrap_or(UNDEFINED)
}

/// A function of one integer.
pub(in crate::pattern) struct Feature {
    /// Its formula, in [`Expr::Item`].
    pub formula: Expr,
    pub cost: usize,
    pub is_linear: bool,
    /// Whether it is plain enough to be applied to a length or another count.
    pub suits_counts: bool,
    is_cheap: bool,
    /// Its values from `-BELOW` on, each stored with `UNKNOWN` flipped so that zero is unknown.
    cache: Box<[AtomicI32]>,
}

const BELOW: i32 = 1 << 10;
const CACHED: usize = 1 << 15;
const UNKNOWN: i32 = UNDEFINED + 1;

impl Feature {
    fn new(cost: usize, formula: Expr) -> Self {
        let is_slow = |node: &Expr| {
            matches!(
                node,
                Expr::Apply(
                    Op::Factors
                        | Op::Exponents
                        | Op::PrimeCount
                        | Op::IsPrime
                        | Op::Zeckendorf
                        | Op::Digits,
                    _
                )
            )
        };
        let cache = (0..CACHED).map(|_| AtomicI32::new(0)).collect();
        let is_linear = matches!(&formula, Expr::Apply(Op::Add | Op::Sub | Op::Mul, sides)
            if matches!(sides[..], [Expr::Item, Expr::Int(_)]));
        let suits_counts =
            !formula.has(&|node| matches!(node, Expr::Apply(op, _) if op.is_exotic()));
        Self { is_cheap: !formula.has(&is_slow), is_linear, suits_counts, formula, cost, cache }
    }

    #[inline]
    pub fn apply(&self, value: i32) -> i32 {
        let slot = self.cache.get(value.wrapping_add(BELOW) as usize);
        match slot.map_or(0, |slot| slot.load(Relaxed)) {
            0 => self.compute(value, slot),
            stored => stored ^ UNKNOWN,
        }
    }

    #[cold]
    fn compute(&self, value: i32, slot: Option<&AtomicI32>) -> i32 {
        if value == UNDEFINED || (slot.is_none() && !self.is_cheap) {
            return UNDEFINED;
        }
        let result = narrowed(constant(&self.formula, value.into()));
        if let Some(slot) = slot {
            slot.store(result ^ UNKNOWN, Relaxed);
        }
        result
    }
}

pub(in crate::pattern) static FEATURES: LazyLock<Vec<Feature>> = LazyLock::new(|| {
    use Op::*;
    let x = &Expr::Item;
    let digits = |base: i64| Digits.of2(x, base);
    let triangular_root = (Isqrt.of(x * 8 + 1) - 1) / 2;
    let least_factor = Smallest.of(Factors.of(x));
    let by_cost = [
        vec![x + 1, x - 1],
        vec![x * 2, x / 2, x % 2, x * x, x + 2, x - 2],
        vec![
            x * 3,
            x / 3,
            x % 3,
            x % 4,
            Popcount.of(x),
            Valuation.of2(x, 2),
            BitLength.of(x),
            Lowbit.of(x),
            Isqrt.of(x),
            IsPrime.of(x),
            Len.of(Factors.of(x)),
            Min.of2(x, 1),
            Le.of2(x, 1),
            Max.of2(x, 0),
        ],
        vec![
            x + 3,
            x - 3,
            x * 4,
            x / 4,
            x % 5,
            x % 6,
            x % 10,
            x ^ 1,
            Min.of2(x, 2),
            Popcount.of(x) % 2,
            // The odious numbers, which have an odd number of 1 bits, in order.
            x * 2 + 1 - Popcount.of(x) % 2,
            x / Lowbit.of(x),
            Pow.of2(2, x),
            Pow.of2(2, Ilog.of2(x, 2)),
            Valuation.of2(x, 3),
            Ilog.of2(x, 3),
            Sum.of(digits(10)),
            Sum.of(digits(3)),
            IsSquare.of(x),
            IsFib.of(x),
            FloorPhi.of(x),
            Smallest.of(Zeckendorf.of(x)),
            Len.of(Zeckendorf.of(x)),
            least_factor.clone(),
            PrimeCount.of(least_factor),
            Len.of(Exponents.of(x)),
            XorAll.of(Exponents.of(x)),
            x * (x + 1) / 2,
            triangular_root.clone(),
        ],
        vec![
            x / 5,
            x / 10,
            x % 7,
            x % 8,
            x % 9,
            x ^ (x / 2),
            x - &triangular_root * (&triangular_root + 1) / 2,
            IsSquare.of(x * 8 + 1),
            PrimeCount.of(x),
            Largest.of(Factors.of(x)),
            PrimeCount.of(Largest.of(Factors.of(x))),
            Largest.of(Exponents.of(x)),
            Product.of(Map.of2(Exponents.of(x), x + 1)),
            Len.of(Factors.of(x / Lowbit.of(x))),
            Valuation.of2(x, 5),
            Valuation.of2(x, 10),
            Len.of(digits(10)),
            Index.of2(digits(10), 0),
            Smallest.of(digits(10)),
            Largest.of(digits(10)),
            XorAll.of(digits(10)),
            Count.of2(digits(10), 0),
            Count.of2(digits(2), 0),
            Count.of2(digits(3), 1),
            Count.of2(digits(3), 2),
            Find.of2(Reversed.of(digits(3)), 1),
            Find.of2(Reversed.of(digits(3)), 2),
            Sum.of(digits(4)),
            Largest.of(Zeckendorf.of(x)),
        ],
    ];
    let costed = (1..).zip(by_cost);
    costed.flat_map(|(cost, all)| all.into_iter().map(move |one| Feature::new(cost, one))).collect()
});

/// A function of two integers.
#[derive(Clone, Copy)]
pub(super) struct Connective {
    pub op: Op,
    pub cost: usize,
    pub is_symmetric: bool,
}

const fn symmetric(op: Op, cost: usize) -> Connective {
    Connective { op, cost, is_symmetric: true }
}

const fn ordered(op: Op, cost: usize) -> Connective {
    Connective { op, cost, is_symmetric: false }
}

/// `Abs` stands for the distance between two numbers, and `Digits` for the digit sum in a base.
pub(super) const CONNECTIVES: &[Connective] = &[
    symmetric(Op::Add, 1),
    ordered(Op::Sub, 1),
    symmetric(Op::Xor, 1),
    ordered(Op::Mod, 1),
    ordered(Op::Div, 1),
    symmetric(Op::Mul, 1),
    symmetric(Op::Min, 1),
    symmetric(Op::Max, 1),
    symmetric(Op::BitOr, 2),
    symmetric(Op::BitAnd, 2),
    symmetric(Op::Abs, 2),
    symmetric(Op::Gcd, 3),
    symmetric(Op::NimMul, 3),
    ordered(Op::Valuation, 4),
    ordered(Op::Ilog, 4),
    ordered(Op::Digits, 4),
];

impl Connective {
    pub fn formula(self, left: Expr, right: Expr) -> Expr {
        match self.op {
            Op::Abs => Op::Abs.of(left - right),
            Op::Digits => Op::Sum.of(Op::Digits.of2(left, right)),
            op => op.of2(left, right),
        }
    }

    /// Combines two rows of values.
    pub fn apply(self, left: &[i32], right: &[i32], out: &mut [i32]) {
        // Each call gets its own loop, with the operation inlined.
        fn each(
            left: &[i32],
            right: &[i32],
            out: &mut [i32],
            op: impl Fn(i64, i64) -> Option<i64>,
        ) {
            for ((out, &a), &b) in out.iter_mut().zip(left).zip(right) {
                let is_defined = a != UNDEFINED && b != UNDEFINED;
                *out = if is_defined { narrowed(op(a.into(), b.into())) } else { UNDEFINED };
            }
        }
        match self.op {
            Op::Add => each(left, right, out, |a, b| Some(a + b)),
            Op::Sub => each(left, right, out, |a, b| Some(a - b)),
            Op::Mul => each(left, right, out, |a, b| Some(a * b)),
            Op::Abs => each(left, right, out, |a, b| Some((a - b).abs())),
            Op::Digits => each(left, right, out, digit_sum),
            op => each(left, right, out, |a, b| op.binary(a, b)),
        }
    }
}

fn digit_sum(number: i64, base: i64) -> Option<i64> {
    let rests = std::iter::successors(Some(number), |&rest| (rest > 0).then(|| rest / base));
    (number >= 0 && base >= 2).then(|| rests.map(|rest| rest % base).sum())
}
