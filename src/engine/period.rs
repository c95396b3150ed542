//! The period of a sequence of values, and the theorems that prove it goes on for ever.

use std::fmt;

/// A repetition: the value at `n + period` equals the one at `n`, for every `n >= preperiod`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Period {
    /// The first index of the periodic part.
    pub preperiod: usize,
    pub period: usize,
}

impl Period {
    /// The least index whose value the repetition makes equal to that at `index`.
    pub fn fold(self, index: u64) -> usize {
        match index.checked_sub(self.preperiod as u64) {
            Some(past) => self.preperiod + (past % self.period as u64) as usize,
            None => index as usize,
        }
    }

    /// How many of the first `length` values repeat an earlier one: the evidence for the period.
    pub fn repeats(self, length: usize) -> usize {
        length.saturating_sub(self.preperiod + self.period)
    }

    /// Whether `length` values that keep to it are enough for a conjecture: it shows twice in full,
    /// and for the last third of them.
    pub fn is_believed(self, length: usize) -> bool {
        const LEAST_REPEATS: usize = 16;
        // A run of one value that starts late is more likely to be one of ever longer runs.
        let is_late_run = self.period == 1 && self.preperiod > 4 * length.isqrt();
        self.repeats(length) >= self.period.max(length / 3).max(LEAST_REPEATS) && !is_late_run
    }
}

/// A number in a sequence.
pub(crate) trait Term: Copy + Eq + Into<i128> {}

impl<T: Copy + Eq + Into<i128>> Term for T {}

/// The repetition with the least `preperiod + period`, and of those the least period.
///
/// It only describes `values`, and may rest on one repeated term: weigh [`Period::repeats`].
pub(crate) fn least_period<T: Term>(values: &[T]) -> Option<Period> {
    let mut best = repeated_tail(values, 1)?;
    let mut too_long = values.len();
    // Each success is followed by the least improvement, which usually settles the matter.
    let mut bisect = false;
    loop {
        let known = best.repeats(values.len());
        if known + 1 >= too_long {
            return Some(best);
        }
        let window = if bisect { known.midpoint(too_long) } else { known + 1 };
        match repeated_tail(values, window) {
            Some(better) => best = better,
            None => too_long = window,
        }
        bisect = !bisect;
    }
}

/// The least period of the first three quarters of the values, and how many those are, if the rest
/// bear it out and it [is believed](Period::is_believed).
pub(crate) fn conjectured_period<T: Term>(values: &[T]) -> Option<(Period, usize)> {
    let (all, fitted) = (values.len(), values.len() / 4 * 3);
    let found = least_period(&values[..fitted])?;
    let goes_on = values[fitted..] == values[fitted - found.period..all - found.period];
    (goes_on && found.is_believed(all)).then_some((found, fitted))
}

/// The least shift at which the last `window` values occur earlier, and how far back it holds.
///
/// A rolling hash finds the shift in linear time and no memory; a comparison confirms it.
fn repeated_tail<T: Term>(values: &[T], window: usize) -> Option<Period> {
    const BASE: u64 = 0x9e37_79b9_7f4a_7c15;
    let start = values.len().checked_sub(window)?;
    let word = |term: T| term.into() as u64;
    let tail = &values[start..];
    let (wanted, top) = tail.iter().rev().fold((0u64, 1u64), |(hash, power), &term| {
        (hash.wrapping_mul(BASE).wrapping_add(word(term)), power.wrapping_mul(BASE))
    });
    let mut hash = wanted;
    let earlier = (0..start).rev().find(|&at| {
        let change = word(values[at]).wrapping_sub(word(values[at + window]).wrapping_mul(top));
        hash = hash.wrapping_mul(BASE).wrapping_add(change);
        hash == wanted && values[at..at + window] == *tail
    })?;
    let period = start - earlier;
    let last_break = (0..earlier).rfind(|&at| values[at] != values[at + period]);
    Some(Period { preperiod: last_break.map_or(0, |at| at + 1), period })
}

/// A theorem by which finitely many values of a one-heap game prove its period.
///
/// Whoever builds one vouches that the game, in normal play, meets its conditions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PeriodTheorem {
    /// Every move takes at most `take` and leaves at most two heaps, and which moves exist depends
    /// on the size of no heap, before or after, of `regular` or more. For an octal code that is 1.
    GuySmith { take: usize, regular: usize },
    /// From the heap `regular` on, a value is one fixed function of the `width` values before it.
    Window { width: usize, regular: usize },
}

