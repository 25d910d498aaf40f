//! The bitboard sizes. Small boards pack their rows tightly into integers; larger ones give each row 16, 32 or 64 bits
//! of a vector.

use super::siblings::{Siblings, Single};
use crate::cpu::{Multiword, Stored, Vectors};

pub(super) trait Size: Copy + Send + Sync + 'static {
    /// A set of cells in memory.
    type Cells: Copy + Send + Sync + AsRef<[u64]> + AsMut<[u64]>;
    /// The same set in registers.
    type Bits<V: Vectors>: Stored;
    /// A set for each of the children that are generated together.
    type Siblings<V: Vectors>: Siblings;
    const NO_CELLS: Self::Cells;

    /// The bits from one row to the next.
    fn pitch(width: usize) -> usize;
}

macro_rules! size {
    ($name:ident, $words:literal, $bits:ty, $siblings:ty, $pitch:expr) => {
        #[derive(Clone, Copy)]
        pub(super) struct $name;

        impl Size for $name {
            type Cells = [u64; $words];
            type Bits<V: Vectors> = $bits;
            type Siblings<V: Vectors> = $siblings;
            const NO_CELLS: Self::Cells = [0; $words];

            #[inline(always)]
            fn pitch(width: usize) -> usize {
                Option::unwrap_or($pitch, width)
            }
        }
    };
}
size!(Word, 1, u64, Multiword<V::Narrow, 1>, None);
size!(TwoWords, 2, u128, Multiword<V::Narrow, 2>, None);
size!(Rows16, 4, V::Words4, Single<V::Words4>, Some(16));
size!(Rows32, 16, V::Words16, Single<V::Words16>, Some(32));
size!(Rows64, 64, V::Words64, Single<V::Words64>, Some(64));
