//! The meaning of the operations on grids and graphs.

use itertools::Itertools;
use petgraph::graph::UnGraph;

use super::{ListItems, Nested, Op};

/// A breadth-first search. A vertex that it does not reach has depth -1.
pub(in crate::pattern) struct BreadthFirst {
    pub order: Vec<usize>,
    depths: ListItems,
}

impl Nested {
    /// Searches from each of `starts` that an earlier one did not reach.
    pub(in crate::pattern) fn explored(&self, starts: std::ops::Range<usize>) -> BreadthFirst {
        let (mut order, mut depths) = (Vec::new(), ListItems::from_elem(-1, self.len()));
        let mut done = 0;
        for start in starts {
            if depths[start] < 0 {
                depths[start] = 0;
                order.push(start);
            }
            while let Some(&vertex) = order.get(done) {
                done += 1;
                for next in self.row(vertex).iter().map(|&next| next as usize) {
                    if depths[next] < 0 {
                        depths[next] = depths[vertex] + 1;
                        order.push(next);
                    }
                }
            }
        }
        BreadthFirst { order, depths }
    }

    /// For each vertex of a tree that hangs from vertex 0, `join` of its children's results.
    pub(in crate::pattern) fn bottom_up(
        &self,
        join: &mut dyn FnMut(&[i64]) -> Option<i64>,
    ) -> Option<ListItems> {
        let BreadthFirst { order, depths } = self.as_tree()?;
        let mut results = ListItems::from_elem(0, self.len());
        for &vertex in order.iter().rev() {
            let around = self.row(vertex).iter().map(|&next| next as usize);
            let below = around.filter(|&next| depths[next] > depths[vertex]);
            results[vertex] = join(&below.map(|child| results[child]).collect::<ListItems>())?;
        }
        Some(results)
    }

    pub(in crate::pattern) fn is_tree(&self) -> bool {
        self.as_tree().is_some()
    }

    fn as_tree(&self) -> Option<BreadthFirst> {
        (self.items().len() + 2 == 2 * self.len())
            .then(|| self.explored(0..1))
            .filter(|found| found.order.len() == self.len())
    }

    fn from(&self, vertex: i64) -> Option<BreadthFirst> {
        let vertex = usize::try_from(vertex).ok().filter(|&vertex| vertex < self.len())?;
        Some(self.explored(vertex..vertex + 1))
    }

    pub(super) fn number(&self, op: Op, vertex: i64) -> Option<i64> {
        let count = match op {
            Op::Height | Op::Order => self.len(),
            Op::EdgeCount => self.items().len() / 2,
            Op::Reach => self.from(vertex)?.order.len(),
            Op::IsSimple => 1,
            Op::IsBipartite => {
                let depths = self.explored(0..self.len()).depths;
                self.edges().all(|(u, v)| depths[u] != depths[v]).into()
            }
            Op::Diameter => {
                let farthest = |start| self.explored(start..start + 1).depths.into_iter().max();
                let ends = match self.as_tree() {
                    Some(tree) => tree.order[self.len() - 1]..tree.order[self.len() - 1] + 1,
                    None => 0..self.len(),
                };
                return Some(ends.filter_map(farthest).max().unwrap_or(0));
            }
            Op::Matching => {
                let kept = self.edges().filter(|&(u, v)| u as i64 != vertex && v as i64 != vertex);
                let graph = UnGraph::<(), ()>::from_edges(kept.map(|(u, v)| (u as u32, v as u32)));
                petgraph::algo::maximum_matching(&graph).len()
            }
            _ => return None,
        };
        Some(count as i64)
    }

    pub(super) fn list(&self, op: Op, number: i64) -> Option<ListItems> {
        match op {
            Op::Row => if number < 0 { self.rows().next_back() } else { self.rows().next() }
                .map(ListItems::from),
            Op::Degrees => Some(self.rows().map(|row| row.len() as i64).collect()),
            Op::Distances => Some(self.from(number)?.depths),
            Op::ComponentSizes => {
                let BreadthFirst { order, depths } = self.explored(0..self.len());
                let components = order.chunk_by(|_, &next| depths[next] > 0);
                Some(components.map(|component| component.len() as i64).collect())
            }
            Op::SubtreeSizes => self.bottom_up(&mut |below| Some(1 + below.iter().sum::<i64>())),
            Op::Heights => {
                self.bottom_up(&mut |below| Some(below.iter().max().map_or(0, |h| h + 1)))
            }
            Op::Parents => {
                let depths = self.as_tree()?.depths;
                let parent = |vertex: usize| {
                    let mut around = self.row(vertex).iter().copied();
                    around.find(|&next| depths[next as usize] < depths[vertex]).unwrap_or(-1)
                };
                Some((0..self.len()).map(parent).collect())
            }
            _ => None,
        }
    }

    /// The lines of a grid that an operation goes through.
    pub(super) fn lines(&self, op: Op) -> Option<Vec<ListItems>> {
        if op == Op::EachRow {
            return Some(self.rows().map(ListItems::from).collect());
        }
        let width = self.rows().map(<[i64]>::len).all_equal_value().ok().filter(|&w| w > 0)?;
        let count = if op == Op::EachColumn { width } else { width + self.len() - 1 };
        let mut lines = vec![ListItems::new(); count];
        for step in 0..self.len() {
            let row = if op == Op::EachSlant { self.len() - 1 - step } else { step };
            let first = if op == Op::EachColumn { 0 } else { step };
            lines[first..].iter_mut().zip(self.row(row)).for_each(|(line, &item)| line.push(item));
        }
        Some(lines)
    }
}
