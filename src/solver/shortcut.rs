//! Misère sums that are too large to play through may still have a small quotient.

use super::choice::{Plugins, Route, Used};
use crate::budget::{Budget, STEPS_PER_SECOND};
use crate::engine::{Compound, Forms};
use crate::error::{ErrorKind, Result};
use crate::misere::{FormQuotient, Growth};

/// A question that an engine answers in this many steps never meets a quotient.
const SMALL_QUESTION: u64 = 5_000_000;

pub(super) enum Shortcut {
    /// Every question so far has been small.
    NotNeeded,
    Open(Box<FormQuotient>),
    /// The quotient was too large, or only an engine may answer.
    Closed,
}

/// A question about a sum, and the two ways to its answer.
pub(super) struct SumQuestion<'a, T> {
    pub forms: &'a Forms,
    pub sum: &'a Compound,
    pub by_engine: &'a mut dyn FnMut(&mut Used) -> Result<T>,
    pub by_quotient: &'a dyn Fn(&mut FormQuotient) -> Result<Option<T>>,
}

impl Shortcut {
    pub fn new(route: &Route) -> Self {
        if route.plugins == Plugins::Any { Self::NotNeeded } else { Self::Closed }
    }

    pub fn answer<T>(
        &mut self,
        question: SumQuestion<T>,
        budget: &Budget,
        used: &mut Used,
    ) -> Result<T> {
        let SumQuestion { forms, sum, by_engine, by_quotient } = question;
        if let Self::NotNeeded = self {
            match within(SMALL_QUESTION, budget, || by_engine(used).map(Some))? {
                Some(answer) => return Ok(answer),
                None => *self = Self::Open(FormQuotient::new(budget).into()),
            }
        }
        if let Self::Open(quotient) = self {
            let attempt = || match quotient.add(forms, sum)? {
                Growth::Finite => by_quotient(quotient),
                _ => Ok(None),
            };
            if let Some(answer) = within(fair_steps(forms, sum), budget, attempt)? {
                used.note("quotient");
                return Ok(answer);
            }
            *self = Self::Closed;
        }
        by_engine(used)
    }
}

/// `None` if the work reaches a limit that leaves the budget running.
fn within<T>(
    steps: u64,
    budget: &Budget,
    work: impl FnOnce() -> Result<Option<T>>,
) -> Result<Option<T>> {
    match budget.briefly(steps, work) {
        Err(error) if matches!(error.kind(), ErrorKind::Limit(_)) => budget.check().map(|()| None),
        answer => answer,
    }
}

/// About what the forms have cost, and a small share of what an engine would spend on the sum.
fn fair_steps(forms: &Forms, sum: &Compound) -> u64 {
    let multisets = |(form, copies): (u32, u32)| {
        let (kinds, copies) = (f64::from(form) + 1.0, copies.min(1000));
        (1..=copies).map(f64::from).map(move |copy| (kinds + copy) / copy)
    };
    let positions = sum.parts().flat_map(multisets).product::<f64>() as u64;
    SMALL_QUESTION / 2 + 400 * forms.option_count() + positions.min(2 * STEPS_PER_SECOND)
}
