//! The method for games with a sparse space: guess that each heap is common, then prove it.
//!
//! A guess is the least common value that is no option. It is the heap's value exactly when every
//! smaller rare value is an option, and that is checked for each heap before it is kept. The
//! first heap that fails is rare; it is solved alone, and the guesses after it are thrown away.

use rayon::prelude::*;

use super::SplitJob;
use super::guess::Guesser;
use super::item::Item;
use super::scan::is_option;
use super::space::{ClassedValue, RareHeaps, Space};
use super::taps::Taps;
use super::witness::{BLOCK, Lanes, MOST_AHEAD, Witnesses, is_empty};
use crate::budget::Reservation;
use crate::error::Result;
use crate::plugins::simd::with_vectors;

const EVEN_LANES: u64 = 0x5555_5555_5555_5555;

/// The work, in cycles, that is worth a hand-over between threads, and the most that is handed over.
const SHARED_CYCLES: [usize; 2] = if cfg!(test) { [1 << 12, 1 << 16] } else { [1 << 18, 1 << 23] };

#[derive(Debug)]
pub(super) struct Sparse {
    guesser: Guesser,
    checker: GuessProver,
    /// Guesses that are not yet checked.
    pending: Vec<ClassedValue>,
    spare: Vec<ClassedValue>,
    rare: RareHeaps,
    _memory: Reservation,
}

#[derive(Debug)]
struct GuessProver {
    space: Space,
    witnesses: Witnesses,
    /// The largest value that has been guessed.
    largest: usize,
}

impl Sparse {
    pub fn new<T: Item>(
        job: &SplitJob<'_>,
        values: &[T],
        shares: &[f64],
        rare: RareHeaps,
    ) -> Result<Self> {
        let space = rare.space;
        let memory =
            job.resources.budget.reserve(Witnesses::bytes(values.len(), job.bound) as u64)?;
        let mut guesser =
            Guesser::new(Taps::new(job.moves, space), space, shares, job.resources.budget);
        guesser.resume(values, 0, &rare.heaps)?;
        let is_wanted = |value| !space.is_common(0, value) || !space.is_common(1, value);
        let witnesses = Witnesses::new(job.moves, values, shares, is_wanted);
        let checker = GuessProver { space, witnesses, largest: 0 };
        Ok(Self { guesser, checker, pending: Vec::new(), spare: Vec::new(), rare, _memory: memory })
    }

    pub fn last_rare(&self) -> Option<usize> {
        self.rare.heaps.last().copied()
    }

    pub fn into_rare(self) -> RareHeaps {
        self.rare
    }

    /// Solves some more heaps. It stops before one that must be solved alone, and returns false.
    pub fn advance<T: Item>(&mut self, job: &SplitJob<'_>, values: &mut Vec<T>) -> Result<bool> {
        // Long runs of guesses keep threads busy, but more is lost when one of them is wrong, and
        // a thread is idle during the first run and the last.
        let calm = values.len() - self.last_rare().unwrap_or(0);
        let [least, most] = SHARED_CYCLES.map(|cycles| cycles / self.guesser.cycles_per_heap());
        let is_piped = job.resources.threads > 1 && calm / 64 > least.max(BLOCK);
        let run = if is_piped {
            (calm / 64).min(most)
        } else {
            (calm / 256).min(most / 16).min(4 * BLOCK)
        };
        let count = (run / BLOCK).max(1) * BLOCK;
        let Self { guesser, checker, pending, spare, .. } = self;
        if pending.is_empty() {
            guesser.guess(job.resources, count.min(job.until - values.len()), pending)?;
        }
        let (guessed, more) = (guesser.next(), count.min(job.until.saturating_sub(guesser.next())));
        spare.clear();
        if is_piped {
            let guess = || guesser.guess(job.resources, more, spare);
            rayon::join(guess, || checker.accept(job, pending, values)).0?;
        } else {
            checker.accept(job, pending, values);
        }
        let is_smooth = !pending.is_empty() && values.len() == guessed;
        std::mem::swap(pending, spare);
        Ok(is_smooth)
    }

    /// Takes in the last of `values`, which was solved alone and is below the bound.
    pub fn correct<T: Item>(&mut self, values: &[T]) -> Result<()> {
        let heap = values.len() - 1;
        let rare = (!self.checker.space.is_common(heap, values[heap].index())).then_some(heap);
        self.rare.heaps.extend(rare);
        self.checker.witnesses.make_room(heap, 1);
        self.checker.witnesses.record(heap, &values[heap..]);
        self.pending.clear();
        self.guesser.resume(values, heap, rare.as_slice())
    }
}

impl GuessProver {
    /// Appends the guesses to `values`, up to the first that is wrong.
    fn accept<T: Item>(&mut self, job: &SplitJob<'_>, ranks: &[ClassedValue], values: &mut Vec<T>) {
        for ranks in ranks.chunks(MOST_AHEAD) {
            let (start, space) = (values.len(), self.space);
            values.resize(start + ranks.len(), T::of(0));
            self.witnesses.make_room(start, ranks.len());
            with_vectors!(job.resources.simd, vectors => {
                let mut largest = 0;
                for (at, (value, &rank)) in values[start..].iter_mut().zip(ranks).enumerate() {
                    let common = space.common((start as u16).wrapping_add(at as u16) % 2 == 1, rank);
                    (*value, largest) = (T::of(common.into()), largest.max(common));
                }
                self.largest = largest.into();
                self.witnesses.record_all(vectors, start, &values[start..], largest.into());
            });
            let first_wrong = |block| with_vectors!(job.resources.simd, _ => self.first_wrong(job, values, block));
            let blocks = start..values.len();
            // A thread that has no guessing left to do takes some of the blocks.
            let wrong = if job.resources.threads > 1 && ranks.len() > 4 * BLOCK {
                blocks.into_par_iter().step_by(BLOCK).with_min_len(2).find_map_first(first_wrong)
            } else {
                blocks.step_by(BLOCK).find_map(first_wrong)
            };
            if let Some(heap) = wrong {
                self.witnesses.record(heap, &values[heap..]);
                return values.truncate(heap);
            }
        }
    }

    /// The first heap of the block at `start` that lacks a rare option below its guess.
    #[inline(always)]
    fn first_wrong<T: Item>(
        &self,
        job: &SplitJob<'_>,
        values: &[T],
        start: usize,
    ) -> Option<usize> {
        let mut above = Lanes::default();
        let mut wrong = values.len();
        for value in (0..=self.largest).rev() {
            let rare_at = |heap, lanes| if self.space.is_common(heap, value) { 0 } else { lanes };
            let rare = rare_at(start, EVEN_LANES) | rare_at(start + 1, !EVEN_LANES);
            if rare != 0 {
                let mut heaps = above;
                heaps.iter_mut().for_each(|word| *word &= rare);
                let left = self.witnesses.unwitnessed(value, start, heaps);
                if !is_empty(&left) {
                    for (first, mut word) in (start..).step_by(64).zip(left) {
                        while word != 0 {
                            let heap = first + word.trailing_zeros() as usize;
                            word &= word - 1;
                            if heap < wrong && !is_option(job.moves, values, heap, T::of(value)) {
                                wrong = heap;
                            }
                        }
                    }
                }
            }
            if rare != !0 {
                let with_value = self.witnesses.heaps_with(value, start);
                above.iter_mut().zip(with_value).for_each(|(above, more)| *above |= more);
            }
        }
        (wrong < values.len()).then_some(wrong)
    }
}
