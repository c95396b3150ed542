//! The code for one position: each move, the look-up of what it leaves, and the mark.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use cranelift_frontend::FunctionBuilder;
use itertools::Itertools;

use super::Variant;
use super::emitter::{Emitter, TRUSTED};
use super::facts::Interval;
use super::loops::{Nest, is_cheap};
use super::runtime::{self, Exit, Frame, NO_POSITION};
use crate::engine::memo::GridLayout;
use crate::lang::ir::{Expr, Kind, Order};
use crate::lang::{Arith, Linear, Turns};
use crate::rules::{FieldType, Part, Rule};

/// The most operations in a rule whose innermost loop is unrolled.
const MOST_PLAIN: usize = 80;

/// What stays the same all through a position.
#[derive(Clone)]
struct Fixed {
    /// The address of the grid's first cell.
    cells: Linear,
    marks: Value,
    stamp: Value,
}

impl<'a> Emitter<'a> {
    pub fn position(mut self) -> FunctionBuilder<'a> {
        let [cells, marks, stamp, words] = [
            offset_of!(Frame, cells),
            offset_of!(Frame, marks),
            offset_of!(Frame, stamp),
            offset_of!(Frame, words),
        ]
        .map(|offset| self.read_frame(offset));
        let fixed = Fixed { cells: self.symbol(cells, Interval::WORD), marks, stamp };
        let sides = self
            .layout
            .filter(|_| self.variant == Variant::Quick)
            .map(|layout| layout.region.sides());
        for (slot, field) in self.rules.fields().iter().enumerate() {
            let value = self.builder.ins().load(I64, TRUSTED, words, 8 * slot as i32);
            let word = match (sides.map(|sides| &sides[slot]), &field.kind) {
                (Some(side), _) => {
                    self.symbol(value, Interval::new((*side.start()).into(), (*side.end()).into()))
                }
                (None, FieldType::Nat) => self.symbol(value, Interval::new(0, Interval::WORD.high)),
                (None, _) => self.opaque(value, &field.ty),
            };
            self.variables.push((slot, word));
        }
        for rule in &self.rules.checked().rules {
            let nest = Nest { turns: Turns::Free, is_plain: self.is_plain(rule) };
            self.each(&rule.clauses, nest, &mut |emitter, end| emitter.one_move(rule, &fixed, end));
        }
        self.finish()
    }

    fn is_plain(&self, rule: &Rule) -> bool {
        let (mut operations, mut simple) = (0, true);
        let mut visit = |expr: &Expr| {
            operations += 1;
            simple &= is_cheap(expr);
        };
        let inner = rule.clauses.iter().rev().take_while(|clause| !clause.is_loop());
        inner.for_each(|clause| clause.walk(&mut visit));
        rule.parts.iter().for_each(|part| part.walk(&mut visit));
        let checked = self.rules.checked();
        checked
            .valid
            .iter()
            .chain(&checked.canonical)
            .for_each(|function| function.body.walk(&mut visit));
        let has_loop =
            rule.parts.iter().flat_map(|part| &part.clauses).any(|clause| clause.is_loop());
        self.variant == Variant::Quick && simple && !has_loop && operations <= MOST_PLAIN
    }

    fn one_move(&mut self, rule: &'a Rule, fixed: &Fixed, end: Block) {
        let is_thorough = self.variant == Variant::Thorough;
        // The parts stacked so far are forgotten if a later one is no position.
        let undo = (is_thorough && rule.splits)
            .then(|| (self.builder.create_block(), self.read_frame(offset_of!(Frame, height))));
        let unavailable = undo.map_or(end, |undo| undo.0);
        // `signs` is negative if any part is unsolved.
        let [sum, signs] = [(); 2].map(|()| {
            let (variable, zero) = (self.builder.declare_var(I64), self.number(0));
            self.builder.def_var(variable, zero);
            variable
        });
        for part in &rule.parts {
            let nest = Nest { turns: Turns::Free, is_plain: false };
            self.each(&part.clauses, nest, &mut |emitter, next| {
                let (state, counted) = emitter.part(part, fixed, next, unavailable);
                let [before, old_signs] =
                    [sum, signs].map(|variable| emitter.builder.use_var(variable));
                let (after, new_signs) = (
                    emitter.builder.ins().bxor(before, counted),
                    emitter.builder.ins().bor(old_signs, state),
                );
                emitter.builder.def_var(sum, after);
                emitter.builder.def_var(signs, new_signs);
            });
        }
        let [sum, signs] = [sum, signs].map(|variable| self.builder.use_var(variable));
        let unsolved = self.builder.ins().icmp_imm_s(IntCC::SignedLessThan, signs, 0);
        self.leave_if(unsolved, if is_thorough { end } else { self.exit(Exit::Unsolved) });
        let mark = self.builder.ins().iadd(fixed.marks, sum);
        self.builder.ins().istore8(TRUSTED, fixed.stamp, mark, 0);
        if let Some((unavailable, height)) = undo {
            self.jump(end);
            self.builder.switch_to_block(unavailable);
            self.write_frame(offset_of!(Frame, height), height);
        }
    }

    /// The state of a part, and what its copies add to the move's value.
    fn part(
        &mut self,
        part: &'a Part,
        fixed: &Fixed,
        absent: Block,
        unavailable: Block,
    ) -> (Value, Value) {
        let fields = part.fields.iter().map(|field| self.expr(field)).collect_vec();
        let copies = part.copies.as_ref().map(|copies| self.expr(copies));
        if let Some(copies) = &copies {
            self.require_order(Order::NotEqual, copies, &Linear::constant(0), absent);
        }
        let state = if self.rules.has_scalar_state() {
            let key = self.key(fields, unavailable);
            self.state_of_point(&key, fixed)
        } else {
            let state =
                self.call(runtime::look_up, None, &fields.into_iter().enumerate().collect_vec());
            let is_none = self.builder.ins().icmp_imm_s(IntCC::Equal, state, NO_POSITION);
            self.leave_if(is_none, unavailable);
            state
        };
        let Some(copies) = copies else { return (state, state) };
        let parity = self.arith(Arith::And, &copies, &Linear::constant(1));
        let parity = self.value(&parity);
        (state, self.builder.ins().imul(state, parity))
    }

    /// Tests that integer fields make a position, and gives its `canonical` form.
    fn key(&mut self, fields: Vec<Linear>, unavailable: Block) -> Vec<Linear> {
        self.require_naturals(&fields, unavailable);
        let checked = self.rules.checked();
        let outer =
            std::mem::replace(&mut self.variables, fields.iter().cloned().enumerate().collect());
        if let Some(valid) = &checked.valid {
            self.require(&valid.body, unavailable);
        }
        let key =
            checked.canonical.as_ref().map_or(fields, |canonical| self.fields_of(&canonical.body));
        self.variables = outer;
        if checked.canonical.is_some() {
            self.require_naturals(&key, self.exit(Exit::GaveUp));
        }
        key
    }

    fn require_naturals(&mut self, fields: &[Linear], away: Block) {
        for (word, field) in fields.iter().zip(self.rules.fields()) {
            if field.kind == FieldType::Nat {
                self.require_order(Order::AtLeast, word, &Linear::constant(0), away);
            }
        }
    }

    fn fields_of(&mut self, position: &'a Expr) -> Vec<Linear> {
        match (&position.kind, self.rules.fields()) {
            (_, [_]) => vec![self.expr(position)],
            (Kind::Tuple(items), _) => items.iter().map(|item| self.expr(item)).collect(),
            (_, fields) => {
                let tuple = self.expr(position);
                let typed = (0..).map(Linear::constant).zip(fields);
                typed
                    .map(|(place, field)| self.item(&tuple, &place, &position.ty, &field.ty))
                    .collect()
            }
        }
    }

    fn state_of_point(&mut self, point: &[Linear], fixed: &Fixed) -> Value {
        if let (Variant::Quick, Some(layout)) = (self.variant, self.layout) {
            return self.cell(point, layout, fixed, self.exit(Exit::Unsolved));
        }
        let (elsewhere, joined) = (self.builder.create_block(), self.builder.create_block());
        let state = self.builder.append_block_param(joined, I64);
        if let Some(layout) = self.layout {
            let cell = self.scoped(|emitter| emitter.cell(point, layout, fixed, elsewhere));
            let solved = self.builder.ins().icmp_imm_s(IntCC::SignedGreaterThanOrEqual, cell, 0);
            self.builder.ins().brif(solved, joined, &[cell.into()], elsewhere, []);
            self.builder.switch_to_block(elsewhere);
        }
        let found =
            self.call(runtime::look_up, None, &point.iter().cloned().enumerate().collect_vec());
        self.builder.ins().jump(joined, &[found.into()]);
        self.builder.switch_to_block(joined);
        state
    }

    /// Reads a point's cell, or goes to `outside`.
    fn cell(
        &mut self,
        point: &[Linear],
        layout: &GridLayout,
        fixed: &Fixed,
        outside: Block,
    ) -> Value {
        // Wrapping arithmetic gives the right address in the end, so no step needs a check.
        let mut address = fixed.cells.clone();
        for ((field, side), stride) in point.iter().zip(layout.region.sides()).zip(&layout.strides)
        {
            self.require_order(Order::AtLeast, field, &Linear::constant(*side.start()), outside);
            self.require_order(Order::AtMost, field, &Linear::constant(*side.end()), outside);
            let bytes = (stride * layout.cell_bytes) as i64;
            let within = field.plus(-1, &Linear::constant(*side.start()));
            address = within.and_then(|within| address.plus(bytes, &within)).unwrap_or_else(|| {
                let [address, field] = [&address, field].map(|word| self.value(word));
                let within = self.builder.ins().iadd_imm_s(field, side.start().wrapping_neg());
                let step = self.builder.ins().imul_imm_s(within, bytes);
                let sum = self.builder.ins().iadd(address, step);
                self.symbol(sum, Interval::WORD)
            });
        }
        // The turns of an unrolled loop then differ only in the load's own offset.
        let offset = i32::try_from(address.constant).unwrap_or(0);
        address.constant -= i64::from(offset);
        let address = self.value(&address);
        match layout.cell_bytes {
            2 => self.builder.ins().sload16(I64, TRUSTED, address, offset),
            _ => self.builder.ins().sload32(TRUSTED, address, offset),
        }
    }
}
