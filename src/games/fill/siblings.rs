//! Sets of cells for several positions at once. A small board takes one lane of a vector, and a large one all of it.

use crate::cpu::{Bits, Lanes, bit_operators, each};

/// [`Bits::load`] gives every position the same set.
pub(super) trait Siblings: Bits {
    /// A number for each position.
    type Numbers: Lanes;

    /// Reads each position's set from its own words.
    fn gather(sets: [&[u64]; MOST]) -> Self;
    /// Writes one position's set.
    fn extract(self, sibling: usize, words: &mut [u64]);
    fn sizes(self) -> Self::Numbers;
}

/// The most positions side by side.
pub(super) const MOST: usize = 4;

#[inline(always)]
pub(super) fn numbers(lanes: impl Lanes) -> [u64; MOST] {
    let mut numbers = [0; MOST];
    lanes.store(&mut numbers);
    numbers
}

/// One position.
#[derive(Clone, Copy)]
pub(super) struct Alone<B>(B);

bit_operators!([B: Bits] Alone<B>, |a, b| Self(a.0 & b.0), Self(a.0 | b.0), Self(a.0 ^ b.0));

macro_rules! forward_shifts {
    ($($name:ident),*) => {$(
        #[inline(always)]
        fn $name(self, by: u32) -> Self {
            Self(self.0.$name(by))
        }
    )*};
}

impl<B: Bits> Bits for Alone<B> {
    forward_shifts!(up, down, carry_up, carry_down);

    #[inline(always)]
    fn load(words: &[u64]) -> Self {
        Self(B::load(words))
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        Self(self.0.without(other.0))
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        self.0.is_empty()
    }
}

impl<B: crate::cpu::Stored> Siblings for Alone<B> {
    type Numbers = u64;

    #[inline(always)]
    fn gather(sets: [&[u64]; MOST]) -> Self {
        Self::load(sets[0])
    }

    #[inline(always)]
    fn extract(self, _: usize, words: &mut [u64]) {
        self.0.store(words);
    }

    #[inline(always)]
    fn sizes(self) -> u64 {
        self.0.count().into()
    }
}

/// A position of `W` words in each lane.
#[derive(Clone, Copy)]
pub(super) struct InLanes<L, const W: usize>([L; W]);

bit_operators!(
    [L: Lanes, const W: usize] InLanes<L, W>,
    |a, b| Self(each!(a.0, |i| a.0[i] & b.0[i])),
    Self(each!(a.0, |i| a.0[i] | b.0[i])),
    Self(each!(a.0, |i| a.0[i] ^ b.0[i]))
);

impl<L: Lanes, const W: usize> Bits for InLanes<L, W> {
    #[inline(always)]
    fn load(words: &[u64]) -> Self {
        Self(each!([L::splat(0); W], |i| L::splat(words[i])))
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        Self(each!(self.0, |i| self.0[i].without(other.0[i])))
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        (self.0[0] | self.0[W - 1]).is_empty()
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

    #[inline(always)]
    fn carry_up(self, by: u32) -> Self {
        self.up(by)
    }

    #[inline(always)]
    fn carry_down(self, by: u32) -> Self {
        self.down(by)
    }
}

impl<L: Lanes, const W: usize> Siblings for InLanes<L, W> {
    type Numbers = L;

    #[inline(always)]
    fn gather([a, b, c, d]: [&[u64]; MOST]) -> Self {
        Self(each!([L::splat(0); W], |i| L::load(&[a[i], b[i], c[i], d[i]])))
    }

    #[inline(always)]
    fn extract(self, sibling: usize, words: &mut [u64]) {
        words.copy_from_slice(&each!([0; W], |i| numbers(self.0[i])[sibling % MOST]));
    }

    #[inline(always)]
    fn sizes(self) -> L {
        const { assert!(W <= 2 && L::COUNT <= MOST) };
        if W == 1 { self.0[0].counts() } else { self.0[0].counts().plus(self.0[W - 1].counts()) }
    }
}
