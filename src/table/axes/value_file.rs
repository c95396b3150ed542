//! Values that `name=@FILE` reads.

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use crate::files::{NumberLine, has_thousands_commas, number_lines, read_text};
use crate::game::{Budget, Error, Result};
use crate::lang::syntax::lookalike_advice;
use crate::lang::{Type, Value, graph};
use crate::text::{Source, Span};

/// The most bytes that such a file may have.
const MOST_BYTES: u64 = 256 << 20;

/// What a number of a list costs on its way to a position, as a few copies of a [`Value`].
const BYTES_PER_NUMBER: u64 = 4 * size_of::<Value>() as u64;

pub(super) fn read(
    path: &str,
    wanted: &Type,
    header: Option<bool>,
    budget: &Budget,
    notes: &mut Vec<String>,
) -> Result<Value> {
    let source = Source::new(path, read_text(Path::new(path), MOST_BYTES)?);
    let _memory = budget.reserve(source.text.len() as u64)?;
    match wanted {
        Type::Graph => {
            let list = graph::read_edge_list(&source, header, budget)?;
            notes.push(list.reading);
            Ok(Value::Graph(list.graph))
        }
        Type::Text => text(&source),
        _ => list(&source, wanted, header, budget, notes),
    }
}

fn text(source: &Arc<Source>) -> Result<Value> {
    match source.text.match_indices(char::REPLACEMENT_CHARACTER).next() {
        Some((at, mark)) => Err(Error::bad_input("this is not text")
            .with_notes(lookalike_advice(char::REPLACEMENT_CHARACTER))
            .at(source, Span::new(at, at + mark.len()))),
        None => Ok(Value::Text(source.text.trim_end_matches(['\r', '\n']).to_owned())),
    }
}

/// All the numbers, or where the items are lists or tuples, one item for each line.
fn list(
    source: &Arc<Source>,
    wanted: &Type,
    header: Option<bool>,
    budget: &Budget,
    notes: &mut Vec<String>,
) -> Result<Value> {
    let (title, mut lines) = number_lines(source);
    let name = &source.name;
    match (title, lines.clone().next()) {
        (Some(title), None) => {
            return Err(title.error("the file has only words, and should hold numbers"));
        }
        (Some(_), Some(first)) => {
            notes.push(format!("{name}: the numbers start on line {}", first.number));
        }
        (None, _) if header == Some(true) => _ = lines.next(),
        (None, _) => {}
    }
    let (mut count, mut memory) = (0, budget.empty_reservation());
    for width in lines.clone().map(NumberLine::width) {
        budget.check()?;
        memory.add(width as u64 * BYTES_PER_NUMBER)?;
        count += width;
    }
    let numbers = |line: NumberLine| -> Result<Vec<Value>> {
        budget.check()?;
        line.fields().map(|field| line.integer(field).map(Value::Int)).try_collect()
    };
    if let Type::List(item) = wanted
        && !item.is_scalar()
    {
        let row = |line: NumberLine| match &**item {
            Type::Tuple(parts) if parts.len() != line.width() => {
                let (found, wanted) = (line.width(), parts.len());
                Err(line.error(format_args!("a row is {wanted} numbers, and this has {found}")))
            }
            Type::Tuple(_) => numbers(line).map(Value::Tuple),
            _ => numbers(line).map(Value::List),
        };
        return lines.map(row).try_collect().map(Value::List);
    }
    refuse_columns(title, lines.clone())?;
    refuse_thousands(lines.clone())?;
    let mut items = Vec::with_capacity(count);
    for line in lines.clone() {
        items.extend(numbers(line)?);
    }
    let stands_alone = lines.next().is_some_and(|first| first.width() == 1);
    let is_unsaid = header.is_none() || (title.is_some() && header == Some(true));
    if is_unsaid && stands_alone && count > 1 && items[0] == Value::Int(count as i64 - 1) {
        let cure = if title.is_some() { "take it out" } else { "say --header yes" };
        notes.push(format!(
            "the first number of {name} is read as an item; if it is their count, {cure}"
        ));
    }
    Ok(Value::List(items))
}

/// Refuses a table such as `id,heap`, whose columns would be read as one list.
fn refuse_columns<'a>(
    title: Option<NumberLine>,
    mut lines: impl Iterator<Item = NumberLine<'a>>,
) -> Result<()> {
    let Some((names, first)) = title.zip(lines.next()) else { return Ok(()) };
    // A data frame leaves the column of its row numbers unnamed.
    let width = names.width() + usize::from(names.text.starts_with([',', ';']));
    if width > 1 && first.width() == width && lines.all(|line| line.width() == width) {
        return Err((names.error(format_args!("this names {width} columns, and a list has one")))
            .with_note("keep one column or, if every number is an item, start this line with #"));
    }
    Ok(())
}

/// Refuses `1,500` where it may be one number: every comma stands so, and either something else
/// parts the numbers or a group starts with 0.
fn refuse_thousands<'a>(lines: impl Iterator<Item = NumberLine<'a>> + Clone) -> Result<()> {
    let pieces = lines.flat_map(|line| {
        let pieces = line.text.split(|c: char| c.is_whitespace() || c == ';' || c == '"');
        pieces.filter(|piece| !piece.is_empty()).map(move |piece| (line, piece))
    });
    let mut with_commas = pieces.clone().filter(|(_, piece)| piece.contains(',')).peekable();
    let Some(&(line, piece)) = with_commas.peek() else { return Ok(()) };
    let is_doubtful = piece.contains(",0") || pieces.clone().nth(1).is_some();
    if is_doubtful && with_commas.all(|(_, piece)| has_thousands_commas(piece)) {
        return Err(line
            .error_at(
                piece,
                "this is ambiguous: a comma may set off thousands, or part two numbers",
            )
            .with_note("write thousands without a comma, or put a space after each comma"));
    }
    Ok(())
}
