//! Values that depend only on one small expression, such as `a + b` or the digit sum, and have a
//! law as a sequence in it. Those of lists and graphs may depend on two.

use std::collections::BTreeMap;

use hashbrown::HashMap;
use itertools::Itertools;

use super::expressions::terminals;
use super::{explain, is_borne_out};
use crate::ordering::Ordered;
use crate::pattern::Kind;
use crate::pattern::cells::Cells;
use crate::pattern::formula::{Arg, Expr, Point};
use crate::pattern::guess::{Guess, shortest};
use crate::pattern::meter::Meter;
use crate::pattern::search::{Bank, Defined, FormulaSearch, sample};

const SAMPLE: usize = 256;
const BANK: usize = 6000;
const MOST_PAIRED: usize = 200;
const MOST_FOLLOWED: usize = 3;
const STEPS_PER_KEY: u64 = 400;

pub(super) fn detect(cells: &Cells, meter: &Meter) -> Option<Guess> {
    through(&FormulaSearch { cells, terminals: &terminals(cells), meter }, cells)
}

/// Chooses the expressions on a search's cells, and finds their law on `all`.
pub(super) fn through(search: &FormulaSearch, all: &Cells) -> Option<Guess> {
    let FormulaSearch { cells, meter, .. } = *search;
    let sample = sample::inner(cells, &(0..cells.len()).collect_vec(), SAMPLE, 0);
    let bank = Bank::new(search, &sample, BANK, Defined::Everywhere);
    let paired = (0..bank.len()).filter(|&entry| cells.has_lists() && bank.is_terminal(entry));
    let pairs = paired.take(MOST_PAIRED).array_combinations();
    let mut seen = HashMap::new();
    let deciding = (0..bank.len()).map(|entry| [entry; 2]).chain(pairs).filter_map(|entries| {
        meter.charge(STEPS_PER_KEY);
        seen.clear();
        let mut keys = bank.row(entries[0]).iter().zip(bank.row(entries[1])).zip(&sample);
        let decides = keys.all(|(key, &place)| {
            *seen.entry(key).or_insert(cells.values[place]) == cells.values[place]
        });
        let cost: usize = entries.iter().dedup().map(|&entry| bank.cost(entry)).sum();
        // Keys that are all different decide anything.
        (decides && 3 * seen.len() <= 2 * sample.len())
            .then(|| (8 * cost + seen.len().ilog2() as usize, entries))
    });
    let inner = deciding.ordered().take(10 * MOST_FOLLOWED).map(|(_, entries)| {
        entries.into_iter().dedup().map(|entry| bank.formula(entry)).collect_vec()
    });
    let followed =
        inner.filter_map(|inner| Some((by_key(all, &inner)?, inner))).take(MOST_FOLLOWED);
    let formulas = followed.filter_map(|(outer, inner)| {
        let law = explain(&outer, meter).filter(|law| !law.is_recursive())?;
        (!all.has_lists() || is_borne_out(&law, &outer)).then(|| law.embedded(&inner, &|own| own))
    });
    shortest(all, formulas.map(|formula| Guess::new(Kind::Expression, formula)))
        .map(|fit| fit.guess)
}

/// The values by those of some expressions, if nearly all cells agree on them.
fn by_key(cells: &Cells, keys: &[Expr]) -> Option<Cells> {
    let mut values = BTreeMap::new();
    let disagrees = |&place: &usize| {
        let value = cells.values[place];
        let key = keys.iter().map(|key| cells.evaluate(key, place).map(Arg::Number));
        key.collect::<Option<Point>>()
            .is_none_or(|key| *values.entry(key).or_insert(value) != value)
    };
    let is_function = (0..cells.len()).rev().filter(disagrees).nth(8).is_none();
    (is_function && !values.is_empty()).then(|| Cells::new(cells.ty, values))
}
