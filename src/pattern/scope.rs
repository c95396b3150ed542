//! The positions that a table seems to be the start of, and so those that its law speaks of.

use itertools::{Itertools, iproduct};

use super::cells::widen;
use super::formula::{Arg, Domain, Op, Point};
use super::spacing::Spacing;
use super::variable::{Coding, Variable};

#[derive(Clone, Debug, Default)]
pub(super) struct Scope {
    pub domains: Vec<Domain>,
    /// Those that every cell obeys.
    orders: Vec<Order>,
    spacing: Spacing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Order {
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

impl Order {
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

impl Scope {
    pub fn of<'a>(points: impl Iterator<Item = &'a Point> + Clone) -> Self {
        let mut domains = Vec::new();
        points.clone().for_each(|point| widen(&mut domains, point));
        let (lists, numbers): (Vec<_>, Vec<_>) =
            (0..domains.len()).partition(|&axis| domains[axis].lengths.is_some());
        let ops = COMPARISONS.map(|(op, ..)| op);
        let between = iproduct!(numbers.into_iter().array_combinations(), ops)
            .map(|([earlier, later], op)| Order::Between(later, op, earlier));
        let within = iproduct!(&lists, ops).map(|(&axis, op)| Order::Within(axis, op));
        let orders = between.chain(within).chain(lists.iter().map(|&axis| Order::Distinct(axis)));
        let orders =
            orders.filter(|order| points.clone().all(|point| order.holds(point))).collect();
        Self { domains, orders, spacing: Spacing::of(&points.collect_vec()) }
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
        let is_telling = |order: &&Order| match **order {
            _ if self.orders.iter().any(|other| other.implies(**order)) => false,
            Order::Between(one, _, other) => axes[one].is_unbounded() && axes[other].is_unbounded(),
            Order::Within(axis, Op::Le) if axes[axis].coding == Coding::Sorted => false,
            Order::Within(axis, _) | Order::Distinct(axis) => {
                self.domains[axis].lengths.is_some_and(|(_, most)| most > 1)
            }
        };
        let orders = self.orders.iter().filter(is_telling).filter_map(|order| order.describe(axes));
        let spacing = self.spacing.conditions(axes, &self.domains);
        spacing.into_iter().chain(lengths).chain(orders).collect()
    }
}
