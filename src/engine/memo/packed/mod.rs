//! The `memo` engine for game files: packed positions, a dense grid, and compiled rules.
//!
//! A position is run to stack its unsolved options. When those are solved it is run again, unless
//! its options were kept. The interpreter runs the first moves, all that compiled code hands back,
//! and the search for a fault.

#[cfg(feature = "jit")]
mod batch;
mod grid;
mod kept;
mod keyed;
mod known;
mod marks;
mod points;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;

use itertools::Itertools;
use smallvec::SmallVec;

#[cfg(feature = "jit")]
pub(crate) use self::grid::{GridCells, GridLayout};
pub(crate) use self::known::ValueStore;
use self::marks::Marks;
use crate::budget::{Budget, Reservation};
use crate::engine::cycle_error;
#[cfg(feature = "jit")]
use crate::engine::jit::Compiler;
use crate::error::{Error, ErrorKind, Limit, Result};
use crate::game::{Game, Nimber, Play, Region, Stop, for_each_move, key_of};
use crate::lang::Word;
use crate::rules::{Position, Rules};

/// A position under its `canonical` form: its fields if they are integers, else its record.
type Key = SmallVec<[Word; 4]>;

/// A value, or one of the two negative constants.
pub(crate) type State = i32;
const WAITING: State = -1;
const ON_PATH: State = -2;

/// Compiling takes about as long as interpreting this many moves.
const MOVES_BEFORE_COMPILING: u64 = 20_000;

/// The price in counted work of an option that has to wait on the stack.
const STEPS_PER_STACKED: u64 = 100;

pub(crate) struct PackedMemo {
    known: ValueStore,
    /// For each position on the stack, whether it has run. Those are the path from the root.
    entered: Vec<bool>,
    /// How many more moves are interpreted, or `None` if all are.
    patience: Option<u64>,
    #[cfg(feature = "jit")]
    compiler: Compiler,
    misere: bool,
    /// How many solved positions the budget has been told of.
    reported: u64,
    memory: Reservation,
}

/// The order in which the unsolved options of a position are solved.
#[derive(Clone, Copy, PartialEq, Eq)]
enum VisitOrder {
    /// Those first that likely need the fewest others.
    Quickest,
    /// That of the moves, which meets the same fault or cycle as the `graph` engine.
    Moves,
}

impl PackedMemo {
    /// An engine for normal play, or for misère play without splits; else `None`.
    pub fn new(rules: &Rules, budget: &Budget) -> Result<Option<Self>> {
        let misere = rules.play() == Play::Misere;
        if !(rules.play() == Play::Normal || misere && !rules.splits()) {
            return Ok(None);
        }
        Ok(Some(Self {
            known: ValueStore::new(rules, budget)?,
            entered: Vec::new(),
            patience: cfg!(feature = "jit").then_some(MOVES_BEFORE_COMPILING),
            #[cfg(feature = "jit")]
            compiler: Compiler::new(rules),
            misere,
            reported: 0,
            memory: budget.empty_reservation(),
        }))
    }

    /// Hears that about `cells` points of a box of integer positions will be asked about.
    pub fn expect(&mut self, region: &Region, cells: u64) -> Result<()> {
        self.known.expect(region, cells)
    }

    /// The value of a position. In misère play it is 0 for a loss and 1 for a win.
    pub fn value(&mut self, position: &Position) -> Result<Nimber> {
        let rules = self.known.rules.clone();
        let key = self.known.key(&*key_of(&rules, position)?)?;
        self.value_by_key(&key)
    }

    /// The value of a key, if it has been solved.
    pub fn known(&mut self, key: &Position) -> Result<Option<Nimber>> {
        let key = self.known.key(key)?;
        Ok(self.known.state(&key)?.try_into().ok().map(Nimber))
    }

    /// The value of a state of integers with no `canonical`, or `None` if it is no position.
    #[inline]
    pub fn value_at(&mut self, fields: &[i64]) -> Result<Option<Nimber>> {
        let rules = &self.known.rules;
        rules.has_point(fields)?.then(|| self.value_by_key(fields)).transpose()
    }

    /// The values of the options of a position of integers, unless one has none yet. With
    /// [`record`](Self::record) it serves a caller who works out the values, in an order of its own.
    #[inline]
    pub fn options_at(&mut self, fields: &[i64]) -> Result<Option<&Marks>> {
        self.run(fields, VisitOrder::Quickest)?;
        let solved = self.known.stack.is_empty();
        self.known.stack.clear();
        Ok(solved.then_some(&self.known.marks))
    }

    #[inline]
    pub fn record(&mut self, fields: &[i64], value: usize) -> Result<()> {
        self.known.set(fields, narrow(value)?)
    }

    #[inline]
    fn value_by_key(&mut self, root: &[Word]) -> Result<Nimber> {
        let mut state = self.known.state(root)?;
        if state < 0 {
            state = match self.solve(root, VisitOrder::Quickest) {
                Err(error) if is_of_the_game(&error) => self.solve(root, VisitOrder::Moves),
                solved => solved,
            }?;
        }
        Ok(Nimber(state as u64))
    }

    fn solve(&mut self, root: &[Word], order: VisitOrder) -> Result<State> {
        let solved = self.known.push(root).and_then(|()| self.work_off(root.len(), order));
        if solved.is_err() {
            let (stack, entered) = (self.known.abandon(), std::mem::take(&mut self.entered));
            for (key, _) in stack.chunks(root.len()).zip(entered).filter(|task| task.1) {
                self.known.set(key, WAITING)?;
            }
        }
        solved
    }

