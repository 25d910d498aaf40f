//! The playout policy. It is branch-free and the same for both players, so all lanes can apply it at once.

use super::hex::ring;
use crate::cpu::{Lanes, Multiword};

/// The urgent cells: those where a stone both connects and cuts, and those of the random set `sampled` where it keeps
/// or cuts a bridge next to a contact between the colours. Without the sampling, playouts are too much alike and the
/// search is weaker.
#[inline(always)]
pub(super) fn urgent<L: Lanes, const W: usize>(
    stones: [Multiword<L, W>; 2],
    sampled: Multiword<L, W>,
) -> Multiword<L, W> {
    // One word at a time, as the rings of a whole board do not fit in registers. A loop would not be unrolled.
    let mut cells = sampled;
    keep_urgent(&mut cells, 0, stones);
    keep_urgent(&mut cells, 1, stones);
    keep_urgent(&mut cells, 2, stones);
    keep_urgent(&mut cells, 3, stones);
    cells
}

#[inline(always)]
fn keep_urgent<L: Lanes, const W: usize>(cells: &mut Multiword<L, W>, word: usize, stones: [Multiword<L, W>; 2]) {
    if word < W {
        let (black, white) = (ring(stones[0], word), ring(stones[1], word));
        let (joins_black, joins_white) = (has_two_arcs(black), has_two_arcs(white));
        let meet = odd_beside_even(black, white) | odd_beside_even(white, black);
        cells.0[word] = (joins_black & joins_white) | ((joins_black | joins_white) & meet & cells.0[word]);
    }
}

/// Whether the ring falls into two or three separate arcs.
#[inline(always)]
fn has_two_arcs<L: Lanes>(ring: [L; 6]) -> L {
    // Two arcs cannot start side by side, so each pair of neighbours holds at most one start.
    let first = ring[0].and_not(ring[5]) | ring[1].and_not(ring[0]);
    let second = ring[2].and_not(ring[1]) | ring[3].and_not(ring[2]);
    let third = ring[4].and_not(ring[3]) | ring[5].and_not(ring[4]);
    (first & second) | (third & (first | second))
}

/// Whether an odd place of one ring is next to an even place of the other.
#[inline(always)]
fn odd_beside_even<L: Lanes>(odd: [L; 6], even: [L; 6]) -> L {
    (odd[1] & (even[0] | even[2])) | (odd[3] & (even[2] | even[4])) | (odd[5] & (even[4] | even[0]))
}
