//! What the OEIS asks of a b-file: some terms, each an integer, with indices that rise by 1.

use itertools::Itertools;

use super::View;
use super::records::require_integers;
use crate::error::{Error, Result};
use crate::table::{Entry, Table};
use crate::text::message;

const MOST_DIGITS: usize = 1000;

/// Refuses a table that would not make a valid b-file.
pub(super) fn check(table: &Table, view: View) -> Result<()> {
    if view == View::Cells && !matches!(table.axes(), [axis] if axis.is_numeric()) {
        return Err(Error::bad_input("a b-file needs exactly one axis, of integers")
            .with_note(message!["fix the other names, or use ", Format, " csv"]));
    }
    require_integers(table, "a b-file")?;
    let is_long = |entry: &Entry| matches!(entry, Entry::Huge(text) if text.len() > MOST_DIGITS);
    let fault = match first_break(table, view) {
        _ if table.is_empty() => "a b-file needs at least one term".into(),
        _ if table.uncoded.values().any(is_long) => {
            format!("a b-file holds terms of at most {MOST_DIGITS} digits")
        }
        Some((before, next)) => format!(
            "a b-file needs consecutive indices in ascending order, but {next} follows {before}"
        ),
        None => return Ok(()),
    };
    Err(Error::bad_input(fault).with_note(message![Format, " csv holds any table"]))
}

/// The first two neighbouring indices that do not rise by 1.
fn first_break(table: &Table, view: View) -> Option<(i128, i128)> {
    let index = |(entry, _): (Entry, u64)| match entry {
        Entry::Outcome(outcome) => outcome as i128,
        _ => entry.to_string().parse().unwrap_or(i128::MAX),
    };
    let stretches = match view {
        View::Histogram => table.histogram().into_iter().map(index).map(|at| (at, at)).collect(),
        _ => (table.runs().map(|run| (i128::from(run.origin[0]), run.places.len() as i128)))
            .map(|(first, length)| (first, first + length - 1))
            .collect_vec(),
    };
    let mut joints = stretches.into_iter().tuple_windows().map(|(one, next)| (one.1, next.0));
    joints.find(|&(before, next)| next - 1 != before)
}
