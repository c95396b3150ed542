//! Nim on a row that must stay non-decreasing.

use super::reference::{counted, row, winner};
use super::{Input, Output, Problem};
use crate::error::Result;
use crate::plugins::theorems::staircase::{row_value, some_row};

pub(super) static PROBLEM: Problem = Problem {
    name: "pebbles",
    about: "Who wins Nim on a row that must stay non-decreasing",
    source: "POI 2009 (Luogu P3480)",
    input: "`u`, then u tests of `n` and n heaps",
    caveat: None,
    switches: &[],
    answer,
    check: || {
        let instance = |dice: &mut _, size| format!("1\n{}", counted(&some_row(dice, size)));
        PROBLEM.check_against("graph engine", instance, slow)
    },
};

const WORDS: [&str; 2] = ["TAK", "NIE"];

fn read(input: &mut Input) -> Result<Vec<u64>> {
    let count = input.count("the number of heaps", 0)?;
    let mut before = 0;
    input.list(count, |input| {
        let heap = input.int("a heap", 0..=u64::MAX)?;
        if heap < before {
            return Err(
                input.fault(format!("the row must not decrease, but {heap} follows {before}"))
            );
        }
        before = heap;
        Ok(heap)
    })
}

fn answer(input: &mut Input, output: &mut Output) -> Result<()> {
    input.tests(|input| output.verdict(row_value(&read(input)?).outcome(), WORDS))
}

fn slow(input: &mut Input, output: &mut Output) -> Result<()> {
    input.tests(|input| output.verdict(winner("pebbles", &[row(&read(input)?)], input)?, WORDS))
}
