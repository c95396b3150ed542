//! Floating point with about 32 digits, as the sum of two `f64`s (Dekker, 1971).

use std::ops::{Add, Mul, Neg};

use num_traits::{One, Zero};

use super::Ratio;
use super::mix::difference;
use super::mix::to_float;

/// `high + low`, where `low` is below the last digit of `high`.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) struct Wide {
    pub high: f64,
    pub low: f64,
}

impl Wide {
    pub fn nearest(number: &Ratio) -> Self {
        let high = to_float(number);
        let rest = Ratio::from_float(high).map(|high| difference(number, &high));
        Self { high, low: rest.as_ref().map_or(0.0, to_float) }
    }

    pub fn inverse(self) -> Self {
        // One step of Newton's method doubles the digits.
        let guess = Self::from(self.high.recip());
        guess + guess * (Self::one() + -(self * guess))
    }

    /// The rounded sum, and exactly what rounding took from it.
    fn sum(a: f64, b: f64) -> Self {
        let high = a + b;
        let from_b = high - a;
        Self { high, low: (a - (high - from_b)) + (b - from_b) }
    }
}

/// Two numbers of 26 bits that add up to this one, so that their products are exact.
fn halves(number: f64) -> (f64, f64) {
    let spread = number * f64::from((1 << 27) + 1);
    let leading = spread - (spread - number);
    (leading, number - leading)
}

impl From<f64> for Wide {
    fn from(high: f64) -> Self {
        Self { high, low: 0.0 }
    }
}

impl Add for Wide {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let leading = Self::sum(self.high, other.high);
        Self::sum(leading.high, leading.low + (self.low + other.low))
    }
}

impl Mul for Wide {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let high = self.high * other.high;
        // `mul_add` would give this too, but is a slow call unless compiled for a newer CPU.
        let ((a, b), (c, d)) = (halves(self.high), halves(other.high));
        let lost = (a * c - high) + a * d + b * c + b * d;
        Self::sum(high, lost + (self.high * other.low + self.low * other.high))
    }
}

impl Neg for Wide {
    type Output = Self;

    fn neg(self) -> Self {
        Self { high: -self.high, low: -self.low }
    }
}

impl Zero for Wide {
    fn zero() -> Self {
        Self::from(0.0)
    }

    fn is_zero(&self) -> bool {
        self.high == 0.0
    }
}

impl One for Wide {
    fn one() -> Self {
        Self::from(1.0)
    }
}
