//! The cells of a game file: one solver for each choice of the params, and whole runs at once.

use hashbrown::HashMap;
use itertools::Itertools;
use smallvec::SmallVec;

use super::options::{Listing, listing};
use super::subject::{TabulatedGame, entry_of};
use super::{Collector, Step};
use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Limit, Result};
use crate::game::{Game, Nimber, Play, Region, ValueBox, Values};
use crate::lang::{Linear, Value};
#[cfg(feature = "plot")]
use crate::ordering::Ordered;
use crate::plugins::Registry;
use crate::rules::linear::position_bounds;
use crate::rules::{FieldType, GameFile, Position, Rules};
use crate::solver::{At, Engine, Solver};
use crate::table::axes::{Axes, Choice, Role, Survey};
use crate::table::{Entry, Quantity};

/// A box is filled whole only if it has at most this many points for each cell of the table.
const MOST_WASTE: u64 = 64;

/// How many cells of a run are solved before they are handed on.
const CHUNK: u64 = 1 << 14;

pub(super) struct FileSubject {
    pub file: GameFile,
    engine: Engine,
    registry: Option<Registry>,
    budget: Budget,
    survey: Survey,
    scenes: HashMap<Choice, BoundGame>,
    /// The rules that were bound last. They outlive their scene, which a new engine replaces.
    bound: Option<(Choice, Rules)>,
    /// The engines of the scenes that were dropped.
    retired: Vec<&'static str>,
}

/// One choice of the params.
struct BoundGame {
    solver: Solver<Rules>,
    /// The box around the table's cells, until a plugin has been asked to fill it.
    wanted: Option<Region>,
    filled: Option<ValueBox>,
    /// Bounds that hold at exactly the positions, once there is a box and if they are linear.
    positions: Option<Vec<Linear>>,
}

type Fields = SmallVec<[i64; 4]>;

impl FileSubject {
    pub fn new(file: &GameFile, budget: &Budget) -> Self {
        Self {
            file: file.clone(),
            engine: Engine::Auto,
            registry: None,
            budget: budget.clone(),
            survey: Survey::default(),
            scenes: HashMap::new(),
            bound: None,
            retired: Vec::new(),
        }
    }

    pub fn set_registry(&mut self, registry: Registry) {
        self.registry = Some(registry);
        self.scenes.clear();
    }

    pub fn rules(&mut self, axes: &mut Axes, values: &[Value]) -> Result<Rules> {
        Ok(self.scene(axes, values)?.solver.game().clone())
    }

    pub fn position(&mut self, axes: &mut Axes, values: &[Value]) -> Result<Option<Position>> {
        let rules = self.rules(axes, values)?;
        let arguments = axes.arguments(values).cloned().collect_vec();
        if axes.uses_start { rules.start(&arguments) } else { rules.position(&arguments) }
    }

    fn scene(&mut self, axes: &mut Axes, values: &[Value]) -> Result<&mut BoundGame> {
        let choice = axes.choice(values);
        if !self.scenes.contains_key(&choice) {
            const STEPS_PER_GAME: u64 = 100_000;
            self.budget.spend(STEPS_PER_GAME)?;
            // A few are kept in any case, for a claim that compares neighbouring params.
            let most = if axes.has_params_outermost() { 4 } else { 4096 };
            if self.scenes.len() >= most {
                self.retired = self.engines();
                self.scenes.clear();
            }
            let rules = match self.bound.take().filter(|bound| bound.0 == choice) {
                Some((_, rules)) => rules,
                None => Rules::new(&self.file, axes.globals(values)?.clone(), &self.budget, true)?,
            };
            self.bound = Some((choice.clone(), rules.clone()));
            let extent = self.survey.choices.get(&choice);
            let is_box = !axes.uses_start && rules.has_scalar_state();
            let wanted = extent.filter(|_| is_box).and_then(|extent| {
                let region = naturals_of(&extent.region, &rules);
                (1..=extent.cells.saturating_mul(MOST_WASTE))
                    .contains(&region.volume())
                    .then_some(region)
            });
            let mut solver =
                Solver::new(rules).with_engine(self.engine.clone()).with_budget(&self.budget);
            solver = solver.expecting(extent.map_or(1, |extent| extent.cells));
            if let Some(registry) = &self.registry {
                solver = solver.with_registry(registry.clone());
            }
            self.scenes.insert(
                choice.clone(),
                BoundGame { solver, wanted, filled: None, positions: None },
            );
        }
        Ok(self.scenes.get_mut(&choice).expect("it was just made"))
    }

