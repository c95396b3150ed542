//! The inner loop of a sweep, for a stretch in which every set gains options at a steady pace.

use smallvec::SmallVec;

use super::cells::StoredValue;
use super::sets::Sets;

/// An index, and what the next place adds to it.
#[derive(Clone, Copy, Default)]
pub(super) struct Cursor {
    pub index: usize,
    pub stride: usize,
}

impl Cursor {
    #[inline(always)]
    fn take(&mut self) -> usize {
        let index = self.index;
        self.index = index.wrapping_add(self.stride);
        index
    }

    fn skip(&mut self, places: usize) {
        self.index = self.index.wrapping_add(self.stride.wrapping_mul(places));
    }
}

/// What happens at each place of a stretch.
#[derive(Default)]
pub(super) struct SteadyStretch {
    /// The cell of the place.
    pub own: Cursor,
    /// The sets of its options' values.
    pub sets: SmallVec<[Cursor; 4]>,
    /// For each new option, its set and its cell.
    pub feeds: SmallVec<[(Cursor, Cursor); 4]>,
}

impl SteadyStretch {
    /// Solves up to `count` places, and tells how many. It stops at a value that needs more room.
    pub fn solve<C: StoredValue>(&self, count: usize, cells: &mut [C], sets: &mut Sets) -> usize {
        let job = SteadyJob { own: self.own, count, cells, sets };
        let current: SmallVec<[_; 4]> = self.sets.iter().map(|set| set.index).collect();
        if self.sets.iter().all(|set| set.stride == 0) {
            return job.accumulate(&current, &mut self.feeds.clone());
        }
        // With the numbers of sets and feeds known, their state stays in registers.
        match (&self.sets[..], &self.feeds[..]) {
            (&[a, b], []) => job.run([a.index, b.index], [a, b], []),
            (&[a, b], &[x, y]) => job.run([a.index, b.index], [a, b], [x, y]),
            (&[a, b, c], &[x, y, z]) => job.run([a.index, b.index, c.index], [a, b, c], [x, y, z]),
            _ => job.run(current, &self.sets[..], self.feeds.clone()),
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
    /// Every place has the same sets, so the value changes only when it becomes an option.
    fn accumulate(self, current: &[usize], feeds: &mut [(Cursor, Cursor)]) -> usize {
        let Self { mut own, count, cells, sets } = self;
        let (capacity, mut bits) = (sets.capacity(), sets.bits());
        let Some(mut value) = C::below(bits.mex(current), capacity) else { return 0 };
        if feeds.is_empty() && own.stride == 1 {
            cells[own.index..][..count].fill(value);
            return count;
        }
        let mut done = 0;
        while done < count {
            let mut is_new = false;
            for (set, cell) in &mut *feeds {
                let option = cells[cell.take()].value();
                is_new |= bits.insert(set.index, option);
                if option == value.value() {
                    let Some(next) = C::below(bits.least_absent(current, option), capacity) else {
                        return done;
                    };
                    value = next;
                }
            }
            cells[own.take()] = value;
            done += 1;
            if let ([(set, feed)], false) = (&mut *feeds, is_new) {
                let repeats =
                    repeat(cells, [own, *feed], count - done, bits.first_word(set.index), value);
                own.skip(repeats);
                feed.skip(repeats);
                done += repeats;
            }
        }
        count
    }

    #[inline(never)]
    fn run(
        self,
        mut current: impl AsMut<[usize]>,
        paces: impl AsRef<[Cursor]>,
        mut feeds: impl AsMut<[(Cursor, Cursor)]>,
    ) -> usize {
        let Self { mut own, count, cells, sets } = self;
        let (capacity, mut bits, current) = (sets.capacity(), sets.bits(), current.as_mut());
        for done in 0..count {
            for (set, cell) in feeds.as_mut() {
                bits.insert(set.take(), cells[cell.take()].value());
            }
            let Some(value) = C::below(bits.mex(current), capacity) else { return done };
            cells[own.take()] = value;
            current.iter_mut().zip(paces.as_ref()).for_each(|(set, pace)| *set += pace.stride);
        }
        count
    }
}

/// Gives up to `most` places this value, as long as each new option has one of the `known` values
/// below 64. Tells how many.
#[inline(never)]
fn repeat<C: StoredValue>(
    cells: &mut [C],
    [mut own, mut feed]: [Cursor; 2],
    most: usize,
    known: u64,
    value: C,
) -> usize {
    for done in 0..most {
        let option = cells[feed.take()].value();
        if option >= 64 || known >> option & 1 == 0 {
            return done;
        }
        cells[own.take()] = value;
    }
    most
}
