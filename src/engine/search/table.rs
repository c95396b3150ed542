//! The table of facts, which forgets the cheapest when memory is full.
//!
//! It is cut into shards, so that growing or thinning it needs little spare memory, and so that
//! threads seldom wait for each other. Exact values have shards of their own: they are a small
//! share of the facts and all that most look-ups want, so they stay in the processor's caches.

use std::hash::{BuildHasher, Hash};
use std::sync::{Mutex, PoisonError};

use hashbrown::{DefaultHashBuilder, HashTable};

use super::facts::ValueBounds;
use crate::budget::{Budget, Reservation};
use crate::game::Game;

const SHARDS: usize = 64;

pub(super) struct TranspositionTable<P> {
    shards: Box<[Padded<Mutex<TableShard<P>>>; SHARDS]>,
    hasher: DefaultHashBuilder,
}

/// Keeps two locks from sharing a cache line.
#[repr(align(128))]
struct Padded<T>(T);

struct TableShard<P> {
    entries: HashTable<(P, ValueBounds)>,
    hasher: DefaultHashBuilder,
    /// What the positions own on the heap, and how much of that has been reserved.
    owned: u64,
    allowance: u64,
    memory: Reservation,
    budget: Budget,
    /// The free memory that the table leaves to the stack and to the game.
    headroom: u64,
}

/// The way to the table: a lone thread needs no locks.
pub(super) enum Access<'a, P> {
    Alone(&'a mut TranspositionTable<P>),
    Shared(&'a TranspositionTable<P>),
}

impl<P> TranspositionTable<P> {
    pub fn new(budget: &Budget) -> Self {
        let hasher = DefaultHashBuilder::default();
        let shard = |_| {
            Padded(Mutex::new(TableShard {
                entries: HashTable::new(),
                hasher: hasher.clone(),
                owned: 0,
                allowance: 0,
                memory: budget.empty_reservation(),
                budget: budget.clone(),
                headroom: budget.free_memory() / 8,
            }))
        };
        Self { shards: Box::new(std::array::from_fn(shard)), hasher }
    }
}

impl<P: Eq + Hash> Access<'_, P> {
    #[inline]
    pub fn hash(&self, key: &P) -> u64 {
        match self {
            Self::Alone(table) => table.hasher.hash_one(key),
            Self::Shared(table) => table.hasher.hash_one(key),
        }
    }

    #[inline]
    pub fn value(&mut self, hash: u64, key: &P) -> Option<u32> {
        self.find(hash, key, true).map(|facts| facts.least)
    }

    #[inline]
    pub fn get(&mut self, hash: u64, key: &P) -> ValueBounds {
        self.find(hash, key, true).or_else(|| self.find(hash, key, false)).unwrap_or_default()
    }

    #[inline]
    pub fn put(&mut self, game: &impl Game<Position = P>, hash: u64, key: P, facts: ValueBounds) {
        self.on_shard(shard_of(hash, facts.exact), |shard| shard.put(game, hash, key, facts));
    }

    #[inline(always)]
    fn find(&mut self, hash: u64, key: &P, exact: bool) -> Option<ValueBounds> {
        self.on_shard(shard_of(hash, exact), |shard| {
            shard.entries.find(hash, |(other, _)| other == key).map(|&(_, facts)| facts)
        })
    }

    /// How many values it holds, and their sum.
    pub fn count_and_sum_of_values(&mut self) -> (u64, u64) {
        let add = |(count, sum), value: u32| (count + 1, sum + u64::from(value));
        (0..SHARDS).fold((0, 0), |totals, index| {
            self.on_shard(index, |shard| {
                shard.entries.iter().filter_map(|(_, facts)| facts.value()).fold(totals, add)
            })
        })
    }

    /// Gives back about half of the memory, and says whether there was any.
    #[cold]
    pub fn shrink(&mut self, game: &impl Game<Position = P>) -> bool {
        let mut had_memory = false;
        for index in 0..SHARDS {
            had_memory |= self.on_shard(index, |shard| shard.shrink(game));
        }
        had_memory
    }

    #[inline(always)]
    fn on_shard<T>(&mut self, index: usize, work: impl FnOnce(&mut TableShard<P>) -> T) -> T {
        let mut guard;
        work(match self {
            Self::Alone(table) => {
                table.shards[index].0.get_mut().unwrap_or_else(PoisonError::into_inner)
            }
            Self::Shared(table) => {
                guard = table.shards[index].0.lock().unwrap_or_else(PoisonError::into_inner);
                &mut guard
            }
        })
    }
}

