//! Case splits: a simple condition, with a small expression that is right wherever it holds.

use std::cmp::Reverse;

use hashbrown::{HashMap, HashSet};
use itertools::Itertools;

use super::bank::{Bank, WIDEST, row_of};
use super::grammar::narrowed;
use crate::ordering::{Ordered, order_by};
use crate::pattern::cells::Cells;
use crate::pattern::formula::{Expr, Op, Ty};

const MOST_TESTED: usize = 500;
const MOST_COMPARED: usize = 70;
/// So many of the cheapest conditions are tried with every term, and not only the likeliest.
const MOST_THOROUGH: usize = 200;
const MOST_CONDITIONS: usize = 30_000;
const MOST_JOINED: usize = 200;
const MOST_TERMS: usize = 300;
/// How many cells of the sample a unit of cost has to pay for.
const CELLS_PER_COST: i64 = 3;

/// Which case to take first.
#[derive(Clone, Copy)]
pub(super) enum Taste {
    /// The one that explains most.
    Greedy,
    /// The one that explains most for its length, as a person would.
    Plain,
}

/// A set of the sample's cells.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Mask([u64; WIDEST / 64]);

impl Mask {
    fn of(members: impl Iterator<Item = bool>) -> Self {
        let mut words = [0; WIDEST / 64];
        for (place, is_member) in members.enumerate() {
            words[place / 64] |= u64::from(is_member) << (place % 64);
        }
        Self(words)
    }

    fn xor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] ^ other.0[word]))
    }

    fn and(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }

    fn count(&self) -> i64 {
        self.0.iter().map(|word| i64::from(word.count_ones())).sum()
    }

    fn is_within(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(own, other)| own & !other == 0)
    }
}

/// How to write a condition or a term, which is put off until one is chosen.
#[derive(Clone, Copy)]
enum Recipe<'a> {
    Given(&'a Expr),
    Constant(i64),
    /// An entry of the bank, an operation and a constant.
    WithConstant(usize, Op, i64),
    WithEntry(usize, Op, usize),
    /// An entry, a modulus, and how the remainder compares with a constant.
    Residue(usize, i64, Op, i64),
    /// How the parity of the sum of two entries compares with 0.
    SumParity(usize, Op, usize),
}

#[derive(Clone, Copy)]
struct CaseBranch<'a> {
    recipe: Recipe<'a>,
    cost: usize,
    /// Where a condition holds, or where a term is right.
    mask: Mask,
}

pub(super) struct Cases<'a> {
    bank: &'a Bank<'a>,
    conditions: Vec<CaseBranch<'a>>,
    /// Those that are right most often come first.
    terms: Vec<CaseBranch<'a>>,
    /// All of them, about in order of cost.
    unlikely: Vec<CaseBranch<'a>>,
    /// Where a truth is false, and where it is true.
    sides: Option<[Mask; 2]>,
    /// What one cell of the sample is worth. In a small sample each has to count for more.
    weight: i64,
}

impl<'a> Cases<'a> {
    /// `nearly` are formulas from elsewhere that are right at most cells.
    pub fn new(bank: &'a Bank<'a>, cells: &Cells, sample: &[usize], nearly: &'a [Expr]) -> Self {
        let target = sample.iter().map(|&place| narrowed(Some(cells.values[place]))).collect_vec();
        let agreement = |row: &[i32], shift: i32| {
            Mask::of(row.iter().zip(&target).map(|(x, &y)| x.wrapping_add(shift) == y))
        };
        let everywhere = Mask::of(target.iter().map(|_| true));
        let conditions = conditions(bank, everywhere);
        let mut terms = Vec::new();
        for formula in nearly {
            let mask = agreement(&row_of(formula, cells, sample), 0);
            terms.push(CaseBranch { recipe: Recipe::Given(formula), cost: 4, mask });
        }
        if cells.ty == Ty::Bool {
            let falsehoods = Mask::of(target.iter().map(|&y| y == 0));
            terms.extend(
                conditions
                    .iter()
                    .map(|test| CaseBranch { mask: test.mask.xor(falsehoods), ..*test }),
            );
        } else {
            for (entry, shift) in (0..bank.len()).cartesian_product([0, 1, -1]) {
                let recipe = Recipe::WithConstant(entry, Op::Add, shift.into());
                let cost = bank.cost(entry) + usize::from(shift != 0);
                terms.push(CaseBranch { recipe, cost, mask: agreement(bank.row(entry), shift) });
            }
        }
        let unlikely = terms;
        let likeliest = unlikely.iter().copied().ordered_by(|term| Reverse(term.gain()));
        let mut terms = likeliest.unique_by(|term| term.mask).take(MOST_TERMS).collect_vec();
        let frequent = target.iter().counts().ordered_by(|&(value, n)| (Reverse(n), value));
        for (&value, _) in frequent.take(6) {
            let mask = Mask::of(target.iter().map(|&y| y == value));
            terms.push(CaseBranch { recipe: Recipe::Constant(value.into()), cost: 0, mask });
        }
        order_by(&mut terms, |term| Reverse(term.gain()));
        let side = |truth| Mask::of(target.iter().map(|&y| y == truth));
        let sides = (cells.ty == Ty::Bool).then(|| [0, 1].map(side));
        Self { bank, conditions, terms, unlikely, sides, weight: (64 / sample.len() as i64).max(1) }
    }

