//! What all the lists, words, grids or graphs of a table have in common.
//!
//! A game may be meant only for such positions, so a law is first tested on those alone. It loses a
//! restriction if it also holds on positions that break it.

use itertools::Itertools;

use super::formula::Expr::{self, Group, Item, Place};
use super::formula::{ArgKind, AxisRange, Op, Point, Ty, value_of};
use super::variable::{Coding, Variable};

/// An axis with at most this many numbers or lengths says little of others.
const FEW_NUMBERS: u64 = 4;
const FEW_LENGTHS: usize = 3;
/// Items that take at most so many values may be marks, and not amounts.
const FEW_ITEMS: u64 = 3;
/// Fewer lengths than this fit some function of their digits or factors by chance.
const LENGTHS_FOR_EXOTIC: usize = 12;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Restriction {
    pub test: Expr,
    /// What the report says, unless it goes without saying.
    pub words: Option<String>,
    pub topic: Topic,
}

/// The restrictions of one topic are dropped together, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Topic {
    Sizes,
    Parities,
    Contents,
    /// Never dropped.
    Firm,
}

impl Restriction {
    pub fn holds(&self, point: &Point) -> bool {
        value_of(&self.test, point) == Some(1)
    }

    /// That a number or a length, which has this name, is at most `most`.
    pub fn ceiling(number: Expr, name: &str, most: i64) -> Self {
        Self {
            test: Op::Le.of2(number, most),
            words: Some(format!("{name} <= {most}")),
            topic: Topic::Firm,
        }
    }
}

pub(super) fn length_name(axis: &Variable) -> String {
    if axis.coding == Coding::Graph {
        format!("len(vertices({axis}))")
    } else {
        format!("len({axis})")
    }
}

/// All but the parities of numbers that are fixed.
pub(super) fn telling(all: &[Restriction]) -> impl Iterator<Item = &Restriction> {
    all.iter().filter(|own| {
        let number = own.test.children().first().and_then(|remainder| remainder.children().first());
        let fixes = |other: &Restriction| {
            matches!(other.test, Expr::Apply(Op::Eq, _)) && other.test.children().first() == number
        };
        own.topic != Topic::Parities || !all.iter().any(fixes)
    })
}

pub(super) fn of(points: &[&Point], axes: &[Variable], domains: &[AxisRange]) -> Vec<Restriction> {
    let mut found = Gathering { points, restrictions: Vec::new() };
    for (place, (axis, domain)) in axes.iter().zip(domains).enumerate() {
        let (kind, whole) = (domain.kind, Expr::ListAxis(place));
        match kind {
            ArgKind::Number | ArgKind::Vertex => continue,
            _ if axis.coding == Coding::Tuple => {
                found.constant(kind.length_of(place), None, Topic::Firm)
            }
            _ => found.size(kind.length_of(place), &length_name(axis)),
        }
        match kind {
            ArgKind::Graph => found.of_graph(&whole, axis),
            ArgKind::Grid | ArgKind::Board => found.of_grid(&whole, axis),
            _ => {}
        }
        if kind != ArgKind::Graph {
            found.of_items(&kind.items_of(place), axis, domain);
        }
    }
    let lengths = domains.iter().positions(|domain| domain.lengths.is_some()).collect_vec();
    for (&one, other) in lengths.iter().cartesian_product(0..axes.len()) {
        let (length, name) = (domains[one].kind.length_of(one), length_name(&axes[one]));
        let (axis, number) = (&axes[other], Expr::Axis(other));
        match domains[other].kind {
            ArgKind::Vertex if domains[one].kind == ArgKind::Graph => {
                found.add(Op::Lt.of2(number, length), None, Topic::Firm);
            }
            ArgKind::Number if axis.is_unbounded() => {
                let mut signs = [(Op::Eq, "="), (Op::Lt, "<"), (Op::Le, "<=")].into_iter();
                signs.any(|(op, sign)| {
                    let topic = if op == Op::Eq { Topic::Firm } else { Topic::Sizes };
                    found.add(
                        op.of2(&number, &length),
                        Some(format!("{axis} {sign} {name}")),
                        topic,
                    )
                });
            }
            kind if other > one && domains[other].lengths.is_some() => {
                let words = format!("{name} = {}", length_name(axis));
                found.add(length.equals(kind.length_of(other)), Some(words), Topic::Firm);
            }
            _ => {}
        }
    }
    found.restrictions
}

