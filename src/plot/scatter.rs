//! Entries against the last axis: dots if they are few, else a cloud shaded by density.

use super::Plot;
use super::figure::{Figure, Image, Mark, Panel, PlotMarks, Room, Slice};
use super::palette::{BLUE, Legend, Scale, ZERO, other_label, zero_label};
use super::ruler::{Ruler, grouped};
use crate::error::Result;
use crate::table::{Entry, Quantity, Table};

const MOST_DOTS: u64 = 4000;
/// Where on the ramp a lone point lies: dark enough to be seen on white.
const FAINTEST: f64 = 0.3;

/// The height at which an entry is drawn, if it has one.
pub(super) fn level(entry: &Entry) -> Option<i64> {
    match entry {
        Entry::Outcome(outcome) => Some(*outcome as i64),
        other => other.number(),
    }
}

/// A ruler for the levels of a table's entries, with a remark on those that have none.
pub(super) fn levels(plot: &Plot, remarks: &mut Vec<String>) -> Result<Ruler> {
    let table = plot.table;
    let (mut low, mut high, mut unplaced, mut called) = (i64::MAX, i64::MIN, 0u64, "");
    plot.each_entry(|entry| match level(&entry) {
        Some(level) => (low, high) = (low.min(level), high.max(level)),
        None => (unplaced, called) = (unplaced + 1, other_label(&entry)),
    })?;
    if unplaced > 0 {
        remarks.push(format!("{} not drawn ({called})", grouped(unplaced)));
    }
    let name = table.quantity().name();
    if table.quantity() == Quantity::Outcome {
        let outcomes = ["P", "N", "D"].into_iter().take(high.max(1) as usize + 1);
        return Ok(Ruler::labelled(name, outcomes.map(String::from).collect()));
    }
    // Start from zero unless that would squeeze the numbers into a corner.
    let low = if low > high || (0..=high / 2).contains(&low) { 0 } else { low };
    Ok(Ruler::between(name, low, high.max(low)))
}

/// The legend of blue marks among which zeros are orange.
pub(super) fn two_colours(table: &Table) -> Legend {
    let swatches = vec![(ZERO, zero_label(table.quantity()).into()), (BLUE, "other".into())];
    Legend { title: table.quantity().name().into(), swatches, scale: None }
}

pub(super) fn figure(plot: &Plot, room: Room) -> Result<Figure> {
    let (table, losing) = (plot.table, plot.style.losing);
    let last = table.axes().len() - 1;
    let mut remarks = vec![plot.subject()];
    let slices = plot.slices(last, &mut remarks);
    let (mut points, mut most_losses) = (0, 1);
    for slice in &slices {
        let mut count = 0;
        each_point(plot, slice, |_, _, _| count += 1)?;
        (points, most_losses) = (points + count as u64, most_losses.max(count));
    }
    let y = match losing {
        true => Ruler::between("losing positions so far", 0, most_losses),
        false => levels(plot, &mut remarks)?,
    };
    let mut legend = two_colours(table);
    if losing {
        legend = Legend { swatches: vec![(ZERO, "losing".into())], ..Legend::default() };
    }
    let across = room.across(slices.len());
    let mut figure = Figure {
        title: plot.title().into(),
        remarks,
        x: Ruler::of_axis(table, last),
        y,
        size: room.for_points(across),
        across,
        panels: Vec::new(),
        legend,
    };
    let marks = if points <= MOST_DOTS {
        slices.iter().map(|slice| dots(plot, slice, &figure)).collect::<Result<_>>()?
    } else {
        clouds(plot, &slices, room, &mut figure)?
    };
    let panel = |(slice, marks): (Slice, _)| Panel { caption: slice.caption, marks };
    figure.panels = slices.into_iter().zip(marks).map(panel).collect();
    Ok(figure)
}

