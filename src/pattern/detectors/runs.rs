//! Runs of equal values whose lengths grow: geometrically, or linearly, so that they start like
//! the triangular numbers.

use itertools::Itertools;

use super::explain_briefly;
use super::thresholds::Thresholds;
use crate::pattern::Kind;
use crate::pattern::cells::Cells;
use crate::pattern::formula::Expr;
use crate::pattern::guess::Guess;
use crate::pattern::meter::Meter;

pub(super) fn detect(cells: &Cells, meter: &Meter) -> Option<Guess> {
    let first = cells.sequence_start()?;
    let values = &cells.values;
    let changes =
        (1..values.len()).filter(|&place| values[place] != values[place - 1]).collect_vec();
    let starts = changes.iter().map(|&place| first + place as i64).collect_vec();
    let counts = Thresholds::of(&starts).filter_map(|strands| {
        strands
            .iter()
            .map(|strand| strand.count_up_to(&Expr::Axis(0)))
            .reduce(|all, count| all + count)
    });
    let run = counts.min_by_key(|count| count.bits().to_bits())?;
    let by_run = [0].into_iter().chain(changes).map(|place| values[place]);
    let formula = explain_briefly(&Cells::along(cells.ty, (0..).zip(by_run)), meter)?.at(&run)?;
    Some(Guess::new(Kind::Runs, formula))
}
