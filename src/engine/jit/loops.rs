//! Nests of loops, and the folds that run over them.

use cranelift_codegen::ir::Block;

use super::emitter::Emitter;
use super::facts::Interval;
use super::runtime::Exit;
use crate::lang::ir::{Clause, Expr, Fold, Kind, Order, RangeLoop, Segment, Slot};
use crate::lang::{Arith, Linear, Turns, Type};

/// Emits what a turn does. It gets the block that ends the turn early.
pub(super) type Body<'b, 'a> = &'b mut dyn FnMut(&mut Emitter<'a>, Block);

/// A list that a loop runs over.
pub(super) enum Looped<'a> {
    /// The loop is written out for these items, and no list is made.
    Written(Vec<Linear>),
    /// A handle, its type, and the span of its items.
    Run(Linear, &'a Type, Interval),
}

impl<'a> Emitter<'a> {
    /// Runs the body for each binding of the clauses.
    pub fn each(&mut self, clauses: &'a [Clause], nest: Turns, body: Body<'_, 'a>) {
        let end = self.builder.create_block();
        let top = self.builder.use_var(self.top);
        self.scoped(|emitter| emitter.clauses(clauses, nest, end, body));
        self.rejoin(end);
        if nest == Turns::Free {
            self.builder.def_var(self.top, top);
        }
    }

    fn clauses(&mut self, clauses: &'a [Clause], nest: Turns, end: Block, body: Body<'_, 'a>) {
        for (place, clause) in clauses.iter().enumerate() {
            let inner = &clauses[place + 1..];
            match clause {
                Clause::Let(slot, value) => {
                    let value = self.expr(value);
                    self.variables.push((*slot, value));
                }
                Clause::If(condition) if self.decided(condition) == Some(false) => return,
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

    fn range(
        &mut self,
        range: &'a RangeLoop,
        inner: &'a [Clause],
        nest: Turns,
        body: Body<'_, 'a>,
    ) {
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
        self.count(&start, &last, false, &mut |emitter, turn| {
            emitter.variables.push((range.slot, turn));
            emitter.each(inner, nest, body);
        });
    }

    /// Evaluates a list for a loop. If it is written out or constant, its items' span is known.
    pub fn looped(&mut self, list: &'a Expr) -> Looped<'a> {
        if let Kind::Let(slot, value, body) = &list.kind {
            let (value, outer) = (self.expr(value), self.variables.len());
            self.variables.push((*slot, value));
            let looped = self.looped(body);
            self.variables.truncate(outer);
            return looped;
        }
        let (run, spans): (_, Vec<_>) = match written_items(list) {
            Some(items) => {
                let words: Vec<_> = items.into_iter().map(|item| self.expr(item)).collect();
                if words.len() <= self.copies {
                    return Looped::Written(words);
                }
                (self.stored(&words), words.iter().map(|word| self.facts.span(word)).collect())
            }
            None => {
                let constants = self.rules.checked().program.constant_items(list);
                let items = constants.filter(|_| list.ty.fits(&Type::ints())).unwrap_or_default();
                (
                    self.expr(list),
                    items.iter().map(|&item| Interval::new(item.into(), item.into())).collect(),
                )
            }
        };
        Looped::Run(
            run,
            &list.ty,
            spans.into_iter().reduce(Interval::hull).unwrap_or(Interval::WORD),
        )
    }

    /// Runs the inner clauses and the body with `slot` set to each item of a list.
    pub fn items(
        &mut self,
        slot: Slot,
        list: &Looped,
        inner: &'a [Clause],
        nest: Turns,
        body: Body<'_, 'a>,
    ) {
        let mut turn = |emitter: &mut Self, item: Linear| {
            emitter.variables.push((slot, item));
            emitter.each(inner, nest, body);
        };
        match list {
            Looped::Written(items) => self.write_out(items, &mut turn),
            Looped::Run(run, ty, span) => {
                let len = self.len(run);
                self.each_place(&len, &mut |emitter, place| {
                    let item = emitter.item(run, &place, ty, *span);
                    turn(emitter, item);
                });
            }
        }
    }

    pub fn fold(&mut self, fold: Fold, clauses: &'a [Clause], item: &'a Expr) -> Linear {
        let (start, step) = fold.start_and_step();
        let span = if fold.stops_early() { Interval::BOOL } else { Interval::WORD };
        let [result, empty] = [start, 1].map(|first| self.register(first));
        let (settled, top) = (self.builder.create_block(), self.builder.use_var(self.top));
        self.each(clauses, Turns::Free, &mut |emitter, _| {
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
        self.rejoin(settled);
        self.builder.def_var(self.top, top);
        if fold.needs_an_item() {
            let empty = self.builder.use_var(empty);
            self.leave_if(empty, self.exit(Exit::GaveUp));
        }
        let result = self.builder.use_var(result);
        self.symbol(result, span)
    }
}

/// The items of a list that names each of them.
pub(super) fn written_items(list: &Expr) -> Option<Vec<&Expr>> {
    let (Kind::List(segments), Type::List(_)) = (&list.kind, &list.ty) else { return None };
    fn item(segment: &Segment) -> Option<&Expr> {
        match segment {
            Segment::Each(clauses, item) if clauses.is_empty() => Some(item),
            _ => None,
        }
    }
    segments.iter().map(item).collect()
}
