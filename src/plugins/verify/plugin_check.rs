//! The check of a plugin: every question that it answers, beside the `graph` engine.

use std::fmt;
use std::sync::Arc;

use itertools::Itertools;

use super::oracle::{Oracle, Parts};
use super::{Check, Trial};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::game::{Game, Nimber, Outcome, Play, Region};
use crate::lang::{Type, Value};
use crate::ordering::Ordered;
use crate::plugins::{FastPath, FoundMoves, Instance, Plugin, Query};
use crate::rules::{GameFile, Position, Rules};

/// A box with more points than this is not asked about whole.
const MOST_POINTS: u64 = 4096;

/// Moves are asked for to each value below this, and to those around the position's own.
const LOW_TARGETS: u64 = 8;

impl Check {
    /// The check of a plugin against the `graph` engine, on the instances that the plugin draws.
    pub fn of_plugin(plugin: Arc<dyn Plugin>) -> Self {
        let drawer = Arc::clone(&plugin);
        let instance = move |dice: &mut _, size| drawer.instance(dice, size);
        Self::new(plugin.about().name, "graph engine", instance, move |instance, trial| {
            examine(plugin.as_ref(), instance, trial)
        })
    }
}

fn examine(plugin: &dyn Plugin, instance: &Instance, trial: &mut Trial) -> Result<()> {
    let rules = instance.rules(trial.budget())?;
    let attach = || {
        plugin.attach(&rules).ok_or_else(|| Error::bad_input("the plugin refuses its own instance"))
    };
    let oracle = Oracle::new(rules.clone(), trial.budget());
    let mut exam = Exam { path: attach()?, oracle, trial };
    let (mut queries, mut positions) = (Vec::new(), Vec::new());
    for query in &instance.queries {
        let position = exam.oracle.position(query)?;
        if exam.path.exists(query) {
            exam.trial.compare(format_args!("whether {query} exists"), true, position.is_some());
        }
        let Some(position) = position else { continue };
        let built = Query::Position(rules.fields_of(&position)?);
        if let Query::Start(_) = query {
            exam.position(query, &position)?;
        }
        exam.position(&built, &position)?;
        queries.push(built);
        positions.push((position, 1));
    }
    match rules.play() {
        Play::Misere => exam.misere_sum(&queries, &positions),
        Play::Normal => {
            // What a fast path has kept must not matter: one box goes to a fresh one.
            for (number, region) in queries.iter().flat_map(boxes).enumerate() {
                if number == 1 {
                    exam.path = attach()?;
                }
                exam.fill(&region)?;
            }
            Ok(())
        }
        _ => Ok(()),
    }
}

/// Boxes that end at a position of integers: from the origin, and from half way there.
fn boxes(query: &Query) -> Vec<Region> {
    let (Query::Position(fields) | Query::Start(fields)) = query;
    let Some(corner) = fields.iter().map(Value::as_int).collect::<Option<Vec<_>>>() else {
        return Vec::new();
    };
    let from = |start: fn(i64) -> i64| {
        Region::new(corner.iter().map(|&end| start(end).min(end)..=start(end).max(end)))
    };
    let all = [from(|_| 0), from(|end| end / 2), Region::around(&corner)];
    all.into_iter().filter(|region| region.volume() <= MOST_POINTS).take(2).collect()
}

struct Exam<'a> {
    path: Box<dyn FastPath>,
    oracle: Oracle,
    trial: &'a mut Trial,
}

