//! Sums in which a turn moves in any parts: selective compounds.
//!
//! The mover loses when every part is lost, and otherwise moves in each part that is won. In
//! misère play the same holds, with the outcomes of normal play, until only one part has moves.

use itertools::Itertools;
use num_bigint::BigUint;

use super::part::{Measure, Standing};
use super::turns::Pick;
use super::{Solution, Sum, Winning};
use crate::error::Result;
use crate::game::{Natural, Nimber, Outcome, Play};
use crate::solver::Worth;

impl Sum<'_> {
    pub(super) fn any_outcome(&self, play: Play) -> Result<Outcome> {
        if play != Play::Misere {
            return Ok(outcome_of(&self.worths(Measure::Outcome)?));
        }
        let live = self.parts.iter().map(|part| Ok(part.has_moves()?.then_some(part)));
        match live.flatten_ok().collect::<Result<Vec<_>>>()?[..] {
            [] => Ok(Outcome::Win),
            [last] => Ok(last.worth(Measure::Outcome)?.outcome()),
            ref several => {
                let lost = several.iter().map(|part| part.loses_in_normal_play());
                lost.process_results(|mut lost| Outcome::losing_if(lost.all(|lost| lost)))
            }
        }
    }

    pub(super) fn solve_any(&self, play: Play, most: usize) -> Result<Solution> {
        let (outcome, parts) = match play {
            Play::Misere => (self.any_outcome(play)?, Vec::new()),
            _ => self.worths(Measure::Outcome).map(|parts| (outcome_of(&parts), parts))?,
        };
        let winning = match (outcome, play) {
            (Outcome::Win, Play::Misere) => Winning::within_reach(self.misere_turns(most))?,
            (Outcome::Win, _) => self.turns_to_all_lost(&parts, most)?,
            _ => Winning::none(),
        };
        Ok(winning.solution(Worth::Outcome(outcome), parts))
    }

    fn turns_to_all_lost(&self, worths: &[Worth], most: usize) -> Result<Winning> {
        let won = self.parts.iter().zip(worths).filter(|(_, w)| w.outcome() == Outcome::Win);
        let each: Vec<_> = won.map(|(part, _)| part.moves_to(Nimber::ZERO, most)).try_collect()?;
        let turns = each.iter().map(|moves| &moves.listed).multi_cartesian_product().take(most);
        Ok(Winning {
            count: each
                .iter()
                .try_fold(Natural::from(1u8), |all, moves| Some(all * moves.count.clone()?)),
            listed: turns.map(|turn| turn.into_iter().flatten().cloned().collect()).collect(),
        })
    }

    /// The turns to a loss, from a sum that is won: staying in every part is then not among them.
    fn misere_turns(&self, most: usize) -> Result<Winning> {
        let mut parts = Vec::new();
        for part in &self.parts {
            let moves = part.option_standings()?.into_iter().enumerate();
            let picks = moves.map(|(place, standing)| (Some(place), standing));
            parts.push(Picks::of(
                &[(None, part.standing()?)].into_iter().chain(picks).collect_vec(),
            ));
        }
        let (parts, count) = (&parts, parts.len());
        let block = |picks: &dyn Fn(usize) -> Leftover| {
            parts.iter().enumerate().map(|(k, part)| part.get(picks(k))).collect_vec()
        };
        // A part that no pick ends must be among those that are left with moves.
        let endless =
            parts.iter().positions(|part| part.get(Leftover::Ended).is_empty()).collect_vec();
        let endless = &endless;
        let having = move |kind| (0..count).filter(move |&k| !parts[k].get(kind).is_empty());
        let one_left = (having(Leftover::LostMisere)
            .filter(|last| endless.iter().all(|k| k == last)))
        .map(|last| block(&|k| if k == last { Leftover::LostMisere } else { Leftover::Ended }));
        // These are told apart by the first two parts that are left with moves.
        let early =
            having(Leftover::LostWithMoves).filter(|k| endless.get(1).is_none_or(|at| k <= at));
        let pairs =
            early.collect_vec().into_iter().array_combinations().filter(|[first, second]| {
                endless.iter().take_while(|&k| k < second).all(|k| k == first)
            });
        let several_left = pairs.map(|[first, second]| {
            block(&|k| match k {
                _ if k == first || k == second => Leftover::LostWithMoves,
                _ if k < second => Leftover::Ended,
                _ => Leftover::LostNormal,
            })
        });
        self.turns_in(count_misere_turns(parts), one_left.chain(several_left), most)
    }
}

/// The turns that leave one part, which is lost in misère play, or several that are all lost in
/// normal play.
fn count_misere_turns(parts: &[Picks]) -> Natural {
    // The ways to leave, of the parts so far: none; one lost in misère play; one or several lost.
    let [mut none, mut misere, mut one, mut several] = [1u8, 0, 0, 0].map(BigUint::from);
    for part in parts {
        let [ended, lost, live, lost_misere] = part.0.each_ref().map(Vec::len);
        several = several * lost + &one * live;
        one = one * ended + &none * live;
        misere = misere * ended + &none * lost_misere;
        none *= ended;
    }
    Natural(misere + several)
}

/// One drawn part is enough for a draw: the mover keeps it drawn, and so can the opponent.
fn outcome_of(parts: &[Worth]) -> Outcome {
    let has = |outcome| parts.iter().any(|part| part.outcome() == outcome);
    if has(Outcome::Draw) { Outcome::Draw } else { Outcome::losing_if(!has(Outcome::Win)) }
}

/// What a pick in one part may leave.
#[derive(Clone, Copy)]
enum Leftover {
    Ended,
    LostNormal,
    LostWithMoves,
    LostMisere,
}

/// The picks in one part, for each [`Leftover`] in order.
struct Picks([Vec<Pick>; 4]);

impl Picks {
    fn of(all: &[(Pick, Standing)]) -> Self {
        let tests: [fn(Standing) -> bool; 4] = [
            |left| left.ended,
            |left| left.loses_normal,
            |left| left.loses_normal && !left.ended,
            |left| left.loses_misere,
        ];
        Self(tests.map(|test| all.iter().filter(|pick| test(pick.1)).map(|pick| pick.0).collect()))
    }

    fn get(&self, kind: Leftover) -> &[Pick] {
        &self.0[kind as usize]
    }
}
