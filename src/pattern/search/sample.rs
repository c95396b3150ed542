//! Choosing the few cells on which expressions are compared.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::ordering::Ordered;
use crate::pattern::cells::Cells;
use crate::pattern::guess::is_small;

/// Up to `count` of `places`, without the very smallest, which are often exceptions. Half of them
/// share out the values evenly, so that rare values are not missed.
pub(in crate::pattern) fn spread(
    cells: &Cells,
    places: &[usize],
    count: usize,
    seed: u64,
) -> Vec<usize> {
    let mut random = fastrand::Rng::with_seed(seed);
    let small = (cells.len() / 10).min(24);
    let is_usual = |&place: &usize| match cells.has_lists() {
        true => !is_small(cells, place),
        false => place >= small,
    };
    let mut pool = places.iter().copied().filter(is_usual).collect_vec();
    if pool.is_empty() {
        pool = places.to_vec();
    }
    random.shuffle(&mut pool);
    let mut seen = BTreeMap::<i64, usize>::new();
    let turn_of = |&place: &usize| {
        let times = seen.entry(cells.values[place]).or_default();
        *times += 1;
        (*times, place)
    };
    let in_turns = pool.iter().map(turn_of).ordered_by(|&(turn, _)| turn).map(|(_, place)| place);
    let shared = if seen_values(cells, &pool) <= 2 { count * 3 / 4 } else { count / 2 };
    in_turns.take(shared).chain(pool.iter().copied()).unique().take(count).collect()
}

fn seen_values(cells: &Cells, places: &[usize]) -> usize {
    places.iter().map(|&place| cells.values[place]).unique().take(3).count()
}

/// The same from the places that lie on no lower edge of the table, where formulas may break down.
pub(in crate::pattern) fn inner(
    cells: &Cells,
    places: &[usize],
    count: usize,
    seed: u64,
) -> Vec<usize> {
    let axes = cells.number_axes();
    let is_inner = |&place: &usize| {
        axes.iter().all(|&axis| {
            let domain = cells.domains[axis];
            domain.high.abs_diff(domain.low) < 8 || cells.number(place, axis) > domain.low
        })
    };
    let inner = places.iter().copied().filter(is_inner).collect_vec();
    let is_enough = 2 * inner.len() >= places.len() && seen_values(cells, &inner) > 1;
    spread(cells, if is_enough { &inner } else { places }, count, seed)
}
