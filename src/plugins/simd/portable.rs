//! Plain Rust, for every processor.

use super::{LANES, Vectors, WindowSet};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;

impl Vectors for Portable {
    type Words = [u32; LANES];

    #[inline(always)]
    fn has_lookup(self) -> bool {
        false
    }

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn load(self, words: [u32; LANES]) -> Self::Words {
        words
    }

    #[inline(always)]
    fn store(self, words: Self::Words) -> [u32; LANES] {
        words
    }

    #[inline(always)]
    fn widen(self, numbers: &[u16; LANES], flip: u32) -> Self::Words {
        numbers.map(|number| u32::from(number) ^ flip)
    }

    #[inline(always)]
    fn mark(self, mut marks: Self::Words, numbers: Self::Words, first: u32) -> Self::Words {
        for (marks, number) in marks.iter_mut().zip(numbers) {
            *marks |= if number & !31 == first { 1 << (number & 31) } else { 0 };
        }
        marks
    }

    fn top_bits(self, bytes: &[u8; 64]) -> u64 {
        bytes.iter().rfold(0, |bits, byte| bits << 1 | u64::from(byte >> 7))
    }

    fn members(self, set: &WindowSet, _: usize, bytes: &[u8; 64], bits: &[u8; 64]) -> u64 {
        let member =
            |(&byte, &bit): (&u8, &u8)| set[usize::from(byte)].unbounded_shr(bit.into()) & 1;
        bytes.iter().zip(bits).map(member).rfold(0, |all, member| all << 1 | u64::from(member))
    }
}
