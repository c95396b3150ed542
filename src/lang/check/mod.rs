//! Type-checking syntax into the IR. Params are known by then, so constants are folded.

mod calls;
mod clauses;
mod defines;
mod habits;
mod lists;
mod operators;

use hashbrown::HashMap;

use super::ir::{Clause, Expr, Function, Kind, Program, Slot};
use super::syntax::{Form, Place, Syntax};
use super::{Globals, Machine, Type, Value, Word, Workspace, convert, handle};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::host::with_stack;
use crate::text::did_you_mean;

/// How deeply lists and tuples may nest in a type.
const MOST_TYPE_DEPTH: usize = 32;

/// How many parts a type may have. Each `(t, t)` doubles them.
const MOST_TYPE_PARTS: usize = 10_000;

/// A name that the program's answerer answers, alone or called with arguments.
#[derive(Clone, Debug)]
pub(crate) struct Question {
    pub name: &'static str,
    pub arguments: Vec<Type>,
    pub answer: Type,
}

pub(crate) struct Checker<'a> {
    globals: &'a Globals,
    /// Its arena holds the constants.
    space: Workspace,
    functions: Vec<Function>,
    /// What each of the functions was made from.
    instances: Vec<defines::TypedDefine>,
    /// Their places, by the define and the types of the arguments.
    instance_places: HashMap<(usize, Vec<Type>), usize>,
    /// The params and constants that are in the arena already.
    constants: HashMap<String, (Word, Type)>,
    scope: LocalNames,
    /// How many variables the function being checked has.
    slots: usize,
}

/// The local names, with the innermost last. Each stands for a variable or a constant.
#[derive(Default)]
struct LocalNames {
    names: Vec<(String, Expr)>,
    questions: Vec<Question>,
}

impl<'a> Checker<'a> {
    pub fn new(globals: &'a Globals, budget: &Budget) -> Result<Self> {
        Ok(Self {
            globals,
            space: Workspace::new(&[], budget)?,
            functions: Vec::new(),
            instances: Vec::new(),
            instance_places: HashMap::new(),
            constants: HashMap::new(),
            scope: LocalNames::default(),
            slots: 0,
        })
    }

    /// Lets the expressions ask these questions, which are numbered in order.
    pub fn allow(&mut self, questions: Vec<Question>) {
        self.scope.questions = questions;
    }

    /// How many variables the expressions checked so far have.
    pub fn slots(&self) -> usize {
        self.slots
    }

    pub fn finish(self) -> Program {
        let constants = self.space.arena.items(handle(0, self.space.arena.top())).to_vec();
        Program { functions: self.functions, constants }
    }

    /// A new variable, which is the given name's until the end of the scope.
    pub fn declare(&mut self, name: &str, ty: &Type, place: &Place) -> Slot {
        let (slot, variable) = self.variable(ty, place);
        self.scope.names.push((name.to_owned(), variable));
        slot
    }

    /// A new variable with no name, and the expression that reads it.
    pub fn variable(&mut self, ty: &Type, place: &Place) -> (Slot, Expr) {
        self.slots += 1;
        (self.slots - 1, Expr::new(Kind::Variable(self.slots - 1), ty.clone(), place))
    }

