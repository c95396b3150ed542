//! Checked expressions: the one form that the interpreter, the compiler and the plugins read.

use std::cmp::Ordering;

use super::builtins::Implementation;
use super::syntax::Place;
use super::{Arena, Arith, Linear, Type, Word, len_of};
use crate::error::Result;

/// A variable: its place among the words of a call.
pub(crate) type Slot = usize;

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub kind: Kind,
    pub ty: Type,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    /// An integer, a bool, or a handle into [`Program::constants`].
    Constant(Word),
    Variable(Slot),
    Arith(Arith, Box<Expr>, Box<Expr>),
    Compare(Order, Box<Expr>, Box<Expr>),
    /// A condition and two branches. `and`, `or` and chains are made of these.
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    /// Sets a variable to the first expression, and gives the second.
    Let(Slot, Box<Expr>, Box<Expr>),
    Tuple(Vec<Expr>),
    /// A list or a text, from its parts in order.
    List(Vec<Segment>),
    /// Combines the item of each turn of the clauses, with no list built.
    Fold(Fold, Vec<Clause>, Box<Expr>),
    Len(Box<Expr>),
    /// An item of a list or tuple, or a one-letter text. An index `from_end` is negative.
    Index {
        list: Box<Expr>,
        index: Box<Expr>,
        from_end: bool,
    },
    /// A list, a start and an end, which are clipped to it.
    Slice(Box<Expr>, Box<Expr>, Box<Expr>),
    /// A call of one of [`Program::functions`].
    Call(usize, Vec<Expr>),
    Native(Native, Vec<Expr>),
    /// A question for whoever runs the program, such as a claim's `sg(n)`.
    Ask(usize, Vec<Expr>),
}

/// A function written in Rust.
#[derive(Clone, Debug)]
pub(crate) struct Native {
    pub name: &'static str,
    pub run: Implementation,
    /// The types of the arguments of this call.
    pub types: Vec<Type>,
}

