//! The depth-first walk that solves a position whose options are not all solved.
//!
//! The moves of a position are listed, and the options without an answer are stacked. Mostly their
//! moves are kept until they have one. Where that would take much memory, the position runs again.

use std::cmp::Reverse;

use itertools::Itertools;

use super::combine::Combiner;
use super::known::END_OF_MOVE;
use super::state::{self, LOSS, ON_PATH, State, WAITING, WIN};
use super::{Key, PackedMemo};
use crate::engine::cycle_error;
use crate::error::{Error, ErrorKind, Limit, Result};
use crate::game::{Game, Stop, for_each_move, key_of};
use crate::lang::Word;

/// The price in counted work of an option that has to wait on the stack.
const STEPS_PER_STACKED: u64 = 60;

/// A position runs again if more words than this are kept, or it has more unsolved options than
/// this and lies in the grid, where a run is cheap.
const MOST_KEPT_WORDS: usize = 1 << 20;
const MOST_KEPT_IN_GRID: usize = 32;

/// How far a position on the stack has come. Those that have run are the path from the root.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TaskStage {
    Fresh,
    ToRunAgain,
    /// Pending are its entries, its accumulator's words, where those begin, and where the entries do.
    Kept,
}

/// The order in which the unsolved options of a position are solved.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum VisitOrder {
    /// Those first that likely need the fewest others.
    Quickest,
    /// That of the moves, all interpreted, which meets the same fault or cycle as the `graph` engine.
    Moves,
}

/// Whether the rules are to blame, so that which fault is met depends on the order of the work.
pub(super) fn is_of_the_game(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::BadInput | ErrorKind::Limit(Limit::Recursion | Limit::Size))
}

impl PackedMemo {
    #[inline]
    pub(super) fn state_of_key(&mut self, root: &[Word]) -> Result<State> {
        if self.known.state(root) < 0 {
            match self.solve(root, VisitOrder::Quickest) {
                Err(error) if is_of_the_game(&error) && !self.has_overflowed => {
                    self.solve(root, VisitOrder::Moves)
                }
                solved => solved,
            }?;
        }
        Ok(self.known.state(root))
    }

    fn solve(&mut self, root: &[Word], order: VisitOrder) -> Result<()> {
        self.stack.extend_from_slice(root);
        self.progress.push(TaskStage::Fresh);
        let solved = self.work_off(order).and_then(|()| match &mut self.open {
            Some(open) => open.settle(&mut self.known),
            None => Ok(()),
        });
        if solved.is_err() {
            self.progress = Vec::new();
            self.known.restart(0);
            for key in std::mem::take(&mut self.stack).chunks(root.len()) {
                if self.known.state(key) <= ON_PATH {
                    self.known.set(key, WAITING)?;
                }
            }
            self.open.iter_mut().try_for_each(|open| open.abandon(&mut self.known))?;
        }
        self.report();
        solved
    }

    fn work_off(&mut self, order: VisitOrder) -> Result<()> {
        while let Some(&progress) = self.progress.last() {
            self.known.budget.check()?;
            let key = self.top();
            let state = match (progress, self.known.state(&key)) {
                (TaskStage::Fresh, ..=ON_PATH) if self.open.is_none() => {
                    return Err(self.cycle(&key)?);
                }
                (TaskStage::Kept, state) => self.resume(&key, state)?,
                (TaskStage::ToRunAgain, _) | (_, WAITING) => match self.evaluate(&key, order)? {
                    Some(state) => state,
                    None => continue,
                },
                (_, state) => state,
            };
            self.keep_tasks(self.progress.len() - 1);
            if state == LOSS && self.known.is_hasty {
                self.win_above()?;
            }
        }
        Ok(())
    }

    #[inline]
    fn top(&self) -> Key {
        self.stack[self.stack.len() - self.known.width..].iter().copied().collect()
    }

    #[inline]
    fn keep_tasks(&mut self, count: usize) {
        self.progress.truncate(count);
        self.stack.truncate(count * self.known.width);
    }

