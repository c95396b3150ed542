//! Functions on text. Any function on lists also takes a text, as the list of its letters.

use super::domain::place_in;
use super::folds::not_found;
use super::runs::{collect, concatenate, part, separate, splice};
use super::typing::{ints, takes};
use super::{Builtin, lists};
use crate::error::{Error, Result};
use crate::lang::arena::{handle, len_of};
use crate::lang::{Arena, Type, Word};

pub(super) const FORMS: &[Builtin] = &[
    Builtin {
        name: "join",
        arguments: "texts",
        about: "The texts one after another.",
        examples: &[("join(['ab', 'c'])", "'abc'")],
        typing: |given| takes(given, &[Type::list(Type::Text)]).then_some(Type::Text),
        run: |arena, words, _| concatenate(arena, words[0], handle(0, 0)),
    },
    Builtin {
        name: "join",
        arguments: "texts, separator",
        about: "The same, with `separator` between neighbours.",
        examples: &[("join(['ab', 'c'], '.')", "'ab.c'")],
        typing: |given| takes(given, &[Type::list(Type::Text), Type::Text]).then_some(Type::Text),
        run: |arena, words, _| concatenate(arena, words[0], words[1]),
    },
    Builtin {
        name: "split",
        arguments: "text, separator",
        about: "The pieces between the separators, empty ones too.",
        examples: &[("split('ab..c', '.')", "['ab', '', 'c']")],
        typing: |given| two_texts(given).then(|| Type::list(Type::Text)),
        run: |arena, words, _| {
            let width = len_of(not_empty("split", words[1])?);
            separate(arena, words[0], width, |arena, rest| find(arena, rest, words[1]))
        },
    },
    Builtin {
        name: "count",
        arguments: "text, part",
        about: "How often `part` occurs, without overlaps.",
        examples: &[("count('banana', 'a')", "3"), ("count('aaa', 'aa')", "1")],
        typing: |given| two_texts(given).then_some(Type::Int),
        run: count,
    },
    Builtin {
        name: "index",
        arguments: "text, part",
        about: "The place where `part` first occurs. It must occur.",
        examples: &[("index('banana', 'na')", "2")],
        typing: |given| two_texts(given).then_some(Type::Int),
        run: index,
    },
    Builtin {
        name: "replace",
        arguments: "text, i, new",
        about: "The text with `new` instead of the letter at place `i`.",
        examples: &[("replace('abc', 1, '.')", "'a.c'")],
        typing: with_new_text,
        run: |arena, words, _| {
            let place = place_in(words[0], "replace", words[1])?;
            splice(arena, words[0], place..place + 1, words[2])
        },
    },
    Builtin {
        name: "remove",
        arguments: "text, i",
        about: "The text without the letter at place `i`.",
        examples: &[("remove('abc', 1)", "'ac'")],
        typing: |given| takes(given, &[Type::Text, Type::Int]).then_some(Type::Text),
        run: lists::remove,
    },
    Builtin {
        name: "insert",
        arguments: "text, i, new",
        about: "The text with `new` put in at place `i`.",
        examples: &[("insert('ac', 1, 'b')", "'abc'")],
        typing: with_new_text,
        run: |arena, words, _| lists::insert(arena, words[0], words[1], words[2]),
    },
    Builtin {
        name: "str",
        arguments: "n",
        about: "An integer in decimal.",
        examples: &[("str(-42)", "'-42'")],
        typing: |given| ints(given, 1).then_some(Type::Text),
        run: |arena, words, _| {
            let decimal = words[0].to_string();
            collect(arena, decimal.len(), decimal.bytes().map(Word::from))
        },
    },
    Builtin {
        name: "int",
        arguments: "text",
        about: "The integer that a text spells in decimal.",
        examples: &[("int('042')", "42")],
        typing: |given| takes(given, &[Type::Text]).then_some(Type::Int),
        run: |arena, words, _| {
            let text = spelled(arena, words[0]);
            text.parse().map_err(|_| {
                Error::bad_input(format!("`int` got '{text}', which is no 64-bit integer"))
            })
        },
    },
    Builtin {
        name: "ord",
        arguments: "letter",
        about: "The code point of a text of one letter.",
        examples: &[("ord('c') - ord('a')", "2")],
        typing: |given| takes(given, &[Type::Text]).then_some(Type::Int),
        run: ord,
    },
    Builtin {
        name: "chr",
        arguments: "n",
        about: "The letter with this code point.",
        examples: &[("chr(ord('a') + 2)", "'c'")],
        typing: |given| ints(given, 1).then_some(Type::Text),
        run: |arena, words, _| match letter(words[0]) {
            Some(_) => arena.store(words),
            None => Err(Error::bad_input(format!("`chr` got {}, which is no letter", words[0]))),
        },
    },
];

fn two_texts(given: &[Type]) -> bool {
    takes(given, &[Type::Text, Type::Text])
}

fn with_new_text(given: &[Type]) -> Option<Type> {
    takes(given, &[Type::Text, Type::Int, Type::Text]).then_some(Type::Text)
}

fn letter(code: Word) -> Option<char> {
    char::from_u32(code.try_into().ok()?)
}

fn spelled(arena: &Arena, text: Word) -> String {
    arena.items(text).iter().filter_map(|&code| letter(code)).collect()
}

fn not_empty(function: &str, sought: Word) -> Result<Word> {
    if len_of(sought) == 0 {
        return Err(Error::bad_input(format!("`{function}` cannot look for the empty text")));
    }
    Ok(sought)
}

/// The place where `sought` first occurs in `text`.
fn find(arena: &Arena, text: Word, sought: Word) -> Result<Option<usize>> {
    let (text, sought) = (arena.items(text), arena.items(sought));
    let Some(first) = sought.first() else { return Ok(Some(0)) };
    for (place, window) in text.windows(sought.len()).enumerate() {
        if window[0] == *first {
            arena.budget().check()?;
            if window == sought {
                return Ok(Some(place));
            }
        }
    }
    Ok(None)
}

fn count(arena: &mut Arena, words: &[Word], _: &[Type]) -> Result<Word> {
    let (mut rest, sought) = (words[0], not_empty("count", words[1])?);
    let mut found = 0;
    while let Some(place) = find(arena, rest, sought)? {
        rest = part(rest, place + len_of(sought)..len_of(rest));
        found += 1;
    }
    Ok(found)
}

fn index(arena: &mut Arena, words: &[Word], _: &[Type]) -> Result<Word> {
    let place = find(arena, words[0], words[1])?.map(|place| place as Word);
    place.ok_or_else(|| not_found(&format!("'{}'", spelled(arena, words[1]))))
}

fn ord(arena: &mut Arena, words: &[Word], _: &[Type]) -> Result<Word> {
    if let &[code] = arena.items(words[0]) {
        return Ok(code);
    }
    let text = spelled(arena, words[0]);
    Err(Error::bad_input(format!("`ord` needs one letter, but got '{text}'")))
}
