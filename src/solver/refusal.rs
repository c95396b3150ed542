//! Questions that have no answer. Each refusal says what can be asked instead.

use crate::engine::LoopyValue;
use crate::error::Error;
use crate::game::Play;
use crate::misere::Invariant;
use crate::text::message;

fn refuse(message: String, play: Play) -> Error {
    let questions = match play {
        Play::Normal | Play::Loopy => "`sg`, `outcome`, `winning-moves` or `remoteness`",
        Play::Misere => "`outcome`, `winning-moves`, `remoteness`, `misere-sg` or `genus`",
        Play::Scored => "`value` (the best lead), `outcome` or `winning-moves`",
    };
    Error::bad_input(message).with_note(format!("in {play} play, ask for {questions}"))
}

pub(super) fn no_value(play: Play) -> Error {
    refuse(format!("a {play} game has no Sprague-Grundy values"), play)
}

pub(super) fn no_score(play: Play) -> Error {
    refuse(format!("`value` is the lead in a scored game, and this game has {play} play"), play)
}

pub(super) fn no_remoteness() -> Error {
    refuse("a scored game has no remoteness".into(), Play::Scored)
}

pub(super) fn unless_defined(invariant: Invariant, play: Play) -> Result<(), Error> {
    let lack = match (play, invariant) {
        (Play::Normal | Play::Misere, _) | (Play::Scored, Invariant::LongestPlay) => return Ok(()),
        (_, Invariant::LongestPlay) => "longest play",
        _ => "misère values",
    };
    Err(refuse(format!("a {play} game has no {lack}"), play))
}

pub(super) fn infinite(value: &LoopyValue) -> Error {
    Error::bad_input(format!("the value of this position is {value}, which is not a number"))
        .with_note("every position of a loopy game has an outcome: ask for `outcome` or `losing`")
}

pub(super) fn scored_sum() -> Error {
    Error::bad_input(
        "scored games cannot be added: the lead in a sum does not follow from its parts",
    )
    .with_note("ask about one position, or write a game that keeps all the parts in its state")
}

pub(super) fn mixed_sum(other: Play) -> Error {
    Error::bad_input(format!(
        "a {other} game and a misère game cannot be added: they disagree on who wins at the end"
    ))
    .with_note(message!["ask about each alone, or play the whole sum with ", Misere])
}

/// Refuses a move or a part that is named by a place past the last.
pub(super) fn unless_below(place: usize, count: usize, what: &str) -> Result<(), Error> {
    if place < count {
        return Ok(());
    }
    Err(Error::bad_input(format!("there is no {what} {place}: there are {count}, counted from 0")))
}

pub(super) fn partisan_value() -> Error {
    Error::bad_input("where the players have different moves, a sum or a split has no value")
        .with_note("ask for `outcome`, `winning-moves` or `remoteness`")
}

pub(super) fn partisan_sum(how: &str) -> Error {
    Error::bad_input(format!("games with a `turn` cannot be added {how}"))
        .with_note("write a game that keeps all the parts in its state")
}
