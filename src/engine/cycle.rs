//! The error for a cycle, which every engine words alike.

use itertools::Itertools;

use crate::error::Error;
use crate::game::Game;

/// How many positions are shown at each end of a long cycle.
const SHOWN: usize = 5;

/// `cycle` lists each position once: the last one has a move to the first.
pub(crate) fn cycle_error<G: Game>(game: &G, cycle: &[&G::Position]) -> Error {
    let show = |stretch: &[&G::Position]| stretch.iter().map(|p| game.describe(p)).join(" -> ");
    let path = match cycle.len().checked_sub(2 * SHOWN) {
        Some(hidden @ 2..) => {
            let (head, tail) = (show(&cycle[..SHOWN]), show(&cycle[SHOWN + hidden..]));
            format!("{head} -> ({hidden} more) -> {tail}")
        }
        _ => show(cycle),
    };
    let stays =
        "a move must change the position: look for a range from 0, or a rule that needs an `if`";
    Error::bad_input(format!("the moves make a cycle: {path} -> {}", show(&cycle[..1])))
        .with_notes((cycle.len() == 1).then(|| stays.to_owned()))
        .with_note("if play may go on for ever, say so with `play: Loopy`")
}
