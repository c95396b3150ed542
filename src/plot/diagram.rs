//! The move graph of a position, for Graphviz.

use std::cmp::Reverse;
use std::fmt;

use hashbrown::HashMap;
use itertools::Itertools;
use petgraph::graph::{DiGraph, NodeIndex};

use super::palette::{PALE, ZERO, hex};
use super::ruler::shortened;
use crate::error::Result;
use crate::game::{Game, Outcome, Play};
use crate::ordering::order_by;
use crate::solver::{Appraisal, Solver, Worth};

/// The most arrows for each position that may be drawn.
const ARROWS_A_NODE: usize = 5;
/// The most moves of one position that are looked at.
const MOST_MOVES: usize = 10_000;
/// With more arrows than this only the winning ones are labelled.
const MOST_LABELLED: usize = 16;
const LONGEST_TEXT: usize = 48;

/// The positions that can be reached from one, with their values and the moves between them.
///
/// `Display` writes it in the DOT language. Losing positions and winning moves are orange.
#[derive(Debug)]
pub struct Diagram {
    title: String,
    play: Play,
    graph: DiGraph<DiagramNode, Arrow>,
}

#[derive(Debug)]
struct DiagramNode {
    text: String,
    worth: Worth,
    is_sum: bool,
    /// Whether some of its moves or parts are not drawn.
    cut: bool,
}

#[derive(Debug)]
enum Arrow {
    /// All the moves from one node to another that are alike in being good or not.
    Moves { labels: Vec<String>, good: bool },
    /// From what a split leaves to one of its parts.
    Part,
}

impl Diagram {
    /// Draws the play from `root`, which is one position or a sum, in at most `most` positions
    /// and five times as many arrows. If that is not all, each position keeps only a few moves,
    /// the winning ones first. The values are always those of the whole game.
    pub fn new<G: Game>(solver: &mut Solver<G>, root: &[G::Position], most: usize) -> Result<Self> {
        let mut draw = |fan: usize| -> Result<Self> {
            let mut survey = Exploration {
                solver: &mut *solver,
                most: most.max(1),
                fan,
                graph: DiGraph::new(),
                sums: Vec::new(),
                nodes: HashMap::new(),
                ranks: HashMap::new(),
            };
            survey.node(root.iter().map(|part| (part.clone(), 1)).collect())?;
            let mut next = 0;
            while next < survey.sums.len() {
                survey.expand(NodeIndex::new(next))?;
                next += 1;
            }
            Ok(Self {
                title: String::new(),
                play: survey.solver.game().play(),
                graph: survey.graph,
            })
        };
        let all = draw(usize::MAX)?;
        if all.is_whole() { Ok(all) } else { draw((most / 10).max(3)) }
    }

    /// Sets the heading.
    #[must_use]
    pub fn with_title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Whether every move is drawn.
    pub fn is_whole(&self) -> bool {
        self.graph.node_weights().all(|node| !node.cut)
    }

    /// How many positions are drawn.
    pub fn positions(&self) -> usize {
        self.graph.node_count()
    }

    fn caption(&self) -> String {
        let mut lines = vec![quoted(&self.title)];
        lines.push(match self.play {
            Play::Scored => "orange: best moves".into(),
            _ => "orange: losing positions and winning moves".into(),
        });
        if !self.is_whole() {
            let (nodes, arrows) = (self.positions(), self.graph.edge_count());
            lines.push(format!(
                "cut at {nodes} positions and {arrows} arrows: dashed boxes have more"
            ));
        }
        lines.iter().filter(|line| !line.is_empty()).join("\\n")
    }
}

/// Positions played side by side, each with its number of copies.
type DrawnSum<P> = Vec<(P, u64)>;

/// A breadth-first walk.
struct Exploration<'a, G: Game> {
    solver: &'a mut Solver<G>,
    most: usize,
    /// The most arrows from one node.
    fan: usize,
    graph: DiGraph<DiagramNode, Arrow>,
    /// What each node stands for, and the reverse.
    sums: Vec<DrawnSum<G::Position>>,
    nodes: HashMap<DrawnSum<G::Position>, NodeIndex>,
    /// An order for positions, so that equal sums are written alike.
    ranks: HashMap<G::Position, usize>,
}

