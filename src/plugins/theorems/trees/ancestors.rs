//! Deleting a vertex of a rooted forest together with its ancestors.

use std::mem::take;

use super::Forest;
use super::trie::XorSet;
use crate::budget::Budget;
use crate::error::Result;
use crate::game::Nimber;

/// The value of every subtree, from the merged sets of its options.
pub(crate) struct Ancestors<'a> {
    forest: &'a Forest,
    values: Vec<u32>,
    /// The XOR of the values of each vertex's children.
    below: Vec<u32>,
}

impl<'a> Ancestors<'a> {
    pub fn new(forest: &'a Forest, budget: &Budget) -> Result<Self> {
        let count = forest.vertices();
        let (mut values, mut below) = (vec![0; count], vec![0; count]);
        // For each vertex, the changes that moves in its children's subtrees make to `below`.
        let mut changes: Vec<XorSet> = (0..count).map(|_| XorSet::zero()).collect();
        let links = forest.links().map(|(child, parent)| (child, Some(parent)));
        for (vertex, parent) in links.chain(forest.roots().map(|root| (root, None))) {
            budget.check()?;
            let mut options = take(&mut changes[vertex]);
            options.xor_all(below[vertex]);
            values[vertex] = options.mex();
            if let Some(parent) = parent {
                options.xor_all(values[vertex]);
                changes[parent].absorb(options);
                below[parent] ^= values[vertex];
            }
        }
        Ok(Self { forest, values, below })
    }

    pub fn value(&self) -> Nimber {
        self.forest.roots().map(|root| Nimber(self.values[root].into())).sum()
    }

    /// The vertices whose deletion leaves the value `target`, ascending.
    pub fn moves_to(&self, target: Nimber) -> Vec<usize> {
        // Deleting a vertex replaces its subtree by those of its children, and so on upwards.
        let mut changes: Vec<u32> =
            self.values.iter().zip(&self.below).map(|(a, b)| a ^ b).collect();
        for (child, parent) in self.forest.links().rev() {
            changes[child] ^= changes[parent];
        }
        let wanted = (self.value() ^ target).0;
        (0..changes.len()).filter(|&vertex| u64::from(changes[vertex]) == wanted).collect()
    }
}
