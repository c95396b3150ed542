//! Primes, factors and divisors.

use std::iter;
use std::sync::OnceLock;

use itertools::Either;
use smallvec::{SmallVec, smallvec};

use crate::budget::Budget;
use crate::error::{Error, Limit, Result};

/// The largest `n` for which [`prime_count`] answers.
const COUNTING_REACH: u64 = 10_000_000_000_000;

/// Each sieve is built when first needed, so that a small game never waits for a large one.
const SIEVE_BOUNDS: [u64; 3] = [1 << 14, 1 << 20, 1 << 24];

/// The primes below a bound.
struct Sieve {
    primes: Vec<u32>,
    /// For each 64 numbers: a bit for each prime among them, and how many primes come before.
    blocks: Vec<(u64, u32)>,
}

impl Sieve {
    fn covering(n: u64) -> Option<&'static Self> {
        static SIEVES: [OnceLock<Sieve>; SIEVE_BOUNDS.len()] = [const { OnceLock::new() }; _];
        let tier = SIEVE_BOUNDS.iter().position(|&bound| n < bound)?;
        Some(SIEVES[tier].get_or_init(|| Self::below(SIEVE_BOUNDS[tier] as usize)))
    }

    fn below(bound: usize) -> Self {
        let primes: Vec<_> = sieved(bound as u64 - 1).map(|p| p as u32).collect();
        let mut blocks = vec![(0u64, 0); bound / 64];
        for &p in &primes {
            blocks[p as usize / 64].0 |= 1 << (p % 64);
        }
        let mut count = 0;
        for (bits, before) in &mut blocks {
            *before = count;
            count += bits.count_ones();
        }
        Self { primes, blocks }
    }

    fn contains(&self, n: u64) -> bool {
        self.blocks[n as usize / 64].0 >> (n % 64) & 1 == 1
    }

    fn up_to(&self, n: u64) -> &[u32] {
        let (bits, before) = self.blocks[n as usize / 64];
        &self.primes[..(before + (bits << (63 - n % 64)).count_ones()) as usize]
    }
}

/// The primes up to `n`, by the sieve of Eratosthenes on the odd numbers, a stretch at a time.
fn sieved(n: u64) -> impl Iterator<Item = u64> {
    const STRETCH: u64 = 1 << 16;
    let odd_primes_in = move |start: u64| {
        let end = (start + STRETCH).min(n + 1);
        let mut is_struck = vec![false; (end - start) as usize / 2];
        let strikers = (3..=end.isqrt()).step_by(2).filter(|&p| start == 0 || is_prime(p));
        for p in strikers {
            let first = p * p.max(start.div_ceil(p) | 1);
            let places = ((first - start) as usize / 2..is_struck.len()).step_by(p as usize);
            places.for_each(|place| is_struck[place] = true);
        }
        let odd = (start + 1..end).step_by(2).zip(is_struck);
        odd.filter(|&(odd, is_struck)| !is_struck && odd > 1).map(|(prime, _)| prime)
    };
    (n >= 2)
        .then_some(2)
        .into_iter()
        .chain((0..=n).step_by(STRETCH as usize).flat_map(odd_primes_in))
}

fn multiply(a: u64, b: u64, modulus: u64) -> u64 {
    match a.checked_mul(b) {
        Some(product) => product % modulus,
        None => (u128::from(a) * u128::from(b) % u128::from(modulus)) as u64,
    }
}

/// The strong test, for `n` above 37. No composite of 64 bits passes it for the first twelve
/// primes, and none of 32 bits for 2, 7 and 61 (Jaeschke, 1993; Sorenson and Webster, 2017).
fn passes_miller_rabin(n: u64) -> bool {
    const FIRST_PRIMES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    let twos = (n - 1).trailing_zeros();
    let odd = (n - 1) >> twos;
    let passes = |&base: &u64| {
        let power = (0..=odd.ilog2()).rev().fold(1, |power, bit| {
            let square = multiply(power, power, n);
            if odd >> bit & 1 == 1 { multiply(square, base, n) } else { square }
        });
        let squares = iter::successors(Some(power), |&x| Some(multiply(x, x, n)));
        power == 1 || squares.take(twos as usize).any(|x| x == n - 1)
    };
    let bases = if n >> 32 == 0 { &[2, 7, 61][..] } else { &FIRST_PRIMES };
    FIRST_PRIMES.iter().all(|&p| !n.is_multiple_of(p)) && bases.iter().all(passes)
}

