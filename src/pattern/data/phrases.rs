//! Outcomes that take several words, such as `second player wins` or `not winning`.

use std::borrow::Cow;
use std::ops::Range;

use itertools::Itertools;

use super::datum::Datum;
use crate::game::Outcome;

/// The text with each such phrase as one letter and spaces, so that all else keeps its place. One
/// phrase alone stays, since it is a title or a column's name.
pub(super) fn as_letters(text: &str) -> Cow<'_, str> {
    let mut found: Vec<(Range<usize>, bool)> = Vec::new();
    for stretch in text.split(|c: char| !c.is_ascii_alphanumeric() && !" '".contains(c)) {
        let words = stretch.split(' ').map(|word| word.trim_matches('\'')).collect_vec();
        let offset = |word: &str| word.as_ptr() as usize - text.as_ptr() as usize;
        let mut rest = &words[..];
        while let [first, ..] = rest {
            let length = phrase(rest).map_or(1, |(length, is_win)| {
                let last = rest[length - 1];
                found.push((offset(first)..offset(last) + last.len(), is_win));
                length
            });
            rest = &rest[length..];
        }
    }
    if found.len() < 2 {
        return text.into();
    }
    let mut text = text.to_owned();
    for (range, is_win) in found {
        let letter = format!("{:1$}", if is_win { "N" } else { "P" }, range.len());
        text.replace_range(range, &letter);
    }
    text.into()
}

/// The outcome that the first words name, and how many they are. "Yes" is a win.
pub(crate) fn outcome_at_start(words: &[&str]) -> Option<(usize, Outcome)> {
    if let Some((length, is_win)) = phrase(words) {
        return Some((length, Outcome::losing_if(!is_win)));
    }
    let length = 1 + usize::from(words.get(1).is_some_and(|it| it.eq_ignore_ascii_case("player")));
    match Datum::of_word(words.first()?)? {
        Datum::Outcome(outcome) => Some((length, outcome)),
        Datum::Truth(truth) => Some((1, Outcome::losing_if(!truth))),
        Datum::Number(_) => None,
    }
}

/// How many words the phrase at the start has, and whether the player to move wins.
fn phrase(words: &[&str]) -> Option<(usize, bool)> {
    let is = |at: usize, choices: &[&str]| {
        words.get(at).is_some_and(|word| choices.iter().any(|own| own.eq_ignore_ascii_case(word)))
    };
    let either = |at: usize, yes: &[&str], no: &[&str]| {
        is(at, yes).then_some(true).or_else(|| is(at, no).then_some(false))
    };
    let (mut at, mut is_mover) = (0, true);
    let subject = match is(0, &["player"]) {
        true => either(1, &["1", "one", "a"], &["2", "two", "b"]).map(|is_first| (2, is_first)),
        false => either(0, &FIRST, &SECOND)
            .map(|is_first| (1 + usize::from(is(1, &["player"])), is_first)),
    };
    if let Some(subject) = subject {
        (at, is_mover) = subject;
    }
    at += usize::from(at > 0 && is(at, &["is", "will", "can", "does"]));
    let is_denied = is(at, &["not", "cannot", "can't", "doesn't"]);
    at += usize::from(is_denied);
    let wins = either(at, &WINS, &LOSES).filter(|_| at > 0)?;
    Some((at + 1, (wins == is_mover) != is_denied))
}

pub(super) const FIRST: [&str; 5] = ["first", "1st", "alice", "next", "p1"];
pub(super) const SECOND: [&str; 5] = ["second", "2nd", "bob", "previous", "p2"];
pub(super) const WINS: [&str; 4] = ["win", "wins", "winning", "won"];
pub(super) const LOSES: [&str; 5] = ["lose", "loses", "losing", "loss", "lost"];
