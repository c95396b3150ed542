//! A claim that the finder made, with its kind and its sentence.

use serde_json::json;

use super::{Claim, Status};
use crate::text::json_integer;

/// The family that a law belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// The values repeat.
    Periodic,
    /// They repeat with a constant rise in each period.
    ArithmeticPeriodic,
    /// Each residue class has a polynomial.
    Residues,
    /// They repeat along every axis of several.
    Lattice,
    /// A value follows from one at a fraction of its index.
    SelfSimilar,
    /// A value follows from the few before it.
    Recurrence,
    /// Runs of equal values grow in a regular way.
    Runs,
    /// The losing positions are the terms of a recurrence or a polynomial.
    Sequence,
    /// Floors of the multiples of a quadratic irrational.
    Beatty,
    /// A fold over a list, a word, a grid, a graph or several heaps.
    Fold,
    /// A small expression, perhaps with cases.
    Expression,
    /// An automaton on the digits of the axes, which the prover has found.
    Automaton,
}

impl Kind {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Periodic => "periodic",
            Self::ArithmeticPeriodic => "arithmetic-periodic",
            Self::Residues => "residues",
            Self::Lattice => "lattice",
            Self::SelfSimilar => "self-similar",
            Self::Recurrence => "recurrence",
            Self::Runs => "runs",
            Self::Sequence => "sequence",
            Self::Beatty => "beatty",
            Self::Fold => "fold",
            Self::Expression => "expression",
            Self::Automaton => "automaton",
        }
    }
}

/// A repetition: `value(n + period) == value(n) + saltus` for every `n >= preperiod`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Periodicity {
    /// The least period.
    pub period: u64,
    /// The first index of the periodic part.
    pub preperiod: i64,
    /// The rise in each period.
    pub saltus: i64,
}

/// A rule that gives a table's values, or tells its losing positions.
#[derive(Clone, Debug)]
pub struct Law {
    pub(super) claim: Claim,
    pub(super) kind: Kind,
    pub(super) periodicity: Option<Periodicity>,
    pub(super) sentence: String,
    pub(super) exceptions: usize,
    pub(super) bits: f64,
}

impl Law {
    /// Its family.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Whether it is proved, or how it was tested.
    pub fn status(&self) -> &Status {
        &self.claim.status
    }

    /// Its period, if it is periodic or arithmetic-periodic along one axis.
    pub fn periodicity(&self) -> Option<Periodicity> {
        self.periodicity
    }

    /// The law in a sentence.
    pub fn sentence(&self) -> &str {
        &self.sentence
    }

    /// What it says, of which positions, and on what grounds.
    pub fn claim(&self) -> &Claim {
        &self.claim
    }

    pub(super) fn to_json(&self) -> serde_json::Value {
        let (status, grounds) = match self.status() {
            Status::Proved { theorem, cells } => {
                ("proved", json!({"theorem": theorem, "fitted": cells}))
            }
            Status::Conjecture { fitted, predicted, fresh, untested_constant } => (
                "conjecture",
                json!({
                    "fitted": fitted,
                    "predicted": predicted,
                    "fresh": fresh,
                    "untested_constant": untested_constant.map(json_integer),
                }),
            ),
            Status::Refuted { .. } => ("refuted", json!({})),
        };
        let claim = &self.claim;
        let mut object = json!({"kind": self.kind.name(), "status": status, "claim": claim.can_be_checked().then(|| claim.to_string())});
        let period = self.periodicity.map(|Periodicity { period, preperiod, saltus }| {
            let [preperiod, saltus] = [preperiod, saltus].map(json_integer);
            json!({"period": json_integer(period), "preperiod": preperiod, "saltus": saltus})
        });
        let about = json!({
            "subject": claim.subject.in_claims(),
            "whole": claim.is_whole(),
            "far_positions": claim.scope.agreements,
            "conditions": claim.conditions(),
            "exceptions": self.exceptions,
            "sentence": self.sentence,
        });
        for part in period.iter().chain([&grounds, &about]) {
            for (key, value) in part.as_object().into_iter().flatten() {
                object[key] = value.clone();
            }
        }
        object
    }
}
