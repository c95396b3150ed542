//! The sets of options' values that the lines carry, as bits in one block of memory.
//!
//! Above a set's words are summaries, each with a bit for every full word of the level below. The
//! search for a missing value passes over whatever is full in any one of the sets.

use std::ops::Range;

use smallvec::SmallVec;

use super::cells::zeroed;
use crate::budget::{Budget, Reservation};
use crate::error::Result;

pub(super) struct Sets {
    /// The first word of every set, then the second, and so on. Neighbours have similar values,
    /// and so use the same cache lines.
    words: Vec<u64>,
    count: usize,
    /// Which words of a set make each level, from the values up to a single word.
    levels: Vec<Range<usize>>,
    memory: Reservation,
}

impl Sets {
    pub fn new(count: usize, budget: &Budget) -> Result<Self> {
        let mut memory = budget.empty_reservation();
        Ok(Self { words: memory.filled(count, 0)?, count, levels: levels_for(1), memory })
    }

    /// A power of two above every value that a set can hold.
    #[inline(always)]
    pub fn capacity(&self) -> usize {
        64 * self.levels[0].end
    }

    #[cold]
    pub fn enlarge(&mut self) -> Result<()> {
        let (count, levels) = (self.count, levels_for(2 * self.levels[0].end));
        let mut words =
            zeroed(&mut self.memory, count as u64 * levels[levels.len() - 1].end as u64)?;
        for (old, new) in self.levels.iter().zip(&levels) {
            let old = &self.words[old.start * count..old.end * count];
            words[new.start * count..][..old.len()].copy_from_slice(old);
        }
        if let Some(top) = levels.get(self.levels.len()) {
            let below = &self.words[self.words.len() - count..];
            for (summary, &word) in words[top.start * count..].iter_mut().zip(below) {
                *summary = (word == u64::MAX).into();
            }
        }
        self.memory.give_back(size_of_val(&self.words[..]) as u64);
        (self.words, self.levels) = (words, levels);
        Ok(())
    }

    #[inline(always)]
    pub fn bits(&mut self) -> SetWords<'_> {
        let (width, levels) = (self.levels[0].end, &self.levels[..]);
        SetWords { words: &mut self.words, count: self.count, width, levels }
    }
}

fn levels_for(width: usize) -> Vec<Range<usize>> {
    let above = |below: &Range<usize>| {
        (below.len() > 1).then(|| below.end..below.end + below.len().div_ceil(64))
    };
    std::iter::successors(Some(0..width), above).collect()
}

/// The sets while they keep their capacity. It is small enough to stay in registers.
pub(super) struct SetWords<'a> {
    words: &'a mut [u64],
    count: usize,
    /// The words of a set's values, which its first summary follows.
    width: usize,
    levels: &'a [Range<usize>],
}

