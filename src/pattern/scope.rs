//! The positions that a table seems to be the start of, and so those that its law speaks of.

use itertools::{Itertools, iproduct};
use num_integer::gcd;

use super::cells::widen;
use super::formula::{Arg, ArgKind, AxisRange, Expr, Op, Point};
use super::restrictions::{self, Restriction};
use super::spacing::Spacing;
use super::variable::{Coding, Variable};

#[derive(Clone, Debug, Default)]
pub(super) struct Scope {
    pub domains: Vec<AxisRange>,
    /// Those that every cell obeys.
    orders: Vec<AxisOrder>,
    pub spacing: Spacing,
    /// For each axis, the greatest step that its lists' lengths keep to.
    pub length_steps: Vec<usize>,
    pub restrictions: Vec<Restriction>,
    /// The domains of the table and of all else that a law was tested on.
    pub tried: Vec<AxisRange>,
    /// At how many far positions a law agreed with the game's moves.
    pub agreements: usize,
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
            let least_step = Op::Smallest.of(Op::Gaps.of(list));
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
    pub fn of(all: &[&Point], axes: &[Variable]) -> Self {
        let (points, mut domains) = (all.iter(), Vec::new());
        points.clone().for_each(|point| widen(&mut domains, point));
        for domain in domains.iter_mut().filter(|domain| domain.low > domain.high) {
            (domain.low, domain.high) = (0, 0);
        }
        let lists = domains.iter().positions(|domain| domain.kind == ArgKind::List).collect_vec();
        let numbers = domains.iter().positions(|domain| domain.lengths.is_none());
        let ops = COMPARISONS.map(|(op, ..)| op);
        let between = iproduct!(numbers.array_combinations(), ops)
            .filter(|([earlier, later], _)| domains[*earlier].kind == domains[*later].kind)
            .map(|([earlier, later], op)| AxisOrder::Between(later, op, earlier));
        let unsorted = lists.iter().filter(|&&axis| axes[axis].coding != Coding::Sorted);
        let within = iproduct!(unsorted, ops).map(|(&axis, op)| AxisOrder::Within(axis, op));
        let orders =
            between.chain(within).chain(lists.iter().map(|&axis| AxisOrder::Distinct(axis)));
        let orders =
            orders.filter(|order| points.clone().all(|point| order.holds(point))).collect();
        let length_step = |(axis, domain): (usize, &AxisRange)| {
            let least = domain.lengths.map_or(1, |(least, _)| least);
            points
                .clone()
                .fold(0, |step, point| gcd(step, point[axis].length().unwrap_or(1) - least))
        };
        let length_steps = domains.iter().enumerate().map(length_step).collect();
        Self {
            orders,
            length_steps,
            spacing: Spacing::of(all),
            restrictions: restrictions::of(all, axes, &domains),
            ..Self::from(domains)
        }
    }

    /// The same without some restrictions. Lists of one length may then be shorter or longer.
    pub fn without(&self, dropped: &[Restriction]) -> Self {
        let mut wider = self.clone();
        wider.restrictions.retain(|own| !dropped.contains(own));
        for (axis, domain) in wider.domains.iter_mut().enumerate() {
            let Some((least, most)) = domain.lengths else { continue };
            let is_fixed = domain.kind.length_of(axis).equals(least as i64);
            if dropped.iter().any(|own| own.test == is_fixed) {
                domain.lengths = Some((least.min(2), most + 1));
            }
        }
        wider
    }

    /// The least length of an axis from `wanted` on.
    pub fn length_from(&self, axis: usize, wanted: usize) -> usize {
        let (least, most) = self.domains[axis].lengths.unwrap_or_default();
        let step = self.length_steps[axis].max(1);
        if least == most {
            least
        } else {
            least + wanted.saturating_sub(least).next_multiple_of(step)
        }
    }

