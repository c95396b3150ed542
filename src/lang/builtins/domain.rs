//! Checks that arguments are in a function's domain, and that results fit.

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::lang::Word;
use crate::lang::arena::len_of;

/// The argument of `call` that is called `name`, if it is at least `least`.
#[inline]
pub(super) fn at_least(least: Word, call: &str, name: &str, value: Word) -> Result<u64> {
    if value >= least { Ok(value as u64) } else { Err(too_small(least, call, name, value)) }
}

#[cold]
fn too_small(least: Word, call: &str, name: &str, value: Word) -> Error {
    Error::bad_input(format!("`{call}` needs {name} >= {least}, but got {value}"))
}

/// The result of `function` on `arguments`, if there is one and it fits in a word.
#[inline]
pub(super) fn fitting(
    function: &str,
    arguments: &[Word],
    result: Option<impl TryInto<Word>>,
) -> Result<Word> {
    result.and_then(|result| result.try_into().ok()).ok_or_else(|| overflow(function, arguments))
}

#[cold]
fn overflow(function: &str, arguments: &[Word]) -> Error {
    const MOST_SHOWN: usize = 6;
    let shown = arguments.iter().take(MOST_SHOWN).format(", ");
    let rest = if arguments.len() > MOST_SHOWN { ", ..." } else { "" };
    Error::bad_input(format!("overflow: {function}({shown}{rest}) does not fit in 64 bits"))
}

/// `index`, if it is the place of an item of `list`.
#[inline]
pub(super) fn place_in(list: Word, function: &str, index: Word) -> Result<usize> {
    let place = usize::try_from(index).ok().filter(|&place| place < len_of(list));
    place.ok_or_else(|| out_of_range(list, function, index))
}

#[cold]
pub(super) fn out_of_range(list: Word, function: &str, index: Word) -> Error {
    let length = len_of(list);
    Error::bad_input(format!(
        "index {index} is out of range in `{function}`: the length is {length}"
    ))
    .with_note("its second argument is a place, counted from 0, and not an item")
}
