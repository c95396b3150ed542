//! A figure laid out as shapes, which PNG and SVG both draw.

use super::figure::{Figure, Image, Mark, PlotMarks};
use super::font::{self, DIGIT_HEIGHT};
use super::palette::{INK, Legend, PAPER, Rgb, ZERO, lightness};
use super::ruler::{Ruler, Tick, shortened};

const SOFT_INK: Rgb = [0x5b, 0x61, 0x69];
const FRAME: Rgb = [0x9a, 0xa0, 0xa6];
const GRID: Rgb = [0xec, 0xee, 0xf0];
/// The size of the type, as a share of the size that was asked for.
const TYPE_SIZE: f32 = 1.0 / 48.0;
const LONGEST_TITLE: usize = 80;

pub(super) struct Drawing {
    pub title: String,
    pub width: usize,
    pub height: usize,
    /// From the back to the front.
    pub shapes: Vec<Primitive>,
    /// The size of the type, which is the unit of the layout.
    em: f32,
}

pub(super) enum Primitive {
    Fill(Area, Rgb),
    Image(Area, Image),
    Dot { x: f32, y: f32, radius: f32, colour: Rgb },
    Label(Label),
}

/// A rectangle, in pixels from the top left corner.
#[derive(Clone, Copy)]
pub(super) struct Area {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Area {
    /// The nearest rectangle of whole pixels, which has sharp edges.
    fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        let extent = |from: f32, length: f32| ((from + length).round() - from.round()).max(1.0);
        Self { x: x.round(), y: y.round(), width: extent(x, width), height: extent(y, height) }
    }

    fn x_at(self, along: f64) -> f32 {
        self.x + along as f32 * self.width
    }

    fn y_at(self, along: f64) -> f32 {
        self.y + (1.0 - along as f32) * self.height
    }
}

/// A line of text whose baseline starts at `(x, y)`.
pub(super) struct Label {
    pub text: String,
    pub x: f32,
    pub y: f32,
    pub size: f32,
    pub colour: Rgb,
    /// Whether it reads upwards.
    pub turned: bool,
}

/// How to set a text at a point.
#[derive(Clone, Copy)]
struct Pen {
    size: f32,
    colour: Rgb,
    /// The share of the text that comes before the point.
    anchor: f32,
    turned: bool,
}

impl Drawing {
    pub fn new(figure: Figure, size: usize) -> Self {
        let em = (size as f32 * TYPE_SIZE).max(10.0).round();
        let title = shortened(&figure.title, LONGEST_TITLE);
        let mut scene = Self { title, width: 0, height: 0, shapes: Vec::new(), em };
        let (width, height) = (figure.size.0 as f32, figure.size.1 as f32);
        let small = scene.pen(if figure.across > 2 { 0.7 } else { 0.85 }, SOFT_INK, 0.0);

        let turned = figure.x.labels.is_some() && figure.x.label_length() > 3;
        let pitch = if turned { 1.3 } else { 0.65 * figure.x.label_length() as f32 + 1.5 };
        let x_ticks = ticks(&figure.x, width / (pitch * small.size));
        let y_ticks = ticks(&figure.y, height / (1.5 * small.size));
        let widest = |ticks: &[Tick]| small.size * widest(ticks.iter().map(|tick| &tick.label));
        let left = (3.0 * em + widest(&y_ticks)).round();
        let below = 0.8 * em + if turned { widest(&x_ticks) } else { small.size };

        let captioned = figure.panels.iter().any(|panel| !panel.caption.is_empty());
        let caption_height = if captioned { 1.5 * em } else { 0.0 };
        let (across, count) = (figure.across, figure.panels.len());
        let (top, gap) = (4.2 * em, 1.4 * em);
        let step = ((width + gap).round(), (height + caption_height + 0.6 * gap).round());
        let area_of = |panel: usize| {
            let (column, row) = ((panel % across) as f32, (panel / across) as f32);
            Area::new(left + column * step.0, top + caption_height + row * step.1, width, height)
        };
        for (index, panel) in figure.panels.into_iter().enumerate() {
            let area = area_of(index);
            let caption = shortened(&panel.caption, (width / (0.55 * small.size)) as usize);
            scene.text(&caption, area.x, area.y - 0.7 * em, Pen { colour: INK, ..small });
            if !matches!(panel.marks, PlotMarks::Cells(..)) {
                y_ticks.iter().for_each(|t| scene.rule(area.x, area.y_at(t.at), width, 0.0, GRID));
            }
            scene.marks(panel.marks, area, (&figure.x, &figure.y));
            scene.frame(area);
            scene.y_axis(area, &y_ticks, (index % across == 0).then_some(small));
            let labelled = index + across >= count;
            scene.x_axis(area, &x_ticks, labelled.then_some(Pen { turned, ..small }));
        }

        let (first, right) = (area_of(0), area_of(across - 1).x + width);
        let bottom = area_of(count - 1).y + height;
        let name = scene.pen(1.0, INK, 0.5);
        let y_title = shortened(&figure.y.title, LONGEST_TITLE);
        let reach = 0.5 * em * font::width(&y_title);
        let y_middle = ((first.y + bottom) / 2.0).max(reach + top - em);
        let x_title = shortened(&figure.x.title, LONGEST_TITLE);
        scene.text(&x_title, (left + right) / 2.0, bottom + below + em, name);
        scene.text(&y_title, 1.4 * em, y_middle, Pen { turned: true, ..name });
        scene.text(&scene.title.clone(), left, 1.5 * em, scene.pen(1.3, INK, 0.0));
        scene.text(&figure.remarks.join("; "), left, 3.0 * em, scene.pen(0.85, SOFT_INK, 0.0));
        scene.legend(&figure.legend, right + 1.6 * em, first.y, bottom - first.y);
        scene.reach(right, bottom);
        scene
    }

