//! A graph as adjacency lists, and what searches of it find. Nothing here recurses.

use std::collections::VecDeque;

use super::stored::with_form;
use crate::budget::{Budget, Reservation};
use crate::error::Result;
use crate::lang::{Arena, Word};

/// No vertex, or no distance.
pub(super) const NONE: usize = usize::MAX;

/// Here a vertex is known by its place among the graph's.
pub(super) struct Adjacency {
    /// The number of each vertex, ascending.
    pub numbers: Vec<u32>,
    starts: Vec<usize>,
    ends: Vec<usize>,
    budget: Budget,
    _memory: Reservation,
}

/// The trees of a breadth-first search.
pub(super) struct SearchForest {
    /// The vertices that were reached, tree by tree, and by depth within each.
    pub order: Vec<usize>,
    pub depths: Vec<usize>,
    pub parents: Vec<usize>,
}

impl SearchForest {
    /// The vertices of each tree.
    pub fn trees(&self) -> impl Iterator<Item = &[usize]> {
        self.order.chunk_by(|_, &next| self.parents[next] != NONE)
    }

    pub fn subtree_sizes(&self) -> Vec<usize> {
        let mut sizes = vec![1; self.parents.len()];
        for &vertex in self.order.iter().rev().filter(|&&vertex| self.parents[vertex] != NONE) {
            sizes[self.parents[vertex]] += sizes[vertex];
        }
        sizes
    }
}

impl Adjacency {
    pub fn of(arena: &Arena, graph: Word) -> Result<Self> {
        let budget = arena.budget().clone();
        let (order, size) =
            with_form!(arena, graph, |form| (form.order(), form.edges(arena).count()));
        budget.spend(25 * (1 + order + size) as u64)?;
        // This also covers the arrays of the searches.
        let _memory = budget.reserve((96 * order + 40 * size) as u64)?;
        let graph = super::load(arena, graph);
        let place = |vertex| graph.vertices.partition_point(|&other| other < vertex);
        let edges: Vec<_> = graph.edges.iter().map(|&(u, v)| (place(u), place(v))).collect();
        let arcs =
            || edges.iter().flat_map(|&(u, v)| [(u, v), (v, u)].into_iter().skip((u == v).into()));
        let mut starts = vec![0; order + 1];
        arcs().for_each(|(from, _)| starts[from + 1] += 1);
        (0..order).for_each(|vertex| starts[vertex + 1] += starts[vertex]);
        let (mut next, mut ends) = (starts.clone(), vec![0; starts[order]]);
        for (from, to) in arcs() {
            ends[next[from]] = to;
            next[from] += 1;
        }
        Ok(Self { numbers: graph.vertices, starts, ends, budget, _memory })
    }

    pub fn vertices(&self) -> std::ops::Range<usize> {
        0..self.numbers.len()
    }

    /// The neighbours, ascending.
    pub fn around(&self, vertex: usize) -> &[usize] {
        &self.ends[self.starts[vertex]..self.starts[vertex + 1]]
    }

    /// Searches from each of `roots` that an earlier one did not reach.
    pub fn search(&self, roots: &mut dyn Iterator<Item = usize>) -> SearchForest {
        let blank = vec![NONE; self.numbers.len()];
        let (mut order, mut depths, mut parents) = (Vec::new(), blank.clone(), blank);
        let mut done = 0;
        for root in roots {
            if depths[root] == NONE {
                depths[root] = 0;
                order.push(root);
            }
            while let Some(&vertex) = order.get(done) {
                done += 1;
                for &next in self.around(vertex) {
                    if depths[next] == NONE {
                        (depths[next], parents[next]) = (depths[vertex] + 1, vertex);
                        order.push(next);
                    }
                }
            }
        }
        SearchForest { order, depths, parents }
    }

    /// Searches each component from its lowest vertex.
    pub fn spanning(&self) -> SearchForest {
        self.search(&mut self.vertices())
    }

    /// Whether every edge is one of the forest's.
    pub fn is_only(&self, forest: &SearchForest) -> bool {
        self.all_arcs(&|u, v| forest.parents[u] == v || forest.parents[v] == u)
    }

