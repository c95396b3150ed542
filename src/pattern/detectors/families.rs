//! Laws that are found for each setting of the params and then joined: by formulas for their
//! constants where they have one shape, and by cases where they have two.

use itertools::Itertools;

use super::{
    Detector, beatty, explain, explain_briefly, expressions, members, residues, runs, self_similar,
};
use crate::pattern::cells::Cells;
use crate::pattern::formula::{Expr, Op, Point, Ty};
use crate::pattern::guess::{Guess, shortest};
use crate::pattern::meter::Meter;
use crate::pattern::search::Breadth;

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
    shaped(cells, &SHAPED, meter)
}

/// One law where a param has its least value or is even, and another elsewhere.
pub(super) fn by_parts(cells: &Cells, meter: &Meter) -> Option<Guess> {
    let span = |axis: usize| cells.domains[axis].high.abs_diff(cells.domains[axis].low);
    let longest = (0..cells.domains.len()).map(span).max()?;
    let is_param = |&axis: &usize| span(axis) >= LEAST_SETTINGS as u64 && span(axis) <= longest / 2;
    let axis = (0..cells.domains.len()).filter(is_param).min_by_key(|&axis| span(axis))?;
    let (param, low) = (Expr::Axis(axis), cells.domains[axis].low);
    let law_where = |test: &Expr| {
        let part =
            cells.select((0..cells.len()).filter(|&place| cells.evaluate(test, place) == Some(1)));
        if part.domains.get(axis)?.high == low {
            let free = (0..cells.domains.len()).filter(|&other| other != axis).collect_vec();
            let law = explain(&part.slices(&free)[0].1, meter)?;
            return Some(law.embedded(&cells.others(&[axis]), &|mut own| {
                own.insert(axis, param.clone());
                own
            }));
        }
        let searched =
            expressions::search(&part, Breadth { bank: 12_000, cases: 2, seed: 0 }, meter);
        let lifted = searched.is_none().then(|| detect(&part, meter)).flatten();
        Some(shortest(&part, searched.into_iter().chain(lifted))?.guess.formula)
    };
    let slight: Detector =
        |cells, meter| expressions::search_plainly(cells, Breadth::SLIGHT, meter);
    let lifted =
        shaped(cells, &[slight], meter).filter(|guess| guess.clone().fitted(cells).is_some());
    lifted.or_else(|| {
        let mut tests = [param.equals(low), (&param % 2).equals(0)].into_iter();
        let formula = tests.find_map(|test| {
            let otherwise = law_where(&Op::Not.of(&test))?;
            Some(test.clone().choose(law_where(&test)?, otherwise))
        })?;
        Some(Guess::new(crate::pattern::Kind::Expression, formula))
    })
}

fn shaped(cells: &Cells, detectors: &[Detector], meter: &Meter) -> Option<Guess> {
    let count =
        Some(cells.domains.len()).filter(|count| (2..=4).contains(count) && !cells.has_lists())?;
    let free_axes = (1..count.min(3)).flat_map(|free| (0..count).combinations(free));
    free_axes.take_while(|_| !meter.is_spent()).find_map(|free| {
        let mut slices = cells.slices(&free);
        slices.truncate(MOST_SETTINGS);
        detectors.iter().find_map(|&detect| lifted(cells, &free, &slices, detect, meter))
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
