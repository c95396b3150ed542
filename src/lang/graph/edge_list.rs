//! Reading a graph from an edge list, from lists of neighbours, or from graph6.

use std::ops::Range;

use itertools::Itertools;
use petgraph::graph6::from_graph6_representation;

use super::Graph;
use super::stored::check_size;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::sheet::{Cells, Labels, Page, ReadChoice, ReadOptions, Row, Sheet};

/// A graph read from a file.
#[derive(Debug)]
pub(crate) struct EdgeList {
    pub graph: Graph,
    /// A note for the user on how the file was understood.
    pub reading: String,
}

/// Reads a text, which messages call `name`.
pub(crate) fn read_edge_list(
    name: &str,
    text: &str,
    options: ReadOptions,
    budget: &Budget,
) -> Result<EdgeList> {
    let (graph, how) = match graph6(name, text, budget)? {
        Some(graph) => (graph, "graph6, whose vertices count from 0".into()),
        None => {
            let page = Page::new(name, text, Cells::Integers, budget)?;
            from_sheet(Sheet::of(&page, options, budget)?, name, budget)?
        }
    };
    let (order, size) = (graph.vertices().len(), graph.edges().len());
    Ok(EdgeList { graph, reading: format!("{name}: {how}; {order} vertices, {size} edges") })
}

fn from_sheet(mut sheet: Sheet, name: &str, budget: &Budget) -> Result<(Graph, String)> {
    for row in &mut sheet.rows {
        // networkx writes `{}` for an edge with no attributes.
        row.retain(|cell| *cell != "{}");
        match row[..] {
            [from, "-", to] => *row = [from, to].into(),
            [edge] if edge.rfind('-') > Some(0) => *row = edge.splitn(2, '-').collect(),
            _ => {}
        }
    }
    sheet.rows.retain(|row| !row.is_empty());
    sheet.remove_row_labels();
    if sheet.rows.is_empty() {
        return Err(Error::bad_input(format!("{name} holds no edges"))
            .with_note("write an edge on each line as two vertex numbers, as in `1 2`"));
    }
    if let [_, .., last] = &sheet.rows[..]
        && last[..] == ["0", "0"]
    {
        return Err(
            sheet.error(last[0], "this may end a contest's input: remove it, or move it up")
        );
    }
    let header = take_header(&mut sheet)?;
    let count = sheet.rows.iter().map(Row::len).sum::<usize>();
    check_size(count as u128 / 2)?;
    let _memory = budget.reserve(32 * count as u64)?;
    let (mut vertices, mut edges) = (Vec::new(), Vec::new());
    let lists_neighbours = sheet.keys == Some(1) && sheet.rows.iter().any(|row| row.len() != 2);
    for row in &sheet.rows {
        if row.len() != 2 && !lists_neighbours {
            return Err(no_edge(&sheet, row));
        }
        let from = vertex(&sheet, row[0])?;
        vertices.extend(lists_neighbours.then_some(from));
        for cell in &row[1..] {
            let to = vertex(&sheet, cell)?;
            // Lists of neighbours give each edge from both its ends.
            edges
                .push((if lists_neighbours || from < to { (from, to) } else { (to, from) }, *cell));
        }
    }
    let how = match header {
        Some(header) => {
            let all = numbering(&sheet, &header, &edges)?;
            let (line, from) = (sheet.page.line_of(header[0]), all.start);
            vertices.extend(all);
            format!("line {line} is a header, and vertices count from {from}")
        }
        None => format!("line {} is an edge, not a header", sheet.page.line_of(sheet.rows[0][0])),
    };
    edges.sort_by_key(|edge| edge.0);
    if let Some((_, ((u, v), cell))) =
        edges.iter().tuple_windows().find(|(one, next)| one.0 == next.0)
    {
        return Err(sheet
            .error(cell, format_args!("the edge {u} {v} is repeated"))
            .with_note("a graph has no parallel edges and no directions: give each edge once"));
    }
    Ok((Graph::new(vertices, edges.into_iter().map(|edge| edge.0)), how))
}

/// Takes out the first row if it is `n` or `n m`, and before it a `1` that counts the tests.
fn take_header<'a>(sheet: &mut Sheet<'a>) -> Result<Option<Row<'a>>> {
    let may_count = sheet.keys.is_none() && sheet.options.header != Some(false);
    if may_count && matches!(&sheet.rows[..], [tests, _, _, ..] if tests[..] == ["1"]) {
        sheet.rows.remove(0);
    }
    let seen = match sheet.rows[0].len() {
        2 if may_count => sheet.opens_with_sizes(),
        width => Some(may_count && width == 1),
    };
    let (top, count) = (&sheet.rows[0], (sheet.rows.len() - 1).to_string());
    let what = format!("the counts `n m`, and {count} edges follow");
    if seen.or(sheet.options.header).is_none() && !top.contains(&count.as_str()) {
        let cause = format!("this is ambiguous: the first line may hold a root, or {what}");
        return Err(sheet
            .doubt(top[0], cause, &[("it is an edge", ReadChoice::Header(false))])
            .with_note("if it is a header, keep only the number of vertices in it"));
    }
    sheet.take_header(seen, &what)
}

