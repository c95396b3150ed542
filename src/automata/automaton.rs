//! Automata over named tracks, and the operations of logic on them.

use std::sync::Arc;

use itertools::Itertools;

use super::Logic;
use super::explore::{Layers, Transition};
use crate::error::{Error, Result};

/// A variable that ranges over the natural numbers. Digits are read in the order of the tracks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Track(pub u32);

/// A minimal automaton that gives each tuple of numbers an output. 0 rejects the tuple.
///
/// A relation has the outputs 0 and 1. Other outputs are sets, with a bit for each member.
#[derive(Clone, Debug)]
pub(crate) struct Automaton {
    pub(super) logic: Logic,
    /// Ascending. An automaton that accepts nothing has none.
    pub(super) tracks: Vec<Track>,
    pub(super) layers: Arc<Layers>,
}

impl Logic {
    /// The automaton that follows `step`, on the legal digit strings.
    pub fn automaton(
        &self,
        tracks: &[Track],
        start: &[i32],
        step: Transition,
        output: &dyn Fn(&[i32]) -> u64,
    ) -> Result<Automaton> {
        let built = self.explore(tracks.into(), start, step, output)?.legal_on(tracks)?;
        let zeros = |node, next: &Vec<u32>| next[node as usize * self.numeration.radix()];
        if built.layers.next.iter().fold(built.layers.start, zeros) != built.layers.start {
            return Err(Error::bad_input("an automaton must ignore leading zeros"));
        }
        Ok(built)
    }

    pub(super) fn explore(
        &self,
        tracks: Vec<Track>,
        start: &[i32],
        step: Transition,
        output: &dyn Fn(&[i32]) -> u64,
    ) -> Result<Automaton> {
        assert!(tracks.is_sorted_by(|a, b| a < b), "tracks are read in ascending order");
        let shape = (tracks.len(), self.numeration.radix());
        let layers = Layers::explore(shape, start, step, output, &self.budget)?;
        if layers.start == 0 && !tracks.is_empty() {
            return self.truth(false);
        }
        Ok(Automaton { logic: self.clone(), tracks, layers: layers.into() })
    }

    pub fn truth(&self, truth: bool) -> Result<Automaton> {
        self.explore(Vec::new(), &[0], &mut |_, _, _, _| {}, &|_| truth.into())
    }

    /// Every tuple on these tracks.
    pub fn universe(&self, tracks: impl IntoIterator<Item = Track>) -> Result<Automaton> {
        tracks.into_iter().try_fold(self.truth(true)?, |all, track| all.and(&self.natural(track)?))
    }

    fn natural(&self, track: Track) -> Result<Automaton> {
        let numeration = self.numeration;
        self.explore(
            vec![track],
            &[0],
            &mut |_, key, digit, next| {
                next.extend(numeration.follow(key[0] != 0, digit as i32).map(i32::from));
            },
            &|key| numeration.may_end(key[0] != 0).into(),
        )
    }
}

impl Automaton {
    pub fn logic(&self) -> &Logic {
        &self.logic
    }

    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// How many states it has, without the dead one.
    pub fn states(&self) -> usize {
        self.layers.outputs.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.layers.start == 0
    }

    /// The union of its outputs.
    pub fn all_outputs(&self) -> u64 {
        self.layers.outputs.iter().fold(0, |all, output| all | output)
    }

    /// Its own outputs, where `other` accepts.
    pub fn and(&self, other: &Self) -> Result<Self> {
        self.combine(other, &|own, other| if other == 0 { 0 } else { own })
    }

    /// Its own outputs, where `other` rejects.
    pub fn minus(&self, other: &Self) -> Result<Self> {
        self.combine(other, &|own, other| if other == 0 { own } else { 0 })
    }

