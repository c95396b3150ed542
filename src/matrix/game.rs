//! A game: who chooses what, and the payoffs.

use std::sync::Arc;

use super::{Fraction, Ratio};
use crate::budget::{Budget, Reservation};
use crate::error::{Error, Limit, Result};
use crate::lang::Value;

const MOST_CELLS: usize = 4_000_000;

/// Decimals are printed from floating point, whose range ends a little above this.
const MOST_PAYOFF_BITS: u64 = 1000;

/// One side of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Player {
    /// The name of the player's axis, or else `row` or `column`.
    pub name: String,
    /// What the player chooses among. Choices without a label are numbered from 1.
    pub choices: Vec<Value>,
}

impl Player {
    /// A player with these choices.
    pub fn new(name: impl Into<String>, choices: impl IntoIterator<Item = Value>) -> Self {
        Self { name: name.into(), choices: choices.into_iter().collect() }
    }

    /// A player with the choices 1 to `count`.
    pub fn numbered(name: impl Into<String>, count: usize) -> Self {
        Self::new(name, (1..=count as i64).map(Value::Int))
    }
}

/// What the column player pays the row player, for each pair of choices.
#[derive(Clone, Debug)]
pub struct Matrix {
    rows: Player,
    columns: Player,
    /// Row by row.
    payoffs: Vec<Ratio>,
    _memory: Arc<Reservation>,
}

impl Matrix {
    /// The game with `payoff(row, column)` in each cell, both counted from 0.
    pub fn from_fn(
        rows: Player,
        columns: Player,
        budget: &Budget,
        mut payoff: impl FnMut(usize, usize) -> Result<Fraction>,
    ) -> Result<Self> {
        if let Some(idle) = [&rows, &columns].into_iter().find(|side| side.choices.is_empty()) {
            let cause = format!("the matrix is empty: the player `{}` has no choice", idle.name);
            return Err(Error::bad_input(cause));
        }
        let (height, width) = (rows.choices.len(), columns.choices.len());
        if height.saturating_mul(width) > MOST_CELLS {
            let cause = format!("a {height} by {width} matrix has more than {MOST_CELLS} cells");
            return Err(Error::limit(Limit::Size, cause));
        }
        let mut memory = budget.empty_reservation();
        let mut payoffs = Vec::new();
        memory.grow(&mut payoffs, height * width)?;
        for (row, column) in itertools::iproduct!(0..height, 0..width) {
            budget.check()?;
            let Fraction(cell) = payoff(row, column)?;
            let (above, below) = (cell.numer().bits(), cell.denom().bits());
            if above > below + MOST_PAYOFF_BITS {
                let (row, column) = (&rows.choices[row], &columns.choices[column]);
                let cause = format!("the payoff at row {row}, column {column} is beyond 1e301");
                return Err(Error::limit(Limit::Size, cause));
            }
            // Two heap blocks, each of at least 32 bytes.
            memory.add(64 + (above + below) / 8)?;
            payoffs.push(cell);
        }
        Ok(Self { rows, columns, payoffs, _memory: Arc::new(memory) })
    }

    /// The game with these whole payoffs.
    pub fn from_rows<R: AsRef<[i64]>>(rows: impl AsRef<[R]>) -> Result<Self> {
        let rows = rows.as_ref();
        let width = rows.first().map_or(0, |row| row.as_ref().len());
        if let Some(odd) = rows.iter().position(|row| row.as_ref().len() != width) {
            let (number, found) = (odd + 1, rows[odd].as_ref().len());
            let cause = format!("row {number} has {found} columns, and row 1 has {width}");
            return Err(Error::bad_input(cause));
        }
        Self::from_fn(
            Player::numbered("row", rows.len()),
            Player::numbered("column", width),
            &Budget::new(),
            |row, column| Ok(rows[row].as_ref()[column].into()),
        )
    }

    /// The player who picks a row, and wants a high payoff.
    pub fn rows(&self) -> &Player {
        &self.rows
    }

    /// The player who picks a column, and wants a low payoff.
    pub fn columns(&self) -> &Player {
        &self.columns
    }

    /// The payoff in a cell, counted from 0.
    ///
    /// # Panics
    /// If there is no such cell.
    pub fn payoff(&self, row: usize, column: usize) -> Fraction {
        Fraction(self.cell(row, column).reduced())
    }

    pub(super) fn cell(&self, row: usize, column: usize) -> &Ratio {
        &self.row(row)[column]
    }

    pub(super) fn row(&self, row: usize) -> &[Ratio] {
        &self.payoffs[row * self.width()..][..self.width()]
    }

    pub(super) fn payoffs(&self) -> &[Ratio] {
        &self.payoffs
    }

    pub(super) fn height(&self) -> usize {
        self.rows.choices.len()
    }

    pub(super) fn width(&self) -> usize {
        self.columns.choices.len()
    }
}
