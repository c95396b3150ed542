//! Games whose moves are all whole rays, solved along slanting fronts that no ray runs in.
//!
//! Call the last two fields x and y, counted from the box's corner. A *front* has the positions
//! with one value of `weight * x + y` and of each earlier field. They need nothing from each other,
//! and the lines through them are consecutive, so [`LineSets`] solves many at once.

use std::ops::Range;

use itertools::Itertools;

use super::affine::{Affine, AffineRow};
use super::cells::{Strides, zeroed};
use super::domain::Domain;
use super::lanes::{LANES, LineSets, MOST_RAYS};
use super::order::dot;
use super::plan::Plan;
use crate::budget::{Budget, Reservation};
use crate::error::Result;
use crate::game::{Region, ValueBox};
use crate::plugins::simd::{Simd, with_vectors};

/// A tile has this many values of x and this many fronts, so that its lines stay in the cache.
const TILE_PLACES: usize = if cfg!(test) { LANES } else { 4 * LANES };
const TILE_FRONTS: usize = 32;

type Tile = [[u16; TILE_PLACES]; TILE_FRONTS];

/// Steeper fronts, or shorter ones, would leave most lanes idle.
const MOST_WEIGHT: i64 = 4;
const SHORTEST_SIDE: usize = 12;
const SMALL_VOLUME: u64 = 1 << 12;

/// The most bytes that the lines' sets may take for each cell, at the largest possible value.
const MOST_SET_BYTES: u64 = 12;

/// The values of the domain, if the game suits this method.
pub(super) fn solve(
    plan: &Plan,
    domain: &Domain,
    simd: Simd,
    budget: &Budget,
) -> Result<Option<ValueBox>> {
    let steps: Option<Vec<_>> =
        plan.shaped.iter().map(|shaped| shaped.whole_ray(&domain.bounds)).collect();
    let Some(steps) = steps.filter(|_| plan.rest.is_empty()) else { return Ok(None) };
    let mut memory = budget.empty_reservation();
    let mut cells = zeroed::<u16>(&mut memory, domain.region.volume())?;
    let Some(fronts) = Fronts::new(domain, &steps, budget)? else { return Ok(None) };
    let (mut sets, mut tile) = (LineSets::new(fronts.lines, budget), [[0; _]; _]);
    let Fronts { weight, height, length, per_sheet, .. } = fronts;
    for (sheet, cells) in cells.chunks_exact_mut(height * length).enumerate() {
        for (first_x, rows) in
            (0..).step_by(TILE_PLACES).zip(cells.chunks_mut(TILE_PLACES * length))
        {
            let end = weight * (first_x + rows.len() / length - 1) + length;
            for first in (weight * first_x..end).step_by(TILE_FRONTS) {
                let numbers =
                    sheet * per_sheet + first..sheet * per_sheet + end.min(first + TILE_FRONTS);
                let solved = with_vectors!(simd, _ => match fronts.firsts.len() {
                    // With the number of rays known, their summaries stay in registers.
                    3 => fronts.solve::<3>(3, numbers, first_x, &mut sets, &mut tile),
                    rays => fronts.solve::<MOST_RAYS>(rays, numbers, first_x, &mut sets, &mut tile),
                })?;
                let Some(solved) = solved else { return Ok(None) };
                budget.spend(1000 + 4 * solved)?;
                budget.advance(solved);
                for (place, row) in rows.chunks_exact_mut(length).enumerate().take(TILE_PLACES) {
                    // The front on which the row starts.
                    let own = weight * (first_x + place);
                    let (cells, skipped) =
                        (first.saturating_sub(own).min(length), own.saturating_sub(first));
                    for (cell, front) in
                        row[cells..].iter_mut().zip(&tile[skipped.min(TILE_FRONTS)..])
                    {
                        *cell = front[place];
                    }
                }
            }
        }
    }
    ValueBox::new(domain.region.clone(), cells.into(), memory).map(Some)
}

struct Fronts {
    weight: usize,
    /// How many values x and y have, and how many fronts there are for each choice of the others.
    height: usize,
    length: usize,
    per_sheet: usize,
    /// For each front, the values of x that are in the domain.
    places: Vec<Range<u32>>,
    /// For each ray and each front, the number of the line through x = 0. It may wrap round.
    firsts: Vec<Vec<usize>>,
    lines: usize,
    memory: Reservation,
}

