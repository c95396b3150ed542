//! Values that depend on the numbers on the tracks.

use num_bigint::BigInt;

use crate::automata::{LinearTerm, Track};
use crate::lang::ir::Program;
use crate::lang::{Type, Value, Word};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Symbolic {
    /// An integer, or a bool as 0 or 1.
    Number(LinearTerm),
    /// A list or a tuple.
    List(Vec<Symbolic>),
    Range(SymbolicRange),
    /// The digits of a track, which is not 0, in the numeration's base.
    Digits(Track),
    /// The terms of its Zeckendorf form.
    Zeckendorf(Track),
    /// The ascending lists of so many items of a range.
    Combinations(SymbolicRange, usize),
    /// A multiple of a term's square, which only `isqrt` can use.
    Square(BigInt, LinearTerm),
    /// A track's bits from a marker on, of which only the lowest can be used.
    Shifted(Track, Track),
    /// The value of a heap under a recursive law, not yet unfolded.
    ValueOf(LinearTerm),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SymbolicRange {
    pub first: LinearTerm,
    /// No item is above it.
    pub last: LinearTerm,
    /// It is positive.
    pub step: i64,
}

impl From<i64> for Symbolic {
    fn from(number: i64) -> Self {
        Self::Number(number.into())
    }
}

impl Symbolic {
    /// A constant, unless it holds text or a graph.
    pub fn of(value: &Value) -> Option<Self> {
        match value {
            Value::List(items) | Value::Tuple(items) => {
                items.iter().map(Self::of).collect::<Option<_>>().map(Self::List)
            }
            _ => value.as_int().map(Self::from),
        }
    }

    /// The same for a constant of a program.
    pub(super) fn of_word(program: &Program, ty: &Type, word: Word) -> Option<Self> {
        match ty {
            Type::Text | Type::Graph => None,
            Type::List(_) | Type::Tuple(_) => {
                let item = |(place, &word)| Self::of_word(program, ty.part(place), word);
                program.words_of(word)?.iter().enumerate().map(item).collect::<Option<_>>()
            }
            .map(Self::List),
            _ => Some(word.into()),
        }
    }

    pub fn as_constant(&self) -> Option<i64> {
        match self {
            Self::Number(term) => term.as_constant(),
            _ => None,
        }
    }

    pub(super) fn reads(&self, wanted: &dyn Fn(Track) -> bool) -> bool {
        match self {
            Self::Number(term) | Self::Square(_, term) | Self::ValueOf(term) => {
                term.tracks().any(wanted)
            }
            Self::List(items) => items.iter().any(|item| item.reads(wanted)),
            Self::Range(range) | Self::Combinations(range, _) => {
                range.first.tracks().chain(range.last.tracks()).any(wanted)
            }
            Self::Digits(track) | Self::Zeckendorf(track) => wanted(*track),
            Self::Shifted(number, marker) => wanted(*number) || wanted(*marker),
        }
    }
}
