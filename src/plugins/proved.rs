//! Answers from a law that is found and proved on the spot.

use hashbrown::HashSet;
use itertools::Itertools;

use super::{About, Dice, FastPath, FoundMove, FoundMoves, Instance, Plugin, Query, Registry};
use crate::automata::{Automaton, Logic};
use crate::budget::{Budget, STEPS_PER_SECOND};
use crate::error::Result;
use crate::game::{Game, Natural, Nimber, Outcome, Play, Region, ValueBox};
use crate::induction::{
    Attempt, Coordinates, Extent, Objective, Obstacle, PartRole, Proof, ProofSearch,
};
use crate::lang::Value;
use crate::rules::{Rules, numbers_in};

/// The least and the most that one search may cost. Between them it gets a share of the work that it would save.
const STEPS: [u64; 2] = [STEPS_PER_SECOND / 10, 5 * STEPS_PER_SECOND / 2];
/// Once the outcomes are proved, the values are a luxury.
const MOST_STEPS_FOR_VALUES: u64 = STEPS_PER_SECOND / 2;
const MOST_FAILURES: usize = 8;
const LARGEST_BOX: u64 = 1 << 26;
const LONGEST_LISTED_RANGE: u128 = 1000;

/// The values in a box, from the first standard plugin that has them.
pub(crate) fn fill_by_plugins(
    rules: &Rules,
    region: &Region,
    budget: &Budget,
) -> Result<Option<ValueBox>> {
    let registry = Registry::standard();
    let plugins = registry
        .plugins()
        .filter(|plugin| !plugin.is_last_resort() && rules.play() == Play::Normal);
    plugins
        .filter_map(|plugin| plugin.attach(rules)?.fill(region, budget).transpose())
        .next()
        .transpose()
}

pub(super) struct ProverPlugin;

impl Plugin for ProverPlugin {
    fn about(&self) -> About {
        About::new(
            "prover",
            "games on integers whose law it can prove",
            "value, outcome, moves, a table far from the origin",
            "a proof, mostly under 0.1 s; then O(log n)",
        )
    }

    fn is_last_resort(&self) -> bool {
        true
    }

    fn attach(&self, rules: &Rules) -> Option<Box<dyn FastPath>> {
        let path = ProvedPath {
            rules: rules.clone(),
            proofs: Vec::new(),
            failed: HashSet::new(),
            used: None,
        };
        matches!(rules.play(), Play::Normal | Play::Misere).then(|| Box::new(path) as _)
    }

