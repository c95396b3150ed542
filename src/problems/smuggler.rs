//! A smuggler picks an amount and an inspector guesses it; both strategies, modulo a prime.

use std::cmp::Ordering;

use itertools::Itertools;
use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;

use super::mixed::{self, REFERENCE};
use super::{Input, Output, Problem};
use crate::error::{Error, Result};
use crate::matrix::Precision;

pub(super) static PROBLEM: Problem = Problem {
    name: "smuggler",
    about: "Both optimal strategies when an inspector guesses how much a smuggler carries",
    source: "THUPC 2023 preliminary (Luogu P9142)",
    input: "`n`, the most that can be carried",
    caveat: None,
    switches: &[],
    answer,
    check: || {
        let instance = |dice: &mut crate::plugins::Dice, size| dice.roll(1..=2 * size).to_string();
        PROBLEM.check_against(REFERENCE, instance, slow)
    },
};

const PRIME: u64 = 998_244_353;

fn read(input: &mut Input) -> Result<usize> {
    input.int("n", 1..=10_000_000)
}

/// The residue of a fraction.
fn residue(fraction: &BigRational) -> Result<u64> {
    let prime = BigInt::from(PRIME);
    let inverse = fraction.denom().modinv(&prime);
    let residue =
        inverse.and_then(|inverse| (fraction.numer() * inverse).mod_floor(&prime).try_into().ok());
    residue.ok_or_else(|| {
        Error::bad_input(format!("these probabilities have no residue modulo {PRIME}"))
    })
}

/// Each weight follows from the opponent being indifferent between two neighbouring amounts.
fn answer(input: &mut Input, output: &mut Output) -> Result<()> {
    let most = read(input)?;
    let _memory = input.budget().reserve(64 * most as u64)?;
    let mut inverses = vec![0, 1];
    for number in 2..=most.max(2) as u64 {
        inverses.push((PRIME - PRIME / number) * inverses[(PRIME % number) as usize] % PRIME);
    }
    for factor in [inverses[2], 2] {
        input.budget().check()?;
        let (mut weights, mut total) = (vec![1], 1);
        for amount in 1..=most {
            let weight = (total + (amount as u64 - 1) * weights[amount - 1]) % PRIME;
            weights.push(weight * factor % PRIME * inverses[amount] % PRIME);
            total = (total + weights[amount]) % PRIME;
        }
        let share = residue(&BigRational::new_raw(1.into(), total.into()))?;
        output.line(weights.iter().map(|weight| weight * share % PRIME).format(" "));
    }
    Ok(())
}

fn slow(input: &mut Input, output: &mut Output) -> Result<()> {
    let payoff = |carried: usize, guess: usize| match carried.cmp(&guess) {
        Ordering::Greater => carried as f64,
        Ordering::Less => guess as f64 / 2.0,
        Ordering::Equal => 0.0,
    };
    let solution = mixed::solve(read(input)? + 1, Precision::Exact, input.budget(), payoff)?;
    for strategy in [solution.row_strategy(), solution.column_strategy()] {
        let residues: Vec<u64> = strategy.iter().map(|share| residue(&share.0)).try_collect()?;
        output.line(residues.iter().format(" "));
    }
    Ok(())
}
