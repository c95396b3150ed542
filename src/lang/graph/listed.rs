//! A graph with large vertex numbers, as sorted lists.
//!
//! After the width come the number of vertices, the vertices, and the arcs: each edge in both
//! directions, as one word with its start in the upper half.

use std::ops::Range;

use petgraph::unionfind::UnionFind;

use super::stored::{build, check_size};
use crate::budget::Reservation;
use crate::error::Result;
use crate::lang::arena::{handle, len_of, offset_of};
use crate::lang::{Arena, Word};

#[derive(Clone, Copy)]
pub(super) struct Listed {
    graph: Word,
    vertices: Word,
    arcs: Word,
}

fn arc(from: u32, to: u32) -> Word {
    (u64::from(from) << 32 | u64::from(to)) as Word
}

fn ends(arc: Word) -> (u32, u32) {
    ((arc as u64 >> 32) as u32, arc as u32)
}

impl Listed {
    pub fn new(arena: &Arena, graph: Word) -> Self {
        let (start, order) = (offset_of(graph) + 2, arena.items(graph)[1] as usize);
        let arcs = handle(start + order, len_of(graph) - 2 - order);
        Self { graph, vertices: handle(start, order), arcs }
    }

    pub fn build(
        arena: &mut Arena,
        vertices: impl Iterator<Item = u32> + Clone,
        edges: impl Iterator<Item = (u32, u32)> + Clone,
    ) -> Result<Word> {
        let (named, size) = (vertices.clone().count(), edges.clone().count());
        check_size(named as u128 + size as u128)?;
        let _scratch = arena.budget().reserve((8 * named + 32 * size) as u64)?;
        let mut arcs = Vec::with_capacity(2 * size);
        arcs.extend(edges.flat_map(|(u, v)| [arc(u, v), arc(v, u)]));
        arcs.sort_unstable_by_key(|&arc| arc as u64);
        arcs.dedup();
        arena.budget().check()?;
        let starts = arcs.iter().map(|&arc| ends(arc).0);
        let mut all: Vec<u32> = vertices.chain(starts).collect();
        // This is mostly two sorted runs, which the stable sort merges.
        all.sort();
        all.dedup();
        let graph = arena.alloc(2 + all.len() + arcs.len())?;
        let head = [0, all.len() as Word].into_iter().chain(all.into_iter().map(Word::from));
        for (word, value) in arena.items_mut(graph).iter_mut().zip(head.chain(arcs)) {
            *word = value;
        }
        Ok(graph)
    }

    pub fn order(self) -> usize {
        len_of(self.vertices)
    }

    /// How many vertices are lower than this one, if it is one.
    pub fn rank(self, arena: &Arena, vertex: u32) -> Option<usize> {
        arena.items(self.vertices).binary_search(&vertex.into()).ok()
    }

    pub fn has_vertex(self, arena: &Arena, vertex: u32) -> bool {
        self.rank(arena, vertex).is_some()
    }

    pub fn has_edge(self, arena: &Arena, u: u32, v: u32) -> bool {
        let wanted = arc(u, v) as u64;
        arena.items(self.arcs).binary_search_by_key(&wanted, |&arc| arc as u64).is_ok()
    }

    pub fn vertices(self, arena: &Arena) -> impl Iterator<Item = u32> + Clone {
        arena.items(self.vertices).iter().map(|&vertex| vertex as u32)
    }

    pub fn edges(self, arena: &Arena) -> impl Iterator<Item = (u32, u32)> + Clone {
        arena.items(self.arcs).iter().map(|&arc| ends(arc)).filter(|(u, v)| u <= v)
    }

    pub fn degree(self, arena: &Arena, vertex: u32) -> usize {
        self.arcs_from(arena, vertex).len()
    }

    pub fn vertex_list(self, _: &mut Arena) -> Result<Word> {
        Ok(self.vertices)
    }

    pub fn neighbour_list(self, arena: &mut Arena, vertex: u32) -> Result<Word> {
        let places = self.arcs_from(arena, vertex);
        let list = arena.copy(handle(offset_of(self.arcs) + places.start, places.len()))?;
        arena.items_mut(list).iter_mut().for_each(|word| *word = ends(*word).1.into());
        Ok(list)
    }

