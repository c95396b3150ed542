//! The features of lists, words, grids and graphs, where the search for an expression starts.
//!
//! One small language serves them all. A position gives some lists (`sources`), a few steps turn a
//! list into another, and a fold turns a list into a number (`grammar`). Each list knows what its
//! items are, so letters meet no arithmetic. Of those that agree on the cells, the cheapest is kept.

mod grammar;
mod sources;

use hashbrown::{HashMap, HashSet};
use itertools::Itertools;

use super::cells::Cells;
use super::formula::{Evaluator, Expr, ListItems};
use super::meter::Meter;
use super::search::{Terminal, UNDEFINED, hash, narrowed};
use crate::ordering::order_by;
use grammar::{Phase, Vocabulary};
pub(super) use sources::{contents, letters, vertex_keys};

/// The prices of one operation on a list, and on each of its items.
const STEPS_PER_LIST: u64 = 14;
const STEPS_PER_ITEM: u64 = 2;

/// What the items of a list are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ItemSort {
    /// Numbers of any size, such as heaps.
    Amounts,
    /// Lengths, places and degrees, which are as small as the position.
    Counts,
    /// Ones and zeros.
    Flags,
    Letters,
}

/// A list that can be read off a position.
#[derive(Clone)]
pub(super) struct ListView {
    pub formula: Expr,
    pub cost: usize,
    pub sort: ItemSort,
    /// Whether the places of its items mean something. Those of a graph's vertices do not.
    pub is_ordered: bool,
    phase: Phase,
}

/// A view's list in each cell, where it is defined.
type Lists = Vec<Option<ListItems>>;

/// The views up to a cost that only pick and regroup items, the cheapest first.
pub(super) fn views(cells: &Cells, dearest: usize, meter: &Meter) -> Vec<ListView> {
    let mut found = Vec::new();
    let vocabulary = Vocabulary::of(cells);
    each_view(cells, &vocabulary, (dearest, Phase::Stride), meter, &mut |view, _| {
        found.push(view.clone());
    });
    found
}

/// The features up to a cost, the cheapest first, each with its values in a few hundred cells.
pub(super) fn terminals(cells: &Cells, dearest: usize, meter: &Meter) -> Vec<Terminal> {
    let mut found = Vec::<Terminal>::new();
    let mut by_hash = HashMap::<u64, usize>::new();
    let mut add = |cost: usize, is_count: bool, column: Vec<i32>, formula: &dyn Fn() -> Expr| {
        let undefined = column.iter().filter(|&&value| value == UNDEFINED).count();
        if 2 * undefined > column.len() || column.iter().all_equal() {
            return;
        }
        let place = *by_hash.entry(fingerprint(&column)).or_insert(found.len());
        if found.get(place).is_none_or(|known| cost < known.cost) {
            let terminal =
                Terminal { formula: formula(), cost, is_count, column: Some(column.into()) };
            match found.get_mut(place) {
                Some(known) => *known = terminal,
                None => found.push(terminal),
            }
        }
    };
    for Terminal { formula, cost, is_count, .. } in sources::numbers(cells) {
        meter.charge(cells.len() as u64 * 100 * STEPS_PER_LIST);
        let column = (0..cells.len()).map(|place| narrowed(cells.evaluate(&formula, place)));
        add(cost, is_count, column.collect(), &|| formula.clone());
    }
    let vocabulary = Vocabulary::of(cells);
    each_view(cells, &vocabulary, (dearest - 1, Phase::Map), meter, &mut |view, lists| {
        let folds = vocabulary.folds.iter().filter(|fold| view.cost + fold.cost <= dearest);
        let price = price(lists);
        for fold in folds.filter(|fold| fold.suits(view)) {
            meter.charge(price * fold.formula.size() as u64);
            let mut evaluator = Evaluator::new(&fold.formula, &|_| None);
            let value = |(place, list): (usize, &Option<ListItems>)| {
                narrowed(
                    list.as_ref().and_then(|list| evaluator.number_at(cells.point(place), list)),
                )
            };
            let column = lists.iter().enumerate().map(value).collect();
            let is_count = fold.gives.unwrap_or(view.sort) != ItemSort::Amounts;
            let formula = || fold.formula.with(&Expr::Group, &view.formula);
            add(view.cost + fold.cost, is_count, column, &formula);
        }
    });
    order_by(&mut found, |terminal| terminal.cost);
    found
}

/// Visits the views up to a cost and a phase, in order of cost, but none that equals an earlier one.
fn each_view(
    cells: &Cells,
    vocabulary: &Vocabulary,
    (dearest, last): (usize, Phase),
    meter: &Meter,
    visit: &mut dyn FnMut(&ListView, &Lists),
) {
    let applied = |formula: &Expr, lists: &Lists| -> Lists {
        meter.charge(price(lists) * 2 * formula.size() as u64);
        let mut evaluator = Evaluator::new(formula, &|_| None);
        let each = lists.iter().enumerate();
        each.map(|(place, list)| evaluator.items_at(cells.point(place), list.as_ref()?)).collect()
    };
    let (sources, blank) = (sources::lists(cells), vec![Some(ListItems::new()); cells.len()]);
    let (mut kept, mut seen) = (Vec::<(ListView, Lists)>::new(), HashSet::new());
    for cost in 0..=dearest {
        let mut new = Vec::new();
        let mut offer = |view: ListView, lists: Lists| {
            let hashes = lists.iter().map(|list| {
                let mix =
                    |all: i64, item: &i64| (all ^ item).wrapping_mul(0x2545_f491_4f6c_dd1d) >> 7;
                list.as_ref().map_or(0, |list| list.iter().fold(list.len() as i64 + 99, mix) as i32)
            });
            if seen.insert((fingerprint(&hashes.collect_vec()), view.is_ordered)) {
                visit(&view, &lists);
                new.extend((view.phase < last && cost < dearest).then_some((view, lists)));
            }
        };
        for source in sources.iter().filter(|source| source.cost == cost) {
            offer(source.clone(), applied(&source.formula, &blank));
        }
        for (view, lists) in kept.iter().take_while(|_| !meter.is_spent()) {
            let steps = vocabulary.steps.iter().filter(|step| view.cost + step.cost == cost);
            for step in steps.filter(|step| step.suits(view) && step.phase <= last) {
                offer(step.after(view), applied(&step.formula, lists));
            }
        }
        kept.extend(new);
    }
}

fn price(lists: &Lists) -> u64 {
    let each = |list: &ListItems| STEPS_PER_LIST + STEPS_PER_ITEM * list.len() as u64;
    lists.iter().flatten().map(each).sum()
}

fn fingerprint(column: &[i32]) -> u64 {
    let parts = column.chunks(super::search::WIDEST).map(|part| hash(part.iter().copied()));
    parts.fold(0, |all, part| all.rotate_left(17) ^ part)
}
