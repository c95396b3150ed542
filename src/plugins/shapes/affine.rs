//! Linear forms along one row of a sweep.

use std::ops::Range;

use smallvec::SmallVec;

use super::family::along;
use super::steady::Cursor;
use crate::lang::Linear;

/// The positions `origin + place * step`, in which only the last level varies.
pub(super) struct AffineRow<'a> {
    pub origin: SmallVec<[i64; 4]>,
    pub step: &'a [i64],
    pub places: Range<i64>,
    /// The rank of the origin. Ranks are linear in the fields and rise with the sweep.
    pub rank: i64,
}

/// A form's value at place 0 and turn 0, and what each of them adds.
///
/// Its arithmetic wraps, since the terms of a cell's index may be huge where their sum is not.
#[derive(Clone, Copy, Default)]
pub(super) struct Affine {
    pub base: i64,
    pub per_place: i64,
    pub per_turn: i64,
}

impl Affine {
    pub fn constant(base: i64) -> Self {
        Self { base, ..Self::default() }
    }

    pub fn along_row(form: &Linear, row: &AffineRow, per_turn: i64) -> Self {
        // A constant this large decides a bound alone, and clipping it keeps sums from overflowing.
        let base = form.constant.clamp(-1 << 61, 1 << 61) + along(form, &row.origin);
        Self { base, per_place: along(form, row.step), per_turn }
    }

    #[inline(always)]
    pub fn at(self, place: i64, turn: i64) -> i64 {
        (self.base.wrapping_add(self.per_place.wrapping_mul(place)))
            .wrapping_add(self.per_turn.wrapping_mul(turn))
    }

    /// Its values on turn 0 from this place on, as indices.
    pub fn cursor(self, place: i64) -> Cursor {
        Cursor { index: self.at(place, 0) as usize, stride: self.per_place as usize }
    }

    /// `self + factor * other`.
    pub fn plus(self, factor: i64, other: Self) -> Self {
        let sum = |own: i64, more: i64| own.wrapping_add(more.wrapping_mul(factor));
        Self {
            base: sum(self.base, other.base),
            per_place: sum(self.per_place, other.per_place),
            per_turn: sum(self.per_turn, other.per_turn),
        }
    }

    /// The form on a turn that depends on the place.
    pub fn on_turn(self, turn: Self) -> Self {
        Self { per_turn: 0, ..self }.plus(self.per_turn, turn)
    }

    /// Narrows a range of places to those where the form is at least zero on this turn.
    pub fn narrow_places(self, places: &mut Range<i64>, turn: i64) {
        narrow(places, self.at(0, turn), self.per_place);
    }

    /// Narrows a range of turns to those where the form is at least zero at this place.
    #[inline(always)]
    pub fn narrow_turns(self, turns: &mut Range<i64>, place: i64) {
        narrow(turns, self.at(place, 0), self.per_turn);
    }
}

/// Keeps the `x` for which `rest + factor * x` is at least zero.
#[inline(always)]
fn narrow(range: &mut Range<i64>, rest: i64, factor: i64) {
    match factor {
        -1 => range.end = range.end.min(rest + 1),
        1 => range.start = range.start.max(-rest),
        0 if rest < 0 => *range = 0..0,
        0 => {}
        2.. => range.start = range.start.max(-rest.div_euclid(factor)),
        _ => range.end = range.end.min(rest.div_euclid(-factor) + 1),
    }
}

/// Places of a row that get the same answer to every question asked so far. A question is
/// answered for the first place, and cuts off those that would differ.
pub(super) struct Stretch(pub Range<i64>);

impl Stretch {
    /// Whether a form of the place is at least zero.
    pub fn holds(&mut self, form: Affine) -> bool {
        let holds = form.at(self.0.start, 0) >= 0;
        let kept = if holds { form } else { Affine::constant(-1).plus(-1, form) };
        kept.narrow_places(&mut self.0, 0);
        holds
    }

    pub fn is_within(&mut self, places: &Range<i64>) -> bool {
        let place = Affine { per_place: 1, ..Affine::default() };
        !places.is_empty()
            && self.holds(Affine::constant(places.end - 1).plus(-1, place))
            && self.holds(Affine::constant(-places.start).plus(1, place))
    }

    pub fn least(&mut self, forms: impl IntoIterator<Item = Affine>) -> Option<Affine> {
        forms
            .into_iter()
            .reduce(|least, form| if self.holds(form.plus(-1, least)) { least } else { form })
    }
}
