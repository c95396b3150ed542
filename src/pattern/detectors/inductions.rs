//! A value that follows from those of a position's parts: of a list without one end, or of the
//! subtrees below the root. The step is a smaller table, whose law is found like any other.

use std::collections::BTreeMap;

use hashbrown::HashMap;
use itertools::Itertools;

use super::{explain, is_borne_out, structures, weights};
use crate::pattern::Kind;
use crate::pattern::cells::Cells;
use crate::pattern::formula::{Arg, ArgKind, Expr, Op, Point};
use crate::pattern::guess::{Guess, shortest};
use crate::pattern::meter::Meter;

const STEPS_PER_CELL: u64 = 1500;

/// The one axis that holds no numbers, if it is of this kind.
fn only_axis(cells: &Cells, kind: ArgKind) -> Option<usize> {
    let others = cells.domains.iter().positions(|domain| domain.kind != ArgKind::Number);
    others.exactly_one().ok().filter(|&axis| cells.domains[axis].kind == kind)
}

/// The steps as cells, if each has one result and they recur often enough to show that.
fn as_function(cells: &Cells, steps: impl Iterator<Item = (Point, i64)>) -> Option<Cells> {
    let (mut results, mut count) = (BTreeMap::new(), 0);
    for (point, value) in steps {
        (*results.entry(point).or_insert(value) == value).then_some(())?;
        count += 1;
    }
    (2 * count >= 3 * results.len() + 20).then(|| Cells::new(cells.ty, results))
}

/// A fold from either end of a list.
pub(in crate::pattern) fn along_list(cells: &Cells, meter: &Meter) -> Option<Guess> {
    let axis = only_axis(cells, ArgKind::List)
        .filter(|&axis| cells.domains[axis].lengths < Some((2, 0)))?;
    let items = |place: usize| cells.point(place)[axis].items();
    let of_empty = (0..cells.len()).find(|&place| items(place).is_empty());
    let firsts = of_empty.map_or(vec![0, 1, -1], |place| vec![cells.values[place]]);
    let guesses = [false, true].into_iter().filter_map(|is_backwards| {
        let step = |place: usize, first: i64| {
            let split =
                if is_backwards { items(place).split_first() } else { items(place).split_last() };
            let (&item, rest) = split?;
            let mut point: Point = cells.point(place).into();
            point[axis] = Arg::List(rest.into());
            let state = if rest.is_empty() { first } else { cells.value_at(&point)? };
            point[axis] = Arg::Number(item);
            point.push(Arg::Number(state));
            meter.charge(STEPS_PER_CELL);
            Some((point, cells.values[place]))
        };
        let (first, steps) = firsts.iter().find_map(|&first| {
            Some((
                first,
                as_function(cells, (0..cells.len()).filter_map(|place| step(place, first)))?,
            ))
        })?;
        let law = explain(&steps, meter)
            .filter(|law| !law.is_recursive() && is_borne_out(law, &steps))?;
        let mut args = cells.variables();
        let list = std::mem::replace(&mut args[axis], Expr::Item);
        args.push(Expr::Other);
        let list = if is_backwards { Op::Reversed.of(list) } else { list };
        let args = [list, first.into(), law.embedded(&args, &|own| own)];
        Some(Guess::new(Kind::Fold, Expr::Apply(Op::Fold, args.into())))
    });
    shortest(cells, guesses).map(|fit| fit.guess)
}

/// A recursion over the children of vertex 0.
pub(in crate::pattern) fn over_children(cells: &Cells, meter: &Meter) -> Option<Guess> {
    let axis = only_axis(cells, ArgKind::Graph)?;
    meter.charge(cells.len() as u64 * STEPS_PER_CELL);
    let tree = |place: usize| cells.point(place)[axis].nested();
    // Trees of one shape get one number, whatever their vertices are called.
    let mut numbers = HashMap::<Vec<i64>, i64>::new();
    let mut number = |below: &[i64]| {
        let next = numbers.len() as i64;
        Some(*numbers.entry(below.iter().copied().sorted().collect()).or_insert(next))
    };
    let shapes = (0..cells.len()).map(|place| tree(place)?.bottom_up(&mut number));
    let shapes: Vec<_> = shapes.collect::<Option<_>>()?;
    let with = |place: usize, arg: Arg| {
        let mut point: Point = cells.point(place).into();
        point[axis] = arg;
        point
    };
    let by_shape: HashMap<Point, i64> = (0..cells.len())
        .map(|place| (with(place, Arg::Number(shapes[place][0])), cells.values[place]))
        .collect();
    let step = |place: usize| {
        let value =
            |&child: &i64| by_shape.get(&with(place, Arg::Number(shapes[place][child as usize])));
        let below: Vec<&i64> = tree(place)?.row(0).iter().map(value).collect::<Option<_>>()?;
        Some((
            with(place, Arg::List(below.into_iter().copied().sorted().collect())),
            cells.values[place],
        ))
    };
    let steps = as_function(cells, (0..cells.len()).filter_map(step))?;
    let guesses = [weights::detect(&steps, meter), structures::quickly(&steps, meter)];
    let law = shortest(&steps, guesses.into_iter().flatten())?.guess.formula;
    let join = law.with(&Expr::ListAxis(axis), &Op::Sorted.of(Expr::Group));
    (!law.is_recursive() && is_borne_out(&law, &steps))
        .then(|| Guess::new(Kind::Fold, Op::TreeFold.of2(Expr::ListAxis(axis), join)))
}
