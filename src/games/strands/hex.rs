//! Sets of cells on a hexagonal board, for one board or for one in each vector lane.
//!
//! Rows are a fixed stride apart and slanted, so that the six neighbours of a cell are at ±1, ±stride and
//! ±(stride - 1). Each row ends in a spare bit, so a shift never joins one row to the next.

use crate::cpu::{Lanes, bit_operators, each};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Hex<L, const W: usize>(pub [L; W]);

/// The cells of one board.
pub(super) type Cells<const W: usize> = Hex<u64, W>;

bit_operators!(
    [L: Lanes, const W: usize] Hex<L, W>,
    |a, b| Self(each!(a.0, |i| a.0[i] & b.0[i])),
    Self(each!(a.0, |i| a.0[i] | b.0[i])),
    Self(each!(a.0, |i| a.0[i] ^ b.0[i]))
);

impl<L: Lanes, const W: usize> Hex<L, W> {
    pub const STRIDE: u32 = if W == 2 { 12 } else { 16 };

    #[inline(always)]
    pub fn splat(cells: Cells<W>) -> Self {
        Self(each!([L::splat(0); W], |i| L::splat(cells.0[i])))
    }

    #[inline(always)]
    pub fn without(self, other: Self) -> Self {
        Self(each!(self.0, |i| self.0[i].without(other.0[i])))
    }

    /// Not zero in the lanes that hold any cell.
    #[inline(always)]
    pub fn occupied(self) -> L {
        let mut any = self.0[0];
        for i in 1..W {
            any = any | self.0[i];
        }
        any
    }

    #[inline(always)]
    pub fn size(self) -> L {
        let mut size = self.0[0].counts();
        for i in 1..W {
            size = size.plus(self.0[i].counts());
        }
        size
    }

    /// `set` in the lanes where `test` is not zero, and `clear` in the others.
    #[inline(always)]
    pub fn choose(test: L, set: Self, clear: Self) -> Self {
        Self(each!(set.0, |i| test.choose(set.0[i], clear.0[i])))
    }

    /// The cells that are also `wanted`; or all of them, where there is none such.
    #[inline(always)]
    pub fn prefer(self, wanted: Self) -> Self {
        let both = self & wanted;
        both | (self & Self([both.occupied().zeros(); W]))
    }

    #[inline(always)]
    pub fn lowest(self) -> Self {
        let (zero, mut lowest) = (L::splat(0), self.0);
        let mut before = zero;
        for word in &mut lowest {
            (*word, before) = (*word & zero.minus(*word) & before.zeros(), before | *word);
        }
        Self(lowest)
    }

    #[inline(always)]
    fn up(self, by: u32) -> Self {
        Self(each!(self.0, |i| if i > 0 { self.0[i].up(by) | self.0[i - 1].down(64 - by) } else { self.0[i].up(by) }))
    }

    #[inline(always)]
    fn down(self, by: u32) -> Self {
        Self(each!(self.0, |i| if i + 1 < W {
            self.0[i].down(by) | self.0[i + 1].up(64 - by)
        } else {
            self.0[i].down(by)
        }))
    }

    /// One word of the set as it is moved to each of the six neighbours, going round.
    #[inline(always)]
    pub fn ring(self, word: usize) -> [L; 6] {
        let stride = Self::STRIDE;
        let ring =
            [self.up(1), self.up(stride), self.up(stride - 1), self.down(1), self.down(stride), self.down(stride - 1)];
        each!([self.0[0]; 6], |i| ring[i].0[word])
    }

    /// The cells and their neighbours, with some bits off the board.
    #[inline(always)]
    pub fn grown(self) -> Self {
        let (east, west) = (self | self.up(1), self | self.down(1));
        east | west | west.up(Self::STRIDE) | east.down(Self::STRIDE)
    }

    /// The groups of `self` that hold the cells of `seed`.
    #[inline(always)]
    pub fn group_of(self, seed: Self) -> Self {
        let mut group = seed;
        loop {
            let once = group.grown() & self;
            group = once.grown() & self;
            if (group ^ once).occupied().is_empty() {
                return group;
            }
        }
    }
}

impl<const W: usize> Cells<W> {
    pub const NONE: Self = Self([0; W]);

    /// The bit of a cell, given the side of the board.
    pub fn index(side: usize, row: usize, place: usize) -> usize {
        row * Self::STRIDE as usize + (side - 1).saturating_sub(row) + place
    }

    #[inline(always)]
    pub fn single(cell: usize) -> Self {
        Self(each!([0; W], |i| u64::from(cell / 64 == i) << (cell % 64)))
    }

    #[inline(always)]
    pub fn contains(self, cell: usize) -> bool {
        self.0[cell / 64] >> (cell % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.occupied() == 0
    }
}

impl<const W: usize> Iterator for Cells<W> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let word = self.0.iter().position(|&word| word != 0)?;
        let bit = self.0[word].trailing_zeros() as usize;
        self.0[word] &= self.0[word] - 1;
        Some(word * 64 + bit)
    }
}