impl SetWords<'_> {
    pub fn clear(&mut self, set: usize) {
        self.words[set..].iter_mut().step_by(self.count).for_each(|word| *word = 0);
    }

    /// Adds a value, and tells whether it is new.
    #[inline(always)]
    pub fn insert(&mut self, set: usize, value: usize) -> bool {
        let word = &mut self.words[value / 64 * self.count + set];
        if *word >> (value % 64) & 1 == 1 {
            return false;
        }
        *word |= 1 << (value % 64);
        if *word == u64::MAX {
            flip_summaries(self.words, self.count, self.levels, set, value / 64);
        }
        true
    }

    #[inline(always)]
    pub fn extend(&mut self, set: usize, values: impl Iterator<Item = usize>) {
        if self.width == 1 {
            self.words[set] |= values.fold(0, |all, value| all | 1 << (value % 64));
        } else {
            values.for_each(|value| _ = self.insert(set, value));
        }
    }

    /// A set's values below 64.
    pub fn first_word(&self, set: usize) -> u64 {
        self.words[set]
    }

    /// Takes out a value that is there.
    #[inline(always)]
    fn remove(&mut self, set: usize, value: usize) {
        let word = &mut self.words[value / 64 * self.count + set];
        if std::mem::replace(word, *word ^ 1 << (value % 64)) == u64::MAX {
            flip_summaries(self.words, self.count, self.levels, set, value / 64);
        }
    }

    #[inline(always)]
    fn union(&self, sets: &[usize], word: usize) -> u64 {
        sets.iter().fold(0, |union, &set| union | self.words[word * self.count + set])
    }

    /// The least value that is in none of these sets.
    #[inline(always)]
    pub fn mex(&self, sets: &[usize]) -> usize {
        if self.width == 1 {
            return self.union(sets, 0).trailing_ones() as usize;
        }
        let mut group = if self.width > 64 { self.first_open(sets, 2, 0) } else { 0 };
        while 64 * group < self.width {
            let mut open = !self.union(sets, self.width + group);
            while open != 0 {
                let word = 64 * group + open.trailing_zeros() as usize;
                let taken = if word < self.width { self.union(sets, word) } else { 0 };
                if taken != u64::MAX {
                    return 64 * word + taken.trailing_ones() as usize;
                }
                open &= open - 1;
            }
            group = if self.width > 64 { self.first_open(sets, 2, group + 1) } else { 1 };
        }
        64 * self.width
    }

    /// The least value from `least` on that is in none of these sets.
    pub fn least_absent(&self, sets: &[usize], least: usize) -> usize {
        self.first_open(sets, 0, least)
    }

    /// The first bit of a level, from `bit` on, that none of these sets has.
    #[inline(always)]
    fn first_open(&self, sets: &[usize], level: usize, bit: usize) -> usize {
        let words = &self.levels[level];
        if bit / 64 >= words.len() {
            return bit;
        }
        match self.union(sets, words.start + bit / 64) | ((1 << (bit % 64)) - 1) {
            u64::MAX => {
                self.first_open_after(&SmallVec::<[_; 4]>::from_slice(sets), level, bit / 64)
            }
            taken => bit / 64 * 64 + taken.trailing_ones() as usize,
        }
    }

    #[inline(never)]
    fn first_open_after(&self, sets: &[usize], level: usize, mut word: usize) -> usize {
        let words = &self.levels[level];
        loop {
            word = if words.len() > 1 { self.first_open(sets, level + 1, word + 1) } else { 1 };
            let taken = if word < words.len() { self.union(sets, words.start + word) } else { 0 };
            if taken != u64::MAX {
                return 64 * word + taken.trailing_ones() as usize;
            }
        }
    }
}

/// Notes that a word of a set's values has become full, or has stopped being so.
#[inline(never)]
fn flip_summaries(
    words: &mut [u64],
    count: usize,
    levels: &[Range<usize>],
    set: usize,
    mut word: usize,
) {
    for level in &levels[1..] {
        let (summary, bit) =
            (&mut words[(level.start + word / 64) * count + set], 1 << (word % 64));
        *summary ^= bit;
        if *summary | bit != u64::MAX {
            break;
        }
        word /= 64;
    }
}

/// How many options have each value, which a set needs if values also leave it.
#[derive(Clone, Default)]
pub(super) struct Tally(Vec<u32>);

impl Tally {
    pub fn clear(&mut self) {
        self.0.fill(0);
    }

    #[inline(always)]
    pub fn insert(&mut self, sets: &mut Sets, set: usize, value: usize) -> Result<()> {
        if value >= self.0.len() {
            let more = sets.capacity() - self.0.len();
            sets.memory.grow(&mut self.0, more)?;
            self.0.resize(sets.capacity(), 0);
        }
        self.0[value] += 1;
        sets.bits().insert(set, value);
        Ok(())
    }

    #[inline(always)]
    pub fn remove(&mut self, sets: &mut Sets, set: usize, value: usize) {
        self.0[value] -= 1;
        if self.0[value] == 0 {
            sets.bits().remove(set, value);
        }
    }
}
