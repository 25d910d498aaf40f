//! [`Ints`] and [`Shorts`] in the quadword registers of NEON.
//!
//! SAFETY, for every `unsafe` block here: the types leave `cpu` only as the vectors of a kernel that `Isa::run` has
//! started, on a little-endian CPU that has these instructions. Any bits are valid on both sides of each `transmute`,
//! which stands in for the plain load and store intrinsics because those check their pointers in debug builds.
#![allow(clippy::undocumented_unsafe_blocks)]

use super::dot::{HalfLine, Ints, LANES, Line, Shorts};
use std::arch::aarch64::*;
use std::mem::transmute;

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct QuadShorts(int16x8_t, int16x8_t);

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct QuadInts(int32x4_t, int32x4_t, int32x4_t, int32x4_t);

impl Shorts for QuadShorts {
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
        unsafe { Self(vqaddq_s16(self.0, other.0), vqaddq_s16(self.1, other.1)) }
    }

    #[inline(always)]
    fn add_product(self, weights: &HalfLine, factor: Self) -> Self {
        // NEON gives the high half of twice the product.
        unsafe {
            let Self(low, high) = transmute::<HalfLine, Self>(*weights);
            Self(
                vsraq_n_s16::<1>(self.0, vqdmulhq_s16(low, factor.0)),
                vsraq_n_s16::<1>(self.1, vqdmulhq_s16(high, factor.1)),
            )
        }
    }

    #[inline(always)]
    fn lanes_above(self, other: Self) -> u16 {
        unsafe {
            let bits = transmute::<[u16; 8], uint16x8_t>([1, 2, 4, 8, 16, 32, 64, 128]);
            let (low, high) = (vcgtq_s16(self.0, other.0), vcgtq_s16(self.1, other.1));
            vaddvq_u16(vandq_u16(low, bits)) | vaddvq_u16(vandq_u16(high, bits)) << 8
        }
    }

    #[inline(always)]
    fn lane_min(self, other: Self) -> Self {
        unsafe { Self(vminq_s16(self.0, other.0), vminq_s16(self.1, other.1)) }
    }

    #[inline(always)]
    fn lane_max(self, other: Self) -> Self {
        unsafe { Self(vmaxq_s16(self.0, other.0), vmaxq_s16(self.1, other.1)) }
    }
}

impl QuadInts {
    /// Adds the product of each lane of `weights` and lane `INPUT` of `inputs`.
    #[inline(always)]
    fn add_products<const INPUT: i32>(self, weights: QuadShorts, inputs: int16x4_t) -> Self {
        unsafe {
            Self(
                vmlal_lane_s16::<INPUT>(self.0, vget_low_s16(weights.0), inputs),
                vmlal_high_lane_s16::<INPUT>(self.1, weights.0, inputs),
                vmlal_lane_s16::<INPUT>(self.2, vget_low_s16(weights.1), inputs),
                vmlal_high_lane_s16::<INPUT>(self.3, weights.1, inputs),
            )
        }
    }
}

impl Ints for QuadInts {
    type Shorts = QuadShorts;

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
        let (Self(a, b, c, d), Self(e, f, g, h)) = (self, other);
        unsafe { Self(vaddq_s32(a, e), vaddq_s32(b, f), vaddq_s32(c, g), vaddq_s32(d, h)) }
    }

    #[inline(always)]
    fn shr(self, by: u32) -> Self {
        unsafe {
            let by = vdupq_n_s32(-(by as i32));
            Self(vshlq_s32(self.0, by), vshlq_s32(self.1, by), vshlq_s32(self.2, by), vshlq_s32(self.3, by))
        }
    }

    #[inline(always)]
    fn add_dot(self, weights: &Line, inputs: [i16; 2]) -> Self {
        // NEON multiplies lane by lane, so these loads, of 32 unaligned bytes each, take the pairs apart.
        unsafe {
            let (low, high) = (vld2q_s16(weights.as_ptr().cast()), vld2q_s16(weights[32..].as_ptr().cast()));
            let (firsts, seconds) = (QuadShorts(low.0, high.0), QuadShorts(low.1, high.1));
            let inputs = vreinterpret_s16_s32(vdup_n_s32(transmute::<[i16; 2], i32>(inputs)));
            self.add_products::<0>(firsts, inputs).add_products::<1>(seconds, inputs)
        }
    }

    #[inline(always)]
    fn widen(QuadShorts(low, high): QuadShorts) -> Self {
        unsafe {
            Self(vmovl_s16(vget_low_s16(low)), vmovl_high_s16(low), vmovl_s16(vget_low_s16(high)), vmovl_high_s16(high))
        }
    }

    #[inline(always)]
    fn narrow(self) -> QuadShorts {
        unsafe { QuadShorts(vqmovn_high_s32(vqmovn_s32(self.0), self.1), vqmovn_high_s32(vqmovn_s32(self.2), self.3)) }
    }
}
