//! What may be done to a list, and at what cost. Each entry is a formula in [`Expr::Group`].

use itertools::{Itertools, iproduct};

use super::ItemSort::{self, Amounts, Counts, Flags, Letters};
use super::{ListView, sources};
use crate::pattern::cells::Cells;
use crate::pattern::formula::Expr::{self, Group, Item, Other, Place};
use crate::pattern::formula::Op;

/// A view takes at most one step of each phase, in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Phase {
    Source,
    Pick,
    Regroup,
    Rearrange,
    Stride,
    Map,
    Fold,
}

/// What an operation has to do with the order of a list.
#[derive(Clone, Copy, PartialEq)]
enum OrderUse {
    Keeps,
    Needs,
    Makes,
    Loses,
}
use OrderUse::{Keeps, Loses, Makes, Needs};

pub(super) struct ListOperation {
    pub formula: Expr,
    pub cost: usize,
    pub phase: Phase,
    /// The sort of the result, unless that is the sort of the list.
    pub gives: Option<ItemSort>,
    takes: &'static [ItemSort],
    ordering: OrderUse,
}

impl ListOperation {
    pub fn suits(&self, view: &ListView) -> bool {
        view.phase < self.phase
            && self.takes.contains(&view.sort)
            && (view.is_ordered || self.ordering != Needs)
    }

    pub fn after(&self, view: &ListView) -> ListView {
        ListView {
            formula: self.formula.with(&Group, &view.formula),
            cost: view.cost + self.cost,
            sort: self.gives.unwrap_or(view.sort),
            is_ordered: self.ordering == Makes || view.is_ordered && self.ordering != Loses,
            phase: self.phase,
        }
    }
}

const ANY: &[ItemSort] = &[Amounts, Counts, Flags, Letters];
const NUMBERS: &[ItemSort] = &[Amounts, Counts];
const SUMMANDS: &[ItemSort] = &[Amounts, Counts, Flags];
const SYMBOLS: &[ItemSort] = &[Amounts, Letters];

/// The steps from a list to a list, and the folds from a list to a number.
#[derive(Default)]
pub(super) struct Vocabulary {
    pub steps: Vec<ListOperation>,
    pub folds: Vec<ListOperation>,
}

