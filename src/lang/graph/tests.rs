use std::collections::HashSet;

use itertools::Itertools;
use petgraph::algo::is_isomorphic;
use petgraph::graph::UnGraph;
use proptest::prelude::*;

use super::*;
use crate::budget::Budget;
use crate::error::{ErrorKind, Limit, Result};
use crate::lang::{Arena, Word};

fn arena() -> Arena {
    Arena::new(&Budget::new())
}

fn call(arena: &mut Arena, name: &str, args: &[Word]) -> Result<Word> {
    let fits = |form: &&crate::lang::builtins::Builtin| {
        form.name == name && form.arguments.split(',').count() == args.len()
    };
    let mut forms = [FORMS, CENSUSES, OF_GRAPHS, OF_ROOTED_TREES].into_iter().flatten();
    (forms.find(fits).unwrap().run)(arena, args, &[crate::lang::Type::Int])
}

fn made(name: &str, args: &[Word]) -> Result<Graph> {
    let arena = &mut arena();
    call(arena, name, args).map(|graph| load(arena, graph))
}

/// Checks that `run` is `expected`, word for word.
fn assert_encodes(arena: &mut Arena, run: Word, expected: &Graph) {
    let stored = store(arena, expected).unwrap();
    assert_eq!(&load(arena, run), expected);
    assert_eq!(arena.items(run), arena.items(stored));
}

fn induced(graph: &Graph, keeps: impl Fn(u32) -> bool) -> Graph {
    Graph::new(
        graph.vertices().iter().copied().filter(|&v| keeps(v)),
        graph.edges().iter().copied().filter(|&(u, v)| keeps(u) && keeps(v)),
    )
}

fn component_of(graph: &Graph, vertex: u32) -> Graph {
    let mut reached = HashSet::from([vertex]);
    while let Some(&(u, v)) =
        graph.edges().iter().find(|(u, v)| reached.contains(u) != reached.contains(v))
    {
        reached.extend([u, v]);
    }
    induced(graph, |v| reached.contains(&v))
}

fn unlabelled(graph: &Graph) -> Graph {
    let arena = &mut arena();
    let stored = store(arena, graph).unwrap();
    let result = call(arena, "unlabelled", &[stored]).unwrap();
    load(arena, result)
}

fn shuffled(graph: &Graph, spread: u32, seed: u64) -> Graph {
    let mut names: Vec<u32> = (0..graph.vertices().len() as u32 + spread).collect();
    fastrand::Rng::with_seed(seed).shuffle(&mut names);
    let name = |v: &u32| names[graph.vertices().binary_search(v).unwrap()];
    Graph::new(
        graph.vertices().iter().map(name),
        graph.edges().iter().map(|(u, v)| (name(u), name(v))),
    )
}

fn as_petgraph(graph: &Graph) -> UnGraph<(), ()> {
    let mut copy = UnGraph::default();
    let nodes: Vec<_> = graph.vertices().iter().map(|_| copy.add_node(())).collect();
    let node = |v: &u32| nodes[graph.vertices().binary_search(v).unwrap()];
    copy.extend_with_edges(graph.edges().iter().map(|(u, v)| (node(u), node(v))));
    copy
}

/// Graphs of up to `most` vertices, in every form of storage.
fn graphs(most: usize) -> impl Strategy<Value = Graph> {
    let spans = prop::sample::select(vec![8, 64, 70, 130, 256, 270, u32::MAX]);
    let vertices = spans.prop_flat_map(move |span| prop::collection::vec(0..span, 1..most));
    vertices.prop_flat_map(|vertices| {
        let end = || prop::sample::select(vertices.clone());
        prop::collection::vec((end(), end()), 0..2 * vertices.len())
            .prop_map(move |edges| Graph::new(vertices.clone(), edges))
    })
}

