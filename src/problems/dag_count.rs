//! Counting the winning subgraphs of a DAG.

use hashbrown::HashSet;
use itertools::Itertools;

use super::reference::{Reference, edge_lines, heaps};
use super::{Input, Output, Problem};
use crate::error::Result;
use crate::game::Outcome;
use crate::lang::Value;
use crate::plugins::Dice;
use crate::plugins::theorems::dag_count::winning_subsets;

pub(super) static PROBLEM: Problem = Problem {
    name: "dag-count",
    about: "On how many subgraphs of a DAG two tokens win, modulo 10^9+7",
    source: "AtCoder AGC016 F",
    input: "`N M`, then M edges `x y` with x < y",
    caveat: None,
    switches: &[],
    answer,
    check: || PROBLEM.check_against("graph engine", instance, slow),
};

fn read(input: &mut Input) -> Result<(usize, Vec<(u32, u32)>)> {
    let vertices = input.count("the number of vertices", 2)?;
    let count = input.count("the number of edges", 0)?;
    let mut seen = HashSet::new();
    let edges = input.list(count, |input| {
        let (from, to) = (input.vertex(vertices)?, input.vertex(vertices)?);
        let fault = |cause| Err(input.fault(format!("the edge {} {} {cause}", from + 1, to + 1)));
        match (from < to, seen.insert((from, to))) {
            (false, _) => fault("must go to a larger vertex"),
            (_, false) => fault("is given twice"),
            _ => Ok((from, to)),
        }
    })?;
    Ok((vertices, edges))
}

fn answer(input: &mut Input, output: &mut Output) -> Result<()> {
    let (vertices, edges) = read(input)?;
    output.line(winning_subsets(vertices, &edges, input.budget())?);
    Ok(())
}

fn instance(dice: &mut Dice, size: u32) -> String {
    let vertices = dice.roll(2..=(size + 2).min(6));
    let all = (0..vertices).flat_map(|from| (from + 1..vertices).map(move |to| (from, to)));
    let mut edges = all.filter(|_| dice.flip()).collect_vec();
    while edges.len() > 7 {
        edges.remove(dice.roll(0..=edges.len() - 1));
    }
    format!("{vertices} {}\n{}", edges.len(), edge_lines(&edges))
}

fn slow(input: &mut Input, output: &mut Output) -> Result<()> {
    let arc =
        |(from, to): (u32, u32)| Value::Tuple([from, to].map(|end| Value::Int(end.into())).into());
    let mut wins = 0;
    // With no edge, the first player loses.
    for arcs in read(input)?.1.into_iter().map(arc).powerset().skip(1) {
        let mut game =
            Reference::bundled("two-tokens", &[("arcs", Value::List(arcs))], input.budget())?;
        wins += u64::from(game.outcome(&[heaps(&[0, 1])])? == Outcome::Win);
    }
    output.line(wins);
    Ok(())
}
