//! The search for a small expression that gives the values of some cells.
//!
//! Expressions are compared on a sample, and the few that match it are then tried on every cell.
//! All limits are counts, so the answer does not depend on the machine or the number of threads.

mod bank;
mod cases;
mod grammar;
mod matching;
pub(super) mod pruning;
pub(super) mod sample;

use std::cmp::Reverse;

use itertools::Itertools;

use super::cells::{Cells, entropy};
use super::formula::{Expr, Ty, number_bits};
use super::guess::is_small;
use super::meter::Meter;
use crate::ordering::{Ordered, order_by};
pub(super) use bank::{Bank, Defined, Terminal, WIDEST, hash};
use cases::{Cases, Taste};
pub(super) use grammar::{FEATURES, UNDEFINED, narrowed};
use matching::Matcher;

/// The cells in the sample on which formulas must be exact.
const NARROW: usize = 64;
/// The same where the features of lists or graphs are many, and many of them nearly alike.
const LESS_NARROW: usize = 128;
/// The expressions from which conditions and the terms under them are drawn.
const CASE_BANK: usize = 2500;
/// The most expressions in a search that follows up another.
const FOLLOWING_BANK: usize = 25_000;
/// The search keeps to this many of the smallest cells.
const MOST_CELLS: usize = 1 << 14;
const MOST_EXCEPTIONS: usize = 24;
/// A formula this short is not worth trying to beat with cases.
const SHORT_BITS: f64 = 25.0;
/// A longer one is searched for again, with plain cases and in a smaller bank.
const READABLE_BITS: f64 = 45.0;
const PLAIN_BANK: usize = 3000;
/// A case explains at least so many bits. The best of all that are tried reaches fewer by chance.
const LEAST_EXPLAINED: f64 = 24.0;
/// How many formulas that match a sample are tried on the cells.
const MOST_TRIED: usize = 150;
/// The prices of matching one expression of a bank, of one cell in the sample for cases, and of one
/// operation at one cell.
const STEPS_PER_MATCH: u64 = 2800;
const STEPS_PER_CASE_CELL: u64 = 42_000;
const STEPS_PER_OPERATION: u64 = 14;

/// How much one search tries.
#[derive(Clone, Copy)]
pub(super) struct Breadth {
    /// The expressions to keep.
    pub bank: usize,
    /// The most conditions in a row.
    pub cases: usize,
    pub seed: u64,
}

impl Breadth {
    /// For the parts of a law that another detector has taken apart.
    pub const SLIGHT: Self = Self { bank: 1500, cases: 0, seed: 0 };
    pub const MODEST: Self = Self { bank: 5000, cases: 2, seed: 0 };
}

pub(super) struct FormulaSearch<'a> {
    pub cells: &'a Cells,
    pub terminals: &'a [Terminal],
    pub meter: &'a Meter<'a>,
}

/// A formula, and its length with that of its exceptions.
struct Found {
    formula: Expr,
    exceptions: usize,
    bits: f64,
}

