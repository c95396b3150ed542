//! A table as a list of records: its cells, its runs or its histogram.

use std::io;

use super::View;
use super::sheet::{Block, Column, Sheet, SheetCell, entry_width, width_of};
use crate::error::{Error, Result};
use crate::lang::Value;
use crate::table::{Entry, Table};
use crate::text::message;

/// The length of the longest bar of a histogram.
const LONGEST_BAR: u64 = 40;

pub(super) enum RecordField {
    Value(Value),
    Entry(Entry),
    Count(u64),
}

pub(super) struct RecordList<'a> {
    table: &'a Table,
    view: View,
    histogram: Vec<(Entry, u64)>,
}

impl<'a> RecordList<'a> {
    pub fn new(table: &'a Table, view: View) -> Self {
        let histogram = if view == View::Histogram { table.histogram() } else { Vec::new() };
        Self { table, view, histogram }
    }

    pub fn headings(&self) -> Vec<String> {
        let quantity = self.table.quantity().name().to_owned();
        let mut names: Vec<_> = self.table.axes().iter().map(|axis| axis.name().into()).collect();
        match self.view {
            View::Cells => names.push(quantity),
            View::Runs => {
                let last = names.pop().into_iter();
                names.extend(
                    last.flat_map(|name| [format!("first_{name}"), format!("last_{name}")]),
                );
                names.extend(["cells".into(), quantity]);
            }
            View::Histogram => names = vec![quantity, "cells".into()],
        }
        names
    }

    pub fn rows(&self) -> Box<dyn Iterator<Item = Vec<RecordField>> + '_> {
        match self.view {
            View::Cells => Box::new(self.table.cells().map(|cell| {
                let point = cell.point().into_iter().map(RecordField::Value);
                point.chain([RecordField::Entry(cell.entry().clone())]).collect()
            })),
            View::Runs => Box::new(self.stretches()),
            View::Histogram => Box::new(self.histogram.iter().map(|(entry, cells)| {
                vec![RecordField::Entry(entry.clone()), RecordField::Count(*cells)]
            })),
        }
    }

    /// A gap ends a stretch, so that every cell from its first to its last has its entry.
    fn stretches(&self) -> impl Iterator<Item = Vec<RecordField>> + '_ {
        let table = self.table;
        table.runs().flat_map(move |run| {
            let mut next = run.places.start;
            std::iter::from_fn(move || {
                let (first, end) = (next, run.places.end);
                let entry = (first < end).then(|| table.entry(first))?;
                next = (first + 1..end).find(|&place| table.entry(place) != entry).unwrap_or(end);
                let mut row = Vec::new();
                if let Some((&origin, outer)) = run.origin.split_last() {
                    let outer = table.axes().iter().zip(outer);
                    row.extend(outer.map(|(axis, &at)| RecordField::Value(axis.value(at))));
                    let axis = &table.axes()[row.len()];
                    let at = |place: usize| origin + (place - run.places.start) as i64;
                    row.extend(
                        [first, next - 1].map(|place| RecordField::Value(axis.value(at(place)))),
                    );
                }
                row.extend([RecordField::Count((next - first) as u64), RecordField::Entry(entry)]);
                Some(row)
            })
        })
    }

    pub fn write(&self, sheet: &mut impl Sheet) -> io::Result<()> {
        let mut columns: Vec<_> =
            self.headings().into_iter().map(|name| Column::new(name, 0, false)).collect();
        for row in self.rows() {
            for (column, datum) in columns.iter_mut().zip(&row) {
                column.flush_left =
                    matches!(datum, RecordField::Value(value) if value.as_int().is_none());
                column.width = column.width.max(match datum {
                    RecordField::Value(value) => width_of(&label(value)),
                    RecordField::Entry(entry) => entry_width(entry),
                    RecordField::Count(count) => count.to_string().len(),
                });
            }
        }
        let stubs = columns.len() - 1;
        sheet.begin(Block { caption: String::new(), columns, stubs })?;
        let most = self.histogram.iter().map(|&(_, cells)| cells).max();
        for row in self.rows() {
            for datum in &row {
                match datum {
                    RecordField::Value(value) => sheet.field(SheetCell::Text(&label(value))),
                    RecordField::Entry(entry) => sheet.field(SheetCell::Entry(entry)),
                    RecordField::Count(count) => sheet.field(SheetCell::Text(&count.to_string())),
                }?;
            }
            if let (Some(most), Some(RecordField::Count(count))) = (most, row.last()) {
                sheet.field(SheetCell::Bar((count * LONGEST_BAR).div_ceil(most) as usize))?;
            }
            sheet.end_row()?;
        }
        sheet.end()
    }
}

/// A value as people read it in a table. Empty text keeps its quotes, or it would not show.
pub(crate) fn label(value: &Value) -> String {
    match value {
        Value::Text(text) if text.is_empty() => value.to_string(),
        _ => value.bare(),
    }
}

/// Refuses a table with text or an infinite entry, for a format that holds only integers.
pub(super) fn require_integers(table: &Table, holder: &str) -> Result<()> {
    match table.uncoded.values().find(|entry| !matches!(entry, Entry::Number(_) | Entry::Huge(_))) {
        Some(entry) => Err(Error::bad_input(format!("{holder} holds integers, and not `{entry}`"))
            .with_note(message!["use ", Format, " csv or ", Format, " json"])),
        None => Ok(()),
    }
}
