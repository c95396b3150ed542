//! Rules in linear form, from which plugins recognise the shape of a game.

use std::collections::BTreeMap;

use super::{FieldType, Rule, Rules};
use crate::lang::ir::{Clause, Expr, Kind, Segment, Slot};
use crate::lang::polyhedron::implies;
use crate::lang::{Arith, Linear, Type, Word, is_harmless};

/// The most cases that one rule is unrolled into.
const MOST_CASES: usize = 4096;

/// A rule with one choice made in each loop over a constant or written list of integers.
///
/// Its moves are the integer points of `loops` at which every bound is at least zero, every other
/// condition holds, and every part is a position. Forms are in the fields, which are the first
/// variables, and in the loops' variables. Evaluating it can fail only by overflow, or in
/// `conditions`, in a field that has no form, or in `valid`.
#[derive(Clone, Debug, Default)]
pub(crate) struct UnrolledRule<'a> {
    /// The variables of the ranges, outermost first.
    pub loops: Vec<Slot>,
    /// From the ranges' ends, the linear conditions, and each `nat` of a part that allows it.
    pub bounds: Vec<Linear>,
    /// The conditions that are not linear.
    pub conditions: Vec<&'a Expr>,
    /// The fields of each position that a move leaves.
    pub parts: Vec<Vec<Coordinate<'a>>>,
    /// Whether `bounds` also ensure that every part is a position, `valid` included.
    pub parts_exist: bool,
    /// What each variable set by `=` or by an unrolled loop stands for.
    meanings: BTreeMap<Slot, Option<Linear>>,
    /// The items of each variable that an unrolled loop sets to a constant tuple.
    tuples: BTreeMap<Slot, &'a [Word]>,
    /// For each range that ends at a `max`, the bounds that each operand alone would set. The
    /// other bounds must imply one of them.
    loose_ends: Vec<Vec<Vec<Linear>>>,
}

/// One field of a position that a move leaves.
#[derive(Clone, Debug)]
pub(crate) struct Coordinate<'a> {
    pub expr: &'a Expr,
    pub form: Option<Linear>,
}

impl UnrolledRule<'_> {
    /// A variable's form in the fields and the loops' variables.
    pub fn meaning(&self, slot: Slot) -> Option<Linear> {
        self.meanings.get(&slot).cloned().unwrap_or_else(|| Some(Linear::variable(slot)))
    }

    pub fn form(&self, expr: &Expr) -> Option<Linear> {
        Linear::of(expr, &|slot| self.meaning(slot))
    }

    /// Forms that are all at least zero exactly when `base + sign * expr` is.
    pub fn bounds_with(&self, base: &Linear, sign: i64, expr: &Expr) -> Option<Vec<Linear>> {
        base.bounds_with(sign, expr, &|slot| self.meaning(slot))
    }

    fn item_of_tuple(&self, expr: &Expr) -> Option<Linear> {
        let Kind::Index { list, index, from_end: false } = &expr.kind else { return None };
        let (&Kind::Variable(tuple), true) = (&list.kind, expr.ty.is_scalar()) else { return None };
        let place = usize::try_from(index.as_constant()?).ok()?;
        self.tuples.get(&tuple)?.get(place).copied().map(Linear::constant)
    }

    fn resolved(&self, form: &Linear) -> Option<Linear> {
        let constant = Linear::constant(form.constant);
        form.terms()
            .iter()
            .try_fold(constant, |sum, &(slot, by)| sum.plus(by, &self.meaning(slot)?))
    }
}

/// The cases of a rule, without those that a constant bound rules out. It is `None` if the state
/// is not all integers and bools, or the rule loops over anything else, or has other parts than
/// a written list.
pub(crate) fn cases<'a>(rules: &'a Rules, rule: &'a Rule) -> Option<Vec<UnrolledRule<'a>>> {
    if !rules.has_scalar_state() {
        return None;
    }
    let mut cases = vec![UnrolledRule::default()];
    for clause in &rule.clauses {
        let mut next = Vec::new();
        for case in cases {
            follow(rules, clause, case, &mut next)?;
            if next.len() > MOST_CASES {
                return None;
            }
        }
        cases = next;
    }
    for case in &mut cases {
        add_parts(rules, rule, case)?;
        case.bounds.retain(|bound| bound.as_constant().is_none_or(|constant| constant < 0));
        case.bounds.sort();
        case.bounds.dedup();
        let known = [&case.bounds[..], &natural_bounds(rules)].concat();
        let is_implied = |end: &Vec<Linear>| end.iter().all(|bound| implies(&known, bound));
        if !case.loose_ends.iter().all(|ends| ends.iter().any(is_implied)) {
            return None;
        }
    }
    cases.retain(|case| {
        !case.conditions.is_empty() || case.bounds.iter().all(|bound| bound.as_constant().is_none())
    });
    Some(cases)
}

/// The bounds that the fields of every position meet by their types.
pub(crate) fn natural_bounds(rules: &Rules) -> Vec<Linear> {
    let naturals =
        rules.fields().iter().enumerate().filter(|(_, field)| field.kind != FieldType::Int);
    naturals.map(|(slot, _)| Linear::variable(slot)).collect()
}

