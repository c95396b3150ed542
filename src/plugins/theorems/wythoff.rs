//! Wythoff's game: the losing pairs are (⌊dφ⌋, ⌊dφ⌋ + d).

use super::Theorem;
use super::answers::{heaps, heaps_query, to_heaps};
use crate::budget::Budget;
use crate::error::Result;
use crate::game::{Nimber, Outcome, Play};
use crate::lang::numbers::floor_phi;
use crate::plugins::{About, FastPath, FoundMoves, Instance, Query};

pub(super) static WYTHOFF: Theorem = Theorem {
    about: About::new("wythoff", "Wythoff's game", "outcome, winning moves", "O(1)"),
    plays: &[Play::Normal],
    fast_path: |_, _| Some(Box::new(Wythoff)),
    instance: |dice, size| {
        Instance::new("wythoff", heaps_query([(); 2].map(|()| dice.roll(0..=i64::from(2 * size)))))
    },
};

/// The other heap of the one losing pair that has this heap.
fn partner(heap: u64) -> u128 {
    // ⌊heap/φ⌋, since 1/φ = φ - 1.
    let below = floor_phi(heap) - u128::from(heap);
    let is_smaller = floor_phi(below as u64 + 1) == heap.into();
    if is_smaller { u128::from(heap) + below + 1 } else { below }
}

/// What each winning move takes from the two heaps.
fn winning_moves(a: u64, b: u64) -> impl Iterator<Item = [u64; 2]> {
    let excess = |heap: u64, goal: u128| (goal < heap.into()).then(|| heap - goal as u64);
    let first = excess(a, partner(b)).map(|take| [take, 0]);
    let second = excess(b, partner(a)).map(|take| [0, take]);
    let both = excess(a.min(b), floor_phi(a.abs_diff(b))).map(|take| [take, take]);
    [first, second, both].into_iter().flatten()
}

fn outcome(a: u64, b: u64) -> Outcome {
    Outcome::losing_if(floor_phi(a.abs_diff(b)) == a.min(b).into())
}

struct Wythoff;

impl FastPath for Wythoff {
    fn outcome(&mut self, query: &Query, _: &Budget) -> Result<Option<Outcome>> {
        Ok(heaps(query).map(|[a, b]| outcome(a, b)))
    }

    fn moves_to(
        &mut self,
        query: &Query,
        target: Nimber,
        most: usize,
        _: &Budget,
    ) -> Result<Option<FoundMoves>> {
        let Some([a, b]) = heaps(query).filter(|_| target == Nimber::ZERO) else { return Ok(None) };
        Ok(Some(FoundMoves::listing(winning_moves(a, b), most, |[from_a, from_b]| {
            let whence = match [from_a, from_b] {
                [_, 0] => "the first",
                [0, _] => "the second",
                _ => "both",
            };
            to_heaps([a - from_a, b - from_b], format!("take {} from {whence}", from_a.max(from_b)))
        })))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn is_exact_where_floating_point_is_not() {
        assert_eq!(outcome(165580140, 267914295), Outcome::Loss);
        assert_eq!(outcome(165580141, 267914296), Outcome::Win);
        assert_eq!(outcome(1618033988749894848, 2618033988749894848), Outcome::Loss);
    }

    proptest! {
        #![proptest_config(crate::game::seeded(64))]

        #[test]
        fn huge_positions_have_a_move_to_a_loss(a: u64, b: u64) {
            prop_assert_eq!(winning_moves(a, b).count() == 0, outcome(a, b) == Outcome::Loss);
            for [from_a, from_b] in winning_moves(a, b) {
                prop_assert_eq!(outcome(a - from_a, b - from_b), Outcome::Loss);
                prop_assert_eq!(winning_moves(a - from_a, b - from_b).count(), 0);
            }
        }
    }
}
