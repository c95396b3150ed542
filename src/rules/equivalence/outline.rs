//! The outline of some rules: a text without the writer's names. Equal outlines mean equal rules.

use itertools::Itertools;

use crate::lang::syntax::{BinaryOp, ClauseSyntax, Comparison, Form, Pattern, Syntax};
use crate::lang::{Type, Value};
use crate::ordering::Ordered;
use crate::rules::{Definition, RuleSyntax, Rules, Target};

/// Defines are written out at each use, so an outline is given up past this many nodes.
const MOST_NODES: usize = 5000;

/// Each method gives `None` if the outline is too long or meets a name that it cannot replace.
pub(super) struct Outliner<'a> {
    definition: &'a Definition,
    /// The places of the fields, in the order that the outline has them.
    fields: &'a [usize],
    /// The params that stay params. Any other is replaced by its number in `bound`.
    params: &'a [&'a str],
    bound: Option<&'a Rules>,
    /// The variables in scope. The outline calls each by its place here.
    variables: Vec<&'a str>,
    /// The defines that are being written out.
    callers: Vec<usize>,
    nodes: usize,
}

fn node(head: impl std::fmt::Display, parts: impl IntoIterator<Item = String>) -> String {
    format!("{head}({})", parts.into_iter().format(" "))
}

/// A node whose parts may come in any order.
fn unordered(head: impl std::fmt::Display, parts: Vec<String>) -> String {
    node(head, parts.ordered())
}

/// Whether these are `len(xs) > 0` and a range up to `xs[0]`. With or without the guard, the moves
/// are the same wherever there is no fault.
fn averts_fault(guard: &Syntax, items: &Syntax) -> bool {
    let written = |syntax: &Syntax| syntax.place.text().replace(' ', "");
    let Form::Range { end, .. } = &items.form else { return false };
    written(end).strip_suffix("[0]").is_some_and(|list| written(guard) == format!("len({list})>0"))
}

