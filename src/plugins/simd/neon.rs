//! NEON, on 64-bit Arm.
#![allow(unsafe_code)]

use std::arch::aarch64::*;
use std::mem::transmute;

use super::{LANES, Vectors, WindowSet};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Neon(());

impl Neon {
    /// The byte order matters to `gather`, which reads eight bytes as one number.
    pub fn detect() -> Option<Self> {
        cfg!(all(target_feature = "neon", target_endian = "little")).then_some(Self(()))
    }

    /// One bit of each byte, of which all bits are equal.
    #[inline(always)]
    fn gather(self, bytes: [uint8x16_t; 4]) -> u64 {
        // SAFETY: `self` proves the feature.
        unsafe {
            let weights = vreinterpretq_u8_u64(vdupq_n_u64(0x8040_2010_0804_0201));
            let [a, b, c, d] = bytes.map(|bytes| vandq_u8(bytes, weights));
            let sums = vpaddq_u8(vpaddq_u8(a, b), vpaddq_u8(c, d));
            vgetq_lane_u64::<0>(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)))
        }
    }
}

impl Vectors for Neon {
    type Words = [uint32x4_t; 4];

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn load(self, words: [u32; LANES]) -> Self::Words {
        // SAFETY: both types are 64 bytes of any value.
        unsafe { transmute(words) }
    }

    #[inline(always)]
    fn store(self, words: Self::Words) -> [u32; LANES] {
        // SAFETY: both types are 64 bytes of any value.
        unsafe { transmute(words) }
    }

    #[inline(always)]
    fn widen(self, numbers: &[u16; LANES], flip: u32) -> Self::Words {
        // SAFETY: `self` proves the feature, and each load covers a quarter of `numbers`.
        std::array::from_fn(|at| unsafe {
            veorq_u32(vmovl_u16(vld1_u16(numbers[4 * at..].as_ptr())), vdupq_n_u32(flip))
        })
    }

    #[inline(always)]
    fn mark(self, marks: Self::Words, numbers: Self::Words, first: u32) -> Self::Words {
        // SAFETY: `self` proves the feature.
        std::array::from_fn(|at| unsafe {
            // A shift reads only the low byte of its count, so larger counts are cut to 32.
            let places = vminq_u32(veorq_u32(numbers[at], vdupq_n_u32(first)), vdupq_n_u32(32));
            vorrq_u32(marks[at], vshlq_u32(vdupq_n_u32(1), vreinterpretq_s32_u32(places)))
        })
    }

    #[inline(always)]
    fn top_bits(self, bytes: &[u8; 64]) -> u64 {
        // SAFETY: `self` proves the feature, and the load covers exactly `bytes`.
        let uint8x16x4_t(a, b, c, d) = unsafe { vld1q_u8_x4(bytes.as_ptr()) };
        self.gather([a, b, c, d])
    }

    #[inline(always)]
    fn members(self, set: &WindowSet, _: usize, bytes: &[u8; 64], bits: &[u8; 64]) -> u64 {
        // SAFETY: `self` proves the feature, and each load stays inside its array.
        self.gather(std::array::from_fn(|at| unsafe {
            let (index, places) =
                (vld1q_u8(bytes[16 * at..].as_ptr()), vld1q_u8(bits[16 * at..].as_ptr()));
            // A look-up past a table's end gives 0, or with `vqtbx` what was there.
            let lower = vqtbl4q_u8(vld1q_u8_x4(set.as_ptr()), index);
            let byte =
                vqtbx4q_u8(lower, vld1q_u8_x4(set[64..].as_ptr()), vsubq_u8(index, vdupq_n_u8(64)));
            let powers = vcombine_u8(vcreate_u8(0x8040_2010_0804_0201), vdup_n_u8(0));
            vtstq_u8(byte, vqtbl1q_u8(powers, places))
        }))
    }
}
