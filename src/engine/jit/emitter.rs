//! Turning expressions into instructions.

use std::mem::offset_of;

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{
    AbiParam, Block, Endianness, InstBuilder, MemFlagsData, SigRef, Signature, Value,
};
use cranelift_frontend::{FunctionBuilder, Variable};
use hashbrown::{HashMap, HashSet};
use itertools::Itertools;

use super::combine::Registers;
use super::counting::TurnTrace;
use super::facts::{Inequalities, Interval};
use super::lists::KnownRun;
use super::runtime::{self, Callback, Exit, Frame};
use crate::engine::memo::GridLayout;
use crate::host::with_stack;
use crate::lang::ir::{Expr, Kind, Order, Slot};
use crate::lang::{Arith, Linear, Type};
use crate::rules::Rules;

pub(super) const TRUSTED: MemFlagsData = MemFlagsData::trusted();
pub(super) const UNALIGNED: MemFlagsData = MemFlagsData::new().with_notrap();
pub(super) const LITTLE_ENDIAN: MemFlagsData =
    MemFlagsData::new().with_endianness(Endianness::Little);
const STEPS_PER_CALLBACK: usize = 30;

/// How many operations of the functions that are called may be written out in all.
const MOST_INLINED: usize = 4000;

/// A word of the compiled code is a [`Linear`] form, and takes instructions only when it is used.
pub(super) struct Emitter<'a> {
    pub builder: FunctionBuilder<'a>,
    pub rules: &'a Rules,
    /// `None` if the code does not read the grid.
    pub layout: Option<&'a GridLayout>,
    /// What the moves of a cell are combined in.
    pub registers: Option<Registers>,
    pub facts: Inequalities,
    /// The value of each symbol.
    symbols: Vec<Value>,
    /// The word of each variable that is in scope.
    pub variables: Vec<(Slot, Linear)>,
    /// What is known of lists, by their handles.
    pub runs: HashMap<Linear, KnownRun>,
    pub trace: TurnTrace,
    /// How many times the code in hand may still be written out.
    pub copies: usize,
    /// The functions that are being written out, and the operations that more may have.
    inlined: (Vec<usize>, usize),
    pub frame: Value,
    /// The tops of the arena, of the items that wait for their list, and of the keys that are packed.
    pub top: Variable,
    pub item_top: Variable,
    pub key_top: Variable,
    /// Whether the code packs keys itself.
    pub writes_keys: bool,
    /// The steps taken so far, if they are counted.
    pub steps: Option<Variable>,
    /// The block that returns each [`Exit`].
    exits: [Block; 4],
    /// The blocks that some branch leads to.
    targets: HashSet<Block>,
    callback: SigRef,
    word_count: usize,
}

impl<'a> Emitter<'a> {
    pub fn new(
        mut builder: FunctionBuilder<'a>,
        rules: &'a Rules,
        layout: Option<&'a GridLayout>,
        is_counted: bool,
        word_count: usize,
    ) -> Self {
        let entry = builder.create_block();
        builder.append_block_params_for_function_params(entry);
        builder.switch_to_block(entry);
        builder.seal_block(entry);
        let mut callback = Signature::new(builder.func.signature.call_conv);
        callback.params.extend([AbiParam::new(I64); 2]);
        callback.returns.push(AbiParam::new(I64));
        let mut emitter = Self {
            frame: builder.block_params(entry)[0],
            top: builder.declare_var(I64),
            item_top: builder.declare_var(I64),
            key_top: builder.declare_var(I64),
            writes_keys: false,
            steps: is_counted.then(|| builder.declare_var(I64)),
            exits: [(); 4].map(|()| builder.create_block()),
            callback: builder.import_signature(callback),
            builder,
            rules,
            layout,
            registers: None,
            facts: Inequalities::default(),
            symbols: Vec::new(),
            variables: Vec::new(),
            runs: HashMap::new(),
            trace: TurnTrace::default(),
            copies: 1,
            inlined: (Vec::new(), MOST_INLINED),
            targets: HashSet::new(),
            word_count,
        };
        let (top, zero) = (emitter.read_frame(offset_of!(Frame, top)), emitter.number(0));
        emitter.builder.def_var(emitter.top, top);
        for variable in emitter.steps.into_iter().chain([emitter.item_top, emitter.key_top]) {
            emitter.builder.def_var(variable, zero);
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
            self.update(steps, |builder, steps| builder.ins().iadd_imm_s(steps, more as i64));
        }
    }

    pub fn exit(&self, status: Exit) -> Block {
        self.exits[status as usize]
    }

    pub fn jump(&mut self, block: Block) {
        self.targets.insert(block);
        self.builder.ins().jump(block, []);
    }

    /// Ends the present block by going on in `block`.
    pub fn enter(&mut self, block: Block) {
        self.jump(block);
        self.builder.switch_to_block(block);
    }

    /// Goes on in `block`, together with the branches that have left for it. No later one may.
    pub fn rejoin(&mut self, block: Block) {
        if self.targets.contains(&block) {
            self.enter(block);
            self.builder.seal_block(block);
        }
    }

