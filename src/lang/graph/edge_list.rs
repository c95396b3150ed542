//! Reading a graph from a file with an edge on each line.

use std::sync::Arc;

use smallvec::SmallVec;

use super::Graph;
use super::stored::check_size;
use crate::files::is_comment;
use crate::game::{Error, Result};
use crate::text::{Source, Span};

/// A graph read from a file.
#[derive(Debug)]
pub(crate) struct EdgeList {
    pub graph: Graph,
    /// A note for the user on how the file was understood.
    pub reading: String,
}

/// A line with more on it than a comment.
#[derive(Clone, Copy)]
struct Line<'a> {
    source: &'a Arc<Source>,
    number: usize,
    text: &'a str,
}

/// What the first line says, if it is read as a header.
struct Header {
    order: u32,
    size: Option<u32>,
}

/// Reads an edge list. `header` overrides the guess of whether its first line is a header.
pub(crate) fn read_edge_list(source: &Arc<Source>, header: Option<bool>) -> Result<EdgeList> {
    let mut lines = lines_of(source).peekable();
    let titles = lines.next_if(|line| header != Some(false) && line.is_titles());
    let Some(first) = lines.next() else {
        return Err(Error::bad_input(format!("{} holds no edges", source.name))
            .with_note("write an edge on each line, as in `1 2`"));
    };
    let may_be_header = titles.is_none() && header != Some(false);
    let candidate = if may_be_header { Some(first.header()?) } else { None };
    let first_edge = match candidate {
        Some(Header { order, size }) => size.map(|size| (order, size)),
        None => Some(first.edge()?),
    };
    let mut edges = lines.clone().map(Line::edge).collect::<Result<Vec<_>>>()?;
    let above = |order: u32| edges.iter().position(|&(u, v)| u.max(v) > order);
    let header = candidate.filter(|&Header { order, size }| {
        header.is_some()
            || size.is_none_or(|size| size as usize == edges.len() && above(order).is_none())
    });

    let mut vertices = 0..0;
    let mut reading = match (&header, titles) {
        (Some(Header { order, size }), _) => {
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
        (None, titles) => {
            edges.extend(first_edge);
            match titles {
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

fn lines_of(source: &Arc<Source>) -> impl Iterator<Item = Line<'_>> + Clone {
    // Old Macintosh files end their lines with a carriage return alone.
    let texts = source.text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'));
    (1..).zip(texts).filter_map(move |(number, text)| {
        let hash = text.find(['#', '`']).filter(|&start| is_comment(&text[start..]));
        let comment = [hash, text.find('%'), text.find("//")].into_iter().flatten().min();
        let line = Line { source, number, text: text[..comment.unwrap_or(text.len())].trim() };
        line.fields().next().map(|_| line)
    })
}

impl<'a> Line<'a> {
    fn fields(self) -> impl Iterator<Item = &'a str> {
        let is_gap = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"' | '\u{1a}');
        self.text.split(is_gap).filter(|field| !field.is_empty())
    }

    /// Whether the line names a spreadsheet's two columns, as in `source,target`.
    fn is_titles(self) -> bool {
        self.fields().count() == 2 && self.fields().all(|f| f.starts_with(char::is_alphabetic))
    }

    fn numbers(self) -> Result<SmallVec<[u32; 2]>> {
        let number = |field: &str| {
            // Data frames write a whole number as `3.0`.
            let whole = field.split_once('.').filter(|(_, fraction)| *fraction == "0");
            whole.map_or(field, |(whole, _)| whole).parse().map_err(|_| {
                let shown: String = field.chars().take(40).flat_map(char::escape_debug).collect();
                self.error(format!("`{shown}` is not a whole number from 0 to {}", u32::MAX))
            })
        };
        self.fields().map(number).collect()
    }

    fn edge(self) -> Result<(u32, u32)> {
        match self.numbers()?[..] {
            [u, v] => Ok((u, v)),
            ref other => Err(self.not_an_edge(other.len())),
        }
    }

    fn header(self) -> Result<Header> {
        match self.numbers()?[..] {
            [order] => Ok(Header { order, size: None }),
            [order, size] => Ok(Header { order, size: Some(size) }),
            ref other => Err(self.not_an_edge(other.len())),
        }
    }

    fn not_an_edge(self, found: usize) -> Error {
        self.error(format!("an edge is two numbers, and this line has {found}"))
    }

    fn error(self, cause: String) -> Error {
        let start = self.text.as_ptr().addr() - self.source.text.as_ptr().addr();
        Error::bad_input(format!("line {} of {}: {cause}", self.number, self.source.name))
            .at(self.source, Span::new(start, start + self.text.len()))
    }
}
