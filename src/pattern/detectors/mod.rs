//! The detectors. Each looks at the cells set aside for fitting and proposes at most one law;
//! whether that law is any good is for others to say.

mod beatty;
mod classes;
mod composed;
mod diagonal;
mod echoes;
pub(super) mod expressions;
mod families;
mod folds;
pub(super) mod heaps;
mod lattice;
mod lookups;
mod members;
pub(super) mod periodic;
mod quotients;
pub(super) mod recurrence;
mod residues;
mod runs;
mod self_similar;
mod thresholds;

use super::cells::Cells;
use super::formula::Expr;
use super::guess::{Guess, shortest};
use super::meter::Meter;
use super::search::Breadth;

pub(super) type Detector = fn(&Cells, &Meter) -> Option<Guess>;

/// Those that read a structure straight off the cells.
pub(super) const DIRECT: &[Detector] = &[
    periodic::detect,
    residues::detect,
    lattice::detect,
    diagonal::detect,
    self_similar::detect,
    runs::detect,
    members::detect,
    beatty::detect,
    beatty::of_complementary_pairs,
];

/// Those that take the cells apart, and then find a law for each part.
pub(super) const COMPOUND: &[Detector] = &[
    classes::detect,
    heaps::detect,
    folds::detect,
    composed::detect,
    lookups::detect,
    echoes::detect,
    quotients::detect,
    families::detect,
];

/// The shortest law that the direct detectors or a modest search give for a part of a law.
fn explain(cells: &Cells, meter: &Meter) -> Option<Expr> {
    let guesses = DIRECT.iter().filter_map(|detect| detect(cells, meter));
    let searched = expressions::search_plainly(cells, Breadth::MODEST, meter);
    shortest(cells, guesses.chain(searched)).map(|fit| fit.guess.formula)
}

/// The same for a part that has to be simple, and that never refers to itself.
fn explain_briefly(cells: &Cells, meter: &Meter) -> Option<Expr> {
    let searched = expressions::search_plainly(cells, Breadth::SLIGHT, meter);
    let guesses = [periodic::detect(cells, meter), searched];
    shortest(cells, guesses.into_iter().flatten()).map(|fit| fit.guess.formula)
}

/// The list with which `table[index] + rest` gives the cells. Later cells overrule earlier ones,
/// which may be exceptions. A place that no cell shows is `None`.
fn read_off(cells: &Cells, index: &Expr, size: usize, rest: &Expr) -> Option<Vec<Option<i64>>> {
    let mut table = vec![None; size];
    for place in 0..cells.len() {
        let Some(at) = cells.evaluate(index, place) else { continue };
        let item = cells.values[place].checked_sub(cells.evaluate(rest, place)?)?;
        *table.get_mut(usize::try_from(at).ok()?)? = Some(item);
    }
    Some(table)
}
