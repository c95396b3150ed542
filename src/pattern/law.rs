//! A law, and how far it can be trusted.

use std::fmt;

use serde_json::json;

use super::formula::{Expr, Ty};
use super::scope::Scope;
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
    /// A fold over a list or over several heaps.
    Fold,
    /// A small expression, perhaps with cases.
    Expression,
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

/// Why a law is believed. `Display` says so in a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// A theorem that covers the game makes the law true everywhere.
    #[non_exhaustive]
    Proved {
        /// The theorem's name.
        theorem: String,
        /// How many values the theorem needs.
        cells: usize,
    },
    /// The law is right wherever it was tried, and may be wrong elsewhere.
    #[non_exhaustive]
    Conjecture {
        /// The cells that the detector saw.
        fitted: usize,
        /// The other cells, all of which the law got right.
        predicted: usize,
        /// How many of those lie beyond the table.
        fresh: usize,
        /// The largest number in the rules, if no cell that was tried goes past it. The law may
        /// well change there.
        untested_constant: Option<i64>,
    },
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Proved { theorem, cells } => {
                write!(f, "proved by {theorem}, from the first {cells} values")
            }
            Self::Conjecture { fitted, predicted, fresh, untested_constant } => {
                write!(f, "conjecture: fitted on {fitted} cells, and predicted {predicted} more")?;
                if *fresh > 0 {
                    write!(f, " ({fresh} beyond the table)")?;
                }
                untested_constant.map_or(Ok(()), |constant| {
                    write!(f, ", but none past the {constant} in the rules")
                })
            }
        }
    }
}

/// A rule that gives a table's values, or tells its losing positions.
#[derive(Clone, Debug)]
pub struct Law {
    pub(super) kind: Kind,
    pub(super) status: Status,
    pub(super) periodicity: Option<Periodicity>,
    pub(super) subject: Subject,
    pub(super) sentence: String,
    pub(super) claim: String,
    /// What all its cells have in common, such as `r >= l`.
    pub(super) conditions: Vec<String>,
    pub(super) exceptions: usize,
    pub(super) bits: f64,
    pub(super) extent: Extent,
}

/// What a law speaks of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Subject {
    /// Its name in claims and in code.
    pub name: &'static str,
    pub ty: Ty,
}

impl Subject {
    pub const LOSING: Self = Self { name: "losing", ty: Ty::Bool };
}

#[derive(Clone, Debug)]
pub(super) enum Extent {
    /// A formula for every point of a scope.
    Whole(Expr, Box<Scope>),
    /// A period with more values than code should hold.
    TooLong,
    /// A law for one line of the table.
    Line,
}

impl Law {
    /// Its family.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Whether it is proved, or how it was tested.
    pub fn status(&self) -> &Status {
        &self.status
    }

    /// Its period, if it is periodic or arithmetic-periodic along one axis.
    pub fn periodicity(&self) -> Option<Periodicity> {
        self.periodicity
    }

    /// What it gives: `losing`, or the table's quantity, such as `sg`.
    pub fn subject(&self) -> &'static str {
        self.subject.name
    }

    /// Whether it covers the whole table, and not just one setting of the other axes.
    pub fn is_whole(&self) -> bool {
        !matches!(self.extent, Extent::Line)
    }

    /// The law in a sentence.
    pub fn sentence(&self) -> &str {
        &self.sentence
    }

    /// The law as an expression that is true at every cell, for `grundy check --claim`.
    pub fn claim(&self) -> &str {
        &self.claim
    }

    /// What all the cells that it was tried on have in common, such as `r >= l` or `len(xs) = 4`.
    /// It says nothing of other positions, nor of negative numbers unless this allows them.
    pub fn conditions(&self) -> &[String] {
        &self.conditions
    }

    pub(super) fn formula(&self) -> Option<&Expr> {
        if let Extent::Whole(formula, _) = &self.extent { Some(formula) } else { None }
    }

    pub(super) fn to_json(&self) -> serde_json::Value {
        let is_proved = matches!(self.status, Status::Proved { .. });
        let mut object = json!({
            "kind": self.kind.name(),
            "status": if is_proved { "proved" } else { "conjecture" },
            "claim": self.claim,
        });
        let period = self.periodicity.map(|Periodicity { period, preperiod, saltus }| {
            let [preperiod, saltus] = [preperiod, saltus].map(json_integer);
            json!({"period": json_integer(period), "preperiod": preperiod, "saltus": saltus})
        });
        let grounds = match &self.status {
            Status::Proved { theorem, cells } => json!({"theorem": theorem, "fitted": cells}),
            Status::Conjecture { fitted, predicted, fresh, untested_constant } => json!({
                "fitted": fitted,
                "predicted": predicted,
                "fresh": fresh,
                "untested_constant": untested_constant.map(json_integer),
            }),
        };
        let about = json!({
            "subject": self.subject(),
            "whole": self.is_whole(),
            "conditions": self.conditions,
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
