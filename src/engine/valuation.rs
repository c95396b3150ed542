//! How a position's value follows from those of its options, for each question about a game
//! without cycles.

use crate::error::Result;
use crate::game::{MexSet, Nimber, Outcome};

/// What the `graph` and `memo` engines compute for each position.
pub(crate) trait Valuation {
    type Value: Copy + PartialEq;

    /// Whether a split has a value. If not, an engine gives up at the first one.
    const SPLITS: bool = false;

    /// Whether the `memo` engine may leave options unsolved once one [`decides`](Self::decides).
    /// Their faults would go unseen, so it suits only a game that is known to have none.
    const HASTY: bool = false;

    /// Whether an option of this value gives its position's value, whatever the others have.
    fn decides(_option: Self::Value) -> bool {
        false
    }

    /// The value of a position, from one value for each of its moves.
    fn position(
        &mut self,
        options: &[Self::Value],
        final_score: impl FnOnce() -> Result<i64>,
    ) -> Result<Self::Value>;

    /// An answer in words, as in "the value 2".
    fn show(value: Self::Value) -> String;

    /// The value of a split, from each part's value and its number of copies.
    fn split(&mut self, _parts: &[(Self::Value, u64)]) -> Result<Self::Value> {
        unreachable!("engines give up at a split unless `SPLITS` is set")
    }

    /// The value of a move that gains `score` and leaves a position of this value.
    fn after(value: Self::Value, _score: i64) -> Self::Value {
        value
    }
}

/// Sprague-Grundy values.
#[derive(Default)]
pub(crate) struct Normal(MexSet);

impl Valuation for Normal {
    type Value = Nimber;
    const SPLITS: bool = true;

    fn position(&mut self, options: &[Nimber], _: impl FnOnce() -> Result<i64>) -> Result<Nimber> {
        Ok(self.0.mex(options))
    }

    fn show(value: Nimber) -> String {
        format!("the value {value}")
    }

    fn split(&mut self, parts: &[(Nimber, u64)]) -> Result<Nimber> {
        Ok(parts.iter().filter(|(_, copies)| copies % 2 == 1).map(|&(value, _)| value).sum())
    }
}

/// Outcomes. If it is `HASTY`, one move to a loss is enough.
#[derive(Clone, Copy)]
pub(crate) struct Winner<const HASTY: bool = false> {
    /// Whether who cannot move wins.
    pub misere: bool,
}

impl<const HASTY: bool> Valuation for Winner<HASTY> {
    type Value = Outcome;
    const HASTY: bool = HASTY;

    fn decides(option: Outcome) -> bool {
        option == Outcome::Loss
    }

    fn position(
        &mut self,
        options: &[Outcome],
        _: impl FnOnce() -> Result<i64>,
    ) -> Result<Outcome> {
        Ok(if options.contains(&Outcome::Loss) || options.is_empty() && self.misere {
            Outcome::Win
        } else if options.contains(&Outcome::Draw) {
            Outcome::Draw
        } else {
            Outcome::Loss
        })
    }

    fn show(outcome: Outcome) -> String {
        format!("the outcome {outcome}")
    }
}

/// Outcomes in misère play.
pub(crate) const MISERE: Winner = Winner { misere: true };

/// The best lead that the player to move can force. No sum of 64-bit scores overflows it.
pub(crate) struct Scored;

impl Valuation for Scored {
    type Value = i128;

    fn position(
        &mut self,
        options: &[i128],
        final_score: impl FnOnce() -> Result<i64>,
    ) -> Result<i128> {
        options.iter().max().map_or_else(|| final_score().map(i128::from), |&best| Ok(best))
    }

    fn show(lead: i128) -> String {
        format!("the lead {lead}")
    }

    fn after(lead: i128, score: i64) -> i128 {
        i128::from(score) - lead
    }
}

/// How many turns a game lasts when the winner hurries and the loser delays.
#[derive(Clone, Copy)]
pub(crate) struct Remoteness {
    pub misere: bool,
}

impl Remoteness {
    /// Whether the player to move loses a game that lasts this many turns.
    pub fn loses(self, turns: u64) -> bool {
        (turns % 2 == 1) == self.misere
    }
}

impl Valuation for Remoteness {
    type Value = u64;

    fn position(&mut self, options: &[u64], _: impl FnOnce() -> Result<i64>) -> Result<u64> {
        let quickest_win = options.iter().filter(|&&turns| self.loses(turns)).min();
        Ok(quickest_win.or(options.iter().max()).map_or(0, |turns| turns + 1))
    }

    fn show(turns: u64) -> String {
        format!("the remoteness {turns}")
    }
}
