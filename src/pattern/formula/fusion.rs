//! Rewriting the operations on lists into those that a person would choose.

use super::Expr::{self, Apply, Bool, Int, Item, Other, Place};
use super::Op::{self, *};

pub(super) fn fused(op: Op, args: &[Expr]) -> Option<Expr> {
    let ignores_order = matches!(
        op,
        Sum | XorAll | GcdAll | Product | Largest | Smallest | Len | Count | Mex | Counts | Sorted
    ) || matches!(op, Balanced | Carryless);
    if let Some(plain) = args.first().filter(|_| ignores_order).and_then(in_given_order) {
        return Some(Apply(op, [plain].into_iter().chain(args[1..].iter().cloned()).collect()));
    }
    let (Apply(inner, of), more) = args.split_first()? else { return None };
    Some(match (op, *inner, &of[..], more) {
        (Reversed, Reversed, [list], _) => list.clone(),
        (Len, Map, [list, _], _) => Len.of(list),
        (Len, Degrees | Distances | SubtreeSizes | Heights, [graph, ..], _) => Order.of(graph),
        (Len, EachRow, [grid, _], _) => Height.of(grid),
        (Index, Reversed, [list], [Int(0)]) => Last.of(list),
        (Last, Reversed, [list], _) => Index.of2(list, 0),
        (Index, Sorted, [list], [Int(0)]) => Smallest.of(list),
        (Index | Last, Map, [list, body], _) if is_read_once(body) => {
            body.with_item(&Apply(op, [list].into_iter().chain(more).cloned().collect()))
        }
        (Map, Map | EachCell, [list, first], [second])
            if reads(second) <= 1 && (*inner == Map || !second.uses(&Place)) =>
        {
            inner.of2(list, second.with_item(first))
        }
        (Zip, Map, [list, first], [twin, body, test])
            if *twin == args[0] && !body.uses(&Other) && !test.uses(&Other) =>
        {
            list.kept(body.with_item(first), test.with_item(first))
        }
        (Map, Zip, [one, two, first, test], [second]) if is_read_once(second) => {
            Apply(Zip, [one.clone(), two.clone(), second.with_item(first), test.clone()].into())
        }
        (Sum, Map, [list, body], _)
            if let Some(Apply(Eq, sides)) = body.as_flag()
                && let [Item, wanted @ (Int(_) | Expr::Letter(_))] = &sides[..] =>
        {
            Count.of2(list, wanted)
        }
        // A factor of 0 or 1 leaves items out.
        (Sum | XorAll, Map, [list, Apply(Mul, sides)], _) => {
            let flag = sides.iter().position(|side| side.as_flag().is_some())?;
            op.of(list.kept(&sides[1 - flag], sides[flag].as_flag()?))
        }
        (Len, Zip, [one, two, _, test], _) if one == two && !test.uses(&Other) => {
            Sum.of(Map.of2(one, test.clone().choose(1, 0)))
        }
        _ => return None,
    })
}

fn reads(body: &Expr) -> usize {
    usize::from(*body == Item) + body.children().iter().map(reads).sum::<usize>()
}

fn is_read_once(body: &Expr) -> bool {
    reads(body) == 1 && !body.uses(&Place)
}

/// The same items without a step that only moves them about.
fn in_given_order(list: &Expr) -> Option<Expr> {
    let Apply(op, args) = list else { return None };
    let minds_places = args[1..].iter().any(|body| body.uses(&Place) || body.uses(&Other));
    match (op, &args[..]) {
        (Sorted | Reversed, [inner]) => Some(inner.clone()),
        (AfterZero | Distinct | PairXors, [inner]) => Some(op.of(in_given_order(inner)?)),
        (Map, [inner, body]) if !minds_places => Some(Map.of2(in_given_order(inner)?, body)),
        (Zip, [one, two, body, test]) if one == two && !minds_places => {
            Some(in_given_order(one)?.kept(body, test))
        }
        _ => None,
    }
}

impl Expr {
    /// `body` for each item of this list that passes `test`.
    pub fn kept(&self, body: impl Into<Expr>, test: impl Into<Expr>) -> Self {
        Apply(Zip, [self.clone(), self.clone(), body.into(), test.into()].into())
    }

    /// `body` for each item of this list beside the [`Other`] at its place in another.
    pub fn beside(&self, other: impl Into<Expr>, body: impl Into<Expr>) -> Self {
        Apply(Zip, [self.clone(), other.into(), body.into(), Bool(true)].into())
    }

    /// The items of this list at `start`, `start + step` and so on.
    pub fn every(&self, start: impl Into<Expr>, step: impl Into<Expr>) -> Self {
        Apply(Every, [self.clone(), start.into(), step.into()].into())
    }

    /// The condition, if this is 1 where it holds and 0 elsewhere.
    pub fn as_flag(&self) -> Option<&Expr> {
        match self.as_choice()? {
            (test, Int(1), Int(0)) => Some(test),
            _ => None,
        }
    }
}
