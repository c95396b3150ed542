//! A token on a weighted graph: one player wants a light walk, the other a heavy or endless one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;
use petgraph::algo::is_cyclic_directed;
use petgraph::graph::DiGraph;

use super::reference::score;
use super::{Input, Output, Problem};
use crate::budget::Budget;
use crate::error::Result;
use crate::lang::Value;
use crate::plugins::Dice;

pub(super) static PROBLEM: Problem = Problem {
    name: "graph-minmax",
    about: "The weight of a walk that one player wants light, and the other heavy or endless",
    source: "AtCoder ABC261 Ex, Game on Graph",
    input: "`N M v`, then M arcs `A B C` from A to B with weight C",
    caveat: None,
    switches: &[],
    answer,
    check: || PROBLEM.check_against("graph engine, or value iteration on cycles", instance, slow),
};

struct WeightedGame {
    vertices: usize,
    start: usize,
    arcs: Vec<Arc>,
}

#[derive(Clone, Copy)]
struct Arc {
    from: u32,
    to: u32,
    weight: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mover {
    Minimiser,
    Maximiser,
}

fn read(input: &mut Input) -> Result<WeightedGame> {
    let vertices = input.count("the number of vertices", 1)?;
    let count = input.count("the number of arcs", 0)?;
    let start = input.vertex(vertices)? as usize;
    let arcs = input.list(count, |input| {
        let (from, to) = (input.vertex(vertices)?, input.vertex(vertices)?);
        Ok(Arc { from, to, weight: input.int("a weight", 0..=u32::MAX)? })
    })?;
    Ok(WeightedGame { vertices, start, arcs })
}

fn write(total: Option<u64>, output: &mut Output) -> Result<()> {
    output.line(total.map_or("INFINITY".into(), |total| total.to_string()));
    Ok(())
}

fn answer(input: &mut Input, output: &mut Output) -> Result<()> {
    write(total(read(input)?, input.budget())?, output)
}

/// Dijkstra's method, backwards from the sinks. The minimiser's total is settled by her first
/// settled arc, and the maximiser's by his last.
fn total(
    WeightedGame { vertices, start, mut arcs }: WeightedGame,
    budget: &Budget,
) -> Result<Option<u64>> {
    let _memory = budget.reserve(104 * vertices as u64 + 32 * arcs.len() as u64)?;
    arcs.sort_unstable_by_key(|arc| arc.to);
    let mut unsettled = vec![0u32; vertices];
    arcs.iter().for_each(|arc| unsettled[arc.from as usize] += 1);
    let mut first_entering = vec![arcs.len(); vertices];
    arcs.iter().enumerate().rev().for_each(|(place, arc)| first_entering[arc.to as usize] = place);
    let mut heaviest = vec![0; vertices];
    let mut minimiser_settled = vec![false; vertices];
    let sinks = (0..vertices as u32).filter(|&vertex| unsettled[vertex as usize] == 0);
    let mut queue: BinaryHeap<_> = sinks
        .flat_map(|sink| {
            [Mover::Minimiser, Mover::Maximiser].map(|mover| Reverse((0, sink, mover)))
        })
        .collect();
    while let Some(Reverse((total, vertex, mover))) = queue.pop() {
        budget.check()?;
        if mover == Mover::Minimiser {
            if vertex as usize == start {
                return Ok(Some(total));
            }
            if std::mem::replace(&mut minimiser_settled[vertex as usize], true) {
                continue;
            }
        }
        let entering = &arcs[first_entering[vertex as usize]..];
        for arc in entering.iter().take_while(|arc| arc.to == vertex) {
            let (from, total) = (arc.from as usize, total + u64::from(arc.weight));
            if mover == Mover::Maximiser {
                queue.push(Reverse((total, arc.from, Mover::Minimiser)));
                continue;
            }
            heaviest[from] = total.max(heaviest[from]);
            unsettled[from] -= 1;
            if unsettled[from] == 0 {
                queue.push(Reverse((heaviest[from], arc.from, Mover::Maximiser)));
            }
        }
    }
    Ok(None)
}

fn instance(dice: &mut Dice, size: u32) -> String {
    let vertices = dice.roll(1..=size + 1);
    let count = dice.roll(0..=(size + 1).min(2 * vertices));
    let ascending = dice.flip();
    let mut arc = || {
        let from = dice.roll(1..=vertices - u32::from(ascending));
        let to = dice.roll(if ascending { vertices.min(from + 1) } else { 1 }..=vertices);
        format!("\n{from} {to} {}", dice.roll(0..=size))
    };
    let arcs: String = (0..count).map(|_| arc()).collect();
    format!("{vertices} {count} {}{arcs}", dice.roll(1..=vertices.div_ceil(2)))
}

fn slow(input: &mut Input, output: &mut Output) -> Result<()> {
    let walk = read(input)?;
    let ends = walk.arcs.iter().map(|arc| (arc.from, arc.to));
    if is_cyclic_directed(&DiGraph::<(), ()>::from_edges(ends)) {
        return write(iterated(&walk), output);
    }
    let tuple = |arc: &Arc| {
        Value::Tuple([arc.from, arc.to, arc.weight].map(|n| Value::Int(n.into())).into())
    };
    let arcs = Value::List(walk.arcs.iter().map(tuple).collect());
    let lead = score("graph-minmax", &[("arcs", arcs)], &[Value::Int(walk.start as i64)], input)?;
    output.line(-lead);
    Ok(())
}

/// Value iteration, down from infinity. A finite game repeats no vertex with the same mover.
fn iterated(walk: &WeightedGame) -> Option<u64> {
    const ENDLESS: u64 = u64::MAX;
    let mut totals = vec![[ENDLESS; 2]; walk.vertices];
    for _ in 0..=2 * walk.vertices {
        let step = |vertex: usize| {
            let leaving = walk.arcs.iter().filter(|arc| arc.from as usize == vertex);
            let after = |next: Mover| {
                let total = |arc: &Arc| {
                    totals[arc.to as usize][next as usize].saturating_add(arc.weight.into())
                };
                leaving.clone().map(total).collect_vec().into_iter()
            };
            [after(Mover::Maximiser).min(), after(Mover::Minimiser).max()]
                .map(|best| best.unwrap_or(0))
        };
        totals = (0..walk.vertices).map(step).collect();
    }
    Some(totals[walk.start][Mover::Minimiser as usize]).filter(|&total| total != ENDLESS)
}
