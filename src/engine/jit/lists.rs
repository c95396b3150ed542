//! Reading lists, tuples and text in the arena, and building them at its top.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8X16, I64};
use cranelift_codegen::ir::{InstBuilder, Value};
use cranelift_frontend::Variable;
use itertools::Itertools;

use super::counting::has_vectors;
use super::emitter::{Emitter, TRUSTED, UNALIGNED};
use super::facts::Interval;
use super::loops::Looped;
use super::runtime::{Exit, Frame};
use crate::lang::ir::{Clause, Expr, Order, Segment, Slot};
use crate::lang::{Arith, Linear, Turns, Type, handle, len_of, offset_of};

/// A run is copied in blocks of this many words, the last of which may reach past its end.
const COPIED_AT_ONCE: i64 = 8;

/// The halves of a handle, and its items if they are known.
#[derive(Clone)]
pub(super) struct KnownRun {
    offset: Linear,
    len: Linear,
    items: Option<Vec<Linear>>,
}

/// Where the items of a list go as they come.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pile {
    /// To their place in the arena, since no other list is made between them.
    Arena,
    /// Aside, until all are there.
    Items,
}

impl<'a> Emitter<'a> {
    /// Takes a handle apart once, so that all uses of its length share one symbol.
    pub fn take_apart(&mut self, run: &Linear) {
        let halves = self.halves(run);
        self.runs.insert(run.clone(), halves);
    }

    fn halves(&mut self, run: &Linear) -> KnownRun {
        if let Some(run) = run.as_constant() {
            let [offset, len] =
                [offset_of(run), len_of(run)].map(|half| Linear::constant(half as i64));
            return KnownRun { offset, len, items: None };
        }
        if let Some(known) = self.runs.get(run) {
            return known.clone();
        }
        let run = self.value(run);
        let offset = self.builder.ins().ushr_imm_u(run, 32);
        let len = self.builder.ins().band_imm_u(run, i64::from(u32::MAX));
        let [offset, len] = [offset, len].map(|half| self.symbol(half, Interval::HALF_WORD));
        KnownRun { offset, len, items: None }
    }

    pub fn len(&mut self, run: &Linear) -> Linear {
        self.halves(run).len
    }

    /// The offset in the arena of the item at a place that is within the list.
    fn offset(&mut self, run: &Linear, place: &Linear) -> Linear {
        let first = self.halves(run).offset;
        self.arith(Arith::Add, &first, place)
    }

    fn address(&mut self, pile: Pile, offset: Value) -> Value {
        let first = self.read_frame(match pile {
            Pile::Arena => offset_of!(Frame, arena),
            Pile::Items => offset_of!(Frame, items),
        });
        let bytes = self.builder.ins().ishl_imm_u(offset, 3);
        self.builder.ins().iadd(first, bytes)
    }

    fn handle(&mut self, run: KnownRun) -> Linear {
        if let (Some(offset), Some(len)) = (run.offset.as_constant(), run.len.as_constant()) {
            return Linear::constant(handle(offset as usize, len as usize));
        }
        let (offset, len) = (self.value(&run.offset), self.value(&run.len));
        let upper = self.builder.ins().ishl_imm_u(offset, 32);
        let handle = self.builder.ins().bor(upper, len);
        let handle = self.symbol(handle, Interval::WORD);
        self.runs.insert(handle.clone(), run);
        handle
    }

    /// The word at a place that is within the list. If it has to be read, it lies in `span`.
    fn word_at(&mut self, run: &Linear, place: &Linear, span: Interval) -> Linear {
        let known = place.as_constant().and_then(|place| match run.as_constant() {
            Some(run) => self
                .rules
                .checked()
                .program
                .words_of(run)?
                .get(place as usize)
                .copied()
                .map(Linear::constant),
            None => self.runs.get(run)?.items.as_ref()?.get(place as usize).cloned(),
        });
        known.unwrap_or_else(|| {
            let offset = self.offset(run, place);
            let offset = self.value(&offset);
            let word = self.load(Pile::Arena, offset);
            self.symbol(word, span)
        })
    }

    fn load(&mut self, pile: Pile, offset: Value) -> Value {
        let address = self.address(pile, offset);
        self.builder.ins().load(I64, TRUSTED, address, 0)
    }

