//! The rules of one game, checked, and the positions that they have.

use std::fmt;
use std::sync::{Arc, OnceLock};

use itertools::Itertools;

use super::play::Scratch;
use super::pool::Pool;
use super::turn::TurnField;
use super::{Field, FieldType, GameFile, Moves, Packer, Position, Rule, lower};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::lang::ir::{Expr, Function, Program};
use crate::lang::syntax::Syntax;
use crate::lang::{Checker, Globals, Machine, Type, Value, Word, load, store};

/// A game from a file, with a value for each param. It is a [`Game`](crate::Game), and is cheap
/// to clone.
#[derive(Clone)]
pub struct Rules(Arc<Checked>);

/// The IR of a game. `valid`, `canonical` and `final_score` are functions of the fields.
pub(crate) struct Checked {
    pub file: GameFile,
    pub globals: Globals,
    pub budget: Budget,
    pub program: Program,
    pub rules: Vec<Rule>,
    /// How many variables the rules have between them.
    pub slots: usize,
    pub valid: Option<Function>,
    pub canonical: Option<Function>,
    pub final_score: Option<Function>,
    pub start: Option<Function>,
    start_variables: Vec<(String, Type)>,
    pub(super) turn: OnceLock<Result<Option<TurnField>>>,
    spare: Pool<Box<Scratch>>,
}

impl Rules {
    /// `tight` is false only where tests compare tightened loops with those written.
    pub(crate) fn new(
        file: &GameFile,
        globals: Globals,
        budget: &Budget,
        tight: bool,
    ) -> Result<Self> {
        let definition = file.definition();
        let fields = &definition.fields;
        let mut checker = Checker::new(&globals, budget)?;
        let declare_fields = |checker: &mut Checker| {
            fields
                .iter()
                .for_each(|field| _ = checker.declare(&field.name, &field.ty, &field.place));
        };
        declare_fields(&mut checker);
        let (rules, listed) = match &definition.moves {
            Moves::Listed(list) => (vec![list.rule(&mut checker)?], Some(list)),
            Moves::Rules(rules) => {
                let lower =
                    |rule| checker.scoped(|checker| lower::rule(checker, rule, fields, tight));
                (rules.iter().map(lower).try_collect()?, None)
            }
        };
        let slots = checker.slots();
        let mut of_fields = |body: &dyn Fn(&mut Checker) -> Result<Expr>| {
            checker.function(|checker| {
                declare_fields(checker);
                body(checker)
            })
        };
        let valid = match (listed, &definition.valid) {
            (None, None) => None,
            (None, Some(valid)) => Some(of_fields(&|checker| checker.condition(valid))?),
            (Some(list), None) => Some(of_fields(&|checker| list.has_node(checker))?),
            (Some(list), Some(valid)) => Some(of_fields(&|checker| {
                Ok(list.has_node(checker)?.and(checker.condition(valid)?, &valid.place))
            })?),
        };
        let canonical = |key: &Syntax| of_fields(&|checker| lower::position(checker, key, fields));
        let canonical = definition.canonical.as_ref().map(canonical).transpose()?;
        let final_score = |score: &Syntax| of_fields(&|checker| checker.integer(score));
        let final_score = definition.final_score.as_ref().map(final_score).transpose()?;
        let start_variables = file.start_variables();
        let start = |start: &Syntax| {
            checker.function(|checker| {
                start_variables
                    .iter()
                    .for_each(|(name, ty)| _ = checker.declare(name, ty, &start.place));
                lower::position(checker, start, fields)
            })
        };
        let start = definition.start.as_ref().map(start).transpose()?;
        let rules = Self(Arc::new(Checked {
            program: checker.finish(),
            file: file.clone(),
            globals,
            budget: budget.clone(),
            rules,
            slots,
            valid,
            canonical,
            final_score,
            start,
            start_variables,
            turn: OnceLock::new(),
            spare: Pool::new(),
        }));
        rules.check_turn().map(|()| rules)
    }