/// What some operations have in common: their phase, what they take and give, and their ordering.
type Signature = (Phase, &'static [ItemSort], Option<ItemSort>, OrderUse);

fn each(body: Expr) -> Expr {
    Op::Map.of2(Group, body)
}

fn backwards() -> Expr {
    Op::Reversed.of(Group)
}

fn gaps_from_zero(list: Expr) -> Expr {
    Op::Gaps.of(Op::AfterZero.of(list))
}

impl Vocabulary {
    /// With the params and the letters of some cells.
    pub fn of(cells: &Cells) -> Self {
        let params = cells.number_axes().into_iter().map(Expr::Axis).collect_vec();
        let mut all = Self::default();
        all.picks(&sources::letters(cells));
        all.regroupings();
        all.strides(&params);
        all.maps(&params);
        all.totals(&params);
        all.landmarks();
        all
    }

    fn add(&mut self, (phase, takes, gives, ordering): Signature, costed: Vec<(usize, Expr)>) {
        let known = if phase == Phase::Fold { &mut self.folds } else { &mut self.steps };
        for (cost, formula) in costed {
            known.push(ListOperation { formula, cost, phase, gives, takes, ordering });
        }
    }

    fn picks(&mut self, letters: &[Expr]) {
        use Phase::Pick;
        let is_letter = letters.iter().map(|letter| (1, each(Item.equals(letter))));
        self.add((Pick, &[Letters], Some(Flags), Keeps), is_letter.collect());
        let distinct = Op::Distinct.of(Group);
        self.add(
            (Pick, NUMBERS, None, Makes),
            vec![(1, Op::Sorted.of(Group)), (2, Op::Sorted.of(&distinct))],
        );
        self.add((Pick, &[Letters], None, Keeps), vec![(1, distinct)]);
        self.add((Pick, SYMBOLS, None, Needs), vec![(1, Op::Cancelled.of(Group))]);
        let (is_odd, is_even) = ((Item % 2).equals(1), (Item % 2).equals(0));
        let tests = [(2, Op::Gt.of2(Item, 0)), (2, Op::Gt.of2(Item, 1)), (3, is_odd), (3, is_even)];
        let kept = tests.iter().map(|(cost, test)| (*cost, Group.kept(Item, test)));
        self.add((Pick, NUMBERS, None, Keeps), kept.collect());
        let flags = tests.into_iter().take(3).map(|(_, test)| (2, each(test)));
        self.add((Pick, &[Amounts], Some(Flags), Needs), flags.collect());
        self.add(
            (Pick, SYMBOLS, Some(Flags), Needs),
            vec![
                (2, Group.beside(backwards(), Op::Ne.of2(Item, Other))),
                (2, Group.beside(Op::Rest.of(Group), Item.equals(Other))),
                (2, Group.beside(Op::Rest.of(Group), Op::Lt.of2(Item, Other))),
            ],
        );
    }

    fn regroupings(&mut self) {
        use Phase::{Rearrange, Regroup};
        // The free squares between coins.
        let spaces = gaps_from_zero(each(Item - Place));
        self.add(
            (Regroup, &[Amounts], None, Needs),
            vec![
                (1, Op::Gaps.of(Group)),
                (1, gaps_from_zero(Group)),
                (2, spaces),
                (2, gaps_from_zero(backwards())),
                (2, Op::PrefixSums.of(Group)),
                (3, Op::PrefixSums.of(backwards())),
                (3, Group.beside(Op::Rest.of(Group), Op::Min.of2(Item, Other))),
            ],
        );
        self.add((Regroup, &[Letters], Some(Counts), Loses), vec![(1, Op::Counts.of(Group))]);
        self.add((Regroup, NUMBERS, Some(Counts), Loses), vec![(2, Op::Counts.of(Group))]);
        self.add((Regroup, &[Letters], Some(Counts), Needs), vec![(1, Op::RunLengths.of(Group))]);
        self.add((Regroup, &[Amounts], Some(Counts), Needs), vec![(2, Op::RunLengths.of(Group))]);
        let pieces = Op::Pieces.of(Group);
        self.add(
            (Regroup, &[Flags], Some(Counts), Needs),
            vec![
                (1, pieces.kept(Item, Op::Gt.of2(Item, 0))),
                (1, pieces),
                (1, Group.kept(Place, Item.equals(1))),
                (2, Op::Pieces.of(each(Expr::Int(1) - Item))),
                (2, Op::PrefixSums.of(each(Item * 2 - 1))),
            ],
        );
        self.add((Rearrange, &[Counts], None, Makes), vec![(2, Op::Sorted.of(Group))]);
        self.add((Rearrange, &[Counts], None, Needs), vec![(2, Op::Rest.of(Op::Front.of(Group)))]);
    }

    fn strides(&mut self, params: &[Expr]) {
        let mut starts_and_steps = Vec::<(usize, Expr, Expr)>::new();
        for (cost, step) in [(1, 2), (2, 3), (4, 4)] {
            starts_and_steps.extend((0..step).map(|start| (cost, start.into(), step.into())));
        }
        for step in params.iter().flat_map(|param| [param.clone(), param + 1]) {
            starts_and_steps.extend([(2, Expr::Int(0), step.clone()), (2, &step - 1, step)]);
        }
        let strides = iproduct!([Group, backwards()], &starts_and_steps)
            .map(|(list, (cost, start, step))| (*cost, list.every(start, step)));
        let ends = [(2, Op::Rest.of(Group)), (2, Op::Front.of(Group))];
        self.add((Phase::Stride, ANY, None, Needs), strides.chain(ends).collect());
    }

    fn maps(&mut self, params: &[Expr]) {
        let x = &Item;
        let mapped = |bodies: Vec<(usize, Expr)>| {
            bodies.into_iter().map(|(cost, body)| (cost, each(body))).collect_vec()
        };
        let mut bodies =
            vec![(1, x - 1), (1, x / 2), (2, x + 1), (2, x / 3), (2, x % 3), (2, x % 4)];
        bodies.extend([(3, Op::Min.of2(x, 2)), (3, x * (x - 1) / 2), (3, (x + 1) / 2), (3, x * x)]);
        bodies.extend([(3, (x - 1) / 2), (3, Op::Abs.of(x)), (3, Op::Max.of2(x - 1, 0))]);
        let mut tests = vec![(1, x % 2), (2, Op::Gt.of2(x, 0)), (2, Op::Gt.of2(x, 1))];
        tests.push((3, (x % 3).equals(0)));
        for param in params {
            bodies.extend([(1, x % (param + 1)), (2, x % param), (2, x / param)]);
            bodies.extend([(3, x / (param + 1)), (3, (x - 1) / param), (3, Op::Min.of2(x, param))]);
            bodies.extend([(3, x % (param + 1) % 2), (3, x / param % 2)]);
            tests.extend([(2, Op::Ge.of2(x, param)), (2, Op::Gt.of2(x, param))]);
        }
        self.add((Phase::Map, NUMBERS, None, Keeps), mapped(bodies));
        self.add((Phase::Map, NUMBERS, Some(Flags), Keeps), mapped(tests));
        let (twos, primes) = (Op::Valuation.of2(x, 2), Op::Len.of(Op::Factors.of(x)));
        let digits = [Op::Popcount, Op::BitLength, Op::Lowbit].map(|op| op.of(x));
        let inner = digits.into_iter().chain([twos, primes]).map(|body| (3, body));
        self.add((Phase::Map, &[Amounts], None, Keeps), mapped(inner.collect()));
        let weighted = vec![(2, x * Place), (2, x * (Place + 1))];
        self.add((Phase::Map, SUMMANDS, None, Needs), mapped(weighted));
        let coins = vec![(2, x % 2 * Place), (2, x % 2 * (Place + 1))];
        self.add((Phase::Map, &[Amounts], Some(Counts), Needs), mapped(coins));
        self.add((Phase::Map, &[Amounts], None, Needs), mapped(vec![(2, x - Place)]));
    }

    /// The folds that ignore the order of a list.
    fn totals(&mut self, params: &[Expr]) {
        use Phase::Fold;
        self.add((Fold, ANY, Some(Counts), Keeps), vec![(1, Op::Len.of(Group))]);
        let plain = [Op::Sum, Op::XorAll, Op::Largest, Op::Smallest];
        self.add((Fold, SUMMANDS, None, Keeps), plain.map(|op| (1, op.of(Group))).into());
        let mut counts = vec![(2, Op::Mex.of(Group)), (2, Op::Mex.of(Op::AfterZero.of(Group)))];
        let sought = [Op::Smallest.of(Group), Op::Largest.of(Group), 0.into(), 1.into()];
        counts.extend(sought.map(|item| (2, Op::Count.of2(Group, item))));
        counts.push((3, Op::Count.of2(Group, 2)));
        counts.push((2, Op::Len.of(Op::Distinct.of(Group))));
        self.add((Fold, NUMBERS, Some(Counts), Keeps), counts);

        let pairs = Op::Map.of2(Op::PairXors.of(Group), Item ^ (Item - 1));
        let mut digits = vec![(3, Op::GcdAll.of(Group)), (4, Op::XorAll.of(pairs))];
        let moduli = params.iter().flat_map(|param| [(2, param + 1), (3, param.clone())]);
        for (cost, modulus) in moduli.chain([(3, 3.into()), (4, 4.into())]) {
            digits.push((cost, Op::Balanced.of2(Group, &modulus)));
            digits.push((cost + 1, Op::Carryless.of2(Group, modulus)));
        }
        self.add((Fold, &[Amounts], None, Keeps), digits);
    }

    /// The folds that mind it.
    fn landmarks(&mut self) {
        use Phase::Fold;
        let (first, last) = (Op::Index.of2(Group, 0), Op::Last.of(Group));
        let [second, last_but_one] = [Group, backwards()].map(|list| Op::Index.of2(list, 1));
        let middle = Op::Index.of2(Group, Op::Len.of(Group) / 2);
        let items = [(2, &first), (2, &last), (3, &second), (3, &last_but_one), (3, &middle)];
        let items = items.map(|(cost, item)| (cost, item.clone()));
        self.add((Fold, SUMMANDS, None, Needs), items.into());
        let mut places = Vec::new();
        for (cost, list) in [(2, Group), (3, backwards())] {
            let extremes = [Op::Smallest.of(Group), Op::Largest.of(Group)];
            places.extend(extremes.map(|item| (cost, Op::Find.of2(&list, item))));
            // The first item above 0, and the first above 1.
            let capped = |cap: i64| Op::Find.of2(Op::Map.of2(&list, Op::Min.of2(Item, cap)), cap);
            places.extend([1, 2].map(|cap| (cost, capped(cap))));
        }
        self.add((Fold, NUMBERS, Some(Counts), Needs), places);
        self.add(
            (Fold, SYMBOLS, Some(Counts), Needs),
            vec![
                (2, first.equals(&last)),
                (3, first.equals(second)),
                (3, last.equals(last_but_one)),
                (3, Op::Lt.of2(&first, &last)),
                (3, Op::Count.of2(Group, first)),
                (3, Op::Count.of2(Group, last)),
                (3, Op::Inversions.of(Group)),
            ],
        );
    }
}
