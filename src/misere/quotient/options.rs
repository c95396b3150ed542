//! The options of every heap in one monoid, and the least position whose mark is wrong.

use super::monoid::{HeapList, Monoid, MoveRun};
use super::sets::{SetList, least_in, least_outside};
use super::verifier::Verifier;
use crate::budget::Budget;
use crate::error::Result;

/// The elements of each heap's options.
pub(super) struct HeapOptions {
    sets: SetList,
    /// The heaps that have moves, but not all the options of an earlier heap of their element.
    minimal: Vec<u32>,
}

impl HeapOptions {
    pub fn new(monoid: &Monoid, moves: &[Vec<MoveRun>], budget: &Budget) -> Result<Self> {
        let mut sets = SetList::new(moves.len(), monoid.order(), budget)?;
        let (mut minimal, mut by_element) = (Vec::new(), vec![Vec::new(); monoid.order()]);
        for (heap, moves) in moves.iter().enumerate() {
            monoid.options(moves, sets.get_mut(heap), budget)?;
            let (own, alike) = (sets.get(heap), &mut by_element[usize::from(monoid.heaps[heap])]);
            budget.spend(20 + 2 * alike.len() as u64)?;
            let has_more = |&other: &usize| least_outside(sets.get(other), own).is_some();
            if least_in(own).is_some() && alike.iter().all(has_more) {
                alike.push(heap);
                minimal.push(heap as u32);
            }
        }
        Ok(Self { sets, minimal })
    }

    pub fn verifier(
        &self,
        monoid: &Monoid,
        losing: &[bool],
        won: &[bool],
        budget: &Budget,
    ) -> Result<Verifier> {
        let mut verifier = Verifier::new(monoid, losing, won, budget)?;
        for &heap in &self.minimal {
            let wins = verifier.wins(self.sets.get(heap as usize))?;
            verifier.add(monoid, heap, monoid.heaps[heap as usize], &wins)?;
        }
        Ok(verifier)
    }

    /// The least position that is marked as lost and has a move to such a one, or is marked as won
    /// and has none. All before it are right, so its own mark is wrong.
    pub fn least_failure(
        &self,
        monoid: &Monoid,
        losing: &[bool],
        won: &[bool],
        budget: &Budget,
    ) -> Result<Option<HeapList>> {
        let verifier = self.verifier(monoid, losing, won, budget)?;
        let mut least: Option<HeapList> = None;
        for (heap, &element) in (0..).zip(&monoid.heaps) {
            if least.as_ref().is_some_and(|least| least[0] < heap) {
                break;
            }
            let wins = verifier.wins(self.sets.get(heap as usize))?;
            if let Some(context) = verifier.least_clash(element, &wins) {
                let mut position = monoid.least_position(context);
                position.insert(position.partition_point(|&larger| larger > heap), heap);
                least = least.into_iter().chain([position]).min();
            }
        }
        Ok(verifier.least_stuck(monoid, least.as_ref())?.or(least))
    }
}
