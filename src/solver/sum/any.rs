//! Sums in which a turn moves in any parts: selective compounds.
//!
//! The mover loses when every part is lost, and otherwise moves in each part that is won. In
//! misère play the same holds, with the outcomes of normal play, until only one part has moves.

use itertools::Itertools;

use super::part::{Measure, Standing};
use super::turns::Pick;
use super::{Solution, Sum, Winning};
use crate::game::{Natural, Nimber, Outcome, Play, Result};
use crate::solver::Worth;

impl Sum<'_> {
    pub(super) fn any_outcome(&self, play: Play) -> Result<Outcome> {
        if play != Play::Misere {
            return Ok(outcome_of(&self.worths(Measure::Outcome)?));
        }
        let parts: Vec<_> = self.parts.iter().map(|part| part.standing()).try_collect()?;
        Ok(Outcome::losing_if(match parts.iter().filter(|part| !part.ended).at_most_one() {
            Ok(last) => last.is_some_and(|part| part.loses_misere),
            Err(mut several) => several.all(|part| part.loses_normal),
        }))
    }

    pub(super) fn solve_any(&self, play: Play, most: usize) -> Result<Solution> {
        let (outcome, parts) = match play {
            Play::Misere => (self.any_outcome(play)?, Vec::new()),
            _ => self.worths(Measure::Outcome).map(|parts| (outcome_of(&parts), parts))?,
        };
        let winning = match (outcome, play) {
            (Outcome::Win, Play::Misere) => self.misere_turns(most)?,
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
        let block = |picks: &dyn Fn(usize) -> Kind| {
            parts.iter().enumerate().map(|(k, part)| part.get(picks(k))).collect_vec()
        };
        let one_left = (0..count)
            .map(|last| block(&|k| if k == last { Kind::LostMisere } else { Kind::Ended }));
        // These are told apart by the first two parts that are left with moves.
        let several_left = (0..count).array_combinations().map(|[first, second]| {
            block(&|k| match k {
                _ if k == first || k == second => Kind::LostWithMoves,
                _ if k < second => Kind::Ended,
                _ => Kind::LostNormal,
            })
        });
        self.turns_in(one_left.chain(several_left), most)
    }
}

/// One drawn part is enough for a draw: the mover keeps it drawn, and so can the opponent.
fn outcome_of(parts: &[Worth]) -> Outcome {
    let has = |outcome| parts.iter().any(|part| part.outcome() == outcome);
    if has(Outcome::Draw) { Outcome::Draw } else { Outcome::losing_if(!has(Outcome::Win)) }
}

/// What a pick in one part may leave.
#[derive(Clone, Copy)]
enum Kind {
    Ended,
    LostNormal,
    LostWithMoves,
    LostMisere,
}

/// The picks in one part, for each [`Kind`] in order.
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

    fn get(&self, kind: Kind) -> &[Pick] {
        &self.0[kind as usize]
    }
}
