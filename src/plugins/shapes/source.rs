//! One shaped family of moves at work: it keeps each position's set of options up to date.

use std::ops::Range;

use smallvec::SmallVec;

use super::Shape;
use super::affine::{Affine, AffineRow, Stretch};
use super::cells::{StoredValue, Strides};
use super::family::{Shaped, along};
use super::sets::{Sets, Tally};
use super::steady::{Cursor, SteadyStretch};
use crate::budget::Reservation;
use crate::error::Result;
use crate::lang::Linear;

/// The most new options that a place may have in a steady stretch.
const MOST_FEEDS: i64 = 16;

/// Where a part lies among the cells: a linear form, plus the fields that are not linear.
struct Address {
    linear: Affine,
    bent: SmallVec<[Bent; 1]>,
}

/// The least of some forms, each with its divisor, times a stride.
struct Bent {
    stride: i64,
    forms: SmallVec<[(Affine, i64); 2]>,
}

pub(super) struct OptionSource<'a> {
    shaped: &'a Shaped,
    /// Its sets. A position and its neighbour lie that many ranks apart, and so share one.
    pub sets: Range<usize>,
    /// One for each set of a window.
    tallies: Vec<Tally>,
    /// The rank of the row's origin.
    rank: i64,
    /// The places of the row whose neighbour is swept too.
    continued: Range<i64>,
    bounds: SmallVec<[Affine; 4]>,
    /// The neighbour's bounds, with its options numbered by the turns that they have from here.
    neighbours_bounds: SmallVec<[Affine; 4]>,
    parts: SmallVec<[Address; 1]>,
    /// The place that was last advanced to, and its turns.
    last: Option<(i64, Range<i64>)>,
}

impl<'a> OptionSource<'a> {
    pub fn new(shaped: &'a Shaped, sets: Range<usize>, memory: &mut Reservation) -> Result<Self> {
        let tallies = if shaped.shape == Shape::Window { sets.len() } else { 0 };
        Ok(Self {
            shaped,
            sets,
            tallies: memory.filled(tallies, Tally::default())?,
            rank: 0,
            continued: 0..0,
            bounds: SmallVec::new(),
            neighbours_bounds: SmallVec::new(),
            parts: SmallVec::new(),
            last: None,
        })
    }

    pub fn begin_row(&mut self, row: &AffineRow, layout: &Strides, domain: &[Linear]) {
        let Shaped { family, turn, step, .. } = self.shaped;
        let affine = |form: &Linear| Affine::along_row(form, row, form.factor(*turn));
        (self.rank, self.continued, self.last) = (row.rank, row.places.clone(), None);
        for bound in domain {
            Affine::along_row(bound, row, along(bound, step)).narrow_places(&mut self.continued, 1);
        }
        let change = |bound: &Linear| {
            Affine::constant(along(bound, step) - self.shaped.shift() * bound.factor(*turn))
        };
        self.bounds.clear();
        self.neighbours_bounds.clear();
        for bound in &family.bounds {
            let own = affine(bound);
            self.bounds.push(own);
            self.neighbours_bounds.push(own.plus(1, change(bound)));
        }
        self.parts.clear();
        for part in &family.parts {
            let mut address =
                Address { linear: Affine::constant(layout.origin), bent: SmallVec::new() };
            for (target, &stride) in part.iter().zip(&layout.strides) {
                let forms = target
                    .quotients
                    .iter()
                    .map(|quotient| (affine(&quotient.form), quotient.divisor));
                match target.as_linear() {
                    Some(form) => address.linear = address.linear.plus(stride, affine(form)),
                    None => address
                        .bent
                        .push(Bent { stride: target.sign * stride, forms: forms.collect() }),
                }
            }
            self.parts.push(address);
        }
    }

    /// The set of a place of the row.
    #[inline]
    fn set_at(&self, place: i64) -> usize {
        match self.sets.len() {
            1 => self.sets.start,
            lines => self.sets.start + (self.rank + place).rem_euclid(lines as i64) as usize,
        }
    }

    /// Shortens a stretch until each of its places has the same number of options more than its
    /// neighbour, in cells and sets that are linear in the place, and adds those to `steady`. If it
    /// gives `None`, the stretch is one for [`advance`](Self::advance).
    pub fn feed(&self, stretch: &mut Stretch, steady: &mut SteadyStretch) -> Option<()> {
        let place = stretch.0.start;
        let set = Cursor { index: self.set_at(place), stride: usize::from(self.sets.len() > 1) };
        match (stretch.is_within(&self.continued), self.shaped.shape, &self.parts[..]) {
            (true, Shape::Fields, _) => {}
            (true, Shape::Ray | Shape::Growing, [part]) => {
                for (first, count) in self.new_turns(stretch)? {
                    let count = Some(count.base)
                        .filter(|&base| count.per_place == 0 && base <= MOST_FEEDS)?;
                    for turn in (0..count).map(|later| first.plus(1, Affine::constant(later))) {
                        let mut cell = part.linear.on_turn(turn);
                        for Bent { stride, forms } in &part.bent {
                            let is_whole = forms.iter().all(|(_, divisor)| *divisor == 1);
                            let forms = forms.iter().map(|(form, _)| form.on_turn(turn));
                            cell = cell.plus(*stride, stretch.least(forms).filter(|_| is_whole)?);
                        }
                        steady.feeds.push((set, cell.cursor(place)));
                    }
                }
            }
            _ => return None,
        }
        if set.stride == 1 {
            stretch.0.end = stretch.0.end.min(place + (self.sets.end - set.index) as i64);
        }
        steady.sets.push(set);
        Some(())
    }

