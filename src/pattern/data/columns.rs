//! Numbers in rows: one long sequence, the rows of a grid, or columns of indices and a value.

use itertools::Itertools;

use super::datum::{Datum, Meaning};
use super::{Contents, Points};
use crate::files::{Row, Sheet};
use crate::game::{Budget, Result};
use crate::lang::Value;

/// With no header, more columns than this are not taken for indices.
const MOST_UNNAMED: usize = 5;

pub(super) fn read(name: &str, text: &str, is_grid: bool, budget: &Budget) -> Result<Contents> {
    let dense = text.split_whitespace().join("");
    let is_nested = dense.contains("[[") || text.contains("{{");
    // Tuples in a list are rows of columns, and not of a grid.
    let text = match dense.starts_with("[(") || dense.contains("=[(") {
        true => unwrapped(&text.replace('(', "[").replace(')', "]"), true),
        false => unwrapped(text, is_nested),
    };
    let is_grid = is_grid || is_nested;
    if let Some(rows) = outcomes(&text, is_grid) {
        return Ok(if is_grid { Contents::Grid(rows) } else { Contents::Sequence(rows) });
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
        return named(&sheet, header).map(Contents::Points);
    }
    let rows: Vec<Vec<Datum>> = sheet.rows().map(entries).try_collect()?;
    if has_indices(&rows) {
        sheet.rectangle_width()?;
        let cell = |mut row: Vec<Datum>| {
            Some((
                row.pop()?,
                row.iter().map(|at| at.number().map(Value::Int)).collect::<Option<_>>()?,
            ))
        };
        let cells = rows.into_iter().filter_map(cell).map(|(entry, point)| (point, entry));
        return Ok(Contents::Points(Points { cells: cells.collect(), ..Points::default() }));
    }
    Ok(match &rows[..] {
        [indices, values] if is_ruler(indices, values) => {
            let points = indices.iter().filter_map(Datum::number).map(|at| vec![Value::Int(at)]);
            let cells = points.zip(values.iter().copied()).collect();
            Contents::Points(Points { cells, ..Points::default() })
        }
        _ => Contents::Sequence(rows),
    })
}

/// What else the lines of a sequence might be: a count and its items, or the rows of a double loop.
pub(super) fn doubt(lines: &[Vec<Datum>]) -> Option<String> {
    let widths = lines.iter().map(Vec::len).filter(|&width| width > 0).collect_vec();
    let rest = widths.iter().sum::<usize>().checked_sub(1)?;
    if rest > MOST_UNNAMED && lines.iter().flatten().next()?.number() == Some(rest as i64) {
        return Some(format!("if the first number, {rest}, only counts the others, remove it"));
    }
    let growth = widths.iter().tuple_windows().map(|(&one, &next)| next as i64 - one as i64);
    let is_regular = matches!(growth.dedup().exactly_one(), Ok(-1..=1));
    (is_regular && widths.len() > 2 && *widths.iter().max()? > 2)
        .then(|| format!("if these {} lines are rows with two axes, say --grid", widths.len()))
}

/// What to do about a text that has a label before each row of numbers.
pub(super) fn cure(text: &str) -> Option<&'static str> {
    let is_row = |rest: &str| rest.split([' ', '\t', ',']).filter_map(Datum::parse).count() > 1;
    let labelled = text.lines().filter_map(|line| line.split_once([':', '|']));
    if text.contains("-+-") && text.contains('|') {
        Some("`grundy table --format csv` prints a table in a form that can be read back")
    } else {
        let has_corner = text.starts_with(['\t', ',']) && text.lines().all(is_row);
        (has_corner || labelled.filter(|(_, rest)| is_row(rest)).count() > 2).then_some(
            "print the values without their labels, and say --grid if there are two axes",
        )
    }
}

/// The `lose` of `bool lose[] = {...}`.
pub(super) fn array_name(text: &str) -> Option<&str> {
    let (before, _) = text.split_once(['=', ':'])?;
    before.rsplit(|c: char| !c.is_alphabetic() && c != '_').find(|word| !word.is_empty())
}

