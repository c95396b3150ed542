//! A value that is the XOR of one unknown function over the items of a list, or a loss that is the
//! parity of such a sum. Both are linear in the unknown, which is therefore solved for.

use std::collections::BTreeMap;

use itertools::Itertools;
use smallvec::SmallVec;

use super::{explain, heaps, is_borne_out};
use crate::pattern::Kind;
use crate::pattern::cells::Cells;
use crate::pattern::features::{self, ItemSort};
use crate::pattern::formula::Expr::{self, Item, Other, Place};
use crate::pattern::formula::{Arg, ArgKind, Evaluator, Op, Ty};
use crate::pattern::guess::{Guess, shortest};
use crate::pattern::meter::Meter;

const DEAREST_VIEW: usize = 3;
const MOST_UNKNOWNS: usize = 1024;
/// How many solved functions are given a formula.
const MOST_EXPLAINED: usize = 4;
const STEPS_PER_KEY: u64 = 250;

/// A loop over the parts of a position, and what the unknown function may read in it.
struct Summation {
    /// The loop's operation and its arguments before the body.
    op: Op,
    sources: Vec<Expr>,
    /// The last is the part's contents, and the others say where it lies.
    reads: Vec<Expr>,
}

/// The contents, then the params and the place.
type Key = SmallVec<[i64; 4]>;
type Unknowns = [u64; MOST_UNKNOWNS / 64];

pub(in crate::pattern) fn detect(cells: &Cells, meter: &Meter) -> Option<Guess> {
    let spread = |count: usize| (0..cells.len()).step_by(cells.len() / count + 1);
    let few = (0..cells.len().min(600)).step_by(3).chain(spread(100)).unique().collect_vec();
    let many = (0..cells.len().min(1000))
        .chain(spread(500))
        .chain(cells.len().saturating_sub(1500)..cells.len());
    let many = many.unique().collect_vec();
    let flips = if cells.ty == Ty::Bool { 0..=1 } else { 0..=0 };
    let summations = summations(&cells.select(few.iter().copied()), meter);
    let solved =
        summations.iter().cartesian_product(flips).take_while(|_| !meter.is_spent()).filter_map(
            |(summation, flip)| {
                summation.solve(cells, &few, flip, meter)?;
                let weights = summation.solve(cells, &many, flip, meter)?;
                (3 * weights.len() <= 2 * many.len()).then_some((summation, flip, weights))
            },
        );
    let guesses = solved.take(MOST_EXPLAINED).filter_map(|(summation, flip, weights)| {
        Some(Guess::new(Kind::Fold, summation.formula(cells, &weights, flip, meter)?))
    });
    shortest(cells, guesses).map(|fit| fit.guess)
}

fn summations(cells: &Cells, meter: &Meter) -> Vec<Summation> {
    let mut all = Vec::new();
    let mut add = |op, sources: &[Expr], reads: &[Expr]| {
        all.push(Summation { op, sources: sources.into(), reads: reads.into() });
    };
    let views = features::views(cells, DEAREST_VIEW, meter);
    for cost in 0..=DEAREST_VIEW {
        for view in views.iter().filter(|view| view.sort != ItemSort::Letters) {
            if view.cost == cost {
                add(Op::Map, std::slice::from_ref(&view.formula), &[Item]);
            }
            if view.cost + 1 == cost && view.is_ordered {
                add(Op::Map, std::slice::from_ref(&view.formula), &[Place, Item]);
                add(Op::Map, &[Op::Reversed.of(&view.formula)], &[Place, Item]);
            }
        }
        for (axis, domain) in cells.domains.iter().enumerate().filter(|_| cost == 1) {
            let whole = Expr::ListAxis(axis);
            for content in
                features::contents(cells, axis).into_iter().filter(|_| domain.kind.is_grid())
            {
                add(Op::EachCell, std::slice::from_ref(&whole), &[Place, Other, content]);
            }
            let others = cells.domains.iter().enumerate().filter(|_| domain.kind == ArgKind::List);
            for (other, beside) in others.filter(|&(other, _)| other != axis) {
                let keys = match beside.kind {
                    ArgKind::Graph => features::vertex_keys(&Expr::ListAxis(other)).into(),
                    ArgKind::List => vec![Expr::ListAxis(other)],
                    _ => Vec::new(),
                };
                keys.into_iter()
                    .for_each(|keys| add(Op::Zip, &[whole.clone(), keys], &[Other, Item]));
            }
        }
    }
    all
}

impl Summation {
    fn over(&self, body: &Expr) -> Expr {
        match self.op {
            Op::Zip => self.sources[0].beside(&self.sources[1], body),
            op => op.of2(&self.sources[0], body),
        }
    }

