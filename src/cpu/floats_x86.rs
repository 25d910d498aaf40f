//! [`Arithmetic`] in the registers of AVX2 and AVX-512.
//!
//! SAFETY, for every `unsafe` block here: as in `dot_x86.rs`.
#![allow(clippy::undocumented_unsafe_blocks)]

use super::floats::{Arithmetic, Floats};
use std::arch::x86_64::*;
use std::mem::transmute;

pub(super) struct Ymm;
pub(super) struct Zmm;

/// Each method is an expression of two registers, of which so many make a vector.
macro_rules! arithmetic {
    ($name:ident: [$register:ty; $($part:literal),+], $(fn $method:ident($one:ident, $other:ident) $value:block)+) => {
        impl Arithmetic for $name {
            arithmetic!(@methods $register, [$($part),+], $($method($one, $other) $value)+);
        }
    };
    (@methods $register:ty, $parts:tt, $($method:ident($one:ident, $other:ident) $value:block)+) => {
        $(arithmetic!(@method $register, $parts, $method($one, $other) $value);)+
    };
    (@method $register:ty, [$($part:literal),+], $method:ident($one:ident, $other:ident) $value:block) => {
        #[inline(always)]
        fn $method(one: Floats, other: Floats) -> Floats {
            type Parts = [$register; size_of::<Floats>() / size_of::<$register>()];
            unsafe {
                let (one, other) = (transmute::<Floats, Parts>(one), transmute::<Floats, Parts>(other));
                transmute::<Parts, Floats>([$({
                    let ($one, $other) = (one[$part], other[$part]);
                    $value
                }),+])
            }
        }
    };
}

arithmetic!(
    Ymm: [__m256; 0, 1],
    fn add(one, other) { _mm256_add_ps(one, other) }
    fn mul(one, other) { _mm256_mul_ps(one, other) }
    fn over_root(one, other) { _mm256_div_ps(one, _mm256_sqrt_ps(other)) }
    fn where_positive(lanes, gate) { _mm256_and_ps(lanes, _mm256_cmp_ps::<_CMP_GT_OQ>(gate, _mm256_setzero_ps())) }
);

arithmetic!(
    Zmm: [__m512; 0],
    fn add(one, other) { _mm512_add_ps(one, other) }
    fn mul(one, other) { _mm512_mul_ps(one, other) }
    fn over_root(one, other) { _mm512_div_ps(one, _mm512_sqrt_ps(other)) }
    fn where_positive(lanes, gate) { _mm512_maskz_mov_ps(_mm512_cmp_ps_mask::<_CMP_GT_OQ>(gate, _mm512_setzero_ps()), lanes) }
);
