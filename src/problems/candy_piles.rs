//! Eating candy piles, where the last candy loses.

use super::reference::{counted, row, winner};
use super::{Input, Output, Problem};
use crate::error::Result;
use crate::plugins::theorems::candy_piles::{outcome, some_piles};

pub(super) static PROBLEM: Problem = Problem {
    name: "candy-piles",
    about: "Who wins by eating the largest pile or one candy of each",
    source: "AtCoder AGC002 E",
    input: "`N`, then N piles",
    caveat: None,
    switches: &[],
    answer: |input, output| output.verdict(outcome(&read(input)?), WORDS),
    check: || {
        PROBLEM.check_against("graph engine", |dice, size| counted(&some_piles(dice, size)), slow)
    },
};

const WORDS: [&str; 2] = ["First", "Second"];

fn read(input: &mut Input) -> Result<Vec<u64>> {
    let count = input.count("the number of piles", 1)?;
    let mut piles = input.ints(count, "a pile", 1..=u64::MAX)?;
    piles.sort_unstable();
    Ok(piles)
}

fn slow(input: &mut Input, output: &mut Output) -> Result<()> {
    output.verdict(winner("candy-piles", &[row(&read(input)?)], input)?, WORDS)
}
