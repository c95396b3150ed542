//! E&D: throw one heap away, and split the other into the new pair.

use super::Theorem;
use super::answers::{heaps, heaps_query, to_heaps};
use super::boxes::fill;
use crate::budget::Budget;
use crate::error::Result;
use crate::game::{Nimber, Play, Region, ValueBox};
use crate::plugins::{About, FastPath, FoundMoves, Instance, Query};

pub(super) static E_AND_D: Theorem = Theorem {
    about: About::new("e-and-d", "E&D: discard a heap, split the other", "value, moves", "O(1)"),
    plays: &[Play::Normal],
    fast_path: |_, _| Some(Box::new(Pair)),
    instance: |dice, size| {
        Instance::new("e-and-d", heaps_query([(); 2].map(|()| dice.roll(0..=i64::from(4 * size)))))
    },
};

/// The trailing ones of `(a - 1) | (b - 1)`. An empty heap plays like a heap of 1.
#[inline]
pub(crate) fn value(a: u64, b: u64) -> Nimber {
    Nimber((a.saturating_sub(1) | b.saturating_sub(1)).trailing_ones().into())
}

/// The number of splits of `kept` that have the value `target`, and the first part of each.
///
/// With parts `x + 1` and `y + 1`, the low `target` bits of `x | y` are ones and the next is
/// zero. So `kept - 1` has that next bit; the bits below it are those of `x & y`, and the bits
/// above it are shared out freely.
fn splits(kept: u64, target: Nimber) -> (u64, impl Iterator<Item = u64>) {
    let (sum, bit) = (kept.saturating_sub(1), target.0.min(63));
    let low = (1 << bit) - 1;
    let (in_both, in_one) = (sum & low, !sum & low);
    let highs = (sum >> bit & 1) * ((sum >> bit) / 2 + 1);
    let firsts = (0..highs).flat_map(move |high| {
        let next_subset = move |&x: &u64| (x != in_one).then(|| x.wrapping_sub(in_one) & in_one);
        std::iter::successors(Some(0), next_subset)
            .map(move |x| ((2 * high) << bit | in_both | x) + 1)
    });
    (highs << in_one.count_ones(), firsts)
}

struct Pair;

impl FastPath for Pair {
    fn value(&mut self, query: &Query, _: &Budget) -> Result<Option<Nimber>> {
        Ok(heaps(query).map(|[a, b]| value(a, b)))
    }

    fn moves_to(
        &mut self,
        query: &Query,
        target: Nimber,
        most: usize,
        budget: &Budget,
    ) -> Result<Option<FoundMoves>> {
        let Some(pair) = heaps::<2>(query) else { return Ok(None) };
        let count: u64 = pair.iter().map(|&kept| splits(kept, target).0).sum();
        let _memory = budget.reserve(count.min(most as u64).saturating_mul(256))?;
        let steps = pair.into_iter().flat_map(|kept| {
            splits(kept, target).1.map(move |first| {
                to_heaps(
                    [first, kept - first],
                    format!("split {kept} into {first} and {}", kept - first),
                )
            })
        });
        Ok(Some(FoundMoves::counted(count, steps.take(most).collect())))
    }

    fn fill(&mut self, region: &Region, budget: &Budget) -> Result<Option<ValueBox>> {
        fill(region, 63, budget, |[a, b]| value(a, b).0)
    }
}
