//! Checking a game file by playing its small positions.

use std::collections::VecDeque;
use std::fmt;

use hashbrown::HashSet;
use itertools::Itertools;

use super::subject::entry_of;
use super::{Step, Tabulator};
use crate::budget::Budget;
use crate::error::{ErrorKind, Limit, Result};
use crate::game::{Game, Stop, for_each_move};
use crate::plugins::{About, Registry};
use crate::rules::{GameFile, Position, Rules, Setting};
use crate::solver::{At, Engine, Solver};
use crate::table::Quantity;
use crate::table::axes::{Choice, Survey};
use crate::text::printable;

/// How many cells are played from, and how many positions are solved for each choice of params.
const MOST_CELLS: usize = 1000;
const MOST_POSITIONS: usize = 3000;

/// A position is small if the `graph` engine solves it in this much memory.
const SMALL: u64 = 24 << 20;
/// About as many moves as fit in that.
const MOST_MOVES: usize = 1_000_000;

/// What playing a file's small positions has shown. `Display` says it in words, and `Serialize` as
/// data.
///
/// ```
/// use grundy::{Budget, GameFile, Inspection};
///
/// let text = r#"Game(state: ["n"], moves: [(to: "n - 1")], canonical: "min(n, 4)")"#;
/// let inspection = Inspection::of(&GameFile::parse("wrong.ron", text)?, &[], &Budget::new())?;
/// assert!(inspection.wrong_canonical.is_some());
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Inspection {
    /// How many positions were solved.
    pub positions: usize,
    /// The first position from which play reaches too many others.
    pub too_large: Option<String>,
    /// The plugins that know the rules.
    pub plugins: Vec<About>,
    /// A position that `canonical` gives a wrong answer, in words.
    pub wrong_canonical: Option<String>,
    /// What a user should be told of how the positions were chosen.
    pub notes: Vec<String>,
    /// The game's name, its play and its state.
    heading: String,
    has_canonical: bool,
}

impl fmt::Display for Inspection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", printable(&self.heading))?;
        let too = if self.has_canonical { ", `canonical` too" } else { "" };
        match (&self.wrong_canonical, self.positions) {
            (Some(wrong), _) => return write!(f, "{}.", printable(wrong)),
            (None, 0) => write!(f, "The file is well formed. No position was played.")?,
            (None, count) => write!(f, "The file is sound in {count} small positions{too}.")?,
        }
        if let (0, Some(position)) = (self.positions, &self.too_large) {
            let advice = "try a smaller one, and see that no move grows it for ever";
            write!(f, "\nPlay from {} reaches too many positions: {advice}.", printable(position))?;
        }
        if self.plugins.is_empty() {
            write!(f, "\nNo fast path knows these rules: an engine will try every move.")?;
        }
        let mut plugins = self.plugins.iter();
        plugins.try_for_each(|about| write!(f, "\nFast path: {} ({}).", about.name, about.rules))
    }
}

impl serde::Serialize for Inspection {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let report = serde_json::json!({
            "holds": self.wrong_canonical.is_none(),
            "positions": self.positions,
            "plugins": self.plugins.iter().map(|about| about.name).collect_vec(),
            "wrong_canonical": self.wrong_canonical,
        });
        report.serialize(serializer)
    }
}

