//! Values that `name=@FILE` reads.

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::lang::syntax::lookalike_advice;
use crate::lang::{Type, Value, graph};
use crate::sheet::{Cells, Page, ReadOptions, Row, Sheet};
use crate::text::{Source, Span};

/// The most bytes that such a file may have.
const MOST_BYTES: u64 = 256 << 20;

/// What a number of a list costs on its way to a position, as a few copies of a [`Value`].
const BYTES_PER_NUMBER: u64 = 4 * size_of::<Value>() as u64;

pub(super) fn read(
    path: &str,
    wanted: &Type,
    options: ReadOptions,
    budget: &Budget,
    notes: &mut Vec<String>,
) -> Result<Value> {
    let contents = budget.host().read(Path::new(path), MOST_BYTES)?;
    let _memory = budget.reserve(contents.len() as u64)?;
    match wanted {
        Type::Graph => {
            let list = graph::read_edge_list(path, &contents, options, budget)?;
            notes.push(list.reading);
            Ok(Value::Graph(list.graph))
        }
        Type::Text => text(&Source::new(path, contents)),
        _ => {
            let page = Page::new(path, &contents, Cells::Integers, budget)?;
            let sheet = Sheet::of(&page, options, budget)?;
            let first = sheet.column(0).next().filter(|_| sheet.has_titles);
            notes.extend(
                first.map(|first| {
                    format!("{path}: the numbers start on line {}", page.line_of(first))
                }),
            );
            list(sheet, wanted, budget)
        }
    }
}

fn text(source: &Arc<Source>) -> Result<Value> {
    match source.text.match_indices(char::REPLACEMENT_CHARACTER).next() {
        Some((at, mark)) => Err(Error::bad_input("this is not text")
            .with_notes(lookalike_advice(char::REPLACEMENT_CHARACTER))
            .at(source, Span::new(at, at + mark.len()))),
        None => Ok(Value::Text(source.text.trim_end_matches(['\r', '\n']).to_owned())),
    }
}

/// All the numbers, or where the items are lists or tuples, one item for each row.
fn list(mut sheet: Sheet, wanted: &Type, budget: &Budget) -> Result<Value> {
    let count = sheet.rows.iter().map(Row::len).sum::<usize>();
    let _memory = budget.reserve(count as u64 * BYTES_PER_NUMBER)?;
    let numbers = |sheet: &Sheet, cells: &[&str]| -> Result<Vec<Value>> {
        cells.iter().map(|cell| sheet.integer(cell).map(Value::Int)).collect()
    };
    let width = match wanted {
        Type::List(item) if !item.is_scalar() => match &**item {
            Type::Tuple(parts) => Some(parts.len()),
            _ => None,
        },
        _ => return sheet.items().and_then(|items| numbers(&sheet, &items)).map(Value::List),
    };
    sheet.keep_rows(width)?;
    let row = |row: &Row| match width {
        Some(width) if width != row.len() => {
            let cause = format!("a row is {width} numbers, and this has {}", row.len());
            Err(sheet.error(row[0], cause))
        }
        Some(_) => numbers(&sheet, row).map(Value::Tuple),
        None => numbers(&sheet, row).map(Value::List),
    };
    sheet.rows.iter().map(row).try_collect().map(Value::List)
}
