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
    // What a loop reads, a letter and a vertex are no numbers to stand alone.
    let is_cuttable = matches!(formula, Expr::Apply(op, _) if op.signature().0[0] != Ty::List)
        && is_number(formula);
    let is_comparison = matches!(formula, Expr::Apply(Op::Eq | Op::Ne | Op::Lt, _));
    let may_be_letter = |child: &Expr| {
        matches!(
            child,
            Expr::Item | Expr::Other | Expr::Letter(_) | Expr::Apply(Op::Index | Op::Last, _)
        )
    };
    let stands_alone = |child: &&Expr| is_number(child) && !(is_comparison && may_be_letter(child));
    let mut all: Vec<Expr> =
        children.iter().filter(|_| is_cuttable).filter(stands_alone).cloned().collect();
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
