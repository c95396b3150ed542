//! Which layout a sheet has, and the values of a sequence or a grid, with labels or without.

use itertools::Itertools;

use super::columns::{self, has_indices, is_list};
use super::datum::{Datum, Heading};
use super::{DataOptions, IndexedValues, entry};
use crate::error::Result;
use crate::lang::Value;
use crate::sheet::{Labels, Nesting, ReadChoice, Row, Sheet, counts_up, is_number, label};
use crate::text::message;

/// More numbers in step than this are no coincidence.
const MOST_BY_CHANCE: usize = 5;

const AS_GRID: [(&str, ReadChoice); 2] =
    [("the rows are those of a grid", ReadChoice::Grid(true)), ("not", ReadChoice::Grid(false))];

pub(super) fn read(mut sheet: Sheet, options: DataOptions) -> Result<IndexedValues> {
    // A sequence may trail off in dots.
    if let Some(last) = sheet.rows.last_mut() {
        let cell = last.pop().map(|cell| cell.trim_end_matches('…').trim_end_matches("..."));
        last.extend(cell.filter(|cell| !cell.is_empty()));
        sheet.rows.pop_if(|last| last.is_empty());
    }
    // A long table repeats its header.
    let names =
        sheet.header.as_ref().filter(|names| names.iter().any(|n| Heading::of(n).is_some()));
    let names_values = names.is_some_and(|names| names.len() > 1);
    sheet.rows.retain(|row| !names_values || names.is_none_or(|names| row != names));
    sheet.require_cells()?;
    // The `a` of rows like `a = 3: 0 1 2` is a name.
    if sheet.keys == Some(2)
        && sheet.rows.iter().all(|row| row.len() > 3)
        && !is_number(sheet.rows[0][0])
        && sheet.column(0).all_equal()
    {
        sheet.rows.iter_mut().for_each(|row| _ = row.remove(0));
        sheet.keys = Some(1);
    }
    let (is_grid, labels) = (options.grid == Some(true), sheet.options.labels);
    take_ruler(&mut sheet, is_grid);
    let is_ruler = |row: &&Row| row[0].contains('\\') || row.contains(&"+0");
    if let Some(row) = sheet.rows.iter().find(is_ruler).filter(|_| sheet.header.is_none()) {
        return Err((sheet.error(row[0], "this is a series of grids")).with_note(message![
            "keep one, or write it with ",
            Format,
            " csv"
        ]));
    }
    let (corner, height, width) = (sheet.rows[0][0], sheet.rows.len(), sheet.width());
    let names = sheet.header.as_ref().filter(|names| names.len() > 1);
    let is_key = |cell: &&str| {
        is_list(cell) || Datum::spelled(cell).is_none() && !is_number(cell.trim_end_matches('+'))
    };
    let has_keys = sheet.keys.is_some_and(|keys| keys > 1 || width == 2)
        || !is_grid && width > 1 && sheet.column(0).filter(is_key).count() > 1.max(height / 2);
    let is_indexed = !is_grid
        && sheet.nesting != Nesting::List
        && labels != Some(Labels::None)
        && (has_indices(&sheet) || sheet.nesting == Nesting::Tuples);
    let is_folded = labels.is_none() && height > 2 && width > MOST_BY_CHANCE && sheet.is_folded();

    if ruler(&sheet).is_some() || sheet.keys == Some(1) && width > 2 && is_number(corner) {
        return spread(&sheet, labels != Some(Labels::Columns), options);
    }
    let may_be_grid = match names {
        Some(_) => !names_values && width > MOST_BY_CHANCE,
        None => is_indexed && sheet.nesting == Nesting::Rows,
    };
    if may_be_grid && options.grid.is_none() {
        return Err(sheet.doubt(
            corner,
            "this is ambiguous: it may be columns, or a grid",
            &AS_GRID,
        ));
    }
    if names_values || names.is_some() && !is_grid || has_keys || is_indexed {
        return columns::read(&sheet);
    }
    if sheet.has_row_labels() || is_folded && sheet.nesting == Nesting::Lines {
        return if width == 2 { columns::read(&sheet) } else { spread(&sheet, true, options) };
    }
    if labels.is_none() && sheet.nesting == Nesting::Lines {
        refuse_doubts(&sheet, options)?;
    }
    let is_grid = options.grid.unwrap_or(sheet.nesting == Nesting::Rows && height > 1);
    if is_grid {
        sheet.remove_size()?;
        sheet.require_cells()?;
    } else {
        sheet.refuse_thousands()?;
        sheet.remove_counts(MOST_BY_CHANCE + 1)?;
    }
    spread(&sheet, false, DataOptions { grid: Some(is_grid), ..options })
}

