//! The built-in functions that measure graphs and trees.

use super::adjacency::{Adjacency, NONE, SearchForest};
use super::builtins::member;
use super::stored::build;
use crate::error::{Error, Result};
use crate::lang::builtins::Builtin;
use crate::lang::builtins::typing::takes;
use crate::lang::{Arena, Type, Word};

pub(crate) const OF_GRAPHS: &[Builtin] = &[
    Builtin {
        name: "degrees",
        arguments: "g",
        about: "The degree of each vertex.",
        examples: &[("degrees(path(4))", "[1, 2, 2, 1]")],
        typing: |types| of_graph(types, 0, Type::ints()),
        run: |arena, args, _| {
            let graph = Adjacency::of(arena, args[0])?;
            counts(arena, graph.vertices().map(|vertex| graph.around(vertex).len()).collect())
        },
    },
    Builtin {
        name: "leaves",
        arguments: "g",
        about: "The vertices with exactly one neighbour.",
        examples: &[("leaves(path(4))", "[0, 3]")],
        typing: |types| of_graph(types, 0, Type::ints()),
        run: |arena, args, _| {
            let graph = Adjacency::of(arena, args[0])?;
            those(arena, &graph, &|vertex| graph.around(vertex).len() == 1)
        },
    },
    Builtin {
        name: "distance",
        arguments: "g, u, v",
        about: "The number of edges on a shortest path from u to v, or -1 if there is no path.",
        examples: &[("distance(cycle(7), 0, 5)", "2")],
        typing: |types| of_graph(types, 2, Type::Int),
        run: |arena, args, _| {
            let graph = Adjacency::of(arena, args[0])?;
            let depths = hung_from(arena, &graph, args)?.depths;
            Ok(signed(depths[place(arena, &graph, args[0], args[2])?]))
        },
    },
    Builtin {
        name: "distances",
        arguments: "g, u",
        about: "The distance from u to each vertex.",
        examples: &[("distances(graph([(0, 1), (1, 2)], 4), 2)", "[2, 1, 0, -1]")],
        typing: |types| of_graph(types, 1, Type::ints()),
        run: |arena, args, _| {
            let graph = Adjacency::of(arena, args[0])?;
            counts(arena, hung_from(arena, &graph, args)?.depths)
        },
    },
    Builtin {
        name: "diameter",
        arguments: "g",
        about: "The greatest distance between two vertices of one component. It takes linear \
                time in a forest, and otherwise a search from each vertex.",
        examples: &[("diameter(path(4))", "3"), ("diameter(cycle(7))", "3")],
        typing: |types| of_graph(types, 0, Type::Int),
        run: |arena, args, _| Adjacency::of(arena, args[0])?.diameter().map(signed),
    },
    Builtin {
        name: "component_sizes",
        arguments: "g",
        about: "How many vertices each of `components(g)` has.",
        examples: &[("component_sizes(graph([(0, 2)], 3))", "[2, 1]")],
        typing: |types| of_graph(types, 0, Type::ints()),
        run: |arena, args, _| {
            let forest = Adjacency::of(arena, args[0])?.spanning();
            counts(arena, forest.trees().map(<[_]>::len).collect())
        },
    },
    Builtin {
        name: "matching_size",
        arguments: "g",
        about: "The most edges of which no two share an end, loops aside. It takes linear time \
                in a forest, and otherwise up to cubic time.",
        examples: &[("matching_size(star(3))", "1"), ("matching_size(petersen(5, 2))", "5")],
        typing: |types| of_graph(types, 0, Type::Int),
        run: |arena, args, _| Adjacency::of(arena, args[0])?.matching_size().map(signed),
    },
    Builtin {
        name: "is_connected",
        arguments: "g",
        about: "Whether there is exactly one component.",
        examples: &[("is_connected(graph([(0, 2)], 3))", "false")],
        typing: |types| of_graph(types, 0, Type::Bool),
        run: |arena, args, _| {
            Ok((Adjacency::of(arena, args[0])?.spanning().trees().count() == 1).into())
        },
    },
    Builtin {
        name: "is_bipartite",
        arguments: "g",
        about: "Whether there is no cycle of odd length. A loop is one.",
        examples: &[("is_bipartite(cycle(6))", "true")],
        typing: |types| of_graph(types, 0, Type::Bool),
        run: |arena, args, _| Ok(Adjacency::of(arena, args[0])?.is_bipartite().into()),
    },
    Builtin {
        name: "is_forest",
        arguments: "g",
        about: "Whether there is no cycle.",
        examples: &[("is_forest(graph([(0, 2)], 3))", "true")],
        typing: |types| of_graph(types, 0, Type::Bool),
        run: |arena, args, _| {
            let graph = Adjacency::of(arena, args[0])?;
            Ok(graph.is_only(&graph.spanning()).into())
        },
    },
    Builtin {
        name: "is_tree",
        arguments: "g",
        about: "Whether it is a connected forest.",
        examples: &[("is_tree(star(3))", "true")],
        typing: |types| of_graph(types, 0, Type::Bool),
        run: |arena, args, _| {
            let graph = Adjacency::of(arena, args[0])?;
            let forest = graph.spanning();
            Ok((forest.trees().count() == 1 && graph.is_only(&forest)).into())
        },
    },
];

