//! Long runs of equal values, followed to 10¹⁸ by bisection.
//!
//! Where a heap moves to all those in a window whose ends rise with it, the value can change only
//! when an end passes into another run. The ends get formulas, from the moves of the smaller heaps.

use itertools::Itertools;

use super::Kind;
use super::attack::mex;
use super::cells::Cells;
use super::detectors::explain;
use super::evidence::Evidence;
use super::formula::{Arg, Expr, Op, Point, Ty, value_of};
use super::guess::Guess;
use super::meter::Meter;
use super::probe::{MoveParts, Probe, SHARES};
use super::variable::Variable;
use crate::error::Result;

pub(super) const LAST: i64 = 1_000_000_000_000_000_000;
/// The table must have at most one run for so many cells, and the law at most so many runs.
const CELLS_PER_RUN: usize = 20;
const MOST_RUNS: usize = 400;
/// The most heaps whose moves are listed, and the first few, which may be irregular.
const MOST_LISTED: i64 = 3000;
const IRREGULAR: usize = 32;
const MOST_WINDOWS: usize = 8;

/// The least and the greatest heap after a move.
type WindowEnds<T> = [T; 2];

pub(super) struct LongRuns {
    pub guess: Guess,
    /// The length of the formulas that the runs follow from.
    pub bits: f64,
    /// The first and the last cell of each run.
    pub ends: Vec<(Point, i64)>,
}

fn at(heap: i64) -> Point {
    [Arg::Number(heap)].into_iter().collect()
}

pub(super) fn long_runs(
    evidence: &Evidence,
    axes: &[Variable],
    probe: &mut Probe,
    meter: &Meter,
) -> Result<Option<LongRuns>> {
    let cells = &evidence.cells;
    let runs = cells.values.iter().dedup().count();
    let is_suitable = probe.play_for(evidence.subject).is_some()
        && (3..=cells.len() / CELLS_PER_RUN).contains(&runs)
        && cells.len() > 4 * IRREGULAR;
    let Some(start) =
        cells.sequence_start().filter(|&start| is_suitable && (0..LAST / 2).contains(&start))
    else {
        return Ok(None);
    };
    let own = Meter::new(meter.budget, (probe.allowance / 4).min(1 << 30));
    let (first, each) = (start + IRREGULAR as i64, own.left() * 5 / SHARES);
    let far =
        std::iter::successors(Some(first + MOST_LISTED), |heap| heap.checked_add(heap / 3 + 1));
    let mut listed = Vec::new();
    for heaps in
        [(first..first + MOST_LISTED).collect_vec(), far.take_while(|&heap| heap <= LAST).collect()]
    {
        let (rest, mut found) = (own.left() / 2, Vec::new());
        for heap in heaps.into_iter().take_while(|_| own.left() > rest) {
            let Ok(moves) = probe.moves(axes, &at(heap), each, &own)? else { break };
            let Some(options) = options(heap, &moves) else { return Ok(None) };
            found.push((heap, options));
        }
        listed.push(found);
    }
    meter.absorb(&own);
    let Some(windows) = windows(&listed[0], &listed[1], cells.domains[0].low, meter) else {
        return Ok(None);
    };
    Ok(followed(cells, &windows).map(|(starts, values)| {
        let passed = Op::Map
            .of2(Expr::table(starts[1..].iter().copied()), Op::Le.of2(Expr::Item, Expr::Axis(0)));
        let lasts = starts[1..].iter().map(|start| start - 1).chain([LAST]).zip(&values);
        let ends = starts.iter().copied().zip(&values).chain(lasts);
        LongRuns {
            ends: ends.map(|(heap, &value)| (at(heap), value)).collect(),
            guess: Guess::new(Kind::Runs, Op::Sum.of(passed).selects(values)),
            bits: windows.iter().flatten().dedup().map(Expr::bits).sum(),
        }
    }))
}

