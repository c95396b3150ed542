//! Turning expressions into instructions.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{AbiParam, Block, InstBuilder, MemFlagsData, SigRef, Signature, Value};
use cranelift_frontend::{FunctionBuilder, Variable};
use itertools::Itertools;

use super::Variant;
use super::facts::{Inequalities, Interval};
use super::runtime::{self, Callback, Exit, Frame};
use crate::engine::memo::GridLayout;
use crate::host::with_stack;
use crate::lang::ir::{Expr, Kind, Order, Slot};
use crate::lang::{Arith, Linear, Type};
use crate::rules::Rules;

pub(super) const TRUSTED: MemFlagsData = MemFlagsData::trusted();
const STEPS_PER_CALLBACK: usize = 30;

/// A word of the compiled code is a [`Linear`] form, and takes instructions only when it is used.
pub(super) struct Emitter<'a> {
    pub builder: FunctionBuilder<'a>,
    pub rules: &'a Rules,
    pub layout: Option<&'a GridLayout>,
    pub variant: Variant,
    pub facts: Inequalities,
    /// The value of each symbol.
    symbols: Vec<Value>,
    /// The word of each variable that is in scope.
    pub variables: Vec<(Slot, Linear)>,
    pub frame: Value,
    /// The arena's top.
    pub top: Variable,
    /// The steps taken so far, if they are counted.
    pub steps: Option<Variable>,
    /// The block that returns each [`Exit`].
    exits: [Block; 4],
    callback: SigRef,
    word_count: usize,
}

impl<'a> Emitter<'a> {
    pub fn new(
        mut builder: FunctionBuilder<'a>,
        rules: &'a Rules,
        layout: Option<&'a GridLayout>,
        variant: Variant,
        is_counted: bool,
        word_count: usize,
    ) -> Self {
        let entry = builder.create_block();
        builder.append_block_params_for_function_params(entry);
        builder.switch_to_block(entry);
        let mut callback = Signature::new(builder.func.signature.call_conv);
        callback.params.extend([AbiParam::new(I64); 2]);
        callback.returns.push(AbiParam::new(I64));
        let mut emitter = Self {
            frame: builder.block_params(entry)[0],
            top: builder.declare_var(I64),
            steps: is_counted.then(|| builder.declare_var(I64)),
            exits: [(); 4].map(|()| builder.create_block()),
            callback: builder.import_signature(callback),
            builder,
            rules,
            layout,
            variant,
            facts: Inequalities::default(),
            symbols: Vec::new(),
            variables: Vec::new(),
            word_count,
        };
        let top = emitter.read_frame(offset_of!(Frame, top));
        emitter.builder.def_var(emitter.top, top);
        if let Some(steps) = emitter.steps {
            let none = emitter.number(0);
            emitter.builder.def_var(steps, none);
        }
        emitter
    }

