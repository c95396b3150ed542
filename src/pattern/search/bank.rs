//! Small expressions, made bottom-up in order of cost. Of those that agree on a sample of cells
//! only the first is kept.

use hashbrown::HashMap;
use rayon::prelude::*;

use super::FormulaSearch;
use super::grammar::{CONNECTIVES, Connective, FEATURES, Feature, UNDEFINED, narrowed};
use crate::pattern::cells::Cells;
use crate::pattern::formula::Expr;

/// Where expressions start: an axis, or something read off the point.
#[derive(Clone)]
pub(in crate::pattern) struct Terminal {
    pub formula: Expr,
    pub cost: usize,
    /// Whether it counts the parts of a position, and so takes only a few small values.
    pub is_count: bool,
    /// Its value in each cell of the search, if those are known already.
    pub column: Option<Box<[i32]>>,
}

impl Terminal {
    pub fn new(cost: usize, formula: Expr) -> Self {
        Self { formula, cost, is_count: false, column: None }
    }
}

#[derive(Clone, Copy)]
enum BankEntry<'a> {
    Terminal(&'a Terminal),
    Feature(&'static Feature, u32),
    Combination(Connective, u32, u32),
}

/// On how much of the sample an expression must be defined to be kept.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::pattern) enum Defined {
    Everywhere,
    OnHalf,
}

pub(in crate::pattern) struct Bank<'a> {
    width: usize,
    defined: Defined,
    rows: Vec<i32>,
    nodes: Vec<(BankEntry<'a>, usize)>,
    /// For each entry, whether a count is part of it.
    has_count: Vec<bool>,
    by_cost: Vec<Vec<u32>>,
    by_hash: HashMap<u64, u32>,
}

/// The most cells in a sample.
pub(in crate::pattern) const WIDEST: usize = 512;
const DEAREST: usize = 16;
/// How many values are computed between looks at the meter.
const BATCH: usize = 1 << 19;

static WEIGHTS: std::sync::LazyLock<[u64; WIDEST]> = std::sync::LazyLock::new(|| {
    let mut random = fastrand::Rng::with_seed(0);
    std::array::from_fn(|_| random.u64(..) | 1)
});

/// A linear hash: that of a sum of rows is the sum of theirs.
pub(in crate::pattern) fn hash(row: impl IntoIterator<Item = i32>) -> u64 {
    let terms = row.into_iter().zip(WEIGHTS.iter());
    terms.fold(0, |sum, (value, weight)| sum.wrapping_add(weight.wrapping_mul(value as u64)))
}

/// A formula's values on a sample.
pub(super) fn row_of(formula: &Expr, cells: &Cells, sample: &[usize]) -> Vec<i32> {
    sample.iter().map(|&place| narrowed(cells.evaluate(formula, place))).collect()
}

impl<'a> Bank<'a> {
    /// Roughly the memory that a bank takes.
    pub fn bytes(size: usize, width: usize) -> u64 {
        (size * (4 * width + 256)) as u64
    }

    /// A search's terminals, and up to `size` expressions made of them.
    pub fn new(
        search: &FormulaSearch<'a>,
        sample: &[usize],
        size: usize,
        defined: Defined,
    ) -> Self {
        let empty = Self {
            width: sample.len(),
            defined,
            rows: Vec::new(),
            nodes: Vec::new(),
            has_count: Vec::new(),
            by_cost: vec![Vec::new(); DEAREST + 1],
            by_hash: HashMap::new(),
        };
        empty.filled(search, sample, size)
    }

    fn filled(mut self, search: &FormulaSearch<'a>, sample: &[usize], size: usize) -> Self {
        let FormulaSearch { cells, terminals, meter } = *search;
        self.rows.reserve_exact((size + terminals.len()) * self.width);
        // Few rows differ on a narrow sample, and looking for more must not go on for ever.
        let mut tries = 6 * size;
        let mut rows = vec![0; BATCH.min(size * self.width)];
        let mut size = size;
        for cost in 1..=DEAREST {
            for terminal in terminals.iter().filter(|terminal| terminal.cost == cost) {
                let (row, price) = match &terminal.column {
                    Some(column) => (sample.iter().map(|&place| column[place]).collect(), 3),
                    None => {
                        (row_of(&terminal.formula, cells, sample), search.price(&terminal.formula))
                    }
                };
                meter.charge(sample.len() as u64 * price);
                if let Some(hash) = self.key(&row) {
                    let before = self.len();
                    self.insert(BankEntry::Terminal(terminal), cost, &row, hash);
                    size += self.len() - before;
                }
            }
            let by_cost = self.by_cost.clone();
            let mut nodes = nodes_of(cost, &by_cost);
            while self.len() < size && tries > 0 && !meter.is_spent() {
                let batch: Vec<BankEntry> =
                    nodes.by_ref().take(tries.min(rows.len() / self.width)).collect();
                if batch.is_empty() {
                    break;
                }
                tries -= batch.len();
                meter.charge((batch.len() * (70 + 4 * self.width)) as u64);
                let work = rows.par_chunks_mut(self.width).zip(&batch).with_min_len(64);
                let keys: Vec<_> = work.map(|(row, &node)| self.compute(node, row)).collect();
                for ((row, node), key) in rows.chunks(self.width).zip(batch).zip(keys) {
                    if let Some(hash) = key.filter(|_| self.len() < size) {
                        self.insert(node, cost, row, hash);
                    }
                }
            }
        }
        self
    }

