//! The attack on a law that has passed its tests, with positions that are chosen against it.
//!
//! Near the table they are solved. Far from it nothing can be, but a true law still agrees with
//! itself: its value at a position is the mex of its values after each move.

use hashbrown::HashMap;
use itertools::Itertools;

use super::cells::widen;
use super::evidence::{Core, Evidence};
use super::explorer::{Bearings, Explorer, Fate, Horizon};
use super::formula::{Arg, AxisRange, Expr, Op, Point, Ty, value_of};
use super::meter::Meter;
use super::probe::{MoveParts, Probe, SHARES, STEPS_PER_DRAW};
use super::scope::Scope;
use crate::error::Result;
use crate::game::Play;
use crate::table::Quantity;

/// The most positions in each part of an attack, and the steps that they may take.
const TURNS: usize = 400;
const LEAST_STEPS: u64 = 20_000_000;
const MOST_STEPS: u64 = 200_000_000;
/// Each position is the least usual of so many.
const RIVALS: usize = 12;
const MOST_COUNTEREXAMPLES: usize = 8;
const MOST_CONTRADICTIONS: usize = 3;
/// With so many far positions whose moves all lead to cells, integers need not be solved as well.
const ENOUGH_AGREEMENTS: usize = 40;

pub(super) enum Aftermath {
    /// With the domains of all that was tried, and the number of far positions.
    Withstood(Vec<AxisRange>, usize),
    /// Cells where the law is wrong, with their true values.
    Refuted(Vec<(Point, i64)>),
    /// The law is wrong at this point, or after one of its moves.
    Contradicted(Point),
    /// The same for a sequence, which is right at least up to this index.
    HoldsUpTo(i64, Point),
}

/// How a law's value at a position stands to its values after the moves.
#[derive(Clone, Copy, PartialEq)]
enum Agreement {
    Full,
    /// Some moves lead where the law says nothing.
    Partial,
    None,
}

pub(super) struct Attack<'a, 'p> {
    pub law: &'a Expr,
    pub evidence: &'a Evidence<'a>,
    pub core: &'a Core<'a>,
    pub scope: &'a Scope,
    pub probe: &'a mut Probe<'p>,
    pub seed: u64,
}

