//! Two-player zero-sum games in which both players choose at once.
//!
//! The row player gains the payoff and the column player loses it. Every answer is checked in
//! exact arithmetic against each side's best reply.
//!
//! ```
//! use grundy::matrix::{Fraction, Matrix, Precision};
//!
//! let game = Matrix::from_rows([[2, -1], [-1, 1]])?;
//! let solution = game.solve(Precision::Auto, &grundy::Budget::new())?;
//! assert!(solution.is_exact());
//! assert_eq!(solution.value(), Fraction::new(1, 5)?);
//! assert_eq!(solution.row_strategy()[0].to_string(), "2/5");
//! # Ok::<(), grundy::Error>(())
//! ```

mod entry;
mod equilibrium;
mod file;
mod float;
mod fraction;
mod game;
mod mix;
mod payoff;
mod report;
mod simplex;
mod solve;
#[cfg(test)]
mod tests;
mod wide;

pub use equilibrium::Equilibrium;
pub use fraction::Fraction;
pub use game::{Matrix, Player};
pub use report::ReportFormat;
pub use solve::Precision;

pub use crate::sheet::{DecimalMark, Labels, ReadOptions};

/// What a [`Fraction`] holds, and all arithmetic is done in.
type Ratio = num_rational::BigRational;
