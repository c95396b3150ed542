//! What text, Markdown and LaTeX have in common: blocks of rows under a line of headings.

use std::io;

use unicode_width::UnicodeWidthStr;

use crate::table::Entry;
use crate::text::printable;

/// The room for a grid, in characters.
#[derive(Clone, Copy)]
pub(super) struct PageSize {
    /// A wider grid is cut into blocks of columns.
    pub width: Option<usize>,
    /// The space between two columns.
    pub gap: usize,
}

/// One block of rows.
pub(super) struct Block {
    /// The values of the axes that are fixed in it, or nothing.
    pub caption: String,
    pub columns: Vec<Column>,
    /// How many of the columns name the row, and stand before the rule.
    pub stubs: usize,
}

pub(super) struct Column {
    pub heading: String,
    /// The width of its widest field on a terminal.
    pub width: usize,
    pub flush_left: bool,
}

impl Column {
    pub fn new(heading: String, widest: usize, flush_left: bool) -> Self {
        Self { width: widest.max(width_of(&heading)), heading, flush_left }
    }
}

/// What stands in one column of a row.
#[derive(Clone, Copy)]
pub(super) enum SheetCell<'a> {
    /// A cell that the table leaves out.
    Gap,
    Text(&'a str),
    Entry(&'a Entry),
    /// A bar of this many characters, which only text shows.
    Bar(usize),
}

pub(super) trait Sheet {
    fn begin(&mut self, block: Block) -> io::Result<()>;

    fn field(&mut self, field: SheetCell<'_>) -> io::Result<()>;

    fn end_row(&mut self) -> io::Result<()>;

    fn end(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(super) fn width_of(text: &str) -> usize {
    printable(text).width()
}

pub(super) fn entry_width(entry: &Entry) -> usize {
    match entry {
        &Entry::Number(number) => number_width(number),
        Entry::Outcome(_) => 1,
        other => other.to_string().len(),
    }
}

pub(super) fn number_width(number: i64) -> usize {
    number.unsigned_abs().max(1).ilog10() as usize + 1 + usize::from(number < 0)
}
