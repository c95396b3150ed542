//! Candy piles: eat the largest pile, or one candy of each. Who eats the last candy loses.

use itertools::Itertools;

use super::Theorem;
use super::answers::{row, row_query, to_row};
use crate::budget::Budget;
use crate::error::Result;
use crate::game::{Nimber, Outcome, Play};
use crate::plugins::{About, Dice, FastPath, FoundMoves, Instance, Query};

pub(super) static CANDY_PILES: Theorem = Theorem {
    about: About::new("candy-piles", "candy piles (misère)", "outcome, winning moves", "O(piles)"),
    plays: &[Play::Misere],
    fast_path: |_, _| Some(Box::new(Piles)),
    instance: |dice, size| {
        let piles = some_piles(dice, size).into_iter().sorted();
        Instance::new("candy-piles", row_query(piles.collect()))
    },
};

pub(crate) fn some_piles(dice: &mut Dice, size: u32) -> Vec<i64> {
    dice.list(1..=size as usize + 1, 1..=i64::from(size) + 1)
}

/// Who wins piles that ascend and are not empty.
///
/// Play is a walk in their histogram, where the outcome is the same along each diagonal. From
/// the corner of the largest square, only straight runs to the edge are left.
pub(crate) fn outcome(piles: &[u64]) -> Outcome {
    let side = piles.iter().rev().zip(1..).take_while(|&(&pile, rank)| pile >= rank).count();
    if side == 0 {
        return Outcome::Win;
    }
    let above = piles[piles.len() - side] - side as u64;
    let beside = piles.len() - side - piles.partition_point(|&pile| pile < side as u64);
    Outcome::losing_if(above.is_multiple_of(2) && beside.is_multiple_of(2))
}

/// The theorem does not cover an empty pile, which is a move in hand.
fn piles(query: &Query) -> Option<Vec<u64>> {
    row(query).filter(|piles| piles.is_sorted() && piles.first() != Some(&0))
}

struct Piles;

impl FastPath for Piles {
    fn outcome(&mut self, query: &Query, _: &Budget) -> Result<Option<Outcome>> {
        Ok(piles(query).map(|piles| outcome(&piles)))
    }

    fn moves_to(
        &mut self,
        query: &Query,
        _: Nimber,
        most: usize,
        _: &Budget,
    ) -> Result<Option<FoundMoves>> {
        let Some(piles) = piles(query) else { return Ok(None) };
        let smaller = piles[..piles.len().saturating_sub(1)].to_vec();
        let lower = piles.iter().map(|pile| pile - 1).filter(|&pile| pile > 0).collect();
        let options = [("eat the largest pile", smaller), ("eat one from each pile", lower)];
        let winning = options.into_iter().filter(|(_, left)| outcome(left) == Outcome::Loss);
        Ok(Some(FoundMoves::listing(winning, most, |(label, left)| {
            to_row(&left, label.into(), |_| ())
        })))
    }
}
