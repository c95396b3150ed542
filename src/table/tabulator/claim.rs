//! Conditions on cells: a table's filter, and claims.

use std::cell::RefCell;
use std::fmt;

use hashbrown::HashMap;
use itertools::Itertools;

use super::{Step, Tabulator};
use crate::error::{Error, Result};
use crate::game::Play;
use crate::lang::ir::Expr;
use crate::lang::syntax::{Snippet, Syntax, parse_expression};
use crate::lang::{Arena, Formula, Question, Type, Value, Word, load, mismatch, store};
use crate::rules::assignments;
use crate::table::axes::{Choice, Role, Survey};
use crate::table::{Entry, Quantity};
use crate::text::{Hint, message, printable};

/// What a condition may ask of any cell.
const QUESTIONS: [(&str, Quantity, Type); 11] = [
    ("sg", Quantity::Sg, Type::Int),
    ("losing", Quantity::Outcome, Type::Bool),
    ("value", Quantity::Value, Type::Int),
    ("remoteness", Quantity::Remoteness, Type::Int),
    ("winning_moves", Quantity::WinningMoves, Type::Int),
    ("misere_sg", Quantity::MisereSg, Type::Int),
    ("genus", Quantity::Genus, Type::Text),
    ("tame", Quantity::Tame, Type::Int),
    ("misere_form", Quantity::MisereForm, Type::Text),
    ("misere_birthday", Quantity::MisereBirthday, Type::Int),
    ("longest_play", Quantity::LongestPlay, Type::Int),
];

impl Quantity {
    /// Its name in a claim, where an outcome is whether the position is losing.
    pub(crate) fn in_claims(self) -> &'static str {
        QUESTIONS.iter().find(|asked| asked.1 == self).expect("each can be asked").0
    }
}

/// What came of testing a claim. `Display` says it in words, and `Serialize` as data.
#[derive(Clone, Debug)]
pub struct Verdict {
    cells: u64,
    counterexample: Option<Counterexample>,
}

#[derive(Clone, Debug)]
struct Counterexample {
    axes: Vec<String>,
    point: Vec<Value>,
    place: String,
    /// What the claim asked there, each like `sg(82) = 2`.
    answers: Vec<String>,
}

impl Verdict {
    /// Whether the claim held in every cell.
    pub fn holds(&self) -> bool {
        self.counterexample.is_none()
    }

    /// In how many cells it held, before any counterexample.
    pub fn cells(&self) -> u64 {
        self.cells
    }

    /// The values of the axes in the first cell where it fails.
    pub fn counterexample(&self) -> Option<&[Value]> {
        self.counterexample.as_ref().map(|found| &found.point[..])
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.counterexample, self.cells) {
            (None, 1) => write!(f, "The claim holds in the one cell tried."),
            (None, cells) => write!(f, "The claim holds in all {cells} cells tried."),
            (Some(found), _) if found.answers.is_empty() => {
                write!(f, "The claim fails at {}.", printable(&found.place))
            }
            (Some(found), _) => {
                let answers = found.answers.join(", ");
                write!(
                    f,
                    "The claim fails at {}, where {}.",
                    printable(&found.place),
                    printable(&answers)
                )
            }
        }
    }
}

impl serde::Serialize for Verdict {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let counterexample: Option<serde_json::Map<_, _>> =
            (self.counterexample.as_ref()).map(|found| {
                found.axes.iter().cloned().zip(found.point.iter().map(Value::to_json)).collect()
            });
        serde_json::json!({"holds": self.holds(), "cells": self.cells, "counterexample": counterexample})
            .serialize(serializer)
    }
}

pub(super) struct Condition {
    syntax: Syntax,
    /// The variables that it reads, other than params, by their places.
    variables: Vec<usize>,
    /// The fields that it reads and that no variable hides, by their places.
    fields: Vec<usize>,
    arguments: Vec<(String, Type)>,
    formulas: HashMap<Choice, Formula>,
}

impl Condition {
    pub fn new(option: Hint, text: &str, tabulator: &mut Tabulator) -> Result<Self> {
        let syntax = parse_expression(&Snippet::of_option(option, text))?;
        let (condition, body) = Self::of_any_type(syntax, tabulator)?;
        if !body.ty.fits(&Type::Bool) {
            return Err(mismatch("a condition must be a bool", &body)
                .with_note("compare it with something, as in `sg == 0`"));
        }
        Ok(condition)
    }

