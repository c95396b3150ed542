//! Marking the positions that have a move to a loss.
//!
//! A row is decided in blocks. The *near* shifts may stay within a block, and so mark from each loss
//! as it is found. The *far* ones mark from a whole block's losses: from each in turn if those are
//! few, and else from all at once.

use super::bits::{BitBox, ones};
use crate::error::Result;

pub(super) const BLOCK_WORDS: usize = 128;

/// Up to 64 shifts that differ only in the last field: a word of their set, and its place there.
#[derive(Clone, Copy)]
struct ShiftWord {
    place: usize,
    bits: u64,
}

pub(super) struct Marker {
    near: Vec<ShiftWord>,
    /// By their column, each in rising order. If there is only one row, all count as in the first.
    far: Vec<Vec<ShiftWord>>,
    /// How many words and how many shifts those are.
    far_words: usize,
    far_shifts: usize,
    /// Those of the [`BitBox`].
    pub pitch: usize,
    columns: usize,
}

/// In each method, `words` are those of the box from the row in hand on.
impl Marker {
    /// Takes the `count` shifts out of their set.
    pub fn new(set: &mut BitBox, count: u64) -> Result<Self> {
        let (pitch, columns, memory) = (set.pitch, set.columns, &mut set.memory);
        let groups = if pitch == 1 { 1 } else { columns };
        let (mut near, mut far) = (Vec::new(), memory.filled(groups, Vec::new())?);
        for (place, word) in set.words.iter_mut().enumerate().filter(|(_, word)| **word != 0) {
            let is_near = place % pitch == 0 && place / pitch < BLOCK_WORDS;
            let list = if is_near { &mut near } else { &mut far[place / pitch % groups] };
            memory.grow(list, 1)?;
            list.push(ShiftWord { place, bits: std::mem::take(word) });
        }
        let near_shifts: usize = near.iter().map(|shifts| shifts.bits.count_ones() as usize).sum();
        let (far_words, far_shifts) =
            (far.iter().map(Vec::len).sum(), count as usize - near_shifts);
        Ok(Self { near, far, far_words, far_shifts, pitch, columns })
    }

    /// Marks from the loss at a bit of a column.
    #[inline(always)]
    pub fn mark_near(&self, words: &mut [u64], column: usize, bit: usize) {
        let (words, end) =
            (&mut words[column * self.pitch..], (self.columns - column) * self.pitch);
        for shifts in &self.near {
            if shifts.place >= end {
                break;
            }
            self.mark(words, shifts, bit);
        }
    }

    /// Marks from the `count` losses of a block that begins at the column `start`, and gives the
    /// price in steps of all that was done for the block. A zero stands before and after the losses.
    #[inline(always)]
    pub fn mark_far(&self, words: &mut [u64], start: usize, losses: &[u64], count: usize) -> u64 {
        let length = losses.len() - 2;
        let per_shift = 4 + if self.pitch == 1 { length / 8 } else { length / 2 };
        let (singly, together) = (count * self.far_words, self.far_shifts * per_shift);
        if singly > together {
            self.mark_from_all(words, start, losses);
        } else if singly > 0 {
            for (column, &lost) in (start..).zip(&losses[1..]) {
                for bit in ones(lost) {
                    self.mark_from_one(words, column, bit);
                }
            }
        }
        (singly.min(together) / 2 + count * (self.near.len() + 3) + length + 20) as u64
    }

    /// The far shifts of one group that lead from a column into the box.
    #[inline(always)]
    fn far_from(&self, column: usize, group: usize, words_left: usize) -> &[ShiftWord] {
        let rows_left = words_left - self.columns * self.pitch;
        let end =
            if self.pitch == 1 { self.columns - column } else { group * self.pitch + rows_left };
        let list = &self.far[group];
        &list[..list.partition_point(|shifts| shifts.place < end)]
    }

    #[inline(always)]
    fn mark_from_one(&self, words: &mut [u64], column: usize, bit: usize) {
        for group in 0..self.far.len().min(self.columns - column) {
            let list = self.far_from(column, group, words.len());
            let words = &mut words[column * self.pitch..];
            for shifts in list {
                self.mark(words, shifts, bit);
            }
        }
    }

    #[inline(always)]
    fn mark_from_all(&self, words: &mut [u64], start: usize, losses: &[u64]) {
        let moved = |lower: u64, upper: u64, bit: usize| upper << bit | lower >> 1 >> (63 - bit);
        for group in 0..self.far.len().min(self.columns - start) {
            for shifts in self.far_from(start, group, words.len()) {
                let targets = &mut words[start * self.pitch + shifts.place..];
                for bit in ones(shifts.bits) {
                    let sources = losses.iter().zip(&losses[1..]);
                    // Only the first loop becomes vector code.
                    if self.pitch == 1 {
                        for (target, (&lower, &upper)) in targets.iter_mut().zip(sources) {
                            *target |= moved(lower, upper, bit);
                        }
                    } else {
                        for (target, (&lower, &upper)) in
                            targets.iter_mut().step_by(self.pitch).zip(sources)
                        {
                            *target |= moved(lower, upper, bit);
                        }
                    }
                }
            }
        }
    }

    /// Marks from a bit of the first word.
    #[inline(always)]
    fn mark(&self, words: &mut [u64], shifts: &ShiftWord, bit: usize) {
        let (turned, upper) = (shifts.bits.rotate_left(bit as u32), u64::MAX << bit);
        words[shifts.place + self.pitch] |= turned & !upper;
        words[shifts.place] |= turned & upper;
    }
}
