//! Glyphs, from a font that is built in.

use std::collections::BTreeMap;
use std::sync::{LazyLock, Mutex, PoisonError};

use ab_glyph::{Font, FontArc, FontVec, GlyphId};

use crate::ordering::order_by;
static BUILT_IN: LazyLock<FontArc> = LazyLock::new(|| {
    FontArc::try_from_slice(include_bytes!("sans.ttf")).expect("the built-in font is sound")
});

/// The height of a digit, as a share of the font's size.
pub(super) const DIGIT_HEIGHT: f32 = 0.73;

pub(super) fn is_built_in(c: char) -> bool {
    BUILT_IN.glyph_id(c).0 != 0
}

pub(super) fn built_in(c: char) -> (FontArc, GlyphId) {
    (BUILT_IN.clone(), BUILT_IN.glyph_id(c))
}

/// The glyph from the built-in font, else from any font on the machine, else an empty box.
pub(super) fn glyph(c: char) -> (FontArc, GlyphId) {
    static BORROWED: Mutex<BTreeMap<char, Option<FontArc>>> = Mutex::new(BTreeMap::new());
    if is_built_in(c) {
        return built_in(c);
    }
    let mut borrowed = BORROWED.lock().unwrap_or_else(PoisonError::into_inner);
    let font = borrowed.get(&c).cloned().unwrap_or_else(|| {
        let loaded = borrowed.values().flatten().find(|font| has(*font, c));
        loaded.cloned().or_else(|| installed_font_with(c))
    });
    borrowed.insert(c, font.clone());
    font.map_or_else(|| built_in(c), |font| (font.clone(), font.glyph_id(c)))
}

/// Whether [`glyph`] gives the empty box.
pub(super) fn is_missing(c: char) -> bool {
    glyph(c).1.0 == 0
}

fn has(font: &impl Font, c: char) -> bool {
    font.glyph_id(c).0 != 0 && font.outline(font.glyph_id(c)).is_some()
}

fn installed_font_with(c: char) -> Option<FontArc> {
    static INSTALLED: LazyLock<fontdb::Database> = LazyLock::new(crate::host::installed_fonts);
    let mut faces: Vec<_> = INSTALLED.faces().collect();
    order_by(&mut faces, |face| (face.style != fontdb::Style::Normal, face.weight.0.abs_diff(400)));
    faces.iter().find_map(|face| {
        INSTALLED.with_face_data(face.id, |data, index| {
            ab_glyph::FontRef::try_from_slice_and_index(data, index).ok().filter(|f| has(f, c))?;
            FontVec::try_from_vec_and_index(data.to_vec(), index).ok().map(FontArc::new)
        })?
    })
}

pub(super) fn units_per_em(font: &FontArc) -> f32 {
    font.units_per_em().unwrap_or(1000.0)
}

/// How far a character moves the pen, in ems. The layout never depends on the machine's fonts.
pub(super) fn advance(c: char) -> f32 {
    match unicode_width::UnicodeWidthChar::width(c) {
        _ if is_built_in(c) => {
            BUILT_IN.h_advance_unscaled(BUILT_IN.glyph_id(c)) / units_per_em(&BUILT_IN)
        }
        Some(0) => 0.0,
        Some(2) => 1.0,
        _ => 0.7,
    }
}

/// The width of a text, in ems.
pub(super) fn width(text: &str) -> f32 {
    text.chars().map(advance).sum()
}
