//! The quotient of positions of any games, by way of their trees of moves.

use hashbrown::HashMap;
use smallvec::smallvec;

use super::growth::{Growth, PartialQuotient};
use super::monoid::{Element, IDENTITY, Monoid, MoveRun, RunPart};
use crate::budget::{Budget, Reservation};
use crate::engine::{Compound, Forms};
use crate::error::Result;
use crate::game::{MexSet, Nimber};
use crate::misere::genus::Genus;

/// Each form is one heap of the quotient.
pub(crate) struct FormQuotient {
    quotient: PartialQuotient,
    /// For each form that was added, its heap and its value in normal play.
    added: HashMap<u32, (u32, Nimber)>,
    /// The heap that stands for the Nim heap of 2, once a genus has needed it.
    two: Option<u32>,
    /// A monoid that tells the misère values of the heaps that it has, with those values.
    values: Option<(Monoid, Vec<u32>)>,
    budget: Budget,
    memory: Reservation,
}

impl FormQuotient {
    pub fn new(budget: &Budget) -> Self {
        Self {
            quotient: PartialQuotient::new(budget),
            added: HashMap::new(),
            two: None,
            values: None,
            budget: budget.clone(),
            memory: budget.empty_reservation(),
        }
    }

    pub fn quotient(&self) -> &PartialQuotient {
        &self.quotient
    }

    /// The heap of a form that was added.
    pub fn number(&self, form: u32) -> Option<u32> {
        self.added.get(&form).map(|&(heap, _)| heap)
    }

    /// Adds the parts of a sum, and all that can follow them.
    pub fn add(&mut self, forms: &Forms, sum: &Compound) -> Result<Growth> {
        const BYTES_PER_FORM: u64 = 48;
        for form in self.missing(forms, sum)? {
            let part = |(form, copies)| RunPart { first: self.added[&form].0, slope: 0, copies };
            let run =
                |left: &Compound| MoveRun { length: 1, parts: left.parts().map(part).collect() };
            let values: Vec<_> = forms.options(form).map(|left| self.normal_value(left)).collect();
            self.budget.spend(50 * values.len() as u64)?;
            self.memory.add(BYTES_PER_FORM)?;
            let heap = self.quotient.monoid().heaps().len() as u32;
            match self.quotient.add(forms.options(form).map(run).collect())? {
                Growth::Finite => self.added.insert(form, (heap, MexSet::default().mex(&values))),
                infinite => return Ok(infinite),
            };
        }
        Ok(Growth::Finite)
    }

    /// The forms that can be reached from a sum and have not been added, options first.
    fn missing(&self, forms: &Forms, sum: &Compound) -> Result<Vec<u32>> {
        let is_new = |form: &u32| !self.added.contains_key(form);
        let mut waiting: std::collections::BTreeSet<_> =
            sum.parts().map(|part| part.0).filter(is_new).collect();
        let mut missing = Vec::new();
        while let Some(form) = waiting.pop_last() {
            for left in forms.options(form) {
                self.budget.check()?;
                waiting.extend(left.parts().map(|part| part.0).filter(is_new));
            }
            missing.push(form);
        }
        missing.reverse();
        Ok(missing)
    }

    fn normal_value(&self, sum: &Compound) -> Nimber {
        sum.parts().filter(|part| part.1 % 2 == 1).map(|(form, _)| self.added[&form].1).sum()
    }

    /// The element of a sum, if its parts were added.
    pub fn element(&self, sum: &Compound) -> Option<Element> {
        self.element_in(self.quotient.monoid(), sum)
    }

    fn element_in(&self, monoid: &Monoid, sum: &Compound) -> Option<Element> {
        sum.parts().try_fold(IDENTITY, |so_far, (form, copies)| {
            let element = monoid.heaps()[self.number(form)? as usize];
            Some(monoid.times(so_far, monoid.power(element, copies.into())))
        })
    }

    /// The genus of a sum that was added, unless that seems to take infinitely many elements.
    pub fn genus(&mut self, sum: &Compound) -> Result<Option<Genus>> {
        let Some(two) = self.nim_heap_of_two()? else { return Ok(None) };
        let count = self.quotient.monoid().heaps().len();
        if self.values.as_ref().is_none_or(|(monoid, _)| monoid.heaps().len() < count) {
            self.values = self.quotient.misere_values()?;
        }
        let Some((monoid, values)) = &self.values else { return Ok(None) };
        let mut sums = Vec::from_iter(self.element_in(monoid, sum));
        while let Some(&last) = sums.last().filter(|_| !matches!(sums[..], [.., a, _, c] if a == c))
        {
            self.budget.check()?;
            sums.push(monoid.times(last, monoid.heaps()[two as usize]));
        }
        let exponents = sums.iter().map(|&sum| values[usize::from(sum)]).collect();
        Ok((!sums.is_empty()).then(|| Genus::new(self.normal_value(sum).0 as u32, exponents)))
    }

    fn nim_heap_of_two(&mut self) -> Result<Option<u32>> {
        if self.two.is_none() {
            let one = self.quotient.monoid().heaps().len() as u32;
            let to_nothing = MoveRun { length: 1, parts: smallvec![] };
            let to_one = MoveRun {
                length: 1,
                parts: smallvec![RunPart { first: one, slope: 0, copies: 1 }],
            };
            let are_added = self.quotient.add(vec![to_nothing.clone()])? == Growth::Finite
                && self.quotient.add(vec![to_nothing, to_one])? == Growth::Finite;
            self.two = are_added.then_some(one + 1);
        }
        Ok(self.two)
    }
}
