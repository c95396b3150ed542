//! The automata of linear equations and inequalities.

use std::sync::{Arc, Mutex, PoisonError};

use hashbrown::HashMap;
use itertools::Itertools;
use num_bigint::{BigInt, Sign};
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use super::explore::{Layers, too_many_states};
use super::{Automaton, LinearTerm, Numeration, Readout, Track};
use crate::budget::Budget;
use crate::error::Result;

/// An automaton's states grow with the factors of its equation, and with the bound on a count.
const LARGEST_FACTOR: i32 = 1 << 16;
/// They grow with its constant too, so a larger one is spelled out on a track of its own.
const LARGEST_CONSTANT: i32 = 24;
const CONSTANT_TRACK: Track = Track(u32::MAX);

/// What is said of a term.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Predicate {
    Zero,
    NotNegative,
}

impl Predicate {
    fn holds(self, number: i64) -> bool {
        number == 0 || number > 0 && self == Self::NotNegative
    }
}

/// Makes the automata of one numeration. Clones share what they have made.
#[derive(Clone, Debug)]
pub(crate) struct Logic {
    pub numeration: Numeration,
    pub budget: Budget,
    /// Those that are small enough to add up in 128 bits.
    pub(super) weights: Arc<[u128]>,
    made: Arc<Mutex<HashMap<Constraint, Arc<Layers>>>>,
}

/// The factors, the constant and what is said of their sum.
type Constraint = (Vec<i32>, BigInt, Predicate);

fn small(number: &BigInt) -> Result<i32> {
    number
        .to_i32()
        .filter(|n| n.unsigned_abs() <= LARGEST_FACTOR as u32)
        .ok_or_else(too_many_states)
}

impl Logic {
    pub fn new(numeration: Numeration, budget: &Budget) -> Self {
        let weights = numeration.weights().map_while(|w| w.to_u128().filter(|w| w >> 120 == 0));
        Self {
            numeration,
            budget: budget.clone(),
            weights: weights.collect(),
            made: Arc::default(),
        }
    }

    /// Where the predicate holds of the term, or `None` if no automaton can tell.
    pub fn relation(&self, term: &LinearTerm, predicate: Predicate) -> Result<Option<Automaton>> {
        if term.is_arithmetic() {
            return self.linear(term, predicate).map(Some);
        }
        // A count that moves one way can be forgotten once it is past the constant.
        let is_monotone = match term.parts().collect_vec()[..] {
            [(_, Readout::Place, one), (_, Readout::Place, other)] if *one == -other => true,
            _ => term.parts().map(|part| part.2.sign()).all_equal(),
        };
        if !is_monotone {
            return Ok(None);
        }
        let constant = small(&term.constant)?;
        let bound = constant.abs() + 1;
        let holds = |count: i32| predicate.holds((count + constant).into());
        self.counter(term, &|count| count.clamp(-bound, bound), &holds)
    }

    /// Where a term that counts digits leaves this remainder, or `None` if it reads a value.
    pub fn residue(&self, term: &LinearTerm, rest: i32, modulus: i32) -> Result<Option<Automaton>> {
        let constant = small(&term.constant)?;
        let holds = |count: i32| (count + constant).rem_euclid(modulus) == rest;
        self.counter(term, &|count| count.rem_euclid(modulus), &holds)
    }

    pub fn equal(&self, left: &LinearTerm, right: &LinearTerm) -> Result<Automaton> {
        self.linear(&left.minus(right), Predicate::Zero)
    }

    pub fn less(&self, left: &LinearTerm, right: &LinearTerm) -> Result<Automaton> {
        self.linear(&right.minus(left).offset(-1), Predicate::NotNegative)
    }