impl FormulaSearch<'_> {
    /// A formula that is right at all cells but a few small ones.
    pub fn everywhere(&self, breadth: Breadth) -> Option<Expr> {
        self.among(&(0..self.cells.len()).collect_vec(), breadth)
    }

    /// The same for some of the cells, given in ascending order.
    pub fn among(&self, places: &[usize], breadth: Breadth) -> Option<Expr> {
        let places = &places[..places.len().min(MOST_CELLS)];
        // Two banks are alive at a time: the widest, or a narrower one and that of its cases.
        let given = self.terminals.len();
        let bytes = Bank::bytes(breadth.bank + given, self.width())
            + Bank::bytes(CASE_BANK + given, WIDEST);
        let _memory =
            self.meter.budget.reserve(bytes).inspect_err(|_| self.meter.cut_short()).ok()?;
        let mut best = self.solve(places, breadth, 2, Taste::Greedy);
        let is_hard_to_read =
            |found: &Found| found.bits > READABLE_BITS || found.formula.has_tricks();
        if breadth.cases > 0 && best.as_ref().map_or(self.cells.has_lists(), is_hard_to_read) {
            let narrower = Breadth { bank: breadth.bank.min(PLAIN_BANK), ..breadth };
            let plain = self.solve(places, narrower, 2, Taste::Plain);
            best = self.best_of(plain.map(|found| found.formula), places, best);
        }
        let mut best = best?;
        loop {
            let (plainer, bits) = (pruning::plainer(&best.formula), best.bits);
            best = self.best_of(plainer, places, Some(best))?;
            if best.bits == bits || self.meter.is_spent() {
                return Some(best.formula);
            }
        }
    }

    fn width(&self) -> usize {
        if self.cells.has_lists() { LESS_NARROW } else { NARROW }
    }

    /// Tries `forks` first conditions, and after each only the likeliest next one.
    fn solve(
        &self,
        places: &[usize],
        breadth: Breadth,
        forks: usize,
        taste: Taste,
    ) -> Option<Found> {
        let constant = Expr::Int(self.cells.values[*places.last()?]);
        let (mut best, mut nearly) = (self.best_of([constant], places, None), Vec::new());
        if best.as_ref().is_some_and(|found| found.exceptions == 0) || self.meter.is_spent() {
            return best;
        }
        let matches = self.matches(places, &[], breadth);
        nearly.extend(matches.iter().take(8).cloned());
        best = self.best_of(matches.into_iter().take(MOST_TRIED), places, best);
        // Rare cells that the sample left out may tell the law from a shorter formula beside it.
        if let Some(formula) = nearly.first().filter(|_| breadth.cases > 0) {
            let is_wrong = |&place: &usize| {
                self.cells.evaluate(formula, place) != Some(self.cells.values[place])
            };
            let wrong = places.iter().rev().copied().filter(is_wrong).take(4).collect_vec();
            if !wrong.is_empty() {
                let narrower = Breadth { bank: breadth.bank.min(FOLLOWING_BANK), ..breadth };
                let matches = self.matches(places, &wrong, narrower);
                best = self.best_of(matches.into_iter().take(MOST_TRIED), places, best);
            }
        }
        if breadth.cases == 0
            || best.as_ref().is_some_and(|found| {
                found.exceptions <= 2 && found.bits < SHORT_BITS && !found.formula.has_tricks()
            })
        {
            return best;
        }
        let (terms, splits) = self.cases(places, &nearly, breadth.seed, forks, taste);
        best = self.best_of(terms, places, best);
        let rest_breadth =
            Breadth { bank: breadth.bank.min(FOLLOWING_BANK), cases: breadth.cases - 1, ..breadth };
        for (test, term, rest) in splits {
            let least = test.finished(Ty::Bool).bits() + term.finished(self.cells.ty).bits();
            if best.as_ref().is_some_and(|found| found.bits <= least) {
                continue;
            }
            if let Some(found) = self.solve(&rest, rest_breadth, 1, taste) {
                best = self.best_of([test.choose(term, found.formula)], places, best);
            }
        }
        best
    }

    /// Formulas that are exact on a sample, which includes the `telling` cells, the shortest first.
    fn matches(&self, places: &[usize], telling: &[usize], breadth: Breadth) -> Vec<Expr> {
        let is_special = |place: usize| {
            breadth.cases > 0 && matches!(self.cells.point(place), [.., a, b] if a == b)
        };
        // Equal heaps often make a case of their own.
        let off_diagonal = places.iter().copied().filter(|&place| !is_special(place)).collect_vec();
        let is_varied = !off_diagonal.iter().map(|&place| self.cells.values[place]).all_equal();
        let places = if is_varied { &off_diagonal } else { places };
        let value = |place: usize| narrowed(Some(self.cells.values[place]));
        let mut sample = sample::inner(self.cells, places, self.width(), breadth.seed);
        // Large values are the hardest to hit by chance, so two different ones go first.
        let largest = sample.iter().copied().ordered_by(|&place| Reverse(value(place)));
        let heads =
            largest.dedup_by(|&one, &other| value(one) == value(other)).take(2).collect_vec();
        sample =
            heads.iter().copied().chain(sample).chain(telling.iter().copied()).unique().collect();
        let target = sample.iter().map(|&place| value(place)).collect_vec();
        if heads.len() < 2 || target.contains(&UNDEFINED) {
            return Vec::new();
        }
        let bank = Bank::new(self, &sample, breadth.bank, Defined::Everywhere);
        let pairs = 100 * breadth.bank + 1000 * self.terminals.len();
        let matcher = Matcher::new(&bank, &target, pairs, self.meter.budget);
        self.meter.charge(bank.len() as u64 * STEPS_PER_MATCH);
        let mut matches = matcher.matches(self.cells.ty);
        order_by(&mut matches, |formula| formula.finished(self.cells.ty).bits().to_bits());
        matches
    }

    /// The terms that are right most often, and up to `forks` splits with the cells that each leaves.
    fn cases(
        &self,
        places: &[usize],
        nearly: &[Expr],
        seed: u64,
        forks: usize,
        taste: Taste,
    ) -> (Vec<Expr>, Vec<Split>) {
        let sample = sample::spread(self.cells, places, WIDEST, seed);
        let bank = Bank::new(self, &sample, CASE_BANK, Defined::OnHalf);
        self.meter.charge(sample.len() as u64 * (STEPS_PER_CASE_CELL + 12 * bank.len() as u64));
        let cases = Cases::new(&bank, self.cells, &sample, nearly);
        let bits = |places: &[usize]| entropy(places.iter().map(|&place| self.cells.values[place]));
        let all = bits(places);
        let confirmed =
            cases.splits(taste).take(20.max(2000 / places.len())).filter_map(|(test, term)| {
                self.meter.charge(places.len() as u64 * self.price(&test));
                let holds = |&place: &usize| {
                    self.cells.evaluate(&test, place).is_some_and(|truth| truth != 0)
                };
                let (covered, rest): (Vec<usize>, Vec<usize>) =
                    places.iter().partition(|place| holds(place));
                let found = self.judged(term, &covered)?;
                let missed = found.exceptions as f64 * (places.len() as f64).log2();
                (all - bits(&rest) - missed >= LEAST_EXPLAINED.min(all / 3.0)).then_some((
                    test,
                    found.formula,
                    rest,
                ))
            });
        (
            cases.best_terms().take(10).chain(cases.joined()).chain(cases.opposed()).collect(),
            confirmed.take(forks).collect(),
        )
    }

    fn best_of(
        &self,
        formulas: impl IntoIterator<Item = Expr>,
        places: &[usize],
        mut best: Option<Found>,
    ) -> Option<Found> {
        for formula in formulas {
            let to_beat = best.as_ref().map_or(f64::MAX, |found| found.bits);
            if formula.finished(self.cells.ty).bits() < to_beat {
                best = self.judged(formula, places).filter(|found| found.bits < to_beat).or(best);
            }
        }
        best
    }

    /// The steps that a formula takes at one cell. It may sort a list.
    fn price(&self, formula: &Expr) -> u64 {
        let longest =
            self.cells.domains.iter().filter_map(|domain| domain.lengths).map(|(_, most)| most);
        let items = longest.max().unwrap_or(0) as u64;
        formula.size() as u64
            * (STEPS_PER_OPERATION + items * u64::from((items / 4).max(2).ilog2()))
    }

    fn judged(&self, formula: Expr, places: &[usize]) -> Option<Found> {
        let most = MOST_EXCEPTIONS.min(places.len().div_ceil(3));
        let (mut exceptions, mut bits) = (0, formula.finished(self.cells.ty).bits());
        let price = self.price(&formula);
        for &place in places.iter().rev() {
            self.meter.charge(price);
            if self.cells.evaluate(&formula, place) != Some(self.cells.values[place]) {
                if exceptions == most || !is_small(self.cells, place) {
                    return None;
                }
                exceptions += 1;
                bits += 4.0 * self.cells.domains.len() as f64 + number_bits(place as i64);
            }
        }
        Some(Found { formula, exceptions, bits })
    }
}

/// A condition, the term under it, and the cells where it fails.
type Split = (Expr, Expr, Vec<usize>);
