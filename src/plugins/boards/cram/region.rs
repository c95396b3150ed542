//! Reading a graph as regions of a board.

use itertools::Itertools;
use petgraph::unionfind::UnionFind;

use crate::lang::Graph;

/// Connected free squares as (row, column), against the top left corner and no wider than high.
pub(super) struct CramRegion {
    pub squares: Vec<(usize, usize)>,
    pub width: usize,
    pub height: usize,
}

impl CramRegion {
    /// The region that some vertices and their edges make, if they are numbered as by `grid`.
    fn of(vertices: &[u32], edges: &[(u32, u32)]) -> Option<Self> {
        // Edges join squares that are 1 apart in a row, or a row's length apart in a column.
        let row = edges.iter().map(|(u, v)| v - u).max().filter(|&step| step > 0)?;
        let has = |vertex: Option<u32>| vertex.filter(|v| vertices.binary_search(v).is_ok());
        let expected = vertices.iter().flat_map(|&v| {
            let right = has(v.checked_add(1)).filter(|next| next % row != 0);
            right.into_iter().chain(has(v.checked_add(row))).map(move |next| (v, next))
        });
        if !expected.eq(edges.iter().copied()) {
            return None;
        }
        let (top, bottom) = (vertices.first()? / row, vertices.last()? / row);
        let (left, right) = vertices.iter().map(|v| v % row).minmax().into_option()?;
        let (height, width) = ((bottom - top) as usize + 1, (right - left) as usize + 1);
        let squares =
            vertices.iter().map(|v| ((v / row - top) as usize, (v % row - left) as usize));
        let squares = squares.map(|(i, j)| if width > height { (j, i) } else { (i, j) }).collect();
        Some(Self { squares, width: width.min(height), height: width.max(height) })
    }
}

/// The regions with room for a domino, the largest last, unless one is no part of a grid.
pub(super) fn regions(graph: &Graph) -> Option<Vec<CramRegion>> {
    let place = |vertex: u32| graph.vertices().partition_point(|&other| other < vertex);
    let mut groups = UnionFind::new(graph.vertices().len());
    for &(u, v) in graph.edges() {
        groups.union(place(u), place(v));
    }
    let edges = graph.edges().iter().copied().into_group_map_by(|&(u, _)| groups.find(place(u)));
    let region = |edges: Vec<(u32, u32)>| {
        let ends = edges.iter().flat_map(|&(u, v)| [u, v]).sorted().dedup().collect_vec();
        CramRegion::of(&ends, &edges)
    };
    let mut regions: Vec<_> = edges.into_values().map(region).collect::<Option<_>>()?;
    regions.sort_by(|a, b| (a.squares.len(), &a.squares).cmp(&(b.squares.len(), &b.squares)));
    Some(regions)
}
