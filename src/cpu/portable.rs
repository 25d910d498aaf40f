//! Plain integers, for every CPU.

use super::bits::{Bits, Lanes, Register, Stored};
use super::pack::Pack;
use super::{Kernel, Vectors};

struct Portable;

impl Vectors for Portable {
    type Words4 = Pack<u64, 4>;
    type Words16 = Pack<u64, 16>;
    type Words64 = Pack<u64, 64>;
    type Narrow = u64;
    type Batch = u64;
    // Every x86-64 CPU has SSE2, but compilers do not find its multiply-add in plain loops.
    #[cfg(target_arch = "x86_64")]
    type Ints = super::dot_sse2::XmmInts;
    #[cfg(not(target_arch = "x86_64"))]
    type Ints = [i32; super::dot::LANES];
    type Floats = super::floats::Plain;
}

#[inline(never)]
pub(super) fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Portable>()
}

impl Stored for u64 {
    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        words[0] = self;
    }

    #[inline(always)]
    fn count(self) -> u32 {
        self.count_ones()
    }
}

impl Bits for u64 {
    #[inline(always)]
    fn load(words: &[u64]) -> Self {
        words[0]
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        self & !other
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        self == 0
    }

    #[inline(always)]
    fn shl(self, by: u32) -> Self {
        self << (by % 64)
    }

    #[inline(always)]
    fn shr(self, by: u32) -> Self {
        self >> (by % 64)
    }

    #[inline(always)]
    fn wide_shl(self, by: u32) -> Self {
        self.shl(by)
    }

    #[inline(always)]
    fn wide_shr(self, by: u32) -> Self {
        self.shr(by)
    }
}

impl Lanes for u64 {
    const COUNT: usize = 1;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        word
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.wrapping_add(other)
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.wrapping_sub(other)
    }

    #[inline(always)]
    fn mul(self, factor: u32) -> Self {
        self * u64::from(factor)
    }

    #[inline(always)]
    fn lane_max(self, other: Self) -> Self {
        self.max(other)
    }

    #[inline(always)]
    fn lane_min(self, other: Self) -> Self {
        self.min(other)
    }

    #[inline(always)]
    fn select(self, set: Self, clear: Self) -> Self {
        std::hint::select_unpredictable(self != 0, set, clear)
    }

    #[inline(always)]
    fn eq_zero(self) -> Self {
        u64::from(self == 0).wrapping_neg()
    }

    #[inline(always)]
    fn sum(self) -> u64 {
        self
    }

    #[inline(always)]
    fn popcounts(self) -> Self {
        self.count_ones().into()
    }
}

impl Register for u64 {
    #[inline(always)]
    fn shl_from(self, lower: Self, by: u32) -> Self {
        if by == 64 { lower } else { self << by | lower >> (64 - by) }
    }

    #[inline(always)]
    fn shr_from(self, higher: Self, by: u32) -> Self {
        if by == 64 { higher } else { self >> by | higher << (64 - by) }
    }
}