    /// Solves the stack, whose keys have `width` words, and gives the value of the lowest.
    fn work_off(&mut self, width: usize, order: VisitOrder) -> Result<State> {
        let mut state = WAITING;
        loop {
            let height = self.known.stack.len();
            if height == 0 {
                return Ok(state);
            }
            let added = height / width - self.entered.len();
            self.memory.grow(&mut self.entered, added)?;
            self.entered.resize(height / width, false);
            self.known.budget.check()?;
            let key: Key = self.known.stack[height - width..].iter().copied().collect();
            state = self.known.state(&key)?;
            if state == ON_PATH && self.entered.last() == Some(&false) {
                return Err(self.cycle(&key)?);
            }
            if state < 0 {
                if self.known.open(state)? {
                    self.run(&key, order)?;
                }
                if self.known.stack.len() > height {
                    self.known.set(&key, ON_PATH)?;
                    *self.entered.last_mut().expect("the stack is not empty") = true;
                    self.arrange(height, &key, order)?;
                    continue;
                }
                self.known.close();
                state = self.value_from_marks()?;
                self.known.set(&key, state)?;
                self.count_solved();
            }
            self.known.stack.truncate(height - width);
            self.entered.pop();
        }
    }

    #[inline]
    fn value_from_marks(&self) -> Result<State> {
        let marks = &self.known.marks;
        if self.misere {
            return Ok((marks.contains(0) || !marks.contains(1)).into());
        }
        narrow(marks.mex())
    }

    #[inline]
    fn count_solved(&mut self) {
        self.known.solved += 1;
        // The count is shared between threads, which makes it dear.
        if self.known.solved - self.reported > self.reported.min(1 << 16) >> 8 {
            self.known.budget.advance(self.known.solved - self.reported);
            self.reported = self.known.solved;
        }
    }

    /// Marks the values of a position's options, and stacks those that have none.
    #[inline]
    fn run(&mut self, key: &[Word], order: VisitOrder) -> Result<()> {
        let height = self.known.stack.len();
        if order == VisitOrder::Quickest && self.patience.is_some() {
            if self.patience > Some(0) && self.interpret(key, true)? {
                return Ok(());
            }
            self.known.stack.truncate(height);
            #[cfg(feature = "jit")]
            {
                let ran = self.compiler.run(&mut self.known, key);
                self.known.settle_batch()?;
                if ran? {
                    return Ok(());
                }
            }
            self.known.stack.truncate(height);
        }
        self.interpret(key, false).map(drop)
    }

    /// Tells whether it went through all the moves, which it does unless it is `impatient`.
    fn interpret(&mut self, key: &[Word], impatient: bool) -> Result<bool> {
        let Self { known, patience, .. } = self;
        let (rules, position) = (known.rules.clone(), known.position(key)?);
        let mut left = patience.filter(|_| impatient).unwrap_or(u64::MAX).saturating_sub(1);
        known.marks.clear();
        for_each_move(&rules, &position, |next| {
            let (mut sum, mut solved) = (0, true);
            for (part, copies) in next.parts() {
                let key = known.key(&*key_of(&rules, part)?)?;
                let state = known.option(&key)?;
                solved &= state >= 0;
                sum ^= state * (copies % 2) as State;
            }
            if solved {
                known.marks.insert(sum as usize);
            }
            left = left.saturating_sub(1);
            if left > 0 { Ok(()) } else { Err(Stop::Enough) }
        })?;
        if impatient {
            *patience = Some(left);
        }
        Ok(left > 0)
    }

    /// Orders the options stacked above `height`, with the one to solve first on top.
    fn arrange(&mut self, height: usize, from: &[Word], order: VisitOrder) -> Result<()> {
        let (known, width) = (&mut self.known, from.len());
        if known.stack.len() == height + width {
            return Ok(());
        }
        let _memory = known.budget.reserve(3 * size_of_val(&known.stack[height..]) as u64)?;
        known.budget.spend(((known.stack.len() - height) / width) as u64 * STEPS_PER_STACKED)?;
        let options = known.stack.split_off(height);
        let urgency = |key: &[Word]| match order {
            VisitOrder::Moves => 0,
            VisitOrder::Quickest => known.urgency(key, from),
        };
        let ranks =
            options.chunks(width).enumerate().map(|(place, key)| (urgency(key), Reverse(place)));
        for (_, Reverse(place)) in ranks.sorted_unstable() {
            known.stack.extend_from_slice(&options[place * width..][..width]);
        }
        Ok(())
    }

    #[cold]
    fn cycle(&mut self, again: &[Word]) -> Result<Error> {
        let tasks = self.known.stack.chunks(again.len()).zip(&self.entered);
        let path = tasks.filter(|task| *task.1).map(|task| Key::from_slice(task.0));
        let keys = path.skip_while(|key| key[..] != *again).collect_vec();
        let cycle: Vec<_> = keys.iter().map(|key| self.known.position(key)).try_collect()?;
        Ok(cycle_error(&self.known.rules, &cycle.iter().collect_vec()))
    }
}

/// Whether the rules are to blame, so that which fault is met depends on the order of the work.
fn is_of_the_game(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::BadInput | ErrorKind::Limit(Limit::Recursion | Limit::Size))
}

#[inline]
fn narrow(value: usize) -> Result<State> {
    State::try_from(value).map_err(|_| Error::limit(Limit::Size, "a value is over 2^31"))
}