    /// Solves the position on top of the stack, or stacks its unsolved options.
    #[inline]
    fn evaluate(&mut self, key: &[Word], order: VisitOrder) -> Result<Option<State>> {
        let may_hurry = order == VisitOrder::Quickest && self.patience == 0;
        // The audit of `canonical` needs the answers of all the options.
        self.known.is_hasty = may_hurry
            && self.known.accumulator.combiner == Combiner::Winner
            && self.known.rules.is_canonical_proved();
        #[cfg(feature = "jit")]
        if may_hurry && let Some(state) = self.compiler.solve(&mut self.known, key)? {
            self.report();
            return Ok(Some(state));
        }
        let start = self.known.pending.len();
        self.list(key, order)?;
        if self.known.pending.len() == start || self.known.is_decided() {
            self.known.pending.truncate(start);
            return self.conclude(key).map(Some);
        }
        self.suspend(key, start, order).map(|()| None)
    }

    /// Gives the moves of a position that have an answer to the accumulator, and leaves the rest pending.
    #[inline]
    pub(super) fn list(&mut self, key: &[Word], order: VisitOrder) -> Result<()> {
        let start = self.known.pending.len();
        let is_quick = order == VisitOrder::Quickest;
        if is_quick && self.patience > 0 && self.interpret(key, start, true)? {
            return Ok(());
        }
        #[cfg(feature = "jit")]
        if is_quick && self.compiler.list(&mut self.known, key, start)? {
            return Ok(());
        }
        self.interpret(key, start, false).map(drop)
    }

    /// Tells whether it went through all the moves that matter, which it does unless it is `impatient`.
    fn interpret(&mut self, key: &[Word], start: usize, impatient: bool) -> Result<bool> {
        let known = &mut self.known;
        known.restart(start);
        let (rules, position) = (known.rules.clone(), known.position(key)?);
        let mut left = if impatient { self.patience - 1 } else { u64::MAX };
        let (splits, mut length) = (rules.splits(), 0);
        for_each_move(&rules, &position, |next| {
            known.widen_listing(length + (next.distinct_parts().len() + 1) * (key.len() + 1))?;
            let mut add = |listing: &mut [Word], key: &[Word], note| {
                listing[length..][..key.len()].copy_from_slice(key);
                listing[length + key.len()] = note;
                length += key.len() + 1;
            };
            for (part, copies) in next.parts() {
                let key = known.key(&*key_of(&rules, part)?)?;
                add(
                    &mut known.listing,
                    &key,
                    if splits { copies as Word & 1 } else { next.score() },
                );
            }
            if splits {
                add(&mut known.listing, key, END_OF_MOVE);
            }
            if length >= known.words_at_once() {
                known.digest(std::mem::take(&mut length))?;
            }
            left = left.saturating_sub(1);
            if left == 0 || known.is_decided() { Err(Stop::Enough) } else { Ok(()) }
        })?;
        known.digest(length)?;
        if impatient {
            self.patience = left;
        }
        Ok(left > 0)
    }

    /// Gives a position the state that the accumulator has found.
    #[inline]
    fn conclude(&mut self, key: &[Word]) -> Result<State> {
        let known = &mut self.known;
        let mut found = known.accumulator.result();
        if found.is_none() && !known.accumulator.has_moves() {
            let position = known.position(key)?;
            found = state::of_lead(known.rules.final_score(&position)?);
        }
        let Some(state) = found else {
            self.has_overflowed = true;
            return Err(Error::limit(Limit::Size, "a lead is over 2^62"));
        };
        self.set_solved(key, state).map(|()| state)
    }

    #[inline]
    fn set_solved(&mut self, key: &[Word], state: State) -> Result<()> {
        if let Some(open) = &mut self.open {
            open.release(self.known.state(key), key.len());
        }
        self.known.set(key, state)?;
        self.known.solved += 1;
        self.report();
        Ok(())
    }

