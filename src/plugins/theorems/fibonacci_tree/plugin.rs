//! The plugin for `fibonacci-tree`: `T(n)` as the start, and any tree as a list of depths.

use itertools::Itertools;
use num_traits::ToPrimitive;

use super::FibonacciTree;
use crate::budget::Budget;
use crate::error::Result;
use crate::game::{Nimber, Play};
use crate::lang::Value;
use crate::plugins::theorems::Theorem;
use crate::plugins::theorems::answers::{MOST_SHOWN, numbers, row, row_query, to_row};
use crate::plugins::theorems::trees::{Cutting, Forest};
use crate::plugins::{About, Dice, FastPath, FoundMove, FoundMoves, Instance, Query};

pub(in crate::plugins::theorems) static FIBONACCI_TREE: Theorem = Theorem {
    about: About::new(
        "fibonacci-tree",
        "deleting a subtree of a Fibonacci tree, or of any tree",
        "value, moves",
        "O(1); moves O(n^2) big additions",
    ),
    plays: &[Play::Normal],
    fast_path: |_, _| Some(Box::new(Subtrees)),
    instance: |dice, size| {
        let query = if dice.flip() {
            let mut depths = vec![0];
            for before in 0..dice.roll(0..=size as usize + 1) {
                depths.push(dice.roll(1..=depths[before] + 1));
            }
            row_query(depths)
        } else {
            let FibonacciTree { p, q, n } = FibonacciTree::small(dice, size);
            Query::Start([n, p, q].map(|number| Value::Int(number as i64)).into())
        };
        Instance::new("fibonacci-tree", query)
    },
};

/// Counting the moves of a taller tree takes longer than a user would wait unasked.
const TALLEST_COUNTED: u64 = 10_000;

impl FibonacciTree {
    /// A tree whose positions the graph engine can list.
    pub(crate) fn small(dice: &mut Dice, size: u32) -> Self {
        let n = dice.roll(1..=u64::from(size).min(5));
        let longest = u64::from(size).min([10, 10, 8, 4, 2][n as usize - 1]);
        Self { p: dice.roll(1..=longest), q: dice.roll(1..=longest), n }
    }

    /// The depths of the vertices in preorder, if they are few.
    fn depths(&self) -> Option<Vec<u64>> {
        let mut depths = Vec::new();
        let mut subtrees = vec![(self.n, 0)];
        while let Some((i, depth)) = subtrees.pop() {
            let length = [self.p, self.q].get(i as usize - 1).copied().unwrap_or(1);
            if length > (MOST_SHOWN - depths.len()) as u64 {
                return None;
            }
            depths.extend(depth..depth + length);
            if i > 2 {
                subtrees.extend([(i - 1, depth + 1), (i - 2, depth + 1)]);
            }
        }
        Some(depths)
    }
}

fn start(query: &Query) -> Option<FibonacciTree> {
    let Query::Start(arguments) = query else { return None };
    let [n, p, q] = numbers(arguments)?;
    FibonacciTree::new(p, q, n).ok()
}

fn any_tree(query: &Query, budget: &Budget) -> Result<Option<(Forest, Vec<u64>)>> {
    let Some(depths) = row(query) else { return Ok(None) };
    Ok(Forest::from_depths(&depths, budget)?.map(|tree| (tree, depths)))
}

fn deletion(depths: &[u64], vertex: usize) -> FoundMove {
    to_row(depths, format!("delete vertex {vertex}"), |depths| {
        let below =
            depths[vertex + 1..].iter().take_while(|&&depth| depth > depths[vertex]).count();
        depths.drain(vertex..=vertex + below);
    })
}

struct Subtrees;

impl FastPath for Subtrees {
    fn exists(&self, query: &Query) -> bool {
        start(query).is_some()
    }

    fn value(&mut self, query: &Query, budget: &Budget) -> Result<Option<Nimber>> {
        match start(query) {
            Some(tree) => tree.value().map(Some),
            None => Ok(any_tree(query, budget)?.map(|(tree, _)| Cutting::new(&tree).value())),
        }
    }

    fn moves_to(
        &mut self,
        query: &Query,
        target: Nimber,
        most: usize,
        budget: &Budget,
    ) -> Result<Option<FoundMoves>> {
        let Some(tree) = start(query) else {
            return Ok(any_tree(query, budget)?.map(|(tree, depths)| {
                let cuts = Cutting::new(&tree).moves_to(target);
                let vertices = cuts.into_iter().map(|(child, _)| child).sorted_unstable();
                FoundMoves::listing(vertices, most, |vertex| deletion(&depths, vertex))
            }));
        };
        if tree.value()? == target {
            return Ok(Some(FoundMoves::counted(0u8, Vec::new())));
        }
        if tree.n > TALLEST_COUNTED {
            return Ok(Some(FoundMoves::uncounted(Vec::new())));
        }
        let depths = tree.depths();
        let steps = tree.moves_to(target, most, budget)?.into_iter().map(|vertex| {
            match depths.as_ref().zip(vertex.0.to_usize()) {
                Some((depths, vertex)) => deletion(depths, vertex),
                None => FoundMove::described(format!("delete vertex {vertex}")),
            }
        });
        Ok(Some(FoundMoves::counted(tree.count_moves_to(target, budget)?, steps.collect())))
    }
}
