//! The method that suits every game: sieve all the options of each heap.

use std::ops::Range;

use bitvec::vec::BitVec;
use rayon::prelude::*;

use super::SplitJob;
use super::item::{Item, parts_of};
use super::moves::{HeapMoves, HeapRule, Leaves};
use super::sieve::{Candidates, SplitTask, strike_splits};
use crate::budget::Budget;
use crate::error::Result;
use crate::plugins::simd::WINDOW;

/// The heaps whose older splits are sieved together, and such batches for each thread.
const BATCH: usize = 16;
const BATCHES_PER_THREAD: usize = 4;

/// With fewer splits, a heap is too little work to share among threads.
const PARALLEL_SPLITS: usize = if cfg!(test) { 1 << 11 } else { 1 << 13 };

/// After this many times all splits, one pass that marks each is cheaper than more windows.
const MOST_PASSES: usize = 6;

/// The options that rules with no largest amount have given so far.
#[derive(Debug)]
pub(super) struct Dense {
    rays: Vec<Ray>,
}

#[derive(Debug)]
struct Ray {
    rule: HeapRule,
    /// One set for each remainder of what is left, divided by the step.
    sets: Vec<RunningSet>,
    /// The least that can be left of a heap and is not yet in the sets.
    next_rest: usize,
}

#[derive(Clone, Debug, Default)]
struct RunningSet {
    members: BitVec,
    mex: usize,
}

impl Dense {
    pub fn new(moves: &HeapMoves) -> Self {
        let ray = |&rule: &HeapRule| {
            Some(Ray { rule, sets: vec![RunningSet::default(); rule.step?], next_rest: 0 })
        };
        Self { rays: moves.rules().iter().filter_map(ray).collect() }
    }

    /// The bytes that it takes while values stay below `bound`.
    pub fn bytes(&self, bound: usize) -> usize {
        bound + bound / 4 * self.rays.iter().map(|ray| ray.sets.len()).sum::<usize>()
    }

    /// Solves a few heaps. It stops before one whose value is the bound, and returns false.
    pub fn advance<T: Item>(&mut self, job: &SplitJob<'_>, values: &mut Vec<T>) -> Result<bool> {
        let first = values.len();
        let is_shared =
            job.resources.threads > 1 && job.moves.splits().count() * first / 2 >= PARALLEL_SPLITS;
        let batches = if is_shared { BATCHES_PER_THREAD * job.resources.threads } else { 1 };
        let heaps = first..job.until.min(first + BATCH * batches);
        // With a smaller part of at least this, the larger one is below the first of these heaps.
        let known = heaps.len();
        let sieve =
            |start: usize| head_starts(job, values, start..heaps.end.min(start + BATCH), known);
        let mut sieved = match self.rays.is_empty() && job.bound <= MOST_PASSES * WINDOW {
            false => vec![Vec::new(); batches],
            true if is_shared => heaps.clone().into_par_iter().step_by(BATCH).map(sieve).collect(),
            true => vec![sieve(first)],
        };
        for at in 0..heaps.len() {
            let windows =
                sieved[at / BATCH].iter_mut().map_while(|windows| windows[at % BATCH].as_mut());
            match self.solve_from(job, values, known, &mut { windows }, &[])? {
                value if value == job.bound => return Ok(false),
                value => values.push(T::of(value)),
            }
        }
        Ok(true)
    }

    /// The value of the heap after `values`, which has `more` options than the moves give.
    /// It is at most the bound.
    pub fn solve<T: Item>(
        &mut self,
        job: &SplitJob<'_>,
        values: &[T],
        more: &[usize],
    ) -> Result<usize> {
        self.solve_from(job, values, 0, &mut std::iter::empty(), more)
    }

    /// In the `started` windows, the splits whose smaller part is at least `known` are struck.
    fn solve_from<T: Item>(
        &mut self,
        job: &SplitJob<'_>,
        values: &[T],
        known: usize,
        started: &mut dyn Iterator<Item = &mut Candidates>,
        more: &[usize],
    ) -> Result<usize> {
        if job.resources.budget.is_counting() {
            job.resources.budget.spend(job.sieving_cycles(values.len()) / 2)?;
        }
        job.resources.budget.check()?;
        self.rays.iter_mut().try_for_each(|ray| ray.catch_up(values, job.resources.budget))?;
        let heap = values.len();
        let sets = || self.rays.iter().filter_map(|ray| ray.set_for(heap));
        let mut least = sets().map(|set| set.mex).max().unwrap_or(0);
        let mut allowance =
            MOST_PASSES * splits_of(job.moves, heap).map(|(_, parts)| parts.len()).sum::<usize>();
        while least < job.bound {
            let mut fresh = None;
            let (window, known) = match started.next() {
                Some(window) => (window, known),
                None => (fresh.insert(Candidates::new(least, job.bound)), usize::MAX),
            };
            unsplit_options(job.moves, values)
                .chain(more.iter().copied())
                .for_each(|value| window.strike(value));
            for set in sets() {
                let range = least..window.range().end.min(set.members.len());
                let members = set.members.get(range).unwrap_or_default();
                members.iter_ones().for_each(|at| window.strike(least + at));
            }
            let mut tried = 0;
            for (rest, parts) in splits_of(job.moves, heap) {
                let task = SplitTask { window, rest, end: parts.end.min(known) };
                tried +=
                    strike_splits(job.resources.simd, values, job.bound, parts.start, &mut [task]);
            }
            if let Some(value) = window.least() {
                return Ok(value);
            }
            least = window.range().end;
            let Some(left) = allowance.checked_sub(tried) else {
                let mut seen = mark_all(job, values);
                more.iter().for_each(|&value| seen[value] = true);
                let is_option = |value: usize| seen[value] || sets().any(|set| set.contains(value));
                return Ok((least..job.bound)
                    .find(|&value| !is_option(value))
                    .unwrap_or(job.bound));
            };
            allowance = left;
        }
        Ok(job.bound)
    }
}

