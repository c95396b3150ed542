//! Functions that make one value of a list.

use std::cmp::Ordering;

use super::Builtin;
use super::domain::fitting;
use super::typing::{common, item, list_and_ints, several_ints, takes, word_type};
use crate::error::{Error, Result};
use crate::lang::arena::len_of;
use crate::lang::{Arena, Type, Word, compare};

pub(super) const FORMS: &[Builtin] = &[
    Builtin {
        name: "len",
        arguments: "xs",
        about: "The number of items of a list or tuple, or of letters of a text.",
        examples: &[("len([4, 5, 6])", "3")],
        typing: |given| {
            matches!(given, [Type::Never | Type::List(_) | Type::Tuple(_) | Type::Text])
                .then_some(Type::Int)
        },
        run: |_, words, _| Ok(len_of(words[0]) as Word),
    },
    Builtin {
        name: "sum",
        arguments: "xs",
        about: "The sum. A bool counts as 0 or 1.",
        examples: &[("sum(1..=4)", "10"), ("sum(x > 1 for x in [1, 2, 3])", "2")],
        typing: |given| takes(given, &[Type::ints()]).then_some(Type::Int),
        run: |arena, words, _| {
            let terms = arena.items(words[0]);
            fitting("sum", terms, terms.iter().copied().try_fold(0, Word::checked_add))
        },
    },
    Builtin {
        name: "product",
        arguments: "xs",
        about: "The product.",
        examples: &[("product([2, 3, 4])", "24"), ("product([])", "1")],
        typing: |given| takes(given, &[Type::ints()]).then_some(Type::Int),
        run: |arena, words, _| {
            let factors = arena.items(words[0]);
            fitting("product", factors, factors.iter().copied().try_fold(1, Word::checked_mul))
        },
    },
    Builtin {
        name: "xor",
        arguments: "xs",
        about: "The nim sum of a list, or of two or more integers.",
        examples: &[("xor([3, 4, 5])", "2")],
        typing: |given| several_ints(given).then_some(Type::Int),
        run: |arena, words, _| Ok(operands(arena, words).iter().fold(0, |all, n| all ^ n)),
    },
    Builtin {
        name: "min",
        arguments: "xs",
        about: "The least item of a list that is not empty.",
        examples: &[("min([4, 2, 7])", "2")],
        typing: |given| list_and_ints(given, 0).cloned(),
        run: |arena, words, types| extreme_item(arena, words[0], &types[0], Ordering::Less),
    },
    Builtin {
        name: "min",
        arguments: "a, b, ...",
        about: "The least of two or more values of one type.",
        examples: &[("min(4, 2)", "2"), ("min('ba', 'ab')", "'ab'")],
        typing: comparable,
        run: |arena, words, types| Ok(extreme_argument(arena, words, types, Ordering::Less)),
    },
    Builtin {
        name: "max",
        arguments: "xs",
        about: "The greatest item of a list that is not empty.",
        examples: &[("max([4, 2, 7])", "7")],
        typing: |given| list_and_ints(given, 0).cloned(),
        run: |arena, words, types| extreme_item(arena, words[0], &types[0], Ordering::Greater),
    },
    Builtin {
        name: "max",
        arguments: "a, b, ...",
        about: "The greatest of two or more values of one type.",
        examples: &[("max(4, 2, 7)", "7")],
        typing: comparable,
        run: |arena, words, types| Ok(extreme_argument(arena, words, types, Ordering::Greater)),
    },
    Builtin {
        name: "any",
        arguments: "conditions",
        about: "Whether at least one is true.",
        examples: &[("any(x > 2 for x in [1, 3])", "true")],
        typing: |given| takes(given, &[Type::list(Type::Bool)]).then_some(Type::Bool),
        run: |arena, words, _| Ok(arena.items(words[0]).contains(&1).into()),
    },
    Builtin {
        name: "all",
        arguments: "conditions",
        about: "Whether none is false.",
        examples: &[("all(x > 2 for x in [1, 3])", "false")],
        typing: |given| takes(given, &[Type::list(Type::Bool)]).then_some(Type::Bool),
        run: |arena, words, _| Ok((!arena.items(words[0]).contains(&0)).into()),
    },
    Builtin {
        name: "count",
        arguments: "xs, x",
        about: "How many items equal `x`.",
        examples: &[("count([1, 0, 1], 1)", "2")],
        typing: |given| list_and_item(given).map(|_| Type::Int),
        run: |arena, words, types| {
            Ok(places_of(arena, words[0], &types[0], words[1]).count() as Word)
        },
    },
    Builtin {
        name: "index",
        arguments: "xs, x",
        about: "The place of the first item that equals `x`. There must be one.",
        examples: &[("index([5, 7, 7], 7)", "1")],
        typing: |given| list_and_item(given).map(|_| Type::Int),
        run: index,
    },
];

/// The integers that a function got, as one list or as several arguments.
pub(super) fn operands<'a>(arena: &'a Arena, words: &'a [Word]) -> &'a [Word] {
    if let &[list] = words { arena.items(list) } else { words }
}

/// The type of the items, if the arguments are a list and something that could be in it.
pub(super) fn list_and_item(given: &[Type]) -> Option<Type> {
    let [list, sought] = given else { return None };
    let items = item(list)?;
    common(items, sought).map(|_| items.clone())
}

/// The places in `list` of the items that equal `sought`.
pub(super) fn places_of<'a>(
    arena: &'a Arena,
    list: Word,
    list_type: &'a Type,
    sought: Word,
) -> impl Iterator<Item = usize> + 'a {
    let of = word_type(list_type);
    let scalar = of.is_scalar();
    itertools::Itertools::positions(arena.items(list).iter(), move |&item| {
        item == sought || (!scalar && compare(arena, of, item, sought).is_eq())
    })
}

fn index(arena: &mut Arena, words: &[Word], types: &[Type]) -> Result<Word> {
    let place = places_of(arena, words[0], &types[0], words[1]).next();
    place.map(|place| place as Word).ok_or_else(|| {
        not_found(&if types[1] == Type::Int { words[1].to_string() } else { "the item".into() })
    })
}

pub(super) fn not_found(sought: &str) -> Error {
    Error::bad_input(format!("`index` did not find {sought}"))
        .with_note("test first with `x in xs`")
}

fn comparable(given: &[Type]) -> Option<Type> {
    let shared = given.iter().try_fold(Type::Never, |all, next| common(&all, next))?;
    (given.len() >= 2).then_some(if shared == Type::Bool { Type::Int } else { shared })
}

fn extreme_item(arena: &Arena, list: Word, list_type: &Type, wanted: Ordering) -> Result<Word> {
    let of = word_type(list_type);
    let better = |best, next| if compare(arena, of, next, best) == wanted { next } else { best };
    arena.items(list).iter().copied().reduce(better).ok_or_else(|| {
        let name = if wanted.is_lt() { "min" } else { "max" };
        Error::bad_input(format!("`{name}` of an empty list"))
            .with_note(format!("add a default, as in `{name}(xs + [0])`"))
    })
}

fn extreme_argument(arena: &Arena, words: &[Word], types: &[Type], wanted: Ordering) -> Word {
    // Either side's type serves for a comparison: where it says less, that side has no items.
    words.iter().zip(types).fold(words[0], |best, (&next, of)| {
        if compare(arena, of, next, best) == wanted { next } else { best }
    })
}
