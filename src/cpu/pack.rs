//! Several registers acting as one.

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
        let mut counts = self.0[0].counts();
        for i in 1..N {
            counts = counts.plus(self.0[i].counts());
        }
        counts.sum() as u32
    }
}

impl<R: Register, const N: usize> Bits for Pack<R, N> {
    #[inline(always)]
    fn load(words: &[u64]) -> Self {
        Self(each!([R::splat(0); N], |i| R::load(&words[i * R::COUNT..])))
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        Self(each!(self.0, |i| self.0[i].without(other.0[i])))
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
    fn up(self, by: u32) -> Self {
        Self(each!(self.0, |i| self.0[i].up(by)))
    }

    #[inline(always)]
    fn down(self, by: u32) -> Self {
        Self(each!(self.0, |i| self.0[i].down(by)))
    }

    #[inline(always)]
    fn carry_up(self, by: u32) -> Self {
        Self(each!(self.0, |i| self.0[i].up_from(if i > 0 { self.0[i - 1] } else { R::splat(0) }, by)))
    }

    #[inline(always)]
    fn carry_down(self, by: u32) -> Self {
        Self(each!(self.0, |i| self.0[i].down_from(if i + 1 < N { self.0[i + 1] } else { R::splat(0) }, by)))
    }
}

impl<R: Register, const N: usize> Lanes for Pack<R, N> {
    const COUNT: usize = N * R::COUNT;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self([R::splat(word); N])
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self(each!(self.0, |i| self.0[i].plus(other.0[i])))
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        Self(each!(self.0, |i| self.0[i].minus(other.0[i])))
    }

    #[inline(always)]
    fn times(self, factor: u32) -> Self {
        Self(each!(self.0, |i| self.0[i].times(factor)))
    }

    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        Self(each!(self.0, |i| self.0[i].greater(other.0[i])))
    }

    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        Self(each!(self.0, |i| self.0[i].lesser(other.0[i])))
    }

    #[inline(always)]
    fn choose(self, set: Self, clear: Self) -> Self {
        Self(each!(self.0, |i| self.0[i].choose(set.0[i], clear.0[i])))
    }

    #[inline(always)]
    fn zeros(self) -> Self {
        Self(each!(self.0, |i| self.0[i].zeros()))
    }

    #[inline(always)]
    fn counts(self) -> Self {
        Self(each!(self.0, |i| self.0[i].counts()))
    }
}
