//! The ways to combine a cell's moves into its state: those of `memo/packed/combine.rs`, in registers.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I8X16, I32, I64, I64X2};
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use cranelift_frontend::Variable;

use super::counting::has_vectors;
use super::emitter::{Emitter, LITTLE_ENDIAN, TRUSTED, UNALIGNED};
use super::facts::Interval;
use super::loops::written_items;
use super::runtime::{self, Exit, Frame};
use crate::engine::memo::state::{DRAW, ENDLESS, LEAD_LIMIT, LOSS, WIN};
use crate::engine::memo::{Combiner, RANK_OF_DRAW};
use crate::game::{Game, Play};
use crate::lang::ir::{Clause, Order, Slot};
use crate::lang::{Arith, Linear, polyhedron};
use crate::rules::{Rule, Rules};

const VECTOR_BYTES: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Registers {
    combiner: Combiner,
    /// What the moves have shown. They take turns with the two, so that none waits for the last.
    shown: [Variable; 2],
    /// The OR of the options' states: negative if one is unsolved.
    signs: Variable,
    /// Where the marks are, and their stamp, unless a mex is taken in the bits of `shown`.
    marks: Option<(Value, Value)>,
    /// Where a cell goes that has a move which wins, and one that needs an unsolved option.
    won: Block,
    stuck: Block,
}

/// A number of moves that no position exceeds.
fn most_moves(rules: &Rules) -> u64 {
    let turns = |clause: &Clause| match clause {
        Clause::Range(range) => {
            let (own, meaning) =
                (Linear::variable(range.slot), |slot| Some(Linear::variable(slot)));
            let opposite = own.times(-1)?.offset(-i64::from(!range.inclusive))?;
            let ends = [
                own.bounds_with(-1, &range.start, &meaning),
                opposite.bounds_with(1, &range.end, &meaning),
            ];
            let bounds: Vec<_> =
                ends.into_iter().flatten().flatten().chain(range.limits.clone()).collect();
            let gap = polyhedron::greatest(&bounds, &own)
                .saturating_sub(polyhedron::least(&bounds, &own));
            Some(gap.max(0) as u64 + 1)
        }
        Clause::Items(_, list) => {
            let constants = rules.checked().program.constant_items(list).map(<[_]>::len);
            Some(constants.or(written_items(list).map(|items| items.len()))? as u64)
        }
        Clause::Let(..) | Clause::If(_) => Some(1),
    };
    let of_rule = |rule: &Rule| {
        rule.clauses
            .iter()
            .map(|clause| turns(clause).unwrap_or(u64::MAX))
            .fold(1, u64::saturating_mul)
    };
    rules.checked().rules.iter().map(of_rule).fold(0, u64::saturating_add)
}

impl<'a> Emitter<'a> {
    fn registers(&self) -> Registers {
        self.registers.expect("the combining has started")
    }

    /// With `is_whole`, the grid holds only states that these rules gave.
    pub fn start_combining(&mut self, combiner: Combiner, is_whole: bool, stuck: Block) {
        // No value exceeds the number of moves, and the top two bits are for the negative states.
        let has_bits =
            is_whole && most_moves(self.rules) <= if self.rules.splits() { 31 } else { 61 };
        let marks = (combiner == Combiner::Mex && !has_bits).then(|| {
            (self.read_frame(offset_of!(Frame, marks)), self.read_frame(offset_of!(Frame, stamp)))
        });
        let none = if combiner == Combiner::Lead { i64::MIN } else { 0 };
        let (shown, signs) = ([none; 2].map(|none| self.register(none)), self.register(0));
        let won = self.builder.create_block();
        self.registers = Some(Registers { combiner, shown, signs, marks, won, stuck });
    }