    /// Solves `count` cells along the last axis, if their fields are integers and they show no
    /// more than a value tells.
    pub fn run(
        &mut self,
        axes: &mut Axes,
        values: &[Value],
        count: u64,
        quantity: Quantity,
        collector: &mut dyn Collector,
    ) -> Result<Step> {
        let Some(&Role::Argument(field)) = axes.variables.last().map(|last| &last.role) else {
            return Ok(Step::ByCells);
        };
        let budget = self.budget.clone();
        let scene = self.scene(axes, values)?;
        let Some(mut fields) = scene.point(axes, values, quantity)? else {
            return Ok(Step::ByCells);
        };
        let (mut point, first) = (axes.point(values), fields[field]);
        let mut emit = |from: u64, codes: &Values, range| {
            *point.last_mut().expect("a run has an axis") =
                Value::Int(first.wrapping_add_unsigned(from));
            collector.run(&point, codes, range)
        };
        if let (Some(filled), Some(bounds), Quantity::Sg) =
            (&scene.filled, &scene.positions, quantity)
        {
            let mut ends = (first.into(), i128::from(first) + i128::from(count - 1));
            bounds.iter().for_each(|bound| bound.narrow(field, |slot| fields[slot], &mut ends));
            if ends.0 > ends.1 {
                return Ok(Step::Done);
            }
            let [start, end] = [ends.0, ends.1].map(|at| {
                fields[field] = at as i64;
                filled.region().index_of(&fields)
            });
            if let Some((start, end)) = start.zip(end) {
                let (skipped, length) =
                    ((ends.0 - i128::from(first)) as u64, (ends.1 - ends.0) as usize + 1);
                match (end - start).checked_div(length - 1) {
                    Some(stride @ 2..) => {
                        emit(skipped, &filled.values().every(stride, start..end + 1), 0..length)
                    }
                    _ => emit(skipped, filled.values(), start..end + 1),
                }?;
                return Ok(Step::Done);
            }
        }
        let mut codes: Vec<u64> = Vec::new();
        for step in 0..count {
            fields[field] = first.wrapping_add_unsigned(step);
            let value = scene.value(&fields, quantity)?;
            codes.extend(
                value.map(
                    |Nimber(value)| if quantity == Quantity::Sg { value } else { value.min(1) },
                ),
            );
            if !codes.is_empty()
                && (value.is_none() || step + 1 == count || codes.len() as u64 == CHUNK)
            {
                budget.check()?;
                let (length, end) = (codes.len(), step + u64::from(value.is_some()));
                emit(end - length as u64, &std::mem::take(&mut codes).into(), 0..length)?;
            }
        }
        Ok(Step::Done)
    }
}

/// The part of a box in which no `nat` is negative.
fn naturals_of(region: &Region, rules: &Rules) -> Region {
    Region::new(region.sides().iter().zip(rules.fields()).map(|(side, field)| match field.kind {
        FieldType::Int => side.clone(),
        _ => (*side.start()).max(0)..=*side.end(),
    }))
}

