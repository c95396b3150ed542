//! The field that says whose turn it is, in rules that differ by player.
//!
//! In a sum a player may move twice running in one part, so there the turn must be known.

use std::collections::{HashSet, VecDeque};

use itertools::Itertools;

use super::definition::TurnSyntax;
use super::{Field, Position, RuleSyntax, Rules, Target};
use crate::error::{Error, Result};
use crate::game::{Game, Stop, for_each_move};
use crate::lang::syntax::{BinaryOp, ClauseSyntax, Form, Pattern, Syntax};
use crate::lang::{Formula, Type, Value};

/// A field with two values, one for each player.
#[derive(Clone, Debug)]
pub(super) struct TurnField {
    place: usize,
    values: [Value; 2],
}

/// So many moves show how a field behaves.
const ENOUGH_MOVES: usize = 20;

/// Names that give a field away even where the moves are too involved to follow.
const TELLING_NAMES: [&str; 6] = ["turn", "player", "mover", "to_move", "side", "who"];

impl Rules {
    /// Refuses a split that needs a `turn`, as far as that shows without a position.
    pub(super) fn check_turn(&self) -> Result<()> {
        if self.splits() { self.turn_field(None).map(drop) } else { Ok(()) }
    }

    /// False once it is known that the turn is not in the state.
    #[inline]
    pub(crate) fn may_keep_turn(&self) -> bool {
        !matches!(self.turn_field(None), Ok(None)) || self.checked().turn.get().is_none()
    }

    pub(super) fn pass(&self, position: &Position) -> Result<Option<(bool, Position)>> {
        let Some(TurnField { place, values }) = self.turn_field(Some(position))? else {
            return Ok(None);
        };
        let mut fields = self.fields_of(position)?;
        let is_first = fields[*place] == values[0];
        let is_known = is_first || fields[*place] == values[1];
        fields[*place] = values[usize::from(is_first)].clone();
        let passed = self.position(&fields)?.filter(|_| is_known).ok_or_else(|| {
            let (name, [first, second]) = (&self.fields()[*place].name, values);
            Error::bad_input(format!("the turn cannot pass at {}", self.describe(position)))
                .with_note(format!(
                    "in this sum `{name}` is {first} or {second}, and both must make positions"
                ))
        })?;
        Ok(Some((is_first, passed)))
    }

    #[inline]
    fn turn_field(&self, at: Option<&Position>) -> Result<Option<&TurnField>> {
        let turn = &self.checked().turn;
        if turn.get().is_none()
            && let Some(verdict) = self.find_turn(at)
        {
            _ = turn.set(verdict);
        }
        turn.get()
            .map_or(Ok(None), |found| found.as_ref().map(Option::as_ref).map_err(Error::clone))
    }

    /// `None` if it cannot be told yet, from the rules and the play near `at`.
    fn find_turn(&self, at: Option<&Position>) -> Option<Result<Option<TurnField>>> {
        let fields = self.fields();
        let name = match &self.file().definition().turn {
            TurnSyntax::Field(name) => name,
            TurnSyntax::Unsaid if fields.len() > 1 => return self.find_unsaid_turn(at),
            _ => return Some(Ok(None)),
        };
        let place = fields.iter().position(|field| field.name == name.text)?;
        let values = if fields[place].ty == Type::Bool {
            Some([true, false].map(Value::Bool))
        } else {
            let own = self.fields_of(at?).ok()?.swap_remove(place);
            let watched = self.watch(at).into_iter().find(|[from, _]| from[place] == own);
            let other = watched.map(|[_, mut to]| to.swap_remove(place));
            let other =
                other.or_else(|| self.value_after(place, &own)).filter(|other| *other != own);
            other.map(|other| [own.clone().min(other.clone()), own.max(other)])
        };
        Some(values.map(|values| Some(TurnField { place, values })).ok_or_else(|| {
            (name.place.error("the moves do not plainly swap this field between two values"))
                .with_note("make the turn a bool, and write `not` before it in each move")
        }))
    }

