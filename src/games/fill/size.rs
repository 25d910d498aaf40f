//! The bitboard sizes. Small boards pack their rows tightly into integers; larger ones give each row 16, 21, 32 or 64 bits
//! of a vector.

use super::interleaved::{Interleaved, PITCH, bit_in_vectors, bit_in_words};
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

    /// The bit that stands for a cell.
    fn bit(width: usize, row: usize, column: usize) -> usize {
        row * Self::pitch(width) + column
    }
}

macro_rules! size {
    ($name:ident, $words:literal, $bits:ty, $siblings:ty, $pitch:expr $(, $bit:path)?) => {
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

            $(fn bit(width: usize, row: usize, column: usize) -> usize {
                $bit(width, row, column)
            })?
        }
    };
}
size!(Word, 1, u64, Multiword<V::Narrow, 1>, None);
size!(TwoWords, 2, Interleaved<u64, 1>, Interleaved<Multiword<V::Narrow, 1>, 1>, None, bit_in_words);
size!(Rows16, 4, V::Words4, Single<V::Words4>, Some(16));
size!(Rows21, 8, Interleaved<V::Words4, 4>, Single<Interleaved<V::Words4, 4>>, Some(PITCH), bit_in_vectors);
size!(Rows32, 16, V::Words16, Single<V::Words16>, Some(32));
size!(Rows64, 64, V::Words64, Single<V::Words64>, Some(64));
