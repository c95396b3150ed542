//! The values of a payoff expression, whose numbers are fractions.

use std::fmt;
use std::rc::Rc;

use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use crate::budget::Reservation;
use crate::error::{Error, Result};
use crate::lang::Value;
use crate::matrix::Ratio;

#[derive(Clone, Debug)]
pub(super) enum Datum {
    Number(Ratio),
    List(Rc<[Datum]>),
    Tuple(Rc<[Datum]>),
    /// A bool, a text or a graph.
    Other(Value),
}

/// About what a datum takes, with the digits of a short fraction.
pub(super) const DATUM_BYTES: u64 = size_of::<Datum>() as u64 + 64;

impl Datum {
    pub fn truth(truth: bool) -> Self {
        Self::Other(Value::Bool(truth))
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Self::Number(_) | Self::Other(Value::Bool(_)))
    }

    /// The number, with a bool as 0 or 1.
    pub fn number(self) -> Result<Ratio> {
        match self {
            Self::Number(number) => Ok(number),
            Self::Other(Value::Bool(truth)) => Ok(BigInt::from(u8::from(truth)).into()),
            other => Err(other.mismatch("a number")),
        }
    }

    pub fn condition(&self) -> Result<bool> {
        match self {
            Self::Other(Value::Bool(truth)) => Ok(*truth),
            other => Err(other.mismatch("true or false")),
        }
    }

    /// The items of a list or a tuple, or the letters of a text.
    pub fn items(&self) -> Result<Rc<[Datum]>> {
        match self {
            Self::List(items) | Self::Tuple(items) => Ok(Rc::clone(items)),
            Self::Other(Value::Text(text)) => {
                Ok(text.chars().map(|letter| Self::Other(Value::Text(letter.into()))).collect())
            }
            other => Err(other.mismatch("a list")),
        }
    }

    fn mismatch(&self, wanted: &str) -> Error {
        Error::bad_input(format!("expected {wanted}, but this is {self}"))
    }

    pub fn from_value(value: Value, memory: &mut Reservation) -> Result<Self> {
        memory.add(DATUM_BYTES)?;
        let mut all = |items: Vec<Value>| -> Result<Rc<[Datum]>> {
            items.into_iter().map(|item| Self::from_value(item, memory)).collect()
        };
        Ok(match value {
            Value::Int(number) => Self::Number(BigInt::from(number).into()),
            Value::List(items) => Self::List(all(items)?),
            Value::Tuple(items) => Self::Tuple(all(items)?),
            other => Self::Other(other),
        })
    }

    /// The value in the language of games, where `other` stands in for a number that it lacks.
    pub fn to_value(
        &self,
        other: fn(&Ratio) -> Result<Value>,
        memory: &mut Reservation,
    ) -> Result<Value> {
        memory.add(size_of::<Value>() as u64)?;
        let mut all = |items: &[Datum]| -> Result<Vec<Value>> {
            items.iter().map(|item| item.to_value(other, memory)).collect()
        };
        match self {
            Self::Number(number) => match number.numer().to_i64() {
                Some(whole) if number.is_integer() => Ok(Value::Int(whole)),
                _ => other(number),
            },
            Self::List(items) => all(items).map(Value::List),
            Self::Tuple(items) => all(items).map(Value::Tuple),
            Self::Other(value) => Ok(value.clone()),
        }
    }
}

/// For messages: a list that is long or nested is only named.
impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_short = |items: &[Datum]| items.len() <= 10 && items.iter().all(Self::is_number);
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::List(items) if is_short(items) => write!(f, "[{}]", items.iter().format(", ")),
            Self::Tuple(items) if is_short(items) => write!(f, "({})", items.iter().format(", ")),
            Self::List(_) => f.write_str("a list"),
            Self::Tuple(_) => f.write_str("a tuple"),
            Self::Other(value) => write!(f, "{value}"),
        }
    }
}
