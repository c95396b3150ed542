//! What a fast path is: the traits that a plugin implements, and the questions that it is asked.

use super::Dice;
use crate::budget::Budget;
use crate::error::Result;
use crate::game::{Natural, Nimber, Outcome, Region, ValueBox};
use crate::lang::Value;
use crate::rules::Rules;

/// A faster way to solve some games than an engine has.
///
/// It is chosen by a game's rules and never by its name. `verify` compares it with the `graph`
/// engine on the instances that it draws.
pub trait Plugin: Send + Sync {
    /// Its name, and what it answers at what cost.
    fn about(&self) -> About;

    /// The fast path for these rules, if it knows them. Every plugin is asked about every game,
    /// so this must be quick. The convention, [`Game::play`](crate::Game::play), is part of the
    /// rules.
    fn attach(&self, rules: &Rules) -> Option<Box<dyn FastPath>>;

    /// Whether its answers cost so much that it is attached only once a position has proved too
    /// large for the engines and the other plugins. It is then asked before them.
    fn is_last_resort(&self) -> bool {
        false
    }

    /// Draws an instance that it answers for and that the `graph` engine solves in milliseconds.
    /// `size` runs from 1 to 10, or as far as [`Effort`](crate::plugins::Effort) asks.
    fn instance(&self, dice: &mut Dice, size: u32) -> Instance;
}

/// What `grundy plugins` says of a plugin.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct About {
    /// What `--engine` calls it.
    pub name: &'static str,
    /// The games that it knows.
    pub rules: &'static str,
    /// The questions that it answers.
    pub answers: &'static str,
    /// The time that an answer takes.
    pub cost: &'static str,
}

impl About {
    /// For example `About::new("nim", "Nim", "value, moves", "O(1)")`.
    pub const fn new(
        name: &'static str,
        rules: &'static str,
        answers: &'static str,
        cost: &'static str,
    ) -> Self {
        Self { name, rules, answers, cost }
    }
}

/// The position that a question is about.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Query {
    /// The fields of a position that exists, in the order of `state`.
    Position(Vec<Value>),
    /// The arguments of `start`, in the order of its variables. The position may be too large
    /// to build, or may not exist. If every plugin declines, it is built and they are asked again.
    Start(Vec<Value>),
}

/// A plugin at work on one game. It may keep what it has computed.
///
/// Any question may be declined with `Ok(None)`, as each is by default; the next plugin or an
/// engine then answers. Long work must obey the budget.
#[allow(unused_variables)]
pub trait FastPath: Send {
    /// Whether a [`Query::Start`] is sure to be a position, so that nobody builds it to find out.
    fn exists(&self, query: &Query) -> bool {
        false
    }

    /// The Sprague-Grundy value. It is asked only in normal play.
    fn value(&mut self, query: &Query, budget: &Budget) -> Result<Option<Nimber>> {
        Ok(None)
    }

    /// Who wins, under the rules' own convention. In normal play a fast path that gives the value
    /// need not give this.
    fn outcome(&mut self, query: &Query, budget: &Budget) -> Result<Option<Outcome>> {
        Ok(None)
    }

    /// The moves to a position of value `target`, of which at most `most` are listed. In misère
    /// and loopy play `target` is 0, and stands for the positions that the player to move loses.
    fn moves_to(
        &mut self,
        query: &Query,
        target: Nimber,
        most: usize,
        budget: &Budget,
    ) -> Result<Option<FoundMoves>> {
        Ok(None)
    }

    /// Who wins the sum of these positions in misère play.
    fn misere_sum(&mut self, parts: &[Query], budget: &Budget) -> Result<Option<Outcome>> {
        Ok(None)
    }

    /// The winning moves of that sum: one [`FoundMoves`] for each part, each listing at most `most`.
    fn misere_moves(
        &mut self,
        parts: &[Query],
        most: usize,
        budget: &Budget,
    ) -> Result<Option<Vec<FoundMoves>>> {
        Ok(None)
    }

