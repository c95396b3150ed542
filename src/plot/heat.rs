//! Heat maps: of the last two axes, or of the last one folded.

use super::Plot;
use super::figure::{Figure, Image, Mark, Panel, PlotMarks, Room, Slice};
use super::palette::{Palette, Purpose, Rgb};
use super::ruler::{Ruler, grouped};
use crate::error::Result;
use crate::table::ticks::Ticks;
use crate::table::{Entry, Table};

/// Zeros are rare if fewer cells than one in this many show them. They are then never averaged
/// away, and never drawn smaller than can be seen.
const RARE: u64 = 50;
/// Heat maps with more cells than this have no room for their entries.
const MOST_WRITTEN: usize = 2500;

/// Where each cell goes in the plane.
pub(super) struct Plane {
    pub x: Ruler,
    pub y: Ruler,
    pub arrangement: Arrangement,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Arrangement {
    /// The first of the two axes goes right and the second up, as on a graph.
    Graph,
    /// The first goes down and the second right, as in the text table.
    Rows,
    /// The last axis fills rows of this length.
    Folded(i64),
}

impl Plane {
    /// The plane of the last two axes.
    pub fn of(table: &Table) -> Self {
        let last = table.axes().len() - 1;
        let (first, second) = (Ruler::of_axis(table, last - 1), Ruler::of_axis(table, last));
        if first.labels.is_some() || second.labels.is_none() && second.slots() > 3.0 * first.slots()
        {
            Self { x: second, y: Ruler { downward: true, ..first }, arrangement: Arrangement::Rows }
        } else {
            Self { x: first, y: second, arrangement: Arrangement::Graph }
        }
    }

    fn folded(table: &Table, fold: usize) -> Self {
        let fold = i64::try_from(fold).unwrap_or(i64::MAX);
        let last = table.axes().len() - 1;
        let (name, (low, high)) = (table.axes()[last].name(), Ticks::of_axis(table, last).bounds());
        let (top, bottom) = (low.div_euclid(fold), high.div_euclid(fold));
        let start = i128::from(top) * i128::from(fold);
        let title = format!("{name} at the start of the row");
        let rows = Ruler::numbers(title, start, fold as u64, bottom.abs_diff(top));
        Self {
            x: Ruler::between(format!("{name} mod {fold}"), 0, fold - 1),
            y: Ruler { downward: true, ..rows },
            arrangement: Arrangement::Folded(fold),
        }
    }

