//! Reading a graph from a file with an edge on each line.

use std::sync::Arc;

use itertools::Itertools;

use super::Graph;
use super::stored::check_size;
use crate::files::{NumberLine, number_lines};
use crate::game::{Budget, Error, Reservation, Result};
use crate::text::Source;

/// A graph read from a file.
#[derive(Debug)]
pub(crate) struct EdgeList {
    pub graph: Graph,
    /// A note for the user on how the file was understood.
    pub reading: String,
}

/// What the first line says, if it is read as a header.
struct Header {
    order: u32,
    size: Option<u32>,
}

/// Reads an edge list. `header` overrides the guess of whether its first line is a header.
pub(crate) fn read_edge_list(
    source: &Arc<Source>,
    header: Option<bool>,
    budget: &Budget,
) -> Result<EdgeList> {
    let (title, mut lines) = number_lines(source);
    let Some(first) = lines.next() else {
        return Err(Error::bad_input(format!("{} holds no edges", source.name))
            .with_note("write an edge on each line as two vertex numbers, as in `1 2`"));
    };
    // Two words are the names of the columns, unless they are a short title.
    let names = title.filter(|title| title.width() == 2);
    let is_shared =
        |mark| first.text.contains(mark) && names.is_some_and(|n| n.text.contains(mark));
    let has_names = [',', ';', '\t'].into_iter().any(is_shared);
    // `--header yes` may mean those words, and so says nothing of the line below them.
    let header = header.filter(|&yes| !yes || names.is_none());
    let may_be_header = !has_names && header != Some(false);
    let candidate = if may_be_header { Some(header_in(first)?) } else { None };
    let first_edge = match candidate {
        Some(Header { order, size }) => size.map(|size| (order, size)),
        None => Some(edge_in(first)?),
    };
    let mut memory = budget.empty_reservation();
    let mut edges = edges_in(lines.clone(), &mut memory, budget)?;
    let above = |order: u32| edges.iter().position(|&(u, v)| u.max(v) > order);
    let header = candidate.filter(|&Header { order, size }| {
        header.is_some()
            || size.is_none_or(|size| size as usize == edges.len() && above(order).is_none())
    });
    if let (Some(names), Some(Header { size: Some(_), .. })) = (names, &header) {
        return Err(first.error("this may be a header `n m`, or an edge").with_note(format!(
            "if it is a header, start line {} with #; if it is an edge, say --header no",
            names.number
        )));
    }

    let mut vertices = 0..0;
    let mut reading = match &header {
        Some(Header { order, size }) => {
            if let Some(size) = size.filter(|&size| size as usize != edges.len()) {
                let found = edges.len();
                return Err(
                    first.error(format!("the header says {size} edges, but {found} follow"))
                );
            }
            if let Some(line) = above(*order).and_then(|place| lines.nth(place)) {
                return Err(line.error(format!("a vertex is above the header's count, {order}")));
            }
            check_size((*order).into())?;
            let from = u32::from(!edges.iter().any(|&(u, v)| u.min(v) == 0));
            vertices = from..from + order;
            format!("line {} is a header, and vertices count from {from}", first.number)
        }
        None => {
            edges.extend(first_edge);
            match names.filter(|_| has_names) {
                Some(line) => format!("line {} names the columns", line.number),
                None => format!("line {} is an edge, not a header", first.number),
            }
        }
    };
    check_size(vertices.len() as u128 + edges.len() as u128)?;
    let written = edges.len();
    let graph = Graph::new(vertices, edges);
    let (order, size) = (graph.vertices().len(), graph.edges().len());
    reading = format!("{}: {reading}; {order} vertices, {size} edges", source.name);
    if size < written {
        reading += &format!(" ({written} with repeats, which count once)");
    }
    Ok(EdgeList { graph, reading })
}

fn edges_in<'a>(
    lines: impl Iterator<Item = NumberLine<'a>>,
    memory: &mut Reservation,
    budget: &Budget,
) -> Result<Vec<(u32, u32)>> {
    let mut edges = Vec::new();
    for line in lines {
        budget.check()?;
        check_size(edges.len() as u128)?;
        // The first line may join them later.
        memory.grow(&mut edges, 2)?;
        edges.push(edge_in(line)?);
    }
    Ok(edges)
}

fn vertex(line: NumberLine, field: &str) -> Result<u32> {
    u32::try_from(line.integer(field)?).map_err(|_| {
        line.error_at(field, format_args!("a vertex is a number from 0 to {}", u32::MAX))
    })
}

fn edge_in(line: NumberLine) -> Result<(u32, u32)> {
    if let Some((u, v)) = line.fields().collect_tuple() {
        return Ok((vertex(line, u)?, vertex(line, v)?));
    }
    line.fields().try_for_each(|field| line.integer(field).map(drop))?;
    let found = line.width();
    let advice = "leave out weights and row numbers, and give each edge its own line";
    Err(line
        .error(format_args!("an edge is two numbers, and this line has {found}"))
        .with_notes((found > 2).then(|| advice.to_owned())))
}

fn header_in(line: NumberLine) -> Result<Header> {
    match line.fields().exactly_one() {
        Ok(order) => Ok(Header { order: vertex(line, order)?, size: None }),
        Err(_) => edge_in(line).map(|(order, size)| Header { order, size: Some(size) }),
    }
}
