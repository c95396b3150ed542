//! Linear combinations of what can be read off a track.

use num_bigint::BigInt;
use num_traits::{One, ToPrimitive, Zero};

use super::Track;

/// What a term reads off a track.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Readout {
    Value,
    /// The track holds a *marker*, a lone digit 1. This is its place, from 0 at the right.
    Place,
    DigitSum,
}

/// A constant plus a multiple of each of some readouts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct LinearTerm {
    pub constant: BigInt,
    /// Ascending, with no zero factor.
    parts: Vec<((Track, Readout), BigInt)>,
}

impl From<i64> for LinearTerm {
    fn from(constant: i64) -> Self {
        Self::constant(constant)
    }
}

impl From<Track> for LinearTerm {
    fn from(track: Track) -> Self {
        Self::reading(track, Readout::Value)
    }
}

impl LinearTerm {
    pub fn constant(constant: impl Into<BigInt>) -> Self {
        Self { constant: constant.into(), parts: Vec::new() }
    }

    pub fn reading(track: Track, readout: Readout) -> Self {
        Self { constant: BigInt::ZERO, parts: vec![((track, readout), BigInt::one())] }
    }

    pub fn parts(&self) -> impl Iterator<Item = (Track, Readout, &BigInt)> {
        self.parts.iter().map(|((track, readout), factor)| (*track, *readout, factor))
    }

    pub fn tracks(&self) -> impl Iterator<Item = Track> {
        self.parts().map(|part| part.0)
    }

    pub fn as_constant(&self) -> Option<i64> {
        self.constant.to_i64().filter(|_| self.parts.is_empty())
    }

    /// The track, if the term is this readout of it plus a constant.
    pub fn as_shifted(&self, readout: Readout) -> Option<Track> {
        match &self.parts[..] {
            [((track, own), factor)] if *own == readout && factor.is_one() => Some(*track),
            _ => None,
        }
    }

    /// Whether it reads nothing but values.
    pub fn is_arithmetic(&self) -> bool {
        self.parts().all(|part| part.1 == Readout::Value)
    }

    /// The part that reads values, with the constant, and the part that counts digits.
    pub fn parted(&self) -> (Self, Self) {
        let (values, counts) =
            self.parts.iter().cloned().partition(|part| part.0.1 == Readout::Value);
        let counts = Self { constant: BigInt::ZERO, parts: counts };
        (Self { constant: self.constant.clone(), parts: values }, counts)
    }

    pub fn plus(&self, other: &Self) -> Self {
        let mut parts = self.parts.clone();
        for (key, factor) in &other.parts {
            match parts.binary_search_by_key(key, |part| part.0) {
                Ok(place) => parts[place].1 += factor,
                Err(place) => parts.insert(place, (*key, factor.clone())),
            }
        }
        parts.retain(|part| !part.1.is_zero());
        Self { constant: &self.constant + &other.constant, parts }
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus(&other.times(-1))
    }

    pub fn offset(&self, amount: i64) -> Self {
        self.plus(&amount.into())
    }

    pub fn times(&self, factor: impl Into<BigInt>) -> Self {
        let factor = factor.into();
        let scaled = self.parts.iter().map(|(key, own)| (*key, own * &factor));
        let parts = scaled.filter(|part| !part.1.is_zero()).collect();
        Self { constant: &self.constant * factor, parts }
    }

    /// `-1 - self`, which flips every bit.
    pub fn inverted(&self) -> Self {
        self.times(-1).offset(-1)
    }

    pub fn renamed(&self, rename: &dyn Fn(Track) -> Track) -> Self {
        self.parts().fold(Self::constant(self.constant.clone()), |sum, (track, readout, factor)| {
            sum.plus(&Self::reading(rename(track), readout).times(factor.clone()))
        })
    }

    pub fn value(&self, read: &dyn Fn(Track, Readout) -> BigInt) -> BigInt {
        let products = self.parts().map(|(track, readout, factor)| read(track, readout) * factor);
        &self.constant + products.sum::<BigInt>()
    }
}
