//! 256-bit vectors.
//!
//! SAFETY, for every `unsafe` block here: the types leave this module only as the vectors of a kernel that `Isa::run`
//! has started, on a CPU that has these instructions. Loads and stores are unaligned, on slices cut to the length.
#![allow(clippy::undocumented_unsafe_blocks)]

use super::bits::{Bits, Lanes, Register, Stored, bit_operators, register_shifts};
use super::dot_x86::YmmInts;
use super::pack::Pack;
use super::{Kernel, Vectors};
use std::arch::x86_64::*;

struct Avx2;

impl Vectors for Avx2 {
    type Words4 = Ymm<false>;
    type Words16 = Pack<Ymm<false>, 4>;
    type Words64 = Pack<Ymm<false>, 16>;
    type Narrow = Ymm<false>;
    type Batch = Pack<Ymm<false>, 2>;
    type Ints = YmmInts;
    type Floats = super::floats_x86::Ymm;
}

#[target_feature(enable = "avx2,popcnt,bmi1,bmi2,lzcnt")]
pub(super) fn run<K: Kernel>(kernel: K) -> K::Output {
    super::align_stack();
    kernel.run::<Avx2>()
}

/// `POPCOUNT` is set only by the AVX-512 path, which can count the bits of a lane in one instruction.
#[derive(Clone, Copy)]
pub(super) struct Ymm<const POPCOUNT: bool>(__m256i);

bit_operators!(
    [const POPCOUNT: bool] Ymm<POPCOUNT>,
    |a, b| Self(unsafe { _mm256_and_si256(a.0, b.0) }),
    Self(unsafe { _mm256_or_si256(a.0, b.0) }),
    Self(unsafe { _mm256_xor_si256(a.0, b.0) })
);

impl<const POPCOUNT: bool> Stored for Ymm<POPCOUNT> {
    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        unsafe { _mm256_storeu_si256(words[..4].as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn count(self) -> u32 {
        self.popcounts().sum() as u32
    }
}

impl<const POPCOUNT: bool> Bits for Ymm<POPCOUNT> {
    #[inline(always)]
    fn load(words: &[u64]) -> Self {
        Self(unsafe { _mm256_loadu_si256(words[..4].as_ptr().cast()) })
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        Self(unsafe { _mm256_andnot_si256(other.0, self.0) })
    }

    #[inline(always)]
    fn shl(self, by: u32) -> Self {
        Self(unsafe { _mm256_sllv_epi64(self.0, Self::splat(by.into()).0) })
    }

    #[inline(always)]
    fn shr(self, by: u32) -> Self {
        Self(unsafe { _mm256_srlv_epi64(self.0, Self::splat(by.into()).0) })
    }

    register_shifts!();

    #[inline(always)]
    fn is_empty(self) -> bool {
        unsafe { _mm256_testz_si256(self.0, self.0) != 0 }
    }
}

impl<const POPCOUNT: bool> Lanes for Ymm<POPCOUNT> {
    const COUNT: usize = 4;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self(unsafe { _mm256_set1_epi64x(word as i64) })
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(unsafe { _mm256_add_epi64(self.0, other.0) })
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(unsafe { _mm256_sub_epi64(self.0, other.0) })
    }

    #[inline(always)]
    fn mul(self, factor: u32) -> Self {
        Self(unsafe { _mm256_mul_epu32(self.0, Self::splat(factor.into()).0) })
    }

    #[inline(always)]
    fn lane_max(self, other: Self) -> Self {
        Self(unsafe { _mm256_max_epi32(self.0, other.0) })
    }

    #[inline(always)]
    fn lane_min(self, other: Self) -> Self {
        Self(unsafe { _mm256_min_epi32(self.0, other.0) })
    }

    #[inline(always)]
    fn select(self, set: Self, clear: Self) -> Self {
        Self(unsafe { _mm256_blendv_epi8(set.0, clear.0, self.eq_zero().0) })
    }

    #[inline(always)]
    fn eq_zero(self) -> Self {
        Self(unsafe { _mm256_cmpeq_epi64(self.0, _mm256_setzero_si256()) })
    }

    #[inline(always)]
    fn sum(self) -> u64 {
        unsafe {
            let halves = _mm_add_epi64(_mm256_castsi256_si128(self.0), _mm256_extracti128_si256::<1>(self.0));
            _mm_cvtsi128_si64(_mm_add_epi64(halves, _mm_unpackhi_epi64(halves, halves))) as u64
        }
    }

    #[inline(always)]
    fn popcounts(self) -> Self {
        if POPCOUNT {
            return Self(unsafe { _mm256_popcnt_epi64(self.0) });
        }
        // Looks up the count of each half of each byte, and adds up the bytes of each lane.
        let table =
            Self::load(&[0x0302_0201_0201_0100, 0x0403_0302_0302_0201, 0x0302_0201_0201_0100, 0x0403_0302_0302_0201]);
        let nibbles = Self::splat(0x0F0F_0F0F_0F0F_0F0F);
        unsafe {
            let low = _mm256_shuffle_epi8(table.0, (self & nibbles).0);
            let high = _mm256_shuffle_epi8(table.0, (self.shr(4) & nibbles).0);
            Self(_mm256_sad_epu8(_mm256_add_epi8(low, high), _mm256_setzero_si256()))
        }
    }
}

impl<const POPCOUNT: bool> Register for Ymm<POPCOUNT> {
    #[inline(always)]
    fn shl_from(self, lower: Self, by: u32) -> Self {
        unsafe {
            let between = _mm256_permute2x128_si256::<0x21>(lower.0, self.0);
            Self(match by {
                16 => _mm256_alignr_epi8::<14>(self.0, between),
                32 => _mm256_alignr_epi8::<12>(self.0, between),
                _ => _mm256_alignr_epi8::<8>(self.0, between),
            })
        }
    }

    #[inline(always)]
    fn shr_from(self, higher: Self, by: u32) -> Self {
        unsafe {
            let between = _mm256_permute2x128_si256::<0x21>(self.0, higher.0);
            Self(match by {
                16 => _mm256_alignr_epi8::<2>(between, self.0),
                32 => _mm256_alignr_epi8::<4>(between, self.0),
                _ => _mm256_alignr_epi8::<8>(between, self.0),
            })
        }
    }
}
