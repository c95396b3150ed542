//! The `graph` engine: every position and every move, kept in a graph. It is the reference.
//!
//! The walk is depth first. It lists all the moves of a position, and then goes through the
//! options in the order of the moves. That order decides which fault or cycle is reported, and
//! every other engine reports the same one.

use petgraph::graph::{DiGraph, Edge, Node as GraphNode, NodeIndex};
use petgraph::visit::EdgeRef;

use super::store::{Interner, narrow};
use super::{Valuation, cycle_error};
use crate::budget::{Budget, Reservation};
use crate::engine::STEPS_PER_LOOK_UP;
use crate::error::Result;
use crate::game::{Game, Stop, for_each_move, key_of};

/// What a node of a [`MoveGraph`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Node {
    /// A position, by its number. Its edges are its moves, in order, and hold their scores.
    Position(u32),
    /// What a split leaves. Its edges lead to the parts, and hold the bits of their `u64` counts.
    Split,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Visit {
    Waiting,
    OnPath,
    Finished,
}

/// What a walk allows.
#[derive(Clone, Copy)]
struct WalkLimits {
    cycles: bool,
    splits: bool,
    /// The walk gives up when the graph would have more edges than this.
    most_edges: usize,
}

/// The positions reached so far, each under its `canonical` form, and the moves between them.
pub(crate) struct MoveGraph<P> {
    graph: DiGraph<Node, i64>,
    positions: Interner<P>,
    /// By the position's number.
    nodes: Vec<NodeIndex>,
    /// By the node's index.
    visits: Vec<Visit>,
    budget: Budget,
    memory: Reservation,
}

impl<P: Clone + Eq + std::hash::Hash> MoveGraph<P> {
    pub fn new(budget: &Budget) -> Self {
        Self {
            graph: DiGraph::new(),
            positions: Interner::new(budget),
            nodes: Vec::new(),
            visits: Vec::new(),
            budget: budget.clone(),
            memory: budget.empty_reservation(),
        }
    }

    pub fn graph(&self) -> &DiGraph<Node, i64> {
        &self.graph
    }

    /// The node of a key, if it has been reached.
    pub fn node(&self, key: &P) -> Option<NodeIndex> {
        Some(self.nodes[self.positions.find(key)? as usize])
    }

    /// The position at a node, unless it is a split.
    pub fn position(&self, node: NodeIndex) -> Option<&P> {
        match self.graph[node] {
            Node::Position(number) => Some(self.positions.get(number)),
            Node::Split => None,
        }
    }

    /// The parts of a split, each with its number of copies.
    pub fn parts(&self, split: NodeIndex) -> impl Iterator<Item = (NodeIndex, u64)> {
        self.graph.edges(split).map(|edge| (edge.target(), edge.weight().cast_unsigned()))
    }

    /// Adds all that can be reached from `root`, cycles too, and gives the node of `root`.
    /// After an error the graph is of no use.
    pub fn explore<G: Game<Position = P>>(&mut self, game: &G, root: &P) -> Result<NodeIndex> {
        let all = WalkLimits { cycles: true, splits: true, most_edges: usize::MAX };
        Ok(self.walk(game, root, all, |_, _| Ok(()))?.expect("this walk allows everything"))
    }

    /// Calls `finish` on each new node after its options: without cycles, in topological order.
    /// Gives the node of `root`, or `None` if the game needs more than `allowed`.
    fn walk<G: Game<Position = P>>(
        &mut self,
        game: &G,
        root: &P,
        allowed: WalkLimits,
        mut finish: impl FnMut(&Self, NodeIndex) -> Result<()>,
    ) -> Result<Option<NodeIndex>> {
        let root = self.node_of(game, root)?;
        let (mut path, mut path_memory) = (Vec::new(), self.budget.empty_reservation());
        let mut next = Some(root);
        loop {
            self.budget.check()?;
            match next.map(|node| (node, self.visits[node.index()])) {
                Some((node, Visit::Waiting)) => {
                    if !self.expand(game, node, allowed)? {
                        return Ok(None);
                    }
                    self.visits[node.index()] = Visit::OnPath;
                    path_memory.grow(&mut path, 1)?;
                    path.push((node, self.graph.neighbors(node).detach()));
                }
                Some((node, Visit::OnPath)) if !allowed.cycles => {
                    let cycle = path.iter().map(|step| step.0).skip_while(|&step| step != node);
                    let cycle: Vec<_> = cycle.filter_map(|step| self.position(step)).collect();
                    return Err(cycle_error(game, &cycle));
                }
                Some(_) => {}
                None => {
                    let (node, _) = path.pop().expect("the last option came from the path");
                    self.visits[node.index()] = Visit::Finished;
                    finish(self, node)?;
                }
            }
            let Some((_, options)) = path.last_mut() else { return Ok(Some(root)) };
            next = options.next_node(&self.graph);
        }
    }

