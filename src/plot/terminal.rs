//! A figure in characters: half blocks for shades, and Braille for dots and bars.

use std::io::{self, Write};

use anstyle::{Ansi256Color, Style};
use unicode_width::UnicodeWidthStr;

use super::figure::{Figure, Image, Mark, PlotMarks};
use super::palette::{Legend, MOST_SWATCHES, Rgb, ZERO, lightness, ramp};
use super::ruler::{Ruler, shortened};
use crate::text::printable;

/// What stands for colours, from light to dark, and for a zero.
const GREYS: &[u8; MOST_SWATCHES] = b".,-:;~=+*oxO%&#@";
const GREY_ZERO: char = '█';
/// The bit of each dot in a Braille character, by row and column.
const BRAILLE: [[u32; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];
/// Points take colours that show on dark and light backgrounds alike.
const POINT: Rgb = [0x00, 0x87, 0xd7];

type TerminalLine = Vec<(char, Style)>;

pub(super) fn write(figure: &Figure, colour: bool, out: &mut dyn Write) -> io::Result<()> {
    let colon = if figure.title.is_empty() { "" } else { ": " };
    writeln!(out, "{}{colon}{}", printable(&figure.title), figure.remarks.join("; "))?;
    let mut shaded = false;
    for panel in &figure.panels {
        if !panel.caption.is_empty() {
            writeln!(out, "\n{}", printable(&panel.caption))?;
        }
        shaded = matches!(panel.marks, PlotMarks::Cells(..) | PlotMarks::Cloud(_));
        let (lines, rows_a_line) = match &panel.marks {
            PlotMarks::Cells(image, _) | PlotMarks::Cloud(image) => match colour {
                true => (half_blocks(image, figure.size), 2),
                false => (greys(image, figure.size), 1),
            },
            PlotMarks::Dots(dots) => (braille(&points(dots, None, figure.size), colour), 4),
            PlotMarks::Bars(bars, width) => {
                (braille(&points(bars, Some(*width), figure.size), colour), 4)
            }
        };
        write_panel(figure, &lines, figure.size.1 as f64 / f64::from(rows_a_line), out)?;
    }
    if shaded { write_legend(&figure.legend, colour, out) } else { Ok(()) }
}

/// `height` is the panel's height in lines, the last of which may be only partly used.
fn write_panel(
    figure: &Figure,
    lines: &[TerminalLine],
    height: f64,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut labels = vec![String::new(); lines.len()];
    let few = figure.y.labels.is_some() || figure.y.last < 12;
    for tick in figure.y.ticks(if few { lines.len() } else { lines.len() / 2 }.max(2)) {
        labels[(((1.0 - tick.at) * height + 1e-6) as usize).min(lines.len() - 1)] =
            shortened(&tick.label, 10);
    }
    let margin = labels.iter().map(|label| label.width()).max().unwrap_or(0);
    writeln!(out, "{}", printable(&figure.y.title))?;
    for (line, label) in lines.iter().zip(&labels) {
        let edge = if label.is_empty() { '│' } else { '┤' };
        write!(out, "{}{label} {edge}", " ".repeat(margin - label.width()))?;
        write_line(line, out)?;
    }
    write_x_axis(&figure.x, margin + 2, lines[0].len(), out)
}

fn write_line(line: &[(char, Style)], out: &mut dyn Write) -> io::Result<()> {
    let used = line.iter().rposition(|&(c, _)| c != ' ').map_or(0, |last| last + 1);
    for alike in line[..used].chunk_by(|a, b| a.1 == b.1) {
        let (text, style) = (alike.iter().map(|&(c, _)| c).collect::<String>(), alike[0].1);
        write!(out, "{style}{text}{style:#}")?;
    }
    writeln!(out)
}

fn write_x_axis(ruler: &Ruler, indent: usize, width: usize, out: &mut dyn Write) -> io::Result<()> {
    let (mut edge, mut labels) = (vec!['─'; width], String::new());
    for tick in ruler.ticks((width / (ruler.label_length() + 2)).max(2)) {
        let column = ((tick.at * width as f64) as usize).min(width - 1);
        let length = tick.label.width();
        let start = (indent + column).saturating_sub(length / 2);
        let start = start.min((indent + width.max(length)).saturating_sub(length));
        if labels.is_empty() || start > labels.width() {
            edge[column] = '┬';
            labels += &(" ".repeat(start - labels.width()) + &tick.label);
        }
    }
    writeln!(out, "{}└{}\n{labels}", " ".repeat(indent - 1), String::from_iter(edge))?;
    let title = printable(&ruler.title);
    writeln!(out, "{}{title}", " ".repeat(indent + width.saturating_sub(title.width()) / 2))
}

fn write_legend(legend: &Legend, colour: bool, out: &mut dyn Write) -> io::Result<()> {
    let swatch =
        |rgb| if colour { ('█', ansi(rgb).on_default()) } else { (grey(rgb), Style::new()) };
    let plain = |text: String| text.chars().map(|c| (c, Style::new())).collect::<TerminalLine>();
    let mut line = TerminalLine::new();
    for (rgb, name) in &legend.swatches {
        line.push(swatch(*rgb));
        line.extend(plain(format!(" {name}  ")));
    }
    if let Some(scale) = &legend.scale {
        line.extend(plain(format!("{} ", scale.ruler.label(0))));
        line.extend((0..14).map(|step| swatch(scale.colour(f64::from(step) / 13.0))));
        line.extend(plain(format!(
            " {} {}",
            scale.ruler.label(scale.ruler.last),
            scale.ruler.title
        )));
    }
    write_line(&line, out)
}

/// The nearest colour in the cube that every colour terminal has.
fn ansi(rgb: Rgb) -> Ansi256Color {
    let [red, green, blue] = rgb.map(|level| match level {
        0..48 => 0,
        48..115 => 1,
        _ => (level - 35) / 40,
    });
    Ansi256Color(16 + 36 * red + 6 * green + blue)
}

fn grey(rgb: Rgb) -> char {
    let distance = |&shade: &usize| {
        let along = shade as f64 / (GREYS.len() - 1) as f64;
        (1000.0 * (lightness(ramp(along)) - lightness(rgb))).abs() as u32
    };
    let nearest = (0..GREYS.len()).min_by_key(distance).unwrap_or(0);
    if rgb == ZERO { GREY_ZERO } else { GREYS[nearest].into() }
}

fn half_blocks(image: &Image, size: (usize, usize)) -> Vec<TerminalLine> {
    let at = |x, y| (y < size.1).then(|| image.sample(x, y, size)).flatten().map(ansi);
    let block = |x, y| match (at(x, y), at(x, y + 1)) {
        (Some(top), Some(bottom)) => ('▀', top.on(bottom)),
        (Some(top), None) => ('▀', top.on_default()),
        (None, Some(bottom)) => ('▄', bottom.on_default()),
        (None, None) => (' ', Style::new()),
    };
    (0..size.1).step_by(2).map(|y| (0..size.0).map(|x| block(x, y)).collect()).collect()
}

fn greys(image: &Image, size: (usize, usize)) -> Vec<TerminalLine> {
    let at = |x, y| (image.sample(x / 2, y, size).map_or(' ', grey), Style::new());
    (0..size.1).map(|y| (0..2 * size.0).map(|x| at(x, y)).collect()).collect()
}

/// Marks as single pixels, or as bars of a width.
fn points(marks: &[Mark], bar_width: Option<f64>, (width, height): (usize, usize)) -> Image {
    let mut pixels = vec![None; width * height];
    let column = |x: f64| ((x * width as f64) as usize).min(width - 1);
    let (reach, depth) = bar_width.map_or((0.0, 1), |width| (0.35 * width, height));
    for mark in marks {
        let top = (((1.0 - mark.y) * height as f64) as usize).min(height - 1);
        for line in pixels.chunks_mut(width).skip(top).take(depth) {
            line[column(mark.x - reach)..=column(mark.x + reach)].fill(Some(mark.colour));
        }
    }
    Image { width, height, pixels }
}

fn braille(image: &Image, colour: bool) -> Vec<TerminalLine> {
    let character = |x: usize, y: usize| {
        let (mut bits, mut shade) = (0, POINT);
        for (down, right) in itertools::iproduct!(0..4, 0..2) {
            let pixel = image.pixels[(y + down) * image.width + x + right];
            bits |= pixel.map_or(0, |_| BRAILLE[down][right]);
            shade = if pixel == Some(ZERO) { ZERO } else { shade };
        }
        match char::from_u32(0x2800 + bits).filter(|_| bits > 0) {
            Some(c) if colour => (c, ansi(shade).on_default()),
            c => (c.unwrap_or(' '), Style::new()),
        }
    };
    let line = |y| (0..image.width).step_by(2).map(|x| character(x, y)).collect();
    (0..image.height).step_by(4).map(line).collect()
}
