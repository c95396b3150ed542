//! Recognising which rules of a game have a shape, and finding an order that suits them all.

use std::sync::{Arc, Mutex, PoisonError};

use itertools::Itertools;

use super::Shape;
use super::family::{LARGEST_FACTOR, MoveFamily, Shaped, reach};
use super::order::LevelOrder;
use crate::game::{Game, Play};
use crate::lang::Linear;
use crate::rules::Rules;
use crate::rules::linear::{UnrolledRule, cases, position_bounds};

/// Beyond these, the search for an order would take too long.
const MOST_FIELDS: usize = 6;
const MOST_CASES: usize = 64;

const FEW_MOVES: i64 = 256;

pub(super) struct Plan {
    pub rules: Rules,
    pub shaped: Vec<Shaped>,
    /// The places of the rules that have no shape.
    pub rest: Vec<usize>,
    /// The moves of every case that is linear, those of the rest included.
    pub families: Vec<MoveFamily>,
    /// The bounds that hold at exactly the positions.
    pub positions: Vec<Linear>,
    pub order: LevelOrder,
    /// Bounds that every option meets. The order need only hold within them: the positions
    /// outside, such as those with an empty heap in a game that leaves none, are swept afterwards.
    pub core: Vec<Linear>,
}

/// Makes plans, and keeps the answer for the last game.
#[derive(Default)]
pub(super) struct Planner(Mutex<Option<(Rules, Option<Arc<Plan>>)>>);

impl Planner {
    pub fn plan(&self, rules: &Rules) -> Option<Arc<Plan>> {
        let mut last = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|(planned, _)| !std::ptr::eq(planned.checked(), rules.checked()));
        last.get_or_insert_with(|| (rules.clone(), Plan::of(rules).map(Arc::new))).1.clone()
    }
}

impl Plan {
    pub fn has(&self, shape: Shape) -> bool {
        self.shaped.iter().any(|shaped| shaped.shape == shape)
    }

    /// The plan for a game, if some rule has a shape.
    fn of(rules: &Rules) -> Option<Self> {
        let width = rules.fields().len();
        if rules.play() != Play::Normal || !rules.has_scalar_state() || width > MOST_FIELDS {
            return None;
        }
        let is_small =
            |bound: &Linear| bound.terms().iter().all(|term| term.1.abs() <= LARGEST_FACTOR);
        let positions = position_bounds(rules).filter(|bounds| bounds.iter().all(is_small))?;
        let (mut choices, mut rest, mut families) = (Vec::new(), Vec::new(), Vec::new());
        for (place, rule) in rules.checked().rules.iter().enumerate() {
            let cases =
                cases(rules, rule).filter(|cases| families.len() + cases.len() <= MOST_CASES);
            families.extend(cases.iter().flatten().filter_map(MoveFamily::of));
            let shapes = |case: &UnrolledRule| {
                let &[turn] = &case.loops[..] else { return None };
                Some(MoveFamily::of(case)?.shapes(turn, width, &positions))
                    .filter(|shapes| !shapes.is_empty())
            };
            match cases.and_then(|cases| cases.iter().map(shapes).collect::<Option<Vec<_>>>()) {
                Some(shapes) => choices.extend(shapes),
                None => rest.push(place),
            }
        }
        if choices.is_empty() {
            return None;
        }
        // On one heap a few fixed amounts have a period, which another plugin proves.
        if width == 1 && choices.iter().all(|shapes| shapes[0].most_moves(&positions) <= FEW_MOVES)
        {
            return None;
        }
        let mut cores = [Vec::new(), floors(&families, &positions, width)].into_iter().dedup();
        let (order, shaped, core) = cores.find_map(|core| {
            let within = [&positions[..], &core].concat();
            LevelOrder::candidates(width).find_map(|order| {
                let first_fit = |shapes: &Vec<Shaped>| {
                    shapes.iter().find(|shaped| order.goes_back(&shaped.step)).cloned()
                };
                let shaped = choices.iter().map(first_fit).collect::<Option<Vec<_>>>()?;
                let suits = families.iter().all(|family| order.puts_first(family, &within));
                suits.then(|| (order, shaped, core.clone()))
            })
        })?;
        Some(Self { rules: rules.clone(), shaped, rest, families, positions, order, core })
    }
}

/// A bound for each field that is positive in every option.
fn floors(families: &[MoveFamily], positions: &[Linear], width: usize) -> Vec<Linear> {
    let reached = reach(families, width, positions, positions);
    let floors = reached
        .sides()
        .iter()
        .enumerate()
        .filter(|(_, side)| !side.is_empty() && *side.start() > 0);
    floors.filter_map(|(field, side)| Linear::variable(field).offset(-side.start())).collect()
}
