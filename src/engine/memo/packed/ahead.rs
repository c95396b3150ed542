//! Solving the cells of a table before they are asked for, in an order that puts options first.
//!
//! The order is only a guess from a few positions. Where it is wrong, the walk steps in.

use itertools::Itertools;

use super::walk::is_of_the_game;
use super::{CELLS_AT_ONCE, Key, PackedMemo};
#[cfg(feature = "jit")]
use super::{Combiner, state::DRAW, state::ON_PATH};
#[cfg(feature = "jit")]
use crate::engine::jit::{GridRun, RunMode};
use crate::error::Result;
#[cfg(feature = "jit")]
use crate::game::Game;
use crate::game::{Move, Region, Stop, key_of};
use crate::ordering::Ordered;

/// The moves of each rule that are looked at, in each of a few positions.
const MOST_PROBED: usize = 24;

/// Passes over a loopy game's grid may cost as much as this many that solve every cell. The walk
/// would cost about that.
#[cfg(feature = "jit")]
const MOST_PASSES: u64 = 24;

/// The fields from the outermost loop in, each with its step: 1 or -1.
type LoopNesting = Vec<(usize, i64)>;

/// Gets a run of cells: its first point, the field that moves, the step, and the length.
type RunVisitor<'a> = &'a mut dyn FnMut(&[i64], usize, i64, u64) -> Result<()>;

impl PackedMemo {
    /// Hears that the cells of these boxes are about to be asked for, with the fields rising and
    /// nested as in `asked`.
    pub fn solve_ahead(&mut self, boxes: &[Region], asked: &[usize]) -> Result<()> {
        if self.known.grid().is_none() {
            return Ok(());
        }
        let nesting = nesting_for(self.probe(boxes)?, asked);
        let rising = asked.iter().map(|&field| (field, 1)).collect_vec();
        #[cfg(feature = "jit")]
        if self.open.is_some() && self.known.accumulator.combiner == Combiner::Winner {
            return self.iterate(boxes.iter().map(Region::volume).sum(), nesting.unwrap_or(rising));
        }
        let Some(nesting) = nesting.filter(|nesting| *nesting != rising) else { return Ok(()) };
        let corner = |region: &&Region| {
            nesting
                .iter()
                .map(|&(field, step)| region.sides()[field].start() * step)
                .collect::<Key>()
        };
        let mut states = Vec::new();
        let solved = boxes.iter().ordered_by(corner).try_for_each(|region| {
            each_run(region, &nesting, &mut |first, along, step, count| {
                self.states_along(first, along, step, count, &mut states)
            })
        });
        // The table's own order decides which fault is reported.
        solved.or_else(|error| if is_of_the_game(&error) { Ok(()) } else { Err(error) })
    }

