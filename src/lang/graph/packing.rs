//! The compact form of a graph in a position's key: unique, and self-delimiting.
//!
//! A matrix with at most 64 vertices is its width, its set of vertices, and for each vertex its
//! later neighbours as bits, counted in vertices from itself. Any other graph is a zero, and then
//! its vertices and its edges as gaps. Each number takes a byte for every seven bits.

use super::bits::Bits;
use super::matrix::AdjacencyMatrix;
use super::stored::{MATRIX_SPAN, build, with_form};
use crate::error::Result;
use crate::lang::{Arena, Word};

/// Appends the graph to `key`.
pub(crate) fn pack(arena: &Arena, graph: Word, key: &mut Vec<u8>) {
    with_form!(
        arena,
        graph,
        |matrix| if matrix.order() <= 64 {
            pack_bits(arena, matrix, key);
        } else {
            pack_gaps(matrix.vertices(arena), matrix.edges(arena), key);
        },
        |listed| pack_gaps(listed.vertices(arena), listed.edges(arena), key)
    );
}

/// Reads the graph that [`pack`] wrote at the start of `key`, and steps past it.
pub(crate) fn unpack(arena: &mut Arena, key: &mut &[u8]) -> Result<Word> {
    match take(key) {
        1 => unpack_bits::<1>(arena, key),
        2 => unpack_bits::<2>(arena, key),
        4 => unpack_bits::<4>(arena, key),
        _ => unpack_gaps(arena, key),
    }
}

fn pack_bits<const W: usize>(arena: &Arena, matrix: AdjacencyMatrix<W>, key: &mut Vec<u8>) {
    key.push(W as u8);
    matrix.present.0.into_iter().for_each(|word| put(word, key));
    let mut ranks = [0u8; MATRIX_SPAN];
    for (rank, vertex) in matrix.present.members().enumerate() {
        ranks[vertex % MATRIX_SPAN] = rank as u8;
    }
    let (rows, mut later) = (matrix.rows(arena), matrix.present);
    for (rank, vertex) in matrix.present.members().enumerate() {
        let ends = (rows.of(vertex) & later).members();
        put(ends.fold(0u64, |bits, end| bits | 1 << ranks[end % MATRIX_SPAN]) >> rank, key);
        later.remove(vertex);
    }
}

fn unpack_bits<const W: usize>(arena: &mut Arena, key: &mut &[u8]) -> Result<Word> {
    let present = Bits::<W>(std::array::from_fn(|_| take(key)));
    let mut by_rank = [0u8; 64];
    for (slot, vertex) in by_rank.iter_mut().zip(present.members()) {
        *slot = vertex as u8;
    }
    let mut rows = [Bits::<W>::EMPTY; 64];
    let mut rank = 0;
    AdjacencyMatrix::build(arena, present, |_, vertex| {
        for other in Bits([take(key) << rank]).members() {
            rows[rank].insert(by_rank[other].into());
            rows[other].insert(vertex);
        }
        rank += 1;
        rows[rank - 1]
    })
}

fn pack_gaps(
    vertices: impl Iterator<Item = u32> + Clone,
    edges: impl Iterator<Item = (u32, u32)> + Clone,
    key: &mut Vec<u8>,
) {
    key.push(0);
    put(vertices.clone().count() as u64, key);
    put(edges.clone().count() as u64, key);
    let mut last = 0;
    for vertex in vertices {
        put((vertex - last).into(), key);
        last = vertex;
    }
    last = 0;
    for (u, v) in edges {
        put((u - last).into(), key);
        put((v - u).into(), key);
        last = u;
    }
}

fn unpack_gaps(arena: &mut Arena, key: &mut &[u8]) -> Result<Word> {
    let (order, size) = (take(key), take(key));
    let vertices = (0..order).scan((*key, 0), |(key, last), _| {
        *last += take(key) as u32;
        Some(*last)
    });
    (0..order).for_each(|_| _ = take(key));
    let edges = (0..size).scan((*key, 0), |(key, last), _| {
        *last += take(key) as u32;
        Some((*last, *last + take(key) as u32))
    });
    (0..2 * size).for_each(|_| _ = take(key));
    build(arena, vertices, edges)
}

#[inline]
fn put(mut number: u64, key: &mut Vec<u8>) {
    while number >= 0x80 {
        key.push(number as u8 | 0x80);
        number >>= 7;
    }
    key.push(number as u8);
}

#[inline]
fn take(key: &mut &[u8]) -> u64 {
    let (mut number, mut shift) = (0, 0);
    while let Some(&byte) = key.split_off_first() {
        number |= u64::from(byte & 0x7f) << shift;
        shift += 7;
        if byte < 0x80 {
            break;
        }
    }
    number
}
