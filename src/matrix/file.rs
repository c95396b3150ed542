//! A game from a data file.

use std::path::Path;

use super::{DecimalMark, Fraction, Matrix, Player};
use crate::files::{Row, Sheet, input_name, read_text};
use crate::game::{Budget, Error, Result};
use crate::lang::Value;

const MOST_FILE_BYTES: u64 = 256 << 20;

/// What to assume about a file. Whatever is `None` is worked out, or refused if in doubt.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Which choices have labels.
    pub labels: Option<Labels>,
    /// The decimal mark.
    pub decimal: Option<DecimalMark>,
}

/// Which choices have labels in a file. This needs saying only if the labels are numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Labels {
    /// Every number is a payoff.
    None,
    /// The first cell of each row is its label.
    Rows,
    /// The first row labels the columns.
    Columns,
    /// Both, with anything in the corner.
    Both,
}

impl Matrix {
    /// Reads a file, or standard input if the path is `-`.
    ///
    /// Commas, semicolons, tabs or spaces separate the cells. There may be titles, `#` comments,
    /// and labels for the rows and the columns.
    pub fn open(path: &Path, options: ReadOptions, budget: &Budget) -> Result<Self> {
        read(&read_sheet(path, options.decimal, budget)?, options.labels, budget)
    }

    /// Reads the text of such a file.
    pub fn parse(text: &str, options: ReadOptions, budget: &Budget) -> Result<Self> {
        read(&Sheet::parse("the matrix", text, options.decimal, budget)?, options.labels, budget)
    }
}

pub(super) fn read_sheet(path: &Path, mark: Option<DecimalMark>, budget: &Budget) -> Result<Sheet> {
    let name = input_name(path);
    Sheet::parse(&name, &read_text(path, MOST_FILE_BYTES)?, mark, budget)
}

fn read(sheet: &Sheet, labels: Option<Labels>, budget: &Budget) -> Result<Matrix> {
    let width = sheet.rectangle_width()?;
    let mut rows: Vec<Row> = sheet.rows().collect();
    let labels = match labels {
        Some(labels) => labels,
        None => {
            refuse_totals(sheet.header(), &rows)?;
            find_labels(sheet.header(), &rows)?
        }
    };
    let first = usize::from(matches!(labels, Labels::Rows | Labels::Both));
    let header = match (labels, sheet.header()) {
        (Labels::Columns | Labels::Both, None) => Some(rows.remove(0)),
        (_, header) => header,
    };
    let row_player = match first {
        0 => Player::numbered("row", rows.len()),
        _ => Player::new("row", rows.iter().map(|&row| label(row, 0))),
    };
    let count = width - first;
    let column_player = match header.filter(|header| header.width() >= count) {
        None => Player::numbered("column", count),
        Some(header) => Player::new(
            "column",
            (header.width() - count..header.width()).map(|c| label(header, c)),
        ),
    };
    Matrix::from_fn(row_player, column_player, budget, |row, column| {
        rows[row].fraction(first + column).map(Fraction).map_err(|error| {
            let may_be_labels = first + column == 0 && !rows.iter().any(|row| row.is_number(0));
            error.with_notes(may_be_labels.then(|| "if these are labels, say --labels rows".into()))
        })
    })
}

fn label(row: Row, column: usize) -> Value {
    let text = row.label(column);
    match text.parse::<i64>() {
        Ok(number) if number.to_string() == text => Value::Int(number),
        _ => Value::Text(text),
    }
}

/// A spreadsheet's last row or column of totals would pass for one more choice.
fn refuse_totals(header: Option<Row>, rows: &[Row]) -> Result<()> {
    const TOTALS: [&str; 8] =
        ["total", "totals", "grand total", "sum", "min", "max", "合计", "总计"];
    let last_labels =
        [rows.last().map(|&row| (row, 0)), header.map(|row| (row, row.width().saturating_sub(1)))];
    for (row, column) in last_labels.into_iter().flatten() {
        let text = row.text(column);
        if TOTALS.contains(&text.to_lowercase().as_str()) {
            return Err(row
                .error(column, format_args!("`{text}` may be a summary and not a choice"))
                .with_note(
                    "remove it or, if it is a choice, say which labels there are with --labels",
                ));
        }
    }
    Ok(())
}

fn find_labels(header: Option<Row>, rows: &[Row]) -> Result<Labels> {
    let is_label = |row: &Row| could_be_label(row.text(0)) && !row.is_number(0);
    if let Some(header) = header {
        // Below a blank corner stand labels, even if they are numbers.
        let labelled = is_corner(header.text(0)) || rows.iter().all(is_label);
        return Ok(if labelled && rows[0].width() > 1 { Labels::Both } else { Labels::Columns });
    }
    let (top, below) = (rows[0], &rows[1..]);
    let corner = top.text(0);
    if below.is_empty() || top.width() == 1 {
        return Ok(if is_label(&top) && top.width() > 1 { Labels::Rows } else { Labels::None });
    }
    if below.iter().all(is_label) && !top.is_number(0) {
        let names_columns = is_corner(corner) || !is_label(&top);
        return Ok(if names_columns { Labels::Both } else { Labels::Rows });
    }
    if !is_label(&top) && !corner.is_empty() {
        return Ok(Labels::None);
    }
    // The top row and the first column are numbers, and the corner is not.
    let numbered = counts_up(top.texts().skip(1)) && counts_up(below.iter().map(|row| row.text(0)));
    if corner.contains('\\') || (corner.is_empty() && numbered) {
        return Ok(Labels::Both);
    }
    let fault: Option<Error> = top.fraction(0).err();
    fault.map_or(Ok(Labels::None), |fault| {
        Err(fault.with_note("if the first row and the first column are labels, say --labels both"))
    })
}

/// Whether this is blank, or names both players as `x\y` does.
fn is_corner(text: &str) -> bool {
    text.is_empty() || text.contains('\\')
}

/// Whether this is a name, and no failed attempt at a number.
fn could_be_label(text: &str) -> bool {
    let failures = ["nan", "inf", "-inf", "infinity", "-infinity", "n/a", "na", "null"];
    let is_garbled = text.chars().all(|c| c.is_ascii_digit() || " .,;()-$€£¥".contains(c));
    !is_garbled && !text.starts_with('#') && !failures.contains(&text.to_lowercase().as_str())
}

/// Whether these are two or more whole numbers that count up from 0 or 1.
fn counts_up<'a>(texts: impl Iterator<Item = &'a str>) -> bool {
    let numbers: Option<Vec<usize>> = texts.map(|text| text.parse().ok()).collect();
    matches!(numbers.as_deref(), Some(all @ [first @ (0 | 1), _, ..])
        if all.iter().copied().eq(*first..first + all.len()))
}
