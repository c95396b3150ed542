//! Positions that a plugin answers for and that may be far beyond any engine.

use super::choice::Plugins;
use super::fast::Asked;
use super::{At, Solver, Worth};
use crate::budget::STEPS_PER_SECOND;
use crate::engine::LoopyValue;
use crate::error::{ErrorKind, Result};
use crate::game::{Game, Nimber, Outcome, Play};
use crate::lang::Value;
use crate::plugins::Query;

/// What may be spent on a value when the outcome is already known.
pub(super) const SPARE_STEPS: u64 = STEPS_PER_SECOND;
const SPARE_MEMORY: u64 = 256 << 20;
/// Up to this [`bulk`] a value is likely to be in reach, and worth a longer try.
const SMALL: u64 = 2000;
const SPARE_STEPS_IF_SMALL: u64 = 10 * STEPS_PER_SECOND;
/// Past this [`bulk`] no engine is tried on a position whose outcome is known.
pub(super) const LARGEST_TRIED: u64 = 1_000_000;

/// How large a position is, counting its memory and the size of its numbers.
fn bulk(values: &[Value]) -> u64 {
    let (mut total, mut stack) = (0u64, values.iter().collect::<Vec<_>>());
    while let Some(value) = stack.pop() {
        match value {
            Value::List(items) | Value::Tuple(items) => stack.extend(items),
            Value::Int(number) => total = total.saturating_add(number.unsigned_abs().max(8)),
            other => total = total.saturating_add(other.bytes()),
        }
    }
    total
}

impl<G: Game> Solver<G> {
    /// The value, or just the outcome if a plugin knows that and the value is out of reach.
    pub(super) fn value_within_reach(&mut self, at: At<'_, G::Position>) -> Result<Worth> {
        let finite = |value| Worth::Value(LoopyValue::Finite(value));
        if self.game.play() != Play::Normal {
            return self.loopy_value(at).map(Worth::Value);
        }
        let asked = self.ask(at, |path, query, budget| match path.value(query, budget)? {
            Some(value) => Ok(Some(finite(value))),
            None => Ok(path.outcome(query, budget)?.map(Worth::Outcome)),
        })?;
        Ok(match asked.or_on_engine(|position| self.normal_value(position).map(finite))? {
            Worth::Outcome(Outcome::Loss) => finite(Nimber::ZERO),
            outcome @ Worth::Outcome(_) => self.value_if_cheap(at)?.map_or(outcome, finite),
            value => value,
        })
    }

    /// The remoteness of a large position, if a plugin's winning moves show that it is short.
    pub(super) fn quick_win(&mut self, parts: &[(G::Position, u64)]) -> Result<Option<u64>> {
        const MOST_MOVES: usize = 64;
        let [(position, 1)] = parts else { return Ok(None) };
        // Below this bulk an engine needs no help. One heap has few positions below it.
        let quick = if self
            .rules()
            .is_some_and(|rules| rules.has_scalar_state() && rules.fields().len() == 1)
        {
            2000
        } else {
            100
        };
        if !self.has_plugins()? || self.is_within(position.into(), quick)? {
            return Ok(None);
        }
        let asked = self.ask(position.into(), |path, query, budget| {
            path.moves_to(query, Nimber::ZERO, MOST_MOVES, budget)
        })?;
        let Asked::Answered(moves) = asked else { return Ok(None) };
        let (mut lengths, mut is_whole) =
            (Vec::new(), moves.count == Some(moves.listed.len().into()));
        for left in moves.listed.into_iter().map(|next| next.to) {
            let is_small = |(fields, _): &(Vec<Value>, u64)| bulk(fields) <= quick;
            let Some(left) = left.filter(|left| left.iter().all(is_small)) else {
                is_whole = false;
                continue;
            };
            let parts =
                self.positions_of(left.iter().map(|(fields, copies)| (&fields[..], *copies)))?;
            lengths.push(self.acyclic_remoteness(&parts)?);
        }
        // No loss is over sooner than this, so the moves that were left out do not matter.
        let shortest = u64::from(self.game.play() == Play::Misere);
        let least = lengths.into_iter().min().filter(|&least| is_whole || least == shortest);
        Ok(least.map(|turns| turns + 1))
    }

    /// Whether the first plugin that knows this position gives its outcome but not its value.
    pub(super) fn knows_only_outcome(&mut self, at: At<'_, G::Position>) -> Result<bool> {
        let asked = self.ask(at, |path, query, budget| match path.value(query, budget)? {
            Some(_) => Ok(Some(false)),
            None => Ok(path.outcome(query, budget)?.map(|_| true)),
        })?;
        asked.or_on_engine(|_| Ok(false))
    }

    /// Whether this is a position of a game file with at most this [`bulk`].
    pub(super) fn is_within(&self, at: At<'_, G::Position>, most: u64) -> Result<bool> {
        Ok(self
            .query(at)?
            .is_some_and(|(Query::Position(values) | Query::Start(values))| bulk(&values) <= most))
    }

    fn value_if_cheap(&mut self, at: At<'_, G::Position>) -> Result<Option<Nimber>> {
        let tried = self.is_within(at, LARGEST_TRIED)?;
        let steps = if self.is_within(at, SMALL)? { SPARE_STEPS_IF_SMALL } else { SPARE_STEPS };
        let (Some(file), Plugins::Any, true) = (self.game.as_rules(), &self.route.plugins, tried)
        else {
            return Ok(None);
        };
        let at = match at {
            At::Position(position) => At::Position((file.as_position)(position)),
            At::Start(arguments) => At::Start(arguments),
        };
        let spare = self.budget.portion(SPARE_MEMORY);
        let mut solver = self.beside(file.rules.clone(), &spare);
        let found = spare.briefly(steps, || solver.value(at));
        self.budget.check()?;
        match found {
            Ok(value) => {
                solver.engines().iter().for_each(|name| self.used.note(name));
                Ok(Some(value))
            }
            Err(error) if matches!(error.kind(), ErrorKind::Limit(_)) => Ok(None),
            Err(error) => Err(error),
        }
    }
}
