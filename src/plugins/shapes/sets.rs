//! The sets of options' values that the lines carry, as bits in one block of memory.

use crate::budget::{Budget, Reservation};
use crate::error::Result;

/// The words of a cache line, which the search for a missing value takes at once.
const LINE: usize = 8;

pub(super) struct Sets {
    /// From `first` on, each set has `stride` words: just one, or whole cache lines of which the
    /// last stays empty.
    words: Vec<u64>,
    first: usize,
    stride: usize,
    capacity: usize,
    /// For each set, a word below which all have been full.
    full_below: Vec<u32>,
    memory: Reservation,
}

impl Sets {
    pub fn new(count: usize, budget: &Budget) -> Result<Self> {
        let mut memory = budget.empty_reservation();
        let (words, full_below) = (memory.filled(count, 0)?, memory.filled(count, 0)?);
        Ok(Self { words, first: 0, stride: 1, capacity: 64, full_below, memory })
    }

    /// A power of two above every value that a set can hold.
    #[inline(always)]
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    #[cold]
    pub fn enlarge(&mut self) -> Result<()> {
        let capacity = (2 * self.capacity).max(64 * LINE);
        let (stride, old_bytes) = (capacity / 64 + LINE, size_of_val(&self.words[..]));
        let mut words = self.memory.filled(self.full_below.len() * stride + LINE, 0)?;
        let first = words.as_ptr().align_offset(size_of::<[u64; LINE]>()) % LINE;
        let old_sets = self.words[self.first..].chunks_exact(self.stride);
        for (new, old) in words[first..].chunks_exact_mut(stride).zip(old_sets) {
            new[..old.len()].copy_from_slice(old);
        }
        (self.words, self.first, self.stride, self.capacity) = (words, first, stride, capacity);
        self.memory.give_back(old_bytes as u64);
        Ok(())
    }

    #[inline(always)]
    pub fn bits(&mut self) -> SetWords<'_> {
        SetWords {
            words: &mut self.words[self.first..],
            stride: self.stride,
            full_below: &mut self.full_below,
        }
    }
}

/// The sets while they keep their capacity. It is small enough to stay in registers.
pub(super) struct SetWords<'a> {
    words: &'a mut [u64],
    stride: usize,
    full_below: &'a mut [u32],
}

impl SetWords<'_> {
    #[inline(always)]
    fn word(&self, set: usize, word: usize) -> usize {
        set * self.stride + word
    }

    pub fn clear(&mut self, set: usize) {
        let start = self.word(set, 0);
        self.words[start..][..self.stride].fill(0);
        self.full_below[set] = 0;
    }

    /// Adds a value, and tells whether that fills its word.
    #[inline(always)]
    pub fn insert(&mut self, set: usize, value: usize) -> bool {
        let at = self.word(set, value / 64);
        let word = self.words[at] | 1 << (value % 64);
        self.words[at] = word;
        if word == u64::MAX {
            let words = &self.words[self.word(set, self.full_below(set))..self.word(set + 1, 0)];
            self.full_below[set] +=
                words.iter().take_while(|&&word| word == u64::MAX).count() as u32;
        }
        word == u64::MAX
    }

    #[inline(always)]
    pub fn full_below(&self, set: usize) -> usize {
        self.full_below[set] as usize
    }

    #[inline(always)]
    fn union(&self, sets: &[usize], word: usize) -> u64 {
        sets.iter().fold(0, |union, &set| union | self.words[self.word(set, word)])
    }

    /// The first word in which these sets lack a value, given that none has lost one.
    #[inline(always)]
    pub fn open_word(&self, sets: &[usize]) -> usize {
        if self.stride == 1 {
            return 0;
        }
        let (lines, per_set) = (self.words.as_chunks::<LINE>().0, self.stride / LINE);
        let mut line = sets.iter().fold(0, |full, &set| full.max(self.full_below(set))) / LINE;
        loop {
            let mut union = [0; LINE];
            for set in sets {
                let words = &lines[set * per_set + line];
                union = std::array::from_fn(|at| union[at] | words[at]);
            }
            if union.iter().fold(u64::MAX, |all, word| all & word) != u64::MAX {
                let open = |at: usize| if union[at] == u64::MAX { LINE } else { at };
                return line * LINE + (0..LINE).map(open).fold(LINE, usize::min);
            }
            line += 1;
        }
    }

    /// The least value from `least` on that is in none of these sets.
    #[inline(always)]
    pub fn least_absent(&self, sets: &[usize], least: usize) -> usize {
        let (mut word, mut skipped) = (least / 64, (1 << (least % 64)) - 1);
        while word < self.stride {
            let taken = self.union(sets, word) | std::mem::take(&mut skipped);
            if taken != u64::MAX {
                return word * 64 + taken.trailing_ones() as usize;
            }
            word += 1;
        }
        word * 64
    }
}

/// What a set needs beside its bits if values also leave it.
#[derive(Clone, Default)]
pub(super) struct Tally {
    /// How many options have each value.
    counts: Vec<u32>,
    /// The words that were full once and are not now, descending.
    gaps: Vec<usize>,
}

impl Tally {
    pub fn clear(&mut self) {
        self.counts.fill(0);
        self.gaps.clear();
    }

    #[inline]
    pub fn insert(&mut self, sets: &mut Sets, set: usize, value: usize) -> Result<()> {
        if value >= self.counts.len() {
            let more = sets.capacity() - self.counts.len();
            sets.memory.grow(&mut self.counts, more)?;
            self.counts.resize(sets.capacity(), 0);
        }
        self.counts[value] += 1;
        if self.counts[value] == 1
            && sets.bits().insert(set, value)
            && let Ok(place) = self.gap(value)
        {
            self.gaps.remove(place);
        }
        Ok(())
    }

    #[inline]
    pub fn remove(&mut self, sets: &mut Sets, set: usize, value: usize) {
        self.counts[value] -= 1;
        if self.counts[value] == 0 {
            let bits = sets.bits();
            bits.words[bits.word(set, value / 64)] &= !(1 << (value % 64));
            if value / 64 < sets.full_below[set] as usize
                && let Err(place) = self.gap(value)
            {
                self.gaps.insert(place, value / 64);
            }
        }
    }

    /// Where the word of a value is among the gaps, or would be.
    #[inline]
    fn gap(&self, value: usize) -> Result<usize, usize> {
        self.gaps.binary_search_by(|gap| (value / 64).cmp(gap))
    }

    /// A word below which the set is full.
    #[inline]
    pub fn full_below(&self, sets: &Sets, set: usize) -> usize {
        self.gaps.last().copied().unwrap_or(sets.full_below[set] as usize)
    }
}
