//! Reading lists, tuples and text in the arena.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::types::I64;

use super::emitter::Emitter;
use super::facts::Interval;
use super::piles::Pile;
use super::runtime::Exit;
use crate::lang::ir::{Expr, Order};
use crate::lang::{Arith, Linear, Type, handle, len_of, offset_of};

/// The halves of a handle, and its items if they are known.
#[derive(Clone)]
pub(super) struct KnownRun {
    pub offset: Linear,
    pub len: Linear,
    pub items: Option<Vec<Linear>>,
}

impl<'a> Emitter<'a> {
    /// Takes a handle apart once, so that all uses of its length share one symbol.
    pub fn take_apart(&mut self, run: &Linear) {
        let halves = self.halves(run);
        self.runs.insert(run.clone(), halves);
    }

    pub fn halves(&mut self, run: &Linear) -> KnownRun {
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

    pub fn handle(&mut self, run: KnownRun) -> Linear {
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
}