impl<'a> Attack<'a, '_> {
    pub fn run(mut self, meter: &Meter) -> Result<Aftermath> {
        let mut tried = self.evidence.cells.domains.clone();
        let Some(bearings) = self.probe.bearings(self.core) else {
            return Ok(Aftermath::Withstood(tried, 0));
        };
        let share = if self.core.has_lists() { 5 } else { 10 };
        let steps = (self.probe.allowance / share).clamp(LEAST_STEPS, MOST_STEPS);
        let [far, near, spare] = [(); 3].map(|()| Meter::new(meter.budget, steps));
        let (agreements, contradictions) = self.far(&bearings, &mut tried, &far)?;
        let full = agreements.iter().filter(|&&own| own == Agreement::Full).count();
        let aftermath = if let Some(point) = contradictions.first() {
            match self.counterexamples_at(&contradictions, &spare)? {
                _ if self.evidence.cells.sequence_start().is_some() => {
                    self.walk_out(&bearings, point, &near)?
                }
                wrong if wrong.is_empty() => Aftermath::Contradicted(point.clone()),
                wrong => Aftermath::Refuted(wrong),
            }
        } else {
            let is_needed = self.core.has_lists() || full < ENOUGH_AGREEMENTS;
            match is_needed.then(|| self.near(&bearings, &mut tried, &near)).transpose()? {
                Some(wrong) if !wrong.is_empty() => Aftermath::Refuted(wrong),
                _ => Aftermath::Withstood(tried, agreements.len()),
            }
        };
        [far, near, spare].iter().for_each(|own| meter.absorb(own));
        Ok(aftermath)
    }

    fn said(&self, point: &[Arg], meter: &Meter) -> Option<i64> {
        let items: usize = point.iter().map(|arg| arg.items().len()).sum();
        meter.charge((self.law.size() * (12 + items)) as u64);
        self.evidence.cells.evaluate_at(self.law, point, self.evidence.cells.len())
    }

    /// A position whose conditions in the law come out in a way that has been seen least.
    fn unusual(
        &self,
        explorer: &mut Explorer,
        seen: &mut HashMap<u64, usize>,
        meter: &Meter,
    ) -> Option<Point> {
        let mut tests = Vec::new();
        conditions(self.law, &mut tests);
        meter.charge(RIVALS as u64 * STEPS_PER_DRAW);
        let signed = (0..RIVALS).map_while(|_| explorer.propose()).map(|point| {
            let truths = tests.iter().map(|test| value_of(test, &point) == Some(1));
            let truths = truths.chain([self.said(&point, meter) == Some(0)]);
            (truths.fold(0, |all: u64, truth| all.rotate_left(1) ^ u64::from(truth)), point)
        });
        let (signature, point) =
            signed.min_by_key(|(own, _)| seen.get(own).copied().unwrap_or(0))?;
        *seen.entry(signature).or_default() += 1;
        Some(point)
    }

    /// Solves positions, and gives those where the law is wrong.
    fn near(
        &mut self,
        bearings: &Bearings,
        tried: &mut Vec<AxisRange>,
        meter: &Meter,
    ) -> Result<Vec<(Point, i64)>> {
        let mut explorer =
            Explorer::new(self.core, self.scope, bearings.clone(), Horizon::Near, 3, self.seed);
        let (each, mut seen, mut wrong) = (meter.left() * 3 / SHARES, HashMap::new(), Vec::new());
        for _ in (0..TURNS).take_while(|_| meter.left() > 0) {
            let Some(point) = self.unusual(&mut explorer, &mut seen, meter) else {
                explorer.report(None);
                continue;
            };
            let solved = self.probe.solve(self.core.axes, &point, each, meter)?;
            explorer
                .report(Some((&point, solved.as_ref().err().copied().unwrap_or(Fate::Answered))));
            let Some(value) = solved.ok().and_then(|entry| self.evidence.subject.value_of(&entry))
            else {
                continue;
            };
            match self.said(&point, meter) {
                Some(said) if said == value => widen(tried, &point),
                // A long recursion is given up.
                None if self.law.is_recursive() => {}
                _ => wrong.push((point, value)),
            }
            if wrong.len() == MOST_COUNTEREXAMPLES {
                break;
            }
        }
        Ok(wrong)
    }

    /// Compares the law with itself, and gives the points where it disagrees.
    fn far(
        &mut self,
        bearings: &Bearings,
        tried: &mut Vec<AxisRange>,
        meter: &Meter,
    ) -> Result<(Vec<Agreement>, Vec<Point>)> {
        let (mut agreements, mut contradictions) = (Vec::new(), Vec::new());
        let Some(play) = self.probe.play_for(self.evidence.subject) else {
            return Ok((agreements, contradictions));
        };
        let pace = if self.core.has_lists() { 4 } else { 8 };
        let mut explorer =
            Explorer::new(self.core, self.scope, bearings.clone(), Horizon::Far, pace, self.seed);
        let (each, mut seen, mut next) = (meter.left() * 2 / SHARES, HashMap::new(), None);
        let mut blind = 0;
        for _ in (0..TURNS).take_while(|_| meter.left() > 0) {
            let Some(point) = next.take().or_else(|| self.unusual(&mut explorer, &mut seen, meter))
            else {
                explorer.report(None);
                continue;
            };
            let moves = self.probe.moves(self.core.axes, &point, each, meter)?;
            explorer
                .report(Some((&point, moves.as_ref().err().copied().unwrap_or(Fate::Answered))));
            let (Ok(moves), Some(said)) = (moves, self.said(&point, meter)) else { continue };
            let values =
                moves.iter().map(|parts| self.after(parts, play, &explorer, meter)).collect_vec();
            if !values.is_empty() && values.iter().all(Option::is_none) {
                blind += 1;
                // No move of this game leads to a position like the table's.
                if blind > TURNS / 10 + 4 * agreements.len() {
                    break;
                }
                continue;
            }
            match self.agreement(said, &values, play) {
                Agreement::None => contradictions.push(point),
                agreement => {
                    agreements.push(agreement);
                    widen(tried, &point);
                    if self.core.has_lists() {
                        self.probe.note_tested(self.core.axes, &point);
                    }
                    // Losses are rare, and the law itself tells where one is.
                    let lost = self.evidence.subject.ty() == Ty::Bool;
                    let losses =
                        moves.iter().zip(&values).filter(|(_, value)| **value == Some(lost.into()));
                    let losses =
                        losses.filter_map(|(parts, _)| parts.first()?.0.as_ref()).collect_vec();
                    next = explorer
                        .random
                        .choice(losses)
                        .filter(|&loss| explorer.is_new(loss))
                        .cloned();
                }
            }
            if contradictions.len() == MOST_CONTRADICTIONS {
                break;
            }
        }
        Ok((agreements, contradictions))
    }

    /// What the law says after a move.
    fn after(
        &self,
        parts: &MoveParts,
        play: Play,
        explorer: &Explorer,
        meter: &Meter,
    ) -> Option<i64> {
        let said = |point: &Option<Point>| {
            self.said(point.as_ref().filter(|point| explorer.is_in_scope(point))?, meter)
        };
        match (self.evidence.subject, &parts[..]) {
            (Quantity::Sg, _) => (parts.iter().filter(|(_, copies)| copies % 2 == 1))
                .try_fold(0, |sum, (point, _)| Some(sum ^ said(point)?)),
            (_, []) => Some((play == Play::Normal).into()),
            (_, [(point, 1)]) => said(point),
            _ => None,
        }
    }

    fn agreement(&self, said: i64, after: &[Option<i64>], play: Play) -> Agreement {
        let is_full = after.iter().all(Option::is_some);
        let agrees = match self.evidence.subject {
            Quantity::Sg if is_full => said == mex(after.iter().flatten().copied()),
            Quantity::Sg => !after.contains(&Some(said)),
            _ if after.is_empty() => (said == 1) == (play == Play::Normal),
            _ if after.contains(&Some(1)) => said == 0,
            _ => said == 1 || !is_full,
        };
        match (agrees, is_full) {
            (false, _) => Agreement::None,
            (_, true) => Agreement::Full,
            (_, false) => Agreement::Partial,
        }
    }

    /// Solves some points and those after their moves, if that is cheap, to see where the law errs.
    fn counterexamples_at(&mut self, points: &[Point], meter: &Meter) -> Result<Vec<(Point, i64)>> {
        let (axes, mut wrong) = (self.core.axes, Vec::new());
        let each = meter.left() / MOST_CONTRADICTIONS as u64;
        let explorer =
            Explorer::new(self.core, self.scope, Bearings::default(), Horizon::Near, 0, 0);
        for point in points.iter().filter(|_| self.evidence.cells.sequence_start().is_none()) {
            let moves = self.probe.moves(axes, point, each, meter)?.unwrap_or_default();
            let after = moves.into_iter().flatten().filter_map(|(point, _)| point);
            for point in [point.clone()].into_iter().chain(after).filter(|own| explorer.is_new(own))
            {
                let Ok(entry) = self.probe.solve(axes, &point, each.min(meter.left()), meter)?
                else {
                    break;
                };
                let value = self.evidence.subject.value_of(&entry);
                if let Some(value) = value.filter(|&value| self.said(&point, meter) != Some(value))
                {
                    wrong.push((point, value));
                }
            }
        }
        Ok(wrong.into_iter().unique().take(MOST_COUNTEREXAMPLES).collect())
    }

    /// Follows a sequence from its last cell, for as long as the law agrees with itself.
    fn walk_out(
        &mut self,
        bearings: &Bearings,
        contradiction: &Point,
        meter: &Meter,
    ) -> Result<Aftermath> {
        let explorer = Explorer::new(self.core, self.scope, bearings.clone(), Horizon::Far, 0, 0);
        let play = self.probe.play_for(self.evidence.subject).unwrap_or(Play::Normal);
        let mut last = self.evidence.cells.domains[0].high;
        while meter.left() > 0 && last < contradiction[0].items()[0] {
            let point: Point = [Arg::Number(last + 1)].into_iter().collect();
            let Ok(moves) = self.probe.moves(self.core.axes, &point, meter.left(), meter)? else {
                break;
            };
            let values =
                moves.iter().map(|parts| self.after(parts, play, &explorer, meter)).collect_vec();
            match self.said(&point, meter).map(|said| self.agreement(said, &values, play)) {
                Some(Agreement::Full) => last += 1,
                Some(Agreement::None) => return Ok(Aftermath::HoldsUpTo(last, point)),
                _ => break,
            }
        }
        Ok(Aftermath::HoldsUpTo(last, contradiction.clone()))
    }
}

pub(super) fn mex(values: impl Iterator<Item = i64>) -> i64 {
    let naturals = values.filter(|&value| value >= 0).sorted_unstable().dedup();
    naturals.zip(0..).take_while(|(value, rank)| value == rank).count() as i64
}

/// The conditions of a law that lie in no loop and refer to no other cell.
fn conditions<'e>(formula: &'e Expr, found: &mut Vec<&'e Expr>) {
    let Expr::Apply(op, args) = formula else { return };
    if op.signature().1 == Ty::Bool
        && !matches!(op, Op::And | Op::Or | Op::Not)
        && !formula.is_recursive()
    {
        found.push(formula);
    }
    args[..op.first_body().unwrap_or(args.len())].iter().for_each(|arg| conditions(arg, found));
}
