//! Cutting the edges of a rooted tree.

use super::reference::{edge_lines, forest, winner};
use super::{Input, Output, Problem};
use crate::error::Result;
use crate::plugins::Dice;
use crate::plugins::theorems::trees::Cutting;

pub(super) static PROBLEM: Problem = Problem {
    name: "tree-cut",
    about: "Who wins by cutting edges of a rooted tree",
    source: "AtCoder AGC017 D",
    input: "`N`, then N-1 edges",
    caveat: None,
    switches: &[],
    answer,
    check: || PROBLEM.check_against("graph engine", instance, slow),
};

const WORDS: [&str; 2] = ["Alice", "Bob"];

fn read(input: &mut Input) -> Result<(usize, Vec<(u32, u32)>)> {
    let vertices = input.count("the number of vertices", 1)?;
    Ok((vertices, input.forest(vertices, vertices - 1)?))
}

fn answer(input: &mut Input, output: &mut Output) -> Result<()> {
    let (vertices, edges) = read(input)?;
    let tree = input.rooted(vertices, &edges)?;
    output.verdict(Cutting::new(&tree).value().outcome(), WORDS)
}

fn instance(dice: &mut Dice, size: u32) -> String {
    let vertices = dice.roll(2..=(size + 2).min(10));
    format!("{vertices}\n{}", edge_lines(&dice.tree(vertices)))
}

fn slow(input: &mut Input, output: &mut Output) -> Result<()> {
    let (vertices, edges) = read(input)?;
    output.verdict(winner("tree-cut", &[forest(vertices, edges)], input)?, WORDS)
}