    /// The same for an expression that need not be a bool. It also gives that, checked.
    pub fn of_any_type(syntax: Syntax, tabulator: &mut Tabulator) -> Result<(Self, Expr)> {
        let set =
            tabulator.axes.variables.iter().enumerate().filter(|(_, v)| v.role != Role::Param);
        let (variables, mut arguments): (Vec<_>, Vec<_>) =
            set.map(|(place, v)| (place, (v.name.clone(), v.ty.clone()))).unzip();
        let mut fields = Vec::new();
        let file = tabulator.subject.as_file().map(|subject| subject.file.clone());
        for (place, field) in file.iter().flat_map(|file| &file.definition().fields).enumerate() {
            let is_hidden = arguments.iter().any(|argument| argument.0 == field.name);
            if !is_hidden && syntax.free_names().contains(&field.name.as_str()) {
                fields.push(place);
                arguments.push((field.name.clone(), field.ty.clone()));
            }
        }
        let condition = Self { syntax, variables, fields, arguments, formulas: HashMap::new() };
        // A mistake shows before the work, and in an empty table too.
        let body = condition.formula(tabulator, &tabulator.axes.fixed.clone())?.body().clone();
        Ok((condition, body))
    }

    fn formula(&self, tabulator: &mut Tabulator, values: &[Value]) -> Result<Formula> {
        let axes = tabulator.axes.axes().map(|axis| axis.ty.clone()).collect_vec();
        let questions =
            QUESTIONS.map(|(name, _, answer)| Question { name, arguments: axes.clone(), answer });
        let arguments = self.arguments.iter().map(|(name, ty)| (name.as_str(), ty));
        let globals = tabulator.axes.globals(values)?;
        Formula::new(&self.syntax, globals, arguments, questions.into(), &tabulator.budget)
    }

    /// Whether it holds in a cell, or `None` if that is no position.
    pub fn holds(&mut self, tabulator: &mut Tabulator, values: &[Value]) -> Result<Option<bool>> {
        Ok(self.value(tabulator, values, None)?.map(|truth| truth == Value::Bool(true)))
    }

    pub fn value(
        &mut self,
        tabulator: &mut Tabulator,
        values: &[Value],
        answers: Option<&RefCell<Vec<String>>>,
    ) -> Result<Option<Value>> {
        let Tabulator { axes, subject, .. } = tabulator;
        let mut fields = Vec::new();
        if let Some(file) = subject.as_file().filter(|_| !self.fields.is_empty()) {
            let Some(position) = file.position(axes, values)? else { return Ok(None) };
            fields = file.rules(axes, values)?.fields_of(&position)?;
        } else if !subject.is_position(axes, values)? {
            return Ok(None);
        }
        let choice = axes.choice(values);
        if !self.formulas.contains_key(&choice) {
            if tabulator.axes.has_params_outermost() {
                self.formulas.clear();
            }
            self.formulas.insert(choice.clone(), self.formula(tabulator, values)?);
        }
        let tabulator = RefCell::new(tabulator);
        let answerer = |asked: usize, arena: &mut Arena, args: &[Word]| {
            let (name, quantity, _) = QUESTIONS[asked];
            let Tabulator { axes, subject, .. } = &mut **tabulator.borrow_mut();
            let point =
                axes.axes().zip(args).map(|(axis, &arg)| load(arena, &axis.ty, arg)).collect_vec();
            let elsewhere =
                (!args.is_empty()).then(|| axes.values_at(point.clone())).transpose()?;
            let call = || {
                if args.is_empty() {
                    name.into()
                } else {
                    format!("{name}({})", point.iter().format(", "))
                }
            };
            if quantity == Quantity::Sg && subject.play() == Play::Misere {
                return Err(Error::bad_input("misère play has no Sprague-Grundy values")
                    .with_note(
                        "a condition can ask for `losing`, `winning_moves`, `remoteness` or `misere_sg`",
                    ));
            }
            let answer =
                match subject.entry(axes, elsewhere.as_deref().unwrap_or(values), quantity)? {
                    Some(Entry::Number(number)) => Value::Int(number),
                    Some(outcome @ Entry::Outcome(_)) => Value::Bool(outcome.is_zero()),
                    Some(Entry::Text(text)) => Value::Text(text),
                    Some(other) => {
                        return Err(Error::bad_input(format!(
                            "`{}` is {other}, which is no 64-bit integer",
                            call()
                        )));
                    }
                    None => {
                        return Err(Error::bad_input(format!(
                            "`{}` asks about no position of the game",
                            call()
                        ))
                        .with_note("guard it, as in `n == 0 or sg(n - 1) != sg`"));
                    }
                };
            answers.inspect(|answers| answers.borrow_mut().push(format!("{} = {answer}", call())));
            store(arena, &answer)
        };
        let arguments = (self.variables.iter().map(|&place| &values[place]))
            .chain(self.fields.iter().map(|&place| &fields[place]));
        match self
            .formulas
            .get_mut(&choice)
            .expect("it was just made")
            .value(arguments, Some(&answerer))
        {
            Ok(value) => Ok(Some(value)),
            Err(error) if error.is_halt() => Err(error.unplaced()),
            Err(error) => {
                Err(error.with_note(format!("in the cell {}", tabulator.borrow().place(values))))
            }
        }
    }
}

