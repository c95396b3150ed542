//! Ways to write a natural number in digits.

use std::fmt;

use itertools::Itertools;
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

/// Digits whose weights obey `U(i + 2) = a U(i + 1) + b U(i)`, with each number written greedily.
///
/// `b` is 0 for a base, -1 with `a >= 3`, or from 1 to `a`. The weights then grow by a Pisot number,
/// which is what lets a finite automaton add.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Numeration {
    pub a: i32,
    pub b: i32,
}

impl Numeration {
    pub const BINARY: Self = Self { a: 2, b: 0 };
    pub const ZECKENDORF: Self = Self::ostrowski(1);
    pub const LARGEST_BASE: i64 = 64;

    pub fn base(base: i64) -> Option<Self> {
        (2..=Self::LARGEST_BASE).contains(&base).then_some(Self { a: base as i32, b: 0 })
    }

    /// That of the continued fraction `[0; a, a, a, ...]`.
    pub const fn ostrowski(a: i32) -> Self {
        Self { a, b: 1 }
    }

    pub fn as_base(self) -> Option<i64> {
        (self.b == 0).then_some(self.a.into())
    }

    /// How many digits there are.
    pub fn radix(self) -> usize {
        self.a as usize + usize::from(self.b > 0)
    }

    /// Whether the lowest digit stops one short of the others, as Ostrowski has it.
    fn has_short_end(self) -> bool {
        self.b == 1 && self.a > 1
    }

    /// The three least weights.
    pub fn first_weights(self) -> [i64; 3] {
        let second = self.radix() as i64 - i64::from(self.has_short_end());
        [1, second, i64::from(self.a) * second + i64::from(self.b)]
    }

    pub fn weights(self) -> impl Iterator<Item = BigUint> {
        let [first, second, _] = self.first_weights().map(|weight| BigUint::from(weight as u64));
        let next = move |(low, high): &(BigUint, BigUint)| {
            let (main, rest) = (high * self.a as u32, low * self.b.unsigned_abs());
            Some((high.clone(), if self.b < 0 { main - rest } else { main + rest }))
        };
        std::iter::successors(Some((first, second)), next).map(|pair| pair.0)
    }

    /// Reads one digit. A string is *tight* while it is as large as a greedy one can be.
    /// It gives the new tightness, or `None` if the string is not legal.
    pub fn follow(self, is_tight: bool, digit: i32) -> Option<bool> {
        match (self.b, is_tight) {
            (0, _) => Some(false),
            (_, false) => Some(digit + 1 == self.radix() as i32),
            (1.., true) => (digit < self.b).then_some(false),
            (_, true) => (digit <= self.a - 2).then_some(digit == self.a - 2),
        }
    }

    pub fn may_end(self, is_tight: bool) -> bool {
        !(is_tight && self.has_short_end())
    }

    /// The digits, the most significant first. Zero has none.
    pub fn digits(self, number: &BigUint) -> Vec<u8> {
        let weights = self.weights().take_while(|weight| weight <= number).collect_vec();
        let mut left = number.clone();
        let take = |weight: &BigUint| {
            let digit;
            (digit, left) = left.div_rem(weight);
            digit.to_u8().expect("a greedy digit is below the radix")
        };
        weights.iter().rev().map(take).collect()
    }

    pub fn value(self, digits: &[u8]) -> BigUint {
        digits.iter().rev().zip(self.weights()).map(|(&digit, weight)| weight * digit).sum()
    }
}

impl fmt::Display for Numeration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let weights = self.weights().take(5).join(", ");
        match (self.a, self.b) {
            (base, 0) => write!(f, "base {base}"),
            (1, _) => write!(f, "Zeckendorf form"),
            (_, 1) => write!(f, "Ostrowski form (weights {weights}, ...)"),
            _ => write!(f, "greedy form (weights {weights}, ...)"),
        }
    }
}
