//! The winning moves of splitting beans.

use itertools::Itertools;

use super::reference::{Reference, counted, row};
use super::{Input, Output, Problem};
use crate::error::Result;
use crate::game::Nimber;
use crate::plugins::theorems::split_beans::{moves_to, some_jars};

pub(super) static PROBLEM: Problem = Problem {
    name: "split-beans",
    about: "The first winning move of splitting beans, and how many there are",
    source: "HNOI 2007 (Luogu P3185)",
    input: "`t`, then t tests of `n` and n counts",
    caveat: None,
    switches: &[],
    answer,
    check: || {
        let instance = |dice: &mut _, size| format!("1\n{}", counted(&some_jars(dice, size)));
        PROBLEM.check_against("graph engine", instance, slow)
    },
};

fn read(input: &mut Input) -> Result<Vec<u64>> {
    let count = input.count("the number of jars", 1)?;
    input.ints(count, "a number of beans", 0..=u64::MAX)
}

fn write(
    output: &mut Output,
    first: Option<impl IntoIterator<Item = usize>>,
    count: u64,
) -> Result<()> {
    output.line(first.map_or("-1 -1 -1".into(), |jars| jars.into_iter().join(" ")));
    output.line(count);
    Ok(())
}

fn answer(input: &mut Input, output: &mut Output) -> Result<()> {
    input.tests(|input| {
        let (count, mut first) = moves_to(&read(input)?, Nimber::ZERO, 1, input.budget())?;
        write(output, first.pop(), count)
    })
}

fn slow(input: &mut Input, output: &mut Output) -> Result<()> {
    input.tests(|input| {
        let jars = read(input)?;
        let moves =
            Reference::bundled("split-beans", &[], input.budget())?.winning_moves(&row(&jars))?;
        // A move names each jar once for each bean that it gains or loses.
        let triples = moves.iter().filter_map(|parts| {
            let left = parts[0][0].as_ints()?;
            let changes = left.iter().zip(&jars).map(|(&left, &had)| had.abs_diff(left as u64));
            Some(changes.enumerate().flat_map(|(jar, by)| vec![jar; by as usize]).collect_vec())
        });
        write(output, triples.min(), moves.len() as u64)
    })
}
