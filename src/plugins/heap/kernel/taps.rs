//! The common options of a heap `n`: each is `g(n - d) ^ r` for one of a fixed list of taps `(d, r)`.
//!
//! There is a tap for each rare part and for each move that does not split. It marks sixteen heaps
//! at a time, with one vector shift for each plane of 32 ranks.

use super::moves::{HeapMoves, Leaves};
use super::space::{ClassedValue, RARE, Space};
use crate::plugins::simd::{LANES, Vectors};

/// The code of a heap too small to be a part. No tap turns it into a rank.
pub(super) const VOID: ClassedValue = 0x4000;

/// The taps that echoes keep apart read only recent codes.
const FARTHEST_UNECHOED: usize = 8 * LANES;

/// For each plane and heap, which of the plane's ranks are options.
pub(super) type RankMarks<const PLANES: usize> = [[u32; LANES]; PLANES];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Tap {
    distance: usize,
    code: u32,
}

#[derive(Debug, Default)]
pub(super) struct Taps {
    /// By ascending distance.
    sorted: Vec<Tap>,
    /// The amounts that splitting moves take, less those that an echo covers.
    amounts: Vec<usize>,
    /// Taking `k` more before a split gives the options that `sorted` gave `k` heaps earlier.
    echoes: Vec<usize>,
    /// The moves that do not split, if echoes keep them out of `sorted`.
    unechoed: Vec<Tap>,
    least_part: usize,
}

impl Taps {
    /// The taps of the moves that do not split.
    pub fn new(moves: &HeapMoves, space: Space) -> Self {
        let takes = moves.fixed().filter(|rule| matches!(rule.leaves, Leaves::One { .. }));
        let mut sorted: Vec<_> = takes
            .map(|rule| Tap {
                distance: rule.amount,
                code: if space.swaps_over(rule.amount) { RARE.into() } else { 0 },
            })
            .collect();
        let mut amounts: Vec<_> = moves.splits().map(|rule| rule.amount).collect();
        amounts.dedup();
        let (mut echoes, mut unechoed) = (Vec::new(), Vec::new());
        if let [least, .., most] = amounts[..]
            && most - least <= LANES
            && sorted.len() <= LANES
            && sorted.iter().all(|tap| tap.distance <= FARTHEST_UNECHOED)
        {
            echoes = amounts.drain(1..).map(|amount| amount - least).collect();
            unechoed = std::mem::take(&mut sorted);
        }
        let least_part = moves.splits().map(|rule| rule.leaves.least_rest() / 2).max().unwrap_or(1);
        Self { sorted, amounts, echoes, unechoed, least_part }
    }

    /// The taps of a subtraction game whose moves leave at least `floor`. The amounts ascend.
    pub fn of_amounts(amounts: &[usize], floor: usize) -> Self {
        let sorted = amounts.iter().map(|&distance| Tap { distance, code: 0 }).collect();
        Self { sorted, least_part: floor, ..Self::default() }
    }

    /// Adds the splits that have one of these rare heaps, given with its rank, as a part.
    pub fn add(&mut self, rare: impl Iterator<Item = (usize, usize)>) {
        for (part, rank) in rare.filter(|&(part, _)| part >= self.least_part) {
            let tap = |amount| Tap { distance: part + amount, code: rank as u32 };
            self.sorted.extend(self.amounts.iter().map(tap));
        }
        self.sorted.sort();
        self.sorted.dedup();
    }

    /// The taps whose distance is at least `least` and below `end`.
    pub fn between(&self, least: usize, end: usize) -> &[Tap] {
        let below = |distance| self.sorted.partition_point(|tap| tap.distance < distance);
        &self.sorted[below(least)..below(end)]
    }

    pub fn echoes(&self) -> &[usize] {
        &self.echoes
    }

    pub fn unechoed(&self) -> &[Tap] {
        &self.unechoed
    }

    pub fn least_part(&self) -> usize {
        self.least_part
    }

    /// How many codes must be at hand before a heap.
    pub fn reach(&self) -> usize {
        let furthest = |taps: &[Tap]| taps.last().map_or(0, |tap| tap.distance);
        furthest(&self.sorted).max(furthest(&self.unechoed)).max(LANES) + LANES
    }

    /// How far before heap 0 the taps of a new rare heap reach.
    pub fn overhang(&self) -> usize {
        self.amounts.last().unwrap_or(&0) + LANES
    }

    pub fn len(&self) -> usize {
        self.sorted.len()
    }

    pub fn bytes(&self) -> usize {
        self.sorted.capacity() * size_of::<Tap>()
    }

    /// The least rank that is no option of the heap after `older` and then `codes`, or `ranks` if
    /// all are.
    #[cold]
    pub fn least_missing(
        &self,
        older: &[ClassedValue],
        codes: &[ClassedValue],
        ranks: usize,
    ) -> usize {
        let mut is_option = vec![false; ranks + 1];
        let mut mark = |delay: usize, taps: &[Tap]| {
            let end = codes.len() - delay;
            let (near, far) = taps.split_at(taps.partition_point(|tap| tap.distance <= end));
            for (taps, codes, end) in [(near, codes, end), (far, older, older.len() + end)] {
                for tap in taps {
                    is_option
                        [(usize::from(codes[end - tap.distance]) ^ tap.code as usize).min(ranks)] =
                        true;
                }
            }
        };
        mark(0, &self.unechoed);
        [0].iter().chain(&self.echoes).for_each(|&delay| mark(delay, &self.sorted));
        is_option.iter().position(|&is_option| !is_option).unwrap_or(ranks)
    }
}

