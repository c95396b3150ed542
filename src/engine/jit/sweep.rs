//! The code that solves a run of the grid's cells, each from the cells of its options.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, BlockArg, InstBuilder, Type, Value};
use cranelift_frontend::FunctionBuilder;
use itertools::Itertools;

use super::RunMode;
use super::emitter::{Emitter, TRUSTED, UNALIGNED};
use super::facts::Interval;
use super::runtime::{Exit, Frame};
use crate::engine::memo::{Combiner, GridLayout, state};
use crate::game::{Game, Play};
use crate::lang::Linear;
use crate::lang::ir::Order;

impl<'a> Emitter<'a> {
    pub fn grid(&self) -> &'a GridLayout {
        self.layout.expect("this code reads the grid")
    }

    pub fn sweep(mut self, combiner: Combiner) -> FunctionBuilder<'a> {
        let (cells, top) = (self.first_cell(), self.builder.use_var(self.top));
        let [head, absent, skipped, stuck, found] = [(); 5].map(|()| self.builder.create_block());
        let result = self.builder.append_block_param(found, I64);
        self.enter(head);
        self.builder.def_var(self.top, top);
        let before = self.builder.func.dfg.num_insts();
        let point = self.load_point();
        let key = self.own_key(point, absent);
        let own = self.cell_address(&key, &cells);
        let known = self.read_cell(&own);
        let (is_solved, unsolved) = (
            self.builder.ins().icmp_imm_s(IntCC::SignedGreaterThanOrEqual, known, 0),
            self.builder.create_block(),
        );
        self.builder.ins().brif(is_solved, found, &[known.into()], unsolved, []);
        self.builder.switch_to_block(unsolved);

        self.start_combining(combiner, true, stuck);
        self.combine_moves(key, &cells);
        let state = self.finish_combining();
        self.charge(1 + (self.builder.func.dfg.num_insts() - before).min(512) / 32);
        let largest = self.read_frame(offset_of!(Frame, largest));
        let is_large = self.builder.ins().icmp(IntCC::UnsignedGreaterThan, state, largest);
        self.leave_if(is_large, self.exit(Exit::GaveUp));
        let (address, cell) = (self.value(&own), self.cell_type());
        let narrow = if cell == I64 { state } else { self.builder.ins().ireduce(cell, state) };
        self.builder.ins().store(UNALIGNED, narrow, address, 0);
        self.add_to_frame(offset_of!(Frame, solved), 1);
        self.builder.ins().jump(found, &[state.into()]);

        self.builder.switch_to_block(stuck);
        if self.rules.play() == Play::Loopy {
            let skips = self.is_in_mode(RunMode::Skipping);
            self.leave_if(skips, skipped);
        }
        self.jump(self.exit(Exit::GaveUp));
        for (block, state) in [(absent, state::WAITING), (skipped, state::ON_PATH)] {
            self.builder.switch_to_block(block);
            let state = self.number(state);
            self.builder.ins().jump(found, &[state.into()]);
        }

        self.builder.switch_to_block(found);
        self.go_to_next_cell(result, head);
        self.finish()
    }

    /// The code that marks the states of one cell's options.
    pub fn marks(mut self) -> FunctionBuilder<'a> {
        let (cells, point) = (self.first_cell(), self.load_point());
        self.start_combining(Combiner::Mex, false, self.exit(Exit::GaveUp));
        self.combine_moves(point, &cells);
        self.finish()
    }

    fn first_cell(&mut self) -> Linear {
        let cells = self.read_frame(offset_of!(Frame, cells));
        self.symbol(cells, Interval::WORD)
    }

    /// Hands over a cell's state, and goes to `head` with the next point if the run has one.
    fn go_to_next_cell(&mut self, state: Value, head: Block) {
        let output = self.read_frame(offset_of!(Frame, next));
        self.builder.ins().store(TRUSTED, state, output, 0);
        let next = self.add_to_frame(offset_of!(Frame, next), 8);
        let [end, moving, step] =
            [offset_of!(Frame, end), offset_of!(Frame, moving), offset_of!(Frame, step)]
                .map(|offset| self.read_frame(offset));
        let field = self.builder.ins().load(I64, TRUSTED, moving, 0);
        let field = self.builder.ins().iadd(field, step);
        self.builder.ins().store(TRUSTED, field, moving, 0);
        self.charge(1);
        self.watch_the_time();
        let has_more = self.builder.ins().icmp(IntCC::UnsignedLessThan, next, end);
        self.leave_if(has_more, head);
    }

    fn add_to_frame(&mut self, offset: usize, amount: i64) -> Value {
        let before = self.read_frame(offset);
        let after = self.builder.ins().iadd_imm_s(before, amount);
        self.write_frame(offset, after);
        after
    }

    fn is_in_mode(&mut self, mode: RunMode) -> Value {
        let own = self.read_frame(offset_of!(Frame, mode));
        self.builder.ins().icmp_imm_s(IntCC::Equal, own, mode as i64)
    }

    /// The key of the point in hand. A key need not be a position, nor its own key.
    fn own_key(&mut self, point: Vec<Linear>, absent: Block) -> Vec<Linear> {
        let checked = self.rules.checked();
        if checked.canonical.is_none() {
            return self.key(point, absent);
        }
        let [of_cell, joined] = [(); 2].map(|()| self.builder.create_block());
        let fields =
            point.iter().map(|_| self.builder.append_block_param(joined, I64)).collect_vec();
        let arguments = |emitter: &mut Self, key: &[Linear]| -> Vec<BlockArg> {
            key.iter().map(|field| emitter.value(field).into()).collect()
        };
        let (is_key, own) = (self.is_in_mode(RunMode::Keys), arguments(self, &point));
        self.builder.ins().brif(is_key, joined, &own, of_cell, []);
        self.builder.switch_to_block(of_cell);
        self.scoped(|emitter| {
            let key = emitter.key(point, absent);
            let key = arguments(emitter, &key);
            emitter.builder.ins().jump(joined, &key);
        });
        self.builder.switch_to_block(joined);
        fields.into_iter().map(|field| self.symbol(field, Interval::WORD)).collect()
    }

    /// Reads the cells of each move's parts, and combines the move.
    fn combine_moves(&mut self, fields: Vec<Linear>, cells: &Linear) {
        self.each_move(fields, &mut |emitter, rule, end| {
            let [sum, signs] = [0, 0].map(|zero| emitter.register(zero));
            emitter.each_part(rule, end, &mut |emitter, key, parity| {
                let address = emitter.cell_address(key, cells);
                let state = emitter.read_cell(&address);
                emitter.trace.reads.push(address);
                let mut counted = state;
                if parity.as_constant() != Some(1) {
                    emitter.trace.branches += 1;
                    let parity = emitter.value(&parity);
                    counted = emitter.builder.ins().imul(state, parity);
                }
                emitter.update(sum, |builder, sum| builder.ins().bxor(sum, counted));
                emitter.update(signs, |builder, signs| builder.ins().bor(signs, state));
            });
            let [sum, signs] = [sum, signs].map(|variable| emitter.builder.use_var(variable));
            emitter.combine(rule, sum, signs);
            emitter.trace.moves += 1;
        });
    }

    /// The address of a point's cell. It gives up if the point is outside the grid.
    fn cell_address(&mut self, point: &[Linear], cells: &Linear) -> Linear {
        let (layout, outside) = (self.grid(), self.exit(Exit::GaveUp));
        // Wrapping arithmetic gives the right address in the end, so no step needs a check.
        let mut address = cells.clone();
        for ((field, side), &stride) in point.iter().zip(layout.region.sides()).zip(&layout.strides)
        {
            self.require_order(Order::AtLeast, field, &Linear::constant(*side.start()), outside);
            self.require_order(Order::AtMost, field, &Linear::constant(*side.end()), outside);
            let within = field.plus(-1, &Linear::constant(*side.start()));
            address = within
                .and_then(|within| address.plus(stride as i64, &within))
                .unwrap_or_else(|| {
                    let [address, field] = [&address, field].map(|word| self.value(word));
                    let within = self.builder.ins().iadd_imm_s(field, side.start().wrapping_neg());
                    let step = self.builder.ins().imul_imm_s(within, stride as i64);
                    let sum = self.builder.ins().iadd(address, step);
                    self.symbol(sum, Interval::WORD)
                });
        }
        address
    }

    /// An address as a value and an offset. The turns of an unrolled loop differ only in the offset.
    pub fn base_and_offset(&mut self, address: &Linear) -> (Value, i32) {
        let (mut base, offset) = (address.clone(), i32::try_from(address.constant).unwrap_or(0));
        base.constant -= i64::from(offset);
        (self.value(&base), offset)
    }

    pub fn cell_type(&self) -> Type {
        Type::int_with_byte_size(self.grid().cell_bytes as u16).expect("a cell is an integer")
    }

    fn read_cell(&mut self, address: &Linear) -> Value {
        let (base, offset) = self.base_and_offset(address);
        match self.grid().cell_bytes {
            1 => self.builder.ins().sload8(I64, UNALIGNED, base, offset),
            2 => self.builder.ins().sload16(I64, UNALIGNED, base, offset),
            4 => self.builder.ins().sload32(UNALIGNED, base, offset),
            _ => self.builder.ins().load(I64, UNALIGNED, base, offset),
        }
    }
}
