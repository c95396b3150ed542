//! What is known of a position's value, and what is wanted.

/// The least value that a position may still have, and which of those just above are ruled out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ValueBounds {
    pub least: u32,
    /// Bit i stands for the value `least + 1 + i`.
    pub ruled_out: u16,
    /// Whether `least` is the value.
    pub exact: bool,
    /// The binary logarithm of the number of positions visited to learn this.
    pub cost: u8,
}

/// A question about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    /// Whether it has this value, which is one that [`ValueBounds`] can always rule out.
    Is(u8),
    /// Its value.
    Value,
}

/// Values from here on are not tested one by one.
const LARGE: u64 = 8;

impl Goal {
    /// The question that tells whether a position has this value.
    ///
    /// To show a large value, each smaller one must be ruled out in turn. It is quicker to list
    /// the position's moves once, and find the value outright.
    #[inline]
    pub fn test(value: u64) -> Self {
        if value < LARGE { Self::Is(value as u8) } else { Self::Value }
    }
}

impl ValueBounds {
    #[inline]
    pub fn packed(self) -> u64 {
        let Self { least, ruled_out, exact, cost } = self;
        u64::from(least)
            | u64::from(ruled_out) << 32
            | u64::from(exact) << 48
            | u64::from(cost) << 56
    }

    #[inline]
    pub fn unpacked(word: u64) -> Self {
        let (ruled_out, exact) = ((word >> 32) as u16, word >> 48 & 1 == 1);
        Self { least: word as u32, ruled_out, exact, cost: (word >> 56) as u8 }
    }

    #[inline]
    pub fn value(self) -> Option<u32> {
        self.exact.then_some(self.least)
    }

    #[inline]
    pub fn rules_out(self, value: u32) -> bool {
        match value.checked_sub(self.least) {
            None => true,
            Some(0) => false,
            Some(above) => {
                self.exact
                    || self.ruled_out.checked_shr(above - 1).is_some_and(|bits| bits & 1 == 1)
            }
        }
    }

    #[inline]
    pub fn settle(self, goal: Goal) -> bool {
        self.exact || matches!(goal, Goal::Is(value) if self.rules_out(value.into()))
    }
}