impl Native {
    /// Runs it. Counted work pays by the size of the arguments and of the result, of type `gives`.
    #[inline]
    pub fn call(&self, arena: &mut Arena, args: &[Word], gives: &Type) -> Result<Word> {
        let result = (self.run)(arena, args, &self.types)?;
        if arena.budget().is_counting() {
            let price = |(&word, ty): (&Word, &Type)| match ty {
                Type::Graph => 50 * len_of(word) as u64,
                _ if ty.is_scalar() => 5,
                _ if ty.is_flat() => 10 + 2 * len_of(word) as u64,
                _ => 10 + 20 * len_of(word) as u64,
            };
            let words = args.iter().zip(&self.types).chain([(&result, gives)]);
            arena.budget().spend(words.map(price).sum())?;
        }
        Ok(result)
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Segment {
    /// The item for each turn of the clauses: with no clauses, just once.
    Each(Vec<Clause>, Expr),
    /// The items of a list.
    Spread(Expr),
    /// A count, and the items that are repeated so many times.
    Repeat(Expr, Vec<Segment>),
}

/// One level of a nest of loops.
#[derive(Clone, Debug)]
pub(crate) enum Clause {
    Range(RangeLoop),
    /// Sets a variable to each item of a list, or to each letter of a text.
    Items(Slot, Expr),
    Let(Slot, Expr),
    If(Expr),
}

#[derive(Clone, Debug)]
pub(crate) struct RangeLoop {
    pub slot: Slot,
    pub start: Expr,
    pub end: Expr,
    pub inclusive: bool,
    /// Only the turns on which each of these is at least zero are taken. Each has a term in
    /// the loop's variable, and its other variables are set before the loop.
    pub limits: Vec<Linear>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Order {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Fold {
    Sum,
    Product,
    Xor,
    Min,
    Max,
    Any,
    All,
}

/// An expression with variables of its own. Its arguments are the first of them.
#[derive(Clone, Debug)]
pub(crate) struct Function {
    pub slots: usize,
    pub body: Expr,
}

/// What the expressions that were checked together share.
#[derive(Debug, Default)]
pub(crate) struct Program {
    pub functions: Vec<Function>,
    /// The words at the bottom of the arena.
    pub constants: Vec<Word>,
}

impl Program {
    /// The words of a constant list, tuple or text.
    pub fn constant_items(&self, expr: &Expr) -> Option<&[Word]> {
        match expr.kind {
            Kind::Constant(run) if !expr.ty.is_scalar() => self.words_of(run),
            _ => None,
        }
    }

    /// The words behind a constant's handle.
    pub fn words_of(&self, run: Word) -> Option<&[Word]> {
        self.constants.get(super::offset_of(run)..)?.get(..super::len_of(run))
    }
}

impl Order {
    #[inline]
    pub fn holds(self, ordering: Ordering) -> bool {
        match self {
            Self::Equal => ordering.is_eq(),
            Self::NotEqual => ordering.is_ne(),
            Self::Less => ordering.is_lt(),
            Self::AtMost => ordering.is_le(),
            Self::Greater => ordering.is_gt(),
            Self::AtLeast => ordering.is_ge(),
        }
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::AtLeast,
            Self::AtMost => Self::Greater,
            Self::Greater => Self::AtMost,
            Self::AtLeast => Self::Less,
        }
    }
}

impl Fold {
    /// The result before any item, and the operation that takes one in.
    pub fn start_and_step(self) -> (Word, Arith) {
        match self {
            Self::Sum => (0, Arith::Add),
            Self::Product => (1, Arith::Multiply),
            Self::Xor => (0, Arith::Xor),
            Self::Min => (Word::MAX, Arith::Min),
            Self::Max => (Word::MIN, Arith::Max),
            Self::Any => (0, Arith::Or),
            Self::All => (1, Arith::And),
        }
    }

    /// Whether it is an error to have no item.
    pub fn needs_an_item(self) -> bool {
        matches!(self, Self::Min | Self::Max)
    }

    /// Whether the first item that changes the result settles it.
    pub fn stops_early(self) -> bool {
        matches!(self, Self::Any | Self::All)
    }
}

impl Expr {
    pub fn new(kind: Kind, ty: Type, place: &Place) -> Self {
        Self { kind, ty, place: place.clone() }
    }

    pub fn int(number: i64, place: &Place) -> Self {
        Self::new(Kind::Constant(number), Type::Int, place)
    }

    pub fn truth(truth: bool, place: &Place) -> Self {
        Self::new(Kind::Constant(truth.into()), Type::Bool, place)
    }

    pub fn native(
        name: &'static str,
        run: Implementation,
        args: Vec<Expr>,
        ty: Type,
        place: &Place,
    ) -> Self {
        let types = args.iter().map(|arg| arg.ty.clone()).collect();
        Self::new(Kind::Native(Native { name, run, types }, args), ty, place)
    }

    /// An operation on integers, done at once if they are constants and it cannot fail.
    pub fn arith(op: Arith, left: Expr, right: Expr, place: &Place) -> Self {
        let known = left.as_constant().zip(right.as_constant());
        match known.and_then(|(left, right)| op.apply(left, right)) {
            Some(number) => Self::int(number, place),
            None => Self::new(Kind::Arith(op, left.into(), right.into()), Type::Int, place),
        }
    }

    pub fn compare(order: Order, left: Expr, right: Expr, place: &Place) -> Self {
        match left.as_constant().zip(right.as_constant()) {
            Some((left, right)) => Self::truth(order.holds(left.cmp(&right)), place),
            None => Self::new(Kind::Compare(order, left.into(), right.into()), Type::Bool, place),
        }
    }

    pub fn choice(condition: Expr, then: Expr, otherwise: Expr, ty: Type, place: &Place) -> Self {
        match condition.as_constant() {
            Some(0) => Self { ty, ..otherwise },
            Some(_) => Self { ty, ..then },
            None => Self::new(Kind::If(condition.into(), then.into(), otherwise.into()), ty, place),
        }
    }

    pub fn and(self, other: Expr, place: &Place) -> Self {
        Self::choice(self, other, Self::truth(false, place), Type::Bool, place)
    }

    pub fn or(self, other: Expr, place: &Place) -> Self {
        Self::choice(self, Self::truth(true, place), other, Type::Bool, place)
    }

    pub fn negated(self, place: &Place) -> Self {
        match self.kind {
            Kind::Compare(order, left, right) => {
                Self::compare(order.negated(), *left, *right, place)
            }
            _ => Self::compare(Order::Equal, self, Self::truth(false, place), place),
        }
    }

    /// The number, if it is a constant integer or bool.
    pub fn as_constant(&self) -> Option<i64> {
        match self.kind {
            Kind::Constant(number) if self.ty.is_scalar() => Some(number),
            _ => None,
        }
    }

    /// Whether evaluating it costs nothing and cannot fail.
    pub fn is_atom(&self) -> bool {
        matches!(self.kind, Kind::Constant(_) | Kind::Variable(_))
    }

    /// The loop that it lists, if it is a range.
    pub fn as_range(&self) -> Option<&RangeLoop> {
        let Kind::List(segments) = &self.kind else { return None };
        let [Segment::Each(clauses, item)] = &segments[..] else { return None };
        match (&clauses[..], &item.kind) {
            ([Clause::Range(range)], &Kind::Variable(slot)) if slot == range.slot => Some(range),
            _ => None,
        }
    }

    /// The parts of a list or text.
    pub fn into_segments(self) -> Vec<Segment> {
        match self.kind {
            Kind::List(segments) => segments,
            _ => vec![Segment::Spread(self)],
        }
    }

    /// Calls `visit` on this expression and on every one inside it, but not inside its calls.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        visit(self);
        match &self.kind {
            Kind::Constant(_) | Kind::Variable(_) => {}
            Kind::Len(list) => list.walk(visit),
            Kind::Arith(_, first, second)
            | Kind::Compare(_, first, second)
            | Kind::Let(_, first, second)
            | Kind::Index { list: first, index: second, .. } => {
                [first, second].into_iter().for_each(|part| part.walk(visit));
            }
            Kind::If(first, second, third) | Kind::Slice(first, second, third) => {
                [first, second, third].into_iter().for_each(|part| part.walk(visit));
            }
            Kind::Tuple(parts)
            | Kind::Call(_, parts)
            | Kind::Native(_, parts)
            | Kind::Ask(_, parts) => {
                parts.iter().for_each(|part| part.walk(visit));
            }
            Kind::List(segments) => segments.iter().for_each(|segment| segment.walk(visit)),
            Kind::Fold(_, clauses, item) => {
                clauses.iter().for_each(|clause| clause.walk(visit));
                item.walk(visit);
            }
        }
    }

    /// What a call, a comparison or an arithmetic operation applies to.
    #[cfg(feature = "jit")]
    pub fn operands(&self) -> Vec<&Expr> {
        match &self.kind {
            Kind::Arith(_, left, right) | Kind::Compare(_, left, right) => vec![left, right],
            Kind::Call(_, args) | Kind::Native(_, args) => args.iter().collect(),
            _ => Vec::new(),
        }
    }

    /// Whether it reads this variable, in the limits of its loops too.
    pub fn reads(&self, slot: Slot) -> bool {
        let mut found = false;
        self.walk(&mut |part| {
            found |= match &part.kind {
                Kind::Variable(read) => *read == slot,
                Kind::Fold(_, clauses, _) => {
                    clauses.iter().any(|clause| clause.is_limited_by(slot))
                }
                Kind::List(segments) => segments.iter().any(|segment| segment.is_limited_by(slot)),
                _ => false,
            }
        });
        found
    }
}

impl Segment {
    fn is_limited_by(&self, slot: Slot) -> bool {
        match self {
            Self::Each(clauses, _) => clauses.iter().any(|clause| clause.is_limited_by(slot)),
            Self::Spread(_) => false,
            Self::Repeat(_, segments) => segments.iter().any(|segment| segment.is_limited_by(slot)),
        }
    }

    fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        match self {
            Self::Each(clauses, item) => {
                clauses.iter().for_each(|clause| clause.walk(visit));
                item.walk(visit);
            }
            Self::Spread(list) => list.walk(visit),
            Self::Repeat(count, segments) => {
                count.walk(visit);
                segments.iter().for_each(|segment| segment.walk(visit));
            }
        }
    }
}

impl Clause {
    fn is_limited_by(&self, slot: Slot) -> bool {
        matches!(self, Self::Range(range) if range.limits.iter().any(|limit| limit.factor(slot) != 0))
    }

    /// Calls `visit` on every expression in it. A range's limits are no expressions.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        match self {
            Self::Range(range) => {
                range.start.walk(visit);
                range.end.walk(visit);
            }
            Self::Items(_, expr) | Self::Let(_, expr) | Self::If(expr) => expr.walk(visit),
        }
    }

    /// The variable that it sets.
    pub fn slot(&self) -> Option<Slot> {
        match *self {
            Self::Range(RangeLoop { slot, .. }) | Self::Items(slot, _) | Self::Let(slot, _) => {
                Some(slot)
            }
            Self::If(_) => None,
        }
    }

    pub fn is_loop(&self) -> bool {
        matches!(self, Self::Range(_) | Self::Items(..))
    }
}
