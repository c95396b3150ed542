//! All the lists, words and grids of some sizes, for axes.

use super::Builtin;
use super::choices::{combinations, multisets, tuples};
use super::lists::unique;
use super::runs::concatenate;
use super::typing::{is_sizes, item, sizes};
use crate::error::Result;
use crate::lang::arena::{check_len, handle, len_of};
use crate::lang::builtins::Implementation;
use crate::lang::{Arena, Type, Word, numbers};

pub(super) const FORMS: &[Builtin] = &[
    Builtin {
        name: "lists",
        arguments: "xs, lengths",
        about: "All lists of these items, for one length or for each of a range or list of them.",
        examples: &[("lists(0..=1, 1..=2)", "[[0], [1], [0, 0], [0, 1], [1, 0], [1, 1]]")],
        typing: lists_by_length,
        run: |arena, words, types| by_length(arena, words, types, &LISTS),
    },
    Builtin {
        name: "multisets",
        arguments: "xs, lengths",
        about: "The same, with only those lists that keep the order of `xs`.",
        examples: &[("multisets(1..=2, 1..=2)", "[[1], [2], [1, 1], [1, 2], [2, 2]]")],
        typing: lists_by_length,
        run: |arena, words, types| by_length(arena, words, types, &MULTISETS),
    },
    Builtin {
        name: "sets",
        arguments: "xs, lengths",
        about: "The same, with no item twice.",
        examples: &[("sets(1..=3, 2..=3)", "[[1, 2], [1, 3], [2, 3], [1, 2, 3]]")],
        typing: lists_by_length,
        run: |arena, words, types| by_length(arena, words, types, &SETS),
    },
    Builtin {
        name: "words",
        arguments: "letters, lengths",
        about: "All texts of these letters and lengths.",
        examples: &[("words('ab', 1..=2)", "['a', 'b', 'aa', 'ab', 'ba', 'bb']")],
        typing: |given| {
            matches!(given, [Type::Text, lengths] if is_sizes(lengths))
                .then(|| Type::list(Type::Text))
        },
        run: |arena, words, types| {
            by_length(arena, words, types, &Selection { call: "words(letters, lengths)", ..LISTS })
        },
    },
    Builtin {
        name: "grids",
        arguments: "xs, heights, widths",
        about: "All grids of these items and sizes, as lists of rows. If `xs` is a text, so is \
                each row.",
        examples: &[
            ("grids(0..=1, 2, 1)", "[[[0], [0]], [[0], [1]], [[1], [0]], [[1], [1]]]"),
            ("len(grids('.#', 1..=2, 1..=3))", "98"),
        ],
        typing: |given| {
            let [items, heights, widths] = given else { return None };
            let row =
                if *items == Type::Text { Type::Text } else { Type::list(item(items)?.clone()) };
            (is_sizes(heights) && is_sizes(widths)).then(|| Type::list(Type::list(row)))
        },
        run: grids,
    },
];

fn lists_by_length(given: &[Type]) -> Option<Type> {
    let [items, lengths] = given else { return None };
    item(items).filter(|_| is_sizes(lengths)).map(|item| Type::list(Type::list(item.clone())))
}

/// A way to choose k of n items.
struct Selection {
    call: &'static str,
    count: fn(u64, u64) -> Option<u64>,
    make: Implementation,
}

const LISTS: Selection = Selection { call: "lists(xs, lengths)", count: power, make: tuples };
const SETS: Selection =
    Selection { call: "sets(xs, lengths)", count: numbers::binomial, make: combinations };
const MULTISETS: Selection = Selection {
    call: "multisets(xs, lengths)",
    count: |n, k| numbers::binomial((n + k).saturating_sub(1), k),
    make: multisets,
};

fn power(base: u64, exponent: u64) -> Option<u64> {
    base.checked_pow(exponent.min(64) as u32)
}

/// Adds `count` rows of `width` items to `total`, and refuses too many.
fn tally(total: &mut u128, count: Option<u64>, width: u64) -> Result<()> {
    *total += u128::from(count.unwrap_or(u64::MAX)) * u128::from(width.max(1));
    check_len(*total).map(drop)
}

fn by_length(arena: &mut Arena, words: &[Word], types: &[Type], way: &Selection) -> Result<Word> {
    let items = unique(arena, words, types)?;
    let lengths = sizes(arena, words[1], &types[1], way.call, "lengths")?;
    let mut total = 0;
    for &length in &lengths {
        tally(&mut total, (way.count)(len_of(items) as u64, length), length)?;
    }
    let make = |&length: &u64| (way.make)(arena, &[items, length as Word], &[]);
    let parts = lengths.iter().map(make).collect::<Result<Vec<_>>>()?;
    joined(arena, &parts)
}

fn grids(arena: &mut Arena, words: &[Word], types: &[Type]) -> Result<Word> {
    const CALL: &str = "grids(xs, heights, widths)";
    let items = unique(arena, words, types)?;
    let heights = sizes(arena, words[1], &types[1], CALL, "heights")?;
    let widths = sizes(arena, words[2], &types[2], CALL, "widths")?;
    let shapes = || itertools::iproduct!(heights.iter().copied(), widths.iter().copied());
    let mut total = 0;
    for (height, width) in shapes() {
        arena.budget().check()?;
        let cells = height.saturating_mul(width);
        tally(&mut total, power(len_of(items) as u64, cells), cells)?;
    }
    let make = |(height, width): (u64, u64)| {
        let rows = tuples(arena, &[items, if height == 0 { 0 } else { width as Word }], &[])?;
        tuples(arena, &[rows, height as Word], &[])
    };
    let parts = shapes().map(make).collect::<Result<Vec<_>>>()?;
    joined(arena, &parts)
}

fn joined(arena: &mut Arena, parts: &[Word]) -> Result<Word> {
    let parts = arena.store(parts)?;
    concatenate(arena, parts, handle(0, 0))
}
