//! Counting the moves that leave a given value.

use hashbrown::HashMap;

use super::FibonacciTree;
use super::tree::{children, weight_of};
use crate::budget::Budget;
use crate::error::Result;
use crate::game::{Natural, Nimber};

const MODULUS: u64 = 1_000_000_000_000_000_000;

/// How many entries of a row are summed at once.
const BLOCK: usize = 8;

impl FibonacciTree {
    /// How many moves leave the value `target`. Those that leave 0 are the winning moves.
    ///
    /// It takes about `n^2` additions, however large `p` and `q` are.
    pub fn count_moves_to(&self, target: Nimber, budget: &Budget) -> Result<Natural> {
        let (weights, _memory) = self.weights(budget)?;
        // A count is at most the number of vertices, which takes under 0.7 bits for each level.
        let bytes = self.n / 8 + 64;
        count_downwards(&weights, weight_of(target.0)?, bytes, budget, |sum, more| *sum += more)
            .map(Natural)
    }

    /// [`count_moves_to`](Self::count_moves_to) modulo 10^18, which is many times faster.
    pub fn count_moves_to_mod_1e18(&self, target: Nimber, budget: &Budget) -> Result<u64> {
        let (weights, _memory) = self.weights(budget)?;
        let wanted = weight_of(target.0)?;
        let heaviest = weights.iter().fold(wanted, |most, &weight| most.max(weight));
        // An entry of a full row costs a small fraction of one in a hash table.
        if heaviest / 32 > self.n.max(256) {
            return count_downwards(&weights, wanted, 0, budget, |sum, &more| {
                *sum = add(*sum, more)
            });
        }
        let width = (heaviest as usize + 1).next_power_of_two().max(BLOCK);
        count_upwards(&weights, wanted as usize, width, budget)
    }
}

#[inline(always)]
fn add(a: u64, b: u64) -> u64 {
    let over = (a + b).wrapping_sub(MODULUS);
    if (over as i64) < 0 { a + b } else { over }
}

/// From the root down: in how many copies of `T(i)` each weight is wanted. Only wanted weights
/// are stored, and there are about `n` of them. A count owns up to `bytes` on the heap.
pub(super) fn count_downwards<C: Clone + From<u8>>(
    weights: &[u64],
    wanted: u64,
    bytes: u64,
    budget: &Budget,
    add_to: impl Fn(&mut C, &C),
) -> Result<C> {
    let mut memory = budget.empty_reservation();
    let mut total = C::from(0);
    let mut here = HashMap::<_, _>::from([(wanted, C::from(1))]);
    let (mut below, mut two_below) = (HashMap::<u64, C>::new(), HashMap::new());
    for i in (1..weights.len()).rev() {
        budget.check()?;
        let entries = (2 * here.len() + below.len()) as u64;
        memory.resize(entries.saturating_mul(3 * size_of::<(u64, C)>() as u64 + bytes))?;
        for (wanted, copies) in here.drain() {
            // Weight 0 is left by deleting the whole copy; a path leaves each lower weight once.
            if wanted == 0 || i <= 2 && wanted < weights[i] {
                add_to(&mut total, &copies);
            } else if i > 2 {
                let [(_, of_older), (_, of_newer)] = children(weights, i, wanted);
                below
                    .entry(of_newer)
                    .and_modify(|sum| add_to(sum, &copies))
                    .or_insert_with(|| copies.clone());
                two_below.insert(of_older, copies);
            }
        }
        (here, below, two_below) = (below, two_below, here);
    }
    Ok(total)
}

/// From the paths up: `row[j]` is the number of deletions in `T(i)` that leave the weight `j`.
/// `width` is a power of two above every weight, so XOR stays inside a row.
pub(super) fn count_upwards(
    weights: &[u64],
    wanted: usize,
    width: usize,
    budget: &Budget,
) -> Result<u64> {
    let _memory = budget.reserve(3 * 8 * width as u64)?;
    let path = |length: u64| (0..=width as u64).map(|j| u64::from(j < length)).collect::<Vec<_>>();
    let (mut older, mut newer) = (path(0), path(weights[1]));
    let mut row = path(1);
    for i in 2..weights.len() {
        budget.check()?;
        if i == 2 {
            row = path(weights[2]);
        } else {
            row[0] = 1;
            let rows = [(&older[..], weights[i - 1]), (&newer[..], weights[i - 2])];
            add_rows(&mut row[1..], rows.map(|(row, weight)| (row, weight as usize)));
        }
        (older, newer, row) = (newer, row, older);
    }
    Ok(newer[wanted])
}

/// Sets `sums[j]` to `a[j ^ x] + b[j ^ y]`.
fn add_rows(sums: &mut [u64], [(a, x), (b, y)]: [(&[u64], usize); 2]) {
    let (a, b) = (a.as_chunks::<BLOCK>().0, b.as_chunks::<BLOCK>().0);
    // XOR moves whole blocks, and reorders each in the same way.
    for (block, sums) in sums.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
        let (a, b) = (&a[block ^ (x / BLOCK)], &b[block ^ (y / BLOCK)]);
        *sums = std::array::from_fn(|j| add(a[(j ^ x) % BLOCK], b[(j ^ y) % BLOCK]));
    }
}
