//! What a proved law answers.

use num_bigint::BigUint;

use super::check::{LOST, MaximumNim};
use super::moves::MoveRelation;
use super::search::outcomes;
use super::{
    Attempt, AutomaticLaw, Branches, Coordinates, Encoding, Obstacle, PartRole, Proof, ProvedLaw,
    Symbolic, Translator,
};
use crate::automata::{Automaton, LinearTerm, Readout};
use crate::budget::Budget;
use crate::error::Result;
use crate::text::counted;

/// One move, as the tracks hold what it leaves.
pub(crate) type LeftPoints = Vec<(PartRole, Vec<u128>)>;

impl Proof {
    pub fn coordinates(&self) -> &Coordinates {
        &self.closed().game().coordinates
    }

    pub fn domain(&self) -> &Automaton {
        self.closed().domain()
    }

    /// Otherwise it has just the outcomes, as 0 for a loss and 1 for a win.
    pub fn has_values(&self) -> bool {
        !matches!(self.law(), ProvedLaw::Automatic(law) if law.encoding == Encoding::Outcomes)
    }

    /// The states of the law's automaton, or of that of the largest take.
    pub fn states(&self) -> usize {
        match self.law() {
            ProvedLaw::Automatic(law) => law.automaton.states(),
            ProvedLaw::MaximumNim(law) => law.largest_take.states(),
        }
    }

    /// What the law is, to follow "proved by".
    pub fn grounds(&self) -> String {
        let (states, numeration) =
            (counted(self.states(), "state"), self.closed().logic().numeration);
        match self.law() {
            ProvedLaw::Automatic(_) => {
                format!("induction, with an automaton of {states} in {numeration}")
            }
            ProvedLaw::MaximumNim(_) => "Levine's recurrence for Maximum Nim".into(),
        }
    }

    /// The proof's law, with just the outcomes.
    pub fn outcomes(&self, law: &AutomaticLaw) -> Result<AutomaticLaw> {
        let (value, logic) = (self.coordinates().value_track(0), self.closed().logic());
        let lost = match law.encoding {
            Encoding::Track(readout) => {
                let zero = logic.point(&[value], &[(readout == Readout::Place).into()])?;
                law.automaton.and(&zero)?.exists(&|track| track == value)?
            }
            _ => law.automaton.map(&|output| output & LOST)?,
        };
        Ok(AutomaticLaw {
            automaton: outcomes(self.domain(), &lost)?,
            encoding: Encoding::Outcomes,
            prefix: None,
        })
    }

    /// The answer of the position whose coordinates are these terms.
    pub fn symbolic_answer(
        &self,
        translator: &mut Translator,
        guard: &Automaton,
        terms: &[LinearTerm],
    ) -> Attempt<Branches> {
        let coordinates = self.coordinates();
        let mut arguments: Vec<_> =
            coordinates.tracks(0).into_iter().zip(terms.iter().cloned()).collect();
        let inside = translator.look_up(guard, self.domain(), &arguments)?;
        let beyond = Obstacle::unsupported(
            "the law is not proved in all positions that the claim asks about",
        );
        translator.stop(&guard.minus(&inside)?, beyond)?;
        let law = match self.law() {
            ProvedLaw::Automatic(law) => law,
            ProvedLaw::MaximumNim(law) => {
                translator.recursion = Some(law.clone());
                return Ok(vec![(inside, Symbolic::ValueOf(terms[0].clone()))]);
            }
        };
        let (value, rest) = (translator.fresh(), coordinates.remainder_track(0));
        arguments.extend([(rest, rest.into()), (coordinates.value_track(0), value.into())]);
        let answers = translator.look_up(&inside, &law.automaton, &arguments)?;
        if let Encoding::Track(readout) = law.encoding {
            return Ok(vec![(answers, Symbolic::Number(LinearTerm::reading(value, readout)))]);
        }
        let values = (0..64).filter(|value| answers.all_outputs() >> value & 1 == 1);
        values
            .map(|value| Ok((answers.map(&|output| output >> value & 1)?, value.into())))
            .collect()
    }

    /// The answer at a point, or `None` if it is outside the domain or passes 64 bits.
    pub fn answer(&self, point: &[u64], budget: &Budget) -> Result<Option<u64>> {
        if self.domain().output(point) == 0 {
            return Ok(None);
        }
        Ok(match self.law() {
            ProvedLaw::MaximumNim(law) => Some(law.value(point[0], budget)?),
            ProvedLaw::Automatic(law) => match law.encoding {
                Encoding::Track(Readout::Place) => law
                    .automaton
                    .last_for(point)
                    .map(|marker| self.closed().logic().length(marker) as u64 - 1),
                Encoding::Track(_) => {
                    law.automaton.last_for(point).and_then(|value| value.try_into().ok())
                }
                _ => Some(law.automaton.output(point).trailing_zeros().into()),
            },
        })
    }

