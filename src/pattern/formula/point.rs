//! A cell's values on its axes, as formulas take them.

use std::sync::Arc;

use smallvec::SmallVec;

use super::Expr;

/// A cell's value on one axis.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::pattern) enum Arg {
    Number(i64),
    /// A vertex of the cell's graph. Its number means nothing.
    Vertex(i64),
    List(Arc<[i64]>),
    /// Letters by their codes, which can only be compared.
    Word(Arc<[i64]>),
    Grid(Arc<Nested>),
    /// A grid of letters.
    Board(Arc<Nested>),
    /// The neighbours of each vertex from 0 on, ascending.
    Graph(Arc<Nested>),
}

/// Which kind of [`Arg`] an axis holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::pattern) enum ArgKind {
    Number,
    Vertex,
    List,
    Word,
    Grid,
    Board,
    Graph,
}

pub(in crate::pattern) type Point = SmallVec<[Arg; 3]>;
pub(in crate::pattern) type ListItems = SmallVec<[i64; 16]>;

/// A list of lists.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::pattern) struct Nested {
    ends: Vec<usize>,
    items: Vec<i64>,
}

impl<Row: AsRef<[i64]>> FromIterator<Row> for Nested {
    fn from_iter<I: IntoIterator<Item = Row>>(rows: I) -> Self {
        let mut nested = Self::default();
        for row in rows {
            nested.items.extend(row.as_ref());
            nested.ends.push(nested.items.len());
        }
        nested
    }
}

impl Nested {
    /// The graph on `0..order`. Loops and repeated edges are left out.
    pub fn graph(order: usize, edges: &[(usize, usize)]) -> Self {
        let mut rows = vec![Vec::new(); order];
        for (from, to) in edges.iter().flat_map(|&(u, v)| [(u, v), (v, u)]) {
            if let (Err(place), true) = (rows[from].binary_search(&(to as i64)), from != to) {
                rows[from].insert(place, to as i64);
            }
        }
        rows.into_iter().collect()
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn row(&self, place: usize) -> &[i64] {
        &self.items[place.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[place]]
    }

    pub fn rows(&self) -> impl DoubleEndedIterator<Item = &[i64]> {
        (0..self.len()).map(|place| self.row(place))
    }

    pub fn items(&self) -> &[i64] {
        &self.items
    }

    /// The edges of a graph, each with its smaller end first.
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        let arcs = (0..self.len()).flat_map(|u| self.row(u).iter().map(move |&v| (u, v as usize)));
        arcs.filter(|(u, v)| u < v)
    }
}

impl Arg {
    pub fn kind(&self) -> ArgKind {
        match self {
            Self::Number(_) => ArgKind::Number,
            Self::Vertex(_) => ArgKind::Vertex,
            Self::List(_) => ArgKind::List,
            Self::Word(_) => ArgKind::Word,
            Self::Grid(_) => ArgKind::Grid,
            Self::Board(_) => ArgKind::Board,
            Self::Graph(_) => ArgKind::Graph,
        }
    }

    /// A number or a list, as a constant.
    pub fn to_expr(&self) -> Expr {
        match self.length() {
            None => Expr::Int(self.items()[0]),
            Some(_) => Expr::Table(self.items().into()),
        }
    }

    /// All its numbers.
    pub fn items(&self) -> &[i64] {
        match self {
            Self::Number(number) | Self::Vertex(number) => std::slice::from_ref(number),
            Self::List(items) | Self::Word(items) => items,
            Self::Grid(rows) | Self::Board(rows) | Self::Graph(rows) => &rows.items,
        }
    }

    pub fn nested(&self) -> Option<&Nested> {
        match self {
            Self::Grid(rows) | Self::Board(rows) | Self::Graph(rows) => Some(rows),
            _ => None,
        }
    }

    /// How many items, rows or vertices it has, unless it is one number.
    pub fn length(&self) -> Option<usize> {
        match self {
            Self::Number(_) | Self::Vertex(_) => None,
            Self::List(items) | Self::Word(items) => Some(items.len()),
            Self::Grid(rows) | Self::Board(rows) | Self::Graph(rows) => Some(rows.len()),
        }
    }
}

impl ArgKind {
    pub fn has_letters(self) -> bool {
        matches!(self, Self::Word | Self::Board)
    }

    pub fn is_grid(self) -> bool {
        matches!(self, Self::Grid | Self::Board)
    }

    /// What [`Arg::length`] gives on an axis.
    pub fn length_of(self, axis: usize) -> Expr {
        let op = match self {
            Self::Grid | Self::Board => super::Op::Height,
            Self::Graph => super::Op::Order,
            _ => super::Op::Len,
        };
        op.of(Expr::ListAxis(axis))
    }

    /// What [`Arg::items`] gives on an axis of lists or grids.
    pub fn items_of(self, axis: usize) -> Expr {
        let whole = Expr::ListAxis(axis);
        if self.is_grid() { super::Op::EachCell.of2(whole, Expr::Item) } else { whole }
    }
}
