//! Sums in which a turn moves in one part and values add, and a scored game on its own.

use itertools::Itertools;

use super::part::Measure;
use super::{Solution, Sum, Winning};
use crate::engine::LoopyValue;
use crate::error::Result;
use crate::game::{Nimber, Outcome};
use crate::solver::Worth;

fn finite(worth: &Worth) -> Option<Nimber> {
    match worth {
        Worth::Value(LoopyValue::Finite(value)) => Some(*value),
        _ => None,
    }
}

impl Sum<'_> {
    pub(super) fn solve_by_values(&self, most: usize) -> Result<Solution> {
        let parts: Vec<_> =
            self.parts.iter().map(|part| part.value_within_reach()).try_collect()?;
        let rest: Nimber = parts.iter().filter_map(finite).sum();
        if let Ok(open) = parts.iter().positions(|part| finite(part).is_none()).exactly_one()
            && parts[open] == Worth::Outcome(Outcome::Win)
            && rest == Nimber::ZERO
        {
            return Ok(self.win_in(open, most)?.solution(Worth::Outcome(Outcome::Win), parts));
        }
        // Here an outcome is not enough, so each value must be found whatever it costs.
        let value_of = |(index, worth): (usize, Worth)| match worth {
            Worth::Value(value) => Ok(value),
            _ => self.parts[index].value().map_err(|error| {
                error.with_note(
                    "this sum needs the value of a part whose fast path gives only the outcome",
                )
            }),
        };
        let values: Vec<_> = parts.into_iter().enumerate().map(value_of).try_collect()?;
        let total: LoopyValue = values.iter().cloned().sum();
        let parts: Vec<_> = values.into_iter().map(Worth::Value).collect();
        let mut winning = Winning::none();
        if total.outcome() == Outcome::Win {
            let all: Nimber = parts.iter().filter_map(finite).sum();
            for (part, worth) in self.parts.iter().zip(&parts) {
                let target = match (finite(worth), &total) {
                    (Some(own), LoopyValue::Finite(_)) => all ^ own,
                    // While an infinite part is left, the sum is not lost.
                    (Some(_), LoopyValue::Infinite(_)) => continue,
                    (None, _) => all,
                };
                winning.add(part.moves_to(target, most - winning.listed.len())?, most);
            }
        }
        Ok(winning.solution(Worth::Value(total), parts))
    }

    /// The winning moves when the part `open` is won, with an unknown value, and the rest add
    /// to 0. A move elsewhere might win too, so only with no such move is the count known.
    fn win_in(&self, open: usize, most: usize) -> Result<Winning> {
        let mut winning = self.parts[open].moves_to(Nimber::ZERO, most)?;
        for (index, part) in self.parts.iter().enumerate() {
            if index != open && part.has_moves()? {
                winning.count = None;
            }
        }
        Ok(winning)
    }

    pub(super) fn solve_scored(&self, most: usize) -> Result<Solution> {
        let part = self.parts[0].as_ref();
        let best = part.worth(Measure::Score)?;
        let leads = part.option_worths(Measure::Score)?;
        let winning = Winning::among(part, leads.iter().map(|lead| *lead == best), most)?;
        Ok(winning.solution(best.clone(), vec![best]))
    }
}
