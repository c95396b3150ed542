//! Outcomes by marking forward: every position with a move to a loss is won.
//!
//! The box is swept in order, with a bit for each point. A position that is still unmarked is lost,
//! and marks all that can reach it. So the work follows the losses, which are mostly few. If some
//! moves cannot be turned round, the [`PackedMemo`] decides the positions that are unmarked.

mod bits;
mod marking;
mod shifts;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use itertools::Itertools;
use smallvec::SmallVec;

use self::bits::BitBox;
pub(super) use self::bits::ones;
use self::marking::{BLOCK_WORDS, Marker};
pub(crate) use self::shifts::Shifts;
use super::{PackedMemo, state};
use crate::budget::Budget;
use crate::error::Result;
use crate::game::{Game, Play, Stop, for_each_move};

/// Who wins each position of a box from zero.
pub(crate) struct OutcomeSieve(BitBox);

/// Decides a position that no loss has marked.
struct LossJudge<'a> {
    shifts: &'a Shifts,
    /// It is `None` if the shifts are all the moves.
    rest: Option<&'a mut PackedMemo>,
    is_misere: bool,
    /// The first point of the row that `rest` has not been told of.
    point: SmallVec<[i64; 4]>,
}

impl LossJudge<'_> {
    #[inline]
    fn is_loss(&mut self, place: i64) -> Result<bool> {
        if self.rest.is_none() && !self.is_misere {
            return Ok(true);
        }
        self.pass_wins(place);
        let loses = match &mut self.rest {
            Some(rest) => rest.state_at(&self.point)? == state::LOSS,
            None => self.has_a_move()?,
        };
        *self.point.last_mut().expect("a state has a field") += 1;
        Ok(loses)
    }

    /// Goes on to a place of the row, past positions that are marked.
    fn pass_wins(&mut self, place: i64) {
        let last = self.point.len() - 1;
        if let Some(rest) = self.rest.as_mut().filter(|_| place > self.point[last]) {
            rest.record_wins(&self.point, (place - self.point[last]) as usize);
        }
        self.point[last] = place;
    }

    fn has_a_move(&self) -> Result<bool> {
        let Shifts { rules, positions, smallest, .. } = self.shifts;
        let fits = |shift: &[i64]| {
            positions.iter().all(|bound| bound.value(|at| self.point[at] - shift[at]) >= 0)
        };
        let mut moves = smallest.iter().any(|shift| fits(shift));
        if !moves && let Some(position) = rules.position_at(&self.point)? {
            for_each_move(rules, &position, |_| {
                moves = true;
                Err(Stop::Enough)
            })?;
        }
        Ok(moves)
    }
}

impl OutcomeSieve {
    /// Unless the shifts are [all the moves](Shifts::is_whole), it needs an engine for outcomes.
    pub fn new(mut shifts: Shifts, rest: Option<&mut PackedMemo>, budget: &Budget) -> Result<Self> {
        assert_eq!(rest.is_none(), shifts.is_whole());
        let marker = Marker::new(&mut shifts.set, shifts.count)?;
        let mut words = std::mem::take(&mut shifts.set.words);
        let (layout, is_misere) = (&shifts.set, shifts.rules.play() == Play::Misere);
        let mut judge = LossJudge { shifts: &shifts, rest, is_misere, point: SmallVec::new() };
        layout.region.each_row(|first| {
            let last = first.len() - 1;
            let mut ends = (0, layout.region.row_length() as i128 - 1);
            shifts.positions.iter().for_each(|bound| bound.narrow(last, |at| first[at], &mut ends));
            if ends.0 > ends.1 {
                return budget.check();
            }
            judge.point = first.into();
            let (row, places) =
                (&mut words[layout.row_of(first)..], ends.0 as usize..=ends.1 as usize);
            pulp::Arch::new().dispatch(
                #[inline(always)]
                || sift_row(row, places, &marker, &mut judge, budget),
            )
        })?;
        shifts.set.words = words;
        Ok(Self(shifts.set))
    }

    pub fn contains(&self, point: &[i64]) -> bool {
        self.0.region.contains(point)
    }

    /// Whether a position of the box is won.
    pub fn wins(&self, point: &[i64]) -> bool {
        let (word, bit) = self.0.place_of(point);
        self.0.words[word] >> bit & 1 == 1
    }

    /// A 1 for each win and a 0 for each loss among `count` positions of the box, along one field.
    pub fn along(&self, first: &[i64], field: usize, count: usize) -> Vec<u8> {
        let (start, bit) = self.0.place_of(first);
        let words = |stride| self.0.words[start..].iter().copied().step_by(stride);
        if let Some(stride) = self.0.stride_of(field) {
            return words(stride).take(count).map(|word| (word >> bit) as u8 & 1).collect();
        }
        let mut bytes = vec![0; count.next_multiple_of(64)];
        for (block, (lower, upper)) in
            bytes.as_chunks_mut::<64>().0.iter_mut().zip(words(self.0.pitch).tuple_windows())
        {
            let bits = lower >> bit | upper << 1 << (63 - bit);
            for (eight, bits) in block.as_chunks_mut::<8>().0.iter_mut().zip(bits.to_le_bytes()) {
                *eight = BITS_AS_BYTES[usize::from(bits)];
            }
        }
        bytes.truncate(count);
        bytes
    }
}

const BITS_AS_BYTES: [[u8; 8]; 256] = {
    let (mut table, mut place) = ([[0; 8]; 256], 0);
    while place < 256 * 8 {
        table[place / 8][place % 8] = ((place / 8) >> (place % 8)) as u8 & 1;
        place += 1;
    }
    table
};

/// Decides the positions at these places of the row that `words` begin with.
#[inline(always)]
fn sift_row(
    words: &mut [u64],
    places: RangeInclusive<usize>,
    marker: &Marker,
    judge: &mut LossJudge,
    budget: &Budget,
) -> Result<()> {
    let (first, last) = places.into_inner();
    // A zero stands before and after the block's losses.
    let mut losses = [0; BLOCK_WORDS + 2];
    for start in (first / 64..=last / 64).step_by(BLOCK_WORDS) {
        let (length, mut count) = (BLOCK_WORDS.min(last / 64 + 1 - start), 0);
        for (column, lost) in (start..start + length).zip(&mut losses[1..]) {
            let from_first = u64::MAX << first.saturating_sub(64 * column);
            let mut left = from_first & u64::MAX >> (64 * column + 63).saturating_sub(last);
            let own = column * marker.pitch;
            *lost = 0;
            while left & !words[own] != 0 {
                let bit = (left & !words[own]).trailing_zeros() as usize;
                left &= !1 << bit;
                if judge.is_loss((64 * column + bit) as i64)? {
                    (*lost, count) = (*lost | 1 << bit, count + 1);
                    marker.mark_near(words, column, bit);
                } else {
                    words[own] |= 1 << bit;
                }
            }
        }
        losses[length + 1] = 0;
        budget.spend(marker.mark_far(words, start, &losses[..length + 2], count))?;
        budget.advance(
            (last + 1).min(64 * (start + length)).saturating_sub(first.max(64 * start)) as u64
        );
    }
    judge.pass_wins(last as i64 + 1);
    Ok(())
}
