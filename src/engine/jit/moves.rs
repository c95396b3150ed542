//! The loop over a position's moves, and the code that lists them.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder};
use cranelift_frontend::FunctionBuilder;
use itertools::Itertools;

use super::emitter::{Emitter, TRUSTED};
use super::facts::Interval;
use super::runtime::{self, Exit, Frame};
use crate::engine::memo::END_OF_MOVE;
use crate::lang::ir::{Expr, Kind, Order};
use crate::lang::{Arith, Linear, Turns};
use crate::rules::{Field, FieldType, Rule};

/// However their loops are written out, the rules are emitted at most this often.
const MOST_COPIES: usize = 256;

/// Emits what is done with a part. It gets its key, and the parity of its copies.
type EmitPart<'b, 'a> = &'b mut dyn FnMut(&mut Emitter<'a>, &[Linear], Linear);

impl<'a> Emitter<'a> {
    /// The fields of the position in hand, which lies in the grid if the code has one.
    pub fn load_point(&mut self) -> Vec<Linear> {
        let (point, fields) = (self.read_frame(offset_of!(Frame, point)), self.rules.fields());
        let load = |(slot, field): (usize, &Field)| {
            let value = self.builder.ins().load(I64, TRUSTED, point, 8 * slot as i32);
            match (self.layout.map(|layout| &layout.region.sides()[slot]), &field.kind) {
                (Some(side), _) => {
                    self.symbol(value, Interval::new((*side.start()).into(), (*side.end()).into()))
                }
                (None, FieldType::Nat) => self.symbol(value, Interval::new(0, Interval::WORD.high)),
                (None, _) => self.opaque(value, &field.ty),
            }
        };
        fields.iter().enumerate().map(load).collect()
    }

    /// Runs `body` for each binding of each rule's clauses. It gets the block that ends the move.
    pub fn each_move(
        &mut self,
        fields: Vec<Linear>,
        body: &mut dyn FnMut(&mut Self, &'a Rule, Block),
    ) {
        self.variables = fields.into_iter().enumerate().collect();
        let mut operations = 16;
        self.rules.walk(&mut |_| operations += 1);
        self.copies = (super::MOST_OPERATIONS / operations).clamp(1, MOST_COPIES);
        for rule in &self.rules.checked().rules {
            self.each(&rule.clauses, Turns::Free, &mut |emitter, end| body(emitter, rule, end));
        }
    }

    /// Goes through what a move leaves, and to `unavailable` at a part that is no position.
    pub fn each_part(&mut self, rule: &'a Rule, unavailable: Block, body: EmitPart<'_, 'a>) {
        for part in &rule.parts {
            self.each(&part.clauses, Turns::Free, &mut |emitter, absent| {
                if emitter.writes_keys {
                    let key = emitter.written_key(&part.fields);
                    return body(emitter, &[key], Linear::constant(1));
                }
                let fields = part.fields.iter().map(|field| emitter.expr(field)).collect_vec();
                let copies =
                    part.copies.as_ref().map_or(Linear::constant(1), |copies| emitter.expr(copies));
                emitter.require_order(Order::NotEqual, &copies, &Linear::constant(0), absent);
                let key = emitter.key(fields, unavailable);
                let parity = emitter.arith(Arith::And, &copies, &Linear::constant(1));
                body(emitter, &key, parity);
            });
        }
    }

    pub fn score(&mut self, rule: &'a Rule) -> Linear {
        rule.score.as_ref().map_or(Linear::constant(0), |score| self.expr(score))
    }

    /// Tests that fields make a position, and gives its key.
    pub fn key(&mut self, fields: Vec<Linear>, unavailable: Block) -> Vec<Linear> {
        let checked = self.rules.checked();
        if !self.rules.has_scalar_state() {
            let key = self.call(runtime::pack, None, &fields.into_iter().enumerate().collect_vec());
            let key = self.symbol(key, Interval::WORD);
            self.require_order(Order::AtLeast, &key, &Linear::constant(0), unavailable);
            return vec![key];
        }
        self.require_naturals(&fields, unavailable);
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
                    .map(|(place, field)| {
                        self.item(&tuple, &place, &position.ty, Interval::of(&field.ty))
                    })
                    .collect()
            }
        }
    }

    /// The code that writes the entries of a position's moves.
    pub fn listing(mut self, writes_keys: bool) -> FunctionBuilder<'a> {
        self.writes_keys = writes_keys;
        let (fields, splits) = (self.load_point(), self.rules.splits());
        let width = if self.rules.has_scalar_state() { fields.len() } else { 1 };
        self.each_move(fields, &mut |emitter, rule, end| {
            // The parts listed so far are forgotten if a later one is no position.
            let undo = rule.splits.then(|| {
                (emitter.builder.create_block(), emitter.read_frame(offset_of!(Frame, next)))
            });
            emitter.each_part(
                rule,
                undo.map_or(end, |undo| undo.0),
                &mut |emitter, key, parity| {
                    let note = if splits { parity } else { emitter.score(rule) };
                    emitter.add_entry(key, &note);
                },
            );
            if splits {
                emitter
                    .add_entry(&vec![Linear::constant(0); width], &Linear::constant(END_OF_MOVE));
            }
            let [next, enough] = [offset_of!(Frame, next), offset_of!(Frame, enough)]
                .map(|at| emitter.read_frame(at));
            let has_room = emitter.builder.ins().icmp(IntCC::UnsignedLessThan, next, enough);
            emitter.leave_if(has_room, end);
            emitter
                .builder
                .set_cold_block(emitter.builder.current_block().expect("it was just entered"));
            let is_decided = emitter.call_with(runtime::take_listing, &Linear::constant(0));
            emitter.update(emitter.key_top, |builder, _| builder.ins().iconst(I64, 0));
            // The call is rare, and looks whether time is up.
            emitter.trace.long_steps -= 1;
            emitter.leave_if(is_decided, emitter.exit(Exit::Done));
            if let Some((unavailable, first)) = undo {
                emitter.jump(end);
                emitter.builder.switch_to_block(unavailable);
                emitter.write_frame(offset_of!(Frame, next), first);
            }
        });
        self.finish()
    }

    fn add_entry(&mut self, key: &[Linear], note: &Linear) {
        let [entry, end] =
            [offset_of!(Frame, next), offset_of!(Frame, end)].map(|at| self.read_frame(at));
        let next = self.builder.ins().iadd_imm_s(entry, 8 * (key.len() as i64 + 1));
        let is_full = self.builder.ins().icmp(IntCC::UnsignedGreaterThan, next, end);
        self.leave_if(is_full, self.exit(Exit::NoRoom));
        for (word, offset) in key.iter().chain([note]).zip((0..).step_by(8)) {
            let value = self.value(word);
            self.builder.ins().store(TRUSTED, value, entry, offset);
        }
        self.write_frame(offset_of!(Frame, next), next);
    }
}
