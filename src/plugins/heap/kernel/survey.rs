//! Looks at the values so far, and judges whether a sparse space would pay.

use super::guess::best_planes;
use super::item::Item;
use super::space::{Census, RareHeaps};
use super::sparse::Sparse;
use super::witness::BLOCK;
use super::{SplitJob, Tuning};
use crate::error::Result;

/// Values past this are too many to give each a row of witnesses.
const MOST_BOUND: usize = 1 << 13;

/// So few rare heaps cost so little that no better space is looked for.
const FEW: usize = 64;

#[derive(Debug, Default)]
pub(super) struct ValueHistogram {
    census: Census,
    /// The rare heaps of the space last used, and how many heaps that list covers.
    rare: Option<(RareHeaps, usize)>,
    /// The largest of the first `surveyed` values.
    largest: usize,
    surveyed: usize,
}

impl ValueHistogram {
    /// The least power of two above every value.
    pub fn bound<T: Item>(&mut self, values: &[T]) -> usize {
        let new = values[self.surveyed..].iter().copied().max().map_or(0, T::index);
        (self.largest, self.surveyed) = (self.largest.max(new), values.len());
        (self.largest + 1).next_power_of_two()
    }

    /// Takes the rare heaps among the first `heaps`, as a sparse stretch left them.
    pub fn hand_back(&mut self, rare: RareHeaps, heaps: usize) {
        self.rare = Some((rare, heaps));
    }

    /// The sparse method for the heaps after `values`, if it applies and is likely to be faster.
    pub fn sparse_method<T: Item>(
        &mut self,
        job: &SplitJob<'_>,
        tuning: &Tuning,
        values: &[T],
    ) -> Result<Option<Sparse>> {
        let heaps = values.len();
        if heaps < tuning.opening.max(2 * job.moves.settled()) || job.bound > MOST_BOUND {
            return Ok(None);
        }
        let old = self.rare.take();
        let best = match &old {
            Some((rare, known)) if *known == heaps && rare.heaps.len() <= FEW => {
                Some((rare.space, rare.heaps.len()))
            }
            _ => self.census.sparsest(job.moves, values, job.bound),
        };
        let Some((space, count)) = best else { return Ok(None) };

        let shares = recent_shares(values, job.bound);
        let recent = heaps - heaps.div_ceil(8).min(1 << 14)..heaps;
        let rate = space.rare_heaps(values, recent.clone()).count() as f64 / recent.len() as f64;
        let sieving = job.sieving_cycles(heaps) as f64;
        let guessing = count as f64 * best_planes(space, &shares).1 + job.bound as f64;
        let setback = BLOCK as f64 * guessing + 2.0 * sieving;
        if !tuning.is_sparse.unwrap_or(guessing + rate * setback < sieving) {
            return Ok(None);
        }
        let fresh = (RareHeaps { space, heaps: Vec::new() }, 0);
        let (mut rare, known) = old.filter(|(rare, _)| rare.space == space).unwrap_or(fresh);
        rare.heaps.extend(space.rare_heaps(values, known..heaps));
        Sparse::new(job, values, &shares, rare).map(Some)
    }
}

/// The share of recent heaps that have each value below `bound`.
pub(super) fn recent_shares<T: Item>(values: &[T], bound: usize) -> Vec<f64> {
    let recent = &values[values.len() - values.len().div_ceil(2).min(1 << 15)..];
    let mut counts = vec![0u32; bound];
    recent.iter().for_each(|value| counts[value.index()] += 1);
    counts.into_iter().map(|count| f64::from(count) / recent.len() as f64).collect()
}
