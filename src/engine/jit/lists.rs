//! Reading lists, tuples and text in the arena, and building them at its top.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, Value};
use itertools::Itertools;

use super::emitter::{Emitter, TRUSTED};
use super::facts::Interval;
use super::loops::{Looped, Nest, Pace, is_cheap};
use super::runtime::{Exit, Frame};
use crate::lang::ir::{Clause, Expr, Order, Segment, Slot};
use crate::lang::{Arith, Linear, Turns, Type};

impl<'a> Emitter<'a> {
    pub fn len(&mut self, run: &Linear) -> Linear {
        if let Some(run) = run.as_constant() {
            return Linear::constant(crate::lang::len_of(run) as i64);
        }
        let run = self.value(run);
        let len = self.builder.ins().band_imm_u(run, i64::from(u32::MAX));
        self.symbol(len, Interval::HALF_WORD)
    }

    /// The offset in the arena of the item at `place`.
    fn offset(&mut self, run: &Linear, place: &Linear) -> Value {
        let (run, place) = (self.value(run), self.value(place));
        let first = self.builder.ins().ushr_imm_u(run, 32);
        self.builder.ins().iadd(first, place)
    }

    fn address(&mut self, offset: Value) -> Value {
        let arena = self.read_frame(offset_of!(Frame, arena));
        let bytes = self.builder.ins().ishl_imm_u(offset, 3);
        self.builder.ins().iadd(arena, bytes)
    }

    fn handle(&mut self, offset: Value, len: Value) -> Linear {
        let upper = self.builder.ins().ishl_imm_u(offset, 32);
        let handle = self.builder.ins().bor(upper, len);
        self.symbol(handle, Interval::WORD)
    }

    fn word_at(&mut self, run: &Linear, place: &Linear) -> Value {
        let offset = self.offset(run, place);
        let address = self.address(offset);
        self.builder.ins().load(I64, TRUSTED, address, 0)
    }

    /// The item at a place that is within the list.
    pub fn item(&mut self, run: &Linear, place: &Linear, list: &Type, item: &Type) -> Linear {
        if *list == Type::Text {
            let (offset, one) = (self.offset(run, place), self.number(1));
            return self.handle(offset, one);
        }
        let word = self.word_at(run, place);
        self.opaque(word, item)
    }

    pub fn index(
        &mut self,
        list: &'a Expr,
        index: &'a Expr,
        from_end: bool,
        item: &Type,
    ) -> Linear {
        let (run, mut place) = (self.expr(list), self.expr(index));
        let (len, away) = (self.len(&run), self.exit(Exit::GaveUp));
        if from_end {
            place = self.arith(Arith::Add, &len, &place);
        }
        self.require_order(Order::AtLeast, &place, &Linear::constant(0), away);
        self.require_order(Order::Less, &place, &len, away);
        self.item(&run, &place, &list.ty, item)
    }

    pub fn slice(&mut self, list: &'a Expr, start: &'a Expr, end: &'a Expr) -> Linear {
        let (run, start, end) = (self.expr(list), self.expr(start), self.expr(end));
        let len = self.len(&run);
        let mut clip = |bound: &Linear, least: &Linear| {
            let raised = self.arith(Arith::Max, bound, least);
            self.arith(Arith::Min, &raised, &len)
        };
        let start = clip(&start, &Linear::constant(0));
        let end = clip(&end, &start);
        let count = self.arith(Arith::Subtract, &end, &start);
        let (offset, count) = (self.offset(&run, &start), self.value(&count));
        self.handle(offset, count)
    }

    /// `==` or `!=` on values that are equal exactly when their words are.
    pub fn same_words(&mut self, order: Order, left: &'a Expr, right: &'a Expr) -> Linear {
        let (left, right) = (self.expr(left), self.expr(right));
        let (differ, joined) = (self.builder.create_block(), self.builder.create_block());
        let result = self.builder.append_block_param(joined, I64);
        let conclude = |emitter: &mut Self, same: bool| {
            let truth = emitter.number((same == (order == Order::Equal)).into());
            emitter.builder.ins().jump(joined, &[truth.into()]);
        };
        self.scoped(|emitter| {
            let (len, other) = (emitter.len(&left), emitter.len(&right));
            emitter.require_order(Order::Equal, &len, &other, differ);
            emitter.each_place(&len, &mut |emitter, place| {
                let (first, second) =
                    (emitter.word_at(&left, &place), emitter.word_at(&right, &place));
                let unequal = emitter.builder.ins().icmp(IntCC::NotEqual, first, second);
                emitter.leave_if(unequal, differ);
            });
        });
        conclude(self, true);
        self.builder.switch_to_block(differ);
        conclude(self, false);
        self.builder.switch_to_block(joined);
        self.symbol(result, Interval::BOOL)
    }

