//! The built-in functions as code. Most are written in the language of game files, and translated.

use itertools::Itertools;

use super::notation::Fragment;
use super::notation::FragmentType::{self, Number, Term, Truth};
use super::transpiler::{Routine, Transpiler};
use crate::budget::Budget;
use crate::error::Result;
use crate::lang::ir::{Expr, Program};
use crate::lang::syntax::{Snippet, parse_define, parse_expression};
use crate::lang::{Checker, Defines, Globals, Type};
use crate::pattern::Language::Python;
use crate::rules::FieldType;

/// The functions that are copied from the helpers of laws.
pub(super) const BORROWED: [&str; 4] = ["is_prime", "factors", "nim_mul", "prime_count"];

#[derive(Clone)]
pub(super) struct Library {
    globals: Globals,
    budget: Budget,
}

impl Library {
    pub fn new(budget: &Budget) -> Result<Self> {
        let lines = include_str!("library.txt").lines();
        let defines = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
        let defines = defines.map(|line| parse_define(&Snippet::alone("library", line)));
        let defines = Defines::new(defines.try_collect()?)?.into();
        Ok(Self { globals: Globals { defines, ..Globals::default() }, budget: budget.clone() })
    }

    /// Checks an expression that sees the library and these arguments.
    pub fn check(&self, source: &str, arguments: &[(String, Type)]) -> Result<(Program, Expr)> {
        let syntax = parse_expression(&Snippet::alone("library", source))?;
        let mut checker = Checker::new(&self.globals, &self.budget)?;
        arguments.iter().for_each(|(name, ty)| _ = checker.declare(name, ty, &syntax.place));
        let body = checker.expr(&syntax)?;
        Ok((checker.finish(), body))
    }
}

impl Transpiler {
    /// A call of a built-in function, if it can be written.
    pub fn built_in(
        &mut self,
        name: &str,
        mut args: Vec<Fragment>,
        types: &[Type],
    ) -> Result<Option<Fragment>> {
        let notation = self.notation;
        match name {
            "sorted" if notation.0 == Python => {
                return Ok(Some(Fragment::tight(format!("tuple(sorted({}))", args[0].text), Term)));
            }
            "sorted" => return Ok(Some(notation.call("sorted_term", &args, Term))),
            "is_prime" => return Ok(Some(notation.call(name, &args, Truth))),
            "nim_mul" | "prime_count" => return Ok(Some(notation.call(name, &args, Number))),
            "factors" => {
                let start = notation.pick("tuple(", "numbers_term(", "numbers_term(&");
                return Ok(Some(Fragment::tight(
                    format!("{start}{})", notation.call(name, &args, Term).text),
                    Term,
                )));
            }
            _ => {}
        }
        let is_textual = types[0] == Type::Text && (name != "in" || types[1] == Type::Text);
        let mut types = types.iter().map(as_lists).collect_vec();
        if matches!(name, "gcd" | "lcm" | "xor" | "min" | "max") && args.len() > 1 {
            let item = types.iter().try_fold(Type::Never, |all, ty| all.join(ty));
            (args, types) = (vec![notation.list(args)], Vec::from_iter(item.map(Type::list)));
        }
        let plain = format!("{name}_{}", types.len());
        let forms = is_textual.then(|| format!("{plain}_text")).into_iter().chain([plain]);
        let defines = self.library.globals.defines.clone();
        let mut known = forms.filter(|form| defines.function(form).is_some());
        known.next().map(|form| self.call_library(&form, &args, &types)).transpose()
    }

    pub fn call_library(
        &mut self,
        name: &str,
        args: &[Fragment],
        types: &[Type],
    ) -> Result<Fragment> {
        let defines = self.library.globals.defines.clone();
        let define = &defines.all()[defines.function(name).expect("it is in the library")];
        let names = define.arguments.iter().flatten().map(|argument| argument.text.clone());
        let source = format!("{name}({})", names.clone().join(", "));
        self.call_source(name, &source, &names.zip(types.iter().cloned()).collect_vec(), args)
    }

