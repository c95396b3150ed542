//! From pure strategies, through floating point, to exact fractions.

use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::{One, Signed};

use super::entry::Numerator;
use super::float::{Centred, Strategies};
use super::mix::{Mix, compare};
use super::simplex::{Allowance, Subgame};
use super::wide::Wide;
use super::{Equilibrium, Matrix, Ratio};
use crate::budget::Budget;
use crate::error::Result;

/// A game of at most this many cells is always solved exactly.
const SMALL: usize = 1000;

/// A gap is narrow if it is at most this share of the payoffs at stake.
const NARROW: f64 = 1e-9;

/// What is spent on exact fractions in a larger game.
const SPARE_WORK: u64 = 150_000_000;

/// How hard to try for exact fractions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Precision {
    /// Exact up to 1,000 cells, and beyond that where it is cheap.
    #[default]
    Auto,
    /// Exact, however long it takes.
    Exact,
    /// Rounded strategies with their gap, unless they turn out to be simple fractions.
    Approximate,
}

impl Matrix {
    /// The value of the game, and an optimal mixed strategy for each player.
    ///
    /// Where a player has several optimal strategies, this is one of them.
    pub fn solve(&self, precision: Precision, budget: &Budget) -> Result<Equilibrium> {
        let mut best = self.safest_pure_strategies(budget)?;
        if best.is_exact() {
            return Ok(best);
        }
        self.improve_approximately(&mut best, budget)?;
        let work = match precision {
            Precision::Auto if self.payoffs().len() > SMALL => SPARE_WORK,
            Precision::Auto | Precision::Exact => u64::MAX,
            Precision::Approximate => 0,
        };
        self.improve_exactly(&mut best, Allowance(work), budget)?;
        Ok(best)
    }

    /// The row with the best worst case and the column likewise. At a saddle point they meet.
    fn safest_pure_strategies(&self, budget: &Budget) -> Result<Equilibrium> {
        let (mut floors, mut ceilings) = (Vec::new(), self.row(0).iter().collect_vec());
        for row in (0..self.height()).map(|row| self.row(row)) {
            budget.check()?;
            floors.extend(row.iter().min_by(|a, b| compare(a, b)));
            for (ceiling, payoff) in ceilings.iter_mut().zip(row) {
                *ceiling = std::cmp::max_by(*ceiling, payoff, |a, b| compare(a, b));
            }
        }
        let row = floors.iter().position_min_by(|a, b| compare(b, a)).unwrap_or(0);
        let column = ceilings.iter().position_min_by(|a, b| compare(a, b)).unwrap_or(0);
        let (row, column) = (Mix::pure(row, self.height()), Mix::pure(column, self.width()));
        Equilibrium::checked(self, row, column, budget)
    }

    /// Tries the LP solver and then, if the game is so badly scaled that a wide gap is left,
    /// twice as many digits.
    fn improve_approximately(&self, best: &mut Equilibrium, budget: &Budget) -> Result<()> {
        // The bound nearer to zero, since an outlying payoff may have made the other huge.
        let centre = std::cmp::min_by(&best.row.bound, &best.column.bound, |a, b| {
            compare(&a.abs(), &b.abs())
        });
        let centred = Centred::new(self, centre, budget)?;
        if let Some(found) = centred.solve(budget)? {
            self.improve_by(best, &found, Mix::from_floats, budget)?;
        }
        if best.gap().to_f64() > NARROW * centred.stakes(&best.floats()) {
            let (rows, columns) = ((0..self.height()).collect(), (0..self.width()).collect());
            let whole =
                Subgame { game: self, rows, columns, shift: best.gap().0 - &best.row.bound };
            let pivots = 10 * (self.height() + self.width());
            let work = (pivots * self.payoffs().len()) as u64 * Wide::one().cost().0;
            if let Some((row, column)) = whole.solve::<Wide>(&mut Allowance(work), budget)? {
                best.improve(Equilibrium::checked(self, row, column, budget)?);
            }
        }
        self.improve_by(best, &best.floats(), Mix::from_simple_fractions, budget)
    }

    fn improve_by(
        &self,
        best: &mut Equilibrium,
        [rows, columns]: &Strategies,
        read: fn(&[f64]) -> Option<Mix>,
        budget: &Budget,
    ) -> Result<()> {
        if let Some((row, column)) = read(rows).zip(read(columns)) {
            best.improve(Equilibrium::checked(self, row, column, budget)?);
        }
        Ok(())
    }

    /// Solves the part of the game that `best` plays, and widens it by the best replies until
    /// none gains, or the allowance is spent.
    fn improve_exactly(
        &self,
        best: &mut Equilibrium,
        mut allowance: Allowance,
        budget: &Budget,
    ) -> Result<()> {
        let mut part = Subgame {
            game: self,
            rows: best.row.mix.support().collect(),
            columns: best.column.mix.support().collect(),
            // These rows guarantee the lower bound, so the value of every part is above 0.
            shift: Ratio::one() - best.row.bound.floor(),
        };
        while !best.is_exact() {
            let Some((row, column)) = part.solve::<BigInt>(&mut allowance, budget)? else { break };
            let found = Equilibrium::checked(self, row, column, budget)?;
            let grew = widen(&mut part.rows, &found.column.replies)
                | widen(&mut part.columns, &found.row.replies);
            best.improve(found);
            if !grew {
                break;
            }
        }
        Ok(())
    }
}

/// Adds half as many choices again, best first, so that there are few rounds. False if it has all.
fn widen(choices: &mut Vec<usize>, best_first: &[usize]) -> bool {
    let count = choices.len();
    let unused = best_first.iter().filter(|choice| choices.binary_search(choice).is_err());
    let added = unused.take(count / 2 + 1).copied().collect_vec();
    choices.extend(added);
    choices.sort_unstable();
    choices.len() > count
}
