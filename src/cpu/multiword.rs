//! Bitboards of several words, one bitboard in each vector lane.

use super::bits::{Bits, Lanes, bit_operators, each};

/// A set of `64 * W` bits in each lane of `L`, lowest word first. With `L = u64` it is a single set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Multiword<L, const W: usize>(pub [L; W]);

bit_operators!(
    [L: Lanes, const W: usize] Multiword<L, W>,
    |a, b| Self(each!(a.0, |i| a.0[i] & b.0[i])),
    Self(each!(a.0, |i| a.0[i] | b.0[i])),
    Self(each!(a.0, |i| a.0[i] ^ b.0[i]))
);

impl<L: Lanes, const W: usize> Bits for Multiword<L, W> {
    /// Gives every lane the same set.
    #[inline(always)]
    fn load(words: &[u64]) -> Self {
        Self(each!([L::splat(0); W], |i| L::splat(words[i])))
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        Self(each!(self.0, |i| self.0[i].and_not(other.0[i])))
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        self.occupied().is_empty()
    }

    #[inline(always)]
    fn shl(self, by: u32) -> Self {
        Self(each!(self.0, |i| if i > 0 { self.0[i].shl(by) | self.0[i - 1].shr(64 - by) } else { self.0[i].shl(by) }))
    }

    #[inline(always)]
    fn shr(self, by: u32) -> Self {
        Self(each!(self.0, |i| if i + 1 < W {
            self.0[i].shr(by) | self.0[i + 1].shl(64 - by)
        } else {
            self.0[i].shr(by)
        }))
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

impl<L: Lanes, const W: usize> Multiword<L, W> {
    /// Gives every lane the same set.
    #[inline(always)]
    pub fn splat(set: Multiword<u64, W>) -> Self {
        Self::load(&set.0)
    }

    /// The OR of the words: zero only in the lanes whose set is empty.
    #[inline(always)]
    pub fn occupied(self) -> L {
        let mut any = self.0[0];
        for i in 1..W {
            any = any | self.0[i];
        }
        any
    }

    /// The number of bits in each lane's set.
    #[inline(always)]
    pub fn size(self) -> L {
        let mut size = self.0[0].popcounts();
        for i in 1..W {
            size = size.add(self.0[i].popcounts());
        }
        size
    }

    /// `set` in the lanes where `test` is not zero, and `clear` in the others.
    #[inline(always)]
    pub fn select(test: L, set: Self, clear: Self) -> Self {
        Self(each!(set.0, |i| test.select(set.0[i], clear.0[i])))
    }

    /// The intersection with `wanted`, or the whole set in the lanes where that intersection is empty.
    #[inline(always)]
    pub fn prefer(self, wanted: Self) -> Self {
        let both = self & wanted;
        both | (self & Self([both.occupied().eq_zero(); W]))
    }

    /// Keeps only the lowest bit of each lane's set.
    #[inline(always)]
    pub fn lowest(self) -> Self {
        let (zero, mut lowest) = (L::splat(0), self.0);
        let mut before = zero;
        for word in &mut lowest {
            (*word, before) = (*word & zero.sub(*word) & before.eq_zero(), before | *word);
        }
        Self(lowest)
    }
}

impl<const W: usize> Multiword<u64, W> {
    pub const EMPTY: Self = Self([0; W]);

    #[inline(always)]
    pub fn single(bit: usize) -> Self {
        Self(each!([0; W], |i| u64::from(bit / 64 == i) << (bit % 64)))
    }

    #[inline(always)]
    pub fn contains(self, bit: usize) -> bool {
        self.0[bit / 64] >> (bit % 64) & 1 == 1
    }
}

/// Yields the indices of the bits, lowest first.
impl<const W: usize> Iterator for Multiword<u64, W> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let word = self.0.iter().position(|&word| word != 0)?;
        let bit = self.0[word].trailing_zeros() as usize;
        self.0[word] &= self.0[word] - 1;
        Some(word * 64 + bit)
    }
}
