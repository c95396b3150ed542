//! An officer hunts a fugitive on a tree, whom she cannot see and who moves in no time.
//!
//! She walks from leaf to leaf, and he hides in leaves. Each walk is one round of a matrix game,
//! in which a miss costs the expected time from the leaf that she has reached.

use itertools::Itertools;
use petgraph::algo::dijkstra;
use petgraph::graph::{NodeIndex, UnGraph};

use super::mixed::{Certificate, REFERENCE, STRATEGIES};
use super::reference::edge_lines;
use super::{Input, Output, Problem};
use crate::budget::Budget;
use crate::error::Result;
use crate::plugins::{Check, Dice};

pub(super) static PROBLEM: Problem = Problem {
    name: "fugitive",
    about: "The expected time for an officer to catch an unseen fugitive on a tree",
    source: "NERC 2023 F, Fugitive Frenzy (Codeforces 1912F)",
    input: "`n`, then n - 1 edges, then the officer's vertex `s`",
    caveat: None,
    switches: &[STRATEGIES],
    answer,
    check,
};

/// The work grows with the cube of this.
const MOST_VERTICES: usize = 1000;

/// A round of updates closes about one part in n of the distance to the limit, so stopping at
/// this relative change leaves ten digits right.
const SETTLED: f64 = 1e-13;

struct Hunt {
    /// The leaves, and then the start if it is none. Elsewhere she never stops.
    stops: Vec<NodeIndex>,
    leaves: usize,
    start: usize,
    /// From each stop to each leaf.
    distances: Vec<Vec<f64>>,
    /// One over the expected time from each stop.
    rates: Vec<f64>,
}

fn read(input: &mut Input) -> Result<Hunt> {
    let vertices = input.int("the number of vertices", 2..=MOST_VERTICES)?;
    let tree = UnGraph::<(), ()>::from_edges(input.forest(vertices, vertices - 1)?);
    let start = NodeIndex::from(input.vertex(vertices)?);
    let leaves = tree.node_indices().filter(|&v| tree.neighbors(v).count() == 1).collect_vec();
    let stops = leaves.iter().copied().chain([start]).unique().collect_vec();
    let to_leaves = |&stop: &NodeIndex| {
        let distances = dijkstra(&tree, stop, None, |_| 1.0);
        leaves.iter().map(|leaf| distances[leaf]).collect()
    };
    Ok(Hunt {
        distances: stops.iter().map(to_leaves).collect(),
        rates: vec![1.0; stops.len()],
        start: stops.iter().position(|&stop| stop == start).unwrap_or(leaves.len()),
        leaves: leaves.len(),
        stops,
    })
}

impl Hunt {
    /// The leaves that she may head for, and he may hide in.
    fn targets(&self, from: usize) -> impl Iterator<Item = usize> + Clone {
        (0..self.leaves).filter(move |&leaf| leaf != from)
    }

    /// The value of a round, in which he hides so that every target is as good for her.
    fn time(&self, from: usize) -> f64 {
        let (mut above, mut below) = (-1.0, 0.0);
        for leaf in self.targets(from) {
            above += 1.0 + self.distances[from][leaf] * self.rates[leaf];
            below += self.rates[leaf];
        }
        above / below
    }

    fn settle(&mut self, budget: &Budget) -> Result<()> {
        let mut change = f64::INFINITY;
        while change > SETTLED {
            budget.check()?;
            change = 0.0;
            for stop in 0..self.stops.len() {
                let time = self.time(stop);
                change = change.max((time * self.rates[stop] - 1.0).abs());
                self.rates[stop] = time.recip();
            }
        }
        Ok(())
    }

    /// The round from one stop. He maximises the time, and both choose among its targets.
    fn round(&self, from: usize) -> Certificate {
        let value = self.time(from);
        let all: f64 = self.targets(from).map(|leaf| self.rates[leaf]).sum();
        let hides = |leaf: usize| 1.0 - (value - self.distances[from][leaf]) * self.rates[leaf];
        Certificate {
            value,
            maximiser: self.targets(from).map(|leaf| hides(leaf).max(0.0)).collect(),
            minimiser: self.targets(from).map(|leaf| self.rates[leaf] / all).collect(),
        }
    }
}

fn answer(input: &mut Input, output: &mut Output) -> Result<()> {
    let mut hunt = read(input)?;
    hunt.settle(input.budget())?;
    output.line(format_args!("{:.9}", hunt.time(hunt.start)));
    if input.has(&STRATEGIES) {
        output.line("from leaf officer fugitive");
        let vertex = |stop: usize| hunt.stops[stop].index() + 1;
        for from in std::iter::once(hunt.start).chain(hunt.targets(hunt.start)) {
            let Certificate { maximiser, minimiser, .. } = hunt.round(from);
            for (leaf, heads, hides) in itertools::izip!(hunt.targets(from), minimiser, maximiser) {
                output.line(format_args!(
                    "{} {} {heads:.9} {hides:.9}",
                    vertex(from),
                    vertex(leaf)
                ));
            }
        }
    }
    Ok(())
}

/// The true times are the only ones that every round gives back as its value, since each walk
/// takes time. So one matrix game for each stop checks them all.
fn check() -> Check {
    let instance = |dice: &mut Dice, size: u32| {
        let vertices = dice.roll(2..=size + 3);
        format!("{vertices}\n{}\n{}", edge_lines(&dice.tree(vertices)), dice.roll(1..=vertices))
    };
    PROBLEM.check_with(REFERENCE, instance, |input, trial| {
        let mut hunt = read(input)?;
        hunt.settle(trial.budget())?;
        (0..hunt.stops.len()).try_for_each(|from| {
            let targets = hunt.targets(from).collect_vec();
            hunt.round(from).compare(trial, |hiding, heading| {
                let leaf = targets[heading];
                hunt.distances[from][leaf] + if hiding == heading { 0.0 } else { hunt.time(leaf) }
            })
        })
    })
}
