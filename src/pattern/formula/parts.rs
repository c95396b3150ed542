//! The parts that a formula repeats, which read better under a name.

use super::{Expr, Op, Ty};

/// A part is named if its uses, each counted with one node more, add up to this size.
const LEAST_TOTAL: usize = 12;

impl Expr {
    /// Its largest part that is worth a name, outside those that are `named`.
    ///
    /// Code computes a named part first. So with `is_eager` the part is one that is evaluated in
    /// any case, or that is defined everywhere.
    pub fn repeated_part(&self, named: &[Expr], is_eager: bool) -> Option<&Expr> {
        let mut uses = Vec::new();
        self.collect_uses(named, true, &mut uses);
        let is_worth_a_name = |part: &Expr| {
            let times = uses.iter().filter(|other| other.part == part).count();
            times > 1
                && times * (part.size() + 1) >= LEAST_TOTAL
                && part.ty(Ty::Int) == Ty::Int
                && !part.is_recursive()
                && ![Self::Item, Self::Place, Self::Other, Self::Group]
                    .iter()
                    .any(|own| part.uses(own))
        };
        let safe = uses.iter().filter(|own| !is_eager || own.is_certain || own.part.is_total());
        let parts = safe.map(|own| own.part).filter(|part| is_worth_a_name(part));
        parts.rev().max_by_key(|part| part.size())
    }

    fn collect_uses<'a>(&'a self, named: &[Expr], is_certain: bool, uses: &mut Vec<Use<'a>>) {
        if self.children().is_empty() || named.contains(self) {
            return;
        }
        uses.push(Use { part: self, is_certain });
        let is_lazy = matches!(self, Self::Apply(op, _)
            if matches!(op, Op::If | Op::And | Op::Or) || op.first_body().is_some());
        for (place, child) in self.children().iter().enumerate() {
            child.collect_uses(named, is_certain && (place == 0 || !is_lazy), uses);
        }
    }

    fn is_total(&self) -> bool {
        use Op::*;
        !self.has(&|node| match node {
            Self::Apply(Div | Mod, sides) => !matches!(sides[1], Self::Int(1..)),
            Self::Apply(op, _) => !matches!(op, Add | Sub | Mul | Xor | Min | Max | Abs),
            _ => false,
        })
    }
}

struct Use<'a> {
    part: &'a Expr,
    /// Whether no condition guards it.
    is_certain: bool,
}
