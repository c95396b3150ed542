//! A hash table of states, by packed position.

use std::hash::{BuildHasher, Hasher};

use hashbrown::{DefaultHashBuilder, HashTable};

use super::{State, WAITING};
use crate::budget::{Budget, Reservation};
use crate::error::{Error, Limit, Result};

/// Where a record begins, in units of [`ALIGNMENT`] bytes.
pub(super) type Record = u32;

const ALIGNMENT: usize = 4;
const STATE_BYTES: usize = size_of::<State>();

/// In place of a key's one-byte length, it says that eight bytes of length follow.
const LONG_KEY: u8 = u8::MAX;

/// The records lie one after another: a state, the key's length, the key.
#[derive(Debug)]
pub(super) struct Keyed {
    records: Vec<u8>,
    table: HashTable<Record>,
    hasher: DefaultHashBuilder,
    memory: Reservation,
    table_memory: Reservation,
}

#[inline]
fn key_at(records: &[u8], record: Record) -> &[u8] {
    let rest = &records[record as usize * ALIGNMENT + STATE_BYTES..];
    match rest[0] {
        LONG_KEY => {
            let (length, key) = rest[1..].split_first_chunk().expect("the record is whole");
            &key[..u64::from_ne_bytes(*length) as usize]
        }
        length => &rest[1..][..length.into()],
    }
}

#[inline]
fn hash(hasher: &DefaultHashBuilder, key: &[u8]) -> u64 {
    let mut hasher = hasher.build_hasher();
    hasher.write(key);
    hasher.finish()
}

impl Keyed {
    pub fn new(budget: &Budget) -> Self {
        Self {
            records: Vec::new(),
            table: HashTable::new(),
            hasher: DefaultHashBuilder::default(),
            memory: budget.empty_reservation(),
            table_memory: budget.empty_reservation(),
        }
    }

    pub fn len(&self) -> usize {
        self.table.len()
    }

    pub fn records(&self) -> impl Iterator<Item = Record> {
        self.table.iter().copied()
    }

    #[inline]
    pub fn key(&self, record: Record) -> &[u8] {
        key_at(&self.records, record)
    }

    #[inline]
    pub fn get(&self, record: Record) -> State {
        let bytes = self.records[record as usize * ALIGNMENT..].first_chunk();
        State::from_ne_bytes(*bytes.expect("the record is whole"))
    }

    #[inline]
    pub fn set(&mut self, record: Record, state: State) {
        self.records[record as usize * ALIGNMENT..][..STATE_BYTES]
            .copy_from_slice(&state.to_ne_bytes());
    }

    /// Whether a record is that of this key.
    #[inline(always)]
    pub fn holds(&self, record: Record, key: &[u8]) -> bool {
        let own = self.key(record);
        match key.len() {
            length if length != own.len() => false,
            // Two words cover such a key, which spares a call.
            8..=16 => {
                own.first_chunk::<8>() == key.first_chunk()
                    && own.last_chunk::<8>() == key.last_chunk()
            }
            _ => own == key,
        }
    }

    /// The first record whose hash agrees with the key's in the few bits that the table keeps.
    #[cfg(feature = "jit")]
    #[inline]
    pub fn likely(&self, key: &[u8]) -> Option<Record> {
        self.table.find(hash(&self.hasher, key), |_| true).copied()
    }

    #[inline]
    pub fn find(&self, key: &[u8]) -> Option<Record> {
        self.table.find(hash(&self.hasher, key), |&record| self.holds(record, key)).copied()
    }

    /// The record of a key, which is made if there is none.
    #[inline]
    pub fn intern(&mut self, key: &[u8]) -> Result<Record> {
        self.find(key).map_or_else(|| self.add(key), Ok)
    }

    fn add(&mut self, key: &[u8]) -> Result<Record> {
        let record = Record::try_from(self.records.len() / ALIGNMENT)
            .map_err(|_| Error::limit(Limit::Size, "too many positions: they take over 16 GiB"))?;
        let Self { records, table, hasher, memory, table_memory } = self;
        let rehash = |&record: &Record| hash(hasher, key_at(records, record));
        if table.len() == table.capacity() {
            // The old table lives until the new one, of twice its size, is filled.
            table_memory.resize(3 * table.allocation_size() as u64)?;
            table.try_reserve(1, rehash).map_err(|_| Error::no_memory_left())?;
            table_memory.resize(table.allocation_size() as u64)?;
        }
        memory.grow(records, STATE_BYTES + 9 + key.len() + ALIGNMENT)?;
        records.extend(WAITING.to_ne_bytes());
        match u8::try_from(key.len()) {
            Ok(length) if length < LONG_KEY => records.push(length),
            _ => records.extend([LONG_KEY].into_iter().chain((key.len() as u64).to_ne_bytes())),
        }
        records.extend_from_slice(key);
        records.resize(records.len().next_multiple_of(ALIGNMENT), 0);
        table.insert_unique(hash(hasher, key), record, |&record| {
            hash(hasher, key_at(records, record))
        });
        Ok(record)
    }
}
