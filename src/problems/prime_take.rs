//! Taking primes from prime heaps.

use itertools::Itertools;

use super::reference::{counted, heaps, winner};
use super::{Input, Output, Problem};
use crate::error::Result;
use crate::game::Nimber;
use crate::lang::numbers::is_prime;
use crate::plugins::Dice;
use crate::plugins::theorems::prime_take::{some_prime, value};

pub(super) static PROBLEM: Problem = Problem {
    name: "prime-take",
    about: "Who wins by taking primes from prime heaps",
    source: "AtCoder TTPC2019 D",
    input: "`N`, then N primes",
    caveat: None,
    switches: &[],
    answer,
    check: || PROBLEM.check_against("graph engine", instance, slow),
};

const WORDS: [&str; 2] = ["An", "Ai"];

fn read(input: &mut Input) -> Result<Vec<u64>> {
    let count = input.count("the number of heaps", 0)?;
    input.list(count, |input| match input.int("a heap", 0..=u64::MAX)? {
        heap if is_prime(heap) => Ok(heap),
        heap => Err(input.fault(format!("a heap must be prime, and {heap} is not"))),
    })
}

fn answer(input: &mut Input, output: &mut Output) -> Result<()> {
    let mut sum = Nimber::ZERO;
    for heap in read(input)? {
        input.budget().check()?;
        sum ^= value(heap);
    }
    output.verdict(sum.outcome(), WORDS)
}

fn instance(dice: &mut Dice, size: u32) -> String {
    counted(&(0..dice.roll(1..=3)).map(|_| some_prime(dice, 8 * size)).collect_vec())
}

fn slow(input: &mut Input, output: &mut Output) -> Result<()> {
    let all = read(input)?.chunks(1).map(heaps).collect_vec();
    output.verdict(winner("prime-take", &all, input)?, WORDS)
}
