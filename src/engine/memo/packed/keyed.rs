//! A hash table of states, by packed position.

use std::hash::{BuildHasher, Hasher};

use hashbrown::DefaultHashBuilder;

use super::state::{self, State, WAITING};
use crate::budget::{Budget, Reservation};
#[cfg(feature = "jit")]
use crate::engine::jit::prefetch;
use crate::engine::memo::sieve::ones;
use crate::error::{Error, Limit, Result};

/// Where a record begins, in units of [`ALIGNMENT`] bytes.
pub(super) type Record = u32;

const ALIGNMENT: usize = 4;

/// In place of a key's one-byte length, it says that eight bytes of length follow.
const LONG_KEY: u8 = u8::MAX;

/// One cache line of the table. A key is in the first bucket that had room, from that of its hash on.
/// Since the hashes are kept, a search reads hardly any record but its own, and growing reads none.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
struct HashBucket {
    /// They are odd, and zero in the places that are free.
    hashes: [u32; BUCKET],
    records: [Record; BUCKET],
}

const BUCKET: usize = 8;

impl HashBucket {
    /// A bit for each place that has this hash.
    #[inline(always)]
    fn places_of(&self, hash: u32) -> u64 {
        let mut places = 0u32;
        for (place, &own) in self.hashes.iter().enumerate() {
            places |= u32::from(own == hash) << place;
        }
        places.into()
    }
}

/// The records lie one after another: a state, the key's length, the key.
#[derive(Debug)]
pub(super) struct Keyed {
    records: Vec<u8>,
    state_bytes: usize,
    buckets: Vec<HashBucket>,
    len: usize,
    hasher: DefaultHashBuilder,
    budget: Budget,
    memory: Reservation,
    bucket_memory: Reservation,
}

impl Keyed {
    pub fn new(state_bytes: usize, budget: &Budget) -> Self {
        Self {
            records: Vec::new(),
            state_bytes,
            buckets: vec![HashBucket::default()],
            len: 0,
            hasher: DefaultHashBuilder::default(),
            budget: budget.clone(),
            memory: budget.empty_reservation(),
            bucket_memory: budget.empty_reservation(),
        }
    }

    #[inline]
    pub fn key(&self, record: Record) -> &[u8] {
        let rest = &self.records[record as usize * ALIGNMENT + self.state_bytes..];
        match rest[0] {
            LONG_KEY => {
                let (length, key) = rest[1..].split_first_chunk().expect("the record is whole");
                &key[..u64::from_ne_bytes(*length) as usize]
            }
            length => &rest[1..][..length.into()],
        }
    }

    #[inline]
    pub fn get(&self, record: Record) -> State {
        state::read(&self.records[record as usize * ALIGNMENT..], self.state_bytes)
    }

    #[inline]
    pub fn set(&mut self, record: Record, state: State) {
        state::write(&mut self.records[record as usize * ALIGNMENT..], self.state_bytes, state);
    }

    #[inline(always)]
    pub fn hash(&self, key: &[u8]) -> u32 {
        let mut hasher = self.hasher.build_hasher();
        // Two overlapping halves cover a key of middle length, and are hashed without a loop.
        match key.len() {
            length @ 17..=32 => {
                [&key[..16], &key[length - 16..]].into_iter().for_each(|half| hasher.write(half))
            }
            _ => hasher.write(key),
        }
        (hasher.finish() >> 32) as u32 | 1
    }

    /// Starts to fetch the bucket of a hash.
    #[cfg(feature = "jit")]
    #[inline]
    pub fn expect(&self, hash: u32) {
        prefetch(&self.buckets, home(&self.buckets, hash));
    }

    /// The record that a key with this hash most likely has, which it starts to fetch.
    #[cfg(feature = "jit")]
    #[inline(always)]
    pub fn likely(&self, hash: u32) -> Record {
        let bucket = &self.buckets[home(&self.buckets, hash)];
        let hits = bucket.hashes.map(|own| u32::from(own == hash).wrapping_neg());
        let record =
            hits.iter().zip(&bucket.records).fold(0, |all, (hit, record)| all | hit & record);
        let is_alone = hits.iter().fold(0, |sum: u32, &hit| sum.wrapping_add(hit)) == u32::MAX;
        let record = if is_alone { record } else { 0 };
        prefetch(&self.records, record as usize * ALIGNMENT);
        prefetch(&self.records, record as usize * ALIGNMENT + 24);
        record
    }

