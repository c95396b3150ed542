//! Beatty sequences: the floors of the multiples of a quadratic irrational, as the values, as the
//! losing heaps, or as the smaller heaps of losing pairs.

use itertools::{Itertools, iproduct};

use crate::lang::numbers::is_square;
use crate::ordering::Ordered;
use crate::pattern::Kind;
use crate::pattern::cells::Cells;
use crate::pattern::formula::{Expr, Op, Ty, constant};
use crate::pattern::guess::Guess;
use crate::pattern::meter::Meter;

/// With this under the root, the square of 10¹⁸ times it still fits in 128 bits.
const LARGEST_RADICAND: i64 = 160;
const LARGEST_DENOMINATOR: i64 = 8;
const LEAST_TERMS: usize = 8;
const LEAST_PAIRS: usize = 3;
/// So many of the first terms may be exceptions.
const IRREGULAR: usize = 2;

/// The smaller heaps of losing pairs as a formula in [`Expr::Item`], given those from the place
/// `start` on and the step between their gaps.
type Smaller = fn(&[i64], i64, i64) -> Option<Expr>;

pub(super) fn detect(cells: &Cells, _: &Meter) -> Option<Guess> {
    let formula = match cells.sequence_start() {
        Some(start) => of_sequence(&cells.values, start),
        None => of_pairs(cells, |heaps, start, _| floors(heaps, start)),
    };
    Some(Guess::new(Kind::Beatty, formula?))
}

/// Pairs in which every heap occurs once. The step between their gaps then fixes the irrational, so
/// a few pairs suffice, and the step may follow a param.
pub(super) fn of_complementary_pairs(cells: &Cells, _: &Meter) -> Option<Guess> {
    let smaller: Smaller = |heaps, start, step| {
        let (k, gap) = (&Expr::Item, Expr::Item * step);
        let floor = (Op::Isqrt.of(&gap * &gap + k * k * 4) - gap) / 2 + k;
        let mut regular = heaps.iter().zip(start..=i64::MAX).skip(IRREGULAR);
        let fits = heaps.len() >= IRREGULAR + LEAST_PAIRS
            && regular.all(|(&heap, k)| constant(&floor, k) == Some(heap));
        fits.then_some(floor)
    };
    Some(Guess::new(Kind::Beatty, of_pairs(cells, smaller)?))
}

/// The values are such floors, or the steps between them.
fn of_sequence(values: &[i64], start: i64) -> Option<Expr> {
    let n = Expr::Axis(0);
    floors(values, start).map(|floor| floor.with_item(&n)).or_else(|| {
        let add = |sum: &mut i64, &value: &i64| {
            *sum = sum.saturating_add(value);
            Some(*sum)
        };
        let floor = floors(&values.iter().scan(0, add).collect_vec(), start)?;
        Some(floor.with_item(&n) - floor.with_item(&(&n - 1)))
    })
}

fn of_pairs(cells: &Cells, smaller: Smaller) -> Option<Expr> {
    if cells.ty != Ty::Bool || cells.domains.len() != 2 || cells.has_lists() {
        return None;
    }
    let (a, b) = (Expr::Axis(0), Expr::Axis(1));
    let half = |small: usize, least: &Expr, gap: Expr| {
        let pairs = cells.values.iter().positions(|&truth| truth == 1);
        let pairs = pairs.map(|place| (cells.number(place, small), cells.number(place, 1 - small)));
        let pairs = pairs.filter_map(|(low, high)| Some((high.checked_sub(low)?, low)));
        by_gap(&pairs.filter(|&(gap, _)| gap >= 0).ordered().collect_vec(), least, &gap, smaller)
    };
    if cells.is_symmetric(0, 1) {
        return half(0, &Op::Min.of2(&a, &b), Op::Abs.of(&a - &b));
    }
    let is_ordered = |small: usize| {
        (0..cells.len()).all(|at| cells.number(at, small) <= cells.number(at, 1 - small))
    };
    match (is_ordered(0), is_ordered(1)) {
        (true, _) => half(0, &a, &b - &a),
        (_, true) => half(1, &b, &a - &b),
        _ => Some(Op::Le.of2(&a, &b).choose(half(0, &a, &b - &a)?, half(1, &b, &a - &b)?)),
    }
}

/// The test for pairs of a gap and a smaller heap, where the gaps are evenly spaced.
fn by_gap(pairs: &[(i64, i64)], least: &Expr, gap: &Expr, smaller: Smaller) -> Option<Expr> {
    let regular = pairs.get(1..)?;
    let step = regular
        .windows(2)
        .map(|two| two[1].0 - two[0].0)
        .all_equal_value()
        .ok()
        .filter(|&step| step > 0)?;
    let floor =
        smaller(&regular.iter().map(|pair| pair.1).collect_vec(), regular[0].0 / step, step)?;
    let is_spaced = (gap % step).equals(regular[0].0 % step);
    Some(Op::And.of2(is_spaced, least.equals(floor.with_item(&(gap / step)))))
}

/// `(p * k ± isqrt(d * k * k) + c) / q` with `k = x + shift`, for values that begin at `x = start`.
fn floors(values: &[i64], start: i64) -> Option<Expr> {
    let is_small = |number: &i64| number.unsigned_abs() < 1 << 24;
    if values.len() < LEAST_TERMS || !is_small(&start) || !values.iter().all(is_small) {
        return None;
    }
    let regular = &values[IRREGULAR..];
    let steps = regular.windows(2).map(|pair| pair[1] - pair[0]);
    let (least, most) = steps.minmax().into_option()?;
    let slope = (regular[regular.len() - 1] - regular[0]) as f64 / (regular.len() - 1) as f64;
    let radicands = (2..=LARGEST_RADICAND).filter(|&d| most - least == 1 && !is_square(d as u64));
    let shapes = iproduct!(radicands, 1..=LARGEST_DENOMINATOR, [1, -1], [0, 1, -1, 2]);
    let fits = shapes.filter_map(|(d, q, sign, shift): (i64, i64, i64, i64)| {
        let p = (q as f64 * slope - sign as f64 * (d as f64).sqrt()).round() as i64;
        let (mut low, mut high) = (i64::MAX, i64::MIN);
        let is_close = regular.iter().zip(start + IRREGULAR as i64 + shift..).all(|(value, k)| {
            let excess = q * value - p * k - sign * (d * k * k).isqrt();
            (low, high) = (low.min(excess), high.max(excess));
            high - low < q
        });
        is_close.then(|| {
            let (k, c) = (Expr::Item + shift, 0.clamp(high, low + q - 1));
            let floor = match (d, q, sign) {
                (5, 2, 1) if (p % 2, c % 2) == (1, 0) => Op::FloorPhi.of(&k) + k * (p / 2) + c / 2,
                _ => (&k * p + Op::Isqrt.of(&k * d * &k) * sign + c) / q,
            };
            (height(p, d, q), floor)
        })
    });
    // Several irrationals may agree on a short table, and games have those of the plainest equation.
    let key = |(height, floor): &(i64, Expr)| (*height, floor.finished(Ty::Int).bits().to_bits());
    fits.min_by_key(key).map(|(_, floor)| floor)
}

/// The size of the least equation of `(p ± √d) / q`. Its leading coefficient counts most, since
/// that is 1 for pairs that share out the integers.
fn height(p: i64, d: i64, q: i64) -> i64 {
    let coefficients = [q * q, (2 * p * q).abs(), (p * p - d).abs()];
    let common = coefficients.into_iter().fold(0, num_integer::gcd);
    (10 * coefficients[0] + coefficients[1] + coefficients[2]) / common
}
