//! The numbers that a table skips, below its cells and between them. Its law says nothing of them.

use hashbrown::{HashMap, HashSet};
use itertools::{Itertools, izip};
use num_integer::Integer;

use super::formula::{Arg, AxisRange, Expr, Op, Point};
use super::variable::{Variable, values_at};
use super::wording::bracketed;

/// Up to so many numbers are listed. It takes more to show a stride.
const MOST_LISTED: usize = 6;

/// Which integers one axis takes, or its items if it holds lists.
#[derive(Clone, Debug, PartialEq)]
enum Spread {
    Unbroken,
    Few(Vec<i64>),
    Strided { step: i64, residue: i64 },
    Irregular { numbers: Vec<i64>, first_gap: i64 },
}

#[derive(Clone, Debug, Default)]
pub(super) struct Spacing {
    spreads: Vec<Spread>,
    /// A missing point between two cells, where each axis alone has no gap.
    hole: Option<Point>,
}

impl Spread {
    fn of(numbers: impl Iterator<Item = i64>) -> Self {
        let numbers = numbers.collect::<HashSet<_>>().into_iter().sorted().collect_vec();
        let steps = || numbers.iter().tuple_windows().map(|(one, next)| next.abs_diff(*one));
        let Some(gap) = steps().position(|step| step > 1) else {
            return if numbers.len() == 1 { Self::Few(numbers) } else { Self::Unbroken };
        };
        match steps().all_equal_value().ok().and_then(|step| i64::try_from(step).ok()) {
            _ if numbers.len() <= MOST_LISTED => Self::Few(numbers),
            Some(step) => Self::Strided { step, residue: numbers[0].mod_floor(&step) },
            None => Self::Irregular { first_gap: numbers[gap] + 1, numbers },
        }
    }

    fn describe(&self, name: &str) -> Option<String> {
        Some(match self {
            Self::Unbroken => return None,
            Self::Few(numbers) if numbers.len() == 1 => format!("{name} = {}", numbers[0]),
            Self::Few(numbers) => format!("{name} in {numbers:?}"),
            Self::Strided { step, residue } => format!("{name} % {step} == {residue}"),
            Self::Irregular { first_gap, .. } => outside_gaps(name, first_gap),
        })
    }

    /// A test of `number`, for a law that was tried up to `tried`.
    fn test(&self, number: &Expr, tried: i64) -> Option<Expr> {
        let among = |numbers: &[i64]| Op::In.of2(number, Expr::table(numbers.iter().copied()));
        Some(match self {
            Self::Unbroken => return None,
            Self::Few(numbers) if numbers.len() == 1 => number.equals(numbers[0]),
            Self::Strided { step, residue } => (number % *step).equals(*residue),
            Self::Few(numbers) => among(numbers),
            Self::Irregular { numbers, .. } => {
                let (first, last) = (numbers[0], numbers[numbers.len() - 1]);
                let neighbours = numbers.iter().copied().tuple_windows();
                let gaps = neighbours.flat_map(|(one, next)| one + 1..next);
                let gaps = gaps.take(numbers.len()).collect_vec();
                let are_few = gaps.len() < numbers.len();
                // Cells beyond the table are tried only where its gaps hold no positions.
                let is_open =
                    last < tried || are_few && gaps[gaps.len() - 1] < first.midpoint(last);
                let is_no_gap = Op::NotIn.of2(number, Expr::table(gaps));
                match (are_few, is_open) {
                    (true, true) => is_no_gap,
                    (true, false) => Op::And.of2(Op::Le.of2(number, last), is_no_gap),
                    (false, true) => Op::Or.of2(Op::Gt.of2(number, last), among(numbers)),
                    (false, false) => among(numbers),
                }
            }
        })
    }
}

fn numbers_of(axis: &Variable, domain: &AxisRange) -> String {
    format!("{}{axis}", if domain.lengths.is_some() { "items of " } else { "" })
}

pub(super) fn lower_bound(axis: &Variable, domain: &AxisRange) -> String {
    format!("{} >= {}", numbers_of(axis, domain), domain.low)
}

fn outside_gaps(name: &str, example: impl std::fmt::Display) -> String {
    format!("{name} not in a gap of the table, such as {example}")
}

impl Spacing {
    pub fn of(points: &[&Point]) -> Self {
        let width = points.first().map_or(0, |point| point.len());
        let numbers = |axis: usize| points.iter().flat_map(move |point| point[axis].items());
        let spread = |axis: usize| match points[0][axis] {
            Arg::Number(_) | Arg::List(_) | Arg::Grid(_) => Spread::of(numbers(axis).copied()),
            _ => Spread::Unbroken,
        };
        let spreads = (0..width).map(spread).collect_vec();
        let is_grid = width > 1 && points[0].iter().all(|arg| matches!(arg, Arg::Number(_)));
        let mut unbroken =
            spreads.iter().positions(|spread| is_grid && *spread == Spread::Unbroken);
        let hole = unbroken.find_map(|axis| hole_along(axis, points));
        Self { spreads, hole }
    }

    /// Whether a point keeps to the strides of the cells.
    pub fn admits(&self, point: &[Arg]) -> bool {
        self.spreads.iter().zip(point).all(|(spread, arg)| match spread {
            Spread::Strided { step, residue } => {
                arg.items().iter().all(|item| item.mod_floor(step) == *residue)
            }
            _ => true,
        })
    }

    /// The distance between neighbouring numbers of an axis.
    pub fn step(&self, axis: usize) -> i64 {
        if let Some(Spread::Strided { step, .. }) = self.spreads.get(axis) { *step } else { 1 }
    }

    /// Whether a missing point is all that tells of some gaps, so that no test can find them.
    pub fn has_hole(&self) -> bool {
        self.hole.is_some()
    }

    /// Whether `number` is in no gap of an axis, for a law that was tried up to `tried` on it.
    pub fn test(&self, axis: usize, number: &Expr, tried: i64) -> Option<Expr> {
        self.spreads.get(axis)?.test(number, tried)
    }

    /// In words, with each least value other than 0.
    pub fn conditions(&self, axes: &[Variable], domains: &[AxisRange]) -> Vec<String> {
        let numeric = izip!(axes, domains, &self.spreads).filter(|(axis, ..)| axis.is_unbounded());
        let spreads = numeric.flat_map(|(axis, domain, spread)| {
            let is_bounded =
                ![0, i64::MAX].contains(&domain.low) && !matches!(spread, Spread::Few(_));
            let bound = is_bounded.then(|| lower_bound(axis, domain));
            bound.into_iter().chain(spread.describe(&numbers_of(axis, domain)))
        });
        let hole = self.hole.as_ref().map(|point| {
            outside_gaps(&bracketed(axes.iter()), bracketed(values_at(axes, point).iter()))
        });
        spreads.chain(hole).collect()
    }
}

/// The first point that is missing between two cells of a line.
fn hole_along(axis: usize, points: &[&Point]) -> Option<Point> {
    let moved = |point: &Point, to: i64| {
        let mut point = point.clone();
        point[axis] = Arg::Number(to);
        point
    };
    let mut lines = HashMap::<Point, Vec<i64>>::new();
    for point in points {
        lines.entry(moved(point, 0)).or_default().push(point[axis].items()[0]);
    }
    let holes = lines.into_iter().filter_map(|(line, places)| {
        let mut neighbours = places.into_iter().sorted().tuple_windows();
        neighbours.find(|(one, next)| next.abs_diff(*one) > 1).map(|(at, _)| moved(&line, at + 1))
    });
    holes.min()
}
