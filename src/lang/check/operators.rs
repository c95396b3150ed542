//! Checking operators and comparisons.

use super::{Checker, as_integer, common_type, mismatch, within};
use crate::error::Result;
use crate::host::with_stack;
use crate::lang::ir::{Expr, Kind, Order, Segment};
use crate::lang::syntax::{BinaryOp, Comparison, Form, Place, Syntax, UnaryOp};
use crate::lang::{Arith, Type, operators};

/// A comparison with a written tuple or list up to this long is made item by item.
const MOST_UNROLLED: usize = 8;

impl Checker<'_> {
    pub(super) fn unary(&mut self, op: UnaryOp, operand: &Syntax, place: &Place) -> Result<Expr> {
        let (op, left) = match op {
            UnaryOp::Not => return Ok(self.condition(operand)?.negated(place)),
            UnaryOp::Negate => (Arith::Subtract, 0),
            UnaryOp::Invert => (Arith::Xor, -1),
        };
        Ok(Expr::arith(op, Expr::int(left, place), self.integer(operand)?, place))
    }

    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        left: &Syntax,
        right: &Syntax,
        place: &Place,
    ) -> Result<Expr> {
        if matches!(op, BinaryOp::Multiply | BinaryOp::Power)
            && let Some(fraction) = [left, right].into_iter().find(|side| is_fraction(side))
        {
            return Err(fraction.ambiguous(
                "`/` rounds down, but a fraction may be meant",
                "divide last, as in `2 * n / 3`, or use `isqrt(n)`; to round here, write `//`",
            ));
        }
        let op = match op {
            BinaryOp::And => return Ok(self.condition(left)?.and(self.condition(right)?, place)),
            BinaryOp::Or => return Ok(self.condition(left)?.or(self.condition(right)?, place)),
            BinaryOp::Add => Arith::Add,
            BinaryOp::Subtract => Arith::Subtract,
            BinaryOp::Multiply => Arith::Multiply,
            BinaryOp::Divide | BinaryOp::FloorDivide => Arith::Divide,
            BinaryOp::Remainder => Arith::Remainder,
            BinaryOp::Power => Arith::Power,
            BinaryOp::BitAnd => Arith::And,
            BinaryOp::BitOr => Arith::Or,
            BinaryOp::BitXor => Arith::Xor,
            BinaryOp::ShiftLeft => Arith::ShiftLeft,
            BinaryOp::ShiftRight => Arith::ShiftRight,
        };
        arithmetic(op, self.expr(left)?, self.expr(right)?, place)
    }

    /// One side of a comparison. In `k > 1 & is_prime(k)` the `&` would take the 1 for a mask.
    pub(super) fn comparand(&mut self, syntax: &Syntax) -> Result<Expr> {
        let (op, left, right) = match syntax.unbracketed() {
            Some((BinaryOp::BitAnd, left, right)) => (Arith::And, left, right),
            Some((BinaryOp::BitOr, left, right)) => (Arith::Or, left, right),
            _ => return self.expr(syntax),
        };
        let (left, right) = with_stack(|| (self.comparand(left), self.comparand(right)));
        let (left, right) = (left?, right?);
        if is_mixed(&left, &right) {
            return Err(syntax.ambiguous_junction());
        }
        arithmetic(op, left, right, &syntax.place)
    }

    pub(super) fn chain(
        &mut self,
        left: Expr,
        links: &[(Comparison, Syntax)],
        is_long: bool,
        place: &Place,
    ) -> Result<Expr> {
        let ((comparison, written), rest) = links.split_first().expect("a chain has a link");
        let right = self.comparand(written)?;
        if is_long && is_mixed(&left, &right) {
            return Err((place.error("this is ambiguous: it is one chain, like `a < b < c`"))
                .with_note(
                    "put a comparison in brackets, as in `losing == (n == 0)`, or use `and`",
                ));
        }
        if rest.is_empty() {
            return self.comparison(*comparison, left, right, written, place);
        }
        let mut lets = Vec::new();
        let left = if right.is_atom() { left } else { self.hold(left, &mut lets) };
        let right = self.hold(right, &mut lets);
        let first = self.comparison(*comparison, left, right.clone(), written, place)?;
        Ok(within(lets, first.and(self.chain(right, rest, is_long, place)?, place)))
    }

    fn comparison(
        &mut self,
        comparison: Comparison,
        left: Expr,
        right: Expr,
        written: &Syntax,
        place: &Place,
    ) -> Result<Expr> {
        let order = match comparison {
            Comparison::In => return self.membership(left, right, written, place),
            Comparison::NotIn => {
                return Ok(self.membership(left, right, written, place)?.negated(place));
            }
            Comparison::Equal => Order::Equal,
            Comparison::NotEqual => Order::NotEqual,
            Comparison::Less => Order::Less,
            Comparison::AtMost => Order::AtMost,
            Comparison::Greater => Order::Greater,
            Comparison::AtLeast => Order::AtLeast,
        };
        self.order(order, left, right, place)
    }

    fn order(&mut self, order: Order, left: Expr, right: Expr, place: &Place) -> Result<Expr> {
        let ty = common_type(&left.ty, &right, "the other side")?;
        let is_short_tuple = |expr: &Expr| match &expr.kind {
            Kind::Tuple(items) => (1..=MOST_UNROLLED).contains(&items.len()),
            _ => false,
        };
        if !(ty.is_flat() && (is_short_tuple(&left) || is_short_tuple(&right))) {
            return Ok(Expr::compare(order, Expr { ty, ..left }, right, place));
        }
        let Type::Tuple(types) = &ty else { unreachable!("one side is a tuple") };
        let mut lets = Vec::new();
        let [lefts, rights] = [left, right].map(|side| {
            let items = self.tuple_items(side, types, &mut lets);
            items.into_iter().map(|item| self.hold(item, &mut lets)).collect::<Vec<_>>()
        });
        let compare = |order, (left, right): (Expr, Expr)| Expr::compare(order, left, right, place);
        let mut pairs = lefts.into_iter().zip(rights).rev();
        let last = compare(order, pairs.next().expect("the tuple is not empty"));
        let whole = pairs.fold(last, |later, pair| match order {
            Order::Equal => compare(order, pair).and(later, place),
            Order::NotEqual => compare(order, pair).or(later, place),
            _ => {
                let tied = compare(Order::Equal, pair.clone());
                Expr::choice(tied, later, compare(order, pair), Type::Bool, place)
            }
        });
        Ok(within(lets, whole))
    }

    fn membership(
        &mut self,
        item: Expr,
        list: Expr,
        written: &Syntax,
        place: &Place,
    ) -> Result<Expr> {
        let mut lets = Vec::new();
        if let (Form::Range { .. }, Some(range)) = (&written.form, list.as_range()) {
            let [item, start, end] = [as_integer(item)?, range.start.clone(), range.end.clone()]
                .map(|part| self.hold(part, &mut lets));
            let above = Expr::compare(Order::AtMost, start, item.clone(), place);
            let order = if range.inclusive { Order::AtMost } else { Order::Less };
            return Ok(within(lets, above.and(Expr::compare(order, item, end, place), place)));
        }
        if list.ty == Type::Text {
            if !item.ty.fits(&Type::Text) {
                return Err(mismatch("only a text can be in a text", &item));
            }
            return Ok(Expr::native(
                "in",
                operators::has_substring,
                vec![item, list],
                Type::Bool,
                place,
            ));
        }
        let ty = common_type(&super::lists::item_type(&list)?, &item, "each item of the list")?;
        let list = self.fold_if_closed(list, written);
        if let (true, Kind::Constant(run)) = (ty.is_scalar(), &list.kind)
            && let choices @ 1..=MOST_UNROLLED = crate::lang::len_of(*run)
        {
            let item = self.hold(item, &mut lets);
            let tests = (self.space.arena.items(*run)[..choices].iter()).map(|&choice| {
                Expr::compare(Order::Equal, item.clone(), Expr::int(choice, place), place)
            });
            return Ok(within(
                lets,
                tests.reduce(|any, test| any.or(test, place)).expect("one at least"),
            ));
        }
        let args = vec![Expr { ty, ..item }, list];
        Ok(Expr::native("in", operators::contains, args, Type::Bool, place))
    }
}

