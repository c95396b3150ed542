//! Nests of loops, and the folds that run over them.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I64};
use cranelift_codegen::ir::{Block, InstBuilder};

use super::emitter::{Emitter, TRUSTED};
use super::facts::Interval;
use super::runtime::{Exit, Frame};
use crate::lang::ir::{Clause, Expr, Fold, Kind, Order, RangeLoop, Segment, Slot};
use crate::lang::{Arith, Linear, Turns, Type};

/// How many turns of a plain innermost loop are written out, and how many it may take without
/// looking whether time is up.
const UNROLLED: i64 = 4;
const MOST_UNWATCHED: i128 = 1 << 26;
/// A turn is priced by its length in Cranelift's instructions, which is the same on every machine.
const INSTRUCTIONS_PER_STEP: usize = 32;

/// Emits what a turn does. It gets the block that ends the turn early.
pub(super) type Body<'b, 'a> = &'b mut dyn FnMut(&mut Emitter<'a>, Block);

#[derive(Clone, Copy)]
pub(super) struct Nest {
    pub turns: Turns,
    /// Whether the body is short and calls nothing.
    pub is_plain: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pace {
    /// Each turn looks whether time is up.
    Watched,
    /// The whole loop is sure to be brief.
    Unwatched,
    /// It is brief, and worth writing out.
    Unrolled,
}

/// Whether an operation takes a few instructions, whatever its operands are.
pub(super) fn is_cheap(operation: &Expr) -> bool {
    match &operation.kind {
        Kind::Fold(..) | Kind::Call(..) | Kind::Native(..) | Kind::List(_) => false,
        Kind::Compare(_, left, _) => left.ty.is_scalar(),
        _ => true,
    }
}

/// A list that a loop runs over.
pub(super) struct Looped<'a> {
    run: Linear,
    ty: &'a Type,
    span: Interval,
}

impl<'a> Emitter<'a> {
    /// Runs the body for each binding of the clauses.
    pub fn each(&mut self, clauses: &'a [Clause], nest: Nest, body: Body<'_, 'a>) {
        let end = self.builder.create_block();
        let top = self.builder.use_var(self.top);
        self.scoped(|emitter| emitter.clauses(clauses, nest, end, body));
        self.enter(end);
        if nest.turns == Turns::Free {
            self.builder.def_var(self.top, top);
        }
    }

    fn clauses(&mut self, clauses: &'a [Clause], nest: Nest, end: Block, body: Body<'_, 'a>) {
        for (place, clause) in clauses.iter().enumerate() {
            let inner = &clauses[place + 1..];
            match clause {
                Clause::Let(slot, value) => {
                    let value = self.expr(value);
                    self.variables.push((*slot, value));
                }
                Clause::If(condition) => self.require(condition, end),
                Clause::Range(range) => return self.range(range, inner, nest, body),
                Clause::Items(slot, list) => {
                    let list = self.looped(list);
                    return self.items(*slot, &list, inner, nest, body);
                }
            }
        }
        body(self, end);
    }

    fn range(&mut self, range: &'a RangeLoop, inner: &'a [Clause], nest: Nest, body: Body<'_, 'a>) {
        let (mut start, end) = (self.expr(&range.start), self.expr(&range.end));
        let mut last =
            self.arith(Arith::Subtract, &end, &Linear::constant((!range.inclusive).into()));
        for limit in &range.limits {
            let mut rest = Linear::constant(limit.constant);
            for &(slot, factor) in limit.without(range.slot).terms() {
                let term =
                    self.arith(Arith::Multiply, &self.variable(slot), &Linear::constant(factor));
                rest = self.arith(Arith::Add, &rest, &term);
            }
            let factor = limit.factor(range.slot);
            let bound = self.arith(Arith::Divide, &rest, &Linear::constant(factor.abs()));
            if factor > 0 {
                let least = self.arith(Arith::Subtract, &Linear::constant(0), &bound);
                start = self.arith(Arith::Max, &start, &least);
            } else {
                last = self.arith(Arith::Min, &last, &bound);
            }
        }
        let turns = self.facts.span(&last).high.saturating_sub(self.facts.span(&start).low);
        let is_brief =
            nest.is_plain && !inner.iter().any(Clause::is_loop) && turns <= MOST_UNWATCHED;
        let pace = if is_brief { Pace::Unrolled } else { Pace::Watched };
        self.count(&start, &last, pace, &mut |emitter, turn| {
            emitter.variables.push((range.slot, turn));
            emitter.each(inner, nest, body);
        });
    }

    /// Evaluates a list for a loop. If it is written out or constant, its items' span is known.
    pub fn looped(&mut self, list: &'a Expr) -> Looped<'a> {
        let written = |segment: &'a Segment| match segment {
            Segment::Each(clauses, item) if clauses.is_empty() && item.ty.is_scalar() => Some(item),
            _ => None,
        };
        let items: Option<Vec<_>> = match &list.kind {
            Kind::List(segments) => segments.iter().map(written).collect(),
            _ => None,
        };
        let constants = self
            .rules
            .checked()
            .program
            .constant_items(list)
            .filter(|_| list.ty.fits(&Type::ints()));
        let (run, spans): (_, Vec<_>) = match items {
            Some(items) => {
                let words: Vec<_> = items.into_iter().map(|item| self.expr(item)).collect();
                (self.stored(&words), words.iter().map(|word| self.facts.span(word)).collect())
            }
            None => {
                let spans = constants
                    .into_iter()
                    .flatten()
                    .map(|&item| Interval::new(item.into(), item.into()));
                (self.expr(list), spans.collect())
            }
        };
        Looped {
            run,
            ty: &list.ty,
            span: spans.into_iter().reduce(Interval::hull).unwrap_or(Interval::WORD),
        }
    }

