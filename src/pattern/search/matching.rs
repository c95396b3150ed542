//! Finding the last step of a formula from the target's side, which reaches about twice the size
//! of anything in the bank.

use hashbrown::HashMap;
use itertools::Itertools;
use num_integer::Integer;
use rayon::prelude::*;
use smallvec::SmallVec;

use super::bank::{Bank, hash};
use super::grammar::{FEATURES, Feature, UNDEFINED};
use crate::budget::Budget;
use crate::ordering::Ordered;
use crate::pattern::formula::{Expr, Op, Ty};

/// The most matches that one method hands on.
const MOST_MATCHES: usize = 200;

/// So many values of each row are kept side by side. They turn nearly every candidate away without
/// a look at the rows, which do not fit in a cache.
const HEAD: usize = 16;
/// How many entries are dealt with between looks at the budget.
const CHUNK: usize = 256;

/// Formulas that give `target` on the bank's sample. The target's first two values differ.
pub(super) struct Matcher<'a> {
    bank: &'a Bank<'a>,
    target: &'a [i32],
    heads: Vec<[i32; HEAD]>,
    /// About how many pairs of expressions to try for each operation.
    pairs: usize,
    budget: &'a Budget,
}

/// An entry of the bank, and its first two values.
type Operand = (usize, [i32; 2]);

impl<'a> Matcher<'a> {
    pub fn new(bank: &'a Bank<'a>, target: &'a [i32], pairs: usize, budget: &'a Budget) -> Self {
        let head = |entry| std::array::from_fn(|at| bank.row(entry)[at % target.len()]);
        Self { bank, target, heads: (0..bank.len()).map(head).collect(), pairs, budget }
    }

    #[inline]
    fn value(&self, entry: usize, place: usize) -> i32 {
        self.heads[entry].get(place).copied().unwrap_or_else(|| self.bank.row(entry)[place])
    }

    pub fn matches(&self, ty: Ty) -> Vec<Expr> {
        let mut found = self.singles(ty);
        if ty == Ty::Bool {
            found.extend([true, false].into_iter().flat_map(|truth| self.equations(truth)));
            let all = self.heads.iter().map(|head| [head[0], head[1]]).enumerate().collect_vec();
            found.extend([Op::Le, Op::Lt].into_iter().flat_map(|op| self.scan(op, 0, &all, &all)));
            found.extend(self.parities_of_sums());
            let joints = [Op::Min, Op::Max, Op::Div, Op::Mod];
            found.extend(joints.into_iter().flat_map(|op| self.parities(op)));
            return found;
        }
        found.extend(self.sums());
        for shift in [0, 1, -1] {
            found.extend(self.xors(shift));
        }
        for shift in [0, 1] {
            found.extend(self.operations(shift));
        }
        found
    }

    /// The bank's entries, until the time is up.
    fn entries(&self) -> impl Iterator<Item = usize> {
        (0..self.bank.len()).take_while(|entry| entry % CHUNK != 0 || self.budget.check().is_ok())
    }

    fn each_entry(&self, find: impl Fn(usize) -> Option<Expr> + Sync) -> Vec<Expr> {
        let entries = (0..self.bank.len()).into_par_iter().chunks(CHUNK);
        let in_chunk = |chunk: Vec<usize>| match self.budget.check().is_err() {
            true => Vec::new(),
            false => chunk.into_iter().filter_map(&find).take(MOST_MATCHES).collect(),
        };
        entries.map(in_chunk).collect::<Vec<_>>().into_iter().flatten().take(MOST_MATCHES).collect()
    }

