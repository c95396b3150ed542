//! The positions that a table seems to be the start of, and so those that its law speaks of.

use itertools::{Itertools, iproduct};
use num_integer::gcd;

use super::cells::widen;
use super::formula::{Arg, AxisRange, Expr, Op, Point};
use super::spacing::Spacing;
use super::variable::{Coding, Variable};

#[derive(Clone, Debug, Default)]
pub(super) struct Scope {
    pub domains: Vec<AxisRange>,
    /// Those that every cell obeys.
    orders: Vec<AxisOrder>,
    pub spacing: Spacing,
    /// For each axis, the greatest step that its lists' lengths keep to.
    length_steps: Vec<usize>,
    /// The domains of the table and the fresh cells together.
    pub tried: Vec<AxisRange>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum AxisOrder {
    /// One axis of integers against an earlier one.
    Between(usize, Op, usize),
    /// Each item of a list against the next.
    Within(usize, Op),
    Distinct(usize),
}

/// Each comparison, with its sign and its name as the order of a list.
const COMPARISONS: [(Op, &str, &str); 4] = [
    (Op::Lt, "<", "strictly ascending"),
    (Op::Le, "<=", "ascending"),
    (Op::Gt, ">", "strictly descending"),
    (Op::Ge, ">=", "descending"),
];

impl AxisOrder {
    fn holds(self, point: &[Arg]) -> bool {
        let compares = |op: Op, left: i64, right: i64| op.binary(left, right) == Some(1);
        match self {
            Self::Between(one, op, other) => {
                compares(op, point[one].items()[0], point[other].items()[0])
            }
            Self::Within(axis, op) => point[axis].items().is_sorted_by(|&a, &b| compares(op, a, b)),
            Self::Distinct(axis) => point[axis].items().iter().all_unique(),
        }
    }

    fn implies(self, other: Self) -> bool {
        let is_stricter = |own, other| matches!((own, other), (Op::Lt, Op::Le) | (Op::Gt, Op::Ge));
        match (self, other) {
            (Self::Between(a, own, b), Self::Between(c, op, d)) => {
                (a, b) == (c, d) && is_stricter(own, op)
            }
            (Self::Within(a, own), Self::Within(b, op)) => a == b && is_stricter(own, op),
            (Self::Within(a, own), Self::Distinct(b)) => a == b && matches!(own, Op::Lt | Op::Gt),
            _ => false,
        }
    }

    fn test(self) -> Expr {
        let rises = |axis, list, op: Op| {
            let least_step = Op::Smallest.of(Op::Rest.of(Op::Gaps.of(list)));
            Op::Or.of2(Op::Lt.of2(Op::Len.of(Expr::ListAxis(axis)), 2), op.of2(least_step, 0))
        };
        match self {
            Self::Between(one, op, other) => op.of2(Expr::Axis(one), Expr::Axis(other)),
            Self::Within(axis, Op::Lt) => rises(axis, Expr::ListAxis(axis), Op::Gt),
            Self::Within(axis, Op::Le) => rises(axis, Expr::ListAxis(axis), Op::Ge),
            Self::Within(axis, op) => rises(axis, Op::Reversed.of(Expr::ListAxis(axis)), op),
            Self::Distinct(axis) => rises(axis, Op::Sorted.of(Expr::ListAxis(axis)), Op::Gt),
        }
    }

    fn describe(self, axes: &[Variable]) -> Option<String> {
        let words = |op| COMPARISONS.into_iter().find(|known| known.0 == op);
        Some(match self {
            Self::Between(one, op, other) => {
                format!("{} {} {}", axes[one], words(op)?.1, axes[other])
            }
            Self::Within(axis, op) => format!("{} {}", axes[axis], words(op)?.2),
            Self::Distinct(axis) => format!("no repeats in {}", axes[axis]),
        })
    }
}

/// Every point that is nowhere below the domains.
impl From<Vec<AxisRange>> for Scope {
    fn from(domains: Vec<AxisRange>) -> Self {
        Self { tried: domains.clone(), domains, ..Self::default() }
    }
}

impl Scope {
    pub fn of<'a>(points: impl Iterator<Item = &'a Point> + Clone) -> Self {
        let mut domains = Vec::new();
        points.clone().for_each(|point| widen(&mut domains, point));
        let (lists, numbers): (Vec<_>, Vec<_>) =
            (0..domains.len()).partition(|&axis| domains[axis].lengths.is_some());
        let ops = COMPARISONS.map(|(op, ..)| op);
        let between = iproduct!(numbers.into_iter().array_combinations(), ops)
            .map(|([earlier, later], op)| AxisOrder::Between(later, op, earlier));
        let within = iproduct!(&lists, ops).map(|(&axis, op)| AxisOrder::Within(axis, op));
        let orders =
            between.chain(within).chain(lists.iter().map(|&axis| AxisOrder::Distinct(axis)));
        let orders =
            orders.filter(|order| points.clone().all(|point| order.holds(point))).collect();
        let length_step = |(axis, domain): (usize, &AxisRange)| {
            let least = domain.lengths.map_or(1, |(least, _)| least);
            points.clone().fold(0, |step, point| gcd(step, point[axis].items().len() - least))
        };
        let length_steps = domains.iter().enumerate().map(length_step).collect();
        Self {
            orders,
            length_steps,
            spacing: Spacing::of(&points.collect_vec()),
            ..Self::from(domains)
        }
    }

