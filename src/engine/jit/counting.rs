//! One counted loop, in the quickest form that its turn allows.
//!
//! A loop of a few known turns is written out. Of any other, one turn is emitted first, and its
//! trace says whether to add a loop that takes several at once.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I64};
use cranelift_codegen::ir::{Block, InstBuilder};
use cranelift_frontend::Variable;
use itertools::Itertools;

use super::emitter::{Emitter, TRUSTED};
use super::facts::Interval;
use super::runtime::{Exit, Frame};
use crate::lang::Linear;
use crate::lang::ir::{Order, Slot};

/// How many turns of a plain innermost loop are taken at once, and the most that a vector holds.
const UNROLLED: i64 = 8;
const MOST_AT_ONCE: i64 = 16;
/// A plain turn has no loop and no call, and at most so many of Cranelift's instructions.
const MOST_PLAIN: usize = 400;
/// A loop is written out to at most so many, and only for a few turns if those are not plain.
const MOST_WRITTEN_OUT: usize = 8000;
const FEW_TURNS: usize = 4;
/// How many plain turns may be taken without looking whether time is up.
const MOST_UNWATCHED: i128 = 1 << 26;
/// A turn is priced by its length in Cranelift's instructions, which is the same on every machine.
const INSTRUCTIONS_PER_STEP: usize = 32;

/// Emits a turn, for this value of the loop's variable.
type EmitTurn<'b, 'a> = &'b mut dyn FnMut(&mut Emitter<'a>, Linear);

/// What the code of a turn holds.
#[derive(Default)]
pub(super) struct TurnTrace {
    /// Places where the rules may take another way.
    pub branches: usize,
    /// Loops and calls.
    pub long_steps: usize,
    /// Moves that are combined.
    pub moves: usize,
    /// The addresses of the cells that are read.
    pub reads: Vec<Linear>,
    /// For each `min` and `max`, the difference of its operands.
    pub gaps: Vec<Linear>,
}

/// A loop that is being emitted.
struct CountedLoop<'b> {
    first: &'b Linear,
    last: &'b Linear,
    counter: Variable,
    /// The symbol of the variable in the first turn that was emitted.
    traced: Slot,
    is_watched: bool,
    /// Where the turns go on one by one.
    singly: Block,
}

/// Whether Cranelift has instructions here for all that we do with 16 bytes at once.
pub(super) fn has_vectors() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("sse4.1");
    #[cfg(not(target_arch = "x86_64"))]
    cfg!(all(target_arch = "aarch64", target_endian = "little"))
}

impl<'a> Emitter<'a> {
    /// Emits a turn for each of these values.
    pub fn write_out(&mut self, values: &[Linear], turn: EmitTurn<'_, 'a>) {
        let copies = self.copies;
        self.copies = copies / values.len().max(1);
        for value in values {
            self.scoped(|emitter| turn(emitter, value.clone()));
        }
        self.copies = copies;
    }

    /// Takes a turn for each of `first..=last`. Those `are_few` if they are the places of a list.
    pub fn count(&mut self, first: &Linear, last: &Linear, are_few: bool, turn: EmitTurn<'_, 'a>) {
        let (copies, gap) = (self.copies, last.plus(-1, first).and_then(|gap| gap.as_constant()));
        let values = gap
            .filter(|&gap| gap < copies as i64)
            .and_then(|gap| (0..=gap).map(|ahead| first.offset(ahead)).collect());
        let Some::<Vec<_>>(values) = values else {
            return self.count_up(first, last, are_few, turn);
        };
        self.copies = copies / values.len().max(1);
        let (before, long_steps) = (self.builder.func.dfg.num_insts(), self.trace.long_steps);
        for (place, value) in values.iter().enumerate() {
            // The first turn shows whether the others are worth writing out.
            let length = (self.builder.func.dfg.num_insts() - before) * values.len();
            let is_long = self.trace.long_steps > long_steps && values.len() > FEW_TURNS;
            if place == 1 && (is_long || length > MOST_WRITTEN_OUT) {
                self.copies = copies / 2;
                self.count_up(value, last, are_few, turn);
                break;
            }
            self.scoped(|emitter| turn(emitter, value.clone()));
        }
        self.copies = copies;
    }

