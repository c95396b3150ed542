//! A game from an expression over two axes.

mod arithmetic;
mod datum;
mod evaluate;
#[cfg(test)]
mod tests;

use std::path::Path;

use itertools::Itertools;

use super::file::MOST_FILE_BYTES;
use super::{Fraction, Matrix, Player};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::host::input_name;
use crate::lang::Value;
use crate::lang::syntax::{Form, Snippet, Syntax, parse_expression};
use crate::rules::Setting;
use crate::sheet::{Cells, Page, ReadOptions, Sheet};
use datum::{DATUM_BYTES, Datum};
use evaluate::PayoffEvaluator;

const EXAMPLE: &str = "give one axis for each player, as in x=0..=5 y=0..=5";

impl Matrix {
    /// The game whose payoff is an expression, in which `/` divides exactly and `//` rounds down.
    ///
    /// The last two settings that are ranges or lists are the axes: the row player's choices, and
    /// then the column player's. The others are constants. Each sees the constants before it.
    ///
    /// ```
    /// use grundy::matrix::{Matrix, Precision};
    ///
    /// let budget = grundy::Budget::new();
    /// let settings = ["n=2".parse()?, "x=0..=n".parse()?, "y=0..=n".parse()?];
    /// let game = Matrix::from_payoff("x if x > y else y / 2 if x < y else 0", &settings, &budget)?;
    /// assert_eq!(game.solve(Precision::Auto, &budget)?.value().to_string(), "3/4");
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn from_payoff(payoff: &str, settings: &[Setting], budget: &Budget) -> Result<Self> {
        let payoff = parse_expression(&Snippet::of_option(crate::text::Hint::Payoff, payoff))?;
        if let Some(again) = settings.iter().duplicates_by(|setting| setting.name()).next() {
            return Err(again.name.place.error(format!("`{}` is set twice", again.name())));
        }
        let given: Vec<Given> = settings.iter().map(Given::read).try_collect()?;
        let mut evaluator = PayoffEvaluator::new(budget);
        for (setting, given) in settings.iter().zip(&given) {
            let value = given.value(&mut evaluator, budget)?;
            evaluator.scope.push((setting.name(), value));
        }
        let axes = find_axes(settings, &given, &payoff, &evaluator)?;
        for name in payoff.free_names() {
            evaluator.look_up(name).map_err(|error| payoff.place_of(name).mark(error))?;
        }
        let [rows, columns] = axes.map(|axis| evaluator.scope[axis].1.items());
        let (rows, columns) = (rows?, columns?);
        let mut player = |axis: usize, choices: &[Datum]| -> Result<Player> {
            let as_text = |number: &_| Ok(Value::Text(format!("{number}")));
            let labels =
                choices.iter().map(|choice| choice.to_value(as_text, &mut evaluator.memory));
            Ok(Player::new(settings[axis].name(), labels.collect::<Result<Vec<_>>>()?))
        };
        let (row_player, column_player) = (player(axes[0], &rows)?, player(axes[1], &columns)?);
        let _settings = std::mem::replace(&mut evaluator.memory, budget.empty_reservation());
        Self::from_fn(row_player, column_player, budget, |row, column| {
            evaluator.memory.resize(0)?;
            evaluator.scope[axes[0]].1 = rows[row].clone();
            evaluator.scope[axes[1]].1 = columns[column].clone();
            evaluator.number(&payoff).map(Fraction).map_err(|error| {
                let cell = axes.iter().map(|&axis| &evaluator.scope[axis]);
                let cell = cell.map(|(name, choice)| format!("{name} = {choice}")).join(", ");
                error.with_note(format!("at {cell}"))
            })
        })
    }
}

/// What follows the `=` of a setting.
enum Given<'a> {
    Expression(Syntax),
    File(&'a Path, ReadOptions),
}

impl<'a> Given<'a> {
    fn read(setting: &'a Setting) -> Result<Self> {
        match setting.value.text.strip_prefix('@') {
            Some(path) if setting.may_read_files => Ok(Self::File(Path::new(path), setting.file)),
            _ => parse_expression(&setting.value).map(Self::Expression),
        }
    }

    fn value<'e>(&'e self, evaluator: &mut PayoffEvaluator<'e>, budget: &Budget) -> Result<Datum> {
        let syntax = match self {
            Self::Expression(syntax) => syntax,
            Self::File(path, options) => {
                let text = budget.host().read(path, MOST_FILE_BYTES)?;
                let page = Page::new(&input_name(path), &text, Cells::Fractions, budget)?;
                let mut sheet = Sheet::of(&page, *options, budget)?;
                sheet.require_cells()?;
                let items = sheet.items()?;
                evaluator.memory.add(2 * DATUM_BYTES * items.len() as u64)?;
                let number = |item| budget.check().and(sheet.fraction(item)).map(Datum::Number);
                let numbers: Vec<_> = items.into_iter().map(number).try_collect()?;
                return Ok(Datum::List(numbers.into()));
            }
        };
        let bare_word = |item: &Syntax| match &item.form {
            Form::Name(word) if evaluator.look_up(word).is_err() => {
                Some(Datum::Other(Value::Text(word.clone())))
            }
            _ => None,
        };
        if let Form::List(items) | Form::Tuple(items) = &syntax.form
            && let Some(words) = items.iter().map(bare_word).collect()
        {
            return Ok(Datum::List(words));
        }
        match evaluator.value(syntax) {
            // A list may drop its brackets.
            Ok(Datum::Tuple(items)) => Ok(Datum::List(items)),
            Ok(other) => Ok(other),
            Err(error) => {
                let is_list = |name| matches!(evaluator.look_up(name), Ok(Datum::List(_)));
                let uses_list = syntax.free_names().into_iter().any(is_list);
                Err(error.with_notes(uses_list.then_some(AT_ONCE)))
            }
        }
    }

    fn uses(&self, name: &str) -> bool {
        matches!(self, Self::Expression(syntax) if syntax.free_names().contains(&name))
    }
}

const AT_ONCE: &str = "the players choose at once, so only the payoff may use an axis";

/// The places of the two axes among the settings, all of which must then have a use.
fn find_axes(
    settings: &[Setting],
    given: &[Given],
    payoff: &Syntax,
    evaluator: &PayoffEvaluator,
) -> Result<[usize; 2]> {
    let lists = evaluator.scope.iter().positions(|(_, value)| matches!(value, Datum::List(_)));
    let [.., row, column] = lists.collect_vec()[..] else {
        return Err(Error::bad_input("a payoff needs two axes").with_note(EXAMPLE));
    };
    for (place, setting) in settings.iter().enumerate() {
        let (name, is_axis) = (setting.name(), [row, column].contains(&place));
        let user = (place + 1..given.len()).find(|&later| given[later].uses(name));
        let fault = |cause: String| setting.name.place.error(cause);
        if let Some(user) = user.filter(|_| is_axis) {
            let cause = format!("`{}` depends on the axis `{name}`", settings[user].name());
            return Err(settings[user].name.place.error(cause).with_note(AT_ONCE));
        }
        let is_range =
            matches!(&given[place], Given::Expression(Syntax { form: Form::Range { .. }, .. }));
        if !is_axis && is_range {
            return Err(fault(format!("`{name}` would be a third axis")).with_note(EXAMPLE));
        }
        if !is_axis && user.is_none() && !payoff.free_names().contains(&name) {
            return Err(fault(format!("nothing uses `{name}`")));
        }
    }
    Ok([row, column])
}
