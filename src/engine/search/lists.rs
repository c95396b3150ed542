//! The pending options of all the frames of a walk, and their parts.

use super::frame::Pending;
use crate::budget::{Budget, Reservation};
use crate::engine::store::narrow;
use crate::error::Result;

/// How far apart two equal parts of a move may be, and still cancel.
const TWIN_REACH: usize = 32;

pub(crate) struct Lists<P> {
    pub(super) options: Vec<Pending>,
    pub parts: Vec<P>,
    pub(super) memory: Reservation,
    /// What the parts own on the heap, and the most that they have owned.
    owned: u64,
    allowance: u64,
}

/// How long the lists were at some moment.
#[derive(Clone, Copy)]
pub(super) struct ListEnds {
    pub options: usize,
    parts: usize,
    owned: u64,
}

impl<P: Eq> Lists<P> {
    pub(super) fn new(budget: &Budget) -> Self {
        let memory = budget.empty_reservation();
        Self { options: Vec::new(), parts: Vec::new(), memory, owned: 0, allowance: 0 }
    }

    /// Counts the bytes that a new part owns.
    #[inline]
    pub(super) fn own(&mut self, bytes: usize) -> Result<()> {
        self.owned += bytes as u64;
        if self.owned > self.allowance {
            self.memory.add(self.owned - self.allowance)?;
            self.allowance = self.owned;
        }
        Ok(())
    }

    #[inline]
    pub fn push_part(&mut self, part: P) -> Result<()> {
        self.memory.grow(&mut self.parts, 1)?;
        self.parts.push(part);
        Ok(())
    }

    /// Adds the move whose unsolved parts are those from `first` on, with the largest last.
    #[inline]
    pub fn push_option(&mut self, rank: u64, first: usize, solved: u32) -> Result<()> {
        self.memory.grow(&mut self.options, 1)?;
        let end = narrow(self.parts.len())?;
        self.options.push(Pending { rank, first: first as u32, end, solved });
        Ok(())
    }

    /// Puts the options from `first` on in the order of their ranks.
    pub(super) fn order_from(&mut self, first: usize) {
        Pending::order(&mut self.options[first..]);
    }

    /// Drops pairs of equal parts from `first` on, and keeps the order of the rest.
    pub fn cancel_twins(&mut self, first: usize) {
        let mut kept = first;
        for place in first..self.parts.len() {
            // A pair that is missed in a very long sum is only solved, and then adds up to 0.
            let mut near = (first..kept).rev().take(TWIN_REACH);
            if let Some(twin) = near.find(|&other| self.parts[other] == self.parts[place]) {
                self.parts[twin..kept].rotate_left(1);
                kept -= 1;
            } else {
                self.parts.swap(kept, place);
                kept += 1;
            }
        }
        self.parts.truncate(kept);
    }

    #[inline]
    pub(super) fn ends(&self) -> ListEnds {
        ListEnds { options: self.options.len(), parts: self.parts.len(), owned: self.owned }
    }

    /// Drops all that was added since.
    #[inline]
    pub(super) fn cut(&mut self, ends: ListEnds) {
        self.options.truncate(ends.options);
        self.parts.truncate(ends.parts);
        self.owned = ends.owned;
    }
}
