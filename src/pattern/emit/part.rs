//! A law with what its code needs: where it holds, and how far its numbers reach.

use itertools::Itertools;

use super::Language;
use super::reach::{self, Reach};
use crate::error::{Error, Limit, Result};
use crate::pattern::detectors::recurrence;
use crate::pattern::formula::{ArgKind, AxisRange, Expr, Op};
use crate::pattern::periods::MOST_TABULATED;
use crate::pattern::spacing::lower_bound;
use crate::pattern::variable::Variable;
use crate::pattern::{Claim, Kind, Law, Status};

pub(super) struct Part<'a> {
    pub law: &'a Law,
    pub claim: &'a Claim,
    pub formula: &'a Expr,
    pub reach: Reach,
}

impl<'a> Part<'a> {
    pub fn of(law: &'a Law, language: Language) -> Result<Self> {
        let claim @ Claim { scope, status, .. } = &law.claim;
        if claim.subject.is_text() {
            let message = format!("code gives numbers, and {} is text", claim.subject.name());
            return Err(Error::bad_input(message).with_note(&law.sentence));
        }
        let Some(formula) = claim.formula() else {
            let message = format!("the law takes over {MOST_TABULATED} values, too many for code");
            return Err(Error::limit(Limit::Size, message).with_note(&law.sentence));
        };
        // Cells beyond the table are tried only where its holes are no positions.
        if scope.spacing.has_hole() && matches!(status, Status::Conjecture { fresh: 0, .. }) {
            return Err(Error::bad_input("code could not tell which positions the law is for")
                .with_note(format!("it is only for {}", claim.conditions().join(", ")))
                .with_note("give a table without gaps"));
        }
        let reach = reach::of(formula, law.kind, &scope.domains);
        if reach.exact == 0 && language != Language::Python {
            let message =
                "the law may pass 128 bits on small positions, so its code must be Python";
            return Err(Error::limit(Limit::Size, message).with_note(&law.sentence));
        }
        let mut part = Self { law, claim, formula, reach };
        // The sum that is compared with the constant must not overflow.
        let has_lists = scope.domains.iter().any(|domain| domain.lengths.is_some());
        part.reach.is_wide |= has_lists && part.untested_constant() > Some(1 << 32);
        Ok(part)
    }

    /// The axis along which the code computes every value, if the law is a recurrence.
    pub fn running_axis(&self) -> Option<usize> {
        recurrence::axis_of(self.formula).filter(|_| self.law.kind == Kind::Recurrence)
    }

    fn untested_constant(&self) -> Option<i64> {
        match self.claim.status {
            Status::Conjecture { untested_constant, .. } => untested_constant,
            _ => None,
        }
    }

    /// What the arguments must pass, and the limit of the reach if the tests hold them to it.
    pub fn tests(&self, axes: &[Variable], language: Language) -> (Vec<Expr>, Option<i64>) {
        let (limit, constant) = (10i64.pow(self.reach.exact), self.untested_constant());
        let most = |axis: usize| {
            // Python's integers do not overflow.
            let is_limited = language != Language::Python || self.running_axis() == Some(axis);
            let untested =
                constant.map(|constant| self.claim.scope.tried[axis].high.max(constant - 1));
            untested.into_iter().chain(is_limited.then_some(limit)).min()
        };
        let mut tests = self.claim.scope.tests(axes, most);
        let lists = self.claim.scope.domains.iter().positions(|domain| domain.lengths.is_some());
        let total = |axis: usize| match self.claim.scope.domains[axis].kind {
            kind if axes[axis].is_unbounded() => Op::Sum.of(kind.items_of(axis)),
            kind => kind.length_of(axis),
        };
        tests.extend(
            lists
                .cartesian_product(constant)
                .map(|(axis, constant)| Op::Le.of2(total(axis), constant)),
        );
        let is_limited =
            (0..axes.len()).any(|axis| axes[axis].is_unbounded() && most(axis) == Some(limit));
        (tests, is_limited.then_some(limit))
    }

    /// Its status, its sentence and its domain.
    pub fn notes(&self, axes: &[Variable]) -> [String; 3] {
        let numeric =
            axes.iter().zip(&self.claim.scope.domains).filter(|(axis, _)| axis.is_unbounded());
        let lows = numeric.map(|(axis, domain)| lower_bound(axis, domain));
        let untested = self.untested_constant().map(|constant| format!("numbers below {constant}"));
        let conditions = lows.chain(self.claim.conditions()).chain(untested);
        let reach = match self.reach {
            _ if !axes.iter().any(Variable::is_unbounded) => String::new(),
            Reach { quick: reach::FULL, .. } => {
                format!(" Quick and free of overflow up to 10^{}.", reach::FULL)
            }
            Reach { exact, quick, .. } if quick < exact => {
                format!(" Free of overflow up to 10^{exact}, but quick only up to 10^{quick}.")
            }
            Reach { quick, .. } => format!(" Quick and free of overflow only up to 10^{quick}."),
        };
        let layout = |(axis, domain): (&Variable, &AxisRange)| match domain.kind {
            ArgKind::Graph => {
                Some(format!(" {axis}[v] lists the neighbours of v, from vertex 0 on."))
            }
            kind => kind.is_grid().then(|| format!(" {axis} is a list of rows.")),
        };
        let reach = reach + &axes.iter().zip(&self.claim.scope.domains).filter_map(layout).join("");
        [
            format!("Status of {}: {}.", self.claim.subject.in_claims(), self.claim.status),
            self.law.sentence.clone(),
            match conditions.unique().join(", ") {
                scope if scope.is_empty() => format!("For all positions.{reach}"),
                scope => format!("For positions with {scope}.{reach}"),
            },
        ]
    }
}
