//! A scene as SVG. Letters are outlines, so that it looks the same wherever it is opened.

use std::collections::BTreeSet;
use std::io::{self, Write};

use ab_glyph::{Font, OutlineCurve, Point};
use base64::prelude::{BASE64_STANDARD, Engine};

use super::palette::hex;
use super::scene::{Area, Drawing, Label, Primitive};
use super::{font, png};
use crate::error::Result;

/// Text that stays text inside an element or a quoted attribute, in SVG and HTML.
pub(super) fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

pub(super) fn write(scene: &Drawing, out: &mut dyn Write) -> Result<()> {
    let Drawing { width, height, .. } = scene;
    // Two of the scene's pixels make one of a screen's, which keeps the type at a usual size.
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" viewBox="0 0 {width} {height}" width="{}" height="{}" role="img">"#,
        *width as f32 / 2.0,
        *height as f32 / 2.0,
    )?;
    writeln!(out, "<title>{}</title>", escaped(&scene.title))?;
    writeln!(out, r##"<rect width="{width}" height="{height}" fill="#fff"/>"##)?;
    let mut letters = BTreeSet::new();
    for shape in &scene.shapes {
        match shape {
            Primitive::Fill(area, colour) => {
                writeln!(out, r#"<rect {} fill="{}"/>"#, placed(area), hex(*colour))?;
            }
            Primitive::Image(area, image) => writeln!(
                out,
                r#"<image {} preserveAspectRatio="none" image-rendering="optimizeSpeed" style="image-rendering:pixelated" xlink:href="data:image/png;base64,{}"/>"#,
                placed(area),
                BASE64_STANDARD.encode(png::of_image(image)?),
            )?,
            Primitive::Dot { x, y, radius, colour } => {
                let fill = hex(*colour);
                writeln!(
                    out,
                    r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" fill="{fill}"/>"#
                )?;
            }
            Primitive::Label(text) => write_text(text, &mut letters, out)?,
        }
    }
    writeln!(out, "<defs>")?;
    for c in letters {
        writeln!(out, r#"<path id="g{:x}" d="{}"/>"#, c as u32, outline(c))?;
    }
    Ok(writeln!(out, "</defs>\n</svg>")?)
}

fn placed(Area { x, y, width, height }: &Area) -> String {
    format!(r#"x="{x}" y="{y}" width="{width}" height="{height}""#)
}

fn write_text(text: &Label, letters: &mut BTreeSet<char>, out: &mut dyn Write) -> io::Result<()> {
    let Label { x, y, size, .. } = text;
    let (words, fill) = (escaped(&text.text), hex(text.colour));
    let place = format!("translate({x} {y}){}", if text.turned { " rotate(-90)" } else { "" });
    if !text.text.chars().all(font::is_built_in) {
        // The reader's own fonts are the best hope for other scripts.
        let style = format!(r#"font-family="DejaVu Sans, sans-serif" font-size="{size:.1}""#);
        return writeln!(out, r#"<text transform="{place}" {style} fill="{fill}">{words}</text>"#);
    }
    let units = font::units_per_em(&font::built_in(' ').0);
    let scale = format!("scale({0:.5} -{0:.5})", size / units);
    write!(out, r#"<g aria-label="{words}" transform="{place} {scale}" fill="{fill}">"#)?;
    let mut pen = 0.0;
    for c in text.text.chars() {
        if !c.is_whitespace() {
            letters.insert(c);
            write!(out, r##"<use xlink:href="#g{:x}" x="{pen:.0}"/>"##, c as u32)?;
        }
        pen += units * font::advance(c);
    }
    writeln!(out, "</g>")
}

/// The path of a built-in glyph, in the font's units.
fn outline(c: char) -> String {
    let (font, id) = font::built_in(c);
    let spot = |point: &Point| format!("{} {}", point.x, point.y);
    let (mut path, mut pen) = (String::new(), None);
    for curve in font.outline(id).map(|outline| outline.curves).unwrap_or_default() {
        let (command, points) = match curve {
            OutlineCurve::Line(a, b) => ('L', vec![a, b]),
            OutlineCurve::Quad(a, b, c) => ('Q', vec![a, b, c]),
            OutlineCurve::Cubic(a, b, c, d) => ('C', vec![a, b, c, d]),
        };
        if pen != Some(points[0]) {
            path += &format!("M{}", spot(&points[0]));
        }
        path += &format!("{command}{}", points[1..].iter().map(spot).collect::<Vec<_>>().join(" "));
        pen = points.last().copied();
    }
    path
}
