//! What a claim needs to state a recursion over a tree, or an automaton.

use hashbrown::HashMap;

use super::Builtin;
use super::typing::takes;
use crate::error::{Error, Result};
use crate::lang::graph::{load, store};
use crate::lang::{Arena, Graph, Type, Word};

pub(super) const FORMS: &[Builtin] = &[
    Builtin {
        name: "branches",
        arguments: "g",
        about: "The subtree at each child of a tree's root. Each is numbered anew, with that child \
                as vertex 0, so a claim can ask for its `sg`.",
        examples: &[(
            "[edges(b) for b in branches(graph([(0, 1), (0, 3), (3, 2)]))]",
            "[[], [(0, 1)]]",
        )],
        typing: |given| takes(given, &[Type::Graph]).then(|| Type::list(Type::Graph)),
        run: branches,
    },
    Builtin {
        name: "final_state",
        arguments: "xs, steps, width",
        about: "The state in which an automaton ends. It starts in 0, and each `x` in `0..width` \
                takes it from `s` to `steps[s * width + x]`.",
        examples: &[("final_state([1, 0, 1, 1], [0, 1, 1, 0], 2)", "1")],
        typing: |given| takes(given, &[Type::ints(), Type::ints(), Type::Int]).then_some(Type::Int),
        run: final_state,
    },
];

fn branches(arena: &mut Arena, words: &[Word], _: &[Type]) -> Result<Word> {
    let tree = load(arena, words[0]);
    let _memory =
        arena.budget().reserve(200 * (tree.vertices().len() + tree.edges().len()) as u64)?;
    let mut around = HashMap::<u32, Vec<u32>>::new();
    for (from, to) in tree.edges().iter().flat_map(|&(u, v)| [(u, v), (v, u)]) {
        around.entry(from).or_default().push(to);
    }
    let no_tree =
        || Error::bad_input("`branches` takes a tree").with_note("test first with `is_tree(g)`");
    let root = *tree.vertices().first().ok_or_else(no_tree)?;
    let (mut found, mut left) = (Vec::new(), tree.vertices().len() - 1);
    for child in around.remove(&root).unwrap_or_default() {
        // Each vertex with its parent, in the order that gives them their new numbers.
        let (mut order, mut edges, mut done) = (vec![(child, root)], Vec::new(), 0);
        while let Some(&(vertex, parent)) = order.get(done) {
            arena.budget().check()?;
            // Only a cycle leads to a vertex twice.
            for next in around.remove(&vertex).ok_or_else(no_tree)? {
                if next != parent {
                    edges.push((done as u32, order.len() as u32));
                    order.push((next, vertex));
                }
            }
            done += 1;
        }
        left -= order.len();
        found.push(store(arena, &Graph::new([0], edges))?);
    }
    if left > 0 { Err(no_tree()) } else { arena.store(&found) }
}

fn final_state(arena: &mut Arena, words: &[Word], _: &[Type]) -> Result<Word> {
    let (steps, width) = (arena.items(words[1]), words[2]);
    arena.items(words[0]).iter().try_fold(0, |state: Word, &symbol| {
        let place = state.checked_mul(width).and_then(|row| row.checked_add(symbol));
        let place =
            place.filter(|_| (0..width).contains(&symbol)).and_then(|at| usize::try_from(at).ok());
        place.and_then(|place| steps.get(place).copied()).ok_or_else(|| {
            Error::bad_input(format!("`final_state` has no step from state {state} for {symbol}"))
        })
    })
}
