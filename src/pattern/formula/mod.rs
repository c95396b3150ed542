//! The one expression tree behind a law's sentence, its claim and its code.
//!
//! Detectors build trees loosely, with truths as 0 and 1. [`Expr::finished`] then makes the types
//! exact and tidies the result.

mod bounds;
mod cost;
mod eval;
mod fusion;
mod linear;
mod lists;
mod loops;
mod nested;
mod op;
mod parts;
mod point;
mod progression;
mod spelling;
mod tidy;
mod write;

use std::ops;
use std::sync::Arc;

pub(super) use bounds::{AxisRange, Bounds};
pub(super) use cost::number_bits;
pub(super) use eval::{Evaluator, constant, value_of};
pub(super) use op::{Op, Ty};
pub(super) use point::{Arg, ArgKind, ListItems, Nested, Point};
pub(super) use progression::Progression;
pub(super) use spelling::Dialect;
pub(super) use write::{Binding, Writer};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Expr {
    Int(i64),
    Bool(bool),
    /// A letter, which stands for its code.
    Letter(u8),
    /// The value on an axis of integers.
    Axis(usize),
    /// The value on an axis of lists, words, grids or graphs.
    ListAxis(usize),
    /// The item that the nearest loop, such as [`Op::Map`], has reached.
    Item,
    /// That item's place, from 0.
    Place,
    /// A loop's second number: an item of another list, a column, or the state of a fold.
    Other,
    /// The list that a loop has reached: a line of a grid, or the results of a vertex's children.
    Group,
    /// A constant list.
    Table(Arc<[i64]>),
    /// The terms of a progression that are at most a limit.
    Terms(Arc<Progression>, Arc<Expr>),
    /// The law's own answer at another point.
    Own(Arc<[Expr]>),
    Apply(Op, Arc<[Expr]>),
}

impl From<i64> for Expr {
    fn from(number: i64) -> Self {
        Self::Int(number)
    }
}

impl From<&Expr> for Expr {
    fn from(expr: &Expr) -> Self {
        expr.clone()
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $op:ident),*) => {$(
        impl<T: Into<Expr>> ops::$trait<T> for Expr {
            type Output = Expr;
            fn $method(self, right: T) -> Expr {
                Op::$op.of2(self, right)
            }
        }

        impl<T: Into<Expr>> ops::$trait<T> for &Expr {
            type Output = Expr;
            fn $method(self, right: T) -> Expr {
                Op::$op.of2(self, right)
            }
        }
    )*};
}
operators!(Add add Add, Sub sub Sub, Mul mul Mul, Div div Div, Rem rem Mod, BitXor bitxor Xor);

impl Expr {
    pub fn table(items: impl IntoIterator<Item = i64>) -> Self {
        Self::Table(items.into_iter().collect())
    }

    /// `then` where this holds, and `otherwise` elsewhere.
    pub fn choose(self, then: impl Into<Expr>, otherwise: impl Into<Expr>) -> Self {
        Self::Apply(Op::If, [self, then.into(), otherwise.into()].into())
    }

    /// Whether every one of the tests holds.
    pub fn all(tests: impl IntoIterator<Item = Expr>) -> Self {
        tests.into_iter().reduce(|all, test| Op::And.of2(all, test)).unwrap_or(Self::Bool(true))
    }

    pub fn equals(&self, other: impl Into<Expr>) -> Self {
        Op::Eq.of2(self, other)
    }

    /// The item of `items` that this expression numbers.
    pub fn selects(&self, items: impl IntoIterator<Item = i64>) -> Self {
        Op::Index.of2(Self::table(items), self)
    }

    pub fn children(&self) -> &[Expr] {
        match self {
            Self::Own(children) | Self::Apply(_, children) => children,
            Self::Terms(_, limit) => std::slice::from_ref(limit),
            _ => &[],
        }
    }