/// The vertices that a header promises, once the edges are seen to keep that promise.
fn numbering(sheet: &Sheet, header: &Row, edges: &[((u32, u32), &str)]) -> Result<Range<u32>> {
    let (mut order, found) = (vertex(sheet, header[0])?, edges.len());
    if header.len() > 2 {
        return Err(sheet.error(header[2], "a header is `n` or `n m`"));
    }
    match header.get(1).map(|cell| vertex(sheet, cell)).transpose()? {
        Some(size) if size as usize == found => {}
        Some(size) if order as usize == found => order = size,
        Some(size) => {
            let cause = format!("the header says {size} edges, but {found} follow");
            return Err(sheet.error(header[1], cause));
        }
        None => {}
    }
    if let Some((_, cell)) = edges.iter().find(|((u, v), _)| *u.max(v) > order) {
        return Err(sheet
            .error(cell, format_args!("a vertex is above the header's count, {order}"))
            .with_note("a file holds one graph, under a line `n` or `n m`: vertices, then edges"));
    }
    check_size(u128::from(order) + found as u128)?;
    let ends = || edges.iter().flat_map(|((u, v), _)| [*u, *v]);
    let from = u32::from(!ends().contains(&0));
    let may_count_edges = header.len() == 1 && order as usize == found;
    if may_count_edges
        && sheet.options.header.is_none()
        && ends().max() < (from + order).checked_sub(1)
    {
        let cause = "this is ambiguous: it may count the vertices, or the edges";
        return Err((sheet.doubt(
            header[0],
            cause,
            &[("it counts vertices", ReadChoice::Header(true))],
        ))
        .with_note("if it counts edges, write the number of vertices before it"));
    }
    Ok(from..from + order)
}

fn vertex(sheet: &Sheet, cell: &str) -> Result<u32> {
    u32::try_from(sheet.integer(cell)?)
        .map_err(|_| sheet.error(cell, format_args!("a vertex is a number from 0 to {}", u32::MAX)))
}

fn no_edge(sheet: &Sheet, row: &Row) -> Error {
    let cause = format!("an edge is two numbers, and this line has {}", row.len());
    let rows = [("the first is a row number", ReadChoice::Labels(Labels::Rows))];
    sheet
        .doubt(row[0], cause, if row.len() == 3 { &rows } else { &[] })
        .with_note("leave out weights and attributes; write an adjacency list as `1: 2 3`")
        .with_note("for an adjacency matrix or a parent array, list the edges")
}

/// The graph of a text in nauty's graph6, and `None` for any other text.
fn graph6(name: &str, text: &str, budget: &Budget) -> Result<Option<Graph>> {
    let lines = text.split(['\n', '\r']).map(|line| line.trim().trim_start_matches(">>graph6<<"));
    let mut lines = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
    let Some(line) = lines.next() else { return Ok(None) };
    let is_coded =
        |line: &str| !line.is_empty() && line.bytes().all(|byte| (63..=126).contains(&byte));
    if line.strip_prefix([':', '&']).is_some_and(is_coded) {
        return Err(Error::bad_input(format!("{name} is in nauty's sparse6 or digraph6"))
            .with_note("give an edge list, or graph6"));
    }
    if !is_coded(line) || !lines.clone().all(is_coded) {
        return Ok(None);
    }
    let sixes = line.bytes().map(|byte| u64::from(byte - 63));
    let (skipped, length) = if line.starts_with('~') { (1, 4) } else { (0, 1) };
    let order = sixes.clone().take(length).skip(skipped).fold(0, |order, six| order << 6 | six);
    let pairs = order * order.saturating_sub(1) / 2;
    if line.len() as u64 != length as u64 + pairs.div_ceil(6) {
        return Err(Error::bad_input(format!("{name} holds no edges, and is not valid graph6")));
    }
    if lines.next().is_some() {
        return Err(Error::bad_input(format!("{name} holds several graphs in graph6: keep one")));
    }
    let size = u64::from(sixes.map(u64::count_ones).fold(0, u32::saturating_add));
    check_size((order + size).into())?;
    let _memory = budget.reserve(32 * (line.len() as u64 + size))?;
    let (order, edges) = from_graph6_representation::<u32>(line.into());
    Ok(Some(Graph::new(0..order as u32, edges)))
}
