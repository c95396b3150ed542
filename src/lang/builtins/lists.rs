//! Functions that make a list.

use smallvec::SmallVec;

use super::Builtin;
use super::domain::{out_of_range, place_in};
use super::folds::{list_and_item, places_of};
use super::runs::{collect, concatenate, separate, splice, tabulate};
use super::typing::{common, ints, item, list_and_ints, word_type};
use crate::budget::Reservation;
use crate::error::{Error, Result};
use crate::lang::arena::{check_len, handle, len_of};
use crate::lang::{Arena, Type, Word, compare};

pub(super) const FORMS: &[Builtin] = &[
    Builtin {
        name: "range",
        arguments: "b",
        about: "`0..b`.",
        examples: &[("range(3)", "[0, 1, 2]")],
        typing: |given| ints(given, 1).then(Type::ints),
        run: |arena, words, _| range(arena, 0, words[0], 1),
    },
    Builtin {
        name: "range",
        arguments: "a, b",
        about: "`a..b`.",
        examples: &[("range(2, 5)", "[2, 3, 4]")],
        typing: |given| ints(given, 2).then(Type::ints),
        run: |arena, words, _| range(arena, words[0], words[1], 1),
    },
    Builtin {
        name: "range",
        arguments: "a, b, step",
        about: "From `a` in steps that are not 0, stopping before `b`.",
        examples: &[("range(1, 8, 3)", "[1, 4, 7]"), ("range(3, 0, -1)", "[3, 2, 1]")],
        typing: |given| ints(given, 3).then(Type::ints),
        run: |arena, words, _| range(arena, words[0], words[1], words[2]),
    },
    Builtin {
        name: "list",
        arguments: "xs",
        about: "The items of a tuple, or the letters of a text, as a list.",
        examples: &[("list((4, 5))", "[4, 5]"), ("list('ab')", "['a', 'b']")],
        typing: |given| list_and_ints(given, 0).cloned().map(Type::list),
        run: |_, words, _| Ok(words[0]),
    },
    Builtin {
        name: "sorted",
        arguments: "xs",
        about: "The items in ascending order. A text stays a text, and a tuple a tuple.",
        examples: &[("sorted([3, 1, 2])", "[1, 2, 3]"), ("sorted((5, 2))", "(2, 5)")],
        typing: rearranged,
        run: sorted,
    },
    Builtin {
        name: "reversed",
        arguments: "xs",
        about: "The items from last to first. A text stays a text, and a tuple a tuple.",
        examples: &[("reversed([3, 1, 2])", "[2, 1, 3]"), ("reversed('abc')", "'cba'")],
        typing: rearranged,
        run: |arena, words, _| {
            let run = arena.copy(words[0])?;
            arena.items_mut(run).reverse();
            Ok(run)
        },
    },
    Builtin {
        name: "unique",
        arguments: "xs",
        about: "The first of each kind of item, in their order.",
        examples: &[("unique([3, 1, 3, 2, 1])", "[3, 1, 2]")],
        typing: |given| list_and_ints(given, 0).cloned().map(Type::list),
        run: unique,
    },
    Builtin {
        name: "enumerate",
        arguments: "xs",
        about: "Each item with its place.",
        examples: &[("enumerate([7, 9])", "[(0, 7), (1, 9)]")],
        typing: |given| {
            Some(Type::list(Type::tuple([Type::Int, list_and_ints(given, 0)?.clone()])))
        },
        run: |arena, words, _| {
            tabulate(arena, len_of(words[0]), |arena, place| {
                arena.store(&[place as Word, arena.items(words[0])[place]])
            })
        },
    },
    Builtin {
        name: "zip",
        arguments: "xs, ys, ...",
        about: "Tuples of the items at equal places, as many as the shortest list has.",
        examples: &[("zip([1, 2, 3], [7, 9])", "[(1, 7), (2, 9)]")],
        typing: |given| {
            let items: Vec<_> =
                given.iter().map(|list| item(list).cloned()).collect::<Option<_>>()?;
            (items.len() >= 2).then(|| Type::list(Type::tuple(items)))
        },
        run: zip,
    },
    Builtin {
        name: "flatten",
        arguments: "lists",
        about: "The items of each list in turn.",
        examples: &[("flatten([[1, 2], [], [3]])", "[1, 2, 3]")],
        typing: |given| item(list_and_ints(given, 0)?).cloned().map(Type::list),
        run: |arena, words, _| concatenate(arena, words[0], handle(0, 0)),
    },
    Builtin {
        name: "split",
        arguments: "xs, x",
        about: "The pieces between the items that equal `x`, empty ones too.",
        examples: &[("split([4, 0, 0, 5, 6], 0)", "[[4], [], [5, 6]]")],
        typing: |given| {
            Some(once_known(given.first()?, Type::list(Type::list(list_and_item(given)?))))
        },
        run: |arena, words, types| {
            separate(arena, words[0], 1, |arena, rest| {
                Ok(places_of(arena, rest, &types[0], words[1]).next())
            })
        },
    },
    Builtin {
        name: "replace",
        arguments: "xs, i, x",
        about: "The list with `x` instead of the item at place `i`.",
        examples: &[("replace([4, 5, 6], 1, 0)", "[4, 0, 6]")],
        typing: with_new_item,
        run: |arena, words, _| {
            let place = place_in(words[0], "replace", words[1])?;
            let run = arena.copy(words[0])?;
            arena.items_mut(run)[place] = words[2];
            Ok(run)
        },
    },
    Builtin {
        name: "remove",
        arguments: "xs, i",
        about: "The list without the item at place `i`.",
        examples: &[("remove([4, 5, 6], 1)", "[4, 6]")],
        typing: |given| {
            Some(once_known(given.first()?, Type::list(list_and_ints(given, 1)?.clone())))
        },
        run: remove,
    },
    Builtin {
        name: "insert",
        arguments: "xs, i, x",
        about: "The list with `x` put in at place `i`, which is in `0..=len(xs)`.",
        examples: &[("insert([4, 6], 1, 5)", "[4, 5, 6]")],
        typing: with_new_item,
        run: |arena, words, _| {
            let new = arena.store(&words[2..])?;
            insert(arena, words[0], words[1], new)
        },
    },
];