    /// How many moves lead from a point of the domain to this answer, and the first `most` of them.
    pub fn moves_to(
        &self,
        point: &[u64],
        target: u64,
        most: usize,
    ) -> Attempt<(BigUint, Vec<LeftPoints>)> {
        let (coordinates, logic) = (self.coordinates(), self.closed().logic());
        let mut from = logic.point(&coordinates.tracks(0), point)?;
        if let ProvedLaw::MaximumNim(law) = self.law() {
            from = match law.option_of_value(point[0], target, &logic.budget)? {
                Some(option) => from.and(&logic.point(&coordinates.tracks(1), &[option])?)?,
                None => logic.truth(false)?,
            };
        }
        let (mut count, mut listed) = (BigUint::ZERO, Vec::new());
        for MoveRelation { relation, parts } in &self.closed().game().turns {
            let moves = MoveRelation { relation: relation.and(&from)?, parts: parts.clone() };
            let found = self.reaching(&moves, target)?;
            count += found.count()?.expect("a position has finitely many moves");
            // A part may be a little longer than 64 bits.
            for tuple in found.first(logic.length(1 << 72), most - listed.len())? {
                let at = |track| tuple[found.tracks().partition_point(|&other| other < track)];
                let part = |(copy, &role)| {
                    (role, coordinates.field_tracks(copy).into_iter().map(at).collect())
                };
                listed.push((1..).zip(parts).map(part).collect());
            }
        }
        Ok((count, listed))
    }

    fn reaching(&self, moves: &MoveRelation, target: u64) -> Attempt<Automaton> {
        let ProvedLaw::Automatic(law) = self.law() else { return Ok(moves.relation.clone()) };
        let left = self.closed().values_left(law, moves, true)?;
        let Encoding::Track(readout) = law.encoding else {
            let wanted = u32::try_from(target).ok().and_then(|target| LOST.checked_shl(target));
            return Ok(left.map(&|output| (Some(output) == wanted).into())?);
        };
        let value = LinearTerm::reading(self.coordinates().value_track(0), readout);
        let is_target = value.minus(&LinearTerm::constant(target));
        let relation =
            self.closed().logic().relation(&is_target, crate::automata::Predicate::Zero)?;
        Ok(left.and(&relation.expect("one readout is always regular"))?)
    }
}

/// The least number of a range at which a test that only turns true does, or else its end.
fn first_where(mut range: std::ops::Range<u64>, test: impl Fn(u64) -> bool) -> u64 {
    while !range.is_empty() {
        let middle = range.start.midpoint(range.end - 1);
        if test(middle) { range.end = middle } else { range.start = middle + 1 }
    }
    range.end
}

impl MaximumNim {
    /// It is `None` below the least heap.
    fn largest_take_from(&self, heap: u64) -> Option<u64> {
        self.largest_take.last_for(&[heap]).map(|take| take as u64)
    }

    fn value(&self, mut heap: u64, budget: &Budget) -> Result<u64> {
        loop {
            budget.spend(20_000)?;
            let take = self.largest_take_from(heap);
            let period = take.expect("the recursion stays in the domain") + 1;
            if self.rises.output(&[heap]) != 0 {
                return Ok(period - 1);
            }
            heap -= period;
            // Where f stays level the values repeat, so the whole stretch is passed at once.
            if self.largest_take_from(heap) == take {
                let first = first_where(0..heap, |at| self.largest_take_from(at) == take);
                heap = first + (heap - first) % period;
            }
        }
    }

    /// The options of a heap have each value up to its largest take once, but for its own.
    fn option_of_value(&self, heap: u64, target: u64, budget: &Budget) -> Result<Option<u64>> {
        // The heaps of one value form a chain, which starts where f first reaches it.
        let take = |at: u64| self.largest_take_from(at);
        let lowest = heap - take(heap).unwrap_or(0);
        let mut option = first_where(0..heap + 1, |at| take(at) >= Some(target));
        while option < lowest {
            budget.spend(1_000_000)?;
            let next = first_where(option..heap + 1, |at| at - take(at).unwrap_or(0) > option);
            let period = next - option;
            let level_end =
                first_where(next..heap + 1, |at| take(at) > Some(period - 1)).min(lowest);
            option = next + level_end.saturating_sub(next + 1) / period * period;
        }
        Ok((option < heap).then_some(option))
    }
}
