//! Chomp on a bit board.

use crate::error::Result;
use crate::game::{Flow, Game, Sink};

/// A board is its ragged edge, from the bottom left to the top right. From the lowest bit up, a
/// zero is a step to the right and a one is a step up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
// A table's entry would be padded to a multiple of 16 bytes otherwise.
#[repr(Rust, packed(8))]
pub(super) struct Edge(u128);

impl Edge {
    /// The board with these rows, which descend and are not empty, if it fits.
    pub fn of(rows: &[usize]) -> Option<Self> {
        let steps_up = rows.iter().rev().enumerate().map(|(below, length)| length + below);
        (rows[0] < 128 - rows.len().min(128))
            .then(|| Self(steps_up.fold(0, |edge, step| edge | 1 << step)))
    }
}

pub(super) struct Chomp;

impl Game for Chomp {
    type Position = Edge;

    /// A square lies above a step right and left of a later step up. A bite there puts the steps
    /// up that lie between them first.
    fn moves(&self, &Edge(edge): &Edge, sink: &mut impl Sink<Edge>) -> Flow {
        let last = edge.ilog2();
        for column in (0..last).filter(|step| edge >> step & 1 == 0) {
            let (mut later, mut next) = (edge >> column << column, 1 << column);
            let mut bitten = edge;
            while later != 0 {
                let row = later & later.wrapping_neg();
                (later, bitten, next) = (later ^ row, bitten ^ row | next, next << 1);
                if column > 0 || later != 0 {
                    sink.to(Edge(bitten >> bitten.trailing_ones()))?;
                }
            }
        }
        Ok(())
    }

    /// A board plays like its transpose.
    fn canonical(&self, &Edge(edge): &Edge) -> Result<Option<Edge>> {
        Ok(Some(Edge(edge.min((!edge).reverse_bits() >> edge.leading_zeros()))))
    }

    fn size(&self, &Edge(edge): &Edge) -> u64 {
        let (mut rows, mut squares, mut below) = (edge, 0, 0);
        while rows != 0 {
            squares += u64::from(rows.trailing_zeros()) - below;
            (rows, below) = (rows & (rows - 1), below + 1);
        }
        squares
    }
}
