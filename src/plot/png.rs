//! A scene as pixels.

use std::io::{self, Write};

use ab_glyph::Font;
use itertools::Itertools;
use png::{BitDepth, ColorType, Compression, Encoder, Filter};

use super::figure::Image;
use super::font;
use super::palette::{PAPER, Rgb};
use super::scene::{Area, Drawing, Label, Primitive};
use crate::budget::Budget;
use crate::error::Result;

pub(super) fn write(scene: &Drawing, budget: &Budget, out: &mut dyn Write) -> Result<()> {
    let (width, height) = (scene.width, scene.height);
    let _memory = budget.reserve((width * height * size_of::<Rgb>()) as u64)?;
    let mut canvas = Canvas { width, height, pixels: vec![PAPER; width * height] };
    for shape in &scene.shapes {
        budget.check()?;
        match shape {
            Primitive::Fill(area, colour) => canvas.fill(*area, |_, _, _| Some(*colour)),
            Primitive::Image(area, image) => {
                canvas.fill(*area, |x, y, size| image.sample(x, y, size))
            }
            &Primitive::Dot { x, y, radius, colour } => canvas.dot(x, y, radius, colour),
            Primitive::Label(text) => canvas.text(text),
        }
    }
    Ok(encode(out, (width, height), ColorType::Rgb, canvas.pixels.as_flattened())?)
}

/// Says which letters are drawn as boxes, if any are.
pub(super) fn note_on_fonts(scene: &Drawing) -> Option<String> {
    const MOST_SHOWN: usize = 12;
    let texts = scene.shapes.iter().filter_map(|shape| match shape {
        Primitive::Label(text) => Some(text.text.chars()),
        _ => None,
    });
    let missing = texts.flatten().unique().filter(|&c| font::is_missing(c));
    let shown: String = missing.take(MOST_SHOWN).collect();
    (!shown.is_empty()).then(|| {
        format!("the picture shows boxes for `{shown}`, which no font here has: install one, or write an .svg")
    })
}

/// An image alone, with its empty pixels transparent.
pub(super) fn of_image(image: &Image) -> io::Result<Vec<u8>> {
    let opaque = |[red, green, blue]: Rgb| [red, green, blue, u8::MAX];
    let pixels: Vec<_> = image.pixels.iter().map(|pixel| pixel.map_or([0; 4], opaque)).collect();
    let mut bytes = Vec::new();
    encode(&mut bytes, (image.width, image.height), ColorType::Rgba, pixels.as_flattened())?;
    Ok(bytes)
}

fn encode(
    out: &mut dyn Write,
    size: (usize, usize),
    kind: ColorType,
    data: &[u8],
) -> io::Result<()> {
    let mut encoder = Encoder::new(out, size.0 as u32, size.1 as u32);
    encoder.set_color(kind);
    encoder.set_depth(BitDepth::Eight);
    encoder.set_compression(Compression::Balanced);
    // The pictures have few colours, whose repeats a filter would only hide.
    encoder.set_filter(Filter::NoFilter);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(data)?;
    Ok(writer.finish()?)
}

struct Canvas {
    width: usize,
    height: usize,
    pixels: Vec<Rgb>,
}

impl Canvas {
    fn pixel(&mut self, x: i64, y: i64) -> Option<&mut Rgb> {
        let inside = (0..self.width as i64).contains(&x) && (0..self.height as i64).contains(&y);
        inside.then(|| &mut self.pixels[y as usize * self.width + x as usize])
    }

    fn blend(&mut self, x: i64, y: i64, colour: Rgb, cover: f32) {
        for (old, new) in self.pixel(x, y).into_iter().flatten().zip(colour) {
            let change = (f32::from(new) - f32::from(*old)) * cover.clamp(0.0, 1.0);
            *old = (f32::from(*old) + change).round() as u8;
        }
    }

    fn fill(&mut self, area: Area, paint: impl Fn(usize, usize, (usize, usize)) -> Option<Rgb>) {
        let size = (area.width as usize, area.height as usize);
        for y in 0..size.1 {
            for x in 0..size.0 {
                let pixel = self.pixel(area.x as i64 + x as i64, area.y as i64 + y as i64);
                if let (Some(pixel), Some(colour)) = (pixel, paint(x, y, size)) {
                    *pixel = colour;
                }
            }
        }
    }

    fn dot(&mut self, x: f32, y: f32, radius: f32, colour: Rgb) {
        let around = |middle: f32| (middle - radius - 1.0) as i64..=(middle + radius + 1.0) as i64;
        for (row, column) in itertools::iproduct!(around(y), around(x)) {
            let distance = (column as f32 + 0.5 - x).hypot(row as f32 + 0.5 - y);
            self.blend(column, row, colour, radius + 0.5 - distance);
        }
    }

    fn text(&mut self, text: &Label) {
        let mut pen = 0.0;
        for c in text.text.chars() {
            let (font, id) = font::glyph(c);
            let scale = text.size * font.height_unscaled() / font::units_per_em(&font);
            if let Some(glyph) = font.outline_glyph(id.with_scale_and_position(scale, (pen, 0.0))) {
                let corner = glyph.px_bounds().min;
                glyph.draw(|x, y, cover| {
                    let along = corner.x as i64 + i64::from(x);
                    let down = corner.y as i64 + i64::from(y);
                    let (x, y) = if text.turned { (down, -along - 1) } else { (along, down) };
                    self.blend(text.x as i64 + x, text.y as i64 + y, text.colour, cover);
                });
            }
            pen += text.size * font::advance(c);
        }
    }
}