/// `result`, unless `list` is a recursive call that is not yet typed and may turn out to be a text.
fn once_known(list: &Type, result: Type) -> Type {
    if *list == Type::Never { Type::Never } else { result }
}

fn rearranged(given: &[Type]) -> Option<Type> {
    match given {
        [kept @ (Type::Text | Type::Never)] => Some(kept.clone()),
        [tuple @ Type::Tuple(items)] => Some(Type::tuple(vec![item(tuple)?.clone(); items.len()])),
        _ => list_and_ints(given, 0).cloned().map(Type::list),
    }
}

fn with_new_item(given: &[Type]) -> Option<Type> {
    let (new, others) = given.split_last()?;
    let items = common(list_and_ints(others, 1)?, new)?;
    Some(once_known(&given[0], Type::list(items)))
}

fn range(arena: &mut Arena, start: Word, end: Word, step: Word) -> Result<Word> {
    if step == 0 {
        return Err(Error::bad_input("`range(a, b, step)` needs step != 0"));
    }
    let distance = if end.cmp(&start) == step.cmp(&0) { end.abs_diff(start) } else { 0 };
    let len = check_len(distance.div_ceil(step.unsigned_abs()).into())?;
    collect(arena, len, std::iter::successors(Some(start), |n| n.checked_add(step)))
}

/// The places of a list, ordered by their items and then by themselves.
pub(super) struct Ranking {
    pub(super) places: SmallVec<[u32; 64]>,
    _memory: Option<Reservation>,
}

impl Ranking {
    pub(super) fn of(arena: &Arena, list: Word, item_type: &Type) -> Result<Self> {
        let items = arena.items(list);
        let bytes = size_of::<u32>() * items.len();
        let memory = (bytes > 1 << 16).then(|| arena.budget().reserve(bytes as u64)).transpose()?;
        let mut places: SmallVec<_> = (0..items.len() as u32).collect();
        places.sort_unstable_by(|&a: &u32, &b| {
            compare(arena, item_type, items[a as usize], items[b as usize]).then(a.cmp(&b))
        });
        arena.budget().check()?;
        Ok(Self { places, _memory: memory })
    }

    /// Makes a list of the items of `list` at these places.
    fn pick(&self, arena: &mut Arena, list: Word) -> Result<Word> {
        tabulate(arena, self.places.len(), |arena, rank| {
            Ok(arena.items(list)[self.places[rank] as usize])
        })
    }
}

pub(super) fn sorted(arena: &mut Arena, words: &[Word], types: &[Type]) -> Result<Word> {
    let of = word_type(&types[0]);
    if !of.is_scalar() {
        return Ranking::of(arena, words[0], of)?.pick(arena, words[0]);
    }
    let run = arena.copy(words[0])?;
    arena.items_mut(run).sort_unstable();
    Ok(run)
}

pub(super) fn unique(arena: &mut Arena, words: &[Word], types: &[Type]) -> Result<Word> {
    let (of, items) = (word_type(&types[0]), arena.items(words[0]));
    let mut ranking = Ranking::of(arena, words[0], of)?;
    let item_at = |place: &u32| items[*place as usize];
    ranking.places.dedup_by(|a, b| compare(arena, of, item_at(a), item_at(b)).is_eq());
    ranking.places.sort_unstable();
    ranking.pick(arena, words[0])
}

fn zip(arena: &mut Arena, lists: &[Word], _: &[Type]) -> Result<Word> {
    let shortest = lists.iter().map(|&list| len_of(list)).min().unwrap_or(0);
    tabulate(arena, shortest, |arena, place| {
        tabulate(arena, lists.len(), |arena, which| Ok(arena.items(lists[which])[place]))
    })
}

pub(super) fn remove(arena: &mut Arena, words: &[Word], _: &[Type]) -> Result<Word> {
    let place = place_in(words[0], "remove", words[1])?;
    splice(arena, words[0], place..place + 1, handle(0, 0))
}

/// Makes a copy of `run` with the words of `new` put in at `index`.
pub(super) fn insert(arena: &mut Arena, run: Word, index: Word, new: Word) -> Result<Word> {
    match usize::try_from(index) {
        Ok(place) if place <= len_of(run) => splice(arena, run, place..place, new),
        _ => Err(out_of_range(run, "insert", index)),
    }
}
