//! The larger quotient that a new heap needs, found by guessing and by repairing the least failure.

use super::counted::{CountedMonoid, Counter};
use super::monoid::{HeapList, Monoid, MoveRun};
use super::options::HeapOptions;
use super::sets::{has, words_for};
use crate::budget::Budget;
use crate::error::Result;

/// The losing positions with no copy of a new heap, with one, with two, and so on. Each layer
/// follows from the one before, so once one recurs they all do.
pub(super) struct Layers<'a> {
    /// The monoid of the earlier heaps, and then one that tells all the layers.
    first: &'a Monoid,
    refined: Option<Monoid>,
    heaps: HeapOptions,
    /// In each layer, whether each element loses.
    losing: Vec<Vec<bool>>,
    moves: &'a [Vec<MoveRun>],
    /// The most powers that a generator had before the new heap.
    powers: usize,
    /// The heaps that were counted for the layer in hand, with repeats.
    counted: Vec<u32>,
    budget: &'a Budget,
}

impl<'a> Layers<'a> {
    /// Starts from the quotient of the heaps with these moves.
    pub fn new(
        first: &'a Monoid,
        losing: &[bool],
        moves: &'a [Vec<MoveRun>],
        budget: &'a Budget,
    ) -> Result<Self> {
        let powers = first.generators().map(|heap| first.powers_of(first.heaps[heap as usize]));
        Ok(Self {
            first,
            refined: None,
            heaps: HeapOptions::new(first, moves, budget)?,
            losing: vec![losing.to_vec()],
            moves,
            powers: powers.max().unwrap_or(0),
            counted: Vec::new(),
            budget,
        })
    }

    /// The quotient and its losing elements with one more heap, unless it seems infinite.
    pub fn quotient(mut self, moves: &[MoveRun]) -> Result<Option<(Monoid, Vec<bool>)>> {
        while !self.are_too_many(self.losing.len()) && self.add(self.won_by(moves)?)? {
            let (last, earlier) = self.losing.split_last().expect("one was just added");
            if let Some(index) = earlier.iter().position(|losing| losing == last) {
                return self.closed(index).map(Some);
            }
        }
        Ok(None)
    }

    /// A monoid that tells misère values, with that of each element, unless it seems infinite.
    ///
    /// Here layer n is the losses beside one Nim heap of n. A quotient with those heaps in it
    /// would have to count their copies too, and is often infinite.
    pub fn misere_values(mut self) -> Result<Option<(Monoid, Vec<u32>)>> {
        loop {
            let value = |element| self.losing.iter().position(|losing| losing[element]);
            let values: Vec<_> = (0..self.monoid().order()).map(value).collect();
            if values.iter().all(Option::is_some) {
                let values: Vec<_> =
                    values.into_iter().flatten().map(|value| value as u32).collect();
                let counted = CountedMonoid::new(self.monoid(), &[], self.budget)?;
                let (monoid, members) = counted.reduced(values.clone())?;
                return Ok(Some((monoid, members.iter().map(|&x| values[x as usize]).collect())));
            } else if !self.add(values.iter().map(Option::is_some).collect())? {
                return Ok(None);
            }
        }
    }

    /// Whether it looks like infinity that so many copies of one heap must be counted. In a finite
    /// quotient a heap adds few powers. Less is waited for once each guess is dear.
    fn are_too_many(&self, copies: usize) -> bool {
        const LARGE: usize = 4000;
        copies > if self.monoid().order() < LARGE { 2 * self.powers + 24 } else { self.powers + 8 }
    }

    fn monoid(&self) -> &Monoid {
        self.refined.as_ref().unwrap_or(self.first)
    }

    /// Finds the next layer, in which the elements that are `won` have a move to a loss in an
    /// earlier one. Gives false if that seems to take infinitely many elements.
    fn add(&mut self, mut won: Vec<bool>) -> Result<bool> {
        self.counted.clear();
        let mut losing =
            CountedMonoid::new(self.monoid(), &[], self.budget)?.losing(self.moves, &won)?;
        while let Some(failure) =
            self.heaps.least_failure(self.monoid(), &losing, &won, self.budget)?
        {
            if failure.chunk_by(PartialEq::eq).any(|same| self.are_too_many(same.len())) {
                return Ok(false);
            }
            losing = self.repair(&failure, &mut won)?;
        }
        self.losing.push(losing);
        Ok(true)
    }

