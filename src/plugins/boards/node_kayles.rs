//! Node Kayles, where a position is the set of the first graph's vertices that are left.

use smallvec::SmallVec;

use super::{attach_as, winner};
use crate::budget::Budget;
use crate::engine::search::{Search, Wanted};
use crate::error::Result;
use crate::game::{Flow, Game, Nimber, Outcome, Sink};
use crate::lang::graph::Bits;
use crate::lang::{Graph, Value};
use crate::plugins::{About, Dice, FastPath, Instance, Plugin, Query};
use crate::rules::Rules;

pub(crate) struct NodeKaylesPlugin;

impl Plugin for NodeKaylesPlugin {
    fn about(&self) -> About {
        let rules = "Node Kayles, on up to 256 vertices";
        About::new("node-kayles", rules, "value, outcome", "a search on sets of bits")
    }

    fn attach(&self, rules: &Rules) -> Option<Box<dyn FastPath>> {
        attach_as::<NodeKaylesPath>("node-kayles", rules)
    }

    fn instance(&self, dice: &mut Dice, size: u32) -> Instance {
        let order = dice.roll(1..=i64::from(size) + 1);
        let count = dice.roll(0..=order * i64::from(size.div_ceil(5)));
        let edge = |_| [(); 2].map(|()| dice.roll(0..=order - 1) as u32).into();
        let graph = Graph::new(0..order as u32, (0..count).map(edge).collect::<Vec<_>>());
        // The second graph is answered from what was kept of the first.
        let rest = graph.edges().iter().copied().filter(|&(u, _)| u > 0);
        let rest = Graph::new(1..order as u32, rest);
        let query = |graph| Query::Position(vec![Value::Graph(graph)]);
        Instance::new("node-kayles", query(graph)).and(query(rest))
    }
}

struct NodeKayles<const W: usize> {
    /// Each vertex with its neighbours.
    near: Vec<Bits<W>>,
}

impl<const W: usize> NodeKayles<W> {
    #[inline]
    fn components(&self, mut left: Bits<W>, parts: &mut SmallVec<[Bits<W>; 16]>) {
        parts.clear();
        while let Some(first) = left.lowest() {
            let part = left.connected_to(first, |vertex| self.near[vertex]);
            left = left ^ part;
            parts.push(part);
        }
    }
}

impl<const W: usize> Game for NodeKayles<W> {
    type Position = Bits<W>;

    fn moves(&self, &left: &Bits<W>, sink: &mut impl Sink<Bits<W>>) -> Flow {
        let mut parts = SmallVec::new();
        left.members().try_for_each(|vertex| {
            self.components(left - self.near[vertex], &mut parts);
            sink.split(&parts)
        })
    }

    fn size(&self, left: &Bits<W>) -> u64 {
        left.len() as u64
    }
}

/// One graph, and what is known of its induced subgraphs.
struct Solved<const W: usize> {
    vertices: Vec<u32>,
    game: NodeKayles<W>,
    search: Search<Bits<W>>,
}

trait Subgraphs: Send {
    /// The answer, if `graph` is an induced subgraph.
    fn answer(&mut self, graph: &Graph, wanted: Wanted) -> Result<Option<Nimber>>;
}

/// The vertices of `graph` as places among `vertices`, and what is near each place.
fn placed<const W: usize>(graph: &Graph, vertices: &[u32]) -> Option<(Bits<W>, Vec<Bits<W>>)> {
    let place = |vertex: &u32| vertices.binary_search(vertex).ok();
    let mut near: Vec<_> = (0..vertices.len()).map(Bits::single).collect();
    for (u, v) in graph.edges() {
        let (u, v) = (place(u)?, place(v)?);
        near[u].insert(v);
        near[v].insert(u);
    }
    Some((graph.vertices().iter().map(place).collect::<Option<_>>()?, near))
}

impl<const W: usize> Solved<W> {
    fn boxed(graph: &Graph, budget: &Budget) -> Option<Box<dyn Subgraphs>> {
        let vertices = graph.vertices().to_vec();
        let game = NodeKayles::<W> { near: placed(graph, &vertices)?.1 };
        Some(Box::new(Self { vertices, game, search: Search::new(budget) }))
    }
}

impl<const W: usize> Subgraphs for Solved<W> {
    fn answer(&mut self, graph: &Graph, wanted: Wanted) -> Result<Option<Nimber>> {
        let Some((left, near)) = placed(graph, &self.vertices) else { return Ok(None) };
        if left.members().any(|vertex| near[vertex] != self.game.near[vertex] & left) {
            return Ok(None);
        }
        let mut parts = SmallVec::new();
        self.game.components(left, &mut parts);
        parts.sort_by_key(|part| part.len());
        let solve = |part: &_, wanted| self.search.answer(&self.game, part, wanted);
        wanted.of_sum(&parts, solve).map(Some)
    }
}

#[derive(Default)]
struct NodeKaylesPath(Option<Box<dyn Subgraphs>>);

impl NodeKaylesPath {
    fn answer(&mut self, query: &Query, wanted: Wanted, budget: &Budget) -> Result<Option<Nimber>> {
        let Query::Position(fields) = query else { return Ok(None) };
        let [Value::Graph(graph)] = &fields[..] else { return Ok(None) };
        if let Some(solved) = &mut self.0
            && let Some(answer) = solved.answer(graph, wanted)?
        {
            return Ok(Some(answer));
        }
        // The old table's memory is free before the new one measures what there is.
        self.0 = None;
        self.0 = match graph.vertices().len() {
            0..=64 => Solved::<1>::boxed(graph, budget),
            65..=128 => Solved::<2>::boxed(graph, budget),
            129..=256 => Solved::<4>::boxed(graph, budget),
            _ => None,
        };
        self.0.as_mut().map_or(Ok(None), |solved| solved.answer(graph, wanted))
    }
}

impl FastPath for NodeKaylesPath {
    fn value(&mut self, query: &Query, budget: &Budget) -> Result<Option<Nimber>> {
        self.answer(query, Wanted::Value, budget)
    }

    fn outcome(&mut self, query: &Query, budget: &Budget) -> Result<Option<Outcome>> {
        self.answer(query, Wanted::WINNER, budget).map(winner)
    }
}
