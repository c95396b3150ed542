//! Telling a last row or column that sums up the others.

use itertools::Itertools;
use num_traits::ToPrimitive;

use super::Sheet;

const WORDS: &str = "total totals sum sums mean average avg min max minimum maximum minima maxima \
    maximin minimax maxmin minmax rowmin colmax probability 合计 总计";

impl<'a> Sheet<'a> {
    /// The label of a last row or column that may be a summary, by its words or by its numbers.
    pub fn summary(&self, has_labels: bool) -> Option<&'a str> {
        let (first, side) = (usize::from(has_labels), self.column(0).collect_vec());
        let top = self.header.as_ref().and_then(|names| names.get(first..)).unwrap_or_default();
        let at = |row: usize, column: usize| {
            self.fraction(self.rows[row].get(first + column)?).ok()?.to_f64()
        };
        let width = self.width().saturating_sub(first);
        summary(&side, if has_labels { width } else { 0 }, at)
            .or_else(|| summary(top, side.len(), |column, row| at(row, column)))
    }
}

/// The same for lines of `length` numbers, of which `at` takes the line and the place in it.
fn summary<'a>(
    labels: &[&'a str],
    length: usize,
    at: impl Fn(usize, usize) -> Option<f64>,
) -> Option<&'a str> {
    let (&last, others) = labels.split_last()?;
    let mut words = last.split(|c: char| !c.is_alphabetic());
    let is_named = words.any(|word| WORDS.split(' ').any(|own| own.eq_ignore_ascii_case(word)));
    let shape = |label: &str| label.matches(|c: char| !c.is_numeric()).count();
    let stands_out = length > 0 && matches!(others, [.., _, above] if shape(above) != shape(last));
    let matches = |place: usize| {
        let mut values: Vec<f64> =
            (0..labels.len()).map(|line| at(line, place)).collect::<Option<_>>()?;
        let (own, sum) = (values.pop()?, values.iter().sum::<f64>());
        let (&min, &max) = values.iter().minmax().into_option()?;
        let summaries = [sum, sum / values.len() as f64, min, max];
        Some(summaries.map(|summary| (summary - own).abs() <= 1e-5 * own.abs()))
    };
    // One number is often the least or the greatest of a few by chance.
    let mut kinds = 0..if length > 1 { 4 } else { 1 };
    let fits = |kind: usize| (0..length).all(|place| matches(place).is_some_and(|all| all[kind]));
    (is_named || last == "All" || stands_out && kinds.any(fits)).then_some(last)
}
