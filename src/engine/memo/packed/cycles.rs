//! Loopy play: the positions that the walk cannot solve, since they lead back to its own path.
//!
//! Only the moves between those are kept. When the walk is over, wins and losses spread back along
//! them (retrograde analysis), and what is left is drawn.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::combine::Combiner;
use super::known::ValueStore;
use super::state::{DRAW, ENDLESS, ON_PATH, State, WAITING};
use crate::budget::{Budget, Reservation};
use crate::engine::store::narrow;
use crate::error::Result;
use crate::lang::Word;

const NO_MOVE: u32 = u32::MAX;

pub(super) struct OpenPositions {
    nodes: Vec<OpenNode>,
    /// Their keys, one after another.
    keys: Vec<Word>,
    /// For each move, the node that makes it, and the move before it that leads to the same node.
    moves: Vec<(u32, u32)>,
    /// Nodes with a bound on their state. The least bound is exact.
    bounds: Vec<Reverse<(State, u32)>>,
    memory: Reservation,
}

struct OpenNode {
    /// The accumulator's word.
    shown: u64,
    /// How many of its moves lack an answer.
    open: u32,
    /// The latest move that leads here.
    entered_by: u32,
    is_settled: bool,
}

fn number_of(state: State) -> usize {
    (ON_PATH - state) as usize
}

impl OpenPositions {
    pub fn new(budget: &Budget) -> Self {
        let memory = budget.empty_reservation();
        Self { nodes: Vec::new(), keys: Vec::new(), moves: Vec::new(), bounds: Vec::new(), memory }
    }

    /// Numbers a position that joins the path, and gives the state that says so.
    pub fn enter(&mut self, key: &[Word]) -> Result<State> {
        let number = narrow(self.nodes.len())?;
        self.memory.grow(&mut self.nodes, 1)?;
        self.memory.grow(&mut self.keys, key.len())?;
        self.nodes.push(OpenNode { shown: 0, open: 0, entered_by: NO_MOVE, is_settled: false });
        self.keys.extend_from_slice(key);
        Ok(ON_PATH - State::from(number))
    }

    /// Hears that the walk has solved the position that had this state, after all.
    pub fn release(&mut self, state: State, width: usize) {
        let is_last = state <= ON_PATH && number_of(state) + 1 == self.nodes.len();
        if self.nodes.pop_if(|node| is_last && node.entered_by == NO_MOVE).is_some() {
            self.keys.truncate(self.keys.len() - width);
        }
    }

    /// Keeps the position in hand, which has this state. Its moves from `start` on are pending.
    pub fn leave_open(&mut self, state: State, known: &ValueStore, start: usize) -> Result<()> {
        let from = number_of(state);
        self.nodes[from].shown = known.accumulator.words[0];
        for key in known.pending_keys(start) {
            let (to, number) = (number_of(known.state(key)), narrow(self.moves.len())?);
            self.memory.grow(&mut self.moves, 1)?;
            let earlier = std::mem::replace(&mut self.nodes[to].entered_by, number);
            self.moves.push((from as u32, earlier));
            self.nodes[from].open += 1;
        }
        Ok(())
    }

    /// Solves them all. The walk must be over, so that no move leads to a position that waits.
    pub fn settle(&mut self, known: &mut ValueStore) -> Result<()> {
        let Self { nodes, keys, moves, memory, .. } = self;
        let width = known.width;
        let key = |number: u32| &keys[number as usize * width..][..width];
        let bound = |node: &OpenNode, known: &mut ValueStore| {
            known.accumulator.words[0] = node.shown;
            known.accumulator.result().filter(|_| node.open == 0 || known.accumulator.wins())
        };
        memory.grow(&mut self.bounds, nodes.len())?;
        let mut bounds = BinaryHeap::from(std::mem::take(&mut self.bounds));
        for (number, node) in (0..).zip(nodes.iter()) {
            let state =
                if node.open == 0 { Some(known.state(key(number))) } else { bound(node, known) };
            bounds.extend(state.map(|state| Reverse((state, number))));
        }
        while let Some(Reverse((state, number))) = bounds.pop() {
            known.budget.check()?;
            let node = &mut nodes[number as usize];
            if std::mem::replace(&mut node.is_settled, true) {
                continue;
            }
            known.solved += u64::from(known.state(key(number)) < 0);
            known.set(key(number), state)?;
            let mut latest = node.entered_by;
            while let Some(&(from, earlier)) = moves.get(latest as usize) {
                let node = &mut nodes[from as usize];
                known.accumulator.words[0] = node.shown;
                known.accumulator.add(state, 0);
                let shown = known.accumulator.words[0];
                let is_better = std::mem::replace(&mut node.shown, shown) != shown;
                node.open -= 1;
                if !node.is_settled && (is_better || node.open == 0) {
                    bounds.extend(bound(node, known).map(|state| Reverse((state, from))));
                }
                latest = earlier;
            }
        }
        self.bounds = bounds.into_vec();
        let is_outcome = known.accumulator.combiner == Combiner::Winner;
        self.give_the_rest(if is_outcome { DRAW } else { ENDLESS }, known)
    }

    /// After an error, lets all that is open wait again.
    pub fn abandon(&mut self, known: &mut ValueStore) -> Result<()> {
        self.give_the_rest(WAITING, known)
    }

    fn give_the_rest(&mut self, state: State, known: &mut ValueStore) -> Result<()> {
        for key in self.keys.chunks(known.width) {
            if known.state(key) <= ON_PATH {
                known.solved += u64::from(state >= 0);
                known.set(key, state)?;
            }
        }
        self.nodes.clear();
        self.keys.clear();
        self.moves.clear();
        Ok(())
    }
}
