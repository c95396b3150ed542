//! A sequence of numbers, stored no wider than it needs to be.

use std::ops::Range;

/// Unsigned numbers in 1, 2, 4 or 8 bytes each. Pushing one that does not fit widens them all.
#[derive(Clone, Debug)]
pub struct Values(pub(crate) Width);

#[derive(Clone, Debug)]
pub(crate) enum Width {
    U8(Vec<u8>),
    U16(Vec<u16>),
    U32(Vec<u32>),
    U64(Vec<u64>),
}

/// Runs `$body` with `$items` bound to the vector inside a [`Width`], whatever its item type.
macro_rules! with_values {
    ($width:expr, $items:ident => $body:expr) => {
        match $width {
            $crate::game::Width::U8($items) => $body,
            $crate::game::Width::U16($items) => $body,
            $crate::game::Width::U32($items) => $body,
            $crate::game::Width::U64($items) => $body,
        }
    };
}
pub(crate) use with_values;

fn wide(item: impl Into<u64>) -> u64 {
    item.into()
}

/// Appends numbers that are known to fit.
fn append<T: TryFrom<u64> + Default>(items: &mut Vec<T>, more: impl Iterator<Item = u64>) {
    items.extend(more.map(|value| T::try_from(value).unwrap_or_default()));
}

impl Values {
    /// An empty sequence.
    pub fn new() -> Self {
        Self(Width::U8(Vec::new()))
    }

    /// How many numbers there are.
    pub fn len(&self) -> usize {
        with_values!(&self.0, items => items.len())
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The number at `index`, if there is one.
    #[inline]
    pub fn get(&self, index: usize) -> Option<u64> {
        with_values!(&self.0, items => items.get(index).copied().map(wide))
    }

    /// The numbers in order.
    pub fn iter(&self) -> impl Iterator<Item = u64> + '_ {
        (0..self.len()).filter_map(|index| self.get(index))
    }

    /// Appends a number.
    #[inline]
    pub fn push(&mut self, value: u64) {
        self.widen_for(value);
        with_values!(&mut self.0, items => append(items, std::iter::once(value)));
    }

    /// Appends a stretch of another sequence.
    pub(crate) fn extend_from(&mut self, other: &Values, range: Range<usize>) {
        self.widen_for(other.largest(range.clone()));
        with_values!(&other.0, more => {
            let more = &more[range];
            with_values!(&mut self.0, items => append(items, more.iter().copied().map(wide)));
        });
    }

    /// The largest number in a stretch, or 0 if it is empty.
    pub(crate) fn largest(&self, range: Range<usize>) -> u64 {
        with_values!(&self.0, items => items[range].iter().copied().max().map_or(0, wide))
    }

    /// The first number of a stretch, and every `stride`-th after it.
    pub(crate) fn every(&self, stride: usize, range: Range<usize>) -> Values {
        with_values!(&self.0, items => items[range].iter().step_by(stride).copied().collect::<Vec<_>>().into())
    }

    /// A 1 for each number but the zeros.
    pub(crate) fn signs(&self) -> Values {
        with_values!(&self.0, items => items.iter().map(|&item| u8::from(item != 0)).collect::<Vec<_>>().into())
    }

    /// The bytes that one number takes.
    pub(crate) fn item_bytes(&self) -> usize {
        match self.0 {
            Width::U8(_) => 1,
            Width::U16(_) => 2,
            Width::U32(_) => 4,
            Width::U64(_) => 8,
        }
    }

    #[inline]
    fn widen_for(&mut self, value: u64) {
        if value > u64::MAX >> (64 - 8 * self.item_bytes()) {
            self.widen(value);
        }
    }

    #[cold]
    fn widen(&mut self, value: u64) {
        let mut wider = match value {
            0..=0xffff => Width::U16(Vec::new()),
            0x1_0000..=0xffff_ffff => Width::U32(Vec::new()),
            _ => Width::U64(Vec::new()),
        };
        with_values!(&self.0, old => {
            with_values!(&mut wider, items => append(items, old.iter().copied().map(wide)));
        });
        self.0 = wider;
    }
}

impl Default for Values {
    fn default() -> Self {
        Self::new()
    }
}

impl PartialEq for Values {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl FromIterator<u64> for Values {
    fn from_iter<I: IntoIterator<Item = u64>>(numbers: I) -> Self {
        let mut values = Self::new();
        numbers.into_iter().for_each(|number| values.push(number));
        values
    }
}

macro_rules! values_from {
    ($($item:ty => $width:ident),*) => {$(
        impl From<Vec<$item>> for Values {
            fn from(items: Vec<$item>) -> Self {
                Self(Width::$width(items))
            }
        }
    )*};
}
values_from!(u8 => U8, u16 => U16, u32 => U32, u64 => U64);
