//! Primes, factors and divisors.

use super::Builtin;
use super::domain::at_least;
use super::runs::naturals;
use super::typing::ints;
use crate::error::Result;
use crate::lang::arena::check_len;
use crate::lang::{Arena, Type, Word, numbers};

pub(super) const FORMS: &[Builtin] = &[
    Builtin {
        name: "is_prime",
        arguments: "n",
        about: "Whether `n` is prime. It is exact for every integer.",
        examples: &[("is_prime(1e9 + 7)", "true")],
        typing: |given| ints(given, 1).then_some(Type::Bool),
        run: |arena, words, _| {
            let n = words[0].max(0) as u64;
            arena.budget().spend(if n >> 24 == 0 { 0 } else { 500 })?;
            Ok(numbers::is_prime(n).into())
        },
    },
    Builtin {
        name: "primes",
        arguments: "n",
        about: "The primes up to `n`, ascending.",
        examples: &[("primes(11)", "[2, 3, 5, 7, 11]")],
        typing: |given| ints(given, 1).then(Type::ints),
        run: primes,
    },
    Builtin {
        name: "prime_count",
        arguments: "n",
        about: "How many primes there are up to `n <= 1e13`. Below `2 ** 24` it is one look-up.",
        examples: &[("prime_count(100)", "25")],
        typing: |given| ints(given, 1).then_some(Type::Int),
        run: |arena, words, _| {
            Ok(numbers::prime_count(words[0].max(0) as u64, arena.budget())? as Word)
        },
    },
    Builtin {
        name: "divisors",
        arguments: "n",
        about: "The divisors of `n >= 1`, ascending.",
        examples: &[("divisors(12)", "[1, 2, 3, 4, 6, 12]")],
        typing: |given| ints(given, 1).then(Type::ints),
        run: |arena, words, _| {
            let n = to_factor(arena, "divisors(n)", words[0])?;
            naturals(arena, &numbers::divisors(n))
        },
    },
    Builtin {
        name: "factors",
        arguments: "n",
        about: "The prime factors of `n >= 1`, ascending, with repeats.",
        examples: &[("factors(12)", "[2, 2, 3]"), ("factors(1)", "[]")],
        typing: |given| ints(given, 1).then(Type::ints),
        run: |arena, words, _| {
            let n = to_factor(arena, "factors(n)", words[0])?;
            naturals(arena, &numbers::factors(n))
        },
    },
];

/// The argument of `call`, once its factoring is paid for: about its fourth root in trials.
fn to_factor(arena: &Arena, call: &str, n: Word) -> Result<u64> {
    let n: u64 = at_least(1, call, "n", n)?;
    arena.budget().spend(10 << (n.ilog2() / 4)).map(|()| n)
}

fn primes(arena: &mut Arena, words: &[Word], _: &[Type]) -> Result<Word> {
    const BETWEEN_CHECKS: usize = 1 << 16;
    let n = words[0].max(0) as u64;
    // There are more than n / 64 of them, which refuses a huge n before any is counted.
    check_len((n / 64).into())?;
    let count = check_len(numbers::prime_count(n, arena.budget())?.into())?;
    let run = arena.alloc(count)?;
    let mut primes = numbers::primes_up_to(n);
    for start in (0..count).step_by(BETWEEN_CHECKS) {
        arena.budget().check()?;
        let places = arena.items_mut(run)[start..].iter_mut().take(BETWEEN_CHECKS);
        places.zip(&mut primes).for_each(|(place, prime)| *place = prime as Word);
    }
    Ok(run)
}