/// Gives `visit` each point's coordinate and level, and whether it is a zero.
fn each_point(plot: &Plot, slice: &Slice, mut visit: impl FnMut(i64, i64, bool)) -> Result<()> {
    let mut losses = 0;
    plot.walk(slice, |_, at, entry| match level(&entry) {
        Some(level) if !plot.style.losing => visit(at, level, entry.is_zero()),
        Some(_) if entry.is_zero() => {
            losses += 1;
            visit(at, losses, true);
        }
        _ => {}
    })
}

fn dots(plot: &Plot, slice: &Slice, Figure { x, y, .. }: &Figure) -> Result<PlotMarks> {
    let mut dots = Vec::new();
    each_point(plot, slice, |at, level, zero| {
        let colour = if zero { ZERO } else { BLUE };
        dots.push(Mark { x: x.place(x.slot(at)), y: y.place(y.slot(level)), colour, content: () });
    })?;
    // Zeros go on top.
    dots.sort_by_key(|dot| dot.colour == ZERO);
    Ok(PlotMarks::Dots(dots))
}

/// Counts the points in each bin of each panel, and shades all panels on one scale.
fn clouds(
    plot: &Plot,
    slices: &[Slice],
    room: Room,
    figure: &mut Figure,
) -> Result<Vec<PlotMarks>> {
    let grain = if let Room::Pixels(size) = room { size.div_ceil(600) } else { 1 };
    if matches!(room, Room::Terminal { .. }) {
        // Braille dots have no shades.
        figure.size = room.for_cells(1);
    }
    let fit = |ruler: &mut Ruler, pixels: usize| {
        let each = (ruler.last / (pixels / grain).max(2) as u64).saturating_add(1);
        let count = (ruler.last / each) as usize + 1;
        ruler.span = count as f64 * each as f64;
        (count, each)
    };
    let (width, x_each) = fit(&mut figure.x, figure.size.0);
    let (height, y_each) = fit(&mut figure.y, figure.size.1);
    // A few levels are drawn as thin bands, with space between them.
    let thinning = (figure.size.1 / height / (4 * grain).min(10)) | 1;
    let even = |pixels: usize, bins: usize| match room {
        Room::Pixels(_) => (pixels + bins / 2) / bins * bins,
        Room::Terminal { .. } => pixels / bins * bins,
    };
    figure.size = (even(figure.size.0, width), even(figure.size.1, height * thinning));
    let mut all = Vec::new();
    for slice in slices {
        let mut bins = vec![(0u64, false); width * height];
        each_point(plot, slice, |at, level, zero| {
            let (x, y) = (figure.x.slot(at) / x_each, figure.y.slot(level) / y_each);
            let bin = &mut bins[(height - 1 - y as usize) * width + x as usize];
            *bin = (bin.0 + 1, bin.1 | zero);
        })?;
        all.push(bins);
    }
    let densest = all.iter().flatten().filter(|bin| !bin.1).map(|bin| bin.0).max().unwrap_or(0);
    let doublings = densest.next_power_of_two().ilog2();
    let labels = (0..=doublings).map(|power| grouped(1u64 << power)).collect();
    let scale = Scale { start: FAINTEST, ruler: Ruler::labelled("points in a dot", labels) };
    let shaded = doublings > 1;
    let colour = |&(points, zero): &(u64, bool)| match points {
        0 => None,
        _ if zero => Some(ZERO),
        _ if shaded => Some(scale.colour(((points as f64).log2() + 0.5) / scale.ruler.span)),
        _ => Some(BLUE),
    };
    let cloud = |bins: Vec<(u64, bool)>| {
        let mut pixels = vec![None; width * height * thinning];
        for (band, row) in pixels.chunks_mut(width * thinning).zip(bins.chunks(width)) {
            let middle = band[width * (thinning / 2)..].iter_mut();
            middle.zip(row).for_each(|(pixel, bin)| *pixel = colour(bin));
        }
        PlotMarks::Cloud(Image { width, height: height * thinning, pixels })
    };
    let clouds = all.into_iter().map(cloud).collect();
    if shaded {
        figure.legend.swatches.truncate(1);
        figure.legend.scale = Some(scale);
    }
    Ok(clouds)
}