    /// What some moves add to the fields.
    fn probe(&mut self, boxes: &[Region]) -> Result<Vec<Key>> {
        let (rules, mut changes) = (self.known.rules.clone(), Vec::new());
        for (fifth, region) in
            (1..5).filter_map(|fifth| Some((fifth, boxes.get(boxes.len() * fifth / 5)?)))
        {
            // Each field lies at another share of its side, since a diagonal is often special.
            let within = |(field, side): (usize, &std::ops::RangeInclusive<i64>)| {
                side.start() + (side.end() - side.start()) / 5 * ((fifth + field) % 4 + 1) as i64
            };
            let point: Key = region.sides().iter().enumerate().map(within).collect();
            let Ok(Some(position)) = rules.position_at(&point) else { continue };
            for rule in 0..rules.checked().rules.len() {
                let most = changes.len() + MOST_PROBED;
                // A fault will be met again.
                _ = rules.moves_by(rule..rule + 1, &position, &mut |next: Move<'_, _>| {
                    for (part, _) in next.parts() {
                        let key = self.known.key(&*key_of(&rules, part)?)?;
                        changes.push(
                            key.iter()
                                .zip(&point)
                                .map(|(to, from)| to.saturating_sub(*from))
                                .collect(),
                        );
                    }
                    if changes.len() < most { Ok(()) } else { Err(Stop::Enough) }
                });
            }
        }
        self.known.budget.check().map(|()| changes)
    }

    /// Sweeps the grid of a loopy game to and fro, and passes over the cells that cannot be solved
    /// yet. That keeps no move. If it solves no more, and no move leaves the grid, the rest is drawn.
    #[cfg(feature = "jit")]
    fn iterate(&mut self, cells: u64, mut nesting: LoopNesting) -> Result<()> {
        let whole = self.known.grid().map(|grid| grid.layout.region.clone());
        let Some(whole) =
            &whole.filter(|whole| cells > self.patience && whole.volume() / 4 <= cells)
        else {
            return Ok(());
        };
        self.patience = 0;
        let mut states = vec![0; CELLS_AT_ONCE];
        let mut allowance = MOST_PASSES * whole.volume();
        while allowance > 0 {
            let (solved, mut skipped, mut failed) = (self.known.solved, 0, 0);
            each_run(whole, &nesting, &mut |first, along, step, count| {
                let (mut first, mut left) = (Key::from_slice(first), count as usize);
                while left > 0 {
                    self.known.budget.check()?;
                    let run = GridRun { first: &first, along, step, mode: RunMode::Skipping };
                    let done = self.compiler.sweep(&mut self.known, run, &mut states[..left])?;
                    skipped +=
                        states[..done].iter().filter(|&&state| state == ON_PATH).count() as u64;
                    failed += u64::from(done < left);
                    first[along] += step * (done + 1).min(left) as i64;
                    left = left.saturating_sub(done + 1);
                }
                self.report();
                Ok(())
            })?;
            let is_stuck = self.known.solved == solved;
            if is_stuck && failed == 0 && self.known.rules.is_canonical_proved() {
                let grid = self.known.grid_mut().expect("it was swept");
                grid.settle(0, grid.bytes.len() / grid.layout.cell_bytes, DRAW);
                self.known.solved += skipped;
            }
            if is_stuck || skipped == 0 {
                break;
            }
            allowance = allowance.saturating_sub(skipped + 4 * failed + whole.volume() / 4 + 1);
            nesting.iter_mut().for_each(|(_, step)| *step = -*step);
        }
        Ok(())
    }
}

/// A nesting in which each of these changes leads to an earlier cell, as like `asked` as can be.
fn nesting_for(mut changes: Vec<Key>, asked: &[usize]) -> Option<LoopNesting> {
    let (mut left, mut nesting) = (asked.to_vec(), LoopNesting::new());
    while !left.is_empty() {
        let mut choices = left.iter().copied().cartesian_product([1, -1]);
        let (field, step) = choices
            .find(|&(field, step)| changes.iter().all(|change| change[field].signum() != step))?;
        changes.retain(|change| change[field] == 0);
        left.retain(|&other| other != field);
        nesting.push((field, step));
    }
    Some(nesting)
}

/// Goes through a box in runs along its innermost side that is longer than a point.
fn each_run(region: &Region, nesting: &LoopNesting, visit: RunVisitor) -> Result<()> {
    let length = |field: usize| region.sides()[field].end() - region.sides()[field].start() + 1;
    let inner = nesting.iter().rposition(|&(field, _)| length(field) > 1).unwrap_or(0);
    let (along, step) = nesting[inner];
    let mut point: Key = region.sides().iter().map(|side| *side.start()).collect();
    Region::new(nesting[..=inner].iter().map(|&(field, _)| 0..=length(field) - 1)).each_row(
        |turns| {
            for (&(field, step), turn) in nesting.iter().zip(turns) {
                let side = &region.sides()[field];
                point[field] = if step > 0 { side.start() + turn } else { side.end() - turn };
            }
            for done in (0..length(along)).step_by(CELLS_AT_ONCE) {
                let count = (length(along) - done).min(CELLS_AT_ONCE as i64);
                visit(&point, along, step, count as u64)?;
                point[along] += step * count;
            }
            Ok(())
        },
    )
}
