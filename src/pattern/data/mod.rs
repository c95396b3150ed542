//! Numbers as another program printed them, read into a table.

mod assignments;
mod columns;
#[cfg(test)]
mod tests;

use std::path::Path;

use itertools::Itertools;

use crate::files::{input_name, read_text};
use crate::game::{Budget, Error, Result};
use crate::lang::Value;
use crate::table::{Entry, Quantity, Table, TableBuilder};

const MOST_BYTES: u64 = 64 << 20;
/// A rough cost of one byte of a file while it is read.
const BYTES_PER_BYTE: u64 = 64;

/// How to read numbers that do not say it themselves.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct DataOptions {
    /// The index of the first value, where the file gives none. It is 0 by default.
    pub first: Option<i64>,
    /// Whether lines are the rows of a table with two axes, and not parts of one sequence.
    pub grid: bool,
}

/// A table of values that were computed elsewhere.
///
/// It reads numbers separated by spaces or commas, in brackets or not, an OEIS b-file, CSV with the
/// value in the last column, and lines like `sg[3] = 2`.
#[derive(Debug)]
pub struct Data {
    table: Table,
    reading: String,
}

/// What a file holds, in its own order.
enum Contents {
    Sequence(Vec<Entry>),
    Grid(Vec<Vec<Entry>>),
    /// The names of the axes and the quantity, if given, and each point with its entry.
    Points(Vec<String>, Vec<(Vec<Value>, Entry)>),
}

impl Data {
    /// Reads a file, or standard input if the path is `-`.
    pub fn open(path: impl AsRef<Path>, options: DataOptions, budget: &Budget) -> Result<Self> {
        let path = path.as_ref();
        let name = input_name(path);
        Self::parse(&name, &read_text(path, MOST_BYTES)?, options, budget)
    }

    /// Reads a text, which errors and the table's title call `name`.
    pub fn parse(name: &str, text: &str, options: DataOptions, budget: &Budget) -> Result<Self> {
        let _memory = budget.reserve(text.len() as u64 * BYTES_PER_BYTE)?;
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let contents = match assignments::read(name, &text, budget)? {
            Some(contents) => contents,
            None => columns::read(name, &text, options.grid, budget)?,
        };
        let is_indexed = matches!(contents, Contents::Points(..));
        let grid = grid_advice(&text).filter(|_| matches!(contents, Contents::Sequence(_)));
        let (names, mut cells) = contents.into_points(name, options)?;
        let axes = axis_names(&names, cells[0].0.len());
        let first =
            axes.iter().zip(&cells[0].0).map(|(axis, at)| format!("{axis} = {at}")).join(", ");
        let advice =
            if is_indexed || options.first.is_some() { "" } else { " (--first changes that)" };
        let reading = format!("read {} values; the first is at {first}{advice}", cells.len())
            + &grid.unwrap_or_default();

        cells.sort();
        cells.dedup();
        if let Some((one, other)) =
            cells.iter().tuple_windows().find(|(one, other)| one.0 == other.0)
        {
            let point = one.0.iter().format(", ");
            return Err(Error::bad_input(format!(
                "{name} gives both {} and {} for the index {point}",
                one.1, other.1
            )));
        }
        let mut builder =
            TableBuilder::new(name, axes, quantity(name, names.last(), &cells)?, budget);
        cells.into_iter().try_for_each(|(point, entry)| builder.push(&point, entry))?;
        Ok(Self { table: builder.finish("data"), reading })
    }

    /// The values, in ascending order of their indices.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// How many values were read, and which index the first was given.
    pub fn reading(&self) -> &str {
        &self.reading
    }
}

/// Lines of one length may be a wrapped sequence, or the rows of a double loop.
fn grid_advice(text: &str) -> Option<String> {
    let items = |line: &str| {
        line.split(|c: char| !c.is_alphanumeric()).filter(|item| !item.is_empty()).count()
    };
    let widths = text.lines().map(items).filter(|&width| width > 0);
    let (lines, width) = widths.dedup_with_count().exactly_one().ok()?;
    (lines > 2 && width > 2)
        .then(|| format!("; if these {lines} lines of {width} are two axes, say --grid"))
}

type Named = (Vec<String>, Vec<(Vec<Value>, Entry)>);

impl Contents {
    fn into_points(self, name: &str, options: DataOptions) -> Result<Named> {
        let first = options.first.unwrap_or(0);
        let index = |place: usize| {
            let index = first.checked_add(place as i64).map(Value::Int);
            index.ok_or_else(|| {
                Error::bad_input(format!("from --first {first} on, indices do not fit in 64 bits"))
            })
        };
        let cells: Result<Vec<_>> = match self {
            Self::Points(..) if options.first.is_some() || options.grid => {
                return Err(Error::bad_input(format!("{name} gives its own indices"))
                    .with_note("leave out --first and --grid"));
            }
            Self::Points(names, cells) => return Ok((names, cells)),
            Self::Sequence(entries) => entries
                .into_iter()
                .enumerate()
                .map(|(n, entry)| Ok((vec![index(n)?], entry)))
                .collect(),
            Self::Grid(rows) => (rows.into_iter().enumerate())
                .flat_map(|(a, row)| {
                    row.into_iter()
                        .enumerate()
                        .map(move |(b, entry)| Ok((vec![index(a)?, index(b)?], entry)))
                })
                .collect(),
        };
        Ok((Vec::new(), cells?))
    }
}

/// The file's own names where they can all serve in a claim, and else `n`, or `a`, `b` and so on.
fn axis_names(given: &[String], count: usize) -> Vec<String> {
    let is_name = |name: &String| {
        name.starts_with(|letter: char| letter.is_ascii_alphabetic())
            && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
            && !["sg", "losing", "value", "if", "else", "in", "for", "and", "or", "not"]
                .contains(&name.as_str())
    };
    match given.get(..count) {
        Some(names) if names.iter().all(is_name) && names.iter().all_unique() => names.to_vec(),
        _ if count == 1 => vec!["n".into()],
        _ if count <= 26 => ('a'..='z').take(count).map(String::from).collect(),
        _ => (0..count).map(|axis| format!("x{axis}")).collect(),
    }
}

fn quantity(
    name: &str,
    heading: Option<&String>,
    cells: &[(Vec<Value>, Entry)],
) -> Result<Quantity> {
    let outcomes = cells.iter().filter(|(_, entry)| matches!(entry, Entry::Outcome(_))).count();
    let is_negative = |(_, entry): &(_, Entry)| entry.number().is_some_and(|number| number < 0);
    let named = [Quantity::Remoteness, Quantity::WinningMoves]
        .into_iter()
        .find(|quantity| heading.is_some_and(|heading| heading == quantity.name()));
    match outcomes {
        0 if cells.iter().any(is_negative) => Ok(Quantity::Value),
        0 => Ok(named.unwrap_or(Quantity::Sg)),
        _ if outcomes == cells.len() => Ok(Quantity::Outcome),
        _ => Err(Error::bad_input(format!("{name} mixes numbers with the outcomes P, N and D"))),
    }
}

/// The entry that a word stands for. A truth says whether the player to move wins.
fn worded_entry(word: &str) -> Option<Entry> {
    use crate::game::Outcome::{Draw, Loss, Win};
    Some(Entry::Outcome(match word {
        "P" | "false" | "False" | "FALSE" => Loss,
        "N" | "true" | "True" | "TRUE" => Win,
        "D" => Draw,
        _ => return None,
    }))
}
