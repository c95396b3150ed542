//! What the problems' checks share: writing inputs, and asking the `graph` engine.

use std::fmt::Display;

use itertools::Itertools;

use super::Input;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::game::Outcome;
use crate::lang::{Graph, Value};
use crate::plugins::{Oracle, Query};
use crate::rules::{GameFile, Position};

/// A count, and then the items.
pub(super) fn counted(items: &[impl Display]) -> String {
    format!("{}\n{}", items.len(), items.iter().format(" "))
}

/// One edge a line, with the vertices numbered from 1.
pub(super) fn edge_lines(edges: &[(u32, u32)]) -> String {
    edges.iter().map(|(u, v)| format!("{} {}", u + 1, v + 1)).join("\n")
}

/// The position with these heaps for fields.
pub(super) fn heaps(heaps: &[u64]) -> Query {
    Query::Position(heaps.iter().map(|&heap| Value::Int(heap as i64)).collect())
}

/// The position whose one field is this list.
pub(super) fn row(heaps: &[u64]) -> Query {
    Query::Position(vec![heaps.iter().map(|&heap| heap as i64).collect()])
}

pub(super) fn start<const N: usize>(arguments: [i64; N]) -> Query {
    Query::Start(arguments.map(Value::Int).into())
}

/// The start on a forest.
pub(super) fn forest(vertices: usize, edges: Vec<(u32, u32)>) -> Query {
    Query::Start(vec![Value::Graph(Graph::new(0..vertices as u32, edges))])
}

/// Who wins a sum of positions of a bundled game.
pub(super) fn winner(game: &str, parts: &[Query], input: &Input) -> Result<Outcome> {
    Reference::bundled(game, &[], input.budget())?.outcome(parts)
}

/// The lead that the first player can force from the `start` of a bundled scored game.
pub(super) fn score(
    game: &str,
    params: &[(&str, Value)],
    start: &[Value],
    input: &Input,
) -> Result<i128> {
    Reference::bundled(game, params, input.budget())?.lead(start)
}

/// A bundled game on the `graph` engine.
pub(super) struct Reference(Oracle);

impl Reference {
    pub fn bundled(game: &str, params: &[(&str, Value)], budget: &Budget) -> Result<Self> {
        let rules = GameFile::bundled(game)?.bind(params.iter().cloned(), budget)?;
        Ok(Self(Oracle::new(rules, budget)))
    }

    fn position(&self, query: &Query) -> Result<Position> {
        self.0.position(query)?.ok_or_else(|| Error::bad_input(format!("{query} is no position")))
    }

    pub fn outcome(&mut self, parts: &[Query]) -> Result<Outcome> {
        let parts: Vec<_> =
            parts.iter().map(|part| Ok((self.position(part)?, 1))).collect::<Result<_>>()?;
        self.0.outcome(&parts)
    }

    pub fn lead(&mut self, start: &[Value]) -> Result<i128> {
        let position = self.position(&Query::Start(start.to_vec()))?;
        self.0.lead(&position)
    }

    /// The fields of the parts that each winning move leaves.
    pub fn winning_moves(&mut self, query: &Query) -> Result<Vec<Vec<Vec<Value>>>> {
        let mut winning = Vec::new();
        for parts in self.0.options(&self.position(query)?)? {
            if self.0.outcome(&parts)? == Outcome::Loss {
                winning
                    .push(self.0.fields(&parts)?.into_iter().map(|(fields, _)| fields).collect());
            }
        }
        Ok(winning)
    }
}
