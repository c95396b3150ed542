//! The table of facts, which forgets the cheapest when memory is full.
//!
//! Threads read and write it without locks, since an entry's key is set only once. Exact values are
//! kept apart: they are a small share of the facts and all that most look-ups want, so they stay in
//! the processor's caches.

use std::hash::{BuildHasher, Hash};
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, AtomicUsize};

use hashbrown::DefaultHashBuilder;

use super::facts::ValueBounds;
use crate::budget::{Budget, Reservation};
use crate::error::Result;

/// The slots in a group of the index, and the entries that there are for each group.
const SLOTS: usize = 8;
const ENTRIES_PER_GROUP: usize = 5;

const LOW_BITS: u64 = u64::MAX / 0xff;
const HIGH_BITS: u64 = LOW_BITS << 7;

pub(super) struct TranspositionTable<P> {
    /// The values that are ruled out, and the exact ones.
    shelves: [FactShelf<P>; 2],
    hasher: DefaultHashBuilder,
    budget: Budget,
    /// The free memory that the table leaves to the stack and to the game.
    headroom: u64,
}

struct FactShelf<P> {
    entries: Vec<FactEntry<P>>,
    index: SlotIndex,
    /// What the keys may own on the heap.
    allowance: u64,
    is_crowded: AtomicBool,
    used: Box<Usage>,
    memory: Reservation,
}

/// Every thread writes here, so it has a cache line to itself.
#[derive(Default)]
#[repr(align(128))]
struct Usage {
    entries: AtomicUsize,
    owned: AtomicU64,
}

struct FactEntry<P> {
    key: OnceLock<P>,
    facts: AtomicU64,
}

/// Finds the numbers of entries by their hashes.
#[derive(Default)]
struct SlotIndex {
    /// A byte for each slot: zero, or the high bit and seven bits of a hash.
    tags: Vec<AtomicU64>,
    numbers: Vec<[AtomicU32; SLOTS]>,
}

/// Empty entries of each shelf that one thread has taken for itself.
pub(super) struct SpareEntries {
    at_once: usize,
    numbers: [Range<usize>; 2],
}

impl SpareEntries {
    pub fn new(is_in_team: bool) -> Self {
        Self { at_once: if is_in_team { 32 } else { 1 }, numbers: [0..0, 0..0] }
    }
}

type HeapBytes<'a, P> = &'a dyn Fn(&P) -> usize;

impl<P: Eq + Hash> TranspositionTable<P> {
    pub fn new(budget: &Budget) -> Self {
        let shelves = [(); 2].map(|()| FactShelf {
            entries: Vec::new(),
            index: SlotIndex::default(),
            allowance: 0,
            is_crowded: true.into(),
            used: Box::default(),
            memory: budget.empty_reservation(),
        });
        let (hasher, headroom) = (DefaultHashBuilder::default(), budget.free_memory() / 8);
        Self { shelves, hasher, budget: budget.clone(), headroom }
    }

    #[inline]
    pub fn hash(&self, key: &P) -> u64 {
        self.hasher.hash_one(key)
    }

    #[inline]
    pub fn value(&self, hash: u64, key: &P) -> Option<u32> {
        self.shelves[1].find(hash, key).map(|entry| entry.facts().least)
    }

    #[inline]
    pub fn get(&self, hash: u64, key: &P) -> ValueBounds {
        let entry = self.shelves[1].find(hash, key).or_else(|| self.shelves[0].find(hash, key));
        entry.map(FactEntry::facts).unwrap_or_default()
    }

    #[inline]
    pub fn put(
        &self,
        spare: &mut SpareEntries,
        hash: u64,
        bytes: usize,
        key: P,
        facts: ValueBounds,
    ) {
        let kind = usize::from(facts.exact);
        let (shelf, numbers) = (&self.shelves[kind], &mut spare.numbers[kind]);
        if let Some(entry) = shelf.find(hash, &key) {
            let cost = facts.cost.max(entry.facts().cost);
            return entry.facts.store(ValueBounds { cost, ..facts }.packed(), Relaxed);
        }
        if numbers.start == numbers.end {
            let first = shelf.used.entries.fetch_add(spare.at_once, Relaxed);
            *numbers = first..first + spare.at_once;
        }
        let (number, bytes) = (numbers.start, bytes as u64);
        numbers.start += 1;
        let owned = if bytes > 0 { shelf.used.owned.fetch_add(bytes, Relaxed) + bytes } else { 0 };
        if numbers.end >= shelf.entries.len() || owned + bytes > shelf.allowance {
            shelf.is_crowded.store(true, Relaxed);
        }
        if let Some(entry) = shelf.entries.get(number).filter(|_| owned <= shelf.allowance) {
            // Whoever sees the key sees the facts.
            entry.facts.store(facts.packed(), Relaxed);
            _ = entry.key.set(key);
            shelf.index.insert(hash, number as u32);
        }
    }

