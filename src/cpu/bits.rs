//! The operations that kernels are written in.

use std::ops::{BitAnd, BitOr, BitXor};

/// A string of bits, stored as 64-bit words with the lowest first.
pub(crate) trait Bits: Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> {
    /// Reads the start of `words`.
    fn load(words: &[u64]) -> Self;
    fn and_not(self, other: Self) -> Self;
    fn is_empty(self) -> bool;
    /// Shifts left by less than 64. Bits that cross a word boundary may be lost.
    fn shl(self, by: u32) -> Self;
    fn shr(self, by: u32) -> Self;
    /// Shifts left across word boundaries: by 16, 32 or 64 in a vector, and by less than 64 in an integer.
    fn wide_shl(self, by: u32) -> Self;
    fn wide_shr(self, by: u32) -> Self;
}

/// Bits that hold a single set, which can be written back to memory and counted.
pub(crate) trait Stored: Bits {
    fn store(self, words: &mut [u64]);
    fn count(self) -> u32;

    /// A quicker count, in which two cells of a board that are neighbours may count as one.
    #[inline(always)]
    fn least_count(self) -> u32 {
        self.count()
    }
}

/// A SIMD vector of independent 64-bit lanes.
pub(crate) trait Lanes: Stored {
    const COUNT: usize;

    fn splat(word: u64) -> Self;
    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    /// `mul`, `lane_max` and `lane_min` need lanes below 2^31.
    fn mul(self, factor: u32) -> Self;
    fn lane_max(self, other: Self) -> Self;
    fn lane_min(self, other: Self) -> Self;
    /// In each lane, `set` where `self` has any bit and `clear` where it has none.
    fn select(self, set: Self, clear: Self) -> Self;
    /// All ones in the lanes that are zero, and zero in the others.
    fn eq_zero(self) -> Self;
    /// The number of bits in each lane.
    fn popcounts(self) -> Self;
    /// The total of the lanes.
    fn sum(self) -> u64;
}

/// A hardware register, which can be one part of a longer string of bits.
pub(super) trait Register: Lanes {
    /// Shifts left by 16, 32 or 64, filling from the top of `lower`.
    fn shl_from(self, lower: Self, by: u32) -> Self;
    fn shr_from(self, higher: Self, by: u32) -> Self;
}

/// The wide shifts of a [`Register`] that stands alone.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! register_shifts {
    () => {
        #[inline(always)]
        fn wide_shl(self, by: u32) -> Self {
            self.shl_from(Self::splat(0), by)
        }

        #[inline(always)]
        fn wide_shr(self, by: u32) -> Self {
            self.shr_from(Self::splat(0), by)
        }
    };
}
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(super) use register_shifts;

/// Implements `&`, `|` and `^`, given the body of each with its operands named.
macro_rules! bit_operators {
    ([$($generics:tt)*] $type:ty, |$a:ident, $b:ident| $and:expr, $or:expr, $xor:expr) => {
        bit_operators!(@one [$($generics)*] $type, BitAnd, bitand, $a, $b, $and);
        bit_operators!(@one [$($generics)*] $type, BitOr, bitor, $a, $b, $or);
        bit_operators!(@one [$($generics)*] $type, BitXor, bitxor, $a, $b, $xor);
    };
    (@one [$($generics:tt)*] $type:ty, $trait:ident, $method:ident, $a:ident, $b:ident, $body:expr) => {
        impl<$($generics)*> std::ops::$trait for $type {
            type Output = Self;

            #[inline(always)]
            fn $method(self, $b: Self) -> Self {
                let $a = self;
                $body
            }
        }
    };
}
pub(crate) use bit_operators;

/// Builds an array with a plain loop, which unlike a closure is sure to be compiled with the caller's instructions.
macro_rules! each {
    ($start:expr, |$index:ident| $value:expr) => {{
        let mut array = $start;
        let mut $index = 0;
        while $index < array.len() {
            array[$index] = $value;
            $index += 1;
        }
        array
    }};
}
pub(crate) use each;
