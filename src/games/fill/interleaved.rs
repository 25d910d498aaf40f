//! Bitboards in two halves, one with the even rows and one with the odd. No bit then has to cross from one half to the
//! other by a shift, and half of a step up or down is free.
//!
//! A half is one word of tightly packed rows, or a vector with three rows to each word.

use super::siblings::{MAX_SIBLINGS, Siblings};
use crate::cpu::{Bits, Lanes, Stored, bit_operators, each};

/// The bits of a row in a vector.
pub(super) const PITCH: usize = 21;
/// The rows in two vectors of four words.
pub(super) const MAX_ROWS: usize = 24;

/// The bit that stands for a cell, where each half is a word.
pub(super) fn bit_in_words(width: usize, row: usize, column: usize) -> usize {
    row % 2 * 64 + row / 2 * width + column
}

/// The same where each half is a vector of four words.
pub(super) fn bit_in_vectors(_: usize, row: usize, column: usize) -> usize {
    64 * (row % 2 * 4 + row / 2 / 3) + row / 2 % 3 * PITCH + column
}

#[derive(Clone, Copy)]
pub(super) struct Interleaved<B, const WORDS: usize> {
    even: B,
    odd: B,
}

bit_operators!(
    [B: Bits, const WORDS: usize] Interleaved<B, WORDS>,
    |a, b| Self { even: a.even & b.even, odd: a.odd & b.odd },
    Self { even: a.even | b.even, odd: a.odd | b.odd },
    Self { even: a.even ^ b.even, odd: a.odd ^ b.odd }
);

/// Its wide shifts take the pitch, and move by one row. They may set bits that are no cell.
impl<B: Bits, const WORDS: usize> Bits for Interleaved<B, WORDS> {
    #[inline(always)]
    fn load(words: &[u64]) -> Self {
        Self { even: B::load(words), odd: B::load(&words[WORDS..]) }
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        Self { even: self.even.and_not(other.even), odd: self.odd.and_not(other.odd) }
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        (self.even | self.odd).is_empty()
    }

    #[inline(always)]
    fn shl(self, by: u32) -> Self {
        Self { even: self.even.shl(by), odd: self.odd.shl(by) }
    }

    #[inline(always)]
    fn shr(self, by: u32) -> Self {
        Self { even: self.even.shr(by), odd: self.odd.shr(by) }
    }

    #[inline(always)]
    fn wide_shl(self, pitch: u32) -> Self {
        let moved = self.odd.shl(pitch);
        Self { even: if WORDS == 1 { moved } else { moved | self.odd.wide_shl(64).shr(2 * pitch) }, odd: self.even }
    }

    #[inline(always)]
    fn wide_shr(self, pitch: u32) -> Self {
        let moved = self.even.shr(pitch);
        Self { even: self.odd, odd: if WORDS == 1 { moved } else { moved | self.even.wide_shr(64).shl(2 * pitch) } }
    }
}

impl<B: Lanes, const WORDS: usize> Stored for Interleaved<B, WORDS> {
    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        self.even.store(words);
        self.odd.store(&mut words[WORDS..]);
    }

    #[inline(always)]
    fn count(self) -> u32 {
        self.even.popcounts().add(self.odd.popcounts()).sum() as u32
    }

    #[inline(always)]
    fn least_count(self) -> u32 {
        (self.even | self.odd).count()
    }
}

impl<B: Siblings> Siblings for Interleaved<B, 1> {
    type Numbers = B::Numbers;

    #[inline(always)]
    fn gather(sets: [&[u64]; MAX_SIBLINGS]) -> Self {
        Self { even: B::gather(sets), odd: B::gather(each!(sets, |i| &sets[i][1..])) }
    }

    #[inline(always)]
    fn extract(self, sibling: usize, words: &mut [u64]) {
        self.even.extract(sibling, &mut words[..1]);
        self.odd.extract(sibling, &mut words[1..]);
    }

    #[inline(always)]
    fn sizes(self) -> B::Numbers {
        self.even.sizes().add(self.odd.sizes())
    }

    #[inline(always)]
    fn least_sizes(self) -> B::Numbers {
        (self.even | self.odd).sizes()
    }
}