impl<'a> Outliner<'a> {
    pub fn new(
        definition: &'a Definition,
        fields: &'a [usize],
        params: &'a [&'a str],
        bound: Option<&'a Rules>,
    ) -> Self {
        let variables =
            fields.iter().map(|&place| definition.fields[place].name.as_str()).collect();
        Self { definition, fields, params, bound, variables, callers: Vec::new(), nodes: 0 }
    }

    /// All that decides the moves and their points.
    pub fn rules(mut self) -> Option<String> {
        let Definition { valid, canonical, final_score, .. } = self.definition;
        let rules =
            self.definition.rules().iter().map(|rule| self.rule(rule)).collect::<Option<_>>()?;
        let canonical =
            canonical.iter().map(|key| self.position(key)).collect::<Option<Vec<_>>>()?;
        let (valid, final_score) = (self.all(valid)?, self.all(final_score)?);
        let parts =
            [("moves", rules), ("valid", valid), ("key", canonical), ("final", final_score)];
        Some(parts.into_iter().map(|(head, parts)| unordered(head, parts)).join(" "))
    }

    /// `start`, as a function of these variables.
    pub fn start(mut self, variables: &'a [(String, Type)]) -> Option<String> {
        self.variables = variables.iter().map(|(name, _)| name.as_str()).collect();
        let types = variables.iter().map(|(_, ty)| ty.to_string());
        Some(node(self.position(self.definition.start.as_ref()?)?, types))
    }

    fn rule(&mut self, rule: &'a RuleSyntax) -> Option<String> {
        self.under(&rule.clauses, |this| {
            let target = match &rule.target {
                Target::To(position) => node("to", [this.position(position)?]),
                Target::Split(parts) => node("split", [this.positions(parts)?]),
            };
            Some(node(target, this.all(&rule.score)?))
        })
    }

    /// An expression that gives a position, with its fields put in order.
    fn position(&mut self, syntax: &'a Syntax) -> Option<String> {
        match &syntax.form {
            _ if self.fields.is_sorted() => self.expression(syntax),
            Form::Tuple(items) if items.len() == self.fields.len() => {
                Some(node("tuple", self.all(self.fields.iter().map(|&place| &items[place]))?))
            }
            Form::If { condition, then, otherwise } => Some(node(
                "if",
                [self.position(then)?, self.expression(condition)?, self.position(otherwise)?],
            )),
            _ => None,
        }
    }

    fn positions(&mut self, syntax: &'a Syntax) -> Option<String> {
        match &syntax.form {
            _ if self.fields.is_sorted() => self.expression(syntax),
            Form::List(items) => Some(node(
                "list",
                items.iter().map(|item| self.position(item)).collect::<Option<Vec<_>>>()?,
            )),
            Form::Comprehension(item, clauses) => self.under(clauses, |this| this.position(item)),
            _ => None,
        }
    }

    /// The clauses, and then what `inside` writes in their scope.
    fn under(
        &mut self,
        clauses: &'a [ClauseSyntax],
        inside: impl FnOnce(&mut Self) -> Option<String>,
    ) -> Option<String> {
        let outer = self.variables.len();
        let mut parts = Vec::new();
        let clauses = match clauses {
            [ClauseSyntax::If(guard), ClauseSyntax::In(_, items), ..]
                if averts_fault(guard, items) =>
            {
                &clauses[1..]
            }
            _ => clauses,
        };
        for clause in clauses {
            let expression = self.expression(clause.expression())?;
            parts.push(match clause {
                ClauseSyntax::In(pattern, _) => node("in", [self.bind(pattern), expression]),
                ClauseSyntax::Let(pattern, _) => node("let", [self.bind(pattern), expression]),
                ClauseSyntax::If(_) => node("when", [expression]),
            });
        }
        parts.push(inside(self)?);
        self.variables.truncate(outer);
        Some(node("for", parts))
    }

    fn bind(&mut self, pattern: &'a Pattern) -> String {
        match pattern {
            Pattern::Name(name) => {
                self.variables.push(&name.text);
                format!("v{}", self.variables.len() - 1)
            }
            Pattern::Unpack(parts, _) => node("unpack", parts.iter().map(|part| self.bind(part))),
        }
    }

    fn all(&mut self, parts: impl IntoIterator<Item = &'a Syntax>) -> Option<Vec<String>> {
        parts.into_iter().map(|part| self.expression(part)).collect()
    }

    fn expression(&mut self, syntax: &'a Syntax) -> Option<String> {
        self.nodes = Some(self.nodes + 1).filter(|&nodes| nodes <= MOST_NODES)?;
        crate::host::with_stack(|| self.form(syntax))
    }

    fn form(&mut self, syntax: &'a Syntax) -> Option<String> {
        let mut parts = || self.all(syntax.children());
        Some(match &syntax.form {
            Form::Int(number) => number.to_string(),
            Form::Decimal { .. } => return None,
            Form::Bool(truth) => truth.to_string(),
            Form::Text(text) => format!("{text:?}"),
            Form::Name(name) => self.name(name)?,
            Form::Unary(op, _) => node(format_args!("{op:?}"), parts()?),
            Form::Binary(op, ..) => binary(*op, parts()?),
            Form::Compare(_, links) => {
                comparison(links.iter().map(|link| link.0).collect(), parts()?)
            }
            Form::Range { start, end, inclusive } => {
                let (end, inclusive) = match &end.form {
                    Form::Binary(BinaryOp::Add, last, one)
                        if !inclusive && matches!(one.form, Form::Int(1)) =>
                    {
                        (last, true)
                    }
                    _ => (end, *inclusive),
                };
                node(if inclusive { "through" } else { "until" }, self.all([&**start, &**end])?)
            }
            Form::If { .. } => node("if", parts()?),
            Form::List(_) => node("list", parts()?),
            Form::Tuple(_) => node("tuple", parts()?),
            Form::Index(..) => node("index", parts()?),
            Form::Slice(_, bounds) => {
                node(format_args!("slice{:?}", bounds.each_ref().map(Option::is_some)), parts()?)
            }
            Form::Comprehension(item, clauses) => {
                self.under(clauses, |this| this.expression(item))?
            }
            Form::Call(name, _) => {
                let arguments = parts()?;
                match (self.definition.defines.function(&name.text), name.text.as_str()) {
                    (Some(define), _) => node(self.define(define)?, arguments),
                    (None, name @ ("min" | "max")) => unordered(format_args!("@{name}"), arguments),
                    (None, name) => node(format_args!("@{name}"), arguments),
                }
            }
        })
    }

    fn name(&mut self, name: &str) -> Option<String> {
        if let Some(place) = self.variables.iter().rposition(|&variable| variable == name) {
            Some(format!("v{place}"))
        } else if let Some(place) = self.params.iter().position(|&param| param == name) {
            Some(format!("p{place}"))
        } else if let Some(define) = self.definition.defines.constant(name) {
            // Only a literal index counts from the end, so a negative constant is not its value.
            self.define(define).filter(|body| !body.starts_with('-'))
        } else {
            match self.bound?.param(name)? {
                Value::Int(number @ 0..) => Some(number.to_string()),
                _ => None,
            }
        }
    }

    /// The body of a define, which sees only its own arguments.
    fn define(&mut self, place: usize) -> Option<String> {
        if let Some(depth) = self.callers.iter().rev().position(|&caller| caller == place) {
            return Some(format!("again{depth}"));
        }
        let define = &self.definition.defines.all()[place];
        let arguments = define.arguments.iter().flatten().map(|name| name.text.as_str()).collect();
        let outer = std::mem::replace(&mut self.variables, arguments);
        // A constant leaves no mark in the outline, so `again` cannot count it.
        let is_function = define.arguments.is_some();
        self.callers.extend(is_function.then_some(place));
        let body = self.expression(&define.body)?;
        self.callers.pop_if(|_| is_function);
        self.variables = outer;
        Some(if is_function { node("define", [body]) } else { body })
    }
}

fn binary(op: BinaryOp, parts: Vec<String>) -> String {
    use BinaryOp::{Add, BitAnd, BitOr, BitXor, Divide, FloorDivide, Multiply};
    let head = format!("{:?}", if op == Divide { FloorDivide } else { op });
    // `+` joins lists in order, but next to a number it adds.
    let adds = op == Add && parts.iter().any(|part| part.parse::<i64>().is_ok());
    if adds || matches!(op, Multiply | BitAnd | BitOr | BitXor) {
        unordered(head, parts)
    } else {
        node(head, parts)
    }
}

fn comparison(links: Vec<Comparison>, parts: Vec<String>) -> String {
    match links[..] {
        [Comparison::Equal | Comparison::NotEqual] => unordered(format_args!("{links:?}"), parts),
        [Comparison::Greater] => node("[Less]", parts.into_iter().rev()),
        [Comparison::AtLeast] => node("[AtMost]", parts.into_iter().rev()),
        _ => node(format_args!("{links:?}"), parts),
    }
}
