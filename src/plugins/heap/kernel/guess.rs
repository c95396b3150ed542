//! Finds the least common value that is no option of a heap, which is nearly always its value.
//!
//! In a subtraction game all values count as common, and the guess is the value.

use rayon::prelude::*;

use super::Resources;
use super::item::Item;
use super::space::{ClassedValue, Space};
use super::taps::{NearTaps, OptionRanks, Taps, VOID, mark};
use crate::budget::{Budget, Reservation};
use crate::error::Result;
use crate::plugins::simd::{LANES, Simd, with_vectors};

/// The heaps that are guessed between two looks at the budget.
const BATCH: usize = 1024;

/// The same where threads share the work. The taps that reach back further than [`HORIZON`] are
/// marked for one such batch while the one before is guessed.
pub(super) const SHARED_BATCH: usize = if cfg!(test) { 64 } else { 4096 };
const HORIZON: usize = 2 * SHARED_BATCH + 2 * LANES;

/// With fewer planes of distant taps than this, a batch is too little work to share.
const PARALLEL_TAPS: usize = if cfg!(test) { 8 } else { 1000 };

/// So many taps are marked for some blocks before the next are, and their codes stay in the cache.
const TAPS_AT_ONCE: usize = 64;
const BLOCKS_AT_ONCE: usize = 32;

/// The numbers of planes that the loops are compiled for.
const PLANE_COUNTS: [usize; 9] = [1, 2, 3, 4, 5, 6, 8, 11, 16];

/// Rough costs in cycles for one heap and one tap: on one plane, and marked alone.
const PLANE_COST: f64 = 0.05;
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
    /// The heap that a shared batch starts at, and its marks by the distant taps.
    ahead: Option<(usize, Vec<[u32; LANES]>)>,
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
        Self { space, taps, codes: Vec::new(), next: 0, planes, ranks, ahead: None, memory }
    }

    /// The heap that will be guessed next.
    pub fn next(&self) -> usize {
        self.next
    }

    /// A rough cost.
    pub fn cycles_per_heap(&self) -> usize {
        16 + self.taps.len() * (self.planes + 1) / 20
    }

    /// Goes to the heap after `values`, of which the first `agreed` are as it has them, and learns
    /// of more `rare` heaps.
    pub fn resume<T: Item>(&mut self, values: &[T], agreed: usize, rare: &[usize]) -> Result<()> {
        let space = self.space;
        self.ahead = None;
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
            let is_shared = resources.threads > 1
                && count >= SHARED_BATCH
                && self.taps.between(HORIZON, usize::MAX).len() * self.planes >= PARALLEL_TAPS;
            let wanted = (count - ranks.len()).min(if is_shared { SHARED_BATCH } else { BATCH });
            resources.budget.spend((wanted * (self.ranks / 2 + self.cycles_per_heap())) as u64)?;
            if self.codes.len() + wanted + LANES >= self.codes.capacity() {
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
                11 => Self::batch::<11>,
                _ => Self::batch::<16>,
            };
            batch(self, resources.simd, start, is_shared.then_some(wanted));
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

    /// Fills in the codes from `start` on. If threads share the work, the next batch starts
    /// `shared` heaps later.
    fn batch<const PLANES: usize>(&mut self, simd: Simd, start: usize, shared: Option<usize>) {
        let (taps, ranks) = (&self.taps, self.ranks);
        let Some(count) = shared else {
            return in_turn::<PLANES>(simd, taps, ranks, &[], &mut self.codes, start, &[]);
        };
        let (known, new) = self.codes.split_at_mut(start);
        let distant = match self.ahead.take() {
            Some((heap, marks)) if heap == self.next => marks,
            _ => distant_marks::<PLANES>(simd, taps, known, start),
        };
        // The other threads read the known codes, so the new ones are made in a copy of the last.
        let (older, recent) = known.split_at(start - HORIZON - LANES);
        let mut window = [recent, new].concat();
        let ((), ahead) = rayon::join(
            || in_turn::<PLANES>(simd, taps, ranks, older, &mut window, recent.len(), &distant),
            || distant_marks::<PLANES>(simd, taps, known, start + count),
        );
        new.copy_from_slice(&window[recent.len()..]);
        self.ahead = Some((self.next + count, ahead));
    }
}

/// The marks of the distant taps for a shared batch at `start`, and for the block before it.
fn distant_marks<const PLANES: usize>(
    simd: Simd,
    taps: &Taps,
    codes: &[ClassedValue],
    start: usize,
) -> Vec<[u32; LANES]> {
    let mut marks = vec![[[0; LANES]; PLANES]; SHARED_BATCH / LANES + 1];
    let far = taps.between(HORIZON, usize::MAX);
    let mark_some = |first: usize, marks: &mut [[u32; LANES]]| {
        with_vectors!(simd, vectors => for taps in far.chunks(TAPS_AT_ONCE) {
            for (at, marks) in (first..).step_by(LANES).zip(marks.as_chunks_mut::<PLANES>().0) {
                *marks = mark(vectors, marks, codes, at, taps);
            }
        });
    };
    in_parallel(marks.as_flattened_mut(), PLANES, start - LANES, &mark_some);
    marks.into_flattened()
}

/// Marks the blocks from the heap `first` on. It is compiled once, for all numbers of planes.
fn in_parallel(
    marks: &mut [[u32; LANES]],
    planes: usize,
    first: usize,
    mark_some: &(dyn Fn(usize, &mut [[u32; LANES]]) + Sync),
) {
    let parts = marks.par_chunks_mut(BLOCKS_AT_ONCE * planes).enumerate().with_max_len(1);
    parts.for_each(|(part, marks)| mark_some(first + part * BLOCKS_AT_ONCE * LANES, marks));
}

/// Fills in the `codes` from `start` on, one after another. They follow the `older` ones, which
/// only the distant taps reach, and those have made their marks if there are any.
fn in_turn<const PLANES: usize>(
    simd: Simd,
    taps: &Taps,
    ranks: usize,
    older: &[ClassedValue],
    codes: &mut [ClassedValue],
    start: usize,
    distant: &[[u32; LANES]],
) {
    let horizon = if distant.is_empty() { usize::MAX } else { HORIZON };
    let (near, middle) = (NearTaps::new(taps.between(0, LANES)), taps.between(LANES, horizon));
    let (takes, echoes) = (taps.unechoed(), taps.echoes());
    let (blank, distant) = ([[0; LANES]; PLANES], distant.as_chunks::<PLANES>().0);
    let alone = |codes: &[ClassedValue]| taps.least_missing(older, codes, ranks);
    with_vectors!(simd, vectors => {
        let mut recent = [OptionRanks::<PLANES>::NONE; 2 * LANES];
        // Echoes need the options of the block before, so that one is marked again.
        for (block, at) in (start - LANES..codes.len()).step_by(LANES).enumerate().skip(echoes.is_empty().into()) {
            let marks = mark(vectors, distant.get(block).unwrap_or(&blank), codes, at, middle);
            for lane in 0..LANES {
                let heap = at + lane;
                let last = codes[..heap].last_chunk().expect("the taps reach back a block");
                let mut options = OptionRanks::of_lane(&marks, lane).with_near(last, &near);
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
                codes[heap] = options.least_missing().unwrap_or_else(|| alone(&codes[..heap])) as ClassedValue;
            }
        }
    });
}
