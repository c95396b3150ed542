//! The mexes of [`LANES`] positions at once, of which none is an option of another.
//!
//! A line's set has a word for each *plane* of 32 values. The words of consecutive lines lie side
//! by side, so one vector serves all the lanes. Each *group* of 32 planes has a summary of those
//! that are full. Whatever is full on one of a position's lines is passed over, which in Wythoff's
//! game leaves a few planes at any size.

use crate::budget::{Budget, Reservation};
use crate::error::Result;

pub(super) const LANES: usize = 32;

/// The most lines through one position.
pub(super) const MOST_RAYS: usize = 8;

/// The planes whose values fit in 16 bits, and those that are added at once.
const MOST_PLANES: u32 = 1 << 11;
const PLANES_AT_ONCE: u32 = 4;

type LaneWords = [u32; LANES];

pub(super) struct LineSets {
    lines: usize,
    planes: u32,
    /// Each has its summaries, and then its planes.
    groups: Vec<Vec<u32>>,
    memory: Reservation,
}

#[inline(always)]
fn each(word: impl Fn(usize) -> u32) -> LaneWords {
    let mut words = [0; LANES];
    for (lane, own) in words.iter_mut().enumerate() {
        *own = word(lane);
    }
    words
}

#[inline(always)]
fn union(words: &LaneWords) -> u32 {
    words.iter().fold(0, |all, word| all | word)
}

#[inline(always)]
fn has_any(words: &LaneWords) -> bool {
    let mut found = false;
    for lane in 0..LANES / 2 {
        found |= words[lane] | words[lane + LANES / 2] != 0;
    }
    found
}

#[inline(always)]
fn mask(holds: bool) -> u32 {
    u32::from(holds).wrapping_neg()
}

#[inline(always)]
fn at(words: &mut [u32], first: usize) -> &mut LaneWords {
    words[first..].first_chunk_mut().expect("the lines have room for the last lanes")
}

/// The bits of `wanted` that no line has.
#[inline(always)]
fn absent(words: &mut [u32], firsts: &[usize], wanted: &LaneWords) -> LaneWords {
    let mut left = *wanted;
    for &first in firsts {
        let taken = at(words, first);
        left = each(|lane| left[lane] & !taken[lane]);
    }
    left
}

impl LineSets {
    pub fn new(lines: usize, budget: &Budget) -> Self {
        Self { lines, planes: 0, groups: Vec::new(), memory: budget.empty_reservation() }
    }

    /// Makes room for more values, unless they would not fit.
    #[cold]
    pub fn enlarge(&mut self) -> Result<bool> {
        if self.planes == MOST_PLANES {
            return Ok(false);
        }
        if self.planes.is_multiple_of(32) {
            let mut group = Vec::new();
            self.memory.grow(&mut group, 33 * self.lines)?;
            group.resize(self.lines, 0);
            self.groups.push(group);
        }
        let group = self.groups.last_mut().expect("the first plane has a group");
        group.resize(group.len() + PLANES_AT_ONCE as usize * self.lines, 0);
        self.planes += PLANES_AT_ONCE;
        Ok(true)
    }

    /// Solves the lanes whose bits are in `open`, and adds their values to `values` and to their
    /// lines. Each ray's lines are numbered from its entry of `firsts`. Gives the lanes that need
    /// more room.
    #[inline(always)]
    pub fn solve(&mut self, firsts: &[usize], open: u32, values: &mut [u16; LANES]) -> u32 {
        let mut open = each(|lane| mask(open & 1 << lane != 0));
        let (mut bits, mut planes) = ([0; LANES], [0; LANES]);
        let (mut summaries, mut is_open) = ([[0; LANES]; MOST_RAYS], true);
        for (group, words) in (0..).zip(&mut self.groups) {
            let (full, words) = words.split_at_mut(self.lines);
            let wanted = absent(full, firsts, &open);
            if !has_any(&wanted) {
                continue;
            }
            let mut wanted = union(&wanted) & !u32::MAX.unbounded_shl(self.planes - 32 * group);
            for (summary, &first) in summaries.iter_mut().zip(firsts) {
                *summary = *at(full, first);
            }
            while is_open && wanted != 0 {
                let (plane, flag) = (wanted.trailing_zeros(), wanted & wanted.wrapping_neg());
                wanted ^= flag;
                let words = &mut words[plane as usize * self.lines..];
                let free = absent(words, firsts, &open);
                let least = each(|lane| free[lane] & free[lane].wrapping_neg());
                for (summary, &first) in summaries.iter_mut().zip(firsts) {
                    let taken = at(words, first);
                    let new = each(|lane| taken[lane] | least[lane]);
                    *taken = new;
                    *summary = each(|lane| summary[lane] | mask(new[lane] == u32::MAX) & flag);
                }
                bits = each(|lane| bits[lane] | least[lane]);
                planes = each(|lane| planes[lane] | mask(free[lane] != 0) & (32 * group + plane));
                open = each(|lane| open[lane] & mask(free[lane] == 0));
                is_open = has_any(&open);
            }
            for (summary, &first) in summaries.iter().zip(firsts) {
                *at(full, first) = *summary;
            }
            if !is_open {
                break;
            }
        }
        for lane in 0..LANES {
            // The exponent of a float is a logarithm that every set of vector instructions has.
            let place = ((bits[lane] as i32 as f32).to_bits() >> 23).wrapping_sub(127) % 32;
            values[lane] |= ((32 * planes[lane] + place) & mask(bits[lane] != 0)) as u16;
        }
        if is_open { (0..LANES).fold(0, |left, lane| left | open[lane] & 1 << lane) } else { 0 }
    }
}
