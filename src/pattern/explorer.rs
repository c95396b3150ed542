//! Seeded random positions outside a table, as far out as the game can answer.
//!
//! It takes turns in three directions, such as longer lists and larger items. In each it goes a
//! little farther after an answer, and falls back after a position that was too dear.

use fastrand::Rng;
use hashbrown::HashSet;
use itertools::Itertools;

use super::evidence::Core;
use super::formula::{Arg, ArgKind, AxisRange, Expr, Nested, Point, value_of};
use super::mutation::{self, Stock};
use super::scope::Scope;
use super::variable::Coding;

/// Progress is counted in eighths of a stride.
const STRIDE: i64 = 8;
const MOST_STRIDES: i64 = 60;
const SETBACK: i64 = 12;
const MOST_ADDED: i64 = 30;
const LARGEST: i64 = 1_000_000_000_000_000_000;
/// How many draws may fail for one position.
const DRAWS: usize = 30;
/// Each setting of the params is a game to be solved anew, so it is kept for so many turns.
const TURNS_PER_SETTING: usize = 90;

/// What came of asking about a position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fate {
    Answered,
    NoPosition,
    TooDear,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Horizon {
    /// For positions that are to be solved.
    Near,
    /// For positions whose moves are only listed.
    Far,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Heading {
    /// Longer lists of small items, or all the numbers larger.
    Long,
    /// Short lists of large items, or one number large.
    Lopsided,
    /// A little of both, or numbers that are related.
    Mixed,
}

/// What the game and its table allow of new positions.
#[derive(Clone, Default)]
pub(super) struct Bearings {
    /// The axes that keep to the table's numbers.
    pub held: Vec<bool>,
    /// The letters in the rules.
    pub letters: Vec<char>,
    /// No number of a table of integers reaches this.
    pub bound: Option<i64>,
}

pub(super) struct Explorer<'a> {
    core: &'a Core<'a>,
    scope: &'a Scope,
    bearings: Bearings,
    horizon: Horizon,
    tests: Vec<Expr>,
    /// How much progress an answer makes.
    pace: i64,
    turn: usize,
    progress: [i64; 3],
    /// The answered positions of each heading, the latest last.
    parents: [Vec<Point>; 3],
    params: Option<Point>,
    seen: HashSet<Point>,
    pub random: Rng,
}

impl<'a> Explorer<'a> {
    pub fn new(
        core: &'a Core,
        scope: &'a Scope,
        bearings: Bearings,
        horizon: Horizon,
        pace: i64,
        seed: u64,
    ) -> Self {
        Self {
            core,
            scope,
            bearings,
            horizon,
            tests: scope.tests(core.axes, |_| None),
            pace,
            turn: 0,
            progress: [0; 3],
            parents: Default::default(),
            params: None,
            seen: HashSet::new(),
            random: Rng::with_seed(seed),
        }
    }

    /// Whether a law with this scope speaks of a point.
    pub fn is_in_scope(&self, point: &[Arg]) -> bool {
        let is_below = |bound: i64| point.iter().flat_map(Arg::items).all(|&number| number < bound);
        self.bearings.bound.is_none_or(is_below)
            && self.tests.iter().all(|test| value_of(test, point) == Some(1))
    }

    pub fn is_new(&self, point: &Point) -> bool {
        !self.seen.contains(point) && !self.core.has(point) && self.is_in_scope(point)
    }

    /// A new point in this turn's direction.
    pub fn propose(&mut self) -> Option<Point> {
        (0..DRAWS).find_map(|_| {
            let mut point = if self.core.has_lists() { self.structure() } else { self.numbers() };
            if !self.is_new(&point) {
                for arg in &mut point {
                    if let Arg::Graph(graph) = arg {
                        *graph = mutation::in_search_order(graph).into();
                    }
                }
            }
            self.is_new(&point).then_some(point)
        })
    }

    /// Ends a turn, in which there may have been nothing to propose.
    pub fn report(&mut self, asked: Option<(&Point, Fate)>) {
        let (progress, parents) =
            (&mut self.progress[self.turn % 3], &mut self.parents[self.turn % 3]);
        match asked {
            Some((_, Fate::NoPosition)) => {}
            Some((_, Fate::TooDear)) => {
                *progress = (*progress - SETBACK - self.pace).max(-STRIDE);
                parents.truncate(parents.len().saturating_sub(3));
            }
            _ => {
                *progress = (*progress + self.pace).min(MOST_STRIDES * STRIDE);
                parents.extend(asked.map(|(point, _)| point.clone()));
            }
        }
        self.seen.extend(asked.map(|(point, _)| point.clone()));
        self.turn += 1;
        if self.turn.is_multiple_of(TURNS_PER_SETTING)
            || asked.is_none()
            || self.horizon == Horizon::Far
        {
            self.params = None;
        }
    }

