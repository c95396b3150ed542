//! Delimited data files, as people and spreadsheets save them.

mod number_lines;
mod numeral;
mod split;
#[cfg(test)]
mod tests;

use std::fmt::Display;
use std::ops::Range;
use std::sync::Arc;

use num_rational::BigRational;
use num_traits::ToPrimitive;

use crate::game::{Budget, Error, Reservation, Result};
use crate::text::{Source, Span};
pub(crate) use number_lines::{NumberLine, is_blank, number_lines};
pub use numeral::DecimalMark;
pub(crate) use numeral::has_thousands_commas;
use numeral::{Numeral, full_width_advice, is_number, is_too_long, needed_mark};
use split::Separator;
pub(crate) use split::is_comment;

/// Rows of cells, separated by commas, semicolons, tabs or spaces.
///
/// Titles, `#` comments, blank rows and empty margins are left out, and a header is set apart.
/// Rows may differ in length until [`Sheet::rectangle_width`] is asked.
pub(crate) struct Sheet {
    source: Arc<Source>,
    separator: Separator,
    /// `None` if nothing in the file settles it.
    mark: Option<DecimalMark>,
    cells: Vec<Span>,
    lines: Vec<Line>,
    /// How many columns are empty on the left of every row.
    margin: usize,
    header: Option<usize>,
    first_row: usize,
    _memory: Reservation,
}

struct Line {
    /// Counted from 1, as a spreadsheet shows it.
    number: u32,
    cells: Range<u32>,
}

/// One row of a [`Sheet`]. Columns count from 0, and one past the row's end is empty.
#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    sheet: &'a Sheet,
    line: &'a Line,
}

impl Sheet {
    /// Reads the text of the file `name`. Without a `mark`, the numbers themselves settle it.
    pub fn parse(
        name: &str,
        text: &str,
        mark: Option<DecimalMark>,
        budget: &Budget,
    ) -> Result<Self> {
        let mut memory = budget.reserve(text.len() as u64)?;
        let source = Source::new(name, text.replace("\r\n", "\n").replace('\r', "\n"));
        let separator = Separator::of(&source.text);
        let (cells, lines) = split_all(&source, separator, &mut memory, budget)?;
        let mut sheet = Self {
            source,
            separator,
            mark,
            cells,
            lines,
            margin: 0,
            header: None,
            first_row: 0,
            _memory: memory,
        };
        sheet.find_header()?;
        if mark.is_none() {
            sheet.mark = sheet.find_mark(budget)?;
        }
        Ok(sheet)
    }

