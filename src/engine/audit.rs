//! Testing a game's `canonical`, which every engine takes on trust.
//!
//! Small positions are solved again without it, and each is compared with its key. Among the larger
//! ones, random walks pick a few and see that their own moves give the answer of their key.

use std::sync::{Mutex, PoisonError};

use super::{GraphEngine, Valuation};
use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Limit, Result};
use crate::game::{Flow, Game, Move, Sink, Stop, for_each_move, key_of};

/// The moves that may be made without the key: below the positions asked about, then below other
/// small ones, and then below the keys that a spot check needs and the engine lacks.
const SMALL_TEST: usize = 10_000;
/// Positions of a few integers are so much cheaper that the first and the last get this many.
const SMALL_TEST_OF_INTEGERS: usize = 100_000;
const SMALL_MEMORY: u64 = 64 << 20;
/// The moves that a spot check may go through even if the engine has done little.
const FREE_MOVES: usize = 400;
/// A walk looks at no more moves of one position.
const MOST_MOVES: usize = 1 << 14;

/// The test of one game's keys for one question.
pub(crate) struct Audit {
    /// The moves that are left for the positions asked about, once one has been. While any are,
    /// every answer so far has been compared.
    pub allowance: Option<usize>,
    /// The same for the keys that spot checks need.
    reserve: usize,
    /// Once a key is found wrong, no later answer is given either.
    failure: Option<Error>,
    /// How many positions were asked about, and at which the next spot check is due.
    asked: u64,
    due: u64,
    /// The budget's count of solved positions at the last spot check.
    solved: u64,
    random: fastrand::Rng,
    budget: Budget,
}

/// An engine's answer for a key, if it has one.
pub(crate) type Lookup<'a, P, T> = dyn FnMut(&P) -> Result<Option<T>> + 'a;

/// A game without its `canonical`, which fails after a number of moves.
pub(crate) struct Unkeyed<'a, G: Game> {
    game: &'a G,
    /// The moves that are left, and the positions whose moves were listed.
    log: Mutex<(usize, Vec<G::Position>)>,
}

impl<G: Game> Unkeyed<'_, G> {
    fn log(&self) -> std::sync::MutexGuard<'_, (usize, Vec<G::Position>)> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<G: Game> Game for Unkeyed<'_, G> {
    type Position = G::Position;

    fn moves(&self, position: &G::Position, sink: &mut impl Sink<G::Position>) -> Flow {
        let (left, listed) = &mut *self.log();
        listed.push(position.clone());
        Ok(each_move(self.game, position, &mut |next| {
            *left = left.saturating_sub(cost(self.game, &next));
            match left {
                0 => Err(Error::limit(Limit::Size, "the position is not small").into()),
                _ => sink.push(next),
            }
        })?)
    }

    fn final_score(&self, position: &G::Position) -> Result<i64> {
        self.game.final_score(position)
    }

    fn heap_bytes(&self, position: &G::Position) -> usize {
        self.game.heap_bytes(position)
    }
}

impl Audit {
    pub fn new(budget: &Budget) -> Self {
        let (random, budget) = (fastrand::Rng::with_seed(1), budget.clone());
        Self {
            allowance: None,
            reserve: 0,
            failure: None,
            asked: 0,
            due: 1,
            solved: 0,
            random,
            budget,
        }
    }

    /// The budget for the engine that solves small positions, which is no part of the work.
    pub fn spare_budget(&self) -> Budget {
        self.budget.portion(SMALL_MEMORY)
    }

    /// Whether [`test_small`](Self::test_small) has anything to do.
    #[inline]
    pub fn wants_small(&self, game: &impl Game) -> bool {
        !game.is_canonical_proved() && (self.allowance != Some(0) || self.failure.is_some())
    }