pub(crate) const OF_ROOTED_TREES: &[Builtin] = &[
    Builtin {
        name: "depths",
        arguments: "g",
        about: "The distance of each vertex from its root.",
        examples: &[("depths(graph([(0, 1), (1, 2), (0, 3)]))", "[0, 1, 2, 1]")],
        typing: |types| of_graph(types, 0, Type::ints()),
        run: |arena, args, _| counts(arena, rooted(arena, args[0], "depths")?.1.depths),
    },
    Builtin {
        name: "heights",
        arguments: "g",
        about: "The distance from each vertex down to the deepest one below it.",
        examples: &[("heights(graph([(0, 1), (1, 2), (0, 3)]))", "[2, 1, 0, 0]")],
        typing: |types| of_graph(types, 0, Type::ints()),
        run: |arena, args, _| {
            let (_graph, forest) = rooted(arena, args[0], "heights")?;
            let mut heights = vec![0; forest.order.len()];
            for &vertex in forest.order.iter().rev() {
                let above = heights[vertex] + 1;
                if let Some(height) = heights.get_mut(forest.parents[vertex]) {
                    *height = above.max(*height);
                }
            }
            counts(arena, heights)
        },
    },
    Builtin {
        name: "subtree_sizes",
        arguments: "g",
        about: "For each vertex, how many hang from it, itself included.",
        examples: &[("subtree_sizes(graph([(0, 1), (1, 2), (0, 3)]))", "[4, 2, 1, 1]")],
        typing: |types| of_graph(types, 0, Type::ints()),
        run: |arena, args, _| {
            counts(arena, rooted(arena, args[0], "subtree_sizes")?.1.subtree_sizes())
        },
    },
    Builtin {
        name: "parents",
        arguments: "g",
        about: "The parent of each vertex, and -1 for a root.",
        examples: &[("parents(graph([(0, 1), (1, 2), (0, 3)]))", "[-1, 0, 1, 0]")],
        typing: |types| of_graph(types, 0, Type::ints()),
        run: |arena, args, _| {
            let (graph, forest) = rooted(arena, args[0], "parents")?;
            let number = |&parent: &usize| graph.numbers.get(parent).map_or(NONE, |&v| v as usize);
            counts(arena, forest.parents.iter().map(number).collect())
        },
    },
    Builtin {
        name: "children",
        arguments: "g",
        about: "The children of each vertex, ascending. To recurse over a large tree, call it \
                once and pass the lists on.",
        examples: &[("children(graph([(0, 1), (1, 2), (0, 3)]))", "[[1, 3], [2], [], []]")],
        typing: |types| of_graph(types, 0, Type::list(Type::ints())),
        run: |arena, args, _| {
            let (graph, forest) = rooted(arena, args[0], "children")?;
            let lists = graph.vertices().map(|vertex| children(arena, &graph, &forest, vertex));
            let lists = lists.collect::<Result<Vec<_>>>()?;
            arena.store(&lists)
        },
    },
    Builtin {
        name: "children",
        arguments: "g, v",
        about: "The children of v, ascending.",
        examples: &[("children(path(4), 1)", "[2]")],
        typing: |types| of_graph(types, 1, Type::ints()),
        run: |arena, args, _| {
            let (graph, forest) = rooted(arena, args[0], "children")?;
            children(arena, &graph, &forest, place(arena, &graph, args[0], args[1])?)
        },
    },
    Builtin {
        name: "subtree",
        arguments: "g, v",
        about: "The tree of v and all below it. The vertices keep their numbers.",
        examples: &[("edges(subtree(path(4), 1))", "[(1, 2), (2, 3)]")],
        typing: |types| of_graph(types, 1, Type::Graph),
        run: |arena, args, _| {
            let (graph, forest) = rooted(arena, args[0], "subtree")?;
            let top = place(arena, &graph, args[0], args[1])?;
            let (mut waiting, mut edges) = (vec![top], Vec::new());
            while let Some(u) = waiting.pop() {
                for &v in graph.around(u).iter().filter(|&&v| v != forest.parents[u]) {
                    waiting.push(v);
                    edges.push((graph.numbers[u], graph.numbers[v]));
                }
            }
            build(arena, [graph.numbers[top]].iter().copied(), edges.iter().copied())
        },
    },
    Builtin {
        name: "leaves",
        arguments: "g, root",
        about: "The vertices with no children, when the tree hangs from `root`.",
        examples: &[("leaves(path(4), 0)", "[3]"), ("leaves(path(1), 0)", "[0]")],
        typing: |types| of_graph(types, 1, Type::ints()),
        run: |arena, args, _| {
            let (graph, _) = rooted(arena, args[0], "leaves")?;
            let depths = hung_from(arena, &graph, args)?.depths;
            those(arena, &graph, &|vertex| {
                depths[vertex] != NONE && graph.around(vertex).len() == depths[vertex].min(1)
            })
        },
    },
];

