//! Numbers as people and spreadsheets write them.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};

/// The character between the whole part of a number and its decimals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DecimalMark {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

/// The most characters in a number, and the largest exponent.
const LONGEST: usize = 400;

/// A number taken apart: `whole.decimals * 10^exponent / denominator`.
pub(super) struct Numeral<'a> {
    negative: bool,
    whole: &'a str,
    decimals: &'a str,
    exponent: i32,
    denominator: &'a str,
}

impl<'a> Numeral<'a> {
    /// Reads `-12`, `1,234.5`, `2.5e-3`, `1/3` or `50%`.
    pub fn parse(text: &'a str, mark: DecimalMark) -> Option<Self> {
        let (point, grouping) = match mark {
            DecimalMark::Point => ('.', ','),
            DecimalMark::Comma => (',', '.'),
        };
        if text.len() > LONGEST {
            return None;
        }
        let magnitude = text.strip_prefix(['-', '−']);
        let negative = magnitude.is_some();
        let text = magnitude.or(text.strip_prefix('+')).unwrap_or(text);
        let (text, shift) = text.strip_suffix('%').map_or((text, 0), |rest| (rest.trim_end(), -2));
        let (text, denominator) = text.split_once('/').unwrap_or((text, "1"));
        let (text, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let exponent = exponent.parse::<i32>().ok()?;
        let (whole, decimals) = text.split_once(point).unwrap_or((text, ""));
        // `1,` and `,5` are pieces of a list, while programs do print `1.` and `.5`.
        let cut_from_list = text.starts_with(',') || text.ends_with(',');
        let sound = !cut_from_list
            && (is_digits(whole) || is_grouped(whole, grouping))
            && is_digits(decimals)
            && whole.len() + decimals.len() > 0
            && exponent.unsigned_abs() as usize <= LONGEST
            && is_digits(denominator)
            && denominator.bytes().any(|digit| digit != b'0');
        sound.then(|| Self { negative, whole, decimals, exponent: exponent + shift, denominator })
    }

    pub fn value(&self) -> BigRational {
        let numerator = integer(self.whole.chars().chain(self.decimals.chars()));
        let numerator = if self.negative { -numerator } else { numerator };
        let denominator = integer(self.denominator.chars());
        let exponent = self.exponent - self.decimals.len() as i32;
        let power = BigInt::from(10).pow(exponent.unsigned_abs());
        if exponent < 0 {
            BigRational::new(numerator, denominator * power)
        } else {
            BigRational::new(numerator * power, denominator)
        }
    }
}

fn integer(text: impl Iterator<Item = char>) -> BigInt {
    text.filter_map(|c| c.to_digit(10)).fold(BigInt::zero(), |sum, digit| sum * 10u32 + digit)
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether this is like `12,345,678`.
fn is_grouped(text: &str, grouping: char) -> bool {
    let mut groups = text.split([grouping, '\u{a0}', '\u{202f}', '\'', '’']);
    let first = groups.next().unwrap_or_default();
    (1..=3).contains(&first.len())
        && is_digits(first)
        && !first.starts_with('0')
        && groups.all(|group| group.len() == 3 && is_digits(group))
}

/// Whether the text is a number under either decimal mark.
pub(super) fn is_number(text: &str) -> bool {
    let marks = [DecimalMark::Point, DecimalMark::Comma];
    marks.into_iter().any(|mark| Numeral::parse(text, mark).is_some())
}

/// Whether the text would be a number but for its length or its exponent.
pub(super) fn is_too_long(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit()) && text.parse::<f64>().is_ok() && !is_number(text)
}

/// The decimal mark that this text needs in order to be a number, if only one will do.
pub(super) fn needed_mark(text: &str) -> Option<DecimalMark> {
    if !text.contains(['.', ',']) {
        return None;
    }
    match (Numeral::parse(text, DecimalMark::Point), Numeral::parse(text, DecimalMark::Comma)) {
        (Some(_), None) => Some(DecimalMark::Point),
        (None, Some(_)) => Some(DecimalMark::Comma),
        _ => None,
    }
}

/// The value of `3.0`, `1e9` or `1.50e+02`. `1.000` may be a thousand, and `1.23457E+11` is
/// what a spreadsheet has rounded, so those have none.
pub(super) fn whole_number(text: &str) -> Option<i64> {
    let numeral = Numeral::parse(text, DecimalMark::Point)?;
    let decimals = numeral.decimals.len() as i32;
    let is_doubtful = (decimals == 3 && is_grouped(text.trim_start_matches('-'), '.'))
        || (3..numeral.exponent).contains(&decimals)
        || text.contains(['/', '%']);
    let value = numeral.value();
    value.numer().to_i64().filter(|_| value.is_integer() && !is_doubtful)
}

/// Whether this is like `12,345`.
pub(crate) fn has_thousands_commas(text: &str) -> bool {
    text.contains(',') && is_grouped(text.trim_start_matches('-'), ',')
}

/// Whether this is what a program or a spreadsheet writes where it has no number.
pub(super) fn is_failure(text: &str) -> bool {
    let failures = ["nan", "inf", "infinity", "n/a", "na", "null", "none"];
    let word = text.trim_start_matches(['-', '+']);
    text.starts_with('#') || failures.iter().any(|failure| word.eq_ignore_ascii_case(failure))
}

/// The cure for a number that an input method has typed.
pub(super) fn full_width_advice(text: &str) -> Option<&'static str> {
    (text.contains(|c| ('\u{ff01}'..='\u{ff5e}').contains(&c)))
        .then_some("it has full-width characters: type them again in ASCII")
}