    /// One expression, or a feature of one, under a map with free constants.
    fn singles(&self, ty: Ty) -> Vec<Expr> {
        let modulus = self.target.iter().max().map_or(0, |&most| i64::from(most) + 1);
        let mut found = self.each_entry(|entry| {
            let at = |place: usize| self.value(entry, place);
            let map = match ty {
                Ty::Bool => self.test(at),
                _ => (self.affine(at))
                    .or_else(|| self.quotient(at))
                    .or_else(|| self.residue(at, modulus)),
            };
            Some(map?.with_item(&self.bank.formula(entry)))
        });
        // The maps take in whatever a linear feature could do.
        let features = FEATURES.par_iter().filter(|feature| !feature.is_linear);
        let featured: Vec<_> =
            features.flat_map_iter(|feature| self.featured(feature, ty)).collect();
        let cheapest = featured.ordered_by(|&(cost, _)| cost).take(MOST_MATCHES);
        found.extend(cheapest.map(|(_, formula)| formula));
        found
    }

    /// The matches through one feature, with their costs. Its values stay in a cache meanwhile.
    fn featured(&self, feature: &Feature, ty: Ty) -> Vec<(usize, Expr)> {
        let places = 0..HEAD.min(self.target.len());
        let (truths, falsehoods): (Vec<_>, Vec<_>) = places.partition(|&at| self.target[at] == 1);
        let through = |entry: usize| {
            let at = |place: usize| feature.apply(self.value(entry, place));
            let map = match ty {
                Ty::Bool => may_separate(at, [&truths, &falsehoods]).then(|| self.test(at))?,
                _ => self.affine(at),
            };
            let formula = map?.with_item(&feature.formula.with_item(&self.bank.formula(entry)));
            Some((self.bank.cost(entry) + feature.cost, formula))
        };
        let entries = self.entries().take(self.pairs / 256);
        let suited = entries.filter(|&entry| feature.suits_counts || !self.bank.has_count(entry));
        suited.filter_map(through).take(MOST_MATCHES / 10).collect()
    }

    fn pairs_with(&self, at: impl Fn(usize) -> i32) -> impl Iterator<Item = (i64, i64)> {
        self.target
            .iter()
            .enumerate()
            .map(move |(place, &wanted)| (at(place).into(), wanted.into()))
    }

    fn affine(&self, at: impl Fn(usize) -> i32) -> Option<Expr> {
        let mut pairs = self.pairs_with(at);
        let ((x0, y0), (x1, y1)) = (pairs.next()?, pairs.next()?);
        let (run, rise) = (x1 - x0, y1 - y0);
        let is_on_line = |(x, y): (i64, i64)| {
            x != i64::from(UNDEFINED) && (y - y0).wrapping_mul(run) == (x - x0).wrapping_mul(rise)
        };
        (run != 0 && x0.min(x1) != i64::from(UNDEFINED) && pairs.all(is_on_line)).then(|| {
            let unit = run.gcd(&rise) * run.signum();
            let (run, rise) = (run / unit, rise / unit);
            (Expr::Item * rise + (y0 * run).wrapping_sub(x0 * rise)) / run
        })
    }

    /// `(x + c) / d`.
    fn quotient(&self, at: impl Fn(usize) -> i32 + Copy) -> Option<Expr> {
        (2..=12).find_map(|divisor| {
            let (mut least, mut most) = (i64::MAX, i64::MIN);
            let fits = self.pairs_with(at).all(|(x, y)| {
                (least, most) = (least.min(x - divisor * y), most.max(x - divisor * y));
                most - least < divisor
            });
            fits.then(|| (Expr::Item + 0.clamp(-least, divisor - 1 - most)) / divisor)
        })
    }

    /// `(c + x) % m` or `(c - x) % m`.
    fn residue(&self, at: impl Fn(usize) -> i32 + Copy, modulus: i64) -> Option<Expr> {
        [1, -1].into_iter().filter(|_| modulus >= 2).find_map(|sign| {
            let mut shifts = self.pairs_with(at).map(|(x, y)| (y - sign * x).rem_euclid(modulus));
            Some((Expr::Item * sign + shifts.all_equal_value().ok()?) % modulus)
        })
    }

