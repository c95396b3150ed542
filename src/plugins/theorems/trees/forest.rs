//! Rooted forests, laid out so that no walk needs recursion.

use petgraph::unionfind::UnionFind;

use crate::budget::{Budget, Reservation};
use crate::error::Result;

/// The most that a forest and the tables of a game on it take for each vertex.
const BYTES_PER_VERTEX: u64 = 64;

/// A rooted forest on the vertices `0..n`.
pub(crate) struct Forest {
    roots: Vec<u32>,
    /// Each other vertex with its parent, after all of its own children.
    links: Vec<(u32, u32)>,
    _memory: Reservation,
}

impl Forest {
    /// Hangs the edges from `roots`, or else from the smallest vertex of each tree. Gives `None`
    /// unless they are a forest with one root in each tree.
    pub fn new(
        vertices: usize,
        edges: &[(u32, u32)],
        roots: Option<Vec<u32>>,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let memory = budget.reserve(BYTES_PER_VERTEX * vertices as u64)?;
        let roots = roots.unwrap_or_else(|| smallest_of_each_tree(vertices, edges));
        // Each vertex keeps its degree and the XOR of its neighbours, which names a leaf's parent.
        let mut ends = vec![(0u32, 0u32); vertices];
        for (from, to) in edges.iter().flat_map(|&(u, v)| [(u, v), (v, u)]) {
            let (degree, neighbours) = &mut ends[from as usize];
            (*degree, *neighbours) = (*degree + 1, *neighbours ^ to);
        }
        for &root in &roots {
            ends[root as usize].0 = u32::MAX;
        }
        let mut links = Vec::with_capacity(edges.len());
        for mut leaf in 0..vertices as u32 {
            budget.check()?;
            while let (1, parent) = ends[leaf as usize] {
                ends[leaf as usize].0 = 0;
                let (degree, neighbours) = &mut ends[parent as usize];
                (*degree, *neighbours) = (*degree - 1, *neighbours ^ leaf);
                links.push((leaf, parent));
                leaf = parent;
            }
        }
        let is_sound = links.len() == edges.len() && links.len() + roots.len() == vertices;
        Ok(is_sound.then_some(Self { roots, links, _memory: memory }))
    }

    /// The tree in which vertex `i` is at `depths[i]`, if those are the depths of a preorder.
    pub fn from_depths(depths: &[u64], budget: &Budget) -> Result<Option<Self>> {
        let memory = budget.reserve(BYTES_PER_VERTEX * depths.len() as u64)?;
        let (mut path, mut links) = (Vec::new(), Vec::new());
        for (vertex, &depth) in (0..).zip(depths) {
            if depth > path.len() as u64 || (depth == 0) != (vertex == 0) {
                return Ok(None);
            }
            path.truncate(depth as usize);
            links.extend(path.last().map(|&parent| (vertex, parent)));
            path.push(vertex);
        }
        links.reverse();
        path.truncate(1);
        Ok(Some(Self { roots: path, links, _memory: memory }))
    }

    pub(super) fn vertices(&self) -> usize {
        self.roots.len() + self.links.len()
    }

    pub(super) fn roots(&self) -> impl Iterator<Item = usize> {
        self.roots.iter().map(|&root| root as usize)
    }

    /// Each child with its parent, from the leaves up. Reversed, it goes from the roots down.
    pub(super) fn links(&self) -> impl DoubleEndedIterator<Item = (usize, usize)> {
        self.links.iter().map(|&(child, parent)| (child as usize, parent as usize))
    }
}

fn smallest_of_each_tree(vertices: usize, edges: &[(u32, u32)]) -> Vec<u32> {
    let mut trees = UnionFind::new(vertices);
    for &(u, v) in edges {
        trees.union(u, v);
    }
    let mut seen = vec![false; vertices];
    let is_first =
        |&vertex: &u32| !std::mem::replace(&mut seen[trees.find_mut(vertex) as usize], true);
    (0..vertices as u32).filter(is_first).collect()
}
