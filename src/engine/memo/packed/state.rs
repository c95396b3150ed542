//! What a cell holds: an answer as a number that is not negative, or why there is none yet.

use crate::game::Outcome;

pub(crate) type State = i64;

pub(crate) const WAITING: State = -1;
/// In loopy play the numbers from this one down also say which open position it is.
pub(crate) const ON_PATH: State = -2;

pub(crate) const LOSS: State = Outcome::Loss as State;
pub(crate) const WIN: State = Outcome::Win as State;
pub(crate) const DRAW: State = Outcome::Draw as State;

/// The remoteness of a draw. Any other is stored as one more than it is.
pub(crate) const ENDLESS: State = 0;

/// A lead must be smaller than this, to either side.
pub(crate) const LEAD_LIMIT: i64 = 1 << 62;

pub(crate) fn outcome(state: State) -> Outcome {
    [Outcome::Loss, Outcome::Win, Outcome::Draw][state as usize]
}

pub(crate) fn turns(state: State) -> Option<u64> {
    (state as u64).checked_sub(1)
}

/// The leads 0, -1, 1, -2, ... are stored as 0, 1, 2, 3, ...
#[inline]
pub(crate) fn lead(state: State) -> i64 {
    (state >> 1) ^ -(state & 1)
}

pub(super) fn of_lead(lead: i64) -> Option<State> {
    (1 - LEAD_LIMIT..LEAD_LIMIT).contains(&lead).then_some((lead << 1) ^ (lead >> 63))
}

/// The fewest bytes that hold a state.
#[inline]
pub(super) fn bytes_for(state: State) -> usize {
    let bits = State::BITS + 1 - (state ^ (state >> 63)).leading_zeros();
    bits.div_ceil(8).next_power_of_two() as usize
}

/// The state in the first `width` bytes.
#[inline(always)]
pub(super) fn read(bytes: &[u8], width: usize) -> State {
    fn first<const N: usize>(bytes: &[u8]) -> [u8; N] {
        *bytes.first_chunk().expect("the cell is whole")
    }
    match width {
        1 => i8::from_ne_bytes(first(bytes)).into(),
        2 => i16::from_ne_bytes(first(bytes)).into(),
        4 => i32::from_ne_bytes(first(bytes)).into(),
        _ => i64::from_ne_bytes(first(bytes)),
    }
}

/// Writes a state that fits in `width` bytes.
#[inline(always)]
pub(super) fn write(bytes: &mut [u8], width: usize, state: State) {
    match width {
        1 => bytes[0] = state as u8,
        2 => bytes[..2].copy_from_slice(&(state as i16).to_ne_bytes()),
        4 => bytes[..4].copy_from_slice(&(state as i32).to_ne_bytes()),
        _ => bytes[..8].copy_from_slice(&state.to_ne_bytes()),
    }
}
