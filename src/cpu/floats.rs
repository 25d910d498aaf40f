//! Vectors of 16 floats. Each operation is rounded lane by lane, none is fused, and a sum is taken in one fixed order.

use super::LANES;
use super::bits::each;

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, align(64))]
pub(crate) struct Floats(pub [f32; LANES]);

impl Floats {
    pub const ZERO: Self = Self::splat(0.0);

    #[inline(always)]
    pub const fn splat(value: f32) -> Self {
        Self([value; LANES])
    }

    #[inline(always)]
    pub fn sum(self) -> f32 {
        let eight = each!([0.0; 8], |i| self.0[i] + self.0[i + 8]);
        let four = each!([0.0; 4], |i| eight[i] + eight[i + 4]);
        (four[0] + four[2]) + (four[1] + four[3])
    }
}

/// One instruction set's way with [`Floats`].
pub(crate) trait Arithmetic {
    fn add(one: Floats, other: Floats) -> Floats;
    fn mul(one: Floats, other: Floats) -> Floats;
    /// Each lane over the square root of the other's.
    fn over_root(one: Floats, other: Floats) -> Floats;
    /// The lanes in which `gate` is above 0, and 0 in the others.
    fn where_positive(lanes: Floats, gate: Floats) -> Floats;
}

/// Plain loops, which the compiler turns into the vectors that every CPU of the architecture has.
pub(super) struct Plain;

impl Arithmetic for Plain {
    #[inline(always)]
    fn add(Floats(one): Floats, Floats(other): Floats) -> Floats {
        Floats(each!(one, |i| one[i] + other[i]))
    }

    #[inline(always)]
    fn mul(Floats(one): Floats, Floats(other): Floats) -> Floats {
        Floats(each!(one, |i| one[i] * other[i]))
    }

    #[inline(always)]
    fn over_root(Floats(one): Floats, Floats(other): Floats) -> Floats {
        Floats(each!(one, |i| one[i] / other[i].sqrt()))
    }

    #[inline(always)]
    fn where_positive(Floats(lanes): Floats, Floats(gate): Floats) -> Floats {
        Floats(each!(lanes, |i| if gate[i] > 0.0 { lanes[i] } else { 0.0 }))
    }
}