    /// Compares all that can be reached from `root` with its key, or if that is too much, some
    /// small positions. `solve` keeps what it has found, and `show` words an answer.
    pub fn test_small<G: Game, T: PartialEq>(
        &mut self,
        game: &G,
        root: &G::Position,
        mut solve: impl FnMut(&Unkeyed<G>, &G::Position) -> Result<Option<T>>,
        show: fn(T) -> String,
    ) -> Result<()> {
        self.failure.clone().map_or(Ok(()), Err)?;
        let mut compare_below = |failure: &mut Option<Error>,
                                 plain: &Unkeyed<G>,
                                 top: &G::Position| {
            let mut solve =
                |at: &G::Position| Ok::<_, Error>(undecided(solve(plain, at))?.flatten());
            if solve(top)?.is_none() {
                plain.log().1.clear();
                return Ok(false);
            }
            while let Some(position) = { plain.log().1.pop() } {
                let Some(key) = undecided(game.canonical(&position))?.flatten() else { continue };
                match (solve(&position)?, solve(&key)?) {
                    (Some(own), Some(keyed)) if own != keyed => {
                        let error = wrong_key(game, &position, &key, [own, keyed].map(show));
                        return Err(failure.insert(error).clone());
                    }
                    (Some(_), Some(_)) => {}
                    _ => return Ok(false),
                }
            }
            Ok(true)
        };
        let is_first = self.allowance.is_none();
        if is_first {
            let is_cheap = !game.small_positions().is_empty();
            self.reserve = if is_cheap { SMALL_TEST_OF_INTEGERS } else { SMALL_TEST };
        }
        let plain =
            Unkeyed { game, log: (self.allowance.unwrap_or(self.reserve), Vec::new()).into() };
        // An engine that fails forgets all, so it climbs to a first root that may be too large.
        let mut is_whole = true;
        for top in if is_first { self.ascent(game, root)? } else { vec![root.clone()] } {
            is_whole = plain.log().0 > 0 && compare_below(&mut self.failure, &plain, &top)?;
        }
        self.allowance = Some(if is_whole { plain.log().0 } else { 0 });
        if is_whole {
            return Ok(());
        }
        *plain.log() = (SMALL_TEST, Vec::new());
        let ascent = if is_first { Vec::new() } else { self.ascent(game, root)? };
        for position in game.small_positions().iter().chain(&ascent) {
            if plain.log().0 > 0 {
                compare_below(&mut self.failure, &plain, position)?;
            }
        }
        Ok(())
    }

    /// The positions of some random play from `root`, the last first.
    fn ascent<G: Game>(&mut self, game: &G, root: &G::Position) -> Result<Vec<G::Position>> {
        let (mut walk, mut moves) = (vec![root.clone()], 0);
        while moves < SMALL_TEST
            && let Some(next) = self.step(game, &walk[walk.len() - 1], &mut moves, |_| ())?
        {
            walk.push(next);
        }
        walk.reverse();
        Ok(walk)
    }

    /// Counts a question, and tells whether a [`spot_check`](Self::spot_check) should follow it.
    #[inline]
    pub fn is_due(&mut self, game: &impl Game) -> bool {
        self.asked += 1;
        self.asked >= self.due && self.allowance == Some(0) && !game.is_canonical_proved()
    }

    /// How many more questions make a spot check due.
    pub fn questions_left(&self) -> u64 {
        self.due.saturating_sub(self.asked).max(1)
    }

    /// Counts questions that no spot check follows.
    pub fn hear(&mut self, questions: u64) {
        self.asked += questions;
    }

