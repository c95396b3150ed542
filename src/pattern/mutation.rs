//! Random lists, grids and graphs, and small changes to them.
//!
//! Laws go wrong on positions that uniform chance seldom gives: with many equal items, with none
//! missing, nearly empty, or mirrored. So each is drawn in one of several styles.

use fastrand::Rng;
use itertools::Itertools;

use super::formula::Nested;

/// The items to draw from.
pub(super) enum Stock {
    Numbers { low: i64, step: i64, count: i64 },
    Letters(Vec<i64>),
}

impl Stock {
    fn count(&self) -> i64 {
        match self {
            Self::Numbers { count, .. } => *count,
            Self::Letters(letters) => letters.len() as i64,
        }
    }

    fn item(&self, rank: i64) -> i64 {
        match self {
            Self::Numbers { low, step, .. } => low.saturating_add(step.saturating_mul(rank)),
            Self::Letters(letters) => letters[rank as usize % letters.len()],
        }
    }

    fn draw(&self, random: &mut Rng) -> i64 {
        self.item(random.i64(0..self.count()))
    }

    /// An item to go beside others: one of them, its neighbour, one of the least, or any.
    fn draw_beside(&self, items: &[i64], random: &mut Rng) -> i64 {
        match (random.u8(..6), random.choice(items), self) {
            (0 | 1, Some(&item), _) => item,
            (2, Some(&item), Self::Numbers { step, .. }) => {
                item.saturating_add(step * random.i64(-1..=1))
            }
            (3, ..) => self.item(random.i64(0..self.count().min(2))),
            _ => self.draw(random),
        }
    }
}

pub(super) fn list(length: usize, stock: &Stock, random: &mut Rng) -> Vec<i64> {
    let (style, few) = (random.u8(..10), random.usize(1..=3));
    let chosen = (0..few).map(|_| stock.draw(random)).collect_vec();
    let usual =
        if random.bool() { stock.item(random.i64(0..stock.count().min(2))) } else { chosen[0] };
    let (mut items, mut rank) = (Vec::<i64>::new(), 0);
    for place in 0..length {
        let any = stock.draw(random);
        let item = match (style, items.last()) {
            (0, _) => chosen[random.usize(..few)],
            (1 | 2, _) if random.usize(..length + 1) >= few => usual,
            (3, _) => {
                rank += i64::from(place > 0) * [0, 1, 1, 1, 1, 2][random.usize(..6)];
                stock.item(rank)
            }
            (4, Some(&last)) if random.u8(..4) > 0 => last,
            (5, _) if 2 * place >= length => items[length - 1 - place],
            (6, Some(&last)) if any == last => stock.draw(random),
            (7, _) => stock.item(place as i64),
            _ => any,
        };
        items.push(item);
    }
    if matches!(style, 3 | 7) {
        random.shuffle(&mut items);
    }
    items
}

/// Changes an item or two, and brings the list to a length.
pub(super) fn edit_list(items: &mut Vec<i64>, length: usize, stock: &Stock, random: &mut Rng) {
    while items.len() > length {
        items.remove(random.usize(..items.len()));
    }
    let is_grown = items.len() < length;
    while items.len() < length {
        let (place, item) = (random.usize(..=items.len()), stock.draw_beside(items, random));
        for _ in 0..random.usize(1..=2).min(length - items.len()) {
            items.insert(place, item);
        }
    }
    if items.is_empty() || is_grown && random.bool() {
        return;
    }
    let [one, other] = [(); 2].map(|()| random.usize(..items.len()));
    match (random.u8(..9), stock) {
        (0, _) => items.swap(one, other),
        (1, Stock::Numbers { step, .. }) => {
            (items[one], items[other]) =
                (items[one].saturating_sub(*step), items[other].saturating_add(*step));
        }
        (2, Stock::Numbers { .. }) => {
            items.iter_mut().for_each(|item| *item = item.saturating_mul(2))
        }
        (3, Stock::Numbers { step, .. }) => {
            items[one..].iter_mut().for_each(|item| *item = item.saturating_add(*step));
        }
        (4, _) => {
            let (old, new) = (items[one], stock.draw(random));
            items.iter_mut().filter(|item| **item == old).for_each(|item| *item = new);
        }
        _ => items[one] = stock.draw_beside(items, random),
    }
}

pub(super) fn grid(height: usize, width: usize, stock: &Stock, random: &mut Rng) -> Nested {
    list(height * width, stock, random).chunks(width.max(1)).collect()
}