    /// The row of names above the numbers. Over labelled rows it may lack the corner cell.
    pub fn header(&self) -> Option<Row<'_>> {
        self.header.map(|index| self.line(index))
    }

    /// The rows below the titles and the header. There is at least one.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> + Clone {
        (self.first_row..self.lines.len()).map(|index| self.line(index))
    }

    /// The length of every row, or an error at the first cell that is missing or extra.
    pub fn rectangle_width(&self) -> Result<usize> {
        let first = self.line(self.first_row);
        let Some(odd) = self.rows().find(|row| row.width() != first.width()) else {
            return Ok(first.width());
        };
        let (found, wanted) = (odd.width(), first.width());
        let fault = if found < wanted { "is missing" } else { "is one too many" };
        let cause = format!(
            "this cell {fault}: the row has {found}, and row {} has {wanted}",
            first.line.number
        );
        let advice = (self.separator == Separator::Comma).then(|| {
            "if numbers have commas in them, quote them or separate cells with semicolons".into()
        });
        Err(odd.error(found.min(wanted), cause).with_notes(advice))
    }

    fn line(&self, index: usize) -> Row<'_> {
        Row { sheet: self, line: &self.lines[index] }
    }

    fn find_header(&mut self) -> Result<()> {
        // Numbers joined by the wrong separator are a faulty row, and must not pass for a title.
        let is_numbers = |text: &str| {
            let mut pieces = text.split([' ', '\t', ';', ',']).filter(|piece| !piece.is_empty());
            is_number(text) || (pieces.next().is_some_and(is_number) && pieces.all(is_number))
        };
        let has_number = |row: Row| row.texts().any(is_numbers);
        let Some(last) = (0..self.lines.len()).rfind(|&index| has_number(self.line(index))) else {
            return Err(match self.lines.len() {
                0 => Error::bad_input(format!(
                    "{} is empty: row 1, column 1 should hold a number",
                    self.source.name
                )),
                count => self.line(count - 1).not_a_number(0),
            });
        };
        let model = self.line(last);
        let is_above_numbers = |row: Row| {
            let words = row.texts().filter(|text| !text.is_empty() && !is_numbers(text)).count();
            let mostly_words =
                2 * words + usize::from(self.separator == Separator::Spaces) > row.width();
            let is_prose = model.is_number(0) && !row.is_number(0) && mostly_words;
            !has_number(row) || (is_prose && row.width() != model.width())
        };
        self.first_row = (0..last).find(|&i| !is_above_numbers(self.line(i))).unwrap_or(last);
        let indent = |row: Row| row.texts().take_while(|text| text.is_empty()).count();
        self.margin = self.rows().map(indent).min().unwrap_or(0);
        let Some(above) = self.first_row.checked_sub(1) else { return Ok(()) };
        let (row, first) = (self.line(above), self.line(self.first_row));
        let lacks_corner = row.width() + 1 == first.width() && !first.is_number(0);
        let is_title = row.width() <= 1
            || self.separator == Separator::Spaces
            || row.line.number + 1 < first.line.number
            || has_number(row);
        if row.width() == first.width() || lacks_corner {
            self.header = Some(above);
        } else if !is_title {
            let (names, cells) = (row.width(), first.width());
            let cause = format!("this header has {names} names, and the row below {cells} cells");
            return Err(row
                .error(names.min(cells), cause)
                .with_note("if it is a title, start it with # or leave a blank line below it"));
        }
        Ok(())
    }

    /// The decimal mark that the numbers need, or an error if they need both.
    fn find_mark(&self, budget: &Budget) -> Result<Option<DecimalMark>> {
        let mut settled: Option<(DecimalMark, Row, &str)> = None;
        for row in self.rows() {
            budget.check()?;
            for (column, text) in row.texts().enumerate() {
                let Some(mark) = needed_mark(text) else { continue };
                let (first_mark, first_row, first) = *settled.get_or_insert((mark, row, text));
                if mark != first_mark {
                    let number = first_row.line.number;
                    let cause = format!(
                        "`{text}` and `{first}` in row {number} have different decimal marks"
                    );
                    return Err(row.error(column, cause));
                }
            }
        }
        Ok(settled.map(|(mark, ..)| mark))
    }
}

/// Every row that is not blank or a comment, without the empty cells at its end.
fn split_all(
    source: &Arc<Source>,
    separator: Separator,
    memory: &mut Reservation,
    budget: &Budget,
) -> Result<(Vec<Span>, Vec<Line>)> {
    let text = source.text.as_str();
    let (mut cells, mut lines, mut row) = (Vec::new(), Vec::new(), Vec::new());
    let (mut at, mut number) = (0, 0);
    while let Some(line) = text[at..].split_inclusive('\n').next() {
        budget.check()?;
        number += 1;
        // Excel's `sep=;` names what the lines below show anyway.
        if is_comment(line) || (number == 1 && line.starts_with("sep=")) {
            at += line.len();
            continue;
        }
        row.clear();
        memory.grow(&mut row, line.len() / 2)?;
        at = separator.split_row(text, at, &mut row).map_err(|quote| {
            let column = row.len() + 1;
            Error::bad_input(format!("row {number}, column {column}: this quote is never closed"))
                .at(source, Span::new(quote, quote + 1))
        })?;
        let Some(last) = row.iter().rposition(|cell| !cell.is_empty()) else { continue };
        memory.grow(&mut cells, last + 1)?;
        memory.grow(&mut lines, 1)?;
        let first = cells.len() as u32;
        cells.extend(row[..=last].iter().map(|cell| Span::new(cell.start, cell.end)));
        lines.push(Line { number, cells: first..cells.len() as u32 });
    }
    Ok((cells, lines))
}

