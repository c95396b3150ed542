//! Retrograde analysis: wins and losses spread back from the end, and what is left is drawn.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use petgraph::Direction::Incoming;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::budget::{Budget, Reservation};
use crate::engine::Node;
use crate::error::Result;

/// The remoteness of each node of a graph without splits: even for a loss, none for a draw.
pub(super) struct Retrograde {
    turns: Vec<Option<u32>>,
    budget: Budget,
    memory: Reservation,
}

impl Retrograde {
    pub fn new(budget: &Budget) -> Self {
        Self { turns: Vec::new(), budget: budget.clone(), memory: budget.empty_reservation() }
    }

    pub fn of(&self, node: NodeIndex) -> Option<u64> {
        self.turns[node.index()].map(u64::from)
    }

    /// Solves the nodes that were added since the last call. No older node has a move to them.
    pub fn extend(&mut self, graph: &DiGraph<Node, i64>) -> Result<()> {
        let (old, count) = (self.turns.len(), graph.node_count());
        self.memory.grow(&mut self.turns, count - old)?;
        self.turns.resize(count, None);
        let _work = self.budget.reserve(64 * (count - old) as u64)?;
        // For each new node: its moves that are not known to lose, and the slowest that is.
        let mut open = vec![(0u32, 0u32); count - old];
        // Nodes with a bound on their remoteness. The least bound is exact.
        let mut bounds = BinaryHeap::new();
        for node in (old..count).map(NodeIndex::new) {
            self.budget.check()?;
            let (undecided, slowest) = &mut open[node.index() - old];
            let mut quickest_win = None;
            for option in graph.neighbors(node) {
                match self.turns[option.index()].map(|turns| turns + 1) {
                    Some(turns) if turns % 2 == 0 => *slowest = turns.max(*slowest),
                    win => {
                        *undecided += 1;
                        quickest_win = quickest_win.into_iter().chain(win).min();
                    }
                }
            }
            let bound = if *undecided == 0 { Some(*slowest) } else { quickest_win };
            bounds.extend(bound.map(|turns| Reverse((turns, node))));
        }
        let mut winning = vec![false; count - old];
        while let Some(Reverse((turns, node))) = bounds.pop() {
            self.budget.check()?;
            if self.turns[node.index()].is_some() {
                continue;
            }
            self.turns[node.index()] = Some(turns);
            for earlier in graph.neighbors_directed(node, Incoming) {
                let place = earlier.index() - old;
                let (undecided, slowest) = &mut open[place];
                if turns % 2 == 1 {
                    *undecided -= 1;
                    *slowest = (turns + 1).max(*slowest);
                    if *undecided == 0 {
                        bounds.push(Reverse((*slowest, earlier)));
                    }
                } else if !std::mem::replace(&mut winning[place], true) {
                    bounds.push(Reverse((turns + 1, earlier)));
                }
            }
        }
        Ok(())
    }
}
