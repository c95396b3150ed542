//! Comparisons and branches, and the facts that hold behind them.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::emitter::Emitter;
use crate::lang::Linear;
use crate::lang::ir::{Expr, Kind, Order};

impl<'a> Emitter<'a> {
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
        let constants = left.as_constant().zip(right.as_constant());
        if constants.is_some_and(|(left, right)| order.holds(left.cmp(&right))) {
            return;
        }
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
        if order == Order::Equal {
            self.facts.assume(1, left, 0, right);
            self.facts.assume(1, right, 0, left);
        }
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

    /// The truth of a condition, if constants decide it, as they may in a loop that is written out.
    pub fn decided(&self, condition: &Expr) -> Option<bool> {
        let constant = |slot| {
            let variable = self.variables.iter().rfind(|variable| variable.0 == slot)?;
            variable.1.as_constant().map(Linear::constant)
        };
        let value = |expr: &Expr| Linear::of(expr, &constant)?.as_constant();
        match &condition.kind {
            Kind::Compare(order, left, right) => {
                Some(order.holds(value(left)?.cmp(&value(right)?)))
            }
            _ => value(condition).map(|truth| truth != 0),
        }
    }

    pub fn choice(&mut self, condition: &'a Expr, then: &'a Expr, otherwise: &'a Expr) -> Linear {
        if let Some(truth) = self.decided(condition) {
            return self.expr(if truth { then } else { otherwise });
        }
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
