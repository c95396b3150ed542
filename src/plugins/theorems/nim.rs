//! Nim and the Bash game, in normal and misère play.
//!
//! A heap of the Bash game plays like the Nim heap of its remainder, in misère sums too: a move
//! that raises the remainder can be undone at once. Nim is that game with no cap.

use itertools::Itertools;

use super::Theorem;
use super::answers::{heaps, heaps_query, row, row_query, to_heaps, to_row};
use super::boxes::fill;
use crate::budget::Budget;
use crate::error::Result;
use crate::game::{Nimber, Outcome, Play, Region, ValueBox};
use crate::plugins::{About, Dice, FastPath, FoundMoves, Instance, Query};

pub(super) static NIM: Theorem = Theorem {
    about: About::new("nim", "Nim, normal or misère", "value, moves, misère sums", "O(1) a heap"),
    plays: &[Play::Normal, Play::Misere],
    fast_path: |play, _| Some(Box::new(Heap { cap: NO_CAP, play })),
    instance: |dice, size| some_heaps("nim", dice, size),
};

pub(super) static BASH: Theorem = Theorem {
    about: About::new(
        "bash",
        "taking 1 to m stones, normal or misère",
        "value, moves, misère sums",
        "O(1) a heap",
    ),
    plays: &[Play::Normal, Play::Misere],
    fast_path: |play, likeness| {
        let cap = likeness.param("m")?.as_int()?.max(0) as u64;
        Some(Box::new(Heap { cap, play }))
    },
    instance: |dice, size| {
        let cap = dice.roll(0..=i64::from(size / 2 + 2));
        some_heaps("bash", dice, size).with_param("m", cap)
    },
};

pub(super) static MISERE_NIM: Theorem = Theorem {
    about: About::new(
        "misere-nim",
        "Nim on a multiset of heaps, misère or normal",
        "outcome, value, moves, misère sums",
        "O(heaps)",
    ),
    plays: &[Play::Misere, Play::Normal],
    fast_path: |play, _| Some(Box::new(Multiset { play })),
    instance: |dice, size| {
        let two = dice.flip();
        let mut heaps = |most| {
            let heaps = dice.list(0..=most, 0..=i64::from(size / 2 + 1));
            row_query(heaps.into_iter().sorted().collect())
        };
        let instance = Instance::new("misere-nim", heaps(3));
        if two { instance.and(heaps(1)) } else { instance }
    },
};

const NO_CAP: u64 = i64::MAX as u64;

fn some_heaps(game: &str, dice: &mut Dice, size: u32) -> Instance {
    let misere = dice.flip();
    let others = if misere { dice.list(0..=2, 0..=i64::from(size)) } else { Vec::new() };
    let first = Instance::new(game, heaps_query([dice.roll(0..=i64::from(2 * size))]));
    others.into_iter().fold(first.with_misere(misere), |all, heap| all.and(heaps_query([heap])))
}

/// What Bouton's rule needs to know of some Nim heaps.
#[derive(Clone, Copy)]
struct NimSummary {
    xor: u64,
    /// How many are larger than 1.
    large: usize,
}

impl NimSummary {
    fn of(heaps: impl IntoIterator<Item = u64>) -> Self {
        heaps.into_iter().fold(Self { xor: 0, large: 0 }, |sum, heap| Self {
            xor: sum.xor ^ heap,
            large: sum.large + usize::from(heap > 1),
        })
    }

    fn misere_outcome(self) -> Outcome {
        Outcome::losing_if(self.xor == u64::from(self.large == 0))
    }

    /// The size that one of the heaps must get, for the sum to be lost in misère play.
    fn misere_goal(self, heap: u64) -> u64 {
        self.xor ^ heap ^ u64::from(self.large == usize::from(heap > 1))
    }
}

/// One heap, from which a move takes up to `cap`.
struct Heap {
    cap: u64,
    play: Play,
}

impl Heap {
    fn remainder(&self, heap: u64) -> u64 {
        heap % (self.cap + 1)
    }

    fn moves(&self, heap: u64, goal: u64, most: usize) -> FoundMoves {
        let take = (goal <= self.cap).then(|| self.remainder(heap + (self.cap + 1 - goal)));
        let take = take.filter(|take| (1..=heap).contains(take));
        FoundMoves::listing(take, most, |take| to_heaps([heap - take], format!("take {take}")))
    }

