//! The pending options of all the frames of a walk, and their parts.

use super::context::Context;
use super::frame::Pending;
use crate::budget::{Budget, Reservation};
use crate::engine::store::narrow;
use crate::error::Result;
use crate::game::{Game, Move, key_of};

/// How far apart two equal parts of a move may be, and still cancel.
const TWIN_REACH: usize = 32;

pub(super) struct Lists<P> {
    pub options: Vec<Pending>,
    pub parts: Vec<P>,
    pub memory: Reservation,
    /// What the parts own on the heap, and the most that they have owned.
    owned: u64,
    allowance: u64,
}

impl<P: Clone + Eq + std::hash::Hash> Lists<P> {
    pub fn new(budget: &Budget) -> Self {
        let memory = budget.empty_reservation();
        Self { options: Vec::new(), parts: Vec::new(), memory, owned: 0, allowance: 0 }
    }

    /// The value of a move, if the table has all its parts. Else the move is added.
    #[inline]
    pub fn add<G: Game<Position = P>>(
        &mut self,
        context: &mut Context<G>,
        from: &P,
        next: &Move<'_, P>,
    ) -> Result<Option<u32>> {
        let (game, first) = (context.game, self.parts.len());
        let mut solved = 0;
        for (part, _) in next.parts().filter(|(_, copies)| copies % 2 == 1) {
            let key = key_of(game, part)?;
            match context.table.value(context.table.hash(&key), &key) {
                Some(value) => solved ^= value,
                None => self.push(context, key.into_owned())?,
            }
        }
        if self.parts.len() > first + 1 {
            self.cancel_and_order(game, first);
        }
        if self.parts.len() == first {
            return Ok(Some(solved));
        }
        context.claim(|| self.memory.grow(&mut self.options, 1))?;
        let (rank, end) = (game.rank(from, next.distinct_parts()), narrow(self.parts.len())?);
        self.options.push(Pending { rank, first: first as u32, end, solved });
        Ok(None)
    }

    #[inline]
    fn push<G: Game<Position = P>>(&mut self, context: &mut Context<G>, part: P) -> Result<()> {
        context.claim(|| self.memory.grow(&mut self.parts, 1))?;
        self.owned += context.game.heap_bytes(&part) as u64;
        if self.owned > self.allowance {
            context.claim(|| self.memory.add(self.owned - self.allowance))?;
            self.allowance = self.owned;
        }
        self.parts.push(part);
        Ok(())
    }

    /// Drops pairs of equal parts from `first` on, and puts the largest of the rest last.
    fn cancel_and_order<G: Game<Position = P>>(&mut self, game: &G, first: usize) {
        self.parts[first..].sort_by_key(|part| game.size(part));
        let mut kept = first;
        for place in first..self.parts.len() {
            // A pair that is missed in a very long sum is only solved, and then adds up to 0.
            let mut near = (first..kept).rev().take(TWIN_REACH);
            if let Some(twin) = near.find(|&other| self.parts[other] == self.parts[place]) {
                self.parts[twin..kept].rotate_left(1);
                kept -= 1;
            } else {
                self.parts.swap(kept, place);
                kept += 1;
            }
        }
        self.cut(game, self.options.len(), kept);
    }

    /// Drops all but this many options and parts.
    #[inline]
    pub fn cut<G: Game<Position = P>>(&mut self, game: &G, options: usize, parts: usize) {
        self.owned -=
            self.parts[parts..].iter().map(|part| game.heap_bytes(part) as u64).sum::<u64>();
        self.options.truncate(options);
        self.parts.truncate(parts);
    }
}