proptest! {
    #![proptest_config(crate::game::seeded(256))]

    #[test]
    fn a_packed_graph_comes_back(graph in graphs(100)) {
        let (arena, mut key) = (&mut arena(), Vec::new());
        let stored = store(arena, &graph).unwrap();
        pack(arena, stored, &mut key);
        key.push(0xff);
        let rest = &mut &key[..];
        let unpacked = unpack(arena, rest).unwrap();
        assert_encodes(arena, unpacked, &graph);
        assert_eq!(*rest, [0xff]);
    }

    #[test]
    fn functions_agree_with_plain_lists(graph in graphs(30), choice in 0..1000usize) {
        let arena = &mut arena();
        let g = store(arena, &graph).unwrap();
        let words = |list: &[u32]| list.iter().map(|&v| Word::from(v)).collect_vec();
        let vertex = graph.vertices()[choice % graph.vertices().len()];

        let vertices = call(arena, "vertices", &[g]).unwrap();
        assert_eq!(arena.items(vertices), words(graph.vertices()));
        let edges = call(arena, "edges", &[g]).unwrap();
        let pairs = arena.items(edges).iter().map(|&edge| arena.items(edge).to_vec());
        itertools::assert_equal(pairs, graph.edges().iter().map(|&(u, v)| words(&[u, v])));

        let joined = |&v: &u32| graph.edges().contains(&(v.min(vertex), v.max(vertex)));
        let near = graph.vertices().iter().copied().filter(joined).collect_vec();
        let neighbours = call(arena, "neighbours", &[g, vertex.into()]).unwrap();
        assert_eq!(arena.items(neighbours), words(&near));
        assert_eq!(call(arena, "degree", &[g, vertex.into()]).unwrap(), near.len() as Word);
        let rest = call(arena, "delete_vertices", &[g, neighbours]).unwrap();
        assert_encodes(arena, rest, &induced(&graph, |v| !near.contains(&v)));

        if let Some(&(u, v)) = graph.edges().get(choice % 8) {
            let cut = call(arena, "delete_edge", &[g, v.into(), u.into()]).unwrap();
            let others = graph.edges().iter().copied().filter(|&edge| edge != (u, v));
            assert_encodes(arena, cut, &Graph::new(graph.vertices().to_vec(), others));
            assert!(call(arena, "delete_edge", &[cut, u.into(), v.into()]).is_err());
        }

        let own = call(arena, "component", &[g, vertex.into()]).unwrap();
        assert_encodes(arena, own, &component_of(&graph, vertex));
        let parts = call(arena, "components", &[g]).unwrap();
        let expected = graph.vertices().iter().map(|&v| component_of(&graph, v)).unique();
        for (part, expected) in arena.items(parts).to_vec().into_iter().zip_eq(expected) {
            assert_encodes(arena, part, &expected);
        }
    }

    #[test]
    fn unlabelled_is_isomorphic_and_ignores_the_numbering(graph in graphs(14), seed: u64) {
        let result = unlabelled(&graph);
        assert!(is_isomorphic(&as_petgraph(&graph), &as_petgraph(&result)));
        assert_eq!(unlabelled(&shuffled(&graph, seed as u32 % 300, seed)), result);
    }
}

#[test]
fn unlabelled_counts_the_graphs_on_six_vertices() {
    let pairs = (0..6).flat_map(|u| (0..u).map(move |v| (u, v)));
    let classes: HashSet<_> =
        pairs.powerset().map(|edges| unlabelled(&Graph::new(0..6, edges))).collect();
    // OEIS A000088.
    assert_eq!(classes.len(), 156);
}

#[test]
fn unlabelled_copes_with_symmetric_graphs() {
    let cube = (0..128).flat_map(|v| (0..7).map(move |bit| (v, v ^ 1 << bit)));
    let cycles = [(0, 3), (3, 3), (6, 6), (12, 4), (16, 4), (20, 5), (25, 3)]
        .into_iter()
        .flat_map(|(from, len)| (0..len).map(move |v| (from + v, from + (v + 1) % len)));
    let families: [(&str, &[Word]); 6] = [
        ("grid", &[11, 11]),
        ("complete", &[200]),
        ("star", &[255]),
        ("bipartite", &[40, 40]),
        ("petersen", &[24, 5]),
        ("cycle", &[100]),
    ];
    let others = [
        Graph::new([], cube),
        Graph::new([], cycles),
        Graph::new([], (0..40).map(|v| (2 * v, 2 * v + 1))),
        Graph::new([], (2..256).map(|v| (v / 2, v))),
    ];
    for graph in families.map(|(name, args)| made(name, args).unwrap()).into_iter().chain(others) {
        let result = unlabelled(&graph);
        assert_eq!(result.edges().len(), graph.edges().len());
        (0..3).for_each(|seed| assert_eq!(unlabelled(&shuffled(&graph, 9, seed)), result));
    }
}

