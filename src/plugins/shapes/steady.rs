//! The inner loop of a sweep, for a stretch in which every set gains options at a steady pace.

use std::ops::Range;

use super::sets::{SetWords, Sets};
use super::sweep::StoredValue;

/// A cell's index, and what the next place adds to it.
#[derive(Clone, Copy, Default)]
pub(super) struct Cursor {
    pub index: usize,
    pub stride: usize,
}

/// A source's set at the present place, the sets that it goes round, and its new options.
#[derive(Clone, Default)]
pub(super) struct Line {
    pub set: usize,
    pub ring: Range<usize>,
    pub feeds: smallvec::SmallVec<[Cursor; 2]>,
}

/// Solves up to `count` places, and tells how many. It stops at a value that needs more room.
pub(super) fn solve<C: StoredValue>(
    lines: &mut [Line],
    own: Cursor,
    count: usize,
    cells: &mut [C],
    sets: &mut Sets,
) -> usize {
    let job = SteadyJob { own, count, cells, sets };
    if lines.iter().all(|line| line.feeds.is_empty() && line.ring.len() == 1) {
        return job.repeat(lines);
    }
    // With the number of lines known, their loops are written out and their state is in registers.
    match (lines.len(), lines.iter().all(|line| line.feeds.len() <= 1)) {
        (1, true) => job.run(Few::<1>::of(lines)),
        (2, true) => job.run(Few::<2>::of(lines)),
        (3, true) => job.run(Few::<3>::of(lines)),
        (4, true) => job.run(Few::<4>::of(lines)),
        _ => job.run(Many { sets: lines.iter().map(|line| line.set).collect(), lines }),
    }
}

/// The lines of a stretch.
trait Lines {
    /// Adds the present place's new options to the sets.
    fn feed<C: StoredValue>(&mut self, cells: &[C], sets: &mut SetWords);

    fn sets(&self) -> &[usize];

    fn next_place(&mut self);
}

/// Lines with at most one new option each.
struct Few<const N: usize> {
    sets: [usize; N],
    rings: [Range<usize>; N],
    feeds: [Option<Cursor>; N],
}

struct Many<'a> {
    sets: Vec<usize>,
    lines: &'a mut [Line],
}

impl Cursor {
    #[inline(always)]
    fn take(&mut self) -> usize {
        let index = self.index;
        self.index = index.wrapping_add(self.stride);
        index
    }
}

#[inline(always)]
fn go_round(set: &mut usize, ring: &Range<usize>) {
    *set = if *set + 1 == ring.end { ring.start } else { *set + 1 };
}

impl<const N: usize> Few<N> {
    fn of(lines: &[Line]) -> Self {
        Self {
            sets: std::array::from_fn(|at| lines[at].set),
            rings: std::array::from_fn(|at| lines[at].ring.clone()),
            feeds: std::array::from_fn(|at| lines[at].feeds.first().copied()),
        }
    }
}

impl<const N: usize> Lines for Few<N> {
    #[inline(always)]
    fn feed<C: StoredValue>(&mut self, cells: &[C], sets: &mut SetWords) {
        for (feed, &set) in self.feeds.iter_mut().zip(&self.sets) {
            if let Some(feed) = feed {
                sets.insert(set, cells[feed.take()].value());
            }
        }
    }

    #[inline(always)]
    fn sets(&self) -> &[usize] {
        &self.sets
    }

    #[inline(always)]
    fn next_place(&mut self) {
        for (set, ring) in self.sets.iter_mut().zip(&self.rings) {
            go_round(set, ring);
        }
    }
}

impl Lines for Many<'_> {
    #[inline(always)]
    fn feed<C: StoredValue>(&mut self, cells: &[C], sets: &mut SetWords) {
        for (line, &set) in self.lines.iter_mut().zip(&self.sets) {
            for feed in &mut line.feeds {
                sets.insert(set, cells[feed.take()].value());
            }
        }
    }

    #[inline(always)]
    fn sets(&self) -> &[usize] {
        &self.sets
    }

    #[inline(always)]
    fn next_place(&mut self) {
        for (set, line) in self.sets.iter_mut().zip(&*self.lines) {
            go_round(set, &line.ring);
        }
    }
}

struct SteadyJob<'a, C> {
    own: Cursor,
    count: usize,
    cells: &'a mut [C],
    sets: &'a mut Sets,
}

impl<C: StoredValue> SteadyJob<'_, C> {
    /// No set changes, so every place has one value.
    fn repeat(mut self, lines: &[Line]) -> usize {
        let sets: smallvec::SmallVec<[usize; 4]> = lines.iter().map(|line| line.set).collect();
        let Some(value) = C::below(self.sets.bits().least_absent(&sets, 0), self.sets.capacity())
        else {
            return 0;
        };
        match self.own {
            Cursor { index, stride: 1 } => self.cells[index..][..self.count].fill(value),
            _ => (0..self.count).for_each(|_| self.cells[self.own.take()] = value),
        }
        self.count
    }

    fn run(self, lines: impl Lines) -> usize {
        pulp::Arch::new().dispatch(RunningLine { job: self, lines })
    }
}

struct RunningLine<'a, C, L> {
    job: SteadyJob<'a, C>,
    lines: L,
}

impl<C: StoredValue, L: Lines> pulp::WithSimd for RunningLine<'_, C, L> {
    type Output = usize;

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, _: S) -> usize {
        let Self { job: SteadyJob { mut own, count, cells, sets }, mut lines } = self;
        let (capacity, mut bits) = (sets.capacity(), sets.bits());
        for done in 0..count {
            // A wide load must wait for a narrow store to its line, so the search comes first.
            let word = bits.open_word(lines.sets());
            lines.feed(cells, &mut bits);
            let Some(value) = C::below(bits.least_absent(lines.sets(), word * 64), capacity) else {
                return done;
            };
            cells[own.take()] = value;
            lines.next_place();
        }
        count
    }
}
