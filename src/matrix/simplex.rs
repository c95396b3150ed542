//! The simplex method in long numbers, for what the LP solver's 16 digits cannot do.
//!
//! With the payoffs shifted so that the value is positive, the column player maximises the sum of
//! `y` subject to `A y <= 1` and `y >= 0`. The prices of the constraints give the row strategy.

use std::cmp::Ordering;

use super::entry::Numerator;
use super::mix::Mix;
use super::{Matrix, Ratio};
use crate::budget::{Budget, Reservation};
use crate::error::Result;

/// How much more arithmetic may be done, in about nanoseconds. It is counted and not timed, so
/// that a slow machine gives the same answer as a fast one.
pub(super) struct Allowance(pub u64);

/// The game in which the players keep to some of their choices.
pub(super) struct Subgame<'a> {
    pub game: &'a Matrix,
    pub rows: Vec<usize>,
    pub columns: Vec<usize>,
    /// Added to every payoff, this makes the value positive.
    pub shift: Ratio,
}

/// A variable of the program: a column's weight, or a row's slack, each by its place in the game.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum LpVariable {
    Column(usize),
    Row(usize),
}

struct Tableau<T> {
    /// A line for each basic variable, ending with its value; then the objective.
    lines: Vec<Vec<T>>,
    basic: Vec<LpVariable>,
    nonbasic: Vec<LpVariable>,
    denominator: T,
    /// What each of the game's rows was multiplied by.
    scales: Vec<T>,
    memory: Reservation,
}

impl Subgame<'_> {
    /// The row strategy and the column strategy, or `None` once the allowance is spent.
    pub fn solve<T: Numerator>(
        &self,
        allowance: &mut Allowance,
        budget: &Budget,
    ) -> Result<Option<(Mix, Mix)>> {
        let (height, width) = (self.rows.len(), self.columns.len());
        let cells = ((height + 1) * (width + 1)) as u64;
        // It takes about a pivot for each choice that is played, and they only grow dearer. So
        // work that cannot be finished is given up early.
        let mut pivots_left = height.min(width) as u64;
        if cells * T::one().cost().0 * pivots_left > allowance.0 {
            return Ok(None);
        }
        let mut tableau = Tableau::<T>::new(self, budget)?;
        let mut stalls = 0;
        while let Some((line, place)) = tableau.choose_pivot(stalls > height) {
            let (time, bytes) = tableau.lines[line][place].cost();
            let cost = cells.saturating_mul(time);
            if cost.saturating_mul(pivots_left) > allowance.0 {
                return Ok(None);
            }
            allowance.0 -= cost;
            pivots_left = (pivots_left - 1).max(1);
            tableau.memory.resize(cells * bytes)?;
            stalls = if tableau.lines[line][width] > T::zero() { 0 } else { stalls + 1 };
            tableau.pivot(line, place, budget)?;
        }
        Ok(tableau.strategies(self.game))
    }
}

impl<T: Numerator> Tableau<T> {
    fn new(part: &Subgame, budget: &Budget) -> Result<Self> {
        let Subgame { game, rows, columns, shift } = part;
        let mut tableau = Self {
            lines: Vec::new(),
            basic: rows.iter().copied().map(LpVariable::Row).collect(),
            nonbasic: columns.iter().copied().map(LpVariable::Column).collect(),
            denominator: T::one(),
            scales: vec![T::zero(); game.height()],
            memory: budget.empty_reservation(),
        };
        for &row in rows {
            budget.check()?;
            let payoffs: Vec<_> = columns.iter().map(|&column| game.cell(row, column)).collect();
            let line = T::scaled_line(&payoffs, shift);
            tableau.memory.add(line.iter().map(|entry| entry.cost().1).sum())?;
            tableau.scales[row] = line[columns.len()].clone();
            tableau.lines.push(line);
        }
        tableau.lines.push(columns.iter().map(|_| -T::one()).chain([T::zero()]).collect());
        Ok(tableau)
    }

    /// The line and the place of the next pivot, or `None` at the optimum. It takes the steepest
    /// edge or, when that has long gained nothing, follows Bland's rule, which cannot cycle.
    fn choose_pivot(&self, stalled: bool) -> Option<(usize, usize)> {
        let (objective, lines) = self.lines.split_last()?;
        let last = self.nonbasic.len();
        let gainful = (0..last).filter(|&place| objective[place] < T::zero());
        let place = if stalled {
            gainful.min_by_key(|&place| self.nonbasic[place])?
        } else {
            let run = |place: usize| -> f64 {
                let entries = lines.iter().map(|line| &line[place]).chain([&self.denominator]);
                entries.map(|entry| entry.size_over(&objective[place]).powi(2)).sum()
            };
            gainful.map(|place| (run(place), place)).min_by(|a, b| a.0.total_cmp(&b.0))?.1
        };
        let limiting = (0..lines.len()).filter(|&line| lines[line][place] > T::zero());
        let line = limiting.min_by(|&a, &b| {
            let cross = |a: usize, b: usize| lines[a][last].clone() * lines[b][place].clone();
            let ratios = cross(a, b).partial_cmp(&cross(b, a)).unwrap_or(Ordering::Equal);
            ratios.then(self.basic[a].cmp(&self.basic[b]))
        })?;
        Some((line, place))
    }

    fn pivot(&mut self, line: usize, place: usize, budget: &Budget) -> Result<()> {
        let mut pivot_line = std::mem::take(&mut self.lines[line]);
        let pivot = std::mem::replace(&mut pivot_line[place], self.denominator.clone());
        let denominator = T::rescale(&mut pivot_line, &pivot);
        for other in self.lines.iter_mut().filter(|other| !other.is_empty()) {
            budget.check()?;
            let factor = std::mem::replace(&mut other[place], T::zero());
            T::eliminate(other, &factor, &pivot_line, [&self.denominator, &denominator]);
        }
        self.lines[line] = pivot_line;
        self.denominator = denominator;
        std::mem::swap(&mut self.basic[line], &mut self.nonbasic[place]);
        Ok(())
    }

    fn strategies(&self, game: &Matrix) -> Option<(Mix, Mix)> {
        let mut rows = vec![T::zero(); game.height()];
        let mut columns = vec![T::zero(); game.width()];
        for (variable, price) in self.nonbasic.iter().zip(self.lines.last()?) {
            if let LpVariable::Row(row) = *variable {
                rows[row] = price.clone() * self.scales[row].clone();
            }
        }
        for (variable, line) in self.basic.iter().zip(&self.lines) {
            if let LpVariable::Column(column) = *variable {
                columns[column] = line.last()?.clone();
            }
        }
        Mix::new(T::weights(rows)?).zip(Mix::new(T::weights(columns)?))
    }
}
