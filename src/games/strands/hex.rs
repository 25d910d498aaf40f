//! The geometry of a hexagonal bitboard, for one board or for one in each vector lane.
//!
//! Rows are a fixed stride apart and slanted, so that the six neighbours of a cell are at ±1, ±stride and
//! ±(stride - 1). Each row ends in a spare bit, so a shift never joins one row to the next.

use crate::cpu::{Bits, Lanes, Multiword, each};

/// A set of cells on one board.
pub(super) type Cells<const W: usize> = Multiword<u64, W>;

/// The bits from one row to the next, on a bitboard of `W` words.
#[inline(always)]
pub(super) const fn stride<const W: usize>() -> u32 {
    if W == 2 { 12 } else { 16 }
}

/// The bit of a cell, given the side of the board.
pub(super) fn cell_index<const W: usize>(side: usize, row: usize, place: usize) -> usize {
    row * stride::<W>() as usize + (side - 1).saturating_sub(row) + place
}

/// One word of `cells` shifted in each of the six directions, in circular order.
#[inline(always)]
pub(super) fn ring<L: Lanes, const W: usize>(cells: Multiword<L, W>, word: usize) -> [L; 6] {
    let stride = stride::<W>();
    let ring = [
        cells.shl(1),
        cells.shl(stride),
        cells.shl(stride - 1),
        cells.shr(1),
        cells.shr(stride),
        cells.shr(stride - 1),
    ];
    each!([cells.0[0]; 6], |i| ring[i].0[word])
}

/// The cells and their neighbours. The result may have bits off the board.
#[inline(always)]
pub(super) fn dilate<L: Lanes, const W: usize>(cells: Multiword<L, W>) -> Multiword<L, W> {
    let (east, west) = (cells | cells.shl(1), cells | cells.shr(1));
    east | west | west.shl(stride::<W>()) | east.shr(stride::<W>())
}

/// Flood fill: the groups of `stones` that hold a cell of `seed`.
#[inline(always)]
pub(super) fn flood<L: Lanes, const W: usize>(stones: Multiword<L, W>, seed: Multiword<L, W>) -> Multiword<L, W> {
    let mut group = seed;
    loop {
        let once = dilate(group) & stones;
        group = dilate(once) & stones;
        if (group ^ once).is_empty() {
            return group;
        }
    }
}
