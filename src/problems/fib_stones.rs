//! How many heaps win misère Fibonacci Nim.

use super::reference::{Reference, start};
use super::{Input, Output, Problem};
use crate::error::Result;
use crate::game::Outcome;
use crate::plugins::Dice;
use crate::plugins::theorems::FibonacciNim;

pub(super) static PROBLEM: Problem = Problem {
    name: "fib-stones",
    about: "How many heaps up to N win misère Fibonacci Nim with a first cap of k",
    source: "SNOI 2020 (Luogu P6791)",
    input: "`T`, then T lines `k N`",
    caveat: None,
    switches: &[],
    answer,
    check: || PROBLEM.check_against("graph engine", instance, slow),
};

fn read(input: &mut Input) -> Result<(u64, u64)> {
    Ok((input.int("the cap k", 1..=u64::MAX)?, input.int("the largest heap N", 0..=u64::MAX)?))
}

fn answer(input: &mut Input, output: &mut Output) -> Result<()> {
    input.tests(|input| {
        let (cap, last) = read(input)?;
        output.line(FibonacciNim::MISERE.winning_heaps(last, cap));
        Ok(())
    })
}

fn instance(dice: &mut Dice, size: u32) -> String {
    format!("1\n{} {}", dice.roll(1..=2 * size), dice.roll(1..=4 * size))
}

fn slow(input: &mut Input, output: &mut Output) -> Result<()> {
    input.tests(|input| {
        let (cap, last) = read(input)?;
        let mut game = Reference::bundled("fib-stones", &[], input.budget())?;
        let mut wins = 0;
        for heap in 1..=last {
            wins += u64::from(game.outcome(&[start([heap as i64, cap as i64])])? == Outcome::Win);
        }
        output.line(wins);
        Ok(())
    })
}