    fn sum(&self, parts: &[Query]) -> Option<(Vec<u64>, NimSummary)> {
        let all: Vec<u64> =
            parts.iter().map(|part| Some(heaps::<1>(part)?[0])).collect::<Option<_>>()?;
        let sum = NimSummary::of(all.iter().map(|&heap| self.remainder(heap)));
        Some((all, sum))
    }
}

impl FastPath for Heap {
    fn value(&mut self, query: &Query, _: &Budget) -> Result<Option<Nimber>> {
        Ok(heaps(query).map(|[heap]| Nimber(self.remainder(heap))))
    }

    fn outcome(&mut self, query: &Query, _: &Budget) -> Result<Option<Outcome>> {
        let losing = u64::from(self.play == Play::Misere);
        Ok(heaps(query).map(|[heap]| Outcome::losing_if(self.remainder(heap) == losing)))
    }

    fn moves_to(
        &mut self,
        query: &Query,
        target: Nimber,
        most: usize,
        _: &Budget,
    ) -> Result<Option<FoundMoves>> {
        let goal = if self.play == Play::Misere { 1 } else { target.0 };
        Ok(heaps(query).map(|[heap]| self.moves(heap, goal, most)))
    }

    fn misere_sum(&mut self, parts: &[Query], _: &Budget) -> Result<Option<Outcome>> {
        Ok(self.sum(parts).map(|(_, sum)| sum.misere_outcome()))
    }

    fn misere_moves(
        &mut self,
        parts: &[Query],
        most: usize,
        _: &Budget,
    ) -> Result<Option<Vec<FoundMoves>>> {
        Ok(self.sum(parts).map(|(all, sum)| {
            let moves = |heap| self.moves(heap, sum.misere_goal(self.remainder(heap)), most);
            all.into_iter().map(moves).collect()
        }))
    }

    fn fill(&mut self, region: &Region, budget: &Budget) -> Result<Option<ValueBox>> {
        fill(region, self.cap, budget, |[heap]| self.remainder(heap))
    }
}

/// All the heaps in one position.
struct Multiset {
    play: Play,
}

impl Multiset {
    fn moves(heaps: &[u64], goal: impl Fn(u64) -> u64, most: usize) -> FoundMoves {
        FoundMoves::listing(heaps.iter().positions(|&heap| goal(heap) < heap), most, |index| {
            let (heap, goal) = (heaps[index], goal(heaps[index]));
            to_row(heaps, format!("take {} from a heap of {heap}", heap - goal), |heaps| {
                heaps[index] = goal;
                heaps.sort_unstable();
            })
        })
    }

    fn sum(parts: &[Query]) -> Option<(Vec<Vec<u64>>, NimSummary)> {
        let rows: Vec<_> = parts.iter().map(row).collect::<Option<_>>()?;
        let sum = NimSummary::of(rows.iter().flatten().copied());
        Some((rows, sum))
    }
}

impl FastPath for Multiset {
    fn value(&mut self, query: &Query, _: &Budget) -> Result<Option<Nimber>> {
        Ok(row(query).map(|heaps| Nimber(NimSummary::of(heaps).xor)))
    }

    fn outcome(&mut self, query: &Query, _: &Budget) -> Result<Option<Outcome>> {
        Ok(row(query).map(NimSummary::of).map(|sum| match self.play {
            Play::Misere => sum.misere_outcome(),
            _ => Nimber(sum.xor).outcome(),
        }))
    }

    fn moves_to(
        &mut self,
        query: &Query,
        target: Nimber,
        most: usize,
        _: &Budget,
    ) -> Result<Option<FoundMoves>> {
        Ok(row(query).map(|heaps| {
            let sum = NimSummary::of(heaps.iter().copied());
            let goal = |heap| match self.play {
                Play::Misere => sum.misere_goal(heap),
                _ => heap ^ sum.xor ^ target.0,
            };
            Self::moves(&heaps, goal, most)
        }))
    }

    fn misere_sum(&mut self, parts: &[Query], _: &Budget) -> Result<Option<Outcome>> {
        Ok(Self::sum(parts).map(|(_, sum)| sum.misere_outcome()))
    }

    fn misere_moves(
        &mut self,
        parts: &[Query],
        most: usize,
        _: &Budget,
    ) -> Result<Option<Vec<FoundMoves>>> {
        Ok(Self::sum(parts).map(|(rows, sum)| {
            rows.iter()
                .map(|heaps| Self::moves(heaps, |heap| sum.misere_goal(heap), most))
                .collect()
        }))
    }
}
