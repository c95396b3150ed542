//! The built-in functions that read and make graphs.

use smallvec::SmallVec;

use super::stored::{build, check_size, with_form};
use super::{families, labelling};
use crate::error::{Error, Result};
use crate::lang::arena::{handle, len_of, offset_of};
use crate::lang::builtins::Builtin;
use crate::lang::builtins::typing::{ints, takes};
use crate::lang::{Arena, Type, Word};

pub(crate) const FORMS: &[Builtin] = &[
    Builtin {
        name: "vertices",
        arguments: "g",
        about: "The vertices, ascending.",
        examples: &[("vertices(path(3))", "[0, 1, 2]")],
        typing: |types| takes(types, &[Type::Graph]).then(Type::ints),
        run: |arena, args, _| with_form!(arena, args[0], |form| form.vertex_list(arena)),
    },
    Builtin {
        name: "edges",
        arguments: "g",
        about: "The edges, ascending, each with its smaller end first.",
        examples: &[("edges(cycle(3))", "[(0, 1), (0, 2), (1, 2)]")],
        typing: |types| takes(types, &[Type::Graph]).then(edge_list),
        run: |arena, args, _| edges(arena, args[0]),
    },
    Builtin {
        name: "neighbours",
        arguments: "g, v",
        about: "The vertices joined to v, ascending. A loop joins v to itself.",
        examples: &[("neighbours(grid(3, 3), 4)", "[1, 3, 5, 7]")],
        typing: |types| takes(types, &[Type::Graph, Type::Int]).then(Type::ints),
        run: |arena, args, _| {
            let vertex = member(arena, args[0], args[1])?;
            with_form!(arena, args[0], |form| form.neighbour_list(arena, vertex))
        },
    },
    Builtin {
        name: "degree",
        arguments: "g, v",
        about: "How many neighbours v has.",
        examples: &[("degree(star(5), 0)", "5")],
        typing: |types| takes(types, &[Type::Graph, Type::Int]).then_some(Type::Int),
        run: |arena, args, _| {
            let vertex = member(arena, args[0], args[1])?;
            Ok(with_form!(arena, args[0], |form| form.degree(arena, vertex)) as Word)
        },
    },
    Builtin {
        name: "delete_vertices",
        arguments: "g, vs",
        about: "The graph without these vertices and their edges. Other numbers are ignored.",
        examples: &[("delete_vertices(path(4), [1])", "graph([(2, 3)], [0, 2, 3])")],
        typing: |types| takes(types, &[Type::Graph, Type::ints()]).then_some(Type::Graph),
        run: |arena, args, _| {
            with_form!(arena, args[0], |form| form.without_vertices(arena, args[1]))
        },
    },
    Builtin {
        name: "delete_edge",
        arguments: "g, u, v",
        about: "The graph without this edge. Its ends stay.",
        examples: &[("delete_edge(path(3), 1, 0)", "graph([(1, 2)], [0, 1, 2])")],
        typing: |types| takes(types, &[Type::Graph, Type::Int, Type::Int]).then_some(Type::Graph),
        run: |arena, args, _| delete_edge(arena, args[0], args[1], args[2]),
    },
    Builtin {
        name: "components",
        arguments: "g",
        about: "The connected parts, in the order of their smallest vertices.",
        examples: &[("[vertices(c) for c in components(graph([(0, 2)], 3))]", "[[0, 2], [1]]")],
        typing: |types| takes(types, &[Type::Graph]).then(|| Type::list(Type::Graph)),
        run: |arena, args, _| with_form!(arena, args[0], |form| form.components(arena)),
    },
    Builtin {
        name: "component",
        arguments: "g, v",
        about: "The connected part that holds v.",
        examples: &[("vertices(component(graph([(0, 1), (2, 3)]), 3))", "[2, 3]")],
        typing: |types| takes(types, &[Type::Graph, Type::Int]).then_some(Type::Graph),
        run: |arena, args, _| {
            let vertex = member(arena, args[0], args[1])?;
            with_form!(arena, args[0], |form| form.component(arena, vertex))
        },
    },
    Builtin {
        name: "unlabelled",
        arguments: "g",
        about: "The graph renumbered from 0, so that isomorphic ones usually become equal.",
        examples: &[("unlabelled(star(2)) == unlabelled(path(3))", "true")],
        typing: |types| takes(types, &[Type::Graph]).then_some(Type::Graph),
        run: |arena, args, _| labelling::unlabelled(arena, args[0]),
    },
    Builtin {
        name: "graph",
        arguments: "edges",
        about: "The graph with these edges, each a tuple or a list of two vertices.",
        examples: &[("edges(graph([[5, 2], [2, 5]]))", "[(2, 5)]")],
        typing: |types| takes(types, &[pairs()]).then_some(Type::Graph),
        run: |arena, args, _| graph(arena, args[0], 0, handle(0, 0)),
    },
    Builtin {
        name: "graph",
        arguments: "edges, n",
        about: "The graph with these edges, and every vertex below n.",
        examples: &[("vertices(graph([(0, 1)], 3))", "[0, 1, 2]")],
        typing: |types| takes(types, &[pairs(), Type::Int]).then_some(Type::Graph),
        run: |arena, args, _| graph(arena, args[0], args[1], handle(0, 0)),
    },
    Builtin {
        name: "graph",
        arguments: "edges, vs",
        about: "The graph with these edges, and these vertices too.",
        examples: &[("vertices(graph([(0, 1)], [7]))", "[0, 1, 7]")],
        typing: |types| takes(types, &[pairs(), Type::ints()]).then_some(Type::Graph),
        run: |arena, args, _| graph(arena, args[0], 0, args[1]),
    },
    Builtin {
        name: "path",
        arguments: "n",
        about: "A row of n vertices.",
        examples: &[("edges(path(3))", "[(0, 1), (1, 2)]")],
        typing: |types| ints(types, 1).then_some(Type::Graph),
        run: |arena, args, _| families::path(arena, args[0]),
    },
    Builtin {
        name: "cycle",
        arguments: "n",
        about: "A ring of n vertices, at least 3.",
        examples: &[("neighbours(cycle(5), 0)", "[1, 4]")],
        typing: |types| ints(types, 1).then_some(Type::Graph),
        run: |arena, args, _| families::cycle(arena, args[0]),
    },
    Builtin {
        name: "star",
        arguments: "n",
        about: "Vertex 0, joined to n leaves.",
        examples: &[("edges(star(2))", "[(0, 1), (0, 2)]")],
        typing: |types| ints(types, 1).then_some(Type::Graph),
        run: |arena, args, _| families::star(arena, args[0]),
    },
    Builtin {
        name: "complete",
        arguments: "n",
        about: "n vertices, each joined to all the others.",
        examples: &[("len(edges(complete(5)))", "10")],
        typing: |types| ints(types, 1).then_some(Type::Graph),
        run: |arena, args, _| families::complete(arena, args[0]),
    },
    Builtin {
        name: "bipartite",
        arguments: "m, n",
        about: "Each of the first m vertices, joined to each of the next n.",
        examples: &[("edges(bipartite(2, 1))", "[(0, 2), (1, 2)]")],
        typing: |types| ints(types, 2).then_some(Type::Graph),
        run: |arena, args, _| families::bipartite(arena, args[0], args[1]),
    },
    Builtin {
        name: "grid",
        arguments: "m, n",
        about: "m rows of n cells, where cell (i, j) is vertex `i * n + j`.",
        examples: &[("neighbours(grid(2, 3), 0)", "[1, 3]")],
        typing: |types| ints(types, 2).then_some(Type::Graph),
        run: |arena, args, _| families::grid(arena, args[0], args[1]),
    },
    Builtin {
        name: "petersen",
        arguments: "n, k",
        about: "A ring 0..n, and for each v in it an edge from n + v to v and to n + (v + k) % n.",
        examples: &[("neighbours(petersen(5, 2), 5)", "[0, 7, 8]")],
        typing: |types| ints(types, 2).then_some(Type::Graph),
        run: |arena, args, _| families::petersen(arena, args[0], args[1]),
    },
];

