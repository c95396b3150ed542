//! What a solver can do only for a game file: build positions from fields, and ask plugins.

use std::borrow::Cow;

use super::choice::{Plugins, Searches};
use super::engines::Question;
use super::{At, Engine, Solver};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::game::{Game, Nimber, Outcome, Play};
use crate::lang::Value;
use crate::plugins::{FastPath, Query, Registry};
use crate::rules::{AsRules, Position, Rules};
use crate::text::{did_you_mean, message};

/// The most parts of a misère sum that are written out for a plugin.
const MOST_PARTS: u64 = 1 << 16;

/// The plugins at work on a game. They are attached at the first question.
#[derive(Default)]
pub(super) struct FastPaths {
    pub last_resort: super::last_resort::LastResort,
    pub paths: Option<Vec<(&'static str, Box<dyn FastPath>)>>,
    /// The moves of a misère game in normal play.
    normal: Option<Box<Solver<Rules>>>,
}

/// A plugin's answer, or else the position for an engine to solve.
pub(super) enum Asked<'a, T, P: Clone> {
    Answered(T),
    Declined(Cow<'a, P>),
}

impl<T, P: Clone> Asked<'_, T, P> {
    pub fn or_on_engine(self, solve: impl FnOnce(&P) -> Result<T>) -> Result<T> {
        match self {
            Self::Answered(answer) => Ok(answer),
            Self::Declined(position) => solve(&position),
        }
    }
}

/// A game's rules and a position of it, if the game is from a file.
#[inline]
pub(super) fn in_file<'a, G: Game>(
    game: &'a G,
    at: &'a G::Position,
) -> Option<(&'a Rules, &'a Position)> {
    game.as_rules().map(|file| (file.rules, (file.as_position)(at)))
}

impl<G: Game> Solver<G> {
    /// The value in normal play, whatever the game's own convention, with the plugins for that.
    pub(super) fn value_in_normal_play(&mut self, position: &G::Position) -> Result<Nimber> {
        let (Some((rules, root)), Plugins::Any) =
            (in_file(&self.game, position), &self.route.plugins)
        else {
            return self.normal_value(position);
        };
        if self.fast.normal.is_none() {
            self.fast.normal = Some(self.beside(rules.in_normal_play()?, &self.budget).into());
        }
        let normal = self.fast.normal.as_mut().expect("it was just made");
        let value = normal.value(root)?;
        normal.engines().iter().for_each(|name| self.used.note(name));
        Ok(value)
    }

    /// A solver with the same plugins, for other rules or under another budget.
    pub(super) fn beside(&self, rules: Rules, budget: &Budget) -> Solver<Rules> {
        Solver { registry: self.registry.clone(), ..Solver::new(rules).with_budget(budget) }
    }

    /// Refuses at once a position that an engine would never finish. A search might.
    #[inline]
    pub(super) fn check_reach(&self, position: &G::Position, question: Question) -> Result<()> {
        match in_file(&self.game, position) {
            Some((rules, at)) if self.route.search != Searches::Always => {
                rules.check_reach(at, self.budget.free_memory() / question.least_bytes())
            }
            _ => Ok(()),
        }
    }

    pub(super) fn rules(&self) -> Option<&Rules> {
        self.game.as_rules().map(|file| file.rules)
    }

