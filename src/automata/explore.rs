//! From a rule for reading digits to the least automaton that follows it.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

use crate::budget::{Budget, Reservation};
use crate::error::{Error, Limit, Result};

/// The most nodes that one construction may reach.
const MOST_NODES: usize = 2_000_000;

/// An automaton that reads one digit at a time: the first track's, then the second's, and so on.
///
/// Its states are the nodes of layer 0. In every layer node 0 is *dead*: nothing after it is accepted.
#[derive(Debug)]
pub(super) struct Layers {
    /// For each track, `radix` entries for each node. They name nodes of the next layer, or states.
    pub next: Vec<Vec<u32>>,
    /// For each state. 0 rejects.
    pub outputs: Vec<u64>,
    pub start: u32,
    _memory: Reservation,
}

/// Gets a layer, a node's key and a digit, and writes the next node's key. An empty key is dead.
pub(super) type Transition<'a> = &'a mut dyn FnMut(usize, &[i32], usize, &mut Vec<i32>);

/// Rows of numbers, each stored once and numbered in the order that they came.
#[derive(Default)]
struct RowPool {
    words: Vec<i32>,
    ends: Vec<u32>,
    table: HashTable<u32>,
    hasher: DefaultHashBuilder,
}

fn row_in<'a>(words: &'a [i32], ends: &[u32], id: usize) -> &'a [i32] {
    &words[if id == 0 { 0 } else { ends[id - 1] as usize }..ends[id] as usize]
}

impl RowPool {
    fn len(&self) -> usize {
        self.ends.len()
    }

    fn row(&self, id: usize) -> &[i32] {
        row_in(&self.words, &self.ends, id)
    }

    fn intern(&mut self, row: &[i32]) -> u32 {
        let Self { words, ends, table, hasher } = self;
        let hash = hasher.hash_one(row);
        let is_same = |&id: &u32| row_in(words, ends, id as usize).iter().eq(row);
        if let Some(&id) = table.find(hash, is_same) {
            return id;
        }
        words.extend_from_slice(row);
        ends.push(words.len() as u32);
        let id = ends.len() as u32 - 1;
        table.insert_unique(hash, id, |&id| hasher.hash_one(row_in(words, ends, id as usize)));
        id
    }

    fn clear(&mut self) {
        self.words.clear();
        self.ends.clear();
        self.table.clear();
    }
}

impl Layers {
    /// Follows `step` from `start` to every node that it reaches, and minimises the result.
    pub fn explore(
        (depth, radix): (usize, usize),
        start: &[i32],
        step: Transition,
        output: &dyn Fn(&[i32]) -> u64,
        budget: &Budget,
    ) -> Result<Self> {
        let mut keys: Vec<_> = (0..depth.max(1)).map(|_| RowPool::default()).collect();
        keys.iter_mut().for_each(|pool| _ = pool.intern(&[]));
        let start = keys[0].intern(start);
        let mut next = vec![vec![0; radix]; depth];
        let (mut key, mut after, mut nodes) = (Vec::new(), Vec::new(), 0);
        let mut memory = budget.empty_reservation();
        budget.spend(2000)?;
        while (0..depth).any(|layer| next[layer].len() < keys[layer].len() * radix) {
            for layer in 0..depth {
                for node in next[layer].len() / radix..keys[layer].len() {
                    key.clear();
                    key.extend_from_slice(keys[layer].row(node));
                    budget.spend((radix * (20 + 10 * key.len())) as u64)?;
                    for digit in 0..radix {
                        after.clear();
                        step(layer, &key, digit, &mut after);
                        let pool = &mut keys[(layer + 1) % depth];
                        next[layer].push(if after.is_empty() { 0 } else { pool.intern(&after) });
                    }
                    nodes += 1;
                    if nodes % 256 == 0 {
                        let words: usize = keys.iter().map(|pool| pool.words.capacity()).sum();
                        // Minimising holds two more copies of the transitions.
                        memory.resize((4 * words + nodes * (16 * radix + 64)) as u64)?;
                    }
                    if nodes > MOST_NODES {
                        return Err(too_many_states());
                    }
                }
            }
        }
        let live = (1..keys[0].len()).map(|state| output(keys[0].row(state)));
        let outputs: Vec<_> = std::iter::once(0).chain(live).collect();
        drop(keys);
        Self::minimal(&next, &outputs, start, radix, budget)
    }

    /// Moore's algorithm: states stay together until their outputs or their successors differ.
    fn minimal(
        next: &[Vec<u32>],
        outputs: &[u64],
        start: u32,
        radix: usize,
        budget: &Budget,
    ) -> Result<Self> {
        let mut pools: Vec<_> = (0..next.len().max(1)).map(|_| RowPool::default()).collect();
        let by_output = |&output: &u64| pools[0].intern(&[output as i32, (output >> 32) as i32]);
        let mut classes: Vec<u32> = outputs.iter().map(by_output).collect();
        let mut row = Vec::new();
        loop {
            let (before, mut later) = (pools[0].len(), classes.clone());
            for (layer, (next, pool)) in next.iter().zip(&mut pools).enumerate().rev() {
                budget.spend((next.len() / radix * (25 + 3 * radix)) as u64)?;
                pool.clear();
                let class = |(node, targets): (usize, &[u32])| {
                    row.clear();
                    row.extend(targets.iter().map(|&target| later[target as usize] as i32));
                    row.extend((layer == 0).then(|| classes[node] as i32));
                    pool.intern(&row)
                };
                later = next.chunks(radix).enumerate().map(class).collect();
            }
            // Classes are numbered by their first members, so equal partitions are equal lists.
            classes = later;
            if pools[0].len() == before {
                break;
            }
        }
        let mut merged = vec![0; pools[0].len()];
        classes.iter().zip(outputs).for_each(|(&class, &output)| merged[class as usize] = output);
        let transitions = |pool: &RowPool| -> Vec<u32> {
            (0..pool.len()).flat_map(|id| &pool.row(id)[..radix]).map(|&to| to as u32).collect()
        };
        let next: Vec<_> = pools[..next.len()].iter().map(transitions).collect();
        let bytes = 4 * next.iter().map(Vec::len).sum::<usize>() + 8 * merged.len();
        let start = classes[start as usize];
        Ok(Self { next, outputs: merged, start, _memory: budget.reserve(bytes as u64)? })
    }
}

pub(super) fn too_many_states() -> Error {
    Error::limit(Limit::Size, format!("an automaton would have over {MOST_NODES} states"))
}