/// Bounds that hold at exactly the positions of a state of integers and bools, if `valid` is linear.
pub(crate) fn position_bounds(rules: &Rules) -> Option<Vec<Linear>> {
    let mut bounds = natural_bounds(rules);
    for (slot, _) in
        rules.fields().iter().enumerate().filter(|(_, field)| field.kind == FieldType::Bool)
    {
        bounds.push(Linear::constant(1).plus(-1, &Linear::variable(slot))?);
    }
    if let Some(valid) = &rules.checked().valid {
        bounds.extend(Linear::bounds_of(&valid.body, &|slot| Some(Linear::variable(slot)))?);
    }
    Some(bounds)
}

fn operands_of_max(expr: &Expr) -> Vec<&Expr> {
    match &expr.kind {
        Kind::Arith(Arith::Max, left, right) => {
            [operands_of_max(left), operands_of_max(right)].concat()
        }
        _ => vec![expr],
    }
}

fn follow<'a>(
    rules: &'a Rules,
    clause: &'a Clause,
    mut case: UnrolledRule<'a>,
    next: &mut Vec<UnrolledRule<'a>>,
) -> Option<()> {
    match clause {
        Clause::Range(range) => {
            let variable = Linear::variable(range.slot);
            let below = variable.times(-1)?.offset(-i64::from(!range.inclusive))?;
            case.bounds.extend(case.bounds_with(&variable, -1, &range.start)?);
            let ends =
                operands_of_max(&range.end).into_iter().map(|end| case.bounds_with(&below, 1, end));
            match ends.collect::<Option<Vec<_>>>()? {
                ends if ends.len() == 1 => case.bounds.extend(ends.concat()),
                ends => case.loose_ends.push(ends),
            }
            for limit in &range.limits {
                case.bounds.push(case.resolved(limit)?);
            }
            case.loops.push(range.slot);
        }
        Clause::Items(slot, list) if matches!(list.ty.part(0), Type::Tuple(_)) => {
            let program = &rules.checked().program;
            for &tuple in program.constant_items(list).filter(|items| items.len() <= MOST_CASES)? {
                let mut choice = case.clone();
                choice.tuples.insert(*slot, program.words_of(tuple)?);
                next.push(choice);
            }
            return Some(());
        }
        Clause::Items(slot, list) => {
            for item in items(rules, list, &case)? {
                let mut choice = case.clone();
                choice.meanings.insert(*slot, Some(item));
                next.push(choice);
            }
            return Some(());
        }
        Clause::Let(slot, value) => {
            let form = case.form(value).or_else(|| case.item_of_tuple(value));
            if form.is_none() && !is_harmless(value) {
                return None;
            }
            case.meanings.insert(*slot, form);
        }
        Clause::If(condition) => match Linear::bounds_of(condition, &|slot| case.meaning(slot)) {
            Some(bounds) => case.bounds.extend(bounds),
            None => case.conditions.push(condition),
        },
    }
    next.push(case);
    Some(())
}

/// The forms of the items of a constant or written list of integers.
fn items(rules: &Rules, list: &Expr, case: &UnrolledRule) -> Option<Vec<Linear>> {
    if !list.ty.fits(&Type::ints()) {
        return None;
    }
    if let Some(numbers) = rules.checked().program.constant_items(list) {
        return (numbers.len() <= MOST_CASES)
            .then(|| numbers.iter().copied().map(Linear::constant).collect());
    }
    let Kind::List(segments) = &list.kind else { return None };
    let form = |segment: &Segment| match segment {
        Segment::Each(clauses, item) if clauses.is_empty() => case.form(item),
        _ => None,
    };
    segments.iter().map(form).collect()
}

fn add_parts<'a>(rules: &Rules, rule: &'a Rule, case: &mut UnrolledRule<'a>) -> Option<()> {
    for part in &rule.parts {
        let coordinate = |expr| Coordinate { expr, form: case.form(expr) };
        let parts: Vec<Vec<_>> = match (&part.clauses[..], &part.fields[..], &part.copies) {
            ([], fields, None) => vec![fields.iter().map(coordinate).collect()],
            (
                [Clause::Items(slot, list)],
                [expr @ Expr { kind: Kind::Variable(read), .. }],
                None,
            ) if read == slot => {
                let forms = items(rules, list, case)?.into_iter();
                forms.map(|form| vec![Coordinate { expr, form: Some(form) }]).collect()
            }
            _ => return None,
        };
        case.parts.extend(parts);
    }
    let mut conditions = Vec::new();
    for part in &case.parts {
        for (coordinate, field) in part.iter().zip(rules.fields()) {
            if field.kind == FieldType::Nat {
                let form = coordinate.form.clone().map(|form| vec![form]);
                conditions.push(
                    form.or_else(|| case.bounds_with(&Linear::default(), 1, coordinate.expr)),
                );
            }
        }
        if let Some(valid) = &rules.checked().valid {
            conditions.push(Linear::bounds_of(&valid.body, &|slot| part.get(slot)?.form.clone()));
        }
    }
    case.parts_exist = conditions.iter().all(Option::is_some);
    case.bounds.extend(conditions.into_iter().flatten().flatten());
    Some(())
}