    /// Whether a record is that of this key.
    #[inline(always)]
    pub fn holds(&self, record: Record, key: &[u8]) -> bool {
        self.len > 0 && are_equal(self.key(record), key)
    }

    /// The record of a key with this [`hash`](Self::hash), which is made if there is none.
    pub fn intern(&mut self, key: &[u8], hash: u32) -> Result<Record> {
        let mut place = home(&self.buckets, hash);
        loop {
            let bucket = &self.buckets[place];
            let mut records = ones(bucket.places_of(hash)).map(|place| bucket.records[place]);
            if let Some(record) = records.find(|&record| self.holds(record, key)) {
                return Ok(record);
            }
            if bucket.hashes[BUCKET - 1] == 0 {
                return self.add(key, hash);
            }
            place = (place + 1) & (self.buckets.len() - 1);
        }
    }

    fn add(&mut self, key: &[u8], hash: u32) -> Result<Record> {
        let record = Record::try_from(self.records.len() / ALIGNMENT)
            .map_err(|_| Error::limit(Limit::Size, "too many positions: they take over 16 GiB"))?;
        if 4 * self.len >= 3 * BUCKET * self.buckets.len() {
            self.enlarge()?;
        }
        let records = &mut self.records;
        self.memory.grow(records, self.state_bytes + 9 + key.len() + ALIGNMENT)?;
        records.extend_from_slice(&WAITING.to_ne_bytes()[..self.state_bytes]);
        match u8::try_from(key.len()) {
            Ok(length) if length < LONG_KEY => records.push(length),
            _ => records.extend([LONG_KEY].into_iter().chain((key.len() as u64).to_ne_bytes())),
        }
        records.extend_from_slice(key);
        records.resize(records.len().next_multiple_of(ALIGNMENT), 0);
        insert(&mut self.buckets, hash, record);
        self.len += 1;
        Ok(record)
    }

    #[cold]
    fn enlarge(&mut self) -> Result<()> {
        let mut memory = self.budget.empty_reservation();
        let mut buckets = memory.filled(2 * self.buckets.len(), HashBucket::default())?;
        for HashBucket { hashes, records } in &self.buckets {
            let used = hashes.iter().zip(records).take_while(|(hash, _)| **hash != 0);
            used.for_each(|(&hash, &record)| insert(&mut buckets, hash, record));
        }
        (self.buckets, self.bucket_memory) = (buckets, memory);
        Ok(())
    }
}

#[inline(always)]
fn home(buckets: &[HashBucket], hash: u32) -> usize {
    ((u64::from(hash) * buckets.len() as u64) >> 32) as usize
}

#[inline]
fn insert(buckets: &mut [HashBucket], hash: u32, record: Record) {
    let mut place = home(buckets, hash);
    while buckets[place].hashes[BUCKET - 1] != 0 {
        place = (place + 1) & (buckets.len() - 1);
    }
    let bucket = &mut buckets[place];
    let free = bucket.places_of(0).trailing_zeros() as usize;
    (bucket.hashes[free], bucket.records[free]) = (hash, record);
}

/// Two overlapping loads cover most keys, which spares a call.
#[inline(always)]
fn are_equal(own: &[u8], key: &[u8]) -> bool {
    fn at_both_ends<const N: usize>(own: &[u8], key: &[u8]) -> bool {
        own.first_chunk::<N>() == key.first_chunk() && own.last_chunk::<N>() == key.last_chunk()
    }
    match key.len() {
        length if length != own.len() => false,
        4..8 => at_both_ends::<4>(own, key),
        8..16 => at_both_ends::<8>(own, key),
        16..=32 => at_both_ends::<16>(own, key),
        _ => own == key,
    }
}