    /// How many values it holds, and their sum.
    pub fn count_and_sum_of_values(&self) -> (u64, u64) {
        let entries = self.shelves[1].entries.iter().filter(|entry| entry.key.get().is_some());
        entries
            .fold((0, 0), |(count, sum), entry| (count + 1, sum + u64::from(entry.facts().least)))
    }

    #[inline]
    pub fn is_crowded(&self) -> bool {
        self.shelves.iter().any(|shelf| shelf.is_crowded.load(Relaxed))
    }

    #[cold]
    pub fn make_room(&mut self, may_grow: bool, heap_bytes: HeapBytes<P>) -> Result<()> {
        for shelf in self.shelves.iter_mut().filter(|shelf| shelf.is_crowded.load(Relaxed)) {
            let free = self.budget.free_memory().saturating_sub(self.headroom);
            let (room, owned) = (shelf.entries.len() as u64, *shelf.used.owned.get_mut());
            let used = (*shelf.used.entries.get_mut() as u64).clamp(1, room.max(1));
            // The other shelf will want its share of what is free.
            let per_entry = FactShelf::<P>::ENTRY_BYTES + 2 * owned.div_ceil(used);
            let affordable = if may_grow { free / 2 / per_entry } else { 0 };
            let more = (room * 3 / 4).max(64).min(affordable).min(u64::from(u32::MAX) - room);
            if more > room / 16 {
                let room = if used > room / 2 || room == 0 { room + more } else { room };
                let allowance = shelf.allowance + 2 * more * owned.div_ceil(used);
                shelf.resize(room as usize, allowance);
            } else {
                shelf.keep_dearest(used as usize * 3 / 4);
            }
            shelf.rebuild(&self.hasher, heap_bytes, &self.budget)?;
        }
        Ok(())
    }

    /// Gives back about half of the memory, and says whether there was any.
    #[cold]
    pub fn shrink(&mut self, heap_bytes: HeapBytes<P>) -> Result<bool> {
        let had_memory =
            self.shelves.iter().any(|shelf| !shelf.entries.is_empty() || shelf.allowance > 0);
        for shelf in &mut self.shelves {
            let room = shelf.entries.len() / 2;
            shelf.keep_dearest(room * 3 / 4);
            shelf.resize(room, if room == 0 { 0 } else { shelf.allowance / 2 });
            shelf.rebuild(&self.hasher, heap_bytes, &self.budget)?;
        }
        Ok(had_memory)
    }
}

impl<P> FactEntry<P> {
    fn empty() -> Self {
        Self { key: OnceLock::new(), facts: AtomicU64::new(0) }
    }

    #[inline]
    fn facts(&self) -> ValueBounds {
        ValueBounds::unpacked(self.facts.load(Relaxed))
    }
}

impl<P: Eq + Hash> FactShelf<P> {
    const ENTRY_BYTES: u64 = (size_of::<FactEntry<P>>() + 5 * SLOTS / ENTRIES_PER_GROUP) as u64;

    #[inline(always)]
    fn find(&self, hash: u64, key: &P) -> Option<&FactEntry<P>> {
        let (mut group, wanted) = (self.index.home(hash), tag_of(hash) * LOW_BITS);
        loop {
            let tags = self.index.tags.get(group)?.load(Relaxed);
            let mut alike = (tags ^ wanted).wrapping_sub(LOW_BITS) & !(tags ^ wanted) & HIGH_BITS;
            while alike != 0 {
                let number = &self.index.numbers[group][alike.trailing_zeros() as usize / 8];
                let entry = &self.entries[number.load(Relaxed) as usize];
                if entry.key.get() == Some(key) {
                    return Some(entry);
                }
                alike &= alike - 1;
            }
            if !tags & HIGH_BITS != 0 {
                return None;
            }
            group = self.index.after(group);
        }
    }