    /// Takes in a move that leaves `state`. Its `parts` are the OR of their states.
    pub fn combine(&mut self, rule: &'a Rule, state: Value, parts: Value) {
        let Registers { combiner, shown, signs, marks, won, stuck } = self.registers();
        let shown = shown[self.trace.moves % 2];
        if rule.splits {
            self.branch_if_negative(parts, stuck);
        } else if combiner != Combiner::Mex {
            self.update(signs, |builder, signs| builder.ins().bor(signs, state));
        }
        let one = self.number(1);
        match (combiner, marks) {
            (Combiner::Mex, Some(_)) => self.mark(state),
            (Combiner::Mex, None) => {
                let bit = self.builder.ins().ishl(one, state);
                self.update(self.registers().shown[0], |builder, bits| {
                    builder.ins().bor(bits, bit)
                });
            }
            (Combiner::Winner, _) => {
                let wins = self.builder.ins().icmp_imm_s(IntCC::Equal, state, LOSS);
                self.branch_if(wins, won);
            }
            (Combiner::WinningMoves, _) => {
                let wins = self.builder.ins().icmp_imm_s(IntCC::Equal, state, LOSS);
                let wins = self.builder.ins().uextend(I64, wins);
                self.update(shown, |builder, count| builder.ins().iadd(count, wins));
            }
            (Combiner::Remoteness, _) => {
                let rank = self.rank_of_remoteness(state);
                self.update(shown, |builder, best| builder.ins().umax(best, rank));
            }
            (Combiner::Lead, _) => {
                let (score, theirs) = (self.score(rule), self.lead_of(state));
                let lead = self.arith(Arith::Subtract, &score, &theirs);
                let lead = self.arith(Arith::Max, &lead, &Linear::constant(i64::MIN + 1));
                let lead = self.value(&lead);
                self.update(shown, |builder, best| builder.ins().smax(best, lead));
            }
        }
    }

    fn mark(&mut self, state: Value) {
        let (marks, stamp) = self.registers().marks.expect("the mex is taken in marks");
        let mark = self.builder.ins().iadd(marks, state);
        self.builder.ins().istore8(TRUSTED, stamp, mark, 0);
    }

    fn branch_if_negative(&mut self, value: Value, away: Block) {
        let is_negative = self.builder.ins().icmp_imm_s(IntCC::SignedLessThan, value, 0);
        self.branch_if(is_negative, away);
    }

    fn rank_of_remoteness(&mut self, mut state: Value) -> Value {
        if self.rules.play() == Play::Loopy {
            let is_draw = self.builder.ins().icmp_imm_s(IntCC::Equal, state, ENDLESS);
            let draw = self.number(RANK_OF_DRAW as i64);
            state = self.builder.ins().select(is_draw, draw, state);
        }
        let parity = self.builder.ins().band_imm_s(state, 1);
        let if_lost = match self.rules.play() {
            Play::Misere => self.builder.ins().iadd_imm_s(parity, -1),
            _ => self.builder.ins().ineg(parity),
        };
        self.builder.ins().bxor(state, if_lost)
    }

    fn lead_of(&mut self, state: Value) -> Linear {
        let (half, parity) =
            (self.builder.ins().sshr_imm_u(state, 1), self.builder.ins().band_imm_s(state, 1));
        let sign = self.builder.ins().ineg(parity);
        let (lead, most) =
            (self.builder.ins().bxor(half, sign), 1 << (8 * self.grid().cell_bytes - 2));
        self.symbol(lead, Interval::new(-most, most))
    }