    fn compute(&self, node: BankEntry, row: &mut [i32]) -> Option<u64> {
        match node {
            BankEntry::Terminal(_) => return None,
            BankEntry::Feature(feature, _) if !feature.suits_counts && self.counts(node) => {
                return None;
            }
            BankEntry::Combination(connective, ..)
                if connective.op.is_exotic() && self.counts(node) =>
            {
                return None;
            }
            BankEntry::Feature(feature, of) => {
                for (out, &value) in row.iter_mut().zip(self.row(of as usize)) {
                    *out = feature.apply(value);
                    if *out == UNDEFINED && self.defined == Defined::Everywhere {
                        return None;
                    }
                }
            }
            BankEntry::Combination(connective, left, right) => {
                connective.apply(self.row(left as usize), self.row(right as usize), row);
            }
        }
        self.key(row)
    }

    fn counts(&self, node: BankEntry) -> bool {
        match node {
            BankEntry::Terminal(terminal) => terminal.is_count,
            BankEntry::Feature(_, of) => self.has_count(of as usize),
            BankEntry::Combination(_, left, right) => {
                self.has_count(left as usize) || self.has_count(right as usize)
            }
        }
    }

    pub fn has_count(&self, entry: usize) -> bool {
        self.has_count[entry]
    }

    pub fn is_terminal(&self, entry: usize) -> bool {
        matches!(self.nodes[entry].0, BankEntry::Terminal(_))
    }

    /// The hash of a row that is worth keeping.
    fn key(&self, row: &[i32]) -> Option<u64> {
        let undefined = row.iter().filter(|&&value| value == UNDEFINED).count();
        let is_defined = match self.defined {
            Defined::Everywhere => undefined == 0,
            Defined::OnHalf => 2 * undefined <= row.len(),
        };
        (is_defined && row.iter().any(|&value| value != row[0])).then(|| hash(row.iter().copied()))
    }

    fn insert(&mut self, node: BankEntry<'a>, cost: usize, row: &[i32], hash: u64) {
        let entry = self.len() as u32;
        if self.by_hash.try_insert(hash, entry).is_ok() {
            self.rows.extend_from_slice(row);
            self.nodes.push((node, cost));
            self.has_count.push(self.counts(node));
            self.by_cost[cost].push(entry);
        }
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub fn row(&self, entry: usize) -> &[i32] {
        &self.rows[entry * self.width..][..self.width]
    }

    pub fn is_defined(&self, entry: usize) -> bool {
        !self.row(entry).contains(&UNDEFINED)
    }

    pub fn cost(&self, entry: usize) -> usize {
        self.nodes[entry].1
    }

    /// The entry whose row has this [`hash`].
    pub fn find(&self, hash: u64) -> Option<usize> {
        self.by_hash.get(&hash).map(|&entry| entry as usize)
    }

    pub fn formula(&self, entry: usize) -> Expr {
        match self.nodes[entry].0 {
            BankEntry::Terminal(terminal) => terminal.formula.clone(),
            BankEntry::Feature(feature, of) => {
                feature.formula.with_item(&self.formula(of as usize))
            }
            BankEntry::Combination(connective, left, right) => {
                connective.formula(self.formula(left as usize), self.formula(right as usize))
            }
        }
    }
}

/// Every way to make an expression of a cost from cheaper ones. Combinations come first, since
/// matching applies the features to whatever a full bank has left out.
fn nodes_of<'a>(cost: usize, by_cost: &[Vec<u32>]) -> impl Iterator<Item = BankEntry<'a>> {
    let combinations = CONNECTIVES.iter().flat_map(move |&connective| {
        let shared = cost.saturating_sub(connective.cost);
        let splits = (1..shared).filter(move |left| !connective.is_symmetric || 2 * left >= shared);
        splits.flat_map(move |left_cost| {
            let is_mirrored = connective.is_symmetric && 2 * left_cost == shared;
            itertools::iproduct!(&by_cost[left_cost], &by_cost[shared - left_cost])
                .filter(move |(left, right)| left != right && (!is_mirrored || left < right))
                .map(move |(&left, &right)| BankEntry::Combination(connective, left, right))
        })
    });
    let features =
        FEATURES.iter().filter(move |feature| feature.cost < cost).flat_map(move |feature| {
            by_cost[cost - feature.cost].iter().map(move |&of| BankEntry::Feature(feature, of))
        });
    combinations.chain(features)
}
