//! Numbers in rows: one long sequence, the rows of a grid, or columns of indices and a value.

use itertools::Itertools;

use super::{Contents, worded_entry};
use crate::files::{Row, Sheet};
use crate::game::{Budget, Result};
use crate::lang::Value;
use crate::table::Entry;

/// With no header, more columns than this are not taken for indices.
const MOST_UNNAMED: usize = 5;

pub(super) fn read(name: &str, text: &str, is_grid: bool, budget: &Budget) -> Result<Contents> {
    let is_nested = text.split_whitespace().join("").contains("[[") || text.contains("{{");
    let (text, is_grid) = (unwrapped(text, is_nested), is_grid || is_nested);
    if let Some(rows) = outcomes(&text) {
        return Ok(if is_grid { Contents::Grid(rows) } else { Contents::Sequence(rows.concat()) });
    }
    let sheet = Sheet::parse(name, &text, None, budget)?;
    let entries = |row: Row| {
        budget.check()?;
        (0..row.width()).map(|column| entry(row, column)).collect::<Result<Vec<_>>>()
    };
    if is_grid {
        return sheet.rows().map(entries).collect::<Result<_>>().map(Contents::Grid);
    }
    if let Some(header) = sheet.header().filter(|header| header.width() > 1) {
        let last = sheet.rectangle_width()? - 1;
        let cell = |row: Row| {
            Ok(((0..last).map(|column| index(row, column)).try_collect()?, entry(row, last)?))
        };
        let names = (0..header.width()).map(|column| header.label(column)).collect();
        return Ok(Contents::Points(names, sheet.rows().map(cell).collect::<Result<_>>()?));
    }
    let rows: Vec<Vec<Entry>> = sheet.rows().map(entries).try_collect()?;
    if has_indices(&rows) {
        sheet.rectangle_width()?;
        let cell = |mut row: Vec<Entry>| {
            Some((
                row.pop()?,
                row.iter().map(|at| at.number().map(Value::Int)).collect::<Option<_>>()?,
            ))
        };
        let cells = rows.into_iter().filter_map(cell).map(|(entry, point)| (point, entry));
        return Ok(Contents::Points(Vec::new(), cells.collect()));
    }
    Ok(match &rows[..] {
        [indices, values] if is_ruler(indices, values) => {
            let points = indices.iter().filter_map(Entry::number).map(|at| vec![Value::Int(at)]);
            Contents::Points(Vec::new(), points.zip(values.iter().cloned()).collect())
        }
        _ => Contents::Sequence(rows.concat()),
    })
}

/// The text without the brackets around its numbers, or the `name =` before them. Inner lists
/// become lines. A list that is a cell of a row stays.
fn unwrapped(text: &str, is_nested: bool) -> String {
    let is_comment = |line: &str| line.trim_start().starts_with('#');
    let has_list_cell = |line: &str| {
        let is_followed = |(_, after): (&str, &str)| after.contains(char::is_alphanumeric);
        line.contains('"') || line.rsplit_once("],").is_some_and(is_followed) && !is_nested
    };
    let bare = |line: &str| {
        if is_comment(line)
            || has_list_cell(line)
            || !line.contains(|letter: char| letter.is_ascii_digit() || "[]{}".contains(letter))
        {
            return line.to_owned();
        }
        let is_label = |label: &str| {
            !label.contains([',', ';', '\t']) && label.trim_start().starts_with(char::is_alphabetic)
        };
        let is_list = |rest: &str| {
            rest.contains(['[', '{'])
                || rest.split([' ', ',']).filter(|piece| piece.parse::<i64>().is_ok()).count() > 3
        };
        let line = match line
            .split_once(['=', ':'])
            .or_else(|| line.split_once("array(").map(|(_, rest)| ("array", rest)))
        {
            Some((label, rest)) if is_label(label) && is_list(rest) => rest,
            _ => line,
        };
        let rows = line.split_inclusive([']', '}']).map(|piece| {
            let piece = piece.replace(['[', ']', '{', '}', '(', ')'], " ");
            if line.contains([']', '}']) {
                piece.trim_matches([' ', ',', ';']).to_owned()
            } else {
                piece
            }
        });
        rows.format(if is_nested { "\n" } else { " " }).to_string()
    };
    text.lines().map(bare).join("\n")
}

/// A text of outcomes and nothing else. A sheet needs numbers to tell its rows from its titles.
fn outcomes(text: &str) -> Option<Vec<Vec<Entry>>> {
    let lines =
        text.lines().filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
    let row = |line: &str| {
        line.split([' ', '\t', ',', ';'])
            .filter(|word| !word.is_empty())
            .map(worded_entry)
            .collect()
    };
    lines
        .map(row)
        .collect::<Option<Vec<Vec<Entry>>>>()
        .filter(|rows| rows.iter().any(|row| !row.is_empty()))
}

fn entry(row: Row, column: usize) -> Result<Entry> {
    worded_entry(row.text(column)).map_or_else(|| row.integer(column).map(Entry::Number), Ok)
}

/// A whole number, or a list of them as `grundy table` writes it.
fn index(row: Row, column: usize) -> Result<Value> {
    let inside = row.text(column).strip_prefix('[').and_then(|text| text.strip_suffix(']'));
    let items = inside.map(|inside| {
        inside.split_terminator(',').map(|item| item.trim().parse::<i64>()).try_collect()
    });
    items.and_then(Result::ok).map_or_else(|| row.integer(column).map(Value::Int), Ok)
}

/// Whether all but the last number of the rows count up, as nested loops print them.
fn has_indices(rows: &[Vec<Entry>]) -> bool {
    let width = rows[0].len();
    let alike = rows.iter().filter(|row| row.len() == width).collect_vec();
    let is_table =
        (2..=MOST_UNNAMED).contains(&width) && alike.len() > 2 && 2 * alike.len() > rows.len();
    if !is_table || alike.iter().any(|row| row[..width - 1].iter().any(|at| at.number().is_none()))
    {
        return false;
    }
    let points = alike.iter().map(|row| &row[..width - 1]);
    let is_nested =
        width == 2 || 2 * alike.iter().map(|row| &row[0]).dedup().count() <= alike.len();
    // A few repeated indices are mistakes, to be reported, and not a sign of another layout.
    is_nested && 10 * points.unique().count() >= 9 * alike.len()
}

/// Whether one row numbers the other, and is not the first half of the same count.
fn is_ruler(indices: &[Entry], values: &[Entry]) -> bool {
    let counts_up = |row: &mut dyn Iterator<Item = &Entry>| {
        row.map(Entry::number)
            .tuple_windows()
            .all(|(one, next)| one.is_some() && one.and_then(|at| at.checked_add(1)) == next)
    };
    indices.len() == values.len()
        && indices.len() > MOST_UNNAMED
        && counts_up(&mut indices.iter())
        && !counts_up(&mut indices.iter().chain(&values[..1]))
}
