//! The file that a sweep adds its rows to, and goes on from.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::path::Path;

use super::row::{TRAILING, VERSION, columns, findings_in};
use super::{Family, Row, RowFormat, RowStatus};
use crate::files::{read_text, write_whole};
use crate::game::{Error, Result};

const MOST_BYTES: u64 = 2 << 30;

pub(super) struct Results<'a> {
    path: &'a Path,
    format: RowFormat,
    family: &'a Family,
    rows: BTreeMap<usize, Row>,
    appender: Option<File>,
}

/// A row as a file has it.
struct Written {
    line: u64,
    index: Option<usize>,
    /// The cells from `status` on.
    findings: Vec<String>,
}

impl<'a> Results<'a> {
    /// Reads the rows that the file has, and writes it anew, without a line that was cut short.
    pub fn open(path: &'a Path, format: RowFormat, family: &'a Family) -> Result<Self> {
        let mut results = Self { path, format, family, rows: BTreeMap::new(), appender: None };
        if path.is_file() {
            let kept = "it is left as it is; name another file, or delete it to start afresh";
            results.read(&read_text(path, MOST_BYTES)?).map_err(|error| error.with_note(kept))?;
        }
        results.rewrite()?;
        let appender = File::options().append(true).open(path);
        results.appender = Some(appender.map_err(|cause| results.unwritable(&cause))?);
        Ok(results)
    }

    pub fn get(&self, index: usize) -> Option<&Row> {
        self.rows.get(&index)
    }

    pub fn add(&mut self, row: &Row) -> Result<()> {
        let line = self.format.line(self.family, row);
        let written = self.appender.iter().try_for_each(|mut file| file.write_all(line.as_bytes()));
        written.map_err(|cause| self.unwritable(&cause))?;
        self.rows.insert(row.index, row.clone());
        Ok(())
    }

    /// Puts the rows in order, each once. A device or a pipe has had them already.
    pub fn sort(mut self) -> Result<()> {
        self.appender = None;
        if self.path.is_file() { self.rewrite() } else { Ok(()) }
    }

    fn rewrite(&self) -> Result<()> {
        write_whole(self.path, |out| {
            let lines = self.rows.values().map(|row| self.format.line(self.family, row));
            Ok([self.format.header(self.family)]
                .into_iter()
                .chain(lines)
                .try_for_each(|line| out.write_all(line.as_bytes()))?)
        })
    }

    fn unwritable(&self, cause: &std::io::Error) -> Error {
        Error::io(format_args!("cannot write {}", self.path.display()), cause)
    }

    fn read(&mut self, text: &str) -> Result<()> {
        let written = match self.format {
            RowFormat::Csv => csv_rows(text, &columns(self.family)),
            RowFormat::Json => json_rows(text),
        };
        let path = self.path.display();
        let written = written.ok_or_else(|| {
            let start = self.format.header(self.family);
            Error::bad_input(format!("{path} is not a result of this sweep")).with_notes(
                (!start.is_empty())
                    .then(|| format!("that would start with the line {}", start.trim_end())),
            )
        })?;
        let cut_short = written.len().checked_sub(1).filter(|_| !text.ends_with('\n'));
        for (place, written) in written.iter().enumerate() {
            match self.row_of(written) {
                Some(row) if self.get(row.index).is_some_and(|other| other.heaps >= row.heaps) => {}
                Some(row) => _ = self.rows.insert(row.index, row),
                None if Some(place) == cut_short => {}
                None => {
                    let key = written.findings.last().map_or("", String::as_str);
                    let is_later =
                        key.starts_with('v') && key.contains(':') && !key.starts_with(VERSION);
                    let cause = match is_later {
                        true => "has a later format than this grundy reads",
                        false => "is damaged, or is of other games, rules or params",
                    };
                    return Err(Error::bad_input(format!(
                        "line {} of {path} {cause}",
                        written.line
                    )));
                }
            }
        }
        Ok(())
    }

    /// The row, if writing it would give the same findings and key.
    fn row_of(&self, written: &Written) -> Option<Row> {
        let [status, period, preperiod, max, heaps, _] = &written.findings[..] else { return None };
        let row = Row {
            status: RowStatus::ALL.into_iter().find(|known| known.to_string() == *status)?,
            period: period.parse().ok(),
            preperiod: preperiod.parse().ok(),
            max: max.parse().ok(),
            heaps: heaps.parse().ok()?,
            ..Row::blank(self.family, written.index.filter(|&index| index < self.family.len())?)
        };
        row.cells(self.family).ends_with(&written.findings).then_some(row)
    }
}

/// The records after the header. Files that were joined repeat it.
fn csv_rows(text: &str, columns: &[String]) -> Option<Vec<Written>> {
    let mut builder = csv::ReaderBuilder::new();
    let reader =
        builder.has_headers(false).flexible(true).trim(csv::Trim::All).from_reader(text.as_bytes());
    let records: Vec<_> = reader.into_records().collect::<Result<_, _>>().ok()?;
    let mut records =
        records.iter().filter(|record| record.iter().any(|cell| !cell.is_empty())).peekable();
    records.peek().is_none_or(|first| **first == *columns).then_some(())?;
    let written = |record: &csv::StringRecord| Written {
        line: record.position().map_or(0, csv::Position::line),
        index: record[0].parse().ok(),
        findings: record.iter().skip(columns.len() - TRAILING.len()).map(str::to_owned).collect(),
    };
    Some(records.filter(|record| **record != *columns).map(written).collect())
}

fn json_rows(text: &str) -> Option<Vec<Written>> {
    (text.trim().is_empty() || text.trim_start().starts_with(r#"{"index":"#)).then_some(())?;
    let written = |(line, text): (u64, &str)| {
        let object: serde_json::Value = serde_json::from_str(text).unwrap_or_default();
        let index = object["index"].as_u64().and_then(|index| index.try_into().ok());
        Written { line, index, findings: findings_in(&object) }
    };
    Some((1..).zip(text.lines()).filter(|(_, text)| !text.trim().is_empty()).map(written).collect())
}