impl BoundGame {
    /// The fields of a cell, if it can go the short way of [`value`](Self::value).
    fn point(
        &mut self,
        axes: &Axes,
        values: &[Value],
        quantity: Quantity,
    ) -> Result<Option<Fields>> {
        let rules = self.solver.game();
        let by_value =
            matches!(quantity, Quantity::Sg | Quantity::Outcome) && rules.play() == Play::Normal;
        if axes.uses_start || !by_value || !rules.has_scalar_state() {
            return Ok(None);
        }
        if let Some(region) = self.wanted.take() {
            self.positions = position_bounds(rules);
            self.filled = match self.solver.fill(&region) {
                // A plugin that knows only outcomes may still do without the box.
                Err(error) if quantity == Quantity::Outcome && is_memory(&error) => None,
                filled => filled?,
            };
        }
        Ok(axes.arguments(values).map(Value::as_int).collect())
    }

    /// The value, or `None` where there is no position. If only the outcome is wanted, any
    /// value but zero stands for a win.
    #[inline]
    fn value(&mut self, fields: &[i64], quantity: Quantity) -> Result<Option<Nimber>> {
        match self.filled.as_ref().and_then(|filled| filled.get(fields)) {
            Some(value) => Ok(self.solver.game().has_point(fields)?.then_some(value)),
            None => self.solver.value_at_point(fields, quantity == Quantity::Outcome),
        }
    }
}

fn is_memory(error: &Error) -> bool {
    error.kind() == ErrorKind::Limit(Limit::Memory)
}

impl TabulatedGame for FileSubject {
    fn play(&self) -> Play {
        self.file.play()
    }

    fn with_engine(self: Box<Self>, engine: Engine) -> Box<dyn TabulatedGame> {
        Box::new(Self { engine, scenes: HashMap::new(), ..*self })
    }

    fn expect(&mut self, survey: Survey) {
        if self.survey.choices.is_empty() {
            // Those made so far were not told what is coming.
            self.scenes.clear();
        }
        self.survey = survey;
    }

    fn is_position(&mut self, axes: &mut Axes, values: &[Value]) -> Result<bool> {
        if axes.uses_start {
            let arguments = axes.arguments(values).cloned().collect();
            if self.scene(axes, values)?.solver.is_sure_of_start(arguments)? {
                return Ok(true);
            }
        }
        Ok(self.position(axes, values)?.is_some())
    }

    fn entry(
        &mut self,
        axes: &mut Axes,
        values: &[Value],
        quantity: Quantity,
    ) -> Result<Option<Entry>> {
        let scene = self.scene(axes, values)?;
        if let Some(fields) = scene.point(axes, values, quantity)? {
            return Ok(scene.value(&fields, quantity)?.map(|value| match quantity {
                Quantity::Outcome => Entry::Outcome(value.outcome()),
                _ => value.into(),
            }));
        }
        let arguments = axes.arguments(values).cloned().collect_vec();
        let solver = &mut scene.solver;
        if axes.uses_start && solver.has_plugins()? {
            // A plugin may answer for a start that is too large to build.
            return match entry_of(solver, At::Start(&arguments), quantity) {
                Err(error)
                    if error.kind() == ErrorKind::BadInput
                        && solver.game().start(&arguments)?.is_none() =>
                {
                    Ok(None)
                }
                entry => entry.map(Some),
            };
        }
        let rules = solver.game();
        let position =
            if axes.uses_start { rules.start(&arguments) } else { rules.position(&arguments) }?;
        position.map(|position| entry_of(solver, At::Position(&position), quantity)).transpose()
    }

    #[cfg(feature = "plot")]
    fn listing(
        &mut self,
        axes: &mut Axes,
        values: &[Value],
        most: usize,
    ) -> Result<Option<Listing>> {
        let Some(position) = self.position(axes, values)? else { return Ok(None) };
        listing(&mut self.scene(axes, values)?.solver, &position, most)
    }

    fn engines(&self) -> Vec<&'static str> {
        let scenes = self.scenes.iter().ordered_by(|scene| scene.0);
        let used = scenes.flat_map(|(_, scene)| scene.solver.engines());
        self.retired.iter().chain(used).copied().unique().collect()
    }

    fn as_file(&mut self) -> Option<&mut FileSubject> {
        Some(self)
    }
}
