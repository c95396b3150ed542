//! Sums whose parts must be kept together: in misère play, for remoteness, and where the players
//! have different moves.

use super::choice::{EngineChain, Route, Used, certain};
use super::invariants::SumInvariants;
use super::shortcut::{Shortcut, SumQuestion};
use crate::budget::Budget;
use crate::engine::valuation::{Remoteness, Winner};
use crate::engine::{BothSides, Compound, CompoundId, Forms, Sums};
use crate::error::Result;
use crate::game::{Game, Outcome};
use crate::misere::{FormQuotient, Invariant, InvariantValue};

/// Forms, each with its number of copies.
pub(super) type FormSum = Vec<(CompoundId, u64)>;

/// The forms of positions of any games, and the answers for their sums.
pub(super) struct FormSums {
    forms: Forms,
    outcomes: EngineChain<Compound, Winner<true>>,
    turns: EngineChain<Compound, Remoteness>,
    invariants: Option<Box<SumInvariants>>,
    shortcut: Shortcut,
    settings: (Route, Budget),
}

impl FormSums {
    pub fn new(route: &Route, budget: &Budget) -> Self {
        let (outcomes, turns) = (EngineChain::new(route, budget), EngineChain::new(route, budget));
        let settings = (route.clone(), budget.clone());
        Self {
            forms: Forms::new(budget),
            outcomes,
            turns,
            invariants: None,
            shortcut: Shortcut::new(route),
            settings,
        }
    }

    /// The forms of these parts. `known` holds those found before, for this game and this `self`.
    pub fn forms_of<G: Game>(
        &mut self,
        game: &G,
        parts: &[(G::Position, u64)],
        known: &mut EngineChain<G::Position, Forms>,
        used: &mut Used,
    ) -> Result<FormSum> {
        let mut form =
            |part| known.value(&BothSides(game), &mut self.forms, part, used).map(certain);
        parts.iter().map(|(part, copies)| Ok((form(part)?, *copies))).collect()
    }

    /// Who wins `sum` beside `waiting`, whose forms were found with the other player to move.
    /// `misere` must be the same in every call.
    pub fn outcome(
        &mut self,
        sum: FormSum,
        waiting: FormSum,
        misere: bool,
        used: &mut Used,
    ) -> Result<Outcome> {
        let mut sum = self.forms.sum(sum)?;
        sum.add_all(&self.forms.negative(&self.forms.sum(waiting)?), 1)?;
        let (forms, sum) = (&self.forms, &sum);
        let by_engine = &mut |used: &mut Used| {
            self.outcomes.value(&Sums(forms), &mut Winner { misere }, sum, used).map(certain)
        };
        if !misere || forms.is_partisan() {
            return by_engine(used);
        }
        let by_quotient = &|known: &mut FormQuotient| {
            Ok(known
                .element(sum)
                .map(|whole| Outcome::losing_if(known.quotient().is_losing(whole))))
        };
        let question = SumQuestion { forms, sum, by_engine, by_quotient };
        self.shortcut.answer(question, &self.settings.1, used)
    }

    pub fn invariant(
        &mut self,
        sum: FormSum,
        invariant: Invariant,
        used: &mut Used,
    ) -> Result<InvariantValue> {
        let (route, budget) = &self.settings;
        let known = self.invariants.get_or_insert_with(|| SumInvariants::new(route, budget).into());
        let (forms, sum) = (&self.forms, &self.forms.sum(sum)?);
        if let Some(value) = known.by_parts(forms, sum, invariant)? {
            return Ok(value);
        }
        let by_engine = &mut |used: &mut Used| known.played_whole(forms, sum, invariant, used);
        let by_quotient = &|known: &mut FormQuotient| {
            Ok(known.genus(sum)?.map(|genus| invariant.of_genus(&genus)))
        };
        self.shortcut.answer(SumQuestion { forms, sum, by_engine, by_quotient }, budget, used)
    }

    /// `kind` must be the same in every call.
    pub fn remoteness(
        &mut self,
        sum: FormSum,
        mut kind: Remoteness,
        used: &mut Used,
    ) -> Result<u64> {
        let sum = self.forms.sum(sum)?;
        self.turns.value(&self.forms, &mut kind, &sum, used).map(certain)
    }
}
