//! Laws that are short only in other variables: in what matters of each axis, or in their squares.

use hashbrown::HashMap;
use itertools::Itertools;

use crate::pattern::Kind;
use crate::pattern::cells::Cells;
use crate::pattern::formula::Expr;
use crate::pattern::guess::Guess;
use crate::pattern::meter::Meter;
use crate::pattern::search::{Breadth, FEATURES, FormulaSearch, Terminal, narrowed};

/// An axis is told apart by its values in this many lines.
const LINES: usize = 40;
const LONGEST_LINE: usize = 400;
const BREADTH: Breadth = Breadth { bank: 12_000, cases: 2, seed: 0 };

fn search(cells: &Cells, terminals: &[Terminal], meter: &Meter) -> Option<Guess> {
    let formula = FormulaSearch { cells, terminals, meter }.everywhere(BREADTH)?;
    Some(Guess::new(Kind::Expression, formula))
}

/// Distances in the plane lead to these.
pub(in crate::pattern) fn of_squares(cells: &Cells, meter: &Meter) -> Option<Guess> {
    let squares = cells.variables().into_iter().map(|axis| Terminal::new(1, &axis * &axis));
    (2..=3).contains(&cells.domains.len()).then(|| search(cells, &squares.collect_vec(), meter))?
}

/// Where many rows or columns are equal, one or two features of a coordinate may say which.
pub(in crate::pattern) fn of_classes(cells: &Cells, meter: &Meter) -> Option<Guess> {
    let axes = (0..cells.domains.len()).filter(|_| cells.domains.len() > 1);
    let deciding = axes.map(|axis| deciding_features(cells, axis)).collect_vec();
    deciding.iter().any(Option::is_some).then_some(())?;
    let formulas = (deciding.into_iter().zip(cells.variables())).flat_map(|(features, axis)| {
        features.unwrap_or(vec![Expr::Item]).into_iter().map(move |own| own.with_item(&axis))
    });
    search(cells, &formulas.map(|formula| Terminal::new(1, formula)).collect_vec(), meter)
}

fn deciding_features(cells: &Cells, axis: usize) -> Option<Vec<Expr>> {
    let mut lines = cells.slices(&[axis]);
    lines.truncate(LINES);
    let (_, first) = lines.first()?;
    let mut classes = HashMap::new();
    let classed = (0..first.len().min(LONGEST_LINE)).filter_map(|place| {
        let values = lines.iter().map(|(_, line)| line.value_at(first.point(place)));
        let next = classes.len();
        let class = *classes.entry(values.collect::<Option<Vec<_>>>()?).or_insert(next);
        Some((narrowed(Some(first.number(place, 0))), class))
    });
    // The first coordinate is often a case of its own.
    let classed = classed.skip(1).collect_vec();
    if classed.len() < 16 || 3 * classes.len() > classed.len() {
        return None;
    }
    let pairs = (0..FEATURES.len()).flat_map(|one| (0..=one).map(move |other| [one, other]));
    let deciding = pairs.filter_map(|pair| {
        let mut seen = HashMap::new();
        let key = |at: i32| pair.map(|own| FEATURES[own].apply(at));
        let decides =
            classed.iter().all(|&(at, class)| *seen.entry(key(at)).or_insert(class) == class);
        let cost: usize = pair.iter().dedup().map(|&own| FEATURES[own].cost).sum();
        (decides && 2 * seen.len() <= classed.len()).then_some((seen.len(), cost, pair))
    });
    let (.., pair) = deciding.min()?;
    Some(pair.into_iter().dedup().map(|own| FEATURES[own].formula.clone()).collect())
}
