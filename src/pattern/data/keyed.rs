//! Lines that give a position of several heaps or of letters, and then its value: `[1, 2, 3] 0`,
//! `sg((4, 5)) = 1` or `abba,P`.

use itertools::Itertools;

use super::datum::Datum;
use super::{Points, faulty_line};
use crate::game::{Budget, Result};
use crate::lang::Value;

/// Lists of one length up to this are as many axes, unless a header names them as one.
const MOST_AXES: usize = 4;
const LEAST_WORDS: usize = 8;

/// `None` unless nearly all lines of the text are of this kind. Lines above the first are its title.
pub(super) fn read(name: &str, text: &str, budget: &Budget) -> Result<Option<Points>> {
    let is_content = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
    let lines = text.lines().filter(is_content).take_while(|_| budget.check().is_ok());
    let parsed = lines.map(|line| (line, parse(line))).collect_vec();
    budget.check()?;
    let keys = parsed.iter().filter_map(|(_, cell)| Some(&cell.as_ref()?.0)).collect_vec();
    if keys.len() + 3 + keys.len() / 10 < parsed.len() || !are_positions(&keys) {
        return Ok(None);
    }
    let first = parsed.iter().position(|(_, cell)| cell.is_some()).unwrap_or_default();
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    let header = first.checked_sub(1).and_then(|above| {
        parsed[above].0.split(|c| !is_name(c)).filter(|word| !word.is_empty()).collect_tuple()
    });
    // A first row that is faulty must not pass for a title.
    let is_row =
        |&above: &usize| split(parsed[above].0).is_some_and(|(key, _)| list(key).is_some());
    let first = first.checked_sub(1).filter(is_row).unwrap_or(first);
    let mut lengths = keys.iter().map(|key| key.as_ints().map(|items| items.len()));
    let is_spread = header.is_none() && matches!(lengths.all_equal_value(), Ok(Some(..=MOST_AXES)));
    let cell = |(line, cell): &(&str, Option<(Value, Datum)>)| match cell.clone() {
        Some((Value::List(items), datum)) if is_spread => Ok((items, datum)),
        Some((key, datum)) => Ok((vec![key], datum)),
        None => Err(faulty_line(name, text, line, "a position with a value")),
    };
    let function = parsed[first].0.split_once(['(', '[']).map(|(function, _)| function);
    let axis = match (header, keys[0]) {
        _ if is_spread => None,
        (Some((axis, _)), _) => Some(axis),
        (None, Value::Text(_)) => Some("s"),
        (None, _) => Some("heaps"),
    };
    let heading = header.map(|(_, heading)| heading).or(function);
    Ok(Some(Points {
        axes: axis.into_iter().map(String::from).collect(),
        heading: heading.map(|heading| heading.trim().to_owned()),
        cells: parsed[first..].iter().map(cell).try_collect()?,
        unused: Vec::new(),
    }))
}

/// Whether the keys are lists, or else words that could not be anything but positions.
fn are_positions(keys: &[&Value]) -> bool {
    let words = keys.iter().filter_map(|key| match key {
        Value::Text(word) => Some(word),
        _ => None,
    });
    let words = words.collect_vec();
    if words.is_empty() {
        // One index in brackets is an assignment's.
        return keys.len() > 1
            && keys.iter().any(|key| key.as_ints().is_some_and(|k| k.len() != 1));
    }
    let is_binary = |word: &&String| word.chars().all(|digit| "01".contains(digit));
    let are_bits =
        words.iter().all(is_binary) && words.iter().any(|w| w.len() > 1 && w.starts_with('0'));
    let are_letters =
        words.iter().all(|word| Datum::parse(word).and_then(|d| d.number()).is_none())
            && words.iter().any(|word| !word.contains(char::is_numeric));
    words.len() == keys.len()
        && words.len() >= LEAST_WORDS
        && words.iter().all_unique()
        && (are_bits || are_letters)
}

/// The position and the value, as they are written.
fn split(line: &str) -> Option<(&str, &str)> {
    let is_between = |c: char| c.is_whitespace() || ",;:=>→".contains(c);
    let (key, value) = line.trim_end_matches(is_between).rsplit_once(is_between)?;
    let key = key.trim_end_matches(is_between);
    // What is left of an arrow.
    let key = if line[key.len()..].starts_with('>') { key.trim_end_matches('-') } else { key };
    Some((key.trim().trim_matches(['"', '\'']), value))
}

fn parse(line: &str) -> Option<(Value, Datum)> {
    let (key, value) = split(line)?;
    let is_word = !key.contains(|c: char| c.is_whitespace() || ",;:=()[]{}".contains(c));
    let key = if is_word { Value::Text(key.into()) } else { list(key)? };
    Some((key, Datum::parse(value)?))
}

/// The one list of numbers or bools in a text that has no other number.
fn list(text: &str) -> Option<Value> {
    let (before, rest) = text.rsplit_once(['(', '[', '{'])?;
    let (inside, after) = rest.split_once([')', ']', '}'])?;
    let items = inside.split([',', ' ']).filter(|item| !item.is_empty()).map(|item| {
        let truth = item.to_lowercase().parse().map(Value::Bool);
        item.parse().map(Value::Int).ok().or(truth.ok())
    });
    let is_alone = !before.contains(char::is_numeric) && !after.contains(char::is_numeric);
    items.collect::<Option<_>>().map(Value::List).filter(|_| is_alone)
}
