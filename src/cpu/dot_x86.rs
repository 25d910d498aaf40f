//! [`Ints`] and [`Shorts`] in the registers of AVX2 and AVX-512.
//!
//! SAFETY, for every `unsafe` block here: the types leave `cpu` only as the vectors of a kernel that `Isa::run` has
//! started, on a CPU that has these instructions. Any bits are valid on both sides of each `transmute`, which stands
//! in for the load and store intrinsics because those check their pointers in debug builds.
#![allow(clippy::undocumented_unsafe_blocks)]

use super::dot::{HalfLine, Ints, LANES, Line, Shorts};
use std::arch::x86_64::*;
use std::mem::transmute;

#[derive(Clone, Copy)]
pub(super) struct YmmShorts(__m256i);

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct YmmInts(__m256i, __m256i);

#[derive(Clone, Copy)]
pub(super) struct ZmmInts(__m512i);

impl Shorts for YmmShorts {
    #[inline(always)]
    fn load(lanes: &[i16; LANES]) -> Self {
        unsafe { transmute::<[i16; LANES], Self>(*lanes) }
    }

    #[inline(always)]
    fn store(self, lanes: &mut [i16; LANES]) {
        *lanes = unsafe { transmute::<Self, [i16; LANES]>(self) };
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(unsafe { _mm256_adds_epi16(self.0, other.0) })
    }

    #[inline(always)]
    fn add_product(self, weights: &HalfLine, factor: Self) -> Self {
        Self(unsafe {
            _mm256_add_epi16(self.0, _mm256_mulhi_epi16(transmute::<HalfLine, __m256i>(*weights), factor.0))
        })
    }

    #[inline(always)]
    fn lanes_above(self, other: Self) -> u16 {
        unsafe {
            let above = _mm256_cmpgt_epi16(self.0, other.0);
            _mm_movemask_epi8(_mm_packs_epi16(_mm256_castsi256_si128(above), _mm256_extracti128_si256::<1>(above)))
                as u16
        }
    }

    #[inline(always)]
    fn lane_min(self, other: Self) -> Self {
        Self(unsafe { _mm256_min_epi16(self.0, other.0) })
    }

    #[inline(always)]
    fn lane_max(self, other: Self) -> Self {
        Self(unsafe { _mm256_max_epi16(self.0, other.0) })
    }
}

impl Ints for YmmInts {
    type Shorts = YmmShorts;

    #[inline(always)]
    fn load(lanes: &[i32; LANES]) -> Self {
        unsafe { transmute::<[i32; LANES], Self>(*lanes) }
    }

    #[inline(always)]
    fn from_line(line: &Line) -> Self {
        unsafe { transmute::<Line, Self>(*line) }
    }

    #[inline(always)]
    fn store(self, lanes: &mut [i32; LANES]) {
        *lanes = unsafe { transmute::<Self, [i32; LANES]>(self) };
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        unsafe { Self(_mm256_add_epi32(self.0, other.0), _mm256_add_epi32(self.1, other.1)) }
    }

    #[inline(always)]
    fn shr(self, by: u32) -> Self {
        unsafe {
            let by = _mm256_set1_epi32(by as i32);
            Self(_mm256_srav_epi32(self.0, by), _mm256_srav_epi32(self.1, by))
        }
    }

    #[inline(always)]
    fn add_dot(self, weights: &Line, inputs: [i16; 2]) -> Self {
        unsafe {
            let (weights, inputs) = (Self::from_line(weights), _mm256_set1_epi32(transmute::<[i16; 2], i32>(inputs)));
            self.add(Self(_mm256_madd_epi16(weights.0, inputs), _mm256_madd_epi16(weights.1, inputs)))
        }
    }

    #[inline(always)]
    fn widen(shorts: YmmShorts) -> Self {
        unsafe {
            let (low, high) = (_mm256_castsi256_si128(shorts.0), _mm256_extracti128_si256::<1>(shorts.0));
            Self(_mm256_cvtepi16_epi32(low), _mm256_cvtepi16_epi32(high))
        }
    }

    #[inline(always)]
    fn narrow(self) -> YmmShorts {
        // Packing works within each half of a register, so the middle quarters change places.
        YmmShorts(unsafe { _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi32(self.0, self.1)) })
    }
}

impl Ints for ZmmInts {
    type Shorts = YmmShorts;

    #[inline(always)]
    fn load(lanes: &[i32; LANES]) -> Self {
        unsafe { transmute::<[i32; LANES], Self>(*lanes) }
    }

    #[inline(always)]
    fn from_line(line: &Line) -> Self {
        unsafe { transmute::<Line, Self>(*line) }
    }

    #[inline(always)]
    fn store(self, lanes: &mut [i32; LANES]) {
        *lanes = unsafe { transmute::<Self, [i32; LANES]>(self) };
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(unsafe { _mm512_add_epi32(self.0, other.0) })
    }

    #[inline(always)]
    fn shr(self, by: u32) -> Self {
        Self(unsafe { _mm512_srav_epi32(self.0, _mm512_set1_epi32(by as i32)) })
    }

    #[inline(always)]
    fn add_dot(self, weights: &Line, inputs: [i16; 2]) -> Self {
        unsafe {
            let (weights, inputs) = (Self::from_line(weights), _mm512_set1_epi32(transmute::<[i16; 2], i32>(inputs)));
            self.add(Self(_mm512_madd_epi16(weights.0, inputs)))
        }
    }

    #[inline(always)]
    fn widen(shorts: YmmShorts) -> Self {
        Self(unsafe { _mm512_cvtepi16_epi32(shorts.0) })
    }

    #[inline(always)]
    fn narrow(self) -> YmmShorts {
        YmmShorts(unsafe { _mm512_cvtsepi32_epi16(self.0) })
    }
}
