//! The values of one position's options, as a byte for each value.

use crate::budget::{Budget, Reservation};
use crate::error::Result;

/// A value is in the set if its byte is the stamp, so a new stamp empties the set.
#[derive(Debug)]
pub(crate) struct Marks {
    /// Its length is a power of two above every value so far, and so above any XOR of them.
    pub bytes: Vec<u8>,
    pub stamp: u8,
    memory: Reservation,
}

const CHUNK: usize = 16;

impl Marks {
    pub fn new(budget: &Budget) -> Self {
        Self { bytes: vec![0; CHUNK], stamp: 0, memory: budget.empty_reservation() }
    }

    #[inline]
    pub fn clear(&mut self) {
        if self.stamp == u8::MAX {
            self.bytes.fill(0);
            self.stamp = 0;
        }
        self.stamp += 1;
    }

    #[inline]
    pub fn insert(&mut self, value: usize) {
        self.bytes[value] = self.stamp;
    }

    #[inline]
    pub fn contains(&self, value: usize) -> bool {
        self.bytes.get(value) == Some(&self.stamp)
    }

    #[inline]
    pub fn mex(&self) -> usize {
        let full = u128::from_le_bytes([self.stamp; CHUNK]);
        for (place, chunk) in self.bytes.as_chunks::<CHUNK>().0.iter().enumerate() {
            let absent = u128::from_le_bytes(*chunk) ^ full;
            if absent != 0 {
                return place * CHUNK + absent.trailing_zeros() as usize / 8;
            }
        }
        self.bytes.len()
    }

    /// Makes room for a value that a position is about to get.
    #[inline]
    pub fn admit(&mut self, value: usize) -> Result<()> {
        if value >= self.bytes.len() {
            let (old, new) = (self.bytes.len(), (value + 1).next_power_of_two());
            self.memory.grow(&mut self.bytes, new - old)?;
            self.bytes.resize(new, 0);
        }
        Ok(())
    }
}