    /// Forgets all but the `count` entries that took the most work, and moves those to the front.
    fn keep_dearest(&mut self, count: usize) {
        let (room, mut quotas) = (self.entries.len(), [0usize; 256]);
        self.entries.retain(|entry| entry.key.get().is_some());
        self.entries.iter().for_each(|entry| quotas[usize::from(entry.facts().cost)] += 1);
        // Of those that cost the same, the oldest go.
        let mut surplus = self.entries.len().saturating_sub(count);
        for quota in &mut quotas {
            *quota = surplus.min(*quota);
            surplus -= *quota;
        }
        self.entries.retain(|entry| {
            let quota = &mut quotas[usize::from(entry.facts().cost)];
            quota.checked_sub(1).map(|less| *quota = less).is_none()
        });
        self.entries.resize_with(room, FactEntry::empty);
    }

    /// Changes the room for entries and for what they own, if there is the memory.
    fn resize(&mut self, room: usize, allowance: u64) {
        let more = room.saturating_sub(self.entries.len());
        if self.memory.resize(room as u64 * Self::ENTRY_BYTES + allowance).is_ok()
            && self.entries.try_reserve_exact(more).is_ok()
        {
            self.entries.resize_with(room, FactEntry::empty);
            self.entries.shrink_to_fit();
            self.allowance = allowance;
        }
    }

    fn rebuild(
        &mut self,
        hasher: &DefaultHashBuilder,
        heap_bytes: HeapBytes<P>,
        budget: &Budget,
    ) -> Result<()> {
        self.index.reset(self.entries.len().div_ceil(ENTRIES_PER_GROUP));
        let end = self.entries.iter().rposition(|entry| entry.key.get().is_some());
        *self.used = Usage { entries: end.map_or(0, |last| last + 1).into(), owned: 0.into() };
        // After a halt the table stays crowded, and is rebuilt before its next use.
        *self.is_crowded.get_mut() = true;
        for (number, entry) in self.entries.iter().enumerate() {
            if let Some(key) = entry.key.get() {
                budget.spend(5)?;
                *self.used.owned.get_mut() += heap_bytes(key) as u64;
                self.index.insert_alone(hasher.hash_one(key), number as u32);
            }
        }
        *self.is_crowded.get_mut() = false;
        Ok(())
    }
}

#[inline]
fn tag_of(hash: u64) -> u64 {
    hash & 0x7f | 0x80
}

impl SlotIndex {
    fn reset(&mut self, groups: usize) {
        self.tags.clear();
        self.tags.reserve_exact(groups);
        self.tags.resize_with(groups, AtomicU64::default);
        self.tags.shrink_to_fit();
        self.numbers.clear();
        self.numbers.reserve_exact(groups);
        self.numbers.resize_with(groups, Default::default);
        self.numbers.shrink_to_fit();
    }

    #[inline]
    fn home(&self, hash: u64) -> usize {
        (((hash >> 32) * self.tags.len() as u64) >> 32) as usize
    }

    #[inline]
    fn after(&self, group: usize) -> usize {
        if group + 1 == self.tags.len() { 0 } else { group + 1 }
    }

    /// The first group with an empty slot from the hash's own on, that slot, and the group's tags.
    #[inline]
    fn vacancy(&self, hash: u64) -> (usize, usize, u64) {
        let mut group = self.home(hash);
        loop {
            let tags = self.tags[group].load(Relaxed);
            match !tags & HIGH_BITS {
                0 => group = self.after(group),
                empty => return (group, empty.trailing_zeros() as usize / 8, tags),
            }
        }
    }

    /// A thread that meets the tag before the number finds some other key, and so only misses.
    #[inline]
    fn insert(&self, hash: u64, number: u32) {
        loop {
            let (group, slot, tags) = self.vacancy(hash);
            let tagged = tags | tag_of(hash) << (8 * slot);
            if self.tags[group].compare_exchange_weak(tags, tagged, Relaxed, Relaxed).is_ok() {
                return self.numbers[group][slot].store(number, Relaxed);
            }
        }
    }

    #[inline]
    fn insert_alone(&mut self, hash: u64, number: u32) {
        let (group, slot, _) = self.vacancy(hash);
        *self.tags[group].get_mut() |= tag_of(hash) << (8 * slot);
        *self.numbers[group][slot].get_mut() = number;
    }
}