/// The header, if it holds the indices of the columns.
fn ruler<'s, 'a>(sheet: &'s Sheet<'a>) -> Option<&'s Row<'a>> {
    let is_index = |cell: &&str| is_number(cell) || cell.parse::<bool>().is_ok();
    sheet.header.as_ref().filter(|names| names.len() > 1 && names[1..].iter().all(is_index))
}

/// Makes the first row the header if it holds the indices of the values below it.
fn take_ruler(sheet: &mut Sheet, is_grid: bool) {
    let [top, next, ..] = &sheet.rows[..] else { return };
    let is_free = ruler(sheet).is_none() && sheet.options.labels.is_none();
    let (indices, is_long) = (top[1..].iter().copied(), top.len() > MOST_BY_CHANCE);
    let has_corner = !sheet.page.cells.is_numeric(top[0])
        && (top.len() > 2 && top[0] != next[0] && indices.clone().all(is_number))
        && (top[0].is_empty()
            || top[1].starts_with('+')
            || top.len() > 3 && counts_up(indices.clone())
            || is_long && indices.clone().all_unique());
    let is_bare = !is_grid && is_long && sheet.has_ruler();
    if is_free && is_bare {
        sheet.rows.iter_mut().for_each(|row| row.insert(0, &row[0][..0]));
    }
    if is_free && (has_corner || is_bare) {
        sheet.header = Some(sheet.rows.remove(0));
    }
}

/// Refuses plain rows whose edges may be labels, and a sequence that may be a grid.
fn refuse_doubts(sheet: &Sheet, options: DataOptions) -> Result<()> {
    let (top, height) = (&sheet.rows[0], sheet.rows.len());
    let is_full = |row: &Row| row.len() == top.len().max(3) && !is_gap(row[0]);
    // Both edges of many a grid count up from its corner, as those of Nim do.
    let is_like_nim = counts_up(top.iter().copied()) && counts_up(sheet.column(0));
    let labels = (sheet.numbered_edges())
        .filter(|_| height > 2 && !is_like_nim && sheet.rows.iter().all(is_full))
        .filter(|&labels| labels != Labels::Columns || options.grid == Some(true));
    if let Some(labels) = labels.or(sheet.is_folded().then_some(Labels::Rows)) {
        return Err(sheet.labels_doubt("the numbers in step from here may be labels", labels));
    }
    let count = |cell: &&str| Datum::spelled(cell).map_or(1, |run| run.len().max(1) as i64);
    let widths = sheet.rows.iter().map(|row| row.iter().map(count).sum::<i64>()).collect_vec();
    let growth = widths.iter().tuple_windows().map(|(one, next)| next - one);
    let growth = growth.dedup().exactly_one().ok().filter(|_| height > 2);
    if growth == Some(-1)
        && options.grid == Some(true)
        && !sheet.is_right_of(sheet.rows[height - 1][0], top[0])
    {
        let cause = "this triangle may be aligned on either side: write `.` in each blank cell";
        return Err(sheet.error(sheet.rows[1][0], cause));
    }
    let is_regular = matches!(growth, Some(-1..=1));
    if is_regular && options.grid.is_none() && widths.into_iter().max() == Some(height as i64) {
        return Err(sheet.doubt(top[0], "this is ambiguous: it may be one sequence", &AS_GRID));
    }
    Ok(())
}

/// Whether a cell of a grid is left out.
fn is_gap(cell: &str) -> bool {
    ["", ".", "-", "·"].contains(&cell)
}

/// How many columns a short row skips, which only its alignment with a `full` row can tell.
fn skipped(sheet: &Sheet, row: &[&str], full: &[&str]) -> Result<usize> {
    if row.is_empty() || row.len() >= full.len() || !sheet.is_right_of(row[0], full[0]) {
        return Ok(0);
    }
    let mut pairs = row.iter().rev().zip(full.iter().rev());
    let is_aligned = pairs.all(|(cell, above)| {
        let (own, other) = (sheet.page.extent(cell), sheet.page.extent(above));
        own.start == other.start || own.end == other.end
    });
    let cause = "this row is indented, and not aligned: write `.` in each blank cell";
    is_aligned.then_some(full.len() - row.len()).ok_or_else(|| sheet.error(row[0], cause))
}