/// Taps that are nearer than [`LANES`], the nearest last, since it waits for the heap just before.
pub(super) struct NearTaps(Vec<(u8, ClassedValue)>);

impl NearTaps {
    pub fn new(taps: &[Tap]) -> Self {
        Self(
            taps.iter()
                .rev()
                .map(|tap| ((LANES - tap.distance) as u8, tap.code as ClassedValue))
                .collect(),
        )
    }
}

impl Tap {
    /// The codes that it reads for the heaps from `at` on.
    #[inline(always)]
    fn sources(self, codes: &[ClassedValue], at: usize) -> &[ClassedValue; LANES] {
        let first = at.wrapping_sub(self.distance);
        assert!(first < codes.len().saturating_sub(LANES - 1));
        codes[first..].first_chunk().expect("it was just checked")
    }

    /// The rank that it gives to the heap after `codes`, or far more than any if that is not common.
    #[inline(always)]
    fn rank(self, codes: &[ClassedValue]) -> u32 {
        u32::from(codes[codes.len() - self.distance]) ^ self.code
    }
}

/// Adds the options that `taps`, none nearer than [`LANES`], give to the heaps from `at` on.
#[inline(always)]
pub(super) fn mark<const PLANES: usize, V: Vectors>(
    vectors: V,
    marks: &RankMarks<PLANES>,
    codes: &[ClassedValue],
    at: usize,
    taps: &[Tap],
) -> RankMarks<PLANES> {
    let mut planes = [vectors.load([0; LANES]); PLANES];
    for (plane, &words) in planes.iter_mut().zip(marks) {
        *plane = vectors.load(words);
    }
    // Two taps a turn let one instruction unite three vectors.
    let (pairs, odd) = taps.as_chunks();
    for tap in odd {
        let ranks = vectors.widen(tap.sources(codes, at), tap.code);
        for (plane, first) in planes.iter_mut().zip((0..).step_by(32)) {
            *plane = vectors.mark(*plane, ranks, first);
        }
    }
    for [one, other] in pairs {
        let sources = [one.sources(codes, at), other.sources(codes, at)];
        let (one, other) =
            (vectors.widen(sources[0], one.code), vectors.widen(sources[1], other.code));
        for (plane, first) in planes.iter_mut().zip((0..).step_by(32)) {
            *plane = vectors.mark(vectors.mark(*plane, one, first), other, first);
        }
    }
    let mut marks = [[0; LANES]; PLANES];
    for (words, plane) in marks.iter_mut().zip(planes) {
        *words = vectors.store(plane);
    }
    marks
}

/// The ranks, within the planes, that are options of one heap. Each word holds two planes, so
/// the second half of the words is never touched.
#[derive(Clone, Copy)]
pub(super) struct OptionRanks<const PLANES: usize>([u64; PLANES]);

impl<const PLANES: usize> OptionRanks<PLANES> {
    pub const NONE: Self = Self([0; PLANES]);
    const WORDS: usize = PLANES.div_ceil(2);

    #[inline(always)]
    pub fn of_lane(marks: &RankMarks<PLANES>, lane: usize) -> Self {
        let mut words = [0; PLANES];
        for (plane, marks) in marks.iter().enumerate() {
            words[plane / 2] |= u64::from(marks[lane]) << (32 * (plane % 2));
        }
        Self(words)
    }

    /// Adds the options that `taps` give to the heap after `codes`.
    #[inline(always)]
    pub fn with(mut self, codes: &[ClassedValue], taps: &[Tap]) -> Self {
        taps.iter().for_each(|tap| self.insert(tap.rank(codes)));
        self
    }

    /// The same for near taps, and the last codes.
    #[inline(always)]
    pub fn with_near(mut self, codes: &[ClassedValue; LANES], taps: &NearTaps) -> Self {
        for &(place, code) in &taps.0 {
            self.insert((codes[usize::from(place) % LANES] ^ code).into());
        }
        self
    }

    #[inline(always)]
    fn insert(&mut self, rank: u32) {
        for (at, word) in self.0[..Self::WORDS].iter_mut().enumerate() {
            *word |= u64::from(rank / 64 == at as u32) << (rank % 64);
        }
    }

    #[inline(always)]
    pub fn union(mut self, other: &Self) -> Self {
        for (word, more) in self.0[..Self::WORDS].iter_mut().zip(&other.0) {
            *word |= more;
        }
        self
    }

    #[inline(always)]
    pub fn least_missing(self) -> Option<usize> {
        let mut least = 0;
        for word in self.0[..Self::WORDS].iter().rev() {
            least = word.trailing_ones() as usize
                + std::hint::select_unpredictable(*word == !0, least, 0);
        }
        (least < 32 * PLANES).then_some(least)
    }
}