/// `result`, if the arguments are a graph and this many vertices.
fn of_graph(types: &[Type], vertices: usize, result: Type) -> Option<Type> {
    takes(types, &[Type::Graph, Type::Int, Type::Int][..=vertices]).then_some(result)
}

/// The count as a word, in which [`NONE`] is -1.
fn signed(count: usize) -> Word {
    count as isize as Word
}

fn counts(arena: &mut Arena, counts: Vec<usize>) -> Result<Word> {
    arena.store(&counts.into_iter().map(signed).collect::<Vec<_>>())
}

/// Makes a list of the vertices that pass a test.
fn those(arena: &mut Arena, graph: &Adjacency, passes: &dyn Fn(usize) -> bool) -> Result<Word> {
    numbers(arena, graph, &mut graph.vertices().filter(|&vertex| passes(vertex)))
}

fn numbers(
    arena: &mut Arena,
    graph: &Adjacency,
    vertices: &mut dyn Iterator<Item = usize>,
) -> Result<Word> {
    arena.store(&vertices.map(|vertex| graph.numbers[vertex].into()).collect::<Vec<_>>())
}

fn place(arena: &Arena, graph: &Adjacency, stored: Word, number: Word) -> Result<usize> {
    let vertex = member(arena, stored, number)?;
    Ok(graph.numbers.partition_point(|&other| other < vertex))
}

/// The search from the vertex that is the second argument.
fn hung_from(arena: &Arena, graph: &Adjacency, args: &[Word]) -> Result<SearchForest> {
    Ok(graph.search(&mut [place(arena, graph, args[0], args[1])?].into_iter()))
}

fn rooted(arena: &Arena, stored: Word, function: &str) -> Result<(Adjacency, SearchForest)> {
    let graph = Adjacency::of(arena, stored)?;
    let forest = graph.spanning();
    if !graph.is_only(&forest) {
        let message = format!("`{function}` needs a tree or a forest, but this graph has a cycle");
        return Err(Error::bad_input(message));
    }
    Ok((graph, forest))
}

fn children(
    arena: &mut Arena,
    graph: &Adjacency,
    forest: &SearchForest,
    vertex: usize,
) -> Result<Word> {
    let parent = forest.parents[vertex];
    numbers(arena, graph, &mut graph.around(vertex).iter().copied().filter(|&v| v != parent))
}
