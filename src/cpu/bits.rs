//! The operations that kernels are written in.

use std::ops::{BitAnd, BitOr, BitXor};

/// A string of bits, stored as 64-bit words with the lowest first.
pub(crate) trait Bits: Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> {
    /// Reads the start of `words`.
    fn load(words: &[u64]) -> Self;
    fn without(self, other: Self) -> Self;
    fn is_empty(self) -> bool;
    /// Shifts towards higher bits by less than 64. Bits need not cross from word to word.
    fn up(self, by: u32) -> Self;
    fn down(self, by: u32) -> Self;
    /// Shifts the whole string towards higher bits: by 16, 32 or 64 in a vector, and by less than 64 in an integer.
    fn carry_up(self, by: u32) -> Self;
    fn carry_down(self, by: u32) -> Self;
}

/// Bits that are exactly the words that they were loaded from.
pub(crate) trait Stored: Bits {
    fn store(self, words: &mut [u64]);
    fn count(self) -> u32;
}

/// Words side by side, each on its own.
pub(crate) trait Lanes: Stored {
    const COUNT: usize;

    fn splat(word: u64) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    /// These three are for lanes below 2^31.
    fn times(self, factor: u32) -> Self;
    fn greater(self, other: Self) -> Self;
    fn lesser(self, other: Self) -> Self;
    /// In each lane, `set` where `self` has any bit and `clear` where it has none.
    fn choose(self, set: Self, clear: Self) -> Self;
    /// All ones in the lanes that are zero, and zero in the others.
    fn zeros(self) -> Self;
    /// The number of bits in each lane.
    fn counts(self) -> Self;
}

/// Lanes that can be one part of a longer string of bits.
pub(super) trait Register: Lanes {
    fn sum(self) -> u64;
    /// Shifts up by 16, 32 or 64, filling from the top of `lower`.
    fn up_from(self, lower: Self, by: u32) -> Self;
    fn down_from(self, higher: Self, by: u32) -> Self;
}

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
