//! The detectors. Each looks at the cells set aside for fitting and proposes at most one law;
//! whether that law is any good is for others to say.

pub(super) mod automata;
mod beatty;
mod classes;
mod composed;
pub(super) mod descents;
mod diagonal;
mod echoes;
pub(super) mod expressions;
pub(super) mod families;
pub(super) mod heaps;
pub(super) mod inductions;
mod lattice;
mod lookups;
mod members;
pub(super) mod periodic;
pub(super) mod recurrence;
mod residues;
mod runs;
mod self_similar;
pub(super) mod structures;
pub(super) mod substitutions;
mod thresholds;
pub(super) mod weights;

use super::cells::{Cells, entropy};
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
    composed::detect,
    lookups::detect,
    echoes::detect,
    descents::detect,
    families::detect,
];

/// The same where those find nothing. They take longer.
pub(super) const ELABORATE: &[Detector] = &[
    descents::with_cases,
    substitutions::of_classes,
    substitutions::of_squares,
    families::by_parts,
];

/// Those for lists, words, grids and graphs.
pub(super) const STRUCTURAL: &[Detector] = &[
    structures::quickly,
    weights::detect,
    inductions::along_list,
    inductions::over_children,
    automata::detect,
];

/// Whether a part of a law is short beside the few cells that show it. The cells of the whole law
/// may be thousands, but they only repeat those.
fn is_borne_out(part: &Expr, cells: &Cells) -> bool {
    const PLAIN_BITS: f64 = 16.0;
    part.bits() <= PLAIN_BITS + entropy(cells.values.iter().copied())
}

/// The shortest law that the direct detectors or a modest search give for a part of a law.
pub(super) fn explain(cells: &Cells, meter: &Meter) -> Option<Expr> {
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
