//! Checking a rule into loops that yield the fields of positions.

use itertools::Itertools;

use super::{Field, FieldType, RuleSyntax, Target};
use crate::error::Result;
use crate::lang::ir::{Clause, Expr, Segment};
use crate::lang::syntax::{LabelPiece, Syntax};
use crate::lang::{Arith, Checker, Type, keep_natural, mismatch, tighten};

/// Each binding of the clauses is one move, if all that it leaves are positions. The state's
/// fields are the first variables.
#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub clauses: Vec<Clause>,
    /// They are evaluated in order, until one is found to be no position.
    pub parts: Vec<Part>,
    /// False if it has `to`, and so one part with no clauses.
    pub splits: bool,
    pub label: Option<Vec<LabelPiece<Expr>>>,
    pub score: Option<Expr>,
}

/// One position for each binding of the clauses.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub clauses: Vec<Clause>,
    pub fields: Vec<Expr>,
    /// How many times it is left, if not once. It is evaluated after the fields, and a part with
    /// no copy need not be a position.
    pub copies: Option<Expr>,
}

impl Part {
    /// Calls `visit` on every expression in it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        self.clauses.iter().for_each(|clause| clause.walk(visit));
        self.fields.iter().chain(&self.copies).for_each(|expr| expr.walk(visit));
    }
}

/// The type of an expression that gives a position.
pub(super) fn position_type(fields: &[Field]) -> Type {
    match fields {
        [field] => field.ty.clone(),
        _ => Type::tuple(fields.iter().map(|field| field.ty.clone())),
    }
}

fn state_text(fields: &[Field]) -> String {
    let listed = fields.iter().map(|field| format!("{}: {}", field.name, field.kind)).join(", ");
    if fields.len() == 1 { format!("`{listed}`") } else { format!("the tuple `({listed})`") }
}

/// Checks an expression that must give a position.
pub(crate) fn position(checker: &mut Checker, syntax: &Syntax, fields: &[Field]) -> Result<Expr> {
    let (expr, wanted) = (checker.expr(syntax)?, position_type(fields));
    if expr.ty.fits(&wanted) {
        return Ok(Expr { ty: wanted, ..expr });
    }
    let advice = if expr.ty.fits(&Type::list(wanted.clone())) {
        Some("a move that leaves a list of positions has `split` instead of `to`".to_owned())
    } else if let Type::Tuple(found) = &expr.ty
        && found.len() == fields.len()
    {
        let unfit = fields.iter().zip(found.iter()).find(|(field, ty)| !ty.fits(&field.ty));
        unfit.map(|(field, ty)| {
            format!("if `{0}` is meant to be a `{ty}`, write \"{0}: {ty}\" in `state`", field.name)
        })
    } else if fields.len() > 1 {
        let names = fields.iter().map(|field| &field.name).join(", ");
        Some(format!("give every field, changed or not, in round brackets: `({names})`"))
    } else {
        matches!(expr.ty, Type::Tuple(_)).then(|| {
            "for more fields add to `state`; for independent parts write `split: \"[a, b]\"`"
                .to_owned()
        })
    };
    Err(mismatch(&format!("a position is {}", state_text(fields)), &expr).with_notes(advice))
}

/// Checks a rule in a scope where the fields are declared.
pub(crate) fn rule(
    checker: &mut Checker,
    written: &RuleSyntax,
    fields: &[Field],
    tight: bool,
) -> Result<Rule> {
    let mut clauses = checker.clauses(&written.clauses)?;
    let mut parts = Vec::new();
    match &written.target {
        Target::To(target) => {
            let target = position(checker, target, fields)?;
            let fields = spread(checker, target, fields, &mut clauses);
            parts.push(Part { clauses: Vec::new(), fields, copies: None });
        }
        Target::Split(list) => {
            let list = checker.expr(list)?;
            if !list.ty.fits(&Type::list(position_type(fields))) {
                let rule = format!("`split` is a list of positions, each {}", state_text(fields));
                let alone = list.ty.fits(&position_type(fields));
                let advice = if alone {
                    "a move to one position has `to` instead of `split`"
                } else {
                    "the parts stand in square brackets"
                };
                let is_list = !alone && matches!(list.ty, Type::List(_));
                return Err(
                    mismatch(&rule, &list).with_notes((!is_list).then(|| advice.to_owned()))
                );
            }
            add_parts(checker, list.into_segments(), None, fields, &mut parts);
        }
    }
    if tight {
        clauses = tighten(clauses);
        let sure = parts.iter().take_while(|part| part.clauses.is_empty() && part.copies.is_none());
        let mut evaluated = Vec::new();
        for part in sure {
            evaluated.extend(&part.fields);
            let typed = part.fields.iter().zip(fields);
            let naturals =
                typed.filter(|(_, field)| field.kind == FieldType::Nat).map(|pair| pair.0);
            keep_natural(&mut clauses, &naturals.collect_vec(), &evaluated);
        }
    }
    let piece = |piece: &LabelPiece<Syntax>| match piece {
        LabelPiece::Text(text) => Ok(LabelPiece::Text(text.clone())),
        LabelPiece::Value(value) => checker.expr(value).map(LabelPiece::Value),
    };
    let label = written.label.as_ref().map(|label| label.iter().map(piece).try_collect());
    Ok(Rule {
        clauses,
        parts,
        splits: matches!(written.target, Target::Split(_)),
        label: label.transpose()?,
        score: written.score.as_ref().map(|score| checker.integer(score)).transpose()?,
    })
}

/// The fields of a position.
fn spread(
    checker: &mut Checker,
    position: Expr,
    fields: &[Field],
    lets: &mut Vec<Clause>,
) -> Vec<Expr> {
    match position_type(fields) {
        Type::Tuple(types) if fields.len() > 1 => checker.tuple_items(position, &types, lets),
        _ => vec![position],
    }
}

fn add_parts(
    checker: &mut Checker,
    segments: Vec<Segment>,
    copies: Option<&Expr>,
    fields: &[Field],
    parts: &mut Vec<Part>,
) {
    for segment in segments {
        let (mut clauses, position) = match segment {
            Segment::Each(clauses, position) => (clauses, position),
            Segment::Spread(list) => {
                let (slot, position) = checker.variable(&position_type(fields), &list.place);
                (vec![Clause::Items(slot, list)], position)
            }
            Segment::Repeat(count, repeated) => {
                let place = count.place.clone();
                let count = Expr::arith(Arith::Max, count, Expr::int(0, &place), &place);
                let copies = match copies {
                    Some(outer) => Expr::arith(Arith::Multiply, outer.clone(), count, &place),
                    None => count,
                };
                add_parts(checker, repeated, Some(&copies), fields, parts);
                continue;
            }
        };
        let fields = spread(checker, position, fields, &mut clauses);
        parts.push(Part { clauses, fields, copies: copies.cloned() });
    }
}
