//! Cutting out the parts of a formula that make no difference.

use crate::pattern::formula::{Expr, Op, Ty};

/// Formulas that are one step plainer: with a node replaced by one of its operands, or with two
/// heaps in place of the smaller and the larger of them.
pub(super) fn plainer(formula: &Expr) -> Vec<Expr> {
    [unsorted(formula)].into_iter().chain(cuts(formula)).collect()
}

pub(in crate::pattern) fn unsorted(formula: &Expr) -> Expr {
    formula.replaced(&mut |node| match (node, node.children()) {
        (Expr::Apply(Op::Min, _), [one @ Expr::Axis(_), Expr::Axis(_)])
        | (Expr::Apply(Op::Max, _), [Expr::Axis(_), one @ Expr::Axis(_)]) => Some(one.clone()),
        _ => None,
    })
}

fn cuts(formula: &Expr) -> Vec<Expr> {
    let is_number = |expr: &Expr| expr.ty(Ty::Int) != Ty::List;
    let children = formula.children();
    let is_cuttable = matches!(formula, Expr::Apply(..)) && is_number(formula);
    let mut all: Vec<Expr> =
        children.iter().filter(|child| is_cuttable && is_number(child)).cloned().collect();
    for (place, child) in children.iter().enumerate().filter(|_| !matches!(formula, Expr::Own(_))) {
        all.extend(cuts(child).into_iter().map(|cut| {
            let mut places = 0..;
            formula.map_children(|child| {
                if places.next() == Some(place) { cut.clone() } else { child.clone() }
            })
        }));
    }
    all
}
