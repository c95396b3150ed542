//! Counting the subgraphs of a DAG on which two tokens are a win for the first player.

use crate::budget::Budget;
use crate::error::{Error, Limit, Result};

const MODULUS: u64 = 1_000_000_007;

/// Each vertex more triples the work, and this many take about a minute.
const MOST_VERTICES: usize = 20;

/// In how many subsets of the edges vertices 0 and 1 get different values, modulo 10^9 + 7.
///
/// The edges are distinct and make no cycle, and there are at least two vertices.
pub(crate) fn winning_subsets(
    vertices: usize,
    edges: &[(u32, u32)],
    budget: &Budget,
) -> Result<u64> {
    if vertices > MOST_VERTICES {
        let message = format!("{vertices} vertices are too many: the most is {MOST_VERTICES}");
        return Err(Error::limit(Limit::Size, message));
    }
    let _memory = budget.reserve(10 << vertices)?;
    let mut successors = vec![0usize; vertices];
    edges.iter().for_each(|&(from, to)| successors[from as usize] |= 1 << to);
    let mut powers = vec![1; edges.len() + 1];
    (1..powers.len()).for_each(|i| powers[i] = 2 * powers[i - 1] % MODULUS);
    // A table, since not every machine has an instruction for it.
    let sizes: Vec<u8> = (0..1u32 << vertices).map(|set| set.count_ones() as u8).collect();

    // `ways[set]` counts the choices of the edges inside `set` that give both tokens one value.
    // Only sets that keep the tokens together count; bit 0 of an index stands for both.
    let members = |index: usize| index << 1 | index & 1;
    let everyone = (1 << (vertices - 1)) - 1;
    let mut ways = vec![0; everyone + 1];
    ways[0] = 1;
    for upper in 0..everyone {
        budget.check()?;
        let (upper_ways, rest) = (ways[upper], everyone & !upper);
        let mut layer = if upper_ways == 0 { 0 } else { rest };
        // The layer gets the value 0, and all of `upper` go up by one.
        while layer != 0 {
            let edges_into = |set: usize, v: usize| sizes[successors[v] & members(set)] as usize;
            let free: usize = each(members(layer)).map(|v| edges_into(upper, v)).sum();
            // Each upper vertex needs at least one edge into the layer.
            let product = each(members(upper)).try_fold(upper_ways, |product, v| {
                let choices = powers[edges_into(layer, v)] - 1;
                (choices > 0).then(|| product * choices % MODULUS)
            });
            if let Some(product) = product {
                ways[upper | layer] = (ways[upper | layer] + product * powers[free]) % MODULUS;
            }
            layer = (layer - 1) & rest;
        }
    }
    Ok((powers[edges.len()] + MODULUS - ways[everyone]) % MODULUS)
}

/// The members of a set, from the highest, which has the fewest edges.
fn each(mut set: usize) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = set.checked_ilog2()? as usize;
        set ^= 1 << member;
        Some(member)
    })
}
