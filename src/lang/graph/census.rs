//! All the unlabelled trees or graphs of some sizes.

use std::collections::BTreeSet;

use super::labelling::unlabelled;
use super::stored::build;
use crate::error::{Error, Limit, Result};
use crate::lang::builtins::Builtin;
use crate::lang::builtins::typing::{is_sizes, sizes};
use crate::lang::{Arena, Type, Word};

pub(crate) const FORMS: &[Builtin] = &[
    Builtin {
        name: "trees",
        arguments: "n",
        about: "One tree of each shape with 1 to `n <= 19` vertices, the smallest first. A range \
                or a list gives just those sizes. Vertex 0 is a centroid.",
        examples: &[("len(trees(6))", "14"), ("[diameter(g) for g in trees([5])]", "[2, 3, 4]")],
        typing: graphs_by_size,
        run: |arena, args, types| census(arena, args[0], &types[0], "trees", 19, free_trees),
    },
    Builtin {
        name: "rooted_trees",
        arguments: "n",
        about: "The same for trees that hang from vertex 0, with `n <= 16`. A parent has a lower \
                number than its children.",
        examples: &[(
            "[edges(g) for g in rooted_trees(3)]",
            "[[], [(0, 1)], [(0, 1), (0, 2)], [(0, 1), (1, 2)]]",
        )],
        typing: graphs_by_size,
        run: |arena, args, types| {
            census(arena, args[0], &types[0], "rooted_trees", 16, rooted_trees)
        },
    },
    Builtin {
        name: "graphs",
        arguments: "n",
        about: "The same for graphs without loops, connected or not, with `n <= 9`.",
        examples: &[("[len(edges(g)) for g in graphs(3)]", "[0, 0, 1, 0, 1, 2, 3]")],
        typing: graphs_by_size,
        run: |arena, args, types| census(arena, args[0], &types[0], "graphs", 9, graphs),
    },
];

fn graphs_by_size(types: &[Type]) -> Option<Type> {
    matches!(types, [given] if is_sizes(given)).then(|| Type::list(Type::Graph))
}

/// Makes the graphs with this many vertices, at least one, and adds them to a list.
type Enumerator = fn(&mut Arena, usize, &mut Vec<Word>) -> Result<()>;

fn census(
    arena: &mut Arena,
    given: Word,
    ty: &Type,
    name: &str,
    most: u64,
    enumerate: Enumerator,
) -> Result<Word> {
    let asked = sizes(arena, given, ty, &format!("{name}(n)"), "n")?;
    if let Some(size) = asked.iter().find(|&&size| size > most) {
        let message = format!("`{name}` lists those of at most {most} vertices, not {size}");
        return Err(Error::limit(Limit::Size, message));
    }
    let mut found = Vec::new();
    for size in 1..=most {
        if if ty.is_scalar() { size <= asked[0] } else { asked.contains(&size) } {
            enumerate(arena, size as usize, &mut found)?;
        }
    }
    arena.store(&found)
}

/// A rooted tree: the depths of its vertices in preorder, four bits each.
#[derive(Clone, Copy)]
struct PackedTree {
    depths: u64,
    size: usize,
}

impl PackedTree {
    /// Adds the depths of its vertices to a tree's, with its root at depth `top`.
    fn hang(self, top: u8, depths: &mut Vec<u8>) {
        depths.extend((0..self.size).map(|place| top + (self.depths >> (4 * place) & 15) as u8));
    }
}

/// Visits each tree of `size` vertices that begins with `depths`, and whose root goes on with a
/// multiset of `branches`, which are in order of size.
fn grow(
    depths: &mut Vec<u8>,
    size: usize,
    branches: &[PackedTree],
    visit: &mut dyn FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    let len = depths.len();
    if len == size {
        return visit(depths);
    }
    for (place, branch) in branches.iter().enumerate().take_while(|(_, b)| len + b.size <= size) {
        branch.hang(1, depths);
        grow(depths, size, &branches[..=place], visit)?;
        depths.truncate(len);
    }
    Ok(())
}