    /// An equation, a congruence or a bound that sets the true cells apart.
    fn test(&self, at: impl Fn(usize) -> i32) -> Option<Expr> {
        /// What the values on one side have in common.
        #[derive(Clone, Copy)]
        struct Side {
            least: i64,
            most: i64,
            step: i64,
        }
        let mut sides = [None::<Side>; 2];
        for (x, truth) in self.pairs_with(&at) {
            let side = sides[truth as usize].get_or_insert(Side { least: x, most: x, step: 0 });
            side.step = if side.step == 1 { 1 } else { side.step.gcd(&(x - side.least)) };
            (side.least, side.most) = (side.least.min(x), side.most.max(x));
            let is_hopeless = match sides {
                [Some(no), Some(yes)] => {
                    let overlap = no.least <= yes.most && yes.least <= no.most;
                    overlap && (no.step == 1 && yes.step == 1 || no.least == yes.least)
                }
                _ => false,
            };
            if x == i64::from(UNDEFINED) || is_hopeless {
                return None;
            }
        }
        let (x, sides) = (Expr::Item, [sides[0]?, sides[1]?]);
        let signed = |truth: usize, test: Expr| if truth == 1 { test } else { Op::Not.of(test) };
        let class = [1, 0].into_iter().find_map(|truth| {
            let Side { least, step, .. } = sides[truth];
            let is_in = |value: i64| value == least || step != 0 && (value - least) % step == 0;
            let is_apart =
                self.pairs_with(&at).all(|(value, side)| is_in(value) == (side == truth as i64));
            let test = || {
                if step == 0 { x.equals(least) } else { (&x % step).equals(least.rem_euclid(step)) }
            };
            is_apart.then(|| signed(truth, test()))
        });
        class.or_else(|| {
            let lower = (0..2).find(|&truth| sides[truth].most < sides[1 - truth].least)?;
            Some(signed(lower, Op::Le.of2(&x, sides[lower].most)))
        })
    }

    /// Two expressions that are equal exactly where the target is `truth`.
    fn equations(&self, truth: bool) -> Vec<Expr> {
        let mut alike = HashMap::<u64, SmallVec<[usize; 4]>>::new();
        let mut found = Vec::new();
        for entry in self.entries() {
            let row = self.bank.row(entry);
            let sides = || row.iter().zip(self.target).map(|(&x, &y)| (x, (y == 1) == truth));
            let earlier =
                alike.entry(hash(sides().map(|(x, is_on)| x * i32::from(is_on)))).or_default();
            let splits = |&&other: &&usize| {
                sides().zip(self.bank.row(other)).all(|((x, is_on), &y)| (x == y) == is_on)
            };
            if let Some(&other) = earlier.iter().find(splits).filter(|_| found.len() < MOST_MATCHES)
            {
                let op = if truth { Op::Eq } else { Op::Ne };
                found.push(op.of2(self.bank.formula(other), self.bank.formula(entry)));
            }
            if earlier.len() < earlier.inline_size() {
                earlier.push(entry);
            }
        }
        found
    }

    /// Whether a sum of two expressions is odd, or even.
    fn parities_of_sums(&self) -> Vec<Expr> {
        let pattern = |row: &[i32]| hash(row.iter().map(|value| (value ^ row[0]) & 1));
        let mut first = HashMap::new();
        let sums = self.entries().filter_map(|entry| {
            let row = self.bank.row(entry);
            first.entry(pattern(row)).or_insert(entry);
            let rest = row.iter().zip(self.target).map(|(x, y)| x ^ y).collect_vec();
            Some((*first.get(&pattern(&rest))?, entry))
        });
        self.cheapest_parities(Op::Add, sums.take(10 * MOST_MATCHES).collect())
    }

