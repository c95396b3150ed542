//! Colours that colour-blind readers can tell apart: orange for zeros, against blues.

use itertools::Itertools;

use super::Plot;
use super::ruler::{Ruler, grouped};
use crate::error::Result;
use crate::game::Outcome;
use crate::table::{Entry, Quantity};

pub(super) type Rgb = [u8; 3];

pub(super) const ZERO: Rgb = [0xe8, 0x59, 0x0c];
/// Zeros where there are so many that full orange would drown the other colours.
const SOFT_ZERO: Rgb = [0xff, 0xd2, 0xa8];
pub(super) const BLUE: Rgb = [0x1f, 0x5f, 0xa8];
/// Draws, and entries that have no place on a scale.
pub(super) const OTHER: Rgb = [0x55, 0x55, 0x55];
/// Wins, where only the losses matter.
pub(super) const PALE: Rgb = [0xe4, 0xed, 0xf5];
pub(super) const INK: Rgb = [0x1c, 0x1e, 0x21];
pub(super) const PAPER: Rgb = [0xff; 3];

/// It only ever gets darker, so that it also reads in grey.
pub(super) const RAMP: [Rgb; 6] = [
    [0xe6, 0xf4, 0xea],
    [0x9f, 0xda, 0xc8],
    [0x4c, 0xb2, 0xc6],
    [0x24, 0x7b, 0xb8],
    [0x25, 0x41, 0x97],
    [0x0b, 0x16, 0x45],
];

/// For a few values whose order matters less than telling them apart. Most are from Paul Tol's
/// "muted" scheme.
const DISTINCT: [Rgb; 9] = [
    [0xe4, 0xed, 0xf5],
    [0x88, 0xcc, 0xee],
    [0x33, 0x22, 0x88],
    [0xdd, 0xcc, 0x77],
    [0x44, 0xaa, 0x99],
    [0x88, 0x22, 0x55],
    [0x11, 0x77, 0x33],
    [0xc2, 0x9b, 0xd6],
    [0x22, 0x22, 0x22],
];

/// The most values that each get their own line in a legend.
pub(super) const MOST_SWATCHES: usize = 16;
const SHADES: usize = 128;

/// The colour that lies this far along the ramp, from 0 to 1.
pub(super) fn ramp(along: f64) -> Rgb {
    let at = along.clamp(0.0, 1.0) * (RAMP.len() - 1) as f64;
    let stop = (at as usize).min(RAMP.len() - 2);
    std::array::from_fn(|channel| {
        let (from, to) = (f64::from(RAMP[stop][channel]), f64::from(RAMP[stop + 1][channel]));
        (from + (to - from) * (at - stop as f64)).round() as u8
    })
}

/// From 0 for black to 1 for white.
pub(super) fn lightness([red, green, blue]: Rgb) -> f32 {
    (0.299 * f32::from(red) + 0.587 * f32::from(green) + 0.114 * f32::from(blue)) / 255.0
}

pub(super) fn hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// What the colours of a figure mean.
#[derive(Default)]
pub(super) struct Legend {
    pub title: String,
    pub swatches: Vec<(Rgb, String)>,
    pub scale: Option<Scale>,
}

/// A stretch of the ramp, from `start` to its end, with a ruler beside it.
pub(super) struct Scale {
    pub start: f64,
    pub ruler: Ruler,
}

impl Scale {
    pub fn colour(&self, along: f64) -> Rgb {
        ramp(self.start + (1.0 - self.start) * along)
    }
}

/// What a zero is called in a table of this quantity.
pub(super) fn zero_label(quantity: Quantity) -> &'static str {
    match quantity {
        Quantity::Outcome => "P (losing)",
        Quantity::Sg | Quantity::WinningMoves => "0 (losing)",
        _ => "0",
    }
}

/// The colour of each entry of a table.
pub(super) struct Palette {
    zero: Rgb,
    shading: Shading,
    pub legend: Legend,
}

/// What the colours should bring out.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// Where the values are high and low.
    Shapes,
    /// Which values are equal: a few get unrelated colours.
    Repeats,
    /// Their order, by lightness alone.
    Grey,
}

