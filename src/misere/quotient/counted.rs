//! A monoid times cyclic monoids that count some heaps, and its reduction.

use std::cmp::Ordering;

use super::monoid::{Element, HeapList, LeastPosition, Monoid, MoveRun, least_position, left_by};
use crate::budget::{Budget, Reservation};
use crate::error::{Error, Limit, Result};

/// The table of products then takes 512 MiB.
const MOST_ELEMENTS: usize = 1 << 14;

const ABSENT: u32 = u32::MAX;

/// Counts 0, 1, 2, ..., and after `index + period - 1` goes back to `index`.
#[derive(Clone)]
pub(super) struct Counter {
    pub index: u32,
    pub period: u32,
    /// What each heap adds.
    pub weights: Vec<u32>,
}

impl Counter {
    fn size(&self) -> u32 {
        self.index + self.period
    }

    #[inline]
    fn wrapped(&self, count: u32) -> u32 {
        if count < self.size() { count } else { self.index + (count - self.index) % self.period }
    }
}

/// What the heaps generate in the product. Elements are numbered as in a [`Monoid`].
pub(super) struct CountedMonoid<'a> {
    base: &'a Monoid,
    counters: &'a [Counter],
    /// For each element, its element of `base`, and then its count on each counter.
    digits: Vec<u32>,
    /// The element with the digits that make each number, if there is one.
    numbered: Vec<u32>,
    least: Vec<LeastPosition>,
    heaps: Vec<u32>,
    budget: &'a Budget,
    memory: Reservation,
}

impl<'a> CountedMonoid<'a> {
    /// A heap that the counters have, and `base` has not, is its identity there.
    pub fn new(base: &'a Monoid, counters: &'a [Counter], budget: &'a Budget) -> Result<Self> {
        let mut memory = budget.empty_reservation();
        let sizes = counters.iter().map(|counter| counter.size() as usize);
        let size = sizes.fold(base.order(), usize::saturating_mul);
        budget.spend(size as u64 / 4)?;
        let numbered = memory.filled(size, ABSENT)?;
        let (digits, least, heaps) = (Vec::new(), Vec::new(), Vec::new());
        let mut this = Self { base, counters, digits, numbered, least, heaps, budget, memory };
        let mut digits = vec![0; 1 + counters.len()];
        this.intern(&digits, LeastPosition { heap: 0, rest: 0 })?;
        for heap in 0..counters.first().map_or(base.heaps.len(), |first| first.weights.len()) {
            digits.clear();
            digits.push(base.heaps.get(heap).map_or(0, |&element| element.into()));
            digits.extend(counters.iter().map(|counter| counter.wrapped(counter.weights[heap])));
            let (old, heap) = (this.order(), heap as u32);
            let element = this.intern(&digits, LeastPosition { heap, rest: 0 })?;
            this.heaps.push(element);
            let mut rest = 1;
            while this.order() > old && rest < this.order() as u32 {
                budget.check()?;
                digits.clear();
                digits.extend(this.digits_of_product(rest, element));
                this.intern(&digits, LeastPosition { heap, rest })?;
                rest += 1;
            }
        }
        Ok(this)
    }

    pub fn order(&self) -> usize {
        self.least.len()
    }

    /// Its element of the base, and then its counts.
    #[inline]
    pub fn digits(&self, element: u32) -> &[u32] {
        let width = 1 + self.counters.len();
        &self.digits[element as usize * width..][..width]
    }

    #[inline]
    fn digits_of_product(&self, a: u32, b: u32) -> impl Iterator<Item = u32> {
        let (a, b) = (self.digits(a), self.digits(b));
        let counts = self.counters.iter().zip(a[1..].iter().zip(&b[1..]));
        std::iter::once(self.base.times(a[0] as Element, b[0] as Element).into())
            .chain(counts.map(|(counter, (a, b))| counter.wrapped(a + b)))
    }

    #[inline]
    fn number(&self, mut digits: impl Iterator<Item = u32>) -> usize {
        let first = digits.next().unwrap_or(0) as usize;
        digits.zip(self.counters).fold(first, |number, (digit, counter)| {
            number * counter.size() as usize + digit as usize
        })
    }

    fn intern(&mut self, digits: &[u32], least: LeastPosition) -> Result<u32> {
        let number = self.number(digits.iter().copied());
        if self.numbered[number] == ABSENT {
            self.memory.grow(&mut self.least, 1)?;
            self.memory.grow(&mut self.digits, digits.len())?;
            self.numbered[number] = self.order() as u32;
            self.least.push(least);
            self.digits.extend_from_slice(digits);
        }
        Ok(self.numbered[number])
    }

    #[inline]
    fn times(&self, a: u32, b: u32) -> u32 {
        let (a, b) = (self.digits(a), self.digits(b));
        let mut number = usize::from(self.base.times(a[0] as Element, b[0] as Element));
        for (counter, (a, b)) in self.counters.iter().zip(a[1..].iter().zip(&b[1..])) {
            number = number * counter.size() as usize + counter.wrapped(a + b) as usize;
        }
        self.numbered[number]
    }

    /// The largest heap of which `position` has more than the least position of its element.
    pub fn first_excess(&self, position: &HeapList) -> Option<u32> {
        let element = position.iter().fold(0, |x, &heap| self.times(x, self.heaps[heap as usize]));
        let least = least_position(&self.least, element as usize);
        let differs = |(place, heap): &(usize, &u32)| least.get(*place) != Some(heap);
        position.iter().enumerate().find(differs).map(|(_, &heap)| heap)
    }

