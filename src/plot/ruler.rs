//! An axis of a picture: a row of equal slots, and the labels that go beside them.

use num_integer::Integer;
use unicode_width::UnicodeWidthChar;

use crate::table::Table;
use crate::table::ticks::Ticks;
use crate::text::printable;

/// The most columns that a structured value's label takes.
const LONGEST_LABEL: usize = 22;

#[derive(Clone, Debug)]
pub(super) struct Ruler {
    pub title: String,
    /// The coordinate of the first slot, and the step to each next one.
    pub low: i128,
    pub step: u64,
    /// The number of the last slot.
    pub last: u64,
    /// The slots' labels, unless they stand for their coordinates.
    pub labels: Option<Vec<String>>,
    /// How many slots the panel spans, which rounding to whole pixels can make a few too many.
    pub span: f64,
    /// Whether it runs down the page, like the rows of a table.
    pub downward: bool,
}

/// A label, and how far along the panel it stands, from 0 at the left or the bottom to 1.
pub(super) struct Tick {
    pub at: f64,
    pub label: String,
}

impl Ruler {
    pub fn numbers(title: impl Into<String>, low: i128, step: u64, last: u64) -> Self {
        let span = last as f64 + 1.0;
        Self { title: title.into(), low, step, last, labels: None, span, downward: false }
    }

    pub fn between(title: impl Into<String>, low: i64, high: i64) -> Self {
        Self::numbers(title, low.into(), 1, high.abs_diff(low))
    }

    pub fn labelled(title: impl Into<String>, labels: Vec<String>) -> Self {
        let last = labels.len().saturating_sub(1) as u64;
        Self { labels: Some(labels), ..Self::numbers(title, 0, 1, last) }
    }

    /// A ruler with a slot for each coordinate of a table's axis, in true proportion.
    pub fn of_axis(table: &Table, index: usize) -> Self {
        let (axis, ticks) = (&table.axes()[index], Ticks::of_axis(table, index));
        if !axis.is_numeric() {
            return Self::labelled(axis.name(), ticks.iter().map(|at| axis.label(at)).collect());
        }
        let (low, high) = ticks.bounds();
        let steps = ticks.iter().try_fold(0, |step: u64, at| match step.gcd(&at.abs_diff(low)) {
            1 => None,
            step => Some(step),
        });
        let step = steps.unwrap_or(1).max(1);
        Self::numbers(axis.name(), low.into(), step, high.abs_diff(low) / step)
    }

    pub fn slots(&self) -> f64 {
        self.last as f64 + 1.0
    }

    #[inline]
    pub fn slot(&self, coordinate: i64) -> u64 {
        let offset = coordinate.wrapping_sub(self.low as i64) as u64;
        if self.step == 1 { offset } else { offset / self.step }
    }

    /// How far along the panel the middle of a slot stands.
    pub fn place(&self, slot: u64) -> f64 {
        let along = (slot as f64 + 0.5) / self.span;
        if self.downward { 1.0 - along } else { along }
    }

    pub fn label(&self, slot: u64) -> String {
        match &self.labels {
            Some(labels) => shortened(&labels[slot as usize], LONGEST_LABEL),
            None => grouped(self.low + i128::from(slot) * i128::from(self.step)),
        }
    }

    /// About as many characters as the longest label has.
    pub fn label_length(&self) -> usize {
        let length = |slot| unicode_width::UnicodeWidthStr::width(self.label(slot).as_str());
        match self.labels {
            Some(_) => (0..=self.last).map(length).max().unwrap_or(1),
            None => length(0).max(length(self.last)),
        }
    }

    /// At most `most` ticks, at round numbers where there are any.
    pub fn ticks(&self, most: usize) -> Vec<Tick> {
        let powers = (0..21).map(|exponent| 10i128.pow(exponent));
        let mut strides = powers.flat_map(|power| [power, 2 * power, 5 * power]);
        let (last, step) = (i128::from(self.last), i128::from(self.step));
        let stride = strides.find(|stride| last / stride < most.max(1) as i128).unwrap_or(1);
        let round = if self.low % step == 0 { (-self.low / step).rem_euclid(stride) } else { 0 };
        let slots = (if round <= last { round } else { 0 }..=last).step_by(stride as usize);
        let tick = |slot| Tick { at: self.place(slot), label: self.label(slot) };
        slots.map(|slot| tick(slot as u64)).collect()
    }
}

/// A number with its thousands set off, if it has more than four digits.
pub(super) fn grouped(number: impl Into<i128>) -> String {
    let number = number.into();
    let mut text = number.to_string();
    if number.abs() >= 10_000 {
        let first_digit = usize::from(number < 0);
        for at in (first_digit + 1..text.len() - 2).rev().step_by(3) {
            text.insert(at, ',');
        }
    }
    text
}

/// The text, safe to show, in at most `most` columns.
pub(super) fn shortened(text: &str, most: usize) -> String {
    let (mut shown, mut used) = (String::new(), 0);
    for c in printable(text).chars() {
        used += c.width().unwrap_or(1).max(1);
        if used > most {
            shown.pop();
            return shown + "…";
        }
        shown.push(c);
    }
    shown
}