    /// The state of the cell, once all its moves are combined.
    pub fn finish_combining(&mut self) -> Value {
        let Registers { combiner, shown, signs, marks, won, stuck } = self.registers();
        let ([first, second], signs) =
            (shown.map(|shown| self.builder.use_var(shown)), self.builder.use_var(signs));
        if combiner != Combiner::Mex {
            self.branch_if_negative(signs, stuck);
        }
        let at_end = self.number(if self.rules.play() == Play::Misere { WIN } else { LOSS });
        match combiner {
            Combiner::Mex if marks.is_some() => {
                let mex = self.call_with(runtime::take_mex, &Linear::constant(0));
                self.branch_if_negative(mex, stuck);
                mex
            }
            Combiner::Mex => {
                let unsolved = self.builder.ins().ushr_imm_u(first, 62);
                self.branch_if(unsolved, stuck);
                let absent = self.builder.ins().bnot(first);
                self.builder.ins().ctz(absent)
            }
            Combiner::Winner => {
                let mut state = self.builder.ins().band_imm_s(signs, DRAW);
                if self.rules.play() == Play::Misere {
                    state = self.builder.ins().select(signs, state, at_end);
                }
                let result = self.register(0);
                self.builder.def_var(result, state);
                let joined = self.builder.create_block();
                self.jump(joined);
                self.builder.switch_to_block(won);
                let win = self.number(WIN);
                self.builder.def_var(result, win);
                self.enter(joined);
                self.builder.use_var(result)
            }
            Combiner::WinningMoves => {
                let (count, loss) = (self.builder.ins().iadd(first, second), self.number(LOSS));
                let with_win = self.builder.ins().iadd_imm_s(count, 1);
                let without = self.builder.ins().select(signs, loss, at_end);
                self.builder.ins().select(count, with_win, without)
            }
            Combiner::Remoteness => {
                let rank = self.builder.ins().umax(first, second);
                let (opposite, endless) = (self.builder.ins().bnot(rank), self.number(ENDLESS));
                let option = self.builder.ins().umin(rank, opposite);
                let state = self.builder.ins().iadd_imm_s(option, 1);
                let is_draw =
                    self.builder.ins().icmp_imm_s(IntCC::Equal, rank, RANK_OF_DRAW as i64);
                self.builder.ins().select(is_draw, endless, state)
            }
            Combiner::Lead => {
                let best = self.builder.ins().smax(first, second);
                self.state_of_lead(best)
            }
        }
    }

    /// The state for the best lead, which is the least word if there is no move.
    fn state_of_lead(&mut self, best: Value) -> Value {
        let (lead, has_moves) = (self.register(0), self.builder.create_block());
        self.builder.def_var(lead, best);
        let moves = self.builder.ins().icmp_imm_s(IntCC::NotEqual, best, i64::MIN);
        self.leave_if(moves, has_moves);
        let last = self.scoped(|emitter| {
            let function = emitter.rules.checked().final_score.as_ref();
            let score =
                function.map_or(Linear::constant(0), |function| emitter.expr(&function.body));
            emitter.value(&score)
        });
        self.builder.def_var(lead, last);
        self.rejoin(has_moves);
        let lead = self.builder.use_var(lead);
        let (word, away) = (self.symbol(lead, Interval::WORD), self.exit(Exit::GaveUp));
        self.require_order(Order::Less, &word, &Linear::constant(LEAD_LIMIT), away);
        self.require_order(Order::Greater, &word, &Linear::constant(-LEAD_LIMIT), away);
        let (double, sign) =
            (self.builder.ins().ishl_imm_u(lead, 1), self.builder.ins().sshr_imm_u(lead, 63));
        self.builder.ins().bxor(double, sign)
    }

    /// How many turns of a loop can be combined at once, if each makes one move from these cells.
    /// The cells must lie side by side from turn to turn, or stay.
    pub fn lanes_for(&self, reads: &[Linear], variable: Slot) -> Option<i64> {
        let (registers, bytes) = (self.registers?, self.grid().cell_bytes);
        let pays = match registers.combiner {
            Combiner::Mex => registers.marks.is_some() && reads.len() > 1 && bytes <= 2,
            Combiner::Winner => bytes == 1,
            _ => false,
        };
        let is_in_line = |read: &Linear| {
            [0, bytes as u64].contains(&read.factor(variable).unsigned_abs())
                && read.terms().last().is_some_and(|term| term.0 <= variable)
                && read.constant > i64::MIN / 2
        };
        (pays && has_vectors() && reads.iter().all(is_in_line))
            .then_some((VECTOR_BYTES / bytes) as i64)
    }