    /// Rows of ever larger positions of the plainest kind: one heap, or one run of a letter. The
    /// weight of an item or a run can be read off those.
    pub fn ladders(&self, rungs: usize) -> Vec<Vec<Point>> {
        let Some(axis) = self.scope.domains.iter().position(|domain| domain.lengths.is_some())
        else {
            return Vec::new();
        };
        let (domain, length) = (self.scope.domains[axis], self.scope.length_from(axis, 1));
        let ladder = |arg: &dyn Fn(usize) -> Arg| {
            let rung = |rank| {
                let mut point = self.core.cells[self.core.cells.len() - 1].0.clone();
                point[axis] = arg(rank);
                point
            };
            (1..=rungs).map(rung).filter(|point| self.is_new(point)).collect_vec()
        };
        let letters = self.core.axes[axis].coding.alphabet().unwrap_or_default().bytes().take(3);
        match domain.kind {
            ArgKind::Word => letters
                .map(|code| ladder(&|rank| Arg::Word(vec![code.into(); rank].into())))
                .collect(),
            ArgKind::List if length > 0 => vec![ladder(&|rank| {
                let last = domain.low.saturating_add(rank as i64);
                Arg::List(std::iter::repeat_n(domain.low, length - 1).chain([last]).collect())
            })],
            _ => Vec::new(),
        }
    }

    fn heading(&self) -> Heading {
        [Heading::Long, Heading::Lopsided, Heading::Mixed][self.turn % 3]
    }

    /// At least -1.
    fn strides(&self) -> i64 {
        self.progress[self.turn % 3].div_euclid(STRIDE)
    }

    /// Half of the time `most` or just below it, and else anything from `least` on.
    fn up_to(&mut self, least: i64, most: i64) -> i64 {
        let least = if self.random.bool() { least } else { least.max(most - 1) };
        self.random.i64(least..=most.max(least))
    }

    fn cell(&mut self) -> Point {
        self.core.cells[self.random.usize(..self.core.cells.len())].0.clone()
    }

    fn numbers(&mut self) -> Point {
        let mut point = self.cell();
        let free = (0..point.len()).filter(|&axis| !self.bearings.held[axis]).collect_vec();
        let Some(&chosen) = self.random.choice(&free) else { return point };
        let large = self.large_number(chosen);
        for axis in free {
            let number = match (self.heading(), self.random.u8(..6)) {
                _ if axis == chosen => large,
                (Heading::Lopsided, _) | (_, 0) => continue,
                (Heading::Long, _) => self.large_number(axis),
                (Heading::Mixed, 1) => large / self.random.i64(2..=9),
                (Heading::Mixed, 2) => large.max(0).isqrt(),
                (Heading::Mixed, _) => large.saturating_add(self.random.i64(-3..=3)),
            };
            point[axis] = Arg::Number(number);
        }
        point
    }

    fn large_number(&mut self, axis: usize) -> i64 {
        let (AxisRange { low, high, .. }, step) =
            (self.scope.domains[axis], self.scope.spacing.step(axis));
        let (span, strides) = (high.saturating_sub(low).max(1), self.up_to(0, self.strides()));
        let factor = if self.horizon == Horizon::Far { 2 << strides } else { 2 + strides / 4 };
        let end = self.bearings.bound.unwrap_or(LARGEST).saturating_sub(low).max(1);
        let number = low + self.random.i64(0..=span.saturating_mul(factor).min(end) / step) * step;
        // Many laws turn on the low bits.
        match self.random.u8(..6) {
            0 if step == 1 && number > 1 => {
                let zeros = self.random.u32(..=number.ilog2());
                (number >> zeros << zeros) - self.random.i64(0..=1)
            }
            _ => number,
        }
    }

    fn structure(&mut self) -> Point {
        let parents = &self.parents[self.turn % 3];
        let mut point = match (parents.len(), self.random.u8(..5)) {
            (0, _) | (_, 0) => self.cell(),
            (count, _) => parents[count - 1 - self.random.usize(..count.min(30))].clone(),
        };
        let is_anew = self.random.u8(..5) < 2;
        let before = point.iter().map(Arg::length).collect_vec();
        for axis in 0..point.len() {
            let Some(length) = before[axis] else { continue };
            // Axes that are as long as each other may have to stay so.
            let twin = before[..axis].iter().position(|&other| other == Some(length));
            let length = match twin.filter(|_| self.random.u8(..4) > 0) {
                Some(twin) => point[twin].length().unwrap_or(length),
                None => self.length(axis, (!is_anew).then_some(length)),
            };
            point[axis] = self.varied(axis, &point[axis], length, is_anew);
        }
        let params = self.params.take().unwrap_or_else(|| self.setting());
        let order = point.iter().find(|arg| arg.kind() == ArgKind::Graph).and_then(Arg::length);
        for (axis, arg) in point.iter_mut().enumerate() {
            match arg {
                Arg::Vertex(vertex) => {
                    *vertex = self.random.usize(..order.unwrap_or(1).max(1)) as i64
                }
                Arg::Number(_) if self.core.axes[axis].is_param => *arg = params[axis].clone(),
                Arg::Number(number) if self.random.u8(..3) == 0 => {
                    *number = mutation::list(1, &self.stock(axis), &mut self.random)[0];
                }
                _ => {}
            }
        }
        self.params = Some(params);
        point
    }