fn edge_list() -> Type {
    Type::list(Type::tuple([Type::Int, Type::Int]))
}

/// The edges that `graph` takes. Tuples of integers serve as lists.
fn pairs() -> Type {
    Type::list(Type::ints())
}

/// The number as a vertex of the graph.
#[inline]
pub(super) fn member(arena: &Arena, graph: Word, number: Word) -> Result<u32> {
    (u32::try_from(number).ok())
        .filter(|&vertex| with_form!(arena, graph, |form| form.has_vertex(arena, vertex)))
        .ok_or_else(|| Error::bad_input(format!("the graph has no vertex {number}")))
}

fn edges(arena: &mut Arena, graph: Word) -> Result<Word> {
    let size = with_form!(arena, graph, |form| form.edges(arena).count());
    let _scratch = (size > 256).then(|| arena.budget().reserve(8 * size as u64)).transpose()?;
    let mut ends = SmallVec::<[(u32, u32); 256]>::with_capacity(size);
    with_form!(arena, graph, |form| form.edges(arena).for_each(|edge| ends.push(edge)));
    let run = arena.alloc(3 * size)?;
    let (list, pairs) = arena.items_mut(run).split_at_mut(size);
    for (place, &(u, v)) in ends.iter().enumerate() {
        list[place] = handle(offset_of(run) + size + 2 * place, 2);
        (pairs[2 * place], pairs[2 * place + 1]) = (u.into(), v.into());
    }
    Ok(handle(offset_of(run), size))
}

fn delete_edge(arena: &mut Arena, graph: Word, u: Word, v: Word) -> Result<Word> {
    let (u, v) = (member(arena, graph, u)?, member(arena, graph, v)?);
    with_form!(arena, graph, |form| if form.has_edge(arena, u, v) {
        form.without_edge(arena, u, v)
    } else {
        Err(Error::bad_input(format!("the graph has no edge ({u}, {v})")))
    })
}

/// The graph with these edges, the vertices below `below`, and those in the list `others`.
fn graph(arena: &mut Arena, edges: Word, below: Word, others: Word) -> Result<Word> {
    let vertex = |&number: &Word| {
        u32::try_from(number).map_err(|_| {
            Error::bad_input(format!("a vertex is a number from 0 to {}, not {number}", u32::MAX))
        })
    };
    let edge = |&edge: &Word| match arena.items(edge) {
        [u, v] => Ok((vertex(u)?, vertex(v)?)),
        other => Err(Error::bad_input(format!("an edge is two vertices, not {other:?}"))),
    };
    if below < 0 {
        return Err(Error::bad_input(format!("`graph` needs n to be at least 0, not {below}")));
    }
    let listed = len_of(edges) + len_of(others);
    check_size(listed as u128 + below as u128)?;
    let _scratch = arena.budget().reserve(8 * listed as u64)?;
    let edges: SmallVec<[_; 256]> = arena.items(edges).iter().map(edge).collect::<Result<_>>()?;
    let others: SmallVec<[_; 256]> =
        arena.items(others).iter().map(vertex).collect::<Result<_>>()?;
    build(arena, (0..below as u32).chain(others.iter().copied()), edges.iter().copied())
}
