//! The one reader of data files: lists, edge lists, tables of values and matrices.
//!
//! A [`Page`] is the text without comments and markup, `rows` cuts it up, and a [`Sheet`] sets the
//! titles and the header apart. Whoever takes a sheet must use or refuse every cell of its rows.

mod header;
mod list;
mod numeral;
mod options;
mod page;
mod rows;
mod summary;
#[cfg(test)]
mod tests;

use std::fmt::Display;

use crate::budget::{Budget, Reservation};
use crate::error::{Error, Result};
use crate::text::message;
pub(crate) use numeral::is_number;
pub(crate) use options::ReadChoice;
pub use options::{DecimalMark, Labels, ReadOptions};
pub(crate) use page::{CLOSERS, Cells, OPENERS, Page, is_blank, is_comment};
use rows::Separator;
pub(crate) use rows::{Nesting, Row};

/// Rows of cells, which may differ in length.
pub(crate) struct Sheet<'a> {
    pub page: &'a Page,
    pub options: ReadOptions,
    /// The names above the rows, with a blank corner if the file leaves that out.
    pub header: Option<Row<'a>>,
    /// The rows below the titles and the header. None is empty.
    pub rows: Vec<Row<'a>>,
    pub nesting: Nesting,
    /// What the values are called, as the `sg` of `sg = [0, 1]`.
    pub name: Option<&'a str>,
    /// How many cells of a row stand before its arrow, as in `3: 0` or `1 2 -> 0`.
    pub keys: Option<usize>,
    /// Whether any titles stood above the rows.
    pub has_titles: bool,
    separator: Separator,
    /// How many empty columns stood left of the rows.
    margin: usize,
    pub budget: &'a Budget,
    memory: Reservation,
}

impl<'a> Sheet<'a> {
    pub fn of(page: &'a Page, options: ReadOptions, budget: &'a Budget) -> Result<Self> {
        let mut sheet = Self {
            page,
            options,
            header: None,
            rows: Vec::new(),
            nesting: Nesting::Lines,
            name: None,
            keys: None,
            has_titles: false,
            separator: Separator::Gaps,
            margin: 0,
            budget,
            memory: budget.empty_reservation(),
        };
        if page.text.trim().is_empty() && page.source.text.contains(char::is_numeric) {
            let cause = format!("{} has numbers only in comments", page.source.name);
            return Err(
                Error::bad_input(cause).with_note("remove the `#`, `%` or `//` before them")
            );
        }
        sheet.cut_rows()?;
        sheet.find_header()?;
        if matches!(&sheet.rows[..], [row] if row.len() > 1 && !page.cells.is_numeric(row[0]))
            && sheet.keys == Some(1)
        {
            (sheet.name, sheet.keys) = (Some(sheet.rows[0].remove(0)), None);
        }
        sheet.find_decimal_mark()?;
        budget.check().map(|()| sheet)
    }

    /// Whether spaces put a cell wholly to the right of one on another line.
    pub fn is_right_of(&self, cell: &str, other: &str) -> bool {
        let is_spaced = !self.is_delimited() && self.nesting == Nesting::Lines;
        is_spaced && self.page.extent(cell).start > self.page.extent(other).end
    }

    /// Whether marks such as commas part the cells, and not runs of spaces.
    pub fn is_delimited(&self) -> bool {
        matches!(self.separator, Separator::Mark(_))
    }

    /// The length of the longest row.
    pub fn width(&self) -> usize {
        self.rows.iter().map(Row::len).max().unwrap_or(0)
    }

