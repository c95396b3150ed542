//! How a position's state follows from those of its options. `jit/combine.rs` emits the same.

use super::state::{self, DRAW, ENDLESS, LOSS, State, WIN};
use crate::game::{Game, Play};
use crate::rules::Rules;

/// What is asked of every position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Combiner {
    /// The Sprague-Grundy value.
    Mex,
    /// The outcome.
    Winner,
    /// A loss, or one more than the number of moves that win.
    WinningMoves,
    Remoteness,
    /// The best lead in scored play.
    Lead,
}

impl Combiner {
    pub const COUNT: usize = 5;

    /// Whether it answers for these rules. Only values add up, so the others take no split.
    pub fn suits(self, rules: &Rules) -> bool {
        match (self, rules.play()) {
            (Self::Mex, Play::Normal) => !rules.file().definition().splits_by_turns(),
            _ if rules.splits() => false,
            (Self::Winner | Self::Remoteness, Play::Normal | Play::Misere | Play::Loopy) => true,
            // A key need not have as many winning moves as its position.
            (Self::WinningMoves, Play::Normal | Play::Misere) => rules.is_canonical_proved(),
            (Self::Lead, Play::Scored) => true,
            _ => false,
        }
    }
}

/// The rank of a move to a draw: above every move that loses, and below every move that wins.
pub(crate) const RANK_OF_DRAW: u64 = 1 << 62;

/// What the moves of one position have shown so far.
pub(crate) struct Accumulator {
    pub combiner: Combiner,
    pub is_misere: bool,
    /// For a mex, a bit for each value. Else one word, which is zero until there is a move.
    pub(super) words: Vec<u64>,
}

impl Accumulator {
    pub(super) fn new(combiner: Combiner, play: Play) -> Self {
        Self { combiner, is_misere: play == Play::Misere, words: vec![0] }
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        self.words.truncate(1);
        self.words[0] = 0;
    }

    /// Takes in a move that gains `score` and leaves `option`.
    #[inline(always)]
    pub(super) fn add(&mut self, option: State, score: i64) {
        let word = &mut self.words[0];
        match self.combiner {
            Combiner::Mex if option < 64 => *word |= 1 << option,
            Combiner::Mex => {
                let place = option as usize / 64;
                self.words.resize(self.words.len().max(place + 1), 0);
                self.words[place] |= 1 << (option % 64);
            }
            Combiner::Winner => *word |= 1 << option,
            Combiner::WinningMoves => *word = (*word | 1) + 2 * u64::from(option == LOSS),
            Combiner::Remoteness => {
                let rank = match option {
                    ENDLESS => RANK_OF_DRAW,
                    _ if (option % 2 == 1) != self.is_misere => !option as u64,
                    _ => option as u64,
                };
                *word = rank.max(*word);
            }
            Combiner::Lead => {
                let lead = score.saturating_sub(state::lead(option)).max(i64::MIN + 1);
                *word = lead.abs_diff(i64::MIN).max(*word);
            }
        }
    }

    #[inline]
    pub(super) fn has_moves(&self) -> bool {
        self.words != [0]
    }

    /// For an outcome or a remoteness, whether some move wins.
    #[inline]
    pub(super) fn wins(&self) -> bool {
        match self.combiner {
            Combiner::Winner => self.words[0] & 1 << LOSS != 0,
            _ => self.words[0] > RANK_OF_DRAW,
        }
    }

    /// The position's state, unless it is a lead that is too large, or `final` decides it.
    #[inline]
    pub(super) fn result(&self) -> Option<State> {
        let (word, is_won_at_end) = (self.words[0], self.words[0] == 0 && self.is_misere);
        Some(match self.combiner {
            Combiner::Mex => {
                let full = self.words.iter().take_while(|&&word| word == u64::MAX).count();
                let rest = self.words.get(full).map_or(0, |word| word.trailing_ones());
                64 * full as State + State::from(rest)
            }
            Combiner::Winner if self.wins() || is_won_at_end => WIN,
            Combiner::Winner if word & 1 << DRAW != 0 => DRAW,
            Combiner::Winner => LOSS,
            Combiner::WinningMoves => (word / 2) as State + State::from(word > 1 || is_won_at_end),
            Combiner::Remoteness if word == RANK_OF_DRAW => ENDLESS,
            Combiner::Remoteness => word.min(!word) as State + 1,
            Combiner::Lead => state::of_lead(i64::MIN.wrapping_add_unsigned(word))?,
        })
    }

    /// For a mex, the values that the moves leave.
    pub(super) fn values(&self) -> impl Iterator<Item = usize> {
        self.words.iter().enumerate().flat_map(|(place, &word)| {
            crate::engine::memo::sieve::ones(word).map(move |bit| 64 * place + bit)
        })
    }
}
