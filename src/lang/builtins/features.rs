//! What laws say about lists, words and grids.

use super::Builtin;
use super::lists::Ranking;
use super::runs::{part, tabulate};
use super::typing::{item, list_and_ints, takes, word_type};
use crate::error::{Error, Result};
use crate::lang::arena::{handle, len_of, offset_of};
use crate::lang::{Arena, Arith, Type, Word, compare};

pub(super) const FORMS: &[Builtin] = &[
    Builtin {
        name: "gaps",
        arguments: "xs",
        about: "Each item minus the one before it.",
        examples: &[("gaps([1, 4, 9])", "[3, 5]"), ("gaps([0] + sorted([9, 4]))", "[4, 5]")],
        typing: ints_to_ints,
        run: |arena, words, _| {
            tabulate(arena, len_of(words[0]).saturating_sub(1), |arena, place| {
                let items = arena.items(words[0]);
                exact(Arith::Subtract, items[place + 1], items[place])
            })
        },
    },
    Builtin {
        name: "prefix_sums",
        arguments: "xs",
        about: "The sum of the items up to and including each.",
        examples: &[("prefix_sums([1, 3, 5])", "[1, 4, 9]")],
        typing: ints_to_ints,
        run: |arena, words, _| {
            let mut sum = 0;
            tabulate(arena, len_of(words[0]), |arena, place| {
                sum = exact(Arith::Add, sum, arena.items(words[0])[place])?;
                Ok(sum)
            })
        },
    },
    Builtin {
        name: "counts",
        arguments: "xs",
        about: "How often each different item or letter occurs, from the least to the greatest.",
        examples: &[("counts([7, 2, 7])", "[1, 2]"), ("counts('banana')", "[3, 1, 2]")],
        typing: |given| sequence(given).map(|_| Type::ints()),
        run: |arena, words, types| {
            let sorted = super::lists::sorted(arena, words, types)?;
            run_lengths(arena, &[sorted], types)
        },
    },
    Builtin {
        name: "runs",
        arguments: "xs",
        about: "The longest stretches of equal items or letters.",
        examples: &[("runs([4, 4, 1, 4])", "[[4, 4], [1], [4]]"), ("runs('aab')", "['aa', 'b']")],
        typing: |given| sequence(given).map(Type::list),
        run: runs,
    },
    Builtin {
        name: "run_lengths",
        arguments: "xs",
        about: "The length of each run.",
        examples: &[("run_lengths('aabaaa')", "[2, 1, 3]")],
        typing: |given| sequence(given).map(|_| Type::ints()),
        run: run_lengths,
    },
    Builtin {
        name: "cancel_pairs",
        arguments: "xs",
        about: "What is left when two equal neighbours are deleted, again and again.",
        examples: &[("cancel_pairs('abbac')", "'c'"), ("cancel_pairs([1, 1, 1])", "[1]")],
        typing: sequence,
        run: cancel_pairs,
    },
    Builtin {
        name: "inversions",
        arguments: "xs",
        about: "How many pairs of items or letters have the greater one first.",
        examples: &[("inversions([3, 1, 2, 1])", "4")],
        typing: |given| sequence(given).map(|_| Type::Int),
        run: inversions,
    },
    Builtin {
        name: "columns",
        arguments: "rows",
        about: "The columns of a grid, which is a list of equally long lists or texts.",
        examples: &[
            ("columns([[1, 2, 3], [4, 5, 6]])", "[[1, 4], [2, 5], [3, 6]]"),
            ("columns(['ab', 'cd'])", "['ac', 'bd']"),
        ],
        typing: lines,
        run: |arena, words, _| {
            let (height, width) = measure(arena, words[0], "columns")?;
            tabulate(arena, width, |arena, column| {
                tabulate(arena, height, |arena, row| Ok(cell(arena, words[0], row, column)))
            })
        },
    },
    Builtin {
        name: "diagonals",
        arguments: "rows",
        about: "For each sum of a row's number and a column's, its cells from the top down. \
                `diagonals(reversed(rows))` gives those that slant the other way.",
        examples: &[("diagonals([[1, 2, 3], [4, 5, 6]])", "[[1], [2, 4], [3, 5], [6]]")],
        typing: lines,
        run: |arena, words, _| {
            let (height, width) = measure(arena, words[0], "diagonals")?;
            tabulate(arena, if width == 0 { 0 } else { height + width - 1 }, |arena, sum| {
                let top = sum.saturating_sub(width - 1);
                tabulate(arena, height.min(sum + 1) - top, |arena, step| {
                    Ok(cell(arena, words[0], top + step, sum - top - step))
                })
            })
        },
    },
];

