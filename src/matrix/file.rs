//! A game from a data file.

use std::path::Path;

use itertools::Itertools;

use super::{Fraction, Labels, Matrix, Player, ReadOptions};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::host::input_name;
use crate::lang::Value;
use crate::sheet::{Cells, Page, ReadChoice, Sheet, counts_up, is_number, label};
use crate::text::message;

pub(super) const MOST_FILE_BYTES: u64 = 256 << 20;

const ZERO_SUM: &str = "the game is zero-sum: give only the row player's payoffs";

impl Matrix {
    /// Reads a file, or standard input if the path is `-`.
    ///
    /// It may be CSV, a table in text, Markdown or LaTeX, or a list of rows in brackets. There may
    /// be titles, `#` comments, and labels for the rows and the columns.
    pub fn open(path: &Path, options: ReadOptions, budget: &Budget) -> Result<Self> {
        read(&input_name(path), &budget.host().read(path, MOST_FILE_BYTES)?, options, budget)
    }

    /// Reads the text of such a file.
    pub fn parse(text: &str, options: ReadOptions, budget: &Budget) -> Result<Self> {
        read("the matrix", text, options, budget)
    }
}

fn read(name: &str, text: &str, options: ReadOptions, budget: &Budget) -> Result<Matrix> {
    let page = Page::new(name, text, Cells::Fractions, budget)?;
    let mut sheet = Sheet::of(&page, options, budget)?;
    sheet.require_cells()?;
    let half = sheet.rows.len() / 2;
    if half > 1
        && sheet.rows.len() % 2 == 1
        && sheet.has_size(half)
        && options.header != Some(false)
    {
        return Err(second_matrix(&sheet, sheet.rows[half + 1][0]));
    }
    sheet.remove_size()?;
    sheet.remove_remarks();
    let width = sheet.rectangle_width()?;
    let first = usize::from(width > 1 && find_labels(&mut sheet)?);
    refuse_both_players(&sheet, first, options)?;
    let mut names = sheet.header.iter().flatten().skip(first);
    if let Some(name) = names.find(|name| name.is_empty() || name.starts_with("Unnamed: ")) {
        return Err(sheet.error(name, "this column has no name: name it, or remove it"));
    }
    let rows = match first {
        0 => Player::numbered("row", sheet.rows.len()),
        _ => Player::new("row", sheet.column(0).map(choice)),
    };
    let columns = match &sheet.header {
        None => Player::numbered("column", width - first),
        Some(names) => Player::new("column", names[first..].iter().copied().map(choice)),
    };
    Matrix::from_fn(rows, columns, budget, |row, column| {
        let cell = sheet.rows[row][first + column];
        sheet.fraction(cell).map(Fraction).map_err(|error| match cell.split_once([',', ';']) {
            Some(_) if !is_number(cell) => error.with_note(format!("if it is a pair, {ZERO_SUM}")),
            _ if first + column == 0 && !sheet.column(0).any(is_number) => {
                error.with_note(message![
                    "if these are labels, say ",
                    (ReadChoice::Labels(Labels::Rows))
                ])
            }
            _ => error,
        })
    })
}

fn choice(cell: &str) -> Value {
    match cell.parse::<i64>() {
        Ok(number) if number.to_string() == cell => Value::Int(number),
        _ => Value::Text(label(cell)),
    }
}

fn second_matrix(sheet: &Sheet, cell: &str) -> Error {
    let cause = "a second matrix may start here, with the other player's payoffs";
    sheet
        .doubt(cell, cause, &[("all lines are rows of one", ReadChoice::Header(false))])
        .with_note(ZERO_SUM)
}

