//! The backstop on the search's time. Counts of work, and not this, normally end a search.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use crate::budget::Budget;

pub(super) struct Clock<'a> {
    pub budget: &'a Budget,
    deadline: Option<Duration>,
    has_rung: AtomicBool,
}

impl<'a> Clock<'a> {
    pub fn new(budget: &'a Budget, allowed: Duration) -> Self {
        Self { budget, deadline: budget.host().now().checked_add(allowed), has_rung: false.into() }
    }

    /// Whether to give up. A halted budget is reported by whoever started the search.
    pub fn is_over(&self) -> bool {
        let is_late = self.deadline.is_some_and(|deadline| self.budget.host().now() >= deadline);
        self.has_rung.fetch_or(is_late, Relaxed);
        is_late || self.budget.check().is_err()
    }

    /// Records that some work was left undone for lack of time or memory.
    pub fn ring(&self) {
        self.has_rung.store(true, Relaxed);
    }

    pub fn has_rung(&self) -> bool {
        self.has_rung.load(Relaxed)
    }
}