/// The heaps after each move, if there are some and each is one smaller heap.
fn options(heap: i64, moves: &[MoveParts]) -> Option<Vec<i64>> {
    let option = |parts: &MoveParts| match &parts[..] {
        [(Some(point), 1)] => Some(point[0].items()[0]).filter(|&option| option < heap),
        _ => None,
    };
    moves.iter().map(option).collect::<Option<Vec<_>>>().filter(|all| !all.is_empty())
}

/// One window for all the moves, or one for each of a few. They are fitted on `near` alone.
fn windows(
    near: &[(i64, Vec<i64>)],
    far: &[(i64, Vec<i64>)],
    low: i64,
    meter: &Meter,
) -> Option<Vec<WindowEnds<Expr>>> {
    let formula = |end: &dyn Fn(&[i64]) -> Option<i64>| {
        let ends: Vec<_> =
            near.iter().map(|(heap, own)| Some((*heap, end(own)?))).collect::<Option<_>>()?;
        let law = explain(&Cells::along(Ty::Int, ends), meter)?;
        let may_fall = |node: &Expr| {
            use Op::*;
            matches!(node, Expr::Own(_) | Expr::Table(_))
                || matches!(node, Expr::Apply(op, _) if !matches!(op, Add | Sub | Mul | Div | Min | Max | Isqrt | Ilog | BitLength | Pow | FloorPhi))
        };
        let holds = |(heap, own): &(i64, Vec<i64>)| value_of(&law, &at(*heap)) == end(own);
        (!law.has(&may_fall) && far.iter().all(holds)).then_some(law)
    };
    let is_unbroken = |(_, own): &(i64, Vec<i64>)| {
        own.iter()
            .sorted_unstable()
            .tuple_windows()
            .all(|(one, next)| next - one <= 1 && *one >= low)
    };
    (near.len() >= 4 * IRREGULAR).then_some(())?;
    if near.iter().chain(far).all(is_unbroken) {
        return Some(vec![[
            formula(&|own| own.iter().copied().min())?,
            formula(&|own| own.iter().copied().max())?,
        ]]);
    }
    let count = near.iter().chain(far).map(|(_, own)| own.len()).all_equal_value().ok()?;
    (count <= MOST_WINDOWS).then_some(())?;
    (0..count).map(|rank| formula(&|own| Some(own[rank])).map(|end| [end.clone(), end])).collect()
}

/// The start and the value of each run. Only the first few values are the table's.
fn followed(cells: &Cells, windows: &[WindowEnds<Expr>]) -> Option<(Vec<i64>, Vec<i64>)> {
    let opening = (cells.domains[0].low..).zip(&cells.values[..IRREGULAR]);
    let (mut starts, mut values): (Vec<i64>, Vec<i64>) =
        opening.dedup_by(|one, other| one.1 == other.1).unzip();
    let mut heap = cells.domains[0].low + IRREGULAR as i64;
    // The runs in which the ends of each window lie.
    let runs = |starts: &[i64], heap: i64| -> Option<Vec<WindowEnds<usize>>> {
        let window = |ends: &WindowEnds<Expr>| {
            let [least, most] = [0, 1].map(|end| value_of(&ends[end], &at(heap)));
            let run = |end: i64| starts.partition_point(|&start| start <= end).checked_sub(1);
            (least <= most && most? < heap).then_some([run(least?)?, run(most?)?])
        };
        windows.iter().map(window).collect()
    };
    for _ in 0..MOST_RUNS * 2 * windows.len() {
        let options =
            runs(&starts, heap)?.into_iter().flat_map(|[least, most]| &values[least..=most]);
        let value = match cells.ty {
            Ty::Bool => options.sum::<i64>().min(1) ^ 1,
            _ => mex(options.copied()),
        };
        if values.last() != Some(&value) {
            starts.push(heap);
            values.push(value);
        }
        let (own, mut same, mut changed) = (runs(&starts, heap), heap, LAST + 1);
        while changed - same > 1 {
            let middle = same.midpoint(changed);
            *(if runs(&starts, middle) == own { &mut same } else { &mut changed }) = middle;
        }
        if changed > LAST {
            return (starts.len() <= MOST_RUNS).then_some((starts, values));
        }
        heap = changed;
    }
    None
}
