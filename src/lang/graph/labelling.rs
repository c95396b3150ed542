//! Canonical labelling, by individualisation and refinement as in McKay's nauty.
//!
//! The vertices are sorted into cells by properties that do not depend on their numbers. Where
//! that leaves a tie, each way of breaking it is tried, and the least matrix wins. Every result
//! is a renumbering of the graph, so giving up early only leaves some isomorphic graphs unequal.

use std::ops::{Deref, DerefMut, Range};

use smallvec::SmallVec;

use super::bits::Bits;
use super::matrix::{AdjacencyMatrix, NeighbourRows};
use super::stored::{MATRIX_SPAN, with_form};
use crate::error::Result;
use crate::lang::{Arena, Word};

/// How many ways of breaking a tie are tried in all, once there is a result to fall back on.
const MOST_BRANCHES: usize = 10_000;

/// The graph renumbered from 0. One too large for a matrix keeps the order of its vertices.
pub(super) fn unlabelled(arena: &mut Arena, graph: Word) -> Result<Word> {
    with_form!(arena, graph, |matrix| relabel(arena, matrix), |listed| {
        let compact = listed.renumbered(arena)?;
        if listed.order() <= MATRIX_SPAN { unlabelled(arena, compact) } else { Ok(compact) }
    })
}

/// Labels each component alone, which keeps the searches small, and puts them in order.
fn relabel<const W: usize>(arena: &mut Arena, matrix: AdjacencyMatrix<W>) -> Result<Word> {
    let rows = matrix.rows(arena);
    let mut labelled = PerVertex::<_, W>::filled(Bits::<W>::EMPTY);
    let mut parts = SmallVec::<[Range<usize>; 16]>::new();
    let (mut left, mut placed) = (matrix.present, 0);
    while let Some(first) = left.lowest() {
        let part = left.connected_to(first, |vertex| rows.of(vertex));
        let (mut root, order) = (Partition::new(part, rows), part.len());
        let best = match root.next_tie(rows) {
            None => Leaf::new(&root, rows, order, []),
            Some(tie) => search(Tie::new(root, tie), rows, order),
        };
        labelled[placed..][..order].copy_from_slice(&best.rows[..order]);
        parts.push(placed..placed + order);
        (left, placed) = (left ^ part, placed + order);
    }
    parts.sort_unstable_by_key(|part| &labelled[part.clone()]);
    let mut places = parts.into_iter().flat_map(|part| labelled[part].iter().enumerate());
    AdjacencyMatrix::build(arena, (0..placed).collect(), |_, vertex| match places.next() {
        Some((place, &row)) if place == vertex => row,
        Some((place, row)) => row.members().map(|other| other + vertex - place).collect(),
        None => Bits::EMPTY,
    })
}

/// An array with an item for each possible vertex.
#[derive(Clone)]
struct PerVertex<T, const W: usize>([[T; 64]; W]);

impl<T: Copy, const W: usize> PerVertex<T, W> {
    fn filled(item: T) -> Self {
        Self([[item; 64]; W])
    }
}

impl<T, const W: usize> Deref for PerVertex<T, W> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.0.as_flattened()
    }
}

impl<T, const W: usize> DerefMut for PerVertex<T, W> {
    fn deref_mut(&mut self) -> &mut [T] {
        self.0.as_flattened_mut()
    }
}

/// Cells of vertices, in order. A cell's place is the number of vertices before it.
#[derive(Clone)]
struct Partition<const W: usize> {
    cells: PerVertex<Bits<W>, W>,
    /// The places of the cells with more than one vertex.
    tied: Bits<W>,
    /// The places of the cells that the others have not yet been split by.
    waiting: Bits<W>,
}

impl<const W: usize> Partition<W> {
    fn new(vertices: Bits<W>, rows: NeighbourRows<'_, W>) -> Self {
        let tied = if vertices.len() > 1 { Bits::single(0) } else { Bits::EMPTY };
        let mut partition = Self { cells: PerVertex::filled(Bits::EMPTY), tied, waiting: tied };
        partition.cells[0] = vertices;
        partition.split_all(vertices.members().filter(|&v| rows.of(v).contains(v)).collect());
        partition
    }

    /// Moves `marked`, a proper part of the cell at `place`, to a new cell just after it.
    #[inline]
    fn split(&mut self, place: usize, marked: Bits<W>) {
        let rest = self.cells[place] ^ marked;
        let (kept, moved) = (rest.len(), marked.len());
        self.cells[place] = rest;
        self.cells[place + kept] = marked;
        if kept == 1 {
            self.tied.remove(place);
        }
        if moved > 1 {
            self.tied.insert(place + kept);
        }
        // Once the whole cell has been split by, either half tells as much as both.
        let is_new = self.waiting.contains(place) || moved <= kept;
        self.waiting.insert(if is_new { place + kept } else { place });
    }

    #[inline]
    fn split_all(&mut self, marked: Bits<W>) {
        for place in self.tied.members() {
            let inside = self.cells[place] & marked;
            if !inside.is_empty() && inside != self.cells[place] {
                self.split(place, inside);
            }
        }
    }

