//! Making machine code and running it, and the functions that it calls back.
#![allow(unsafe_code)]

use std::sync::atomic::AtomicU8;

use cranelift_codegen::ir::{AbiParam, types::I64};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use super::Variant;
use super::emitter::Emitter;
use crate::engine::memo::{GridCells, ValueStore};
use crate::error::Result;
use crate::host::with_stack;
use crate::lang::ir::{Expr, Kind};
use crate::lang::{Machine, Word, compare};
use crate::rules::Rules;

/// How a run of compiled code ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exit {
    Done,
    /// The quick variant met an option with no value in the grid.
    Unsolved,
    /// The arena is full.
    NoRoom,
    GaveUp,
}

/// What [`look_up`] gives for fields that make no position. Unsolved options are above it.
pub(super) const NO_POSITION: Word = -100;

/// All that compiled code can reach. Each field is one word.
#[repr(C)]
pub(super) struct Frame {
    pub cells: *const u8,
    pub marks: *mut u8,
    pub stamp: usize,
    pub halt: *const AtomicU8,
    /// For code that counts them, the steps that it may take, and in the end those that it took.
    pub steps: u64,
    /// The position's fields at first, and later the arguments of each callback.
    pub words: *mut Word,
    pub arena: *mut Word,
    pub capacity: usize,
    /// The arena's top, around a callback.
    pub top: usize,
    /// The stack's height. Compiled code lowers it to forget the parts of a move that is none.
    pub height: usize,
    /// Set by a callback that failed.
    pub failed: usize,
    word_count: usize,
    known: *mut ValueStore,
}

type EntryPoint = unsafe extern "C" fn(*mut Frame) -> Word;
pub(super) type Callback = unsafe extern "C" fn(*mut Frame, *const Expr) -> Word;

pub(super) struct Code {
    entry: EntryPoint,
    module: Option<JITModule>,
    /// The code holds the addresses of their expressions.
    _rules: Rules,
}

impl Code {
    /// Code for the present grid of `known`, to be run with this many words.
    pub fn compile(
        known: &ValueStore,
        variant: Variant,
        is_counted: bool,
        word_count: usize,
    ) -> Option<Self> {
        let mut flags = settings::builder();
        flags.set("opt_level", "speed").ok()?;
        // Without probes, a frame of over a page could step across the stack's guard.
        flags.set("enable_probestack", "true").ok()?;
        flags.set("probestack_strategy", "inline").ok()?;
        flags.set("enable_verifier", if cfg!(test) { "true" } else { "false" }).ok()?;
        let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
        if isa.pointer_type() != I64 {
            return None;
        }
        let mut module = JITModule::new(JITBuilder::with_isa(isa, default_libcall_names()));
        let mut context = module.make_context();
        context.func.signature.params.push(AbiParam::new(I64));
        context.func.signature.returns.push(AbiParam::new(I64));
        let mut scratch = FunctionBuilderContext::new();
        let builder = FunctionBuilder::new(&mut context.func, &mut scratch);
        let layout = known.grid().map(|grid| &grid.layout);
        let emitter = Emitter::new(builder, &known.rules, layout, variant, is_counted, word_count);
        with_stack(|| emitter.position()).finalize(module.target_config());
        let id = module.declare_anonymous_function(&context.func.signature).ok()?;
        let defined = module.define_function(id, &mut context);
        debug_assert!(defined.is_ok(), "{defined:?}");
        defined.ok()?;
        module.finalize_definitions().ok()?;
        // SAFETY: the function was given this signature and the platform's calling convention.
        let entry = unsafe {
            std::mem::transmute::<*const u8, EntryPoint>(module.get_finalized_function(id))
        };
        Some(Self { entry, module: Some(module), _rules: known.rules.clone() })
    }

