//! The numbers and the lists that each kind of position gives directly.

use itertools::Itertools;

use super::grammar::Phase;
use super::{ItemSort, ListView};
use crate::pattern::cells::Cells;
use crate::pattern::formula::Expr::{self, Group, Item, Other, Place};
use crate::pattern::formula::{ArgKind, Op};
use crate::pattern::search::Terminal;

/// Lists and rows of one length, up to this, also offer each item by its place.
const MOST_INDEXED: usize = 6;
/// So many letters have features of their own.
const MOST_LETTERS: usize = 5;

#[derive(Default)]
struct Sources {
    numbers: Vec<Terminal>,
    lists: Vec<ListView>,
}

pub(super) fn numbers(cells: &Cells) -> Vec<Terminal> {
    Sources::of(cells).numbers
}

pub(super) fn lists(cells: &Cells) -> Vec<ListView> {
    Sources::of(cells).lists
}

/// The commonest letters.
pub(in crate::pattern) fn letters(cells: &Cells) -> Vec<Expr> {
    let mut counts = [0usize; 128];
    let args = (0..cells.len()).flat_map(|place| cells.point(place));
    for arg in args.filter(|arg| arg.kind().has_letters()) {
        arg.items().iter().for_each(|&code| counts[code as usize] += 1);
    }
    let seen = (0..128u8).filter(|&code| counts[usize::from(code)] > 0);
    let commonest = seen.k_largest_by_key(MOST_LETTERS, |&code| (counts[usize::from(code)], !code));
    commonest.sorted().map(Expr::Letter).collect()
}

/// What a cell of a grid counts as: its number, or whether it is each letter.
pub(in crate::pattern) fn contents(cells: &Cells, axis: usize) -> Vec<Expr> {
    match cells.domains[axis].kind.has_letters() {
        true => letters(cells).iter().map(|letter| Item.equals(letter)).collect(),
        false => vec![Item],
    }
}

impl Sources {
    fn of(cells: &Cells) -> Self {
        let mut all = Self::default();
        for (axis, domain) in cells.domains.iter().enumerate() {
            match domain.kind {
                ArgKind::Number => all.numbers.push(Terminal::new(1, Expr::Axis(axis))),
                ArgKind::Vertex => {}
                ArgKind::List | ArgKind::Word => all.add_list(cells, axis),
                ArgKind::Grid | ArgKind::Board => all.add_grid(cells, axis),
                ArgKind::Graph => all.add_graph(cells, axis),
            }
        }
        for [one, other] in (0..cells.domains.len()).array_combinations() {
            let lengths = |place: usize| [one, other].map(|axis| cells.point(place)[axis].length());
            if (0..cells.len()).map(lengths).all(|[one, other]| one.is_some() && one == other) {
                all.add_pair(cells, one, other);
                all.add_pair(cells, other, one);
            }
        }
        all
    }

    fn count(&mut self, cost: usize, formula: Expr) {
        self.numbers.push(Terminal { is_count: true, ..Terminal::new(cost, formula) });
    }

    fn list(&mut self, cost: usize, sort: ItemSort, is_ordered: bool, formula: Expr) {
        self.lists.push(ListView { formula, cost, sort, is_ordered, phase: Phase::Source });
    }

    fn add_list(&mut self, cells: &Cells, axis: usize) {
        let (list, domain) = (Expr::ListAxis(axis), cells.domains[axis]);
        if domain.kind == ArgKind::Word {
            return self.list(0, ItemSort::Letters, true, list);
        }
        if let Some((least, most @ ..=MOST_INDEXED)) = domain.lengths.filter(|own| own.0 == own.1) {
            let item = |place| Terminal::new(1 + most / 4, Op::Index.of2(&list, place));
            self.numbers.extend((0..least as i64).map(item));
        }
        self.list(0, ItemSort::Amounts, true, list);
    }

    fn add_grid(&mut self, cells: &Cells, axis: usize) {
        let grid = &Expr::ListAxis(axis);
        let (height, width) = (Op::Height.of(grid), Op::Len.of(Op::Row.of2(grid, 0)));
        self.count(2, &height * &width);
        self.count(1, height);
        self.count(1, width);
        for content in contents(cells, axis) {
            let (sort, totals) = match content {
                Item => (ItemSort::Amounts, ItemSort::Amounts),
                _ => (ItemSort::Flags, ItemSort::Counts),
            };
            let read = |line: Expr| Op::Map.of2(line, &content);
            let each_cell = |body: Expr| Op::EachCell.of2(grid, body);
            self.list(0, sort, false, each_cell(content.clone()));
            let [is_black, is_white] = [0, 1].map(|colour| ((Place + Other) % 2).equals(colour));
            let (x, coin) = (&content, &(&content % 2));
            let weighted = [
                (2, x * is_black),
                (2, x * is_white),
                (2, x * (Place + Other)),
                (3, x * Place),
                (3, x * Other),
                (3, coin * (Place ^ Other)),
                (3, coin * Op::NimMul.of2(Place, Other)),
                (3, coin * Op::NimMul.of2(Place + 1, Other + 1)),
            ];
            for (cost, body) in weighted {
                self.list(cost, totals, false, each_cell(body));
            }
            for row in [0, -1].map(|row| Op::Row.of2(grid, row)) {
                for corner in [Op::Index.of2(&row, 0), Op::Last.of(&row)] {
                    self.numbers.push(Terminal::new(2, content.with_item(&corner)));
                }
                self.list(2, sort, true, read(row));
            }
            let ends = [Op::Index.of2(Group, 0), Op::Last.of(Group)];
            let is_narrow = (0..cells.len()).all(|place| {
                cells.point(place)[axis]
                    .nested()
                    .is_some_and(|own| own.rows().all(|row| row.len() == 2))
            });
            let column = |item: &Expr| Op::EachRow.of2(grid, content.with_item(item));
            for end in &ends {
                self.list(if is_narrow { 1 } else { 2 }, sort, true, column(end));
            }
            if is_narrow && content == Item {
                for (cost, body) in
                    joints(&ends[0], &ends[1]).into_iter().chain(joints(&ends[1], &ends[0]))
                {
                    self.list(cost, sort, true, Op::EachRow.of2(grid, body));
                }
            }
            let directions =
                [(1, Op::EachRow), (1, Op::EachColumn), (2, Op::EachDiagonal), (2, Op::EachSlant)];
            let folds = [(0, Op::Sum), (1, Op::XorAll), (1, Op::Largest), (1, Op::Smallest)];
            for ((cost, lines), (more, fold)) in directions.into_iter().cartesian_product(folds) {
                self.list(cost + more, totals, true, lines.of2(grid, fold.of(read(Group))));
            }
        }
    }

