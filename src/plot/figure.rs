//! A picture as data: panels of marks that share two rulers and a legend.

use std::ops::Range;

use super::Plot;
use super::palette::{Legend, Rgb};
use super::ruler::{Ruler, grouped};
use crate::error::Result;
use crate::table::Entry;
use crate::text::counted;

/// More panels than this would be too small to read.
const MOST_PANELS: usize = 36;
/// The columns and the lines that a terminal's labels take.
const TERMINAL_MARGINS: (usize, usize) = (12, 7);

pub(super) struct Figure {
    pub title: String,
    /// What a reader must know about how the cells were drawn.
    pub remarks: Vec<String>,
    pub x: Ruler,
    pub y: Ruler,
    /// The width and the height of a panel, in pixels.
    pub size: (usize, usize),
    /// How many panels stand side by side.
    pub across: usize,
    pub panels: Vec<Panel>,
    pub legend: Legend,
}

pub(super) struct Panel {
    pub caption: String,
    pub marks: PlotMarks,
}

pub(super) enum PlotMarks {
    /// A heat map, with the entries to write in its cells if it is small.
    Cells(Image, Vec<Mark<String>>),
    /// More points than can be drawn one by one.
    Cloud(Image),
    Dots(Vec<Mark>),
    /// Bars that reach up to their marks, each this share of the panel wide.
    Bars(Vec<Mark>, f64),
}

/// Something at a place in a panel, measured from 0 at the left and the bottom to 1.
pub(super) struct Mark<T = ()> {
    pub x: f64,
    pub y: f64,
    pub colour: Rgb,
    pub content: T,
}

/// Pixels in rows from the top, stretched to fill a panel.
pub(super) struct Image {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<Option<Rgb>>,
}

impl Image {
    /// The pixel at `(x, y)` when the image is stretched to `size`.
    pub fn sample(&self, x: usize, y: usize, size: (usize, usize)) -> Option<Rgb> {
        let column = (2 * x + 1) * self.width / (2 * size.0);
        let row = (2 * y + 1) * self.height / (2 * size.1);
        self.pixels[row * self.width + column]
    }
}

/// The space that a figure may take.
#[derive(Clone, Copy)]
pub(super) enum Room {
    Pixels(usize),
    Terminal { columns: usize, rows: usize, colour: bool },
}

impl Room {
    /// How many of `panels` stand side by side. A terminal scrolls, so there they are stacked.
    pub fn across(self, panels: usize) -> usize {
        match self {
            Self::Pixels(_) if panels <= 3 => panels,
            Self::Pixels(_) => panels.isqrt() + usize::from(panels.isqrt().pow(2) < panels),
            Self::Terminal { .. } => 1,
        }
    }

    /// The pixels for a heat map: on a terminal two to a character, or without colour half a one.
    pub fn for_cells(self, across: usize) -> (usize, usize) {
        match self {
            Self::Pixels(size) => (size / across, size / across),
            Self::Terminal { colour: true, .. } => (self.characters().0, 2 * self.characters().1),
            Self::Terminal { .. } => (self.characters().0 / 2, self.characters().1),
        }
    }

    /// The pixels for points and bars: on a terminal, the dots of Braille characters.
    pub fn for_points(self, across: usize) -> (usize, usize) {
        match self {
            Self::Pixels(size) => (size / across, size * 3 / 5 / across),
            Self::Terminal { .. } => (2 * self.characters().0, 4 * self.characters().1.min(20)),
        }
    }

    fn characters(self) -> (usize, usize) {
        let Self::Terminal { columns, rows, .. } = self else { return (0, 0) };
        let spare = |all: usize, margin| all.saturating_sub(margin).clamp(8, 1000);
        (spare(columns, TERMINAL_MARGINS.0), spare(rows, TERMINAL_MARGINS.1))
    }
}

/// The cells of one panel.
pub(super) struct Slice {
    pub caption: String,
    runs: Range<usize>,
}

impl Plot<'_> {
    /// A slice for each setting of the first `outer` axes, with a remark if some are left out.
    pub(super) fn slices(&self, outer: usize, remarks: &mut Vec<String>) -> Vec<Slice> {
        let table = self.table;
        let all = table.sections(outer).count();
        if all > MOST_PANELS {
            remarks.push(format!("the first {MOST_PANELS} of {} panels", grouped(all as u64)));
        }
        let slice = |runs: Range<usize>| Slice {
            caption: table.describe(&table.run(runs.start).origin[..outer]),
            runs,
        };
        table.sections(outer).take(MOST_PANELS).map(slice).collect()
    }

    /// Gives `visit` each cell's coordinates on the last two axes, and its entry.
    #[inline]
    pub(super) fn walk(&self, slice: &Slice, mut visit: impl FnMut(i64, i64, Entry)) -> Result<()> {
        for run in slice.runs.clone().map(|run| self.table.run(run)) {
            let mut origin = run.origin.iter().rev().copied();
            let (first, row) = (origin.next().unwrap_or(0), origin.next().unwrap_or(0));
            for (step, place) in run.places.enumerate() {
                self.budget.check()?;
                visit(row, first + step as i64, self.table.entry(place));
            }
        }
        Ok(())
    }

    /// Gives `visit` each cell's entry.
    #[inline]
    pub(super) fn each_entry(&self, mut visit: impl FnMut(Entry)) -> Result<()> {
        self.table.entries().try_for_each(|entry| self.budget.check().map(|()| visit(entry)))
    }

    /// The remark that every figure starts with.
    pub(super) fn subject(&self) -> String {
        let cells = self.table.len();
        let shown =
            if self.style.losing { "the losing ones" } else { self.table.quantity().name() };
        format!("{shown} of {}", counted(grouped(cells as u64), "position"))
    }
}