/// A shard's own table reads the lowest bits and the top seven.
#[inline]
fn shard_of(hash: u64, exact: bool) -> usize {
    (2 * (hash >> 48) as usize + usize::from(exact)) % SHARDS
}

impl<P: Eq + Hash> TableShard<P> {
    #[inline]
    fn put(&mut self, game: &impl Game<Position = P>, hash: u64, key: P, facts: ValueBounds) {
        if let Some((_, old)) = self.entries.find_mut(hash, |(other, _)| *other == key) {
            *old = ValueBounds { cost: facts.cost.max(old.cost), ..facts };
            return;
        }
        let bytes = game.heap_bytes(&key) as u64;
        if self.has_room(bytes) || self.make_room(game, bytes) {
            self.owned += bytes;
            self.entries.insert_unique(hash, (key, facts), |(key, _)| self.hasher.hash_one(key));
        }
    }

    fn has_room(&self, bytes: u64) -> bool {
        self.entries.len() < self.entries.capacity() && self.owned + bytes <= self.allowance
    }

    #[cold]
    fn make_room(&mut self, game: &impl Game<Position = P>, bytes: u64) -> bool {
        let table = self.entries.allocation_size() as u64;
        if self.entries.len() == self.entries.capacity() {
            // The old table and one of twice its size are there together for a moment.
            let smallest = 4 * size_of::<(P, ValueBounds)>() as u64 + 32;
            if self.take((2 * table).max(smallest), table) {
                _ = self.entries.try_reserve(1, |(key, _)| self.hasher.hash_one(key));
                self.settle_account();
            }
        }
        let more = bytes + self.owned / 16;
        if self.owned + bytes > self.allowance && self.take(more, 0) {
            self.allowance += more;
        }
        if !self.has_room(bytes) {
            self.keep_dearest(game, self.entries.len() * 3 / 4);
        }
        self.has_room(bytes)
    }

    /// Reserves `bytes`, if the headroom is left once `returned` of them have been given back.
    fn take(&mut self, bytes: u64, returned: u64) -> bool {
        self.budget.free_memory().saturating_add(returned) >= self.headroom + bytes
            && self.memory.add(bytes).is_ok()
    }

    /// Gives back what was reserved and is no longer used.
    fn settle_account(&mut self) {
        _ = self.memory.resize(self.entries.allocation_size() as u64 + self.allowance);
    }

    fn shrink(&mut self, game: &impl Game<Position = P>) -> bool {
        let had_memory = self.entries.capacity() > 0 || self.allowance > 0;
        self.keep_dearest(game, self.entries.len() / 2);
        self.entries.shrink_to_fit(|(key, _)| self.hasher.hash_one(key));
        self.allowance = self.owned;
        self.settle_account();
        had_memory
    }

    /// Forgets all but the `count` entries that took the most work.
    fn keep_dearest(&mut self, game: &impl Game<Position = P>, count: usize) {
        // The table is emptied and filled again, since removals would leave it unusable slots.
        let mut kept: Vec<_> = self.entries.drain().collect();
        if count < kept.len() {
            kept.select_nth_unstable_by_key(count, |(_, facts)| std::cmp::Reverse(facts.cost));
            kept.truncate(count);
        }
        self.owned = kept.iter().map(|(key, _)| game.heap_bytes(key) as u64).sum();
        let hash_of = |(key, _): &(P, ValueBounds)| self.hasher.hash_one(key);
        for entry in kept {
            self.entries.insert_unique(hash_of(&entry), entry, hash_of);
        }
    }
}
