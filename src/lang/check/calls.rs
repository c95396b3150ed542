//! Checking calls of functions.

use itertools::Itertools;

use super::lists::{is_literal, item_type};
use super::{Checker, as_integer, mismatch, within};
use crate::error::{Error, Result};
use crate::lang::builtins::{self, Builtin};
use crate::lang::ir::{Clause, Expr, Fold, Kind, Order, Segment};
use crate::lang::syntax::{Name, Place, Syntax};
use crate::lang::{Arith, Type};
use crate::text::did_you_mean;

const FOLDS: [(&str, Fold); 7] = [
    ("sum", Fold::Sum),
    ("product", Fold::Product),
    ("xor", Fold::Xor),
    ("min", Fold::Min),
    ("max", Fold::Max),
    ("any", Fold::Any),
    ("all", Fold::All),
];

impl Checker<'_> {
    fn function_names(&self) -> impl Iterator<Item = &str> {
        let defined = self.globals.defines.all().iter().filter(|define| define.arguments.is_some());
        (defined.map(|define| define.name.text.as_str()))
            .chain(self.scope.questions.iter().map(|question| question.name))
            .chain(builtins::all().map(|form| -> &str { form.name }))
    }

    pub(super) fn is_function(&self, name: &str) -> bool {
        self.globals.defines.function(name).is_some()
            || self.scope.questions.iter().any(|question| question.name == name)
            || builtins::all().any(|form| form.name == name)
    }

    pub(super) fn call(&mut self, name: &Name, written: &[Syntax], place: &Place) -> Result<Expr> {
        let text = name.text.as_str();
        if !self.is_function(text) {
            let advice = if self.scope.names.iter().any(|local| local.0 == text) {
                Some(format!("an item is `{text}[i]`, and a product is `{text} * (...)`"))
            } else {
                (self
                    .instead_of_question(text)
                    .or(super::habits::instead_of(text))
                    .map(String::from))
                .or_else(|| did_you_mean(text, self.function_names()))
            };
            return Err(name.place.error(format!("unknown function `{text}`")).with_notes(advice));
        }
        let mut args = self.all(written)?;
        if let Some(define) = self.globals.defines.function(text) {
            return self.defined_call(define, args, place);
        }
        if let Some(asked) = self.scope.questions.iter().position(|known| known.name == text) {
            return self.question(asked, args, place);
        }
        let mut lets = Vec::new();
        if matches!(text, "replace" | "remove") && args.len() > 1 && item_type(&args[0]).is_ok() {
            args[0] = self.hold(args[0].clone(), &mut lets);
            args[1] = self.bound(&args[0], &written[1]).map_err(|error| {
                error.with_note(format!("the second argument of `{text}` is a place, not an item"))
            })?;
        }
        let constant = args.iter().all(is_literal);
        let call = match self.inlined(text, &mut args, place)? {
            Some(inlined) => inlined,
            None => self.builtin(text, args, place)?,
        };
        Ok(if constant { self.fold(call) } else { within(lets, call) })
    }

    fn question(&mut self, asked: usize, args: Vec<Expr>, place: &Place) -> Result<Expr> {
        let question = &self.scope.questions[asked];
        if args.len() != question.arguments.len() {
            let (name, axes, count) = (question.name, question.arguments.len(), args.len());
            return Err(place.error(format!(
                "`{name}` takes one argument for each axis: there are {axes}, and this gives {count}"
            )));
        }
        for (arg, axis) in args.iter().zip(&question.arguments) {
            if !(arg.ty.fits(axis) || (arg.ty.is_scalar() && *axis == Type::Int)) {
                return Err(mismatch(&format!("the axis has the type `{axis}`"), arg));
            }
        }
        Ok(Expr::new(Kind::Ask(asked, args), question.answer.clone(), place))
    }

    /// The functions that become plain arithmetic or loops. It takes the arguments if it applies.
    fn inlined(&mut self, name: &str, args: &mut Vec<Expr>, place: &Place) -> Result<Option<Expr>> {
        let fold = FOLDS.iter().find(|fold| fold.0 == name).map(|fold| fold.1);
        let items = args.first().and_then(|list| item_type(list).ok());
        Ok(Some(match (name, fold, &args[..]) {
            ("len", _, [_]) if items.is_some() => self.len(args.remove(0), place),
            ("abs", _, [number]) if number.ty.is_scalar() => {
                let (zero, mut lets) = (Expr::int(0, place), Vec::new());
                let number = self.hold(as_integer(args.remove(0))?, &mut lets);
                let negative = Expr::compare(Order::Less, number.clone(), zero.clone(), place);
                let negated = Expr::arith(Arith::Subtract, zero, number.clone(), place);
                within(lets, Expr::choice(negative, negated, number, Type::Int, place))
            }
            ("min" | "max", Some(fold), [_, _, ..]) if args.iter().all(|x| x.ty.is_scalar()) => {
                let numbers: Vec<_> = args.drain(..).map(as_integer).try_collect()?;
                balanced(fold.start_and_step().1, numbers, place)
            }
            (_, Some(fold), [_]) => {
                let ty = if fold.stops_early() { Type::Bool } else { Type::Int };
                // Of `min([])`, nothing says yet that the items are integers.
                let unknown = fold.needs_an_item() && items == Some(Type::Never);
                let fits = |item: Type| item.fits(&ty) || item == Type::Bool;
                if unknown || !items.is_some_and(fits) {
                    return Ok(None);
                }
                let (clauses, item) = self.turns(args.remove(0));
                Expr::new(Kind::Fold(fold, clauses, item.into()), ty, place)
            }
            _ => return Ok(None),
        }))
    }

    /// A list of integers as loops and an item.
    fn turns(&mut self, mut list: Expr) -> (Vec<Clause>, Expr) {
        if let Kind::List(segments) = &mut list.kind
            && let [Segment::Each(..)] = segments[..]
            && let Some(Segment::Each(clauses, item)) = segments.pop()
        {
            return (clauses, item);
        }
        let (slot, item) = self.variable(&Type::Int, &list.place);
        (vec![Clause::Items(slot, list)], item)
    }

    fn builtin(&mut self, name: &str, mut args: Vec<Expr>, place: &Place) -> Result<Expr> {
        let forms = || builtins::all().filter(move |form| form.name == name);
        let types = |args: &[Expr]| args.iter().map(|arg| arg.ty.clone()).collect::<Vec<_>>();
        let written = types(&args);
        // Texts and tuples act as lists where no form takes them as they are.
        for converted in 0..=args.len() {
            let types = types(&args);
            if let Some((form, ty)) = forms().find_map(|form| Some((form, (form.typing)(&types)?)))
            {
                return Ok(Expr::native(form.name, form.run, args, ty, place));
            }
            if converted < args.len() {
                let list = self.as_list(args.remove(converted));
                args.insert(converted, list);
            }
        }
        Err(no_such_form(name, &written, forms(), place))
    }
}

/// Combines the numbers in a tree of little depth, however many they are.
fn balanced(op: Arith, mut numbers: Vec<Expr>, place: &Place) -> Expr {
    if numbers.len() == 1 {
        return numbers.remove(0);
    }
    let later = numbers.split_off(numbers.len() / 2);
    Expr::arith(op, balanced(op, numbers, place), balanced(op, later, place), place)
}

fn no_such_form(
    name: &str,
    types: &[Type],
    forms: impl Iterator<Item = &'static Builtin>,
    place: &Place,
) -> Error {
    let message = format!("`{name}` cannot be called with ({})", types.iter().format(", "));
    place.error(message).with_notes(forms.map(Builtin::usage))
}
