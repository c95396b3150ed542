//! Strikes the values of heaps' splits out of windows of candidates.
//!
//! Most splits repeat a value that is already struck. A vector look-up in the window picks out
//! those that do not, and only they are handled one at a time. Neighbouring heaps read nearly the
//! same values, so they take turns at one tile of splits while it is in the cache.

use std::ops::Range;

use super::item::{Item, parts_of};
use crate::plugins::simd::{Simd, Vectors, WINDOW, WindowSet, with_vectors};

/// The splits that are looked up at once.
const CHUNK: usize = 64;

/// A window is brought up to date after each tile. The first splits are mostly new, so the tiles
/// start small.
const FIRST_TILE: usize = 4 * CHUNK;
const LARGEST_TILE: usize = 64 * CHUNK;

/// The values from `first` on that may yet be missing from a heap's options.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(super) struct Candidates {
    /// The candidates at the last [`update`](Self::update).
    set: WindowSet,
    /// A byte for each value, so that striking one waits for nothing, and a last byte that takes
    /// the strikes beyond the window.
    open: [u8; WINDOW + 1],
    /// A multiple of [`WINDOW`].
    first: usize,
    /// No later byte of `open` was ever set.
    length: usize,
}

/// The splits of `rest` whose smaller part is below `end`, and the window that they strike.
pub(super) struct SplitTask<'a> {
    pub window: &'a mut Candidates,
    pub rest: usize,
    pub end: usize,
}

impl Candidates {
    /// The values of the window around `least` that are at least that, and below `bound`.
    #[inline]
    pub fn new(least: usize, bound: usize) -> Self {
        let first = least / WINDOW * WINDOW;
        let mut window =
            Self { set: [0; _], open: [0; _], first, length: WINDOW.min(bound - first) };
        window.open[least - first..window.length].fill(u8::MAX);
        window
    }

    pub fn range(&self) -> Range<usize> {
        self.first..self.first + WINDOW
    }

    pub fn least(&self) -> Option<usize> {
        let words = self.open.as_chunks().0.iter().map(|&bytes| u128::from_le_bytes(bytes));
        let (at, word) = words.enumerate().find(|&(_, word)| word != 0)?;
        Some(self.first + 16 * at + word.trailing_zeros() as usize / 8)
    }

    #[inline(always)]
    pub fn strike(&mut self, value: usize) {
        self.open[(value ^ self.first).min(WINDOW)] = 0;
    }

    /// Brings `set` up to date, and tells whether any candidate is left.
    #[inline(always)]
    fn update(&mut self, vectors: impl Vectors) -> bool {
        let (used, mut any) = (self.open.as_chunks().0.iter().take(self.length.div_ceil(CHUNK)), 0);
        for (bits, bytes) in self.set.as_chunks_mut().0.iter_mut().zip(used) {
            let word = vectors.top_bits(bytes);
            (*bits, any) = (word.to_le_bytes(), any | word);
        }
        any != 0
    }

    /// Strikes the XORs of `count` values of `small` and as many of `large`, after its first `skipped`.
    #[inline(always)]
    fn sift(
        &mut self,
        vectors: impl Vectors,
        [small, large, hits]: &mut [BytePlanes; 3],
        skipped: usize,
        count: usize,
    ) {
        let (set, number, whole) = (self.set, (self.first / WINDOW * 8) as u8, count / CHUNK);
        let (mut found, [hit_bytes, hit_bits]) = (0, &mut hits.0);
        let (hit_bytes, hit_bits) =
            (&mut hit_bytes[..LARGEST_TILE + CHUNK], &mut hit_bits[..LARGEST_TILE + CHUNK]);
        macro_rules! pick {
            ($from:expr, $chunks:expr, $wanted:expr) => {
                for (small, large) in
                    small.chunks($from, $chunks).zip(large.chunks(skipped + $from, $chunks))
                {
                    let (bytes, bits) = (xor(small.0, large.0, 0), xor(small.1, large.1, number));
                    let new = vectors.members(&set, self.length, &bytes, &bits) & $wanted;
                    let room = [&mut *hit_bytes, hit_bits].map(|hits| {
                        hits[found % LARGEST_TILE..]
                            .first_chunk_mut()
                            .expect("it has a chunk to spare")
                    });
                    vectors.compress([&bytes, &bits], new, room);
                    found += new.count_ones() as usize;
                }
            };
        }
        pick!(0, whole, u64::MAX);
        pick!(whole * CHUNK, count.div_ceil(CHUNK) - whole, (1 << (count % CHUNK)) - 1);
        // The last group is filled up with repeats.
        let (last_byte, last_bit) =
            (hit_bytes[found.saturating_sub(1)], hit_bits[found.saturating_sub(1)]);
        hit_bytes[found..][..8].fill(last_byte);
        hit_bits[found..][..8].fill(last_bit);
        let groups = hit_bytes.as_chunks::<8>().0.iter().zip(hit_bits.as_chunks::<8>().0);
        for (bytes, bits) in groups.take(found.div_ceil(8)) {
            let (bytes, bits) = (u64::from_le_bytes(*bytes), u64::from_le_bytes(*bits));
            for shift in [0, 8] {
                const EVEN: u64 = 0x00ff_00ff_00ff_00ff;
                let places = (bytes >> shift & EVEN) << 3 | bits >> shift & EVEN;
                (0..4).for_each(|at| self.open[(places >> (16 * at)) as usize % WINDOW] = 0);
            }
        }
    }

