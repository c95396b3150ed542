//! Numbers as people and spreadsheets write them.

use itertools::Itertools;
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};

use super::{Cells, DecimalMark, ReadChoice, Separator, Sheet};
use crate::error::{Error, Result};
use crate::text::printable;

/// The most characters in a number, and the largest exponent.
const LONGEST: usize = 400;

/// A number taken apart: `whole.decimals * 10^exponent / denominator`.
struct Numeral<'a> {
    negative: bool,
    whole: &'a str,
    decimals: &'a str,
    exponent: i32,
    denominator: &'a str,
}

impl<'a> Numeral<'a> {
    /// Reads `-12`, `1,234.5`, `2.5e-3`, `1/3` or `50%`.
    fn parse(text: &'a str, mark: DecimalMark) -> Option<Self> {
        let (point, grouping) = match mark {
            DecimalMark::Point => ('.', ','),
            DecimalMark::Comma => (',', '.'),
        };
        if text.len() > LONGEST {
            return None;
        }
        let magnitude = text.strip_prefix(['-', '−', '–']);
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

    fn value(&self) -> BigRational {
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

impl Sheet<'_> {
    /// Settles the decimal mark that the numbers need, and refuses them if they need both.
    pub(super) fn find_decimal_mark(&mut self) -> Result<()> {
        let cells = self.rows.iter().flatten().filter(|cell| cell.contains(['.', ',']));
        let mut needs = cells.filter_map(|cell| Some((cell, marks(cell).exactly_one().ok()?)));
        if let (None, Some((first, mark))) = (self.options.decimal, needs.next()) {
            if let Some((other, _)) = needs.find(|need| need.1 != mark) {
                let cause = format!("`{other}` and `{first}` have different decimal marks");
                return Err(self.error(other, cause));
            }
            self.options.decimal = Some(mark);
        }
        Ok(())
    }

    /// The exact value of a cell such as `-3`, `0.25`, `1e-3`, `1/3` or `50%`.
    pub fn fraction(&self, cell: &str) -> Result<BigRational> {
        self.numeral(cell).map(|numeral| numeral.value())
    }

    /// The value of a cell that must be a whole number, which `3.0` and R's `3L` are.
    pub fn integer(&self, cell: &str) -> Result<i64> {
        self.budget.check()?;
        if let (Ok(plain), false) = (cell.trim_end_matches('L').parse(), self.is_cut_off(cell)) {
            return Ok(plain);
        }
        let numeral = self.numeral(cell)?;
        // A spreadsheet rounds a long number to `1.23457E+11`.
        let is_rounded = (3..numeral.exponent).contains(&(numeral.decimals.len() as i32));
        let value = numeral.value();
        let is_whole = value.is_integer() && !is_rounded && !cell.contains(['/', '%']);
        value.numer().to_i64().filter(|_| is_whole).ok_or_else(|| {
            self.error(cell, format_args!("`{cell}` is not a whole number of 64 bits"))
                .with_note("write each number in plain digits")
        })
    }

    /// Whether this is like the `000` of `12 000`.
    fn is_cut_off(&self, cell: &str) -> bool {
        let before = &self.page.text.as_bytes()[..self.page.offset(cell)];
        matches!(
            (before, cell.as_bytes()),
            ([.., b'0'..=b'9', b' ' | b','], [b'0', b'0'..=b'9', _])
        )
    }

    fn numeral<'c>(&self, cell: &'c str) -> Result<Numeral<'c>> {
        let is_whole = !matches!(self.page.cells, Cells::Fractions);
        let has_semicolons = self.separator == Separator::Mark(';');
        // Programs print `1.234` all the time, but not as a whole number or between semicolons.
        let has_odd_point = cell.contains('.') && (has_semicolons || is_whole);
        let as_thousands = if has_odd_point { DecimalMark::Comma } else { DecimalMark::Point };
        let Some(numeral) = Numeral::parse(cell, self.options.decimal.unwrap_or(as_thousands))
        else {
            let cause = match &cell[..cell.floor_char_boundary(40)] {
                "" => "this cell is empty, and should hold a number".into(),
                shown => format!("`{}` is not a number", printable(shown)),
            };
            return Err(self.error(cell, cause).with_notes(advice(cell).map(String::from)));
        };
        let is_spaced = match self.separator {
            Separator::Mark(mark) => mark == ',' && cell.trim_end_matches([' ', '%']).contains(' '),
            _ => cell.contains(char::is_whitespace),
        };
        if is_spaced || self.is_cut_off(cell) {
            return Err(self.thousands(cell));
        }
        // A spreadsheet's `1,500` can be a whole number in only one way.
        let is_sure = is_whole && !cell.ends_with("000") && (has_semicolons || !has_odd_point);
        if self.options.decimal.is_none() && (has_odd_point || cell.contains(',')) && !is_sure {
            let cause = format!("`{cell}` is ambiguous: it may have decimals or thousands");
            return Err(self.decimal_doubt(cell, cause));
        }
        Ok(numeral)
    }

    pub fn decimal_doubt(&self, cell: &str, cause: String) -> Error {
        let [comma, point] = [DecimalMark::Comma, DecimalMark::Point].map(ReadChoice::Decimal);
        self.doubt(cell, cause, &[("commas set off decimals", comma), ("points do", point)])
    }

    pub(super) fn thousands(&self, cell: &str) -> Error {
        self.error(cell, "this is ambiguous: a gap may set off thousands, or part two numbers")
            .with_note("write thousands without a mark, and part numbers with a comma and a space")
    }
}

fn integer(text: impl Iterator<Item = char>) -> BigInt {
    text.filter_map(|c| c.to_digit(10)).fold(BigInt::zero(), |sum, digit| sum * 10u32 + digit)
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether this is like `12,345,678`, or has a space, an apostrophe or `_` for the comma.
pub(super) fn is_grouped(text: &str, grouping: char) -> bool {
    let mut groups = text.split(|c: char| c == grouping || c.is_whitespace() || "'’_".contains(c));
    let first = groups.next().unwrap_or_default();
    (1..=3).contains(&first.len())
        && is_digits(first)
        && !first.starts_with('0')
        && groups.all(|group| group.len() == 3 && is_digits(group))
}

/// The decimal marks under which the text is a number.
fn marks(text: &str) -> impl Iterator<Item = DecimalMark> {
    let marks = [DecimalMark::Point, DecimalMark::Comma];
    marks.into_iter().filter(|&mark| Numeral::parse(text, mark).is_some())
}

pub(crate) fn is_number(text: &str) -> bool {
    marks(text).next().is_some()
}

/// Whether this is what a program or a spreadsheet writes where it has no number.
pub(super) fn is_failure(text: &str) -> bool {
    let failures = ["nan", "inf", "infinity", "n/a", "na", "null"];
    let errors = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"];
    let word = text.trim_start_matches(['-', '+']);
    failures.iter().any(|failure| word.eq_ignore_ascii_case(failure))
        || errors.iter().any(|error| text.starts_with(error))
}

/// What to do about a text that is not a number.
fn advice(text: &str) -> Option<&'static str> {
    Some(match text {
        _ if text.contains("...") || text.contains('…') => "values are left out: print them all",
        _ if text.contains(|c| ('\u{ff01}'..='\u{ff5e}').contains(&c)) => {
            "it has full-width characters: type them again in ASCII"
        }
        _ if is_failure(text) => return None,
        _ if is_number(text) => "it has the other decimal mark",
        _ if text.parse::<f64>().is_ok() => "a number's length and exponent are at most 400",
        _ if text.starts_with(char::is_alphabetic) => "start a title or a remark with #",
        _ => return None,
    })
}
