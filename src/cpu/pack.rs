//! A vector that is wider than a register, made of several registers.

use super::bits::{Bits, Lanes, Register, Stored, bit_operators, each};

#[derive(Clone, Copy)]
pub(super) struct Pack<R, const N: usize>([R; N]);

bit_operators!(
    [R: Register, const N: usize] Pack<R, N>,
    |a, b| Self(each!(a.0, |i| a.0[i] & b.0[i])),
    Self(each!(a.0, |i| a.0[i] | b.0[i])),
    Self(each!(a.0, |i| a.0[i] ^ b.0[i]))
);

impl<R: Register, const N: usize> Stored for Pack<R, N> {
    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        for i in 0..N {
            self.0[i].store(&mut words[i * R::COUNT..]);
        }
    }

    #[inline(always)]
    fn count(self) -> u32 {
        self.popcounts().sum() as u32
    }
}

impl<R: Register, const N: usize> Bits for Pack<R, N> {
    #[inline(always)]
    fn load(words: &[u64]) -> Self {
        Self(each!([R::splat(0); N], |i| R::load(&words[i * R::COUNT..])))
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        Self(each!(self.0, |i| self.0[i].and_not(other.0[i])))
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        let mut any = self.0[0];
        for i in 1..N {
            any = any | self.0[i];
        }
        any.is_empty()
    }

    #[inline(always)]
    fn shl(self, by: u32) -> Self {
        Self(each!(self.0, |i| self.0[i].shl(by)))
    }

    #[inline(always)]
    fn shr(self, by: u32) -> Self {
        Self(each!(self.0, |i| self.0[i].shr(by)))
    }

    #[inline(always)]
    fn wide_shl(self, by: u32) -> Self {
        Self(each!(self.0, |i| self.0[i].shl_from(if i > 0 { self.0[i - 1] } else { R::splat(0) }, by)))
    }

    #[inline(always)]
    fn wide_shr(self, by: u32) -> Self {
        Self(each!(self.0, |i| self.0[i].shr_from(if i + 1 < N { self.0[i + 1] } else { R::splat(0) }, by)))
    }
}

impl<R: Register, const N: usize> Lanes for Pack<R, N> {
    const COUNT: usize = N * R::COUNT;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self([R::splat(word); N])
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(each!(self.0, |i| self.0[i].add(other.0[i])))
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(each!(self.0, |i| self.0[i].sub(other.0[i])))
    }

    #[inline(always)]
    fn mul(self, factor: u32) -> Self {
        Self(each!(self.0, |i| self.0[i].mul(factor)))
    }

    #[inline(always)]
    fn lane_max(self, other: Self) -> Self {
        Self(each!(self.0, |i| self.0[i].lane_max(other.0[i])))
    }

    #[inline(always)]
    fn lane_min(self, other: Self) -> Self {
        Self(each!(self.0, |i| self.0[i].lane_min(other.0[i])))
    }

    #[inline(always)]
    fn select(self, set: Self, clear: Self) -> Self {
        Self(each!(self.0, |i| self.0[i].select(set.0[i], clear.0[i])))
    }

    #[inline(always)]
    fn eq_zero(self) -> Self {
        Self(each!(self.0, |i| self.0[i].eq_zero()))
    }

    #[inline(always)]
    fn sum(self) -> u64 {
        let mut lanes = self.0[0];
        for i in 1..N {
            lanes = lanes.add(self.0[i]);
        }
        lanes.sum()
    }

    #[inline(always)]
    fn popcounts(self) -> Self {
        Self(each!(self.0, |i| self.0[i].popcounts()))
    }
}