    /// The elements beside which a move in the new heap wins.
    fn won_by(&self, moves: &[MoveRun]) -> Result<Vec<bool>> {
        let (monoid, below) = (self.monoid(), &self.losing[self.losing.len() - 1]);
        let (mut options, mut won) =
            (vec![0; words_for(monoid.order())], vec![false; monoid.order()]);
        monoid.options(moves, &mut options, self.budget)?;
        for option in monoid.elements().filter(|&option| has(&options, option)) {
            self.budget.spend(won.len() as u64)?;
            let wholes = monoid.row(option).iter();
            won.iter_mut().zip(wholes).for_each(|(won, &whole)| *won |= below[usize::from(whole)]);
        }
        Ok(won)
    }

    /// Counts heaps until the failure is the least position of its element, which is then marked
    /// by its own moves. Gives the new marks.
    fn repair(&mut self, failure: &HeapList, won: &mut Vec<bool>) -> Result<Vec<bool>> {
        let (monoid, mut counters, mut chosen) = (self.monoid(), Vec::new(), Vec::new());
        let counted = loop {
            let counted = CountedMonoid::new(monoid, &counters, self.budget)?;
            let Some(heap) = counted.first_excess(failure) else { break counted };
            counters.push(self.counter(heap, failure));
            chosen.push(heap);
        };
        let losing = counted.losing(self.moves, won)?;
        let base = |element: u32| counted.digits(element)[0] as usize;
        let kinds = self.kinds();
        let labels = (0..).zip(&losing).map(|(x, &losing)| 2 * kinds[base(x)] + u32::from(losing));
        let (refined, members) = counted.reduced(labels.collect())?;
        let bases: Vec<_> = members.iter().map(|&member| base(member)).collect();
        for marks in self.losing.iter_mut().chain([won]) {
            *marks = bases.iter().map(|&base| marks[base]).collect();
        }
        self.heaps = HeapOptions::new(&refined, self.moves, self.budget)?;
        self.refined = Some(refined);
        self.counted.extend(chosen);
        Ok(members.iter().map(|&member| losing[member as usize]).collect())
    }

    /// A number for each element, which is the same where the layers so far agree.
    fn kinds(&self) -> Vec<u32> {
        let mut kinds = vec![0; self.monoid().order()];
        for losing in &self.losing {
            let (mut numbers, mut count) = (vec![None; 2 * kinds.len()], 0);
            for (kind, &losing) in kinds.iter_mut().zip(losing) {
                *kind =
                    *numbers[2 * *kind as usize + usize::from(losing)].get_or_insert_with(|| {
                        count += 1;
                        count - 1
                    });
            }
        }
        kinds
    }

    /// A count of `heap` that tells the failure from each position with fewer of it. Later heaps
    /// that have been like it so far most likely go on being so, and are counted with it.
    fn counter(&self, heap: u32, failure: &HeapList) -> Counter {
        let monoid = self.monoid();
        let own = monoid.heaps[heap as usize];
        let is_generator = monoid.least_position(own)[..] == [heap];
        let weight = |(other, &element): (u32, _)| match other <= heap {
            true => u32::from(other == heap),
            false if is_generator => {
                monoid.least_position(element).iter().filter(|&&factor| factor == heap).count()
                    as u32
            }
            false => u32::from(element == own),
        };
        let weights: Vec<u32> = (0..).zip(&monoid.heaps).map(weight).collect();
        let count: u32 = failure.iter().map(|&heap| weights[heap as usize]).sum();
        // A heap that fails again and again may have a longer period.
        let period = match self.counted.iter().filter(|&&earlier| earlier == heap).count() {
            0..4 => 2,
            4..6 => 4,
            6..12 => 12,
            _ => 120,
        };
        // The next failure often has two copies more.
        Counter { index: count + 2, period, weights }
    }

    /// The quotient with the new heap, where the last layer is that at `index` again.
    fn closed(&self, index: usize) -> Result<(Monoid, Vec<bool>)> {
        let mut weights = vec![0; self.moves.len()];
        weights.push(1);
        let period = (self.losing.len() - 1 - index) as u32;
        let counters = [Counter { index: index as u32, period, weights }];
        let counted = CountedMonoid::new(self.monoid(), &counters, self.budget)?;
        let loses = |element: u32| {
            let digits = counted.digits(element);
            self.losing[digits[1] as usize][digits[0] as usize]
        };
        let labels = (0..counted.order() as u32).map(|element| loses(element).into()).collect();
        let (monoid, members) = counted.reduced(labels)?;
        Ok((monoid, members.into_iter().map(loses).collect()))
    }
}
