//! The answers of the engines, for each kind of play. No plugin is asked here.

use super::choice::{AUDIT_SHARE, EngineChain, Route, Used, certain};
use super::searching::Searching;
use super::together::{FormSum, FormSums};
use super::{Solver, refusal};
use crate::budget::Budget;
use crate::engine::search::Wanted;
use crate::engine::valuation::{MISERE, Normal, Remoteness, Scored, Winner};
use crate::engine::{Audit, Forms, Loopy, LoopyValue};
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
    pub misere: EngineChain<P, Winner>,
    scores: EngineChain<P, Scored>,
    turns: EngineChain<P, Remoteness>,
    forms: EngineChain<P, Forms>,
    together: FormSums,
    loopy: Loopy<P>,
    /// The test of a loopy game's `canonical`, and its small positions solved without that.
    loopy_audit: (Audit, Option<Loopy<P>>),
    pub search: Searching<P>,
}

impl<P: Clone + Eq + std::hash::Hash + Sync> Engines<P> {
    pub fn new(route: &Route, budget: &Budget) -> Self {
        Self {
            mex: Normal::default(),
            values: EngineChain::new(route, budget),
            misere: EngineChain::new(route, budget),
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
        let Engines { values, misere, scores, forms, loopy_audit, .. } = &mut self.engines;
        [
            &mut values.audit,
            &mut misere.audit,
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
        if self.game.play() == Play::Normal
            && let Some(value) = self.large_job(position)?
        {
            return Ok(value);
        }
        let Engines { values, mex, .. } = &mut self.engines;
        values.value(&self.game, mex, position, &mut self.used).map(certain)
    }

    /// Answers a job that is not the `graph` engine's, if there is a faster way than the generic
    /// `memo`. In misère play 0 stands for a loss, and any other value for a win.
    fn large_job(&mut self, position: &G::Position) -> Result<Option<Nimber>> {
        if !self.route.memo {
            return Ok(None);
        }
        self.compiled_value(position)
    }

    pub(super) fn misere_outcome(&mut self, parts: &[(G::Position, u64)]) -> Result<Outcome> {
        if let [(position, 1)] = parts {
            let (game, engines, used) = self.engines_for(Question::Outcome, [position])?;
            if let Some(outcome) = engines.misere.on_graph(game, &mut { MISERE }, position, used)? {
                return Ok(outcome);
            }
            if let Some(value) = self.large_job(position)? {
                return Ok(value.outcome());
            }
            let (alone, used) = (&mut self.engines.misere, &mut self.used);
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
        if let [(position, 1)] = parts
            && let Some(turns) = engines.turns.value(game, &mut kind, position, used)?
        {
            return Ok(turns);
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
        narrow_lead(engines.scores.value(game, &mut Scored, position, used)?.ok_or_else(no_split)?)
    }

    /// Asks the one engine for loopy play, which keeps the graph whatever engine is chosen.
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
            roots.iter().try_for_each(|root| engines.audit_loopy(game, root, is_remoteness))?;
            Ok(answer)
        });
        answer.inspect_err(|_| self.engines.loopy = Loopy::new(&self.budget))
    }
}

impl<P: Clone + Eq + std::hash::Hash + Sync> Engines<P> {
    fn audit_loopy<G: Game<Position = P>>(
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
        if !audit.is_due(game) {
            return Ok(());
        }
        let known = &mut |key: &P| self.loopy.known_outcome(key);
        audit.spot_check(
            game,
            &mut Winner::<false> { misere: false },
            root,
            AUDIT_SHARE,
            known,
            None,
        )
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
