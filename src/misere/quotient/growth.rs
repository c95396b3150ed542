//! The misère quotient of some heaps, grown one heap at a time (Plambeck and Siegel, 2008).

use super::layers::Layers;
use super::monoid::{Element, IDENTITY, Monoid, MoveRun};
use super::options::HeapOptions;
use super::sets::{least_in, words_for};
use super::verifier::Verifier;
use crate::budget::{Budget, Reservation};
use crate::error::Result;

/// Whether a heap was taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub(crate) enum Growth {
    Finite,
    /// One heap seems to need infinitely many elements.
    SeemsInfinite,
    /// One heap after another needs more.
    Unending,
}

/// The quotient of the heaps so far. It is verified at all times: a heap that fails leaves no trace.
pub(crate) struct PartialQuotient {
    monoid: Monoid,
    losing: Vec<bool>,
    moves: Vec<Vec<MoveRun>>,
    verifier: Option<Verifier>,
    budget: Budget,
    memory: Reservation,
}

impl PartialQuotient {
    pub fn new(budget: &Budget) -> Self {
        Self {
            monoid: Monoid::trivial(budget),
            losing: vec![false],
            moves: Vec::new(),
            verifier: None,
            budget: budget.clone(),
            memory: budget.empty_reservation(),
        }
    }

    pub fn monoid(&self) -> &Monoid {
        &self.monoid
    }

    /// The element of a heap, where `None` stands for a position with no move.
    pub fn element(&self, heap: Option<u32>) -> Element {
        heap.map_or(IDENTITY, |heap| self.monoid.heaps[heap as usize])
    }

    pub fn is_losing(&self, element: Element) -> bool {
        self.losing[usize::from(element)]
    }

    /// Takes the next heap, whose moves leave only earlier ones.
    pub fn add(&mut self, moves: Vec<MoveRun>) -> Result<Growth> {
        self.memory.grow(&mut self.moves, 1)?;
        self.monoid.memory.grow(&mut self.monoid.heaps, 1)?;
        self.memory.add(size_of_val(&moves[..]) as u64)?;
        self.budget.spend(50 * moves.len() as u64)?;
        if let Some(element) = self.reused(&moves)? {
            self.monoid.heaps.push(element);
        } else {
            let Some((monoid, losing)) =
                Layers::new(&self.monoid, &self.losing, &self.moves, &self.budget)?
                    .quotient(&moves)?
            else {
                return Ok(Growth::SeemsInfinite);
            };
            (self.monoid, self.losing, self.verifier) = (monoid, losing, None);
        }
        self.moves.push(moves);
        Ok(Growth::Finite)
    }

    /// A finer monoid, and the misère value of each of its elements, unless it seems infinite.
    pub(super) fn misere_values(&self) -> Result<Option<(Monoid, Vec<u32>)>> {
        Layers::new(&self.monoid, &self.losing, &self.moves, &self.budget)?.misere_values()
    }

    /// The element of the next heap, if the quotient has it.
    fn reused(&mut self, moves: &[MoveRun]) -> Result<Option<Element>> {
        let (monoid, budget) = (&self.monoid, &self.budget);
        let mut options = vec![0; words_for(monoid.order())];
        monoid.options(moves, &mut options, budget)?;
        if least_in(&options).is_none() {
            return Ok(Some(IDENTITY));
        }
        if self.verifier.is_none() {
            let won = vec![false; monoid.order()];
            let heaps = HeapOptions::new(monoid, &self.moves, budget)?;
            self.verifier = Some(heaps.verifier(monoid, &self.losing, &won, budget)?);
        }
        let verifier = self.verifier.as_mut().expect("it was just made");
        let wins = verifier.wins(&options)?;
        verifier.admit(monoid, self.moves.len() as u32, &wins)
    }
}
