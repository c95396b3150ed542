use std::collections::BTreeSet;

use proptest::prelude::*;

use super::{Ancestors, Cutting, Forest};
use crate::budget::Budget;
use crate::game::Nimber;

fn forest(vertices: usize, edges: &[(u32, u32)], roots: Option<Vec<u32>>) -> Option<Forest> {
    Forest::new(vertices, edges, roots, &Budget::new()).unwrap()
}

/// The value for deleting ancestors, with plain sets. A parent is smaller than its children.
fn with_plain_sets(parents: &[usize]) -> u64 {
    let mut changes = vec![BTreeSet::from([0]); parents.len()];
    let mut below = vec![0; parents.len()];
    let mut value = 0;
    for (vertex, &parent) in parents.iter().enumerate().rev() {
        let options: BTreeSet<u64> = changes[vertex].iter().map(|c| c ^ below[vertex]).collect();
        value = (0..).find(|value| !options.contains(value)).unwrap();
        changes[parent].extend(options.iter().map(|option| option ^ value));
        below[parent] ^= value;
    }
    value
}

#[test]
fn only_a_forest_with_one_root_in_each_tree_is_hung() {
    assert!(forest(4, &[(0, 1), (2, 3)], None).is_some());
    assert!(forest(4, &[(0, 1), (2, 3)], Some(vec![1, 3])).is_some());
    assert!(forest(4, &[(0, 1), (2, 3)], Some(vec![0, 1])).is_none());
    assert!(forest(4, &[(0, 1), (2, 3)], Some(vec![0])).is_none());
    assert!(forest(4, &[(0, 1), (1, 2), (0, 2)], None).is_none());
    assert!(forest(2, &[(0, 1), (1, 1)], None).is_none());
}

#[test]
fn a_deep_path_needs_no_stack() {
    let edges: Vec<_> = (1..300_000).map(|v| (v - 1, v)).collect();
    let path = forest(300_000, &edges, None).unwrap();
    assert_eq!(Cutting::new(&path).value(), Nimber(299_999));
    assert_eq!(Cutting::new(&path).moves_to(Nimber(7)), [(8, 7)]);
    let ancestors = Ancestors::new(&path, &Budget::new()).unwrap();
    assert_eq!(ancestors.value(), Nimber(300_000));
    assert_eq!(ancestors.moves_to(Nimber(7)), [299_992]);
}

proptest! {
    #![proptest_config(crate::game::seeded(64))]

    // The graph engine cannot reach values that need more than one word of the trie.
    #[test]
    fn tries_agree_with_plain_sets(
        jumps in prop::collection::vec(prop_oneof![60 => Just(1usize), 1 => 1..400usize], 1..900),
    ) {
        let parents: Vec<_> = jumps.iter().enumerate().map(|(v, &j)| v.saturating_sub(j)).collect();
        let edges: Vec<_> = (1..parents.len()).map(|v| (parents[v] as u32, v as u32)).collect();
        let tree = forest(parents.len(), &edges, None).unwrap();
        let value = Ancestors::new(&tree, &Budget::new()).unwrap().value();
        prop_assert_eq!(value, Nimber(with_plain_sets(&parents)));
    }
}
