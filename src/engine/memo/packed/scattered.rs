//! A hash table of states, for positions of integers that fill no box, such as bit masks.

use super::state::{State, WAITING};
use crate::budget::{Budget, Reservation};
use crate::error::Result;
use crate::lang::Word;

/// A slot is a point's fields and its state, so that a look-up reads one cache line. A point is in
/// the first free slot from that of its hash on.
pub(super) struct Scattered {
    words: Vec<Word>,
    /// The words of one slot.
    stride: usize,
    slots: usize,
    len: usize,
    _memory: Reservation,
}

/// In place of a state, it says that the slot is free.
const FREE: Word = Word::MIN;

/// A smaller table stays in the cache.
const COLD_FROM: usize = 1 << 15;

impl Scattered {
    pub fn new(fields: usize, budget: &Budget) -> Self {
        let (stride, memory) = (fields + 1, budget.empty_reservation());
        Self { words: vec![FREE; stride], stride, slots: 1, len: 0, _memory: memory }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn entries(&self) -> impl Iterator<Item = (&[Word], State)> {
        let slots = self.words.chunks(self.stride).filter_map(<[Word]>::split_last);
        slots.filter(|slot| *slot.0 != FREE).map(|(&state, point)| (point, state))
    }

    /// Where the slot of a point's hash begins. Slots rise with the hash, so growing keeps their order.
    #[inline]
    fn home(&self, point: &[Word]) -> usize {
        let hash = point.iter().fold(self.stride as u64, |hash, &field| {
            let product = u128::from(hash ^ field as u64) * 0x9e37_79b9_7f4a_7c15;
            (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xd6e8_feb8_6659_fd93)
        });
        ((u128::from(hash) * self.slots as u128) >> 64) as usize * self.stride
    }

    /// Where the point's slot begins, or the free one that it would take.
    #[inline]
    fn find(&self, point: &[Word]) -> usize {
        let mut start = self.home(point);
        loop {
            let slot = &self.words[start..][..point.len() + 1];
            if slot[point.len()] == FREE || slot.iter().zip(point).all(|(own, field)| own == field)
            {
                return start;
            }
            start += self.stride;
            if start == self.words.len() {
                start = 0;
            }
        }
    }

    #[inline]
    pub fn get(&self, point: &[Word]) -> State {
        let state = self.words[self.find(point) + point.len()];
        if state == FREE { WAITING } else { state }
    }

    /// Reads the slots of points that are about to be looked up, so that the cache misses overlap.
    #[inline]
    pub fn warm<'a>(&self, points: impl Iterator<Item = &'a [Word]>) {
        if self.words.len() >= COLD_FROM {
            std::hint::black_box(points.fold(0, |all, point| all | self.words[self.home(point)]));
        }
    }

    /// Tells whether the point is new.
    #[inline]
    pub fn set(&mut self, point: &[Word], state: State, budget: &Budget) -> Result<bool> {
        if 10 * (self.len + 1) > 7 * self.slots
            && self.words[self.find(point) + point.len()] == FREE
        {
            self.enlarge(budget)?;
        }
        let is_new = self.put(point, state);
        self.len += usize::from(is_new);
        Ok(is_new)
    }

    #[inline]
    fn put(&mut self, point: &[Word], state: State) -> bool {
        let start = self.find(point);
        let slot = &mut self.words[start..][..point.len() + 1];
        slot.iter_mut().zip(point).for_each(|(own, field)| *own = *field);
        std::mem::replace(&mut slot[point.len()], state) == FREE
    }

    #[cold]
    fn enlarge(&mut self, budget: &Budget) -> Result<()> {
        let (slots, mut memory) = ((2 * self.slots).max(64), budget.empty_reservation());
        let words = memory.filled(slots.saturating_mul(self.stride), FREE)?;
        let mut larger = Self { words, stride: self.stride, slots, len: self.len, _memory: memory };
        for (point, state) in self.entries() {
            budget.check()?;
            larger.put(point, state);
        }
        *self = larger;
        Ok(())
    }
}
