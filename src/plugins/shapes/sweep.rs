//! Sweeping a domain row by row.

use std::ops::Range;

use itertools::Itertools;
use smallvec::SmallVec;

use super::affine::{Affine, AffineRow, Stretch};
use super::cells::{StoredValue, Strides, SweptCells};
use super::domain::Domain;
use super::order::{LevelOrder, dot};
use super::plan::Plan;
use super::sets::Sets;
use super::source::OptionSource;
use super::steady::SteadyStretch;
use crate::budget::Budget;
use crate::engine::memo::{Combiner, PackedMemo};
use crate::error::Result;
use crate::game::{Region, ValueBox, with_values};
use crate::lang::Linear;
use crate::lang::polyhedron::implies;

/// How many places of a row are solved between two looks at the budget.
const STRETCH: i64 = 1 << 14;

/// Why a sweep ended early.
enum Halt {
    /// A rule of no shape has an option that is outside the domain, or comes later.
    OutOfOrder,
    Failed(crate::error::Error),
}

impl From<crate::error::Error> for Halt {
    fn from(error: crate::error::Error) -> Self {
        Self::Failed(error)
    }
}

/// The values of the domain, unless the rules of no shape do not follow the plan.
pub(super) fn solve(plan: &Plan, domain: &Domain, budget: &Budget) -> Result<Option<ValueBox>> {
    match sweep(plan, domain, budget) {
        Ok(solved) => Ok(Some(solved)),
        Err(Halt::OutOfOrder) => Ok(None),
        Err(Halt::Failed(error)) => Err(error),
    }
}

fn sweep(plan: &Plan, domain: &Domain, budget: &Budget) -> Result<ValueBox, Halt> {
    let region = &domain.region;
    let cells = SweptCells::new(region, budget)?;
    let levels = Region::new(plan.order.levels.iter().map(|level| {
        let ends =
            level.iter().zip(region.sides()).map(|(by, side)| (by * side.start(), by * side.end()));
        let (low, high) =
            ends.fold((0, 0), |(low, high), (x, y)| (low + x.min(y), high + x.max(y)));
        low..=high
    }));
    let ranks = Strides::of(&levels);
    let (mut sources, mut count, mut source_memory) = (Vec::new(), 0, budget.empty_reservation());
    for shaped in &plan.shaped {
        let back = plan.order.levels.iter().map(|level| -dot(level, &shaped.step)).collect_vec();
        // A step that is longer than the box never finds a neighbour.
        let fits = back
            .iter()
            .zip(levels.sides())
            .all(|(change, side)| change.abs() <= side.end() - side.start());
        let lines = if fits { dot(&ranks.strides, &back) as usize } else { 1 };
        sources.push(OptionSource::new(shaped, count..count + lines, &mut source_memory)?);
        count += lines;
    }
    let mut rest = None;
    if !plan.rest.is_empty() {
        rest = PackedMemo::new(Combiner::Mex, &plan.rules.only(&plan.rest)?, budget)?;
        rest.iter_mut().try_for_each(|rest| rest.expect(region, region.volume()))?;
    }
    let options = SweptOptions { sets: Sets::new(count, budget)?, sources, rest };
    let mut sweep = BoxSweep { cells, layout: Strides::of(region), options };
    sweep.pass(&plan.order, &levels, &[&domain.bounds[..], &plan.core].concat(), budget)?;
    if !plan.core.iter().all(|bound| implies(&domain.bounds, bound)) {
        sweep.pass(&plan.order, &levels, &domain.bounds, budget)?;
    }
    Ok(sweep.cells.finish(region)?)
}

struct BoxSweep<'a> {
    cells: SweptCells,
    layout: Strides,
    options: SweptOptions<'a>,
}

/// All that gives a position its options.
struct SweptOptions<'a> {
    sets: Sets,
    sources: Vec<OptionSource<'a>>,
    rest: Option<PackedMemo>,
}

