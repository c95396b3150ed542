//! Alice replaces a window of numbers by its least and Bob by its greatest, until one is left.

use itertools::Itertools;

use super::reference::score;
use super::{Input, Output, Problem};
use crate::error::Result;
use crate::lang::Value;
use crate::plugins::Dice;

pub(super) static PROBLEM: Problem = Problem {
    name: "window-minmax",
    about: "The last number, when Alice merges windows to their least and Bob to their greatest",
    source: "XYD10170, Tspin single",
    input: "`n k` with k - 1 dividing n - 1, then n integers",
    caveat: Some(
        "The rules are reconstructed, and the formats are our own. \
         The criterion behind the answer is tested, not proved.",
    ),
    switches: &[],
    answer,
    check: || PROBLEM.check_against("graph engine", instance, slow),
};

/// The numbers, and the width of a window.
fn read(input: &mut Input) -> Result<(Vec<i64>, usize)> {
    let count = input.count("the count of numbers", 1)?;
    let width = input.count("the width k", 2)?;
    if (count - 1) % (width - 1) != 0 {
        let cause = format!("k - 1 = {} must divide n - 1 = {}", width - 1, count - 1);
        return Err(input.fault(cause));
    }
    Ok((input.ints(count, "a number", i64::MIN..=i64::MAX)?, width))
}

fn answer(input: &mut Input, output: &mut Output) -> Result<()> {
    let (numbers, width) = read(input)?;
    let _memory = input.budget().reserve(8 * numbers.len() as u64)?;
    let moves = (numbers.len() - 1) / (width - 1);
    // Whoever does not move last must wipe out the numbers that the other wants.
    let alice_holds = |bound: i64| match moves % 2 {
        0 => cover_count(&numbers, width, |number| number > bound) <= moves / 2,
        _ => cover_count(&numbers, width, |number| number <= bound) > moves / 2,
    };
    let bounds = numbers.iter().copied().sorted_unstable().collect_vec();
    // She surely holds the result to the greatest number.
    let below_greatest = &bounds[..bounds.len() - 1];
    output.line(bounds[below_greatest.partition_point(|&bound| !alice_holds(bound))]);
    Ok(())
}

/// The fewest windows that cover the marked numbers, where no window may be all marks.
fn cover_count(numbers: &[i64], width: usize, is_marked: impl Fn(i64) -> bool) -> usize {
    let (mut windows, mut rest) = (0, numbers);
    while let Some(first) = rest.iter().position(|&number| is_marked(number)) {
        let window = &rest[first..rest.len().min(first + width)];
        let is_full = window.len() == width && window.iter().all(|&number| is_marked(number));
        rest = &rest[first + window.len() - usize::from(is_full)..];
        windows += 1;
    }
    windows
}

fn instance(dice: &mut Dice, size: u32) -> String {
    let most_removed = size as usize + 2;
    let step = dice.roll(1..=most_removed.min(4));
    let count = 1 + step * dice.roll(0..=(most_removed / step).min(8));
    let numbers = dice.list(count..=count, 0..=size.div_ceil(3));
    format!("{count} {}\n{}", step + 1, numbers.iter().format(" "))
}

fn slow(input: &mut Input, output: &mut Output) -> Result<()> {
    let (numbers, width) = read(input)?;
    let params = [("k", Value::Int(width as i64))];
    output.line(-score("window-minmax", &params, &[numbers.into_iter().collect()], input)?);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Budget;
    use crate::problems::reference::Reference;

    /// The game and the criterion both ask only which numbers pass a bound, so bits cover all.
    #[test]
    fn agrees_with_the_graph_engine_on_every_short_row_of_bits() {
        let budget = Budget::new();
        for width in 2..=5 {
            let params = [("k", Value::Int(width as i64))];
            let mut reference = Reference::bundled("window-minmax", &params, &budget).unwrap();
            for count in (1..=8 + width).step_by(width - 1) {
                for bits in 0..1 << count {
                    let numbers = (0..count).map(|place| bits >> place & 1);
                    let input = format!("{count} {width} {}", numbers.clone().format(" "));
                    let last = -reference.lead(&[numbers.collect()]).unwrap();
                    let answer = PROBLEM.answer(&input, &[], &budget).unwrap();
                    assert_eq!(answer, format!("{last}\n"), "{input}");
                }
            }
        }
    }
}