    /// The same for another operation, between expressions that are cheap together.
    fn parities(&self, op: Op) -> Vec<Expr> {
        let is_symmetric = matches!(op, Op::Min | Op::Max);
        let mut pairs = Vec::new();
        for left in self.entries() {
            let most = if is_symmetric { left } else { self.bank.len() };
            let fits = |&right: &usize| {
                let excess = |at: usize| {
                    let result =
                        op.binary(self.value(left, at).into(), self.value(right, at).into());
                    result.map(|result| (result ^ i64::from(self.target[at])) & 1)
                };
                excess(0)
                    .is_some_and(|first| (1..self.target.len()).all(|at| excess(at) == Some(first)))
            };
            let partner = (0..most.min(self.pairs / 48 / (left + 1))).find(fits);
            pairs.extend(partner.map(|right| (left, right)));
        }
        self.cheapest_parities(op, pairs)
    }

    fn cheapest_parities(&self, op: Op, pairs: Vec<(usize, usize)>) -> Vec<Expr> {
        let cheapest = pairs.ordered_by(|&(a, b)| self.bank.cost(a) + self.bank.cost(b));
        let formula = |(a, b): (usize, usize)| {
            let first = op.binary(self.value(a, 0).into(), self.value(b, 0).into())?;
            let parity = (first ^ i64::from(self.target[0]) ^ 1) & 1;
            Some((op.of2(self.bank.formula(a), self.bank.formula(b)) % 2).equals(parity))
        };
        cheapest.take(MOST_MATCHES / 10).filter_map(formula).collect()
    }

    /// A sum or a difference, plus a constant.
    fn sums(&self) -> Vec<Expr> {
        let shape = |row: &[i32]| hash(row.iter().map(|value| value.wrapping_sub(row[0])));
        let shapes: Vec<u64> = self.entries().map(|entry| shape(self.bank.row(entry))).collect();
        let first: HashMap<u64, usize> =
            shapes.iter().copied().enumerate().rev().map(|(e, s)| (s, e)).collect();
        let wanted = shape(self.target);
        let with_sign = |sign: i64| {
            self.each_entry(|entry| {
                let rest = wanted.wrapping_sub(shapes.get(entry)?.wrapping_mul(sign as u64));
                let other = *first.get(&rest)?;
                let head = |entry| i64::from(self.bank.row(entry)[0]);
                let shift = i64::from(self.target[0]) - head(other) - sign * head(entry);
                Some(self.bank.formula(other) + self.bank.formula(entry) * sign + shift)
            })
        };
        [with_sign(1), with_sign(-1)].concat()
    }

    fn xors(&self, shift: i32) -> Vec<Expr> {
        self.each_entry(|entry| {
            let rest = self
                .bank
                .row(entry)
                .iter()
                .zip(self.target)
                .map(|(x, y)| x ^ y.wrapping_sub(shift));
            let other = self.bank.find(hash(rest)).filter(|&other| other > entry)?;
            Some((self.bank.formula(entry) ^ self.bank.formula(other)) + i64::from(shift))
        })
    }

    /// The other operations, each between operands that can take part in it at every cell.
    fn operations(&self, shift: i32) -> Vec<Expr> {
        let at_least = self.operands(shift, |x, y| x >= y);
        let at_most = self.operands(shift, |x, y| x <= y);
        let within = self.operands(shift, |x, y| x & !y == 0);
        let around = self.operands(shift, |x, y| y & !x == 0);
        let divisors = self.operands(shift, |x, y| y == 0 || y.checked_rem(x) == Some(0));
        let nim_factors = self.operands(shift, |x, y| x > 0 || x == 0 && y == 0);
        let operations: [(Op, &[Operand], &[Operand]); 8] = [
            (Op::Div, &at_least, &self.operands(shift, |x, _| x > 0)),
            (Op::Mod, &self.operands(shift, |_, y| y >= 0), &self.operands(shift, |x, y| x > y)),
            (Op::Mul, &divisors, &divisors),
            (Op::Min, &at_least, &at_least),
            (Op::Max, &at_most, &at_most),
            (Op::BitOr, &within, &within),
            (Op::BitAnd, &around, &around),
            (Op::NimMul, &nim_factors, &nim_factors),
        ];
        operations
            .into_iter()
            .flat_map(|(op, lefts, rights)| self.scan(op, shift, lefts, rights))
            .collect()
    }

