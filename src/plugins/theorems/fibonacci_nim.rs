//! Fibonacci Nim, by the Zeckendorf form of the heap.

use super::Theorem;
use super::answers::{heaps, heaps_query, to_heaps};
use crate::budget::Budget;
use crate::error::Result;
use crate::game::{Nimber, Outcome, Play};
use crate::lang::numbers::{FIBONACCI, zeckendorf};
use crate::plugins::{About, FastPath, FoundMoves, Instance, Query};

pub(super) static FIBONACCI_NIM: Theorem = Theorem {
    about: About::new(
        "fibonacci-nim",
        "Fibonacci Nim, normal or misère",
        "outcome, winning moves",
        "O(log n)",
    ),
    plays: &[Play::Normal, Play::Misere],
    fast_path: |play, _| {
        Some(Box::new(if play == Play::Misere {
            FibonacciNim::MISERE
        } else {
            FibonacciNim::NORMAL
        }))
    },
    instance: |dice, size| {
        let heap = dice.roll(0..=i64::from(4 * size));
        let query = heaps_query([heap, dice.roll(0..=heap + 1)]);
        Instance::new("fibonacci-nim", query).with_misere(dice.flip())
    },
};

/// The game on one heap in which a move takes from 1 to `cap` stones, and sets the next `cap`
/// to twice what it took.
///
/// ```
/// use grundy::plugins::theorems::FibonacciNim;
///
/// // 100 = 89 + 8 + 3.
/// assert_eq!(FibonacciNim::NORMAL.winning_moves(100, 20), [3, 11]);
/// assert_eq!(FibonacciNim::MISERE.winning_heaps(5, 1), 2);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FibonacciNim {
    /// Misère play is normal play on all stones but one.
    spared: u64,
}

impl FibonacciNim {
    /// Who cannot move loses.
    pub const NORMAL: Self = Self { spared: 0 };
    /// Who cannot move wins, so taking the last stone loses.
    pub const MISERE: Self = Self { spared: 1 };

    /// Who wins: the mover does if the least Zeckendorf term of the heap may be taken.
    pub fn outcome(self, heap: u64, cap: u64) -> Outcome {
        if heap == 0 || cap == 0 {
            return Outcome::losing_if(self == Self::NORMAL);
        }
        Outcome::losing_if(zeckendorf(heap - self.spared).last().is_none_or(|least| least > cap))
    }

    /// Every winning number of stones to take, ascending. Each is a sum of the least terms.
    pub fn winning_moves(self, heap: u64, cap: u64) -> Vec<u64> {
        let mut take = heap.saturating_sub(self.spared);
        let mut moves = Vec::new();
        let mut larger = u64::MAX;
        for (index, term) in zeckendorf(take).enumerate() {
            if take <= cap && (index == 0 || larger > 2 * take) {
                moves.push(take);
            }
            (larger, take) = (term, take - term);
        }
        moves.reverse();
        moves
    }

    /// How many of the heaps `1..=last` the mover wins with this cap.
    pub fn winning_heaps(self, last: u64, cap: u64) -> u64 {
        if last == 0 || cap == 0 {
            return last * self.spared;
        }
        // A heap loses if all its terms pass the cap. Of the numbers that first fall short of
        // `last` at one of its terms, those are any choice of the terms between, no two adjacent.
        let terms = &FIBONACCI[2..];
        let allowed = terms.partition_point(|&term| term <= cap);
        let (mut rest, mut losing) = (last - self.spared, self.spared);
        for (between, &term) in terms[allowed..].iter().enumerate().rev() {
            let has_term = u64::from(term <= rest);
            rest -= has_term * term;
            losing += has_term * terms[between];
        }
        last - losing
    }
}

impl FastPath for FibonacciNim {
    fn outcome(&mut self, query: &Query, _: &Budget) -> Result<Option<Outcome>> {
        Ok(heaps(query).map(|[heap, cap]| Self::outcome(*self, heap, cap)))
    }

    fn moves_to(
        &mut self,
        query: &Query,
        target: Nimber,
        most: usize,
        _: &Budget,
    ) -> Result<Option<FoundMoves>> {
        Ok(heaps(query).filter(|_| target == Nimber::ZERO).map(|[heap, cap]| {
            let step = |take| to_heaps([heap - take, 2 * take], format!("take {take}"));
            FoundMoves::listing(self.winning_moves(heap, cap), most, step)
        }))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::game::seeded(64))]

        #[test]
        fn the_count_grows_with_each_winning_heap(heap: u64, cap in 0..100u64, shift in 0..64u32) {
            let heap = (heap >> shift).max(1);
            for game in [FibonacciNim::NORMAL, FibonacciNim::MISERE] {
                let added = game.winning_heaps(heap, cap) - game.winning_heaps(heap - 1, cap);
                prop_assert_eq!(added, u64::from(game.outcome(heap, cap) == Outcome::Win));
                for take in game.winning_moves(heap, cap) {
                    prop_assert_eq!(game.outcome(heap - take, 2 * take), Outcome::Loss);
                }
            }
        }
    }
}
