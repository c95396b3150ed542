//! Finds the least common value that is no option of a heap, which is nearly always its value.
//!
//! In a subtraction game all values count as common, and the guess is the value.

use rayon::prelude::*;

use super::Resources;
use super::item::Item;
use super::simd::{LANES, with_vectors};
use super::space::{ClassedValue, Space};
use super::taps::{OptionRanks, RankMarks, Taps, VOID, mark};
use crate::budget::{Budget, Reservation};
use crate::error::Result;

/// The heaps whose distant taps are marked together, so that threads can share them.
const BATCH: usize = 1024;

/// With fewer planes of distant taps than this, a batch is too little work to share.
const PARALLEL_TAPS: usize = 1500;

/// The numbers of planes that the loops are compiled for.
const PLANE_COUNTS: [usize; 8] = [1, 2, 3, 4, 5, 6, 8, 16];

/// Rough costs in cycles for one heap and one tap: on one plane, and marked alone.
const PLANE_COST: f64 = 0.1;
const SCALAR_COST: f64 = 3.0;

#[derive(Debug)]
pub(super) struct Guesser {
    space: Space,
    taps: Taps,
    /// The codes of the heaps before `next`, as far back as the taps reach.
    codes: Vec<ClassedValue>,
    next: usize,
    planes: usize,
    /// The number of common values below the bound.
    ranks: usize,
    memory: Reservation,
}

/// The number of planes that makes a tap cheapest, and its cost for one heap. A heap whose
/// value lies beyond the planes is marked alone.
pub(super) fn best_planes(space: Space, shares: &[f64]) -> (usize, f64) {
    let cost = |planes: usize| {
        let beyond = (0..shares.len()).filter(|&value| space.rank(value) >= 32 * planes);
        (planes + 1) as f64 * PLANE_COST + beyond.map(|v| shares[v]).sum::<f64>() * SCALAR_COST
    };
    let costs = PLANE_COUNTS.map(|planes| (planes, cost(planes)));
    costs.into_iter().min_by(|a, b| a.1.total_cmp(&b.1)).expect("the list is not empty")
}

impl Guesser {
    /// A guesser that knows no heap yet. `shares` says how frequent each value has been of late.
    pub fn new(taps: Taps, space: Space, shares: &[f64], budget: &Budget) -> Self {
        let (planes, ranks) = (best_planes(space, shares).0, space.rank(shares.len() - 1) + 1);
        let memory = budget.empty_reservation();
        Self { space, taps, codes: Vec::new(), next: 0, planes, ranks, memory }
    }

    /// The heap that will be guessed next.
    pub fn next(&self) -> usize {
        self.next
    }

    /// Goes to the heap after `values`, of which the first `agreed` are as it has them, and learns
    /// of more `rare` heaps.
    pub fn resume<T: Item>(&mut self, values: &[T], agreed: usize, rare: &[usize]) -> Result<()> {
        let space = self.space;
        self.taps.add(rare.iter().map(|&heap| (heap, space.rank(values[heap].index()))));
        let kept = self.codes.len().saturating_sub(self.next - agreed);
        let mut from = agreed;
        if kept > 0 && kept + (values.len() - agreed) >= self.taps.reach() {
            self.codes.truncate(kept);
        } else {
            let span = self.taps.reach() + self.taps.overhang();
            from = values.len().saturating_sub(span).max(self.taps.least_part());
            self.codes = Vec::new();
            self.reserve(span)?;
            self.codes.resize(span - (values.len() - from), VOID);
        }
        self.codes.extend((from..values.len()).map(|heap| space.code(heap, values[heap].index())));
        self.next = values.len();
        Ok(())
    }

    /// Makes room for `kept` codes and a good many more.
    fn reserve(&mut self, kept: usize) -> Result<()> {
        let capacity = kept + (kept / 64).max(64 * BATCH);
        self.memory.resize((capacity * size_of::<ClassedValue>() + self.taps.bytes()) as u64)?;
        self.codes.reserve_exact(capacity - self.codes.len());
        Ok(())
    }