    fn add_graph(&mut self, cells: &Cells, axis: usize) {
        let graph = &Expr::ListAxis(axis);
        let (order, edges) = (Op::Order.of(graph), Op::EdgeCount.of(graph));
        let (degrees, sizes) = (Op::Degrees.of(graph), Op::ComponentSizes.of(graph));
        let matching = |without: &Expr| Op::Matching.of2(graph, without);
        let most_matched = matching(&Expr::Int(-1));
        self.count(1, order.clone());
        self.count(1, edges.clone());
        self.count(2, Op::Diameter.of(graph));
        self.count(2, most_matched.clone());
        self.count(3, &order - &most_matched * 2);
        self.count(2, &order * (&order - 1) / 2 - &edges);
        self.count(3, edges - order + Op::Len.of(&sizes));
        self.count(3, Op::IsBipartite.of(graph));
        self.list(1, ItemSort::Counts, false, degrees.clone());
        self.list(1, ItemSort::Counts, false, sizes);

        let marked = cells.domains.iter().positions(|domain| domain.kind == ArgKind::Vertex);
        let mut marked = marked.map(Expr::Axis).collect_vec();
        if marked.is_empty() {
            marked.push(Expr::Int(0));
        }
        let at = |list: &Expr, keys: &Expr, key: i64| {
            Expr::Apply(Op::Zip, [list.clone(), keys.clone(), Item, Other.equals(key)].into())
        };
        for (rank, vertex) in marked.iter().enumerate() {
            let distances = Op::Distances.of2(graph, vertex);
            self.count(2, Op::Index.of2(&degrees, vertex));
            self.count(2, Op::Reach.of2(graph, vertex));
            self.count(3, &most_matched - matching(vertex));
            marked[..rank].iter().for_each(|other| self.count(2, Op::Index.of2(&distances, other)));
            self.list(2, ItemSort::Counts, false, at(&degrees, &distances, 1));
            self.list(2, ItemSort::Counts, false, at(&distances, &degrees, 1));
            self.list(1, ItemSort::Counts, false, distances);
        }
        let depths = Op::Distances.of2(graph, 0);
        let (subtrees, heights) = (Op::SubtreeSizes.of(graph), Op::Heights.of(graph));
        // Unless the graphs are trees, these are undefined and get dropped.
        self.list(2, ItemSort::Counts, false, at(&depths, &heights, 0));
        for (cost, by_vertex) in [(1, subtrees), (2, heights)] {
            self.list(cost + 1, ItemSort::Counts, false, at(&by_vertex, &depths, 1));
            self.list(cost, ItemSort::Counts, false, by_vertex);
        }
    }

    /// Two axes of equal lengths: two lists, or a list with an item for each vertex of a graph.
    fn add_pair(&mut self, cells: &Cells, one: usize, other: usize) {
        let [list, second] = [one, other].map(Expr::ListAxis);
        match [one, other].map(|axis| cells.domains[axis].kind) {
            [ArgKind::List, ArgKind::List] => {
                for (cost, body) in joints(&Item, &Other) {
                    self.list(cost, ItemSort::Amounts, true, list.beside(&second, body));
                }
            }
            [ArgKind::Word, ArgKind::Word] => {
                self.list(1, ItemSort::Flags, true, list.beside(second, Op::Ne.of2(Item, Other)));
            }
            [ArgKind::List, ArgKind::Graph] => {
                let tests = [
                    (Other % 2).equals(1),
                    (Other % 2).equals(0),
                    Other.equals(0),
                    Other.equals(1),
                ];
                for keys in vertex_keys(&second) {
                    for test in &tests {
                        let args = [list.clone(), keys.clone(), Item, test.clone()];
                        self.list(2, ItemSort::Amounts, false, Expr::Apply(Op::Zip, args.into()));
                    }
                    self.list(2, ItemSort::Amounts, false, list.beside(keys, Item * Other));
                }
            }
            _ => {}
        }
    }
}

/// The lists that give a number for each vertex of a graph.
pub(in crate::pattern) fn vertex_keys(graph: &Expr) -> [Expr; 3] {
    [Op::Distances.of2(graph, 0), Op::Heights.of(graph), Op::Degrees.of(graph)]
}

/// What two numbers that belong together may count as.
fn joints(x: &Expr, y: &Expr) -> Vec<(usize, Expr)> {
    let mut all = vec![(1, x - y), (2, x + y), (2, x ^ y), (2, Op::Abs.of(x - y)), (2, x * y)];
    all.extend([
        (2, Op::Min.of2(x, y)),
        (2, Op::Max.of2(x, y)),
        (2, x / y),
        (2, x % y),
        (2, x % (y + 1)),
    ]);
    all
}
