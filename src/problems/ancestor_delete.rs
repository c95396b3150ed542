//! Deleting a vertex of a forest with its ancestors.

use super::reference::{edge_lines, forest, winner};
use super::{Input, Output, Problem};
use crate::error::Result;
use crate::plugins::Dice;
use crate::plugins::theorems::trees::{Ancestors, some_forest};

pub(super) static PROBLEM: Problem = Problem {
    name: "ancestor-delete",
    about: "Who wins by deleting vertices of a forest with their ancestors",
    source: "Tsinghua Training 2016 (Luogu P6665)",
    input: "`T`, then T tests of `n m` and m edges",
    caveat: None,
    switches: &[],
    answer,
    check: || PROBLEM.check_against("graph engine", instance, slow),
};

const WORDS: [&str; 2] = ["Alice", "Bob"];

fn read(input: &mut Input) -> Result<(usize, Vec<(u32, u32)>)> {
    let vertices = input.count("the number of vertices", 1)?;
    let edges = input.int("the number of edges of a forest", 0..=vertices - 1)?;
    Ok((vertices, input.forest(vertices, edges)?))
}

fn answer(input: &mut Input, output: &mut Output) -> Result<()> {
    input.tests(|input| {
        let (vertices, edges) = read(input)?;
        let forest = input.rooted(vertices, &edges)?;
        output.verdict(Ancestors::new(&forest, input.budget())?.value().outcome(), WORDS)
    })
}

fn instance(dice: &mut Dice, size: u32) -> String {
    let (vertices, edges) = some_forest(dice, size);
    format!("1\n{vertices} {}\n{}", edges.len(), edge_lines(&edges))
}

fn slow(input: &mut Input, output: &mut Output) -> Result<()> {
    input.tests(|input| {
        let (vertices, edges) = read(input)?;
        output.verdict(winner("ancestor-delete", &[forest(vertices, edges)], input)?, WORDS)
    })
}
