//! Checking lists, ranges, indices and slices.

use super::{Checker, common_type, mismatch, within};
use crate::error::Result;
use crate::lang::ir::{Clause, Expr, Kind, RangeLoop, Segment};
use crate::lang::syntax::{ClauseSyntax, Form, Place, Syntax};
use crate::lang::{Arith, Type, len_of, operators};

/// The type of the items of a list, of a text, or of a tuple whose items are alike.
pub(super) fn item_type(list: &Expr) -> Result<Type> {
    let item = match &list.ty {
        Type::Never | Type::Text => Some(list.ty.clone()),
        Type::List(item) => Some((**item).clone()),
        Type::Tuple(items) => items.iter().try_fold(Type::Never, |all, item| all.join(item)),
        Type::Int | Type::Bool | Type::Graph => None,
    };
    item.ok_or_else(|| {
        mismatch("a list is needed here", list).with_notes(match list.ty {
            _ if matches!(list.kind, Kind::Ask(..)) => {
                Some("another cell is asked about in round brackets: `sg(n - 1)`".to_owned())
            }
            Type::Int => Some("the numbers from 1 to n are `1..=n`".to_owned()),
            Type::Graph => Some("a graph has `vertices(g)` and `edges(g)`".to_owned()),
            _ => None,
        })
    })
}

pub(super) fn is_literal(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::Tuple(items) => items.iter().all(is_literal),
        other => matches!(other, Kind::Constant(_)),
    }
}

fn is_negative_literal(syntax: &Syntax) -> bool {
    matches!(syntax.form, Form::Int(..0))
}

fn listed(clauses: Vec<Clause>, item: Expr, place: &Place) -> Expr {
    let ty = Type::list(item.ty.clone());
    Expr::new(Kind::List(vec![Segment::Each(clauses, item)]), ty, place)
}

