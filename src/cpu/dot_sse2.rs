//! [`Ints`] and [`Shorts`] in the registers of SSE2.
//!
//! SAFETY, for every `unsafe` block here: every x86-64 CPU has these instructions, and any bits are valid on both sides
//! of each `transmute`.
#![allow(clippy::undocumented_unsafe_blocks)]

use super::bits::each;
use super::dot::{HalfLine, Ints, LANES, Line, Shorts};
use std::arch::x86_64::*;
use std::mem::transmute;

#[derive(Clone, Copy)]
pub(super) struct XmmShorts([__m128i; 2]);

#[derive(Clone, Copy)]
pub(super) struct XmmInts([__m128i; 4]);

impl Shorts for XmmShorts {
    #[inline(always)]
    fn load(lanes: &[i16; LANES]) -> Self {
        Self(unsafe { transmute::<[i16; LANES], [__m128i; 2]>(*lanes) })
    }

    #[inline(always)]
    fn store(self, lanes: &mut [i16; LANES]) {
        *lanes = unsafe { transmute::<[__m128i; 2], [i16; LANES]>(self.0) };
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(each!(self.0, |i| unsafe { _mm_adds_epi16(self.0[i], other.0[i]) }))
    }

    #[inline(always)]
    fn add_product(self, weights: &HalfLine, factor: Self) -> Self {
        let weights = unsafe { transmute::<HalfLine, [__m128i; 2]>(*weights) };
        Self(each!(self.0, |i| unsafe { _mm_add_epi16(self.0[i], _mm_mulhi_epi16(weights[i], factor.0[i])) }))
    }

    #[inline(always)]
    fn lanes_above(self, other: Self) -> u16 {
        let [low, high] = each!(self.0, |i| unsafe { _mm_cmpgt_epi16(self.0[i], other.0[i]) });
        unsafe { _mm_movemask_epi8(_mm_packs_epi16(low, high)) as u16 }
    }

    #[inline(always)]
    fn lane_min(self, other: Self) -> Self {
        Self(each!(self.0, |i| unsafe { _mm_min_epi16(self.0[i], other.0[i]) }))
    }

    #[inline(always)]
    fn lane_max(self, other: Self) -> Self {
        Self(each!(self.0, |i| unsafe { _mm_max_epi16(self.0[i], other.0[i]) }))
    }
}

impl Ints for XmmInts {
    type Shorts = XmmShorts;
    const FIT_SIX: bool = false;

    #[inline(always)]
    fn load(lanes: &[i32; LANES]) -> Self {
        Self(unsafe { transmute::<[i32; LANES], [__m128i; 4]>(*lanes) })
    }

    #[inline(always)]
    fn from_line(line: &Line) -> Self {
        Self(unsafe { transmute::<Line, [__m128i; 4]>(*line) })
    }

    #[inline(always)]
    fn store(self, lanes: &mut [i32; LANES]) {
        *lanes = unsafe { transmute::<[__m128i; 4], [i32; LANES]>(self.0) };
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(each!(self.0, |i| unsafe { _mm_add_epi32(self.0[i], other.0[i]) }))
    }

    #[inline(always)]
    fn shr(self, by: u32) -> Self {
        Self(each!(self.0, |i| unsafe { _mm_sra_epi32(self.0[i], _mm_cvtsi32_si128(by as i32)) }))
    }

    #[inline(always)]
    fn add_dot(self, weights: &Line, inputs: [i16; 2]) -> Self {
        let (Self(weights), inputs) =
            (Self::from_line(weights), unsafe { _mm_set1_epi32(transmute::<[i16; 2], i32>(inputs)) });
        self.add(Self(each!(weights, |i| unsafe { _mm_madd_epi16(weights[i], inputs) })))
    }

    #[inline(always)]
    fn widen(XmmShorts([a, b]): XmmShorts) -> Self {
        // Each short is doubled, and the shift then brings its sign along.
        let doubled = unsafe {
            [_mm_unpacklo_epi16(a, a), _mm_unpackhi_epi16(a, a), _mm_unpacklo_epi16(b, b), _mm_unpackhi_epi16(b, b)]
        };
        Self(doubled).shr(16)
    }

    #[inline(always)]
    fn narrow(self) -> XmmShorts {
        let Self([a, b, c, d]) = self;
        XmmShorts(unsafe { [_mm_packs_epi32(a, b), _mm_packs_epi32(c, d)] })
    }
}
