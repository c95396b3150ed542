//! The values of all Chomp boards within a rectangle, in an array with no keys.
//!
//! Boards of a given height are numbered in dictionary order of their rows. A board's number is
//! a sum with a term for each row, so a move's target is found with one addition, and a wider
//! rectangle only appends to the array.

use crate::budget::{Budget, Reservation};
use crate::error::Result;
use crate::game::Nimber;

pub(super) struct ChompSweep {
    /// `terms[i][r]` is what row i adds to a board's number when its length is r.
    terms: Vec<Vec<usize>>,
    values: Vec<u16>,
    /// The board that the next value is for.
    next: Vec<usize>,
    memory: Reservation,
}

impl ChompSweep {
    pub fn new(height: usize, budget: &Budget) -> Self {
        let (terms, memory) = (vec![vec![0]; height], budget.empty_reservation());
        Self { terms, values: Vec::new(), next: vec![0; height], memory }
    }

    /// The bytes for a rectangle, if each value is sure to fit its two.
    pub fn bytes(width: usize, height: usize) -> Option<u64> {
        u16::try_from(width.checked_mul(height)?).ok()?;
        let step = |count: u64, k: usize| Some(count.checked_mul((width + k) as u64)? / k as u64);
        (1..=height).try_fold(1, step)?.checked_mul(2)
    }

    pub fn height(&self) -> usize {
        self.terms.len()
    }

    /// The value of the board with these descending rows, if it is known.
    pub fn value(&self, rows: &[usize]) -> Option<Nimber> {
        let known = rows.len() <= self.height() && rows[0] < self.next[0];
        known.then(|| Nimber(self.values[self.number(rows)].into()))
    }

    /// Finds the values of all boards up to this width, for which [`bytes`](Self::bytes) answers.
    pub fn widen(&mut self, width: usize, budget: &Budget) -> Result<()> {
        let height = self.height();
        for length in self.terms[0].len()..=width + 1 {
            let mut below = 1;
            for terms in self.terms.iter_mut().rev() {
                below += terms[length - 1];
                terms.push(below);
            }
        }
        let more = self.terms[0][width + 1].saturating_sub(self.values.len());
        self.memory.grow(&mut self.values, more)?;
        let mut seen = vec![usize::MAX; width * height + 1];
        let (mut targets, mut columns) = (vec![0; width], Vec::new());
        while self.next[0] <= width {
            budget.spend((width * height) as u64)?;
            let value = match self.value_of_transpose(&mut columns) {
                Some(value) => value,
                None => self.mex(&mut targets, &mut seen),
            };
            self.values.push(value);
            if self.values.len().is_multiple_of(1024) {
                budget.advance(1024);
            }
            let row = (1..height).rfind(|&row| self.next[row] < self.next[row - 1]).unwrap_or(0);
            self.next[row] += 1;
            self.next[row + 1..].fill(0);
        }
        Ok(())
    }

    fn number(&self, rows: &[usize]) -> usize {
        rows.iter().zip(&self.terms).map(|(&length, terms)| terms[length]).sum()
    }

    /// The value of the next board, if its transpose came earlier.
    fn value_of_transpose(&self, columns: &mut Vec<usize>) -> Option<u16> {
        let width = self.next[0];
        if width > self.height() || self.next.get(width).is_some_and(|&length| length > 0) {
            return None;
        }
        transpose(&self.next, columns);
        self.values.get(self.number(columns)).copied()
    }

    /// The next board's value. `seen` holds, for each value, the last board with such an option.
    fn mex(&self, targets: &mut [usize], seen: &mut [usize]) -> u16 {
        let own = self.values.len();
        // The number of the board that a bite in each column leaves, as the bite moves up.
        targets[..self.next[0]].fill(own);
        for (row, (&length, terms)) in self.next.iter().zip(&self.terms).enumerate().rev() {
            let (whole, from) = (terms[length], usize::from(row == 0).min(length));
            for (target, cut) in targets[from..length].iter_mut().zip(&terms[from..length]) {
                *target -= whole - cut;
                seen[usize::from(self.values[*target])] = own;
            }
        }
        seen.iter().take_while(|&&board| board == own).count() as u16
    }
}

/// Writes the lengths of a board's columns.
pub(super) fn transpose(rows: &[usize], columns: &mut Vec<usize>) {
    columns.clear();
    for (row, &length) in rows.iter().enumerate().rev() {
        columns.resize(length, row + 1);
    }
}
