//! The fields of a position, and their types.

use std::fmt;

use itertools::Itertools;

use crate::error::Result;
use crate::lang::syntax::{Form, Place, Snippet, Syntax, parse_expression};
use crate::lang::{Type, Value};
use crate::text::closest;

#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub name: String,
    pub kind: FieldType,
    /// The type that expressions see.
    pub ty: Type,
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FieldType {
    Nat,
    Int,
    Bool,
    Text,
    Graph,
    Multiset,
    Set,
    List(Box<FieldType>),
    Tuple(Vec<FieldType>),
}

const NAMED: [(&str, FieldType); 7] = [
    ("nat", FieldType::Nat),
    ("int", FieldType::Int),
    ("bool", FieldType::Bool),
    ("text", FieldType::Text),
    ("graph", FieldType::Graph),
    ("multiset", FieldType::Multiset),
    ("set", FieldType::Set),
];

impl Field {
    pub fn new(name: &str, kind: FieldType, place: Place) -> Self {
        Self { name: name.to_owned(), ty: kind.ty(), kind, place }
    }

    /// Reads `name` or `name: type`.
    pub fn parse(snippet: &Snippet) -> Result<Self> {
        let (length, colon) = (snippet.text.len(), snippet.text.find(':'));
        let part = |range| {
            parse_expression(&snippet.slice(range)).map_err(|error| {
                error.with_note("a field is written like `n`, `x: int` or `heaps: [nat]`")
            })
        };
        let name = part(0..colon.unwrap_or(length))?;
        let Form::Name(text) = &name.form else {
            return Err((name.place.error("a field is written `name` or `name: type`"))
                .with_note("each field has its own string, as in `state: [\"a\", \"b\"]`"));
        };
        let kind = match colon {
            Some(colon) => FieldType::read(&part(colon + 1..length)?)?,
            None => FieldType::Nat,
        };
        Ok(Self::new(text, kind, name.place.clone()))
    }
}

impl FieldType {
    /// A type is written like an expression: a name, a list of one item, or a tuple.
    fn read(syntax: &Syntax) -> Result<Self> {
        let unknown = || {
            let names = NAMED.iter().map(|named| named.0).join(", ");
            let written = syntax.place.text();
            let usual = match written.split('[').next().unwrap_or_default().to_lowercase().as_str()
            {
                "list" | "vec" | "vector" | "array" => Some("[nat]"),
                "str" | "string" => Some("text"),
                "tree" => Some("graph"),
                _ => None,
            };
            let meant = usual.or_else(|| closest(written, NAMED.iter().map(|named| named.0)));
            (syntax.place.error(format!("unknown type `{written}`")))
                .with_notes(meant.map(|meant| format!("did you mean `{meant}`?")))
                .with_note(format!("the types are {names}, `[T]` for a list, and `(T, U)`"))
        };
        match &syntax.form {
            Form::Name(name) => NAMED
                .into_iter()
                .find(|named| named.0 == name)
                .map(|named| named.1)
                .ok_or_else(unknown),
            Form::List(items) if items.len() == 1 => Ok(Self::List(Self::read(&items[0])?.into())),
            Form::Tuple(items) => items.iter().map(Self::read).try_collect().map(Self::Tuple),
            _ => Err(unknown()),
        }
    }

    pub fn ty(&self) -> Type {
        match self {
            Self::Nat | Self::Int => Type::Int,
            Self::Bool => Type::Bool,
            Self::Text => Type::Text,
            Self::Graph => Type::Graph,
            Self::Multiset | Self::Set => Type::ints(),
            Self::List(item) => Type::list(item.ty()),
            Self::Tuple(items) => Type::tuple(items.iter().map(Self::ty)),
        }
    }

    /// Puts the multisets and sets of a value in their order.
    pub fn sort(&self, value: &mut Value) {
        let (Value::List(items) | Value::Tuple(items)) = value else { return };
        match self {
            Self::Multiset => items.sort_unstable(),
            Self::Set => {
                items.sort_unstable();
                items.dedup();
            }
            Self::List(kind) => items.iter_mut().for_each(|item| kind.sort(item)),
            Self::Tuple(kinds) => kinds.iter().zip(items).for_each(|(kind, item)| kind.sort(item)),
            _ => {}
        }
    }

    /// Whether storing a value in it may reorder or drop items.
    pub fn sorts(&self) -> bool {
        match self {
            Self::Multiset | Self::Set => true,
            Self::List(item) => item.sorts(),
            Self::Tuple(items) => items.iter().any(Self::sorts),
            _ => false,
        }
    }
}

impl fmt::Display for FieldType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::List(item) => write!(f, "[{item}]"),
            Self::Tuple(items) => write!(f, "({})", items.iter().format(", ")),
            _ => {
                f.write_str(NAMED.iter().find(|named| named.1 == *self).map_or("", |named| named.0))
            }
        }
    }
}