/// Changes a cell, a row or a column, and brings the grid to a height.
pub(super) fn edited_grid(grid: &Nested, height: usize, stock: &Stock, random: &mut Rng) -> Nested {
    let mut rows = grid.rows().map(<[i64]>::to_vec).collect_vec();
    let width = rows.first().map_or(1, Vec::len);
    while rows.len() > height {
        rows.remove(random.usize(..rows.len()));
    }
    while rows.len() < height {
        rows.insert(random.usize(..=rows.len()), list(width, stock, random));
    }
    let column = random.usize(..=width);
    match (random.u8(..6), rows.len()) {
        (_, 0) => {}
        (0, _) => {
            for (row, item) in rows.iter_mut().zip(list(height, stock, random)) {
                row.insert(column.min(row.len()), item);
            }
        }
        (1, _) => {
            rows.iter_mut().filter(|row| column < row.len()).for_each(|row| _ = row.remove(column))
        }
        _ => {
            for _ in 0..random.usize(1..=2) {
                let row = &mut rows[random.usize(..height)];
                edit_list(row, row.len(), stock, random);
            }
        }
    }
    rows.into_iter().collect()
}

/// A tree from a path to a star, a graph of any density, or a few clusters.
pub(super) fn graph(order: usize, is_tree: bool, random: &mut Rng) -> Nested {
    let (window, mut edges) = (1 << random.u8(..6), Vec::new());
    let style = if is_tree { 0 } else { random.u8(..5) };
    if style <= 1 {
        let is_bushy = random.u8(..4) == 0;
        for vertex in 1..order {
            let back = random.usize(..vertex.min(window));
            let parent = if is_bushy { back } else { vertex - 1 - back };
            edges.extend((style == 0 || random.u8(..4) > 0).then_some((parent, vertex)));
        }
    } else {
        let (groups, density) = (random.u8(2..=4), [2, 4, 8, 13, 15][random.usize(..5)]);
        let sides = (0..order).map(|_| random.u8(..groups)).collect_vec();
        let may_join = |[u, v]: &[usize; 2]| match style {
            2 => sides[*u] == sides[*v],
            3 => (sides[*u] + sides[*v]) % 2 == 1,
            _ => true,
        };
        let pairs = (0..order).array_combinations().filter(may_join);
        edges.extend(pairs.filter(|_| random.u8(..16) < density).map(|[u, v]| (u, v)));
    }
    Nested::graph(order, &edges)
}

/// Changes an edge, and brings the graph to a number of vertices.
pub(super) fn edited_graph(
    graph: &Nested,
    order: usize,
    is_tree: bool,
    random: &mut Rng,
) -> Nested {
    // The last vertices of a search can go without cutting off others.
    let kept = graph.len().min(order).saturating_sub(usize::from(is_tree && random.bool())).max(1);
    let mut edges = in_search_order(graph).edges().filter(|&(_, v)| v < kept).collect_vec();
    for new in kept..order {
        let old = random.usize(..new);
        match (random.u8(..if is_tree { 2 } else { 5 }), edges.len()) {
            (0, count @ 1..) => {
                let (u, v) = edges.swap_remove(random.usize(..count));
                edges.extend([(u, new), (v, new)]);
            }
            (2, _) => {}
            (twin @ (3 | 4), _) => {
                let around = edges.iter().filter(|edge| edge.0 == old || edge.1 == old);
                let copies = around.map(|&(u, v)| (u + v - old, new)).collect_vec();
                edges.extend(copies.into_iter().chain((twin == 4).then_some((old, new))));
            }
            _ => edges.push((old, new)),
        }
    }
    if !is_tree && order > 1 {
        match (random.u8(..3), edges.len()) {
            (0, count @ 1..) => _ = edges.swap_remove(random.usize(..count)),
            (1, _) => edges.push((random.usize(..order), random.usize(..order))),
            _ => {}
        }
    }
    Nested::graph(order, &edges)
}

/// With its vertices numbered at random. Vertex 0 often stays, since it may be the root.
pub(super) fn shuffled(graph: &Nested, random: &mut Rng) -> Nested {
    let mut numbers = (0..graph.len()).collect_vec();
    let fixed = usize::from(random.bool()).min(graph.len());
    random.shuffle(&mut numbers[fixed..]);
    renumbered(graph, &numbers)
}

/// With its vertices numbered outwards from vertex 0.
pub(super) fn in_search_order(graph: &Nested) -> Nested {
    let mut numbers = vec![0; graph.len()];
    let order = graph.explored(0..graph.len()).order;
    order.into_iter().enumerate().for_each(|(rank, vertex)| numbers[vertex] = rank);
    renumbered(graph, &numbers)
}

fn renumbered(graph: &Nested, numbers: &[usize]) -> Nested {
    Nested::graph(graph.len(), &graph.edges().map(|(u, v)| (numbers[u], numbers[v])).collect_vec())
}
