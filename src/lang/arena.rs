//! The memory in which expressions are evaluated.
//!
//! Every value is one word, and its static type says how to read it. An integer or a bool is
//! itself. A list, tuple, text or graph is a handle to a run of words in the arena, which is
//! never changed once written, so a slice shares its list's words. Memory is given back by
//! cutting the arena to an earlier length, which the loops do at each turn.

use crate::budget::{Budget, Reservation};
use crate::error::{Error, Limit, Result};

/// A value, or a handle: the run's offset in the upper half, and its length in the lower.
pub(crate) type Word = i64;

/// The most items that a list may have.
pub(crate) const MOST_ITEMS: usize = 100_000_000;

/// Handles have 31 bits for an offset.
const MOST_WORDS: usize = 1 << 31;

#[derive(Debug)]
pub(crate) struct Arena {
    /// All of it is initialised, so that compiled code may write anywhere in it.
    pub(super) words: Vec<Word>,
    top: usize,
    memory: Reservation,
    budget: Budget,
}

/// The handle of the `len` words from `offset` on.
#[inline]
pub(crate) fn handle(offset: usize, len: usize) -> Word {
    ((offset as u64) << 32 | len as u64) as Word
}

#[inline]
pub(crate) fn offset_of(handle: Word) -> usize {
    (handle as u64 >> 32) as usize
}

#[inline]
pub(crate) fn len_of(handle: Word) -> usize {
    handle as u32 as usize
}

/// Refuses a list of `len` items if that is too many.
#[inline]
pub(crate) fn check_len(len: u128) -> Result<usize> {
    if len > MOST_ITEMS as u128 { Err(too_long()) } else { Ok(len as usize) }
}

#[cold]
fn too_long() -> Error {
    Error::limit(Limit::Size, format!("this list is too long: the most is {MOST_ITEMS} items"))
}

impl Arena {
    pub fn new(budget: &Budget) -> Self {
        Self {
            words: Vec::new(),
            top: 0,
            memory: budget.empty_reservation(),
            budget: budget.clone(),
        }
    }

    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    /// The words of a list, tuple, text or graph.
    #[inline]
    pub fn items(&self, handle: Word) -> &[Word] {
        &self.words[offset_of(handle)..][..len_of(handle)]
    }

    /// The words of a run that was just made, to fill them in.
    #[inline]
    pub fn items_mut(&mut self, handle: Word) -> &mut [Word] {
        &mut self.words[offset_of(handle)..][..len_of(handle)]
    }

    /// Makes a run of `len` words, which hold anything until they are filled in.
    #[inline]
    pub fn alloc(&mut self, len: usize) -> Result<Word> {
        if len > self.words.len() - self.top {
            self.make_room(len)?;
        }
        self.top += len;
        Ok(handle(self.top - len, len))
    }

    #[cold]
    pub fn make_room(&mut self, len: usize) -> Result<()> {
        let needed = self.top + check_len(len as u128)?;
        if needed >= MOST_WORDS {
            return Err(Error::limit(Limit::Size, "the lists of one expression are too large"));
        }
        let more = needed.saturating_sub(self.words.len());
        self.memory.grow(&mut self.words, more)?;
        self.words.resize(self.words.capacity().min(MOST_WORDS - 1), 0);
        Ok(())
    }

    /// Makes a run with these words.
    #[inline]
    pub fn store(&mut self, items: &[Word]) -> Result<Word> {
        let run = self.alloc(items.len())?;
        self.items_mut(run).copy_from_slice(items);
        Ok(run)
    }

    /// Makes a run with the words of another.
    #[inline]
    pub fn copy(&mut self, original: Word) -> Result<Word> {
        let run = self.alloc(len_of(original))?;
        let from = offset_of(original);
        self.words.copy_within(from..from + len_of(original), offset_of(run));
        Ok(run)
    }

    /// How many words there are, in use or not.
    #[cfg(feature = "jit")]
    pub fn capacity(&self) -> usize {
        self.words.len()
    }

    /// The address of the first word, which holds until the arena grows.
    #[cfg(feature = "jit")]
    pub fn as_mut_ptr(&mut self) -> *mut Word {
        self.words.as_mut_ptr()
    }

    /// How many words are in use.
    #[inline]
    pub fn top(&self) -> usize {
        self.top
    }

    /// Frees every run made since [`top`](Self::top) gave this length.
    #[inline]
    pub fn reset(&mut self, top: usize) {
        self.top = top;
    }
}
