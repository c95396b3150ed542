//! Conway's canonical forms: two positions have the same one exactly if either can stand for the
//! other in every misère sum.

use std::borrow::Cow;
use std::cmp::Reverse;

use itertools::Itertools;

use crate::budget::{Budget, Reservation};
use crate::engine::Interner;
use crate::error::Result;
use crate::ordering::Ordered;
use crate::text::counted;

/// A form's text can be exponentially long, and is shortened past this many characters.
const LONGEST_TEXT: u32 = 500;

/// The form with no options, which is the first to be numbered.
const ZERO: u32 = 0;

/// What follows from a form's options.
#[derive(Clone, Copy)]
struct FormFacts {
    birthday: u32,
    is_win: bool,
    is_nim_heap: bool,
    text_length: u32,
    /// It does not depend on how the forms are numbered.
    digest: u64,
}

/// The canonical forms met so far. Each has a higher number than its options.
pub(crate) struct CanonicalForms {
    /// In ascending order.
    options: Interner<Vec<u32>>,
    facts: Vec<FormFacts>,
    pairs: Interner<(u32, u32)>,
    /// The sum of each of the pairs.
    sums: Vec<u32>,
    budget: Budget,
    memory: Reservation,
}

impl CanonicalForms {
    pub fn new(budget: &Budget) -> Self {
        Self {
            options: Interner::new(budget),
            facts: Vec::new(),
            pairs: Interner::new(budget),
            sums: Vec::new(),
            budget: budget.clone(),
            memory: budget.empty_reservation(),
        }
    }

    pub fn birthday(&self, form: u32) -> u32 {
        self.facts[form as usize].birthday
    }

    /// The form of a position whose options have these forms.
    pub fn position(&mut self, mut options: Vec<u32>) -> Result<u32> {
        options.sort_unstable();
        options.dedup();
        if let Some(form) = self.options.find(&options).or_else(|| self.simpler(&options)) {
            return Ok(form);
        }
        let facts = self.facts_of(&options);
        self.memory.grow(&mut self.facts, 1)?;
        options.shrink_to_fit();
        let bytes = size_of_val(&options[..]);
        let form = self.options.add(options, bytes)?;
        self.facts.push(facts);
        Ok(form)
    }

    /// A form that has some of these options, and to which each of the others can move.
    fn simpler(&self, options: &[u32]) -> Option<u32> {
        // Its own options come before it and the others after it, so the last is one of those.
        self.options.get(*options.last()?).iter().copied().find(|&form| {
            let own = self.options.get(form);
            let leads_back = |&other: &u32| self.options.get(other).binary_search(&form).is_ok();
            options.strip_prefix(&own[..]).is_some_and(|others| others.iter().all(leads_back))
                && (form != ZERO || self.has_loss(options))
        })
    }

    fn has_loss(&self, options: &[u32]) -> bool {
        options.iter().any(|&option| !self.facts[option as usize].is_win)
    }

    fn facts_of(&self, options: &[u32]) -> FormFacts {
        let theirs = || options.iter().map(|&option| self.facts[option as usize]);
        let birthday = theirs().map(|facts| facts.birthday + 1).max().unwrap_or(0);
        let is_nim_heap =
            birthday as usize == options.len() && theirs().all(|facts| facts.is_nim_heap);
        let text_length = match is_nim_heap {
            true => birthday.checked_ilog10().map_or(1, |digits| digits + 2),
            false => theirs().fold(1u32, |sum, facts| sum.saturating_add(facts.text_length) + 1),
        };
        FormFacts {
            birthday,
            is_win: options.is_empty() || self.has_loss(options),
            is_nim_heap,
            text_length: text_length.min(LONGEST_TEXT + 1),
            digest: scrambled(theirs().fold(1, |sum, facts| sum.wrapping_add(facts.digest))),
        }
    }

    /// The form of a sum of forms, each with its number of copies.
    pub fn split(&mut self, parts: impl Iterator<Item = (u32, u64)>) -> Result<u32> {
        let mut sum = self.position(Vec::new())?;
        for (form, copies) in parts {
            // Only the Nim heaps of 0 and 1 are born by day 1, and two of either cancel.
            for _ in 0..if self.birthday(form) <= 1 { copies % 2 } else { copies } {
                sum = self.add(sum, form)?;
            }
        }
        Ok(sum)
    }

