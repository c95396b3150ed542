//! Cram for the search. Four visits in five end at an option whose value is in the table, so the
//! options are split, turned and looked up a batch at a time.

use super::layout::{BitLayout, Boards, each, has_any};
use super::table::{WordTable, hash_of};
use crate::budget::Budget;
use crate::engine::search::{MoveListing, SearchSpace, ValueBounds, Wanted, search};
use crate::error::{Error, Result};
use crate::game::Nimber;
use crate::plugins::simd::{Simd, with_vectors};

/// A board of 8 by 8 has 112 moves. Each region that a move leaves touches one of its six sides.
const MOST_MOVES: usize = 128;
const MOST_PARTS: usize = 6;

/// The price in counted work of a visit.
const STEPS_PER_VISIT: u64 = 600;

/// A position is one connected region, as [`BitLayout::least_images`] gives it.
pub(super) struct CramSpace {
    layout: BitLayout,
    /// One more than each value, which is at most the number of moves.
    values: WordTable,
    /// Which of the first eight values are ruled out.
    ruled_out: WordTable,
    simd: Simd,
    budget: Budget,
    /// Whether the tables may hold what other threads found, which differs from run to run.
    is_by_chance: bool,
}

/// A word for each move.
type ByMove = [u64; MOST_MOVES];

/// The moves of the position in hand.
#[repr(align(64))]
pub(super) struct CramMoves {
    dominoes: ByMove,
    /// The sum of the solved parts.
    solved: ByMove,
    /// The others, with zeros among them. A move has been given as many as `rounds` says.
    parts: [ByMove; MOST_PARTS],
    rounds: ByMove,
    /// The largest of them, and how many they are.
    largest: ByMove,
    unsolved: ByMove,
}

#[inline(always)]
fn batch<const N: usize>(words: &mut ByMove, first: usize) -> &mut Boards<N> {
    words[first..].first_chunk_mut().expect("there is room for a batch after the last move")
}

impl CramSpace {
    pub fn new(width: usize, simd: Simd, budget: &Budget) -> Result<Self> {
        let (values, ruled_out) = (WordTable::new(budget)?, WordTable::new(budget)?);
        Ok(Self {
            layout: BitLayout::new(width as u32),
            values,
            ruled_out,
            simd,
            budget: budget.clone(),
            is_by_chance: false,
        })
    }

    pub fn width(&self) -> usize {
        self.layout.width as usize
    }

    /// The answer for one connected region, given by each square's row and column.
    pub fn answer(&mut self, squares: &[(usize, usize)], wanted: Wanted) -> Result<Nimber> {
        // Counted work must cost the same on every run, so it starts from what counted work found.
        if self.is_by_chance && self.budget.is_counting() {
            self.values.clear();
            self.ruled_out.clear();
        }
        self.is_by_chance = !self.budget.is_counting();
        let region =
            squares.iter().fold(0, |all, (row, column)| all | 1 << (row * self.width() + column));
        let (key, budget) = (self.layout.least_images(&[region])[0], self.budget.clone());
        search(self, &key, wanted, &budget)
    }

    /// Makes a batch of the `count` moves from `first` on, and gives a bit for each small value of one that is solved.
    #[inline(always)]
    fn look_up<const N: usize>(
        &self,
        free: u64,
        moves: &mut CramMoves,
        first: usize,
        count: usize,
    ) -> u64 {
        let (layout, dominoes) = (&self.layout, *batch::<N>(&mut moves.dominoes, first));
        let (mut left, mut solved) = ([0; N], [0; N]);
        for at in 0..N {
            (left[at], solved[at]) =
                layout.simplified(if at < count { free ^ dominoes[at] } else { 0 });
        }
        let (mut largest, mut unsolved) = ([0u64; N], [0; N]);
        let mut rounds = 0;
        while has_any(&left) {
            let regions = layout.first_regions(&left);
            left = each::<N>(|at| left[at] ^ regions[at]);
            let keys = layout.least_images(&regions);
            let facts = self.values.get_all(&keys);
            let parts = each::<N>(|at| if facts[at] == 0 { keys[at] } else { 0 });
            solved = each::<N>(|at| solved[at] ^ facts[at].saturating_sub(1));
            unsolved = each::<N>(|at| unsolved[at] + u64::from(parts[at] != 0));
            largest = each::<N>(|at| {
                if parts[at].count_ones() > largest[at].count_ones() {
                    parts[at]
                } else {
                    largest[at]
                }
            });
            *batch(&mut moves.parts[rounds], first) = parts;
            rounds += 1;
        }
        *batch(&mut moves.solved, first) = solved;
        *batch(&mut moves.rounds, first) = [rounds as u64; N];
        *batch(&mut moves.largest, first) = largest;
        *batch(&mut moves.unsolved, first) = unsolved;
        let found = each::<N>(|at| {
            u64::from((at < count) & (unsolved[at] == 0) & (solved[at] < 64)) << (solved[at] % 64)
        });
        found.iter().fold(0, |all, value| all | value)
    }