    fn pen(&self, ems: f32, colour: Rgb, anchor: f32) -> Pen {
        Pen { size: ems * self.em, colour, anchor, turned: false }
    }

    /// Grows the scene to hold a point, with a margin.
    fn reach(&mut self, x: f32, y: f32) {
        self.width = self.width.max((x + self.em) as usize);
        self.height = self.height.max((y + 0.8 * self.em) as usize);
    }

    /// Sets a text whose middle line passes through `(x, y)`.
    fn text(&mut self, text: &str, x: f32, y: f32, Pen { size, colour, anchor, turned }: Pen) {
        let (length, drop) = (size * font::width(text), size * DIGIT_HEIGHT / 2.0);
        let (x, y) = match turned {
            true => (x + drop, y + anchor * length),
            false => (x - anchor * length, y + drop),
        };
        if !text.is_empty() {
            self.reach(if turned { x } else { x + length }, y);
            let (text, x, y) = (text.into(), x.round(), y.round());
            self.shapes.push(Primitive::Label(Label { text, x, y, size, colour, turned }));
        }
    }

    fn fill(&mut self, area: Area, colour: Rgb) {
        self.shapes.push(Primitive::Fill(area, colour));
    }

    fn line_width(&self) -> f32 {
        (self.em / 16.0).round().max(1.0)
    }

    /// A thin line from `(x, y)` to the right or down.
    fn rule(&mut self, x: f32, y: f32, width: f32, height: f32, colour: Rgb) {
        let thick = self.line_width();
        let area = Area::new(x - thick / 2.0, y - thick / 2.0, width + thick, height + thick);
        self.fill(area, colour);
    }

    /// A line just outside an area, so that it hides no cell.
    fn frame(&mut self, area: Area) {
        let half = self.line_width() / 2.0;
        let (x, y) = (area.x - half, area.y - half);
        let (width, height) = (area.width + 2.0 * half, area.height + 2.0 * half);
        for side in [0.0, 1.0] {
            self.rule(x, y + side * height, width, 0.0, FRAME);
            self.rule(x + side * width, y, 0.0, height, FRAME);
        }
    }

    fn x_axis(&mut self, area: Area, ticks: &[Tick], pen: Option<Pen>) {
        let (em, bottom) = (self.em, area.y + area.height + self.line_width());
        for tick in ticks {
            let x = area.x_at(tick.at);
            self.rule(x, bottom, 0.0, 0.25 * em, FRAME);
            if let Some(pen) = pen {
                let (below, anchor) = if pen.turned { (0.6, 1.0) } else { (0.95, 0.5) };
                self.text(&tick.label, x, bottom + below * em, Pen { anchor, ..pen });
            }
        }
    }

    fn y_axis(&mut self, area: Area, ticks: &[Tick], pen: Option<Pen>) {
        let (em, left) = (self.em, area.x - self.line_width());
        for tick in ticks {
            let y = area.y_at(tick.at);
            self.rule(left - 0.25 * em, y, 0.25 * em, 0.0, FRAME);
            if let Some(pen) = pen {
                self.text(&tick.label, left - 0.5 * em, y, Pen { anchor: 1.0, ..pen });
            }
        }
    }