    fn instance(&self, dice: &mut Dice, size: u32) -> Instance {
        let [low, more] = [(); 2].map(|()| dice.roll(1..=3));
        let (state, moves) = match dice.roll(0..=5) {
            0 => ("\"a\"", format!(r#"(for: "k in {low}..={low} + {more}", to: "a - k")"#)),
            1 => ("\"a\"", format!(r#"(for: "k in 1..=a / ({low} + 1)", to: "a - k")"#)),
            2 => ("\"a\"", r#"(for: "k in 1..=a", to: "a - k"), (for: "k in 1..a", split: "[k, a - k]")"#.into()),
            3 => ("\"a\"", format!(r#"(for: "k in 1..=a", if: "2 * k >= a + {low} - 1", to: "a - k")"#)),
            4 => ("\"a\", \"b\"", r#"(for: "k in 1..=a", to: "(a - k, b)"), (for: "k in 1..=b", to: "(a + k, b - k)")"#.into()),
            _ => ("\"a\", \"b\"", format!(r#"(for: "i in 0..={low}, j in 0..=1", if: "i + j > 0", to: "(a - i, b - j)")"#)),
        };
        let fields =
            state.split(',').map(|_| Value::Int(dice.roll(0..=4 * i64::from(size)))).collect();
        let is_misere = !moves.contains("split") && dice.roll(0..=3) == 0;
        Instance::new(format!("Game(state: [{state}], moves: [{moves}])"), Query::Position(fields))
            .with_misere(is_misere)
    }
}

struct ProvedPath {
    rules: Rules,
    proofs: Vec<Proof>,
    /// Each search that found nothing: for values or not, on what extent, and for which small numbers.
    failed: HashSet<(bool, Extent, Vec<Option<i64>>)>,
    /// The proof that answered last.
    used: Option<usize>,
}

/// A proof that covers one position.
struct Covering<'a> {
    fields: &'a [Value],
    proof: Option<Proof>,
}

impl Objective for Covering<'_> {
    fn positions(&mut self, logic: &Logic, coordinates: &Coordinates) -> Attempt<Automaton> {
        let below = || {
            Obstacle::BelowFloor(crate::error::Error::bad_input("the position is too far below 0"))
        };
        Ok(logic
            .point(&coordinates.tracks(0), &coordinates.point_of(self.fields).ok_or_else(below)?)?)
    }

    fn is_met_by(&mut self, proof: &Proof) -> Attempt<bool> {
        self.proof = point_in(proof, self.fields).map(|_| proof.clone());
        Ok(self.proof.is_some())
    }
}

fn point_in(proof: &Proof, fields: &[Value]) -> Option<Vec<u64>> {
    proof.coordinates().point_of(fields).filter(|point| proof.domain().output(point) != 0)
}

impl ProvedPath {
    fn known(&mut self, fields: &[Value], needs_values: bool) -> Option<Vec<u64>> {
        let fits = |(_, proof): &(usize, &Proof)| proof.has_values() || !needs_values;
        let mut proofs = self.proofs.iter().enumerate().rev().filter(fits);
        let (place, point) =
            proofs.find_map(|(place, proof)| Some((place, point_in(proof, fields)?)))?;
        self.used = Some(place);
        Some(point)
    }

    /// The position's point in a proof, which becomes the one in use.
    fn point(
        &mut self,
        query: &Query,
        needs_values: bool,
        budget: &Budget,
    ) -> Result<Option<(&Proof, Vec<u64>)>> {
        let Query::Position(fields) = query else { return Ok(None) };
        let mut point = self.known(fields, needs_values);
        if point.is_none() {
            // Outcomes are easier, and values that follow an automaton have outcomes that do.
            let has_outcomes = needs_values && self.point(query, false, budget)?.is_some();
            if self.known(fields, needs_values).is_none() && (has_outcomes || !needs_values) {
                self.search(fields, needs_values, budget)?;
            }
            point = self.known(fields, needs_values);
        }
        Ok(self.used.map(|used| &self.proofs[used]).zip(point))
    }

    fn search(&mut self, fields: &[Value], needs_values: bool, budget: &Budget) -> Result<()> {
        let (Ok(coordinates), Some(numbers)) =
            (Coordinates::new(&self.rules, Some(&[]), Some(fields)), numbers_in(fields))
        else {
            return Ok(());
        };
        let saved =
            self.rules.naive_work(&numbers).1 / if self.rules.splits() { 16_000 } else { 16 };
        let steps =
            saved.clamp(STEPS[0], if needs_values { MOST_STEPS_FOR_VALUES } else { STEPS[1] });
        let narrow = numbers
            .iter()
            .map(|&number| (number < Extent::NARROW.into()).then_some(number))
            .collect_vec();
        let mut is_blocked = false;
        for extent in [Extent::Whole, Extent::Narrow, Extent::Boxed] {
            let key = (
                needs_values,
                extent,
                narrow.iter().map(|&n| n.filter(|_| extent != Extent::Whole)).collect(),
            );
            let is_worthwhile = match extent {
                Extent::Narrow => narrow.iter().any(Option::is_some),
                Extent::Boxed => is_blocked,
                _ => true,
            };
            if !is_worthwhile || self.failed.len() >= MOST_FAILURES || self.failed.contains(&key) {
                continue;
            }
            let mut objective = Covering { fields, proof: None };
            let search = ProofSearch::new(
                &self.rules,
                coordinates.clone(),
                &mut objective,
                needs_values,
                fill_by_plugins,
                budget,
            );
            let result = budget.briefly(steps, || search.run(&[extent]));
            budget.check()?;
            if let Some(proof) = objective.proof {
                self.proofs.push(proof);
                break;
            }
            // A fault or a cycle beyond the position need not matter to it.
            is_blocked |= matches!(result, Err(Obstacle::Unsupported(_)));
            self.failed.insert(key);
        }
        Ok(())
    }

    fn answer(
        &mut self,
        query: &Query,
        needs_values: bool,
        budget: &Budget,
    ) -> Result<Option<u64>> {
        self.point(query, needs_values, budget)?
            .map_or(Ok(None), |(proof, point)| proof.answer(&point, budget))
    }
}

fn written(proof: &Proof, parts: &[(PartRole, Vec<u128>)]) -> FoundMove {
    let (mut points, mut parts) = (Vec::new(), parts.iter());
    while let Some((role, point)) = parts.next() {
        let Some((_, end)) = parts.by_ref().take(usize::from(*role == PartRole::Boundary)).next()
        else {
            points.push(point.clone());
            continue;
        };
        if end[0] - point[0] > LONGEST_LISTED_RANGE {
            let floor = i128::from(proof.coordinates().names()[0].1);
            let [first, last] = [point[0], end[0] - 1].map(|held| held as i128 + floor);
            return FoundMove::described(format!("leave each of {first}..={last}"));
        }
        points.extend((point[0]..end[0]).map(|heap| vec![heap]));
    }
    let fields: Option<Vec<_>> =
        points.iter().map(|point| proof.coordinates().fields_at(point)).collect();
    fields
        .map_or_else(|| FoundMove::described("a move to a number beyond 64 bits"), FoundMove::split)
}

impl FastPath for ProvedPath {
    fn value(&mut self, query: &Query, budget: &Budget) -> Result<Option<Nimber>> {
        if self.outcome(query, budget)? == Some(Outcome::Loss) {
            return Ok(Some(Nimber::ZERO));
        }
        Ok(self.answer(query, true, budget)?.map(Nimber))
    }

    fn outcome(&mut self, query: &Query, budget: &Budget) -> Result<Option<Outcome>> {
        Ok(self.answer(query, false, budget)?.map(|answer| Nimber(answer).outcome()))
    }

    fn moves_to(
        &mut self,
        query: &Query,
        target: Nimber,
        most: usize,
        budget: &Budget,
    ) -> Result<Option<FoundMoves>> {
        let Some((proof, point)) = self.point(query, target != Nimber::ZERO, budget)? else {
            return Ok(None);
        };
        match proof.moves_to(&point, target.0, most) {
            Ok((count, listed)) => Ok(Some(FoundMoves::counted(
                Natural(count),
                listed.iter().map(|parts| written(proof, parts)).collect(),
            ))),
            Err(_) => budget.check().map(|()| None),
        }
    }

    fn fill(&mut self, region: &Region, budget: &Budget) -> Result<Option<ValueBox>> {
        if region.volume() > LARGEST_BOX
            || self.rules.fields().iter().any(|field| field.ty != crate::lang::Type::Int)
        {
            return Ok(None);
        }
        let (memory, mut values) = (budget.reserve(16 * region.volume())?, Vec::new());
        // The farthest corner comes first, as its proof is the likeliest to serve for all.
        for point in region.sides().iter().map(|side| side.clone().rev()).multi_cartesian_product()
        {
            budget.check()?;
            if !self.rules.has_point(&point)? {
                values.push(0);
                continue;
            }
            let query = Query::Position(point.into_iter().map(Value::Int).collect());
            let Some(value) = self.answer(&query, true, budget)? else { return Ok(None) };
            values.push(value);
        }
        values.reverse();
        ValueBox::new(region.clone(), values.into(), memory).map(Some)
    }

    fn proof(&self) -> Option<String> {
        self.used.map(|used| self.proofs[used].grounds())
    }
}