impl<'a> Row<'a> {
    fn all_spans(self) -> &'a [Span] {
        &self.sheet.cells[self.line.cells.start as usize..self.line.cells.end as usize]
    }

    fn spans(self) -> &'a [Span] {
        self.all_spans().get(self.sheet.margin..).unwrap_or_default()
    }

    /// How many cells it has, up to the last that is not empty.
    pub fn width(self) -> usize {
        self.spans().len()
    }

    /// A cell without its padding and outer quotes.
    pub fn text(self, column: usize) -> &'a str {
        self.spans().get(column).map_or("", |span| &self.sheet.source.text[span.range()])
    }

    pub fn texts(self) -> impl Iterator<Item = &'a str> {
        (0..self.width()).map(move |column| self.text(column))
    }

    /// A cell as a name, on one line.
    pub fn label(self, column: usize) -> String {
        self.text(column).replace("\"\"", "\"").replace(char::is_control, " ")
    }

    pub fn is_number(self, column: usize) -> bool {
        is_number(self.text(column))
    }

    /// The exact value of a cell such as `-3`, `0.25`, `1e-3`, `1/3` or `50%`.
    pub fn fraction(self, column: usize) -> Result<BigRational> {
        let text = self.text(column);
        let mark = self.sheet.mark.unwrap_or(DecimalMark::Point);
        let numeral = Numeral::parse(text, mark).ok_or_else(|| self.not_a_number(column))?;
        // Programs print `1.234` all the time; only where semicolons reign may it be thousands.
        let doubtful_point = text.contains('.') && self.sheet.separator == Separator::Semicolon;
        if self.sheet.mark.is_none() && (text.contains(',') || doubtful_point) {
            let cause =
                format!("`{text}` is ambiguous: its mark may set off decimals or thousands");
            return Err(self
                .error(column, cause)
                .with_note("write thousands without a mark, or add a 0 after the decimals; `matrix` also takes --decimal"));
        }
        Ok(numeral.value())
    }

    /// The value of a cell that must be a whole number, which `3.0` is.
    pub fn integer(self, column: usize) -> Result<i64> {
        let text = self.text(column);
        if let Ok(plain) = text.parse() {
            return Ok(plain);
        }
        let value = self.fraction(column)?;
        if !value.is_integer() {
            return Err(self.error(column, format_args!("`{text}` is not a whole number")));
        }
        let too_large = || self.error(column, format_args!("`{text}` does not fit in 64 bits"));
        value.numer().to_i64().ok_or_else(too_large)
    }

    fn not_a_number(self, column: usize) -> Error {
        let text: String = self.label(column).chars().take(40).collect();
        if text.is_empty() {
            return self.error(column, "this cell is empty, and should hold a number");
        }
        let advice = if is_too_long(self.text(column)) {
            Some("a number has at most 400 characters, and an exponent of at most 400")
        } else if is_number(&text) {
            Some("it has the other decimal mark")
        } else {
            full_width_advice(&text)
        };
        self.error(column, format_args!("`{text}` is not a number"))
            .with_notes(advice.map(String::from))
    }

    /// Bad input at a cell, named by its row and column in the file and shown in its line.
    pub fn error(self, column: usize, cause: impl Display) -> Error {
        let end = self.all_spans().last().map_or(0, |span| span.end);
        let span = self.spans().get(column).copied().unwrap_or(Span { start: end, end });
        let (row, column) = (self.line.number, self.sheet.margin + column + 1);
        Error::bad_input(format!("row {row}, column {column}: {cause}"))
            .at(&self.sheet.source, span)
    }
}