    fn known_sum(&self, (a, b): (u32, u32)) -> Option<u32> {
        match (a.min(b), a.max(b)) {
            (ZERO, other) => Some(other),
            pair => self.pairs.find(&pair).map(|place| self.sums[place as usize]),
        }
    }

    fn add(&mut self, a: u32, b: u32) -> Result<u32> {
        const STEPS_PER_OPTION: u64 = 30;
        let (mut waiting, mut last) = (vec![(a, b)], ZERO);
        let mut memory = self.budget.empty_reservation();
        while let Some(&(a, b)) = waiting.last() {
            self.budget.check()?;
            if let Some(sum) = self.known_sum((a, b)) {
                last = sum;
                waiting.pop();
                continue;
            }
            let (first, second) = (self.options.get(a), self.options.get(b));
            let (height, count) = (waiting.len(), first.len() + second.len());
            self.budget.spend(STEPS_PER_OPTION * count as u64)?;
            memory.grow(&mut waiting, count)?;
            let mut options = Vec::with_capacity(count);
            for pair in first.iter().map(|&a| (a, b)).chain(second.iter().map(|&b| (a, b))) {
                match self.known_sum(pair) {
                    Some(sum) => options.push(sum),
                    None => waiting.push(pair),
                }
            }
            if waiting.len() == height {
                let sum = self.position(options)?;
                self.memory.grow(&mut self.sums, 1)?;
                self.pairs.intern(Cow::Owned((a.min(b), a.max(b))), |_| 0)?;
                self.sums.push(sum);
            }
        }
        Ok(last)
    }

    /// `*3` for a Nim heap, and else the options in braces, the latest born first.
    pub fn text(&self, form: u32) -> String {
        let FormFacts { birthday, is_nim_heap, text_length, digest, .. } =
            self.facts[form as usize];
        let options = self.options.get(form);
        if form == ZERO {
            return "0".into();
        } else if is_nim_heap {
            return format!("*{birthday}");
        } else if text_length > LONGEST_TEXT {
            return format!(
                "{{{}; day {birthday}; #{digest:016x}}}",
                counted(options.len(), "option")
            );
        }
        let rank = |&&option: &&u32| {
            let facts = self.facts[option as usize];
            (Reverse(facts.birthday), facts.is_nim_heap, facts.digest)
        };
        format!(
            "{{{}}}",
            options.iter().ordered_by(rank).map(|&option| self.text(option)).join(",")
        )
    }
}

fn scrambled(word: u64) -> u64 {
    (0..3)
        .fold(word, |word, _| (word ^ word >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ word >> 29)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Conway, *On Numbers and Games*, chapter 12.
    #[test]
    fn one_two_three_five_and_twenty_two_forms_are_born_by_days_0_to_4() {
        let (mut forms, mut born) = (CanonicalForms::new(&Budget::new()), Vec::new());
        let counts = [0, 1, 2, 3, 4].map(|day| {
            let next = born.iter().copied().powerset().map(|set| forms.position(set).unwrap());
            born = next.unique().collect_vec();
            assert_eq!(born.iter().map(|&form| forms.birthday(form)).max(), Some(day));
            assert!(born.iter().map(|&form| forms.text(form)).all_unique());
            born.len()
        });
        assert_eq!(counts, [1, 2, 3, 5, 22]);
    }

    #[test]
    fn heaps_of_1_cancel_and_heaps_of_2_do_not() {
        let mut forms = CanonicalForms::new(&Budget::new());
        let heaps = [0, 1, 2].map(|size| forms.position((0..size).collect()).unwrap());
        let sums = [[1, 1], [1, 2], [2, 2]].map(|[a, b]| forms.add(heaps[a], heaps[b]).unwrap());
        assert_eq!(sums.map(|sum| forms.text(sum)), ["0", "*3", "{*3,*2}"]);
    }
}