/// Sieves the splits of later heaps whose smaller part is at least `known`. Gives each window in
/// turn, for those heaps that have no candidate in an earlier one.
fn head_starts<T: Item>(
    job: &SplitJob<'_>,
    values: &[T],
    heaps: Range<usize>,
    known: usize,
) -> Vec<Vec<Option<Candidates>>> {
    let mut sieved: Vec<Vec<Option<Candidates>>> = Vec::new();
    for least in (0..job.bound).step_by(WINDOW) {
        let is_spent = |window: &Option<Candidates>| {
            window.as_ref().is_some_and(|window| window.least().is_none())
        };
        let is_wanted = |at: usize| sieved.last().is_none_or(|before| is_spent(&before[at]));
        if !(0..heaps.len()).any(is_wanted) {
            break;
        }
        let mut windows: Vec<_> = (0..heaps.len())
            .map(|at| is_wanted(at).then(|| Candidates::new(least, job.bound)))
            .collect();
        for rule in job.moves.splits() {
            let tasks = heaps.clone().zip(&mut windows).filter_map(|(heap, window)| {
                let rest = rule.rest(heap)?;
                Some(SplitTask {
                    window: window.as_mut()?,
                    rest,
                    end: rule.leaves.smaller_parts(rest).end,
                })
            });
            let start = rule.leaves.smaller_parts(heaps.end).start.max(known);
            strike_splits(
                job.resources.simd,
                values,
                job.bound,
                start,
                &mut tasks.collect::<Vec<_>>(),
            );
        }
        sieved.push(windows);
    }
    sieved
}

/// For each bounded rule that splits `heap`: what is left to split, and the smaller parts.
fn splits_of(moves: &HeapMoves, heap: usize) -> impl Iterator<Item = (usize, Range<usize>)> {
    moves
        .splits()
        .filter_map(move |rule| rule.rest(heap).map(|rest| (rest, rule.leaves.smaller_parts(rest))))
}

/// The options of the heap after `values` that are neither splits nor in a running set.
fn unsplit_options<T: Item>(moves: &HeapMoves, values: &[T]) -> impl Iterator<Item = usize> {
    moves.rules().iter().filter_map(|rule| {
        match (rule.rest(values.len())?, rule.leaves, rule.step) {
            (rest, Leaves::Nothing, step) => rest.is_multiple_of(step.unwrap_or(0)).then_some(0),
            (rest, Leaves::One { least }, None) => (rest >= least).then(|| values[rest].index()),
            _ => None,
        }
    })
}

/// Which values below the bound are options of the heap after `values`, running sets aside.
fn mark_all<T: Item>(job: &SplitJob<'_>, values: &[T]) -> Vec<bool> {
    let mut seen = vec![false; job.bound];
    unsplit_options(job.moves, values).for_each(|value| seen[value] = true);
    for (rest, parts) in splits_of(job.moves, values.len()) {
        split_values(values, rest, parts).for_each(|value| seen[value] = true);
    }
    seen
}

fn split_values<T: Item>(
    values: &[T],
    rest: usize,
    parts: Range<usize>,
) -> impl Iterator<Item = usize> {
    let (small, large) = parts_of(values, rest, parts);
    small.iter().zip(large.iter().rev()).map(|(&a, &b)| (a ^ b).index())
}

impl Ray {
    /// Adds what is new for the heap after `values`, which takes long only after a resumption.
    fn catch_up<T: Item>(&mut self, values: &[T], budget: &Budget) -> Result<()> {
        while self.next_rest + self.rule.amount <= values.len() {
            budget.check()?;
            let (rest, step) = (self.next_rest, self.sets.len());
            let set = &mut self.sets[rest % step];
            match self.rule.leaves {
                Leaves::One { least } if rest >= least => set.insert(values[rest].index()),
                leaves => split_values(values, rest, leaves.smaller_parts(rest))
                    .for_each(|value| set.insert(value)),
            }
            self.next_rest += 1;
        }
        Ok(())
    }

    fn set_for(&self, heap: usize) -> Option<&RunningSet> {
        Some(&self.sets[self.rule.rest(heap)? % self.sets.len()])
    }
}

impl RunningSet {
    fn contains(&self, value: usize) -> bool {
        self.members.get(value).is_some_and(|member| *member)
    }

    fn insert(&mut self, value: usize) {
        if !self.contains(value) {
            self.members.resize(self.members.len().max(value + 1), false);
            self.members.set(value, true);
            while self.contains(self.mex) {
                self.mex += 1;
            }
        }
    }
}