/// The ends of the axes on which too little was tried to say anything of the rest. With a game at
/// hand, `table` gives the lengths that its fresh cells should have passed.
pub(super) fn ceilings(
    law: &Expr,
    axes: &[Variable],
    tried: &[AxisRange],
    table: Option<&[AxisRange]>,
    length_steps: &[usize],
) -> Vec<Restriction> {
    let counts = |node: &Expr| {
        use Op::*;
        matches!(
            node,
            Place | Expr::Apply(Len | Count | Find | Order | Height | RunLengths | Pieces, _)
        )
    };
    let is_exotic = law.has(&|node| {
        matches!(node, Expr::Apply(op, _) if op.is_exotic() && *op != Op::NimMul)
            && node.has(&counts)
    });
    let ceiling = |(place, (axis, domain)): (usize, (&Variable, &AxisRange))| match domain.lengths {
        None => (axis.is_unbounded()
            && (1..FEW_NUMBERS).contains(&domain.high.abs_diff(domain.low)))
        .then(|| Restriction::ceiling(Expr::Axis(place), &axis.name, domain.high)),
        Some((least, most)) => {
            let is_unpassed =
                table.and_then(|table| table[place].lengths).is_some_and(|own| own.1 >= most);
            // A law that singles out one length may have to single out more.
            let names_length = |node: &Expr| {
                matches!(node.children(), [length, Expr::Int(named @ 3..)]
                    if *length == domain.kind.length_of(place) && 3 * named > most as i64)
                    && node.ty(Ty::Int) == Ty::Bool
            };
            let is_thin = (most - least) / length_steps[place].max(1) < FEW_LENGTHS
                || is_exotic && most < LENGTHS_FOR_EXOTIC
                || law.has(&names_length);
            (least < most && (is_thin || is_unpassed)).then(|| {
                Restriction::ceiling(domain.kind.length_of(place), &length_name(axis), most as i64)
            })
        }
    };
    axes.iter().zip(tried).enumerate().filter_map(ceiling).collect()
}

struct Gathering<'a> {
    points: &'a [&'a Point],
    restrictions: Vec<Restriction>,
}

