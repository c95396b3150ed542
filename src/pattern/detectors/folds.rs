//! Folds over a list or over several heaps.
//!
//! The XOR of `f(item)` is linear in the unknown `f`, which is therefore solved for. The folds that
//! have no unknown serve the search as terminals.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::explain;
use crate::pattern::Kind;
use crate::pattern::cells::Cells;
use crate::pattern::formula::{Evaluator, Expr, Op, Ty};
use crate::pattern::guess::{Guess, shortest};
use crate::pattern::meter::Meter;
use crate::pattern::search::Terminal;

/// Lists of at most this length also offer each item by its place.
const MOST_INDEXED: usize = 6;

pub(super) fn detect(cells: &Cells, meter: &Meter) -> Option<Guess> {
    if cells.ty != Ty::Int || cells.domains.len() != 1 || !cells.has_lists() {
        return None;
    }
    let guesses = views(&Expr::ListAxis(0)).into_iter().take_while(|_| !meter.is_spent()).flat_map(
        |(_, view)| {
            let by_item = weights(cells, &view, |items| items.to_vec())
                .and_then(|known| of_items(cells, &view, &known, meter));
            let by_place = [0, 1].map(|tails| of_heads(cells, &view, tails, meter));
            let formulas = [by_item].into_iter().chain(by_place).flatten();
            formulas.map(|formula| Guess::new(Kind::Fold, formula))
        },
    );
    shortest(cells, guesses).map(|fit| fit.guess)
}

/// A coin game: each head, or item whose parity is not `tails`, counts for the value of its place.
fn of_heads(cells: &Cells, view: &Expr, tails: i64, meter: &Meter) -> Option<Expr> {
    let heads = |items: &[i64]| {
        items.iter().positions(|item| item & 1 != tails).map(|place| place as i64).collect()
    };
    let weight = explain(&weights(cells, view, heads)?, meter)?.at(&Expr::Place)?;
    Some(Op::XorAll.of(Op::Map.of2(view, (Expr::Item + tails) % 2 * weight)))
}

fn of_items(cells: &Cells, view: &Expr, weights: &Cells, meter: &Meter) -> Option<Expr> {
    let law = explain(weights, meter)?;
    let xor_of = |each: Expr| Op::XorAll.of(Op::Map.of2(view, each));
    law.at(&Expr::Item).map(xor_of).or_else(|| {
        // A recursive law for one item is the whole law's own, on lists of one.
        let alone = |items: Vec<Expr>| vec![Expr::Apply(Op::List, items.into())];
        let single = law.embedded(&[Op::Index.of2(view, 0)], &alone);
        let each = xor_of(Expr::Own(alone(vec![Expr::Item]).into()));
        let has_singles = cells.domains[0].lengths?.0 <= 1 && *view == Expr::ListAxis(0);
        has_singles.then(|| Op::Len.of(view).equals(1).choose(single, each))
    })
}

/// The `f` for which each cell is the XOR of `f(key)` over the keys of its view, by elimination.
fn weights(cells: &Cells, view: &Expr, keys: impl Fn(&[i64]) -> Vec<i64>) -> Option<Cells> {
    // Each equation is filed under its highest key.
    let mut equations = BTreeMap::<u32, (u128, i64)>::new();
    let mut seen = 0u128;
    for place in (cells.len() / 50).min(8)..cells.len() {
        let items = Evaluator::new(view, &|_| None).items_at(cells.point(place))?;
        let (mut unknowns, mut value) = (0u128, cells.values[place]);
        for key in keys(&items) {
            let bit = 1u128.checked_shl(key.try_into().ok()?)?;
            (unknowns, seen) = (unknowns ^ bit, seen | bit);
        }
        while let Some(known) = unknowns.checked_ilog2().and_then(|key| equations.get(&key)) {
            (unknowns, value) = (unknowns ^ known.0, value ^ known.1);
        }
        match unknowns.checked_ilog2() {
            Some(key) => drop(equations.insert(key, (unknowns, value))),
            None => (value == 0).then_some(())?,
        }
    }
    let mut solved = BTreeMap::<u32, i64>::new();
    for key in (0..u128::BITS).filter(|key| seen >> key & 1 == 1) {
        let (unknowns, value) = equations.get(&key).copied().unwrap_or_default();
        let lower = solved.iter().filter(|&(other, _)| unknowns >> other & 1 == 1);
        solved.insert(key, lower.fold(value, |value, (_, weight)| value ^ weight));
    }
    (!solved.is_empty()).then(|| {
        Cells::along(Ty::Int, solved.into_iter().map(|(key, weight)| (key.into(), weight)))
    })
}

