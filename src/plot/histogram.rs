//! How many cells show each entry.

use super::Plot;
use super::figure::{Figure, Mark, Panel, PlotMarks, Room};
use super::palette::{BLUE, ZERO};
use super::ruler::{Ruler, grouped};
use super::scatter::{level, levels, two_colours};
use crate::error::Result;

const MOST_BARS: usize = 600;

pub(super) fn figure(plot: &Plot, room: Room) -> Result<Figure> {
    let mut remarks = vec![plot.subject()];
    let mut x = levels(plot, &mut remarks)?;
    let size = room.for_points(1);
    let each = x.last / size.0.min(MOST_BARS) as u64 + 1;
    let mut counts = vec![0i64; (x.last / each) as usize + 1];
    x.span = counts.len() as f64 * each as f64;
    plot.each_entry(|entry| {
        if let Some(level) = level(&entry) {
            counts[(x.slot(level) / each) as usize] += 1;
        }
    })?;
    let mut legend = two_colours(plot.table);
    if each > 1 {
        remarks.push(format!("{} values to a bar", grouped(each)));
        legend = Default::default();
    }
    let most = counts.iter().copied().max().unwrap_or(0);
    let y = Ruler::between("positions", 0, most + most / 25);
    let width = 1.0 / counts.len() as f64;
    let bars =
        counts.iter().enumerate().filter(|&(_, &count)| count > 0).map(|(bar, &count)| Mark {
            x: (bar as f64 + 0.5) * width,
            y: y.place(count as u64),
            colour: if each == 1 && x.low + bar as i128 == 0 { ZERO } else { BLUE },
            content: (),
        });
    let panels =
        vec![Panel { caption: String::new(), marks: PlotMarks::Bars(bars.collect(), width) }];
    Ok(Figure { title: plot.title().into(), remarks, x, y, size, across: 1, panels, legend })
}
