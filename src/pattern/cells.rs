//! The data that a detector explains: points with a number or a truth each, the smallest first.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use hashbrown::HashMap;
use itertools::Itertools;

use super::formula::{Arg, ArgKind, AxisRange, Evaluator, Expr, Point, Ty};

pub(super) struct Cells {
    pub domains: Vec<AxisRange>,
    /// Truths are stored as 0 and 1.
    pub values: Vec<i64>,
    pub ty: Ty,
    args: Vec<Arg>,
    places: OnceLock<HashMap<Point, usize>>,
}

/// Widens the domains, which may be empty so far, to hold a point.
pub(super) fn widen(domains: &mut Vec<AxisRange>, point: &[Arg]) {
    domains.resize(point.len(), AxisRange::of_numbers(i64::MAX, i64::MIN));
    for (domain, arg) in domains.iter_mut().zip(point) {
        for &item in arg.items() {
            (domain.low, domain.high) = (domain.low.min(item), domain.high.max(item));
        }
        domain.kind = arg.kind();
        if let Some(length) = arg.length() {
            let (least, most) = domain.lengths.unwrap_or((usize::MAX, 0));
            domain.lengths = Some((least.min(length), most.max(length)));
        }
    }
}

/// How far out a point lies: chiefly by the axis on which it goes farthest, or by its lengths if it
/// has any.
pub(super) fn distance(domains: &[AxisRange], point: &[Arg]) -> f64 {
    let (mut farthest, mut total, mut length) = (0.0f64, 0.0, None);
    for (domain, arg) in domains.iter().zip(point) {
        // Subtracting first keeps apart the numbers that are too large for a float to tell.
        let span = domain.high.abs_diff(domain.low).max(1) as f64;
        for part in arg.items().iter().map(|item| item.abs_diff(domain.low) as f64 / span) {
            (farthest, total) = (farthest.max(part), total + part);
        }
        if let Some(own) = arg.length() {
            *length.get_or_insert(0) += if domain.kind.is_grid() { arg.items().len() } else { own };
        }
    }
    length.map_or(farthest, |length| length as f64) + total * 1e-9
}

/// The length of some values in a code that knows only how often each occurs, in bits.
pub(super) fn entropy(values: impl Iterator<Item = i64>) -> f64 {
    // Sorted, so that rounding is the same in every run.
    let counts = values.counts().into_values().sorted().collect_vec();
    let total = counts.iter().sum::<usize>() as f64;
    counts.into_iter().map(|count| count as f64 * (total / count as f64).log2()).sum()
}

impl Cells {
    /// Keeps the cells in the order given.
    pub fn in_order(ty: Ty, cells: impl IntoIterator<Item = (Point, i64)>) -> Self {
        let (mut domains, mut args, mut values) = (Vec::new(), Vec::new(), Vec::new());
        for (point, value) in cells {
            widen(&mut domains, &point);
            args.extend(point);
            values.push(value);
        }
        Self { domains, values, ty, args, places: OnceLock::new() }
    }

    /// Sorts the cells by [`distance`].
    pub fn new(ty: Ty, cells: impl IntoIterator<Item = (Point, i64)>) -> Self {
        let unsorted = Self::in_order(ty, cells);
        let key = |&place: &usize| distance(&unsorted.domains, unsorted.point(place)).to_bits();
        let mut order = (0..unsorted.len()).collect_vec();
        order.sort_by_cached_key(key);
        unsorted.select(order)
    }

    /// Cells on one axis, from pairs of a coordinate and a value.
    pub fn along(ty: Ty, pairs: impl IntoIterator<Item = (i64, i64)>) -> Self {
        Self::new(
            ty,
            pairs.into_iter().map(|(at, value)| ([Arg::Number(at)].into_iter().collect(), value)),
        )
    }

    pub fn select(&self, places: impl IntoIterator<Item = usize>) -> Self {
        Self::in_order(self.ty, places.into_iter().map(|place| self.cell(place)))
    }

