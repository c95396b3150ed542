//! The automata that look at digits as such.

use itertools::Itertools;

use super::{Automaton, Logic, Track};
use crate::error::Result;

/// Gets a state and one digit of each track, and gives the next state, or `None` to reject.
type ColumnStep<'a> = &'a dyn Fn(i32, &[i32]) -> Option<i32>;

impl Logic {
    /// Runs `step` from state 0, and accepts in the state `goal`. The tracks may be in any order.
    fn by_columns(&self, tracks: &[Track], goal: i32, step: ColumnStep) -> Result<Automaton> {
        let ordered = tracks.iter().copied().sorted().dedup().collect_vec();
        self.automaton(
            &ordered,
            &[0],
            &mut |layer, key, digit, next| {
                next.extend(key.iter().copied().chain([digit as i32]));
                if layer + 1 == ordered.len() {
                    let digit = |track: &Track| next[1 + ordered.partition_point(|t| t < track)];
                    let column = tracks.iter().map(digit).collect_vec();
                    next.clear();
                    next.extend(step(key[0], &column));
                }
            },
            &|key| (key[0] == goal).into(),
        )
    }

    /// The one number with these digits, of which the first is not 0.
    pub fn spelled(&self, track: Track, digits: &[u8]) -> Result<Automaton> {
        self.by_columns(&[track], digits.len() as i32, &|read, column| match column[0] {
            0 if read == 0 => Some(0),
            digit => (i32::from(*digits.get(read as usize)?) == digit).then_some(read + 1),
        })
    }

    /// The numbers that are a lone digit 1.
    pub fn marker(&self, track: Track) -> Result<Automaton> {
        self.by_columns(&[track], 1, &|sum, column| Some(sum + column[0]).filter(|&sum| sum <= 1))
    }

    /// `marker` is at the highest digit of `number` that is not 0.
    pub fn highest(&self, number: Track, marker: Track) -> Result<Automaton> {
        self.by_columns(&[number, marker], 1, &|passed, column| match (passed, column) {
            (0, [0, 0]) => Some(0),
            (0, [(1..), 1]) | (1, [_, 0]) => Some(1),
            _ => None,
        })
    }

    /// `marker` is at the lowest digit of `number` that is not 0.
    pub fn lowest(&self, number: Track, marker: Track) -> Result<Automaton> {
        self.by_columns(&[number, marker], 1, &|passed, column| match (passed, column) {
            (0, [_, 0]) => Some(0),
            (0, [(1..), 1]) | (1, [0, 0]) => Some(1),
            _ => None,
        })
    }

    /// `number` has this digit at `marker`, which is not among its leading zeros.
    pub fn digit_at(&self, number: Track, marker: Track, digit: i32) -> Result<Automaton> {
        const PASSED: i32 = 2;
        self.by_columns(&[number, marker], PASSED, &|state, column| match (state, column) {
            (_, &[own, 0]) => Some(state.max(own.min(1))),
            (..PASSED, &[own, 1]) if own == digit && state + own > 0 => Some(PASSED),
            _ => None,
        })
    }

    /// The third track has `operation` of the digits of the first two. It must keep zeros.
    pub fn digitwise(
        &self,
        tracks: [Track; 3],
        operation: &dyn Fn(i32, i32) -> i32,
    ) -> Result<Automaton> {
        self.by_columns(&tracks, 0, &|_, at| (operation(at[0], at[1]) == at[2]).then_some(0))
    }

    /// `shifted` has the digits of `number`, and then a 0.
    pub fn shift(&self, number: Track, shifted: Track) -> Result<Automaton> {
        self.by_columns(&[number, shifted], 0, &|due, at| (at[0] == due).then_some(at[1]))
    }
}