    /// The position itself, built if need be.
    pub(crate) fn build<'a>(&self, at: At<'a, G::Position>) -> Result<Cow<'a, G::Position>> {
        let arguments = match at {
            At::Position(position) => return Ok(Cow::Borrowed(position)),
            At::Start(arguments) => arguments,
        };
        let no_start = || Error::bad_input("only a game file has a `start`");
        let AsRules { rules, from_position, .. } = self.game.as_rules().ok_or_else(no_start)?;
        let position = rules.start(arguments)?.ok_or_else(|| {
            let valid = rules.file().definition().valid.as_ref();
            Error::bad_input("with these values `start` is not a position of the game")
                .with_note("a `nat` is negative there, or `valid` does not hold")
                .with_notes(valid.map(|valid| format!("`valid` is `{}`", valid.place.text())))
        })?;
        Ok(Cow::Owned(from_position(position)))
    }

    /// The positions with these fields, as a plugin gives them, each with its number of copies.
    pub(super) fn positions_of<'a>(
        &self,
        parts: impl Iterator<Item = (&'a [Value], u64)>,
    ) -> Result<Vec<(G::Position, u64)>> {
        let Some(file) = self.game.as_rules() else { return Ok(Vec::new()) };
        let part = |(fields, copies)| {
            Ok(file.rules.position(fields)?.map(|at| ((file.from_position)(at), copies)))
        };
        parts.map(part).filter_map(Result::transpose).collect()
    }

    /// The fields of a position, if the game is from a file.
    pub(super) fn fields_of(&self, position: &G::Position) -> Result<Option<Vec<Value>>> {
        in_file(&self.game, position).map(|(rules, position)| rules.fields_of(position)).transpose()
    }

    pub(super) fn query(&self, at: At<'_, G::Position>) -> Result<Option<Query>> {
        Ok(match at {
            At::Position(position) => self.fields_of(position)?.map(Query::Position),
            At::Start(arguments) => Some(Query::Start(arguments.to_vec())),
        })
    }

    pub(super) fn plugin_value<'a>(
        &mut self,
        at: At<'a, G::Position>,
    ) -> Result<Asked<'a, Nimber, G::Position>> {
        self.ask(at, |path, query, budget| match path.value(query, budget)? {
            None if path.outcome(query, budget)? == Some(Outcome::Loss) => Ok(Some(Nimber::ZERO)),
            value => Ok(value),
        })
    }

    pub(super) fn plugin_outcome<'a>(
        &mut self,
        at: At<'a, G::Position>,
    ) -> Result<Asked<'a, Outcome, G::Position>> {
        let play = self.game.play();
        self.ask(at, |path, query, budget| match (path.outcome(query, budget)?, play) {
            (None, Play::Normal) => Ok(path.value(query, budget)?.map(Nimber::outcome)),
            (None, Play::Misere) => path.misere_sum(std::slice::from_ref(query), budget),
            (outcome, _) => Ok(outcome),
        })
    }

    pub(super) fn plugin_misere_sum(
        &mut self,
        parts: &[(G::Position, u64)],
        beside: &[Query],
    ) -> Result<Option<Outcome>> {
        let count = parts.iter().map(|&(_, copies)| copies).fold(0, u64::saturating_add);
        if count > MOST_PARTS || !self.has_plugins()? {
            return Ok(None);
        }
        let mut queries = beside.to_vec();
        for (part, copies) in parts {
            queries
                .extend(std::iter::repeat_n(self.query(part.into())?, *copies as usize).flatten());
        }
        self.ask_plugins(|path, budget| path.misere_sum(&queries, budget))
    }

    /// Puts a question about one position to each plugin: for a `start`, first by its arguments.
    pub(super) fn ask<'a, T>(
        &mut self,
        at: At<'a, G::Position>,
        mut question: impl FnMut(&mut dyn FastPath, &Query, &Budget) -> Result<Option<T>>,
    ) -> Result<Asked<'a, T, G::Position>> {
        self.consider_last_resort(at)?;
        if !self.has_plugins()? && matches!(at, At::Position(_)) {
            return self.build(at).map(Asked::Declined);
        }
        let mut ask = |solver: &mut Self, at: At<'_, G::Position>| {
            let Some(query) =
                solver.has_plugins()?.then(|| solver.query(at)).transpose()?.flatten()
            else {
                return Ok(None);
            };
            solver.ask_plugins(|path, budget| question(path, &query, budget))
        };
        if let Some(answer) = ask(self, at)? {
            return Ok(Asked::Answered(answer));
        }
        let position = self.build(at)?;
        if let At::Start(_) = at {
            self.consider_last_resort(At::Position(&position))?;
            if let Some(answer) = ask(self, At::Position(&position))? {
                return Ok(Asked::Answered(answer));
            }
        }
        Ok(Asked::Declined(position))
    }

    /// The first answer that a plugin gives.
    pub(super) fn ask_plugins<T>(
        &mut self,
        mut question: impl FnMut(&mut dyn FastPath, &Budget) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        self.has_plugins()?;
        self.budget.check()?;
        for (name, path) in self.fast.paths.iter_mut().flatten() {
            if let Some(answer) = question(path.as_mut(), &self.budget)? {
                self.used.note(name);
                return Ok(Some(answer));
            }
        }
        Ok(None)
    }

    /// Whether a plugin vouches that `start` gives a position for these arguments.
    pub(crate) fn is_sure_of_start(&mut self, arguments: Vec<Value>) -> Result<bool> {
        self.has_plugins()?;
        let query = Query::Start(arguments);
        Ok(self.fast.paths.iter().flatten().any(|(_, path)| path.exists(&query)))
    }

    /// Whether a plugin knows these rules. It is an error if a forced one does not.
    pub(crate) fn has_plugins(&mut self) -> Result<bool> {
        if self.fast.paths.is_none() {
            self.fast.paths = Some(self.attach()?);
        }
        Ok(self.fast.paths.as_ref().is_some_and(|paths| !paths.is_empty()))
    }

    fn attach(&self) -> Result<Vec<(&'static str, Box<dyn FastPath>)>> {
        let registry = || self.registry.clone().unwrap_or_default();
        match (&self.route.plugins, self.rules()) {
            (_, Some(rules)) if rules.file().definition().splits_by_turns() => Ok(Vec::new()),
            (Plugins::Any, Some(rules)) => Ok((registry().plugins())
                .filter(|plugin| !plugin.is_last_resort())
                .filter_map(|plugin| Some((plugin.about().name, plugin.attach(rules)?)))
                .collect()),
            (Plugins::Only(name), rules) => {
                let registry = registry();
                let plugin = registry.get(name).map_err(|_| unknown_engine(name, &registry))?;
                let path = rules.and_then(|rules| plugin.attach(rules)).ok_or_else(|| {
                    Error::bad_input(format!("the plugin `{name}` does not know these rules"))
                        .with_note(format!("it answers for: {}", plugin.about().rules))
                        .with_note(message!["leave out ", Engine, " to let the rules decide"])
                })?;
                Ok(vec![(plugin.about().name, path)])
            }
            _ => Ok(Vec::new()),
        }
    }

    /// Fails if a plugin is forced, since no engine may then answer `question` in its place.
    pub(super) fn refuse_if_forced(&mut self, question: Question) -> Result<()> {
        if !matches!(self.route.plugins, Plugins::Only(_)) {
            return Ok(());
        }
        self.has_plugins()?;
        let (name, registry) = (self.engine.name(), self.registry.clone().unwrap_or_default());
        Err(Error::bad_input(format!("the plugin `{name}` does not give {question} here"))
            .with_note(format!("it answers: {}", registry.get(name)?.about().answers))
            .with_note(message!["leave out ", Engine, ", and an engine answers what it cannot"]))
    }
}

fn unknown_engine(name: &str, registry: &Registry) -> Error {
    let engines = Engine::BUILT_IN;
    let known = engines
        .iter()
        .map(Engine::name)
        .chain(registry.plugins().map(|plugin| plugin.about().name));
    Error::bad_input(format!("there is no engine or plugin named `{name}`"))
        .with_notes(did_you_mean(name, known))
        .with_note(message![
            "the engines are auto, graph, memo and search; ",
            Plugins,
            " lists the rest"
        ])
}
