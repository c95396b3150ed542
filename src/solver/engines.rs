//! The answers of the engines, for each kind of play. No plugin is asked here.

use super::choice::{AUDIT_SHARE, EngineChain, Route, Used, certain};
use super::searching::Searching;
use super::together::{FormSum, FormSums};
use super::{Solver, refusal};
use crate::budget::Budget;
use crate::engine::memo::{Combiner, state};
use crate::engine::search::Wanted;
use crate::engine::valuation::{MISERE, Normal, Remoteness, Scored, Winner};
use crate::engine::{Audit, Forms, Lookup, Loopy, LoopyValue};
use crate::error::{Error, Result};
use crate::game::{Game, Nimber, Outcome, Play};

/// What an engine is asked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Question {
    Value,
    Outcome,
    OutcomeOfSum,
    Remoteness,
    Score,
    Invariant,
}

impl Question {
    /// The least that an engine stores of each position: a cell of a grid, or an entry of a table.
    pub fn least_bytes(self) -> u64 {
        if matches!(self, Self::Value | Self::Outcome) { 2 } else { 32 }
    }
}

impl std::fmt::Display for Question {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Value => "the value",
            Self::Outcome => "the outcome",
            Self::OutcomeOfSum => "the outcome of a sum",
            Self::Remoteness => "the remoteness",
            Self::Score => "the score",
            Self::Invariant => "what is asked",
        })
    }
}

/// What the engines have computed for one game.
pub(super) struct Engines<P> {
    pub mex: Normal,
    pub values: EngineChain<P, Normal>,
    pub outcomes: EngineChain<P, Winner>,
    pub scores: EngineChain<P, Scored>,
    pub turns: EngineChain<P, Remoteness>,
    forms: EngineChain<P, Forms>,
    together: FormSums,
    loopy: Loopy<P>,
    /// The test of a loopy game's `canonical`, and its small positions solved without that.
    pub loopy_audit: (Audit, Option<Loopy<P>>),
    pub search: Searching<P>,
}

impl<P: Clone + Eq + std::hash::Hash + Sync> Engines<P> {
    pub fn new(route: &Route, budget: &Budget) -> Self {
        Self {
            mex: Normal::default(),
            values: EngineChain::new(route, budget),
            outcomes: EngineChain::new(route, budget),
            scores: EngineChain::new(route, budget),
            turns: EngineChain::new(route, budget),
            forms: EngineChain::new(route, budget),
            together: FormSums::new(route, budget),
            loopy: Loopy::new(budget),
            loopy_audit: (Audit::new(budget), None),
            search: Searching::NotYet,
        }
    }
}

impl<G: Game> Solver<G> {
    /// Tests `canonical` in every position, until this many moves have been made without it.
    pub(crate) fn auditing(mut self, moves: usize) -> Self {
        let Engines { values, outcomes, scores, forms, loopy_audit, .. } = &mut self.engines;
        [
            &mut values.audit,
            &mut outcomes.audit,
            &mut scores.audit,
            &mut forms.audit,
            &mut loopy_audit.0,
        ]
        .into_iter()
        .for_each(|audit| audit.allowance = Some(moves));
        self
    }

