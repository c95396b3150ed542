//! Making machine code and running it, and the functions that it calls back.
#![allow(unsafe_code)]

use std::sync::atomic::AtomicU8;

use cranelift_codegen::ir::{AbiParam, types::I64};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use super::emitter::Emitter;
use super::{GridRun, Variant};
use crate::engine::memo::{Combiner, State, ValueStore, state};
use crate::error::Result;
use crate::host::with_stack;
use crate::lang::ir::{Expr, Kind};
use crate::lang::{Machine, Word, compare};
use crate::rules::Rules;

/// How a run of compiled code ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exit {
    Done,
    /// The arena, the items or the listing are full.
    NoRoom,
    GaveUp,
    /// The keys that the code packs are too long for their room.
    LongKeys,
}

/// All that compiled code can reach. Each field is one word.
#[repr(C)]
pub(super) struct Frame {
    pub halt: *const AtomicU8,
    /// For code that counts them, the steps that it may take, and in the end those that it took.
    pub steps: u64,
    /// The fields of the position in hand.
    pub point: *mut Word,
    /// The arguments of a callback.
    pub words: *mut Word,
    word_count: usize,
    /// Set by a callback that failed.
    pub failed: usize,
    known: *mut ValueStore,

    pub arena: *mut Word,
    pub capacity: usize,
    /// The arena's top, around a callback.
    pub top: usize,
    /// Where the items of a list wait while other lists are made.
    pub items: *mut Word,
    pub item_capacity: usize,
    /// Where the code packs keys, if it does.
    pub keys: *mut u8,
    pub key_capacity: usize,

    /// Where the next state of a sweep goes, or the next entry of a listing, and where those end.
    pub next: *mut Word,
    pub end: *mut Word,
    /// From here on, the listing is to be looked up.
    pub enough: *mut Word,

    /// The field of the point that a sweep adds `step` to.
    pub moving: *mut Word,
    pub step: i64,
    pub mode: usize,
    pub cells: *mut u8,
    /// The largest state that may be stored.
    pub largest: State,
    pub solved: u64,
    pub marks: *mut u8,
    pub stamp: usize,
}

/// The memory that a [`Frame`] lends, beside that of the engine.
pub(super) struct Buffers {
    pub point: Vec<Word>,
    words: Vec<Word>,
    pub items: Vec<Word>,
}

impl Buffers {
    pub fn new(fields: usize, words: usize) -> Self {
        Self { point: vec![0; fields], words: vec![0; words], items: Vec::new() }
    }
}

type EntryPoint = unsafe extern "C" fn(*mut Frame) -> Word;
pub(super) type Callback = unsafe extern "C" fn(*mut Frame, Word) -> Word;

pub(super) struct Code {
    entry: EntryPoint,
    module: Option<JITModule>,
    variant: Variant,
    /// That of the grid's layout, if the code reads the grid.
    version: Option<u32>,
    is_counted: bool,
    writes_keys: bool,
    /// The code holds the addresses of their expressions.
    _rules: Rules,
}

impl Code {
    /// Code for the present grid of `known`, to be run with these buffers.
    pub fn compile(known: &ValueStore, variant: Variant, buffers: &Buffers) -> Option<Self> {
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
        let layout = known.grid().map(|grid| &grid.layout).filter(|_| variant != Variant::List);
        let (is_counted, writes_keys) = (known.budget.is_counting(), known.takes_written_keys());
        let emitter = Emitter::new(builder, &known.rules, layout, is_counted, buffers.words.len());
        let emit = || match variant {
            Variant::Sweep => emitter.sweep(known.accumulator.combiner),
            Variant::Marks => emitter.marks(),
            Variant::List => emitter.listing(writes_keys),
        };
        with_stack(emit).finalize(module.target_config());
        let id = module.declare_anonymous_function(&context.func.signature).ok()?;
        let defined = module.define_function(id, &mut context);
        debug_assert!(defined.is_ok(), "{defined:?}");
        defined.ok()?;
        module.finalize_definitions().ok()?;
        // SAFETY: the function was given this signature and the platform's calling convention.
        let entry = unsafe {
            std::mem::transmute::<*const u8, EntryPoint>(module.get_finalized_function(id))
        };
        let (version, _rules) = (layout.map(|layout| layout.version), known.rules.clone());
        Some(Self {
            entry,
            module: Some(module),
            variant,
            version,
            is_counted,
            writes_keys,
            _rules,
        })
    }

    /// Whether it was compiled for the present grid and kind of work.
    #[inline]
    pub fn suits(&self, known: &ValueStore) -> bool {
        let has_grid = |version| known.grid().is_some_and(|grid| grid.layout.version == version);
        (self.is_counted, self.writes_keys)
            == (known.budget.is_counting(), known.takes_written_keys())
            && self.version.is_none_or(has_grid)
    }

