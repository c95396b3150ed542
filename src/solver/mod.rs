//! The front door: one handle for any game, the choice of engine, and sums of different games.

#[cfg(feature = "plot")]
mod appraisal;
mod cells;
mod choice;
mod compiled;
mod duel;
mod engines;
mod fast;
mod invariants;
mod last_resort;
mod options;
mod partisan;
mod quotients;
mod reach;
mod refusal;
mod searching;
mod shortcut;
mod sum;
#[cfg(test)]
mod tests;
mod together;
mod worth;

#[cfg(feature = "plot")]
pub(crate) use self::appraisal::Appraisal;
pub(crate) use self::cells::FilledBox;
pub use self::choice::Engine;
use self::choice::{Route, Used};
use self::compiled::PackedMemos;
pub use self::duel::{Duel, DuelMove};
use self::engines::{Engines, Question};
use self::fast::FastPaths;
use self::invariants::Invariants;
pub use self::options::OwnedMove;
pub(crate) use self::quotients::LAST_UNPROVABLE_HEAP;
pub use self::sum::{OptionList, PartMove, PartReport, Remnant, Solution, Sum, SumReport, Turn};
pub use self::worth::Worth;
use crate::budget::Budget;
use crate::engine::LoopyValue;
use crate::engine::search::Wanted;
use crate::error::Result;
use crate::game::{Game, Nimber, Outcome, Play};
use crate::lang::Value;
use crate::plugins::Registry;

/// The position that a [`Solver`] is asked about. A reference to a position converts into one.
#[derive(Debug)]
#[non_exhaustive]
pub enum At<'a, P> {
    /// A position.
    Position(&'a P),
    /// The `start` of a game file with these arguments, which a plugin may never need to build.
    Start(&'a [Value]),
}

impl<P> Clone for At<'_, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P> Copy for At<'_, P> {}

impl<'a, P> From<&'a P> for At<'a, P> {
    fn from(position: &'a P) -> Self {
        Self::Position(position)
    }
}

/// Answers questions about one game, and keeps what it has computed for the next.
///
/// ```
/// use grundy::{Flow, Game, Nimber, Outcome, Sink, Solver};
///
/// /// Take a square number of stones.
/// struct Squares;
///
/// impl Game for Squares {
///     type Position = u32;
///
///     fn moves(&self, &heap: &u32, sink: &mut impl Sink<u32>) -> Flow {
///         (1..=heap.isqrt()).try_for_each(|root| sink.to(heap - root * root))
///     }
/// }
///
/// let mut solver = Solver::new(Squares);
/// assert_eq!(solver.value(&4)?, Nimber(2));
/// assert_eq!(solver.outcome(&34)?, Outcome::Loss);
/// # Ok::<(), grundy::Error>(())
/// ```
pub struct Solver<G: Game> {
    game: G,
    engine: Engine,
    route: Route,
    budget: Budget,
    /// `None` stands for the standard plugins.
    registry: Option<Registry>,
    /// How many positions will be asked about.
    cells: u64,
    engines: Engines<G::Position>,
    packed: PackedMemos,
    fast: FastPaths,
    invariants: Option<Box<Invariants<G::Position>>>,
    used: Used,
}

impl<G: Game> Solver<G> {
    /// A solver on the `auto` engine, with the standard plugins and the default budget.
    pub fn new(game: G) -> Self {
        let (engine, budget) = (Engine::Auto, Budget::new());
        let route = Route::new(&engine, 1);
        let (engines, fast) = (Engines::new(&route, &budget), FastPaths::default());
        Self {
            game,
            engine,
            route,
            budget,
            registry: None,
            cells: 1,
            engines,
            packed: PackedMemos::default(),
            fast,
            invariants: None,
            used: Used::default(),
        }
    }

    /// Chooses the engine. In loopy play, values and sums always run on `graph`.
    #[must_use]
    pub fn with_engine(self, engine: Engine) -> Self {
        Self { engine, ..self }.afresh()
    }

    /// Sets the limits.
    #[must_use]
    pub fn with_budget(self, budget: &Budget) -> Self {
        Self { budget: budget.clone(), ..self }.afresh()
    }

    /// Sets the plugins.
    #[must_use]
    pub fn with_registry(self, registry: Registry) -> Self {
        Self { registry: Some(registry), ..self }.afresh()
    }

    /// Says about how many positions will be asked about, which helps `auto` to choose.
    #[must_use]
    pub(crate) fn expecting(self, cells: u64) -> Self {
        Self { cells, ..self }.afresh()
    }

    fn afresh(self) -> Self {
        let route = Route::new(&self.engine, self.cells);
        Self {
            engines: Engines::new(&route, &self.budget),
            route,
            packed: PackedMemos::default(),
            fast: FastPaths::default(),
            invariants: None,
            ..self
        }
    }