impl Fronts {
    fn new(domain: &Domain, steps: &[&[i64]], budget: &Budget) -> Result<Option<Self>> {
        let (sides, volume) = (domain.region.sides(), domain.region.volume());
        let Some(x) = sides.len().checked_sub(2) else { return Ok(None) };
        let spans = sides.iter().map(|side| side.end() - side.start()).collect_vec();
        let longest = |step: &[i64]| {
            let moved = step.iter().zip(&spans).filter(|(by, _)| **by != 0);
            moved.map(|(by, span)| (span / by.abs()) as u64).min().unwrap_or(0)
        };
        let steps = steps.iter().copied().filter(|step| longest(step) > 0).unique().collect_vec();
        let goes_back = |step: &&[i64]| step.iter().find(|&&by| by != 0).is_some_and(|&by| by < 0);
        let in_sheet =
            steps.iter().filter(|step| step[..x].iter().all(|&by| by == 0) && step[x] < 0);
        let weight = in_sheet.map(|step| step[x + 1] / -step[x] + 1).fold(1, i64::max);
        let (height, length) = (spans[x] as usize + 1, spans[x + 1] as usize + 1);
        if !steps.iter().all(goes_back)
            || !(1..=MOST_RAYS).contains(&steps.len())
            || weight > MOST_WEIGHT
            || steps.iter().any(|step| longest(step) > u16::MAX.into())
            || u32::try_from(height).is_err()
            || (height.min(length) < SHORTEST_SIDE && volume > SMALL_VOLUME)
        {
            return Ok(None);
        }
        let last_front = weight * spans[x] + spans[x + 1];
        let all = Region::new(sides[..x].iter().cloned().chain([0..=last_front]));
        let mut memory = budget.empty_reservation();
        let mut places = Vec::new();
        memory.grow(&mut places, all.volume() as usize)?;
        let along = (0..x).map(|_| 0).chain([1, -weight]).collect_vec();
        all.each_row(|first| {
            let origin = first[..x]
                .iter()
                .chain(sides[x..].iter().map(|side| side.start()))
                .copied()
                .collect();
            let row = AffineRow { origin, step: &along, places: 0..0, rank: 0 };
            let bounds = domain
                .bounds
                .iter()
                .map(|bound| Affine::along_row(bound, &row, bound.factor(x + 1)))
                .collect_vec();
            places.extend((0..=last_front).map(|front| {
                let mut own = 0..height as i64;
                bounds.iter().for_each(|bound| bound.narrow_places(&mut own, front));
                if own.is_empty() { 0..0 } else { own.start as u32..own.end as u32 }
            }));
            budget.spend(10 * last_front as u64)
        })?;
        let (weight, per_sheet, firsts) = (weight as usize, last_front as usize + 1, Vec::new());
        let mut fronts =
            Self { weight, height, length, per_sheet, places, firsts, lines: LANES, memory };
        for step in &steps {
            let between = step[..x].iter().copied().chain([weight as i64 * step[x] + step[x + 1]]);
            fronts.number_lines(&all, &between.collect_vec(), step[x], budget)?;
        }
        let most_bytes = steps.iter().map(|step| longest(step)).sum::<u64>() / 8;
        let is_plump = most_bytes.saturating_mul(fronts.lines as u64) / MOST_SET_BYTES
            <= volume.max(SMALL_VOLUME);
        Ok(is_plump.then_some(fronts))
    }

    /// Numbers the lines of a ray whose step goes `between` the fronts of `all`, and adds `slant` to x.
    fn number_lines(
        &mut self,
        all: &Region,
        between: &[i64],
        slant: i64,
        budget: &Budget,
    ) -> Result<()> {
        let numbering = Strides::of(all);
        let (mut firsts, onward) =
            (self.memory.filled(self.places.len(), 0)?, -dot(&numbering.strides, between));
        // How many steps lead from a front to others, towards the options or away from them.
        let steps_left = |front: &[i64], sign: i64| {
            let moved = itertools::izip!(between, front, all.sides()).filter(|(by, ..)| **by != 0);
            let room = moved.map(|(by, at, side)| {
                (if sign * by < 0 { at - side.start() } else { side.end() - at }) / by.abs()
            });
            room.min().unwrap_or(0)
        };
        all.each_row(|first| {
            let mut front = first.to_vec();
            for last in 0..self.per_sheet as i64 {
                front[first.len() - 1] = last;
                if steps_left(&front, 1) > 0 {
                    continue;
                }
                let start = numbering.index(&front);
                let chain = (0..=steps_left(&front, -1))
                    .map(|steps| ((start + steps * onward) as usize, steps * slant));
                let met = chain.clone().filter(|&(number, _)| !self.places[number].is_empty());
                let ends = met.flat_map(|(number, shift)| {
                    [self.places[number].start, self.places[number].end]
                        .map(|x| i64::from(x) + shift)
                });
                let (low, high) = ends.minmax().into_option().unwrap_or_default();
                chain.for_each(|(number, shift)| {
                    firsts[number] = self.lines.wrapping_add_signed((shift - low) as isize)
                });
                self.lines += (high - low) as usize;
            }
            budget.spend(20 * self.per_sheet as u64)
        })?;
        // Idle lanes reach a little way beyond a ray's lines. Whole cache lines keep a row's aligned.
        self.lines = (self.lines + LANES).next_multiple_of(16);
        self.firsts.push(firsts);
        Ok(())
    }

    /// Solves a tile and counts its positions, unless a value does not fit.
    #[inline(always)]
    fn solve<const ROOM: usize>(
        &self,
        rays: usize,
        numbers: Range<usize>,
        first_x: usize,
        sets: &mut LineSets,
        tile: &mut Tile,
    ) -> Result<Option<u64>> {
        let mut solved = 0;
        for (number, values) in numbers.zip(tile) {
            let Range { start, end } = self.places[number];
            *values = [0; _];
            for (x, values) in (first_x..).step_by(LANES).zip(values.as_chunks_mut().0) {
                let from = |place: u32| u32::MAX.unbounded_shl(place.saturating_sub(x as u32));
                let (mut open, mut firsts) = (from(start) & !from(end), [0; ROOM]);
                solved += u64::from(open.count_ones());
                for (first, all) in firsts.iter_mut().zip(&self.firsts[..rays]) {
                    *first = all[number].wrapping_add(x);
                }
                while open != 0 {
                    open = sets.solve(&firsts[..rays], open, values);
                    if open != 0 && !sets.enlarge()? {
                        return Ok(None);
                    }
                }
            }
        }
        Ok(Some(solved))
    }
}
