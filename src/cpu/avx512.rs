//! 512-bit vectors.
//!
//! SAFETY, for every `unsafe` block here: the types leave this module only as the vectors of a kernel that `Isa::run`
//! has started, on a CPU that has these instructions. Loads and stores are unaligned, on slices cut to the length.
#![allow(clippy::undocumented_unsafe_blocks)]

use super::avx2::Ymm;
use super::bits::{Bits, Lanes, Register, Stored, bit_operators, register_shifts};
use super::dot_x86::ZmmInts;
use super::pack::Pack;
use super::{Kernel, Vectors};
use std::arch::x86_64::*;

struct Avx512;

impl Vectors for Avx512 {
    type Words4 = Ymm<true>;
    type Words16 = Pack<Zmm, 2>;
    type Words64 = Pack<Zmm, 8>;
    type Narrow = Ymm<true>;
    type Batch = Zmm;
    type Ints = ZmmInts;
    type Floats = super::floats_x86::Zmm;
}

#[target_feature(enable = "avx2,popcnt,bmi1,bmi2,lzcnt,avx512f,avx512vl,avx512bw,avx512vpopcntdq")]
pub(super) fn run<K: Kernel>(kernel: K) -> K::Output {
    super::align_stack();
    kernel.run::<Avx512>()
}

#[derive(Clone, Copy)]
struct Zmm(__m512i);

bit_operators!(
    [] Zmm,
    |a, b| Self(unsafe { _mm512_and_si512(a.0, b.0) }),
    Self(unsafe { _mm512_or_si512(a.0, b.0) }),
    Self(unsafe { _mm512_xor_si512(a.0, b.0) })
);

impl Stored for Zmm {
    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        unsafe { _mm512_storeu_si512(words[..8].as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn count(self) -> u32 {
        self.popcounts().sum() as u32
    }
}

impl Bits for Zmm {
    #[inline(always)]
    fn load(words: &[u64]) -> Self {
        Self(unsafe { _mm512_loadu_si512(words[..8].as_ptr().cast()) })
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        Self(unsafe { _mm512_andnot_si512(other.0, self.0) })
    }

    #[inline(always)]
    fn shl(self, by: u32) -> Self {
        Self(unsafe { _mm512_sllv_epi64(self.0, Self::splat(by.into()).0) })
    }

    #[inline(always)]
    fn shr(self, by: u32) -> Self {
        Self(unsafe { _mm512_srlv_epi64(self.0, Self::splat(by.into()).0) })
    }

    register_shifts!();

    #[inline(always)]
    fn is_empty(self) -> bool {
        unsafe { _mm512_test_epi64_mask(self.0, self.0) == 0 }
    }
}

impl Lanes for Zmm {
    const COUNT: usize = 8;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self(unsafe { _mm512_set1_epi64(word as i64) })
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(unsafe { _mm512_add_epi64(self.0, other.0) })
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(unsafe { _mm512_sub_epi64(self.0, other.0) })
    }

    #[inline(always)]
    fn mul(self, factor: u32) -> Self {
        Self(unsafe { _mm512_mul_epu32(self.0, Self::splat(factor.into()).0) })
    }

    #[inline(always)]
    fn lane_max(self, other: Self) -> Self {
        Self(unsafe { _mm512_max_epi32(self.0, other.0) })
    }

    #[inline(always)]
    fn lane_min(self, other: Self) -> Self {
        Self(unsafe { _mm512_min_epi32(self.0, other.0) })
    }

    #[inline(always)]
    fn select(self, set: Self, clear: Self) -> Self {
        Self(unsafe { _mm512_mask_blend_epi64(_mm512_test_epi64_mask(self.0, self.0), clear.0, set.0) })
    }

    #[inline(always)]
    fn eq_zero(self) -> Self {
        self.select(Self::splat(0), Self::splat(u64::MAX))
    }

    #[inline(always)]
    fn sum(self) -> u64 {
        unsafe { _mm512_reduce_add_epi64(self.0) as u64 }
    }

    #[inline(always)]
    fn popcounts(self) -> Self {
        Self(unsafe { _mm512_popcnt_epi64(self.0) })
    }
}

impl Register for Zmm {
    #[inline(always)]
    fn shl_from(self, lower: Self, by: u32) -> Self {
        match by {
            32 => Self(unsafe { _mm512_alignr_epi32::<15>(self.0, lower.0) }),
            64 => Self(unsafe { _mm512_alignr_epi64::<7>(self.0, lower.0) }),
            _ => self.shl(by) | Self(unsafe { _mm512_alignr_epi64::<7>(self.0, lower.0) }).shr(64 - by),
        }
    }

    #[inline(always)]
    fn shr_from(self, higher: Self, by: u32) -> Self {
        match by {
            32 => Self(unsafe { _mm512_alignr_epi32::<1>(higher.0, self.0) }),
            64 => Self(unsafe { _mm512_alignr_epi64::<1>(higher.0, self.0) }),
            _ => self.shr(by) | Self(unsafe { _mm512_alignr_epi64::<1>(higher.0, self.0) }).shl(64 - by),
        }
    }
}