    /// Splits cells until the vertices of each have as many neighbours as one another in each.
    fn refine(&mut self, rows: NeighbourRows<'_, W>) {
        while !self.tied.is_empty()
            && let Some(place) = self.waiting.pop_lowest()
        {
            // Every vertex's count of neighbours in the cell, one binary digit to a set.
            let mut digits = [Bits::EMPTY; 9];
            let mut used = 0;
            for vertex in self.cells[place].members() {
                let (mut carry, mut digit) = (rows.of(vertex), 0);
                while !carry.is_empty() {
                    (digits[digit], carry) = (digits[digit] ^ carry, digits[digit] & carry);
                    digit += 1;
                }
                used = used.max(digit);
            }
            digits[..used].iter().rev().for_each(|&digit| self.split_all(digit));
        }
    }

    /// Refines, and gives the place of the first tie that matters.
    fn next_tie(&mut self, rows: NeighbourRows<'_, W>) -> Option<usize> {
        loop {
            self.refine(rows);
            let place = self.tied.lowest()?;
            let cell = self.cells[place];
            let first = cell.lowest()?;
            let is_twin = |other| {
                let pair = Bits::single(first) | Bits::single(other);
                ((rows.of(first) ^ rows.of(other)) - pair).is_empty()
            };
            if !cell.members().all(is_twin) {
                return Some(place);
            }
            // Any order of twins gives the same matrix.
            cell.members().skip(1).for_each(|twin| self.split(place, Bits::single(twin)));
        }
    }
}

/// A numbering, the choices that led to it, and the matrix that it gives.
#[derive(Clone)]
struct Leaf<const W: usize> {
    vertex_at: PerVertex<u8, W>,
    choices: PerVertex<u8, W>,
    rows: PerVertex<Bits<W>, W>,
}

impl<const W: usize> Leaf<W> {
    fn new(
        partition: &Partition<W>,
        rows: NeighbourRows<'_, W>,
        order: usize,
        choices: impl IntoIterator<Item = u8>,
    ) -> Self {
        let mut leaf = Self {
            vertex_at: PerVertex::filled(0),
            choices: PerVertex::filled(0),
            rows: PerVertex::filled(Bits::EMPTY),
        };
        leaf.choices.iter_mut().zip(choices).for_each(|(slot, choice)| *slot = choice);
        let mut place_of = PerVertex::<u8, W>::filled(0);
        let vertices = partition.cells[..order].iter().filter_map(|cell| cell.lowest());
        for (place, vertex) in vertices.enumerate() {
            (leaf.vertex_at[place], place_of[vertex]) = (vertex as u8, place as u8);
        }
        for place in 0..order {
            let neighbours = rows.of(leaf.vertex_at[place].into()).members();
            leaf.rows[place] = neighbours.map(|vertex| place_of[vertex].into()).collect();
        }
        leaf
    }
}

/// A tie, and the ways of breaking it.
struct Tie<const W: usize> {
    partition: Partition<W>,
    place: usize,
    untried: Bits<W>,
    chosen: u8,
    /// A lower vertex that a symmetry of the partition maps this one to, or else itself.
    alike: PerVertex<u8, W>,
}

impl<const W: usize> Tie<W> {
    fn new(partition: Partition<W>, place: usize) -> Self {
        let alike = std::array::from_fn(|high| std::array::from_fn(|low| (64 * high + low) as u8));
        Self {
            untried: partition.cells[place],
            partition,
            place,
            chosen: 0,
            alike: PerVertex(alike),
        }
    }

    fn lowest_alike(&self, mut vertex: u8) -> u8 {
        while self.alike[usize::from(vertex)] != vertex {
            vertex = self.alike[usize::from(vertex)];
        }
        vertex
    }

    fn note_alike(&mut self, u: u8, v: u8) {
        let (u, v) = (self.lowest_alike(u), self.lowest_alike(v));
        self.alike[usize::from(u.max(v))] = u.min(v);
        if u != v {
            self.untried.remove(u.max(v).into());
        }
    }
}

fn search<const W: usize>(root: Tie<W>, rows: NeighbourRows<'_, W>, order: usize) -> Leaf<W> {
    let mut path = SmallVec::<[Tie<W>; 4]>::new();
    path.push(root);
    // The first leaf and the best: a leaf that equals either shows a symmetry.
    let mut known: Option<[Leaf<W>; 2]> = None;
    let mut branches = 0;
    while let Some(branch) = path.last_mut()
        && (branches < MOST_BRANCHES || known.is_none())
    {
        let Some(vertex) = branch.untried.pop_lowest() else {
            path.pop();
            continue;
        };
        branches += 1;
        branch.chosen = vertex as u8;
        let mut partition = branch.partition.clone();
        partition.split(branch.place, Bits::single(vertex));
        if let Some(tie) = partition.next_tie(rows) {
            path.push(Tie::new(partition, tie));
            continue;
        }
        let leaf = Leaf::new(&partition, rows, order, path.iter().map(|branch| branch.chosen));
        let Some(known) = &mut known else {
            known = Some([leaf.clone(), leaf]);
            continue;
        };
        if let Some(twin) = known.iter().find(|old| old.rows[..order] == leaf.rows[..order]) {
            // All below the first choice that differs is an image of what was already seen.
            let agree = leaf.choices.iter().zip(&*twin.choices).take_while(|(a, b)| a == b);
            path.truncate(agree.count() + 1);
            for (&u, &v) in leaf.vertex_at[..order].iter().zip(&*twin.vertex_at) {
                if u != v {
                    path.iter_mut().for_each(|branch| branch.note_alike(u, v));
                }
            }
        } else if leaf.rows[..order] < known[1].rows[..order] {
            known[1] = leaf;
        }
    }
    let [_, best] = known.expect("the first descent ends in a leaf");
    best
}