#[test]
fn families_are_numbered_as_documented() {
    let edges = |name, args| made(name, args).unwrap().edges().to_vec();
    assert_eq!(made("path", &[1]).unwrap(), Graph::new([0], []));
    assert_eq!(made("grid", &[3, 0]).unwrap(), Graph::default());
    assert_eq!(edges("cycle", &[3]), [(0, 1), (0, 2), (1, 2)]);
    assert_eq!(edges("star", &[2]), [(0, 1), (0, 2)]);
    assert_eq!(edges("bipartite", &[2, 1]), [(0, 2), (1, 2)]);
    assert_eq!(edges("grid", &[2, 3]), [(0, 1), (0, 3), (1, 2), (1, 4), (2, 5), (3, 4), (4, 5)]);
    assert_eq!(edges("complete", &[300]).len(), 300 * 299 / 2);
    assert_eq!(edges("petersen", &[5, 2])[10..], [(5, 7), (5, 8), (6, 8), (6, 9), (7, 9)]);
}

#[test]
fn sizes_are_refused_before_any_work() {
    let huge: [(&str, &[Word]); 4] = [
        ("path", &[Word::MAX]),
        ("complete", &[100_000]),
        ("grid", &[65_536, 65_536]),
        ("bipartite", &[70_000, 70_000]),
    ];
    for (name, args) in huge {
        assert_eq!(made(name, args).unwrap_err().kind(), ErrorKind::Limit(Limit::Size));
    }
    assert_eq!(
        made("path", &[-1]).unwrap_err().message(),
        "`path` needs n to be at least 0, not -1"
    );
}

fn census(name: &str, most: Word) -> Vec<Graph> {
    let arena = &mut arena();
    let all = call(arena, name, &[most]).unwrap();
    arena.items(all).iter().map(|&graph| load(arena, graph)).collect()
}

#[test]
fn censuses_have_the_published_counts_and_no_shape_twice() {
    // OEIS A000055, A000081 and A000088.
    let published: [(&str, &[usize]); 3] = [
        ("trees", &[1, 1, 1, 2, 3, 6, 11, 23, 47, 106, 235, 551, 1301, 3159]),
        ("rooted_trees", &[1, 1, 2, 4, 9, 20, 48, 115, 286, 719, 1842]),
        ("graphs", &[1, 2, 4, 11, 34, 156, 1044, 12346]),
    ];
    for (name, counts) in published {
        let all = census(name, counts.len() as Word);
        let sizes = all.iter().map(|graph| graph.vertices().len()).dedup_with_count();
        itertools::assert_equal(sizes, counts.iter().copied().zip(1..));
        let shape = |graph: &Graph| {
            let root = (name == "rooted_trees").then_some((0, 0));
            unlabelled(&Graph::new(
                graph.vertices().to_vec(),
                graph.edges().iter().copied().chain(root),
            ))
        };
        assert!(all.iter().map(shape).all_unique(), "{name}");
        assert!(name == "graphs" || all.iter().all(|tree| number("is_tree", tree, &[]) == 1));
        let refusal = call(&mut arena(), name, &[20]).unwrap_err();
        assert_eq!(refusal.kind(), ErrorKind::Limit(Limit::Size));
    }
}

fn number(name: &str, graph: &Graph, more: &[Word]) -> Word {
    let arena = &mut arena();
    let graph = store(arena, graph).unwrap();
    call(arena, name, &[&[graph], more].concat()).unwrap()
}

fn numbers(name: &str, graph: &Graph, more: &[Word]) -> Result<Vec<Word>> {
    let arena = &mut arena();
    let graph = store(arena, graph).unwrap();
    call(arena, name, &[&[graph], more].concat()).map(|list| arena.items(list).to_vec())
}

/// Floyd and Warshall's table, with -1 where there is no path.
fn all_distances(graph: &Graph) -> Vec<Vec<Word>> {
    let (vertices, far) = (graph.vertices(), 1 << 20);
    let step = |u: u32, v: u32| match graph.edges().contains(&(u.min(v), u.max(v))) {
        _ if u == v => 0,
        true => 1,
        false => far,
    };
    let mut table: Vec<Vec<_>> =
        vertices.iter().map(|&u| vertices.iter().map(|&v| step(u, v)).collect()).collect();
    let all = || 0..vertices.len();
    for (via, u, v) in itertools::iproduct!(all(), all(), all()) {
        table[u][v] = table[u][v].min(table[u][via] + table[via][v]);
    }
    table.iter_mut().flatten().filter(|length| **length == far).for_each(|length| *length = -1);
    table
}