fn exact(op: Arith, left: Word, right: Word) -> Result<Word> {
    op.apply(left, right).ok_or_else(|| op.fault(left, right))
}

fn ints_to_ints(given: &[Type]) -> Option<Type> {
    takes(given, &[Type::ints()]).then(Type::ints)
}

/// The type of a piece of the only argument, which is a list or a text.
fn sequence(given: &[Type]) -> Option<Type> {
    match given {
        [kept @ (Type::Text | Type::Never)] => Some(kept.clone()),
        _ => item(given.first().filter(|_| given.len() == 1)?).cloned().map(Type::list),
    }
}

fn lines(given: &[Type]) -> Option<Type> {
    sequence(std::slice::from_ref(list_and_ints(given, 0)?)).map(Type::list)
}

fn runs(arena: &mut Arena, words: &[Word], types: &[Type]) -> Result<Word> {
    let (list, of, start) = (words[0], word_type(&types[0]), arena.top());
    let mut first = 0;
    // Nothing else is made meanwhile, so the runs' handles lie side by side.
    for end in 1..=len_of(list) {
        let items = arena.items(list);
        if items.get(end).is_none_or(|&next| compare(arena, of, items[first], next).is_ne()) {
            arena.store(&[part(list, first..end)])?;
            first = end;
        }
    }
    Ok(handle(start, arena.top() - start))
}

fn run_lengths(arena: &mut Arena, words: &[Word], types: &[Type]) -> Result<Word> {
    let runs = runs(arena, words, types)?;
    arena.items_mut(runs).iter_mut().for_each(|run| *run = len_of(*run) as Word);
    Ok(runs)
}

fn cancel_pairs(arena: &mut Arena, words: &[Word], types: &[Type]) -> Result<Word> {
    let (stack, of) = (arena.copy(words[0])?, word_type(&types[0]));
    let mut len = 0;
    for place in 0..len_of(stack) {
        let items = arena.items(stack);
        let next = items[place];
        if len > 0 && compare(arena, of, items[len - 1], next).is_eq() {
            len -= 1;
        } else {
            arena.items_mut(stack)[len] = next;
            len += 1;
        }
    }
    Ok(handle(offset_of(stack), len))
}

/// Takes the items from the least, and counts in a Fenwick tree those already taken before each.
fn inversions(arena: &mut Arena, words: &[Word], types: &[Type]) -> Result<Word> {
    let ranking = Ranking::of(arena, words[0], word_type(&types[0]))?;
    let tree = arena.alloc(len_of(words[0]))?;
    let tree = arena.items_mut(tree);
    tree.fill(0);
    let mut pairs = 0;
    for (taken, &place) in (0..).zip(&ranking.places) {
        let (mut end, mut node) = (place as usize, place as usize);
        pairs += taken;
        while end > 0 {
            pairs -= tree[end - 1];
            end &= end - 1;
        }
        while node < tree.len() {
            tree[node] += 1;
            node |= node + 1;
        }
    }
    Ok(pairs)
}

/// The height and width of a grid.
fn measure(arena: &Arena, grid: Word, function: &str) -> Result<(usize, usize)> {
    let mut widths = arena.items(grid).iter().map(|&row| len_of(row));
    let width = widths.next().unwrap_or(0);
    match widths.find(|&other| other != width) {
        None => Ok((len_of(grid), width)),
        Some(other) => Err(Error::bad_input(format!(
            "`{function}` needs rows of one length, but got {width} and {other}"
        ))),
    }
}

fn cell(arena: &Arena, grid: Word, row: usize, column: usize) -> Word {
    arena.items(arena.items(grid)[row])[column]
}