    /// Puts the position in hand on the path, and stacks the options that are pending from `start` on.
    fn suspend(&mut self, key: &[Word], start: usize, order: VisitOrder) -> Result<()> {
        let Self { known, stack, progress, open, memory, .. } = self;
        let (end, shown) = (known.pending.len(), known.accumulator.words.len());
        let count = (end - start) / (key.len() + 1);
        known.budget.spend(count as u64 * STEPS_PER_STACKED)?;
        memory.grow(stack, count * key.len())?;
        memory.grow(progress, count)?;
        let is_kept = open.is_some()
            || end + shown <= MOST_KEPT_WORDS
                && (count <= MOST_KEPT_IN_GRID || !known.is_in_grid(key));
        let own = progress.len() - 1;
        let mut push = |option: &[Word]| {
            option.iter().for_each(|&word| stack.push(word));
            progress.push(TaskStage::Fresh);
        };
        if is_kept || order == VisitOrder::Moves || count == 1 {
            known.pending_keys(start).rev().for_each(push);
        } else {
            let _memory = known.budget.reserve(48 * count as u64)?;
            let options = known.pending_keys(start).collect_vec();
            let ranks = options
                .iter()
                .enumerate()
                .map(|(place, option)| (known.urgency(option, key), Reverse(place)));
            ranks.sorted_unstable().for_each(|(_, Reverse(place))| push(options[place]));
        }
        if is_kept {
            known.memory.grow(&mut known.pending, shown + 2)?;
            known.pending.extend(known.accumulator.words.iter().map(|&word| word as Word));
            known.pending.extend([end as Word, start as Word]);
        } else {
            known.pending.truncate(start);
        }
        progress[own] = if is_kept { TaskStage::Kept } else { TaskStage::ToRunAgain };
        known.stacked = progress.len() as u64;
        known.set(key, open.as_mut().map_or(Ok(ON_PATH), |open| open.enter(key))?)
    }

    /// Goes on with a position that was kept. In loopy play it may stay in this state.
    fn resume(&mut self, key: &[Word], state: State) -> Result<State> {
        let known = &mut self.known;
        let &[end, start] = known.pending.last_chunk().expect("the position was kept");
        let (end, start) = (end as usize, start as usize);
        let shown = &known.pending[end..known.pending.len() - 2];
        known.accumulator.words.clear();
        known.accumulator.words.extend(shown.iter().map(|&word| word as u64));
        known.widen_listing(end - start)?;
        known.listing[..end - start].copy_from_slice(&known.pending[start..end]);
        known.pending.truncate(start);
        known.digest(end - start)?;
        let stays_open = known.pending.len() > start && !known.is_decided();
        if let Some(open) = self.open.as_mut().filter(|_| stays_open) {
            open.leave_open(state, known, start)?;
        }
        known.pending.truncate(start);
        if stays_open { Ok(state) } else { self.conclude(key) }
    }

    /// An option has turned out to be lost, so the last position of the path is won.
    fn win_above(&mut self) -> Result<()> {
        let Some(last) = self.progress.iter().rposition(|&task| task != TaskStage::Fresh) else {
            return Ok(());
        };
        self.keep_tasks(last + 1);
        if self.progress[last] == TaskStage::Kept {
            let start = self.known.pending.pop().expect("the position was kept");
            self.known.pending.truncate(start as usize);
        }
        self.set_solved(&self.top(), WIN)?;
        self.keep_tasks(last);
        Ok(())
    }

    #[cold]
    fn cycle(&mut self, again: &[Word]) -> Result<Error> {
        let tasks = self.stack.chunks(again.len()).zip(&self.progress);
        let path = tasks.filter(|task| *task.1 != TaskStage::Fresh).map(|task| task.0);
        let keys = path.skip_while(|&key| key != again);
        let cycle: Vec<_> = keys.map(|key| self.known.position(key)).try_collect()?;
        Ok(cycle_error(&self.known.rules, &cycle.iter().collect_vec()))
    }
}
