//! Bitboards for several children of a node at once. A small board takes one lane of a vector, so that siblings are
//! computed together. A large board takes the whole vector.

use crate::cpu::{Bits, Lanes, Multiword, Stored, bit_operators};

/// A set of cells for each of some sibling positions. [`Bits::load`] gives every position the same set.
pub(super) trait Siblings: Bits {
    /// A number for each position.
    type Numbers: Lanes;

    /// Reads each position's set from its own words.
    fn gather(sets: [&[u64]; MAX_SIBLINGS]) -> Self;
    /// Writes one position's set.
    fn extract(self, sibling: usize, words: &mut [u64]);
    /// The number of cells in each position's set.
    fn sizes(self) -> Self::Numbers;

    /// As [`Stored::least_count`].
    #[inline(always)]
    fn least_sizes(self) -> Self::Numbers {
        self.sizes()
    }
}

/// The most positions side by side.
pub(super) const MAX_SIBLINGS: usize = 4;

#[inline(always)]
pub(super) fn numbers(lanes: impl Lanes) -> [u64; MAX_SIBLINGS] {
    let mut numbers = [0; MAX_SIBLINGS];
    lanes.store(&mut numbers);
    numbers
}

/// A single position that takes the whole vector.
#[derive(Clone, Copy)]
pub(super) struct Single<B>(B);

bit_operators!([B: Bits] Single<B>, |a, b| Self(a.0 & b.0), Self(a.0 | b.0), Self(a.0 ^ b.0));

macro_rules! forward_shifts {
    ($($name:ident),*) => {$(
        #[inline(always)]
        fn $name(self, by: u32) -> Self {
            Self(self.0.$name(by))
        }
    )*};
}

impl<B: Bits> Bits for Single<B> {
    forward_shifts!(shl, shr, wide_shl, wide_shr);

    #[inline(always)]
    fn load(words: &[u64]) -> Self {
        Self(B::load(words))
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        Self(self.0.and_not(other.0))
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        self.0.is_empty()
    }
}

impl<B: Stored> Siblings for Single<B> {
    type Numbers = u64;

    #[inline(always)]
    fn gather(sets: [&[u64]; MAX_SIBLINGS]) -> Self {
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

impl<L: Lanes> Siblings for Multiword<L, 1> {
    type Numbers = L;

    #[inline(always)]
    fn gather([a, b, c, d]: [&[u64]; MAX_SIBLINGS]) -> Self {
        Self([L::load(&[a[0], b[0], c[0], d[0]])])
    }

    #[inline(always)]
    fn extract(self, sibling: usize, words: &mut [u64]) {
        words[0] = numbers(self.0[0])[sibling % MAX_SIBLINGS];
    }

    #[inline(always)]
    fn sizes(self) -> L {
        const { assert!(L::COUNT <= MAX_SIBLINGS) };
        self.size()
    }
}
