//! Markdown and LaTeX, where zeros are bold.

use std::io::{self, Write};

use itertools::Itertools;

use super::sheet::{Block, PageSize, Sheet, SheetCell};
use super::{Out, escape};
use crate::table::{Axis, Entry, Table};

/// The text of an `article` is 66 digits wide after its indent, and columns stand 2.4 digits apart.
pub(super) const LATEX_PAGE: PageSize = PageSize { width: Some(66), gap: 3 };
/// A `tabular` cannot break across pages, so a longer one starts again.
const LATEX_ROWS: usize = 30;

pub(super) struct Markdown<'a, 'b> {
    out: &'a mut Out<'b>,
    begun: bool,
}

impl<'a, 'b> Markdown<'a, 'b> {
    pub fn new(out: &'a mut Out<'b>) -> Self {
        Self { out, begun: false }
    }
}

impl Sheet for Markdown<'_, '_> {
    fn begin(&mut self, block: Block) -> io::Result<()> {
        if std::mem::replace(&mut self.begun, true) {
            writeln!(self.out)?;
        }
        if !block.caption.is_empty() {
            writeln!(self.out, "{}\n", escape::markdown(&block.caption))?;
        }
        block.columns.iter().try_for_each(|column| self.field(SheetCell::Text(&column.heading)))?;
        self.end_row()?;
        for column in &block.columns {
            write!(self.out, "| {} ", if column.flush_left { "---" } else { "--:" })?;
        }
        self.end_row()
    }

    fn field(&mut self, field: SheetCell<'_>) -> io::Result<()> {
        match field {
            SheetCell::Gap => write!(self.out, "| "),
            SheetCell::Text(text) => write!(self.out, "| {} ", escape::markdown(text)),
            SheetCell::Entry(Entry::Text(text)) => {
                write!(self.out, "| {} ", escape::markdown(text))
            }
            SheetCell::Entry(entry) if entry.is_zero() => write!(self.out, "| **{entry}** "),
            SheetCell::Entry(entry) => write!(self.out, "| {entry} "),
            SheetCell::Bar(_) => Ok(()),
        }
    }

    fn end_row(&mut self) -> io::Result<()> {
        writeln!(self.out, "|")
    }
}

pub(super) struct Latex<'a, 'b> {
    out: &'a mut Out<'b>,
    /// The lines of the present block down to its rule.
    opening: String,
    rows: usize,
    in_row: bool,
}

impl<'a, 'b> Latex<'a, 'b> {
    pub fn new(table: &Table, out: &'a mut Out<'b>) -> io::Result<Self> {
        let is_ascii = |axis: &Axis| {
            let mut labels = axis.labels.iter().flatten();
            axis.name().is_ascii() && labels.all(|label| label.bare().is_ascii())
        };
        if !table.axes().iter().all(is_ascii) {
            writeln!(out, "{}", escape::LATEX_CHARACTER)?;
        }
        Ok(Self { out, opening: String::new(), rows: 0, in_row: false })
    }

    fn open(&mut self, is_first: bool) -> io::Result<()> {
        self.rows = 0;
        write!(self.out, "{}{}", if is_first { "" } else { "\n\\medskip\n" }, self.opening)
    }
}

impl Sheet for Latex<'_, '_> {
    fn begin(&mut self, block: Block) -> io::Result<()> {
        let mut alignment: String =
            block.columns.iter().map(|column| if column.flush_left { 'l' } else { 'r' }).collect();
        if block.stubs > 0 {
            alignment.insert(block.stubs, '|');
        }
        let caption = match (block.columns.len(), escape::latex(&block.caption)) {
            (_, caption) if caption.is_empty() => caption,
            (span, caption) => format!("\\multicolumn{{{span}}}{{l}}{{{caption}}} \\\\\n"),
        };
        let headings = block.columns.iter().map(|column| escape::latex(&column.heading));
        let is_first = self.opening.is_empty();
        self.opening = format!(
            "\\begin{{tabular}}{{{alignment}}}\n{caption}{} \\\\\n\\hline\n",
            headings.format(" & ")
        );
        self.open(is_first)
    }

    fn field(&mut self, field: SheetCell<'_>) -> io::Result<()> {
        let text = match field {
            SheetCell::Bar(_) => return Ok(()),
            SheetCell::Gap => String::new(),
            SheetCell::Text(text) => escape::latex(text),
            SheetCell::Entry(Entry::Text(text)) => escape::latex(text),
            SheetCell::Entry(entry) if entry.is_zero() => format!(r"\textbf{{{entry}}}"),
            SheetCell::Entry(entry @ (Entry::Infinite(_) | Entry::Endless)) => {
                entry.to_string().replace("inf", r"$\infty$")
            }
            SheetCell::Entry(entry) => entry.to_string().replace('-', "$-$"),
        };
        if self.rows == LATEX_ROWS {
            self.end()?;
            self.open(false)?;
        }
        let separator = if std::mem::replace(&mut self.in_row, true) { " & " } else { "" };
        write!(self.out, "{separator}{text}")
    }

    fn end_row(&mut self) -> io::Result<()> {
        (self.in_row, self.rows) = (false, self.rows + 1);
        writeln!(self.out, r" \\")
    }

    fn end(&mut self) -> io::Result<()> {
        writeln!(self.out, r"\end{{tabular}}")
    }
}