    /// The keys whose weights add up to a cell.
    fn keys(&self, columns: &[Expr], point: &[Arg], params: &[usize]) -> Option<Vec<Key>> {
        let column = |formula| Evaluator::new(formula, &|_| None).items_at(point, &[]);
        let columns: Vec<_> = columns.iter().map(column).collect::<Option<_>>()?;
        let (contents, places) = columns.split_last()?;
        let key = |(at, &content): (usize, &i64)| {
            let params = params.iter().map(|&axis| point[axis].items()[0]);
            [content].into_iter().chain(params).chain(places.iter().map(|own| own[at])).collect()
        };
        Some(contents.iter().enumerate().map(key).collect())
    }

    /// The weights that the cells settle, as cells over the params and what it reads.
    fn solve(&self, cells: &Cells, places: &[usize], flip: i64, meter: &Meter) -> Option<Cells> {
        let (columns, params) =
            (self.reads.iter().map(|read| self.over(read)).collect_vec(), cells.number_axes());
        let (mut numbers, mut sums) = (BTreeMap::<Key, usize>::new(), Vec::new());
        for &place in places {
            let keys = self.keys(&columns, cells.point(place), &params)?;
            meter.charge(STEPS_PER_KEY * (1 + keys.len() as u64));
            let new = keys.iter().filter(|key| !numbers.contains_key(*key)).count();
            if numbers.len() + new <= MOST_UNKNOWNS {
                numbers.extend(keys.iter().map(|key| (key.clone(), 0)));
                sums.push((keys, cells.values[place] ^ flip));
            }
        }
        numbers.values_mut().zip(0..).for_each(|(number, rank)| *number = rank);

        // Each equation is filed under its highest unknown.
        let mut equations = vec![None::<(Unknowns, i64)>; numbers.len()];
        for (keys, mut value) in sums {
            let mut unknowns = Unknowns::default();
            keys.iter().map(|key| numbers[key]).for_each(|at| unknowns[at / 64] ^= 1 << (at % 64));
            while let Some((known, known_value)) =
                highest(&unknowns).and_then(|at| equations[at].as_ref())
            {
                unknowns.iter_mut().zip(known).for_each(|(own, known)| *own ^= known);
                value ^= known_value;
            }
            match highest(&unknowns) {
                Some(at) => equations[at] = Some((unknowns, value)),
                None => (value == 0).then_some(())?,
            }
        }
        // The least contents may weigh nothing where the cells leave that open.
        let least = numbers.keys().next()?[0];
        let mut weights = Vec::<Option<i64>>::new();
        for (key, equation) in numbers.keys().zip(equations) {
            weights.push(match equation {
                None => (key[0] == least).then_some(0),
                Some((unknowns, value)) => (0..weights.len())
                    .filter(|at| unknowns[at / 64] >> (at % 64) & 1 == 1)
                    .try_fold(value, |value, at| Some(value ^ weights[at]?)),
            });
        }
        let settled = numbers.keys().zip(weights).filter_map(|(key, weight)| {
            Some((key[1..].iter().chain(&key[..1]).copied().map(Arg::Number).collect(), weight?))
        });
        Some(Cells::new(Ty::Int, settled)).filter(|weights| weights.len() > 0)
    }

    fn formula(&self, cells: &Cells, weights: &Cells, flip: i64, meter: &Meter) -> Option<Expr> {
        let factored = heaps::detect(weights, meter);
        let whole = explain(weights, meter).map(|law| Guess::new(Kind::Fold, law));
        let law = shortest(weights, factored.into_iter().chain(whole))?.guess.formula;
        if !is_borne_out(&law, weights) {
            return None;
        }
        if law.is_recursive() {
            return self.through_single_items(cells, &law);
        }
        let params = cells.number_axes().into_iter().map(Expr::Axis);
        let each =
            self.over(&law.embedded(&params.chain(self.reads.clone()).collect_vec(), &|own| own));
        Some(match cells.ty {
            Ty::Bool => (Op::Sum.of(each) % 2).equals(1 ^ flip),
            _ => Op::XorAll.of(each),
        })
    }

    /// A recursive law for one item is the whole law's own, on lists of one.
    fn through_single_items(&self, cells: &Cells, law: &Expr) -> Option<Expr> {
        let list = Expr::ListAxis(0);
        let is_plain =
            cells.domains.len() == 1 && self.sources == [list.clone()] && self.reads == [Item];
        let alone = |items: Vec<Expr>| vec![Expr::Apply(Op::List, items.into())];
        (is_plain && cells.ty == Ty::Int && cells.domains[0].lengths?.0 <= 1).then(|| {
            let each = Op::XorAll.of(self.over(&Expr::Own(alone(vec![Item]).into())));
            Op::Len
                .of(&list)
                .equals(1)
                .choose(law.embedded(&[Op::Index.of2(&list, 0)], &alone), each)
        })
    }
}

fn highest(unknowns: &Unknowns) -> Option<usize> {
    let word = unknowns.iter().rposition(|&word| word != 0)?;
    Some(64 * word + unknowns[word].ilog2() as usize)
}
