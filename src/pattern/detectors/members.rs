//! A sparse set of numbers, such as the losing heaps, that has a recurrence or a polynomial.

use itertools::Itertools;

use super::thresholds::Thresholds;
use crate::pattern::Kind;
use crate::pattern::cells::Cells;
use crate::pattern::formula::{Expr, Op, Ty};
use crate::pattern::guess::Guess;
use crate::pattern::meter::Meter;

pub(super) fn detect(cells: &Cells, _: &Meter) -> Option<Guess> {
    if cells.ty != Ty::Bool || cells.domains.len() != 1 || cells.has_lists() {
        return None;
    }
    let rare = i64::from(2 * cells.values.iter().sum::<i64>() <= cells.len() as i64);
    let places = cells.values.iter().positions(|&value| value == rare);
    let members = places.map(|place| cells.number(place, 0)).collect_vec();
    let tests = Thresholds::of(&members).filter_map(|strands| {
        strands
            .iter()
            .map(|strand| strand.contains(&Expr::Axis(0)))
            .reduce(|any, test| Op::Or.of2(any, test))
    });
    let is_member = tests.min_by_key(|test| test.bits().to_bits())?;
    Some(Guess::new(Kind::Sequence, is_member.choose(rare, 1 - rare)))
}
