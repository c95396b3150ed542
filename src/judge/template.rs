//! The text of a contest problem's input, with expressions in braces.

use std::fmt::Write;

use crate::error::Result;
use crate::lang::syntax::{Form, LabelPiece, Snippet, Syntax, parse_label};
use crate::lang::{Type, Value};
use crate::text::Hint;

pub(super) struct InputTemplate {
    /// The text before each expression, and then that after the last.
    texts: Vec<String>,
    /// All the expressions, as one tuple.
    pub expressions: Syntax,
}

impl InputTemplate {
    pub fn parse(text: &str) -> Result<Self> {
        let snippet = Snippet::of_option(Hint::Input, text);
        let (mut texts, mut expressions, mut latest) = (Vec::new(), Vec::new(), String::new());
        for piece in parse_label(&snippet)? {
            match piece {
                LabelPiece::Text(text) => latest += &unescaped(&text),
                LabelPiece::Value(expression) => {
                    texts.push(std::mem::take(&mut latest));
                    expressions.push(expression);
                }
            }
        }
        texts.push(latest);
        if expressions.is_empty() {
            return Err(snippet
                .whole()
                .error("this input is the same for every position")
                .with_note(
                    r"put each value in braces, as in '{a} {b}' or '{len(heaps)}\n{heaps}'",
                ));
        }
        Ok(Self { texts, expressions: Syntax::new(Form::Tuple(expressions), snippet.whole()) })
    }

    /// The input, given the value and the type of [`Self::expressions`]. It ends in a line break.
    pub fn fill(&self, tuple: &Value, ty: &Type) -> String {
        let Value::Tuple(values) = tuple else { unreachable!("the expressions are a tuple") };
        let mut input = self.texts[0].clone();
        for (place, (value, after)) in values.iter().zip(&self.texts[1..]).enumerate() {
            let mut after = after.as_str();
            let Some(rows) = rows(value, ty.part(place)) else {
                input = input + &line(value) + after;
                continue;
            };
            // No rows take no line.
            if rows.is_empty() && (input.is_empty() || input.ends_with('\n')) {
                after = after.strip_prefix('\n').unwrap_or(after);
            }
            input = input + &rows.join("\n") + after;
        }
        // An empty list on the last line still has that line.
        let ends_in_row = self.texts.last().is_some_and(String::is_empty)
            && values
                .last()
                .is_some_and(|last| rows(last, ty.part(values.len() - 1)) != Some(Vec::new()));
        if ends_in_row || !input.ends_with('\n') {
            input.push('\n');
        }
        input
    }
}

fn unescaped(text: &str) -> String {
    let pieces = text.split(r"\\").map(|piece| piece.replace(r"\n", "\n").replace(r"\t", "\t"));
    itertools::join(pieces, r"\").replace("\r\n", "\n")
}

/// The lines of a value that takes one for each of its items.
fn rows(value: &Value, ty: &Type) -> Option<Vec<String>> {
    match value {
        Value::Graph(graph) => {
            let edge = |&(u, v): &(u32, u32)| format!("{} {}", u64::from(u) + 1, u64::from(v) + 1);
            Some(graph.edges().iter().map(edge).collect())
        }
        Value::List(items) if !ty.part(0).is_scalar() => {
            let of = |item| rows_inside(item, ty.part(0));
            Some(items.iter().flat_map(of).collect())
        }
        _ => None,
    }
}

fn rows_inside(item: &Value, ty: &Type) -> Vec<String> {
    // A row of letters stays on its line.
    let is_row = *ty == Type::list(Type::Text);
    rows(item, ty).filter(|_| !is_row).unwrap_or_else(|| vec![line(item)])
}

/// The numbers and texts in a value, with spaces between them.
fn line(value: &Value) -> String {
    let mut text = String::new();
    each_token(value, &mut |token| _ = write!(text, "{} ", token.bare()));
    text.pop();
    text
}

fn each_token(value: &Value, visit: &mut dyn FnMut(&Value)) {
    match value {
        Value::List(items) | Value::Tuple(items) => {
            items.iter().for_each(|item| each_token(item, visit));
        }
        Value::Graph(graph) => {
            let ends = graph.edges().iter().flat_map(|&(u, v)| [u, v]);
            ends.for_each(|end| visit(&Value::Int(i64::from(end) + 1)));
        }
        Value::Bool(truth) => visit(&Value::Int((*truth).into())),
        Value::Int(_) | Value::Text(_) => visit(value),
    }
}

/// What makes an input small: few numbers and letters, and then small numbers.
pub(super) fn size(value: &Value) -> (usize, u128) {
    let (mut count, mut sum) = (0, 0);
    each_token(value, &mut |token| match token {
        Value::Text(text) => count += text.chars().count(),
        number => {
            count += 1;
            sum += u128::from(number.as_int().unwrap_or(0).unsigned_abs());
        }
    });
    (count, sum)
}
