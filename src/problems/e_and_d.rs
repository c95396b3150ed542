//! E&D on many pairs of heaps.

use itertools::Itertools;

use super::reference::{counted, heaps, winner};
use super::{Input, Output, Problem};
use crate::error::Result;
use crate::game::Nimber;
use crate::plugins::Dice;
use crate::plugins::theorems::e_and_d::value;

pub(super) static PROBLEM: Problem = Problem {
    name: "e-and-d",
    about: "Who wins by discarding a heap and splitting its partner",
    source: "SDOI 2009 (Luogu P2148)",
    input: "`T`, then T tests of an even `N` and N heaps",
    caveat: None,
    switches: &[],
    answer,
    check: || PROBLEM.check_against("graph engine", instance, slow),
};

const WORDS: [&str; 2] = ["YES", "NO"];

fn read(input: &mut Input) -> Result<Vec<u64>> {
    let count = input.count("the number of heaps", 0)?;
    if count % 2 == 1 {
        return Err(input.fault("the heaps come in pairs, so their number must be even"));
    }
    input.ints(count, "a heap", 1..=u64::MAX)
}

fn answer(input: &mut Input, output: &mut Output) -> Result<()> {
    input.tests(|input| {
        let sum: Nimber = read(input)?.into_iter().tuples().map(|(a, b)| value(a, b)).sum();
        output.verdict(sum.outcome(), WORDS)
    })
}

fn instance(dice: &mut Dice, size: u32) -> String {
    let count = 2 * dice.roll(1..=(size as usize).min(3));
    format!("1\n{}", counted(&dice.list(count..=count, 1..=2 * size)))
}

fn slow(input: &mut Input, output: &mut Output) -> Result<()> {
    input.tests(|input| {
        let pairs = read(input)?.chunks(2).map(heaps).collect_vec();
        output.verdict(winner("e-and-d", &pairs, input)?, WORDS)
    })
}