impl Tabulator {
    fn inspect(&mut self) -> Result<Inspection> {
        let mut starts: Vec<(Choice, Rules, Vec<Position>)> = Vec::new();
        let mut cells = 0;
        let survey = Survey::of(&mut self.axes)?;
        self.each_cell(survey, &mut |Tabulator { axes, subject, .. }, values, run| {
            let Some(file) = subject.as_file() else { return Ok(Step::Stop) };
            if run.is_some() {
                return Ok(Step::ByCells);
            }
            let choice = axes.choice(values);
            let known = starts.iter().position(|start| start.0 == choice).unwrap_or(starts.len());
            if known == starts.len() {
                starts.push((choice, file.rules(axes, values)?, Vec::new()));
            }
            match file.position(axes, values) {
                Ok(position) => starts[known].2.extend(position),
                Err(error) if error.kind() == ErrorKind::Limit(Limit::Size) => {
                    return Ok(Step::Stop);
                }
                Err(error) => return Err(error),
            }
            cells += 1;
            Ok(if cells < MOST_CELLS && starts.len() < 8 { Step::Done } else { Step::Stop })
        })?;
        let plugins = knowing(starts.iter().map(|start| &start.1));
        let mut inspection =
            Inspection { plugins, notes: self.notes().to_vec(), ..Inspection::default() };
        for (_, rules, positions) in starts {
            inspection.play(&rules, positions, self.quantity, &self.budget)?;
        }
        Ok(inspection)
    }
}

impl Inspection {
    /// Plays from the first cells of a table, as `grundy check FILE` does. With no settings and
    /// no `view` it picks small positions itself. A fault or a cycle is an error.
    pub fn of(file: &GameFile, settings: &[Setting], budget: &Budget) -> Result<Self> {
        let heading =
            format!("{}: {} play on {}.", file.name(), file.play(), file.state().join(", "));
        let has_canonical = file.definition().canonical.is_some();
        Ok(Self { heading, has_canonical, ..Self::played(file, settings, budget)? })
    }

    fn played(file: &GameFile, settings: &[Setting], budget: &Budget) -> Result<Self> {
        if !settings.is_empty() || !file.definition().view.is_empty() {
            return Tabulator::new(file, settings, budget)?.inspect();
        }
        let small: Vec<Setting> =
            file.small_view().iter().map(|axis| axis.parse()).try_collect()?;
        if !small.is_empty() {
            return Tabulator::new(file, &small, budget)?.inspect();
        }
        let note = "no position was played: give the file a `view`, or name some here";
        let plugins = knowing([file.rules(budget)?].iter());
        Ok(Self { plugins, notes: vec![note.into()], ..Self::default() })
    }

    /// Solves the positions and those near them.
    fn play(
        &mut self,
        rules: &Rules,
        starts: Vec<Position>,
        quantity: Quantity,
        budget: &Budget,
    ) -> Result<()> {
        let solver = Solver::new(rules.clone()).with_engine(Engine::Graph);
        let mut solver = solver.with_budget(&budget.portion(SMALL)).auditing(MOST_MOVES);
        let mut seen: HashSet<Position> = starts.iter().cloned().collect();
        let mut queue = VecDeque::from(starts);
        while let Some(position) = queue.pop_front().filter(|_| self.wrong_canonical.is_none()) {
            match entry_of(&mut solver, At::Position(&position), quantity) {
                Err(error) if error.kind() == ErrorKind::Limit(Limit::Memory) => {
                    self.too_large = Some(rules.describe(&position));
                    break;
                }
                Err(error) if error.kind() == ErrorKind::WrongCanonical => {
                    self.wrong_canonical = Some(error.message().to_owned());
                }
                Err(error) => return Err(error),
                Ok(_) => self.positions += 1,
            }
            for_each_move(rules, &position, |next| {
                queue.extend(
                    next.parts()
                        .map(|part| part.0.clone())
                        .filter(|part| seen.insert(part.clone())),
                );
                if seen.len() < MOST_POSITIONS { Ok(()) } else { Err(Stop::Enough) }
            })?;
        }
        Ok(())
    }
}

/// The plugins that know any of these rules. A last resort takes any rules, and may fail on them.
fn knowing<'a>(rules: impl Iterator<Item = &'a Rules> + Clone) -> Vec<About> {
    let registry = Registry::standard();
    let known = registry
        .plugins()
        .filter(|plugin| !plugin.is_last_resort())
        .filter(|plugin| rules.clone().any(|rules| plugin.attach(rules).is_some()));
    known.map(|plugin| plugin.about()).collect()
}