    /// The same node over changed children.
    pub fn map_children(&self, mut change: impl FnMut(&Expr) -> Expr) -> Self {
        match self {
            Self::Own(args) => Self::Own(args.iter().map(change).collect()),
            Self::Apply(op, args) => Self::Apply(*op, args.iter().map(change).collect()),
            Self::Terms(terms, limit) => Self::Terms(Arc::clone(terms), change(limit).into()),
            leaf => leaf.clone(),
        }
    }

    /// Replaces the outermost nodes for which `replacement` gives something.
    pub fn replaced(&self, replacement: &mut dyn FnMut(&Expr) -> Option<Expr>) -> Self {
        replacement(self).unwrap_or_else(|| self.map_children(|child| child.replaced(replacement)))
    }

    /// Puts `value` for a variable, wherever no loop inside this expression binds it.
    pub fn with(&self, variable: &Expr, value: &Expr) -> Self {
        if self == variable {
            return value.clone();
        }
        let mut free = 0..self.outside_scope_of(variable).len();
        self.map_children(|child| match free.next() {
            Some(_) => child.with(variable, value),
            None => child.clone(),
        })
    }

    pub fn with_item(&self, item: &Expr) -> Self {
        self.with(&Self::Item, item)
    }

    /// Whether it reads a variable that no loop inside it binds.
    pub fn uses(&self, variable: &Expr) -> bool {
        self == variable || self.outside_scope_of(variable).iter().any(|own| own.uses(variable))
    }

    fn outside_scope_of(&self, variable: &Expr) -> &[Expr] {
        match self {
            Self::Apply(op, args) if op.variables().contains(variable) => {
                &args[..op.first_body().unwrap_or_default()]
            }
            _ => self.children(),
        }
    }

    /// Its fold over a list or a tree whose state is the law's own answer, if it has one.
    pub fn own_fold(&self) -> Option<(Op, &[Expr])> {
        match self {
            Self::Apply(op @ (Op::Fold | Op::TreeFold), args) => Some((*op, args)),
            _ => self.children().iter().find_map(Self::own_fold),
        }
    }

    /// Turns a law of other axes into one of ours. `args` are its axes in our terms, and `point`
    /// gives our point for a point of its own.
    pub fn embedded(&self, args: &[Expr], point: &dyn Fn(Vec<Expr>) -> Vec<Expr>) -> Self {
        self.replaced(&mut |node| match node {
            Self::Axis(axis) | Self::ListAxis(axis) => Some(args[*axis].clone()),
            Self::Own(own) => {
                let own = own.iter().map(|arg| arg.embedded(args, point)).collect();
                Some(Self::Own(point(own).into()))
            }
            _ => None,
        })
    }

    /// A law of one axis at `arg`, unless it is recursive.
    pub fn at(&self, arg: &Expr) -> Option<Self> {
        (!self.is_recursive()).then(|| self.embedded(std::slice::from_ref(arg), &|own| own))
    }

    /// Whether any node, this one included, passes the test.
    pub fn has(&self, test: &dyn Fn(&Expr) -> bool) -> bool {
        test(self) || self.children().iter().any(|child| child.has(test))
    }

    pub fn is_recursive(&self) -> bool {
        self.has(&|node| matches!(node, Self::Own(_)))
    }

    pub fn size(&self) -> usize {
        1 + self.children().iter().map(Self::size).sum::<usize>()
    }

    /// The condition and the two branches of a choice.
    pub fn as_choice(&self) -> Option<(&Expr, &Expr, &Expr)> {
        match self {
            Self::Apply(Op::If, args) => Some((&args[0], &args[1], &args[2])),
            _ => None,
        }
    }

    /// The type of a finished expression, in a law whose own type is `own`.
    pub fn ty(&self, own: Ty) -> Ty {
        match self {
            Self::Int(_) | Self::Letter(_) | Self::Axis(_) => Ty::Int,
            Self::Item | Self::Place | Self::Other => Ty::Int,
            Self::Bool(_) => Ty::Bool,
            Self::ListAxis(_) | Self::Group | Self::Table(_) | Self::Terms(..) => Ty::List,
            Self::Own(_) => own,
            Self::Apply(Op::If, args) => args[1].ty(own),
            Self::Apply(op, _) => op.signature().1,
        }
    }
}
