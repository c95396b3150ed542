//! The field that says whose turn it is, in rules that differ by player.
//!
//! In a sum a player may move twice running in one part, so there the turn must be known.

use itertools::Itertools;

use super::definition::TurnSyntax;
use super::{Field, Position, RuleSyntax, Rules, Target};
use crate::error::{Error, Result};
use crate::lang::syntax::{BinaryOp, ClauseSyntax, Form, Pattern, Syntax};
use crate::lang::{Formula, Type, Value};

/// A field with two values, one for each player.
#[derive(Clone, Debug)]
pub(super) struct TurnField {
    place: usize,
    values: [Value; 2],
}

/// Names that give a field away even where the moves are too involved to follow.
const TELLING_NAMES: [&str; 6] = ["turn", "player", "mover", "to_move", "side", "who"];

impl Rules {
    /// Refuses a wrong `turn`, and a split that needs one.
    pub(super) fn check_turn(&self) -> Result<()> {
        if self.splits() || matches!(self.file().definition().turn, TurnSyntax::Field(_)) {
            self.turn_field()?;
        }
        Ok(())
    }

    /// Whether the turn is in the state. It is an error if that seems so, and the file is silent.
    pub(crate) fn keeps_turn(&self) -> Result<bool> {
        self.turn_field().map(|field| field.is_some())
    }

    pub(super) fn pass(&self, position: &Position) -> Result<Option<(bool, Position)>> {
        let Some(TurnField { place, values }) = self.turn_field()? else { return Ok(None) };
        let mut fields = self.fields_of(position)?;
        let is_first = fields[*place] == values[0];
        let is_known = is_first || fields[*place] == values[1];
        fields[*place] = values[usize::from(is_first)].clone();
        let passed = self.position(&fields)?.filter(|_| is_known).ok_or_else(|| {
            let (name, at) =
                (&self.fields()[*place].name, crate::game::Game::describe(self, position));
            let [first, second] = values;
            Error::bad_input(format!("the turn cannot pass at {at}")).with_note(format!(
                "in a sum `{name}` is {first} or {second}, and `valid` must allow both"
            ))
        })?;
        Ok(Some((is_first, passed)))
    }

    #[inline]
    fn turn_field(&self) -> Result<Option<&TurnField>> {
        let found = self.checked().turn.get_or_init(|| self.find_turn());
        found.as_ref().map(Option::as_ref).map_err(Error::clone)
    }

    fn find_turn(&self) -> Result<Option<TurnField>> {
        let fields = self.fields();
        match &self.file().definition().turn {
            TurnSyntax::Field(name) => {
                let place = fields.iter().position(|field| field.name == name.text);
                let place = place.expect("the name was checked");
                let values = match fields[place].ty {
                    Type::Bool => Some([true, false].map(Value::Bool)),
                    _ => self.swapped_values(place),
                };
                values.map(|values| Some(TurnField { place, values })).ok_or_else(|| {
                    (name
                        .place
                        .error("the moves do not plainly swap this field between two values"))
                    .with_note("make the turn a bool, and write `not` before it in each move")
                })
            }
            TurnSyntax::Unsaid if fields.len() > 1 => {
                let is_named_so = |field: &Field| TELLING_NAMES.contains(&field.name.as_str());
                let mut fields = fields.iter().enumerate();
                match fields.find(|(at, f)| {
                    is_named_so(f) && f.ty == Type::Bool || self.swapped_values(*at).is_some()
                }) {
                    Some((_, field)) => Err(unsaid_turn(field)),
                    None => Ok(None),
                }
            }
            _ => Ok(None),
        }
    }

