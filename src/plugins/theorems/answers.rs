//! What the theorems share: reading a query, and writing moves.

use crate::lang::Value;
use crate::plugins::{FoundMove, Query};

/// A move that leaves more numbers than this is only described.
pub(super) const MOST_SHOWN: usize = 2000;

/// Fields or arguments that are `N` numbers, none of them negative.
pub(super) fn numbers<const N: usize>(values: &[Value]) -> Option<[u64; N]> {
    let values: &[Value; N] = values.try_into().ok()?;
    let mut numbers = [0; N];
    for (number, value) in numbers.iter_mut().zip(values) {
        *number = natural(value)?;
    }
    Some(numbers)
}

/// A position whose fields are `N` heaps.
pub(super) fn heaps<const N: usize>(query: &Query) -> Option<[u64; N]> {
    let Query::Position(fields) = query else { return None };
    numbers(fields)
}

/// A position whose one field is a list of heaps.
pub(super) fn row(query: &Query) -> Option<Vec<u64>> {
    let Query::Position(fields) = query else { return None };
    let [Value::List(items)] = &fields[..] else { return None };
    items.iter().map(natural).collect()
}

fn natural(value: &Value) -> Option<u64> {
    value.as_int()?.try_into().ok()
}

/// The position whose one field is this list.
pub(super) fn row_query(heaps: Vec<i64>) -> Query {
    Query::Position(vec![Value::from_iter(heaps)])
}

/// The position with these heaps for fields.
pub(super) fn heaps_query<const N: usize>(heaps: [i64; N]) -> Query {
    Query::Position(heaps.map(Value::Int).into())
}

/// A move to the position with these heaps for fields.
pub(super) fn to_heaps<const N: usize>(heaps: [u64; N], label: String) -> FoundMove {
    to_fields(heaps.into_iter().map(int).collect(), label)
}

/// A move to the list of heaps that `edit` makes of `heaps`.
pub(super) fn to_row(heaps: &[u64], label: String, edit: impl FnOnce(&mut Vec<u64>)) -> FoundMove {
    if heaps.len() > MOST_SHOWN {
        return FoundMove::described(label);
    }
    let mut heaps = heaps.to_vec();
    edit(&mut heaps);
    let list: Option<_> = heaps.into_iter().map(int).collect();
    to_fields(list.map(|items| vec![Value::List(items)]), label)
}

fn int(number: u64) -> Option<Value> {
    number.try_into().ok().map(Value::Int)
}

/// There are no fields if one of them would pass the range of the language's integers.
fn to_fields(fields: Option<Vec<Value>>, label: String) -> FoundMove {
    match fields {
        Some(fields) => FoundMove::to(fields).with_label(label),
        None => FoundMove::described(label),
    }
}