/// A divisor of a large `n` other than 1 and itself, by Pollard's rho method.
fn proper_divisor(n: u64) -> Option<u64> {
    /// So many differences are multiplied together for each gcd.
    const BATCH: u64 = 32;
    if let Some(small) = (2..100).find(|&p| n.is_multiple_of(p)) {
        return Some(small);
    }
    let attempt = |shift: u64| {
        let step = |x: u64| multiply(x, x, n).wrapping_add(shift) % n;
        // A batch may take in every factor at once, so later attempts go step by step.
        let batch = if shift == 1 { BATCH } else { 1 };
        let (mut slow, mut fast) = (2, 2);
        loop {
            let product = (0..batch).fold(1, |product, _| {
                (slow, fast) = (step(slow), step(step(fast)));
                multiply(product, slow.abs_diff(fast), n)
            });
            match num_integer::gcd(product, n) {
                1 => {}
                divisor => return (divisor != n).then_some(divisor),
            }
        }
    };
    if is_prime(n) { None } else { (1..n).find_map(attempt) }
}

pub(crate) fn is_prime(n: u64) -> bool {
    Sieve::covering(n).map_or_else(|| passes_miller_rabin(n), |sieve| sieve.contains(n))
}

/// The primes up to `n`, ascending.
pub(crate) fn primes_up_to(n: u64) -> impl Iterator<Item = u64> {
    match Sieve::covering(n) {
        Some(sieve) => Either::Left(sieve.up_to(n).iter().map(|&p| p.into())),
        None => Either::Right(sieved(n)),
    }
}

/// How many primes there are up to `n`: a look-up below 2²⁴, and about n^(3/4) steps above.
pub(crate) fn prime_count(n: u64, budget: &Budget) -> Result<u64> {
    if let Some(sieve) = Sieve::covering(n) {
        return Ok(sieve.up_to(n).len() as u64);
    }
    if n > COUNTING_REACH {
        let message = format!("primes are counted only up to {COUNTING_REACH:e}, not {n}");
        return Err(Error::limit(Limit::Size, message));
    }
    // Legendre's recurrence. `small[v]` and `large[i]` count the numbers from 2 to v, and to
    // n / i, that no prime so far has struck out.
    let root = n.isqrt();
    let _memory = budget.reserve(16 * root)?;
    let mut small: Vec<u64> = (0..=root).map(|v| v.saturating_sub(1)).collect();
    let mut large: Vec<u64> = (0..=root).map(|i| n / i.max(1) - 1).collect();
    for (smaller_primes, p) in (0..).zip(primes_up_to(root)) {
        budget.spend(5 * (root.min(n / (p * p)) + root.saturating_sub(p * p)))?;
        for i in 1..=root.min(n / (p * p)) {
            let d = i * p;
            let kept = if d <= root { large[d as usize] } else { small[(n / d) as usize] };
            large[i as usize] -= kept - smaller_primes;
        }
        for v in (p * p..=root).rev() {
            small[v as usize] -= small[(v / p) as usize] - smaller_primes;
        }
    }
    Ok(large[1])
}

/// The prime factors of a positive `n`, ascending, with repeats.
pub(crate) fn factors(n: u64) -> SmallVec<[u64; 32]> {
    let (Some(sieve), Ok(mut left)) = (Sieve::covering(n), u32::try_from(n)) else {
        let Some(divisor) = proper_divisor(n) else { return smallvec![n] };
        let mut all = factors(divisor);
        all.extend(factors(n / divisor));
        all.sort_unstable();
        return all;
    };
    let mut factors = SmallVec::new();
    let mut trials = sieve.primes.iter().copied();
    while left > 1 && !sieve.contains(left.into()) {
        let Some(p) = trials.find(|&p| left.is_multiple_of(p)) else { break };
        while left.is_multiple_of(p) {
            factors.push(p.into());
            left /= p;
        }
    }
    factors.extend((left > 1).then_some(left.into()));
    factors
}

/// The divisors of a positive `n`, ascending.
pub(crate) fn divisors(n: u64) -> SmallVec<[u64; 256]> {
    let mut divisors: SmallVec<[u64; 256]> = smallvec![1];
    for power in factors(n).chunk_by(|p, q| p == q) {
        for place in 0..divisors.len() * power.len() {
            divisors.push(divisors[place] * power[0]);
        }
    }
    divisors.sort_unstable();
    divisors
}
