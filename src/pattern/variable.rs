//! A table's axes as formulas see them.

use std::collections::BTreeSet;
use std::fmt;

use itertools::Itertools;

use super::formula::{Arg, Nested, Point};
use crate::lang::{Graph, Value};
use crate::rules::{FieldType, Rules};
use crate::table::{Axis, Cell, Table};

/// One axis. `Display` gives its name.
#[derive(Clone, Debug)]
pub(super) struct Variable {
    pub name: String,
    pub coding: Coding,
    /// Whether each of its values makes another game.
    pub is_param: bool,
}

/// How the values on an axis stand as integers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Coding {
    /// They are integers, or lists of them.
    Plain,
    /// They are lists that the game keeps in ascending order, whatever order they are given in.
    Sorted,
    /// A bool is 0 or 1.
    Truth,
    /// So is each bool of a list.
    Truths,
    /// A tuple of integers is a list.
    Tuple,
    /// A text is the list of its letters' codes. The table has these letters.
    Letters(String),
    /// A grid is a list of rows, each coded so.
    Rows(Box<Coding>),
    /// A graph is the list of each vertex's neighbours.
    Graph,
    /// They are vertices of the graph on another axis.
    Vertex,
    /// No formula can take them.
    Opaque,
}

/// Whether a letter needs no escape in any of the languages, and takes one byte.
pub(super) fn is_plain_letter(letter: char) -> bool {
    letter.is_ascii_graphic() && !"\"'\\?".contains(letter)
}

impl Coding {
    fn of(values: &mut dyn Iterator<Item = Value>) -> Self {
        let mut values = values.filter(|value| *value != Value::List(Vec::new())).peekable();
        let are_ints = |items: &[Value]| items.iter().all(|item| matches!(item, Value::Int(_)));
        match values.peek() {
            None | Some(Value::Int(_)) => Self::Plain,
            Some(Value::Bool(_)) => Self::Truth,
            Some(Value::List(items)) if are_ints(items) => Self::Plain,
            Some(Value::List(items)) if matches!(items[0], Value::Bool(_)) => Self::Truths,
            Some(Value::Tuple(items)) if are_ints(items) => Self::Tuple,
            Some(Value::List(_)) => {
                let rows = |grid| if let Value::List(rows) = grid { rows } else { Vec::new() };
                match Self::of(&mut values.flat_map(rows)) {
                    Self::Rows(_) | Self::Graph | Self::Opaque => Self::Opaque,
                    row => Self::Rows(row.into()),
                }
            }
            Some(Value::Text(_)) => {
                let letters: BTreeSet<char> =
                    values.flat_map(|value| value.bare().chars().collect_vec()).collect();
                match letters.iter().copied().all(is_plain_letter) {
                    true => Self::Letters(letters.into_iter().collect()),
                    false => Self::Opaque,
                }
            }
            Some(Value::Graph(_)) => Self::Graph,
            Some(_) => Self::Opaque,
        }
    }

    fn arg(&self, value: &Value) -> Option<Arg> {
        Some(match (self, value) {
            (Self::Opaque, _) => return None,
            (Self::Letters(_), Value::Text(text)) => {
                Arg::Word(text.is_ascii().then(|| text.bytes().map(i64::from).collect())?)
            }
            (Self::Rows(coding), Value::List(rows)) => {
                let rows: Vec<_> = rows.iter().map(|row| coding.arg(row)).collect::<Option<_>>()?;
                let grid = rows.iter().map(Arg::items).collect::<Nested>().into();
                if self.alphabet().is_some() { Arg::Board(grid) } else { Arg::Grid(grid) }
            }
            (Self::Graph, Value::Graph(graph)) => {
                let is_simple =
                    graph.vertices().iter().zip(0..).all(|(&vertex, rank)| vertex == rank)
                        && graph.edges().iter().all(|(u, v)| u != v);
                let edges = graph.edges().iter().map(|&(u, v)| (u as usize, v as usize));
                Arg::Graph(
                    is_simple
                        .then(|| Nested::graph(graph.vertices().len(), &edges.collect_vec()))?
                        .into(),
                )
            }
            (Self::Vertex, _) => Arg::Vertex(value.as_int()?),
            (Self::Sorted, _) => Arg::List(value.as_ints()?.into_iter().sorted().collect()),
            _ => match value.as_int() {
                Some(number) => Arg::Number(number),
                None => Arg::List(value.as_ints()?.into()),
            },
        })
    }

    fn list(&self, items: &[i64]) -> Value {
        let items = items.iter().copied();
        match self {
            Self::Truths => Value::List(items.map(|item| Value::Bool(item != 0)).collect()),
            Self::Tuple => Value::Tuple(items.map(Value::Int).collect()),
            Self::Letters(_) => Value::Text(items.map(|code| char::from(code as u8)).collect()),
            _ => items.collect(),
        }
    }

    /// The coding of its rows if it has any, and else its own.
    pub fn innermost(&self) -> &Self {
        if let Self::Rows(row) = self { row } else { self }
    }

    pub fn alphabet(&self) -> Option<&str> {
        if let Self::Letters(letters) = self.innermost() { Some(letters) } else { None }
    }

    fn in_claim(&self, name: &str) -> String {
        let inner = format!("{name}_");
        match self {
            Self::Truth => format!("int({name})"),
            Self::Truths => format!("[int({inner}) for {inner} in {name}]"),
            Self::Tuple => format!("list({name})"),
            Self::Rows(row) if row.in_claim(&inner) != inner => {
                format!("[{} for {inner} in {name}]", row.in_claim(&inner))
            }
            _ => name.into(),
        }
    }
}

