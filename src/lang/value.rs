//! Values outside the interpreter: arguments, axes and the fields of a position.

use std::fmt;

use itertools::Itertools;

use super::Graph;
use crate::text::json_integer;

/// A value of the expression language. `Display` writes it as an expression.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Value {
    /// A `nat` or an `int`.
    Int(i64),
    /// A `bool`.
    Bool(bool),
    /// A list, a `multiset` or a `set`.
    List(Vec<Value>),
    /// A tuple.
    Tuple(Vec<Value>),
    /// A `text`.
    Text(String),
    /// A `graph`.
    Graph(Graph),
}

impl Value {
    /// The integer, with a bool as 0 or 1.
    pub fn as_int(&self) -> Option<i64> {
        match *self {
            Self::Int(number) => Some(number),
            Self::Bool(truth) => Some(truth.into()),
            _ => None,
        }
    }

    /// The items of a list or tuple of integers.
    pub fn as_ints(&self) -> Option<Vec<i64>> {
        match self {
            Self::List(items) | Self::Tuple(items) => items.iter().map(Self::as_int).collect(),
            _ => None,
        }
    }

    /// Roughly the memory that it takes.
    pub(crate) fn bytes(&self) -> u64 {
        size_of::<Self>() as u64
            + match self {
                Self::Int(_) | Self::Bool(_) => 0,
                Self::List(items) | Self::Tuple(items) => items.iter().map(Self::bytes).sum(),
                Self::Text(text) => text.len() as u64,
                Self::Graph(graph) => 4 * (graph.vertices().len() + 2 * graph.edges().len()) as u64,
            }
    }

    /// The value as a table shows it: like `Display`, but text has no quotes.
    pub(crate) fn bare(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            other => other.to_string(),
        }
    }

    /// Lists and tuples become arrays, and a graph an object with `vertices` and `edges`.
    pub(crate) fn to_json(&self) -> serde_json::Value {
        match self {
            Self::Int(number) => json_integer(*number),
            Self::Bool(truth) => (*truth).into(),
            Self::List(items) | Self::Tuple(items) => items.iter().map(Self::to_json).collect(),
            Self::Text(text) => text.as_str().into(),
            Self::Graph(graph) => {
                serde_json::json!({"vertices": graph.vertices(), "edges": graph.edges()})
            }
        }
    }

    /// The same with every integer a number. Checkpoints and sweep rows of format 1 digest this.
    pub(crate) fn to_plain_json(&self) -> serde_json::Value {
        match self {
            Self::Int(number) => (*number).into(),
            Self::List(items) | Self::Tuple(items) => {
                items.iter().map(Self::to_plain_json).collect()
            }
            other => other.to_json(),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(number) => write!(f, "{number}"),
            Self::Bool(truth) => write!(f, "{truth}"),
            Self::List(items) => write!(f, "[{}]", items.iter().format(", ")),
            Self::Tuple(items) if items.len() == 1 => write!(f, "({},)", items[0]),
            Self::Tuple(items) => write!(f, "({})", items.iter().format(", ")),
            Self::Text(text) => write!(f, "'{}'", text.replace('\'', "''")),
            Self::Graph(graph) => write!(f, "{graph}"),
        }
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self::Int(number)
    }
}

impl FromIterator<i64> for Value {
    fn from_iter<I: IntoIterator<Item = i64>>(numbers: I) -> Self {
        Self::List(numbers.into_iter().map(Self::Int).collect())
    }
}
