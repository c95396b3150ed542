//! Sparse spaces: a division of values into rare and common, such that a common option of a
//! split needs a rare part.

use std::ops::Range;

use super::item::Item;
use super::moves::{HeapMoves, Leaves};

/// A value packed with its class: its rank within the class, and [`RARE`]. The `^` of the codes
/// of a split's parts gives the rank of the split's value, since ranks are linear.
pub(super) type ClassedValue = u16;

/// The bit of a [`ClassedValue`] that marks a rare heap.
pub(super) const RARE: ClassedValue = 0x8000;

/// A value is common at a heap if its bits under `mask` have odd parity, counting in, for some
/// games, the parity of the heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Space {
    mask: usize,
    /// Whether the classes change places, at even and at odd heaps.
    is_swapped: [bool; 2],
}

impl Space {
    /// Every value that a code can hold is common, and is its own rank.
    pub const ALL_COMMON: Self = Self { mask: 1 << 14, is_swapped: [true; 2] };

    #[inline]
    pub fn is_common(self, heap: usize, value: usize) -> bool {
        ((value & self.mask).count_ones() % 2 == 1) != self.is_swapped[heap % 2]
    }

    /// Whether a value changes its class between heaps that are `distance` apart.
    pub fn swaps_over(self, distance: usize) -> bool {
        self.is_swapped[0] != self.is_swapped[distance % 2]
    }

    /// The place of a value in its class. Within a class the other bits decide the mask's
    /// lowest, so that one is dropped.
    #[inline]
    pub fn rank(self, value: usize) -> usize {
        let below = (1 << self.mask.trailing_zeros()) - 1;
        (value >> 1) & !below | value & below
    }

    /// The value of this rank that is common at a heap.
    #[inline(always)]
    pub fn common(self, is_odd_heap: bool, rank: ClassedValue) -> u16 {
        let (mask, lowest) = (self.mask as u16, 1u16 << self.mask.trailing_zeros());
        let spread = rank + (rank & !(lowest - 1));
        let parity =
            [8, 4, 2, 1].into_iter().fold(spread & mask, |bits, half| bits ^ bits >> half) & 1;
        let is_swapped = if is_odd_heap { self.is_swapped[1] } else { self.is_swapped[0] };
        spread | if (parity == 1) == is_swapped { lowest } else { 0 }
    }

    #[inline]
    pub fn code(self, heap: usize, value: usize) -> ClassedValue {
        self.rank(value) as ClassedValue | if self.is_common(heap, value) { 0 } else { RARE }
    }

    /// The rare heaps among `heaps`.
    pub fn rare_heaps<T: Item>(
        self,
        values: &[T],
        heaps: Range<usize>,
    ) -> impl Iterator<Item = usize> {
        heaps.filter(move |&heap| !self.is_common(heap, values[heap].index()))
    }
}

/// The heaps that are rare in a space, in ascending order.
#[derive(Debug)]
pub(super) struct RareHeaps {
    pub space: Space,
    pub heaps: Vec<usize>,
}

/// How often each value has occurred, at even and at odd heaps.
#[derive(Debug, Default)]
pub(super) struct Census {
    counts: Vec<[i64; 2]>,
    heaps: usize,
}

impl Census {
    /// Counts the heaps that are new. All values are below `bound`, a power of two.
    fn update<T: Item>(&mut self, values: &[T], bound: usize) {
        self.counts.resize(bound, [0; 2]);
        for (heap, value) in values.iter().enumerate().skip(self.heaps) {
            self.counts[value.index()][heap % 2] += 1;
        }
        self.heaps = values.len();
    }

    /// The space with the fewest rare heaps, and their number, if the moves allow one.
    pub fn sparsest<T: Item>(
        &mut self,
        moves: &HeapMoves,
        values: &[T],
        bound: usize,
    ) -> Option<(Space, usize)> {
        let first = moves.splits().next()?;
        let least_of = |leaves| match leaves {
            // Equal parts make a rare value, so leaving them out changes no common one.
            Leaves::Two { least, gap: 0 | 1 } => Some(least),
            _ => None,
        };
        let least = least_of(first.leaves)?;
        if !moves.is_bounded() || moves.splits().any(|rule| least_of(rule.leaves) != Some(least)) {
            return None;
        }
        self.update(values, bound);
        // The heap's parity may join the mask only if all splits take amounts of one parity.
        let may_swap = moves.splits().all(|rule| rule.amount % 2 == first.amount % 2);
        let by_parity = [0, 1].map(|parity| parity != first.amount % 2);
        let choices = [[false; 2]].into_iter().chain(may_swap.then_some(by_parity));
        let heaps = self.heaps as i64;
        let spaces = choices.flat_map(|is_swapped| {
            let sign = |parity: usize| if is_swapped[parity] { -1 } else { 1 };
            let signed = self.counts.iter().map(|[even, odd]| even * sign(0) + odd * sign(1));
            let surpluses = walsh_hadamard(signed.collect()).into_iter().enumerate().skip(1);
            surpluses.map(move |(mask, surplus)| {
                (Space { mask, is_swapped }, (heaps + surplus) as usize / 2)
            })
        });
        spaces.min_by_key(|&(_, rare)| rare)
    }
}

/// For each mask, the sum of the counts of even parity under it, less that of the others.
pub(crate) fn walsh_hadamard(mut counts: Vec<i64>) -> Vec<i64> {
    for half in (0..counts.len().ilog2()).map(|bit| 1 << bit) {
        for pair in counts.chunks_exact_mut(2 * half) {
            let (low, high) = pair.split_at_mut(half);
            for (low, high) in low.iter_mut().zip(high) {
                (*low, *high) = (*low + *high, *low - *high);
            }
        }
    }
    counts
}