    /// Guesses up to `count` more heaps into `ranks`, and stops before a value beyond the bound.
    pub fn guess(
        &mut self,
        resources: Resources<'_>,
        count: usize,
        ranks: &mut Vec<ClassedValue>,
    ) -> Result<()> {
        ranks.clear();
        while ranks.len() < count {
            let wanted = BATCH.min(count - ranks.len());
            let per_heap = 20 + self.ranks / 2 + self.taps.len() * (self.planes + 1) / 32;
            resources.budget.spend((wanted * per_heap) as u64)?;
            if self.codes.len() + BATCH >= self.codes.capacity() {
                let kept = self.codes.len().min(self.taps.reach() + 32 * BATCH);
                self.codes.drain(..self.codes.len() - kept);
                self.reserve(kept)?;
            }
            let start = self.codes.len();
            self.codes.resize(start + wanted.next_multiple_of(LANES), VOID);
            let batch = match self.planes {
                1 => Self::batch::<1>,
                2 => Self::batch::<2>,
                3 => Self::batch::<3>,
                4 => Self::batch::<4>,
                5 => Self::batch::<5>,
                6 => Self::batch::<6>,
                8 => Self::batch::<8>,
                _ => Self::batch::<16>,
            };
            batch(self, resources, start);
            let guesses = &self.codes[start..start + wanted];
            let fits = |&rank: &ClassedValue| usize::from(rank) < self.ranks;
            let all_fit = guesses.iter().copied().max().as_ref().is_none_or(fits);
            let made =
                if all_fit { wanted } else { guesses.iter().take_while(|rank| fits(rank)).count() };
            ranks.extend_from_slice(&guesses[..made]);
            self.codes.truncate(start + made);
            self.next += made;
            if made < wanted {
                break;
            }
        }
        Ok(())
    }

    /// Fills in the codes from `start` on.
    fn batch<const PLANES: usize>(&mut self, resources: Resources<'_>, start: usize) {
        let (taps, ranks, codes) = (&self.taps, self.ranks, &mut self.codes[..]);
        let is_shared = resources.threads > 1
            && taps.between(BATCH, usize::MAX).len() * PLANES >= PARALLEL_TAPS;
        let horizon = if is_shared { BATCH } else { usize::MAX };
        let (near, middle) = (taps.between(0, LANES), taps.between(LANES, horizon));
        let (takes, echoes) = (taps.unechoed(), taps.echoes());
        // Echoes need the options of the block before, so that one is marked again.
        let first = if echoes.is_empty() { start } else { start - LANES };
        let blank: RankMarks<PLANES> = [[0; LANES]; PLANES];
        let mut distant = Vec::new();
        if is_shared {
            let (codes, far) = (&*codes, taps.between(BATCH, usize::MAX));
            let blocks = (first..codes.len()).into_par_iter().step_by(LANES).with_min_len(4);
            distant = blocks.map(|at| with_vectors!(resources.simd, vectors => mark(vectors, &blank, &codes[..at], far))).collect();
        }
        with_vectors!(resources.simd, vectors => {
            let mut recent = [OptionRanks::<PLANES>::NONE; 2 * LANES];
            for (block, at) in (first..codes.len()).step_by(LANES).enumerate() {
                let marks = mark(vectors, distant.get(block).unwrap_or(&blank), &codes[..at], middle);
                for lane in 0..LANES {
                    let heap = at + lane;
                    let mut options = OptionRanks::of_lane(&marks, lane).with(&codes[..heap], near);
                    if !echoes.is_empty() {
                        recent[heap % (2 * LANES)] = options;
                        if heap < start {
                            continue;
                        }
                        for delay in echoes {
                            options = options.union(&recent[(heap - delay) % (2 * LANES)]);
                        }
                        options = options.with(&codes[..heap], takes);
                    }
                    let alone = || taps.least_missing(&codes[..heap], ranks);
                    codes[heap] = options.least_missing().unwrap_or_else(alone) as ClassedValue;
                }
            }
        });
    }
}
