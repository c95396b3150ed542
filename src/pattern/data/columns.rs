//! A value on each row, with its indices: CSV, a b-file, `sg[3] = 2`, `n=3 sg=2` or `[1, 2] P`.

use itertools::Itertools;

use super::datum::Heading;
use super::{IndexedValues, entry};
use crate::error::Result;
use crate::lang::Value;
use crate::sheet::{CLOSERS, OPENERS, Sheet, is_number, label};

/// With no names, more columns than this, or longer lists, are not taken for axes.
const MOST_AXES: usize = 4;
const MOST_COLUMNS: usize = 256;

/// Whether all but the last number of the rows count up, as nested loops print them.
pub(super) fn has_indices(sheet: &Sheet) -> bool {
    let width =
        sheet.rows.iter().map(|row| row.len()).sorted().nth(sheet.rows.len() / 2).unwrap_or(0);
    let alike = sheet.rows.iter().filter(|row| row.len() == width).collect_vec();
    if !(2..=MOST_AXES + 1).contains(&width) || alike.len() <= 2.max(sheet.rows.len() / 2) {
        return false;
    }
    let is_nested = width == 2 || 2 * alike.iter().map(|row| row[0]).dedup().count() <= alike.len();
    // A few repeated indices are mistakes, to be reported, and not a sign of another layout.
    let points = alike.iter().map(|row| &row[..width - 1]).unique();
    is_nested && is_number(alike[0][0]) && 10 * points.count() >= 9 * alike.len()
}