    /// The same where two bytes do not tell a value: they only pick the splits to be looked at.
    #[inline(always)]
    fn sift_roughly(
        &mut self,
        vectors: impl Vectors,
        [small, large, _]: &mut [BytePlanes; 3],
        skipped: usize,
        count: usize,
        value: impl Fn(usize) -> usize,
    ) {
        let (set, number, chunks) =
            (self.set, (self.first / WINDOW * 8) as u8, count.div_ceil(CHUNK));
        for (first, (small, large)) in
            (0..).step_by(CHUNK).zip(small.chunks(0, chunks).zip(large.chunks(skipped, chunks)))
        {
            let mut new = vectors.members(
                &set,
                self.length,
                &xor(small.0, large.0, 0),
                &xor(small.1, large.1, number),
            );
            while new != 0 && first + (new.trailing_zeros() as usize) < count {
                self.strike(value(first + new.trailing_zeros() as usize));
                new &= new - 1;
            }
        }
    }
}

/// Values in two bytes each, so that a vector takes [`CHUNK`] of them. The first says which byte of
/// a window's set has the value. The second has the bit, below five bits of the window's number.
struct BytePlanes([Vec<u8>; 2]);

/// Values below this are told by their two bytes.
const EXACT_BELOW: usize = WINDOW << 5;

impl BytePlanes {
    fn new(room: usize) -> Self {
        Self([vec![0; room + 3 * CHUNK], vec![0; room + 3 * CHUNK]])
    }

    /// Each plane from the start of a cache line on.
    #[inline(always)]
    fn aligned(&mut self) -> [&mut [u8]; 2] {
        let [bytes, bits] = &mut self.0;
        let starts =
            (bytes.as_ptr().align_offset(CHUNK) % CHUNK, bits.as_ptr().align_offset(CHUNK) % CHUNK);
        [&mut bytes[starts.0..], &mut bits[starts.1..]]
    }

    #[inline(always)]
    fn fill<T: Item>(&mut self, values: impl Iterator<Item = T>) {
        let [bytes, bits] = self.aligned();
        for ((byte, bit), value) in bytes.iter_mut().zip(bits).zip(values) {
            let value = value.index() as u16;
            (*byte, *bit) = ((value >> 3 & 127) as u8, (value & 7 | value >> 10 << 3) as u8);
        }
    }

    #[inline(always)]
    fn chunks(
        &mut self,
        from: usize,
        count: usize,
    ) -> impl Iterator<Item = (&[u8; CHUNK], &[u8; CHUNK])> {
        let [bytes, bits] = self.aligned();
        bytes[from..].as_chunks().0[..count].iter().zip(&bits[from..].as_chunks().0[..count])
    }
}

#[inline(always)]
fn xor(one: &[u8; CHUNK], other: &[u8; CHUNK], third: u8) -> [u8; CHUNK] {
    let mut sum = [0; CHUNK];
    for at in 0..CHUNK {
        sum[at] = one[at] ^ other[at] ^ third;
    }
    sum
}

/// Does the tasks, with the smaller parts from `start` on. All values are below `bound`. Gives how
/// many splits it tried.
pub(super) fn strike_splits<T: Item>(
    simd: Simd,
    values: &[T],
    bound: usize,
    start: usize,
    tasks: &mut [SplitTask],
) -> usize {
    let end = tasks.iter().map(|task| task.end).fold(start, usize::max);
    if end - start < CHUNK || !with_vectors!(simd, vectors => vectors.has_lookup()) {
        for SplitTask { window, rest, end } in &mut *tasks {
            let (small, large) = parts_of(values, *rest, start..*end);
            small
                .iter()
                .zip(large.iter().rev())
                .for_each(|(&a, &b)| window.strike((a ^ b).index()));
        }
        return (end - start) * tasks.len();
    }
    let rests = tasks.iter().map(|task| task.rest);
    let (least_rest, most_rest) =
        (rests.clone().fold(usize::MAX, usize::min), rests.fold(0, usize::max));
    let room = LARGEST_TILE.min(end - start) + most_rest - least_rest;
    let mut planes = [room, room, LARGEST_TILE].map(BytePlanes::new);
    with_vectors!(simd, vectors => {
        let (mut from, mut tried) = (start, 0);
        while from < end {
            let (to, before) = (end.min(from + (from - start).clamp(FIRST_TILE, LARGEST_TILE)), tried);
            planes[0].fill(values[from..to].iter().copied());
            planes[1].fill(values[(least_rest + 1).saturating_sub(to)..=most_rest - from].iter().rev().copied());
            // A wide load waits for the narrow stores before it, so each step is taken for all.
            for task in &mut *tasks {
                task.end = if task.window.update(vectors) { task.end } else { 0 };
            }
            for SplitTask { window, rest, end } in tasks.iter_mut().filter(|task| task.end > from) {
                let (skipped, count) = (most_rest - *rest, to.min(*end) - from);
                if size_of::<T>() == 1 || bound <= EXACT_BELOW {
                    window.sift(vectors, &mut planes, skipped, count);
                } else {
                    let value = |at: usize| (values[from + at] ^ values[*rest - from - at]).index();
                    window.sift_roughly(vectors, &mut planes, skipped, count, value);
                }
                tried += count;
            }
            from = if tried > before { to } else { end };
        }
        tried
    })
}
