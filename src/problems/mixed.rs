//! What the mixed-strategy problems share: their option, and the matrix solver as a reference.

use std::fmt::Display;

use itertools::Itertools;

use super::Switch;
use crate::budget::Budget;
use crate::error::Result;
use crate::matrix::{Equilibrium, Fraction, Matrix, Player, Precision};
use crate::plugins::Trial;

pub(super) const REFERENCE: &str = "matrix solver";

pub(super) const STRATEGIES: Switch =
    Switch { name: "strategies", about: "Print both players' optimal strategies below the value" };

/// The solution of a square game, in which the row player gains `payoff(row, column)`.
pub(super) fn solve(
    choices: usize,
    precision: Precision,
    budget: &Budget,
    payoff: impl Fn(usize, usize) -> f64,
) -> Result<Equilibrium> {
    let [rows, columns] = ["row", "column"].map(|name| Player::numbered(name, choices));
    let exactly = |row, column| Fraction::from_f64(payoff(row, column));
    Matrix::from_fn(rows, columns, budget, exactly)?.solve(precision, budget)
}

/// A value, and strategies that are meant to achieve it.
pub(super) struct Certificate {
    pub value: f64,
    pub maximiser: Vec<f64>,
    pub minimiser: Vec<f64>,
}

impl Certificate {
    /// Compares the value with the solver's, and so too what each strategy guarantees: optimal
    /// strategies need not be unique.
    pub fn compare(&self, trial: &mut Trial, payoff: impl Fn(usize, usize) -> f64) -> Result<()> {
        let choices = self.maximiser.len();
        let solution = solve(choices, Precision::Approximate, trial.budget(), &payoff)?;
        let value = solution.value().to_f64();
        let in_column = |j| (0..choices).map(|i| self.maximiser[i] * payoff(i, j)).sum::<f64>();
        let in_row = |i| (0..choices).map(|j| self.minimiser[j] * payoff(i, j)).sum::<f64>();
        let least = (0..choices).map(in_column).fold(f64::INFINITY, f64::min);
        let most = (0..choices).map(in_row).fold(f64::NEG_INFINITY, f64::max);
        compare_near(trial, "value", self.value, value);
        compare_near(trial, "the least that the maximiser's strategy gains", least, value);
        compare_near(trial, "the most that the minimiser's strategy loses", most, value);
        for strategy in [&self.maximiser, &self.minimiser] {
            let question = format!("the size of the probabilities {}", strategy.iter().format(" "));
            compare_near(trial, &question, strategy.iter().sum(), 1.0);
            compare_near(trial, &question, strategy.iter().map(|p| p.abs()).sum(), 1.0);
        }
        Ok(())
    }
}

fn compare_near(trial: &mut Trial, question: impl Display, fast: f64, reference: f64) {
    let agree = (fast - reference).abs() <= 1e-8 * reference.abs().max(1.0);
    trial.record(agree, question, fast, reference);
}
