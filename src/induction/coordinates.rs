//! A position as natural numbers, one on each track.

use itertools::Itertools;
use num_bigint::BigInt;

use super::{Attempt, Obstacle, Symbolic};
use crate::automata::{Automaton, LinearTerm, Track};
use crate::error::Result;
use crate::lang::Value;
use crate::rules::{Field, FieldType, Rules};

/// A statement may speak of this many copies of a position. The copies of a coordinate are read
/// next to each other, which keeps relations between them small.
const COPIES: u32 = 16;
const MOST_COORDINATES: usize = 12;

/// The coordinates are the open params, the numbers in the fields, and then a remainder.
#[derive(Clone, Debug)]
pub(crate) struct Coordinates {
    /// What each open param stands for: its track, or the value that it is pinned to.
    pub params: Vec<LinearTerm>,
    /// The names of those that have tracks.
    param_names: Vec<String>,
    fields: Vec<Field>,
    /// The fields of some position. Every position's lists are as long as these.
    shape: Vec<Value>,
    /// The type of each number in the fields.
    pub leaves: Vec<FieldType>,
    /// The least value of an `int`, which its track holds as 0.
    pub floor: i64,
    /// A dividend, and a divisor that only params decide.
    pub remainder: Option<[LinearTerm; 2]>,
}

/// The parts of a list or a tuple, with their types.
fn members<'a, T>(
    kind: &'a FieldType,
    items: &'a [T],
) -> impl Iterator<Item = (&'a FieldType, &'a T)> {
    items.iter().enumerate().map(move |(place, item)| match kind {
        FieldType::List(inner) => (&**inner, item),
        FieldType::Tuple(kinds) => (&kinds[place], item),
        _ => (kind, item),
    })
}

/// Lists the numbers in a value, unless it has text, a graph, or items that are kept sorted.
fn leaves_of(kind: &FieldType, value: &Value, found: &mut Vec<(FieldType, i64)>) -> Option<()> {
    match (kind, value) {
        (FieldType::List(_) | FieldType::Tuple(_), Value::List(items) | Value::Tuple(items)) => {
            members(kind, items).try_for_each(|(kind, item)| leaves_of(kind, item, found))
        }
        _ => value.as_int().map(|number| found.push((kind.clone(), number))),
    }
}

fn has_shape(model: &Value, value: &Symbolic) -> bool {
    match (model, value) {
        (Value::List(models) | Value::Tuple(models), Symbolic::List(items)) => {
            models.len() == items.len() && models.iter().zip(items).all(|(m, i)| has_shape(m, i))
        }
        _ => matches!(value, Symbolic::Number(_)),
    }
}

impl Coordinates {
    /// The floors that are tried in turn, once 0 is found too high.
    pub const FLOORS: [i64; 3] = [-4, -32, -256];

    /// `pinned` gives the open params their values, and `shape` is needed where a field is a list.
    pub fn new(rules: &Rules, pinned: Option<&[i64]>, shape: Option<&[Value]>) -> Attempt<Self> {
        let (fields, open) = (rules.fields().to_vec(), &rules.checked().globals.open);
        let zero = |field: &Field| match field.kind {
            FieldType::Bool => Value::Bool(false),
            _ => Value::Int(0),
        };
        let is_shapeless = |field: &Field| shape.is_none() && !field.ty.is_scalar();
        let shape = shape.map_or_else(|| fields.iter().map(zero).collect(), <[_]>::to_vec);
        let mut leaves = Vec::new();
        for (field, value) in fields.iter().zip(&shape) {
            if is_shapeless(field) || leaves_of(&field.kind, value, &mut leaves).is_none() {
                return Err(Obstacle::Unsupported(field.place.error(format!(
                    "the prover needs fields that are integers, bools or lists of one length, and `{}` is a `{}`",
                    field.name, field.kind
                ))));
            }
        }
        let (params, param_names) = match pinned {
            Some(values) => (values.iter().map(|&value| value.into()).collect(), Vec::new()),
            None => ((0..open.len()).map(|at| Self::track(at, 0).into()).collect(), open.clone()),
        };
        if param_names.len() + leaves.len() > MOST_COORDINATES {
            let most = format!("the prover takes positions of at most {MOST_COORDINATES} numbers");
            return Err(Obstacle::unsupported(most));
        }
        let leaves = leaves.into_iter().map(|leaf| leaf.0).collect();
        Ok(Self { params, param_names, fields, shape, leaves, floor: 0, remainder: None })
    }

    pub fn track(coordinate: usize, copy: u32) -> Track {
        Track(coordinate as u32 * COPIES + copy)
    }

    pub fn copy_of(track: Track) -> u32 {
        track.0 % COPIES
    }

    /// How many there are, without the remainder.
    pub fn count(&self) -> usize {
        self.param_names.len() + self.leaves.len()
    }

    pub fn param_tracks(&self) -> Vec<Track> {
        (0..self.param_names.len()).map(|at| Self::track(at, 0)).collect()
    }

    pub fn field_tracks(&self, copy: u32) -> Vec<Track> {
        (self.param_names.len()..self.count()).map(|at| Self::track(at, copy)).collect()
    }

    /// All copies share the tracks of the params, which no move changes.
    pub fn tracks(&self, copy: u32) -> Vec<Track> {
        [self.param_tracks(), self.field_tracks(copy)].concat()
    }

    pub fn remainder_track(&self, copy: u32) -> Track {
        Self::track(self.count(), copy)
    }

