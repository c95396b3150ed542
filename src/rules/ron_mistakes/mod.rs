//! Messages for a file that is not the RON of a game.
//!
//! `ron` says what it expected in its own terms, often some way after the mistake. So a file
//! that it refuses is walked once more with the game's shape in hand, to name the cure.

mod shape;
#[cfg(test)]
mod tests;
mod walk;

use std::sync::Arc;

use ron::error::{Position, SpannedError};

use crate::error::Error;
use crate::text::{Source, Span};
pub(super) use walk::first_mistake;

pub(super) fn explain(source: &Arc<Source>, mistake: &SpannedError) -> Error {
    first_mistake(source).unwrap_or_else(|| {
        let [start, end] =
            [mistake.span.start, mistake.span.end].map(|at| offset(&source.text, at));
        Error::bad_input(mistake.code.to_string())
            .with_note(shape::OUTLINE)
            .at(source, Span::new(start, end.max(start)))
    })
}

fn offset(text: &str, at: Position) -> usize {
    let line: usize =
        text.split_inclusive('\n').take(at.line.saturating_sub(1)).map(str::len).sum();
    line + text[line..].chars().take(at.col.saturating_sub(1)).map(char::len_utf8).sum::<usize>()
}
