//! A table that is the XOR, the sum or the nim product of one sequence for each axis.

use itertools::Itertools;

use super::explain;
use crate::pattern::Kind;
use crate::pattern::cells::Cells;
use crate::pattern::formula::{Arg, Expr, Op, Point, Ty};
use crate::pattern::guess::Guess;
use crate::pattern::meter::Meter;

/// The operation that joins one sequence for each axis into the table, and the cell that they run
/// through. It holds the operation's identity, so its lines are the sequences themselves.
pub(in crate::pattern) fn separation(cells: &Cells) -> Option<(Op, &[Arg])> {
    if cells.ty != Ty::Int || cells.domains.len() < 2 || cells.has_lists() {
        return None;
    }
    [(Op::Xor, 0), (Op::Add, 0), (Op::NimMul, 1)].into_iter().find_map(|(op, identity)| {
        let anchor = cells.point(cells.values.iter().position(|&value| value == identity)?);
        separates(cells, op, anchor).then_some((op, anchor))
    })
}

pub(super) fn detect(cells: &Cells, meter: &Meter) -> Option<Guess> {
    let (op, anchor) = separation(cells)?;
    let axes = 0..cells.domains.len();
    let laws: Vec<Expr> = axes
        .clone()
        .map(|axis| explain(&line(cells, anchor, axis), meter))
        .collect::<Option<_>>()?;
    let on_line = |axis: usize, at: Expr| {
        let mut point = anchor.iter().map(Arg::to_expr).collect_vec();
        point[axis] = at;
        point
    };
    // A recursive sequence is given as the whole law's own values on its line.
    let part = |axis: usize| {
        laws[axis]
            .at(&Expr::Axis(axis))
            .unwrap_or_else(|| Expr::Own(on_line(axis, Expr::Axis(axis)).into()))
    };
    // The nim product by 0 or 1 is the plain product.
    let is_flag = |&axis: &usize| {
        op == Op::NimMul
            && line(cells, anchor, axis).values.iter().all(|value| (0..=1).contains(value))
    };
    let (flags, others): (Vec<_>, Vec<_>) = axes.clone().partition(is_flag);
    let joined = others.into_iter().map(part).reduce(|all, part| op.of2(all, part));
    let joined = flags
        .into_iter()
        .fold(joined.unwrap_or(Expr::Int(1)), |all, axis| all * part(axis).equals(1));
    let formula =
        axes.clone().filter(|&axis| laws[axis].is_recursive()).fold(joined, |rest, axis| {
            let others = axes.clone().filter(|&other| other != axis);
            let is_on_line =
                Expr::all(others.map(|other| Expr::Axis(other).equals(anchor[other].to_expr())));
            let law =
                laws[axis].embedded(&[Expr::Axis(axis)], &|own| on_line(axis, own[0].clone()));
            is_on_line.choose(law, rest)
        });
    Some(Guess::new(Kind::Fold, formula))
}

fn separates(cells: &Cells, op: Op, anchor: &[Arg]) -> bool {
    let joined = |place: usize| {
        let parts = cells.point(place).iter().enumerate().map(|(axis, arg)| {
            let mut point: Point = anchor.into();
            point[axis] = arg.clone();
            cells.value_at(&point)
        });
        parts.reduce(|all, part| op.binary(all?, part?))?
    };
    let mut known =
        (0..cells.len()).filter_map(|place| Some(joined(place)? == cells.values[place]));
    // The cells on the lines agree in any table.
    known
        .try_fold(0, |count, agrees| agrees.then_some(count + 1))
        .is_some_and(|count| 2 * count > cells.len())
}

fn line(cells: &Cells, anchor: &[Arg], axis: usize) -> Cells {
    let is_on = |&place: &usize| {
        cells
            .point(place)
            .iter()
            .zip(anchor)
            .enumerate()
            .all(|(other, (own, fixed))| other == axis || own == fixed)
    };
    Cells::along(
        Ty::Int,
        (0..cells.len())
            .filter(is_on)
            .map(|place| (cells.number(place, axis), cells.values[place])),
    )
}
