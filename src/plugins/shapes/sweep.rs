//! Sweeping a domain row by row.

use std::ops::Range;

use itertools::Itertools;

use super::affine::{Affine, AffineRow, Stretch};
use super::domain::Domain;
use super::order::{LevelOrder, dot};
use super::plan::Plan;
use super::sets::Sets;
use super::source::OptionSource;
use super::steady::{self, Cursor, Line};
use crate::budget::Budget;
use crate::engine::memo::{Combiner, PackedMemo};
use crate::error::Result;
use crate::game::{Region, ValueBox, Values};
use crate::lang::Linear;
use crate::lang::polyhedron::implies;
use smallvec::SmallVec;

/// How many places of a row are solved between two looks at the budget.
const STRETCH: i64 = 1 << 14;

/// A stored value.
pub(super) trait StoredValue: Copy + Default + TryFrom<usize> {
    fn value(self) -> usize;

    /// The cell for a value, if that fits and is below `limit`.
    #[inline(always)]
    fn below(value: usize, limit: usize) -> Option<Self> {
        Self::try_from(value).ok().filter(|_| value < limit)
    }
}

impl StoredValue for u16 {
    #[inline(always)]
    fn value(self) -> usize {
        self.into()
    }
}

impl StoredValue for u32 {
    #[inline(always)]
    fn value(self) -> usize {
        self as usize
    }
}

/// A position's cell is `origin` plus each field times its stride.
pub(super) struct Strides {
    pub origin: i64,
    pub strides: Vec<i64>,
}

/// Why a sweep ended early.
enum Halt {
    /// A value does not fit in a cell.
    TooNarrow,
    /// A rule of no shape has an option that is outside the domain, or comes later.
    OutOfOrder,
    Failed(crate::error::Error),
}

impl From<crate::error::Error> for Halt {
    fn from(error: crate::error::Error) -> Self {
        Self::Failed(error)
    }
}

/// The values in a box that holds `wanted`, unless the rules of no shape do not follow the plan.
pub(super) fn solve(
    plan: &Plan,
    domain: &Domain,
    wanted: &Region,
    budget: &Budget,
) -> Result<Option<ValueBox>> {
    let attempt = match solve_in::<u16>(plan, domain, budget) {
        Err(Halt::TooNarrow) => solve_in::<u32>(plan, domain, budget),
        attempt => attempt,
    };
    match attempt {
        Ok(solved) if domain.is_whole => Ok(Some(solved)),
        Ok(solved) => solved.cropped(wanted, budget).map(Some),
        Err(Halt::TooNarrow | Halt::OutOfOrder) => Ok(None),
        Err(Halt::Failed(error)) => Err(error),
    }
}

fn solve_in<C: StoredValue>(plan: &Plan, domain: &Domain, budget: &Budget) -> Result<ValueBox, Halt>
where
    Values: From<Vec<C>>,
{
    let (region, mut memory) = (&domain.region, budget.empty_reservation());
    let cells =
        memory.filled(usize::try_from(region.volume()).unwrap_or(usize::MAX), C::default())?;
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
    let mut sweep = BoxSweep {
        cells,
        layout: Strides::of(region),
        sets: Sets::new(count, budget)?,
        sources,
        rest,
    };
    sweep.pass(&plan.order, &levels, &[&domain.bounds[..], &plan.core].concat(), budget)?;
    if !plan.core.iter().all(|bound| implies(&domain.bounds, bound)) {
        sweep.pass(&plan.order, &levels, &domain.bounds, budget)?;
    }
    Ok(ValueBox::new(region.clone(), sweep.cells.into(), memory)?)
}

impl Strides {
    fn of(region: &Region) -> Self {
        let mut strides = vec![1; region.sides().len()];
        for (at, side) in region.sides().iter().enumerate().skip(1).rev() {
            strides[at - 1] = strides[at] * (side.end() - side.start() + 1);
        }
        let first = region.sides().iter().map(|side| *side.start()).collect_vec();
        let unplaced = Self { origin: 0, strides };
        Self { origin: unplaced.index(&first).wrapping_neg(), ..unplaced }
    }

    /// The index of a point, whose missing last fields are zero.
    pub fn index(&self, point: &[i64]) -> i64 {
        let terms =
            self.strides.iter().zip(point).map(|(stride, field)| stride.wrapping_mul(*field));
        terms.fold(self.origin, i64::wrapping_add)
    }
}

struct BoxSweep<'a, C> {
    cells: Vec<C>,
    layout: Strides,
    sets: Sets,
    sources: Vec<OptionSource<'a>>,
    rest: Option<PackedMemo>,
}

impl<C: StoredValue> BoxSweep<'_, C> {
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
                self.sources
                    .iter_mut()
                    .for_each(|source| source.begin_row(&row, &self.layout, bounds));
            }
            let mut places = row.places.clone();
            while !places.is_empty() {
                let solved =
                    self.stretch(&row, places.start..places.end.min(places.start + STRETCH))?;
                let per_cell = self.sources.len() * (5 + self.sets.capacity() / 256);
                budget.spend(50 + solved as u64 * per_cell as u64)?;
                budget.advance(solved as u64);
                places.start += solved;
            }
            Ok(())
        })
    }

    /// Solves the first of these places, and tells how many.
    fn stretch(&mut self, row: &AffineRow, places: Range<i64>) -> Result<i64, Halt> {
        let own = Affine {
            base: self.layout.index(&row.origin),
            per_place: dot(&self.layout.strides, row.step),
            per_turn: 0,
        };
        let (first, mut stretch) = (places.start, Stretch(places));
        let cursor = |cell: Affine| Cursor {
            index: cell.at(first, 0) as usize,
            stride: cell.per_place as usize,
        };
        let line = |source: &OptionSource| {
            let feeds = source.feeds(&mut stretch)?.into_iter().map(cursor).collect();
            Some(Line { set: source.set_at(first), ring: source.sets.clone(), feeds })
        };
        let lines: Option<SmallVec<[Line; 4]>> =
            self.rest.is_none().then(|| self.sources.iter().map(line).collect()).flatten();
        let Stretch(mut places) = stretch;
        if let Some(mut lines) = lines {
            let count = (places.end - first) as usize;
            let solved =
                steady::solve(&mut lines, cursor(own), count, &mut self.cells, &mut self.sets);
            // Options may be added twice, so the place that needs more room is simply done again.
            places.start += solved as i64;
            places.end = places.end.min(places.start + 1);
        }
        self.place_by_place(row, own, places.clone())?;
        Ok(places.end - first)
    }

    fn place_by_place(
        &mut self,
        row: &AffineRow,
        own: Affine,
        places: Range<i64>,
    ) -> Result<(), Halt> {
        let Self { cells, sets, sources, rest, .. } = self;
        let mut current = SmallVec::<[usize; 4]>::from_elem(0, sources.len());
        let mut point = SmallVec::<[i64; 4]>::from_slice(&row.origin);
        let (current, point) = (&mut current[..], &mut point[..]);
        for place in places {
            let mut first = 0;
            for (source, current) in sources.iter_mut().zip(current.iter_mut()) {
                let (set, full_below) = source.advance(place, cells, sets)?;
                (*current, first) = (set, first.max(full_below));
            }
            let mut value = sets.bits().least_absent(current, first * 64);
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
            cells[own.at(place, 0) as usize] = C::try_from(value).map_err(|_| Halt::TooNarrow)?;
        }
        Ok(())
    }
}