    /// The entries that are admitted, beside the target less `shift`, at every cell.
    fn operands(&self, shift: i32, admits: impl Fn(i32, i32) -> bool) -> Vec<Operand> {
        let fits = |values: &[i32]| {
            values.iter().zip(self.target).all(|(&x, y)| admits(x, y.wrapping_sub(shift)))
        };
        (self.entries().zip(&self.heads))
            .filter(|&(entry, head)| fits(head) && fits(self.bank.row(entry)))
            .map(|(entry, head)| (entry, [head[0], head[1]]))
            .collect()
    }

    /// Tries pairs: each operand with the more partners, the cheaper it is.
    fn scan(&self, op: Op, shift: i32, lefts: &[Operand], rights: &[Operand]) -> Vec<Expr> {
        let target = self.target.iter().map(|value| value.wrapping_sub(shift)).collect_vec();
        let is_slow = op == Op::NimMul || shift != 0;
        let widest = self.pairs / if is_slow { 48 } else { 12 };
        let gives = |a: i32, b: i32, y: i32| op.binary(a.into(), b.into()) == Some(y.into());
        let partner = |(rank, &(left, head)): (usize, &Operand)| {
            let partners = &rights[..rights.len().min(widest / (rank + 1))];
            if partners.len() > 1000 && self.budget.check().is_err() {
                return None;
            }
            let (right, _) = partners.iter().find(|(right, other)| {
                let holds = |at| gives(self.value(left, at), self.value(*right, at), target[at]);
                gives(head[0], other[0], target[0])
                    && gives(head[1], other[1], target[1])
                    && (2..target.len()).all(holds)
            })?;
            Some((left, *right))
        };
        let chunks = lefts.par_chunks(CHUNK).enumerate().with_max_len(1);
        let found: Vec<_> = (chunks.filter(|_| self.budget.check().is_ok()))
            .flat_map_iter(|(number, chunk)| (number * CHUNK..).zip(chunk).filter_map(partner))
            .collect();
        let cheapest = found.ordered_by(|&(a, b)| self.bank.cost(a) + self.bank.cost(b));
        let formula =
            |(a, b)| op.of2(self.bank.formula(a), self.bank.formula(b)) + i64::from(shift);
        cheapest.take(MOST_MATCHES).map(formula).collect()
    }
}

/// A quick look at whether a bound, an equation or a congruence with a small factor in its modulus
/// could tell the values at some places from those at others.
fn may_separate(at: impl Fn(usize) -> i32, sides: [&[usize]; 2]) -> bool {
    let is_class = |places: &[usize]| {
        let Some((&first, rest)) = places.split_first() else { return true };
        let (base, mut factors) = (at(first), 0b1111);
        rest.iter().all(|&place| {
            let gap = at(place).abs_diff(base);
            let divides = |factor: u32| u8::from(gap.is_multiple_of(factor));
            factors &= divides(2) | divides(3) << 1 | divides(5) << 2 | divides(7) << 3;
            factors != 0
        })
    };
    let are_apart = || {
        let (mut one, mut other) = ((i32::MAX, i32::MIN), (i32::MAX, i32::MIN));
        sides[0].iter().zip(sides[1]).all(|(&left, &right)| {
            let (x, y) = (at(left), at(right));
            (one, other) = ((one.0.min(x), one.1.max(x)), (other.0.min(y), other.1.max(y)));
            one.1 < other.0 || other.1 < one.0
        })
    };
    is_class(sides[0]) || is_class(sides[1]) || are_apart()
}