    /// The values in a box that holds `region`, and may be larger. It is asked only in normal
    /// play, of a state made of integers and bools.
    fn fill(&mut self, region: &Region, budget: &Budget) -> Result<Option<ValueBox>> {
        Ok(None)
    }

    /// The proof that it has made for its answers, in words that follow "proved by".
    fn proof(&self) -> Option<String> {
        None
    }
}

/// Some moves of one position.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FoundMoves {
    /// How many there are in all, if that is known. Two moves to one position count as two.
    pub count: Option<Natural>,
    /// Those that are listed.
    pub listed: Vec<FoundMove>,
}

impl FoundMoves {
    /// All the moves, of which the first `most` are kept.
    pub fn all(moves: impl IntoIterator<Item = FoundMove>, most: usize) -> Self {
        Self::listing(moves, most, std::convert::identity)
    }

    /// Counts all the moves, and has only the first `most` written out.
    pub(crate) fn listing<M>(
        moves: impl IntoIterator<Item = M>,
        most: usize,
        write: impl FnMut(M) -> FoundMove,
    ) -> Self {
        let mut moves = moves.into_iter().fuse();
        let listed: Vec<_> = moves.by_ref().take(most).map(write).collect();
        Self::counted(listed.len() + moves.count(), listed)
    }

    /// Some of `count` moves.
    pub fn counted(count: impl Into<Natural>, listed: Vec<FoundMove>) -> Self {
        Self { count: Some(count.into()), listed }
    }

    /// Some of an unknown number of moves.
    pub fn uncounted(listed: Vec<FoundMove>) -> Self {
        Self { count: None, listed }
    }
}

/// One move in one position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FoundMove {
    /// How it is shown. Where the position is small, the label in the user's rules replaces it.
    pub label: Option<String>,
    /// The fields of each position that it leaves, as the rules give them (before `canonical`),
    /// with the number of copies. `None` if they are too large to write down.
    pub to: Option<Vec<(Vec<Value>, u64)>>,
}

impl FoundMove {
    /// A move to the position with these fields.
    pub fn to(fields: impl IntoIterator<Item = impl Into<Value>>) -> Self {
        Self::split([fields.into_iter().map(Into::into).collect()])
    }

    /// A move that leaves the positions with these fields.
    pub fn split(parts: impl IntoIterator<Item = Vec<Value>>) -> Self {
        Self { label: None, to: Some(parts.into_iter().map(|fields| (fields, 1)).collect()) }
    }

    /// A move that is only described, since what it leaves is too large.
    pub fn described(label: impl Into<String>) -> Self {
        Self { label: Some(label.into()), to: None }
    }

    /// Names the move.
    #[must_use]
    pub fn with_label(self, label: impl Into<String>) -> Self {
        Self { label: Some(label.into()), ..self }
    }
}

/// A game and positions in it, for `verify` to ask about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instance {
    pub(crate) game: String,
    /// The params that differ from the game's defaults.
    pub(crate) params: Vec<(String, Value)>,
    /// Whether it is played as with `--misere`.
    pub(crate) misere: bool,
    /// One position or more.
    pub(crate) queries: Vec<Query>,
}

impl Instance {
    /// One position of a game, which is a bundled one's name, an octal code or a file's text.
    pub fn new(game: impl Into<String>, query: Query) -> Self {
        Self { game: game.into(), params: Vec::new(), misere: false, queries: vec![query] }
    }

    /// Sets a param.
    #[must_use]
    pub fn with_param(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.params.push((name.to_owned(), value.into()));
        self
    }

    /// Sets whether it is played as with `--misere`.
    #[must_use]
    pub fn with_misere(self, misere: bool) -> Self {
        Self { misere, ..self }
    }

    /// Adds a position. In misère play the sum of all is asked about too.
    #[must_use]
    pub fn and(mut self, query: Query) -> Self {
        self.queries.push(query);
        self
    }
}