    /// Moves that cut the board into small pieces come first, and those that lead to such cuts: near
    /// its middle, and across its length. An option of which much is ruled out is soon settled. The
    /// weights were fitted to the visits on boards of 30 to 40 squares.
    #[inline(always)]
    fn ranks<const N: usize>(&self, free: u64, moves: &mut CramMoves, first: usize) -> Boards<N> {
        let (dominoes, solved) =
            (*batch::<N>(&mut moves.dominoes, first), *batch::<N>(&mut moves.solved, first));
        let largest = *batch::<N>(&mut moves.largest, first);
        let (layout, stride) = (&self.layout, u64::from(self.layout.width & 15));
        let last_column = u64::from(layout.columns(free).ilog2());
        let last_row = layout.row_of(free.ilog2().into());
        let per_column = [2, 2, 2, 14, 24][last_column.min(4) as usize];
        let [per_link, per_end, if_unknown] = if stride <= 4 { [6, 0, 20] } else { [0, 8, 0] };
        let known = self.ruled_out.get_all(&largest);
        let count = |bits: u64| u64::from(bits.count_ones());
        each::<N>(|at| {
            let (domino, largest) = (dominoes[at], largest[at]);
            let [first, last] =
                [domino & domino.wrapping_neg(), domino].map(|bits| u64::from((bits | 1).ilog2()));
            let rows = layout.row_of(first) + layout.row_of(last);
            let across = (first + last - rows * stride).abs_diff(last_column) & 63;
            let [left, _, up, _] = layout.shifts(largest);
            let size = 30 * count(largest) + per_link * count(largest & up)
                - per_link * count(largest & left)
                - per_end * count(layout.ends(largest));
            let doubt = if_unknown * u64::from(known[at] == 0)
                + 12 * (8 - count(known[at]))
                + 16 * solved[at].min(3);
            size + 8 * rows.abs_diff(last_row) + per_column * across + doubt
        })
    }

    #[inline(always)]
    fn list_moves<const N: usize>(
        &self,
        moves: &mut CramMoves,
        free: u64,
        listing: MoveListing<u64>,
    ) -> Result<()> {
        let MoveListing { goal, ruled_out, lists, .. } = listing;
        let [left, _, up, _] = self.layout.shifts(free);
        let mut count = 0;
        for (mut starts, domino) in [(free & left, 3u64), (free & up, 1 | 1 << self.layout.width)] {
            let end = count + starts.count_ones() as usize;
            // A few needless turns cost less than a wrong branch.
            while count < end {
                for own in &mut moves.dominoes[count..][..N] {
                    *own = (starts & starts.wrapping_neg()).wrapping_mul(domino);
                    starts &= starts.wrapping_sub(1);
                }
                count += N;
            }
            count = end;
        }
        for first in (0..count).step_by(N) {
            ruled_out.insert_small(self.look_up::<N>(free, moves, first, count - first));
            if ruled_out.settles(goal) {
                return Ok(());
            }
        }

        let mut ranks = [u32::MAX; MOST_MOVES];
        for first in (0..count).step_by(N) {
            let own = self.ranks::<N>(free, moves, first);
            let (unsolved, solved) =
                (batch::<N>(&mut moves.unsolved, first), batch::<N>(&mut moves.solved, first));
            for (at, rank) in ranks[first..][..N].iter_mut().enumerate() {
                let is_pending = (unsolved[at] > 0) | (solved[at] >= 64);
                *rank = if is_pending {
                    (own[at] as usize * MOST_MOVES + first + at) as u32
                } else {
                    u32::MAX
                };
            }
        }
        // A move's place is the number of lower ranks, which takes no branch to count.
        let mut places = [0u32; MOST_MOVES];
        for (places, own) in places
            .as_chunks_mut::<16>()
            .0
            .iter_mut()
            .zip(ranks.as_chunks::<16>().0)
            .take(count.div_ceil(16))
        {
            let mut lower = [0; 16];
            for &other in &ranks[..count] {
                (0..16).for_each(|at| lower[at] += u32::from(other < own[at]));
            }
            *places = lower;
        }
        let (mut order, mut pending) = ([0u8; MOST_MOVES], 0);
        for number in 0..count {
            order[places[number] as usize % MOST_MOVES] = number as u8;
            pending += usize::from(ranks[number] != u32::MAX);
        }
        for number in order[..pending].iter().map(|&number| usize::from(number)) {
            let (first, solved) = (lists.parts.len(), moves.solved[number] as u32);
            if moves.unsolved[number] == 1 {
                lists.push_part(moves.largest[number])?;
            } else {
                let parts =
                    moves.parts[..moves.rounds[number] as usize].iter().map(|parts| parts[number]);
                parts.filter(|&part| part != 0).try_for_each(|part| lists.push_part(part))?;
                lists.parts[first..].sort_unstable_by_key(|part| part.count_ones());
                lists.cancel_twins(first);
            }
            if lists.parts.len() == first {
                ruled_out.insert(solved);
            } else {
                lists.push_option(0, first, solved)?;
            }
        }
        Ok(())
    }
}

impl SearchSpace for CramSpace {
    type Key = u64;
    type Scratch = Box<CramMoves>;

