//! A table's axes as formulas see them: each an integer or a list of integers.

use std::collections::BTreeSet;
use std::fmt;

use itertools::Itertools;

use super::formula::{Arg, Point};
use crate::lang::Value;
use crate::rules::{Field, FieldType};
use crate::table::{Axis, Cell, Table};

/// One axis. `Display` gives its name.
#[derive(Clone, Debug)]
pub(super) struct Variable {
    pub name: String,
    pub coding: Coding,
}

/// How the values on an axis stand as integers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Coding {
    /// They are integers, or lists of them.
    Plain,
    /// They are lists that the game keeps in ascending order, whatever order they are given in.
    Sorted,
    /// A bool is 0 or 1.
    Truth,
    /// So is each bool of a list.
    Truths,
    /// A tuple of integers is a list.
    Tuple,
    /// A text is the list of its letters' places in this alphabet.
    Letters(String),
    /// No formula can take them.
    Opaque,
}

impl Coding {
    fn of(values: impl Iterator<Item = Value>) -> Self {
        let mut values = values.filter(|value| *value != Value::List(Vec::new())).peekable();
        let are_ints = |items: &[Value]| items.iter().all(|item| matches!(item, Value::Int(_)));
        match values.peek() {
            None | Some(Value::Int(_)) => Self::Plain,
            Some(Value::Bool(_)) => Self::Truth,
            Some(Value::List(items)) if are_ints(items) => Self::Plain,
            Some(Value::List(items)) if matches!(items[0], Value::Bool(_)) => Self::Truths,
            Some(Value::Tuple(items)) if are_ints(items) => Self::Tuple,
            Some(Value::Text(_)) => {
                let letters: BTreeSet<char> =
                    values.flat_map(|value| value.bare().chars().collect_vec()).collect();
                // These need no escape in any of the languages, and take one byte.
                let is_plain =
                    |letter: &char| letter.is_ascii_graphic() && !"\"'\\?".contains(*letter);
                match letters.iter().all(is_plain) {
                    true => Self::Letters(letters.into_iter().collect()),
                    false => Self::Opaque,
                }
            }
            Some(_) => Self::Opaque,
        }
    }
}

impl Variable {
    /// The axes of a table, of a game with these fields.
    pub fn all_of(table: &Table, fields: &[Field]) -> Vec<Self> {
        let is_sorted = |name: &str| {
            let mut own = fields.iter().filter(|field| field.name == name);
            own.any(|field| matches!(field.kind, FieldType::Multiset | FieldType::Set))
        };
        let variable = |(place, axis): (usize, &Axis)| Self {
            name: axis.name().to_owned(),
            coding: match axis.is_numeric() {
                true => Coding::Plain,
                false if is_sorted(axis.name()) => Coding::Sorted,
                false => {
                    let coordinates = table.cells().map(|cell| cell.coordinates()[place]);
                    Coding::of(coordinates.dedup().map(|at| axis.value(at)))
                }
            },
        };
        table.axes().iter().enumerate().map(variable).collect()
    }

    fn arg(&self, value: &Value) -> Option<Arg> {
        match (&self.coding, value) {
            (Coding::Opaque, _) => None,
            (Coding::Letters(alphabet), Value::Text(text)) => {
                let place = |letter| alphabet.find(letter).map(|place| place as i64);
                text.chars().map(place).collect::<Option<_>>().map(Arg::List)
            }
            _ => {
                value.as_int().map(Arg::Number).or_else(|| Some(Arg::List(value.as_ints()?.into())))
            }
        }
    }

    pub fn value(&self, arg: &Arg) -> Value {
        let items = arg.items().iter().copied();
        match (&self.coding, arg) {
            (Coding::Truth, &Arg::Number(number)) => Value::Bool(number != 0),
            (_, &Arg::Number(number)) => Value::Int(number),
            (Coding::Truths, _) => Value::List(items.map(|item| Value::Bool(item != 0)).collect()),
            (Coding::Tuple, _) => Value::Tuple(items.map(Value::Int).collect()),
            (Coding::Letters(alphabet), _) => Value::Text(
                items.filter_map(|place| alphabet.chars().nth(place as usize)).collect(),
            ),
            _ => items.collect(),
        }
    }

    /// Whether there are values beyond any that a table shows.
    pub fn is_unbounded(&self) -> bool {
        matches!(self.coding, Coding::Plain | Coding::Sorted | Coding::Tuple)
    }

    /// Whether a claim can pass its integers to `sg(...)` as they are.
    pub fn is_plain(&self) -> bool {
        matches!(self.coding, Coding::Plain | Coding::Sorted)
    }

    /// Its integer or list, as an atom of a claim.
    pub fn in_claim(&self) -> String {
        let name = &self.name;
        match &self.coding {
            Coding::Plain | Coding::Sorted | Coding::Opaque => name.clone(),
            Coding::Truth => format!("int({name})"),
            Coding::Truths => format!("[int({name}_) for {name}_ in {name}]"),
            Coding::Tuple => format!("list({name})"),
            Coding::Letters(letters) => {
                format!("[index('{letters}', {name}_) for {name}_ in {name}]")
            }
        }
    }

    /// How a sentence is to be read, unless that goes without saying.
    pub fn legend(&self) -> Option<String> {
        match &self.coding {
            Coding::Truth | Coding::Truths => {
                Some(format!("{self} counts false as 0 and true as 1"))
            }
            Coding::Letters(letters) => {
                let places =
                    letters.chars().zip(0..).map(|(letter, n)| format!("'{letter}' as {n}"));
                Some(format!("{self} is a list with {}", places.format(", ")))
            }
            _ => None,
        }
    }
}

impl fmt::Display for Variable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

/// A cell's point, unless no formula can take it.
pub(super) fn point_of(axes: &[Variable], table: &Table, cell: &Cell) -> Option<Point> {
    if table.axes().iter().all(|axis| axis.is_numeric()) {
        return Some(cell.coordinates().iter().map(|&at| Arg::Number(at)).collect());
    }
    axes.iter().zip(cell.point()).map(|(axis, value)| axis.arg(&value)).collect()
}

/// The values that a point stands for.
pub(super) fn values_at(axes: &[Variable], point: &[Arg]) -> Vec<Value> {
    axes.iter().zip(point).map(|(axis, arg)| axis.value(arg)).collect()
}
