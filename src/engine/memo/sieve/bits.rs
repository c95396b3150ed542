//! A bit for each point of a box from zero.

use crate::budget::{Budget, Reservation};
use crate::error::Result;
use crate::game::Region;

/// The padding may take this many bytes, and two more for each point.
const FREE_BYTES: u64 = 1 << 20;

/// A row along the last field takes one word of each *column*, and a column's words lie together, so
/// that marks along the other fields do too. The sum of two points is no third point's bit: there is
/// a spare column, and each side between the first and the last is doubled.
pub(super) struct BitBox {
    pub region: Region,
    pub words: Vec<u64>,
    /// For each field but the last, the rows from one of its values to the next.
    strides: Vec<usize>,
    /// The words from one column to the next, which is 1 only if there is one row.
    pub pitch: usize,
    /// How many columns hold points.
    pub columns: usize,
    pub memory: Reservation,
}

/// The places of a word's ones.
#[inline]
pub(in crate::engine::memo) fn ones(word: u64) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(word), |word| Some(word & word.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

impl BitBox {
    /// An empty one, unless it would be mostly padding or not fit.
    pub fn new(corner: &[i64], budget: &Budget) -> Result<Option<Self>> {
        let region = Region::new(corner.iter().map(|&end| 0..=end));
        let (&last, outer) = corner.split_last().expect("a state has a field");
        let (mut strides, mut rows) = (vec![0; outer.len()], 1u64);
        for (field, &end) in outer.iter().enumerate().rev() {
            strides[field] = rows as usize;
            rows =
                rows.saturating_mul(end as u64 + 1).saturating_mul(if field > 0 { 2 } else { 1 });
        }
        // An odd number of cache lines spreads a row over all the cache's sets.
        let pitch = if rows < 64 { rows } else { (rows.div_ceil(8) | 1).saturating_mul(8) };
        let columns = last as u64 / 64 + 1;
        let length = pitch.saturating_mul(columns + 1);
        let most = region.volume().saturating_mul(2).saturating_add(FREE_BYTES);
        if length > most.min(budget.free_memory() / 4) / 8 {
            return Ok(None);
        }
        let mut memory = budget.empty_reservation();
        let words = memory.filled(length as usize, 0)?;
        Ok(Some(Self {
            region,
            words,
            strides,
            pitch: pitch as usize,
            columns: columns as usize,
            memory,
        }))
    }

    #[inline]
    pub fn row_of(&self, point: &[i64]) -> usize {
        self.strides.iter().zip(point).map(|(stride, &field)| stride * field as usize).sum()
    }

    /// A point's word, and its bit there.
    #[inline]
    pub fn place_of(&self, point: &[i64]) -> (usize, usize) {
        let last = point[self.strides.len()] as usize;
        (self.row_of(point) + last / 64 * self.pitch, last % 64)
    }

    /// The words from one value of a field to the next, unless it is the last.
    pub fn stride_of(&self, field: usize) -> Option<usize> {
        self.strides.get(field).copied()
    }

    /// Tells whether the point is new.
    #[inline]
    pub fn insert(&mut self, point: &[i64]) -> bool {
        let (place, bit) = self.place_of(point);
        let (word, bit) = (&mut self.words[place], 1 << bit);
        std::mem::replace(word, *word | bit) & bit == 0
    }
}