    /// The same for the item, which in a text is a text.
    pub fn item(&mut self, run: &Linear, place: &Linear, list: &Type, span: Interval) -> Linear {
        if *list != Type::Text {
            return self.word_at(run, place, span);
        }
        let offset = self.offset(run, place);
        self.handle(KnownRun { offset, len: Linear::constant(1), items: None })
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
        self.item(&run, &place, &list.ty, Interval::of(item))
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
        let offset = self.offset(&run, &start);
        self.handle(KnownRun { offset, len: count, items: None })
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
            let len = if other.as_constant().is_some() { other } else { len };
            emitter.each_place(&len, &mut |emitter, place| {
                let [first, second] =
                    [&left, &right].map(|run| emitter.word_at(run, &place, Interval::WORD));
                emitter.require_order(Order::Equal, &first, &second, differ);
            });
        });
        conclude(self, true);
        self.builder.switch_to_block(differ);
        conclude(self, false);
        self.builder.switch_to_block(joined);
        self.symbol(result, Interval::BOOL)
    }

    pub fn each_place(&mut self, len: &Linear, turn: &mut dyn FnMut(&mut Self, Linear)) {
        let last = self.arith(Arith::Subtract, len, &Linear::constant(1));
        self.count(&Linear::constant(0), &last, true, turn);
    }

    fn top_of(&self, pile: Pile) -> Variable {
        if pile == Pile::Arena { self.top } else { self.item_top }
    }

    /// Leaves unless a pile has room for this many more words, and gives the address of its top.
    fn room_for(&mut self, pile: Pile, words: Value) -> Value {
        let top = self.builder.use_var(self.top_of(pile));
        let capacity = self.read_frame(match pile {
            Pile::Arena => offset_of!(Frame, capacity),
            Pile::Items => offset_of!(Frame, item_capacity),
        });
        let end = self.builder.ins().iadd(top, words);
        let lacks = self.builder.ins().icmp(IntCC::UnsignedGreaterThan, end, capacity);
        self.leave_if(lacks, self.exit(Exit::NoRoom));
        self.address(pile, top)
    }

    fn push(&mut self, pile: Pile, values: &[Value]) {
        let count = self.number(values.len() as i64);
        let address = self.room_for(pile, count);
        for (&value, offset) in values.iter().zip((0..).step_by(8)) {
            self.builder.ins().store(TRUSTED, value, address, offset);
        }
        self.update(self.top_of(pile), |builder, top| builder.ins().iadd(top, count));
    }

    fn push_word(&mut self, pile: Pile, word: &Linear) {
        let value = self.value(word);
        self.push(pile, &[value]);
    }

    /// Pushes `len` words, which begin at an offset of a pile, one by one.
    fn push_copy(&mut self, to: Pile, from: Pile, offset: Value, len: &Linear) {
        self.each_place(len, &mut |emitter, place| {
            let place = emitter.value(&place);
            let offset = emitter.builder.ins().iadd(offset, place);
            let word = emitter.load(from, offset);
            emitter.push(to, &[word]);
        });
    }

    fn push_run(&mut self, pile: Pile, run: &Linear) {
        let KnownRun { offset, len, .. } = self.halves(run);
        let offset = self.value(&offset);
        if pile == Pile::Items || !has_vectors() || len.as_constant().is_some_and(|len| len < 4) {
            return self.push_copy(pile, Pile::Arena, offset, &len);
        }
        // The run lies below the top, so the room for its copy also covers what is read past its end.
        let len = self.value(&len);
        let padded = self.builder.ins().iadd_imm_s(len, COPIED_AT_ONCE);
        let (to, from) = (self.room_for(pile, padded), self.address(pile, offset));
        let (bytes, copied) = (self.builder.ins().ishl_imm_u(len, 3), self.register(0));
        let head = self.builder.create_block();
        self.enter(head);
        let done = self.builder.use_var(copied);
        let [from, to] = [from, to].map(|first| self.builder.ins().iadd(first, done));
        let offsets = (0..8 * COPIED_AT_ONCE as i32).step_by(16);
        let vectors = offsets.map(|at| (self.builder.ins().load(I8X16, UNALIGNED, from, at), at));
        for (vector, offset) in vectors.collect_vec() {
            self.builder.ins().store(UNALIGNED, vector, to, offset);
        }
        let done = self.builder.ins().iadd_imm_s(done, 8 * COPIED_AT_ONCE);
        self.builder.def_var(copied, done);
        self.charge(2);
        let has_more = self.builder.ins().icmp(IntCC::UnsignedLessThan, done, bytes);
        self.trace.long_steps += 1;
        self.leave_if(has_more, head);
        self.update(self.top, |builder, top| builder.ins().iadd(top, len));
    }

    /// The offset and the length of all that `fill` pushes.
    fn piled(&mut self, pile: Pile, fill: &mut dyn FnMut(&mut Self)) -> (Value, Linear) {
        let first = self.builder.use_var(self.top_of(pile));
        fill(self);
        let top = self.builder.use_var(self.top_of(pile));
        let len = self.builder.ins().isub(top, first);
        (first, self.symbol(len, Interval::HALF_WORD))
    }

    pub fn tuple(&mut self, items: &'a [Expr]) -> Linear {
        let items = items.iter().map(|item| self.expr(item)).collect_vec();
        self.stored(&items)
    }

    pub fn stored(&mut self, words: &[Linear]) -> Linear {
        let values = words.iter().map(|word| self.value(word)).collect_vec();
        let top = self.builder.use_var(self.top);
        self.push(Pile::Arena, &values);
        let (offset, len) =
            (self.symbol(top, Interval::HALF_WORD), Linear::constant(words.len() as i64));
        self.handle(KnownRun { offset, len, items: Some(words.to_vec()) })
    }

    /// Whether the items can be pushed one after another, with no other list made between them.
    fn can_build(&self, segments: &[Segment]) -> bool {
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
        let word = |piece: &ListPiece| {
            if let ListPiece::Word(word) = piece { Some(word.clone()) } else { None }
        };
        if let Some(words) = pieces.iter().map(word).collect::<Option<Vec<_>>>() {
            return self.stored(&words);
        }
        let pile = if self.can_build(segments) { Pile::Arena } else { Pile::Items };
        let (mut first, len) = self.piled(pile, &mut |emitter| emitter.push_pieces(pile, &pieces));
        if pile == Pile::Items {
            let top = self.builder.use_var(self.top);
            self.push_copy(Pile::Arena, pile, first, &len);
            self.builder.def_var(self.item_top, std::mem::replace(&mut first, top));
        }
        let offset = self.symbol(first, Interval::HALF_WORD);
        self.handle(KnownRun { offset, len, items: None })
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
            Segment::Repeat(count, segments) => {
                let count = self.expr(count);
                ListPiece::Repeat(
                    count,
                    segments.iter().map(|segment| self.prepare(segment)).collect(),
                )
            }
        }
    }

    fn push_pieces(&mut self, pile: Pile, pieces: &[ListPiece<'a>]) {
        for piece in pieces {
            match piece {
                ListPiece::Word(word) => self.push_word(pile, word),
                ListPiece::Run(run) => self.push_run(pile, run),
                ListPiece::Loops(outermost, clauses, item) => {
                    // What the turns have put in the arena may be the list, or its items.
                    let is_free = pile == Pile::Items && item.ty.is_scalar();
                    let nest = if is_free { Turns::Free } else { Turns::Keep };
                    let mut push_item = |emitter: &mut Self, _| {
                        let item = emitter.expr(item);
                        emitter.push_word(pile, &item);
                    };
                    match outermost {
                        Some((slot, list)) => {
                            self.items(*slot, list, clauses, nest, &mut push_item)
                        }
                        None => self.each(clauses, nest, &mut push_item),
                    }
                }
                ListPiece::Repeat(count, pieces) => {
                    // The items are pushed once, and then the copy reads on into itself.
                    let (first, len) =
                        self.piled(pile, &mut |emitter| emitter.push_pieces(pile, pieces));
                    let count = self.arith(Arith::Max, count, &Linear::constant(0));
                    let total = self.arith(Arith::Multiply, &count, &len);
                    let rest = self.arith(Arith::Subtract, &total, &len);
                    self.push_copy(pile, pile, first, &rest);
                    let total = self.value(&total);
                    self.update(self.top_of(pile), |builder, _| builder.ins().iadd(first, total));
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
    Repeat(Linear, Vec<ListPiece<'a>>),
}