    /// Where a law may give its value.
    pub fn value_track(&self, copy: u32) -> Track {
        Self::track(self.count() + 1, copy)
    }

    /// Whether it is a field's or the remainder's, in this copy.
    pub fn is_in_copy(&self, track: Track, copy: u32) -> bool {
        let own = Self::track(self.param_names.len(), 0)..self.value_track(0);
        own.contains(&track) && Self::copy_of(track) == copy
    }

    pub fn renaming(&self, from: u32, to: u32) -> impl Fn(Track) -> Track {
        move |track| if self.is_in_copy(track, from) { Track(track.0 - from + to) } else { track }
    }

    /// What an automaton says of copy 0, said of another.
    pub fn copied(&self, automaton: &Automaton, copy: u32) -> Automaton {
        automaton.renamed(&self.renaming(0, copy))
    }

    pub fn floor_of(&self, leaf: &FieldType) -> i64 {
        if *leaf == FieldType::Int { self.floor } else { 0 }
    }

    /// The fields of copy 0.
    pub fn symbolic_fields(&self) -> Vec<Symbolic> {
        fn fill(model: &Value, terms: &mut dyn Iterator<Item = LinearTerm>) -> Symbolic {
            match model {
                Value::List(items) | Value::Tuple(items) => {
                    Symbolic::List(items.iter().map(|item| fill(item, terms)).collect())
                }
                _ => Symbolic::Number(terms.next().expect("each number has a track")),
            }
        }
        let terms = self.field_tracks(0).into_iter().zip(&self.leaves);
        let mut terms =
            terms.map(|(track, leaf)| LinearTerm::from(track).offset(self.floor_of(leaf)));
        self.shape.iter().map(|model| fill(model, &mut terms)).collect()
    }

    /// The numbers in some fields, with their types.
    pub fn leaves_in(&self, fields: &[Symbolic]) -> Option<Vec<(FieldType, LinearTerm)>> {
        fn list(kind: &FieldType, value: &Symbolic) -> Option<Vec<(FieldType, LinearTerm)>> {
            match value {
                Symbolic::Number(term) => Some(vec![(kind.clone(), term.clone())]),
                Symbolic::List(items) => {
                    members(kind, items).map(|(k, item)| list(k, item)).collect::<Option<Vec<_>>>()
                }
                .map(|lists| lists.concat()),
                _ => None,
            }
        }
        let lists = self.fields.iter().zip(fields).map(|(field, value)| list(&field.kind, value));
        lists.collect::<Option<Vec<_>>>().map(|lists| lists.concat())
    }

    pub fn has_shape(&self, fields: &[Symbolic]) -> bool {
        self.shape.iter().zip(fields).all(|(model, value)| has_shape(model, value))
    }

    /// What the tracks of the fields hold for a position, unless they cannot hold it.
    pub fn point_of(&self, fields: &[Value]) -> Option<Vec<u64>> {
        let fields: Vec<_> = fields.iter().map(Symbolic::of).collect::<Option<_>>()?;
        let held = |(leaf, term): (FieldType, LinearTerm)| {
            u64::try_from(term.constant - self.floor_of(&leaf)).ok()
        };
        self.leaves_in(&fields).filter(|_| self.has_shape(&fields))?.into_iter().map(held).collect()
    }

    /// The other way round, unless a number passes 64 bits.
    pub fn fields_at(&self, point: &[u128]) -> Option<Vec<Value>> {
        fn fill(model: &Value, numbers: &mut dyn Iterator<Item = Option<i64>>) -> Option<Value> {
            let mut all = |items: &[Value]| items.iter().map(|item| fill(item, numbers)).collect();
            match model {
                Value::List(items) => Option::map(all(items), Value::List),
                Value::Tuple(items) => Option::map(all(items), Value::Tuple),
                Value::Bool(_) => numbers.next()?.map(|number| Value::Bool(number != 0)),
                _ => numbers.next()?.map(Value::Int),
            }
        }
        let number =
            |(&held, leaf)| i64::try_from(held as i128 + i128::from(self.floor_of(leaf))).ok();
        let mut numbers = point.iter().zip(&self.leaves).map(number);
        self.shape.iter().map(|model| fill(model, &mut numbers)).collect()
    }

    /// The name of each coordinate, with the value that its track holds as 0.
    pub fn names(&self) -> Vec<(String, i64)> {
        fn name(own: String, model: &Value) -> Vec<String> {
            match model {
                Value::List(items) | Value::Tuple(items) => {
                    let item = |(place, item)| name(format!("{own}[{place}]"), item);
                    items.iter().enumerate().flat_map(item).collect()
                }
                _ => vec![own],
            }
        }
        let fields = self.fields.iter().zip(&self.shape).flat_map(|(f, m)| name(f.name.clone(), m));
        let fields = fields.zip(self.leaves.iter().map(|leaf| self.floor_of(leaf)));
        self.param_names.iter().map(|name| (name.clone(), 0)).chain(fields).collect()
    }

    /// The least of some positions, as in `a = 1, b = 2`.
    pub fn describe_least(&self, positions: &Automaton) -> Result<String> {
        let numbers = positions.least(&self.tracks(0))?.map(|least| least.0).unwrap_or_default();
        let named = self.names().into_iter().zip(numbers);
        Ok(named
            .map(|((name, floor), held)| format!("{name} = {}", BigInt::from(held) + floor))
            .join(", "))
    }
}
