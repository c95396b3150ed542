//! What can be asked about a position's tree of moves, whoever wins at its end.

use super::canonical::CanonicalForms;
use super::genus::{Genera, Genus};
use crate::budget::Budget;
use crate::engine::Valuation;
use crate::error::{Error, Limit, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Invariant {
    MisereValue,
    Genus,
    Tame,
    Form,
    Birthday,
    LongestPlay,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum InvariantValue {
    Number(u64),
    Text(String),
}

impl Invariant {
    /// It must be one that a genus tells.
    pub fn of_genus(self, genus: &Genus) -> InvariantValue {
        match self {
            Self::MisereValue => InvariantValue::Number(genus.misere_value().into()),
            _ => InvariantValue::Text(genus.to_string()),
        }
    }
}

/// Puts positions into numbered classes, from which invariants are read. It is one valuation for
/// all of them, so that the engines are compiled once.
pub(crate) enum Classifier {
    /// The class is the length itself.
    LongestPlay,
    Genus(Box<Genera>),
    Form(Box<CanonicalForms>),
}

impl Classifier {
    pub fn new(invariant: Invariant, budget: &Budget) -> Self {
        match invariant {
            Invariant::LongestPlay => Self::LongestPlay,
            Invariant::Form | Invariant::Birthday => Self::Form(CanonicalForms::new(budget).into()),
            _ => Self::Genus(Genera::new(budget).into()),
        }
    }

    pub fn tells(&self, invariant: Invariant) -> bool {
        match invariant {
            Invariant::LongestPlay => matches!(self, Self::LongestPlay),
            Invariant::Form | Invariant::Birthday => matches!(self, Self::Form(_)),
            _ => matches!(self, Self::Genus(_)),
        }
    }

    /// `None` if play can reach a sum with a wild part, which must then be played as a whole.
    pub fn read(&self, class: u64, invariant: Invariant) -> Option<InvariantValue> {
        use InvariantValue::{Number, Text};
        Some(match (self, invariant) {
            (Self::LongestPlay, _) => Number(class),
            (Self::Form(forms), Invariant::Form) => Text(forms.text(class as u32)),
            (Self::Form(forms), _) => Number(forms.birthday(class as u32).into()),
            (Self::Genus(genera), Invariant::Tame) => Number(genera.is_tame(class).into()),
            (Self::Genus(genera), _) => invariant.of_genus(genera.genus(class)?),
        })
    }
}

impl Valuation for Classifier {
    type Value = u64;
    const SPLITS: bool = true;

    fn position(&mut self, options: &[u64], _: impl FnOnce() -> Result<i64>) -> Result<u64> {
        self.of_options(options)
    }

    fn show(_: u64) -> String {
        "one tree of moves".into()
    }

    fn split(&mut self, parts: &[(u64, u64)]) -> Result<u64> {
        match self {
            Self::LongestPlay => {
                let add = |sum: u64, &(turns, copies): &(u64, u64)| {
                    sum.checked_add(turns.checked_mul(copies)?)
                };
                parts.iter().try_fold(0, add).ok_or_else(too_long)
            }
            Self::Genus(genera) => genera.split(parts),
            Self::Form(forms) => forms
                .split(parts.iter().map(|&(form, copies)| (form as u32, copies)))
                .map(u64::from),
        }
    }
}

impl Classifier {
    pub fn of_options(&mut self, options: &[u64]) -> Result<u64> {
        match self {
            Self::LongestPlay => options
                .iter()
                .max()
                .map_or(Some(0), |most| most.checked_add(1))
                .ok_or_else(too_long),
            Self::Genus(genera) => genera.position(options),
            Self::Form(forms) => {
                forms.position(options.iter().map(|&form| form as u32).collect()).map(u64::from)
            }
        }
    }
}

fn too_long() -> Error {
    Error::limit(Limit::Size, "the longest play has 2^64 moves or more")
}