    fn marks(&mut self, marks: PlotMarks, area: Area, (x, y): (&Ruler, &Ruler)) {
        let slot = (area.width / x.span as f32, area.height / y.span as f32);
        match marks {
            PlotMarks::Cloud(image) => self.shapes.push(Primitive::Image(area, image)),
            PlotMarks::Cells(image, entries) => {
                self.shapes.push(Primitive::Image(area, image));
                self.entries(&entries, area, slot);
            }
            PlotMarks::Dots(dots) => {
                let radius = (0.8 * slot.0).clamp(0.11 * self.em, 0.28 * self.em);
                self.shapes.extend(dots.iter().map(|dot| Primitive::Dot {
                    x: area.x_at(dot.x),
                    y: area.y_at(dot.y),
                    radius,
                    colour: dot.colour,
                }));
            }
            PlotMarks::Bars(bars, share) => {
                let room = share as f32 * area.width;
                let (width, floor) = (if room > 5.0 { 0.8 * room } else { room }, y.place(0));
                for bar in bars {
                    let height = (area.y_at(floor) - area.y_at(bar.y)).max(self.line_width());
                    let (left, top) = (area.x_at(bar.x) - width / 2.0, area.y_at(floor) - height);
                    self.fill(Area::new(left, top, width, height), bar.colour);
                }
            }
        }
    }

    /// Writes each cell's entry in it, if they all fit at a size that can be read.
    fn entries(&mut self, entries: &[Mark<String>], area: Area, cell: (f32, f32)) {
        let longest = widest(entries.iter().map(|entry| &entry.content));
        let size = (0.8 * cell.0 / longest).min(0.65 * cell.1).min(self.em);
        if size < 0.5 * self.em || cell.0 < 0.9 * self.em {
            return;
        }
        for entry in entries {
            let dark = entry.colour == ZERO || lightness(entry.colour) < 0.5;
            let colour = if dark { PAPER } else { INK };
            let pen = Pen { size, colour, anchor: 0.5, turned: false };
            self.text(&entry.content, area.x_at(entry.x), area.y_at(entry.y), pen);
        }
    }

    fn legend(&mut self, legend: &Legend, x: f32, mut y: f32, room: f32) {
        let (em, top) = (self.em, y);
        let (heading, label) = (self.pen(0.9, INK, 0.0), self.pen(0.85, SOFT_INK, 0.0));
        if !legend.title.is_empty() {
            self.text(&legend.title, x, y + 0.4 * em, heading);
            y += 1.4 * em;
        }
        for (colour, name) in &legend.swatches {
            self.fill(Area::new(x, y, 0.9 * em, 0.9 * em), *colour);
            self.text(name, x + 1.4 * em, y + 0.45 * em, label);
            y += 1.25 * em;
        }
        let Some(scale) = &legend.scale else { return };
        y += 0.5 * em;
        if !scale.ruler.title.is_empty() {
            self.text(&scale.ruler.title, x, y + 0.6 * em, heading);
            y += 1.6 * em;
        }
        let bar = Area::new(x, y, 0.9 * em, (top + room - y).clamp(6.0 * em, 16.0 * em));
        let height = bar.height as usize;
        let shade = |row| Some(scale.colour((row as f64 + 0.5) / height as f64));
        let pixels = (0..height).rev().map(shade).collect();
        self.shapes.push(Primitive::Image(bar, Image { width: 1, height, pixels }));
        for tick in ticks(&scale.ruler, bar.height / (1.8 * em)) {
            self.rule(x + bar.width, bar.y_at(tick.at), 0.2 * em, 0.0, FRAME);
            self.text(&tick.label, x + 1.4 * em, bar.y_at(tick.at), label);
        }
        self.reach(x, bar.y + bar.height);
    }
}

/// Every slot's tick if there is room, since a name cannot be told from its neighbours'; else few.
fn ticks(ruler: &Ruler, room: f32) -> Vec<Tick> {
    let most = if ruler.labels.is_some() || ruler.last < 24 { room } else { room.min(11.0) };
    ruler.ticks((most as usize).max(2))
}

fn widest<'a>(texts: impl Iterator<Item = &'a String>) -> f32 {
    texts.map(|text| font::width(text)).fold(0.0, f32::max)
}