enum Shading {
    /// Losses against all else.
    Losses,
    /// A colour for each number, in ascending order.
    Listed(Vec<(i64, Rgb)>),
    /// The shades of the ramp, from the number `low` on.
    Graded { low: i64, per_number: f64, shades: Vec<Rgb> },
}

impl Palette {
    pub fn losses() -> Self {
        let swatches = vec![(ZERO, "losing".into()), (PALE, "not losing".into())];
        Self {
            zero: ZERO,
            shading: Shading::Losses,
            legend: Legend { swatches, ..Legend::default() },
        }
    }

    pub fn new(plot: &Plot, purpose: Purpose) -> Result<Self> {
        let table = plot.table;
        let (quantity, survey) = (table.quantity(), EntryCensus::of(plot)?);
        let mut legend = Legend { title: quantity.name().into(), ..Legend::default() };
        let count = survey.few.len();
        let crowded = count > 2 && survey.zeros > 1000 && survey.zeros > table.len() / 8;
        let zero = if crowded && purpose == Purpose::Shapes { SOFT_ZERO } else { ZERO };
        if survey.zeros > 0 {
            legend.swatches.push((zero, zero_label(quantity).into()));
        }
        let shading = if quantity == Quantity::Outcome {
            legend.swatches.push((PALE, "N (winning)".into()));
            Shading::Listed(Vec::new())
        } else if count <= MOST_SWATCHES {
            let colour = |rank: usize| match count {
                _ if purpose == Purpose::Repeats && count <= DISTINCT.len() => DISTINCT[rank],
                ..=2 => ramp(0.7 * rank as f64),
                _ => ramp(rank as f64 / (count - 1) as f64),
            };
            let colours = survey.few.iter().copied().zip((0..count).map(colour)).collect_vec();
            legend.swatches.extend(colours.iter().map(|&(n, colour)| (colour, grouped(n))));
            Shading::Listed(colours)
        } else {
            let (low, high) = (survey.low, survey.high);
            legend.scale = Some(Scale { start: 0.0, ruler: Ruler::between("", low, high) });
            let shades = (0..=SHADES).map(|shade| ramp(shade as f64 / SHADES as f64)).collect();
            Shading::Graded { low, per_number: SHADES as f64 / high.abs_diff(low) as f64, shades }
        };
        legend.swatches.extend(survey.other.map(|name| (OTHER, name.into())));
        Ok(Self { zero, shading, legend })
    }

    #[inline]
    pub fn colour(&self, entry: &Entry) -> Rgb {
        match (&self.shading, entry) {
            _ if entry.is_zero() => self.zero,
            (Shading::Losses, _) | (_, Entry::Outcome(Outcome::Win)) => PALE,
            (Shading::Listed(colours), Entry::Number(number)) => {
                colours[colours.partition_point(|(listed, _)| listed < number)].1
            }
            (Shading::Graded { low, per_number, shades }, Entry::Number(number)) => {
                shades[(number.abs_diff(*low) as f64 * per_number + 0.5) as usize]
            }
            _ => OTHER,
        }
    }
}

/// What an entry with no place on a scale is called.
pub(super) fn other_label(entry: &Entry) -> &'static str {
    match entry {
        Entry::Outcome(_) => "D (draw)",
        Entry::Huge(_) => "beyond 64 bits",
        _ => "infinite",
    }
}

/// Which entries a table has.
struct EntryCensus {
    zeros: usize,
    /// The range of the other numbers, and the first of them to be met, in ascending order.
    low: i64,
    high: i64,
    few: Vec<i64>,
    other: Option<&'static str>,
}

impl EntryCensus {
    fn of(plot: &Plot) -> Result<Self> {
        let mut survey =
            Self { zeros: 0, low: i64::MAX, high: i64::MIN, few: Vec::new(), other: None };
        plot.each_entry(|entry| match entry {
            _ if entry.is_zero() => survey.zeros += 1,
            Entry::Number(number) => {
                (survey.low, survey.high) = (survey.low.min(number), survey.high.max(number));
                if survey.few.len() <= MOST_SWATCHES
                    && let Err(place) = survey.few.binary_search(&number)
                {
                    survey.few.insert(place, number);
                }
            }
            Entry::Outcome(Outcome::Win) => {}
            other => survey.other = Some(other_label(&other)),
        })?;
        Ok(survey)
    }
}
