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
use super::witness::{BLOCK, Lanes, MOST_AHEAD, Witnesses, is_empty, lanes_in};
use crate::budget::Reservation;
use crate::error::Result;

const EVEN_LANES: u64 = 0x5555_5555_5555_5555;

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
    /// The common value of each rank, at even and at odd heaps.
    common: Vec<[u16; 2]>,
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
        let mut common = vec![[0; 2]; shares.len() / 2];
        for value in 0..shares.len() {
            for parity in (0..2).filter(|&parity| space.is_common(parity, value)) {
                common[space.rank(value)][parity] = value as u16;
            }
        }
        let checker = GuessProver { space, witnesses, common, largest: 0 };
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
        // Long runs of guesses keep threads busy, but more is lost when one of them is wrong.
        let calm = (values.len() - self.last_rare().unwrap_or(0)) / 8 / BLOCK * BLOCK;
        let is_piped = job.resources.threads > 1 && calm > BLOCK;
        let count = if is_piped { calm.min(MOST_AHEAD) } else { BLOCK };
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
        let (start, common) = (values.len(), &self.common[..]);
        let decode = |(heap, &rank): (usize, &ClassedValue)| {
            T::of(common[usize::from(rank)][heap % 2].into())
        };
        values.extend((start..start + ranks.len()).zip(ranks).map(decode));
        self.largest = values[start..].iter().copied().max().map_or(0, T::index);
        self.witnesses.make_room(start, ranks.len());
        self.witnesses.record(start, &values[start..]);
        let first_wrong = |block| self.first_wrong(job, values, block);
        let blocks = start..values.len();
        let wrong = if job.resources.threads > 1 && ranks.len() > BLOCK {
            blocks.into_par_iter().step_by(BLOCK).find_map_first(first_wrong)
        } else {
            blocks.step_by(BLOCK).find_map(first_wrong)
        };
        if let Some(heap) = wrong {
            self.witnesses.record(heap, &values[heap..]);
            values.truncate(heap);
        }
    }

    /// The first heap of the block at `start` that lacks a rare option below its guess.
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
                let heaps = above.map(|word| word & rare);
                let left = self.witnesses.unwitnessed(job.resources.simd, value, start, heaps);
                if !is_empty(&left) {
                    let is_missing = |&heap: &usize| {
                        !is_option(job.resources.simd, job.moves, values, heap, T::of(value))
                    };
                    let heaps = lanes_in(left).map(|lane| start + lane);
                    wrong =
                        heaps.take_while(|&heap| heap < wrong).find(is_missing).unwrap_or(wrong);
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
