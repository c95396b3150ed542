//! Four shapes of rule in which a position shares most of its options with a neighbour.
//!
//! A box of positions is swept in an order that puts options first. Each rule keeps the values of
//! its options as a bitset, which it carries from a position to the next along a line. A value is
//! the least that is in no rule's set. Rules of no shape are run by the `memo` engine's code.
//! A game of nothing but whole rays has a quicker way, in `wavefront`.

mod affine;
mod cells;
mod domain;
mod family;
mod instances;
mod lanes;
mod order;
mod plan;
mod sets;
mod source;
mod steady;
mod sweep;
#[cfg(test)]
mod tests;
mod wavefront;

use std::sync::Arc;

use self::domain::Domain;
use self::plan::{Plan, Planner};
use super::simd::Simd;
use super::{About, Dice, FastPath, Instance, Plugin, Query};
use crate::budget::Budget;
use crate::error::{ErrorKind, Result};
use crate::game::{Nimber, Region, ValueBox};
use crate::lang::Value;
use crate::rules::Rules;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Shape {
    /// The options lie on a line, from a fixed distance to the edge.
    Ray,
    /// The options do not depend on some field.
    Fields,
    /// The options only grow as some field does, or as it shrinks.
    Growing,
    /// The options lie on a line, between two ends that move.
    Window,
}

/// A plugin for each shape. One sweep serves a game of several, so they share their plans.
pub(super) fn all() -> [Arc<dyn Plugin>; 4] {
    let planner = Arc::new(Planner::default());
    [Shape::Ray, Shape::Fields, Shape::Growing, Shape::Window]
        .map(|shape| Arc::new(ShapePlugin { shape, planner: Arc::clone(&planner) }) as _)
}

struct ShapePlugin {
    shape: Shape,
    planner: Arc<Planner>,
}

impl Plugin for ShapePlugin {
    fn about(&self) -> About {
        let (name, rules) = match self.shape {
            Shape::Ray => ("rays", "moves along a ray to the edge"),
            Shape::Fields => ("some-fields", "moves that read only some fields"),
            Shape::Growing => ("growing", "options that grow with one field"),
            Shape::Window => ("window", "moves to a window of heaps"),
        };
        About::new(name, rules, "value, table", "a few words of bits a position")
    }

    fn attach(&self, rules: &Rules) -> Option<Box<dyn FastPath>> {
        let plan = self.planner.plan(rules).filter(|plan| plan.has(self.shape))?;
        Some(Box::new(ShapePath { plan, solved: None, declined: None }))
    }

    fn instance(&self, dice: &mut Dice, size: u32) -> Instance {
        instances::draw(self.shape, dice, size)
    }
}

struct ShapePath {
    plan: Arc<Plan>,
    solved: Option<ValueBox>,
    /// The least volume that has been asked for in vain.
    declined: Option<u64>,
}

impl ShapePath {
    fn solve(&mut self, wanted: &Region, budget: &Budget) -> Result<Option<ValueBox>> {
        let Some(domain) = domain::closed_around(&self.plan, wanted) else { return Ok(None) };
        let volume = domain.region.volume();
        if self.declined.is_some_and(|declined| declined <= volume) {
            return Ok(None);
        }
        let solved = match solve_domain(&self.plan, &domain, wanted, budget) {
            // The box may hold positions that play never reaches, and they are to blame for nothing.
            Err(error)
                if matches!(error.kind(), ErrorKind::BadInput | ErrorKind::Limit(_))
                    && !error.is_halt() =>
            {
                None
            }
            solved => solved?,
        };
        if solved.is_none() {
            self.declined = Some(volume);
        }
        Ok(solved)
    }
}

/// The values in a box that holds `wanted`, unless the rules of no shape do not follow the plan.
fn solve_domain(
    plan: &Plan,
    domain: &Domain,
    wanted: &Region,
    budget: &Budget,
) -> Result<Option<ValueBox>> {
    let solved = match wavefront::solve(plan, domain, Simd::of(budget), budget) {
        Ok(Some(solved)) => Some(solved),
        Err(error) if error.is_halt() => return Err(error),
        // The plain sweep may do with less memory.
        _ => sweep::solve(plan, domain, budget)?,
    };
    match solved {
        Some(solved) if !domain.is_whole => solved.cropped(wanted, budget).map(Some),
        solved => Ok(solved),
    }
}

impl FastPath for ShapePath {
    fn value(&mut self, query: &Query, budget: &Budget) -> Result<Option<Nimber>> {
        let Query::Position(fields) = query else { return Ok(None) };
        let point: Vec<_> = fields.iter().filter_map(Value::as_int).collect();
        if let Some(value) = self.solved.as_ref().and_then(|solved| solved.get(&point)) {
            return Ok(Some(value));
        }
        // More questions are likely, so a side that has to grow takes a longer step.
        let wanted = match self.solved.take() {
            None => Region::around(&point),
            Some(old) => {
                Region::new(old.region().sides().iter().zip(&point).map(|(side, &field)| {
                    let step = (side.end() - side.start()) / 2 + 1;
                    let end = if field > *side.end() {
                        field.max(side.end() + step)
                    } else {
                        *side.end()
                    };
                    let start = if field < *side.start() {
                        field.min(side.start() - step)
                    } else {
                        *side.start()
                    };
                    start..=end
                }))
            }
        };
        self.solved = self.solve(&wanted, budget)?;
        Ok(self.solved.as_ref().and_then(|solved| solved.get(&point)))
    }

    fn fill(&mut self, region: &Region, budget: &Budget) -> Result<Option<ValueBox>> {
        self.solve(region, budget)
    }
}