    /// The file that the rules come from.
    pub fn file(&self) -> &GameFile {
        &self.0.file
    }

    /// The value of a param.
    pub fn param(&self, name: &str) -> Option<&Value> {
        self.0.globals.param(name).map(|param| &*param.value)
    }

    #[inline]
    pub(crate) fn checked(&self) -> &Checked {
        &self.0
    }

    #[inline]
    pub(crate) fn fields(&self) -> &[Field] {
        &self.0.file.definition().fields
    }

    /// Whether every field is an integer or a bool.
    pub(crate) fn has_scalar_state(&self) -> bool {
        self.fields().iter().all(|field| field.ty.is_scalar())
    }

    /// Calls `visit` on every expression that decides the moves, but not inside its calls.
    pub(crate) fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        for rule in &self.0.rules {
            rule.clauses.iter().for_each(|clause| clause.walk(visit));
            rule.parts.iter().for_each(|part| part.walk(visit));
        }
        self.0.valid.iter().chain(&self.0.canonical).for_each(|function| function.body.walk(visit));
    }

    /// Whether any rule has `split`.
    pub(crate) fn splits(&self) -> bool {
        self.0.rules.iter().any(|rule| rule.splits)
    }

    /// The position with these fields, or `None` if a `nat` is negative or `valid` fails.
    pub fn position(&self, fields: &[Value]) -> Result<Option<Position>> {
        check_arguments(
            "the state",
            self.fields().iter().map(|field| (&*field.name, &field.ty)),
            fields,
        )?;
        self.with_scratch(|Scratch { space, packer, .. }| {
            let words: Vec<_> =
                fields.iter().map(|field| store(&mut space.arena, field)).try_collect()?;
            let mut machine = Machine::new(space, &self.0.program.functions, 0);
            Ok(self
                .admit(&mut machine, packer, &words)?
                .then(|| Position::from_bytes(&packer.bytes)))
        })
    }

    /// Whether the fields of a state of integers and bools make a position.
    #[inline]
    pub(crate) fn has_point(&self, fields: &[i64]) -> Result<bool> {
        if self.0.valid.is_some() {
            return Ok(self.position_at(fields)?.is_some());
        }
        Ok(self
            .fields()
            .iter()
            .zip(fields)
            .all(|(field, &at)| at >= 0 || field.kind == FieldType::Int))
    }

    /// [`position`](Self::position), for a state of integers and bools.
    pub(crate) fn position_at(&self, fields: &[i64]) -> Result<Option<Position>> {
        self.with_scratch(|Scratch { space, packer, .. }| {
            let mut machine = Machine::new(space, &self.0.program.functions, 0);
            Ok(self
                .admit(&mut machine, packer, fields)?
                .then(|| Position::from_bytes(&packer.bytes)))
        })
    }

    /// The game with only the rules at these places, and with no `canonical`.
    pub(crate) fn only(&self, places: &[usize]) -> Result<Self> {
        Self::new(&self.0.file.with_only(places), self.0.globals.clone(), &self.0.budget, true)
    }

    /// The rules with a value for each open param.
    pub(crate) fn with_open_params(&self, values: &[i64]) -> Result<Self> {
        let mut globals = self.0.globals.clone();
        for (name, &value) in std::mem::take(&mut globals.open).iter().zip(values) {
            let param = globals.params.iter_mut().find(|param| param.name == *name);
            param.expect("an open param is a param").value = Value::Int(value).into();
        }
        Self::new(&self.0.file, globals, &self.0.budget, true)
    }

    /// The same moves in normal play.
    pub(crate) fn in_normal_play(&self) -> Result<Self> {
        Self::new(&self.0.file.in_normal_play(), self.0.globals.clone(), &self.0.budget, true)
    }

    /// The position that `start` gives, from its variables in order of first use. It is `None` if
    /// a `nat` is negative or `valid` fails.
    pub fn start(&self, arguments: &[Value]) -> Result<Option<Position>> {
        let start =
            self.0.start.as_ref().ok_or_else(|| Error::bad_input("the game has no `start`"))?;
        let variables = self.0.start_variables.iter().map(|(name, ty)| (name.as_str(), ty));
        check_arguments("`start`", variables.clone(), arguments)?;
        self.with_scratch(|Scratch { space, packer, .. }| {
            let mut machine = Machine::calling(space, &self.0.program, start, arguments)?;
            let position = machine.eval(&start.body).map_err(|error| {
                let given = assignments(variables.map(|variable| variable.0), arguments);
                error.with_notes((!given.is_empty()).then(|| format!("in `start`, at {given}")))
            })?;
            let words = self.words_of(&machine, position);
            Ok(self
                .admit(&mut machine, packer, &words)?
                .then(|| Position::from_bytes(&packer.bytes)))
        })
    }

    /// The fields of a position, in the order of `state`.
    pub fn fields_of(&self, position: &Position) -> Result<Vec<Value>> {
        self.with_scratch(|Scratch { space, .. }| {
            let mut words = vec![0; self.fields().len()];
            Packer::unpack(&mut space.arena, self.fields(), position.bytes(), &mut words)?;
            let typed = self.fields().iter().zip(words);
            Ok(typed.map(|(field, word)| load(&space.arena, &field.ty, word)).collect())
        })
    }

    /// The fields in the value of an expression that gives a position.
    pub(super) fn words_of(
        &self,
        machine: &Machine,
        position: Word,
    ) -> smallvec::SmallVec<[Word; 4]> {
        match self.fields() {
            [_] => smallvec::smallvec![position],
            _ => machine.space.arena.items(position).into(),
        }
    }

    /// Lends memory for an evaluation. The lock is not held meanwhile, so calls may nest.
    #[inline]
    pub(super) fn with_scratch<T, E: From<Error>>(
        &self,
        work: impl FnOnce(&mut Scratch) -> Result<T, E>,
    ) -> Result<T, E> {
        let mut scratch = match self.0.spare.take() {
            Some(scratch) => scratch,
            None => Scratch::new(&self.0)?.into(),
        };
        scratch.space.arena.reset(self.0.program.constants.len());
        let result = work(&mut scratch);
        self.0.spare.put_back(scratch);
        result
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rules").field("name", &self.file().name()).finish_non_exhaustive()
    }
}