    pub fn is_bipartite(&self) -> bool {
        let depths = self.spanning().depths;
        self.all_arcs(&|u, v| depths[u] != depths[v])
    }

    fn all_arcs(&self, holds: &dyn Fn(usize, usize) -> bool) -> bool {
        self.vertices().all(|u| self.around(u).iter().all(|&v| holds(u, v)))
    }

    pub fn diameter(&self) -> Result<usize> {
        let deepest = |forest: SearchForest| forest.order.iter().map(|&v| forest.depths[v]).max();
        let forest = self.spanning();
        if self.is_only(&forest) {
            // In a tree, the farthest vertex from any is an end of a longest path.
            let mut ends = forest.trees().map(|tree| tree[tree.len() - 1]);
            return Ok(deepest(self.search(&mut ends)).unwrap_or(0));
        }
        self.vertices().try_fold(0, |longest, vertex| {
            self.spend_on_search()?;
            Ok(deepest(self.search(&mut [vertex].into_iter())).unwrap_or(0).max(longest))
        })
    }

    fn spend_on_search(&self) -> Result<()> {
        self.budget.spend(4 * (self.numbers.len() + self.ends.len()) as u64)
    }

    /// The number of edges in a maximum matching.
    pub fn matching_size(&self) -> Result<usize> {
        let forest = self.spanning();
        let mut mates = vec![NONE; self.numbers.len()];
        // From the leaves up, which is already the best in a forest.
        for &vertex in forest.order.iter().rev() {
            let parent = forest.parents[vertex];
            if parent != NONE && mates[vertex] == NONE && mates[parent] == NONE {
                (mates[vertex], mates[parent]) = (parent, vertex);
            }
        }
        if !self.is_only(&forest) {
            for root in self.vertices() {
                if mates[root] == NONE && !self.around(root).is_empty() {
                    self.augment(root, &mut mates)?;
                }
            }
        }
        Ok(mates.iter().filter(|&&mate| mate != NONE).count() / 2)
    }

    /// Matches `root` along an alternating path if there is one, by Edmonds's blossom algorithm.
    fn augment(&self, root: usize, mates: &mut [usize]) -> Result<()> {
        self.spend_on_search()?;
        let len = mates.len();
        // A vertex is outer if a path of even length leads to it. `bases` names its blossom.
        let (mut before, mut is_outer) = (vec![NONE; len], vec![false; len]);
        let mut bases: Vec<_> = self.vertices().collect();
        let mut waiting = VecDeque::from([root]);
        is_outer[root] = true;
        while let Some(u) = waiting.pop_front() {
            for &v in self.around(u) {
                if bases[u] == bases[v] || mates[u] == v {
                    continue;
                }
                if is_outer[v] {
                    self.spend_on_search()?;
                    let upwards = |from: usize| {
                        std::iter::successors(Some(bases[from]), |&base| {
                            (base != root).then(|| bases[before[mates[base]]])
                        })
                    };
                    let mut marked = vec![false; len];
                    upwards(u).for_each(|base| marked[base] = true);
                    let base = upwards(v).find(|&base| marked[base]).unwrap_or(root);
                    marked.fill(false);
                    for (mut at, mut across) in [(u, v), (v, u)] {
                        while bases[at] != base {
                            (marked[bases[at]], marked[bases[mates[at]]]) = (true, true);
                            before[at] = across;
                            (across, at) = (mates[at], before[mates[at]]);
                        }
                    }
                    for vertex in self.vertices() {
                        if marked[bases[vertex]] {
                            bases[vertex] = base;
                            if !std::mem::replace(&mut is_outer[vertex], true) {
                                waiting.push_back(vertex);
                            }
                        }
                    }
                } else if before[v] == NONE {
                    before[v] = u;
                    if mates[v] == NONE {
                        let mut end = v;
                        while end != NONE {
                            mates[end] = before[end];
                            end = std::mem::replace(&mut mates[before[end]], end);
                        }
                        return Ok(());
                    }
                    is_outer[mates[v]] = true;
                    waiting.push_back(mates[v]);
                }
            }
        }
        Ok(())
    }
}
