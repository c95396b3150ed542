//! The choice of engine.

use std::fmt;
use std::hash::Hash;

use crate::budget::Budget;
use crate::engine::memo::Memo;
use crate::engine::{Audit, GraphEngine, Lookup, Valuation};
use crate::error::Result;
use crate::game::Game;

/// How many moves `auto` lets the `graph` engine keep before it hands the job over.
pub(super) const SMALL_JOB: usize = 4000;

/// The way that a [`Solver`](super::Solver) finds its answers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// A plugin if one applies, else `graph` while the job is small, else `memo` or `search`.
    #[default]
    Auto,
    /// The reference: it keeps every position and every move.
    Graph,
    /// It keeps values and no moves, and compiles a game file to machine code.
    Memo,
    /// It finds one position's value without visiting every position.
    Search,
    /// The plugin of this name, and nothing else.
    Plugin(String),
}

impl From<&str> for Engine {
    /// Any name but `auto`, `graph`, `memo` and `search` is taken for a plugin's.
    fn from(name: &str) -> Self {
        Self::BUILT_IN
            .into_iter()
            .find(|engine| engine.name() == name)
            .unwrap_or(Self::Plugin(name.into()))
    }
}

impl Engine {
    /// All but the plugins.
    pub(super) const BUILT_IN: [Self; 4] = [Self::Auto, Self::Graph, Self::Memo, Self::Search];