    fn find_unsaid_turn(&self, at: Option<&Position>) -> Option<Result<Option<TurnField>>> {
        let fields = self.fields().iter().enumerate();
        let mut open = fields.filter(|(_, f)| f.ty.is_scalar() || f.ty == Type::Text).collect_vec();
        let moves = if open.is_empty() { Vec::new() } else { self.watch(at) };
        for &(place, field) in &open {
            let is_named_so = field.ty == Type::Bool && TELLING_NAMES.contains(&&*field.name);
            let steps = || moves.iter().map(|[from, to]| (&from[place], &to[place]));
            let after = steps().into_grouping_map().collect::<HashSet<_>>();
            let leads = |from, to| after.get(from).map(|all| all.len() == 1 && all.contains(to));
            let swaps = |(from, to)| {
                from != to
                    && leads(from, to) == Some(true)
                    && leads(to, from).unwrap_or(field.ty == Type::Bool)
            };
            let counts = |(from, to): (&Value, &Value)| {
                from.as_int().zip(to.as_int()).is_some_and(|(from, to)| to.wrapping_sub(from) == 1)
            };
            if is_named_so
                || steps().any(swaps)
                || !moves.is_empty() && steps().all(counts) && self.reads_parity_of(&field.name)
                || self.is_swapped_in_rules(place)
            {
                return Some(Err(unsaid_turn(field)));
            }
        }
        open.retain(|&(place, _)| moves.iter().all(|[from, to]| from[place] != to[place]));
        (open.is_empty() || moves.len() >= ENOUGH_MOVES).then_some(Ok(None))
    }

    /// The fields before and after some moves near a position, and near the small ones.
    fn watch(&self, at: Option<&Position>) -> Vec<[Vec<Value>; 2]> {
        const MOST_FROM_ONE: usize = 8;
        let near = at.filter(|at| !at.has_large_number()).cloned();
        let mut waiting: VecDeque<_> = near.into_iter().chain(self.small_positions()).collect();
        let mut moves = Vec::new();
        while let Some(from) = waiting.pop_front().filter(|_| moves.len() < 10 * ENOUGH_MOVES) {
            let mut parts = Vec::new();
            // The engine will report a fault.
            _ = for_each_move(self, &from, |next| {
                parts.extend(next.parts().map(|(part, _)| part.clone()).take(MOST_FROM_ONE));
                if parts.len() < MOST_FROM_ONE { Ok(()) } else { Err(Stop::Enough) }
            });
            let fields = |to| Some([self.fields_of(&from).ok()?, self.fields_of(to).ok()?]);
            moves.extend(parts.iter().filter_map(fields));
            parts.into_iter().take(1).for_each(|part| waiting.push_front(part));
        }
        moves
    }

    /// Whether the rules have `name % 2` or `name & 1`, as those do that count the turns.
    fn reads_parity_of(&self, name: &str) -> bool {
        let mut found = false;
        for expression in self.file().definition().expressions() {
            expression.walk(&mut |part| {
                let text = part.place.text().replace([' ', '(', ')'], "");
                found |= text.strip_prefix(name).is_some_and(|rest| rest == "%2" || rest == "&1");
            });
        }
        found
    }

    /// What every move makes of a field's value, if the rules alone show that.
    fn value_after(&self, place: usize, value: &Value) -> Option<Value> {
        let mut found = Vec::new();
        for rule in self.file().definition().rules() {
            Follower { rules: self, place, known: Vec::new() }.rule(rule, value, &mut found)?;
        }
        found.into_iter().all_equal_value().ok()
    }

    /// Whether the rules swap two values of a field, which play in a tiny position may not show.
    fn is_swapped_in_rules(&self, place: usize) -> bool {
        let rules = self.file().definition().rules();
        let mut tried = match self.fields()[place].ty {
            Type::Bool => vec![Value::Bool(true)],
            Type::Int => vec![Value::Int(1)],
            _ => Vec::new(),
        };
        for rule in rules.iter().take(2) {
            let (Target::To(target) | Target::Split(target)) = &rule.target;
            target.walk(&mut |part| {
                if let (Form::Text(text), Type::Text) = (&part.form, &self.fields()[place].ty) {
                    tried.push(Value::Text(text.clone()));
                }
            });
        }
        tried.into_iter().take(8).any(|first| {
            let second = self.value_after(place, &first).filter(|second| *second != first);
            second.and_then(|second| self.value_after(place, &second)) == Some(first)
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
