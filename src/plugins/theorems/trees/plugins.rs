//! The plugins for `tree-cut` and `ancestor-delete`, whose state is a graph and its roots.

use itertools::Itertools;

use super::{Ancestors, Cutting, Forest};
use crate::budget::Budget;
use crate::error::Result;
use crate::game::{Nimber, Play};
use crate::lang::{Graph, Value};
use crate::ordering::Ordered;
use crate::plugins::theorems::Theorem;
use crate::plugins::theorems::answers::MOST_SHOWN;
use crate::plugins::{About, Dice, FastPath, FoundMove, FoundMoves, Instance, Query};

pub(in crate::plugins::theorems) static TREE_CUT: Theorem = Theorem {
    about: About::new("tree-cut", "cutting an edge of a rooted forest", "value, moves", "O(n)"),
    plays: &[Play::Normal],
    fast_path: |_, _| Some(Box::new(Cut)),
    instance: |dice, size| Instance::new("tree-cut", some_query(dice, size)),
};

pub(in crate::plugins::theorems) static ANCESTOR_DELETE: Theorem = Theorem {
    about: About::new(
        "ancestor-delete",
        "deleting a vertex of a rooted forest with its ancestors",
        "value, moves",
        "O(n log n)",
    ),
    plays: &[Play::Normal],
    fast_path: |_, _| Some(Box::new(Delete)),
    instance: |dice, size| Instance::new("ancestor-delete", some_query(dice, size)),
};

/// The number of vertices and the edges of a small forest.
pub(crate) fn some_forest(dice: &mut Dice, size: u32) -> (u32, Vec<(u32, u32)>) {
    let vertices = dice.roll(1..=(size + 1).min(9));
    let mut edges = dice.tree(vertices);
    edges.drain(..dice.roll(0..=edges.len().min(2)));
    (vertices, edges)
}

fn some_query(dice: &mut Dice, size: u32) -> Query {
    let (vertices, edges) = some_forest(dice, size);
    if dice.flip() || edges.len() + 1 < vertices as usize {
        return Query::Start(vec![Value::Graph(Graph::new(0..vertices, edges))]);
    }
    // One tree, with gaps in its numbers and any root.
    let number = |vertex: u32| 3 * vertex + 1;
    let edges = edges.into_iter().map(|(u, v)| (number(u), number(v)));
    let root = number(dice.roll(0..=vertices - 1));
    Query::Position(fields(Graph::new([root], edges), [root]))
}

fn fields(graph: Graph, roots: impl IntoIterator<Item = u32>) -> Vec<Value> {
    vec![Value::Graph(graph), roots.into_iter().map(i64::from).ordered().collect()]
}

/// The place of a vertex among the ascending `numbers`.
fn index_of(numbers: &[u32], number: u32) -> Option<u32> {
    // Most graphs are numbered without gaps.
    let guess = number.wrapping_sub(*numbers.first()?);
    match numbers.get(guess as usize) == Some(&number) {
        true => Some(guess),
        false => numbers.binary_search(&number).ok().map(|index| index as u32),
    }
}

/// The edges of a graph, with its vertices renumbered from 0 without gaps.
pub(super) fn indexed_edges(graph: &Graph) -> impl Iterator<Item = (u32, u32)> {
    let index = |vertex| index_of(graph.vertices(), vertex);
    graph.edges().iter().filter_map(move |&(u, v)| index(u).zip(index(v)))
}

/// A position's forest, with the numbers that its vertices have in the graph.
struct Numbered<'a> {
    forest: Forest,
    numbers: &'a [u32],
}

impl<'a> Numbered<'a> {
    fn new(query: &'a Query, budget: &Budget) -> Result<Option<Self>> {
        let (Query::Position(values) | Query::Start(values)) = query;
        let Some(Value::Graph(graph)) = values.first() else { return Ok(None) };
        let numbers = graph.vertices();
        let roots = values.get(1).map(|roots| {
            roots
                .as_ints()?
                .into_iter()
                .map(|root| index_of(numbers, root.try_into().ok()?))
                .collect()
        });
        if roots == Some(None) {
            return Ok(None);
        }
        let _memory = budget.reserve(8 * graph.edges().len() as u64)?;
        let edges = indexed_edges(graph).collect_vec();
        let forest = Forest::new(numbers.len(), &edges, roots.flatten(), budget)?;
        Ok(forest.map(|forest| Self { forest, numbers }))
    }

