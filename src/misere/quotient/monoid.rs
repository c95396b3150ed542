//! A finite commutative monoid with an element for each heap.
//!
//! Positions are ordered by their count of the last heap, then of the one before, and so on, which
//! puts options first. Elements are numbered in the order of their least positions. So those that
//! the first heaps generate come first.

use std::ops::Range;

use smallvec::SmallVec;

use super::sets::put;
use crate::budget::{Budget, Reservation};
use crate::error::Result;

pub(crate) type Element = u16;

pub(crate) const IDENTITY: Element = 0;

/// The heaps of a position, in descending order and with repeats. Lists compare as positions do.
pub(super) type HeapList = SmallVec<[u32; 12]>;

/// Moves of a heap that differ by a step.
#[derive(Clone, Debug)]
pub(crate) struct MoveRun {
    pub length: u32,
    pub parts: SmallVec<[RunPart; 2]>,
}

/// Move `i` of a run leaves `copies` of the heap `first + i * slope`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RunPart {
    pub first: u32,
    pub slope: i32,
    pub copies: u32,
}

impl RunPart {
    #[inline]
    fn heap(self, turn: u32) -> usize {
        self.first.wrapping_add_signed(self.slope.wrapping_mul(turn as i32)) as usize
    }
}

/// An element's least position is that of `rest` with one more `heap`, which is its largest.
#[derive(Clone, Copy)]
pub(super) struct LeastPosition {
    pub heap: u32,
    pub rest: u32,
}

/// The least position of an element, where `least` has one for each.
pub(super) fn least_position(least: &[LeastPosition], mut element: usize) -> HeapList {
    let mut heaps = HeapList::new();
    while element != 0 {
        heaps.push(least[element].heap);
        element = least[element].rest as usize;
    }
    heaps
}

/// `element` times itself, by squaring.
#[inline]
fn power<T: Copy + Default>(element: T, copies: u64, times: impl Fn(T, T) -> T) -> T {
    let bits = (0..copies.checked_ilog2().unwrap_or(0)).rev();
    let first = if copies == 0 { T::default() } else { element };
    bits.fold(first, |so_far, bit| match times(so_far, so_far) {
        square if copies >> bit & 1 == 1 => times(square, element),
        square => square,
    })
}

pub(crate) struct Monoid {
    products: Vec<Element>,
    pub(super) least: Vec<LeastPosition>,
    /// The element of each heap.
    pub(super) heaps: Vec<Element>,
    pub(super) memory: Reservation,
}

impl Monoid {
    /// The monoid of no heaps.
    pub(super) fn trivial(budget: &Budget) -> Self {
        let (least, memory) =
            (vec![LeastPosition { heap: 0, rest: 0 }], budget.empty_reservation());
        Self { products: vec![IDENTITY], least, heaps: Vec::new(), memory }
    }

    /// `by_generator` gives the product of each element with a heap that is in a least position.
    pub(super) fn new(
        least: Vec<LeastPosition>,
        heaps: Vec<Element>,
        by_generator: &dyn Fn(u32) -> Vec<Element>,
        budget: &Budget,
    ) -> Result<Self> {
        let order = least.len();
        let mut memory =
            budget.reserve((size_of_val(&least[..]) + size_of_val(&heaps[..])) as u64)?;
        let mut products = memory.filled(order * order, IDENTITY)?;
        products[..order].iter_mut().zip(0..).for_each(|(product, element)| *product = element);
        let mut action = (None, Vec::new());
        for (element, &LeastPosition { heap, rest }) in least.iter().enumerate().skip(1) {
            budget.spend(order as u64 / 2)?;
            if action.0 != Some(heap) {
                action = (Some(heap), by_generator(heap));
            }
            let (earlier, row) = products.split_at_mut(element * order);
            for (product, &without) in
                row.iter_mut().zip(&earlier[rest as usize * order..][..order])
            {
                *product = action.1[usize::from(without)];
            }
        }
        Ok(Self { products, least, heaps, memory })
    }

    pub fn order(&self) -> usize {
        self.least.len()
    }

    pub fn elements(&self) -> Range<Element> {
        0..self.order() as Element
    }

    /// The element of each heap.
    pub fn heaps(&self) -> &[Element] {
        &self.heaps
    }

    /// The product of each element with this one.
    #[inline]
    pub(super) fn row(&self, element: Element) -> &[Element] {
        &self.products[usize::from(element) * self.order()..][..self.order()]
    }

    #[inline]
    pub fn times(&self, a: Element, b: Element) -> Element {
        self.products[usize::from(a) * self.order() + usize::from(b)]
    }

    pub fn power(&self, element: Element, copies: u64) -> Element {
        power(element, copies, |a, b| self.times(a, b))
    }

    /// How many different powers an element has, the identity among them.
    pub(super) fn powers_of(&self, element: Element) -> usize {
        let (mut seen, mut last) = (vec![false; self.order()], IDENTITY);
        let is_new = |_: &usize| {
            let is_new = !std::mem::replace(&mut seen[usize::from(last)], true);
            last = self.times(last, element);
            is_new
        };
        (0..).take_while(is_new).count()
    }

    /// The heaps whose elements are no products of those of earlier heaps.
    pub fn generators(&self) -> impl Iterator<Item = u32> {
        self.least[1..].iter().filter(|least| least.rest == 0).map(|least| least.heap)
    }

    /// How many elements the heaps up to this one generate.
    pub(super) fn generated_by(&self, heap: u32) -> usize {
        1 + self.least[1..].partition_point(|least| least.heap <= heap)
    }

    pub(super) fn least_position(&self, element: Element) -> HeapList {
        least_position(&self.least, element.into())
    }

    /// Adds the elements of what these moves leave to `set`.
    pub(super) fn options(
        &self,
        moves: &[MoveRun],
        set: &mut [u64],
        budget: &Budget,
    ) -> Result<()> {
        for &MoveRun { length, ref parts } in moves {
            budget.spend(4 + u64::from(length))?;
            match parts[..] {
                [
                    rising @ RunPart { slope: 1, copies: 1, .. },
                    falling @ RunPart { slope: -1, copies: 1, .. },
                ] if length > 64 => {
                    let firsts = &self.heaps[rising.heap(0)..=rising.heap(length - 1)];
                    let seconds = &self.heaps[falling.heap(length - 1)..=falling.heap(0)];
                    // Stores to bytes do not wait for each other, as those to bits of a word do.
                    let mut is_option = vec![false; self.order()];
                    for (&a, &b) in firsts.iter().zip(seconds.iter().rev()) {
                        is_option[usize::from(self.times(a, b))] = true;
                    }
                    self.elements()
                        .filter(|&x| is_option[usize::from(x)])
                        .for_each(|x| put(set, x));
                }
                _ => (0..length).for_each(|turn| {
                    put(set, left_by(parts, turn, &self.heaps, |a, b| self.times(a, b)));
                }),
            }
        }
        Ok(())
    }
}

/// The element of what one move of a run leaves.
#[inline]
pub(super) fn left_by<T: Copy + Default>(
    parts: &[RunPart],
    turn: u32,
    heaps: &[T],
    times: impl Fn(T, T) -> T,
) -> T {
    let elements =
        parts.iter().map(|part| power(heaps[part.heap(turn)], part.copies.into(), &times));
    elements.reduce(&times).unwrap_or_default()
}