impl Tabulator {
    /// Tests a claim in each cell, in order, until it fails.
    ///
    /// A claim sees the axes, params, defines and fields, and `sg`, `losing` and `value`. Those
    /// three can also be called with other values for the axes: `sg(2 * n) == n`.
    ///
    /// It takes text or a [`Claim`](crate::pattern::Claim). That is tested as it is printed, by the
    /// evaluator of game files, so the test owes nothing to whoever made the claim.
    pub fn check(&mut self, claim: impl fmt::Display) -> Result<Verdict> {
        let verdict = self.first_failure(&claim.to_string())?;
        if verdict.holds() && verdict.cells == 0 {
            return Err(Error::bad_input("the claim was tried in no cell").with_note(message![
                "the axes are empty, or no cell is a position, or ",
                Where,
                " keeps none"
            ]));
        }
        Ok(verdict)
    }

    /// The same, even with no cell to try.
    pub(crate) fn first_failure(&mut self, claim: &str) -> Result<Verdict> {
        const MOST_ANSWERS: usize = 8;
        let mut claim = Condition::new(Hint::Claim, claim, self)?;
        let mut filter =
            self.filter.clone().map(|text| Condition::new(Hint::Where, &text, self)).transpose()?;
        let mut verdict = Verdict { cells: 0, counterexample: None };
        let survey = Survey::of(&mut self.axes)?;
        self.each_cell(survey, &mut |tabulator, values, run| {
            if run.is_some() {
                return Ok(Step::ByCells);
            }
            let wanted =
                filter.as_mut().map_or(Ok(Some(true)), |filter| filter.holds(tabulator, values))?;
            match if wanted == Some(true) { claim.holds(tabulator, values)? } else { None } {
                None => {}
                Some(true) => verdict.cells += 1,
                Some(false) => {
                    let answers = RefCell::default();
                    claim.value(tabulator, values, Some(&answers))?;
                    verdict.counterexample = Some(Counterexample {
                        axes: tabulator.axis_names().map(String::from).collect(),
                        point: tabulator.axes.point(values),
                        place: tabulator.place(values),
                        answers: answers
                            .into_inner()
                            .into_iter()
                            .unique()
                            .take(MOST_ANSWERS)
                            .collect(),
                    });
                    return Ok(Step::Stop);
                }
            }
            Ok(Step::Done)
        })?;
        Ok(verdict)
    }

    /// A cell, by its axes, or by its fixed names if there are none.
    pub(super) fn place(&self, values: &[Value]) -> String {
        let has_axes = self.axes.axes().next().is_some();
        let shown =
            || self.axes.variables.iter().zip(values).filter(|(v, _)| v.is_axis || !has_axes);
        assignments(
            shown().map(|(variable, _)| variable.name.as_str()),
            shown().map(|(_, value)| value),
        )
    }
}