    /// Forgets afterwards the names that `check` declares.
    pub fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = self.scope.names.len();
        let checked = check(self);
        self.scope.names.truncate(outer);
        checked
    }

    /// Checks a body that sees only the globals and the arguments that it declares.
    pub fn function(&mut self, body: impl FnOnce(&mut Self) -> Result<Expr>) -> Result<Function> {
        let outer = (std::mem::take(&mut self.scope), std::mem::take(&mut self.slots));
        let function = body(self).map(|body| Function { slots: self.slots, body });
        (self.scope, self.slots) = outer;
        function
    }

    pub fn constant(&mut self, value: &Value, ty: &Type, place: &Place) -> Result<Expr> {
        let word = convert::store(&mut self.space.arena, value)?;
        Ok(Expr::new(Kind::Constant(word), ty.clone(), place))
    }

    /// An atom with the value of `expr`, which is set by a new clause if it is not one itself.
    pub fn hold(&mut self, expr: Expr, clauses: &mut Vec<Clause>) -> Expr {
        if expr.is_atom() {
            return expr;
        }
        let (slot, variable) = self.variable(&expr.ty, &expr.place);
        clauses.push(Clause::Let(slot, expr));
        variable
    }

    pub fn condition(&mut self, syntax: &Syntax) -> Result<Expr> {
        let condition = self.expr(syntax)?;
        if !condition.ty.fits(&Type::Bool) {
            let advice = match condition.ty {
                Type::Int if matches!(condition.kind, Kind::Variable(_)) => Some(
                    "compare it, as in `x != 0`, or if it is a field, write \"x: bool\" in `state`"
                        .to_owned(),
                ),
                Type::Int => Some("compare it, as in `x != 0`".to_owned()),
                Type::List(_) | Type::Text => Some("to test for items, write `len(x) > 0`".into()),
                _ => None,
            };
            return Err(mismatch("a condition must be a bool", &condition).with_notes(advice));
        }
        Ok(condition)
    }

    /// An integer, or a bool that counts as 0 or 1.
    pub fn integer(&mut self, syntax: &Syntax) -> Result<Expr> {
        as_integer(self.expr(syntax)?)
    }

    pub fn expr(&mut self, syntax: &Syntax) -> Result<Expr> {
        self.space.arena.budget().check()?;
        let expr = with_stack(|| self.form(&syntax.form, &syntax.place))?;
        if !expr.ty.is_within(MOST_TYPE_DEPTH, &mut { MOST_TYPE_PARTS }) {
            return Err((syntax.place.error("the lists and tuples here are nested too deeply"))
                .with_note(format!(
                    "a type has at most {MOST_TYPE_DEPTH} levels and {MOST_TYPE_PARTS} parts"
                )));
        }
        Ok(expr)
    }

    fn form(&mut self, form: &Form, place: &Place) -> Result<Expr> {
        match form {
            Form::Int(number) => Ok(Expr::int(*number, place)),
            Form::Decimal { .. } => Err(place
                .error("this is no whole number, and expressions have only integers")
                .with_note("multiply through: `n * 3 / 2` for `n * 1.5`")),
            Form::Bool(truth) => Ok(Expr::truth(*truth, place)),
            Form::Text(text) => self.constant(&Value::Text(text.clone()), &Type::Text, place),
            Form::Name(name) => self.name(name, place),
            Form::Unary(op, operand) => self.unary(*op, operand, place),
            Form::Binary(op, left, right) => self.binary(*op, left, right, place),
            Form::Compare(first, links) => {
                let first = self.comparand(first)?;
                self.chain(first, links, links.len() > 1, place)
            }
            Form::Range { start, end, inclusive } => self.range(start, end, *inclusive, place),
            Form::If { condition, then, otherwise } => {
                let (then, condition) = (self.expr(then)?, self.condition(condition)?);
                let otherwise = self.expr(otherwise)?;
                let ty = common_type(&then.ty, &otherwise, "the other branch")?;
                Ok(Expr::choice(condition, then, otherwise, ty, place))
            }
            Form::List(items) => self.list(items, place),
            Form::Tuple(items) => {
                let items = self.all(items)?;
                let ty = Type::tuple(items.iter().map(|item| item.ty.clone()));
                Ok(Expr::new(Kind::Tuple(items), ty, place))
            }
            Form::Comprehension(item, clauses) => self.comprehension(item, clauses, place),
            Form::Index(list, index) => self.index(list, index, place),
            Form::Slice(list, bounds) => self.slice(list, bounds, place),
            Form::Call(name, args) => self.call(name, args, place),
        }
    }

    fn all(&mut self, items: &[Syntax]) -> Result<Vec<Expr>> {
        items.iter().map(|item| self.expr(item)).collect()
    }

    fn name(&mut self, name: &str, place: &Place) -> Result<Expr> {
        if let Some((_, local)) = self.scope.names.iter().rfind(|local| local.0 == name) {
            return Ok(Expr { place: place.clone(), ..local.clone() });
        }
        if let Some(asked) = self.globals.question_for(name) {
            let ty = self.globals.param(name).map_or(Type::Int, |param| param.ty.clone());
            return Ok(Expr::new(Kind::Ask(asked, Vec::new()), ty, place));
        }
        if let Some((word, ty)) = self.constants.get(name) {
            return Ok(Expr::new(Kind::Constant(*word), ty.clone(), place));
        }
        let globals = self.globals;
        let global = if let Some(param) = globals.param(name) {
            self.constant(&param.value, &param.ty, place)?
        } else if let Some(define) = globals.defines.constant(name) {
            self.defined_constant(define, place)?
        } else if let Some(asked) = self.scope.questions.iter().position(|q| q.name == name) {
            let ty = self.scope.questions[asked].answer.clone();
            return Ok(Expr::new(Kind::Ask(asked, Vec::new()), ty, place));
        } else {
            return Err(self.unknown_name(name, place));
        };
        if let Kind::Constant(word) = global.kind {
            self.constants.insert(name.to_owned(), (word, global.ty.clone()));
        }
        Ok(global)
    }

    fn unknown_name(&self, name: &str, place: &Place) -> Error {
        let error = place.error(format!("unknown name `{name}`"));
        let constants = self.globals.defines.all().iter().filter(|d| d.arguments.is_none());
        let known: Vec<&str> = (self.scope.names.iter().map(|local| local.0.as_str()))
            .chain(self.globals.params.iter().map(|param| param.name.as_str()))
            .chain(constants.map(|define| define.name.text.as_str()))
            .chain(self.scope.questions.iter().map(|question| question.name))
            .collect();
        if self.is_function(name) {
            return error.with_note(format!("`{name}` is a function: call it, as in `{name}(x)`"));
        }
        if let Some(advice) = self.instead_of_question(name) {
            return error.with_note(advice);
        }
        let listed = || match itertools::Itertools::unique(known.iter()).collect::<Vec<_>>() {
            names if names.is_empty() || names.len() > 20 => None,
            names => Some(format!("the names here are: {}", itertools::join(names, ", "))),
        };
        let has_text = self.scope.names.iter().any(|local| local.1.ty == Type::Text);
        let as_text = || format!("if it is a text, it needs single quotes: `'{name}'`");
        match did_you_mean(name, known.iter().copied()) {
            Some(meant) => error.with_note(meant),
            None if habits::is_comment(place) => {
                error.with_note("inside the quotes `//` divides: a comment stands outside them")
            }
            None => {
                error.with_notes(listed()).with_notes((has_text || known.is_empty()).then(as_text))
            }
        }
    }

    fn instead_of_question(&self, name: &str) -> Option<&'static str> {
        habits::instead_of_question(name).filter(|_| !self.scope.questions.is_empty())
    }

    /// Evaluates an expression that reads no outer variable. If that fails it stays as it is,
    /// to fail only if play reaches it.
    fn fold(&mut self, expr: Expr) -> Expr {
        let top = self.space.arena.top();
        let result = Machine::new(&mut self.space, &self.functions, self.slots).eval(&expr);
        if result.is_err() || expr.ty.is_scalar() {
            self.space.arena.reset(top);
        }
        match result {
            Ok(word) => Expr { kind: Kind::Constant(word), ..expr },
            Err(_) => expr,
        }
    }
}

