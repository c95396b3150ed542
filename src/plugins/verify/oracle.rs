//! The reference for a plugin: the `graph` engine, playing the same rules.

use crate::budget::Budget;
use crate::engine::valuation::{MISERE, Normal, Scored, Winner};
use crate::engine::{Compound, Forms, GraphEngine, Loopy, LoopyValue, Valuation};
use crate::error::Result;
use crate::game::{Game, Nimber, Outcome, Play, for_each_move};
use crate::lang::Value;
use crate::plugins::Query;
use crate::rules::{Position, Rules};

/// Positions played side by side, each with its number of copies.
pub(crate) type Parts = Vec<(Position, u64)>;

/// Answers by the `graph` engine alone.
pub(crate) struct Oracle {
    rules: Rules,
    budget: Budget,
    values: GraphEngine<Position, Normal>,
    /// For misère play: the bare tree of each position's moves, and the outcomes of their sums.
    forms: (GraphEngine<Position, Forms>, Forms),
    outcomes: GraphEngine<Compound, Winner>,
    leads: GraphEngine<Position, Scored>,
}

impl Oracle {
    pub fn new(rules: Rules, budget: &Budget) -> Self {
        Self {
            rules,
            budget: budget.clone(),
            values: GraphEngine::new(budget, usize::MAX),
            forms: (GraphEngine::new(budget, usize::MAX), Forms::new(budget)),
            outcomes: GraphEngine::new(budget, usize::MAX),
            leads: GraphEngine::new(budget, usize::MAX),
        }
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The position that a query stands for, if it exists.
    pub fn position(&self, query: &Query) -> Result<Option<Position>> {
        match query {
            Query::Position(fields) => self.rules.position(fields),
            Query::Start(arguments) => self.rules.start(arguments),
        }
    }

    /// What each move leaves.
    pub fn options(&self, position: &Position) -> Result<Vec<Parts>> {
        let mut options = Vec::new();
        for_each_move(&self.rules, position, |next| {
            options.push(next.parts().map(|(part, copies)| (part.clone(), copies)).collect());
            Ok(self.budget.check()?)
        })?;
        Ok(options)
    }

    pub fn fields(&self, parts: &Parts) -> Result<Vec<(Vec<Value>, u64)>> {
        parts.iter().map(|(part, copies)| Ok((self.rules.fields_of(part)?, *copies))).collect()
    }

    /// The value of a sum in normal play.
    pub fn value(&mut self, parts: &[(Position, u64)]) -> Result<Nimber> {
        let odd = parts.iter().filter(|(_, copies)| copies % 2 == 1);
        odd.map(|(part, _)| solve(&mut self.values, &self.rules, &mut Normal::default(), part))
            .sum()
    }

    /// The lead that the player to move can force in a scored game.
    pub fn lead(&mut self, position: &Position) -> Result<i128> {
        solve(&mut self.leads, &self.rules, &mut Scored, position)
    }

    /// Who wins a sum, under the rules' own convention. A scored game has just one part.
    pub fn outcome(&mut self, parts: &[(Position, u64)]) -> Result<Outcome> {
        match self.rules.play() {
            Play::Normal => self.value(parts).map(Nimber::outcome),
            Play::Misere => {
                let (engine, forms) = &mut self.forms;
                let form = |(part, copies): &(_, u64)| {
                    Ok((solve(engine, &self.rules, forms, part)?, *copies))
                };
                let parts: Vec<_> = parts.iter().map(form).collect::<Result<_>>()?;
                solve(&mut self.outcomes, forms, &mut { MISERE }, &forms.sum(parts)?)
            }
            Play::Loopy => {
                let mut loopy = Loopy::new(&self.budget);
                let value =
                    |(part, copies): &(_, u64)| Ok(loopy.value(&self.rules, part)?.times(*copies));
                Ok(parts.iter().map(value).sum::<Result<LoopyValue>>()?.outcome())
            }
            Play::Scored => self.lead(&parts[0].0).map(Outcome::of_lead),
        }
    }
}

fn solve<G: Game, V: Valuation>(
    engine: &mut GraphEngine<G::Position, V>,
    game: &G,
    valuation: &mut V,
    position: &G::Position,
) -> Result<V::Value> {
    Ok(engine.value(game, valuation, position)?.expect("no game here splits where it may not"))
}
