//! A few figures about a table, gathered without storing its cells.

use std::collections::BTreeMap;
use std::fmt;
use std::io::Write;
use std::ops::Range;

use num_bigint::BigInt;
use serde_json::json;

use super::{Entry, Format, Quantity, Table, defused, json_cell};
use crate::error::{Error, Result};
use crate::game::{Outcome, Values, Width};
use crate::text::{csv_line, printable};

/// How many cells a table has, how many are zeros, and the range and sum of its numbers.
///
/// `Display` gives one figure a line.
#[derive(Clone, Debug)]
pub struct Summary {
    quantity: Quantity,
    engine: String,
    cells: u64,
    zeros: u64,
    /// The cells that show a draw or an infinite entry.
    unending: u64,
    /// The least, the greatest and the sum of the numbers that fit in 64 bits.
    bounds: Option<(i128, i128)>,
    sum: i128,
    /// The same for the others.
    huge_bounds: Option<(BigInt, BigInt)>,
    huge_sum: BigInt,
}

impl Summary {
    pub(crate) fn new(quantity: Quantity) -> Self {
        Self {
            quantity,
            engine: String::new(),
            cells: 0,
            zeros: 0,
            unending: 0,
            bounds: None,
            sum: 0,
            huge_bounds: None,
            huge_sum: BigInt::ZERO,
        }
    }

    pub(crate) fn add(&mut self, entry: &Entry) {
        self.cells += 1;
        self.zeros += u64::from(entry.is_zero());
        match entry {
            &Entry::Number(number) => self.include(number.into(), number.into(), number.into()),
            Entry::Huge(digits) => {
                let number: BigInt = digits.parse().expect("a huge entry is a decimal number");
                self.huge_sum += &number;
                self.huge_bounds = Some(widened(self.huge_bounds.take(), number.clone(), number));
            }
            Entry::Outcome(Outcome::Loss | Outcome::Win) | Entry::Text(_) => {}
            Entry::Outcome(Outcome::Draw) | Entry::Infinite(_) | Entry::Endless => {
                self.unending += 1;
            }
        }
    }

    /// Adds cells given by their codes, as `TableBuilder::push_run` takes them.
    pub(crate) fn add_run(&mut self, codes: &Values, range: Range<usize>) {
        // Each sum is taken in the narrowest type that a chunk cannot overflow, so that the
        // loops become vector code.
        macro_rules! figures {
            ($numbers:expr, $number:ty, $sum:ty) => {{
                let (mut low, mut high, mut sum) = (<$number>::MAX, <$number>::MIN, 0);
                for number in $numbers {
                    (low, high) = (low.min(number), number.max(high));
                    sum = <$sum>::from(number).wrapping_add(sum);
                }
                (i128::from(low), i128::from(high), i128::from(sum))
            }};
        }
        macro_rules! add_chunks {
            ($items:expr, $item:ty, $signed:ty, $sum:ty, $chunk:expr) => {
                pulp::Arch::new().dispatch(
                    #[inline(always)]
                    || {
                        for chunk in $items[range].chunks($chunk) {
                            let count = |code| {
                                chunk.iter().fold(0, |count: $item, &item| {
                                    count.wrapping_add((item == code).into())
                                }) as u64
                            };
                            self.cells += chunk.len() as u64;
                            self.zeros += count(0);
                            let (low, high, sum) = match self.quantity {
                                Quantity::Outcome => {
                                    self.unending += count(Outcome::Draw as $item);
                                    continue;
                                }
                                Quantity::Value => {
                                    let lead = |&code: &$item| {
                                        (code >> 1) as $signed ^ -((code & 1) as $signed)
                                    };
                                    figures!(chunk.iter().map(lead), $signed, $sum)
                                }
                                _ => figures!(chunk.iter().copied(), $item, $sum),
                            };
                            self.include(low, high, sum);
                        }
                    },
                )
            };
        }
        match &codes.0 {
            Width::U8(items) => add_chunks!(items, u8, i8, i16, 1 << 7),
            Width::U16(items) => add_chunks!(items, u16, i16, i32, 1 << 15),
            Width::U32(items) => add_chunks!(items, u32, i32, i64, 1 << 16),
            Width::U64(items) => add_chunks!(items, u64, i64, i128, 1 << 16),
        }
    }

    #[inline]
    fn include(&mut self, low: i128, high: i128, sum: i128) {
        self.bounds = Some(widened(self.bounds, low, high));
        self.sum += sum;
    }

    /// Names the engines and plugins that gave the answers.
    pub(crate) fn finish(self, engine: impl Into<String>) -> Self {
        Self { engine: engine.into(), ..self }
    }

    /// How many cells there are.
    pub fn cells(&self) -> u64 {
        self.cells
    }

    /// How many show 0 or a loss.
    pub fn zeros(&self) -> u64 {
        self.zeros
    }