impl GameFile {
    /// The free variables of `start`: integers, unless they are named like a field.
    pub(crate) fn start_variables(&self) -> Vec<(String, Type)> {
        let definition = self.definition();
        let typed = |name: &str| {
            let field = definition.fields.iter().find(|field| field.name == name);
            (name.to_owned(), field.map_or(Type::Int, |field| field.ty.clone()))
        };
        definition.start_variables().into_iter().map(typed).collect()
    }
}

/// `a = 1, b = [2, 3]`, with long values cut.
pub(crate) fn assignments<'a>(
    names: impl IntoIterator<Item = &'a str>,
    values: impl IntoIterator<Item = &'a Value>,
) -> String {
    const MOST_SHOWN: usize = 300;
    let assignment = |(name, value): (&str, &Value)| {
        let mut text = format!("{name} = {value}");
        if text.len() > MOST_SHOWN {
            text.truncate(text.floor_char_boundary(MOST_SHOWN));
            text += " ...";
        }
        text
    };
    names.into_iter().zip(values).map(assignment).join(", ")
}

fn check_arguments<'a>(
    what: &str,
    wanted: impl ExactSizeIterator<Item = (&'a str, &'a Type)> + Clone,
    given: &[Value],
) -> Result<()> {
    let fits =
        |((_, ty), value): ((&str, &Type), &Value)| Type::of(value).is_some_and(|of| of.fits(ty));
    if wanted.len() == given.len() && wanted.clone().zip(given).all(fits) {
        return Ok(());
    }
    let wanted = wanted.map(|(name, ty)| format!("{name}: {ty}")).join(", ");
    Err(Error::bad_input(format!("{what} takes ({wanted}), not ({})", given.iter().format(", "))))
}