    /// Goes to `away` if the value is not zero, as the rules say.
    pub fn leave_if(&mut self, value: Value, away: Block) {
        self.trace.branches += 1;
        self.branch_if(value, away);
    }

    /// The same where the states of the options say so.
    pub fn branch_if(&mut self, value: Value, away: Block) {
        let next = self.builder.create_block();
        self.targets.insert(away);
        self.builder.ins().brif(value, away, [], next, []);
        self.builder.switch_to_block(next);
        self.builder.seal_block(next);
    }

    /// A new variable with this number.
    pub fn register(&mut self, number: i64) -> Variable {
        let (variable, number) = (self.builder.declare_var(I64), self.number(number));
        self.builder.def_var(variable, number);
        variable
    }

    /// Gives a variable the value that `change` makes of its present one.
    pub fn update(
        &mut self,
        variable: Variable,
        change: impl FnOnce(&mut FunctionBuilder, Value) -> Value,
    ) {
        let before = self.builder.use_var(variable);
        let after = change(&mut self.builder, before);
        self.builder.def_var(variable, after);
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
        let word = self.symbol(value, Interval::of(of));
        if !of.is_scalar() {
            self.take_apart(&word);
        }
        word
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
            Kind::Arith(Arith::Power, base, exponent) if base.as_constant() == Some(2) => {
                let exponent = self.expr(exponent);
                self.arith(Arith::ShiftLeft, &Linear::constant(1), &exponent)
            }
            Kind::Arith(Arith::Power, base, exponent)
                if let Some(exponent @ 1..=8) = exponent.as_constant() =>
            {
                let base = self.expr(base);
                (1..exponent)
                    .fold(base.clone(), |power, _| self.arith(Arith::Multiply, &power, &base))
            }
            Kind::Arith(op, left, right) if *op != Arith::Power => {
                let (left, right) = (self.expr(left), self.expr(right));
                self.arith(*op, &left, &right)
            }
            Kind::Compare(order, left, right) if left.ty.is_scalar() => {
                let (left, right) = (self.expr(left), self.expr(right));
                if let Some((left, right)) = left.as_constant().zip(right.as_constant()) {
                    return Linear::constant(order.holds(left.cmp(&right)).into());
                }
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
            Kind::List(segments) => self.list(segments),
            Kind::Fold(fold, clauses, item) => self.fold(*fold, clauses, item),
            Kind::Ask(..) => unreachable!("rules ask no question"),
            Kind::Call(function, args) if self.may_inline(*function) => {
                let args = args.iter().map(|arg| self.expr(arg)).enumerate().collect();
                let outer = std::mem::replace(&mut self.variables, args);
                self.inlined.0.push(*function);
                let word = self.expr(&self.rules.checked().program.functions[*function].body);
                self.inlined.0.pop();
                self.variables = outer;
                word
            }
            Kind::Native(native, args)
                if let ("popcount" | "lowbit", [mask]) = (native.name, &args[..]) =>
            {
                let mask = self.expr(mask);
                self.bits_of(&mask, native.name == "popcount")
            }
            Kind::Arith(..) | Kind::Compare(..) | Kind::Call(..) | Kind::Native(..) => {
                let operands = expr.operands().into_iter().map(|operand| self.expr(operand));
                let operands = operands.enumerate().collect_vec();
                let word = self.call(runtime::operate, Some(expr), &operands);
                self.opaque(word, &expr.ty)
            }
        }
    }

    /// Whether a call is to be written out, which is then paid for.
    fn may_inline(&mut self, function: usize) -> bool {
        let (mut operations, mut recurs) = (0, self.inlined.0.contains(&function));
        self.rules.checked().program.functions[function].body.walk(&mut |part| {
            operations += 1;
            recurs |= matches!(part.kind, Kind::Call(called, _) if called == function);
        });
        let left = self.inlined.1.checked_sub(operations).filter(|_| !recurs);
        left.inspect(|&left| self.inlined.1 = left).is_some()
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
        let buffer = self.read_frame(offset_of!(Frame, words));
        for (place, word) in words {
            assert!(*place < self.word_count, "the buffer has a word for each field and operand");
            let value = self.value(word);
            self.builder.ins().store(TRUSTED, value, buffer, 8 * *place as i32);
        }
        let top = self.builder.use_var(self.top);
        self.write_frame(offset_of!(Frame, top), top);
        let expr = expr.map_or(0, |expr| std::ptr::from_ref(expr).expose_provenance() as i64);
        let result = self.call_with(callback, &Linear::constant(expr));
        let top = self.read_frame(offset_of!(Frame, top));
        self.builder.def_var(self.top, top);
        result
    }

    /// Calls back a function that takes one word and makes no list, and gives up if that fails.
    pub fn call_with(&mut self, callback: Callback, argument: &Linear) -> Value {
        self.charge(STEPS_PER_CALLBACK);
        self.trace.long_steps += 1;
        let (callback, argument) = (self.number(callback as usize as i64), self.value(argument));
        let call =
            self.builder.ins().call_indirect(self.callback, callback, &[self.frame, argument]);
        let failed = self.read_frame(offset_of!(Frame, failed));
        self.leave_if(failed, self.exit(Exit::GaveUp));
        self.builder.inst_results(call)[0]
    }
}