    fn count_up(&mut self, first: &Linear, last: &Linear, are_few: bool, turn: EmitTurn<'_, 'a>) {
        // Counting must not run past the end of the integers.
        let away = self.exit(Exit::GaveUp);
        self.require_order(Order::AtMost, last, &Linear::constant(i64::MAX - MOST_AT_ONCE), away);
        self.require_order(Order::AtLeast, last, &Linear::constant(i64::MIN + MOST_AT_ONCE), away);
        let (counter, start) = (self.builder.declare_var(I64), self.value(first));
        self.builder.def_var(counter, start);
        let [head, singly, single, after] = [(); 4].map(|()| self.builder.create_block());
        self.jump(head);
        let mut counted =
            CountedLoop { first, last, counter, traced: 0, is_watched: false, singly };
        let mut outer = std::mem::take(&mut self.trace);

        self.builder.switch_to_block(single);
        let mut traced = 0;
        let length = self.turns(&counted, 1, &mut |emitter, value| {
            traced = value.terms()[0].0;
            turn(emitter, value);
        });
        counted.traced = traced;
        let trace = std::mem::take(&mut self.trace);
        let is_plain = trace.long_steps == 0 && length <= MOST_PLAIN;
        let most = self.facts.span(last).high.saturating_sub(self.facts.span(first).low);
        counted.is_watched = !is_plain || !are_few && most > MOST_UNWATCHED;
        let is_unrolled = is_plain
            && trace.moves > 0
            && self.copies >= UNROLLED as usize
            && most >= (2 * UNROLLED).into();
        let ends_in_variable =
            |gap: &&Linear| gap.terms().last().is_some_and(|term| term.0 == counted.traced);
        let gap = trace.gaps.iter().find(ends_in_variable).filter(|_| is_unrolled);
        if counted.is_watched {
            self.watch_the_time();
        }
        let go_on = |emitter: &mut Self| {
            let (next, last) = (emitter.builder.use_var(counter), emitter.value(last));
            let within = emitter.builder.ins().icmp(IntCC::SignedLessThanOrEqual, next, last);
            emitter.builder.ins().brif(within, single, [], after, []);
        };
        if gap.is_some() {
            self.jump(head)
        } else {
            go_on(self)
        }

        self.builder.switch_to_block(head);
        if is_unrolled
            && trace.branches == 0
            && trace.moves == 1
            && let Some(lanes) = self.lanes_for(&trace.reads, counted.traced)
        {
            self.by_vectors(&counted, lanes, &trace.reads);
        } else if let Some(gap) = gap {
            // On each side of the turn where a `min` changes its mind, it is one of its operands.
            for side in [Some(gap.clone()), gap.times(-1)].into_iter().flatten() {
                self.unrolled(&counted, Some(&side), turn);
            }
        } else if is_unrolled {
            self.unrolled(&counted, None, turn);
        }
        self.enter(singly);
        go_on(self);
        self.builder.switch_to_block(after);
        outer.long_steps += 1;
        self.trace = outer;
    }

    /// Emits what takes `count` turns, which are known to be there, and gives its length.
    fn turns(&mut self, counted: &CountedLoop, count: i64, emit: EmitTurn<'_, 'a>) -> usize {
        let CountedLoop { first, last, counter, .. } = *counted;
        let (current, before) = (self.builder.use_var(counter), self.builder.func.dfg.num_insts());
        self.scoped(|emitter| {
            let span = Interval::new(emitter.facts.span(first).low, emitter.facts.span(last).high);
            let value = emitter.symbol(current, span);
            emitter.facts.assume(1, first, 0, &value);
            emitter.facts.assume(1, &value, count - 1, last);
            emit(emitter, value);
        });
        let length = self.builder.func.dfg.num_insts() - before;
        self.charge(1 + length / INSTRUCTIONS_PER_STEP);
        let next = self.builder.ins().iadd_imm_s(current, count);
        self.builder.def_var(counter, next);
        length
    }

