//! Where a playout puts its stones: a test that every lane can make at once, and that is the same for either player.

use super::hex::Hex;
use crate::cpu::Lanes;

/// The cells where a stone both joins and cuts; and among the `noticed` cells, those where it keeps a bridge or cuts
/// one next to where the colours meet. Noticing all of those makes playouts too much alike, and the search weaker.
#[inline(always)]
pub(super) fn urgent<L: Lanes, const W: usize>(stones: [Hex<L, W>; 2], noticed: Hex<L, W>) -> Hex<L, W> {
    // One word at a time, as the rings of a whole board do not fit in registers. A loop would not be unrolled.
    let mut cells = noticed;
    keep_urgent(&mut cells, 0, stones);
    keep_urgent(&mut cells, 1, stones);
    keep_urgent(&mut cells, 2, stones);
    keep_urgent(&mut cells, 3, stones);
    cells
}

#[inline(always)]
fn keep_urgent<L: Lanes, const W: usize>(cells: &mut Hex<L, W>, word: usize, stones: [Hex<L, W>; 2]) {
    if word < W {
        let (black, white) = (stones[0].ring(word), stones[1].ring(word));
        let (joins_black, joins_white) = (has_two_arcs(black), has_two_arcs(white));
        let meet = odd_beside_even(black, white) | odd_beside_even(white, black);
        cells.0[word] = (joins_black & joins_white) | ((joins_black | joins_white) & meet & cells.0[word]);
    }
}

/// Whether the ring falls into two or three separate arcs.
#[inline(always)]
fn has_two_arcs<L: Lanes>(ring: [L; 6]) -> L {
    // Two arcs cannot start side by side, so each pair of neighbours holds at most one start.
    let first = ring[0].without(ring[5]) | ring[1].without(ring[0]);
    let second = ring[2].without(ring[1]) | ring[3].without(ring[2]);
    let third = ring[4].without(ring[3]) | ring[5].without(ring[4]);
    (first & second) | (third & (first | second))
}

/// Whether an odd place of one ring is next to an even place of the other.
#[inline(always)]
fn odd_beside_even<L: Lanes>(odd: [L; 6], even: [L; 6]) -> L {
    (odd[1] & (even[0] | even[2])) | (odd[3] & (even[2] | even[4])) | (odd[5] & (even[4] | even[0]))
}