/// Columns under a header. The values are those that it names as such, or else the last. The axes
/// are the columns of positions before them, and as many others as it takes to tell the rows apart.
fn named(sheet: &Sheet, header: Row) -> Result<Points> {
    let width = sheet.rectangle_width()?;
    let meaning = |column: usize| Meaning::of(header.text(column));
    let values = (0..width).find(|&column| meaning(column).is_some()).unwrap_or(width - 1);
    // A sheet takes a first row without a number for the header.
    if sheet.rows().skip(1).any(|row| row.text(values) == header.text(values)) {
        return Err(header.error(0, "this row has no number, and is no header either"));
    }
    let is_text = |&column: &usize| !sheet.rows().any(|row| index(row, column).is_ok());
    let others = (0..width).filter(|&column| column != values && meaning(column).is_none());
    let (mut axes, spare): (Vec<_>, Vec<_>) =
        others.partition(|column| *column < values && !is_text(column));
    for column in spare {
        let key = |row: Row| axes.iter().map(|&axis| row.label(axis)).collect_vec();
        if axes.is_empty() || 10 * sheet.rows().map(key).unique().count() < 9 * sheet.rows().len() {
            axes.push(column);
        }
    }
    if axes.is_empty() {
        return Err(header.error(0, "every column is named like values, and none like an index"));
    }
    axes.sort_unstable();
    let columns = axes.iter().map(|column| (*column, is_text(column))).collect_vec();
    let cell = |row: Row| {
        let point = columns.iter().map(|&(column, is_text)| match is_text {
            true => Ok(Value::Text(row.label(column))),
            false => index(row, column),
        });
        Ok((point.collect::<Result<_>>()?, entry(row, values)?))
    };
    let unused = (0..width).filter(|column| *column != values && !axes.contains(column));
    Ok(Points {
        axes: axes.iter().map(|&column| header.label(column)).collect(),
        heading: Some(header.label(values)),
        cells: sheet.rows().map(cell).collect::<Result<_>>()?,
        unused: unused.map(|column| header.label(column)).collect(),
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

/// A text of outcomes or of unbroken digits, and nothing else. A sheet needs numbers to tell its rows from its titles.
fn outcomes(text: &str, is_grid: bool) -> Option<Vec<Vec<Datum>>> {
    let lines =
        text.lines().filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
    // No row of a grid is one number.
    let has_runs =
        is_grid && lines.clone().all(|line| line.trim().bytes().all(|c| c.is_ascii_digit()));
    let row = |line: &str| {
        line.split([' ', '\t', ',', ';', '\'', '"', '[', ']'])
            .filter(|word| !word.is_empty())
            .map(|word| if has_runs { Datum::run(word) } else { Datum::spelled(word) })
            .collect::<Option<Vec<_>>>()
            .map(|words| words.concat())
    };
    lines
        .map(row)
        .collect::<Option<Vec<Vec<Datum>>>>()
        .filter(|rows| rows.iter().any(|row| !row.is_empty()))
}

fn entry(row: Row, column: usize) -> Result<Datum> {
    let text = row.text(column);
    let is_word = text.len() > 1 && text.chars().all(char::is_alphabetic);
    let words = is_word.then(|| "an outcome is P or N, lose or win, or second or first".into());
    let number = || row.integer(column).map(Datum::Number).map_err(|error| error.with_notes(words));
    Datum::of_word(text).map_or_else(number, Ok)
}

/// A whole number, a bool or a list of numbers, as `grundy table` writes it.
fn index(row: Row, column: usize) -> Result<Value> {
    if let Ok(truth) = row.text(column).to_lowercase().parse() {
        return Ok(Value::Bool(truth));
    }
    let inside = row.text(column).strip_prefix('[').and_then(|text| text.strip_suffix(']'));
    let items = inside.map(|inside| {
        inside.split_terminator(',').map(|item| item.trim().parse::<i64>()).try_collect()
    });
    items.and_then(Result::ok).map_or_else(|| row.integer(column).map(Value::Int), Ok)
}

/// Whether all but the last number of the rows count up, as nested loops print them.
fn has_indices(rows: &[Vec<Datum>]) -> bool {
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
fn is_ruler(indices: &[Datum], values: &[Datum]) -> bool {
    let counts_up = |row: &mut dyn Iterator<Item = &Datum>| {
        row.map(Datum::number)
            .tuple_windows()
            .all(|(one, next)| one.is_some() && one.and_then(|at| at.checked_add(1)) == next)
    };
    indices.len() == values.len()
        && indices.len() > MOST_UNNAMED
        && counts_up(&mut indices.iter())
        && !counts_up(&mut indices.iter().chain(&values[..1]))
}