/// The values of a grid, or of a sequence that is folded into rows. Either may go on in blocks.
fn spread(sheet: &Sheet, has_labels: bool, options: DataOptions) -> Result<IndexedValues> {
    let (mut ruler, skip) = (ruler(sheet), usize::from(has_labels));
    let (corner, first) = (ruler.map_or("", |names| names[0]), options.first.unwrap_or(0));
    let is_indexed = has_labels || ruler.is_some();
    let is_folded = ruler.is_some_and(|names| names[1].starts_with('+'))
        || options.grid != Some(true)
            && !corner.contains('\\')
            && (!is_indexed || sheet.is_folded());
    let is_block = |label: &str| corner.starts_with(char::is_alphabetic) && label == corner;
    // Rows may be named, like `sg` under a row of `n`.
    let names =
        sheet.column(0).filter(|label| has_labels && !is_block(label)).unique().collect_vec();
    let only = names.iter().exactly_one().ok().filter(|name| !is_number(name));
    let heading = names.iter().find(|name| Heading::of(name).is_some()).or(only).copied();
    let are_words = !names.iter().any(|name| is_number(name.trim_end_matches('+')));
    let index = |cell: &str| match cell.parse() {
        Ok(truth) => Ok(Value::Bool(truth)),
        _ => sheet.integer(cell.trim_end_matches('+')).map(Value::Int),
    };
    let after = |start: i64, step: i64| {
        let too_large = || sheet.error(sheet.rows[0][0], "the indices do not fit in 64 bits");
        start.checked_add(step).map(Value::Int).ok_or_else(too_large)
    };
    // Rows 1, 11 and 21 under columns 1 to 10 start at 1, and not at 2.
    let origin = i64::from(ruler.is_some_and(|names| names[1] == "1") && sheet.rows[0][0] == "1");
    let full = sheet.rows.iter().max_by_key(|row| row.len());
    let mut cells = Vec::new();
    for (down, row) in sheet.rows.iter().enumerate() {
        ruler = if is_block(row[0]) { Some(row) } else { ruler };
        let side = match heading {
            _ if is_block(row[0]) => continue,
            Some(heading) if heading != row[0] => continue,
            Some(_) => None,
            _ if !has_labels => {
                Some(after(first, if is_folded { cells.len() } else { down } as i64)?)
            }
            _ if are_words && row[0].parse::<bool>().is_err() => Some(Value::Text(label(row[0]))),
            _ => Some(index(row[0])?),
        };
        let full = ruler.or(full).filter(|_| !is_folded).map_or(&[][..], |full| &full[skip..]);
        let mut across = skipped(sheet, &row[skip..], full)?;
        for cell in &row[skip..] {
            // No row of a grid is one number.
            let run = (full.len() == 1 && !is_indexed).then(|| Datum::run(cell)).flatten();
            let data = match run.or_else(|| Datum::spelled(cell)).filter(|run| !run.is_empty()) {
                _ if is_gap(cell) && (is_indexed || !is_folded) => vec![None],
                Some(run) => run.into_iter().map(Some).collect(),
                None => vec![Some(entry(sheet, cell)?)],
            };
            for datum in data {
                sheet.budget.check()?;
                let top = match ruler.map(|names| names.get(skip + across)) {
                    Some(Some(name)) => index(name)?,
                    Some(None) => return Err(sheet.error(cell, "this cell has no label above it")),
                    None => after(if is_folded { 0 } else { first }, across as i64)?,
                };
                let point = match (&side, top) {
                    (&Some(Value::Int(start)), Value::Int(step)) if is_folded => {
                        vec![after(start, step.saturating_sub(origin))?]
                    }
                    (_, top) => side.iter().cloned().chain([top]).collect(),
                };
                cells.extend(datum.map(|datum| (point, datum)));
                across += 1;
            }
        }
    }
    let name = sheet.name.or(sheet.header.iter().flatten().copied().exactly_one().ok());
    let name = name.and_then(|name| name.split('[').next()?.split_whitespace().last());
    let axes = corner.split('\\').map(str::trim).filter(|name| !name.is_empty()).map(label);
    let unused = names.into_iter().filter(|&name| heading.is_some_and(|heading| heading != name));
    let (axes, unused) = (axes.collect(), unused.map(label).collect());
    Ok(IndexedValues { axes, heading: heading.or(name).map(label), cells, unused, is_indexed })
}