proptest! {
    #![proptest_config(crate::game::seeded(400))]

    #[test]
    fn features_agree_with_a_table_of_distances(graph in graphs(24), choice in 0..1000usize) {
        let (table, vertices) = (all_distances(&graph), graph.vertices());
        let (all, chosen) = (|| 0..vertices.len(), choice % vertices.len());
        let vertex = Word::from(vertices[chosen]);
        let names = |places: &mut dyn Iterator<Item = usize>| places.map(|v| Word::from(vertices[v])).collect_vec();
        assert_eq!(numbers("distances", &graph, &[vertex])?, table[chosen]);
        assert_eq!(number("distance", &graph, &[vertex, vertices[0].into()]), table[chosen][0]);
        assert_eq!(number("diameter", &graph, &[]), *table.iter().flatten().max().unwrap());
        let degrees = all().map(|v| number("degree", &graph, &[vertices[v].into()])).collect_vec();
        assert_eq!(numbers("degrees", &graph, &[])?, degrees);
        assert_eq!(numbers("leaves", &graph, &[])?, names(&mut all().filter(|&v| degrees[v] == 1)));

        let roots = all().map(|v| table[v].iter().position(|&d| d >= 0).unwrap()).collect_vec();
        let sizes = roots.iter().sorted().dedup_with_count().map(|run| run.0 as Word).collect_vec();
        assert_eq!(numbers("component_sizes", &graph, &[])?, sizes);
        assert_eq!(number("is_connected", &graph, &[]) == 1, sizes.len() == 1);
        let copy = as_petgraph(&graph);
        let two_sided = copy.node_indices().all(|v| petgraph::algo::is_bipartite_undirected(&copy, v));
        assert_eq!(number("is_bipartite", &graph, &[]) == 1, two_sided);
        let matching = petgraph::algo::maximum_matching(&copy);
        assert_eq!(number("matching_size", &graph, &[]), matching.len() as Word);
        let is_forest = graph.edges().len() + sizes.len() == vertices.len();
        assert_eq!(number("is_forest", &graph, &[]) == 1, is_forest);
        assert_eq!(numbers("depths", &graph, &[]).is_ok(), is_forest);
    }
}

#[test]
fn matchings_of_all_small_graphs_agree_with_petgraph() {
    for graph in census("graphs", 7).into_iter().chain(census("trees", 10)) {
        let best = petgraph::algo::maximum_matching(&as_petgraph(&graph)).len() as Word;
        assert_eq!(number("matching_size", &graph, &[]), best, "{graph}");
    }
}

#[test]
fn rooted_features_agree_with_a_table_of_distances() {
    for (seed, tree) in (0..).zip(census("rooted_trees", 8)) {
        let tree = shuffled(&tree, seed % 2 * 300, seed.into());
        let (table, names) = (all_distances(&tree), tree.vertices());
        let (all, depths) = (|| 0..names.len(), &table[0]);
        let below =
            |u: usize| all().filter(|&v| depths[v] == depths[u] + table[u][v]).collect_vec();
        let named =
            |places: Vec<usize>| places.into_iter().map(|v| Word::from(names[v])).collect_vec();
        let each = |value: &dyn Fn(usize) -> Word| all().map(value).collect_vec();
        let of = |name, more: &[Word]| numbers(name, &tree, more).unwrap();
        assert_eq!(&of("depths", &[]), depths);
        assert_eq!(of("subtree_sizes", &[]), each(&|u| below(u).len() as Word));
        let height = |u: usize| below(u).iter().map(|&v| table[u][v]).max().unwrap();
        assert_eq!(of("heights", &[]), each(&height));
        let parent = |u: usize| all().find(|&v| table[u][v] == 1 && depths[v] < depths[u]);
        assert_eq!(of("parents", &[]), each(&|u| parent(u).map_or(-1, |v| names[v].into())));
        let childless = all().filter(|&u| below(u).len() == 1).collect();
        assert_eq!(of("leaves", &[names[0].into()]), named(childless));
        for u in all() {
            let children = all().filter(|&v| parent(v) == Some(u)).collect();
            assert_eq!(of("children", &[names[u].into()]), named(children));
            let arena = &mut arena();
            let stored = store(arena, &tree).unwrap();
            let subtree = call(arena, "subtree", &[stored, names[u].into()]).unwrap();
            assert_encodes(
                arena,
                subtree,
                &induced(&tree, |v| named(below(u)).contains(&v.into())),
            );
        }
    }
}

#[test]
fn a_deep_tree_needs_no_stack() {
    let path = made("path", &[100_000]).unwrap();
    assert_eq!(number("diameter", &path, &[]), 99_999);
    assert_eq!(number("matching_size", &path, &[]), 50_000);
    assert_eq!(numbers("subtree_sizes", &path, &[]).unwrap()[1], 99_999);
}