impl PeriodTheorem {
    /// The least period and preperiod of the whole game, if its values from heap 0 prove them.
    pub fn prove<T: Term>(self, values: &[T]) -> Option<Period> {
        let window = match self {
            Self::GuySmith { .. } => values.len() / 2,
            Self::Window { width, .. } => width,
        };
        repeated_tail(values, window.max(1)).filter(|&found| values.len() >= self.needs(found))
    }

    /// How many values from heap 0 must show the repetition.
    pub fn needs(self, Period { preperiod, period }: Period) -> usize {
        match self {
            // Counted from heap 0 the test would pass the three zeros that 0.4 opens with.
            Self::GuySmith { take, regular } => 2 * (preperiod.max(regular).max(1) + period) + take,
            Self::Window { width, regular } => (preperiod + width.max(1)).max(regular) + period,
        }
    }
}

impl fmt::Display for PeriodTheorem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::GuySmith { .. } => "the Guy-Smith periodicity theorem",
            Self::Window { .. } => "the periodicity theorem for finite subtraction games",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn by_trying_all(values: &[u8]) -> Option<Period> {
        (1..values.len())
            .flat_map(|sum| (1..=sum).map(move |period| Period { preperiod: sum - period, period }))
            .find(|p| {
                (p.preperiod..values.len() - p.period).all(|n| values[n] == values[n + p.period])
            })
    }

    /// The game 0.4: take one, and leave two heaps.
    fn take_one_and_split(count: usize) -> Vec<u8> {
        let mut values: Vec<u8> = Vec::new();
        for n in 0..count {
            let is_option =
                |v| (1..n.saturating_sub(1)).any(|a| values[a] ^ values[n - 1 - a] == v);
            values.push((0..).find(|&v| !is_option(v)).unwrap());
        }
        values
    }

    #[test]
    fn the_least_period_is_the_one_that_trying_all_finds() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let mut values: Vec<u8> = (0..random.usize(0..12)).map(|_| random.u8(0..3)).collect();
            let period = random.usize(1..=values.len().max(1));
            for _ in 0..random.usize(0..=3 * values.len()) {
                values.push(values[values.len() - period]);
            }
            assert_eq!(least_period(&values), by_trying_all(&values), "{values:?}");
        }
    }

    #[test]
    fn guy_smith_proves_nothing_until_it_has_enough_values() {
        let (values, theorem) =
            (take_one_and_split(260), PeriodTheorem::GuySmith { take: 1, regular: 1 });
        for count in 0..=values.len() {
            let expected = (count > 2 * (54 + 34)).then_some(Period { preperiod: 54, period: 34 });
            assert_eq!(theorem.prove(&values[..count]), expected, "{count} values");
        }
    }

    #[test]
    fn a_window_proves_a_period_once_it_repeats() {
        // Take 1, 3 or 4.
        let values = [0u8, 1, 0, 1, 2, 3, 2, 0, 1, 0, 1];
        let theorem = PeriodTheorem::Window { width: 4, regular: 4 };
        assert_eq!(theorem.prove(&values[..10]), None);
        assert_eq!(theorem.prove(&values), Some(Period { preperiod: 0, period: 7 }));
    }

    #[test]
    fn a_period_is_believed_only_on_enough_evidence() {
        let believed =
            |values: &[u8]| conjectured_period(values).map(|(p, _)| (p.preperiod, p.period));
        assert_eq!(believed(&take_one_and_split(260)), Some((54, 34)));
        assert_eq!(believed(&take_one_and_split(125)), None);
        let ever_longer_runs: Vec<_> = (1..500u32).map(|n| n.ilog2() as u8).collect();
        assert_eq!(believed(&ever_longer_runs), None);
        let settling: Vec<_> = (0..500).map(|n| n.min(9) as u8).collect();
        assert_eq!(believed(&settling), Some((9, 1)));
    }

    #[test]
    fn folding_keeps_the_preperiod() {
        let period = Period { preperiod: 71, period: 12 };
        assert_eq!([70, 71, 82, 83].map(|n| period.fold(n)), [70, 71, 82, 71]);
    }
}
