//! Making lines of output from any text.

use std::borrow::Cow;
use std::fmt::Display;

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

/// Whether a terminal or a page would act on the character instead of showing it.
pub(crate) fn is_code(c: char) -> bool {
    let reorders = matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    c.is_control() || reorders || matches!(c, '\u{fffe}' | '\u{ffff}')
}

/// The text on one line, with each control character written as its escape, such as `\u{1b}`.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_code) {
        return text.into();
    }
    let mut shown = String::new();
    for c in text.chars() {
        if is_code(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown.into()
}

/// The words in lines of at most `room` columns. A longer word has a line to itself.
pub fn wrapped(text: &str, room: usize) -> impl Iterator<Item = String> {
    text.split(' ').map(String::from).coalesce(move |line, word| {
        let fits = line.width() + word.width() < room;
        if fits { Ok(format!("{line} {word}")) } else { Err((line, word)) }
    })
}

/// A count and its noun, as in `1 move` and `2 moves`.
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// A CSV record, without its line break.
pub(crate) fn csv_line(cells: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(128).from_writer(Vec::new());
    let written = cells.into_iter().try_for_each(|cell| writer.write_field(cell.as_ref()));
    written.and_then(|()| writer.write_record(None::<&str>)).expect("a vector takes any record");
    let mut bytes = writer.into_inner().expect("a vector takes any record");
    bytes.pop();
    String::from_utf8(bytes).expect("quoting keeps text whole")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_measured_in_columns() {
        assert_eq!(
            wrapped("ab cd 石子 toolong e", 5).collect_vec(),
            ["ab cd", "石子", "toolong", "e"]
        );
    }

    #[test]
    fn cells_are_quoted_where_they_must_be() {
        assert_eq!(csv_line(["a", "", "b, \"c\"", "d\ne"]), "a,,\"b, \"\"c\"\"\",\"d\ne\"");
        assert_eq!(csv_line(["石,".repeat(99)]), format!("\"{}\"", "石,".repeat(99)));
    }
}
