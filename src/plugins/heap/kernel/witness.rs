//! Shows that a value is an option of hundreds of heaps at once.
//!
//! Each value has a row of bits that says which recent heaps have it. Splitting off a part `a`
//! gives the option `t` wherever the other part has the value `t ^ g(a)`: that is one row, shifted.
//! So a few parts, chosen to meet frequent values, witness `t` for a whole block of heaps. A heap
//! that is left without a witness proves nothing, and is searched.

use super::item::Item;
use super::moves::{HeapMoves, Leaves};
use crate::plugins::simd::Vectors;

const WORDS: usize = 8;

/// The bits that are read from a row at once, and the heaps in a block, which they hold at any shift.
const ROW_BITS: usize = 64 * WORDS;
pub(super) const BLOCK: usize = ROW_BITS - 8;

/// One bit for each heap of a block.
pub(super) type Lanes = [u64; WORDS];

const WHOLE_BLOCK: Lanes = [!0, !0, !0, !0, !0, !0, !0, !0 >> (ROW_BITS - BLOCK)];

/// The most heaps that may be recorded after one call of [`Witnesses::make_room`].
pub(super) const MOST_AHEAD: usize = 32 * BLOCK;

/// The witnesses that are tried between two looks at what is left.
const GROUP: usize = 8;

/// The longest list of witnesses for one value, in groups.
const MOST_GROUPS: usize = 256;

/// The witnesses that a frequent value gives in one turn, and the most turns.
const PER_TURN: usize = 16;
const MOST_TURNS: usize = 8;

/// Rough costs in cycles: of one witness, of starting a search, and of each byte searched.
const WITNESS_COST: f64 = 3.0;
const SEARCH_COST: f64 = 100.0;
const BYTE_COST: f64 = 0.06;

/// Witnesses do not strike independently, so more heaps are left than chance would have it.
const MARGIN: f64 = 100.0;

/// Where some witnesses' rows start, for the block at the heap `first + reach`. All start at the
/// same bit of a byte, so that one shift serves them.
#[derive(Debug)]
struct WitnessGroup {
    bytes: [u32; GROUP],
    bit: u32,
}

impl WitnessGroup {
    /// The group for at least one offset, in bits.
    fn new(offsets: &[u32]) -> Self {
        let bytes = std::array::from_fn(|at| offsets[at.min(offsets.len() - 1)] / 8);
        Self { bytes, bit: offsets[0] % 8 }
    }
}

#[derive(Debug)]
pub(super) struct Witnesses {
    rows: Vec<u8>,
    /// The bytes in a row.
    stride: usize,
    /// The heap that the rows start at, a multiple of 8.
    first: usize,
    /// The furthest that a witness looks back.
    reach: usize,
    /// The witnesses of each value, the best first.
    lists: Vec<Vec<WitnessGroup>>,
}

impl Witnesses {
    fn reach(heaps: usize, bound: usize) -> usize {
        (heaps / 2).min((64 * bound).clamp(1 << 12, (32 * bound).clamp(1 << 14, 1 << 15)))
    }

    fn stride(reach: usize) -> usize {
        // An odd number of cache lines keeps the rows from competing for one set of the cache.
        ((reach + MOST_AHEAD + 4 * ROW_BITS).div_ceil(ROW_BITS) | 1) * ROW_BITS / 8
    }

    /// The most bytes that [`Self::new`] takes.
    pub fn bytes(heaps: usize, bound: usize) -> usize {
        bound * (Self::stride(Self::reach(heaps, bound)) + MOST_GROUPS * size_of::<WitnessGroup>())
    }

