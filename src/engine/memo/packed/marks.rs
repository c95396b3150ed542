//! The values of one position's options, as a byte for each value.

#[cfg(feature = "jit")]
use super::state::{ON_PATH, WAITING};
use crate::budget::{Budget, Reservation};
use crate::error::Result;

/// A value is in the set if its byte is the stamp, so a new stamp empties the set.
#[derive(Debug)]
pub(crate) struct Marks {
    /// One chunk for the negative states, so that compiled code marks an option without a test.
    /// Then as many as a power of two above every value so far, and so above any XOR of them.
    bytes: Vec<u8>,
    pub stamp: u8,
    memory: Reservation,
}

const CHUNK: usize = 32;

impl Marks {
    pub(super) fn new(budget: &Budget) -> Self {
        Self { bytes: vec![0; 2 * CHUNK], stamp: 0, memory: budget.empty_reservation() }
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
    pub(super) fn insert(&mut self, value: usize) {
        self.bytes[CHUNK + value] = self.stamp;
    }

    #[inline]
    pub fn contains(&self, value: usize) -> bool {
        self.bytes.get(CHUNK + value) == Some(&self.stamp)
    }

    /// The least value that has no byte.
    #[inline]
    pub fn limit(&self) -> usize {
        self.bytes.len() - CHUNK
    }

    /// Makes room for a value that a position is about to get.
    #[inline]
    pub(super) fn admit(&mut self, value: usize) -> Result<()> {
        if value >= self.limit() {
            let (old, new) = (self.limit(), (value + 1).next_power_of_two());
            self.memory.grow(&mut self.bytes, new - old)?;
            self.bytes.resize(CHUNK + new, 0);
        }
        Ok(())
    }
}

#[cfg(feature = "jit")]
impl Marks {
    /// Whether an option without a value has been marked.
    #[inline]
    pub fn has_unsolved(&self) -> bool {
        let is_marked = |state: i64| self.bytes[CHUNK - -state as usize] == self.stamp;
        is_marked(WAITING) || is_marked(ON_PATH)
    }

    /// The address of the byte for the value 0.
    #[inline]
    pub fn origin(&mut self) -> *mut u8 {
        self.bytes.as_mut_ptr().wrapping_add(CHUNK)
    }

    #[inline]
    pub fn mex(&self) -> usize {
        let chunks = self.bytes[CHUNK..].as_chunks::<CHUNK>().0;
        let Some(place) = chunks.iter().position(|chunk| *chunk != [self.stamp; CHUNK]) else {
            return self.limit();
        };
        let absent = |half: usize| {
            let bytes = chunks[place].as_chunks::<16>().0[half];
            (u128::from_le_bytes(bytes) ^ u128::from_le_bytes([self.stamp; 16])).trailing_zeros()
        };
        let bits = if absent(0) < 128 { absent(0) } else { 128 + absent(1) };
        place * CHUNK + bits as usize / 8
    }
}