impl<G: Game> Exploration<'_, G> {
    /// The node of a sum, unless it is new and there is no room.
    fn node(&mut self, parts: DrawnSum<G::Position>) -> Result<Option<NodeIndex>> {
        let mut parts = self.solver.without_ended(parts)?;
        for (part, _) in &parts {
            let rank = self.ranks.len();
            self.ranks.entry(part.clone()).or_insert(rank);
        }
        order_by(&mut parts, |(part, _)| self.ranks[part]);
        let unite = |a: (_, u64), b: (_, u64)| match a.1.checked_add(b.1) {
            Some(copies) if a.0 == b.0 => Ok((a.0, copies)),
            _ => Err((a, b)),
        };
        let parts = parts.into_iter().coalesce(unite).collect_vec();
        if self.nodes.contains_key(&parts) || self.sums.len() == self.most {
            return Ok(self.nodes.get(&parts).copied());
        }
        let node = self.graph.add_node(DiagramNode {
            text: self.solver.describe_sum(&parts),
            worth: self.solver.worth_of_sum(&parts)?,
            is_sum: !matches!(parts[..], [(_, 1)]),
            cut: false,
        });
        self.nodes.insert(parts.clone(), node);
        self.sums.push(parts);
        Ok(Some(node))
    }

    fn expand(&mut self, from: NodeIndex) -> Result<()> {
        let parts = self.sums[from.index()].clone();
        // A sum with no value does not follow from its parts, so it has moves of its own.
        if self.graph[from].is_sum && matches!(self.graph[from].worth, Worth::Value(_)) {
            let mut parts = parts.into_iter();
            return parts.try_for_each(|(part, _)| self.link(from, vec![(part, 1)], Arrow::Part));
        }
        let mut moves = Vec::new();
        for (index, (part, _)) in parts.iter().enumerate() {
            let mut beside = parts.clone();
            beside[index].1 -= 1;
            beside.retain(|&(_, copies)| copies > 0);
            for (other, _) in &mut beside {
                *other = self.solver.passed(other)?;
            }
            let (choices, whole) = self.solver.first_options(part, MOST_MOVES.max(self.most))?;
            self.graph[from].cut |= !whole;
            for choice in choices {
                let Appraisal { choice, good, .. } = self.solver.appraise(part, choice, &beside)?;
                let score = (choice.score() != 0).then(|| format!("{:+}", choice.score()));
                let label = choice.label().into_iter().chain(score.as_deref()).join(" ");
                moves.push(([&beside, choice.parts()].concat(), label, good));
            }
        }
        order_by(&mut moves, |&(_, _, good)| Reverse(good));
        moves.into_iter().try_for_each(|(to, label, good)| {
            self.link(from, to, Arrow::Moves { labels: vec![label], good })
        })
    }

    fn link(&mut self, from: NodeIndex, to: DrawnSum<G::Position>, arrow: Arrow) -> Result<()> {
        // Past the limit a node still gets its first arrow, which is a winning one if any is.
        let room = match self.graph.neighbors(from).count() {
            0 => true,
            arrows => {
                arrows < self.fan && self.graph.edge_count() / (ARROWS_A_NODE - 1) < self.most
            }
        };
        let Some(to) = (if room { self.node(to)? } else { None }) else {
            self.graph[from].cut = true;
            return Ok(());
        };
        match (self.graph.find_edge(from, to).map(|edge| &mut self.graph[edge]), arrow) {
            (Some(Arrow::Moves { labels, good }), Arrow::Moves { labels: more, good: also })
                if *good == also =>
            {
                labels.extend(more);
            }
            (_, arrow) => _ = self.graph.add_edge(from, to, arrow),
        }
        Ok(())
    }
}

/// Text for the inside of a DOT string, where `\` and `&` start codes.
fn quoted(text: &str) -> String {
    shortened(text, LONGEST_TEXT).replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;")
}

/// The first of the labels of some moves, with the number of the others.
fn caption_of(labels: &[String]) -> String {
    let mut labels = labels.iter().filter(|label| !label.is_empty()).unique();
    match (labels.next().map(|first| quoted(first)).unwrap_or_default(), labels.count()) {
        (first, 0) => first,
        (first, others) => format!("{first}\\n(or {others} more)"),
    }
}

impl fmt::Display for Diagram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (orange, pale, font) = (hex(ZERO), hex(PALE), r#"fontname="Helvetica""#);
        writeln!(f, "digraph game {{")?;
        writeln!(f, r#"  graph [label="{}\n ", labelloc=t, pad=0.2, {font}];"#, self.caption())?;
        writeln!(f, r##"  node [shape=box, color="#5b6169", fillcolor="{pale}", {font}];"##)?;
        writeln!(f, r##"  edge [color="#9aa0a6", arrowsize=0.7, fontsize=11, {font}];"##)?;
        for (index, node) in self.graph.node_weights().enumerate() {
            write!(f, r#"  n{index} [label="{}\n{}""#, quoted(&node.text), node.worth.named())?;
            write!(f, r#", style="filled,rounded{}""#, if node.cut { ",dashed" } else { "" })?;
            match node.worth.outcome() {
                _ if self.play == Play::Scored => {}
                Outcome::Loss => write!(f, r#", fillcolor="{orange}", fontcolor=white"#)?,
                Outcome::Draw => write!(f, ", fillcolor=white")?,
                Outcome::Win => {}
            }
            let shape = if node.is_sum { ", shape=ellipse" } else { "" };
            writeln!(f, "{shape}{}];", if index == 0 { ", peripheries=2" } else { "" })?;
        }
        for edge in self.graph.raw_edges() {
            let mut looks = Vec::new();
            match &edge.weight {
                Arrow::Part => looks.push("style=dotted, arrowhead=none".into()),
                Arrow::Moves { labels, good } => {
                    let label = caption_of(labels);
                    if !label.is_empty() && (*good || self.graph.edge_count() <= MOST_LABELLED) {
                        looks.push(format!(r#"label=" {label}""#));
                    }
                    if *good {
                        looks.push(format!(
                            r#"color="{orange}", fontcolor="{orange}", penwidth=2.2"#
                        ));
                    }
                }
            }
            write!(f, "  n{} -> n{}", edge.source().index(), edge.target().index())?;
            if looks.is_empty() {
                writeln!(f, ";")
            } else {
                writeln!(f, " [{}];", looks.join(", "))
            }?;
        }
        write!(f, "}}")
    }
}