    fn each_place(&mut self, len: &Linear, turn: &mut dyn FnMut(&mut Self, Linear)) {
        let last = self.arith(Arith::Subtract, len, &Linear::constant(1));
        self.count(&Linear::constant(0), &last, Pace::Unwatched, turn);
    }

    fn push(&mut self, value: Value) {
        let (top, capacity) =
            (self.builder.use_var(self.top), self.read_frame(offset_of!(Frame, capacity)));
        let full = self.builder.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, top, capacity);
        self.leave_if(full, self.exit(Exit::NoRoom));
        let address = self.address(top);
        self.builder.ins().store(TRUSTED, value, address, 0);
        let higher = self.builder.ins().iadd_imm_u(top, 1);
        self.builder.def_var(self.top, higher);
    }

    fn push_word(&mut self, word: &Linear) {
        let value = self.value(word);
        self.push(value);
    }

    /// The handle of all that `fill` pushes.
    fn built(&mut self, fill: impl FnOnce(&mut Self)) -> Linear {
        let first = self.builder.use_var(self.top);
        fill(self);
        let top = self.builder.use_var(self.top);
        let len = self.builder.ins().isub(top, first);
        self.handle(first, len)
    }

    pub fn tuple(&mut self, items: &'a [Expr]) -> Linear {
        let items = items.iter().map(|item| self.expr(item)).collect_vec();
        self.stored(&items)
    }

    pub fn stored(&mut self, words: &[Linear]) -> Linear {
        self.built(|emitter| words.iter().for_each(|word| emitter.push_word(word)))
    }

    /// Whether the items can be pushed one after another, with no other list made between them.
    pub fn can_build(&self, segments: &[Segment]) -> bool {
        let leaves_nothing = |expr: &Expr| expr.ty.is_scalar() || !self.makes_own_lists(expr);
        segments.iter().all(|segment| match segment {
            Segment::Spread(_) => true,
            Segment::Repeat(..) => false,
            Segment::Each(clauses, _) if clauses.is_empty() => true,
            Segment::Each(clauses, item) => {
                let is_quiet = |(place, clause): (usize, &Clause)| match clause {
                    Clause::Items(..) if place == 0 => true,
                    Clause::Items(_, value) | Clause::Let(_, value) => leaves_nothing(value),
                    Clause::Range(_) | Clause::If(_) => true,
                };
                leaves_nothing(item) && clauses.iter().enumerate().all(is_quiet)
            }
        })
    }

    pub fn list(&mut self, segments: &'a [Segment]) -> Linear {
        let pieces = segments.iter().map(|segment| self.prepare(segment)).collect_vec();
        self.built(|emitter| pieces.into_iter().for_each(|piece| emitter.push_piece(piece)))
    }

    fn prepare(&mut self, segment: &'a Segment) -> ListPiece<'a> {
        match segment {
            Segment::Spread(list) => ListPiece::Run(self.expr(list)),
            Segment::Each(clauses, item) => match &clauses[..] {
                [] => ListPiece::Word(self.expr(item)),
                [Clause::Items(slot, list), inner @ ..] => {
                    ListPiece::Loops(Some((*slot, self.looped(list))), inner, item)
                }
                _ => ListPiece::Loops(None, clauses, item),
            },
            Segment::Repeat(..) => unreachable!("a repetition is interpreted"),
        }
    }

    fn push_piece(&mut self, piece: ListPiece<'a>) {
        match piece {
            ListPiece::Word(word) => self.push_word(&word),
            ListPiece::Run(run) => {
                let len = self.len(&run);
                self.each_place(&len, &mut |emitter, place| {
                    let word = emitter.word_at(&run, &place);
                    emitter.push(word);
                });
            }
            ListPiece::Loops(outermost, clauses, item) => {
                let mut is_plain = true;
                let mut visit = |operation: &Expr| is_plain &= is_cheap(operation);
                clauses.iter().for_each(|clause| clause.walk(&mut visit));
                item.walk(&mut visit);
                // The list that is being built must stay whole between the turns.
                let nest = Nest { turns: Turns::Keep, is_plain };
                let mut push_item = |emitter: &mut Self, _| {
                    let item = emitter.expr(item);
                    emitter.push_word(&item);
                };
                match outermost {
                    Some((slot, list)) => self.items(slot, &list, clauses, nest, &mut push_item),
                    None => self.each(clauses, nest, &mut push_item),
                }
            }
        }
    }
}

/// A segment of a list, with all that may make lists of its own evaluated before it is begun.
enum ListPiece<'a> {
    Word(Linear),
    Run(Linear),
    /// The outermost loop if it is over a list, the other clauses, and the item.
    Loops(Option<(Slot, Looped<'a>)>, &'a [Clause], &'a Expr),
}
