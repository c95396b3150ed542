//! Sums in which a turn moves in one part, and the parts must be kept together: those of misère
//! play, and those in which the players have different moves.

use itertools::Itertools;

use super::part::Measure;
use super::{Solution, Sum, Turn, Winning};
use crate::error::{Error, Result};
use crate::game::{Nimber, Outcome, Play};
use crate::misere::{Invariant, InvariantValue};
use crate::plugins::Query;
use crate::rules::Rules;
use crate::solver::together::{FormSum, FormSums};
use crate::solver::{Worth, refusal};

/// A sum reduced to forms: each part's own, and what each of its moves leaves.
pub(super) struct Played {
    together: FormSums,
    parts: Vec<(FormSum, Vec<FormSum>)>,
}

impl Sum<'_> {
    pub(super) fn outcome_together(&mut self) -> Result<Outcome> {
        if let [only] = &self.parts[..] {
            return Ok(only.worth(Measure::Outcome)?.outcome());
        }
        if let Some(queries) = self.queries()?
            && let Some(outcome) = self.parts[0].plugin_sum(&queries)?
        {
            return Ok(outcome);
        }
        let misere = self.parts[0].play() == Play::Misere;
        let Played { together, parts } = Self::played(&mut self.played, &self.parts)?;
        let sum = parts.iter().flat_map(|part| part.0.clone()).collect();
        together.outcome(sum, Vec::new(), misere, &mut self.used)
    }

    pub(crate) fn invariant(&mut self, invariant: Invariant) -> Result<InvariantValue> {
        refusal::unless_defined(invariant, self.play()?)?;
        if let [only] = &self.parts[..] {
            return only.invariant(invariant);
        } else if self.turn != Turn::One {
            return Err(Error::bad_input(
                "this is known only of sums where a turn moves in one part",
            ));
        } else if self.is_partisan()? {
            return Err(refusal::partisan_value());
        }
        let Played { together, parts } = Self::played(&mut self.played, &self.parts)?;
        let sum = parts.iter().flat_map(|part| part.0.clone()).collect();
        together.invariant(sum, invariant, &mut self.used)
    }

    pub(super) fn solve_together(&mut self, most: usize) -> Result<Solution> {
        let outcome = self.outcome_together()?;
        let winning =
            if outcome == Outcome::Win { self.wins_together(most)? } else { Winning::none() };
        Ok(winning.solution(Worth::Outcome(outcome), Vec::new()))
    }

    /// The outcome of the whole sum after each move in one part.
    pub(super) fn options_together(&mut self, index: usize) -> Result<Vec<Worth>> {
        if let [only] = &self.parts[..] {
            return only.option_worths(Measure::Outcome);
        }
        if self.played.is_none()
            && let Some(mut rest) = self.queries()?
        {
            rest.remove(index);
            if let Some(worths) = self.parts[index].plugin_options(&rest)? {
                return Ok(worths);
            }
        }
        let Played { together, parts } = Self::played(&mut self.played, &self.parts)?;
        let misere = self.parts[0].play() == Play::Misere;
        let others = parts.iter().enumerate().filter(|&(other, _)| other != index);
        let rest: FormSum = others.flat_map(|(_, part)| part.0.clone()).collect();
        let after = |left: &FormSum| {
            together.outcome(left.clone(), rest.clone(), misere, &mut self.used).map(Worth::Outcome)
        };
        parts[index].1.iter().map(after).collect()
    }

    fn wins_together(&mut self, most: usize) -> Result<Winning> {
        let mut winning = Winning::none();
        if let Some(queries) = self.queries()?
            && let Some(found) = self.parts[0].plugin_sum_moves(&queries, most)?
        {
            for (part, mut moves) in self.parts.iter().zip(found) {
                moves.listed.truncate(most - winning.listed.len());
                winning.add(part.show(moves)?, most);
            }
            return Ok(winning);
        }
        if let [only] = &self.parts[..] {
            return only.moves_to(Nimber::ZERO, most);
        }
        if self.played.is_none() {
            // A plugin gave the outcome, so the sum may be far beyond an engine.
            return Ok(Winning::unknown());
        }
        for index in 0..self.parts.len() {
            let wins =
                self.options_together(index)?.into_iter().map(|w| w.outcome() == Outcome::Loss);
            let room = most - winning.listed.len();
            winning.add(Winning::among(self.parts[index].as_ref(), wins, room)?, most);
        }
        Ok(winning)
    }

    /// The parts as a plugin is asked about them, if they are all of one game that has one.
    fn queries(&self) -> Result<Option<Vec<Query>>> {
        let asked: Option<Vec<_>> = self.parts.iter().map(|part| part.query()).try_collect()?;
        let one_game =
            asked.filter(|all| all.iter().tuple_windows().all(|(a, b)| same_game(&a.0, &b.0)));
        Ok(one_game.map(|all| all.into_iter().map(|(_, query)| query).collect()))
    }

    fn played<'p>(
        kept: &'p mut Option<Played>,
        parts: &[Box<dyn super::SumPart + '_>],
    ) -> Result<&'p mut Played> {
        if let Some(played) = kept {
            return Ok(played);
        }
        let (route, budget) = parts[0].settings();
        let mut together = FormSums::new(&route, &budget);
        let parts = parts.iter().map(|part| part.forms(&mut together)).try_collect()?;
        Ok(kept.insert(Played { together, parts }))
    }
}

fn same_game(a: &Rules, b: &Rules) -> bool {
    let mut params = a.file().definition().params.iter().map(|(name, _)| name.text.as_str());
    a.file().text() == b.file().text() && params.all(|name| a.param(name) == b.param(name))
}
