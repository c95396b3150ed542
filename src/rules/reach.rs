//! Positions that no engine could get through, told before the work starts.

use itertools::Itertools;

use super::{Position, Rules};
use crate::error::{Error, Limit, Result};
use crate::game::{Game, Stop, for_each_move, key_of};
use crate::lang::Value;
use crate::lang::ir::Clause;
use crate::text::message;

/// Compiled code would spend a quarter of an hour on a loop this long, in one position.
const MOST_TURNS: i128 = 1 << 40;
/// And a week on so many turns, in all the positions of a chain.
const MOST_TURNS_IN_ALL: i128 = 1 << 50;

/// The integers in some fields, unless there are many, or text or a graph.
pub(crate) fn numbers_in(fields: &[Value]) -> Option<Vec<i64>> {
    const MOST_NUMBERS: usize = 12;
    let mut numbers = Vec::new();
    for field in fields {
        match field {
            Value::List(items) | Value::Tuple(items) if items.len() <= MOST_NUMBERS => {
                numbers.extend(numbers_in(items)?);
            }
            _ => numbers.push(field.as_int()?),
        }
    }
    (numbers.len() <= MOST_NUMBERS).then_some(numbers)
}

impl Rules {
    /// How many positions have no larger numbers than these, and about how many moves they have.
    pub(crate) fn naive_work(&self, numbers: &[i64]) -> (u64, u64) {
        let sizes = numbers.iter().map(|number| number.unsigned_abs().saturating_add(1));
        let (positions, largest) =
            (sizes.clone().fold(1, u64::saturating_mul), sizes.max().unwrap_or(1));
        let turns = |clause: &Clause| match clause {
            Clause::Range(range) => {
                range.end.as_constant().map_or(largest, |end| end.unsigned_abs().clamp(1, largest))
            }
            _ => 1,
        };
        let moves = self
            .checked()
            .rules
            .iter()
            .map(|rule| rule.clauses.iter().map(turns).fold(1, u64::saturating_mul));
        (positions, positions.saturating_mul(moves.fold(0, u64::saturating_add)))
    }

    /// Refuses a position with an endless loop over its moves, or a chain of moves below it that
    /// is too long to get through, or has more than `most_positions`.
    #[inline]
    pub(crate) fn check_reach(&self, position: &Position, most_positions: u64) -> Result<()> {
        if !position.has_large_number() {
            return Ok(());
        }
        let key = key_of(self, position)?;
        let turns = self.longest_loop(&key)?;
        let affordable = u64::try_from(MOST_TURNS_IN_ALL / turns.max(1)).unwrap_or(u64::MAX);
        let cause = if turns > MOST_TURNS {
            "it has too many moves to try"
        } else if self.has_chain_of(&key, most_positions.min(affordable))? {
            "too many positions follow it"
        } else {
            return Ok(());
        };
        let position = self.describe(position);
        Err(Error::limit(Limit::Size, format!("{position} is out of reach: {cause}")).with_note(
            message![
                "no fast path answers this question; ",
                Pattern,
                " may find the law of smaller positions"
            ],
        ))
    }

    /// Whether the first move shifts the fields alike here and at points up to `length` moves on.
    fn has_chain_of(&self, position: &Position, length: u64) -> Result<bool> {
        let Some(shift) = self.first_shift(position)? else { return Ok(false) };
        let start = self.integers(position)?.unwrap_or_default();
        for moves in (0..64).map(|halvings| (length >> halvings) as i64).take_while(|&n| n > 0) {
            let shifted = |(at, by): (&i64, &i64)| at.checked_add(by.checked_mul(moves)?);
            let point: Option<Vec<_>> = start.iter().zip(&shift).map(shifted).collect();
            let point = point.and_then(|point| self.position_at(&point).ok().flatten());
            let key = point.as_ref().and_then(|point| key_of(self, point).ok());
            if key.and_then(|key| self.first_shift(&key).ok().flatten()).as_ref() != Some(&shift) {
                return Ok(false);
            }
        }
        Ok(shift.iter().any(|&by| by != 0))
    }

    /// What the first move that leaves anything adds to each field, in its largest part.
    fn first_shift(&self, position: &Position) -> Result<Option<Vec<i64>>> {
        let Some(from) = self.integers(position)? else { return Ok(None) };
        let mut next = None;
        for_each_move(self, position, |first| {
            next = first.parts().map(|part| part.0).max_by_key(|part| self.size(part)).cloned();
            if next.is_some() { Err(Stop::Enough) } else { Ok(()) }
        })?;
        let to = next.map(|next| self.integers(&next)).transpose()?.flatten();
        Ok(to.map(|to| to.iter().zip(from).map(|(to, from)| to.wrapping_sub(from)).collect_vec()))
    }

    fn integers(&self, position: &Position) -> Result<Option<Vec<i64>>> {
        if !self.has_scalar_state() {
            return Ok(None);
        }
        Ok(self.fields_of(position)?.iter().map(Value::as_int).collect())
    }
}
