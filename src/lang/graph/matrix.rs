//! A graph with small vertex numbers, as a bit matrix.
//!
//! After the width come the set of vertices, and then a set of neighbours for each number up to
//! the highest vertex. The set of a number that is no vertex is empty.

use std::array;

use smallvec::SmallVec;

use super::bits::Bits;
use super::stored::blank_matrix;
use crate::error::Result;
use crate::lang::{Arena, Word};

#[derive(Clone, Copy)]
pub(super) struct AdjacencyMatrix<const W: usize> {
    graph: Word,
    pub present: Bits<W>,
}

/// The neighbours of each vertex of a [`AdjacencyMatrix`].
#[derive(Clone, Copy)]
pub(super) struct NeighbourRows<'a, const W: usize>(&'a [[Word; W]]);

impl<const W: usize> NeighbourRows<'_, W> {
    #[inline]
    pub fn of(self, vertex: usize) -> Bits<W> {
        Bits(self.0[vertex].map(|word| word as u64))
    }
}

impl<const W: usize> AdjacencyMatrix<W> {
    #[inline]
    pub fn new(arena: &Arena, graph: Word) -> Self {
        let words = &arena.items(graph)[1..=W];
        Self { graph, present: Bits(array::from_fn(|word| words[word] as u64)) }
    }

    #[inline]
    pub fn rows(self, arena: &Arena) -> NeighbourRows<'_, W> {
        NeighbourRows(arena.items(self.graph)[1 + W..].as_chunks().0)
    }

    /// Makes the graph on `vertices` in which `neighbours` gives each one's row.
    #[inline]
    pub fn build(
        arena: &mut Arena,
        vertices: Bits<W>,
        mut neighbours: impl FnMut(&Arena, usize) -> Bits<W>,
    ) -> Result<Word> {
        let (graph, width) = blank_matrix(arena, vertices.span())?;
        let put = |arena: &mut Arena, set: usize, bits: Bits<W>| {
            let words = &mut arena.items_mut(graph)[1 + set * width..];
            (0..W).filter(|&word| word < width).for_each(|word| words[word] = bits.0[word] as Word);
        };
        put(arena, 0, vertices);
        for vertex in vertices.members() {
            let row = neighbours(arena, vertex);
            put(arena, 1 + vertex, row);
        }
        Ok(graph)
    }

    pub fn order(self) -> usize {
        self.present.len()
    }

    pub fn has_vertex(self, _: &Arena, vertex: u32) -> bool {
        self.present.contains(vertex as usize)
    }

    pub fn has_edge(self, arena: &Arena, u: u32, v: u32) -> bool {
        self.has_vertex(arena, u) && self.rows(arena).of(u as usize).contains(v as usize)
    }

    pub fn vertices(self, _: &Arena) -> impl Iterator<Item = u32> + Clone {
        self.present.members().map(|vertex| vertex as u32)
    }

    pub fn edges(self, arena: &Arena) -> impl Iterator<Item = (u32, u32)> + Clone {
        let rows = self.rows(arena);
        let mut later = self.present;
        self.present.members().flat_map(move |u| {
            let ends = rows.of(u) & later;
            later.remove(u);
            ends.members().map(move |v| (u as u32, v as u32))
        })
    }

    pub fn degree(self, arena: &Arena, vertex: u32) -> usize {
        self.rows(arena).of(vertex as usize).len()
    }

    pub fn vertex_list(self, arena: &mut Arena) -> Result<Word> {
        list_of(arena, self.present)
    }

    pub fn neighbour_list(self, arena: &mut Arena, vertex: u32) -> Result<Word> {
        let neighbours = self.rows(arena).of(vertex as usize);
        list_of(arena, neighbours)
    }

    /// The graph without the vertices in the list `doomed`.
    pub fn without_vertices(self, arena: &mut Arena, doomed: Word) -> Result<Word> {
        let numbers = arena.items(doomed).iter().filter_map(|&word| usize::try_from(word).ok());
        let kept = self.present - numbers.collect();
        self.induced(arena, kept)
    }

    pub fn without_edge(self, arena: &mut Arena, u: u32, v: u32) -> Result<Word> {
        let graph = arena.copy(self.graph)?;
        for (from, to) in [(u as usize, v as usize), (v as usize, u as usize)] {
            arena.items_mut(graph)[1 + W * (1 + from) + to / 64] &= !(1 << (to % 64));
        }
        Ok(graph)
    }

    pub fn component(self, arena: &mut Arena, vertex: u32) -> Result<Word> {
        let rows = self.rows(arena);
        let reached = self.present.connected_to(vertex as usize, |vertex| rows.of(vertex));
        self.induced(arena, reached)
    }

    pub fn components(self, arena: &mut Arena) -> Result<Word> {
        let mut parts = SmallVec::<[Word; 32]>::new();
        let mut left = self.present;
        while let Some(first) = left.lowest() {
            let rows = self.rows(arena);
            let reached = left.connected_to(first, |vertex| rows.of(vertex));
            left = left ^ reached;
            parts.push(self.induced(arena, reached)?);
        }
        arena.store(&parts)
    }

    #[inline]
    fn induced(self, arena: &mut Arena, kept: Bits<W>) -> Result<Word> {
        if kept == self.present {
            return Ok(self.graph);
        }
        Self::build(arena, kept, |arena, vertex| self.rows(arena).of(vertex) & kept)
    }
}

#[inline]
fn list_of<const W: usize>(arena: &mut Arena, set: Bits<W>) -> Result<Word> {
    let list = arena.alloc(set.len())?;
    for (item, member) in arena.items_mut(list).iter_mut().zip(set.members()) {
        *item = member as Word;
    }
    Ok(list)
}