    /// A move that is written out with `parts` only if the forest is small.
    fn step(&self, label: String, parts: impl FnOnce() -> Vec<Vec<Value>>) -> FoundMove {
        match self.numbers.len() {
            ..=MOST_SHOWN => FoundMove::split(parts()).with_label(label),
            _ => FoundMove::described(label),
        }
    }

    /// The position made of these roots and all below them, short of the subtree of `cut`.
    fn hanging_from(&self, roots: &[usize], cut: Option<usize>) -> Vec<Value> {
        let mut is_kept = vec![false; self.numbers.len()];
        roots.iter().for_each(|&root| is_kept[root] = true);
        let mut edges = Vec::new();
        for (child, parent) in self.forest.links().rev() {
            if is_kept[parent] && Some(child) != cut {
                is_kept[child] = true;
                edges.push((self.numbers[child], self.numbers[parent]));
            }
        }
        let roots = roots.iter().map(|&root| self.numbers[root]);
        fields(Graph::new(roots.clone(), edges), roots)
    }

    /// The trees that are left when a vertex and its ancestors go.
    fn without_ancestors(&self, vertex: usize) -> Vec<Vec<Value>> {
        let mut is_gone = vec![false; self.numbers.len()];
        is_gone[vertex] = true;
        self.forest.links().for_each(|(child, parent)| is_gone[parent] |= is_gone[child]);
        let orphans = self.forest.links().filter(|&(_, parent)| is_gone[parent]);
        let roots = self.forest.roots().chain(orphans.map(|(child, _)| child));
        let trees =
            roots.filter(|&root| !is_gone[root]).map(|root| self.hanging_from(&[root], None));
        trees.ordered().collect()
    }
}

pub(super) struct Cut;

impl FastPath for Cut {
    fn value(&mut self, query: &Query, budget: &Budget) -> Result<Option<Nimber>> {
        Ok(Numbered::new(query, budget)?.map(|position| Cutting::new(&position.forest).value()))
    }

    fn moves_to(
        &mut self,
        query: &Query,
        target: Nimber,
        most: usize,
        budget: &Budget,
    ) -> Result<Option<FoundMoves>> {
        let Some(position) = Numbered::new(query, budget)? else { return Ok(None) };
        let mut cuts = Cutting::new(&position.forest).moves_to(target);
        cuts.sort_unstable_by_key(|&(child, parent)| (child.min(parent), child.max(parent)));
        let roots = position.forest.roots().collect_vec();
        Ok(Some(FoundMoves::listing(cuts, most, |(child, parent)| {
            let [u, v] = [child.min(parent), child.max(parent)].map(|end| position.numbers[end]);
            position
                .step(format!("cut {u}-{v}"), || vec![position.hanging_from(&roots, Some(child))])
        })))
    }
}

struct Delete;

impl FastPath for Delete {
    fn value(&mut self, query: &Query, budget: &Budget) -> Result<Option<Nimber>> {
        let Some(position) = Numbered::new(query, budget)? else { return Ok(None) };
        Ok(Some(Ancestors::new(&position.forest, budget)?.value()))
    }

    fn moves_to(
        &mut self,
        query: &Query,
        target: Nimber,
        most: usize,
        budget: &Budget,
    ) -> Result<Option<FoundMoves>> {
        let Some(position) = Numbered::new(query, budget)? else { return Ok(None) };
        let vertices = Ancestors::new(&position.forest, budget)?.moves_to(target);
        Ok(Some(FoundMoves::listing(vertices, most, |vertex| {
            let label = format!("delete {} and its ancestors", position.numbers[vertex]);
            position.step(label, || position.without_ancestors(vertex))
        })))
    }
}