impl Checker<'_> {
    pub(super) fn list(&mut self, items: &[Syntax], place: &Place) -> Result<Expr> {
        let items = self.all(items)?;
        let ty = (items.iter())
            .try_fold(Type::Never, |all, item| common_type(&all, item, "an earlier item"))?;
        let constant = items.iter().all(is_literal);
        let segments = items.into_iter().map(|item| Segment::Each(Vec::new(), item)).collect();
        let list = Expr::new(Kind::List(segments), Type::list(ty), place);
        Ok(if constant { self.fold(list) } else { list })
    }

    pub(super) fn range(
        &mut self,
        start: &Syntax,
        end: &Syntax,
        inclusive: bool,
        place: &Place,
    ) -> Result<Expr> {
        let (start, end) = (self.integer(start)?, self.integer(end)?);
        let (slot, item) = self.variable(&Type::Int, place);
        let range = RangeLoop { slot, start, end, inclusive, limits: Vec::new() };
        Ok(listed(vec![Clause::Range(range)], item, place))
    }

    pub(super) fn comprehension(
        &mut self,
        item: &Syntax,
        clauses: &[ClauseSyntax],
        place: &Place,
    ) -> Result<Expr> {
        self.scoped(|checker| {
            let clauses = crate::lang::tighten(checker.clauses(clauses)?);
            Ok(listed(clauses, checker.expr(item)?, place))
        })
    }

    /// A text as a list of one-letter texts, a tuple of like items as a list, or else `value`.
    pub(super) fn as_list(&mut self, value: Expr) -> Expr {
        match (&value.ty, item_type(&value)) {
            (Type::Text, _) => {
                let (slot, letter) = self.variable(&Type::Text, &value.place);
                let place = value.place.clone();
                listed(vec![Clause::Items(slot, value)], letter, &place)
            }
            (Type::Tuple(_), Ok(item)) => {
                let kind = match value.kind {
                    Kind::Tuple(items) => Kind::List(
                        items.into_iter().map(|x| Segment::Each(Vec::new(), x)).collect(),
                    ),
                    other => other,
                };
                Expr { kind, ty: Type::list(item), place: value.place }
            }
            _ => value,
        }
    }

    /// Works out once a list that depends on no variable.
    pub(super) fn fold_if_closed(&mut self, list: Expr, written: &Syntax) -> Expr {
        let varies = |name: &str| {
            let local = self.scope.names.iter().rfind(|local| local.0 == name);
            local.is_some_and(|local| !is_literal(&local.1))
        };
        let mut closed = !written.free_names().into_iter().any(varies);
        // A function may still be unfinished, or take very long.
        list.walk(&mut |part| closed &= !matches!(part.kind, Kind::Call(..) | Kind::Ask(..)));
        if closed { self.fold(list) } else { list }
    }

    pub(super) fn len(&mut self, list: Expr, place: &Place) -> Expr {
        let arith = |op, left, right| Expr::arith(op, left, right, place);
        match (&list.kind, list.as_range()) {
            (&Kind::Constant(run), _) => Expr::int(len_of(run) as i64, place),
            (_, Some(range)) if range.limits.is_empty() => {
                let gap = arith(Arith::Subtract, range.end.clone(), range.start.clone());
                let count = arith(Arith::Add, gap, Expr::int(range.inclusive.into(), place));
                arith(Arith::Max, count, Expr::int(0, place))
            }
            _ => Expr::new(Kind::Len(list.into()), Type::Int, place),
        }
    }

    pub(super) fn index(&mut self, list: &Syntax, written: &Syntax, place: &Place) -> Result<Expr> {
        let (list, index) = (self.expr(list)?, self.integer(written)?);
        let from_end = is_negative_literal(written);
        let ty = match (&list.ty, index.as_constant()) {
            (Type::Tuple(types), Some(at)) => {
                let from_start = if from_end { at + types.len() as i64 } else { at };
                let ty = usize::try_from(from_start).ok().and_then(|at| types.get(at));
                ty.cloned().ok_or_else(|| {
                    let len = types.len();
                    index
                        .place
                        .error(format!("index {at} is out of range: the tuple has {len} items"))
                })?
            }
            _ => item_type(&list)?,
        };
        let constant = is_literal(&list) && is_literal(&index);
        let item =
            Expr::new(Kind::Index { list: list.into(), index: index.into(), from_end }, ty, place);
        Ok(if constant { self.fold(item) } else { item })
    }

    /// A slice's bound or an index argument, which counts from the end if it is a negative literal.
    pub(super) fn bound(&mut self, list: &Expr, written: &Syntax) -> Result<Expr> {
        let bound = self.integer(written)?;
        if !is_negative_literal(written) {
            return Ok(bound);
        }
        let len = self.len(list.clone(), &written.place);
        Ok(Expr::arith(Arith::Add, len, bound, &written.place))
    }

    pub(super) fn slice(
        &mut self,
        list: &Syntax,
        bounds: &[Option<Syntax>; 3],
        place: &Place,
    ) -> Result<Expr> {
        let mut list = self.expr(list)?;
        item_type(&list)?;
        if matches!(list.ty, Type::Tuple(_)) {
            list = self.as_list(list);
        }
        let (ty, mut lets) = (list.ty.clone(), Vec::new());
        if bounds[..2].iter().flatten().any(is_negative_literal) {
            list = self.hold(list, &mut lets);
        }
        let mut bound = |written: &Option<Syntax>, absent: i64| match written {
            Some(written) => self.bound(&list, written),
            None => Ok(Expr::int(absent, place)),
        };
        let (start, end) = (bound(&bounds[0], 0)?, bound(&bounds[1], i64::MAX)?);
        let slice = match &bounds[2] {
            None => Expr::new(Kind::Slice(list.into(), start.into(), end.into()), ty, place),
            Some(step) => {
                let mut args = vec![list, start, end, self.integer(step)?];
                args.extend(bounds[..2].iter().map(|bound| Expr::truth(bound.is_some(), place)));
                Expr::native("slice", operators::stride, args, ty, place)
            }
        };
        Ok(within(lets, slice))
    }

    /// The items of a tuple with these types, without building it where that can be helped.
    /// They are to be evaluated in order, after the clauses that this adds.
    pub fn tuple_items(
        &mut self,
        tuple: Expr,
        types: &[Type],
        lets: &mut Vec<Clause>,
    ) -> Vec<Expr> {
        let is_written = |branch: &Expr| matches!(branch.kind, Kind::Tuple(_));
        match tuple.kind {
            Kind::Tuple(items) => items,
            Kind::Let(slot, value, body) => {
                lets.push(Clause::Let(slot, *value));
                self.tuple_items(*body, types, lets)
            }
            Kind::If(condition, then, otherwise) if is_written(&then) && is_written(&otherwise) => {
                let condition = self.hold(*condition, lets);
                let [thens, otherwises] =
                    [then, otherwise].map(|x| self.tuple_items(*x, types, lets));
                itertools::izip!(thens, otherwises, types)
                    .map(|(x, y, ty)| {
                        Expr::choice(condition.clone(), x, y, ty.clone(), &tuple.place)
                    })
                    .collect()
            }
            _ => {
                let place = tuple.place.clone();
                let tuple = self.hold(tuple, lets);
                let item = |(at, ty): (usize, &Type)| {
                    let (list, index) = (tuple.clone().into(), Expr::int(at as i64, &place).into());
                    Expr::new(Kind::Index { list, index, from_end: false }, ty.clone(), &place)
                };
                types.iter().enumerate().map(item).collect()
            }
        }
    }
}