    /// A call of a function that evaluates an expression.
    pub fn call_source(
        &mut self,
        stem: &str,
        source: &str,
        arguments: &[(String, Type)],
        args: &[Fragment],
    ) -> Result<Fragment> {
        let (program, body) = self.library.check(source, arguments)?;
        let types = arguments.iter().map(|argument| argument.1.clone()).collect_vec();
        let key = format!("{source} of {}", types.iter().format(", "));
        let name = match self.made.get(&key) {
            Some(name) => name.clone(),
            None => {
                let name = self.new_function(key.clone(), stem);
                self.function(Routine::new(&program, &key), &name, &types, &body)?;
                name
            }
        };
        let typed = |(arg, ty): (&Fragment, &Type)| {
            self.notation.convert(arg.clone(), FragmentType::of(ty))
        };
        let args = args.iter().zip(&types).map(typed).collect_vec();
        Ok(self.notation.call(&name, &args, FragmentType::of(&body.ty)))
    }

    /// Applies an expression in `x` to a value.
    pub fn applied(
        &mut self,
        stem: &str,
        source: &str,
        value: Fragment,
        ty: &Type,
    ) -> Result<Fragment> {
        match source {
            "x" => Ok(value),
            _ => self.call_source(stem, source, &[("x".into(), ty.clone())], &[value]),
        }
    }
}

/// The type as the library sees it.
fn as_lists(ty: &Type) -> Type {
    match ty {
        Type::Bool => Type::Int,
        Type::Text => Type::ints(),
        Type::List(item) => Type::list(as_lists(item)),
        Type::Tuple(items) => {
            let shared = items.iter().try_fold(Type::Never, |all, item| all.join(&as_lists(item)));
            shared.map_or_else(|| Type::tuple(items.iter().map(as_lists)), Type::list)
        }
        other => other.clone(),
    }
}

/// An expression for the value `x` as a label shows it.
pub(super) fn shown(ty: &Type, x: &str) -> String {
    let item = format!("y{}", x.len());
    match ty {
        Type::Text if x == "x" => x.into(),
        Type::Text => format!("'''' + join(split({x}, ''''), '''''') + ''''"),
        Type::Bool => format!("('true' if {x} else 'false')"),
        Type::List(of) => {
            format!("'[' + join([{} for {item} in {x}], ', ') + ']'", shown(of, &item))
        }
        Type::Tuple(items) => {
            let mut each =
                items.iter().enumerate().map(|(at, of)| shown(of, &format!("{x}[{at}]")));
            format!(
                "'(' + {} + '{})'",
                each.join(" + ', ' + "),
                if items.len() == 1 { "," } else { "" }
            )
        }
        _ => format!("str({x})"),
    }
}

/// An expression for the field `x` in the order that the game keeps it in.
pub(super) fn stored(kind: &FieldType) -> &'static str {
    match kind {
        FieldType::Multiset => "sorted(x)",
        FieldType::Set => "distinct(x)",
        FieldType::List(row) if **row == FieldType::Multiset => "[sorted(y) for y in x]",
        FieldType::List(row) if **row == FieldType::Set => "[distinct(y) for y in x]",
        _ => "x",
    }
}

/// A condition that no `nat` in the field `x` is negative, if it has any.
pub(super) fn naturalness(kind: &FieldType, x: &str) -> Option<String> {
    let item = format!("{}y", x.replace(['[', ']'], "_"));
    let each = |of| Some(format!("all({} for {item} in {x})", naturalness(of, &item)?));
    match kind {
        FieldType::Nat => Some(format!("{x} >= 0")),
        FieldType::Multiset | FieldType::Set => each(&FieldType::Nat),
        FieldType::List(of) => each(of),
        FieldType::Tuple(kinds) => {
            let tests = kinds.iter().enumerate();
            tests
                .filter_map(|(at, of)| naturalness(of, &format!("{x}[{at}]")))
                .reduce(|a, b| a + " and " + &b)
        }
        _ => None,
    }
}
