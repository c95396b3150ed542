//! The numbers in a game's rules, and whether a table gets past them.

use std::ops::Range;

use super::variable::is_plain_letter;
use crate::lang::ir::{self, Expr};
use crate::lang::syntax::Form;
use crate::lang::{Type, Value};
use crate::rules::Rules;
use crate::table::Table;

/// A smaller number is within any table worth a search. A larger one stands for no bound at all.
const TELLING: Range<i64> = 16..1_000_000_000_000_000_000;

/// The largest number in the rules, unless a cell of the table goes past it.
pub(super) fn untested(rules: &Rules, table: &Table) -> Option<i64> {
    largest(rules).filter(|&constant| !farthest(table).any(|at| exceeds(&at, constant)))
}

/// The largest number in the rules, with the params put in. A game often changes there.
fn largest(rules: &Rules) -> Option<i64> {
    let (program, mut numbers) = (&rules.checked().program, Vec::new());
    let mut note = |expr: &Expr| match (&expr.kind, &expr.ty) {
        (ir::Kind::Constant(number), Type::Int) => numbers.push(*number),
        (_, Type::List(item)) if **item == Type::Int => {
            numbers.extend(program.constant_items(expr).unwrap_or_default());
        }
        _ => {}
    };
    rules.walk(&mut note);
    program.functions.iter().for_each(|function| function.body.walk(&mut note));
    numbers.into_iter().map(i64::saturating_abs).filter(|n| TELLING.contains(n)).max()
}

/// Whether a number, the total of a list or the size of a text or a graph is larger than a constant.
pub(super) fn exceeds(value: &Value, constant: i64) -> bool {
    fn total(value: &Value) -> i128 {
        match value {
            Value::List(items) | Value::Tuple(items) => items.iter().map(total).sum(),
            Value::Text(text) => text.len() as i128,
            Value::Graph(graph) => graph.vertices().len() as i128,
            _ => value.as_int().unwrap_or_default().into(),
        }
    }
    total(value) > constant.into()
}

/// The letters in the rules, which may play parts of their own.
pub(super) fn letters(rules: &Rules) -> Vec<char> {
    let definition = rules.file().definition();
    let defines = definition.defines.all().iter().map(|define| &define.body);
    let defaults = definition.params.iter().map(|(_, default)| default);
    let mut letters = Vec::new();
    for syntax in definition.expressions().chain(defines).chain(defaults) {
        syntax.walk(&mut |part| {
            if let Form::Text(text) = &part.form {
                letters.extend(text.chars().filter(|&letter| is_plain_letter(letter)));
            }
        });
    }
    letters
}

/// The values of the axes at the end of each run of cells.
fn farthest(table: &Table) -> impl Iterator<Item = Value> {
    table.runs().flat_map(move |run| {
        let (steps, width) = (run.places.len() as i64 - 1, run.origin.len());
        let sides = table.axes().iter().zip(run.origin).enumerate();
        sides.map(move |(place, (axis, at))| axis.value(at + steps * i64::from(place + 1 == width)))
    })
}
