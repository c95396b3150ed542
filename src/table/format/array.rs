//! An array literal, with one level for each axis and -1 for each cell that is left out.

use std::io::{self, Write};

use super::Out;
use super::data::write_integer;
use super::records::require_integers;
use crate::error::{Error, Limit, Result};
use crate::ordering::order_by;
use crate::table::ticks::Ticks;
use crate::table::{Entry, Quantity, Run, Table};
use crate::text::message;

/// An array with more items than this must have a cell for every `MOST_GAPS` of them.
const SMALL: u128 = 1 << 20;
const MOST_GAPS: u128 = 100;
/// Judges and editors dislike long lines.
const ITEMS_A_LINE: usize = 50;

pub(super) fn write(table: &Table, brackets: [u8; 2], out: &mut Out) -> Result<()> {
    require_integers(table, "an array")?;
    let ticks: Vec<_> = (0..table.axes().len()).map(|axis| Ticks::of_axis(table, axis)).collect();
    let items = ticks.iter().fold(1u128, |items, axis| items.saturating_mul(axis.len() as u128));
    if items > SMALL.max(MOST_GAPS * table.len() as u128) {
        return Err(Error::limit(Limit::Size, "an array of this table would be nearly all gaps")
            .with_note(message![Format, " csv lists only the cells that there are"]));
    }
    if items > table.len() as u128 && table.quantity() == Quantity::Value {
        return Err(Error::bad_input(
            "an array marks a left-out cell with -1, which is also a score",
        )
        .with_note(message![Format, " csv lists only the cells that there are"]));
    }
    let mut runs: Vec<_> = table.runs().collect();
    order_by(&mut runs, |run| run.origin);
    let mut array = Array { table, ticks: &ticks, brackets, out };
    if table.is_empty() {
        array.out.write_all(&brackets)?;
    } else {
        array.level(0, &runs)?;
    }
    Ok(writeln!(out)?)
}

struct Array<'a, 'b> {
    table: &'a Table,
    ticks: &'a [Ticks],
    brackets: [u8; 2],
    out: &'a mut Out<'b>,
}

impl Array<'_, '_> {
    /// Writes the part that holds `runs`, which agree on the axes before `axis`.
    fn level(&mut self, axis: usize, mut runs: &[Run]) -> io::Result<()> {
        let Some(ticks) = self.ticks.get(axis) else {
            return write_integer(self.out, &self.table.entry(0));
        };
        let innermost = axis + 1 == self.ticks.len();
        let indent = " ".repeat(axis + 1);
        self.out.write_all(&self.brackets[..1])?;
        for (item, at) in ticks.iter().enumerate() {
            match item {
                0 => {}
                _ if innermost && item % ITEMS_A_LINE > 0 => self.out.write_all(b", ")?,
                _ => write!(self.out, ",\n{indent}")?,
            }
            if innermost {
                let ended = |run: &&Run| run.origin[axis] + ((run.places.len() - 1) as i64) < at;
                runs = &runs[runs.iter().take_while(ended).count()..];
                let run = runs.first().filter(|run| run.origin[axis] <= at);
                let place = run.map(|run| run.places.start + (at - run.origin[axis]) as usize);
                write_integer(
                    self.out,
                    &place.map_or(Entry::Number(-1), |at| self.table.entry(at)),
                )?;
            } else {
                let (here, later) =
                    runs.split_at(runs.partition_point(|run| run.origin[axis] <= at));
                self.level(axis + 1, here)?;
                runs = later;
            }
        }
        self.out.write_all(&self.brackets[1..])
    }
}
