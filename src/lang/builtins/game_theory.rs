//! The functions in which the laws of games are written.

use super::Builtin;
use super::domain::{at_least, fitting};
use super::runs::collect;
use super::typing::{ints, takes};
use crate::error::Result;
use crate::lang::arena::len_of;
use crate::lang::{Arena, Type, Word, numbers};

pub(super) const FORMS: &[Builtin] = &[
    Builtin {
        name: "mex",
        arguments: "xs",
        about: "The least of 0, 1, 2, ... that is not in the list.",
        examples: &[("mex([0, 1, 3])", "2")],
        typing: |given| takes(given, &[Type::ints()]).then_some(Type::Int),
        run: mex,
    },
    Builtin {
        name: "nim_mul",
        arguments: "a, b",
        about: "The nim product of `a >= 0` and `b >= 0`. The nim sum is `a ^ b`.",
        examples: &[("nim_mul(2, 2)", "3"), ("nim_mul(8, 8)", "13")],
        typing: |given| ints(given, 2).then_some(Type::Int),
        run: nim_mul,
    },
    Builtin {
        name: "fib",
        arguments: "i",
        about: "The Fibonacci number of index `i >= 0`, where `fib(1) == fib(2) == 1`.",
        examples: &[("fib(10)", "55")],
        typing: |given| ints(given, 1).then_some(Type::Int),
        run: |_, words, _| {
            fitting("fib", words, numbers::fib(at_least(0, "fib(i)", "i", words[0])?))
        },
    },
    Builtin {
        name: "is_fib",
        arguments: "n",
        about: "Whether `n` is one of 0, 1, 2, 3, 5, 8, ...",
        examples: &[("is_fib(21)", "true")],
        typing: |given| ints(given, 1).then_some(Type::Bool),
        run: |_, words, _| Ok(words[0].try_into().is_ok_and(numbers::is_fib).into()),
    },
    Builtin {
        name: "zeckendorf",
        arguments: "n",
        about: "The Fibonacci numbers, no two of them neighbours, that add up to `n >= 0`, \
                ascending.",
        examples: &[("zeckendorf(100)", "[3, 8, 89]"), ("zeckendorf(0)", "[]")],
        typing: |given| ints(given, 1).then(Type::ints),
        run: zeckendorf,
    },
    Builtin {
        name: "floor_phi",
        arguments: "n",
        about: "`n` times the golden ratio, rounded down. It is exact.",
        examples: &[("floor_phi(102334155)", "165580140")],
        typing: |given| ints(given, 1).then_some(Type::Int),
        run: floor_phi,
    },
];

fn mex(arena: &mut Arena, words: &[Word], _: &[Type]) -> Result<Word> {
    // The mex of n values is at most n, so larger ones are not marked.
    let (count, top) = (len_of(words[0]), arena.top());
    let present = collect(arena, count / 64 + 1, std::iter::repeat(0))?;
    for place in 0..count {
        let value = arena.items(words[0])[place] as u64;
        if value < count as u64 {
            arena.items_mut(present)[value as usize / 64] |= 1 << (value % 64);
        }
    }
    let marks = arena.items(present);
    let full = marks.iter().take_while(|&&bits| bits == !0).count();
    let least = 64 * full as Word + Word::from(marks[full].trailing_ones());
    arena.reset(top);
    Ok(least)
}

fn nim_mul(_: &mut Arena, words: &[Word], _: &[Type]) -> Result<Word> {
    let a = at_least(0, "nim_mul(a, b)", "a", words[0])?;
    let b = at_least(0, "nim_mul(a, b)", "b", words[1])?;
    fitting("nim_mul", words, Some(numbers::nim_mul(a, b)))
}

fn zeckendorf(arena: &mut Arena, words: &[Word], _: &[Type]) -> Result<Word> {
    let terms = numbers::zeckendorf(at_least(0, "zeckendorf(n)", "n", words[0])?);
    let run = collect(arena, terms.clone().count(), terms.map(|term| term as Word))?;
    arena.items_mut(run).reverse();
    Ok(run)
}

fn floor_phi(_: &mut Arena, words: &[Word], _: &[Type]) -> Result<Word> {
    let size = numbers::floor_phi(words[0].unsigned_abs()) as i128;
    fitting("floor_phi", words, Some(if words[0] < 0 { -size - 1 } else { size }))
}