    /// Whether a point is in order wherever all the cells are, and keeps to their strides.
    pub fn admits(&self, point: &[Arg]) -> bool {
        self.orders.iter().all(|order| order.holds(point)) && self.spacing.admits(point)
    }

    /// What all the cells have in common, in words. That an axis starts at 0 goes unsaid.
    pub fn conditions(&self, axes: &[Variable]) -> Vec<String> {
        let lengths = axes.iter().zip(&self.domains).filter_map(|(axis, domain)| {
            Some(match domain.lengths? {
                _ if axis.coding == Coding::Tuple => return None,
                (least, most) if least == most => format!("len({axis}) = {least}"),
                (0 | 1, _) => return None,
                (least, _) => format!("len({axis}) >= {least}"),
            })
        });
        let orders = self.telling_orders(axes).filter_map(|order| order.describe(axes));
        let spacing = self.spacing.conditions(axes, &self.domains);
        let strides = axes.iter().enumerate().filter_map(|(place, axis)| {
            let (step, residue) = self.length_stride(place)?;
            Some(format!("len({axis}) % {step} == {residue}"))
        });
        spacing.into_iter().chain(lengths).chain(strides).chain(orders).collect()
    }

    /// The same as tests for code, each safe to run once those before it hold. `most` gives the
    /// greatest size of the numbers on an axis, if they have one.
    pub fn tests(&self, axes: &[Variable], most: impl Fn(usize) -> Option<i64>) -> Vec<Expr> {
        let each = (0..axes.len()).flat_map(|axis| self.tests_of(axis, &axes[axis], most(axis)));
        let strides = (0..axes.len()).filter_map(|axis| {
            let (step, residue) = self.length_stride(axis)?;
            Some((Op::Len.of(Expr::ListAxis(axis)) % step as i64).equals(residue as i64))
        });
        each.chain(strides).chain(self.telling_orders(axes).map(AxisOrder::test)).collect()
    }

    fn tests_of(&self, axis: usize, variable: &Variable, most: Option<i64>) -> Vec<Expr> {
        let AxisRange { low, high, lengths } = self.domains[axis];
        let low = most.map_or(low, |most| low.max(-most));
        let most = if variable.is_unbounded() { most } else { Some(high) };
        let is_kept = |number: &Expr| self.spacing.test(axis, number, self.tried[axis].high);
        let Some((shortest, longest)) = lengths else {
            let number = &Expr::Axis(axis);
            let upper = most.map(|most| Op::Le.of2(number, most));
            return [Some(Op::Ge.of2(number, low)), upper, is_kept(number)]
                .into_iter()
                .flatten()
                .collect();
        };
        let list = &Expr::ListAxis(axis);
        let length = if shortest == longest { Op::Eq } else { Op::Ge };
        let length = length.of2(Op::Len.of(list), shortest as i64);
        if matches!(variable.coding, Coding::Letters(_)) {
            return vec![length];
        }
        let lower = Op::Ge.of2(Op::Smallest.of(list), low);
        let opening = match shortest {
            0 if longest > 0 => vec![Op::Or.of2(Op::Len.of(list).equals(0), lower)],
            _ => vec![length, lower],
        };
        let upper = most.map(|most| Op::Le.of2(Op::Largest.of(list), most));
        let strays = is_kept(&Expr::Item).map(|test| Op::Map.of2(list, test.choose(0, 1)));
        let no_strays = strays.map(|strays| Op::Sum.of(strays).equals(0));
        opening.into_iter().chain(upper).chain(no_strays).collect()
    }

    /// The step and the residue of an axis's lengths, if no length between was tried.
    fn length_stride(&self, axis: usize) -> Option<(usize, usize)> {
        let (step, (least, most)) = (*self.length_steps.get(axis)?, self.tried[axis].lengths?);
        (step > 1 && (most - least) % step == 0).then(|| (step, least % step))
    }

    fn telling_orders(&self, axes: &[Variable]) -> impl Iterator<Item = AxisOrder> {
        self.orders.iter().copied().filter(|&order| match order {
            _ if self.orders.iter().any(|other| other.implies(order)) => false,
            AxisOrder::Between(one, _, other) => {
                axes[one].is_unbounded() && axes[other].is_unbounded()
            }
            AxisOrder::Within(axis, Op::Le) if axes[axis].coding == Coding::Sorted => false,
            AxisOrder::Within(axis, _) | AxisOrder::Distinct(axis) => {
                self.domains[axis].lengths.is_some_and(|(_, most)| most > 1)
            }
        })
    }
}
