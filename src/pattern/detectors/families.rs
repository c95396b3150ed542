//! A law of one shape for each setting of the params, whose constants are formulas in them.

use itertools::Itertools;

use super::{Detector, beatty, explain_briefly, members, residues, runs, self_similar};
use crate::pattern::cells::Cells;
use crate::pattern::formula::{Expr, Point, Ty};
use crate::pattern::guess::Guess;
use crate::pattern::meter::Meter;

const SHAPED: [Detector; 6] = [
    runs::detect,
    members::detect,
    beatty::of_complementary_pairs,
    beatty::detect,
    residues::detect,
    self_similar::detect,
];
const MOST_SETTINGS: usize = 40;
const LEAST_SETTINGS: usize = 3;

pub(super) fn detect(cells: &Cells, meter: &Meter) -> Option<Guess> {
    let count =
        Some(cells.domains.len()).filter(|count| (2..=4).contains(count) && !cells.has_lists())?;
    let free_axes = (1..count.min(3)).flat_map(|free| (0..count).combinations(free));
    free_axes.take_while(|_| !meter.is_spent()).find_map(|free| {
        let mut slices = cells.slices(&free);
        slices.truncate(MOST_SETTINGS);
        SHAPED.into_iter().find_map(|detect| lifted(cells, &free, &slices, detect, meter))
    })
}

fn lifted(
    cells: &Cells,
    free: &[usize],
    slices: &[(Point, Cells)],
    detect: Detector,
    meter: &Meter,
) -> Option<Guess> {
    let guess_at =
        |(setting, slice): &(Point, Cells)| Some((setting.clone(), detect(slice, meter)?));
    // The first setting is often degenerate, and the last too sparse to show its law.
    let (_, model) = slices.iter().skip(1).take(2).find_map(guess_at)?;
    let shape = hollow(&model.formula).0;
    let known = slices
        .iter()
        .filter_map(guess_at)
        .map(|(setting, guess)| (setting, hollow(&guess.formula)));
    let known = known.filter(|(_, (own, _))| *own == shape).collect_vec();
    if known.len() < LEAST_SETTINGS {
        return None;
    }
    let params = cells.others(free);
    let constants = (0..known[0].1.1.len()).map(|hole| {
        let by_setting =
            known.iter().map(|(setting, (_, constants))| (setting.clone(), constants[hole]));
        Some(
            explain_briefly(&Cells::new(Ty::Int, by_setting), meter)?.embedded(&params, &|own| own),
        )
    });
    let mut constants = constants.collect::<Option<Vec<_>>>()?.into_iter();
    let args = free.iter().map(|&axis| Expr::Axis(axis)).collect_vec();
    let whole_point = |own: Vec<Expr>| {
        let mut point = cells.variables();
        free.iter().zip(own).for_each(|(&axis, arg)| point[axis] = arg);
        point
    };
    let formula = shape
        .embedded(&args, &whole_point)
        .replaced(&mut |node| (*node == HOLE).then(|| constants.next())?);
    Some(Guess::new(model.kind, formula))
}

const HOLE: Expr = Expr::Int(0);

/// A formula with a hole for each constant, and those constants in order.
fn hollow(formula: &Expr) -> (Expr, Vec<i64>) {
    let mut constants = Vec::new();
    let shape = formula.replaced(&mut |node| {
        let Expr::Int(constant) = node else { return None };
        constants.push(*constant);
        Some(HOLE)
    });
    (shape, constants)
}
