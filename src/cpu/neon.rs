//! The 128-bit vectors of 64-bit ARM.
//!
//! SAFETY, for every `unsafe` block here: the types leave this module only as the vectors of a kernel that `Isa::run`
//! has started, on a CPU that has these instructions. Loads and stores are unaligned, on slices cut to the length.
#![allow(clippy::undocumented_unsafe_blocks)]

use super::bits::{Bits, Lanes, Register, Stored, bit_operators, register_shifts};
use super::dot_neon::QuadInts;
use super::pack::Pack;
use super::{Kernel, Vectors};
use std::arch::aarch64::*;

struct Neon;

impl Vectors for Neon {
    type Words4 = Pack<Quad, 2>;
    type Words16 = Pack<Quad, 8>;
    type Words64 = Pack<Quad, 32>;
    type Narrow = Pack<Quad, 2>;
    type Batch = Pack<Quad, 2>;
    type Ints = QuadInts;
    type Floats = super::floats::Plain;
}

#[inline(never)]
#[target_feature(enable = "neon")]
pub(super) fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Neon>()
}

/// A quadword register.
#[derive(Clone, Copy)]
struct Quad(uint64x2_t);

impl Quad {
    #[inline(always)]
    fn bytes(self) -> uint8x16_t {
        unsafe { vreinterpretq_u8_u64(self.0) }
    }

    /// NEON has no minimum or maximum of 64-bit lanes.
    #[inline(always)]
    fn halves(self) -> uint32x4_t {
        unsafe { vreinterpretq_u32_u64(self.0) }
    }
}

bit_operators!(
    [] Quad,
    |a, b| Self(unsafe { vandq_u64(a.0, b.0) }),
    Self(unsafe { vorrq_u64(a.0, b.0) }),
    Self(unsafe { veorq_u64(a.0, b.0) })
);

impl Stored for Quad {
    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        unsafe { vst1q_u64(words[..2].as_mut_ptr(), self.0) }
    }

    #[inline(always)]
    fn count(self) -> u32 {
        self.popcounts().sum() as u32
    }
}

impl Bits for Quad {
    #[inline(always)]
    fn load(words: &[u64]) -> Self {
        Self(unsafe { vld1q_u64(words[..2].as_ptr()) })
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        Self(unsafe { vbicq_u64(self.0, other.0) })
    }

    #[inline(always)]
    fn shl(self, by: u32) -> Self {
        Self(unsafe { vshlq_u64(self.0, vdupq_n_s64(by.into())) })
    }

    #[inline(always)]
    fn shr(self, by: u32) -> Self {
        // A shift by a variable goes right when the count is negative.
        Self(unsafe { vshlq_u64(self.0, vdupq_n_s64(-i64::from(by))) })
    }

    register_shifts!();

    #[inline(always)]
    fn is_empty(self) -> bool {
        unsafe { vgetq_lane_u64::<0>(vreinterpretq_u64_u32(vpmaxq_u32(self.halves(), self.halves()))) == 0 }
    }
}

impl Lanes for Quad {
    const COUNT: usize = 2;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self(unsafe { vdupq_n_u64(word) })
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(unsafe { vaddq_u64(self.0, other.0) })
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(unsafe { vsubq_u64(self.0, other.0) })
    }

    #[inline(always)]
    fn mul(self, factor: u32) -> Self {
        Self(unsafe { vmull_n_u32(vmovn_u64(self.0), factor) })
    }

    #[inline(always)]
    fn lane_max(self, other: Self) -> Self {
        Self(unsafe { vreinterpretq_u64_u32(vmaxq_u32(self.halves(), other.halves())) })
    }

    #[inline(always)]
    fn lane_min(self, other: Self) -> Self {
        Self(unsafe { vreinterpretq_u64_u32(vminq_u32(self.halves(), other.halves())) })
    }

    #[inline(always)]
    fn select(self, set: Self, clear: Self) -> Self {
        Self(unsafe { vbslq_u64(self.eq_zero().0, clear.0, set.0) })
    }

    #[inline(always)]
    fn eq_zero(self) -> Self {
        Self(unsafe { vceqzq_u64(self.0) })
    }

    #[inline(always)]
    fn sum(self) -> u64 {
        unsafe { vaddvq_u64(self.0) }
    }

    #[inline(always)]
    fn popcounts(self) -> Self {
        // Counts the bits of each byte, and adds neighbours until one sum is left in each lane.
        Self(unsafe { vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(vcntq_u8(self.bytes())))) })
    }
}

impl Register for Quad {
    #[inline(always)]
    fn shl_from(self, lower: Self, by: u32) -> Self {
        unsafe {
            Self(vreinterpretq_u64_u8(match by {
                16 => vextq_u8::<14>(lower.bytes(), self.bytes()),
                32 => vextq_u8::<12>(lower.bytes(), self.bytes()),
                _ => vextq_u8::<8>(lower.bytes(), self.bytes()),
            }))
        }
    }

    #[inline(always)]
    fn shr_from(self, higher: Self, by: u32) -> Self {
        unsafe {
            Self(vreinterpretq_u64_u8(match by {
                16 => vextq_u8::<2>(self.bytes(), higher.bytes()),
                32 => vextq_u8::<4>(self.bytes(), higher.bytes()),
                _ => vextq_u8::<8>(self.bytes(), higher.bytes()),
            }))
        }
    }
}
