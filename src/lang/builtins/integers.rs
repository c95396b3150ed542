//! Arithmetic, bits and digits.

use num_integer::Integer;

use super::Builtin;
use super::domain::{at_least, fitting};
use super::folds::operands;
use super::typing::{ints, several_ints, takes};
use crate::error::{Error, Result};
use crate::lang::{Arena, Type, Word, numbers};

pub(super) const FORMS: &[Builtin] = &[
    Builtin {
        name: "abs",
        arguments: "n",
        about: "The absolute value.",
        examples: &[("abs(-7)", "7")],
        typing: |given| ints(given, 1).then_some(Type::Int),
        run: |_, words, _| fitting("abs", words, words[0].checked_abs()),
    },
    Builtin {
        name: "sign",
        arguments: "n",
        about: "-1, 0 or 1.",
        examples: &[("sign(-7)", "-1")],
        typing: |given| ints(given, 1).then_some(Type::Int),
        run: |_, words, _| Ok(words[0].signum()),
    },
    Builtin {
        name: "int",
        arguments: "condition",
        about: "1 for `true` and 0 for `false`.",
        examples: &[("int(3 > 2)", "1")],
        typing: |given| ints(given, 1).then_some(Type::Int),
        run: |_, words, _| Ok(words[0]),
    },
    Builtin {
        name: "gcd",
        arguments: "a, b, ...",
        about: "The greatest common divisor of two or more integers, or of a list.",
        examples: &[("gcd(12, 18)", "6"), ("gcd([0, -5])", "5")],
        typing: |given| several_ints(given).then_some(Type::Int),
        run: gcd,
    },
    Builtin {
        name: "lcm",
        arguments: "a, b, ...",
        about: "The least common multiple of two or more integers, or of a list.",
        examples: &[("lcm(4, 6)", "12")],
        typing: |given| several_ints(given).then_some(Type::Int),
        run: lcm,
    },
    Builtin {
        name: "isqrt",
        arguments: "n",
        about: "The square root of `n >= 0`, rounded down.",
        examples: &[("isqrt(99)", "9")],
        typing: |given| ints(given, 1).then_some(Type::Int),
        run: |_, words, _| Ok(at_least(0, "isqrt(n)", "n", words[0])?.isqrt() as Word),
    },
    Builtin {
        name: "is_square",
        arguments: "n",
        about: "Whether `n` is one of 0, 1, 4, 9, ...",
        examples: &[("is_square(49)", "true")],
        typing: |given| ints(given, 1).then_some(Type::Bool),
        run: |_, words, _| Ok(words[0].try_into().is_ok_and(numbers::is_square).into()),
    },
    Builtin {
        name: "ilog",
        arguments: "n, base",
        about: "The logarithm of `n >= 1`, rounded down.",
        examples: &[("ilog(1000, 2)", "9")],
        typing: |given| ints(given, 2).then_some(Type::Int),
        run: ilog,
    },
    Builtin {
        name: "factorial",
        arguments: "n",
        about: "The product of `1..=n`, for `n >= 0`.",
        examples: &[("factorial(5)", "120")],
        typing: |given| ints(given, 1).then_some(Type::Int),
        run: factorial,
    },
    Builtin {
        name: "binomial",
        arguments: "n, k",
        about: "The number of ways to choose `k` things of `n >= 0`; 0 unless `0 <= k <= n`.",
        examples: &[("binomial(5, 2)", "10")],
        typing: |given| ints(given, 2).then_some(Type::Int),
        run: binomial,
    },
    Builtin {
        name: "popcount",
        arguments: "n",
        about: "The number of 1 bits of `n >= 0`.",
        examples: &[("popcount(0b1011)", "3")],
        typing: |given| ints(given, 1).then_some(Type::Int),
        run: |_, words, _| Ok(at_least(0, "popcount(n)", "n", words[0])?.count_ones().into()),
    },
    Builtin {
        name: "bit_length",
        arguments: "n",
        about: "The number of binary digits of `n >= 0`.",
        examples: &[("bit_length(8)", "4"), ("bit_length(0)", "0")],
        typing: |given| ints(given, 1).then_some(Type::Int),
        run: |_, words, _| {
            let n = at_least(0, "bit_length(n)", "n", words[0])?;
            Ok((u64::BITS - n.leading_zeros()).into())
        },
    },
    Builtin {
        name: "lowbit",
        arguments: "n",
        about: "The lowest 1 bit of `n >= 0`: `n & -n`.",
        examples: &[("lowbit(12)", "4"), ("lowbit(0)", "0")],
        typing: |given| ints(given, 1).then_some(Type::Int),
        run: |_, words, _| at_least(0, "lowbit(n)", "n", words[0]).map(|_| words[0] & -words[0]),
    },
    Builtin {
        name: "valuation",
        arguments: "n, p",
        about: "How many times `p >= 2` divides `n`, which is not 0.",
        examples: &[("valuation(40, 2)", "3")],
        typing: |given| ints(given, 2).then_some(Type::Int),
        run: valuation,
    },
    Builtin {
        name: "digits",
        arguments: "n",
        about: "The decimal digits of `n >= 0`, the most significant first.",
        examples: &[("digits(305)", "[3, 0, 5]"), ("digits(0)", "[0]")],
        typing: |given| ints(given, 1).then(Type::ints),
        run: |arena, words, _| digits(arena, at_least(0, "digits(n)", "n", words[0])?, 10),
    },
    Builtin {
        name: "digits",
        arguments: "n, base",
        about: "The same in any `base >= 2`.",
        examples: &[("digits(6, 2)", "[1, 1, 0]")],
        typing: |given| ints(given, 2).then(Type::ints),
        run: |arena, words, _| {
            let n = at_least(0, "digits(n, base)", "n", words[0])?;
            digits(arena, n, at_least(2, "digits(n, base)", "base", words[1])?)
        },
    },
    Builtin {
        name: "from_digits",
        arguments: "xs",
        about: "The number with these decimal digits, the most significant first.",
        examples: &[("from_digits([3, 0, 5])", "305")],
        typing: |given| takes(given, &[Type::ints()]).then_some(Type::Int),
        run: |arena, words, _| from_digits(arena.items(words[0]), 10),
    },
    Builtin {
        name: "from_digits",
        arguments: "xs, base",
        about: "The same in any `base >= 2`. Each digit is in `0..base`.",
        examples: &[("from_digits([1, 1, 0], 2)", "6")],
        typing: |given| takes(given, &[Type::ints(), Type::Int]).then_some(Type::Int),
        run: |arena, words, _| from_digits(arena.items(words[0]), words[1]),
    },
];

