//! Green Hackenbush on any connected graph, by the fusion principle: the vertices of a cycle may
//! be fused into one, and each edge between them is then a loop, worth 1.

use itertools::Itertools;
use petgraph::unionfind::UnionFind;

use super::Forest;
use super::plugins::{Cut, indexed_edges};
use crate::budget::Budget;
use crate::error::Result;
use crate::game::{Nimber, Play};
use crate::lang::{Graph, Value};
use crate::plugins::theorems::Theorem;
use crate::plugins::{About, FastPath, FoundMoves, Instance, Query};

pub(in crate::plugins::theorems) static GREEN_HACKENBUSH: Theorem = Theorem {
    about: About::new(
        "green-hackenbush",
        "cutting an edge of a connected graph that stands on vertex 0",
        "value; on a tree, moves",
        "O(edges)",
    ),
    plays: &[Play::Normal],
    fast_path: |_, _| Some(Box::new(Hackenbush)),
    instance: |dice, size| {
        let vertices = dice.roll(1..=(size + 1).min(7));
        let mut edges = dice.tree(vertices);
        let ends = dice.list(0..=(size as usize + 1).min(6), 0..=vertices - 1);
        edges.extend(ends.into_iter().tuples::<(_, _)>());
        Instance::new(
            "green-hackenbush",
            Query::Position(vec![Value::Graph(Graph::new([0], edges))]),
        )
    },
};

/// The graph of a position, if it holds the ground.
fn grounded(query: &Query) -> Option<&Graph> {
    let Query::Position(fields) = query else { return None };
    let [Value::Graph(graph)] = &fields[..] else { return None };
    (graph.vertices().first() == Some(&0)).then_some(graph)
}

/// The value, if the graph is connected.
fn value(graph: &Graph, budget: &Budget) -> Result<Option<Nimber>> {
    let count = graph.vertices().len();
    let _memory = budget.reserve(32 * graph.edges().len() as u64)?;
    let mut joined = UnionFind::new(count);
    let (spanning, closing): (Vec<_>, Vec<_>) =
        indexed_edges(graph).partition(|&(u, v)| joined.union(u, v));
    let Some(tree) = Forest::new(count, &spanning, Some(vec![0]), budget)? else { return Ok(None) };
    let (mut parents, mut depths) = (vec![0; count], vec![0u32; count]);
    for (child, parent) in tree.links().rev() {
        (parents[child], depths[child]) = (parent, depths[parent] + 1);
    }

    // A vertex that is fused with its parent points upwards, towards the top of its group.
    let mut above = (0..count).collect_vec();
    let mut values = vec![0u64; count];
    for (u, v) in closing {
        budget.check()?;
        values[u as usize] ^= 1;
        let mut ends = [u, v].map(|end| top(&mut above, end as usize));
        while ends[0] != ends[1] {
            let deeper = &mut ends[usize::from(depths[ends[1]] > depths[ends[0]])];
            above[*deeper] = parents[*deeper];
            *deeper = top(&mut above, *deeper);
        }
    }
    for (child, parent) in tree.links() {
        values[parent] ^= if above[child] == child { values[child] + 1 } else { values[child] ^ 1 };
    }
    Ok(Some(Nimber(values[0])))
}

fn top(above: &mut [usize], mut vertex: usize) -> usize {
    while above[vertex] != vertex {
        above[vertex] = above[above[vertex]];
        vertex = above[vertex];
    }
    vertex
}

struct Hackenbush;

impl FastPath for Hackenbush {
    fn value(&mut self, query: &Query, budget: &Budget) -> Result<Option<Nimber>> {
        grounded(query).map_or(Ok(None), |graph| value(graph, budget))
    }

    fn moves_to(
        &mut self,
        query: &Query,
        target: Nimber,
        most: usize,
        budget: &Budget,
    ) -> Result<Option<FoundMoves>> {
        let Some(graph) = grounded(query) else { return Ok(None) };
        let rooted = Query::Position(vec![Value::Graph(graph.clone()), Value::from_iter([0])]);
        let mut moves = Cut.moves_to(&rooted, target, most, budget)?;
        let steps = moves.iter_mut().flat_map(|moves| &mut moves.listed);
        steps
            .flat_map(|step| step.to.iter_mut().flatten())
            .for_each(|(fields, _)| fields.truncate(1));
        Ok(moves)
    }
}