    /// The least number shown, if any cell shows one.
    pub fn min(&self) -> Option<Entry> {
        self.all_bounds().map(|(low, _)| Entry::from_big(low))
    }

    /// The greatest number shown, if any cell shows one.
    pub fn max(&self) -> Option<Entry> {
        self.all_bounds().map(|(_, high)| Entry::from_big(high))
    }

    /// The sum of the numbers shown.
    pub fn sum(&self) -> Entry {
        Entry::from_big(&self.huge_sum + self.sum)
    }

    /// The engines and plugins that gave the answers.
    pub fn engine(&self) -> &str {
        &self.engine
    }

    fn all_bounds(&self) -> Option<(BigInt, BigInt)> {
        let huge = self.huge_bounds.clone();
        let Some((low, high)) = self.bounds else { return huge };
        Some(widened(huge, low.into(), high.into()))
    }

    fn figures(&self) -> Vec<(&'static str, serde_json::Value)> {
        let number = |entry: Option<Entry>| entry.as_ref().map(Entry::to_json).into();
        let outcomes = self.quantity == Quantity::Outcome;
        let mut figures = vec![
            ("cells", json!(self.cells)),
            ("zeros", json!(self.zeros)),
            ("min", number(self.min())),
            ("max", number(self.max())),
            ("sum", number((!outcomes && !self.quantity.is_text()).then(|| self.sum()))),
        ];
        if outcomes {
            figures.push(("wins", json!(self.cells - self.zeros - self.unending)));
            figures.push(("draws", json!(self.unending)));
        } else if self.unending > 0 {
            figures.push(("infinite", json!(self.unending)));
        }
        figures.extend([("shown", json!(self.quantity.name())), ("engine", json!(self.engine))]);
        figures
    }

    /// Prints the figures as text, as a JSON object, or as a CSV header and row.
    pub fn write(&self, out: &mut dyn Write, format: Format) -> Result<()> {
        Self::check_format(format)?;
        let figures = self.figures();
        match format {
            Format::Json => {
                let pairs: Vec<_> =
                    figures.iter().map(|(key, x)| format!("\"{key}\": {x}")).collect();
                writeln!(out, "{{{}}}", pairs.join(", "))?;
            }
            Format::Csv => {
                writeln!(out, "{}", csv_line(figures.iter().map(|(name, _)| name)))?;
                let cells = figures.iter().map(|(_, figure)| defused(&plain(figure)).into_owned());
                writeln!(out, "{}", csv_line(cells))?;
            }
            _ => writeln!(out, "{self}")?,
        }
        Ok(())
    }

    /// Refuses a format that [`write`](Self::write) would, before the work starts.
    pub fn check_format(format: Format) -> Result<()> {
        match format {
            Format::Text | Format::Json | Format::Csv => Ok(()),
            _ => Err(Error::bad_input(format!("a summary is text, json or csv, and not {format}"))),
        }
    }
}

fn widened<T: Ord>(bounds: Option<(T, T)>, low: T, high: T) -> (T, T) {
    match bounds {
        Some((least, most)) => (least.min(low), most.max(high)),
        None => (low, high),
    }
}

fn plain(figure: &serde_json::Value) -> String {
    printable(&json_cell(figure)).into()
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let known = self.figures().into_iter().filter(|(_, figure)| !figure.is_null());
        let lines: Vec<_> =
            known.map(|(name, figure)| format!("{name:8} {}", plain(&figure))).collect();
        f.write_str(&lines.join("\n"))
    }
}

impl Table {
    /// A few figures about the cells.
    pub fn summary(&self) -> Summary {
        let mut summary = Summary::new(self.quantity);
        if self.uncoded.is_empty() {
            summary.add_run(&self.codes, 0..self.len());
        } else {
            self.entries().for_each(|entry| summary.add(&entry));
        }
        summary.finish(self.engine())
    }

    /// Each entry that occurs, in ascending order, with the number of cells that show it.
    pub fn histogram(&self) -> Vec<(Entry, u64)> {
        let mut small = Vec::new();
        let mut others = BTreeMap::new();
        for entry in self.entries() {
            let number = entry.number().and_then(|number| usize::try_from(number).ok());
            match number.filter(|&number| number < 2 * self.len()) {
                Some(number) => {
                    small.resize(small.len().max(number + 1), 0);
                    small[number] += 1;
                }
                None => *others.entry(entry).or_default() += 1,
            }
        }
        let occurring = small.iter().filter(|&&count| count > 0).count();
        let mut all = Vec::with_capacity(occurring + others.len());
        all.extend((0..).map(Entry::Number).zip(small).filter(|&(_, count)| count > 0));
        if others.is_empty() {
            return all;
        }
        all.extend(others);
        all.sort_by_cached_key(|(entry, _)| match entry {
            &Entry::Number(number) => Ok(BigInt::from(number)),
            Entry::Huge(digits) => digits.parse().map_err(|_| entry.clone()),
            other => Err(other.clone()),
        });
        all
    }
}