    /// What `--engine` calls it.
    pub fn name(&self) -> &str {
        match self {
            Self::Auto => "auto",
            Self::Graph => "graph",
            Self::Memo => "memo",
            Self::Search => "search",
            Self::Plugin(name) => name,
        }
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Who may answer a solver's questions. They are asked in the order of the fields.
#[derive(Clone, Debug)]
pub(super) struct Route {
    pub plugins: Plugins,
    /// The most moves that the `graph` engine may keep, if it is asked.
    graph: Option<usize>,
    pub search: Searches,
    pub memo: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Plugins {
    None,
    Any,
    /// This one, and no engine after it.
    Only(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Searches {
    Never,
    /// Where `memo` may be slow, and for as long as the game seems to suit a search.
    OnTrial,
    Always,
}

impl Route {
    /// The route for about this many questions.
    pub fn new(engine: &Engine, questions: u64) -> Self {
        let memo =
            Self { plugins: Plugins::None, graph: None, search: Searches::Never, memo: true };
        match engine {
            Engine::Auto if questions > SMALL_JOB as u64 => Self { plugins: Plugins::Any, ..memo },
            Engine::Auto => Self {
                plugins: Plugins::Any,
                graph: Some(SMALL_JOB),
                search: Searches::OnTrial,
                ..memo
            },
            Engine::Graph => Self { graph: Some(usize::MAX), memo: false, ..memo },
            Engine::Memo => memo,
            Engine::Search => Self { search: Searches::Always, ..memo },
            Engine::Plugin(name) => Self { plugins: Plugins::Only(name.clone()), ..memo },
        }
    }

    /// Whether all that no plugin answers goes straight to `memo`.
    #[inline]
    pub fn starts_at_memo(&self) -> bool {
        self.graph.is_none() && self.search == Searches::Never
    }

    /// Whether it may be quicker to ask if a position has some value than to ask for its value.
    pub fn may_spare_values(&self) -> bool {
        self.plugins != Plugins::None || self.search != Searches::Never
    }
}

/// The engines and plugins that have answered, in the order of their first answers.
#[derive(Clone, Debug, Default)]
pub(super) struct Used(pub Vec<&'static str>);

impl Used {
    #[inline]
    pub fn note(&mut self, name: &'static str) {
        if !self.0.contains(&name) {
            self.0.push(name);
        }
    }
}

/// One valuation on the engines that serve any game: `graph` while it may, and then `memo`.
pub(super) struct EngineChain<P, V: Valuation> {
    graph: Option<GraphEngine<P, V>>,
    memo: Option<Memo<P, V>>,
    pub audit: Audit,
    /// The small positions, solved without `canonical`.
    unkeyed: Option<GraphEngine<P, V>>,
}

/// For each so many positions that these engines solve, one is spot-checked.
pub(super) const AUDIT_SHARE: u64 = 64;

impl<P: Clone + Eq + Hash, V: Valuation> EngineChain<P, V> {
    pub fn new(route: &Route, budget: &Budget) -> Self {
        let graph = route.graph.map(|most_moves| GraphEngine::new(budget, most_moves));
        let memo = route.memo.then(|| Memo::new(budget));
        Self { graph, memo, audit: Audit::new(budget), unkeyed: None }
    }

    /// The answer, unless the game makes a split that the valuation cannot take.
    pub fn value<G: Game<Position = P>>(
        &mut self,
        game: &G,
        valuation: &mut V,
        root: &P,
        used: &mut Used,
    ) -> Result<Option<V::Value>> {
        if let Some(value) = self.on_graph(game, valuation, root, used)? {
            return Ok(Some(value));
        }
        let Some(memo) = &mut self.memo else { return Ok(None) };
        let value = memo.value(game, valuation, root)?;
        match value {
            Some(_) => self.answered(game, valuation, root, "memo", used)?,
            None => self.memo = None,
        }
        Ok(value)
    }

    /// The answer of the `graph` engine, unless that is not chosen or has given up.
    pub fn on_graph<G: Game<Position = P>>(
        &mut self,
        game: &G,
        valuation: &mut V,
        root: &P,
        used: &mut Used,
    ) -> Result<Option<V::Value>> {
        self.test_small(game, valuation, root)?;
        let Some(graph) = &mut self.graph else { return Ok(None) };
        let value = graph.value(game, valuation, root)?;
        match value {
            Some(_) => self.answered(game, valuation, root, "graph", used)?,
            None => self.graph = None,
        }
        Ok(value)
    }

    /// Tests the game's `canonical` on small positions, before any engine relies on it.
    #[inline]
    pub fn test_small<G: Game<Position = P>>(
        &mut self,
        game: &G,
        valuation: &mut V,
        root: &P,
    ) -> Result<()> {
        let Self { audit, unkeyed, .. } = self;
        if !audit.wants_small(game) {
            return Ok(());
        }
        let engine =
            unkeyed.get_or_insert_with(|| GraphEngine::new(&audit.spare_budget(), usize::MAX));
        audit.test_small(game, root, |plain, at| engine.value(plain, valuation, at), V::show)
    }

    fn answered<G: Game<Position = P>>(
        &mut self,
        game: &G,
        valuation: &mut V,
        root: &P,
        engine: &'static str,
        used: &mut Used,
    ) -> Result<()> {
        used.note(engine);
        self.spot_check(game, valuation, root, AUDIT_SHARE, &mut |_| Ok(None))
    }

    /// Follows each answer. `elsewhere` has the answers of an engine outside the chain.
    #[inline]
    pub fn spot_check<G: Game<Position = P>>(
        &mut self,
        game: &G,
        valuation: &mut V,
        root: &P,
        share: u64,
        elsewhere: &mut Lookup<P, V::Value>,
    ) -> Result<()> {
        let Self { graph, memo, audit, unkeyed } = self;
        if !audit.is_due(game) {
            return Ok(());
        }
        let known = &mut |key: &P| match (&graph, &memo) {
            (Some(graph), _) => Ok(graph.known(key)),
            (_, memo) => Ok(elsewhere(key)?.or_else(|| memo.as_ref()?.known(key))),
        };
        audit.spot_check(game, valuation, root, share, known, unkeyed.as_mut())
    }
}

/// The answer of an [`EngineChain`] that cannot decline: the valuation takes splits, or there are none.
pub(super) fn certain<T>(answer: Option<T>) -> T {
    answer.expect("only a split makes every engine decline")
}