    /// Adds the moves of a position, or says that they are not `allowed`.
    fn expand<G: Game<Position = P>>(
        &mut self,
        game: &G,
        node: NodeIndex,
        allowed: WalkLimits,
    ) -> Result<bool> {
        let Some(position) = self.position(node).cloned() else { return Ok(true) };
        let (mut moves, mut memory) = (Vec::new(), self.budget.empty_reservation());
        let mut parts = Vec::new();
        let mut whole = true;
        for_each_move(game, &position, |next| {
            self.budget.spend(STEPS_PER_LOOK_UP)?;
            parts.clear();
            for (part, copies) in next.parts() {
                parts.push((self.node_of(game, part)?, copies.cast_signed()));
            }
            whole = self.graph.edge_count() + moves.len() < allowed.most_edges;
            let target = match parts[..] {
                [(only, 1)] => only,
                _ => {
                    whole &= allowed.splits;
                    let split = self.add_node(Node::Split)?;
                    self.add_edges(split, &parts)?;
                    split
                }
            };
            memory.grow(&mut moves, 1)?;
            moves.push((target, next.score()));
            if whole { Ok(()) } else { Err(Stop::Enough) }
        })?;
        self.add_edges(node, &moves)?;
        self.budget.advance(1);
        Ok(whole)
    }

    fn node_of<G: Game<Position = P>>(&mut self, game: &G, position: &P) -> Result<NodeIndex> {
        let number = self.positions.intern(key_of(game, position)?, |key| game.heap_bytes(key))?;
        if number as usize == self.nodes.len() {
            let node = self.add_node(Node::Position(number))?;
            self.memory.grow(&mut self.nodes, 1)?;
            self.nodes.push(node);
        }
        Ok(self.nodes[number as usize])
    }

    fn add_node(&mut self, node: Node) -> Result<NodeIndex> {
        let count = narrow(self.graph.node_count())? as usize;
        if count == self.graph.capacity().0 {
            let more = count / 2 + 16;
            self.memory.add((more * size_of::<GraphNode<Node>>()) as u64)?;
            self.graph.reserve_exact_nodes(more);
        }
        self.memory.grow(&mut self.visits, 1)?;
        self.visits.push(Visit::Waiting);
        Ok(self.graph.add_node(node))
    }

    fn add_edges(&mut self, from: NodeIndex, edges: &[(NodeIndex, i64)]) -> Result<()> {
        let count = narrow(self.graph.edge_count() + edges.len())? as usize;
        if count > self.graph.capacity().1 {
            let more = edges.len() + count / 2;
            let added = self.graph.edge_count() + more - self.graph.capacity().1;
            self.memory.add((added * size_of::<Edge<i64>>()) as u64)?;
            self.graph.reserve_exact_edges(more);
        }
        // `petgraph` lists a node's latest edge first.
        for &(to, weight) in edges.iter().rev() {
            self.graph.add_edge(from, to, weight);
        }
        Ok(())
    }
}

/// A [`MoveGraph`] without cycles, and a value for each node. It grows with each question.
pub(crate) struct GraphEngine<P, V: Valuation> {
    moves: MoveGraph<P>,
    values: Vec<Option<V::Value>>,
    most_edges: usize,
    memory: Reservation,
}

impl<P: Clone + Eq + std::hash::Hash, V: Valuation> GraphEngine<P, V> {
    /// An engine that gives up rather than keep more than `most_edges`.
    pub fn new(budget: &Budget, most_edges: usize) -> Self {
        let memory = budget.empty_reservation();
        Self { moves: MoveGraph::new(budget), values: Vec::new(), most_edges, memory }
    }

    /// The value of a key, if it has been solved.
    pub fn known(&self, key: &P) -> Option<V::Value> {
        *self.values.get(self.moves.node(key)?.index())?
    }

    /// The value of `root`, or `None` if there are too many moves or a split that has no value.
    /// Then, and after an error, the engine starts afresh.
    pub fn value<G: Game<Position = P>>(
        &mut self,
        game: &G,
        valuation: &mut V,
        root: &P,
    ) -> Result<Option<V::Value>> {
        let Self { moves, values, most_edges, memory } = self;
        let allowed = WalkLimits { cycles: false, splits: V::SPLITS, most_edges: *most_edges };
        let found = moves.walk(game, root, allowed, |moves, node| {
            let count = moves.graph.node_count();
            memory.grow(values, count - values.len())?;
            values.resize(count, None);
            let of = |option: NodeIndex| values[option.index()].expect("options finish first");
            let value = match moves.position(node) {
                Some(position) => {
                    let edges = moves.graph.edges(node);
                    let options = edges.map(|edge| V::after(of(edge.target()), *edge.weight()));
                    let options: Vec<_> = options.collect();
                    valuation.position(&options, || game.final_score(position))?
                }
                None => {
                    let parts = moves.parts(node).map(|(part, copies)| (of(part), copies));
                    valuation.split(&parts.collect::<Vec<_>>())?
                }
            };
            values[node.index()] = Some(value);
            Ok(())
        });
        if let Ok(Some(node)) = found {
            return Ok(self.values[node.index()]);
        }
        *self = Self::new(&self.moves.budget, self.most_edges);
        found.map(|_| None)
    }
}
