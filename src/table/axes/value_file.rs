//! Values that `name=@FILE` reads.

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use crate::files::read_text;
use crate::game::{Budget, Error, Result};
use crate::lang::syntax::lookalike_advice;
use crate::lang::{Type, Value, graph};
use crate::text::{Source, Span};

/// The most bytes that such a file may have.
const MOST_BYTES: u64 = 256 << 20;

pub(super) fn read(
    path: &str,
    wanted: &Type,
    header: Option<bool>,
    budget: &Budget,
    notes: &mut Vec<String>,
) -> Result<Value> {
    let source = Source::new(path, read_text(Path::new(path), MOST_BYTES)?);
    budget.reserve(source.text.len() as u64 * size_of::<Value>() as u64 / 2)?;
    match wanted {
        Type::Graph => {
            let list = graph::read_edge_list(&source, header)?;
            notes.push(list.reading);
            Ok(Value::Graph(list.graph))
        }
        Type::Text => Ok(Value::Text(source.text.trim_end_matches(['\r', '\n']).to_owned())),
        Type::List(item) if !item.is_scalar() => {
            let row = |numbers: Vec<Value>| match **item {
                Type::Tuple(_) => Value::Tuple(numbers),
                _ => Value::List(numbers),
            };
            let rows = Value::List(lines(&source)?.into_iter().map(row).collect());
            match Type::of(&rows) {
                Some(_) => Ok(rows),
                None => Err(Error::bad_input(format!("the lines of {path} differ in length"))),
            }
        }
        _ => {
            let mut lines = lines(&source)?;
            let counted = matches!(&lines[..], [first, rest @ ..] if !rest.is_empty()
                && first[..] == [Value::Int(rest.iter().map(Vec::len).sum::<usize>() as i64)]);
            match header {
                Some(true) if !lines.is_empty() => drop(lines.remove(0)),
                None if counted => notes.push(format!(
                    "the first line of {path} is read as an item; if it is their count, say --header yes"
                )),
                _ => {}
            }
            Ok(Value::List(lines.concat()))
        }
    }
}

/// The numbers on each line that has any. Brackets, commas and semicolons count as spaces.
fn lines(source: &Arc<Source>) -> Result<Vec<Vec<Value>>> {
    let number = |word: &str| {
        word.parse().map(Value::Int).map_err(|_| {
            let start = word.as_ptr().addr() - source.text.as_ptr().addr();
            Error::bad_input("this is not a whole number of at most 64 bits")
                .with_notes(word.chars().find_map(lookalike_advice))
                .at(source, Span::new(start, start + word.len()))
        })
    };
    let numbers = |line: &str| -> Result<Vec<Value>> {
        let line = line.split('#').next().unwrap_or_default();
        let words = line.split(|c: char| c.is_whitespace() || ",;[](){}".contains(c));
        words.filter(|word| !word.is_empty()).map(number).try_collect()
    };
    source.text.split(['\n', '\r']).map(numbers).filter_ok(|line| !line.is_empty()).try_collect()
}