    /// A cell with its params as in the table, or a little beyond.
    fn setting(&mut self) -> Point {
        let mut point = self.cell();
        for (axis, arg) in point.iter_mut().enumerate() {
            let AxisRange { low, high, .. } = self.scope.domains[axis];
            if let (Arg::Number(number), true) =
                (arg, self.core.axes[axis].is_unbounded() && self.random.bool())
            {
                let most = high.saturating_sub(low).clamp(1, 8);
                *number =
                    high.saturating_add(self.random.i64(1..=most) * self.scope.spacing.step(axis));
            }
        }
        point
    }

    /// A length for a new list, or for the child of one with this length.
    fn length(&mut self, axis: usize, parent: Option<usize>) -> usize {
        let AxisRange { lengths, kind, .. } = self.scope.domains[axis];
        let (least, most) = lengths.map_or((0, 0), |(least, most)| (least as i64, most as i64));
        let added = 1 + self.strides().min(MOST_ADDED);
        let longest = match self.heading() {
            Heading::Long => most + added,
            Heading::Lopsided if kind == ArgKind::List => most.min(least.max(1) + 2),
            _ => most + (added + 2) / 3,
        };
        let wanted = match parent {
            Some(length) => (length as i64 + self.random.i64(-1..=2)).min(longest),
            None => self.up_to(least, longest),
        };
        self.scope.length_from(axis, wanted.max(1) as usize)
    }

    fn stock(&mut self, axis: usize) -> Stock {
        let (variable, strides) = (&self.core.axes[axis], self.strides().max(0));
        if let Some(alphabet) = variable.coding.alphabet() {
            let mut letters = alphabet.chars().collect_vec();
            if self.random.bool() {
                let classes = ['a'..='z', 'A'..='Z', '0'..='9'];
                let class =
                    classes.into_iter().find(|class| letters.iter().any(|own| class.contains(own)));
                let others =
                    class.unwrap_or('a'..='z').chain(self.bearings.letters.clone()).collect_vec();
                let count = self.random.usize(1..=2 + strides as usize);
                letters.extend((0..count).map(|_| others[self.random.usize(..others.len())]));
            }
            self.random.shuffle(&mut letters);
            letters.extend(letters.is_empty().then_some('a'));
            return Stock::Letters(letters.into_iter().map(|letter| letter as i64).collect());
        }
        let (AxisRange { low, high, .. }, step) =
            (self.scope.domains[axis], self.scope.spacing.step(axis));
        let own = (high.saturating_sub(low) / step).saturating_add(1);
        let more = match (self.heading(), self.horizon) {
            _ if !variable.is_unbounded() || self.random.u8(..5) == 0 => 0,
            (Heading::Long, _) => -self.random.i64(0..=(own - 2).max(0)),
            (Heading::Lopsided, Horizon::Near) => 1 + 2 * strides,
            (Heading::Mixed, Horizon::Near) => 1 + strides / 2,
            (Heading::Lopsided, Horizon::Far) => 2 << self.up_to(0, strides.min(40)),
            (Heading::Mixed, Horizon::Far) => 2 << self.up_to(0, strides / 2),
        };
        Stock::Numbers { low, step, count: own.saturating_add(more) }
    }

    fn varied(&mut self, axis: usize, arg: &Arg, length: usize, is_anew: bool) -> Arg {
        if let Arg::Graph(graph) = arg {
            let (is_tree, random) = (graph.is_tree(), &mut self.random);
            let graph = match is_anew || length == 0 {
                true => mutation::graph(length, is_tree, random),
                false => mutation::edited_graph(graph, length, is_tree, random),
            };
            return Arg::Graph(mutation::shuffled(&graph, random).into());
        }
        let stock = self.stock(axis);
        if let Some(grid) = arg.nested() {
            let width = grid.rows().next().map_or(1, <[i64]>::len);
            let widths =
                [width, length, self.up_to(1, width as i64 + 1 + self.strides() / 2) as usize];
            let grid: Nested = match is_anew {
                true => mutation::grid(
                    length,
                    widths[self.random.usize(..4).min(2)],
                    &stock,
                    &mut self.random,
                ),
                false => mutation::edited_grid(grid, length, &stock, &mut self.random),
            };
            return if arg.kind() == ArgKind::Board {
                Arg::Board(grid.into())
            } else {
                Arg::Grid(grid.into())
            };
        }
        let mut items = arg.items().to_vec();
        match is_anew {
            true => items = mutation::list(length, &stock, &mut self.random),
            false => mutation::edit_list(&mut items, length, &stock, &mut self.random),
        }
        self.scope.arrange(axis, &mut items, &mut self.random);
        if self.core.axes[axis].coding == Coding::Sorted {
            items.sort_unstable();
        }
        if arg.kind() == ArgKind::Word { Arg::Word(items.into()) } else { Arg::List(items.into()) }
    }
}
