//! How a graph lies in the arena: one run of words, the same for equal graphs.
//!
//! The first word is the width. A graph whose vertex numbers are all below 256 is a bit matrix
//! with rows of 1, 2 or 4 words, the fewest that fit. Any other has width 0 and is listed.

use super::Graph;
use super::listed::Listed;
use crate::error::{Error, Limit, Result};
use crate::lang::{Arena, Word};

/// The most vertices and edges, together, that a graph may have.
pub(super) const LARGEST: usize = 20_000_000;

/// Vertex numbers below this fit a bit matrix.
pub(super) const MATRIX_SPAN: usize = 256;

/// Evaluates `$body` with `$form` bound to the graph's `Matrix` or `Listed`, which have the same
/// methods.
macro_rules! with_form {
    ($arena:expr, $graph:expr, |$form:ident| $body:expr) => {
        $crate::lang::graph::stored::with_form!($arena, $graph, |$form| $body, |$form| $body)
    };
    ($arena:expr, $graph:expr, |$matrix:ident| $small:expr, |$listed:pat_param| $large:expr) => {{
        use $crate::lang::graph::{listed::Listed, matrix::AdjacencyMatrix};
        match $arena.items($graph)[0] {
            1 => {
                let $matrix = AdjacencyMatrix::<1>::new($arena, $graph);
                $small
            }
            2 => {
                let $matrix = AdjacencyMatrix::<2>::new($arena, $graph);
                $small
            }
            4 => {
                let $matrix = AdjacencyMatrix::<4>::new($arena, $graph);
                $small
            }
            _ => {
                let $listed = Listed::new($arena, $graph);
                $large
            }
        }
    }};
}
pub(super) use with_form;

/// The words in a row of a matrix whose vertices are below `span`.
#[inline]
pub(super) fn width_for(span: usize) -> usize {
    span.div_ceil(64).next_power_of_two()
}

/// Makes a matrix with no vertices yet, and returns it with its width.
#[inline]
pub(super) fn blank_matrix(arena: &mut Arena, span: usize) -> Result<(Word, usize)> {
    let width = width_for(span);
    let graph = arena.alloc(1 + width * (1 + span))?;
    let words = arena.items_mut(graph);
    words.fill(0);
    words[0] = width as Word;
    Ok((graph, width))
}

/// Refuses a graph with this many vertices and edges if that is too many.
pub(super) fn check_size(size: u128) -> Result<()> {
    if size > LARGEST as u128 {
        let message = format!("this graph is too large: the most is {LARGEST} vertices and edges");
        return Err(Error::limit(Limit::Size, message));
    }
    Ok(())
}

/// Makes the graph with these edges, their ends and these vertices, in any order and with
/// repeats.
pub(super) fn build(
    arena: &mut Arena,
    vertices: impl Iterator<Item = u32> + Clone,
    edges: impl Iterator<Item = (u32, u32)> + Clone,
) -> Result<Word> {
    let highest = vertices.clone().chain(edges.clone().map(|(u, v)| u.max(v))).max();
    let span = highest.map_or(0, |vertex| (vertex as usize).saturating_add(1));
    if span > MATRIX_SPAN {
        return Listed::build(arena, vertices, edges);
    }
    let (graph, width) = blank_matrix(arena, span)?;
    let sets = &mut arena.items_mut(graph)[1..];
    let mut insert = |set: u32, vertex: u32| {
        sets[set as usize * width + vertex as usize / 64] |= 1 << (vertex % 64);
    };
    vertices.for_each(|vertex| insert(0, vertex));
    edges.for_each(|(u, v)| {
        for (from, to) in [(u, v), (v, u)] {
            insert(0, from);
            insert(1 + from, to);
        }
    });
    Ok(graph)
}

/// Copies a graph into the arena.
pub(crate) fn store(arena: &mut Arena, graph: &Graph) -> Result<Word> {
    build(arena, graph.vertices.iter().copied(), graph.edges.iter().copied())
}

/// Copies a graph out of the arena.
pub(crate) fn load(arena: &Arena, graph: Word) -> Graph {
    with_form!(arena, graph, |form| Graph {
        vertices: form.vertices(arena).collect(),
        edges: form.edges(arena).collect(),
    })
}

/// How many vertices a graph has.
pub(crate) fn size(arena: &Arena, graph: Word) -> u64 {
    with_form!(arena, graph, |form| form.order() as u64)
}
