//! Packed options that wait to be looked up, while the memory that they need is fetched.

use super::keyed::{Keyed, Record};
use crate::budget::{Budget, Reservation};
use crate::error::Result;
use crate::rules::Packer;

pub(super) struct Batch {
    /// Its bytes are the keys that wait, one after another.
    pub packer: Packer,
    /// For each of them, where it ends and its hash.
    keys: Vec<(usize, u32)>,
    /// For each key in order: its record, or for all but the latest of those that wait, the likely one.
    records: Vec<Record>,
    /// How many keys have been looked up.
    settled: usize,
    memory: Reservation,
}

/// The keys are looked up once they have this many bytes.
const MOST_BYTES: usize = 1 << 14;

/// A key's bucket has arrived by the time that this many more are packed.
const LAG: usize = 3;

impl Batch {
    pub fn new(budget: &Budget) -> Self {
        let (packer, memory) = (Packer::default(), budget.empty_reservation());
        Self { packer, keys: Vec::new(), records: Vec::new(), settled: 0, memory }
    }

    /// Takes the bytes after the last key for a key, and tells how many keys came before it.
    #[inline(always)]
    pub fn end_key(&mut self, keyed: &mut Keyed) -> Result<usize> {
        let (waiting, start) = (self.keys.len(), self.keys.last().map_or(0, |key| key.0));
        let (number, hash) = (self.settled + waiting, keyed.hash(&self.packer.bytes[start..]));
        keyed.expect(hash);
        self.keys.push((self.packer.bytes.len(), hash));
        self.memory.grow(&mut self.records, LAG + 1)?;
        if let Some(earlier) = waiting.checked_sub(LAG) {
            self.records.push(keyed.likely(self.keys[earlier].1));
        }
        if self.packer.bytes.len() >= MOST_BYTES {
            self.look_up(keyed)?;
        }
        Ok(number)
    }

    /// The record of each key since the batch was cleared.
    pub fn look_up(&mut self, keyed: &mut Keyed) -> Result<&[Record]> {
        for &(_, hash) in &self.keys[self.records.len() - self.settled..] {
            self.records.push(keyed.likely(hash));
        }
        let mut start = 0;
        for (&(end, hash), record) in self.keys.iter().zip(&mut self.records[self.settled..]) {
            let key = &self.packer.bytes[std::mem::replace(&mut start, end)..end];
            if !keyed.holds(*record, key) {
                *record = keyed.intern(key, hash)?;
            }
        }
        self.packer.bytes.clear();
        self.keys.clear();
        self.settled = self.records.len();
        Ok(&self.records)
    }

    #[inline]
    pub fn clear(&mut self) {
        self.packer.bytes.clear();
        self.keys.clear();
        self.records.clear();
        self.settled = 0;
    }
}