/// `body`, inside the `Let` clauses that [`Checker::hold`] made.
fn within(lets: Vec<Clause>, body: Expr) -> Expr {
    lets.into_iter().rfold(body, |body, clause| {
        let Clause::Let(slot, value) = clause else { unreachable!("`hold` makes only lets") };
        let (ty, place) = (body.ty.clone(), body.place.clone());
        Expr { kind: Kind::Let(slot, value.into(), body.into()), ty, place }
    })
}

pub(crate) fn mismatch(rule: &str, found: &Expr) -> Error {
    found.place.error(format!("{rule}, but this has the type `{}`", found.ty))
}

fn as_integer(expr: Expr) -> Result<Expr> {
    match expr.ty {
        Type::Never | Type::Int | Type::Bool => Ok(Expr { ty: Type::Int, ..expr }),
        _ => {
            let advice = match (&expr.ty, &expr.kind) {
                (Type::List(_), Kind::Variable(_)) => Some(
                    "a loop over numbers is `k in 1..=3`; `k in [1..=3]` and `k = 1..=3` make `k` a list",
                ),
                (Type::List(_), _) if expr.as_range().is_some() => {
                    Some("a slice is written `xs[a:b]`")
                }
                (Type::Text, _) => Some(
                    "`int('7')` reads a number, `ord('a')` gives a letter's code, and `index(xs, x)` finds a place",
                ),
                _ => None,
            };
            Err(mismatch("an integer is needed here", &expr).with_notes(advice.map(String::from)))
        }
    }
}

/// The type that covers `known`, which is that of `others`, and the next value's.
fn common_type(known: &Type, next: &Expr, others: &str) -> Result<Type> {
    let counted = (known.is_scalar() && next.ty.is_scalar()).then_some(Type::Int);
    let joined = known.join(&next.ty).or(counted);
    joined.ok_or_else(|| {
        let letter = matches!((known, &next.ty), (Type::Text, Type::Int) | (Type::Int, Type::Text));
        mismatch(&format!("{others} has the type `{known}`"), next)
            .with_notes(letter.then_some("a letter of a text is a text too, as in `'1'`"))
    })
}