/// The rooted trees of up to `most <= 16` vertices, in order of size.
fn branches(most: usize) -> Result<Vec<PackedTree>> {
    let mut all = Vec::new();
    for size in 1..=most {
        let smaller = all.clone();
        grow(&mut vec![0], size, &smaller, &mut |depths| {
            let depths = depths.iter().rfold(0, |packed, &depth| packed << 4 | u64::from(depth));
            all.push(PackedTree { depths, size });
            Ok(())
        })?;
    }
    Ok(all)
}

fn add_tree(arena: &mut Arena, depths: &[u8], found: &mut Vec<Word>) -> Result<()> {
    arena.budget().check()?;
    let (mut latest, mut edges) = ([0; 32], [(0, 0); 32]);
    for (vertex, &depth) in depths.iter().enumerate().skip(1) {
        edges[vertex] = (latest[usize::from(depth) - 1], vertex as u32);
        latest[usize::from(depth)] = vertex as u32;
    }
    found.push(build(arena, 0..depths.len() as u32, edges[1..depths.len()].iter().copied())?);
    Ok(())
}

fn rooted_trees(arena: &mut Arena, size: usize, found: &mut Vec<Word>) -> Result<()> {
    grow(&mut vec![0], size, &branches(size - 1)?, &mut |depths| add_tree(arena, depths, found))
}

/// A tree has one centroid, whose branches are less than half of it, or an edge between two halves.
fn free_trees(arena: &mut Arena, size: usize, found: &mut Vec<Word>) -> Result<()> {
    let branches = branches(size / 2)?;
    let (small, halves) = branches.split_at(branches.partition_point(|b| 2 * b.size < size));
    grow(&mut vec![0], size, small, &mut |depths| add_tree(arena, depths, found))?;
    for (place, first) in halves.iter().enumerate() {
        for second in &halves[..=place] {
            let mut depths = Vec::new();
            first.hang(0, &mut depths);
            second.hang(1, &mut depths);
            add_tree(arena, &depths, found)?;
        }
    }
    Ok(())
}

/// The edges of a graph of at most 11 vertices, as one bit for each pair.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct EdgeSet {
    count: u32,
    pairs: u64,
}

impl EdgeSet {
    /// The place of the first of the edges from a vertex to the lower ones.
    fn row(vertex: u32) -> u32 {
        vertex * vertex.saturating_sub(1) / 2
    }

    /// The edges of a matrix one word wide.
    fn of(arena: &Arena, graph: Word) -> Self {
        let rows = (0..).zip(&arena.items(graph)[2..]);
        let pairs = rows.map(|(v, &row)| (row as u64 & ((1 << v) - 1)) << Self::row(v)).sum();
        Self { count: u64::count_ones(pairs), pairs }
    }

    fn store(arena: &mut Arena, size: u32, pairs: u64) -> Result<Word> {
        let all = (0..size).flat_map(|v| (0..v).map(move |u| (u, v)));
        build(arena, 0..size, all.filter(|&(u, v)| pairs >> (Self::row(v) + u) & 1 == 1))
    }
}

/// Every graph is a smaller one with a new vertex of the least degree.
fn graphs(arena: &mut Arena, size: usize, found: &mut Vec<Word>) -> Result<()> {
    let _scratch = arena.budget().reserve(1 << (3 * size - 3))?;
    let mut known = BTreeSet::from([EdgeSet { count: 0, pairs: 0 }]);
    let top = arena.top();
    for new in 1..size as u32 {
        for old in std::mem::take(&mut known) {
            let graph = EdgeSet::store(arena, new, old.pairs)?;
            let degrees: Vec<_> = arena.items(graph)[2..].iter().map(|r| r.count_ones()).collect();
            for joined in 0..1u32 << new {
                let degree = joined.count_ones();
                if (0..).zip(&degrees).all(|(v, old)| old + (joined >> v & 1) >= degree) {
                    arena.budget().check()?;
                    let pairs = old.pairs | u64::from(joined) << EdgeSet::row(new);
                    let graph = EdgeSet::store(arena, new + 1, pairs)?;
                    let graph = unlabelled(arena, graph)?;
                    known.insert(EdgeSet::of(arena, graph));
                }
                arena.reset(top);
            }
        }
    }
    for edges in known {
        found.push(EdgeSet::store(arena, size as u32, edges.pairs)?);
    }
    Ok(())
}