    /// Chooses witnesses of the wanted values for the heaps after `values`, where the moves must
    /// be settled. `shares` says how frequent each value has been of late.
    pub fn new<T: Item>(
        moves: &HeapMoves,
        values: &[T],
        shares: &[f64],
        is_wanted: impl Fn(usize) -> bool,
    ) -> Self {
        let (heaps, bound) = (values.len(), shares.len());
        let reach = Self::reach(heaps, bound);
        let (stride, first) = (Self::stride(reach), (heaps - reach) / 8 * 8);
        let mut chosen =
            Self { rows: vec![0; bound * stride], stride, first, reach, lists: Vec::new() };
        chosen.record(first, &values[first..]);
        let distances = distances_by_value(moves, values, bound, reach);
        let mut frequent: Vec<_> =
            shares.iter().copied().enumerate().filter(|&(_, share)| share > 0.0).collect();
        let largest = frequent.last().map_or(0, |&(value, _)| value);
        frequent.sort_by(|a, b| b.1.total_cmp(&a.1));
        let list = |target: usize| {
            let chance: f64 = frequent.iter().map(|&(v, share)| share * shares[v ^ target]).sum();
            let splits = (1.0 / chance).min(heaps as f64 / 4.0);
            let search = SEARCH_COST + splits * size_of::<T>() as f64 * BYTE_COST;
            let asked = BLOCK as f64 * shares[target + 1..].iter().sum::<f64>();
            chosen.list(&frequent, |value| &distances[value ^ target], asked, search)
        };
        let lists =
            (0..bound).map(|v| if v < largest && is_wanted(v) { list(v) } else { Vec::new() });
        chosen.lists = lists.collect();
        chosen
    }

    /// The witnesses of one value, given the distances at which each frequent value makes it,
    /// the heaps of a block that ask for it, and the cost of a search for it.
    fn list<'a>(
        &self,
        frequent: &[(usize, f64)],
        distances: impl Fn(usize) -> &'a [u32],
        asked: f64,
        search: f64,
    ) -> Vec<WitnessGroup> {
        let (mut list, mut left) = (Vec::new(), asked * MARGIN);
        let best = frequent.first().map_or(0.0, |&(_, share)| share);
        let mut open: [Vec<u32>; 8] = Default::default();
        // The witnesses of one value miss much the same heaps, so the values take turns.
        let turns =
            (0..MOST_TURNS).flat_map(|turn| frequent.iter().map(move |value| (turn, value)));
        'values: for (turn, &(value, share)) in turns {
            let row = (value * self.stride * 8 + self.reach) as u32;
            for offset in distances(value)
                .iter()
                .skip(turn * PER_TURN)
                .take(PER_TURN)
                .map(|distance| row - distance)
            {
                if left.min(asked) * best * search < WITNESS_COST || list.len() + 8 >= MOST_GROUPS {
                    break 'values;
                }
                if left.min(asked) * share * search < WITNESS_COST {
                    break;
                }
                let group = &mut open[offset as usize % 8];
                group.push(offset);
                if group.len() == GROUP {
                    list.push(WitnessGroup::new(group));
                    group.clear();
                }
                left *= 1.0 - share.min(0.1);
            }
        }
        list.extend(
            open.iter().filter(|group| !group.is_empty()).map(|group| WitnessGroup::new(group)),
        );
        list
    }

    /// Slides the rows, if need be, so that `count` heaps from `heap` on fit.
    pub fn make_room(&mut self, heap: usize, count: usize) {
        if heap + count + 2 * ROW_BITS > self.first + self.stride * 8 {
            let bytes = (heap - self.reach - self.first) / 8;
            for row in self.rows.chunks_exact_mut(self.stride) {
                if row.iter().fold(0, |any, byte| any | byte) != 0 {
                    row.copy_within(bytes.., 0);
                    row[self.stride - bytes..].fill(0);
                }
            }
            self.first += bytes * 8;
        }
    }

    /// Notes the values of the heaps from `start` on, or forgets them if they were noted.
    pub fn record<T: Item>(&mut self, start: usize, values: &[T]) {
        let (rows, stride) = (&mut self.rows[..], self.stride);
        for (bit, value) in (start - self.first..).zip(values) {
            rows[value.index() * stride + bit / 8] ^= 1 << (bit % 8);
        }
    }

    /// Notes the values, up to `largest`, of heaps that are new. If they are few, it fills their rows a word at a time.
    #[inline(always)]
    pub fn record_all<T: Item>(
        &mut self,
        vectors: impl Vectors,
        start: usize,
        values: &[T],
        largest: usize,
    ) {
        let is_quick = largest < 2 * vectors.bytes() && vectors.has_lookup();
        let head = if is_quick { values.len().min(start.wrapping_neg() % 8) } else { values.len() };
        let (chunks, tail) = values[head..].as_chunks::<64>();
        self.record(start, &values[..head]);
        self.record(start + values.len() - tail.len(), tail);
        for (byte, chunk) in ((start + head - self.first) / 8..).step_by(8).zip(chunks) {
            let mut small = [0u8; 64];
            (0..64).for_each(|at| small[at] = chunk[at].index() as u8);
            for value in 0..=largest {
                let mut is_equal = [0; 64];
                (0..64).for_each(|at| {
                    is_equal[at] = u8::from(small[at] == value as u8).wrapping_neg()
                });
                let word = self.rows[value * self.stride + byte..]
                    .first_chunk_mut()
                    .expect("a row has room");
                *word = vectors.top_bits(&is_equal).to_le_bytes();
            }
        }
    }

    /// The recorded heaps of the block at `start` that have `value`.
    #[inline(always)]
    pub fn heaps_with(&self, value: usize, start: usize) -> Lanes {
        let mut heaps = union(&self.rows, value * self.stride * 8 + start - self.first, &[0]);
        for (word, block) in heaps.iter_mut().zip(WHOLE_BLOCK) {
            *word &= block;
        }
        heaps
    }

    /// Those of `heaps`, in the block at `start`, for which no witness shows `value` to be an option.
    #[inline(always)]
    pub fn unwitnessed(&self, value: usize, start: usize, heaps: Lanes) -> Lanes {
        let (base, mut left) = (start - self.first - self.reach, heaps);
        for group in &self.lists[value] {
            if is_empty(&left) {
                break;
            }
            let shown = union(&self.rows, base + group.bit as usize, &group.bytes);
            for at in 0..WORDS {
                left[at] &= !shown[at];
            }
        }
        left
    }
}

