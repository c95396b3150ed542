//! Moving values into the arena and out of it.

use super::{Arena, Type, Value, Word, graph};
use crate::error::Result;

pub(crate) fn store(arena: &mut Arena, value: &Value) -> Result<Word> {
    match value {
        Value::Int(number) => Ok(*number),
        Value::Bool(truth) => Ok((*truth).into()),
        Value::Graph(graph) => graph::store(arena, graph),
        Value::Text(text) => {
            let run = arena.alloc(text.chars().count())?;
            (arena.items_mut(run).iter_mut().zip(text.chars()))
                .for_each(|(word, letter)| *word = u32::from(letter).into());
            Ok(run)
        }
        Value::List(items) | Value::Tuple(items) => {
            let run = arena.alloc(items.len())?;
            for (place, item) in items.iter().enumerate() {
                arena.items_mut(run)[place] = store(arena, item)?;
            }
            Ok(run)
        }
    }
}

pub(crate) fn load(arena: &Arena, of: &Type, word: Word) -> Value {
    match of {
        Type::Never | Type::Int => Value::Int(word),
        Type::Bool => Value::Bool(word != 0),
        Type::Graph => Value::Graph(graph::load(arena, word)),
        Type::Text => Value::Text(
            arena.items(word).iter().filter_map(|&letter| char::from_u32(letter as u32)).collect(),
        ),
        Type::List(of) => {
            Value::List(arena.items(word).iter().map(|&item| load(arena, of, item)).collect())
        }
        Type::Tuple(types) => Value::Tuple(
            arena
                .items(word)
                .iter()
                .zip(&**types)
                .map(|(&item, of)| load(arena, of, item))
                .collect(),
        ),
    }
}

/// Like [`load`], but refuses a value that would not fit in the budget's memory. In the arena
/// the items of `[[0] * 1e6] * 1e6` share their words; outside it they do not.
pub(crate) fn load_within_budget(arena: &Arena, of: &Type, word: Word) -> Result<Value> {
    let most = arena.budget().free_memory() / size_of::<Value>() as u64;
    let mut count = 0;
    count_values(arena, of, word, most, &mut count);
    arena.budget().reserve(count.saturating_mul(size_of::<Value>() as u64))?;
    Ok(load(arena, of, word))
}

fn count_values(arena: &Arena, of: &Type, word: Word, most: u64, count: &mut u64) {
    if of.is_scalar() || *count > most {
        return;
    }
    *count += arena.items(word).len() as u64;
    if !of.is_flat() {
        for (place, &item) in arena.items(word).iter().enumerate() {
            count_values(arena, of.part(place), item, most, count);
        }
    }
}
