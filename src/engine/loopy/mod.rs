//! Games with cycles, where play that goes on for ever is a draw. They need the move graph.

mod retrograde;
mod smith;
mod value;

use std::borrow::Cow;
use std::hash::Hash;

use petgraph::graph::NodeIndex;

use self::retrograde::Retrograde;
use self::smith::Smith;
pub use self::value::LoopyValue;
use super::{Compound, MoveGraph, Node};
use crate::budget::Budget;
use crate::error::Result;
use crate::game::{Flow, Game, Outcome, Sink};

/// The answers for a loopy game. They grow with each question, and are of no use after an error.
pub(crate) struct Loopy<P> {
    moves: MoveGraph<P>,
    splits: bool,
    values: Smith,
    turns: Retrograde,
    /// The graph of sums of positions, for the remoteness of a game that splits.
    sums: MoveGraph<Compound>,
    sum_turns: Retrograde,
}

impl<P: Clone + Eq + Hash + Sync> Loopy<P> {
    pub fn new(budget: &Budget) -> Self {
        Self {
            moves: MoveGraph::new(budget),
            splits: false,
            values: Smith::new(budget),
            turns: Retrograde::new(budget),
            sums: MoveGraph::new(budget),
            sum_turns: Retrograde::new(budget),
        }
    }

    pub fn value<G: Game<Position = P>>(&mut self, game: &G, root: &P) -> Result<LoopyValue> {
        let node = self.explore(game, root)?;
        self.values.extend(&self.moves)?;
        Ok(self.values.of(&self.moves, node))
    }

    pub fn outcome<G: Game<Position = P>>(&mut self, game: &G, root: &P) -> Result<Outcome> {
        self.explore(game, root)?;
        if self.splits {
            return Ok(self.value(game, root)?.outcome());
        }
        self.remoteness(game, &[(root, 1)]).map(Outcome::after)
    }

    /// The outcome of a key, if it has been reached.
    pub fn known_outcome(&mut self, key: &P) -> Result<Option<Outcome>> {
        let Some(node) = self.moves.node(key).filter(|_| !self.splits) else { return Ok(None) };
        self.turns.extend(self.moves.graph())?;
        Ok(Some(Outcome::after(self.turns.of(node))))
    }

    /// The remoteness of a sum of positions, each with its number of copies. A draw has none.
    pub fn remoteness<G: Game<Position = P>>(
        &mut self,
        game: &G,
        parts: &[(&P, u64)],
    ) -> Result<Option<u64>> {
        let mut nodes = Vec::new();
        for &(part, copies) in parts {
            nodes.push((self.explore(game, part)?, copies));
        }
        if let ([(node, 1)], false) = (&nodes[..], self.splits) {
            self.turns.extend(self.moves.graph())?;
            return Ok(self.turns.of(*node));
        }
        let together = LoopySums(&self.moves);
        let node = self.sums.explore(&together, &together.sum(nodes)?)?;
        self.sum_turns.extend(self.sums.graph())?;
        Ok(self.sum_turns.of(node))
    }

    fn explore<G: Game<Position = P>>(&mut self, game: &G, root: &P) -> Result<NodeIndex> {
        let old = self.moves.graph().node_count();
        let node = self.moves.explore(game, root)?;
        let new = &self.moves.graph().raw_nodes()[old..];
        self.splits |= new.iter().any(|node| node.weight == Node::Split);
        Ok(node)
    }
}

/// A graph's positions in sums, each sum played as one position.
struct LoopySums<'a, P>(&'a MoveGraph<P>);

impl<P: Clone + Eq + Hash> LoopySums<'_, P> {
    fn sum(&self, parts: impl IntoIterator<Item = (NodeIndex, u64)>) -> Result<Compound> {
        let mut sum = Compound::default();
        for (part, copies) in parts {
            if self.0.graph().neighbors(part).next().is_some() {
                sum.add(part.index() as u32, copies)?;
            }
        }
        Ok(sum)
    }
}

impl<P: Clone + Eq + Hash + Sync> Game for LoopySums<'_, P> {
    type Position = Compound;

    fn moves(&self, position: &Compound, sink: &mut impl Sink<Compound>) -> Flow {
        let graph = self.0.graph();
        let left_by = |option| match graph[option] {
            Node::Position(_) => self.sum([(option, 1)]).map(Cow::Owned),
            Node::Split => self.sum(self.0.parts(option)).map(Cow::Owned),
        };
        position.moves(|node| graph.neighbors(node.into()).map(left_by), sink)
    }

    fn heap_bytes(&self, position: &Compound) -> usize {
        position.heap_bytes()
    }
}
