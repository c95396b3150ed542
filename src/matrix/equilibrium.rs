//! A pair of strategies, with what each guarantees against the best reply.

use num_bigint::BigInt;
use num_traits::Zero;

use super::float::Strategies;
use super::mix::{Mix, compare};
use super::{Fraction, Matrix, Ratio};
use crate::budget::Budget;
use crate::error::Result;

/// A strategy for each player, and the bounds that the two prove on the value of the game.
///
/// The bounds are exact even where the strategies were found in floating point.
#[derive(Clone, Debug)]
pub struct Equilibrium {
    pub(super) row: Guarantee,
    pub(super) column: Guarantee,
}

/// A strategy, and how it fares.
#[derive(Clone, Debug)]
pub(super) struct Guarantee {
    pub mix: Mix,
    /// The mean payoff against the opponent's best reply.
    pub bound: Ratio,
    /// All the opponent's choices, from the best reply to the worst.
    pub replies: Vec<usize>,
}

impl Guarantee {
    fn new(
        mix: Mix,
        count: usize,
        opponent_maximises: bool,
        mean: impl Fn(&Mix, usize) -> Ratio,
        budget: &Budget,
    ) -> Result<Self> {
        let means = (0..count).map(|reply| budget.check().map(|()| mean(&mix, reply)));
        let means = means.collect::<Result<Vec<_>>>()?;
        let mut replies: Vec<usize> = (0..count).collect();
        replies.sort_by(|&a, &b| {
            let order = compare(&means[a], &means[b]);
            if opponent_maximises { order.reverse() } else { order }
        });
        Ok(Self { mix, bound: means[replies[0]].reduced(), replies })
    }
}

impl Equilibrium {
    /// Plays each strategy against every reply. No solution is made in any other way.
    pub(super) fn checked(game: &Matrix, row: Mix, column: Mix, budget: &Budget) -> Result<Self> {
        let in_column = |mix: &Mix, column| mix.mean(|row| game.cell(row, column));
        let in_row = |mix: &Mix, row| mix.mean(|column| game.cell(row, column));
        Ok(Self {
            row: Guarantee::new(row, game.width(), false, in_column, budget)?,
            column: Guarantee::new(column, game.height(), true, in_row, budget)?,
        })
    }

    /// Takes each of the other's strategies that guarantees as much as ours, or more.
    pub(super) fn improve(&mut self, other: Self) {
        if compare(&other.row.bound, &self.row.bound).is_ge() {
            self.row = other.row;
        }
        if compare(&other.column.bound, &self.column.bound).is_le() {
            self.column = other.column;
        }
    }

    pub(super) fn floats(&self) -> Strategies {
        [self.row.mix.floats(), self.column.mix.floats()]
    }

    /// The value of the game if [`is_exact`](Self::is_exact), else the middle of its bounds.
    pub fn value(&self) -> Fraction {
        Fraction((&self.row.bound + &self.column.bound) / BigInt::from(2))
    }

    /// The least that the row strategy gains on average, whatever the column player does.
    pub fn lower(&self) -> Fraction {
        Fraction(self.row.bound.clone())
    }

    /// The most that the column strategy loses on average, whatever the row player does.
    pub fn upper(&self) -> Fraction {
        Fraction(self.column.bound.clone())
    }

    /// How far the two bounds are apart. Neither player could do better by more than this.
    pub fn gap(&self) -> Fraction {
        Fraction(&self.column.bound - &self.row.bound)
    }

    /// Whether the gap is exactly 0, which proves the value and both strategies optimal.
    pub fn is_exact(&self) -> bool {
        self.gap().0.is_zero()
    }

    /// The probability of each row.
    pub fn row_strategy(&self) -> Vec<Fraction> {
        self.row.mix.probabilities().into_iter().map(Fraction).collect()
    }

    /// The probability of each column.
    pub fn column_strategy(&self) -> Vec<Fraction> {
        self.column.mix.probabilities().into_iter().map(Fraction).collect()
    }
}
