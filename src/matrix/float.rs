//! The game as a linear program in floating point.

use std::time::Duration;

use microlp::{ComparisonOp, OptimizationDirection, Problem, SolveOptions};

use super::mix::{difference, to_float};
use super::{Matrix, Ratio};
use crate::budget::{Budget, Reservation, STEPS_PER_SECOND};
use crate::error::Result;

/// On a payoff this many times the typical one, the LP solver turns slow and loses digits.
const WIDEST: f64 = 1e5;

/// The payoffs less a centre, so that a large common part does not swamp their differences.
pub(super) struct Centred {
    payoffs: Vec<f64>,
    width: usize,
    _memory: Reservation,
}

/// The probabilities of the rows and of the columns.
pub(super) type Strategies = [Vec<f64>; 2];

impl Centred {
    pub fn new(game: &Matrix, centre: &Ratio, budget: &Budget) -> Result<Self> {
        // The LP solver keeps several sparse copies of the matrix, and its factors.
        let _memory = budget.reserve(120 * game.payoffs().len() as u64)?;
        let centred = |payoff: &Ratio| {
            budget.check()?;
            Ok(to_float(&difference(payoff, centre)))
        };
        let payoffs = game.payoffs().iter().map(centred).collect::<Result<_>>()?;
        Ok(Self { payoffs, width: game.width(), _memory })
    }

    /// The median distance from the centre of the payoffs that are not at it.
    fn median(&self) -> f64 {
        let mut sizes: Vec<f64> = self.payoffs.iter().map(|payoff| payoff.abs()).collect();
        sizes.retain(|&size| size > 0.0);
        let middle = sizes.len() / 2;
        if sizes.is_empty() { 0.0 } else { *sizes.select_nth_unstable_by(middle, f64::total_cmp).1 }
    }

    /// The mean distance from the centre of the payoffs that these strategies lead to.
    pub fn stakes(&self, [rows, columns]: &Strategies) -> f64 {
        let in_row = |row: &[f64]| row.iter().zip(columns).map(|(a, q)| a.abs() * q).sum::<f64>();
        self.payoffs.chunks(self.width).zip(rows).map(|(row, p)| in_row(row) * p).sum()
    }

    /// Strategies that are about optimal, or `None` if the game is beyond the solver.
    pub fn solve(&self, budget: &Budget) -> Result<Option<Strategies>> {
        // Its tolerances are absolute, so a typical payoff should be about 1.
        let unit = self.median();
        if !unit.is_normal() || self.payoffs.iter().any(|payoff| payoff.abs() > WIDEST * unit) {
            return Ok(None);
        }
        // The column player picks probabilities so that no row gains more than `value`.
        let mut program = Problem::new(OptimizationDirection::Minimize);
        let columns: Vec<_> =
            (0..self.width).map(|_| program.add_var(0.0, (0.0, f64::INFINITY))).collect();
        let value = program.add_var(1.0, (f64::NEG_INFINITY, f64::INFINITY));
        let mut rows = Vec::new();
        for row in self.payoffs.chunks(self.width) {
            let scaled = row.iter().map(|payoff| payoff / unit);
            let terms = columns.iter().copied().zip(scaled).filter(|term| term.1 != 0.0);
            rows.push(program.add_constraint(terms.chain([(value, -1.0)]), ComparisonOp::Le, 0.0));
        }
        program.add_constraint(columns.iter().map(|&column| (column, 1.0)), ComparisonOp::Eq, 1.0);

        let mut options = SolveOptions::default();
        // Only to look at the budget now and then: the count of pivots decides when to give up.
        options.time_limit = Some(Duration::from_millis(100));
        options.presolve = false;
        options.tolerances.feasibility = 1e-10;
        let spare_pivots = STEPS_PER_SECOND / 10 / (rows.len() * columns.len()) as u64;
        let most_pivots = 3 * (rows.len() + columns.len()) as u64 + spare_pivots;
        let mut outcome = program.solve_with(options).ok();
        while let Some(paused) = outcome
            .take_if(|so_far| !so_far.is_optimal() && so_far.stats().lp_iterations < most_pivots)
        {
            budget.check()?;
            outcome = paused.resume().ok();
        }
        let outcome = outcome.filter(|ended| ended.stats().lp_iterations < most_pivots);
        Ok(outcome.and_then(|outcome| outcome.into_solution().ok()).and_then(|solution| {
            // The price of a row's constraint is how often the row player uses that row.
            let prices = rows.iter().map(|&row| solution.dual(row).map(|price| -price));
            let columns = columns.iter().map(|&column| solution.var_value(column));
            Some([prices.collect::<Option<_>>()?, columns.collect()])
        }))
    }
}
