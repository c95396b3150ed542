//! A table's cells in rows and columns: one axis wrapped, or the last two of several.

use std::io;
use std::ops::Range;

use itertools::Itertools;

use super::sheet::{
    Block, Column, PageSize, Sheet, SheetCell, entry_width, number_width, width_of,
};
use crate::error::{Error, Result};
use crate::lang::Value;
use crate::table::ticks::Ticks;
use crate::table::{Axis, Run, Table};
use crate::text::message;

/// The lengths of row that one axis is wrapped at: the first that fits.
const ROW_LENGTHS: [usize; 4] = [20, 10, 5, 2];
/// What the rows must fit in when the output is no terminal.
const USUAL_WIDTH: usize = 100;

pub(super) struct Grids<'a> {
    table: &'a Table,
    fold: Option<i64>,
    page: PageSize,
    /// How many axes are fixed in each grid of the series.
    outer: usize,
    entry_width: usize,
}

/// Cells that stand side by side in one row.
struct RowSegment {
    row: i64,
    first_column: i64,
    places: Range<usize>,
}

impl RowSegment {
    fn columns(&self) -> (i64, i64) {
        (self.first_column, self.first_column + (self.places.len() - 1) as i64)
    }
}

impl<'a> Grids<'a> {
    /// `None` if the cells read better as a list: the last axis is structured, or most of a
    /// grid would be gaps.
    pub fn new(table: &'a Table, fold: Option<usize>, page: PageSize) -> Result<Option<Self>> {
        let axes = table.axes();
        let (Some(last), false) = (axes.last(), table.is_empty()) else { return Ok(None) };
        if fold.is_some() && !last.is_numeric() {
            let name = last.name();
            return Err(Error::bad_input(message![
                Fold,
                " needs integers on the last axis, `{name}`"
            ]));
        }
        let is_flag = axes.len() > 1 && matches!(last.value(0), Value::Bool(_));
        if !last.is_numeric() && !is_flag {
            return Ok(None);
        }
        let entry_width = table.entries().map(|entry| entry_width(&entry)).max().unwrap_or(1);
        let mut grids = Self { table, fold: None, page, outer: axes.len() - 1, entry_width };
        let worthwhile = if let Some(fold) = fold {
            grids.fold = Some(i64::try_from(fold).unwrap_or(i64::MAX));
            true
        } else if axes.len() == 1 {
            let (low, high) = Ticks::of_axis(table, 0).bounds();
            let room = page.width.unwrap_or(USUAL_WIDTH);
            let stub = number_width(low).max(number_width(high)).max(width_of(last.name())) + 2;
            let fits = |&length: &usize| {
                stub + length * (page.gap + entry_width.max(1 + number_width(length as i64 - 1)))
                    <= room
            };
            grids.fold = Some(ROW_LENGTHS.into_iter().find(fits).unwrap_or(1) as i64);
            3 * table.len() as u128 > 2 * (u128::from(high.abs_diff(low)) + 1)
        } else {
            grids.outer -= 1;
            let area = |runs: Range<usize>| {
                grids.rows(runs.clone()).count() as u128 * grids.columns(runs).len() as u128
            };
            4 * table.len() as u128 > table.sections(grids.outer).map(area).sum()
        };
        Ok(worthwhile.then_some(grids))
    }

    fn segments(&self, runs: Range<usize>) -> impl Iterator<Item = RowSegment> + '_ {
        runs.map(|run| self.table.run(run)).flat_map(move |Run { origin, places }| {
            let mut next = places.start;
            std::iter::from_fn(move || {
                let first = (next < places.end).then_some(next)?;
                let at = origin[origin.len() - 1] + (first - places.start) as i64;
                let (row, first_column, room) = match self.fold {
                    Some(fold) => {
                        (at.div_euclid(fold), at.rem_euclid(fold), fold - at.rem_euclid(fold))
                    }
                    None => (origin[self.outer], at, i64::MAX),
                };
                next += (places.end - first).min(room as usize);
                Some(RowSegment { row, first_column, places: first..next })
            })
        })
    }

    fn rows(&self, runs: Range<usize>) -> impl Iterator<Item = i64> + '_ {
        self.segments(runs).map(|segment| segment.row).dedup()
    }

    fn columns(&self, runs: Range<usize>) -> Ticks {
        self.segments(runs).map(|segment| segment.columns()).collect()
    }

    fn row_axis(&self) -> &Axis {
        &self.table.axes()[self.outer]
    }

    fn row_label(&self, row: i64) -> String {
        match self.fold {
            Some(fold) => (i128::from(row) * i128::from(fold)).to_string(),
            None => self.row_axis().label(row),
        }
    }

    fn column_label(&self, column: i64) -> String {
        match self.fold {
            Some(_) => format!("+{column}"),
            None => self.table.axes()[self.outer + 1].label(column),
        }
    }

    pub fn write(&self, sheet: &mut impl Sheet) -> io::Result<()> {
        let corner = self.table.axes()[self.outer..].iter().map(Axis::name).join("\\");
        for runs in self.table.sections(self.outer) {
            let columns: Vec<_> = self.columns(runs.clone()).iter().collect();
            let heading_width = columns.iter().map(|&at| width_of(&self.column_label(at))).max();
            let cell_width = self.entry_width.max(heading_width.unwrap_or(0));
            let row_widths = self.rows(runs.clone()).map(|row| width_of(&self.row_label(row)));
            let stub_width = row_widths.fold(width_of(&corner), usize::max);
            let room = self.page.width.map_or(usize::MAX, |all| all.saturating_sub(stub_width + 2));
            for columns in columns.chunks((room / (cell_width + self.page.gap)).max(1)) {
                let stub = Column::new(corner.clone(), stub_width, !self.row_axis().is_numeric());
                let headings =
                    columns.iter().map(|&at| Column::new(self.column_label(at), cell_width, false));
                sheet.begin(Block {
                    caption: self.table.describe(&self.table.run(runs.start).origin[..self.outer]),
                    columns: std::iter::once(stub).chain(headings).collect(),
                    stubs: 1,
                })?;
                self.write_rows(sheet, runs.clone(), columns)?;
                sheet.end()?;
            }
        }
        Ok(())
    }

    fn write_rows(
        &self,
        sheet: &mut impl Sheet,
        runs: Range<usize>,
        columns: &[i64],
    ) -> io::Result<()> {
        let mut places = vec![None; columns.len()];
        for (row, segments) in &self.segments(runs).chunk_by(|segment| segment.row) {
            for segment in segments {
                let (low, high) = segment.columns();
                let first = columns.partition_point(|&column| column < low);
                let shown = columns[first..].iter().take_while(|&&column| column <= high);
                for (place, column) in places[first..].iter_mut().zip(shown) {
                    *place = Some(segment.places.start + (column - low) as usize);
                }
            }
            if places.iter().all(Option::is_none) {
                continue;
            }
            sheet.field(SheetCell::Text(&self.row_label(row)))?;
            for place in &mut places {
                let entry = place.take().map(|place| self.table.entry(place));
                sheet.field(entry.as_ref().map_or(SheetCell::Gap, SheetCell::Entry))?;
            }
            sheet.end_row()?;
        }
        Ok(())
    }
}