    /// The runs of turns that the neighbour lacks, each as its first turn and its length.
    fn new_turns(&self, stretch: &mut Stretch) -> Option<SmallVec<[(Affine, Affine); 2]>> {
        let one = Affine::constant(1);
        if self.shaped.shape == Shape::Ray {
            let turn = self.shaped.turn;
            let start =
                self.shaped.family.bounds.iter().position(|bound| bound.terms() == [(turn, 1)])?;
            let first = Affine::constant(-self.bounds[start].base.clamp(-1 << 41, 1 << 41));
            let exists = self.bounds.iter().all(|bound| stretch.holds(bound.on_turn(first)));
            return Some(exists.then_some((first, one)).into_iter().collect());
        }
        if self.bounds.iter().any(|bound| bound.per_turn.abs() > 1) {
            return None;
        }
        // The first turn, and the one after the last.
        let mut ends = |bounds: &[Affine]| {
            let with = |per_turn| {
                bounds
                    .iter()
                    .filter(move |bound| bound.per_turn == per_turn)
                    .map(|bound| bound.on_turn(Affine::default()))
            };
            let start = Affine::default().plus(-1, stretch.least(with(1))?);
            let last = stretch.least(with(-1))?;
            with(0)
                .chain([last.plus(-1, start)])
                .all(|bound| stretch.holds(bound))
                .then(|| (start, last.plus(1, one)))
        };
        let run = |start: Affine, end: Affine| (start, end.plus(-1, start));
        Some(match (ends(&self.bounds), ends(&self.neighbours_bounds)) {
            (None, _) => SmallVec::new(),
            (Some(now), None) => [run(now.0, now.1)].into_iter().collect(),
            (Some(now), Some(before)) => [run(now.0, before.0), run(before.1, now.1)].into(),
        })
    }

    /// Moves on to any place of the row, and gives the set of its options' values.
    #[inline(always)]
    pub fn advance<C: StoredValue>(
        &mut self,
        place: i64,
        cells: &[C],
        sets: &mut Sets,
    ) -> Result<usize> {
        let (set, now) = (self.set_at(place), turns_at(&self.bounds, place));
        let tally = self.tallies.get_mut(set - self.sets.start);
        let continues = self.continued.contains(&place);
        let before = match self.last.replace((place, now.clone())) {
            _ if !continues => 0..0,
            // With one set the neighbour is the place before, whose turns need no second division.
            Some((last, turns)) if last + 1 == place && self.sets.len() == 1 => {
                turns.start + self.shaped.shift()..turns.end + self.shaped.shift()
            }
            _ => turns_at(&self.neighbours_bounds, place),
        };
        if !continues {
            sets.bits().clear(set);
        }
        let parts = &self.parts[..];
        let Some(tally) = tally else {
            for turns in outside(&now, &before) {
                match parts {
                    [Address { linear, bent }] if bent.is_empty() => {
                        let values =
                            turns.map(|turn| cells[linear.at(place, turn) as usize].value());
                        sets.bits().extend(set, values);
                    }
                    _ => {
                        sets.bits().extend(set, turns.map(|turn| option(parts, place, turn, cells)))
                    }
                }
            }
            return Ok(set);
        };
        if !continues {
            tally.clear();
        }
        for turns in outside(&now, &before) {
            for turn in turns {
                tally.insert(sets, set, option(parts, place, turn, cells))?;
            }
        }
        for turns in outside(&before, &now) {
            for turn in turns {
                tally.remove(sets, set, option(parts, place, turn, cells));
            }
        }
        Ok(set)
    }
}

#[inline(always)]
fn turns_at(bounds: &[Affine], place: i64) -> Range<i64> {
    let mut turns = i64::MIN..i64::MAX;
    bounds.iter().for_each(|bound| bound.narrow_turns(&mut turns, place));
    if turns.is_empty() { 0..0 } else { turns }
}

/// The turns of `range` before `other` and after it.
#[inline(always)]
fn outside(range: &Range<i64>, other: &Range<i64>) -> [Range<i64>; 2] {
    [range.start..range.end.min(other.start), range.start.max(other.end)..range.end]
}

#[inline(always)]
fn option<C: StoredValue>(parts: &[Address], place: i64, turn: i64, cells: &[C]) -> usize {
    let mut sum = 0;
    for part in parts {
        let mut index = part.linear.at(place, turn);
        for Bent { stride, forms } in part.bent.iter() {
            let quotient = |&(form, divisor): &(Affine, i64)| match divisor {
                1 => form.at(place, turn),
                _ => form.at(place, turn).div_euclid(divisor),
            };
            index = index.wrapping_add(
                stride.wrapping_mul(forms.iter().map(quotient).fold(i64::MAX, i64::min)),
            );
        }
        sum ^= cells[index as usize].value();
    }
    sum
}
