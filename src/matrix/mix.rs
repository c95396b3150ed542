//! A mixed strategy, held exactly.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{FromPrimitive, One, Signed, ToPrimitive, Zero};

use super::Ratio;

/// Each choice is played in proportion to its weight.
#[derive(Clone, Debug)]
pub(super) struct Mix {
    weights: Vec<BigInt>,
    total: BigInt,
}

impl Mix {
    /// `None` unless the weights make a strategy: none negative, and one positive.
    pub fn new(weights: Vec<BigInt>) -> Option<Self> {
        let total: BigInt = weights.iter().sum();
        let sound = total.is_positive() && !weights.iter().any(Signed::is_negative);
        sound.then_some(Self { weights, total })
    }

    /// Always the same one of `count` choices.
    pub fn pure(choice: usize, count: usize) -> Self {
        let weights = (0..count).map(|other| BigInt::from(u8::from(other == choice))).collect();
        Self { weights, total: BigInt::one() }
    }

    /// Probabilities in floating point, of which the negative ones are rounding errors.
    pub fn from_floats(probabilities: &[f64]) -> Option<Self> {
        let weight = |probability: &f64| BigInt::from_f64(probability.max(0.0) * 2f64.powi(120));
        Self::new(probabilities.iter().map(weight).collect::<Option<_>>()?)
    }

    /// The simple fractions that these probabilities seem to be, if they all seem so.
    pub fn from_simple_fractions(probabilities: &[f64]) -> Option<Self> {
        const MOST_DENOMINATOR: i64 = 10_000_000;
        let mut common = 1;
        for &probability in probabilities {
            common = simple_denominator(probability, MOST_DENOMINATOR)?.lcm(&common);
            if common > MOST_DENOMINATOR {
                return None;
            }
        }
        let weight = |probability| BigInt::from_f64(f64::round(probability * common as f64));
        Self::new(probabilities.iter().map(weight).collect::<Option<_>>()?)
    }

    /// The choices that are ever played.
    pub fn support(&self) -> impl Iterator<Item = usize> {
        (0..self.weights.len()).filter(|&choice| !self.weights[choice].is_zero())
    }

    pub fn probabilities(&self) -> Vec<Ratio> {
        self.weights.iter().map(|weight| Ratio::new(weight.clone(), self.total.clone())).collect()
    }

    pub fn floats(&self) -> Vec<f64> {
        let share = |weight: &BigInt| Ratio::new_raw(weight.clone(), self.total.clone());
        self.weights.iter().map(|weight| to_float(&share(weight))).collect()
    }

    /// The mean of a payoff for each choice. It is not in lowest terms, which would cost more
    /// than the sum: order such fractions with [`compare`].
    pub fn mean<'a>(&self, payoff: impl Fn(usize) -> &'a Ratio) -> Ratio {
        let (mut sum, mut common) = (BigInt::zero(), BigInt::one());
        for choice in self.support() {
            let (weight, payoff) = (&self.weights[choice], payoff(choice));
            if *payoff.denom() == common {
                sum += weight * payoff.numer();
                continue;
            }
            let missing = missing_factor(&common, payoff.denom());
            sum *= &missing;
            common *= missing;
            sum += weight * payoff.numer() * (&common / payoff.denom());
        }
        Ratio::new_raw(sum, common * &self.total)
    }
}

/// The least factor that makes `common` a multiple of `denominator`.
pub(super) fn missing_factor(common: &BigInt, denominator: &BigInt) -> BigInt {
    denominator / (common % denominator).gcd(denominator)
}

/// `a - b`, not in lowest terms.
pub(super) fn difference(a: &Ratio, b: &Ratio) -> Ratio {
    Ratio::new_raw(a.numer() * b.denom() - b.numer() * a.denom(), a.denom() * b.denom())
}

/// Orders two fractions. `Ord` recurses once for each term that their continued fractions
/// share, which is slow and deep for long fractions that are equal or nearly so.
pub(super) fn compare(a: &Ratio, b: &Ratio) -> Ordering {
    if a.denom() == b.denom() {
        return a.numer().cmp(b.numer());
    }
    (a.numer() * b.denom()).cmp(&(b.numer() * a.denom()))
}

/// The denominator of the first convergent of `number` that is within rounding error of it.
fn simple_denominator(number: f64, most: i64) -> Option<i64> {
    let (mut earlier, mut denominator, mut rest) = (0.0, 1.0, number);
    while denominator <= most as f64 {
        if (number - (number * denominator).round() / denominator).abs() < 1e-12 {
            return Some(denominator as i64);
        }
        rest = (rest - rest.floor()).recip();
        (earlier, denominator) = (denominator, rest.floor() * denominator + earlier);
    }
    None
}

/// The nearest floating-point number.
pub(super) fn to_float(fraction: &Ratio) -> f64 {
    fraction.to_f64().unwrap_or(f64::NAN)
}