impl Variable {
    /// The axes of a table, of a game with these rules.
    pub fn all_of(table: &Table, rules: Option<&Rules>) -> Vec<Self> {
        let is_sorted = |name: &str| {
            let mut own =
                rules.iter().flat_map(|rules| rules.fields()).filter(|field| field.name == name);
            own.any(|field| matches!(field.kind, FieldType::Multiset | FieldType::Set))
        };
        let variable = |(place, axis): (usize, &Axis)| Self {
            name: axis.name().to_owned(),
            is_param: rules.is_some_and(|rules| rules.file().param_names().contains(&axis.name())),
            coding: match axis.is_numeric() {
                true => Coding::Plain,
                false if is_sorted(axis.name()) => Coding::Sorted,
                false => {
                    let coordinates = table.cells().map(|cell| cell.coordinates()[place]);
                    Coding::of(&mut coordinates.dedup().map(|at| axis.value(at)))
                }
            },
        };
        let mut axes = table.axes().iter().enumerate().map(variable).collect_vec();
        if let Ok(graph) = axes.iter().positions(|axis| axis.coding == Coding::Graph).exactly_one()
        {
            for (place, axis) in axes.iter_mut().enumerate() {
                if table.axes()[place].is_numeric() && holds_vertices(table, place, graph) {
                    axis.coding = Coding::Vertex;
                }
            }
        }
        axes
    }

    pub fn value(&self, arg: &Arg) -> Value {
        match arg {
            Arg::Number(number) if self.coding == Coding::Truth => Value::Bool(*number != 0),
            Arg::Number(number) | Arg::Vertex(number) => Value::Int(*number),
            Arg::List(items) | Arg::Word(items) => self.coding.list(items),
            Arg::Grid(grid) | Arg::Board(grid) => {
                Value::List(grid.rows().map(|row| self.coding.innermost().list(row)).collect())
            }
            Arg::Graph(graph) => {
                let edges = graph.edges().map(|(u, v)| (u as u32, v as u32));
                Value::Graph(Graph::new(0..graph.len() as u32, edges))
            }
        }
    }

    /// Whether it holds numbers, of which there are more than any table shows.
    pub fn is_unbounded(&self) -> bool {
        matches!(self.coding.innermost(), Coding::Plain | Coding::Sorted | Coding::Tuple)
    }

    /// Whether a claim can pass it to `sg(...)` as it is.
    pub fn is_plain(&self) -> bool {
        matches!(self.coding, Coding::Plain | Coding::Sorted | Coding::Graph)
    }

    /// As an atom of a claim.
    pub fn in_claim(&self) -> String {
        self.coding.in_claim(&self.name)
    }

    /// How a sentence is to be read, unless that goes without saying.
    pub fn legend(&self) -> Option<String> {
        matches!(self.coding.innermost(), Coding::Truth | Coding::Truths)
            .then(|| format!("{self} counts false as 0 and true as 1"))
    }
}

/// Whether an axis runs through the vertices of the graph on another, or all but one of them.
fn holds_vertices(table: &Table, axis: usize, graph: usize) -> bool {
    let (mut highest, mut largest) = (0, 0);
    let are_vertices = table.cells().all(|cell| {
        let at = cell.coordinates();
        let Value::Graph(own) = table.axes()[graph].value(at[graph]) else { return false };
        let order = own.vertices().len() as i64;
        (highest, largest) = (highest.max(at[axis]), largest.max(order));
        (0..order).contains(&at[axis])
    });
    are_vertices && highest + 2 >= largest
}

impl fmt::Display for Variable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

/// A cell's point, unless no formula can take it.
pub(super) fn point_of(axes: &[Variable], table: &Table, cell: &Cell) -> Option<Point> {
    if table.axes().iter().all(|axis| axis.is_numeric()) {
        return Some(cell.coordinates().iter().map(|&at| Arg::Number(at)).collect());
    }
    axes.iter().zip(cell.point()).map(|(axis, value)| axis.coding.arg(&value)).collect()
}

/// The point after a move. A graph that has lost vertices is numbered anew, unless it has lost
/// vertex 0, which may be its root.
pub(super) fn point_after_move(axes: &[Variable], values: &[Value]) -> Option<Point> {
    let graph =
        values.iter().find_map(|own| if let Value::Graph(own) = own { Some(own) } else { None });
    let rank =
        |graph: &Graph, vertex: u32| Some(graph.vertices().binary_search(&vertex).ok()? as u32);
    let arg = |(axis, value): (&Variable, &Value)| match value {
        Value::Graph(own) if rank(own, 0).is_some() => {
            let edges = own.edges().iter().filter_map(|&(u, v)| rank(own, u).zip(rank(own, v)));
            axis.coding.arg(&Value::Graph(Graph::new(0..own.vertices().len() as u32, edges)))
        }
        Value::Int(vertex) if axis.coding == Coding::Vertex => {
            Some(Arg::Vertex(rank(graph?, u32::try_from(*vertex).ok()?)?.into()))
        }
        _ => axis.coding.arg(value),
    };
    axes.iter().zip(values).map(arg).collect()
}

/// The values that a point stands for.
pub(super) fn values_at(axes: &[Variable], point: &[Arg]) -> Vec<Value> {
    axes.iter().zip(point).map(|(axis, arg)| axis.value(arg)).collect()
}
