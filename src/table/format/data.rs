//! The formats that programs read, with one line for each record.

use std::io::{self, Write};

use itertools::Itertools;

use super::records::{RecordField, RecordList};
use super::{Layout, Out, View, bfile, escape};
use crate::error::Result;
use crate::lang::Value;
use crate::table::{Entry, Table};
use crate::text::{csv_line, fits_json, printable};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum DataSyntax {
    Csv,
    Json,
    Bfile,
}

pub(super) fn write(
    table: &Table,
    dialect: DataSyntax,
    layout: &Layout,
    out: &mut Out,
) -> Result<()> {
    if dialect == DataSyntax::Bfile {
        bfile::check(table, layout.view)?;
    }
    let records = RecordList::new(table, layout.view);
    let mut lines = LineWriter { dialect, layout, out, begun: false };
    let headings = records.headings().into_iter().map(|name| lines.value(&Value::Text(name)));
    let headings = headings.collect_vec().join(lines.separator());
    match dialect {
        DataSyntax::Csv => writeln!(lines.out, "{headings}")?,
        DataSyntax::Json => write!(lines.out, r#"{{"columns": [{headings}], "rows": ["#)?,
        DataSyntax::Bfile => {}
    }
    if layout.view == View::Cells && !table.axes().is_empty() {
        lines.cells(table)?;
    } else {
        records.rows().try_for_each(|row| lines.record(&row))?;
    }
    if dialect == DataSyntax::Json {
        writeln!(lines.out, "\n]}}")?;
    }
    Ok(())
}

/// Writes an entry as an integer: the outcomes P, N and D are 0, 1 and 2.
#[inline]
pub(super) fn write_integer(out: &mut Out, entry: &Entry) -> io::Result<()> {
    match *entry {
        Entry::Number(number) => write_number(out, number),
        Entry::Outcome(outcome) => write_number(out, outcome as i64),
        _ => write!(out, "{entry}"),
    }
}

#[inline]
fn write_number(out: &mut Out, number: i64) -> io::Result<()> {
    out.write_all(itoa::Buffer::new().format(number).as_bytes())
}

struct LineWriter<'a, 'b> {
    dialect: DataSyntax,
    layout: &'a Layout,
    out: &'a mut Out<'b>,
    begun: bool,
}

impl LineWriter<'_, '_> {
    #[inline]
    fn separator(&self) -> &'static str {
        match self.dialect {
            DataSyntax::Csv => ",",
            DataSyntax::Json => ", ",
            DataSyntax::Bfile => " ",
        }
    }

    fn value(&self, value: &Value) -> String {
        if self.dialect == DataSyntax::Json {
            return escape::json(&value.to_json());
        }
        let mut text = value.bare();
        if self.layout.spreadsheet && matches!(value, Value::Text(_)) {
            text = escape::defused(&text).into_owned();
        }
        if self.layout.width.is_some() {
            text = printable(&text).into_owned();
        }
        // The writer would quote an empty cell, taking it for a whole record.
        if text.is_empty() { text } else { csv_line([text]) }
    }

    #[inline]
    fn number(&mut self, number: i64) -> io::Result<()> {
        match self.dialect {
            DataSyntax::Json if !fits_json(number) => write!(self.out, "\"{number}\""),
            _ => write_number(self.out, number),
        }
    }

    #[inline]
    fn entry(&mut self, entry: &Entry) -> io::Result<()> {
        match (self.dialect, entry) {
            (_, &Entry::Number(number)) => self.number(number),
            (DataSyntax::Bfile, _) => write_integer(self.out, entry),
            (DataSyntax::Json, _) => write!(self.out, "\"{entry}\""),
            (DataSyntax::Csv, Entry::Infinite(_) | Entry::Text(_)) => {
                self.out.write_all(csv_line([entry.to_string()]).as_bytes())
            }
            (DataSyntax::Csv, _) => write!(self.out, "{entry}"),
        }
    }

    #[inline]
    fn begin_line(&mut self) -> io::Result<()> {
        match (self.dialect, std::mem::replace(&mut self.begun, true)) {
            (DataSyntax::Json, false) => self.out.write_all(b"\n  ["),
            (DataSyntax::Json, true) => self.out.write_all(b",\n  ["),
            _ => Ok(()),
        }
    }

    #[inline]
    fn end_line(&mut self) -> io::Result<()> {
        self.out.write_all(&[if self.dialect == DataSyntax::Json { b']' } else { b'\n' }])
    }

    fn record(&mut self, row: &[RecordField]) -> io::Result<()> {
        self.begin_line()?;
        for (column, datum) in row.iter().enumerate() {
            if column > 0 {
                self.out.write_all(self.separator().as_bytes())?;
            }
            match datum {
                RecordField::Value(value) => self.out.write_all(self.value(value).as_bytes()),
                RecordField::Entry(entry) => self.entry(entry),
                RecordField::Count(count) => write!(self.out, "{count}"),
            }?;
        }
        self.end_line()
    }

    /// The same lines as `record` gives for the cells, with the outer axes formatted once a run.
    fn cells(&mut self, table: &Table) -> io::Result<()> {
        let separator = self.separator();
        let Some((last, outer)) = table.axes().split_last() else { return Ok(()) };
        let labels: Option<Vec<_>> =
            last.labels.as_ref().map(|all| all.iter().map(|value| self.value(value)).collect());
        for run in table.runs() {
            let fixed = outer.iter().zip(run.origin);
            let prefix: String =
                fixed.map(|(axis, &at)| self.value(&axis.value(at)) + separator).collect();
            for (step, place) in run.places.enumerate() {
                let at = run.origin[outer.len()] + step as i64;
                self.begin_line()?;
                self.out.write_all(prefix.as_bytes())?;
                match &labels {
                    Some(labels) => self.out.write_all(labels[at as usize].as_bytes())?,
                    None => self.number(at)?,
                }
                self.out.write_all(separator.as_bytes())?;
                self.entry(&table.entry(place))?;
                self.end_line()?;
            }
        }
        Ok(())
    }
}
