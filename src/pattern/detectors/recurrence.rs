//! A value as an expression in the few before it, such as `(sg(n - 1) + 1) ^ (sg(n - 2) + 1)`.

use hashbrown::HashMap;
use itertools::Itertools;
use num_integer::Integer;

use super::explain_briefly;
use crate::engine::period::least_period;
use crate::pattern::Kind;
use crate::pattern::cells::Cells;
use crate::pattern::formula::{Arg, Evaluator, Expr, Op, Point, Ty};
use crate::pattern::guess::Guess;
use crate::pattern::meter::Meter;
use crate::pattern::search::{Breadth, FormulaSearch, Terminal};

const HIGHEST_ORDER: i64 = 4;
/// How many terms are run off to read the periods modulo powers of two.
const RUN_LENGTH: i64 = 1024;
const LONGEST_RUN: i64 = 1 << 20;
const MOST_RUNS: usize = 32;

pub(in crate::pattern) fn detect(cells: &Cells, meter: &Meter) -> Option<Guess> {
    // Code for a recurrence is safe only while its values grow slowly.
    let size = cells.domains.iter().map(|domain| domain.high.unsigned_abs()).max()?;
    let is_tame = cells.values.iter().all(|value| value.unsigned_abs() <= size.saturating_mul(16));
    let axes = cells
        .number_axes()
        .into_iter()
        .filter(|_| is_tame && cells.ty == Ty::Int && !cells.has_lists());
    let formula = (1..=HIGHEST_ORDER)
        .cartesian_product(axes)
        .find_map(|(order, axis)| of_order(cells, axis, order, meter))?;
    Some(Guess::new(Kind::Recurrence, formula))
}

fn of_order(cells: &Cells, axis: usize, order: i64, meter: &Meter) -> Option<Expr> {
    let earlier = |lag: i64| {
        let mut args = cells.variables();
        args[axis] = &args[axis] - lag;
        Terminal::new(1, Expr::Own(args.into()))
    };
    let axes = cells.variables().into_iter().map(|formula| Terminal::new(3, formula));
    let terminals = (1..=order).map(earlier).chain(axes).collect_vec();
    let low = cells.domains[axis].low;
    let later = (0..cells.len())
        .filter(|&place| cells.number(place, axis).abs_diff(low) >= order as u64)
        .collect_vec();
    let breadth = Breadth { cases: 0, ..Breadth::MODEST };
    let step = FormulaSearch { cells, terminals: &terminals, meter }
        .among(&later, breadth)
        .filter(Expr::is_recursive)?;
    if cells.domains.len() == 1 {
        return Some(step);
    }
    let others = (0..cells.domains.len()).filter(|&other| other != axis).collect_vec();
    let openings = cells.slices(&others).into_iter().take(order as usize).rev();
    openings.into_iter().try_fold(step, |rest, (at, slice)| {
        let opening = explain_briefly(&slice, meter)?.embedded(&cells.others(&[axis]), &|own| own);
        Some(Expr::Axis(axis).equals(at[0].to_expr()).choose(opening, rest))
    })
}

/// The axis along which a recurrence runs.
pub(in crate::pattern) fn axis_of(formula: &Expr) -> Option<usize> {
    match formula {
        Expr::Own(args) => args.iter().position(|arg| matches!(arg, Expr::Apply(Op::Sub, _))),
        _ => formula.children().iter().find_map(axis_of),
    }
}

/// A recurrence run from its start, for each setting of the params that it is asked about.
pub(in crate::pattern) struct Runs<'a> {
    formula: &'a Expr,
    axis: usize,
    low: i64,
    by_setting: HashMap<Point, Vec<i64>>,
}

impl<'a> Runs<'a> {
    pub fn new(formula: &'a Expr, cells: &Cells) -> Option<Self> {
        let axis = axis_of(formula)?;
        Some(Self { formula, axis, low: cells.domains[axis].low, by_setting: HashMap::new() })
    }

    pub fn value_at(&mut self, point: &[Arg]) -> Option<i64> {
        let mut setting: Point = point.into();
        let place = setting.remove(self.axis).items()[0].checked_sub(self.low)?;
        (place < LONGEST_RUN).then(|| self.first(&setting, place + 1)?.last().copied())?
    }

    fn first(&mut self, setting: &Point, count: i64) -> Option<&[i64]> {
        let (axis, low) = (self.axis, self.low);
        let values = self.by_setting.entry(setting.clone()).or_default();
        for at in low + values.len() as i64..low.checked_add(count)? {
            let mut point = setting.clone();
            point.insert(axis, Arg::Number(at));
            let known = |target: &[Arg]| {
                values.get(usize::try_from(target[axis].items()[0] - low).ok()?).copied().map(Some)
            };
            values.push(Evaluator::new(self.formula, &known).at(&point)?);
        }
        values.get(..usize::try_from(count).ok()?)
    }
}

/// The periods of a recurrence modulo 2, 4, 8 and so on, as far as they show. With params, each is
/// the least that serves a spread of their settings.
pub(in crate::pattern) fn periods_modulo_powers_of_two(
    formula: &Expr,
    cells: &Cells,
) -> Vec<usize> {
    let Some(mut runs) = Runs::new(formula, cells) else { return Vec::new() };
    let settings = cells.slices(&[runs.axis]).into_iter().take(MOST_RUNS);
    let runs = settings
        .filter_map(|(setting, _)| Some(runs.first(&setting, RUN_LENGTH)?.to_vec()))
        .collect_vec();
    let period_modulo = |bits: u32| {
        runs.iter().try_fold(1, |all: usize, values: &Vec<i64>| {
            let found =
                least_period(&values.iter().map(|value| value & ((1 << bits) - 1)).collect_vec())?;
            (2 * found.repeats(values.len()) >= values.len()).then(|| all.lcm(&found.period))
        })
    };
    (1..=5).take_while(|_| !runs.is_empty()).map_while(period_modulo).collect()
}