    pub fn first(&self, count: usize) -> Self {
        self.select(0..count.min(self.len()))
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn point(&self, place: usize) -> &[Arg] {
        let width = self.domains.len();
        &self.args[place * width..][..width]
    }

    pub fn cell(&self, place: usize) -> (Point, i64) {
        (self.point(place).into(), self.values[place])
    }

    /// A cell's coordinate on an axis of integers.
    pub fn number(&self, place: usize, axis: usize) -> i64 {
        self.point(place)[axis].items()[0]
    }

    /// The axes of integers.
    pub fn number_axes(&self) -> Vec<usize> {
        self.domains.iter().positions(|domain| domain.kind == ArgKind::Number).collect()
    }

    /// Whether an axis holds lists, words, grids or graphs.
    pub fn has_lists(&self) -> bool {
        self.domains.iter().any(|domain| domain.lengths.is_some())
    }

    /// The point as a formula: each axis in turn.
    pub fn variables(&self) -> Vec<Expr> {
        let variable = |(axis, domain): (usize, &AxisRange)| match domain.lengths {
            None => Expr::Axis(axis),
            Some(_) => Expr::ListAxis(axis),
        };
        self.domains.iter().enumerate().map(variable).collect()
    }

    /// The first coordinate, if the cells are consecutive integers on one axis.
    pub fn sequence_start(&self) -> Option<i64> {
        match self.domains[..] {
            [AxisRange { low, high, lengths: None, .. }] => {
                (high.abs_diff(low) == self.len() as u64 - 1).then_some(low)
            }
            _ => None,
        }
    }

    pub fn place_of(&self, point: &[Arg]) -> Option<usize> {
        if let (Some(start), [Arg::Number(at)]) = (self.sequence_start(), point) {
            return usize::try_from(at.checked_sub(start)?)
                .ok()
                .filter(|&place| place < self.len());
        }
        let index = || (0..self.len()).map(|place| (self.point(place).into(), place)).collect();
        self.places.get_or_init(index).get(point).copied()
    }

    pub fn value_at(&self, point: &[Arg]) -> Option<i64> {
        self.place_of(point).map(|place| self.values[place])
    }

    /// What a law says at a cell. Where it refers to earlier cells, their own values stand in.
    pub fn evaluate(&self, law: &Expr, place: usize) -> Option<i64> {
        self.evaluate_at(law, self.point(place), place)
    }

    /// Up to `count` cells where a law is wrong, from the first to the last.
    pub fn misses(&self, law: &Expr, count: usize) -> Vec<usize> {
        let is_wrong = |&place: &usize| self.evaluate(law, place) != Some(self.values[place]);
        let all = (0..self.len()).filter(is_wrong).collect_vec();
        all.iter().copied().step_by(all.len().div_ceil(count).max(1)).collect()
    }

    /// What a law says at any point, with the first `trusted` cells standing in.
    pub fn evaluate_at(&self, law: &Expr, point: &[Arg], trusted: usize) -> Option<i64> {
        let known = |target: &[Arg]| {
            let is_inside =
                |(arg, domain): (&Arg, &AxisRange)| arg.items().iter().all(|&n| n >= domain.low);
            let earlier = || self.place_of(target).filter(|&place| place < trusted);
            target
                .iter()
                .zip(&self.domains)
                .all(is_inside)
                .then(|| earlier().map(|at| self.values[at]))
        };
        Evaluator::new(law, &known).at(point)
    }

    /// The cells over the `free` axes alone, for each setting of the others, in ascending order.
    pub fn slices(&self, free: &[usize]) -> Vec<(Point, Cells)> {
        let mut slices = BTreeMap::<Point, Vec<(Point, i64)>>::new();
        for place in 0..self.len() {
            let (inner, outer): (Point, Point) =
                self.point(place).iter().enumerate().partition_map(|(axis, arg)| {
                    if free.contains(&axis) {
                        itertools::Either::Left(arg.clone())
                    } else {
                        itertools::Either::Right(arg.clone())
                    }
                });
            slices.entry(outer).or_default().push((inner, self.values[place]));
        }
        slices.into_iter().map(|(outer, cells)| (outer, Self::new(self.ty, cells))).collect()
    }

    /// The axes that are not among `free`, as [`Self::slices`] orders them.
    pub fn others(&self, free: &[usize]) -> Vec<Expr> {
        let all = self.variables().into_iter().enumerate();
        all.filter(|(axis, _)| !free.contains(axis)).map(|(_, variable)| variable).collect()
    }

    /// Whether exchanging two axes of integers leaves the values as they are.
    pub fn is_symmetric(&self, one: usize, other: usize) -> bool {
        let spread = (0..self.len()).step_by(self.len() / 997 + 1);
        let unequal = spread.filter(|&place| self.number(place, one) != self.number(place, other));
        let (mut tried, mut mirrored) = (0, 0);
        for place in unequal {
            let (mut mirror, value) = self.cell(place);
            mirror.swap(one, other);
            match self.value_at(&mirror) {
                Some(found) if found != value => return false,
                found => (tried, mirrored) = (tried + 1, mirrored + usize::from(found.is_some())),
            }
        }
        4 * mirrored > tried
    }
}