    /// The game and its engines, unless a plugin is forced, which has then declined `question`, or
    /// a position is out of their reach.
    fn engines_for<'a>(
        &mut self,
        question: Question,
        positions: impl IntoIterator<Item = &'a G::Position>,
    ) -> Result<(&G, &mut Engines<G::Position>, &mut Used)> {
        self.refuse_if_forced(question)?;
        positions.into_iter().try_for_each(|position| self.check_reach(position, question))?;
        Ok((&self.game, &mut self.engines, &mut self.used))
    }

    /// The value in normal play, whatever the game's own convention.
    pub(super) fn normal_value(&mut self, position: &G::Position) -> Result<Nimber> {
        self.normal_answer(position, Wanted::Value)
    }

    /// As much of the value in normal play as is wanted, or more.
    pub(super) fn normal_answer(
        &mut self,
        position: &G::Position,
        wanted: Wanted,
    ) -> Result<Nimber> {
        if self.is_partisan(&[(position, 1)])? {
            return match wanted {
                Wanted::WINNER => {
                    let outcome = self.outcome_together(&[(position.clone(), 1)])?;
                    Ok(Nimber((outcome == Outcome::Win).into()))
                }
                _ => Err(refusal::partisan_value()),
            };
        }
        let (game, Engines { values, mex, .. }, used) =
            self.engines_for(Question::Value, [position])?;
        if let Some(value) = values.on_graph(game, mex, position, used)? {
            return Ok(value);
        }
        if let Some(value) = self.by_search(position, wanted)? {
            // A search keeps few whole values, so the check finds its own.
            let Engines { values, mex, .. } = &mut self.engines;
            values.spot_check(&self.game, mex, position, u64::MAX, &mut |_| Ok(None))?;
            return Ok(value);
        }
        let combiner =
            if wanted == Wanted::WINNER { self.combiner_for_outcomes() } else { Combiner::Mex };
        if self.game.play() == Play::Normal
            && let Some(value) = self.compiled(combiner, position)?
        {
            return Ok(Nimber(value as u64));
        }
        let Engines { values, mex, .. } = &mut self.engines;
        values.value(&self.game, mex, position, &mut self.used).map(certain)
    }

    pub(super) fn misere_outcome(&mut self, parts: &[(G::Position, u64)]) -> Result<Outcome> {
        if let [(position, 1)] = parts {
            let (game, engines, used) = self.engines_for(Question::Outcome, [position])?;
            if let Some(outcome) =
                engines.outcomes.on_graph(game, &mut { MISERE }, position, used)?
            {
                return Ok(outcome);
            }
            if let Some(outcome) = self.compiled(Combiner::Winner, position)? {
                return Ok(state::outcome(outcome));
            }
            let (alone, used) = (&mut self.engines.outcomes, &mut self.used);
            if let Some(outcome) = alone.value(&self.game, &mut { MISERE }, position, used)? {
                return Ok(outcome);
            }
        }
        self.outcome_together(parts)
    }

    /// Who wins a sum that is played as one position.
    pub(super) fn outcome_together(&mut self, parts: &[(G::Position, u64)]) -> Result<Outcome> {
        self.engines_for(Question::OutcomeOfSum, parts.iter().map(|part| &part.0))?;
        let (sum, misere) = (self.forms_of(parts)?, self.game.play() == Play::Misere);
        self.engines.together.outcome(sum, Vec::new(), misere, &mut self.used)
    }

    pub(super) fn acyclic_remoteness(&mut self, parts: &[(G::Position, u64)]) -> Result<u64> {
        let (game, engines, used) =
            self.engines_for(Question::Remoteness, parts.iter().map(|part| &part.0))?;
        let mut kind = Remoteness { misere: game.play() == Play::Misere };
        if let [(position, 1)] = parts {
            if let Some(turns) = engines.turns.on_graph(game, &mut kind, position, used)? {
                return Ok(turns);
            }
            if let Some(turns) =
                self.compiled(Combiner::Remoteness, position)?.and_then(state::turns)
            {
                return Ok(turns);
            }
            if let Some(turns) =
                self.engines.turns.value(&self.game, &mut kind, position, &mut self.used)?
            {
                return Ok(turns);
            }
        }
        let sum = self.forms_of(parts)?;
        self.engines.together.remoteness(sum, kind, &mut self.used)
    }

    fn forms_of(&mut self, parts: &[(G::Position, u64)]) -> Result<FormSum> {
        let Engines { together, forms, .. } = &mut self.engines;
        together.forms_of(&self.game, parts, forms, &mut self.used)
    }

    pub(super) fn best_lead(&mut self, position: &G::Position) -> Result<i64> {
        let (game, engines, used) = self.engines_for(Question::Score, [position])?;
        if let Some(lead) = engines.scores.on_graph(game, &mut Scored, position, used)? {
            return narrow_lead(lead);
        }
        if let Some(lead) = self.compiled(Combiner::Lead, position)? {
            return Ok(state::lead(lead));
        }
        let lead = self.engines.scores.value(&self.game, &mut Scored, position, &mut self.used)?;
        narrow_lead(lead.ok_or_else(no_split)?)
    }

    pub(super) fn loopy_outcome(&mut self, position: &G::Position) -> Result<Outcome> {
        self.engines_for(Question::Outcome, [position])?;
        match self.compiled(Combiner::Winner, position)? {
            Some(outcome) => Ok(state::outcome(outcome)),
            None => self.on_loopy(Question::Outcome, &[position], |loopy, game| {
                loopy.outcome(game, position)
            }),
        }
    }

    pub(super) fn loopy_remoteness(
        &mut self,
        parts: &[(&G::Position, u64)],
    ) -> Result<Option<u64>> {
        let roots: Vec<_> = parts.iter().map(|part| part.0).collect();
        if let [(position, 1)] = *parts {
            self.engines_for(Question::Remoteness, [position])?;
            if let Some(turns) = self.compiled(Combiner::Remoteness, position)? {
                return Ok(state::turns(turns));
            }
        }
        self.on_loopy(Question::Remoteness, &roots, |loopy, game| loopy.remoteness(game, parts))
    }

    /// Asks the engine for any loopy game, which keeps the graph whatever engine is chosen.
    pub(super) fn on_loopy<T>(
        &mut self,
        question: Question,
        roots: &[&G::Position],
        ask: impl FnOnce(&mut Loopy<G::Position>, &G) -> Result<T>,
    ) -> Result<T> {
        let (game, engines, used) = self.engines_for(question, roots.iter().copied())?;
        used.note("graph");
        let answer = ask(&mut engines.loopy, game).and_then(|answer| {
            let is_remoteness = question == Question::Remoteness;
            for root in roots {
                engines.test_small_loopy(game, root, is_remoteness)?;
                engines.spot_check_loopy(game, root, AUDIT_SHARE, None)?;
            }
            Ok(answer)
        });
        answer.inspect_err(|_| self.engines.loopy = Loopy::new(&self.budget))
    }
}

