//! What the search can be asked.

use crate::error::Result;
use crate::game::Nimber;

/// How much is asked about a position. The answer is a value either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wanted {
    /// Its value.
    Value,
    /// Whether it has this value, which is often far less work. Any other value stands for "no".
    Whether(Nimber),
}

impl Wanted {
    pub const WINNER: Self = Self::Whether(Nimber::ZERO);

    /// Answers for a sum of `parts`, of which `solve` answers for one. Give the largest last,
    /// since all the others must be solved in full.
    pub fn of_sum<T>(
        self,
        parts: &[T],
        mut solve: impl FnMut(&T, Self) -> Result<Nimber>,
    ) -> Result<Nimber> {
        let Some((largest, others)) = parts.split_last() else { return Ok(Nimber::ZERO) };
        let rest = others.iter().map(|part| solve(part, Self::Value)).sum::<Result<Nimber>>()?;
        let wanted = match self {
            Self::Value => Self::Value,
            Self::Whether(value) => Self::Whether(value ^ rest),
        };
        Ok(rest ^ solve(largest, wanted)?)
    }
}