    /// Runs from the point in the buffers, and tells how many states or words it wrote. The code
    /// must [suit](Self::suits) the engine. If it reads the grid, that must hold the point, and one
    /// more along the run for each state after the first. A sweep needs at least one state.
    #[inline]
    pub fn run(
        &self,
        known: &mut ValueStore,
        buffers: &mut Buffers,
        run: GridRun,
        states: &mut [State],
    ) -> Result<(Exit, usize)> {
        let at_once = known.words_at_once();
        let output = match self.variant {
            Variant::List => known.listing.as_mut_ptr_range(),
            _ => states.as_mut_ptr_range(),
        };
        let (cells, mut largest) = known.grid_mut().map_or((std::ptr::null_mut(), 0), |grid| {
            (grid.bytes.as_mut_ptr(), State::MAX >> (64 - 8 * grid.layout.cell_bytes))
        });
        if known.accumulator.combiner == Combiner::Mex {
            largest = largest.min(known.marks.limit() as State - 1);
        }
        let keys = known.batch().and_then(|batch| batch.written.as_deref_mut()).unwrap_or_default();
        let (keys, key_capacity, point) =
            (keys.as_mut_ptr(), keys.len(), buffers.point.as_mut_ptr());
        let mut frame = Frame {
            halt: known.space.arena.budget().halt_flag(),
            steps: known.space.arena.budget().steps_left(),
            point,
            words: buffers.words.as_mut_ptr(),
            word_count: buffers.words.len(),
            failed: 0,
            arena: known.space.arena.as_mut_ptr(),
            capacity: known.space.arena.capacity(),
            top: known.space.arena.top(),
            items: buffers.items.as_mut_ptr(),
            item_capacity: buffers.items.len(),
            keys,
            key_capacity,
            next: output.start,
            end: output.end,
            enough: output.start.wrapping_add(at_once),
            moving: point.wrapping_add(run.along),
            step: run.step,
            mode: run.mode as usize,
            cells,
            largest,
            solved: 0,
            marks: known.marks.origin(),
            stamp: known.marks.stamp.into(),
            known,
        };
        // SAFETY: the code touches a cell only at a point that is proved or checked to be in the
        // grid, and reads a word of the arena only within a handle or below its capacity. It writes
        // to the arena, items, keys and output only below their ends. No value above `largest` is
        // stored, so the marks reach from the negative states to any XOR of values. No callback moves
        // anything but the arena, and each tells the frame where that is. One that drops the keys fails.
        let status = unsafe { (self.entry)(&raw mut frame) };
        known.solved += frame.solved;
        if self.is_counted {
            known.budget.spend(frame.steps)?;
        }
        let written = (frame.next.addr() - output.start.addr()) / size_of::<Word>();
        Ok(([Exit::Done, Exit::NoRoom, Exit::GaveUp, Exit::LongKeys][status as usize], written))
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

/// Asks the processor to fetch an item into its cache, if there is one at that place.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], place: usize) {
    let _address = items.as_ptr().wrapping_add(place);
    // SAFETY: every such processor has the instruction, which is harmless at any address.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch(_address.cast(), std::arch::x86_64::_MM_HINT_T0);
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
    let result = body(known, words);
    let arena = &mut known.space.arena;
    (frame.arena, frame.capacity, frame.top) = (arena.as_mut_ptr(), arena.capacity(), arena.top());
    frame.failed = result.is_err().into();
    result.unwrap_or(0)
}

/// Packs the option whose fields are in the words. It gives its handle, or a negative number if that
/// is no position.
pub(super) unsafe extern "C" fn pack(frame: *mut Frame, _: Word) -> Word {
    let mut has_enough = false;
    let body = |known: &mut ValueStore, words: &[Word]| {
        let key = known.pack(words)?;
        has_enough = known.batch().is_some_and(|batch| batch.has_enough());
        Ok(key.unwrap_or(-1))
    };
    // SAFETY: compiled code passes its own frame, and waits for this call.
    let (key, frame) = unsafe { (call_back(frame, body), &mut *frame) };
    if has_enough {
        frame.enough = frame.next;
    }
    key
}

/// Looks up and empties the listing, and tells whether that has decided the position.
pub(super) unsafe extern "C" fn take_listing(frame: *mut Frame, _: Word) -> Word {
    // SAFETY: compiled code passes its own frame, and waits for this call.
    let (known, frame) = unsafe { (&mut *(*frame).known, &mut *frame) };
    let taken =
        known.take_listing((frame.next.addr() - known.listing.as_ptr().addr()) / size_of::<Word>());
    frame.next = known.listing.as_mut_ptr();
    frame.enough = frame.next.wrapping_add(known.words_at_once());
    frame.failed = (!matches!(taken, Ok(true))).into();
    known.is_decided().into()
}

/// Gives the mex of the marks, or a negative number if an option is unsolved, and clears them.
pub(super) unsafe extern "C" fn take_mex(frame: *mut Frame, _: Word) -> Word {
    // SAFETY: compiled code passes its own frame, and waits for this call.
    let (marks, frame) = unsafe { (&mut (*(*frame).known).marks, &mut *frame) };
    let mex = if marks.has_unsolved() { state::WAITING } else { marks.mex() as Word };
    marks.clear();
    frame.stamp = marks.stamp.into();
    mex
}

/// Applies the outermost operation of an expression to the operands in the words.
pub(super) unsafe extern "C" fn operate(frame: *mut Frame, expr: Word) -> Word {
    // SAFETY: it is an expression of the rules that the `Code` keeps.
    let expr = unsafe { &*std::ptr::with_exposed_provenance::<Expr>(expr as usize) };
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
        _ => unreachable!("other operations are compiled"),
    };
    // SAFETY: compiled code passes its own frame.
    unsafe { call_back(frame, body) }
}