    /// Takes `count` turns at a time for as long as there are so many, or until `emit` leaves for
    /// the block that it gets, which follows the loop.
    fn in_blocks(
        &mut self,
        counted: &CountedLoop,
        count: i64,
        emit: &mut dyn FnMut(&mut Self, Linear, Block),
    ) -> Block {
        let [head, body, after] = [(); 3].map(|()| self.builder.create_block());
        let go_on = |emitter: &mut Self| {
            let (next, last) =
                (emitter.builder.use_var(counted.counter), emitter.value(counted.last));
            let latest = emitter.builder.ins().iadd_imm_s(last, 1 - count);
            let within = emitter.builder.ins().icmp(IntCC::SignedLessThanOrEqual, next, latest);
            emitter.builder.ins().brif(within, body, [], after, []);
        };
        self.enter(head);
        go_on(self);
        self.builder.switch_to_block(body);
        self.turns(counted, count, &mut |emitter, value| emit(emitter, value, after));
        if counted.is_watched {
            self.watch_the_time();
        }
        go_on(self);
        self.builder.switch_to_block(after);
        head
    }

    /// Several turns at a time, while a form in the traced variable is not negative.
    fn unrolled(&mut self, counted: &CountedLoop, side: Option<&Linear>, turn: EmitTurn<'_, 'a>) {
        self.in_blocks(counted, UNROLLED, &mut |emitter, value, away| {
            let values = (0..UNROLLED).filter_map(|ahead| value.offset(ahead)).collect_vec();
            if let Some(side) = side {
                let worst = if side.factor(counted.traced) > 0 { 0 } else { values.len() - 1 };
                let least = side.substitute(counted.traced, &values[worst]);
                if let Some(least) =
                    least.filter(|least| emitter.facts.span(least).is_within(Interval::WORD))
                {
                    emitter.require_order(Order::AtLeast, &least, &Linear::constant(0), away);
                }
            }
            values.into_iter().for_each(|value| emitter.scoped(|emitter| turn(emitter, value)));
        });
    }

    /// A vector of turns at a time. The last one may take some again, which changes nothing.
    fn by_vectors(&mut self, counted: &CountedLoop, lanes: i64, reads: &[Linear]) {
        let head = self.in_blocks(counted, lanes, &mut |emitter, value, _| {
            emitter.combine_lanes(reads, counted.traced, &value, counted.singly);
        });
        let [first, last] = [counted.first, counted.last].map(|end| self.value(end));
        let (next, latest) =
            (self.builder.use_var(counted.counter), self.builder.ins().iadd_imm_s(last, 1 - lanes));
        let is_over = self.builder.ins().icmp(IntCC::SignedGreaterThan, next, last);
        self.leave_if(is_over, counted.singly);
        let fits = self.builder.ins().icmp(IntCC::SignedLessThanOrEqual, first, latest);
        self.builder.def_var(counted.counter, latest);
        self.leave_if(fits, head);
        self.builder.def_var(counted.counter, next);
    }

    pub fn watch_the_time(&mut self) {
        let flag = self.read_frame(offset_of!(Frame, halt));
        let mut halted = self.builder.ins().atomic_load(I8, TRUSTED, flag);
        if let Some(steps) = self.steps {
            let (taken, most) =
                (self.builder.use_var(steps), self.read_frame(offset_of!(Frame, steps)));
            let is_spent = self.builder.ins().icmp(IntCC::UnsignedGreaterThan, taken, most);
            self.leave_if(is_spent, self.exit(Exit::GaveUp));
            // The lowest bit says only that the work is counted.
            halted = self.builder.ins().band_imm_s(halted, -2);
        }
        self.leave_if(halted, self.exit(Exit::GaveUp));
    }
}
