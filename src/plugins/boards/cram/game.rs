//! Cram on a bit board.

use std::marker::PhantomData;

use super::squares::{SquareBits, Squares};
use crate::error::Result;
use crate::game::{Flow, Game, Sink};

/// A position is one connected region of free squares.
pub(super) struct Cram<B, const WIDTH: usize>(pub PhantomData<B>);

impl<B: SquareBits, const WIDTH: usize> Game for Cram<B, WIDTH> {
    type Position = Squares<B, WIDTH>;

    fn moves(&self, &free: &Self::Position, sink: &mut impl Sink<Self::Position>) -> Flow {
        let [left, _, up, _] = free.shifts();
        for (mut starts, step) in [(free & left, 1), (free & up, WIDTH)] {
            while !starts.is_empty() {
                let first = Squares::at(starts.first_place());
                starts = starts - first;
                let domino = first | Squares(first.0 << step);
                let mut rest = (free - domino) & (free - domino).neighbours();
                // Each region that is left touches the domino, which has six sides.
                let (mut regions, mut count) = ([Squares::none(); 6], 0);
                while !rest.is_empty() {
                    regions[count] = rest.region_of_first(rest & domino.neighbours());
                    rest = rest - regions[count];
                    count += 1;
                }
                sink.split(&regions[..count])?;
            }
        }
        Ok(())
    }

    #[inline]
    fn canonical(&self, &free: &Self::Position) -> Result<Option<Self::Position>> {
        if free.is_empty() {
            return Ok(None);
        }
        // On a board that a half turn maps to itself, the second player wins by copying.
        Ok(Some(without_spare_ends(free).least_image().unwrap_or(Squares::none())))
    }

    fn size(&self, free: &Self::Position) -> u64 {
        free.count().into()
    }

    /// Moves that cut the board into small pieces come first, and then those near its middle,
    /// which lead to such cuts. The wider the board, the more its middle column counts.
    #[inline]
    fn rank(&self, &from: &Self::Position, parts: &[Self::Position]) -> u64 {
        let gone = parts.iter().fold(from, |gone, &part| gone - part);
        let (first, last) = (gone.first_place(), gone.last_place());
        let last_column = from.columns().ilog2() as usize;
        let across = (first % WIDTH + last % WIDTH).abs_diff(last_column);
        let down = (first / WIDTH + last / WIDTH).abs_diff(from.last_place() / WIDTH);
        let largest = parts.iter().map(|part| part.count()).max().unwrap_or(0) as usize;
        (15 * largest + 4 * down + (1 + 6 * last_column.saturating_sub(2)) * across) as u64
    }
}

/// The squares with at most one free neighbour.
#[inline]
fn ends<B: SquareBits, const WIDTH: usize>(free: Squares<B, WIDTH>) -> Squares<B, WIDTH> {
    let [left, right, up, down] = free.shifts();
    free - (left & right | up & down | (left | right) & (up | down))
}

/// Of the dead ends at one square only one can ever be covered, so one is kept.
#[inline]
fn without_spare_ends<B: SquareBits, const WIDTH: usize>(
    free: Squares<B, WIDTH>,
) -> Squares<B, WIDTH> {
    // The squares that have a dead end to their right, to their left, below and above.
    let [right, left, below, above] = ends(free).shifts().map(|squares| squares & free);
    let spare = (left & right).shifts()[0]
        | (below & (left | right)).shifts()[3]
        | (above & (left | right | below)).shifts()[2];
    free - spare
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Budget;
    use crate::engine::search::{Search, Wanted};
    use crate::engine::{GraphEngine, valuation::Normal};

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

    /// Grows random regions anywhere in the layout, up to its very edges.
    fn agrees_with_plain_cram<B: SquareBits, const WIDTH: usize>() {
        let (budget, mut random) = (Budget::new(), fastrand::Rng::with_seed(1));
        let mut search = Search::new(&budget);
        for _ in 0..150 {
            let mut free = Squares::<B, WIDTH>::at(random.usize(..B::LEN));
            let size = random.u32(2..14);
            while free.count() < size {
                free = free | free.neighbours() & Squares::at(random.usize(..B::LEN));
            }
            let places = (0..B::LEN).filter(|&place| !(free & Squares::at(place)).is_empty());
            let squares: Vec<_> = places.map(|place| (place / WIDTH, place % WIDTH)).collect();
            let mut reference = GraphEngine::new(&budget, usize::MAX);
            let expected = reference.value(&Plain, &mut Normal::default(), &squares).unwrap();
            let found = search.answer(&Cram(PhantomData), &free, Wanted::Value).unwrap();
            assert_eq!(Some(found), expected, "{squares:?}");
        }
    }

    #[test]
    fn every_layout_agrees_with_plain_cram() {
        agrees_with_plain_cram::<u64, 8>();
        agrees_with_plain_cram::<u64, 4>();
        agrees_with_plain_cram::<u128, 8>();
        agrees_with_plain_cram::<u128, 4>();
    }
}