    /// Two values of a field such that every move from one leads to the other.
    fn swapped_values(&self, place: usize) -> Option<[Value; 2]> {
        let rules = self.file().definition().rules();
        let mut tried = match self.fields()[place].ty {
            Type::Bool => vec![Value::Bool(true)],
            Type::Int => vec![Value::Int(1)],
            Type::Text => Vec::new(),
            _ => return None,
        };
        for rule in rules.iter().take(2) {
            let (Target::To(target) | Target::Split(target)) = &rule.target;
            target.walk(&mut |part| {
                if let (Form::Text(text), Type::Text) = (&part.form, &self.fields()[place].ty) {
                    tried.push(Value::Text(text.clone()));
                }
            });
        }
        let after = |value: &Value| {
            let mut found = Vec::new();
            for rule in rules {
                Follower { rules: self, place, known: Vec::new() }.rule(rule, value, &mut found)?;
            }
            found.into_iter().all_equal_value().ok()
        };
        tried.into_iter().take(8).find_map(|first| {
            let second = after(&first).filter(|second| *second != first)?;
            (after(&second)? == first).then_some([first, second])
        })
    }
}

fn unsaid_turn(field: &Field) -> Error {
    let name = &field.name;
    (field.place.error(format!("`{name}` looks like the turn, and the file does not say if it is")))
        .with_note("in a sum or a split a player may move twice running in one part")
        .with_note(format!(
            "add `turn: \"{name}\"` if it says who moves, or `turn: None` if both have the same moves"
        ))
}

/// Follows one field through a rule, knowing the value of that field alone.
struct Follower<'a> {
    rules: &'a Rules,
    place: usize,
    known: Vec<(&'a str, Type, Value)>,
}

impl<'a> Follower<'a> {
    /// Adds the field's values after the rule's moves. `None` if they depend on anything else.
    fn rule(mut self, rule: &'a RuleSyntax, value: &Value, found: &mut Vec<Value>) -> Option<()> {
        let field = &self.rules.fields()[self.place];
        self.known.push((&field.name, field.ty.clone(), value.clone()));
        for clause in &rule.clauses {
            match clause {
                ClauseSyntax::If(condition) if self.is_false(condition) => return Some(()),
                ClauseSyntax::Let(Pattern::Name(name), value) => {
                    let value = self.value(value);
                    let typed =
                        value.and_then(|value| Some((&*name.text, Type::of(&value)?, value)));
                    self.known.extend(typed);
                }
                _ => {}
            }
        }
        let (Target::To(target) | Target::Split(target)) = &rule.target;
        self.target(target, found)
    }

    fn target(&self, target: &Syntax, found: &mut Vec<Value>) -> Option<()> {
        match &target.form {
            Form::Tuple(items) => found.push(self.value(items.get(self.place)?)?),
            Form::List(parts) => parts.iter().try_for_each(|part| self.target(part, found))?,
            Form::Comprehension(parts, _) | Form::Binary(BinaryOp::Multiply, parts, _) => {
                self.target(parts, found)?;
            }
            Form::Binary(BinaryOp::Add, some, more) => {
                self.target(some, found).and(self.target(more, found))?;
            }
            Form::If { condition, then, otherwise } => {
                let truth = self.value(condition);
                for (branch, is_then) in [(then, true), (otherwise, false)] {
                    if truth != Some(Value::Bool(!is_then)) {
                        self.target(branch, found)?;
                    }
                }
            }
            _ => return None,
        }
        Some(())
    }

    fn is_false(&self, condition: &Syntax) -> bool {
        match &condition.form {
            Form::Binary(BinaryOp::And, left, right) => self.is_false(left) || self.is_false(right),
            _ => self.value(condition) == Some(Value::Bool(false)),
        }
    }

    fn value(&self, syntax: &Syntax) -> Option<Value> {
        let checked = self.rules.checked();
        let arguments = self.known.iter().map(|(name, ty, _)| (*name, ty));
        let formula =
            Formula::new(syntax, &checked.globals, arguments, Vec::new(), &checked.budget);
        formula.ok()?.value(self.known.iter().map(|known| &known.2), None).ok()
    }
}
