//! Finds Smith's values.
//!
//! A position has the finite value m when m is the mex of the values found among its options, and
//! each option that has no value yet has an option of value m, by which a move to it is reversed.
//! A split has a finite value when all its parts have. What never gets one is infinite.

use std::hash::Hash;

use hashbrown::HashMap;
use itertools::Itertools;
use petgraph::Direction::Incoming;
use petgraph::graph::{EdgeIndex, NodeIndex};

use super::LoopyValue;
use crate::budget::{Budget, Reservation};
use crate::engine::MoveGraph;
use crate::engine::store::Interner;
use crate::error::Result;
use crate::game::Nimber;

/// The finite values of a graph's nodes.
pub(super) struct Smith {
    values: Vec<Option<Nimber>>,
    /// Each position without a value, paired with each value found among its options.
    reaches: Interner<(NodeIndex, Nimber)>,
    budget: Budget,
    memory: Reservation,
}

/// How far the test of one position has come.
#[derive(Clone)]
struct Candidate {
    mex: Nimber,
    /// The first move that is not known to be harmless to `mex`.
    next_move: Option<EdgeIndex>,
    queued: bool,
    /// What it last waited for, so that it waits for each thing once.
    awaited: Option<(NodeIndex, Nimber)>,
}

/// The work on the nodes from `first` on.
struct SmithPass<'a, P> {
    smith: &'a mut Smith,
    moves: &'a MoveGraph<P>,
    first: usize,
    candidates: Vec<Candidate>,
    queue: std::collections::VecDeque<NodeIndex>,
    /// Who is to be tested again when a position gets an option of a value.
    waiting: HashMap<(NodeIndex, Nimber), Vec<NodeIndex>>,
    memory: Reservation,
}

impl Smith {
    pub fn new(budget: &Budget) -> Self {
        let (reaches, memory) = (Interner::new(budget), budget.empty_reservation());
        Self { values: Vec::new(), reaches, budget: budget.clone(), memory }
    }

    pub fn of<P: Clone + Eq + Hash>(&self, moves: &MoveGraph<P>, node: NodeIndex) -> LoopyValue {
        let options = moves.graph().neighbors(node).filter_map(|next| self.values[next.index()]);
        self.values[node.index()].map_or_else(
            || LoopyValue::Infinite(options.sorted().dedup().collect()),
            LoopyValue::Finite,
        )
    }

    /// Solves the nodes that were added since the last call. No older node has a move to them.
    pub fn extend<P: Clone + Eq + Hash>(&mut self, moves: &MoveGraph<P>) -> Result<()> {
        let (first, count) = (self.values.len(), moves.graph().node_count());
        self.memory.grow(&mut self.values, count - first)?;
        self.values.resize(count, None);
        let memory =
            self.budget.reserve(((size_of::<Candidate>() + 4) * (count - first)) as u64)?;
        let new = (first..count).map(NodeIndex::new);
        let candidates = new.clone().map(|node| Candidate {
            mex: Nimber::ZERO,
            next_move: moves.graph().first_edge(node, petgraph::Outgoing),
            queued: true,
            awaited: None,
        });
        // Later nodes tend to be nearer the end of the game.
        let (candidates, queue) = (candidates.collect(), new.clone().rev().collect());
        let waiting = HashMap::new();
        let mut round = SmithPass { smith: self, moves, first, candidates, queue, waiting, memory };
        for node in new {
            for option in moves.graph().neighbors(node) {
                if let Some(value) = round.smith.values[option.index()] {
                    round.learn(node, value)?;
                }
            }
        }
        round.run()
    }
}

impl<P: Clone + Eq + Hash> SmithPass<'_, P> {
    fn run(&mut self) -> Result<()> {
        let graph = self.moves.graph();
        while let Some(node) = self.queue.pop_front() {
            self.smith.budget.check()?;
            self.candidates[node.index() - self.first].queued = false;
            let found = match self.moves.position(node) {
                Some(_) => self.test_position(node)?,
                None => self.test_split(node),
            };
            let Some(value) = found else { continue };
            self.smith.values[node.index()] = Some(value);
            for earlier in graph.neighbors_directed(node, Incoming) {
                self.learn(earlier, value)?;
            }
        }
        Ok(())
    }

    /// Notes that an option or a part of `node` has this value.
    fn learn(&mut self, node: NodeIndex, value: Nimber) -> Result<()> {
        self.smith.budget.check()?;
        self.wake(node);
        let pair = (node, value);
        let open = self.smith.values[node.index()].is_none() && self.moves.position(node).is_some();
        if open && self.smith.reaches.find(&pair).is_none() {
            self.smith.reaches.add(pair, 0)?;
            self.waiting.remove(&pair).into_iter().flatten().for_each(|waiter| self.wake(waiter));
        }
        Ok(())
    }

    fn wake(&mut self, node: NodeIndex) {
        let queued = &mut self.candidates[node.index() - self.first].queued;
        if self.smith.values[node.index()].is_none() && !std::mem::replace(queued, true) {
            self.queue.push_back(node);
        }
    }

    fn test_split(&mut self, split: NodeIndex) -> Option<Nimber> {
        let (known, mut unknown) = self.parts_of(split);
        if unknown.next().is_none() {
            return Some(known);
        }
        drop(unknown);
        // With fewer parts unknown, the move that makes this split may now be reversible.
        let graph = self.moves.graph();
        graph.neighbors_directed(split, Incoming).for_each(|earlier| self.wake(earlier));
        None
    }

    /// The XOR of the parts of a split that have a value, and the other parts.
    fn parts_of(&self, split: NodeIndex) -> (Nimber, impl Iterator<Item = (NodeIndex, u64)>) {
        let value = |part: NodeIndex| self.smith.values[part.index()];
        let odd = self.moves.parts(split).filter(|(_, copies)| copies % 2 == 1);
        let known = odd.filter_map(|(part, _)| value(part)).sum();
        (known, self.moves.parts(split).filter(move |&(part, _)| value(part).is_none()))
    }

    fn test_position(&mut self, node: NodeIndex) -> Result<Option<Nimber>> {
        let graph = self.moves.graph();
        let mut candidate = self.candidates[node.index() - self.first].clone();
        while self.smith.reaches.find(&(node, candidate.mex)).is_some() {
            candidate.mex.0 += 1;
            candidate.next_move = graph.first_edge(node, petgraph::Outgoing);
        }
        while let Some(edge) = candidate.next_move {
            let option = graph.raw_edges()[edge.index()].target();
            if self.smith.values[option.index()].is_none() {
                let Some(reply) = self.reversal(option, candidate.mex) else { break };
                if self.smith.reaches.find(&reply).is_none() {
                    if candidate.awaited.replace(reply) != Some(reply) {
                        self.memory.add(96)?;
                        self.waiting.entry(reply).or_default().push(node);
                    }
                    break;
                }
            }
            candidate.next_move = graph.next_edge(edge, petgraph::Outgoing);
        }
        let found = candidate.next_move.is_none().then_some(candidate.mex);
        self.candidates[node.index() - self.first] = candidate;
        Ok(found)
    }

    /// The position that must move, and the value that it must reach, for `option` to be taken
    /// to the value `target`. A split has none unless just one of its parts lacks a value.
    fn reversal(&self, option: NodeIndex, target: Nimber) -> Option<(NodeIndex, Nimber)> {
        if self.moves.position(option).is_some() {
            return Some((option, target));
        }
        let (known, unknown) = self.parts_of(option);
        match unknown.exactly_one() {
            Ok((part, 1)) => Some((part, target ^ known)),
            _ => None,
        }
    }
}