    pub fn finish(mut self) -> FunctionBuilder<'a> {
        self.jump(self.exit(Exit::Done));
        for (status, block) in self.exits.into_iter().enumerate() {
            self.builder.switch_to_block(block);
            if status != Exit::Done as usize {
                self.builder.set_cold_block(block);
            }
            if let Some(steps) = self.steps {
                let steps = self.builder.use_var(steps);
                self.write_frame(offset_of!(Frame, steps), steps);
            }
            let status = self.number(status as i64);
            self.builder.ins().return_(&[status]);
        }
        self.builder.seal_all_blocks();
        self.builder
    }

    /// Adds to the steps taken, if they are counted.
    pub fn charge(&mut self, more: usize) {
        if let Some(steps) = self.steps {
            let before = self.builder.use_var(steps);
            let after = self.builder.ins().iadd_imm_s(before, more as i64);
            self.builder.def_var(steps, after);
        }
    }

    pub fn exit(&self, status: Exit) -> Block {
        self.exits[status as usize]
    }

    pub fn jump(&mut self, block: Block) {
        self.builder.ins().jump(block, []);
    }

    /// Ends the present block by going on in `block`.
    pub fn enter(&mut self, block: Block) {
        self.jump(block);
        self.builder.switch_to_block(block);
    }

    /// Goes to `away` if the value is not zero.
    pub fn leave_if(&mut self, value: Value, away: Block) {
        let next = self.builder.create_block();
        self.builder.ins().brif(value, away, [], next, []);
        self.builder.switch_to_block(next);
    }

    pub fn number(&mut self, number: i64) -> Value {
        self.builder.ins().iconst(I64, number)
    }

    pub fn read_frame(&mut self, offset: usize) -> Value {
        self.builder.ins().load(I64, TRUSTED, self.frame, offset as i32)
    }

    pub fn write_frame(&mut self, offset: usize, value: Value) {
        self.builder.ins().store(TRUSTED, value, self.frame, offset as i32);
    }

    pub fn symbol(&mut self, value: Value, span: Interval) -> Linear {
        self.symbols.push(value);
        self.facts.new_symbol(span)
    }

    /// A symbol for a word of which only the type is known.
    pub fn opaque(&mut self, value: Value, of: &Type) -> Linear {
        self.symbol(value, if *of == Type::Bool { Interval::BOOL } else { Interval::WORD })
    }

    /// The instructions for a word. Early symbols are added first, so loops can hoist their sum.
    pub fn value(&mut self, word: &Linear) -> Value {
        let mut sum = (word.constant != 0).then(|| self.number(word.constant));
        for &(symbol, factor) in word.terms() {
            let (symbol, size) = (self.symbols[symbol], self.number(factor.abs()));
            let term =
                if factor.abs() == 1 { symbol } else { self.builder.ins().imul(symbol, size) };
            sum = Some(match (sum, factor > 0) {
                (None, true) => term,
                (None, false) => self.builder.ins().ineg(term),
                (Some(sum), true) => self.builder.ins().iadd(sum, term),
                (Some(sum), false) => self.builder.ins().isub(sum, term),
            });
        }
        sum.unwrap_or_else(|| self.number(0))
    }

    /// Forgets afterwards the variables and the facts of `emit`.
    pub fn scoped<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> T {
        let (variables, facts) = (self.variables.len(), self.facts.mark());
        let emitted = emit(self);
        self.variables.truncate(variables);
        self.facts.forget(facts);
        emitted
    }

    pub fn variable(&self, slot: Slot) -> Linear {
        self.variables
            .iter()
            .rfind(|variable| variable.0 == slot)
            .expect("it is in scope")
            .1
            .clone()
    }

    pub fn expr(&mut self, expr: &'a Expr) -> Linear {
        with_stack(|| {
            if !expr.ty.is_scalar() || !self.makes_own_lists(expr) {
                return self.operation(expr);
            }
            let top = self.builder.use_var(self.top);
            let word = self.operation(expr);
            self.builder.def_var(self.top, top);
            word
        })
    }

    fn operation(&mut self, expr: &'a Expr) -> Linear {
        match &expr.kind {
            Kind::Constant(word) => Linear::constant(*word),
            Kind::Variable(slot) => self.variable(*slot),
            Kind::Arith(Arith::Power, base, exponent) if exponent.as_constant() == Some(2) => {
                let base = self.expr(base);
                self.arith(Arith::Multiply, &base, &base)
            }
            Kind::Arith(op, left, right) if *op != Arith::Power => {
                let (left, right) = (self.expr(left), self.expr(right));
                self.arith(*op, &left, &right)
            }
            Kind::Compare(order, left, right) if left.ty.is_scalar() => {
                let (left, right) = (self.expr(left), self.expr(right));
                let truth = self.compare(*order, &left, &right);
                let truth = self.builder.ins().uextend(I64, truth);
                self.symbol(truth, Interval::BOOL)
            }
            Kind::Compare(order @ (Order::Equal | Order::NotEqual), left, right)
                if left.ty.is_flat() =>
            {
                self.same_words(*order, left, right)
            }
            Kind::If(condition, then, otherwise) => self.choice(condition, then, otherwise),
            Kind::Let(slot, value, body) => {
                let (value, outer) = (self.expr(value), self.variables.len());
                self.variables.push((*slot, value));
                let word = self.expr(body);
                self.variables.truncate(outer);
                word
            }
            Kind::Len(list) => {
                let list = self.expr(list);
                self.len(&list)
            }
            Kind::Index { list, index, from_end } => self.index(list, index, *from_end, &expr.ty),
            Kind::Slice(list, start, end) => self.slice(list, start, end),
            Kind::Tuple(items) => self.tuple(items),
            Kind::List(segments) if self.can_build(segments) => self.list(segments),
            Kind::Fold(fold, clauses, item) => self.fold(*fold, clauses, item),
            Kind::List(_) | Kind::Ask(..) => {
                let variables = self.variables.clone();
                let word = self.call(runtime::interpret, Some(expr), &variables);
                self.opaque(word, &expr.ty)
            }
            Kind::Arith(..) | Kind::Compare(..) | Kind::Call(..) | Kind::Native(..) => {
                let operands = expr.operands().into_iter().map(|operand| self.expr(operand));
                let operands = operands.enumerate().collect_vec();
                let word = self.call(runtime::operate, Some(expr), &operands);
                self.opaque(word, &expr.ty)
            }
        }
    }

    /// Whether the arena may be higher after it than before.
    pub fn makes_own_lists(&self, expr: &Expr) -> bool {
        let mut makes = false;
        expr.walk(&mut |part| {
            makes |= matches!(
                part.kind,
                Kind::Tuple(_) | Kind::List(_) | Kind::Call(..) | Kind::Native(..)
            );
        });
        makes
    }

    /// Calls back with each word in its place, and gives up if that fails.
    pub fn call(
        &mut self,
        callback: Callback,
        expr: Option<&'a Expr>,
        words: &[(usize, Linear)],
    ) -> Value {
        self.charge(STEPS_PER_CALLBACK);
        let buffer = self.read_frame(offset_of!(Frame, words));
        for (place, word) in words {
            assert!(
                *place < self.word_count,
                "the buffer has a word for each variable and operand"
            );
            let value = self.value(word);
            self.builder.ins().store(TRUSTED, value, buffer, 8 * *place as i32);
        }
        let top = self.builder.use_var(self.top);
        self.write_frame(offset_of!(Frame, top), top);
        let callback = self.number(callback as usize as i64);
        let expr =
            self.number(expr.map_or(0, |expr| std::ptr::from_ref(expr).expose_provenance() as i64));
        let call = self.builder.ins().call_indirect(self.callback, callback, &[self.frame, expr]);
        let result = self.builder.inst_results(call)[0];
        let failed = self.read_frame(offset_of!(Frame, failed));
        self.leave_if(failed, self.exit(Exit::GaveUp));
        let top = self.read_frame(offset_of!(Frame, top));
        self.builder.def_var(self.top, top);
        result
    }

    pub fn compare(&mut self, order: Order, left: &Linear, right: &Linear) -> Value {
        let code = match order {
            Order::Equal => IntCC::Equal,
            Order::NotEqual => IntCC::NotEqual,
            Order::Less => IntCC::SignedLessThan,
            Order::AtMost => IntCC::SignedLessThanOrEqual,
            Order::Greater => IntCC::SignedGreaterThan,
            Order::AtLeast => IntCC::SignedGreaterThanOrEqual,
        };
        let (left, right) = (self.value(left), self.value(right));
        self.builder.ins().icmp(code, left, right)
    }

    /// Goes to `away` unless `left` and `right` are in this order, which is a fact from then on.
    pub fn require_order(&mut self, order: Order, left: &Linear, right: &Linear, away: Block) {
        let gap = match order {
            Order::Less => Some((left, 1, right)),
            Order::AtMost => Some((left, 0, right)),
            Order::Greater => Some((right, 1, left)),
            Order::AtLeast => Some((right, 0, left)),
            Order::Equal | Order::NotEqual => None,
        };
        if gap.is_some_and(|(small, gap, big)| self.facts.proves(small, gap, big)) {
            return;
        }
        let fails = self.compare(order.negated(), left, right);
        self.leave_if(fails, away);
        gap.into_iter().for_each(|(small, gap, big)| self.facts.assume(1, small, gap, big));
    }

    /// Goes to `away` unless the condition holds.
    pub fn require(&mut self, condition: &'a Expr, away: Block) {
        match &condition.kind {
            Kind::If(first, second, otherwise) if otherwise.as_constant() == Some(0) => {
                self.require(first, away);
                self.require(second, away);
            }
            Kind::Compare(order, left, right) if left.ty.is_scalar() => {
                let (left, right) = (self.expr(left), self.expr(right));
                self.require_order(*order, &left, &right, away);
            }
            _ => {
                let truth = self.expr(condition);
                self.require_order(Order::NotEqual, &truth, &Linear::constant(0), away);
            }
        }
    }

    fn choice(&mut self, condition: &'a Expr, then: &'a Expr, otherwise: &'a Expr) -> Linear {
        let (other, joined) = (self.builder.create_block(), self.builder.create_block());
        let result = self.builder.append_block_param(joined, I64);
        let branch = |emitter: &mut Self, branch: &'a Expr| {
            let word = emitter.expr(branch);
            let value = emitter.value(&word);
            emitter.builder.ins().jump(joined, &[value.into()]);
            emitter.facts.span(&word)
        };
        let first = self.scoped(|emitter| {
            emitter.require(condition, other);
            branch(emitter, then)
        });
        self.builder.switch_to_block(other);
        let second = self.scoped(|emitter| branch(emitter, otherwise));
        self.builder.switch_to_block(joined);
        self.symbol(result, first.hull(second))
    }
}
