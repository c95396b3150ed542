//! Alice and Bob erase numbers in pairs, and the largest XOR of a pair is the score.
//!
//! Bob can enforce any pairing, so the score is the least that a pairing's largest XOR can be.

use itertools::Itertools;

use super::reference::score;
use super::{Input, Output, Problem};
use crate::error::Result;
use crate::lang::Value;
use crate::plugins::Dice;

pub(super) static PROBLEM: Problem = Problem {
    name: "xor-pairing",
    about: "The largest XOR of a pair, when Alice and Bob each erase one number of it",
    source: "AtCoder ARC122 D, XOR Game",
    input: "`N`, then 2N numbers",
    caveat: None,
    switches: &[],
    answer,
    check: || PROBLEM.check_against("graph engine", instance, slow),
};

fn read(input: &mut Input) -> Result<Vec<i64>> {
    let pairs = input.count("the number of pairs", 1)?;
    input.ints(2 * pairs, "a number", 0..=i64::MAX)
}

fn answer(input: &mut Input, output: &mut Output) -> Result<()> {
    let mut numbers = read(input)?;
    numbers.sort_unstable();
    let mut largest = 0;
    let mut groups = vec![&numbers[..]];
    while let Some(group) = groups.pop() {
        input.budget().check()?;
        let Some(bit) = (group[0] ^ group[group.len() - 1]).checked_ilog2() else { continue };
        let (low, high) = split(group, bit);
        if low.len() % 2 == 0 {
            groups.extend([low, high]);
        } else {
            // One pair must cross, and it outweighs all that do not.
            largest = largest.max(1 << bit | least_xor(low, high, bit));
        }
    }
    output.line(largest);
    Ok(())
}

/// Sorted numbers that agree above `bit`: those without it, and those with it.
fn split(numbers: &[i64], bit: u32) -> (&[i64], &[i64]) {
    numbers.split_at(numbers.partition_point(|number| number >> bit & 1 == 0))
}

/// The least XOR, in the lowest `bits`, of a number from each of two such groups.
fn least_xor(first: &[i64], second: &[i64], bits: u32) -> i64 {
    let Some(bit) = bits.checked_sub(1) else { return 0 };
    let ((a0, a1), (b0, b1)) = (split(first, bit), split(second, bit));
    let alike = [(a0, b0), (a1, b1)].into_iter().filter(|(a, b)| !a.is_empty() && !b.is_empty());
    let least = alike.map(|(a, b)| least_xor(a, b, bit)).min();
    least.unwrap_or_else(|| 1 << bit | least_xor(first, second, bit))
}

fn instance(dice: &mut Dice, size: u32) -> String {
    let pairs = dice.roll(1..=(size as usize + 4) / 3);
    let numbers = dice.list(2 * pairs..=2 * pairs, 0..=size * size + 2);
    format!("{pairs}\n{}", numbers.iter().format(" "))
}

fn slow(input: &mut Input, output: &mut Output) -> Result<()> {
    let numbers: Value = read(input)?.into_iter().collect();
    output.line(score("xor-pairing", &[], &[numbers], input)?);
    Ok(())
}
