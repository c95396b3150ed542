//! The name of one instance of a check.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;

use crate::error::{Error, Result};

/// The largest size that a case may have. The slow side of a check is hopeless long before.
pub(super) const MOST_SIZE: u32 = 100;

/// The size and the rolls that make an instance. It is written `3:1.0.2`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    pub(super) size: u32,
    pub(super) faces: Vec<u64>,
}

impl Case {
    /// Orders cases from the simplest.
    pub(super) fn weight(&self) -> impl Ord + use<> {
        let total: u128 = self.faces.iter().map(|&face| u128::from(face)).sum();
        (self.faces.len(), total, self.size)
    }

    /// Cases that may be simpler, the boldest steps first.
    pub(super) fn simpler(&self) -> impl Iterator<Item = Self> {
        let resized = (1..self.size).map(|size| Self { size, faces: self.faces.clone() });
        let edited = move |edit: &dyn Fn(&mut Vec<u64>)| {
            let mut case = self.clone();
            edit(&mut case.faces);
            case
        };
        let places = 0..self.faces.len();
        let lowered = places.clone().flat_map(move |place| {
            let face = self.faces[place];
            let lower = [0, face / 2, face.saturating_sub(2), face.saturating_sub(1)];
            let lower = lower.into_iter().dedup().filter(move |&lower| lower < face);
            lower.map(move |lower| edited(&|faces| faces[place] = lower))
        });
        // An item leaves a list when its roll goes and the earlier roll for the length drops.
        let shortened = places.flat_map(move |place| {
            (0..place.min(4)).filter(|&length| self.faces[length] > 0).map(move |length| {
                edited(&|faces| {
                    faces[length] -= 1;
                    faces.remove(place);
                })
            })
        });
        resized.chain(shortened).chain(lowered)
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.size, self.faces.iter().format("."))
    }
}

impl FromStr for Case {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parse = || {
            let (size, faces) = text.split_once(':')?;
            let size = size.parse().ok().filter(|size| (1..=MOST_SIZE).contains(size))?;
            let faces = faces.split_terminator('.').map(|face| face.parse().ok());
            Some(Self { size, faces: faces.collect::<Option<_>>()? })
        };
        parse().ok_or_else(|| {
            Error::bad_input(format!("`{text}` is not a case"))
                .with_note("copy one from the report of a mismatch; it looks like 3:1.0.2")
        })
    }
}