/// The union of the blocks of bits that start `offsets` bytes after the bit `base`.
#[inline(always)]
fn union<const N: usize>(rows: &[u8], base: usize, offsets: &[u32; N]) -> Lanes {
    let (rows, shift) = (&rows[base / 8..], base % 8);
    let (mut words, last) =
        ([0; WORDS], rows.len().checked_sub(8 * WORDS).expect("a row has room to spare"));
    for &offset in offsets {
        assert!(offset as usize <= last);
        for (word, bytes) in
            words.iter_mut().zip(rows[offset as usize..][..8 * WORDS].as_chunks().0)
        {
            *word |= u64::from_le_bytes(*bytes);
        }
    }
    let mut lanes = [0; WORDS];
    for at in 0..WORDS {
        // The last word's top bits come round from the first, and belong to no heap.
        lanes[at] = words[at] >> shift | words[(at + 1) % WORDS] << 1 << (63 - shift);
    }
    lanes
}

/// For each value `v`, the distances `d` such that `v ^ g(n - d)` is an option of every later `n`.
fn distances_by_value<T: Item>(
    moves: &HeapMoves,
    values: &[T],
    bound: usize,
    reach: usize,
) -> Vec<Vec<u32>> {
    let mut distances = vec![Vec::new(); bound];
    for rule in moves.fixed().filter(|rule| rule.amount <= reach) {
        if matches!(rule.leaves, Leaves::One { .. }) {
            distances[0].push(rule.amount as u32);
        }
        let parts = rule.leaves.smaller_parts(values.len() - rule.amount);
        for part in parts.take_while(|part| part + rule.amount <= reach) {
            distances[values[part].index()].push((part + rule.amount) as u32);
        }
    }
    distances
}

#[inline(always)]
pub(super) fn is_empty(lanes: &Lanes) -> bool {
    lanes.iter().fold(0, |any, word| any | word) == 0
}
