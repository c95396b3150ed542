//! A table of facts about boards, in one word each.
//!
//! A board's hash can be undone, and its top bits are told by the bucket. So a word has room for
//! the rest of the hash and a small fact, and the table never mistakes one board for another.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};

use super::layout::{Boards, each};
use crate::budget::{Budget, Reservation};
use crate::error::{Error, Result};

/// The low bits of a word: a byte of fact, below four bits for the work that it took.
const FACT_BITS: u32 = 12;
const WAYS: usize = 4;

#[derive(Default)]
#[repr(align(32))]
struct Bucket([AtomicU64; WAYS]);

pub(super) struct WordTable {
    /// A power of two, and at least `1 << FACT_BITS`.
    buckets: Vec<Bucket>,
    shift: u32,
    /// How many facts were forgotten for want of room since it last grew.
    forgotten: Box<Forgotten>,
    is_crowded: AtomicBool,
    may_grow: bool,
    memory: Reservation,
}

/// Every thread writes here, so it has a cache line to itself.
#[derive(Default)]
#[repr(align(128))]
struct Forgotten(AtomicUsize);

#[inline(always)]
pub(super) fn hash_of(board: u64) -> u64 {
    (board ^ board >> 23).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

#[inline(always)]
fn fact_in(difference: u64) -> u64 {
    if difference >> FACT_BITS == 0 { difference & 0xff } else { 0 }
}

impl WordTable {
    pub fn new(budget: &Budget) -> Result<Self> {
        let memory = budget.reserve((size_of::<Bucket>() as u64) << FACT_BITS)?;
        let buckets = std::iter::repeat_with(Bucket::default).take(1 << FACT_BITS).collect();
        let (forgotten, is_crowded) = Default::default();
        Ok(Self { buckets, shift: 64 - FACT_BITS, forgotten, is_crowded, may_grow: true, memory })
    }

    /// The fact about a board, or zero.
    #[inline(always)]
    pub fn get(&self, hash: u64) -> u8 {
        fact_in(self.nearest(hash)) as u8
    }

    /// The same for a batch. The loads come first, so that no branch waits for one.
    #[inline(always)]
    pub fn get_all<const N: usize>(&self, boards: &Boards<N>) -> Boards<N> {
        let nearest = each::<N>(|at| self.nearest(hash_of(boards[at])));
        each::<N>(|at| fact_in(nearest[at]))
    }

    /// The word of the hash's bucket that differs least from it, as that difference.
    #[inline(always)]
    fn nearest(&self, hash: u64) -> u64 {
        let Bucket(words) = &self.buckets[(hash >> self.shift) as usize];
        let [a, b, c, d] = words.each_ref().map(|word| word.load(Relaxed) ^ hash << FACT_BITS);
        a.min(b).min(c.min(d))
    }

    /// Stores a fact, over the board's old one or else over the cheapest in its bucket.
    #[inline]
    pub fn put(&self, hash: u64, fact: u8, cost: u8) {
        let Bucket(words) = &self.buckets[(hash >> self.shift) as usize];
        let mut least = usize::MAX;
        for (way, word) in words.iter().enumerate() {
            let word = word.load(Relaxed);
            let worth =
                if (word ^ hash << FACT_BITS) >> FACT_BITS == 0 { 0 } else { 1 + (word >> 8 & 15) };
            least = least.min(worth as usize * WAYS + way);
        }
        let (word, is_own) = (&words[least % WAYS], least < WAYS);
        let old_cost = if is_own { word.load(Relaxed) >> 8 & 15 } else { 0 };
        let cost = u64::from(cost.min(14) + 1).max(old_cost);
        word.store(hash << FACT_BITS | cost << 8 | u64::from(fact), Relaxed);
        if least >= 2 * WAYS
            && self.may_grow
            && self.forgotten.0.fetch_add(1, Relaxed) > self.buckets.len() / 4
        {
            self.is_crowded.store(true, Relaxed);
        }
    }

    #[inline]
    pub fn is_crowded(&self) -> bool {
        self.is_crowded.load(Relaxed)
    }

    /// Makes it as it was when new.
    pub fn clear(&mut self) {
        self.buckets.truncate(1 << FACT_BITS);
        self.buckets.shrink_to_fit();
        self.buckets.fill_with(Bucket::default);
        _ = self.memory.resize(size_of_val(&self.buckets[..]) as u64);
        (*self.forgotten, self.is_crowded) = Default::default();
        (self.shift, self.may_grow) = (64 - FACT_BITS, true);
    }

    /// Doubles its size, or else settles for the size that it has.
    pub fn make_room(&mut self, may_grow: bool, budget: &Budget) -> Result<()> {
        const HEADROOM: u64 = 1 << 17;
        let (count, bytes) = (self.buckets.len(), size_of_val(&self.buckets[..]) as u64);
        (*self.forgotten, self.is_crowded) = Default::default();
        self.may_grow = may_grow && budget.free_memory() >= 2 * bytes + HEADROOM;
        if !self.may_grow {
            return Ok(());
        }
        let memory = budget.reserve(2 * bytes)?;
        let mut buckets = Vec::new();
        buckets.try_reserve_exact(2 * count).map_err(|_| Error::no_memory_left())?;
        for old in self.buckets.chunks(1 << FACT_BITS) {
            budget.spend(5 << FACT_BITS)?;
            for Bucket(words) in old {
                let words = words.each_ref().map(|word| word.load(Relaxed));
                buckets.extend([0, 1].map(|half| {
                    let goes_here = |word: u64| word >> (self.shift - 1 + FACT_BITS) & 1 == half;
                    Bucket(words.map(|word| (word * u64::from(goes_here(word))).into()))
                }));
            }
        }
        (self.buckets, self.shift, self.memory) = (buckets, self.shift - 1, memory);
        Ok(())
    }
}
