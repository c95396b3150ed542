//! Calling in the plugins that cost too much to ask about every game, such as the prover.

use super::choice::Plugins;
use super::{At, Solver};
use crate::budget::STEPS_PER_SECOND;
use crate::error::{ErrorKind, Result};
use crate::game::{Game, Play, Region};
use crate::lang::Value;
use crate::plugins::Query;
use crate::rules::{Rules, numbers_in};

/// A job that may take this long is worth a second thought, and gets half as long to show that it is not.
const LONG_JOB: u64 = STEPS_PER_SECOND / 4;
/// What a plugin spends on a position, and how much faster than an engine it goes through moves.
const STEPS_PER_POSITION: u64 = 30;
const PLUGIN_GAIN: u64 = 1000;
/// A table that needs one in so many of the positions below it is better filled whole.
const SPARSE: u64 = 16;
/// Of more questions than this, a few are enough to judge by.
const FEW_QUESTIONS: u64 = 4000;

#[derive(Default)]
pub(super) struct LastResort {
    is_called: bool,
    questions: u64,
    /// A position with this much naive work has been solved without it.
    within_reach: u64,
}

impl<G: Game> Solver<G> {
    #[inline]
    pub(super) fn consider_last_resort(&mut self, at: At<'_, G::Position>) -> Result<()> {
        let state = &mut self.fast.last_resort;
        state.questions += 1;
        let is_due = !state.is_called
            && (state.questions <= FEW_QUESTIONS || state.questions.is_power_of_two());
        match at {
            At::Position(_) if is_due && self.route.plugins == Plugins::Any => {
                match self.query(at)? {
                    Some(Query::Position(fields)) => self.consider_last_resort_at(&fields),
                    _ => Ok(()),
                }
            }
            _ => Ok(()),
        }
    }

    /// Attaches those plugins, ahead of the others, if nothing else soon solves this position.
    pub(super) fn consider_last_resort_at(&mut self, fields: &[Value]) -> Result<()> {
        let is_wanted = self.route.plugins == Plugins::Any
            && !self.fast.last_resort.is_called
            && !self.budget.is_counting();
        let rules = self
            .rules()
            .filter(|rules| is_wanted && matches!(rules.play(), Play::Normal | Play::Misere));
        let Some((rules, numbers)) = rules.cloned().zip(numbers_in(fields)) else { return Ok(()) };
        let (positions, naive) = rules.naive_work(&numbers);
        let gain = if self.has_plugins()? { PLUGIN_GAIN } else { 1 };
        let work = (naive / gain).max(positions.saturating_mul(STEPS_PER_POSITION));
        if work < LONG_JOB
            || positions / SPARSE < self.cells
            || naive / 4 <= self.fast.last_resort.within_reach
        {
            return Ok(());
        }
        let Some(position) = rules.position(fields)? else { return Ok(()) };
        let spare = self.budget.portion(self.budget.free_memory() / 2);
        let mut solver = self.beside(rules.clone(), &spare);
        let trial = spare.briefly(LONG_JOB / 2, || match rules.play() {
            Play::Normal if !solver.knows_only_outcome((&position).into())? => {
                solver.value(&position).map(drop)
            }
            _ => solver.outcome(&position).map(drop),
        });
        self.budget.check()?;
        if !trial.is_err_and(|error| matches!(error.kind(), ErrorKind::Limit(_))) {
            self.fast.last_resort.within_reach = naive;
            return Ok(());
        }
        self.fast.last_resort.is_called = true;
        let registry = self.registry.clone().unwrap_or_default();
        let plugins = registry.plugins().filter(|plugin| plugin.is_last_resort());
        let paths =
            plugins.filter_map(|plugin| Some((plugin.about().name, plugin.attach(&rules)?)));
        self.fast.paths.get_or_insert_default().splice(..0, paths);
        Ok(())
    }

    /// The proofs that answers have rested on, each in words that follow "proved by".
    pub fn proofs(&self) -> Vec<String> {
        self.fast.paths.iter().flatten().filter_map(|(_, path)| path.proof()).collect()
    }
}

impl Solver<Rules> {
    /// The same for a box of a state of integers and bools, judged by its farthest corner.
    pub(super) fn consider_last_resort_for(&mut self, region: &Region) -> Result<()> {
        let corner: Vec<_> = region.sides().iter().map(|side| *side.end()).collect();
        match self.game.position_at(&corner) {
            Ok(Some(corner)) => self.consider_last_resort_at(&self.game.fields_of(&corner)?),
            _ => Ok(()),
        }
    }
}
