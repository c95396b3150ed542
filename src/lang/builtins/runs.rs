//! Ways to make runs of words that several functions share.

use std::ops::Range;

use crate::error::Result;
use crate::lang::arena::{check_len, handle, len_of, offset_of};
use crate::lang::{Arena, Word};

/// Some of the words of `run`, shared with it.
#[inline]
pub(super) fn part(run: Word, places: Range<usize>) -> Word {
    handle(offset_of(run) + places.start, places.len())
}

/// Makes a run of the first `len` of `words`.
#[inline]
pub(super) fn collect(
    arena: &mut Arena,
    len: usize,
    words: impl IntoIterator<Item = Word>,
) -> Result<Word> {
    let run = arena.alloc(len)?;
    arena.items_mut(run).iter_mut().zip(words).for_each(|(place, word)| *place = word);
    Ok(run)
}

/// Makes a run of numbers that are known to fit in a word.
pub(super) fn naturals(arena: &mut Arena, numbers: &[u64]) -> Result<Word> {
    collect(arena, numbers.len(), numbers.iter().map(|&number| number as Word))
}

/// Makes a run of `len` words, each from its place. `word_at` may make runs of its own.
#[inline]
pub(super) fn tabulate(
    arena: &mut Arena,
    len: usize,
    mut word_at: impl FnMut(&mut Arena, usize) -> Result<Word>,
) -> Result<Word> {
    let run = arena.alloc(len)?;
    for place in 0..len {
        arena.budget().check()?;
        let word = word_at(arena, place)?;
        arena.items_mut(run)[place] = word;
    }
    Ok(run)
}

/// Copies the words of `from` into `to`, from `place` on, and gives the place after them.
#[inline]
pub(super) fn paste(arena: &mut Arena, from: Word, to: Word, place: usize) -> usize {
    let start = offset_of(from);
    arena.words.copy_within(start..start + len_of(from), offset_of(to) + place);
    place + len_of(from)
}

/// Makes a copy of `run` in which the words of `new` stand instead of those at `places`.
#[inline]
pub(super) fn splice(
    arena: &mut Arena,
    run: Word,
    places: Range<usize>,
    new: Word,
) -> Result<Word> {
    let result = arena.alloc(len_of(run) - places.len() + len_of(new))?;
    let pieces = [part(run, 0..places.start), new, part(run, places.end..len_of(run))];
    pieces.into_iter().fold(0, |place, piece| paste(arena, piece, result, place));
    Ok(result)
}

/// Makes one run of the runs in `pieces`, with `separator` between neighbours.
pub(super) fn concatenate(arena: &mut Arena, pieces: Word, separator: Word) -> Result<Word> {
    let inside: u128 = arena.items(pieces).iter().map(|&piece| len_of(piece) as u128).sum();
    let between = len_of(pieces).saturating_sub(1) as u128 * len_of(separator) as u128;
    let result = arena.alloc(check_len(inside + between)?)?;
    let mut place = 0;
    for index in 0..len_of(pieces) {
        if index > 0 {
            place = paste(arena, separator, result, place);
        }
        place = paste(arena, arena.items(pieces)[index], result, place);
    }
    Ok(result)
}

/// Makes a list of the pieces of `run` that lie between separators of `width` words. `find`
/// gives the place of the first separator in a run.
pub(super) fn separate(
    arena: &mut Arena,
    run: Word,
    width: usize,
    find: impl Fn(&Arena, Word) -> Result<Option<usize>>,
) -> Result<Word> {
    let start = arena.top();
    let mut rest = run;
    // Nothing else is made meanwhile, so the pieces' handles lie side by side.
    while let Some(place) = find(arena, rest)? {
        arena.store(&[part(rest, 0..place)])?;
        rest = part(rest, place + width..len_of(rest));
    }
    arena.store(&[rest])?;
    Ok(handle(start, arena.top() - start))
}