    fn scratch(&self, _: bool) -> Box<CramMoves> {
        let [dominoes, solved, rounds, largest, unsolved, parts @ ..] =
            [[0; MOST_MOVES]; 5 + MOST_PARTS];
        Box::new(CramMoves { dominoes, solved, parts, rounds, largest, unsolved })
    }

    #[inline]
    fn hash(&self, &board: &u64) -> u64 {
        hash_of(board)
    }

    #[inline]
    fn get(&self, hash: u64, _: &u64) -> ValueBounds {
        let (value, values) = (self.values.get(hash), u32::from(self.ruled_out.get(hash)));
        let least = value.checked_sub(1).map_or(values.trailing_ones(), u32::from);
        ValueBounds {
            least,
            ruled_out: values.unbounded_shr(least + 1) as u16,
            exact: value > 0,
            cost: 0,
        }
    }

    #[inline]
    fn put(&self, _: &mut Box<CramMoves>, hash: u64, _: u64, facts: ValueBounds) {
        if facts.exact {
            self.values.put(hash, facts.least as u8 + 1, facts.cost);
        } else {
            let values = !u32::MAX.unbounded_shl(facts.least)
                | u32::from(facts.ruled_out).unbounded_shl(facts.least + 1);
            self.ruled_out.put(hash, values as u8, facts.cost);
        }
    }

    fn list(
        &self,
        moves: &mut Box<CramMoves>,
        &free: &u64,
        listing: MoveListing<u64>,
    ) -> Result<()> {
        self.budget.spend(STEPS_PER_VISIT)?;
        // Two vectors make a batch.
        with_vectors!(self.simd, vectors => match vectors.bytes() {
            64 => self.list_moves::<16>(moves, free, listing),
            32 => self.list_moves::<8>(moves, free, listing),
            _ => self.list_moves::<4>(moves, free, listing),
        })
    }

    #[inline]
    fn is_crowded(&self) -> bool {
        self.values.is_crowded() | self.ruled_out.is_crowded()
    }

    fn make_room(&mut self, may_grow: bool) -> Result<()> {
        let tables =
            [&mut self.values, &mut self.ruled_out].into_iter().filter(|table| table.is_crowded());
        tables.into_iter().try_for_each(|table| table.make_room(may_grow, &self.budget))
    }

    /// The stacks are short, and the tables leave room for them.
    fn shrink(&mut self) -> Result<bool> {
        Ok(false)
    }

    fn cycle_error(&self, _: &[&u64]) -> Error {
        unreachable!("every move covers two squares")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{GraphEngine, valuation::Normal};
    use crate::game::{Flow, Game, Sink};

    /// Cram on a list of squares, with no splits and no symmetry.
    struct Plain;

    impl Game for Plain {
        type Position = Vec<(usize, usize)>;

        fn moves(&self, free: &Self::Position, sink: &mut impl Sink<Self::Position>) -> Flow {
            let dominoes =
                free.iter().flat_map(|&(i, j)| [(i + 1, j), (i, j + 1)].map(|to| [(i, j), to]));
            dominoes.filter(|domino| free.contains(&domino[1])).try_for_each(|domino| {
                sink.to(free.iter().copied().filter(|square| !domino.contains(square)).collect())
            })
        }
    }

    /// Grows random regions anywhere in each layout, up to its very edges.
    #[test]
    fn every_layout_and_set_of_instructions_agrees_with_plain_cram() {
        let (budget, mut random) = (Budget::new(), fastrand::Rng::with_seed(1));
        for width in 1..=8 {
            let new = |simd| CramSpace::new(width, simd, &budget).unwrap();
            let mut spaces: Vec<_> = Simd::available().map(new).collect();
            for _ in 0..60 {
                let mut square = || (random.usize(..64 / width), random.usize(..width));
                let (mut squares, size) =
                    (vec![square()], 2 + square().0 % 3 + 3 * (square().0 % 5));
                while squares.len() < size {
                    let (i, j) = square();
                    let distances =
                        squares.iter().map(|other| i.abs_diff(other.0) + j.abs_diff(other.1));
                    squares.extend((distances.min() == Some(1)).then_some((i, j)));
                }
                let mut reference = GraphEngine::new(&budget, usize::MAX);
                let expected = reference.value(&Plain, &mut Normal::default(), &squares).unwrap();
                for space in &mut spaces {
                    assert_eq!(space.answer(&squares, Wanted::Value).ok(), expected, "{squares:?}");
                }
            }
        }
    }

    #[test]
    fn tables_that_grow_or_forget_and_threads_change_no_value() {
        let board: Vec<_> = itertools::iproduct!(0..6, 0..5).collect();
        for (megabytes, threads) in [(0.4, 1), (50.0, 2)] {
            let budget =
                Budget::new().with_max_memory((megabytes * 1e6) as u64).with_threads(threads);
            let mut space = CramSpace::new(5, Simd::of(&budget), &budget).unwrap();
            // From the README of Piotr Beling's impartial-games.
            assert_eq!(space.answer(&board, Wanted::Value).unwrap(), Nimber(2));
        }
    }
}