/// The values are the column that is named as such, or else the last. The axes are the columns of
/// positions before it, and as many others as it takes to tell the rows apart.
pub(super) fn read(sheet: &Sheet) -> Result<IndexedValues> {
    let (width, top) = (sheet.rectangle_width()?, &sheet.rows[0]);
    // A word that every row has, as the `n` of `n = 3`, names the cell after it.
    let is_name = |column: usize| {
        let is_word = top[column].starts_with(char::is_alphabetic) && !is_list(top[column]);
        sheet.header.is_none() && column + 1 < width && is_word && sheet.column(column).all_equal()
    };
    let name = |column: usize| match &sheet.header {
        Some(header) => header.get(column).copied(),
        None => column.checked_sub(1).filter(|&left| is_name(left)).map(|left| top[left]),
    };
    let meaning = |column: usize| name(column).and_then(Heading::of);
    let columns = (0..width).filter(|&column| !is_name(column)).collect_vec();
    if columns.len() > if sheet.header.is_some() { MOST_COLUMNS } else { 2 * MOST_AXES + 1 } {
        return Err(
            sheet.error(top[0], "these rows are long, and their labels are no plain indices")
        );
    }
    let values = columns.iter().copied().find(|&column| meaning(column).is_some());
    // `g` is an axis only if the rows need it to be told apart.
    let is_g = |&column: &usize| {
        name(column).is_some_and(|name| matches!(name.split(OPENERS).next(), Some("g" | "G")))
            && sheet.rows.iter().map(|row| &row[..column]).all_unique()
    };
    let values = values.or_else(|| (1..width).find(is_g)).unwrap_or(width - 1);
    if let Some(header) = &sheet.header
        && sheet.column(values).any(|cell| Some(cell) == name(values))
    {
        return Err(sheet.error(header[0], "this row has no number, and is no header either"));
    }
    if let Some(twice) =
        sheet.header.iter().flatten().filter(|name| !name.is_empty()).duplicates().next()
    {
        return Err(sheet.error(twice, "two columns have the same name"));
    }
    let is_text = |column: usize| {
        let are_bits =
            sheet.column(column).all(|cell| cell.bytes().all(|bit| b"01".contains(&bit)));
        are_bits && sheet.column(column).any(|cell| cell.len() > 1 && cell.starts_with('0'))
            || !sheet
                .column(column)
                .any(|cell| is_number(cell) || is_list(cell) || index(cell).is_some())
    };
    let others =
        columns.iter().copied().filter(|&column| column != values && meaning(column).is_none());
    let (mut axes, spare): (Vec<_>, Vec<_>) = others.partition(|&column| {
        column < values && name(column).is_none_or(|name| !name.is_empty() && !is_text(column))
    });
    for column in spare {
        sheet.budget.check()?;
        let keys = sheet.rows.iter().map(|row| axes.iter().map(|&axis| row[axis]).collect_vec());
        if axes.is_empty() || 10 * keys.unique().count() < 9 * sheet.rows.len() {
            axes.push(column);
        }
    }
    if axes.is_empty() {
        return Err(
            sheet.error(top[0], "every column is named like values, and none like an index")
        );
    }
    axes.sort_unstable();

    let mut points = vec![Vec::new(); sheet.rows.len()];
    let mut names = Vec::new();
    for &column in &axes {
        let is_text = is_text(column);
        let key = |cell: &str| match index(cell) {
            _ if is_text => Ok(Value::Text(label(&sheet.page.plain(cell)))),
            Some(key) => sheet.budget.check().map(|()| key),
            None => sheet.integer(cell).map(Value::Int),
        };
        let keys: Vec<Value> = sheet.column(column).map(key).try_collect()?;
        let length =
            |key: &Value| if let Value::List(items) = key { Some(items.len()) } else { None };
        let Ok(lists) = keys.iter().map(|key| length(key).is_some()).all_equal_value() else {
            return Err(sheet.error(top[column], "this column mixes lists with other indices"));
        };
        // Short lists of one length are as many axes, unless they have one name.
        let is_spread = name(column).is_none()
            && matches!(keys.iter().map(length).all_equal_value(), Ok(Some(1..=MOST_AXES)));
        let usual = if is_text {
            "s"
        } else if lists && !is_spread {
            "heaps"
        } else {
            ""
        };
        names.push(label(name(column).unwrap_or(usual)));
        for (point, key) in points.iter_mut().zip(keys) {
            match key {
                Value::List(items) if is_spread => point.extend(items),
                key => point.push(key),
            }
        }
    }
    let function =
        |cell: &'_ str| cell.split_once(OPENERS).map(|(function, _)| function.to_owned());
    if let Some(odd) =
        sheet.column(axes[0]).find(|cell| is_list(cell) && function(cell) != function(top[axes[0]]))
    {
        return Err(sheet.error(odd, "this is the value of another function than the first row's"));
    }
    let entries: Vec<_> = sheet.column(values).map(|cell| entry(sheet, cell)).try_collect()?;
    let unused =
        columns.iter().filter(|column| **column != values && axes.binary_search(column).is_err());
    let unused = unused.map(|&column| {
        name(column).filter(|name| !name.is_empty()).map_or(format!("column {}", column + 1), label)
    });
    Ok(IndexedValues {
        axes: names,
        heading: function(top[axes[0]]).filter(|name| !name.is_empty()).or(name(values).map(label)),
        cells: points.into_iter().zip(entries).collect(),
        unused: unused.collect(),
        is_indexed: true,
    })
}

pub(super) fn is_list(cell: &str) -> bool {
    cell.ends_with(CLOSERS) && index(cell).is_some()
}

/// A bool, `#3`, or the numbers and bools in the brackets of `[1, 2]`, `sg(1, 2)` or `f[1][2]`.
fn index(cell: &str) -> Option<Value> {
    let truth = |word: &str| word.to_lowercase().parse().ok().map(Value::Bool);
    let Some(opening) = cell.find(OPENERS).filter(|_| cell.ends_with(CLOSERS)) else {
        return truth(cell).or_else(|| cell.strip_prefix('#')?.parse().ok().map(Value::Int));
    };
    let items = cell[opening..].split(|c: char| c.is_whitespace() || "[](){},".contains(c));
    let item = |item: &str| item.parse().ok().map(Value::Int).or_else(|| truth(item));
    // The items of several lists, as in `[[1], [2, 3]]`, must not run together.
    let is_flat = !CLOSERS.iter().any(|closer| cell.contains(&format!("{closer},")));
    let items = items.filter(|item| !item.is_empty()).map(item).collect::<Option<_>>();
    items.filter(|_| is_flat).map(Value::List)
}
