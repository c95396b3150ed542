//! Finding moves that leave a given value.

use hashbrown::HashSet;
use num_bigint::BigUint;

use super::FibonacciTree;
use super::tree::{children, weight_of};
use crate::budget::Budget;
use crate::error::Result;
use crate::game::{Natural, Nimber};

/// A step of the search, which goes through the tree in preorder.
enum Descent {
    /// Look for a deletion that leaves `wanted` in the copy of `T(i)` rooted at this vertex.
    Enter { i: usize, wanted: u64, root: BigUint },
    /// That copy is done, and so many moves had been found before it.
    Leave { i: usize, wanted: u64, found_before: usize },
}

impl FibonacciTree {
    /// The first `most` moves that leave the value `target`.
    ///
    /// A move is the vertex that it deletes. The vertices are numbered in preorder from 0, the
    /// root, with `T(i-2)` before `T(i-1)`.
    pub fn moves_to(&self, target: Nimber, most: usize, budget: &Budget) -> Result<Vec<Natural>> {
        let (weights, mut memory) = self.weights(budget)?;
        memory.add(self.n.saturating_mul(self.n / 4 + 256))?;
        let sizes = self.sizes(budget)?;
        let mut found = Vec::new();
        let mut barren = HashSet::new();
        let mut barren_memory = budget.empty_reservation();
        let (i, wanted) = (weights.len() - 1, weight_of(target.0)?);
        let mut steps = vec![Descent::Enter { i, wanted, root: BigUint::ZERO }];
        while let Some(step) = steps.pop().filter(|_| found.len() < most) {
            budget.check()?;
            match step {
                Descent::Enter { i, wanted, root } if wanted == 0 || i <= 2 => {
                    found.extend((wanted < weights[i]).then(|| Natural(root + wanted)));
                }
                Descent::Enter { i, wanted, root } => {
                    if wanted == weights[i] || barren.contains(&(i, wanted)) {
                        continue;
                    }
                    let [older, newer] = children(&weights, i, wanted);
                    let older_root = root + 1u8;
                    let newer_root = &older_root + &sizes[i - 2];
                    steps.extend([
                        Descent::Leave { i, wanted, found_before: found.len() },
                        Descent::Enter { i: newer.0, wanted: newer.1, root: newer_root },
                        Descent::Enter { i: older.0, wanted: older.1, root: older_root },
                    ]);
                }
                Descent::Leave { i, wanted, found_before } if found_before == found.len() => {
                    barren_memory.resize(48 * barren.len() as u64)?;
                    barren.insert((i, wanted));
                }
                Descent::Leave { .. } => {}
            }
        }
        Ok(found)
    }

    /// The number of vertices of each `T(i)`, where that of `T(0)` is unused.
    fn sizes(&self, budget: &Budget) -> Result<Vec<BigUint>> {
        let mut sizes = vec![BigUint::ZERO, self.p.into(), self.q.into()];
        for i in 3..=self.n as usize {
            budget.check()?;
            sizes.push(&sizes[i - 1] + &sizes[i - 2] + 1u8);
        }
        Ok(sizes)
    }
}