    fn linear(&self, term: &LinearTerm, predicate: Predicate) -> Result<Automaton> {
        assert!(term.is_arithmetic(), "counts of digits have automata of their own");
        let common = term.parts().fold(BigInt::ZERO, |common, part| common.gcd(part.2));
        if common.is_zero() {
            return self.truth(predicate.holds(term.constant.signum().to_i64().unwrap_or(0)));
        }
        let (constant, rest) = term.constant.div_mod_floor(&common);
        if predicate == Predicate::Zero && !rest.is_zero() {
            return self.truth(false);
        }
        let factors = term.parts().map(|part| small(&(part.2 / &common))).try_collect()?;
        let (tracks, key) = (term.tracks().collect_vec(), (factors, constant, predicate));
        let made = || self.made.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(layers) = made().get(&key).cloned() {
            return Ok(Automaton { logic: self.clone(), tracks, layers });
        }
        let (factors, constant, _) = &key;
        let digits = || self.numeration.digits(constant.magnitude());
        let built = match (constant.to_i32(), &factors[..], predicate) {
            (Some(constant), ..) if constant.unsigned_abs() <= LARGEST_CONSTANT as u32 => {
                self.weighted_sum(&tracks, factors, constant, predicate)?
            }
            (_, &[factor], Predicate::Zero) if (factor < 0) == constant.is_positive() => {
                self.spelled(tracks[0], &digits())?
            }
            _ => {
                let sign = if constant.sign() == Sign::Minus { -1 } else { 1 };
                let tracks = [&tracks[..], &[CONSTANT_TRACK]].concat();
                self.weighted_sum(&tracks, &[factors, &[sign][..]].concat(), 0, predicate)?
                    .and(&self.spelled(CONSTANT_TRACK, &digits())?)?
                    .exists(&|track| track == CONSTANT_TRACK)?
            }
        };
        made().extend((!built.is_empty()).then(|| (key, Arc::clone(&built.layers))));
        Ok(built)
    }

    /// With `r` digits to come, the key `[x, y]` says that those so far add `x U(r) + y U(r + 1)`.
    /// A key of one number says that the sum is sure to be positive.
    fn weighted_sum(
        &self,
        tracks: &[Track],
        factors: &[i32],
        constant: i32,
        predicate: Predicate,
    ) -> Result<Automaton> {
        let (Numeration { a, b }, weights) = (self.numeration, self.numeration.first_weights());
        let sum = |x: i64, y: i64, r: usize| x * weights[r] + y * weights[r + 1];
        // Whether `sign` times the sum is positive whatever follows. The digits to come take less
        // than `against * U(r)` from it, and what is left obeys the weights' recurrence: once it
        // rises, it goes on rising.
        let is_settled = |sign: i32, x: i32, y: i32| {
            let against: i64 = factors.iter().map(|f| i64::from((-sign * f).max(0))).sum();
            let left = [0, 1].map(|r| sum(i64::from(sign * x) - against, (sign * y).into(), r));
            left[1] >= left[0] && left[0] >= (1 - against - i64::from(sign * constant)).max(0)
        };
        self.automaton(
            tracks,
            &[0, 0],
            &mut |layer, key, digit, next| {
                let (x, y) = match (key, layer, b) {
                    (&[x, _], 0, 0) => (a * x, 0),
                    (&[x, y], 0, _) => (b * y, x + a * y),
                    (&[x, y], ..) => (x, y),
                    _ => return next.push(0),
                };
                let (x, is_last) = (x + factors[layer] * digit as i32, layer + 1 == tracks.len());
                if is_last && is_settled(1, x, y) {
                    next.extend((predicate == Predicate::NotNegative).then_some(0));
                } else if !(is_last && is_settled(-1, x, y)) {
                    next.extend([x, y]);
                }
            },
            &|key| match *key {
                [x, y] => predicate.holds(sum(x.into(), y.into(), 0) + i64::from(constant)).into(),
                _ => 1,
            },
        )
    }

    /// The key is the count so far, and a bit for each marker that has passed.
    fn counter(
        &self,
        term: &LinearTerm,
        reduce: &dyn Fn(i32) -> i32,
        holds: &dyn Fn(i32) -> bool,
    ) -> Result<Option<Automaton>> {
        let tracks = term.tracks().collect_vec();
        let reads_values = term.parts().any(|part| part.1 == Readout::Value);
        if reads_values || !tracks.iter().all_unique() || tracks.len() > 16 {
            return Ok(None);
        }
        let parts: Vec<_> = term.parts().map(|p| small(p.2).map(|by| (p.1, by))).try_collect()?;
        let step = &mut |layer: usize, key: &[i32], digit: usize, next: &mut Vec<i32>| {
            let (count, passed) = match parts[layer] {
                (Readout::Place, by) => {
                    (key[0] + by * (key[1] >> layer & 1), key[1] | i32::from(digit > 0) << layer)
                }
                (_, by) => (key[0] + by * digit as i32, key[1]),
            };
            next.extend([if layer + 1 == parts.len() { reduce(count) } else { count }, passed]);
        };
        self.automaton(&tracks, &[0, 0], step, &|key| holds(key[0]).into()).map(Some)
    }
}