impl Exam<'_> {
    fn position(&mut self, query: &Query, position: &Position) -> Result<()> {
        let (alone, budget) = ([(position.clone(), 1)], self.trial.budget().clone());
        if let Some(outcome) = self.path.outcome(query, &budget)? {
            let question = format_args!("the outcome of {query}");
            self.trial.compare(question, outcome, self.oracle.outcome(&alone)?);
        }
        let play = self.oracle.rules().play();
        let mut targets = vec![0];
        if play == Play::Normal {
            let true_value = self.oracle.value(&alone)?;
            if let Some(value) = self.path.value(query, &budget)? {
                self.trial.compare(format_args!("the value of {query}"), value, true_value);
            }
            targets
                .extend((1..LOW_TARGETS).chain(true_value.0.saturating_sub(1)..true_value.0 + 3));
        }
        let options = self.oracle.options(position)?;
        for target in targets.into_iter().unique().map(Nimber).filter(|_| play != Play::Scored) {
            // A list that is cut short must still be counted whole.
            let most = if target.0 % 3 == 2 { 1 } else { options.len() + 1 };
            let Some(moves) = self.path.moves_to(query, target, most, &budget)? else { continue };
            let reaches = |oracle: &mut Oracle, parts: &Parts| match play {
                Play::Normal => Ok(oracle.value(parts)? == target),
                _ => Ok(oracle.outcome(parts)? == Outcome::Loss),
            };
            let question = match target {
                Nimber::ZERO => format!("the winning moves of {query}"),
                _ => format!("the moves from {query} to the value {target}"),
            };
            self.moves(&question, &moves, most, &options, reaches)?;
        }
        Ok(())
    }

    /// Compares `moves` with those `options` for which `is_wanted` holds.
    fn moves(
        &mut self,
        question: &str,
        moves: &FoundMoves,
        most: usize,
        options: &[Parts],
        mut is_wanted: impl FnMut(&mut Oracle, &Parts) -> Result<bool>,
    ) -> Result<()> {
        let mut wanted = Vec::new();
        for parts in options {
            if is_wanted(&mut self.oracle, parts)? {
                wanted.push(Left::new(self.oracle.fields(parts)?));
            }
        }
        if let Some(count) = &moves.count {
            self.trial.compare(
                format_args!("the number of {question}"),
                count,
                &wanted.len().into(),
            );
        }
        let listed =
            moves.listed.iter().filter_map(|step| step.to.clone()).map(Left::new).collect_vec();
        let mut unlisted = wanted.iter().counts();
        let all_exist = listed.iter().all(|left| {
            unlisted
                .get_mut(left)
                .is_some_and(|count| count.checked_sub(1).map(|less| *count = less).is_some())
        });
        let agree = all_exist && moves.listed.len() <= most.min(wanted.len());
        let [listed, wanted] = [listed, wanted].map(|all| format!("[{}]", all.iter().format(", ")));
        self.trial.record(agree, format_args!("up to {most} of {question}"), listed, wanted);
        Ok(())
    }

    fn misere_sum(&mut self, queries: &[Query], parts: &Parts) -> Result<()> {
        let (sum, budget) = (queries.iter().join(" + "), self.trial.budget().clone());
        if let Some(outcome) = self.path.misere_sum(queries, &budget)? {
            let question = format_args!("the outcome of {sum}");
            self.trial.compare(question, outcome, self.oracle.outcome(parts)?);
        }
        let options: Vec<_> =
            parts.iter().map(|(part, _)| self.oracle.options(part)).try_collect()?;
        let most = options.iter().map(Vec::len).sum::<usize>() + 1;
        let Some(all) = self.path.misere_moves(queries, most, &budget)? else { return Ok(()) };
        self.trial.compare(format_args!("the number of parts of {sum}"), all.len(), parts.len());
        for (place, (moves, options)) in all.iter().zip(&options).enumerate() {
            let wins = |oracle: &mut Oracle, left: &Parts| {
                let whole = [&parts[..place], left, &parts[place + 1..]].concat();
                Ok(oracle.outcome(&whole)? == Outcome::Loss)
            };
            self.moves(
                &format!("the winning moves in part {place} of {sum}"),
                moves,
                most,
                options,
                wins,
            )?;
        }
        Ok(())
    }

    fn fill(&mut self, region: &Region) -> Result<()> {
        let Some(filled) = self.path.fill(region, self.trial.budget())? else { return Ok(()) };
        for point in region.sides().iter().cloned().multi_cartesian_product() {
            let rules = self.oracle.rules();
            let fields = rules.fields().iter().zip(&point).map(|(field, &number)| match field.ty {
                Type::Bool => Value::Bool(number != 0),
                _ => Value::Int(number),
            });
            let Some(position) = rules.position(&fields.collect_vec())? else { continue };
            let true_value = self.oracle.value(&[(position, 1)])?;
            let value = filled.get(&point);
            self.trial.record(
                value == Some(true_value),
                format_args!("the value of {point:?} in the box {:?}", region.sides()),
                fmt::from_fn(|f| value.map_or(Ok(()), |value| write!(f, "{value}"))),
                true_value,
            );
        }
        Ok(())
    }
}

/// What a move leaves, in a form that does not depend on the order of its parts.
#[derive(PartialEq, Eq, Hash)]
struct Left(Vec<(Vec<Value>, u64)>);

impl Left {
    fn new(parts: Vec<(Vec<Value>, u64)>) -> Self {
        let merge = |a: (Vec<Value>, u64), b: (Vec<Value>, u64)| {
            if a.0 == b.0 { Ok((a.0, a.1.saturating_add(b.1))) } else { Err((a, b)) }
        };
        Self(parts.into_iter().filter(|part| part.1 > 0).ordered().coalesce(merge).collect())
    }
}

impl fmt::Display for Left {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = self.0.iter().map(|(fields, copies)| match copies {
            1 => Query::Position(fields.clone()).to_string(),
            _ => format!("{copies} of {}", Query::Position(fields.clone())),
        });
        if self.0.is_empty() {
            f.write_str("nothing")
        } else {
            write!(f, "{}", parts.format(" + "))
        }
    }
}

impl Instance {
    /// The rules that it is played by.
    fn rules(&self, budget: &Budget) -> Result<Rules> {
        let is_text = self.game.contains('(');
        let file = if is_text {
            GameFile::parse("instance", &self.game)
        } else {
            GameFile::load(&self.game)
        }?;
        let file = if self.misere { file.misere()? } else { file };
        file.bind(self.params.iter().cloned(), budget)
    }
}

impl fmt::Display for Instance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.game.trim())?;
        self.params.iter().try_for_each(|(name, value)| write!(f, " {name}={value}"))?;
        let play = if self.misere { " in misère play" } else { "" };
        write!(f, "{play} at {}", self.queries.iter().format(" + "))
    }
}

impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Position(fields) if fields.len() == 1 => write!(f, "{}", fields[0]),
            Self::Position(fields) => write!(f, "({})", fields.iter().format(", ")),
            Self::Start(arguments) => write!(f, "start({})", arguments.iter().format(", ")),
        }
    }
}
