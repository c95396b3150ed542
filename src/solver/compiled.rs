//! The answers of the `memo` engine for game files, for every kind of play.

use super::Solver;
use super::engines::Engines;
use super::fast::in_file;
use crate::engine::Audit;
use crate::engine::memo::{Combiner, PackedMemo, State, state};
use crate::engine::valuation::{Remoteness, Scored, Winner};
use crate::error::Result;
use crate::game::{Game, Nimber, Outcome, Play};
use crate::rules::Rules;

/// For each so many positions that compiled code solves, one is spot-checked by the interpreter:
/// if they are integers, and if not.
const AUDIT_SHARES: [u64; 2] = [4096, 256];

/// An engine for each question that has been asked, by its combiner.
#[derive(Default)]
pub(super) struct PackedMemos([Option<Box<PackedMemo>>; Combiner::COUNT]);

impl<G: Game> Solver<G> {
    /// The engine for a question, if it is chosen and can run this game.
    pub(super) fn packed_memo(&mut self, combiner: Combiner) -> Result<Option<&mut PackedMemo>> {
        let memo = &mut self.packed.0[combiner as usize];
        if memo.is_none()
            && self.route.memo
            && let Some(file) = self.game.as_rules()
        {
            *memo = PackedMemo::new(combiner, file.rules, &self.budget)?.map(Box::new);
        }
        Ok(memo.as_deref_mut().filter(|memo| !memo.has_overflowed()))
    }

    /// How outcomes are best found. Values are needed for splits, and cost little more once begun.
    pub(crate) fn combiner_for_outcomes(&self) -> Combiner {
        match self.game.play() {
            Play::Scored => Combiner::Lead,
            Play::Normal if self.may_split() || self.packed.0[Combiner::Mex as usize].is_some() => {
                Combiner::Mex
            }
            _ => Combiner::Winner,
        }
    }

    /// A position's state, unless the question is one for the engines that serve any game.
    pub(super) fn compiled(
        &mut self,
        combiner: Combiner,
        position: &G::Position,
    ) -> Result<Option<State>> {
        let Some(as_position) = self.game.as_rules().map(|file| file.as_position) else {
            return Ok(None);
        };
        if self.packed_memo(combiner)?.is_none() {
            return Ok(None);
        }
        self.test_small(combiner, position)?;
        let Some(memo) = self.packed_memo(combiner)? else { return Ok(None) };
        let state = match memo.state(as_position(position)) {
            Err(_) if memo.has_overflowed() => return Ok(None),
            state => state?,
        };
        self.used.note("memo");
        self.spot_check(combiner, position).map(|()| Some(state))
    }

    /// The test of `canonical` for a question.
    pub(super) fn audit(&mut self, combiner: Combiner) -> (&mut Audit, &G) {
        let Engines { values, outcomes, turns, scores, loopy_audit, .. } = &mut self.engines;
        let audit = match combiner {
            _ if self.game.play() == Play::Loopy => &mut loopy_audit.0,
            Combiner::Mex => &mut values.audit,
            Combiner::Winner | Combiner::WinningMoves => &mut outcomes.audit,
            Combiner::Remoteness => &mut turns.audit,
            Combiner::Lead => &mut scores.audit,
        };
        (audit, &self.game)
    }

    fn test_small(&mut self, combiner: Combiner, root: &G::Position) -> Result<()> {
        let (game, engines) = (&self.game, &mut self.engines);
        let misere = game.play() == Play::Misere;
        match combiner {
            _ if game.play() == Play::Loopy => {
                engines.test_small_loopy(game, root, combiner == Combiner::Remoteness)
            }
            Combiner::Mex => engines.values.test_small(game, &mut engines.mex, root),
            Combiner::Winner | Combiner::WinningMoves => {
                engines.outcomes.test_small(game, &mut Winner { misere }, root)
            }
            Combiner::Remoteness => {
                engines.turns.test_small(game, &mut Remoteness { misere }, root)
            }
            Combiner::Lead => engines.scores.test_small(game, &mut Scored, root),
        }
    }

    pub(super) fn spot_check(&mut self, combiner: Combiner, root: &G::Position) -> Result<()> {
        let share = AUDIT_SHARES[usize::from(!self.rules().is_some_and(Rules::has_scalar_state))];
        let (game, engines, memo) =
            (&self.game, &mut self.engines, &mut self.packed.0[combiner as usize]);
        let mut known = |key: &G::Position| match memo.as_mut().zip(in_file(game, key)) {
            Some((memo, (_, key))) => memo.known(key),
            None => Ok(None),
        };
        let misere = game.play() == Play::Misere;
        match combiner {
            _ if game.play() == Play::Loopy => {
                let outcome = |state| match combiner {
                    Combiner::Remoteness => Outcome::after(state::turns(state)),
                    _ => state::outcome(state),
                };
                engines.spot_check_loopy(
                    game,
                    root,
                    share,
                    Some(&mut |key| Ok(known(key)?.map(outcome))),
                )
            }
            Combiner::Mex => {
                engines.values.spot_check(game, &mut engines.mex, root, share, &mut |key| {
                    Ok(known(key)?.map(|value| Nimber(value as u64)))
                })
            }
            Combiner::Winner | Combiner::WinningMoves => {
                engines.outcomes.spot_check(game, &mut Winner { misere }, root, share, &mut |key| {
                    Ok(known(key)?.map(|state| Outcome::losing_if(state == state::LOSS)))
                })
            }
            Combiner::Remoteness => engines.turns.spot_check(
                game,
                &mut Remoteness { misere },
                root,
                share,
                &mut |key| Ok(known(key)?.and_then(state::turns)),
            ),
            Combiner::Lead => {
                engines.scores.spot_check(game, &mut Scored, root, share, &mut |key| {
                    Ok(known(key)?.map(|lead| state::lead(lead).into()))
                })
            }
        }
    }
}
