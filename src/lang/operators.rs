//! The operators on lists that run as native functions.

use super::{Arena, Type, Word, compare, len_of};
use crate::error::{Error, Result};

/// `item in list`.
pub(super) fn contains(arena: &mut Arena, args: &[Word], types: &[Type]) -> Result<Word> {
    let mut items = arena.items(args[1]).iter();
    Ok(items.any(|&item| compare(arena, &types[0], args[0], item).is_eq()).into())
}

/// `part in text`.
pub(super) fn has_substring(arena: &mut Arena, args: &[Word], _: &[Type]) -> Result<Word> {
    let (part, text) = (arena.items(args[0]), arena.items(args[1]));
    if part.is_empty() {
        return Ok(1);
    }
    for window in text.windows(part.len()).filter(|window| window[0] == part[0]) {
        arena.budget().check()?;
        if window == part {
            return Ok(1);
        }
    }
    Ok(0)
}

/// `list[start:end:step]`. After the step come two bools that say which bounds were given.
pub(super) fn stride(arena: &mut Arena, args: &[Word], _: &[Type]) -> Result<Word> {
    let (list, step, len) = (args[0], args[3], len_of(args[0]) as Word);
    let (first, last) = match step {
        0 => return Err(Error::bad_input("a slice's step cannot be zero")),
        1.. => (0, len),
        _ => (len - 1, -1),
    };
    let bound = |place: usize, absent: Word| match args[place + 3] {
        0 => absent,
        _ => args[place].clamp(first.min(last), first.max(last)),
    };
    let start = bound(1, first);
    let distance = ((bound(2, last) - start) * step.signum()).max(0) as u64;
    let picked = arena.alloc(distance.div_ceil(step.unsigned_abs()) as usize)?;
    for place in 0..len_of(picked) {
        arena.items_mut(picked)[place] = arena.items(list)[(start + place as Word * step) as usize];
    }
    Ok(picked)
}

/// Gives back a list that a pattern unpacks, if it has the pattern's length.
pub(super) fn unpack(_: &mut Arena, args: &[Word], _: &[Type]) -> Result<Word> {
    let (len, wanted) = (len_of(args[0]) as Word, args[1]);
    if len != wanted {
        return Err(Error::bad_input(format!("cannot unpack {len} items into {wanted} names")));
    }
    Ok(args[0])
}
