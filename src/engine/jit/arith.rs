//! Integer operations, checked only where the facts leave a fault possible.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value};
use itertools::Itertools;

use super::emitter::Emitter;
use super::facts::Interval;
use super::runtime::Exit;
use crate::lang::ir::Order;
use crate::lang::{Arith, Linear};

impl Emitter<'_> {
    /// Any operation but a power.
    pub fn arith(&mut self, op: Arith, left: &Linear, right: &Linear) -> Linear {
        let exact = match (op, left.as_constant(), right.as_constant()) {
            (_, Some(left), Some(right)) => op.apply(left, right).map(Linear::constant),
            (Arith::Add, ..) => left.plus(1, right),
            (Arith::Subtract, ..) => left.plus(-1, right),
            (Arith::Multiply, Some(factor), _) => right.times(factor),
            (Arith::Multiply, _, Some(factor)) => left.times(factor),
            (Arith::Divide, _, Some(1)) => Some(left.clone()),
            (Arith::Min | Arith::Max, ..) => [(left, right), (right, left)]
                .into_iter()
                .find(|(small, big)| self.facts.proves(small, 0, big))
                .map(|(small, big)| if op == Arith::Min { small } else { big }.clone()),
            _ => None,
        };
        if let Some(form) = exact.filter(|form| self.facts.span(form).is_within(Interval::WORD)) {
            return form;
        }
        match op {
            Arith::Add | Arith::Subtract | Arith::Multiply => self.checked(op, left, right),
            Arith::Divide | Arith::Remainder => self.divided(op, left, right),
            Arith::ShiftLeft | Arith::ShiftRight => self.shifted(op, left, right),
            Arith::And | Arith::Or | Arith::Xor => self.bitwise(op, left, right),
            Arith::Min | Arith::Max => self.extreme(op, left, right),
            Arith::Power => unreachable!("a power is called back"),
        }
    }

    fn operand(&mut self, word: &Linear) -> (Value, Interval) {
        (self.value(word), self.facts.span(word).clipped())
    }

    fn checked(&mut self, op: Arith, left: &Linear, right: &Linear) -> Linear {
        let ((x, first), (y, second)) = (self.operand(left), self.operand(right));
        let corners =
            [first.low, first.high].into_iter().cartesian_product([second.low, second.high]);
        let results = corners.map(|(x, y)| match op {
            Arith::Add => x + y,
            Arith::Subtract => x - y,
            _ => x * y,
        });
        let (low, high) = results.minmax().into_option().expect("there are four corners");
        let (span, ins) = (Interval::new(low, high), self.builder.ins());
        let value = match op {
            Arith::Add if span.is_within(Interval::WORD) => ins.iadd(x, y),
            Arith::Subtract if span.is_within(Interval::WORD) => ins.isub(x, y),
            _ if span.is_within(Interval::WORD) => ins.imul(x, y),
            _ => {
                let (value, overflows) = match op {
                    Arith::Add => ins.sadd_overflow(x, y),
                    Arith::Subtract => ins.ssub_overflow(x, y),
                    _ => ins.smul_overflow(x, y),
                };
                self.leave_if(overflows, self.exit(Exit::GaveUp));
                value
            }
        };
        self.symbol(value, span)
    }

    fn divided(&mut self, op: Arith, left: &Linear, right: &Linear) -> Linear {
        let (x, dividend) = self.operand(left);
        // A negative divisor is rare enough to be left to the interpreter.
        self.require_order(Order::Greater, right, &Linear::constant(0), self.exit(Exit::GaveUp));
        let (y, divisor) = self.operand(right);
        let quotient = match right.as_constant() {
            Some(divisor @ 1..) if divisor.count_ones() == 1 => {
                self.builder.ins().sshr_imm_u(x, i64::from(divisor.ilog2()))
            }
            _ if dividend.low >= 0 => self.builder.ins().udiv(x, y),
            _ => {
                // For a negative x, the quotient is the complement of that of its complement.
                let sign = self.builder.ins().sshr_imm_u(x, 63);
                let natural = self.builder.ins().bxor(x, sign);
                let quotient = self.builder.ins().udiv(natural, y);
                self.builder.ins().bxor(quotient, sign)
            }
        };
        if op == Arith::Remainder {
            let rest = match right.as_constant() {
                Some(divisor @ 1..) if divisor.count_ones() == 1 => {
                    self.builder.ins().band_imm_s(x, divisor - 1)
                }
                _ => {
                    let whole = self.builder.ins().imul(quotient, y);
                    self.builder.ins().isub(x, whole)
                }
            };
            let rest = self.symbol(rest, Interval::new(0, divisor.high - 1));
            self.facts.assume(1, &rest, 1, right);
            return rest;
        }
        let quotient =
            self.symbol(quotient, Interval::new(dividend.low.min(0), dividend.high.max(0)));
        if let Some(divisor @ 1..) = right.as_constant() {
            self.facts.assume(divisor, &quotient, 0, left);
            if let Some(whole) = quotient.times(divisor) {
                self.facts.assume(1, left, 1 - divisor, &whole);
            }
        } else if dividend.low >= 0 {
            self.facts.assume(1, &quotient, 0, left);
        }
        quotient
    }

    fn shifted(&mut self, op: Arith, left: &Linear, right: &Linear) -> Linear {
        if let Some(bits @ 0..=62) = right.as_constant() {
            let op = if op == Arith::ShiftLeft { Arith::Multiply } else { Arith::Divide };
            return self.arith(op, left, &Linear::constant(1 << bits));
        }
        let away = self.exit(Exit::GaveUp);
        self.require_order(Order::AtLeast, right, &Linear::constant(0), away);
        let bits = self.arith(Arith::Min, right, &Linear::constant(63));
        let ((x, span), y) = (self.operand(left), self.value(&bits));
        if op == Arith::ShiftRight {
            let value = self.builder.ins().sshr(x, y);
            return self.symbol(value, Interval::new(span.low.min(0), span.high.max(0)));
        }
        self.require_order(Order::AtMost, right, &Linear::constant(63), away);
        let value = self.builder.ins().ishl(x, y);
        let back = self.builder.ins().sshr(value, y);
        let overflows = self.builder.ins().icmp(IntCC::NotEqual, back, x);
        self.leave_if(overflows, away);
        self.symbol(value, Interval::WORD)
    }

    fn bitwise(&mut self, op: Arith, left: &Linear, right: &Linear) -> Linear {
        let ((x, first), (y, second)) = (self.operand(left), self.operand(right));
        let value = match op {
            Arith::And => self.builder.ins().band(x, y),
            Arith::Or => self.builder.ins().bor(x, y),
            _ => self.builder.ins().bxor(x, y),
        };
        let naturals =
            [first, second].into_iter().filter(|span| span.low >= 0).map(|span| span.high.max(0));
        let high = match op {
            Arith::And => naturals.min(),
            _ => naturals
                .collect_tuple()
                .map(|(x, y)| (x.max(y) as u128 + 1).next_power_of_two() as i128 - 1),
        };
        let result = self.symbol(value, high.map_or(Interval::WORD, |high| Interval::new(0, high)));
        for (operand, span) in [(left, first), (right, second)] {
            if op == Arith::And && span.low >= 0 {
                self.facts.assume(1, &result, 0, operand);
            }
        }
        result
    }

    /// The number of a mask's ones, or else the lowest of them.
    pub fn bits_of(&mut self, mask: &Linear, counts: bool) -> Linear {
        self.require_order(Order::AtLeast, mask, &Linear::constant(0), self.exit(Exit::GaveUp));
        let (x, span) = self.operand(mask);
        let (value, high) = if counts {
            (self.builder.ins().popcnt(x), 63)
        } else {
            let opposite = self.builder.ins().ineg(x);
            (self.builder.ins().band(x, opposite), span.high.max(0))
        };
        self.symbol(value, Interval::new(0, high))
    }

    fn extreme(&mut self, op: Arith, left: &Linear, right: &Linear) -> Linear {
        self.trace.gaps.extend(left.plus(-1, right));
        let ((x, first), (y, second)) = (self.operand(left), self.operand(right));
        let (value, pick): (_, fn(i128, i128) -> i128) = match op {
            Arith::Min => (self.builder.ins().smin(x, y), i128::min),
            _ => (self.builder.ins().smax(x, y), i128::max),
        };
        let extreme = self.symbol(
            value,
            Interval::new(pick(first.low, second.low), pick(first.high, second.high)),
        );
        for operand in [left, right] {
            let (small, big) =
                if op == Arith::Min { (&extreme, operand) } else { (operand, &extreme) };
            self.facts.assume(1, small, 0, big);
        }
        extreme
    }
}