    pub fn or(&self, other: &Self) -> Result<Self> {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => Ok(other.clone()),
            (_, true) => Ok(self.clone()),
            _ => self.combine(other, &|own, other| own | other),
        }
    }

    pub fn is_within(&self, other: &Self) -> Result<bool> {
        Ok(self.minus(other)?.is_empty())
    }

    pub fn meets(&self, other: &Self) -> Result<bool> {
        Ok(!self.and(other)?.is_empty())
    }

    /// Changes each output but 0.
    pub fn map(&self, change: &dyn Fn(u64) -> u64) -> Result<Self> {
        self.combine(&self.logic.truth(true)?, &|own, _| if own == 0 { 0 } else { change(own) })
    }

    /// Runs both side by side. `merge(0, 0)` must be 0.
    pub fn combine(&self, other: &Self, merge: &dyn Fn(u64, u64) -> u64) -> Result<Self> {
        debug_assert_eq!(merge(0, 0), 0);
        let needs_own = other.layers.outputs.iter().all(|&other| merge(0, other) == 0);
        let needs_other = self.layers.outputs.iter().all(|&own| merge(own, 0) == 0);
        // A side that may reject cannot be trusted to keep its tracks legal.
        let widened = |side: &Self, by: &Self, is_needed: bool| {
            let missing = by.tracks.iter().filter(|&track| !side.tracks.contains(track));
            side.legal_on(&missing.copied().filter(|_| !is_needed).collect_vec())
        };
        let sides = [widened(self, other, needs_other)?, widened(other, self, needs_own)?];
        let tracks = sides[0].tracks.iter().merge(&sides[1].tracks).dedup().copied().collect_vec();
        let layer_of = |side: usize, track| {
            let layer = sides[side].tracks.binary_search(track).ok()?;
            Some(&sides[side].layers.next[layer][..])
        };
        let layers = tracks.iter().map(|track| [0, 1].map(|side| layer_of(side, track)));
        let (layers, radix) = (layers.collect_vec(), self.logic.numeration.radix());
        let output = |side: usize, key: &[i32]| sides[side].layers.outputs[key[side] as usize];
        self.logic.explore(
            tracks.clone(),
            &[sides[0].layers.start as i32, sides[1].layers.start as i32],
            &mut |layer, key, digit, next| {
                let follow = |side: usize| match layers[layer][side] {
                    Some(table) => table[key[side] as usize * radix + digit] as i32,
                    None => key[side],
                };
                let (own, other) = (follow(0), follow(1));
                if !(own == 0 && (needs_own || other == 0) || other == 0 && needs_other) {
                    next.extend([own, other]);
                }
            },
            &|key| merge(output(0, key), output(1, key)),
        )
    }

    fn legal_on(&self, tracks: &[Track]) -> Result<Self> {
        let mut tracks = tracks.iter().filter(|_| self.logic.numeration.as_base().is_none());
        tracks.try_fold(self.clone(), |legal, &track| legal.and(&self.logic.natural(track)?))
    }

    /// "There are numbers for the tracks that `is_bound` picks": the union of their outputs.
    pub fn exists(&self, is_bound: &dyn Fn(Track) -> bool) -> Result<Self> {
        let kept = self.tracks.iter().positions(|&track| !is_bound(track)).collect_vec();
        let (depth, radix) = (self.tracks.len(), self.logic.numeration.radix());
        if kept.len() == depth {
            return Ok(self.clone());
        }
        let Layers { next: tables, outputs, start, .. } = &*self.layers;
        let largest = tables.iter().map(|table| table.len() / radix).max().unwrap_or(1);
        let (mut is_seen, mut spare) = (vec![false; largest], Vec::new());
        let mut advance = |nodes: &mut Vec<i32>, layer: usize, digit: Option<usize>| {
            let digits = digit.map_or(0..radix, |digit| digit..digit + 1);
            for &node in &*nodes {
                for &to in &tables[layer][node as usize * radix..][digits.clone()] {
                    if to != 0 && !std::mem::replace(&mut is_seen[to as usize], true) {
                        spare.push(to as i32);
                    }
                }
            }
            spare.iter().for_each(|&node| is_seen[node as usize] = false);
            std::mem::swap(nodes, &mut spare);
            spare.clear();
        };
        // A bound number may be longer than the others, which then start with more zeros. The
        // start ignores zeros, so this set only grows.
        let (mut first, mut count) = (Vec::from_iter((*start != 0).then_some(*start as i32)), 0);
        while std::mem::replace(&mut count, first.len()) < first.len() {
            self.logic.budget.spend((4 * count * depth * radix) as u64)?;
            (0..depth).for_each(|at| advance(&mut first, at, kept.contains(&at).then_some(0)));
        }
        first.sort_unstable();
        self.logic.explore(
            kept.iter().map(|&layer| self.tracks[layer]).collect(),
            &first,
            &mut |layer, key, digit, next| {
                next.extend_from_slice(key);
                let from = if layer == 0 { 0 } else { kept[layer] };
                for at in from..kept.get(layer + 1).copied().unwrap_or(depth) {
                    advance(next, at, (at == kept[layer]).then_some(digit));
                }
                next.sort_unstable();
            },
            &|states| states.iter().fold(0, |all, &state| all | outputs[state as usize]),
        )
    }

    /// [`exists`](Self::exists) for all tracks but these.
    pub fn onto(&self, kept: &[Track]) -> Result<Self> {
        self.exists(&|track| !kept.contains(&track))
    }

    /// The same automaton on other tracks, which must be in the same order.
    pub fn renamed(&self, rename: &dyn Fn(Track) -> Track) -> Self {
        let tracks = self.tracks.iter().map(|&track| rename(track)).collect_vec();
        assert!(tracks.is_sorted_by(|a, b| a < b), "renaming keeps the order of the tracks");
        Self { tracks, ..self.clone() }
    }

    /// The same with one track renamed.
    pub fn moved(&self, from: Track, to: Track) -> Self {
        self.renamed(&|track| if track == from { to } else { track })
    }
}