    /// The cells of a column, in the rows that reach it.
    pub fn column(&self, column: usize) -> impl Iterator<Item = &'a str> + Clone {
        self.rows.iter().filter_map(move |row| row.get(column).copied())
    }

    /// Whether the user or a blank corner says that each row starts with its label.
    pub fn has_row_labels(&self) -> bool {
        let is_corner = |header: &Row| header[0].is_empty() || header[0].contains('\\');
        let said = self.options.labels.map(|labels| matches!(labels, Labels::Rows | Labels::Both));
        said.unwrap_or(self.header.as_ref().is_some_and(is_corner))
    }

    pub fn require_cells(&self) -> Result<()> {
        let empty = || format!("{} is empty, and should hold numbers", self.page.source.name);
        self.rows.first().map(drop).ok_or_else(|| Error::bad_input(empty()))
    }

    /// The length of every row, or an error at the first cell that is missing or extra.
    pub fn rectangle_width(&self) -> Result<usize> {
        self.require_cells()?;
        let (first, wanted) = (self.rows[0][0], self.rows[0].len());
        let mut rows = self.rows.iter().chain(&self.header);
        let Some(odd) = rows.find(|row| row.len() != wanted) else { return Ok(wanted) };
        let (found, line) = (odd.len(), self.page.line_of(first));
        let fault = if found < wanted { "a cell is missing after this" } else { "this is extra" };
        let cause = format!("{fault}: the row has {found}, and row {line} has {wanted}");
        let advice = "quote a number that has a comma in it, and start a title with #";
        Err(self.error(odd[wanted.min(found - 1)], cause).with_note(advice))
    }

    /// Bad input at a cell, named by its row and column in the file and shown in its line.
    pub fn error(&self, cell: &str, cause: impl Display) -> Error {
        let place = |row: &Row| row.iter().position(|own| own.as_ptr() == cell.as_ptr());
        let column = self.header.iter().chain(&self.rows).find_map(place).unwrap_or(0);
        let (row, column) = (self.page.line_of(cell), self.margin + column + 1);
        self.page.error(cell, format_args!("row {row}, column {column}: {cause}"))
    }

    /// The error for a file with several readings, and the flag that picks each.
    pub fn doubt(&self, cell: &str, cause: impl Display, readings: &[(&str, ReadChoice)]) -> Error {
        let notes = readings.iter().map(|(reading, flag)| message!["if {reading}, say ", (*flag)]);
        self.error(cell, cause).with_notes(notes)
    }

    /// The labels that there would be if those numbers are labels that count up along the edges.
    pub fn numbered_edges(&self) -> Option<Labels> {
        let (top, side) = (self.rows[0].iter().copied(), self.column(0));
        let may_be_top = self.header.is_none() && self.rows.len() > 2;
        let rests_count = counts_up(top.clone().skip(1)) && counts_up(side.clone().skip(1));
        match (may_be_top && counts_up(top.clone()), top.len() > 2 && counts_up(side)) {
            _ if self.nesting != Nesting::Lines => None,
            (true, false) => Some(Labels::Columns),
            (false, true) => Some(Labels::Rows),
            _ => (may_be_top && rests_count).then_some(Labels::Both),
        }
    }

    /// The error for a file whose first row or column may hold `labels`.
    pub fn labels_doubt(&self, cause: impl Display, labels: Labels) -> Error {
        let flags = [
            ("so", ReadChoice::Labels(labels)),
            ("all are values", ReadChoice::Labels(Labels::None)),
        ];
        self.doubt(self.rows[0][0], format_args!("this is ambiguous: {cause}"), &flags)
    }
}

/// Whether these are two or more whole numbers that count up from 0 or 1.
pub(crate) fn counts_up<'a>(mut cells: impl Iterator<Item = &'a str>) -> bool {
    let (first, mut count) = (cells.next().and_then(|cell| cell.parse::<u64>().ok()), 0);
    let Some(first @ (0 | 1)) = first else { return false };
    cells.all(|cell| {
        count += 1;
        cell.parse() == Ok(first + count)
    }) && count > 0
}

/// A cell as a name, on one line.
pub(crate) fn label(cell: &str) -> String {
    cell.replace("\"\"", "\"").replace(char::is_control, " ")
}
