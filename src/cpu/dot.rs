//! Vectors of 16 small integers, for the dot products of a quantised network, and their portable form.

use super::bits::each;

/// The lanes of [`Ints`] and [`Shorts`].
pub(crate) const LANES: usize = 16;

/// Little-endian bytes that fill a cache line: for each lane, one `i32` or a pair of `i16`.
pub(crate) type Line = [u8; 4 * LANES];
/// The same with one `i16` for each lane.
pub(crate) type HalfLine = [u8; 2 * LANES];

/// Lanes of `i32`. Arithmetic wraps.
pub(crate) trait Ints: Copy {
    type Shorts: Shorts;
    /// Whether six of these fit in the registers at once, with operands beside them. Otherwise three do.
    const FIT_SIX: bool = true;

    fn load(lanes: &[i32; LANES]) -> Self;
    fn from_line(line: &Line) -> Self;
    fn store(self, lanes: &mut [i32; LANES]);
    fn add(self, other: Self) -> Self;
    /// An arithmetic shift by less than 32.
    fn shr(self, by: u32) -> Self;
    /// Adds to each lane the dot product of `inputs` and the lane's pair of `weights`.
    fn add_dot(self, weights: &Line, inputs: [i16; 2]) -> Self;
    fn widen(shorts: Self::Shorts) -> Self;
    /// Narrows with saturation.
    fn narrow(self) -> Self::Shorts;
}

/// Lanes of `i16`. Arithmetic saturates.
pub(crate) trait Shorts: Copy {
    fn load(lanes: &[i16; LANES]) -> Self;
    fn store(self, lanes: &mut [i16; LANES]);
    fn add(self, other: Self) -> Self;
    /// Adds the high half of each product of `weights` and `factor`, which is not negative. The sum wraps.
    fn add_product(self, weights: &HalfLine, factor: Self) -> Self;
    /// A bit for each lane that is greater than in `other`.
    fn lanes_above(self, other: Self) -> u16;
    fn lane_min(self, other: Self) -> Self;
    fn lane_max(self, other: Self) -> Self;

    #[inline(always)]
    fn splat(short: i16) -> Self {
        Self::load(&[short; LANES])
    }
}

impl Ints for [i32; LANES] {
    type Shorts = [i16; LANES];

    #[inline(always)]
    fn load(lanes: &[i32; LANES]) -> Self {
        *lanes
    }

    #[inline(always)]
    fn from_line(line: &Line) -> Self {
        each!([0; LANES], |i| i32::from_le_bytes(line.as_chunks().0[i]))
    }

    #[inline(always)]
    fn store(self, lanes: &mut [i32; LANES]) {
        *lanes = self;
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        each!(self, |i| self[i].wrapping_add(other[i]))
    }

    #[inline(always)]
    fn shr(self, by: u32) -> Self {
        each!(self, |i| self[i].wrapping_shr(by))
    }

    #[inline(always)]
    fn add_dot(self, weights: &Line, inputs: [i16; 2]) -> Self {
        // Splitting whole lanes by shifts lets the compiler vectorise without shuffles.
        let (pairs, [a, b]) = (Self::from_line(weights), inputs);
        each!(self, |i| {
            let (first, second) = (pairs[i] << 16 >> 16, pairs[i] >> 16);
            self[i].wrapping_add((first * i32::from(a)).wrapping_add(second * i32::from(b)))
        })
    }

    #[inline(always)]
    fn widen(shorts: [i16; LANES]) -> Self {
        each!([0; LANES], |i| shorts[i].into())
    }

    #[inline(always)]
    fn narrow(self) -> [i16; LANES] {
        each!([0; LANES], |i| self[i].clamp(i16::MIN.into(), i16::MAX.into()) as i16)
    }
}

impl Shorts for [i16; LANES] {
    #[inline(always)]
    fn load(lanes: &[i16; LANES]) -> Self {
        *lanes
    }

    #[inline(always)]
    fn store(self, lanes: &mut [i16; LANES]) {
        *lanes = self;
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        each!(self, |i| self[i].saturating_add(other[i]))
    }

    #[inline(always)]
    fn add_product(self, weights: &HalfLine, factor: Self) -> Self {
        each!(self, |i| {
            let product = i32::from(i16::from_le_bytes(weights.as_chunks().0[i])) * i32::from(factor[i]);
            self[i].wrapping_add((product >> 16) as i16)
        })
    }

    #[inline(always)]
    fn lanes_above(self, other: Self) -> u16 {
        (0..LANES).fold(0, |bits, i| bits | u16::from(self[i] > other[i]) << i)
    }

    #[inline(always)]
    fn lane_min(self, other: Self) -> Self {
        each!(self, |i| self[i].min(other[i]))
    }

    #[inline(always)]
    fn lane_max(self, other: Self) -> Self {
        each!(self, |i| self[i].max(other[i]))
    }
}
