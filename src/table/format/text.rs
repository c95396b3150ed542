//! Aligned text, coloured by value.

use std::io::{self, Write};

use anstyle::{Ansi256Color, Style};

use super::Out;
use super::sheet::{Block, Column, Sheet, SheetCell, entry_width, width_of};
use crate::game::Outcome;
use crate::table::{Entry, Table};
use crate::text::printable;

/// Mid-tones, which show on dark and light terminals alike. Neighbours differ in hue.
const COLOURS: [u8; 12] = [33, 166, 35, 170, 136, 37, 161, 99, 70, 131, 67, 205];
const FAINT: Style = Style::new().dimmed();

pub(super) fn write_title(table: &Table, out: &mut Out) -> io::Result<()> {
    let title = printable(table.title());
    let colon = if title.is_empty() { "" } else { ": " };
    writeln!(out, "{title}{colon}{}", table.quantity().name())
}

fn style_of(entry: &Entry) -> Style {
    match entry {
        _ if entry.is_zero() => Style::new().bold().invert(),
        Entry::Number(number) => {
            let colour = COLOURS[((number.unsigned_abs() - 1) % COLOURS.len() as u64) as usize];
            Ansi256Color(colour).on_default()
        }
        Entry::Outcome(Outcome::Win) => FAINT,
        _ => Ansi256Color(COLOURS[1]).on_default().bold(),
    }
}

pub(super) struct TextWriter<'a, 'b> {
    out: &'a mut Out<'b>,
    colour: bool,
    columns: Vec<Column>,
    stubs: usize,
    /// The row so far, and how much of it is left when gaps and spaces at its end are dropped.
    line: Vec<u8>,
    kept: usize,
    column: usize,
}

impl<'a, 'b> TextWriter<'a, 'b> {
    pub fn new(out: &'a mut Out<'b>, colour: bool) -> Self {
        Self { out, colour, columns: Vec::new(), stubs: 0, line: Vec::new(), kept: 0, column: 0 }
    }

    fn pad(&mut self, spaces: usize) {
        self.line.resize(self.line.len() + spaces, b' ');
    }

    fn styled(&mut self, style: Style, text: &str) -> io::Result<()> {
        if self.colour && !style.is_plain() {
            write!(self.line, "{style}{text}{style:#}")
        } else {
            self.line.write_all(text.as_bytes())
        }
    }

    /// Fills the next column with `text`, which is `width` wide.
    fn put(&mut self, style: Style, text: &str, width: usize) -> io::Result<()> {
        let (spare, flush_left) = match self.columns.get(self.column) {
            Some(column) => (column.width.saturating_sub(width), column.flush_left),
            None => (0, true),
        };
        self.pad(usize::from(self.column > 0) + if flush_left { 0 } else { spare });
        self.styled(style, text)?;
        self.kept = self.line.len();
        self.pad(if flush_left { spare } else { 0 });
        self.column += 1;
        if self.column == self.stubs {
            self.styled(FAINT, " |")?;
            self.kept = self.line.len();
        }
        Ok(())
    }
}

impl Sheet for TextWriter<'_, '_> {
    fn begin(&mut self, block: Block) -> io::Result<()> {
        if !self.columns.is_empty() || !block.caption.is_empty() {
            writeln!(self.out)?;
        }
        if !block.caption.is_empty() {
            writeln!(self.out, "{}", printable(&block.caption))?;
        }
        (self.columns, self.stubs) = (block.columns, block.stubs);
        for column in 0..self.columns.len() {
            let heading = self.columns[column].heading.clone();
            self.field(SheetCell::Text(&heading))?;
        }
        self.end_row()?;
        let dashes = |columns: &[Column]| "-".repeat(columns.iter().map(|c| c.width + 1).sum());
        let (stubs, body) = self.columns.split_at(self.stubs);
        let rule = format!("{}+{}", dashes(stubs), dashes(body));
        self.styled(FAINT, if stubs.is_empty() { &rule[2..] } else { &rule })?;
        self.kept = self.line.len();
        self.end_row()
    }

    fn field(&mut self, field: SheetCell<'_>) -> io::Result<()> {
        match field {
            SheetCell::Gap => {
                let kept = self.kept;
                self.put(FAINT, ".", 1)?;
                self.kept = kept;
                Ok(())
            }
            SheetCell::Text(text) => self.put(Style::new(), &printable(text), width_of(text)),
            SheetCell::Entry(entry @ &Entry::Number(number)) => {
                self.put(style_of(entry), itoa::Buffer::new().format(number), entry_width(entry))
            }
            SheetCell::Entry(entry) => {
                self.put(style_of(entry), &entry.to_string(), entry_width(entry))
            }
            SheetCell::Bar(length) => self.put(FAINT, &"#".repeat(length), length),
        }
    }

    fn end_row(&mut self) -> io::Result<()> {
        self.line.truncate(self.kept);
        self.line.push(b'\n');
        self.out.write_all(&self.line)?;
        self.line.clear();
        (self.kept, self.column) = (0, 0);
        Ok(())
    }
}
