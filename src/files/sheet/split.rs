//! Cutting text into rows and cells.
//!
//! A CSV library would not keep each cell's place for messages, nor split at runs of spaces.

use std::ops::Range;

use super::numeral::is_number;

/// What stands between cells. Where several fit a line equally well, the first is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Separator {
    Tab,
    Semicolon,
    Comma,
    Spaces,
}

const SEPARATORS: [Separator; 4] =
    [Separator::Tab, Separator::Semicolon, Separator::Comma, Separator::Spaces];

impl Separator {
    /// The separator that most of the first lines with numbers call for.
    pub fn of(text: &str) -> Self {
        let mut votes = [0; SEPARATORS.len()];
        let lines = text.lines().filter(|line| !is_comment(line)).take(10_000);
        let mut bare_spaces = false;
        for (words, choice) in lines.filter_map(Self::of_line).take(100) {
            votes[choice as usize] += 1;
            bare_spaces |= (words, choice) == (0, Self::Spaces);
        }
        // Numbers typed by hand are lined up with tabs on one line and spaces on the next.
        if bare_spaces {
            votes[Self::Spaces as usize] += std::mem::take(&mut votes[Self::Tab as usize]);
        }
        let most = votes.iter().max();
        let winner = SEPARATORS.into_iter().find(|&one| Some(&votes[one as usize]) == most);
        winner.filter(|_| most != Some(&0)).unwrap_or(Self::Comma)
    }

    /// The separator that cuts a number out of the line and leaves the fewest words, after their count.
    fn of_line(line: &str) -> Option<(usize, Self)> {
        let line = &line[..line.floor_char_boundary(2000)];
        let words_left = |separator: Self| {
            let mut cells = Vec::new();
            separator.split_row(line, 0, &mut cells).ok()?;
            let filled = cells.iter().map(|cell| &line[cell.clone()]).filter(|c| !c.is_empty());
            let (numbers, words): (Vec<_>, Vec<_>) = filled.partition(|cell| is_number(cell));
            // A tab before or after a lone cell is only indentation.
            let count =
                if separator == Self::Tab { numbers.len() + words.len() } else { cells.len() };
            (count > 1 && !numbers.is_empty()).then_some((words.len(), separator))
        };
        SEPARATORS.into_iter().filter_map(words_left).min_by_key(|fit| fit.0)
    }

    fn matches(self, c: char) -> bool {
        match self {
            Self::Tab => c == '\t',
            Self::Semicolon => c == ';',
            Self::Comma => c == ',',
            Self::Spaces => c.is_whitespace(),
        }
    }

    /// Adds the cells of the row that starts at `start`, without their quotes and padding, and
    /// returns where the next row starts. The error is the place of a quote that is out of order.
    pub fn split_row(
        self,
        text: &str,
        start: usize,
        cells: &mut Vec<Range<usize>>,
    ) -> Result<usize, usize> {
        let ends_cell = |c: char| c == '\n' || self.matches(c);
        let is_padding =
            |c: char| c.is_whitespace() && c != '\n' && (self == Self::Spaces || !self.matches(c));
        let mut at = start;
        loop {
            at = text.len() - text[at..].trim_start_matches(is_padding).len();
            let quoted = text[at..].starts_with('"');
            let rest = if quoted { closing_quote(text, at).ok_or(at)? + 1 } else { at };
            let end = text[rest..].find(ends_cell).map_or(text.len(), |length| rest + length);
            // A title may well begin with a quoted word and go on.
            let wholly_quoted = quoted && text[rest..end].trim().is_empty();
            let cell = trimmed(text, if wholly_quoted { at + 1..rest - 1 } else { at..end });
            if self != Self::Spaces || at < end {
                cells.push(cell);
            }
            match text[end..].chars().next() {
                None => return Ok(end),
                Some('\n') => return Ok(end + 1),
                Some(separator) => at = end + separator.len_utf8(),
            }
        }
    }
}

fn trimmed(text: &str, cell: Range<usize>) -> Range<usize> {
    let start = cell.end - text[cell.clone()].trim_start().len();
    start..start + text[cell].trim().len()
}

fn closing_quote(text: &str, opening: usize) -> Option<usize> {
    let mut at = opening + 1;
    loop {
        at += text[at..].find('"')?;
        if !text[at + 1..].starts_with('"') {
            return Some(at);
        }
        at += 2;
    }
}

/// Whether a line is a Markdown fence, or starts with `#` and is no spreadsheet error like `#N/A`.
pub(crate) fn is_comment(line: &str) -> bool {
    const ERRORS: [&str; 7] = ["N/A", "DIV/0!", "VALUE!", "REF!", "NAME?", "NUM!", "NULL!"];
    let after_mark = line.trim_start().strip_prefix('#');
    line.starts_with("```")
        || after_mark.is_some_and(|rest| !ERRORS.iter().any(|error| rest.starts_with(error)))
}
