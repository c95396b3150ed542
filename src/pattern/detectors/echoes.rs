//! Values that are either new, or repeat the one some steps back, where both the new values and the
//! step have formulas. Games that cap a move by a function of the heap are like this.

use hashbrown::HashMap;

use super::expressions::search_plainly;
use crate::pattern::Kind;
use crate::pattern::cells::Cells;
use crate::pattern::formula::{Arg, Expr, Op, Point, Ty};
use crate::pattern::guess::Guess;
use crate::pattern::meter::Meter;
use crate::pattern::search::Breadth;

const LEAST_NEW: usize = 6;

pub(super) fn detect(cells: &Cells, meter: &Meter) -> Option<Guess> {
    let axes =
        cells.number_axes().into_iter().rev().filter(|_| cells.ty == Ty::Int && !cells.has_lists());
    axes.into_iter()
        .find_map(|axis| along(cells, axis, meter))
        .map(|formula| Guess::new(Kind::SelfSimilar, formula))
}

fn along(cells: &Cells, axis: usize, meter: &Meter) -> Option<Expr> {
    let (mut steps, mut fresh, mut is_new) = (Vec::new(), Vec::new(), Vec::new());
    for (setting, line) in cells.slices(&[axis]) {
        let mut latest = HashMap::new();
        for (place, &value) in line.values.iter().enumerate() {
            let at = line.number(place, 0);
            let mut point: Point = setting.clone();
            point.insert(axis, Arg::Number(at));
            let before = latest.insert(value, at);
            is_new.push((point.clone(), before.is_none().into()));
            match before {
                Some(before) => steps.push((point, at.checked_sub(before)?)),
                None => fresh.push((point, value)),
            }
        }
    }
    if fresh.len() < LEAST_NEW || 4 * steps.len() < cells.len() {
        return None;
    }
    let formula = |ty, cells| {
        Some(
            search_plainly(&Cells::new(ty, cells), Breadth { cases: 0, ..Breadth::MODEST }, meter)?
                .formula
                .finished(ty),
        )
    };
    let step =
        formula(Ty::Int, steps).filter(|step| step.has(&|node| *node == Expr::Axis(axis)))?;
    let (is_new, value) = (formula(Ty::Bool, is_new)?, formula(Ty::Int, fresh)?);
    let law = |step: &Expr| {
        let mut args = cells.variables();
        args[axis] = &args[axis] - step;
        is_new.clone().choose(&value, Expr::Own(args.into()))
    };
    let strided = stride(&is_new, &step).map(|stride| law(&stride));
    let holds = |law: &Expr| Guess::new(Kind::SelfSimilar, law.clone()).fitted(cells).is_some();
    Some(strided.filter(holds).unwrap_or_else(|| law(&step)))
}

/// Where new values come at the multiples of a param, the step may stay the same down to the next
/// multiple. Taking those steps at once makes the code quick for large params.
fn stride(is_new: &Expr, step: &Expr) -> Option<Expr> {
    let [remainder @ Expr::Apply(Op::Mod, sides), Expr::Int(0)] = is_new.children() else {
        return None;
    };
    (!matches!(sides[1], Expr::Int(_))).then(|| Op::Max.of2(remainder / step, 1) * step)
}