    /// The cheapest pairs of conditions that give a truth when joined by `and`, and by `or`.
    pub fn joined(&self) -> impl Iterator<Item = Expr> {
        // What is false exactly where two conditions hold is true where either fails.
        (self.sides.iter().flatten().zip([false, true])).flat_map(move |(side, truth)| {
            let needed = self.conditions.iter().filter(|test| side.is_within(&test.mask));
            let pairs = needed.take(MOST_JOINED).array_combinations();
            let exact = pairs.filter(|[one, other]| one.mask.and(other.mask) == *side);
            // A fold is cheap in the bank and long when written, so the first may not be the best.
            let cheapest = exact.ordered_by(|[one, other]| one.cost + other.cost).take(16);
            cheapest.map(move |both| {
                let [one, other] = both.map(|test| self.formula(test));
                match truth {
                    true => Op::And.of2(one, other),
                    false => Op::Or.of2(Op::Not.of(one), Op::Not.of(other)),
                }
            })
        })
    }

    /// The cheapest pairs of conditions of which just one holds where a truth does.
    pub fn opposed(&self) -> Vec<Expr> {
        let Some([_, truths]) = self.sides else { return Vec::new() };
        let by_mask: HashMap<_, _> = self.conditions.iter().map(|test| (test.mask, test)).collect();
        let pairs = (self.conditions.iter().take(MOST_CONDITIONS / 10))
            .filter_map(|one| Some([one, *by_mask.get(&one.mask.xor(truths))?]));
        let cheapest = pairs.ordered_by(|[one, other]| one.cost + other.cost).take(16);
        cheapest.map(|[one, other]| Op::Ne.of2(self.formula(one), self.formula(other))).collect()
    }

    /// The terms that are right most often.
    pub fn best_terms(&self) -> impl Iterator<Item = Expr> {
        self.terms.iter().map(|term| self.formula(term))
    }

    /// Conditions, each with a term that is right throughout it, those that explain most first.
    pub fn splits(&self, taste: Taste) -> impl Iterator<Item = (Expr, Expr)> {
        let best_for = |(rank, test): (usize, &'_ CaseBranch<'a>)| {
            let is_right = |term: &&CaseBranch| test.mask.is_within(&term.mask);
            let other = (rank < MOST_THOROUGH).then(|| self.unlikely.iter().find(is_right));
            let right = self.terms.iter().filter(is_right).chain(other.flatten());
            let term = right.min_by_key(|term| term.cost)?;
            let cost = (test.cost + term.cost) as i64;
            let gain = match taste {
                Taste::Greedy => self.weight * test.mask.count() - CELLS_PER_COST * cost,
                // A test such as the parity of a size may be worth a long term.
                Taste::Plain if test.cost <= 3 && term.cost > 0 => (test.mask.count() << 16) / 16,
                Taste::Plain => (test.mask.count() << 16) / (cost + 1).pow(2),
            };
            Some((gain, *test, term))
        };
        let splits = self.conditions.iter().take(MOST_CONDITIONS).enumerate().filter_map(best_for);
        let ranked = splits.ordered_by(|&(gain, ..)| Reverse(gain));
        ranked.map(|(_, test, term)| (self.formula(&test), self.formula(term)))
    }

