//! The shape "fixed amounts": a move takes one of a set of amounts, whatever the heap.
//!
//! The set may be a list, or the squares, the primes, all but a few, or anything else that a
//! rule's loops yield without regard to the heap.

mod draw;
mod listing;

use self::listing::{Amounts, Lister};
use super::kernel::{HeapValues, Pause, Resources, subtract};
use super::sequence::{HeapRules, MoveProgression};
use super::{Checkpoint, Sequence};
use crate::engine::period::PeriodTheorem;
use crate::error::Result;
use crate::game::Fingerprint;
use crate::plugins::{About, Dice, FastPath, Instance, Plugin};
use crate::rules::Rules;

/// The heap that is tried at once, so that rules which plainly lack the shape are refused.
const TRIAL_HEAP: i64 = 40;

/// The most turns of the rules' loops that are spent on that, and on finding the set finite.
const TRIAL_TURNS: u64 = 1 << 12;
const FINITE_TURNS: u64 = 1 << 16;

/// Smaller heaps are solved at once, however few of those below them are reached.
const SCATTERED_FROM: u64 = 1 << 20;

pub(crate) struct FixedAmounts(pub Option<Checkpoint>);

impl Plugin for FixedAmounts {
    fn about(&self) -> About {
        About::new(
            "fixed-amounts",
            "one heap, from which a move takes one of some amounts: a list, the squares, the primes",
            "value, moves, table",
            "O(1) with a proved period, else O(n * amounts), sixteen heaps at a time",
        )
    }

    fn attach(&self, rules: &Rules) -> Option<Box<dyn FastPath>> {
        Some(Box::new(Sequence::new(source(rules)?, self.0.clone())))
    }

    fn instance(&self, dice: &mut Dice, size: u32) -> Instance {
        draw::instance(dice, size)
    }
}

struct Subtraction {
    lister: Lister,
    /// The moves of the largest heap that was listed.
    amounts: Amounts,
    has_tried_all: bool,
}

pub(super) fn source(rules: &Rules) -> Option<Box<dyn HeapRules>> {
    let lister = Lister::new(rules)?;
    let trial = lister.list(TRIAL_HEAP, TRIAL_TURNS).or_else(|_| lister.list(0, u64::MAX));
    Some(Box::new(Subtraction { amounts: trial.ok()??, lister, has_tried_all: false }))
}

impl Subtraction {
    /// The amounts that some heap below `count` may take, each once.
    fn distinct(&self, count: usize) -> impl Iterator<Item = usize> {
        let Amounts { sorted, floor, .. } = &self.amounts;
        sorted
            .chunk_by(PartialEq::eq)
            .map(|same| same[0])
            .take_while(move |amount| amount + floor < count)
    }
}

impl HeapRules for Subtraction {
    fn prepare(&mut self, count: usize) -> Result<bool> {
        let heap = i64::try_from(count).unwrap_or(i64::MAX) - 1;
        if heap > self.amounts.heap {
            match self.lister.list(heap, u64::MAX) {
                Ok(Some(amounts)) => self.amounts = amounts,
                Err(error) if error.is_halt() => return Err(error),
                // An engine meets the same fault only if it reaches that move, and then names it.
                _ => return Ok(false),
            }
        }
        Ok(true)
    }

    fn extend(
        &mut self,
        store: &mut HeapValues,
        resources: Resources<'_>,
        pause: &mut Pause<'_>,
    ) -> Result<bool> {
        let amounts: Vec<_> = self.distinct(store.room()).collect();
        subtract(&amounts, self.amounts.floor, store, resources, pause).map(|()| true)
    }

    fn theorem(&mut self) -> Option<PeriodTheorem> {
        // The largest heap has every move that any heap has.
        if !std::mem::replace(&mut self.has_tried_all, true)
            && let Ok(Some(all)) = self.lister.list(i64::MAX, FINITE_TURNS)
        {
            self.amounts = all;
        }
        let Amounts { heap, sorted, floor, .. } = &self.amounts;
        let width = sorted.last().copied().unwrap_or(0);
        (*heap == i64::MAX && (width as u64) < 1 << 40)
            .then(|| PeriodTheorem::Window { width, regular: width + floor })
    }

    fn is_scattered(&mut self, heap: u64) -> bool {
        let Some(PeriodTheorem::Window { width, .. }) =
            (heap > SCATTERED_FROM).then(|| self.theorem()).flatten()
        else {
            return false;
        };
        let amounts = || self.distinct(usize::MAX).map(|amount| amount as u64);
        let by_turns = amounts().map(|amount| heap / amount + 1).fold(1, u64::saturating_mul);
        let by_steps = heap / amounts().fold(0, num_integer::gcd).max(1);
        // A proof needs a few windows, and an engine's position costs as much as many heaps here.
        by_turns.min(by_steps).saturating_mul(64) < heap.min(4 * width as u64)
    }

    fn fingerprint(&self, count: usize) -> u128 {
        let floor = self.distinct(count).next().map(|_| self.amounts.floor);
        Fingerprint::new()
            .text("fixed-amounts")
            .numbers(floor.into_iter().chain(self.distinct(count)))
            .finish()
    }

    fn runs(&self, heap: i64) -> Option<Vec<MoveProgression>> {
        let left = self.amounts.sorted.iter().map(|&amount| heap - amount as i64);
        let allowed = left.take_while(|&left| left >= self.amounts.floor as i64);
        let runs = allowed
            .map(|left| MoveProgression { length: 1, parts: [(left, 0)].into_iter().collect() });
        (heap <= self.amounts.heap).then(|| runs.collect())
    }
}