    /// Sorts a list and moves equal items apart, where all the cells have them so.
    pub fn arrange(&self, axis: usize, items: &mut [i64], random: &mut fastrand::Rng) {
        let has = |order| self.orders.contains(&order);
        if has(AxisOrder::Distinct(axis)) && !items.iter().all_unique() {
            items.sort_unstable();
            for place in 1..items.len() {
                items[place] =
                    items[place].max(items[place - 1].saturating_add(self.spacing.step(axis)));
            }
            random.shuffle(items);
        }
        if has(AxisOrder::Within(axis, Op::Le)) || has(AxisOrder::Within(axis, Op::Ge)) {
            items.sort_unstable();
        }
        if has(AxisOrder::Within(axis, Op::Ge)) {
            items.reverse();
        }
    }

    /// Whether a point is in order wherever all the cells are, and keeps to their strides.
    pub fn admits(&self, point: &[Arg]) -> bool {
        self.orders.iter().all(|order| order.holds(point)) && self.spacing.admits(point)
    }

    /// What all the cells have in common, in words. That an axis starts at 0 goes unsaid.
    pub fn conditions(&self, axes: &[Variable]) -> Vec<String> {
        let lengths = axes.iter().zip(&self.domains).filter_map(|(axis, domain)| {
            let (least, _) = domain.lengths.filter(|&(least, most)| 1 < least && least < most)?;
            Some(format!("{} >= {least}", restrictions::length_name(axis)))
        });
        let orders = self.telling_orders(axes).filter_map(|order| order.describe(axes));
        let spacing = self.spacing.conditions(axes, &self.domains);
        let strides = axes.iter().enumerate().filter_map(|(place, axis)| {
            let (step, residue) = self.length_stride(place)?;
            Some(format!("{} % {step} == {residue}", restrictions::length_name(axis)))
        });
        let others = restrictions::telling(&self.restrictions).filter_map(|own| own.words.clone());
        spacing.into_iter().chain(lengths).chain(strides).chain(others).chain(orders).collect()
    }

    /// The same as tests for code, each safe to run once those before it hold. `most` gives the
    /// greatest size of the numbers on an axis, if they have one.
    pub fn tests(&self, axes: &[Variable], most: impl Fn(usize) -> Option<i64>) -> Vec<Expr> {
        let each = (0..axes.len()).flat_map(|axis| self.tests_of(axis, &axes[axis], most(axis)));
        let strides = (0..axes.len()).filter_map(|axis| {
            let (step, residue) = self.length_stride(axis)?;
            Some((self.domains[axis].kind.length_of(axis) % step as i64).equals(residue as i64))
        });
        let others = restrictions::telling(&self.restrictions).map(|own| own.test.clone());
        let orders = self.telling_orders(axes).map(AxisOrder::test);
        each.chain(strides).chain(others).chain(orders).collect()
    }

    fn tests_of(&self, axis: usize, variable: &Variable, most: Option<i64>) -> Vec<Expr> {
        let AxisRange { low, high, lengths, kind } = self.domains[axis];
        if kind == ArgKind::Vertex {
            return vec![Op::Ge.of2(Expr::Axis(axis), 0)];
        }
        let low = most.map_or(low, |most| low.max(-most));
        let most = if variable.is_unbounded() { most } else { Some(high) };
        let is_kept = |number: &Expr| self.spacing.test(axis, number, self.tried[axis].high);
        let Some((shortest, _)) = lengths else {
            let number = &Expr::Axis(axis);
            let upper = most.map(|most| Op::Le.of2(number, most));
            return [Some(Op::Ge.of2(number, low)), upper, is_kept(number)]
                .into_iter()
                .flatten()
                .collect();
        };
        let length = Op::Ge.of2(kind.length_of(axis), shortest as i64);
        if kind.has_letters() || kind == ArgKind::Graph {
            return vec![length];
        }
        let list = &kind.items_of(axis);
        let lower = Op::Ge.of2(Op::Smallest.of(list), low);
        let or_empty = Op::Or.of2(Op::Len.of(list).equals(0), &lower);
        let opening = match (shortest, kind) {
            (0, _) => vec![or_empty],
            (_, ArgKind::Grid) => vec![length, or_empty],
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
                [one, other].iter().all(|&axis| axes[axis].coding != Coding::Truth)
            }
            AxisOrder::Within(axis, _) | AxisOrder::Distinct(axis) => {
                self.domains[axis].lengths.is_some_and(|(_, most)| most > 1)
            }
        })
    }
}