/// Whether it is like `2/3`.
fn is_fraction(syntax: &Syntax) -> bool {
    let Form::Binary(BinaryOp::Divide, above, below) = &syntax.form else { return false };
    matches!((&above.form, &below.form), (Form::Int(above), Form::Int(below @ 1..)) if above % below != 0)
}

fn is_mixed(left: &Expr, right: &Expr) -> bool {
    matches!((&left.ty, &right.ty), (Type::Bool, Type::Int) | (Type::Int, Type::Bool))
}

fn arithmetic(op: Arith, left: Expr, right: Expr, place: &Place) -> Result<Expr> {
    let is_sequence = |expr: &Expr| matches!(expr.ty, Type::List(_) | Type::Text);
    let ty = match (op, &left.ty, &right.ty) {
        (Arith::Add, ..) if is_sequence(&left) || is_sequence(&right) => {
            return concatenation(left, right, place);
        }
        (Arith::Subtract, Type::List(_), _) => {
            return Err(place.error("`-` does not apply to a list").with_note(
                "drop a place with `remove(xs, i)`, or an item with `[y for y in xs if y != x]`",
            ));
        }
        (Arith::Multiply, ..) if is_sequence(&left) => return repetition(left, right, place),
        (Arith::Multiply, ..) if is_sequence(&right) => return repetition(right, left, place),
        // What a recursive call gives is not known yet, and may be a list.
        (Arith::Add, Type::Never, Type::Never)
        | (Arith::Multiply, Type::Never, _)
        | (Arith::Multiply, _, Type::Never) => Type::Never,
        (
            Arith::And | Arith::Or | Arith::Xor,
            Type::Bool | Type::Never,
            Type::Bool | Type::Never,
        ) => left.ty.join(&right.ty).unwrap_or(Type::Bool),
        _ => Type::Int,
    };
    Ok(Expr { ty, ..Expr::arith(op, as_integer(left)?, as_integer(right)?, place) })
}

fn concatenation(left: Expr, right: Expr, place: &Place) -> Result<Expr> {
    let ty = common_type(&left.ty, &right, "the other side of the `+`").map_err(|error| {
        let one_item = left.ty.is_scalar() || right.ty.is_scalar();
        error.with_notes(one_item.then(|| "to add an item to a list, write `xs + [x]`".to_owned()))
    })?;
    let mut segments = left.into_segments();
    segments.extend(right.into_segments());
    Ok(Expr::new(Kind::List(segments), ty, place))
}

fn repetition(list: Expr, count: Expr, place: &Place) -> Result<Expr> {
    let ty = list.ty.clone();
    let segment = Segment::Repeat(as_integer(count)?, list.into_segments());
    Ok(Expr::new(Kind::List(vec![segment]), ty, place))
}