    fn formula(&self, piece: &CaseBranch) -> Expr {
        match piece.recipe {
            Recipe::Given(formula) => formula.clone(),
            Recipe::Constant(value) => Expr::Int(value),
            Recipe::WithConstant(entry, op, value) => op.of2(self.bank.formula(entry), value),
            Recipe::WithEntry(left, op, right) => {
                op.of2(self.bank.formula(left), self.bank.formula(right))
            }
            Recipe::Residue(entry, modulus, op, value) => {
                op.of2(self.bank.formula(entry) % modulus, value)
            }
            Recipe::SumParity(left, op, right) => {
                op.of2((self.bank.formula(left) + self.bank.formula(right)) % 2, 0)
            }
        }
    }
}

impl CaseBranch<'_> {
    fn gain(&self) -> i64 {
        self.mask.count() - CELLS_PER_COST * self.cost as i64
    }
}

/// Comparisons of cheap expressions with their least values and with each other, the parity of
/// each expression, and the opposites of all these.
fn conditions<'a>(bank: &Bank, everywhere: Mask) -> Vec<CaseBranch<'a>> {
    let defined = (0..bank.len()).filter(|&entry| bank.is_defined(entry)).collect_vec();
    let usable = &defined[..defined.len().min(MOST_TESTED)];
    let mut all = Vec::new();
    let mut add = |recipe: &dyn Fn(Op) -> Recipe<'a>, op: Op, cost: usize, mask: Mask| {
        all.push(CaseBranch { recipe: recipe(op), cost, mask });
        let opposite = op.opposite().map(recipe);
        all.extend(opposite.map(|recipe| CaseBranch { recipe, cost, mask: mask.xor(everywhere) }));
    };
    for &entry in usable {
        let row = bank.row(entry);
        let values = row.iter().copied().sorted_unstable().dedup().take(11).collect_vec();
        for (rank, &value) in values.iter().enumerate().take(if values.len() > 10 { 3 } else { 10 })
        {
            let recipe = |op| Recipe::WithConstant(entry, op, value.into());
            let cost = bank.cost(entry) + usize::from(rank > 0) + usize::from(value.abs() > 3);
            add(&recipe, Op::Eq, cost, Mask::of(row.iter().map(|&x| x == value)));
            add(&recipe, Op::Le, cost, Mask::of(row.iter().map(|&x| x <= value)));
        }
    }
    for (rank, &right) in usable.iter().enumerate() {
        // The cheapest are compared with all, and the next cheapest with each other.
        for &left in &usable[..if rank < MOST_COMPARED { rank } else { 3 }] {
            let recipe = |op| Recipe::WithEntry(left, op, right);
            let cost = bank.cost(left) + bank.cost(right);
            let sides = || bank.row(left).iter().zip(bank.row(right));
            add(&recipe, Op::Eq, cost, Mask::of(sides().map(|(a, b)| a == b)));
            add(&recipe, Op::Lt, cost, Mask::of(sides().map(|(a, b)| a < b)));
            add(&recipe, Op::Le, cost, Mask::of(sides().map(|(a, b)| a <= b)));
            if rank < MOST_COMPARED {
                let mask = Mask::of(sides().map(|(a, b)| (a ^ b) & 1 == 0));
                add(&|op| Recipe::SumParity(left, op, right), Op::Eq, cost + 3, mask);
            }
        }
    }
    for (rank, &entry) in defined.iter().enumerate() {
        let (row, cost) = (bank.row(entry), bank.cost(entry));
        let evens = Mask::of(row.iter().map(|x| x & 1 == 0));
        // The parity of a size must come before the odd features that happen to equal it.
        let cost_of_parity = if bank.has_count(entry) && cost == 1 { 1 } else { cost + 2 };
        add(&|op| Recipe::Residue(entry, 2, op, 0), Op::Eq, cost_of_parity, evens);
        if !bank.is_terminal(entry) {
            continue;
        }
        if rank >= MOST_TESTED {
            let least = row.iter().copied().min().unwrap_or_default();
            let mask = Mask::of(row.iter().map(|&x| x == least));
            add(&|op| Recipe::WithConstant(entry, op, least.into()), Op::Eq, cost, mask);
        }
        for (modulus, value) in [3, 4].into_iter().cartesian_product(0..3).filter(|_| cost <= 3) {
            let mask = Mask::of(row.iter().map(|x| x.rem_euclid(modulus) == value));
            let recipe = |op| Recipe::Residue(entry, modulus.into(), op, value.into());
            add(&recipe, Op::Eq, cost + 3 + usize::from(value > 0), mask);
        }
    }
    order_by(&mut all, |test| test.cost);
    let mut seen = HashSet::<Mask>::from([everywhere, everywhere.xor(everywhere)]);
    all.retain(|test| seen.insert(test.mask));
    all
}
