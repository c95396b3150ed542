//! What the compiler can prove about integers.
//!
//! Each word that the code computes is a linear form in symbols: the fields, the loops' variables
//! and the results of operations that are not linear. A form's bounds come from eliminating its
//! latest symbol with a known inequality, and then the next.

use crate::lang::{Linear, Type};

/// How many inequalities one question may try.
const EFFORT: u32 = 200;

/// The least and the greatest value of something.
#[derive(Clone, Copy, Debug)]
pub(super) struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub const WORD: Self = Self::new(i64::MIN as i128, i64::MAX as i128);
    pub const BOOL: Self = Self::new(0, 1);
    /// Of a length or an offset in the arena.
    pub const HALF_WORD: Self = Self::new(0, u32::MAX as i128);

    pub const fn new(low: i128, high: i128) -> Self {
        Self { low, high }
    }

    /// That of the words of a type.
    pub fn of(ty: &Type) -> Self {
        if *ty == Type::Bool { Self::BOOL } else { Self::WORD }
    }

    pub fn is_within(self, other: Interval) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    /// The least span that covers both.
    pub fn hull(self, other: Interval) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// Its part that a word can hold. In code that cannot be reached that may be nothing.
    pub fn clipped(self) -> Self {
        let clip = |end: i128| end.clamp(Self::WORD.low, Self::WORD.high);
        Self::new(clip(self.low), clip(self.high))
    }
}

#[derive(Default)]
pub(super) struct Inequalities {
    /// By symbol.
    spans: Vec<Interval>,
    /// Forms that are at least zero wherever the code now stands.
    known: Vec<Linear>,
}

impl Inequalities {
    pub fn new_symbol(&mut self, span: Interval) -> Linear {
        self.spans.push(span.clipped());
        Linear::variable(self.spans.len() - 1)
    }

    /// Records that `factor * small + gap <= big`.
    pub fn assume(&mut self, factor: i64, small: &Linear, gap: i64, big: &Linear) {
        let Some(fact) = big.plus(-factor, small).and_then(|form| form.offset(-gap)) else {
            return;
        };
        // What bounds a symbol from the other side then bounds the earlier ones: `1 <= x & y <= x`.
        if let &[(symbol, weight @ (1 | -1))] = fact.terms() {
            let is_opposite = |known: &&Linear| known.terms().last() == Some(&(symbol, -weight));
            let derived = self
                .known
                .iter()
                .rev()
                .filter(is_opposite)
                .filter_map(|known| known.plus(1, &fact));
            let derived: Vec<_> =
                derived.filter(|form| form.as_constant().is_none()).take(2).collect();
            self.known.extend(derived);
        }
        self.known.push(fact);
    }

    /// A mark to give to [`forget`](Self::forget) where the present branch or loop ends.
    pub fn mark(&self) -> usize {
        self.known.len()
    }

    pub fn forget(&mut self, mark: usize) {
        self.known.truncate(mark);
    }

    pub fn span(&self, form: &Linear) -> Interval {
        let high =
            form.times(-1).map_or(i128::MAX >> 1, |minus| -self.least(&minus, &mut { EFFORT }));
        Interval::new(self.least(form, &mut { EFFORT }), high)
    }

    /// Whether `small + gap <= big` is sure.
    pub fn proves(&self, small: &Linear, gap: i64, big: &Linear) -> bool {
        big.plus(-1, small).is_some_and(|form| self.least(&form, &mut { EFFORT }) >= gap.into())
    }

    fn least(&self, form: &Linear, effort: &mut u32) -> i128 {
        let Some(&(symbol, factor)) = form.terms().last() else { return form.constant.into() };
        let end = if factor > 0 { self.spans[symbol].low } else { self.spans[symbol].high };
        let mut least = self.least(&form.without(symbol), effort) + i128::from(factor) * end;
        for fact in self.known.iter().rev() {
            let Some(&(_, weight)) = fact.terms().last().filter(|term| term.0 == symbol) else {
                continue;
            };
            if *effort == 0 || (weight > 0) != (factor > 0) {
                continue;
            }
            *effort -= 1;
            // |weight| * form = rest + |factor| * fact, and the fact is at least zero.
            if let Some(rest) =
                form.times(weight.abs()).and_then(|scaled| scaled.plus(-factor.abs(), fact))
            {
                least = least.max(-(-self.least(&rest, effort)).div_euclid(weight.abs().into()));
            }
        }
        least
    }
}
