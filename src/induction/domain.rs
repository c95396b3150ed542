//! The search for a domain that holds the positions asked about, and that play never leaves.

use std::sync::Arc;

use super::check::ClosedGame;
use super::translate::Hazard;
use super::{Attempt, Coordinates, GameAutomata, Obstacle, ranking};
use crate::automata::{Automaton, LinearTerm, Track};
use crate::error::{Error, Result};
use crate::rules::Rules;

/// How many moves are followed in search of all that can be reached, or of a cycle.
const MOST_STEPS: usize = 12;

/// How closely a domain fits the positions. A wider one is simpler, but its law may not be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Extent {
    Whole,
    /// The narrow coordinates keep their bounds.
    Narrow,
    /// All keep their bounds.
    Boxed,
    /// Just the positions that play can reach.
    Reachable,
}

impl Extent {
    /// A coordinate that stays below this is *narrow*.
    pub const NARROW: u8 = 32;
}

pub(super) fn close(
    rules: &Rules,
    coordinates: &Coordinates,
    asked: &Automaton,
    extent: Extent,
) -> Attempt<ClosedGame> {
    let game = Arc::new(translate(rules, coordinates, asked, extent)?);
    let mut domain = game.region.clone();
    if extent == Extent::Reachable {
        domain = reached(&game, asked, &[])?
            .ok_or_else(|| Obstacle::unsupported("play reaches too far"))?;
    }
    let mut hazards = game.hazards.clone();
    // One more round finds the ranks once the cycles are left out.
    for is_last in [false, true] {
        domain = avoiding(&game, asked, &domain, &hazards)?;
        let edges = game.edges.and(&domain)?;
        match ranking::find(&game, &edges)? {
            Ok(ranks) => {
                let closed = ClosedGame::new(&game, &domain, &ranks)?;
                return closed.ok_or_else(|| Obstacle::unsupported("no closed domain was found"));
            }
            Err(unranked) if !is_last => hazards = cycles(&game, &unranked)?.into_iter().collect(),
            Err(_) => {}
        }
    }
    Err(Obstacle::unsupported(
        "the prover cannot show that play ends: no linear rank falls with every move",
    ))
}

/// The game on a box around the positions, which grows until no move leaves it.
fn translate(
    rules: &Rules,
    coordinates: &Coordinates,
    asked: &Automaton,
    extent: Extent,
) -> Attempt<GameAutomata> {
    let params = asked.onto(&coordinates.param_tracks())?;
    let mut covered = asked.clone();
    let mut bounded =
        if extent == Extent::Whole { Vec::new() } else { coordinates.field_tracks(0) };
    for round in 0.. {
        let (mut region, mut bounds) = (params.clone(), Vec::new());
        for &track in &bounded {
            let bound = covered
                .greatest(track)?
                .filter(|top| extent == Extent::Boxed || *top < Extent::NARROW.into());
            if let Some(top) = bound {
                let below =
                    asked.logic().less(&track.into(), &LinearTerm::constant(top).offset(1))?;
                region = region.and(&below)?;
                bounds.push((track, below));
            }
        }
        let game = GameAutomata::new(rules, coordinates, &region)?;
        let options = options_of(&game, &game.region)?;
        if options.is_within(&region)? {
            return Ok(game);
        }
        covered = covered.or(&options)?;
        // A bound that goes on being passed is given up.
        for (track, below) in bounds {
            if round > 0 && !options.is_within(&below)? {
                bounded.retain(|&other: &Track| other != track);
            }
        }
    }
    unreachable!("each later round gives up a bound")
}

fn options_of(game: &GameAutomata, positions: &Automaton) -> Result<Automaton> {
    let options = game.edges.and(positions)?.onto(&game.coordinates.tracks(1))?;
    Ok(options.renamed(&game.coordinates.renaming(1, 0)))
}

/// All that play reaches, if a few moves get there. A hazard on the way is the obstacle.
fn reached(
    game: &GameAutomata,
    asked: &Automaton,
    hazards: &[Hazard],
) -> Attempt<Option<Automaton>> {
    let mut all = asked.clone();
    for _ in 0..MOST_STEPS {
        for Hazard { when, obstacle } in hazards {
            let met = when.and(&all)?;
            if !met.is_empty() {
                let position = game.coordinates.describe_least(&met)?;
                return Err(obstacle.clone().with_note(format!("at the position {position}")));
            }
        }
        let options = options_of(game, &all)?;
        if options.is_within(&all)? {
            return Ok(Some(all));
        }
        all = all.or(&options)?;
    }
    Ok(None)
}

/// A closed part of the domain that holds the positions and no hazard.
fn avoiding(
    game: &GameAutomata,
    asked: &Automaton,
    domain: &Automaton,
    hazards: &[Hazard],
) -> Attempt<Automaton> {
    let mut doomed = game.logic().truth(false)?;
    let mut first = None;
    for hazard in hazards {
        let inside = hazard.when.and(domain)?;
        doomed = doomed.or(&inside)?;
        first = first.or((!inside.is_empty()).then_some((inside, &hazard.obstacle)));
    }
    let Some((inside, obstacle)) = first else { return Ok(domain.clone()) };
    for _ in 0..MOST_STEPS {
        if doomed.meets(asked)? {
            break;
        }
        let before = game.edges.and(&game.coordinates.copied(&doomed, 1))?;
        let before = before.onto(&game.coordinates.tracks(0))?.and(domain)?;
        if before.is_within(&doomed)? {
            return Ok(domain.minus(&doomed)?);
        }
        doomed = doomed.or(&before)?;
    }
    reached(game, asked, hazards)?.map_or_else(
        || {
            let note = format!(
                "at the position {}, which play may reach",
                game.coordinates.describe_least(&inside)?
            );
            Err(match obstacle.clone().with_note(note) {
                Obstacle::Fault(error) => Obstacle::Unsupported(error),
                other => other,
            })
        },
        Ok,
    )
}

/// The positions on the shortest cycles of these edges.
fn cycles(game: &GameAutomata, edges: &Automaton) -> Result<Option<Hazard>> {
    let (coordinates, logic) = (&game.coordinates, game.logic());
    let mut pairs = coordinates.field_tracks(0).into_iter().zip(coordinates.field_tracks(1));
    let same = pairs
        .try_fold(logic.truth(true)?, |all, (a, b)| all.and(&logic.equal(&a.into(), &b.into())?))?;
    let onward = edges.renamed(&coordinates.renaming(1, 2)).renamed(&coordinates.renaming(0, 1));
    let mut paths = edges.clone();
    for moves in 1..=MOST_STEPS / 2 {
        let when = paths.and(&same)?.onto(&coordinates.tracks(0))?;
        if !when.is_empty() {
            let moves = crate::text::counted(moves, "move");
            let error = Error::bad_input(format!(
                "the game has a cycle: a position comes back after {moves}"
            ));
            return Ok(Some(Hazard { when, obstacle: Obstacle::Fault(error) }));
        }
        let longer = paths.and(&onward)?.exists(&|track| coordinates.is_in_copy(track, 1))?;
        paths = longer.renamed(&coordinates.renaming(2, 1));
    }
    Ok(None)
}
