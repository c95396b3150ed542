//! Lines of whole numbers, read one at a time: lists and edge lists.
//!
//! Their cells have no columns to keep, so any run of separators and brackets is one gap.

use std::fmt::Display;
use std::sync::Arc;

use super::is_comment;
use super::numeral::{full_width_advice, is_failure, whole_number};
use crate::game::{Error, Result};
use crate::text::{Source, Span};

/// A line with more on it than a comment.
#[derive(Clone, Copy)]
pub(crate) struct NumberLine<'a> {
    source: &'a Arc<Source>,
    /// Counted from 1.
    pub number: usize,
    pub text: &'a str,
}

/// The last of the titles and column names that open a file, and the lines after it.
pub(crate) fn number_lines(
    source: &Arc<Source>,
) -> (Option<NumberLine<'_>>, impl Iterator<Item = NumberLine<'_>> + Clone) {
    // Old Macintosh files end their lines with a carriage return alone.
    let texts = source.text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'));
    let line = move |(number, text)| NumberLine { source, number, text: without_comment(text) };
    let mut lines =
        (1..).zip(texts).map(line).filter(|line| line.fields().next().is_some()).peekable();
    let title = std::iter::from_fn(|| lines.next_if(|line| line.is_title())).last();
    (title, lines)
}

fn without_comment(line: &str) -> &str {
    let starts_comment = |&(at, byte): &(usize, u8)| match byte {
        b'#' | b'`' => is_comment(&line[at..]),
        b'/' => line[at..].starts_with("//"),
        b'%' => !line[..at].ends_with(|c: char| c.is_ascii_digit()),
        _ => false,
    };
    line[..line.bytes().enumerate().find(starts_comment).map_or(line.len(), |(at, _)| at)].trim()
}

/// White space, with what pages, joined files and old editors leave: zero-width spaces and Ctrl-Z.
pub(crate) fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{200b}' | '\u{feff}' | '\u{1a}')
}

impl<'a> NumberLine<'a> {
    pub fn fields(self) -> impl Iterator<Item = &'a str> {
        let is_gap =
            |c| matches!(c, ',' | ';' | '"' | '[' | ']' | '(' | ')' | '{' | '}') || is_blank(c);
        self.text.split(is_gap).filter(|field| !field.is_empty())
    }

    pub fn width(self) -> usize {
        self.fields().count()
    }

    /// Whether it is mostly words. A row with a typo in it must not pass for a title.
    fn is_title(self) -> bool {
        let is_word =
            |field: &&str| field.starts_with(|c: char| c.is_alphabetic() || c == '\u{fffd}');
        let is_number = |field: &&str| {
            let unsigned = field.trim_start_matches(['-', '−', '+', '.']);
            unsigned.starts_with(char::is_numeric) && !unsigned.contains(['-', '/', ':'])
        };
        let (words, numbers) =
            (self.fields().filter(is_word).count(), self.fields().filter(is_number).count());
        let has_no_digit = !self.text.contains(char::is_numeric);
        let is_code = numbers > 0 && self.text.contains(['[', '{']);
        (has_no_digit || words > numbers) && !is_code && !self.fields().any(is_failure)
    }

    /// The value of one of its fields.
    pub fn integer(self, field: &str) -> Result<i64> {
        field.parse().or_else(|_| {
            whole_number(field).ok_or_else(|| {
                let shown: String = field.chars().take(40).flat_map(char::escape_debug).collect();
                let advice = if field.contains(char::is_alphabetic) && !is_failure(field) {
                    "write plain digits, and start a title or a remark with #"
                } else {
                    "write each number in plain digits"
                };
                (self.error_at(field, format_args!("`{shown}` is not a whole number of 64 bits")))
                    .with_note(full_width_advice(field).unwrap_or(advice))
            })
        })
    }

    pub fn error(self, cause: impl Display) -> Error {
        self.error_at(self.text, cause)
    }

    /// Bad input at a piece of this line.
    pub fn error_at(self, piece: &str, cause: impl Display) -> Error {
        let start = piece.as_ptr().addr() - self.source.text.as_ptr().addr();
        Error::bad_input(format!("line {} of {}: {cause}", self.number, self.source.name))
            .at(self.source, Span::new(start, start + piece.len()))
    }
}