/// A list, the gaps in it, and every other item of either, counted from each end, with costs.
fn views(list: &Expr) -> Vec<(usize, Expr)> {
    let gaps = Op::Gaps.of(list);
    let wholes = [
        (1, list.clone()),
        (2, gaps.clone()),
        (2, Op::Rest.of(gaps)),
        // The free squares between coins.
        (2, Op::Gaps.of(Op::Map.of2(list, Expr::Item - Expr::Place))),
        (3, Op::Gaps.of(Op::Reversed.of(list))),
        (3, Op::Gaps.of(Op::Sorted.of(list))),
    ];
    let with_halves = |(cost, whole): (usize, Expr)| {
        let ends = [whole.clone(), Op::Reversed.of(&whole)].into_iter();
        let halves =
            ends.flat_map(|end| [Op::EveryOther.of(&end), Op::EveryOther.of(Op::Rest.of(end))]);
        [(cost, whole)].into_iter().chain(halves.map(move |half| (cost + 1, half)))
    };
    wholes.into_iter().flat_map(with_halves).collect()
}

/// The folds that ignore the order of a list, the commonest first.
pub(super) fn of_heaps(heaps: &Expr, params: &[Expr]) -> Vec<Terminal> {
    let x = &Expr::Item;
    let each = |of: &Expr, body: Expr| Op::Map.of2(of, body);
    let mut folds = vec![(1, Op::XorAll.of(heaps)), (1, Op::Sum.of(heaps))];
    let moduli =
        params.iter().flat_map(|param| [param + 1, param.clone()]).chain((2..=4).map(Expr::Int));
    for modulus in moduli {
        folds.push((3, Op::XorAll.of(each(heaps, x % &modulus))));
        folds.push((3, Op::Largest.of(each(heaps, x % &modulus))));
        folds.push((4, Op::XorAll.of(each(heaps, x / &modulus))));
        folds.push((4, Op::Sum.of(each(heaps, x / &modulus))));
        folds.push((3, Op::Balanced.of2(heaps, &modulus)));
        folds.push((4, Op::Carryless.of2(heaps, &modulus)));
    }
    folds.extend([
        (2, Op::Count.of2(heaps, Op::Largest.of(heaps))),
        (3, Op::Count.of2(heaps, Op::Smallest.of(heaps))),
        (2, Op::Sum.of(each(heaps, x % 2))),
        (3, Op::Count.of2(heaps, 0)),
        (3, Op::Count.of2(heaps, 1)),
        (4, Op::XorAll.of(each(heaps, x - 1))),
        (4, Op::XorAll.of(each(heaps, x + 1))),
        (4, Op::XorAll.of(each(&Op::PairXors.of(heaps), x ^ (x - 1)))),
    ]);
    folds.into_iter().map(|(cost, formula)| Terminal { formula, cost }).collect()
}

/// Those, and the folds that mind the order.
pub(super) fn of_list(
    axis: usize,
    (shortest, longest): (usize, usize),
    params: &[Expr],
) -> Vec<Terminal> {
    let (list, x, i) = (&Expr::ListAxis(axis), &Expr::Item, &Expr::Place);
    let mut folds =
        vec![(1, Op::Len.of(list)), (1, Op::Largest.of(list)), (2, Op::Smallest.of(list))];
    if shortest == longest && longest <= MOST_INDEXED {
        folds.extend((0..longest as i64).map(|place| (2, Op::Index.of2(list, place))));
    }
    folds.extend([(2, Op::Index.of2(list, 0)), (2, Op::Last.of(list))]);
    for (cost, view) in views(list).into_iter().skip(1) {
        folds.push((cost + 1, Op::XorAll.of(&view)));
        folds.push((cost + 2, Op::Sum.of(&view)));
        folds.push((cost + 2, Op::XorAll.of(Op::Map.of2(&view, x - 1))));
    }
    folds.extend([
        (3, Op::XorAll.of(Op::Map.of2(list, x % 2 * i))),
        (3, Op::XorAll.of(Op::Map.of2(list, x % 2 * (i + 1)))),
        (4, Op::Sum.of(Op::Map.of2(list, x * i))),
    ]);
    // How far from either end the first item above 0, or above 1, stands.
    for (end, cap) in [list.clone(), Op::Reversed.of(list)].into_iter().cartesian_product([1, 2]) {
        folds.push((3, Op::Find.of2(Op::Map.of2(end, Op::Min.of2(x, cap)), cap)));
    }
    if shortest >= 2 {
        folds.push((3, Op::Index.of2(Op::Reversed.of(list), 1)));
    }
    let ordered = folds.into_iter().map(|(cost, formula)| Terminal { formula, cost });
    of_heaps(list, params).into_iter().chain(ordered).collect_vec()
}