    /// The game.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The limits.
    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    /// The engines and plugins that have answered so far, in the order of their first answers.
    pub fn engines(&self) -> &[&'static str] {
        &self.used.0
    }

    /// The Sprague-Grundy value. In loopy play it is an error if the value is infinite.
    pub fn value<'a>(&mut self, at: impl Into<At<'a, G::Position>>) -> Result<Nimber> {
        let at = at.into();
        match self.game.play() {
            Play::Normal => self.plugin_value(at)?.or_on_engine(|at| self.normal_value(at)),
            Play::Loopy => match self.loopy_value(at)? {
                LoopyValue::Finite(value) => Ok(value),
                infinite => Err(refusal::infinite(&infinite)),
            },
            play => Err(refusal::no_value(play)),
        }
    }

    /// Smith's generalised value, which in normal play is the Sprague-Grundy value.
    pub fn loopy_value<'a>(&mut self, at: impl Into<At<'a, G::Position>>) -> Result<LoopyValue> {
        if self.game.play() != Play::Loopy {
            return self.value(at).map(LoopyValue::Finite);
        }
        let position = self.build(at.into())?;
        self.on_loopy(Question::Value, &[&position], |loopy, game| loopy.value(game, &position))
    }

    /// Who wins. In scored play that is who ends ahead, and a tie is a draw.
    pub fn outcome<'a>(&mut self, at: impl Into<At<'a, G::Position>>) -> Result<Outcome> {
        self.plugin_outcome(at.into())?.or_on_engine(|position| match self.game.play() {
            Play::Normal => self.normal_answer(position, Wanted::WINNER).map(Nimber::outcome),
            Play::Misere => self.misere_outcome(&[(position.clone(), 1)]),
            Play::Loopy => self.loopy_outcome(position),
            Play::Scored => self.best_lead(position).map(Outcome::of_lead),
        })
    }

    /// How many turns the game lasts when the winner hurries and the loser delays. A draw has
    /// no remoteness.
    pub fn remoteness<'a>(&mut self, at: impl Into<At<'a, G::Position>>) -> Result<Option<u64>> {
        let position = self.build(at.into())?.into_owned();
        self.remoteness_of_sum(&[(position, 1)])
    }

    /// In scored play, the best lead that the player to move can force.
    pub fn score<'a>(&mut self, at: impl Into<At<'a, G::Position>>) -> Result<i64> {
        if self.game.play() != Play::Scored {
            return Err(refusal::no_score(self.game.play()));
        }
        let position = self.build(at.into())?;
        self.best_lead(&position)
    }

    /// The value of a sum of positions, each with its number of copies, such as a move leaves.
    pub fn value_of_sum(&mut self, parts: &[(G::Position, u64)]) -> Result<LoopyValue> {
        match self.game.play() {
            _ if !matches!(parts, [(_, 1)]) && self.is_partisan(parts)? => {
                Err(refusal::partisan_value())
            }
            Play::Normal | Play::Loopy => {
                parts.iter().map(|(part, copies)| Ok(self.loopy_value(part)?.times(*copies))).sum()
            }
            play => Err(refusal::no_value(play)),
        }
    }

    /// Who wins a sum of positions, each with its number of copies.
    pub fn outcome_of_sum(&mut self, parts: &[(G::Position, u64)]) -> Result<Outcome> {
        match (parts, self.game.play()) {
            ([(position, 1)], _) => self.outcome(position),
            (_, Play::Normal | Play::Misere) if self.is_partisan(parts)? => {
                self.outcome_together(parts)
            }
            (_, Play::Normal) => self.sum_has_value(parts, Nimber::ZERO).map(Outcome::losing_if),
            (_, Play::Loopy) => Ok(self.value_of_sum(parts)?.outcome()),
            (_, Play::Misere) => match self.plugin_misere_sum(parts, &[])? {
                Some(outcome) => Ok(outcome),
                None => self.misere_outcome(parts),
            },
            (_, Play::Scored) => Err(refusal::scored_sum()),
        }
    }

    /// The remoteness of a sum of positions, each with its number of copies.
    pub fn remoteness_of_sum(&mut self, parts: &[(G::Position, u64)]) -> Result<Option<u64>> {
        match self.game.play() {
            Play::Normal | Play::Misere => match self.quick_win(parts)? {
                Some(turns) => Ok(Some(turns)),
                None => {
                    self.is_partisan(parts).and_then(|_| self.acyclic_remoteness(parts)).map(Some)
                }
            },
            Play::Loopy => {
                let parts: Vec<_> = parts.iter().map(|(part, copies)| (part, *copies)).collect();
                if parts.len() > 1 && self.is_partisan(&parts)? {
                    return Err(refusal::partisan_sum("in loopy play"));
                }
                self.loopy_remoteness(&parts)
            }
            Play::Scored => Err(refusal::no_remoteness()),
        }
    }
}
