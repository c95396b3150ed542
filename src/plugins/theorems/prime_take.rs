//! Taking a prime from a prime heap, to leave nothing or a prime.

use itertools::Itertools;

use super::Theorem;
use super::answers::{heaps, heaps_query, to_heaps};
use crate::budget::Budget;
use crate::error::Result;
use crate::game::{Nimber, Play};
use crate::lang::numbers::{is_prime, primes_up_to};
use crate::plugins::{About, Dice, FastPath, FoundMoves, Instance, Query};

pub(super) static PRIME_TAKE: Theorem = Theorem {
    about: About::new(
        "prime-take",
        "taking a prime from a prime heap",
        "value, moves",
        "a primality test",
    ),
    plays: &[Play::Normal],
    fast_path: |_, _| Some(Box::new(PrimeHeap)),
    instance: |dice, size| {
        let heap = if dice.flip() { some_prime(dice, 60 * size) } else { 0 };
        Instance::new("prime-take", heaps_query([heap]))
    },
};

pub(crate) fn some_prime(dice: &mut Dice, most: u32) -> i64 {
    *dice.pick(&primes_up_to(most.into()).collect_vec()) as i64
}

/// The value of a heap that is 0 or a prime.
///
/// By parity, a move takes all, takes 2 or leaves 2; and only 7 ends a chain of three primes.
pub(crate) fn value(heap: u64) -> Nimber {
    Nimber(match heap {
        0 => 0,
        7 => 3,
        _ => 1 + u64::from(is_prime(heap.saturating_sub(2))),
    })
}

struct PrimeHeap;

impl FastPath for PrimeHeap {
    fn value(&mut self, query: &Query, _: &Budget) -> Result<Option<Nimber>> {
        Ok(heaps(query).map(|[heap]| value(heap)))
    }

    fn moves_to(
        &mut self,
        query: &Query,
        target: Nimber,
        most: usize,
        _: &Budget,
    ) -> Result<Option<FoundMoves>> {
        let Some([heap]) = heaps(query) else { return Ok(None) };
        let takes = match value(heap).0 {
            0 => vec![],
            1 => vec![heap],
            _ => vec![2, heap - 2, heap],
        };
        let takes = takes.into_iter().filter(|take| value(heap - take) == target);
        Ok(Some(FoundMoves::listing(takes, most, |take| {
            to_heaps([heap - take], format!("take {take}"))
        })))
    }
}