/// Refuses two matrices, and cells like `58,42`, which may be the payoffs of both players.
fn refuse_both_players(sheet: &Sheet, first: usize, options: ReadOptions) -> Result<()> {
    let rows = &sheet.rows;
    let gaps = rows.iter().tuple_windows().positions(|(row, next)| sheet.is_apart(row, next));
    if let Ok(gap) = gaps.exactly_one()
        && gap > 0
        && 2 * (gap + 1) == rows.len()
        && options.header.is_none()
        && (first == 0 || rows[0][0] == rows[gap + 1][0])
    {
        return Err(second_matrix(sheet, rows[gap + 1][0]));
    }
    let payoffs = rows.iter().flat_map(|row| &row[first..]);
    let cause = "this is ambiguous: every cell may be one number, or a pair for both players";
    if options.decimal.is_none()
        && payoffs.clone().all(|cell| cell.contains(',') && is_number(cell))
    {
        return Err(sheet.decimal_doubt(rows[0][first], cause.into()).with_note(ZERO_SUM));
    }
    let sum = |cell: &&str| {
        let (one, other) = cell.split_once('/')?;
        one.parse::<i64>().ok()?.checked_add(other.parse().ok()?)
    };
    if payoffs.clone().unique().nth(2).is_some()
        && matches!(payoffs.map(sum).all_equal_value(), Ok(Some(_)))
    {
        return Err(sheet.error(rows[0][first], cause).with_note(ZERO_SUM));
    }
    if sheet.keys.is_some_and(|keys| keys > 1) {
        return Err(sheet.error(rows[0][0], "a bar parts this row: remove what is no payoff"));
    }
    Ok(())
}

/// Makes the first row the header if its corner shows that it is one, and tells whether the rows
/// have labels.
fn find_labels(sheet: &mut Sheet) -> Result<bool> {
    if sheet.options.labels.is_some() {
        return Ok(sheet.has_row_labels());
    }
    let cells = sheet.page.cells;
    let is_name = |cell: &str| !cell.is_empty() && !cells.is_value(cell);
    let (top, height) = (sheet.rows[0].clone(), sheet.rows.len());
    let is_top_numbered = counts_up(top[1..].iter().copied());
    if sheet.header.is_none() && height > 1 && !cells.is_value(top[0]) {
        let are_names = sheet.column(0).skip(1).all(is_name);
        let are_numbered = is_top_numbered && counts_up(sheet.column(0).skip(1));
        if top[0].is_empty() && (are_names || are_numbered) {
            sheet.header = Some(sheet.rows.remove(0));
        } else if !are_names || is_top_numbered && height > 2 {
            let readings = [
                ("the first row and the first column are labels", ReadChoice::Labels(Labels::Both)),
                ("only the first column is", ReadChoice::Labels(Labels::Rows)),
            ];
            let cause = format!("`{}` is not a number, and may be a corner", label(top[0]));
            return Err(sheet.doubt(top[0], cause, &readings));
        }
    }
    let has_labels =
        sheet.has_row_labels() || sheet.keys == Some(1) || sheet.column(0).all(is_name);
    refuse_false_choices(sheet, has_labels)?;
    let [rows, columns] = [0, 1].map(|column| sheet.column(column).unique().count());
    if top.len() == 3
        && rows.min(columns) > 1
        && rows * columns == sheet.rows.len()
        && sheet.rows.iter().map(|row| &row[..2]).all_unique()
    {
        let cause = "each line may be a row, a column and a payoff: write them as a table";
        return Err(sheet.doubt(
            top[0],
            cause,
            &[("all are payoffs", ReadChoice::Labels(Labels::None))],
        ));
    }
    match sheet.numbered_edges().filter(|_| !has_labels) {
        Some(labels) => Err(sheet.labels_doubt("numbers that count up may be labels", labels)),
        None => Ok(has_labels),
    }
}

/// Refuses a last row or column of totals, and a row that may have been commented out.
fn refuse_false_choices(sheet: &Sheet, has_labels: bool) -> Result<()> {
    let is_comment =
        |cell: &&str| cell.strip_prefix('#').is_some_and(|rest| rest.parse::<u64>().is_err());
    let summary = sheet.summary(has_labels).map(|cell| (cell, "a summary"));
    let comment = sheet.column(0).filter(|cell| !sheet.page.cells.is_value(cell)).find(is_comment);
    let Some((cell, what)) = summary.or(comment.map(|cell| (cell, "a comment"))) else {
        return Ok(());
    };
    let labels = match sheet.header {
        None => Labels::Rows,
        _ if sheet.has_row_labels() || !is_number(sheet.rows[0][0]) => Labels::Both,
        _ => Labels::Columns,
    };
    let cause = format!("`{}` may be {what} and not a choice: remove it", label(cell));
    Err(sheet.doubt(cell, cause, &[("it is a choice", ReadChoice::Labels(labels))]))
}
