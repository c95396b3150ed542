//! Packed options that wait to be looked up together, so that their cache misses overlap.

use super::keyed::{Keyed, Record};
use crate::error::Result;
use crate::rules::Packer;

#[derive(Default)]
pub(super) struct Batch {
    /// Its bytes are the keys, one after another.
    pub packer: Packer,
    keys: Vec<Waiting>,
}

struct Waiting {
    /// Where its bytes end.
    end: usize,
    likely: Option<Record>,
}

impl Batch {
    /// A batch is looked up once it has this many keys or bytes.
    pub const MOST_KEYS: usize = 128;
    const MOST_BYTES: usize = 1 << 14;

    /// Takes the bytes after the last key for a key.
    #[inline]
    pub fn end_key(&mut self) {
        self.keys.push(Waiting { end: self.packer.bytes.len(), likely: None });
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.keys.len() >= Self::MOST_KEYS || self.packer.bytes.len() >= Self::MOST_BYTES
    }

    /// Empties the batch, and appends the record of each of its keys.
    pub fn intern_all(&mut self, keyed: &mut Keyed, records: &mut Vec<Record>) -> Result<()> {
        // In each of the first two loops, no load waits for an earlier key's.
        let mut start = 0;
        for key in &mut self.keys {
            key.likely =
                keyed.likely(&self.packer.bytes[std::mem::replace(&mut start, key.end)..key.end]);
        }
        let likely = self.keys.iter().filter_map(|key| key.likely);
        std::hint::black_box(likely.fold(0, |all, record| all | keyed.get(record)));
        let mut start = 0;
        let interned = self.keys.drain(..).try_for_each(|key| {
            let bytes = &self.packer.bytes[std::mem::replace(&mut start, key.end)..key.end];
            let found = key.likely.filter(|&record| keyed.holds(record, bytes));
            records.push(found.map_or_else(|| keyed.intern(bytes), Ok)?);
            Ok(())
        });
        self.packer.bytes.clear();
        interned
    }
}
