//! A board that repeats along its diagonal, with one tile on each side of it and others on it.

use itertools::iproduct;

use super::read_off;
use crate::pattern::Kind;
use crate::pattern::cells::Cells;
use crate::pattern::formula::{Arg, Expr, Op};
use crate::pattern::guess::Guess;
use crate::pattern::meter::Meter;

const LONGEST_PERIOD: i64 = 12;
/// How many tiles away from the diagonal the pattern may take to settle.
const WIDEST_BAND: i64 = 3;

pub(super) fn detect(cells: &Cells, _: &Meter) -> Option<Guess> {
    if cells.domains.len() != 2 || cells.has_lists() {
        return None;
    }
    let repeats = |&period: &i64| {
        (cells.len() / 2..cells.len()).all(|place| {
            let earlier =
                [0, 1].map(|axis| Arg::Number(cells.number(place, axis).saturating_sub(period)));
            cells.value_at(&earlier).is_none_or(|value| value == cells.values[place])
        })
    };
    let [x, y] = [0, 1].map(|axis| Expr::Axis(axis) - cells.domains[axis].low);
    let tilings = iproduct!((2..=LONGEST_PERIOD).filter(repeats), 1..=WIDEST_BAND);
    tilings.into_iter().find_map(|(period, band)| {
        let size = Some((period * period * (2 * band + 1)) as usize)
            .filter(|size| 5 * size <= cells.len())?;
        let tile = Op::Min.of2(Op::Max.of2(&x / period - &y / period + band, 0), 2 * band);
        let index = tile * (period * period) + &x % period * period + &y % period;
        let table = read_off(cells, &index, size, &Expr::Int(0))?;
        let guess = Guess::new(
            Kind::Lattice,
            index.selects(table.into_iter().map(Option::unwrap_or_default)),
        );
        guess.clone().fitted(cells).map(|_| guess)
    })
}
