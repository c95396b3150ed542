//! Compiling a game's rules to machine code, with Cranelift.
//!
//! The code for a position loops over its moves, looks up each option and marks its value. It
//! reports no fault: at anything unusual it gives up, and the interpreter runs that position.
//! There are two variants. The quick one is for positions inside the grid, whose bounds prove most
//! checks needless, and it stops at the first unsolved option. The thorough one stacks them all.
//! For counted work both are compiled anew, with a count of steps that other work is spared.

mod arith;
mod emitter;
mod facts;
mod lists;
mod loops;
mod moves;
mod runtime;

use self::runtime::{Code, Exit};
use super::memo::ValueStore;
use crate::error::Result;
use crate::lang::Word;
use crate::rules::Rules;

/// Rules with more operations than this take longer to compile than they are likely to run.
const MOST_OPERATIONS: usize = 20_000;

/// Compiled code leaves a position with more words of lists than this to the interpreter.
const MOST_WORDS: usize = 1 << 24;

const STEPS_TO_COMPILE: u64 = 1_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Variant {
    Quick,
    Thorough,
}

/// The code for one game. It is compiled on first use, and again when the grid changes.
pub(crate) struct Compiler {
    /// That of the layout which the code was compiled for, or 0 for no grid.
    version: u32,
    /// Whether the code counts its steps.
    is_counted: bool,
    /// By variant.
    code: [Option<Code>; 2],
    /// False once compiling has failed, as on a machine that Cranelift has no back end for.
    is_possible: bool,
    /// The words that compiled code and its callbacks hand each other.
    words: Vec<Word>,
}

impl Compiler {
    pub fn new(rules: &Rules) -> Self {
        let (mut operations, mut widest) = (0, rules.fields().len());
        rules.walk(&mut |expr| {
            operations += 1;
            widest = widest.max(expr.operands().len());
        });
        let checked = rules.checked();
        let functions = checked.valid.iter().chain(&checked.canonical);
        let slots = functions.map(|function| function.slots).fold(checked.slots, usize::max);
        Self {
            version: 0,
            is_counted: false,
            code: [None, None],
            is_possible: operations <= MOST_OPERATIONS,
            words: vec![0; widest.max(slots)],
        }
    }

    /// Marks the values of a position's options and stacks the unsolved ones. If it gives
    /// `false`, the interpreter must do so instead.
    #[inline]
    pub fn run(&mut self, known: &mut ValueStore, key: &[Word]) -> Result<bool> {
        let grid = known.grid();
        let version = grid.map_or(0, |grid| grid.layout.version);
        let is_counted = known.budget.is_counting();
        if (version, is_counted) != (self.version, self.is_counted) {
            (self.version, self.is_counted, self.code) = (version, is_counted, [None, None]);
        }
        let inside = grid.is_some_and(|grid| grid.index_of(key).is_some());
        let (mut variant, height) =
            (if inside { Variant::Quick } else { Variant::Thorough }, known.stack.len());
        while self.is_possible {
            let Some(code) = &self.code[variant as usize] else {
                known.budget.spend(STEPS_TO_COMPILE)?;
                self.code[variant as usize] =
                    Code::compile(known, variant, is_counted, self.words.len());
                self.is_possible = self.code[variant as usize].is_some();
                continue;
            };
            known.marks.clear();
            known.load_fields(key, &mut self.words)?;
            let (exit, steps) = code.run(known, &mut self.words);
            if is_counted {
                known.budget.spend(steps)?;
            }
            match exit {
                Exit::Done => return Ok(true),
                Exit::Unsolved => variant = Variant::Thorough,
                Exit::NoRoom if known.space.arena.capacity() < MOST_WORDS => {
                    known.stack.truncate(height);
                    known.space.arena.make_room(2 * known.space.arena.capacity() + 256)?;
                }
                Exit::NoRoom | Exit::GaveUp => break,
            }
        }
        Ok(false)
    }

    /// Whether any machine code has been made.
    #[cfg(test)]
    pub fn has_code(&self) -> bool {
        self.code.iter().any(Option::is_some)
    }
}
