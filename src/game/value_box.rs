//! Boxes of positions whose fields are integers, and their values.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{Nimber, Values};
use crate::budget::{Budget, Reservation};
use crate::error::{Error, Result};

/// A box of positions: one range for each field of the state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    sides: Vec<RangeInclusive<i64>>,
}

impl Region {
    /// The box with these sides, in the order of the state's fields.
    pub fn new(sides: impl IntoIterator<Item = RangeInclusive<i64>>) -> Self {
        Self { sides: sides.into_iter().collect() }
    }

    /// The box that holds just this point.
    pub(crate) fn around(point: &[i64]) -> Self {
        Self::new(point.iter().map(|&field| field..=field))
    }

    /// The range of each field.
    pub fn sides(&self) -> &[RangeInclusive<i64>] {
        &self.sides
    }

    /// How many points it holds, or `u64::MAX` if that is more.
    pub fn volume(&self) -> u64 {
        self.sides.iter().map(length).fold(1, u64::saturating_mul)
    }

    pub(crate) fn contains(&self, point: &[i64]) -> bool {
        self.sides.len() == point.len()
            && self.sides.iter().zip(point).all(|(side, field)| side.contains(field))
    }

    /// Grows the box until it holds `point`.
    pub(crate) fn include(&mut self, point: &[i64]) {
        for (side, &field) in self.sides.iter_mut().zip(point) {
            *side = field.min(*side.start())..=field.max(*side.end());
        }
    }

    /// Grows the box until it holds another.
    pub(crate) fn include_all(&mut self, other: &Region) {
        for (side, other) in self.sides.iter_mut().zip(&other.sides) {
            *side = *other.start().min(side.start())..=*other.end().max(side.end());
        }
    }

    /// How many points lie along its last side.
    pub(crate) fn row_length(&self) -> usize {
        self.sides.last().map_or(1, length) as usize
    }

    /// Gives `visit` the first point of each row along the last side, in order.
    pub(crate) fn each_row<E>(
        &self,
        mut visit: impl FnMut(&[i64]) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut point: Vec<_> = self.sides.iter().map(|side| *side.start()).collect();
        let outer = self.sides.len().saturating_sub(1);
        while self.volume() > 0 {
            visit(&point)?;
            let Some(next) = (0..outer).rfind(|&at| point[at] < *self.sides[at].end()) else {
                break;
            };
            point[next] += 1;
            (next + 1..outer).for_each(|at| point[at] = *self.sides[at].start());
        }
        Ok(())
    }

    /// The place of `point` when the box is listed with its first field outermost.
    pub(crate) fn index_of(&self, point: &[i64]) -> Option<usize> {
        self.contains(point).then(|| {
            self.sides.iter().zip(point).fold(0, |index, (side, field)| {
                index * length(side) as usize + field.abs_diff(*side.start()) as usize
            })
        })
    }
}

fn length(side: &RangeInclusive<i64>) -> u64 {
    if side.is_empty() { 0 } else { side.end().abs_diff(*side.start()).saturating_add(1) }
}

/// The Sprague-Grundy value of every position in a [`Region`].
///
/// A point that is not a position may hold any number.
#[derive(Debug)]
pub struct ValueBox {
    region: Region,
    values: Arc<Values>,
    _memory: Reservation,
}

impl ValueBox {
    /// Takes the values with the first field outermost, and the memory reserved for them.
    pub fn new(region: Region, values: Values, memory: Reservation) -> Result<Self> {
        Self::shared(region, values.into(), memory)
    }

    /// The same, for values that a fast path also keeps.
    pub(crate) fn shared(region: Region, values: Arc<Values>, memory: Reservation) -> Result<Self> {
        if region.volume() != values.len() as u64 {
            let (points, count) = (region.volume(), values.len());
            return Err(Error::bad_input(format!("{count} values for a box of {points} points")));
        }
        Ok(Self { region, values, _memory: memory })
    }

    /// The positions that it covers.
    pub fn region(&self) -> &Region {
        &self.region
    }

    /// The value of the position with these fields, if it is in the box.
    pub fn get(&self, point: &[i64]) -> Option<Nimber> {
        self.values.get(self.region.index_of(point)?).map(Nimber)
    }

    /// The values of a box that lies within this one.
    pub(crate) fn cropped(&self, region: &Region, budget: &Budget) -> Result<Self> {
        let memory = budget.reserve(region.volume() * self.values.item_bytes() as u64)?;
        let mut values = Values::new();
        region.each_row(|first| {
            let start = self.region.index_of(first).expect("the row is in the box");
            values.extend_from(&self.values, start..start + region.row_length());
            budget.check()
        })?;
        Self::new(region.clone(), values, memory)
    }

    pub(crate) fn values(&self) -> &Values {
        &self.values
    }
}