    #[inline]
    fn slots(&self, first: i64, second: i64) -> (u64, u64) {
        match self.arrangement {
            Arrangement::Graph => (self.x.slot(first), self.y.slot(second)),
            Arrangement::Rows => (self.x.slot(second), self.y.slot(first)),
            Arrangement::Folded(fold) => (second.rem_euclid(fold) as u64, self.y.slot(second)),
        }
    }
}

/// How one ruler's slots become pixels. Both ratios are whole numbers, since uneven cells would
/// show stripes that are not in the table.
#[derive(Clone, Copy)]
struct Bins {
    count: usize,
    slots_each: u64,
    pixels_each: usize,
}

impl Bins {
    fn new(ruler: &mut Ruler, pixels_a_slot: f64, room: Room) -> Self {
        // A picture can be somewhat larger than planned, and a terminal cannot.
        let (pixels, slots) = match room {
            Room::Pixels(_) => (pixels_a_slot.round(), pixels_a_slot.recip().round()),
            Room::Terminal { .. } => (pixels_a_slot.floor(), pixels_a_slot.recip().ceil()),
        };
        let slots_each = (slots as u64).max(1);
        let count = (ruler.last / slots_each) as usize + 1;
        ruler.span = count as f64 * slots_each as f64;
        Self { count, slots_each, pixels_each: (pixels as usize).max(1) }
    }
}

/// Square cells, unless they would leave the map too thin to read.
fn bins(plane: &mut Plane, room: Room, across: usize) -> (Bins, Bins) {
    let (width, height) = room.for_cells(across);
    let (width, height) = (width as f64, height as f64);
    let largest = if let Room::Pixels(size) = room { size as f64 / 14.0 } else { 2.0 };
    let square = (width / plane.x.slots()).min(height / plane.y.slots()).min(largest);
    let stretched = |ruler: &Ruler, room: f64| {
        let thin = square * ruler.slots() < room / 3.0;
        if thin { (0.6 * room / ruler.slots()).min(largest) } else { square }
    };
    let (wide, high) = (stretched(&plane.x, width), stretched(&plane.y, height));
    (Bins::new(&mut plane.x, wide, room), Bins::new(&mut plane.y, high, room))
}

pub(super) fn figure(plot: &Plot, room: Room) -> Result<Figure> {
    let (table, fold) = (plot.table, plot.style.fold);
    let mut plane = fold.map_or_else(|| Plane::of(table), |fold| Plane::folded(table, fold));
    let mut remarks = vec![plot.subject()];
    remarks.extend(fold.map(|fold| format!("in rows of {fold}")));
    let slices = plot.slices(table.axes().len() - if fold.is_some() { 1 } else { 2 }, &mut remarks);
    let across = room.across(slices.len());
    let (columns, rows) = bins(&mut plane, room, across);

    let merged = u128::from(columns.slots_each) * u128::from(rows.slots_each) > 1;
    let palette = match room {
        _ if plot.style.losing => Palette::losses(),
        Room::Terminal { colour: false, .. } => Palette::new(plot, Purpose::Grey)?,
        _ if fold.is_some() && !merged => Palette::new(plot, Purpose::Repeats)?,
        _ => Palette::new(plot, Purpose::Shapes)?,
    };
    let zeros = table.summary().zeros();
    let area = plane.x.slots() * plane.y.slots() * slices.len() as f64;
    let rare = zeros > 0 && (zeros * RARE) as f64 <= area;
    let halo = |bins: Bins| match room {
        Room::Pixels(size) if rare => (size / 240).saturating_sub(1).div_ceil(2) / bins.pixels_each,
        _ => 0,
    };
    let halo = (halo(columns), halo(rows));
    if merged {
        let (wide, high) = (grouped(columns.slots_each), grouped(rows.slots_each));
        remarks.push(format!("each dot blends {wide} × {high}"));
    }
    if rare && (merged || halo != (0, 0)) {
        remarks.push("zeros enlarged".into());
    }

    let map = Map { plot, plane: &plane, palette: &palette, columns, rows, rare, halo };
    let panels = slices.into_iter().map(|slice| {
        let written = table.len() <= MOST_WRITTEN && !merged && !plot.style.losing;
        let entries = if written { map.entries(&slice)? } else { Vec::new() };
        Ok(Panel { marks: PlotMarks::Cells(map.image(&slice)?, entries), caption: slice.caption })
    });
    Ok(Figure {
        panels: panels.collect::<Result<_>>()?,
        title: plot.title().into(),
        remarks,
        size: (columns.count * columns.pixels_each, rows.count * rows.pixels_each),
        across,
        x: plane.x,
        y: plane.y,
        legend: palette.legend,
    })
}

struct Map<'a> {
    plot: &'a Plot<'a>,
    plane: &'a Plane,
    palette: &'a Palette,
    columns: Bins,
    rows: Bins,
    rare: bool,
    /// How many pixels of the image a rare zero covers on each side, across and up.
    halo: (usize, usize),
}

/// The colours that fell on one pixel.
#[derive(Clone, Copy, Default)]
struct Blend {
    sums: [u64; 3],
    cells: u64,
}

impl Blend {
    fn mean(&self) -> Option<Rgb> {
        (self.cells > 0).then(|| self.sums.map(|sum| (sum / self.cells) as u8))
    }
}

impl Map<'_> {
    fn image(&self, slice: &Slice) -> Result<Image> {
        let (width, height) = (self.columns.count, self.rows.count);
        let _memory =
            self.plot.budget.reserve((width * height * (size_of::<Blend>() + 5)) as u64)?;
        let mut blends = vec![Blend::default(); width * height];
        let mut zeros = vec![false; width * height];
        self.plot.walk(slice, |first, second, entry| {
            let (x, y) = self.plane.slots(first, second);
            let (x, y) =
                ((x / self.columns.slots_each) as usize, (y / self.rows.slots_each) as usize);
            let pixel = if self.plane.y.downward { y } else { height - 1 - y } * width + x;
            let blend = &mut blends[pixel];
            for (sum, channel) in blend.sums.iter_mut().zip(self.palette.colour(&entry)) {
                *sum += u64::from(channel);
            }
            blend.cells += 1;
            zeros[pixel] |= self.rare && entry.is_zero();
        })?;
        let mut pixels: Vec<_> = blends.iter().map(Blend::mean).collect();
        let zero = self.palette.colour(&Entry::Number(0));
        let around = |at: usize, halo, all: usize| at.saturating_sub(halo)..all.min(at + halo + 1);
        for pixel in (0..zeros.len()).filter(|&pixel| zeros[pixel]) {
            for row in around(pixel / width, self.halo.1, height) {
                pixels[row * width..][around(pixel % width, self.halo.0, width)].fill(Some(zero));
            }
        }
        Ok(Image { width, height, pixels })
    }

    fn entries(&self, slice: &Slice) -> Result<Vec<Mark<String>>> {
        let mut marks = Vec::new();
        self.plot.walk(slice, |first, second, entry| {
            let (x, y) = self.plane.slots(first, second);
            let (x, y) = (self.plane.x.place(x), self.plane.y.place(y));
            marks.push(Mark {
                x,
                y,
                colour: self.palette.colour(&entry),
                content: entry.to_string(),
            });
        })?;
        Ok(marks)
    }
}