    /// The graph without the vertices in the list `doomed`.
    pub fn without_vertices(self, arena: &mut Arena, doomed: Word) -> Result<Word> {
        let _scratch = arena.budget().reserve(8 * len_of(doomed) as u64)?;
        let mut doomed = arena.items(doomed).to_vec();
        doomed.sort_unstable();
        self.induced(arena, |_, vertex| doomed.binary_search(&vertex.into()).is_err())
    }

    pub fn without_edge(self, arena: &mut Arena, u: u32, v: u32) -> Result<Word> {
        let graph = arena.copy(self.graph)?;
        let (words, head) = (arena.items_mut(graph), 2 + self.order());
        let mut len = head;
        for place in head..words.len() {
            if words[place] != arc(u, v) && words[place] != arc(v, u) {
                words[len] = words[place];
                len += 1;
            }
        }
        Ok(handle(offset_of(graph), len))
    }

    pub fn component(self, arena: &mut Arena, vertex: u32) -> Result<Word> {
        let (leaders, _scratch) = self.leaders(arena)?;
        let leader_of = |arena: &Arena, vertex| self.rank(arena, vertex).map(|rank| leaders[rank]);
        let wanted = leader_of(arena, vertex);
        self.induced(arena, |arena, vertex| leader_of(arena, vertex) == wanted)
    }

    pub fn components(self, arena: &mut Arena) -> Result<Word> {
        let (leaders, _scratch) = self.leaders(arena)?;
        let mut vertices: Vec<_> = leaders.iter().copied().zip(self.vertices(arena)).collect();
        let mut edges: Vec<_> = (self.edges(arena))
            .filter_map(|(u, v)| Some((leaders[self.rank(arena, u)?], (u, v))))
            .collect();
        vertices.sort_unstable();
        edges.sort_unstable();
        let (mut parts, mut edges) = (Vec::new(), &edges[..]);
        for members in vertices.chunk_by(|a, b| a.0 == b.0) {
            arena.budget().check()?;
            let own;
            (own, edges) = edges.split_at(edges.partition_point(|edge| edge.0 == members[0].0));
            let members = members.iter().map(|member| member.1);
            parts.push(build(arena, members, own.iter().map(|edge| edge.1))?);
        }
        arena.store(&parts)
    }

    /// The graph with each vertex replaced by its rank.
    pub fn renumbered(self, arena: &mut Arena) -> Result<Word> {
        let _scratch = self.scratch(arena)?;
        let rank = |vertex| self.rank(arena, vertex).map(|rank| rank as u32);
        let edges: Vec<_> = self.edges(arena).filter_map(|(u, v)| rank(u).zip(rank(v))).collect();
        build(arena, 0..self.order() as u32, edges.iter().copied())
    }

    fn arcs_from(self, arena: &Arena, vertex: u32) -> Range<usize> {
        let arcs = arena.items(self.arcs);
        arcs.partition_point(|&arc| ends(arc).0 < vertex)
            ..arcs.partition_point(|&arc| ends(arc).0 <= vertex)
    }

    /// Sets aside the memory for a few copies of the lists.
    fn scratch(self, arena: &Arena) -> Result<Reservation> {
        arena.budget().check()?;
        arena.budget().reserve(24 * len_of(self.graph) as u64)
    }

    /// For each vertex in order, the rank of the lowest vertex of its component.
    fn leaders(self, arena: &Arena) -> Result<(Vec<u32>, Reservation)> {
        let scratch = self.scratch(arena)?;
        let mut groups = UnionFind::<u32>::new(self.order());
        let ranks = |(u, v)| self.rank(arena, u).zip(self.rank(arena, v));
        for (u, v) in self.edges(arena).filter_map(ranks) {
            groups.union(u as u32, v as u32);
        }
        let mut leaders = groups.into_labeling();
        let mut lowest = vec![u32::MAX; leaders.len()];
        for (rank, leader) in (0..).zip(&mut leaders) {
            let first = &mut lowest[*leader as usize];
            *first = (*first).min(rank);
            *leader = *first;
        }
        Ok((leaders, scratch))
    }

    fn induced(self, arena: &mut Arena, keeps: impl Fn(&Arena, u32) -> bool) -> Result<Word> {
        let _scratch = self.scratch(arena)?;
        let vertices: Vec<_> = self.vertices(arena).filter(|&v| keeps(arena, v)).collect();
        let edges: Vec<_> =
            self.edges(arena).filter(|&(u, v)| keeps(arena, u) && keeps(arena, v)).collect();
        build(arena, vertices.iter().copied(), edges.iter().copied())
    }
}