    /// Marks an element as losing if its least position is not won already, and has no move to an
    /// element that is marked. `is_won` goes by the element of the base.
    pub fn losing(&self, moves: &[Vec<MoveRun>], is_won: &[bool]) -> Result<Vec<bool>> {
        let mut options: Vec<Vec<u32>> = vec![Vec::new(); self.heaps.len()];
        let mut losing = Vec::with_capacity(self.order());
        for (element, least) in self.least.iter().enumerate() {
            if element > 0 && least.rest == 0 {
                options[least.heap as usize] = self.options(&moves[least.heap as usize])?;
            }
            let mut has_win = is_won[self.digits(element as u32)[0] as usize];
            // `larger` is the product of the heaps that have been passed.
            let (mut at, mut larger, mut last) = (element, 0, None);
            while at != 0 && !has_win {
                let LeastPosition { heap, rest } = self.least[at];
                if last.replace(heap) != Some(heap) {
                    let (others, options) = (self.times(larger, rest), &options[heap as usize]);
                    self.budget.spend(10 + 3 * options.len() as u64)?;
                    has_win = options.iter().any(|&left| losing[self.times(others, left) as usize]);
                }
                (at, larger) = (rest as usize, self.times(larger, self.heaps[heap as usize]));
            }
            losing.push(!has_win);
        }
        Ok(losing)
    }

    fn options(&self, moves: &[MoveRun]) -> Result<Vec<u32>> {
        let mut options = Vec::new();
        for run in moves {
            self.budget.spend(20 * u64::from(run.length))?;
            let left = |turn| left_by(&run.parts, turn, &self.heaps, |a, b| self.times(a, b));
            options.extend((0..run.length).map(left));
        }
        options.sort_unstable();
        options.dedup();
        Ok(options)
    }

    /// Merges the elements that no factor tells apart by their labels. Also gives, for each
    /// element of the result, one that went into it.
    pub fn reduced(&self, labels: Vec<u32>) -> Result<(Monoid, Vec<u32>)> {
        let generators = self.least[1..].iter().filter(|least| least.rest == 0);
        let generators: Vec<_> = generators.map(|least| self.heaps[least.heap as usize]).collect();
        let order = self.order() as u32;
        let _memory = self.budget.reserve(4 * u64::from(order) * (generators.len() as u64 + 6))?;
        let mut actions = Vec::new();
        for &generator in &generators {
            self.budget.spend(4 * u64::from(order))?;
            actions.push((0..order).map(|x| self.times(x, generator)).collect::<Vec<_>>());
        }
        let classes = coarsest_congruence(labels, &actions, self.budget)?;
        let mut members = Vec::new();
        for (element, &class) in (0..).zip(&classes) {
            members.extend((class as usize == members.len()).then_some(element));
        }
        if members.len() > MOST_ELEMENTS {
            let message =
                format!("the next guess at the quotient has over {MOST_ELEMENTS} elements");
            return Err(
                Error::limit(Limit::Size, message).with_note("the quotient may be infinite")
            );
        }
        let class_of = |element: u32| classes[element as usize];
        let least = members.iter().map(|&member| self.least[member as usize]);
        let least = least.map(|least| LeastPosition { rest: class_of(least.rest), ..least });
        let heaps = self.heaps.iter().map(|&element| class_of(element) as Element).collect();
        let by_generator = |heap: u32| {
            let product = |&member| class_of(self.times(member, self.heaps[heap as usize]));
            members.iter().map(|member| product(member) as Element).collect()
        };
        Ok((Monoid::new(least.collect(), heaps, &by_generator, self.budget)?, members))
    }
}

/// Splits the classes until each action keeps to them, and numbers them in order of appearance.
fn coarsest_congruence(
    mut classes: Vec<u32>,
    actions: &[Vec<u32>],
    budget: &Budget,
) -> Result<Vec<u32>> {
    let shift = 63 - classes.len().next_power_of_two().ilog2();
    // Each slot holds the first element with a pair of classes.
    let mut slots = vec![ABSENT; 1 << (64 - shift)];
    let (mut pairs, mut count, mut calm) = (Vec::with_capacity(classes.len()), 0, 0);
    for action in actions.iter().cycle() {
        budget.spend(5 * classes.len() as u64)?;
        pairs.clear();
        let pair =
            |(&own, &to): (&u32, &u32)| u64::from(own) << 32 | u64::from(classes[to as usize]);
        pairs.extend(classes.iter().zip(action).map(pair));
        slots.fill(ABSENT);
        let before = std::mem::take(&mut count);
        for (element, &pair) in pairs.iter().enumerate() {
            let mut slot =
                ((pair ^ pair >> 23).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> shift) as usize;
            while slots[slot] != ABSENT && pairs[slots[slot] as usize] != pair {
                slot = (slot + 1) & (slots.len() - 1);
            }
            if slots[slot] == ABSENT {
                (slots[slot], classes[element]) = (element as u32, count);
                count += 1;
            } else {
                classes[element] = classes[slots[slot] as usize];
            }
        }
        match count.cmp(&before) {
            Ordering::Equal if calm + 1 == actions.len() => return Ok(classes),
            Ordering::Equal => calm += 1,
            _ => calm = 0,
        }
    }
    Ok(vec![0])
}
