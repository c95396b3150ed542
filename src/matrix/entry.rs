//! The two kinds of number that a simplex tableau can hold.

use std::ops::Neg;

use num_bigint::BigInt;
use num_traits::{FromPrimitive, One, Zero};

use super::Ratio;
use super::mix::missing_factor;
use super::wide::Wide;

/// The numerator of an entry. All entries of a tableau share one denominator.
pub(super) trait Numerator: Clone + PartialOrd + Zero + One + Neg<Output = Self> {
    /// A row of payoffs plus `shift`, and then 1, all multiplied by some positive number.
    fn scaled_line(payoffs: &[&Ratio], shift: &Ratio) -> Vec<Self>;

    /// Puts the pivot's line over the next denominator, and returns that.
    fn rescale(line: &mut [Self], pivot: &Self) -> Self;

    /// Takes `factor` times the pivot's line from `line`, and puts it over the next denominator.
    fn eliminate(line: &mut [Self], factor: &Self, pivot_line: &[Self], denominators: [&Self; 2]);

    /// Roughly the size of `self / other`.
    fn size_over(&self, other: &Self) -> f64;

    /// About the nanoseconds that eliminating such an entry takes, and its bytes.
    fn cost(&self) -> (u64, u64);

    /// Whole numbers in the same proportions.
    fn weights(entries: Vec<Self>) -> Option<Vec<BigInt>>;
}

/// Exact. Each pivot divides without remainder by the one before (Edmonds' integer pivoting), so
/// entries grow no longer than the determinants that they are.
impl Numerator for BigInt {
    fn scaled_line(payoffs: &[&Ratio], shift: &Ratio) -> Vec<Self> {
        let mut scale = shift.denom().clone();
        payoffs.iter().for_each(|payoff| scale *= missing_factor(&scale, payoff.denom()));
        let whole = |number: &Ratio| number.numer() * (&scale / number.denom());
        let shift = whole(shift);
        payoffs.iter().map(|payoff| whole(payoff) + &shift).chain([scale.clone()]).collect()
    }

    fn rescale(_: &mut [Self], pivot: &Self) -> Self {
        pivot.clone()
    }

    fn eliminate(line: &mut [Self], factor: &Self, pivot_line: &[Self], [old, new]: [&Self; 2]) {
        for (entry, above) in line.iter_mut().zip(pivot_line) {
            *entry = (&*entry * new - factor * above) / old;
        }
    }

    fn size_over(&self, other: &Self) -> f64 {
        const WORD: f64 = (1u128 << 64) as f64;
        let [(above, above_words), (below, below_words)] = [self, other].map(|number| {
            let mut words = number.iter_u64_digits();
            let count = words.len() as i32;
            let mut next = || words.next_back().unwrap_or(0) as f64;
            (next() + next() / WORD, count)
        });
        above / below * WORD.powi((above_words - below_words).clamp(-6, 6))
    }

    fn cost(&self) -> (u64, u64) {
        let words = self.bits() / 64 + 1;
        (100 + 20 * words + 3 * words * words, 64 + 16 * words)
    }

    fn weights(entries: Vec<Self>) -> Option<Vec<BigInt>> {
        Some(entries)
    }
}

/// The denominator is always 1.
impl Numerator for Wide {
    fn scaled_line(payoffs: &[&Ratio], shift: &Ratio) -> Vec<Self> {
        let shift = Self::nearest(shift);
        let line: Vec<Self> = payoffs.iter().map(|payoff| Self::nearest(payoff) + shift).collect();
        let largest = line.iter().fold(f64::MIN_POSITIVE, |most, entry| most.max(entry.high.abs()));
        let scale = Self::from(largest.recip());
        line.into_iter().map(|entry| entry * scale).chain([scale]).collect()
    }

    fn rescale(line: &mut [Self], pivot: &Self) -> Self {
        let inverse = pivot.inverse();
        line.iter_mut().for_each(|entry| *entry = *entry * inverse);
        Self::one()
    }

    fn eliminate(line: &mut [Self], factor: &Self, pivot_line: &[Self], _: [&Self; 2]) {
        // What is left when nearly all digits cancel is rounding error, and no fit pivot.
        const NOISE: f64 = 1e-24;
        if factor.is_zero() {
            return;
        }
        for (entry, &above) in line.iter_mut().zip(pivot_line) {
            let rest = *entry + -*factor * above;
            *entry = if rest.high.abs() > NOISE * entry.high.abs() { rest } else { Self::zero() };
        }
    }

    fn size_over(&self, other: &Self) -> f64 {
        (self.high / other.high).abs()
    }

    fn cost(&self) -> (u64, u64) {
        (10, size_of::<Self>() as u64)
    }

    fn weights(entries: Vec<Self>) -> Option<Vec<BigInt>> {
        let largest = entries.iter().fold(0.0, |most, entry| entry.high.max(most));
        // Powers of two, which change no digit.
        let unit = largest.log2().floor().exp2();
        let whole = |part: f64| BigInt::from_f64(part / unit * 2f64.powi(250));
        let weight = |entry: &Self| Some((whole(entry.high)? + whole(entry.low)?).max(0.into()));
        entries.iter().map(weight).collect()
    }
}
