//! White and black pawns walk towards each other on one line, and may capture.

use itertools::Itertools;

use super::reference::winner;
use super::{Input, Output, Problem, RECONSTRUCTED};
use crate::error::Result;
use crate::game::Outcome;
use crate::lang::Value;
use crate::plugins::{Dice, Query};

pub(super) static PROBLEM: Problem = Problem {
    name: "pawn-line",
    about: "Who wins when white and black pawns advance on one line",
    source: "XYD3618, a",
    input: "`T`, then T rows of `W`, `B` and `.` with every W left of every B",
    caveat: Some(RECONSTRUCTED),
    switches: &[],
    answer,
    check: || PROBLEM.check_against("graph engine", instance, slow),
};

const WORDS: [&str; 2] = ["W", "B"];

/// After this many waiting moves, more of them change nothing.
const MOST_WAITS: usize = 4;

fn read<'a>(input: &mut Input<'a>) -> Result<&'a str> {
    let board = input.word("a row of W, B and .")?;
    if let Some(place) = board.chars().position(|cell| !matches!(cell, 'W' | 'B' | '.')) {
        return Err(input.fault(format!("cell {} of this row is not W, B or .", place + 1)));
    }
    match board.rfind('W').zip(board.find('B')) {
        Some((white, black)) if white < black => Ok(board),
        Some(_) => Err(input.fault("every W must be left of every B")),
        None => Err(input.fault("a row needs at least one W and one B")),
    }
}

fn answer(input: &mut Input, output: &mut Output) -> Result<()> {
    input.tests(|input| {
        let board = read(input)?;
        let _memory = input.budget().reserve(16 * board.len() as u64)?;
        let cells =
            |colour| board.bytes().positions(move |cell| cell == colour).map(|at| at as i64);
        let wins = mover_wins(cells(b'W').collect(), cells(b'B').rev().map(|at| -at).collect());
        output.verdict(if wins { Outcome::Win } else { Outcome::Loss }, WORDS)
    })
}

/// A side is its pawns from rear to front, each by a coordinate that grows as it advances.
/// So two pawns stand on one cell when their coordinates add up to 0.
fn mover_wins(mut mover: Vec<i64>, mut other: Vec<i64>) -> bool {
    if gap(&mover, &other) > 0 {
        return wins_apart(&mover, &other);
    }
    for waits in 0..MOST_WAITS {
        if let Some(wins) = decide_or_wait(&mut mover, &mut other) {
            return wins == (waits % 2 == 0);
        }
        std::mem::swap(&mut mover, &mut other);
    }
    slack(&mover) > slack(&other)
}

/// With the front pawns touching: whether the mover wins, or `None` after a waiting move.
fn decide_or_wait(mover: &mut [i64], other: &mut [i64]) -> Option<bool> {
    let (front, enemy) = (mover.len() - 1, other.len() - 1);
    if enemy == 0 || other[enemy - 1] + 1 < other[enemy] {
        mover[front] += 1;
        return Some(!wins_apart(&other[..enemy], mover));
    }
    other[enemy - 1] += 1;
    let exchange_wins = wins_apart(&mover[..front], &other[..enemy]);
    other[enemy - 1] -= 1;
    if exchange_wins {
        return Some(true);
    }
    let Some(free) = (0..front).rfind(|&pawn| mover[pawn] + 1 < mover[pawn + 1]) else {
        return Some(false);
    };
    mover[free] += 1;
    None
}

/// With the front pawns apart it is a race: who can put off touching for longer wins.
fn wins_apart(mover: &[i64], other: &[i64]) -> bool {
    if mover.is_empty() {
        return false;
    }
    let moves = |side: &[i64], steps: i64| slack(side) + steps * side.len() as i64;
    let gap = gap(mover, other);
    moves(mover, gap / 2) > moves(other, (gap - 1) / 2)
}

/// The empty cells between the front pawns.
fn gap(one: &[i64], other: &[i64]) -> i64 {
    -one[one.len() - 1] - other[other.len() - 1] - 1
}

/// The steps that pack a side's pawns behind its front pawn.
fn slack(side: &[i64]) -> i64 {
    let front = side[side.len() - 1];
    side.iter().rev().zip(0..).map(|(pawn, behind)| front - behind - pawn).sum()
}

fn instance(dice: &mut Dice, size: u32) -> String {
    let mut rear = |pawn: char| -> String {
        (0..dice.roll(0..=size.div_ceil(2) + 1))
            .map(|_| if dice.flip() { '.' } else { pawn })
            .collect()
    };
    let (white, black) = (rear('W'), rear('B'));
    // Touching pawns are the hard case, so half of the rolls give no gap.
    let gap = dice.roll(0..=size as usize / 2 + 1).saturating_sub(size as usize / 4);
    format!("1\n{white}W{}B{black}", ".".repeat(gap))
}

fn slow(input: &mut Input, output: &mut Output) -> Result<()> {
    input.tests(|input| {
        let start = Query::Start(vec![Value::Text(read(input)?.into())]);
        output.verdict(winner("pawn-line", &[start], input)?, WORDS)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Budget;
    use crate::problems::reference::Reference;

    #[test]
    fn agrees_with_the_graph_engine_on_every_short_board() {
        let budget = Budget::new();
        let mut reference = Reference::bundled("pawn-line", &[], &budget).unwrap();
        // Shorter boards are among these, with empty cells at their ends.
        const CELLS: u32 = 11;
        for (pawns, first_black) in itertools::iproduct!(0u32..1 << CELLS, 1..CELLS) {
            if pawns >> first_black & 1 == 0 || pawns.trailing_zeros() == first_black {
                continue;
            }
            let cell = |at| {
                [['.', 'W'], ['.', 'B']][usize::from(at >= first_black)][(pawns >> at & 1) as usize]
            };
            let board: String = (0..CELLS).map(cell).collect();
            let answer = PROBLEM.answer(&format!("1 {board}"), &[], &budget).unwrap();
            let outcome = reference.outcome(&[Query::Start(vec![Value::Text(board.clone())])]);
            assert_eq!(answer == "W\n", outcome.unwrap() == Outcome::Win, "{board}");
        }
    }
}