impl BoxSweep<'_> {
    /// Solves the positions within these bounds, whose levels lie in the box `levels`.
    fn pass(
        &mut self,
        order: &LevelOrder,
        levels: &Region,
        bounds: &[Linear],
        budget: &Budget,
    ) -> Result<(), Halt> {
        let (step, outer_steps) = order.steps.split_last().expect("a state has a field");
        let (inner, ranks) = (&levels.sides()[outer_steps.len()], Strides::of(levels));
        levels.each_row(|first| {
            budget.check()?;
            let outer = &first[..outer_steps.len()];
            let field = |at: usize| {
                outer_steps.iter().zip(outer).map(|(step, level)| step[at] * level).sum()
            };
            let origin = (0..first.len()).map(field).collect();
            let mut row = AffineRow {
                origin,
                step,
                places: *inner.start()..inner.end() + 1,
                rank: ranks.index(outer),
            };
            for bound in bounds {
                Affine::along_row(bound, &row, 0).narrow_places(&mut row.places, 0);
            }
            if !row.places.is_empty() {
                for source in &mut self.options.sources {
                    source.begin_row(&row, &self.layout, bounds);
                }
            }
            let mut places = row.places.clone();
            while !places.is_empty() {
                let end = places.end.min(places.start + STRETCH);
                let solved = self.stretch(&row, places.start..end, budget)?;
                budget.spend(50 + 5 * solved as u64 * self.options.sources.len() as u64)?;
                budget.advance(solved as u64);
                places.start += solved;
            }
            Ok(())
        })
    }

    /// Solves the first of these places, and tells how many.
    fn stretch(
        &mut self,
        row: &AffineRow,
        places: Range<i64>,
        budget: &Budget,
    ) -> Result<i64, Halt> {
        let Self { cells, layout, options } = self;
        let own = Affine {
            base: layout.index(&row.origin),
            per_place: dot(&layout.strides, row.step),
            per_turn: 0,
        };
        let (first, mut stretch) = (places.start, Stretch(places));
        let mut steady = SteadyStretch { own: own.cursor(first), ..SteadyStretch::default() };
        let is_steady = options.rest.is_none()
            && options
                .sources
                .iter()
                .all(|source| source.feed(&mut stretch, &mut steady).is_some());
        let Stretch(mut places) = stretch;
        cells.will_write([first, places.end - 1].map(|place| own.at(place, 0) as usize));
        if is_steady {
            let count = (places.end - first) as usize;
            let solved = with_values!(&mut cells.values.0, cells => steady.solve(count, cells, &mut options.sets));
            // Options may be added twice, so the place that needs more room is simply done again.
            places.start += solved as i64;
            places.end = places.end.min(places.start + 1);
        }
        let stop = with_values!(&mut cells.values.0, cells => options.place_by_place(row, own, places.clone(), cells))?;
        let Some((place, value)) = stop else { return Ok(places.end - first) };
        cells.set(own.at(place, 0) as usize, value, budget)?;
        Ok(place + 1 - first)
    }
}

impl SweptOptions<'_> {
    /// Solves these places. It stops at a value that does not fit, and gives that with its place.
    fn place_by_place<C: StoredValue>(
        &mut self,
        row: &AffineRow,
        own: Affine,
        places: Range<i64>,
        cells: &mut [C],
    ) -> Result<Option<(i64, usize)>, Halt> {
        let Self { sets, sources, rest } = self;
        let mut current = SmallVec::<[usize; 4]>::from_elem(0, sources.len());
        let mut point = row.origin.clone();
        let (current, point) = (&mut current[..], &mut point[..]);
        for place in places {
            for (source, current) in sources.iter_mut().zip(current.iter_mut()) {
                *current = source.advance(place, cells, sets)?;
            }
            let mut value = match *current {
                [only] => sets.bits().mex(&[only]),
                _ => sets.bits().mex(current),
            };
            if let Some(rest) = rest {
                for (at, field) in point.iter_mut().enumerate() {
                    *field = row.origin[at] + place * row.step[at];
                }
                let marks = rest.options_at(point)?.ok_or(Halt::OutOfOrder)?;
                while marks.contains(value) {
                    value = sets.bits().least_absent(current, value + 1);
                }
                rest.record(point, value)?;
            }
            if value == sets.capacity() {
                sets.enlarge()?;
            }
            let Ok(cell) = C::try_from(value) else { return Ok(Some((place, value))) };
            cells[own.at(place, 0) as usize] = cell;
        }
        Ok(None)
    }
}