    /// Runs the inner clauses and the body with `slot` set to each item of a list.
    pub fn items(
        &mut self,
        slot: Slot,
        list: &Looped,
        inner: &'a [Clause],
        nest: Nest,
        body: Body<'_, 'a>,
    ) {
        let len = self.len(&list.run);
        let last = self.arith(Arith::Subtract, &len, &Linear::constant(1));
        let is_brief = nest.is_plain && !inner.iter().any(Clause::is_loop);
        let pace = if is_brief { Pace::Unwatched } else { Pace::Watched };
        self.count(&Linear::constant(0), &last, pace, &mut |emitter, place| {
            let item = emitter.item(&list.run, &place, list.ty, &Type::Int);
            let item = emitter.value(&item);
            let item = emitter.symbol(item, list.span);
            emitter.variables.push((slot, item));
            emitter.each(inner, nest, body);
        });
    }

    /// Takes a turn for each of `first..=last`.
    pub fn count(
        &mut self,
        first: &Linear,
        last: &Linear,
        pace: Pace,
        turn: &mut dyn FnMut(&mut Self, Linear),
    ) {
        // Counting must not run past the end of the integers.
        let (away, span) = (
            self.exit(Exit::GaveUp),
            Interval::new(self.facts.span(first).low, self.facts.span(last).high),
        );
        self.require_order(Order::AtMost, last, &Linear::constant(i64::MAX - UNROLLED), away);
        self.require_order(Order::AtLeast, last, &Linear::constant(i64::MIN + UNROLLED), away);
        let counter = self.builder.declare_var(I64);
        let start = self.value(first);
        self.builder.def_var(counter, start);
        for step in [UNROLLED, 1].into_iter().skip((pace != Pace::Unrolled).into()) {
            let (head, after) = (self.builder.create_block(), self.builder.create_block());
            let latest = self.value(last);
            let latest = self.builder.ins().iadd_imm_s(latest, 1 - step);
            let go_on = |emitter: &mut Self| {
                let next = emitter.builder.use_var(counter);
                let within = emitter.builder.ins().icmp(IntCC::SignedLessThanOrEqual, next, latest);
                emitter.builder.ins().brif(within, head, [], after, []);
            };
            go_on(self);
            self.builder.switch_to_block(head);
            if pace == Pace::Watched {
                self.watch_the_time();
            }
            let current = self.builder.use_var(counter);
            let length = self.builder.func.dfg.num_insts();
            self.scoped(|emitter| {
                let symbol = emitter.symbol(current, span);
                emitter.facts.assume(1, first, 0, &symbol);
                emitter.facts.assume(1, &symbol, step - 1, last);
                for ahead in 0..step {
                    emitter.scoped(|emitter| {
                        turn(emitter, symbol.offset(ahead).expect("it is small"))
                    });
                }
            });
            let length = self.builder.func.dfg.num_insts() - length;
            self.charge(1 + length / INSTRUCTIONS_PER_STEP);
            let next = self.builder.ins().iadd_imm_s(current, step);
            self.builder.def_var(counter, next);
            go_on(self);
            self.builder.switch_to_block(after);
        }
    }

    fn watch_the_time(&mut self) {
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

    pub fn fold(&mut self, fold: Fold, clauses: &'a [Clause], item: &'a Expr) -> Linear {
        let (start, step) = fold.start_and_step();
        let span = if fold.stops_early() { Interval::BOOL } else { Interval::WORD };
        let [result, empty] = [start, 1].map(|first| {
            let (variable, first) = (self.builder.declare_var(I64), self.number(first));
            self.builder.def_var(variable, first);
            variable
        });
        let (settled, top) = (self.builder.create_block(), self.builder.use_var(self.top));
        self.each(clauses, Nest { turns: Turns::Free, is_plain: false }, &mut |emitter, _| {
            let (item, before) = (emitter.expr(item), emitter.builder.use_var(result));
            let before = emitter.symbol(before, span);
            let after = emitter.arith(step, &before, &item);
            let (value, zero) = (emitter.value(&after), emitter.number(0));
            emitter.builder.def_var(result, value);
            emitter.builder.def_var(empty, zero);
            if fold.stops_early() {
                emitter.require_order(Order::Equal, &after, &Linear::constant(start), settled);
            }
        });
        self.enter(settled);
        self.builder.def_var(self.top, top);
        if fold.needs_an_item() {
            let empty = self.builder.use_var(empty);
            self.leave_if(empty, self.exit(Exit::GaveUp));
        }
        let result = self.builder.use_var(result);
        self.symbol(result, span)
    }
}
