//! Compiling a game's rules to machine code, with Cranelift.
//!
//! All code is one loop over a position's moves, and reports no fault: at anything unusual it gives
//! up, and the interpreter runs that position. The [`Variant`]s differ in what a move does.
//! For counted work the code is compiled anew, with a count of steps that other work is spared.

mod arith;
mod combine;
mod conditions;
mod counting;
mod emitter;
mod facts;
mod lists;
mod loops;
mod moves;
mod piles;
mod runtime;
mod sweep;

pub(crate) use self::runtime::prefetch;
use self::runtime::{Buffers, Code, Exit};
use super::memo::{State, ValueStore};
use crate::error::Result;
use crate::lang::Word;
use crate::lang::ir::Expr;
use crate::rules::Rules;

/// Rules with more operations than this take longer to compile than they are likely to run.
const MOST_OPERATIONS: usize = 20_000;

/// Compiled code leaves a position with more words of lists than this to the interpreter.
const MOST_WORDS: usize = 1 << 23;

const STEPS_TO_COMPILE: u64 = 1_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Variant {
    /// Solves a run of the grid's cells from the cells of their options. The grid's bounds prove
    /// most checks needless.
    Sweep,
    /// Marks the values of one cell's options.
    Marks,
    /// Lists the moves of any position, for the engine to look up.
    List,
}

/// Points between which one field grows by a step.
#[derive(Clone, Copy)]
pub(crate) struct GridRun<'a> {
    pub first: &'a [Word],
    pub along: usize,
    pub step: i64,
    pub mode: RunMode,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RunMode {
    /// The points are cells of a table: each may be no position, and is solved under its key.
    Cells,
    /// The same in loopy play, where a cell that needs an unsolved one is passed over.
    Skipping,
    /// The points are keys.
    Keys,
}

/// The code for one game. It is compiled on first use, and again when the grid changes.
pub(crate) struct Compiler {
    /// By variant.
    code: [Option<Code>; 3],
    /// False once compiling has failed, as on a machine that Cranelift has no back end for.
    is_possible: bool,
    buffers: Buffers,
}

impl Compiler {
    pub fn new(rules: &Rules) -> Self {
        let (mut operations, mut widest) = (0, rules.fields().len());
        let mut visit = |expr: &Expr| {
            operations += 1;
            widest = widest.max(expr.operands().len());
        };
        let checked = rules.checked();
        rules.walk(&mut visit);
        let scores = checked.rules.iter().filter_map(|rule| rule.score.as_ref());
        let last_score = checked.final_score.iter().map(|function| &function.body);
        scores.chain(last_score).for_each(|score| score.walk(&mut visit));
        for function in &checked.program.functions {
            function.body.walk(&mut |expr| widest = widest.max(expr.operands().len()));
        }
        Self {
            code: [None, None, None],
            is_possible: operations <= MOST_OPERATIONS,
            buffers: Buffers::new(rules.fields().len(), widest),
        }
    }

    /// Gives the states of the first points of a run, and tells how many. It stops at one that is
    /// outside the grid, or that it cannot solve. A point that is no position has `WAITING`, and one
    /// that is passed over `ON_PATH`.
    #[inline]
    pub fn sweep(
        &mut self,
        known: &mut ValueStore,
        run: GridRun,
        states: &mut [State],
    ) -> Result<usize> {
        let Some(grid) = known.grid().filter(|grid| grid.offset_of(run.first).is_some()) else {
            return Ok(0);
        };
        let side = &grid.layout.region.sides()[run.along];
        let beyond =
            run.first[run.along].abs_diff(*if run.step > 0 { side.end() } else { side.start() });
        let count = states.len().min(beyond as usize + 1);
        known.marks.clear();
        self.run(Variant::Sweep, known, run, &mut states[..count]).map(|(_, done)| done)
    }

    /// Solves a position, if it is in the grid and all its options are solved there.
    #[inline]
    pub fn solve(&mut self, known: &mut ValueStore, key: &[Word]) -> Result<Option<State>> {
        let mut state = [0];
        Ok((self.sweep(known, GridRun::of_key(key), &mut state)? == 1).then_some(state[0]))
    }

    /// Marks the states of a position's options, and tells whether all are in the grid.
    #[inline]
    pub fn mark(&mut self, known: &mut ValueStore, key: &[Word]) -> Result<bool> {
        known.marks.clear();
        Ok(known.is_in_grid(key)
            && self.run(Variant::Marks, known, GridRun::of_key(key), &mut [])?.0 == Exit::Done)
    }

    /// Has the moves of a position looked up, whose pending entries begin at `start`. If it gives
    /// `false`, the interpreter must do so instead.
    #[inline]
    pub fn list(&mut self, known: &mut ValueStore, key: &[Word], start: usize) -> Result<bool> {
        loop {
            known.restart(start);
            let writes_keys = known.takes_written_keys();
            match self.run(Variant::List, known, GridRun::of_key(key), &mut [])? {
                (Exit::Done, listed) if known.take_listing(listed)? => return Ok(true),
                (Exit::GaveUp, _) if writes_keys == known.takes_written_keys() => return Ok(false),
                (Exit::LongKeys, _) => {
                    known.batch().into_iter().for_each(|batch| batch.written = None)
                }
                // There is more room now, or the keys are packed in another way.
                _ => {}
            }
        }
    }

    /// It also tells how many cells were solved, or words listed. After [`Exit::NoRoom`] there is more room.
    #[inline]
    fn run(
        &mut self,
        variant: Variant,
        known: &mut ValueStore,
        run: GridRun,
        states: &mut [State],
    ) -> Result<(Exit, usize)> {
        if !self.code[variant as usize].as_ref().is_some_and(|code| code.suits(known)) {
            self.compile(variant, known)?;
        }
        let Some(code) = &self.code[variant as usize] else { return Ok((Exit::GaveUp, 0)) };
        known.load_fields(run.first, &mut self.buffers.point)?;
        let (exit, count) = code.run(known, &mut self.buffers, run, states)?;
        let has_room = exit != Exit::NoRoom || self.make_room(known)?;
        Ok((if has_room { exit } else { Exit::GaveUp }, count))
    }

    #[cold]
    fn compile(&mut self, variant: Variant, known: &ValueStore) -> Result<()> {
        self.code[variant as usize] = None;
        if self.is_possible {
            known.budget.spend(STEPS_TO_COMPILE)?;
            self.code[variant as usize] = Code::compile(known, variant, &self.buffers);
            self.is_possible = self.code[variant as usize].is_some();
        }
        Ok(())
    }

    /// Doubles the room for lists, for their items, and for the parts of a move, up to a limit.
    #[cold]
    fn make_room(&mut self, known: &mut ValueStore) -> Result<bool> {
        let items = &mut self.buffers.items;
        let more = items.len() + 256;
        if items.len() >= MOST_WORDS {
            return Ok(false);
        }
        known.memory.grow(items, more)?;
        items.resize(items.len() + more, 0);
        known.space.arena.make_room(items.len())?;
        known.widen_listing(items.len()).map(|()| true)
    }

    /// Whether any machine code has been made.
    #[cfg(test)]
    pub fn has_code(&self) -> bool {
        self.code.iter().any(Option::is_some)
    }
}

impl<'a> GridRun<'a> {
    fn of_key(key: &'a [Word]) -> Self {
        Self { first: key, along: 0, step: 1, mode: RunMode::Keys }
    }
}