    /// Combines those turns from `first` on, or goes to `singly` without any.
    pub fn combine_lanes(
        &mut self,
        reads: &[Linear],
        variable: Slot,
        first: &Linear,
        singly: Block,
    ) {
        let Registers { combiner, signs, stuck, .. } = self.registers();
        let bytes = self.grid().cell_bytes;
        let vectors: Vec<_> = reads
            .iter()
            .map(|read| (self.load_lanes(read, variable, first), read.factor(variable) < 0))
            .collect();
        let all = vectors
            .iter()
            .map(|vector| vector.0)
            .reduce(|all, next| self.builder.ins().bor(all, next));
        let all = all.expect("a move has a part");
        if combiner == Combiner::Winner {
            let win = self.builder.ins().iconst(I8, WIN);
            let wins = self.builder.ins().splat(I8X16, win);
            let differ = self.builder.ins().bxor(all, wins);
            let differs = self.builder.ins().vany_true(differ);
            self.branch_if(differs, singly);
            return self.update(signs, |builder, signs| builder.ins().bor_imm_s(signs, WIN));
        }
        let high_bits = self.builder.ins().vhigh_bits(I32, all);
        let unsolved =
            self.builder.ins().band_imm_u(high_bits, if bytes == 1 { 0xffff } else { 0xaaaa });
        self.branch_if(unsolved, stuck);
        let [rising, falling] = [false, true].map(|falls| {
            let alike = vectors.iter().filter(|vector| vector.1 == falls).map(|vector| vector.0);
            alike.reduce(|sum, next| self.builder.ins().bxor(sum, next))
        });
        let sum = match (rising, falling) {
            (Some(rising), Some(falling)) => {
                let places: Vec<_> =
                    (0..VECTOR_BYTES).map(|at| (at ^ (VECTOR_BYTES - bytes)) as u8).collect();
                let mask = self.builder.func.dfg.immediates.push(places.into());
                let reversed = self.builder.ins().shuffle(falling, falling, mask);
                self.builder.ins().bxor(rising, reversed)
            }
            _ => rising.or(falling).expect("a move has a part"),
        };
        // Stores are what limits this loop, so the values go through registers.
        let halves = self.builder.ins().bitcast(I64X2, LITTLE_ENDIAN, sum);
        for half in [0, 1] {
            let half = self.builder.ins().extractlane(halves, half);
            for shift in (0..64).step_by(8 * bytes) {
                let (rest, cell) = (self.builder.ins().ushr_imm_u(half, shift), self.cell_type());
                let value = self.builder.ins().ireduce(cell, rest);
                let value = self.builder.ins().uextend(I64, value);
                self.mark(value);
            }
        }
    }

    /// The cells of a vector of turns from `first` on, by rising address.
    fn load_lanes(&mut self, read: &Linear, variable: Slot, first: &Linear) -> Value {
        let mut address = read.substitute(variable, first).expect("the factor is small");
        if read.factor(variable) < 0 {
            address.constant -= (VECTOR_BYTES - self.grid().cell_bytes) as i64;
        }
        let (base, offset) = self.base_and_offset(&address);
        if read.factor(variable) != 0 {
            return self.builder.ins().load(I8X16, UNALIGNED, base, offset);
        }
        let cell = self.cell_type();
        let vector = cell.by(VECTOR_BYTES as u32 / cell.bytes()).expect("it has 16 bytes");
        let state = self.builder.ins().load(cell, UNALIGNED, base, offset);
        let copies = self.builder.ins().splat(vector, state);
        if vector == I8X16 {
            copies
        } else {
            self.builder.ins().bitcast(I8X16, LITTLE_ENDIAN, copies)
        }
    }
}
