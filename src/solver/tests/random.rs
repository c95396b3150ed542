//! Random games, each written out as a list of moves.

use proptest::collection::vec;
use proptest::prelude::*;

use crate::error::{Error, Result};
use crate::game::{Flow, Game, Move, Play, Sink};

#[derive(Clone, Debug)]
pub struct Listed {
    pub play: Play,
    /// For each position, what each move leaves and what it scores.
    pub moves: Vec<Vec<(Vec<usize>, i64)>>,
    /// Positions whose list of moves ends in a fault.
    pub faulty: Vec<usize>,
}

impl Listed {
    pub fn new(play: Play, moves: &[&[&[usize]]]) -> Self {
        let unscored = |moves: &&[&[usize]]| moves.iter().map(|to| (to.to_vec(), 0)).collect();
        Self { play, moves: moves.iter().map(unscored).collect(), faulty: Vec::new() }
    }
}

impl Game for Listed {
    type Position = usize;

    fn moves(&self, &from: &usize, sink: &mut impl Sink<usize>) -> Flow {
        for (place, (parts, score)) in self.moves[from].iter().enumerate() {
            let label = || Ok(place.to_string());
            let next = match parts[..] {
                [a, b] if a == b => Move::split(&parts[..1]).with_copies(&[2]),
                _ => Move::split(parts),
            };
            sink.push(next.with_score(*score).with_label(&label))?;
        }
        if self.faulty.contains(&from) {
            return Err(Error::bad_input(format!("a fault at {from}")).into());
        }
        Ok(())
    }

    fn play(&self) -> Play {
        self.play
    }

    fn final_score(&self, &position: &usize) -> Result<i64> {
        Ok(position as i64 % 3 - 1)
    }
}

/// A game of `size` positions, in which a move goes to `target(from, parts, roll)` in each part.
fn games(
    play: Play,
    size: usize,
    most_moves: usize,
    splits: bool,
    target: fn(usize, usize, usize) -> Option<usize>,
) -> impl Strategy<Value = Listed> {
    let parts = prop_oneof![3 => vec(0..720usize, 1), u32::from(splits) => vec(0..720usize, 0..=2)];
    vec(vec((parts, -5..=5i64), 0..=most_moves), size).prop_map(move |rolls| {
        let moves_of = |(from, moves): (usize, Vec<(Vec<usize>, i64)>)| {
            let aim = |(rolls, score): (Vec<usize>, i64)| {
                let parts = rolls.iter().map(|&roll| target(from, rolls.len(), roll));
                Some((parts.collect::<Option<_>>()?, score))
            };
            moves.into_iter().filter_map(aim).collect()
        };
        Listed {
            play,
            moves: rolls.into_iter().enumerate().map(moves_of).collect(),
            faulty: vec![],
        }
    })
}

pub fn acyclic(play: Play, size: usize, splits: bool) -> impl Strategy<Value = Listed> {
    games(play, size, 3, splits, |from, _, roll| roll.checked_rem(from))
}

/// Six positions with cycles. Only the upper three split, into the lower three, so that a sum
/// has finitely many positions.
pub fn loopy(splits: bool) -> impl Strategy<Value = Listed> {
    games(Play::Loopy, 6, 3, splits, |from, parts, roll| match (from < 3, parts) {
        (false, 1) => Some(roll % 6),
        (true, 1) | (false, _) => Some(roll % 3),
        (true, _) => None,
    })
}

/// Twelve positions with any moves at all.
pub fn tangled(splits: bool) -> impl Strategy<Value = Listed> {
    games(Play::Loopy, 12, 3, splits, |_, _, roll| Some(roll % 12))
}

/// Many moves from each position, and now and then a cycle or a fault.
pub fn flawed(play: Play) -> impl Strategy<Value = Listed> {
    let target =
        |from, _, roll: usize| if roll < 4 { Some(roll * 7) } else { roll.checked_rem(from) };
    (games(play, 24, 14, true, target), vec(0..60usize, 0..3))
        .prop_map(|(game, faulty)| Listed { faulty, ..game })
}