fn gcd(arena: &mut Arena, words: &[Word], _: &[Type]) -> Result<Word> {
    let numbers = operands(arena, words);
    let divisor = numbers.iter().fold(0, |all: u64, n| all.gcd(&n.unsigned_abs()));
    fitting("gcd", numbers, Some(divisor))
}

fn lcm(arena: &mut Arena, words: &[Word], _: &[Type]) -> Result<Word> {
    let numbers = operands(arena, words);
    if numbers.contains(&0) {
        return Ok(0);
    }
    let mut sizes = numbers.iter().map(|n| n.unsigned_abs());
    fitting("lcm", numbers, sizes.try_fold(1u64, |all, n| all.checked_mul(n / all.gcd(&n))))
}

fn ilog(_: &mut Arena, words: &[Word], _: &[Type]) -> Result<Word> {
    let n = at_least(1, "ilog(n, base)", "n", words[0])?;
    let base = at_least(2, "ilog(n, base)", "base", words[1])?;
    Ok(if base == 2 { n.ilog2() } else { n.ilog(base) }.into())
}

fn factorial(_: &mut Arena, words: &[Word], _: &[Type]) -> Result<Word> {
    let n = at_least(0, "factorial(n)", "n", words[0])?;
    fitting("factorial", words, (1..=n).try_fold(1, u64::checked_mul))
}

fn binomial(_: &mut Arena, words: &[Word], _: &[Type]) -> Result<Word> {
    let n = at_least(0, "binomial(n, k)", "n", words[0])?;
    let Ok(k) = words[1].try_into() else { return Ok(0) };
    fitting("binomial", words, numbers::binomial(n, k))
}

fn valuation(_: &mut Arena, words: &[Word], _: &[Type]) -> Result<Word> {
    let p = at_least(2, "valuation(n, p)", "p", words[1])?;
    let mut left = words[0].unsigned_abs();
    if left == 0 {
        return Err(Error::bad_input("`valuation(n, p)` needs n != 0: every power divides 0"));
    }
    if p == 2 {
        return Ok(left.trailing_zeros().into());
    }
    let mut times = 0;
    while left.is_multiple_of(p) {
        left /= p;
        times += 1;
    }
    Ok(times)
}

// Inlined, so that division by ten becomes a multiplication.
#[inline(always)]
fn digits(arena: &mut Arena, mut n: u64, base: u64) -> Result<Word> {
    let run = arena.alloc(n.checked_ilog(base).unwrap_or(0) as usize + 1)?;
    for digit in arena.items_mut(run).iter_mut().rev() {
        *digit = (n % base) as Word;
        n /= base;
    }
    Ok(run)
}

fn from_digits(digits: &[Word], base: Word) -> Result<Word> {
    at_least(2, "from_digits(xs, base)", "base", base)?;
    if let Some(stray) = digits.iter().find(|digit| !(0..base).contains(digit)) {
        let message = format!("`from_digits` got {stray}, which is no digit in base {base}");
        return Err(Error::bad_input(message));
    }
    let append = |n: Word, &digit| n.checked_mul(base)?.checked_add(digit);
    fitting("from_digits", digits, digits.iter().try_fold(0, append))
}
