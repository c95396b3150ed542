//! Staircase Nim, and the non-decreasing row of heaps whose differences play it.

use super::Theorem;
use super::answers::{row, row_query, to_row};
use crate::budget::Budget;
use crate::error::Result;
use crate::game::{Nimber, Play};
use crate::plugins::{About, Dice, FastPath, FoundMoves, Instance, Query};

pub(super) static STAIRCASE_NIM: Theorem = Theorem {
    about: About::new("staircase-nim", "staircase Nim", "value, moves", "O(steps)"),
    plays: &[Play::Normal],
    fast_path: |_, _| Some(Box::new(Staircase)),
    instance: |dice, size| Instance::new("staircase-nim", row_query(some_steps(dice, size))),
};

pub(super) static PEBBLES: Theorem = Theorem {
    about: About::new("pebbles", "Nim on a non-decreasing row", "value, moves", "O(heaps)"),
    plays: &[Play::Normal],
    fast_path: |_, _| Some(Box::new(Pebbles)),
    instance: |dice, size| Instance::new("pebbles", row_query(some_row(dice, size))),
};

fn some_steps(dice: &mut Dice, size: u32) -> Vec<i64> {
    let count = dice.roll(1..=(size as usize + 2).min(5));
    dice.list(count..=count, 0..=i64::from(size).min(12 / count as i64))
}

/// A small non-decreasing row.
pub(crate) fn some_row(dice: &mut Dice, size: u32) -> Vec<i64> {
    let mut heaps = some_steps(dice, size);
    (1..heaps.len()).for_each(|i| heaps[i] += heaps[i - 1]);
    heaps
}

/// The XOR of every other step, from the lowest.
fn value(steps: &[u64]) -> Nimber {
    steps.iter().step_by(2).copied().map(Nimber).sum()
}

/// Each move to `target`: the step that stones leave, and how many.
fn moves_to(steps: &[u64], target: Nimber) -> impl Iterator<Item = (usize, u64)> {
    let change = (value(steps) ^ target).0;
    steps.iter().enumerate().step_by(2).filter_map(move |(index, &stones)| {
        let goal = stones ^ change;
        let (from, count) = (index + usize::from(goal > stones), goal.abs_diff(stones));
        (1..=*steps.get(from)?).contains(&count).then_some((from, count))
    })
}

/// The staircase of a non-decreasing row: its differences, from the right.
fn differences(heaps: &[u64]) -> Vec<u64> {
    let before = |index: usize| index.checked_sub(1).map_or(0, |before| heaps[before]);
    (0..heaps.len()).rev().map(|index| heaps[index] - before(index)).collect()
}

/// The value of a non-decreasing row.
pub(crate) fn row_value(heaps: &[u64]) -> Nimber {
    value(&differences(heaps))
}

struct Staircase;

impl FastPath for Staircase {
    fn value(&mut self, query: &Query, _: &Budget) -> Result<Option<Nimber>> {
        Ok(row(query).map(|steps| value(&steps)))
    }

    fn moves_to(
        &mut self,
        query: &Query,
        target: Nimber,
        most: usize,
        _: &Budget,
    ) -> Result<Option<FoundMoves>> {
        let Some(steps) = row(query) else { return Ok(None) };
        Ok(Some(FoundMoves::listing(moves_to(&steps, target), most, |(from, count)| {
            to_row(&steps, format!("move {count} down from step {}", from + 1), |steps| {
                steps[from] -= count;
                if from > 0 {
                    steps[from - 1] += count;
                }
            })
        })))
    }
}

struct Pebbles;

impl FastPath for Pebbles {
    fn value(&mut self, query: &Query, _: &Budget) -> Result<Option<Nimber>> {
        Ok(row(query).filter(|heaps| heaps.is_sorted()).map(|heaps| row_value(&heaps)))
    }

    fn moves_to(
        &mut self,
        query: &Query,
        target: Nimber,
        most: usize,
        _: &Budget,
    ) -> Result<Option<FoundMoves>> {
        let Some(heaps) = row(query).filter(|heaps| heaps.is_sorted()) else { return Ok(None) };
        Ok(Some(FoundMoves::listing(
            moves_to(&differences(&heaps), target),
            most,
            |(step, count)| {
                let number = heaps.len() - step;
                to_row(&heaps, format!("take {count} from heap {number}"), |heaps| {
                    heaps[number - 1] -= count
                })
            },
        )))
    }
}
