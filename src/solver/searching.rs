//! When the `search` engine answers, and how sums spare it work.

use itertools::Itertools;

use super::Solver;
use super::choice::Searches;
use crate::engine::LoopyValue;
use crate::engine::search::{Search, Wanted};
use crate::error::Result;
use crate::game::{Game, Nimber, Outcome, Play};
use crate::lang::Value;
use crate::ordering::Ordered;
use crate::rules::Field;

/// The compiled `memo` engine visits this many positions in about a second.
const QUICK_FOR_MEMO: f64 = 2e7;

/// The `search` engine of one solver.
pub(super) enum Searching<P> {
    NotYet,
    Working(Box<Search<P>>),
    /// `auto` has found that the game does not suit it.
    Dropped,
}

impl<G: Game> Solver<G> {
    /// The answer of the `search` engine, if it is chosen. `auto` tries it on single positions
    /// that may have too many others below them for `memo`.
    pub(super) fn by_search(
        &mut self,
        position: &G::Position,
        wanted: Wanted,
    ) -> Result<Option<Nimber>> {
        let on_trial = self.route.search == Searches::OnTrial;
        if self.game.play() != Play::Normal || self.route.search == Searches::Never {
            return Ok(None);
        }
        let is_dropped = matches!(self.engines.search, Searching::Dropped);
        if is_dropped || (on_trial && self.most_positions_below(position)? <= QUICK_FOR_MEMO) {
            return Ok(None);
        }
        let state = &mut self.engines.search;
        if let Searching::NotYet = state {
            *state = Searching::Working(Box::new(Search::new(&self.budget)));
        }
        let Searching::Working(search) = state else { return Ok(None) };
        let answer = match on_trial {
            true => search.answer_if_suited(&self.game, position, wanted)?,
            false => Some(search.answer(&self.game, position, wanted)?),
        };
        match answer {
            Some(_) => self.used.note("search"),
            None => *state = Searching::Dropped,
        }
        Ok(answer)
    }

    /// A guess that takes no number of a game file's position to grow.
    fn most_positions_below(&self, position: &G::Position) -> Result<f64> {
        let (Some(rules), Some(values)) = (self.rules(), self.fields_of(position)?) else {
            return Ok(f64::INFINITY);
        };
        let choices = |number: i64| number.unsigned_abs() as f64 + 1.0;
        let of_field = |(field, value): (&Field, &Value)| match (value.as_int(), value.as_ints()) {
            (Some(number), _) => choices(number),
            // The orders of a sorted list's items are one position.
            (_, Some(items)) if field.kind.sorts() => {
                let most = items.last().map_or(0.0, |&item| item as f64);
                let sorted = (1..=items.len()).map(|k| (most + k as f64) / k as f64);
                sorted.product::<f64>().min(items.into_iter().map(choices).product())
            }
            (_, Some(items)) => items.into_iter().map(choices).product(),
            _ => f64::INFINITY,
        };
        Ok(rules.fields().iter().zip(&values).map(of_field).product())
    }

    /// Whether a sum of positions has this value. A search need not find the largest one's own.
    pub(super) fn sum_has_value(
        &mut self,
        parts: &[(G::Position, u64)],
        target: Nimber,
    ) -> Result<bool> {
        if self.game.play() != Play::Normal || !self.route.may_spare_values() {
            return Ok(self.value_of_sum(parts)? == LoopyValue::Finite(target));
        }
        let odd = parts.iter().filter(|(_, copies)| copies % 2 == 1).map(|(part, _)| part);
        let by_size = odd.ordered_by(|part| self.game.size(part)).collect_vec();
        let found = Wanted::Whether(target).of_sum(&by_size, |&part, wanted| match wanted {
            Wanted::WINNER => Ok(Nimber((self.outcome(part)? != Outcome::Loss).into())),
            _ => self.plugin_value(part.into())?.or_on_engine(|at| self.normal_answer(at, wanted)),
        })?;
        Ok(found == target)
    }
}
