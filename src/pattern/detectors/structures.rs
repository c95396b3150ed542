//! An expression in the features of lists, words, grids and graphs.
//!
//! There are thousands of features, so they are worked out on a few hundred cells only. The cells
//! where the best formula then fails join those, for another try.

use itertools::Itertools;

use super::{composed, lookups};
use crate::pattern::Kind;
use crate::pattern::cells::Cells;
use crate::pattern::features;
use crate::pattern::guess::{Guess, shortest};
use crate::pattern::meter::Meter;
use crate::pattern::search::{Breadth, FormulaSearch, sample};

const SMALLEST: usize = 40;
const SPREAD: usize = 230;
/// So many are drawn from the last cells, which lie beyond the table if any do.
const LARGEST: usize = 160;
const MOST_ITEMS: usize = 48;
const TRIES: usize = 4;
const ADDED: usize = 20;
/// A formula this short is not worth trying to beat with a look-up.
const SHORT_BITS: f64 = 50.0;
/// The features and their lists take about this much, and four times more for each unit of cost.
const BYTES_AT_COST_4: u64 = 16 << 20;

pub(in crate::pattern) fn quickly(cells: &Cells, meter: &Meter) -> Option<Guess> {
    search(cells, 4, Breadth { bank: 3000, cases: 2, seed: 0 }, meter)
}

/// With the features that cost at most `dearest`.
pub(in crate::pattern) fn search(
    cells: &Cells,
    dearest: usize,
    breadth: Breadth,
    meter: &Meter,
) -> Option<Guess> {
    let bytes = BYTES_AT_COST_4 << (2 * (dearest - 4));
    let _memory = meter.budget.reserve(bytes).inspect_err(|_| meter.cut_short()).ok()?;
    let mut places = working_places(cells, breadth.seed);
    for _ in (0..TRIES).take_while(|_| !meter.is_spent()) {
        let working = cells.select(places.iter().copied());
        let terminals = features::terminals(&working, dearest, meter);
        let search = FormulaSearch { cells: &working, terminals: &terminals, meter };
        let searched = search.everywhere(breadth).map(|formula| Guess::new(Kind::Fold, formula));
        let mut best = shortest(cells, searched.clone());
        if best.as_ref().is_none_or(|fit| fit.bits > SHORT_BITS) {
            let others = [composed::through(&search, cells), lookups::through(&search, cells)];
            let guesses = best.map(|fit| fit.guess).into_iter().chain(others.into_iter().flatten());
            best = shortest(cells, guesses.map(|guess| Guess { kind: Kind::Fold, ..guess }));
        }
        if let Some(fit) = best {
            return Some(fit.guess);
        }
        let wrong = cells.misses(&searched?.formula, ADDED);
        let before = places.len();
        places = places.into_iter().chain(wrong).sorted().dedup().collect();
        (places.len() > before).then_some(())?;
    }
    None
}

fn working_places(cells: &Cells, seed: u64) -> Vec<usize> {
    let is_handy = |&place: &usize| {
        cells.point(place).iter().all(|arg| arg.length().unwrap_or(0) <= MOST_ITEMS)
    };
    let handy = (0..cells.len()).filter(is_handy).collect_vec();
    let handy = if handy.is_empty() { (0..cells.len()).collect() } else { handy };
    let last = &handy[handy.len().saturating_sub(4 * LARGEST)..];
    let drawn = [(&handy[..], SPREAD), (last, LARGEST)]
        .map(|(places, count)| sample::spread(cells, places, count, seed));
    handy.iter().copied().take(SMALLEST).chain(drawn.concat()).sorted().dedup().collect()
}
