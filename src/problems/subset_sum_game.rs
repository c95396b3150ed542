//! Alice and Bob erase numbers in turn, and she wins if the sum of hers ends in a range.

use itertools::Itertools;

use super::reference::score;
use super::{Input, Output, Problem};
use crate::error::Result;
use crate::game::Outcome;
use crate::lang::Value;
use crate::plugins::Dice;

pub(super) static PROBLEM: Problem = Problem {
    name: "subset-sum-game",
    about: "Whether Alice can bring the sum of the numbers that she erases into a range",
    source: "AtCoder AGC056 D, Subset Sum Game",
    input: "`N L R` with N even, then N numbers",
    caveat: None,
    switches: &[],
    answer,
    check: || PROBLEM.check_against("graph engine", instance, slow),
};

/// The numbers, and the ends of the range.
fn read(input: &mut Input) -> Result<(Vec<i64>, i64, i64)> {
    let count = input.count("the count of numbers", 2)?;
    if count % 2 == 1 {
        return Err(input.fault("the count of numbers must be even"));
    }
    let low = input.int("L", 0..=i64::MAX)?;
    let high = input.int("R", low..=i64::MAX)?;
    let numbers = input.ints(count, "a number", 1..=1_000_000_000)?;
    let sum: i64 = numbers.iter().sum();
    if high > sum {
        return Err(input.fault(format!("R is {high}, but the numbers add up to only {sum}")));
    }
    Ok((numbers, low, high))
}

fn write(alice_wins: bool, output: &mut Output) -> Result<()> {
    output.verdict(if alice_wins { Outcome::Win } else { Outcome::Loss }, ["Alice", "Bob"])
}

/// Alice wins if, with `sum - L - R` added to some number, the sorted numbers pair off with
/// differences that add up to at most `R - L`.
fn answer(input: &mut Input, output: &mut Output) -> Result<()> {
    let (mut numbers, low, high) = read(input)?;
    let _memory = input.budget().reserve(16 * numbers.len() as u64)?;
    numbers.sort_unstable();
    let shift = numbers.iter().sum::<i64>() - low - high;
    let signed = |place: usize, number: i64| if place.is_multiple_of(2) { -number } else { number };
    // What the numbers before each place add to the differences.
    let mut before = vec![0];
    for (place, &number) in numbers.iter().enumerate() {
        before.push(before[place] + signed(place, number));
    }
    let differences = |old: usize| {
        let changed = numbers[old] + shift;
        let slot = numbers.partition_point(|&number| number < changed);
        // The numbers that it passes on the way to its new place change their signs.
        let (new, passed) = match slot <= old {
            true => (slot, before[old] - before[slot]),
            false => (slot - 1, before[slot] - before[old + 1]),
        };
        before[numbers.len()] - signed(old, numbers[old]) + signed(new, changed) - 2 * passed
    };
    write((0..numbers.len()).any(|old| differences(old) <= high - low), output)
}

fn instance(dice: &mut Dice, size: u32) -> String {
    let count = 2 * dice.roll(1..=(size as usize + 4) / 3);
    let numbers = dice.list(count..=count, 1..=2 * size);
    let sum: u32 = numbers.iter().sum();
    // Only a range near the middle is hard to decide.
    let low = dice.roll((sum / 2).saturating_sub(2 * size)..=sum.min(sum / 2 + size));
    let high = dice.roll(low..=sum.min(low + 2 * size));
    format!("{count} {low} {high}\n{}", numbers.iter().format(" "))
}

fn slow(input: &mut Input, output: &mut Output) -> Result<()> {
    let (numbers, low, high) = read(input)?;
    let params = [("low", Value::Int(low)), ("high", Value::Int(high))];
    write(score("subset-sum-game", &params, &[numbers.into_iter().collect()], input)? > 0, output)
}