impl Gathering<'_> {
    /// Keeps a test if every point passes it, and tells whether they do.
    fn add(&mut self, test: Expr, words: Option<String>, topic: Topic) -> bool {
        let restriction = Restriction { test: test.finished(Ty::Bool), words, topic };
        let holds = self.points.iter().rev().all(|point| restriction.holds(point));
        self.restrictions.extend(holds.then_some(restriction));
        holds
    }

    fn constant(&mut self, number: Expr, name: Option<String>, topic: Topic) {
        if let Some(value) = self.points.last().and_then(|point| value_of(&number, point)) {
            self.add(number.equals(value), name.map(|name| format!("{name} {value}")), topic);
        }
    }

    /// That a size is fixed. Others of its parity are tried before the rest.
    fn size(&mut self, size: Expr, name: &str) {
        let before = self.restrictions.len();
        self.constant(size.clone(), Some(format!("{name} =")), Topic::Sizes);
        if self.restrictions.len() > before {
            self.constant(size % 2, Some(format!("{name} % 2 ==")), Topic::Parities);
        }
    }

    fn of_items(&mut self, items: &Expr, axis: &Variable, domain: &AxisRange) {
        let mut marks = Vec::new();
        if let Some(alphabet) = axis.coding.alphabet() {
            let letters = alphabet.bytes().map(Expr::Letter);
            let is_other = match alphabet.len() {
                ..=4 => Expr::all(letters.clone().map(|letter| Op::Ne.of2(Item, letter))),
                _ => Op::NotIn.of2(Item, Expr::table(alphabet.bytes().map(i64::from))),
            };
            let words = format!("letters of {axis} in '{alphabet}'");
            self.add(
                Op::Sum.of(Op::Map.of2(items, is_other)).equals(0),
                Some(words),
                Topic::Contents,
            );
            marks.extend(letters.zip(alphabet.chars().map(|letter| format!("'{letter}'"))));
        } else {
            let numbers = (domain.low..=domain.high).take(FEW_ITEMS as usize);
            marks.extend(numbers.map(|number| (number.into(), number.to_string())));
        }
        for (mark, name) in marks {
            if self.add(Op::Gt.of2(Op::Count.of2(items, &mark), 0), None, Topic::Sizes) {
                self.restrictions.pop();
                let name = format!("the count of {name} in {axis} is");
                self.constant(Op::Count.of2(items, mark), Some(name), Topic::Sizes);
            }
        }
        if !axis.is_unbounded() || domain.low == domain.high {
            return;
        }
        self.constant(Op::Sum.of(items), Some(format!("the sum of {axis} is")), Topic::Sizes);
        let is_within = Op::Lt.of2(Op::Largest.of(items), Op::Len.of(items) + domain.low);
        let is_distinct = Op::Len.of(Op::Distinct.of(items)).equals(Op::Len.of(items));
        let words = format!("{axis} is a permutation");
        if !self.add(Op::And.of2(is_within, is_distinct), Some(words), Topic::Contents)
            && domain.high.abs_diff(domain.low) < FEW_ITEMS
        {
            let words = format!("items of {axis} <= {}", domain.high);
            self.add(Op::Le.of2(Op::Largest.of(items), domain.high), Some(words), Topic::Contents);
        }
    }

    fn of_grid(&mut self, grid: &Expr, axis: &Variable) {
        let widths = Op::EachRow.of2(grid, Op::Len.of(Group));
        let (narrowest, widest) = (Op::Smallest.of(&widths), Op::Largest.of(widths));
        let is_even = Op::And.of2(Op::Gt.of2(&widest, 0), narrowest.equals(&widest));
        if !self.add(is_even, None, Topic::Firm) {
            return;
        }
        let name = format!("len({axis}[0]) =");
        match axis.coding.innermost() {
            Coding::Tuple => self.constant(widest, None, Topic::Firm),
            _ => {
                let before = self.restrictions.len();
                self.constant(widest.clone(), Some(name), Topic::Sizes);
                if self.restrictions.len() == before {
                    self.add(
                        widest.equals(Op::Height.of(grid)),
                        Some(format!("{axis} is square")),
                        Topic::Sizes,
                    );
                }
            }
        }
    }

    fn of_graph(&mut self, graph: &Expr, axis: &Variable) {
        self.add(Op::IsSimple.of(graph), None, Topic::Firm);
        let parts = Op::Len.of(Op::ComponentSizes.of(graph));
        let is_connected = parts.equals(1);
        let is_forest = (Op::EdgeCount.of(graph) + parts).equals(Op::Order.of(graph));
        let is = |what: &str| Some(format!("{axis} is {what}"));
        if self.add(Op::And.of2(&is_connected, &is_forest), is("a tree"), Topic::Firm) {
            let late = Op::Sum.of(Op::Map.of2(Op::Parents.of(graph), Op::Gt.of2(Item, Place)));
            self.add(late.equals(0), is("numbered with parents before children"), Topic::Contents);
            return;
        }
        self.add(is_connected, is("connected"), Topic::Sizes);
        if !self.add(is_forest, is("a forest"), Topic::Sizes) {
            self.add(Op::IsBipartite.of(graph), is("bipartite"), Topic::Sizes);
        }
    }
}