    /// Runs on the position whose fields begin `words`. The grid and the number of words must be
    /// those that the code was compiled for, and for the quick variant the grid must hold it.
    /// Code that counts its steps also tells how many it took.
    #[inline]
    pub fn run(&self, known: &mut ValueStore, words: &mut [Word]) -> (Exit, u64) {
        let mut frame = Frame {
            cells: match known.grid().map(|grid| &grid.cells) {
                Some(GridCells::Narrow(cells)) => cells.as_ptr().cast(),
                Some(GridCells::Wide(cells)) => cells.as_ptr().cast(),
                None => std::ptr::null(),
            },
            marks: known.marks.bytes.as_mut_ptr(),
            stamp: known.marks.stamp.into(),
            halt: known.space.arena.budget().halt_flag(),
            steps: known.space.arena.budget().steps_left(),
            words: words.as_mut_ptr(),
            arena: known.space.arena.as_mut_ptr(),
            capacity: known.space.arena.capacity(),
            top: known.space.arena.top(),
            height: known.stack.len(),
            failed: 0,
            word_count: words.len(),
            known,
        };
        // SAFETY: the code reads a cell only at a point that is proved or checked to be in the
        // grid, and a word of the arena only within a handle; it writes to the arena only below
        // its capacity. `ValueStore::set` keeps the marks longer than any XOR of stored values. No
        // callback moves the grid or the marks, and each tells the frame where the arena is.
        let status = unsafe { (self.entry)(&raw mut frame) };
        known.stack.truncate(frame.height);
        ([Exit::Done, Exit::Unsolved, Exit::NoRoom, Exit::GaveUp][status as usize], frame.steps)
    }
}

impl Drop for Code {
    fn drop(&mut self) {
        if let Some(module) = self.module.take() {
            // SAFETY: the only pointer into the module is `entry`, which is not running.
            unsafe { module.free_memory() };
        }
    }
}

/// Runs the body of a callback. An error is dropped, since the interpreter will meet it again.
///
/// # Safety
///
/// `frame` must be that of the code which is running.
#[inline]
unsafe fn call_back(
    frame: *mut Frame,
    body: impl FnOnce(&mut ValueStore, &[Word]) -> Result<Word>,
) -> Word {
    // SAFETY: `Code::run` lent all three to the code, which is waiting for this call.
    let (known, words, frame) = unsafe {
        let frame = &mut *frame;
        (&mut *frame.known, std::slice::from_raw_parts(frame.words, frame.word_count), frame)
    };
    known.space.arena.reset(frame.top);
    known.stack.truncate(frame.height);
    let result = body(known, words);
    let arena = &mut known.space.arena;
    (frame.arena, frame.capacity, frame.top) = (arena.as_mut_ptr(), arena.capacity(), arena.top());
    frame.height = known.stack.len();
    frame.failed = result.is_err().into();
    result.unwrap_or(0)
}

/// Gives the state of the option whose fields are in the words, or [`NO_POSITION`].
pub(super) unsafe extern "C" fn look_up(frame: *mut Frame, _: *const Expr) -> Word {
    let body = |known: &mut ValueStore, words: &[Word]| {
        let count = known.rules.fields().len();
        Ok(known.look_up(&words[..count])?.map_or(NO_POSITION, Word::from))
    };
    // SAFETY: compiled code passes its own frame.
    unsafe { call_back(frame, body) }
}

/// Applies the outermost operation of an expression to the operands in the words.
pub(super) unsafe extern "C" fn operate(frame: *mut Frame, expr: *const Expr) -> Word {
    // SAFETY: it is an expression of the rules that the `Code` keeps.
    let expr = unsafe { &*expr };
    let body = |ValueStore { rules, space, .. }: &mut ValueStore, words: &[Word]| match &expr.kind {
        Kind::Native(native, args) => native.call(&mut space.arena, &words[..args.len()], &expr.ty),
        Kind::Call(function, args) => {
            let functions = &rules.checked().program.functions;
            Machine::new(space, functions, 0).apply(&functions[*function], &words[..args.len()])
        }
        Kind::Arith(op, ..) => {
            op.apply(words[0], words[1]).ok_or_else(|| op.fault(words[0], words[1]))
        }
        Kind::Compare(order, left, _) => {
            Ok(order.holds(compare(&space.arena, &left.ty, words[0], words[1])).into())
        }
        _ => unreachable!("other operations are compiled or interpreted whole"),
    };
    // SAFETY: compiled code passes its own frame.
    unsafe { call_back(frame, body) }
}

/// Evaluates an expression whose variables are in the words.
pub(super) unsafe extern "C" fn interpret(frame: *mut Frame, expr: *const Expr) -> Word {
    // SAFETY: it is an expression of the rules that the `Code` keeps.
    let expr = unsafe { &*expr };
    let body = |ValueStore { rules, space, .. }: &mut ValueStore, words: &[Word]| {
        let mut machine = Machine::new(space, &rules.checked().program.functions, words.len());
        machine.space.variables.copy_from_slice(words);
        machine.eval(expr)
    };
    // SAFETY: compiled code passes its own frame.
    unsafe { call_back(frame, body) }
}
