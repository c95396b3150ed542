//! Sets of a monoid's elements, as runs of bits.

use super::monoid::Element;
use crate::budget::{Budget, Reservation};
use crate::error::Result;

pub(super) fn words_for(order: usize) -> usize {
    order.div_ceil(64)
}

#[inline]
pub(super) fn has(set: &[u64], element: Element) -> bool {
    set[usize::from(element) / 64] >> (element % 64) & 1 == 1
}

#[inline]
pub(super) fn put(set: &mut [u64], element: Element) {
    set[usize::from(element) / 64] |= 1 << (element % 64);
}

#[inline]
pub(super) fn unite(set: &mut [u64], other: &[u64]) {
    set.iter_mut().zip(other).for_each(|(ours, theirs)| *ours |= theirs);
}

/// The least member of the set with these words.
#[inline]
fn least(words: impl Iterator<Item = u64>) -> Option<usize> {
    let (place, word) = words.enumerate().find(|&(_, word)| word != 0)?;
    Some(64 * place + word.trailing_zeros() as usize)
}

#[inline]
pub(super) fn least_in(set: &[u64]) -> Option<usize> {
    least(set.iter().copied())
}

#[inline]
pub(super) fn least_in_both(set: &[u64], other: &[u64]) -> Option<usize> {
    least(set.iter().zip(other).map(|(ours, theirs)| ours & theirs))
}

#[inline]
pub(super) fn least_outside(set: &[u64], other: &[u64]) -> Option<usize> {
    least(set.iter().zip(other).map(|(ours, theirs)| ours & !theirs))
}

#[inline]
pub(super) fn for_each_member(set: &[u64], mut visit: impl FnMut(Element)) {
    for (place, &word) in set.iter().enumerate() {
        let mut left = word;
        while left != 0 {
            visit((64 * place) as Element + left.trailing_zeros() as Element);
            left &= left - 1;
        }
    }
}

/// Makes `set` hold the places in `products` of those that are marked.
#[inline]
pub(super) fn gather(set: &mut [u64], products: &[Element], is_marked: impl Fn(Element) -> bool) {
    for (word, products) in set.iter_mut().zip(products.chunks(64)) {
        let bits = products.iter().enumerate();
        *word = bits.fold(0, |word, (bit, &product)| word | u64::from(is_marked(product)) << bit);
    }
}

/// Sets of one width, one after another.
pub(super) struct SetList {
    words: usize,
    bits: Vec<u64>,
    memory: Reservation,
}

impl SetList {
    /// So many empty sets.
    pub fn new(count: usize, order: usize, budget: &Budget) -> Result<Self> {
        let (words, mut memory) = (words_for(order), budget.empty_reservation());
        Ok(Self { words, bits: memory.filled(count * words, 0)?, memory })
    }

    #[inline]
    pub fn get(&self, place: usize) -> &[u64] {
        &self.bits[place * self.words..][..self.words]
    }

    #[inline]
    pub fn get_mut(&mut self, place: usize) -> &mut [u64] {
        &mut self.bits[place * self.words..][..self.words]
    }

    pub fn truncate(&mut self, count: usize) {
        self.bits.truncate(count * self.words);
    }

    pub fn push(&mut self, set: &[u64]) -> Result<()> {
        self.memory.grow(&mut self.bits, self.words)?;
        self.bits.extend_from_slice(set);
        Ok(())
    }
}
