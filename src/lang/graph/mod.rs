//! The `graph` type.

mod adjacency;
mod bits;
mod builtins;
mod census;
mod edge_list;
mod families;
mod features;
mod labelling;
mod listed;
mod matrix;
mod packing;
mod stored;
#[cfg(test)]
mod tests;

use std::fmt;

pub(crate) use bits::Bits;
pub(crate) use builtins::FORMS;
pub(crate) use census::FORMS as CENSUSES;
pub(crate) use edge_list::read_edge_list;
pub(crate) use features::{OF_GRAPHS, OF_ROOTED_TREES};
pub(crate) use packing::{pack, unpack};
pub(crate) use stored::{load, size, store};

/// An undirected graph whose vertices keep their numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Graph {
    vertices: Vec<u32>,
    edges: Vec<(u32, u32)>,
}

impl Graph {
    /// The graph with these edges, their ends, and these other vertices.
    pub fn new(
        vertices: impl IntoIterator<Item = u32>,
        edges: impl IntoIterator<Item = (u32, u32)>,
    ) -> Self {
        let mut edges: Vec<_> = edges.into_iter().map(|(u, v)| (u.min(v), u.max(v))).collect();
        edges.sort_unstable();
        edges.dedup();
        let ends = edges.iter().flat_map(|&(u, v)| [u, v]);
        let mut vertices: Vec<_> = vertices.into_iter().chain(ends).collect();
        vertices.sort_unstable();
        vertices.dedup();
        Self { vertices, edges }
    }

    /// The vertices, ascending.
    pub fn vertices(&self) -> &[u32] {
        &self.vertices
    }

    /// The edges, ascending, each with its smaller end first.
    pub fn edges(&self) -> &[(u32, u32)] {
        &self.edges
    }
}

impl fmt::Display for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "graph({:?}, {:?})", self.edges, self.vertices)
    }
}