    /// Walks at random from `root`, through one position for each `share` that the engine has
    /// solved since the last time. A key that the engine lacks is solved on `spare`, for a while.
    pub fn spot_check<G: Game, V: Valuation>(
        &mut self,
        game: &G,
        valuation: &mut V,
        root: &G::Position,
        share: u64,
        known: &mut Lookup<G::Position, V::Value>,
        mut spare: Option<&mut GraphEngine<G::Position, V>>,
    ) -> Result<()> {
        let plain = Unkeyed { game, log: (self.reserve, Vec::new()).into() };
        let mut known = |valuation: &mut V, key: &G::Position| match (known(key)?, &mut spare) {
            (None, Some(spare)) if plain.log().0 > 0 => {
                Ok(undecided(spare.value(&plain, valuation, key))?.flatten())
            }
            (value, _) => Ok::<_, Error>(value),
        };
        self.due = self.asked + self.asked / 8 + 1;
        let solved = self.budget.progress().done;
        let earned = solved.saturating_sub(std::mem::replace(&mut self.solved, solved)) / share;
        let (mut position, mut steps, mut moves) = (root.clone(), 0, 0);
        while steps < earned + 2 || moves < FREE_MOVES {
            let key = undecided(game.canonical(&position))?.flatten();
            let keyed = key.as_ref().map(|key| known(valuation, key)).transpose()?.flatten();
            // What the moves lead to, for as long as the engine knows them all.
            let mut options = keyed.map(|_| Vec::new());
            let next = self.step(game, &position, &mut moves, |next| {
                let option = next.filter(|_| options.is_some()).and_then(|next| {
                    let value = |(part, copies)| {
                        Some((known(valuation, &*key_of(game, part).ok()?).ok()??, copies))
                    };
                    let value = match next.parts().map(value).collect::<Option<Vec<_>>>()?[..] {
                        [(value, 1)] => value,
                        ref parts if V::SPLITS => valuation.split(parts).ok()?,
                        _ => return None,
                    };
                    Some(V::after(value, next.score()))
                });
                match (&mut options, option) {
                    (Some(options), Some(option)) => options.push(option),
                    _ => options = None,
                }
            })?;
            if let (Some(key), Some(keyed), Some(options)) = (key, keyed, options) {
                let own = undecided(valuation.position(&options, || game.final_score(&position)))?;
                if let Some(own) = own.filter(|&own| own != keyed) {
                    let error = wrong_key(game, &position, &key, [own, keyed].map(V::show));
                    return Err(self.failure.insert(error).clone());
                }
            }
            (position, steps) = (next.unwrap_or_else(|| root.clone()), steps + 1);
        }
        self.reserve = plain.log().0;
        Ok(())
    }

    /// A random position that a move leaves. `visit` sees each move, and then `None` if those
    /// were not all.
    fn step<G: Game>(
        &mut self,
        game: &G,
        from: &G::Position,
        moves: &mut usize,
        mut visit: impl FnMut(Option<Move<'_, G::Position>>),
    ) -> Result<Option<G::Position>> {
        self.budget.check()?;
        let (mut chosen, mut parts, mut spent) = (None, 0, 1);
        let listed = each_move(game, from, &mut |next| {
            for (part, _) in next.parts() {
                parts += 1;
                if self.random.u32(..parts) == 0 {
                    chosen = Some(part.clone());
                }
            }
            spent += cost(game, &next);
            visit(Some(next));
            if spent < MOST_MOVES { Ok(()) } else { Err(Stop::Enough) }
        });
        if undecided(listed)?.is_none() || spent >= MOST_MOVES {
            visit(None);
        }
        *moves += spent;
        Ok(chosen)
    }
}

/// One instance of the game's code serves all the sinks here.
fn each_move<G: Game>(
    game: &G,
    position: &G::Position,
    visit: &mut dyn FnMut(Move<'_, G::Position>) -> Flow,
) -> Result<()> {
    for_each_move(game, position, visit)
}

/// A move that leaves a large position counts as several.
fn cost<G: Game>(game: &G, next: &Move<'_, G::Position>) -> usize {
    next.parts().map(|(part, _)| 1 + game.heap_bytes(part) / 16).sum::<usize>().max(1)
}

/// A fault or a limit off the engine's own path says nothing of the keys.
fn undecided<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.is_halt() => Err(error),
        result => Ok(result.ok()),
    }
}

fn wrong_key<G: Game>(
    game: &G,
    position: &G::Position,
    key: &G::Position,
    [own, keyed]: [String; 2],
) -> Error {
    let [position, key] = [position, key].map(|position| game.describe(position));
    let keyed = if keyed == own { "another one".to_owned() } else { keyed };
    let evidence = format!("at {position} the moves give {own}, but its key {key} has {keyed}");
    Error::new(ErrorKind::WrongCanonical, format!("`canonical` is wrong: {evidence}"))
        .with_note("a key must keep the answer to the question asked: mend it, or leave it out")
}
