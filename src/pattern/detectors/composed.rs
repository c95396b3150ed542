//! Values that depend only on one small expression, such as `a + b` or the digit sum, and have a
//! law as a sequence in it.

use std::collections::BTreeMap;

use hashbrown::HashMap;
use itertools::Itertools;

use super::explain;
use super::expressions::terminals;
use crate::ordering::Ordered;
use crate::pattern::Kind;
use crate::pattern::cells::Cells;
use crate::pattern::formula::Expr;
use crate::pattern::guess::{Guess, shortest};
use crate::pattern::meter::Meter;
use crate::pattern::search::{Bank, Defined, FormulaSearch, sample};

const SAMPLE: usize = 256;
const BANK: usize = 6000;
const MOST_FOLLOWED: usize = 3;

pub(super) fn detect(cells: &Cells, meter: &Meter) -> Option<Guess> {
    let sample = sample::inner(cells, &(0..cells.len()).collect_vec(), SAMPLE, 0);
    let terminals = terminals(cells);
    let bank = Bank::new(
        &FormulaSearch { cells, terminals: &terminals, meter },
        &sample,
        BANK,
        Defined::Everywhere,
    );
    let mut seen = HashMap::new();
    let deciding = (0..bank.len()).filter_map(|entry| {
        seen.clear();
        let mut pairs = bank.row(entry).iter().zip(&sample);
        let decides = pairs.all(|(&key, &place)| {
            *seen.entry(key).or_insert(cells.values[place]) == cells.values[place]
        });
        // Keys that are all different decide anything.
        (decides && 3 * seen.len() <= 2 * sample.len())
            .then(|| (8 * bank.cost(entry) + seen.len().ilog2() as usize, entry))
    });
    let inner = deciding.ordered().take(10 * MOST_FOLLOWED).map(|(_, entry)| bank.formula(entry));
    let followed =
        inner.filter_map(|inner| Some((by_key(cells, &inner)?, inner))).take(MOST_FOLLOWED);
    let formulas = followed.filter_map(|(outer, inner)| explain(&outer, meter)?.at(&inner));
    shortest(cells, formulas.map(|formula| Guess::new(Kind::Expression, formula)))
        .map(|fit| fit.guess)
}

/// The values by an expression's value, if nearly all cells agree on them.
fn by_key(cells: &Cells, key: &Expr) -> Option<Cells> {
    let mut values = BTreeMap::new();
    let disagrees = |&place: &usize| {
        let value = cells.values[place];
        cells.evaluate(key, place).is_none_or(|key| *values.entry(key).or_insert(value) != value)
    };
    let is_function = (0..cells.len()).rev().filter(disagrees).nth(8).is_none();
    is_function.then(|| Cells::along(cells.ty, values))
}
