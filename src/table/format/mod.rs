//! The ways to print a table.

mod array;
mod bfile;
mod data;
mod escape;
mod grid;
mod layout;
mod markup;
mod records;
mod sheet;
#[cfg(test)]
mod tests;
mod text;

use std::fmt;
use std::io::{BufWriter, Write};

pub(crate) use escape::{defused, json_cell};
pub use layout::{Format, Layout, View};

use super::Table;
use crate::error::Result;
use data::DataSyntax;
use records::RecordList;
pub(super) use records::label;
use sheet::{PageSize, Sheet};

/// The buffer in front of the caller's writer.
type Out<'a> = BufWriter<&'a mut dyn Write>;

impl Table {
    /// Prints the table. If the format cannot hold it, nothing is written.
    pub fn write(&self, out: &mut dyn Write, layout: &Layout) -> Result<()> {
        layout.check()?;
        let out = &mut BufWriter::with_capacity(1 << 16, out);
        match layout.format {
            Format::Text => {
                text::write_title(self, out)?;
                let page = PageSize { width: layout.width, gap: 1 };
                self.lay_out(&mut text::TextWriter::new(out, layout.colour), layout, page)
            }
            Format::Markdown => self.lay_out(
                &mut markup::Markdown::new(out),
                layout,
                PageSize { width: None, gap: 1 },
            ),
            Format::Latex => {
                self.lay_out(&mut markup::Latex::new(self, out)?, layout, markup::LATEX_PAGE)
            }
            Format::Csv => data::write(self, DataSyntax::Csv, layout, out),
            Format::Json => data::write(self, DataSyntax::Json, layout, out),
            Format::Bfile => data::write(self, DataSyntax::Bfile, layout, out),
            Format::Array => array::write(self, *b"[]", out),
            Format::CArray => array::write(self, *b"{}", out),
        }?;
        Ok(out.flush()?)
    }

    fn lay_out(&self, sheet: &mut impl Sheet, layout: &Layout, page: PageSize) -> Result<()> {
        if layout.view == View::Cells
            && let Some(grids) = grid::Grids::new(self, layout.fold, page)?
        {
            return Ok(grids.write(sheet)?);
        }
        Ok(RecordList::new(self, layout.view).write(sheet)?)
    }
}

/// The table as aligned text, without colour.
impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut bytes = Vec::new();
        self.write(&mut bytes, &Layout::default()).map_err(|_| fmt::Error)?;
        f.write_str(String::from_utf8_lossy(&bytes).trim_end_matches('\n'))
    }
}
