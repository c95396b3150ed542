//! Building lists, tuples and text at the arena's top, and packing them as keys.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32X4, I64};
use cranelift_codegen::ir::{InstBuilder, Value};
use cranelift_frontend::Variable;
use itertools::Itertools;

use super::counting::has_vectors;
use super::emitter::{Emitter, LITTLE_ENDIAN, TRUSTED, UNALIGNED};
use super::facts::Interval;
use super::lists::KnownRun;
use super::loops::Looped;
use super::runtime::{Exit, Frame};
use crate::engine::memo::LARGE_BYTE;
use crate::lang::ir::{Clause, Expr, Kind, Segment, Slot};
use crate::lang::{Arith, Linear, Turns};

/// A run is copied in blocks of this many words, the last of which may reach past its end.
const COPIED_AT_ONCE: i64 = 8;

/// Where the items of a list go as they come.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pile {
    /// To their place in the arena, since no other list is made between them.
    Arena,
    /// Aside, until all are there.
    Items,
    /// To the key of an option, as a byte each.
    Keys,
}

impl<'a> Emitter<'a> {
    fn top_of(&self, pile: Pile) -> Variable {
        [self.top, self.item_top, self.key_top][pile as usize]
    }

    fn address(&mut self, pile: Pile, offset: Value) -> Value {
        let firsts = [offset_of!(Frame, arena), offset_of!(Frame, items), offset_of!(Frame, keys)];
        let first = self.read_frame(firsts[pile as usize]);
        let bytes =
            if pile == Pile::Keys { offset } else { self.builder.ins().ishl_imm_u(offset, 3) };
        self.builder.ins().iadd(first, bytes)
    }

    pub fn load(&mut self, pile: Pile, offset: Value) -> Value {
        let address = self.address(pile, offset);
        match pile {
            Pile::Keys => self.builder.ins().uload8(I64, TRUSTED, address, 0),
            _ => self.builder.ins().load(I64, TRUSTED, address, 0),
        }
    }

    fn store(&mut self, pile: Pile, value: Value, address: Value, place: i32) {
        if pile == Pile::Keys {
            let large = self.number(LARGE_BYTE.into());
            let byte = self.builder.ins().umin(value, large);
            self.builder.ins().istore8(TRUSTED, byte, address, place);
        } else {
            self.builder.ins().store(TRUSTED, value, address, 8 * place);
        }
    }

    /// Leaves unless a pile has room for this many more items, and gives the address of its top.
    fn room_for(&mut self, pile: Pile, items: Value) -> Value {
        let capacities = [
            offset_of!(Frame, capacity),
            offset_of!(Frame, item_capacity),
            offset_of!(Frame, key_capacity),
        ];
        let (top, capacity) =
            (self.builder.use_var(self.top_of(pile)), self.read_frame(capacities[pile as usize]));
        let end = self.builder.ins().iadd(top, items);
        let lacks = self.builder.ins().icmp(IntCC::UnsignedGreaterThan, end, capacity);
        self.leave_if(
            lacks,
            self.exit(if pile == Pile::Keys { Exit::LongKeys } else { Exit::NoRoom }),
        );
        self.address(pile, top)
    }

    fn push(&mut self, pile: Pile, values: &[Value]) {
        let count = self.number(values.len() as i64);
        let address = self.room_for(pile, count);
        (0..).zip(values).for_each(|(place, &value)| self.store(pile, value, address, place));
        self.update(self.top_of(pile), |builder, top| builder.ins().iadd(top, count));
    }

    fn push_word(&mut self, pile: Pile, word: &Linear) {
        let value = self.value(word);
        self.push(pile, &[value]);
    }

    /// Pushes `len` items, which begin at an offset of a pile, one by one.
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
        if !has_vectors() || len.as_constant().is_some_and(|len| len < 4) {
            return self.push_copy(pile, Pile::Arena, offset, &len);
        }
        // The run lies below the arena's top, so room there covers what is read past its end.
        let (len, block) = (self.value(&len), self.number(COPIED_AT_ONCE));
        if pile != Pile::Arena {
            self.room_for(Pile::Arena, block);
        }
        let padded = self.builder.ins().iadd_imm_s(len, 2 * COPIED_AT_ONCE);
        let (to, from) = (self.room_for(pile, padded), self.address(Pile::Arena, offset));
        let (copied, head) = (self.register(0), self.builder.create_block());
        self.enter(head);
        let done = self.builder.use_var(copied);
        let bytes = self.builder.ins().ishl_imm_u(done, 3);
        let (from, to) = (
            self.builder.ins().iadd(from, bytes),
            self.builder.ins().iadd(to, if pile == Pile::Keys { done } else { bytes }),
        );
        let offsets = [0, 16, 32, 48];
        let vectors = offsets.map(|offset| self.builder.ins().load(I32X4, UNALIGNED, from, offset));
        if pile == Pile::Keys {
            let bytes = self.as_bytes(vectors);
            self.builder.ins().store(UNALIGNED, bytes, to, 0);
        } else {
            for (vector, offset) in vectors.into_iter().zip(offsets) {
                self.builder.ins().store(UNALIGNED, vector, to, offset);
            }
        }
        let done = self.builder.ins().iadd(done, block);
        self.builder.def_var(copied, done);
        self.charge(2);
        let has_more = self.builder.ins().icmp(IntCC::UnsignedLessThan, done, len);
        self.trace.long_steps += 1;
        self.leave_if(has_more, head);
        self.update(self.top_of(pile), |builder, top| builder.ins().iadd(top, len));
    }

    /// Eight words as the first eight bytes of a vector. Each step saturates, so a word that is
    /// negative or large gives at least [`LARGE_BYTE`].
    fn as_bytes(&mut self, words: [Value; 4]) -> Value {
        let [first, second] = [0, 2].map(|place| {
            let halves = self.builder.ins().snarrow(words[place], words[place + 1]);
            self.builder.ins().bitcast(I32X4, LITTLE_ENDIAN, halves)
        });
        let shorts = self.builder.ins().snarrow(first, second);
        self.builder.ins().snarrow(shorts, shorts)
    }

    /// Packs the fields of an option without making their lists, and gives the handle of the bytes.
    pub fn written_key(&mut self, fields: &'a [Expr]) -> Linear {
        let (first, len) = self.piled(Pile::Keys, &mut |emitter| {
            for field in fields {
                let pieces = match &field.kind {
                    Kind::List(segments) => {
                        segments.iter().map(|segment| emitter.prepare(segment)).collect()
                    }
                    _ if field.ty.is_scalar() => {
                        let number = emitter.expr(field);
                        emitter.push_word(Pile::Keys, &number);
                        continue;
                    }
                    _ => vec![ListPiece::Run(emitter.expr(field))],
                };
                emitter.push_word(Pile::Keys, &Linear::constant(0));
                let (first, len) = emitter
                    .piled(Pile::Keys, &mut |emitter| emitter.push_pieces(Pile::Keys, &pieces));
                let (first, len) = (emitter.address(Pile::Keys, first), emitter.value(&len));
                emitter.store(Pile::Keys, len, first, -1);
            }
        });
        let offset = self.symbol(first, Interval::HALF_WORD);
        self.handle(KnownRun { offset, len, items: None })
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
                    let is_free = pile != Pile::Arena && item.ty.is_scalar();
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
