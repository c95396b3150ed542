//! The steps that a search may still take. Counting them, and not seconds, makes it end at the same
//! point on every machine.

use std::cell::Cell;

use crate::budget::Budget;

/// It is not `Sync`, since the order of charges from several threads would differ between runs.
pub(super) struct Meter<'a> {
    pub budget: &'a Budget,
    allowed: u64,
    spent: Cell<u64>,
    is_cut_short: Cell<bool>,
}

impl<'a> Meter<'a> {
    pub fn new(budget: &'a Budget, allowed: u64) -> Self {
        Self { budget, allowed, spent: 0.into(), is_cut_short: false.into() }
    }

    pub fn left(&self) -> u64 {
        self.allowed.saturating_sub(self.spent.get())
    }

    pub fn charge(&self, steps: u64) {
        self.spent.set(self.spent.get().saturating_add(steps));
    }

    /// Takes on the charges of a meter that was given a share of this one's steps.
    pub fn absorb(&self, share: &Meter) {
        self.charge(share.spent.get());
        self.is_cut_short.set(self.is_cut_short() || share.is_cut_short());
    }

    /// Whether to give up. A halted budget is reported by whoever started the search.
    pub fn is_spent(&self) -> bool {
        if self.left() == 0 {
            self.cut_short();
        }
        self.left() == 0 || self.budget.check().is_err()
    }

    /// Records that some work was left undone for lack of steps or memory.
    pub fn cut_short(&self) {
        self.is_cut_short.set(true);
    }

    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short.get()
    }
}