impl<P: Clone + Eq + std::hash::Hash + Sync> Engines<P> {
    pub fn test_small_loopy<G: Game<Position = P>>(
        &mut self,
        game: &G,
        root: &P,
        is_remoteness: bool,
    ) -> Result<()> {
        let (audit, unkeyed) = &mut self.loopy_audit;
        if audit.wants_small(game) {
            let budget = audit.spare_budget();
            let show = |(value, turns): (LoopyValue, Option<u64>)| match turns {
                Some(turns) => format!("the value {value} and the remoteness {turns}"),
                None => format!("the value {value}"),
            };
            audit.test_small(
                game,
                root,
                |plain, at| {
                    // After an error the engine is of no use.
                    let mut engine = unkeyed.take().unwrap_or_else(|| Loopy::new(&budget));
                    let turns =
                        if is_remoteness { engine.remoteness(plain, &[(at, 1)])? } else { None };
                    let value = engine.value(plain, at)?;
                    *unkeyed = Some(engine);
                    Ok(Some((value, turns)))
                },
                show,
            )?;
        }
        Ok(())
    }

    /// `elsewhere` has the outcomes, if the graph has not.
    pub fn spot_check_loopy<G: Game<Position = P>>(
        &mut self,
        game: &G,
        root: &P,
        share: u64,
        elsewhere: Option<&mut Lookup<P, Outcome>>,
    ) -> Result<()> {
        let audit = &mut self.loopy_audit.0;
        if !audit.is_due(game) {
            return Ok(());
        }
        let (mut elsewhere, winner) = (elsewhere, &mut Winner::<false> { misere: false });
        let known = &mut |key: &P| match &mut elsewhere {
            Some(known) => known(key),
            None => self.loopy.known_outcome(key),
        };
        audit.spot_check(game, winner, root, share, known, None)
    }
}

pub(super) fn narrow_lead(lead: i128) -> Result<i64> {
    i64::try_from(lead).map_err(|_| {
        Error::bad_input(format!("overflow: the lead is {lead}, which does not fit in 64 bits"))
    })
}

pub(super) fn no_split() -> Error {
    Error::bad_input("a move of a scored game must leave one position")
        .with_note("scores of independent parts do not add up: keep all the parts in one state")
}
