//! Local patterns: the stones on the six neighbours of a cell, reduced by symmetry.

use super::hex::{Cells, stride};

/// A pattern has six bits for the mover's stones around a cell, then six for the opponent's. A neighbour that is off
/// the board has both. The bits run as the neighbours lie in memory: two above, left, right, two below.
const PATTERNS: usize = 1 << 12;
/// Patterns that are rotations or reflections of each other have one shape.
pub(super) const SHAPES: usize = 430;
/// Weights differ for the first stone of a turn, one in the middle, and the last.
pub(super) const PLACES_IN_TURN: usize = 3;
/// The choice of a number has separate weights for each of this many stages of the game.
pub(super) const STAGES: usize = 4;

/// The shape of each pattern, numbered in the order in which they first occur.
static SHAPE_OF: [u16; PATTERNS] = {
    const CLOCKWISE: [usize; 6] = [0, 1, 3, 5, 4, 2];
    let (mut shapes, mut count, mut pattern) = ([u16::MAX; PATTERNS], 0, 0);
    while pattern < PATTERNS {
        let mut symmetry = if shapes[pattern] == u16::MAX { 0 } else { 12 };
        count += (symmetry == 0) as u16;
        while symmetry < 12 {
            let (mut image, mut from) = (0, 0);
            while from < 6 {
                let to = if symmetry < 6 { symmetry + from } else { symmetry - from } % 6;
                image |= (pattern >> CLOCKWISE[from] & 0b100_0001) << CLOCKWISE[to];
                from += 1;
            }
            shapes[image] = count - 1;
            symmetry += 1;
        }
        pattern += 1;
    }
    assert!(count as usize == SHAPES);
    shapes
};

/// Both players' stones as bytes, with a margin, so that one load fetches all that is around a cell.
pub(super) struct Neighbourhoods<const W: usize>([[u8; 48]; 2]);

impl<const W: usize> Neighbourhoods<W> {
    #[inline(always)]
    pub fn new(all: Cells<W>, stones: [Cells<W>; 2]) -> Self {
        let mut bytes = [[u8::MAX; 48]; 2];
        for (bytes, stones) in bytes.iter_mut().zip(stones) {
            for word in 0..W {
                bytes[8 + 8 * word..][..8].copy_from_slice(&(stones.0[word] | !all.0[word]).to_le_bytes());
            }
        }
        Self(bytes)
    }

    #[inline(always)]
    pub fn shape(&self, cell: usize) -> usize {
        let stride = stride::<W>() as usize;
        let (first, mut pattern) = (64 + cell % 256 - stride, 0);
        for (side, bytes) in self.0.iter().enumerate() {
            let mut word = [0; 8];
            word.copy_from_slice(&bytes[first / 8..][..8]);
            let bits = u64::from_le_bytes(word) >> (first % 8);
            let ring = bits & 3 | bits >> (stride - 3) & 4 | bits >> (stride - 2) & 8 | bits >> (2 * stride - 5) & 48;
            pattern |= (ring as usize) << (6 * side);
        }
        SHAPE_OF[pattern].into()
    }
}
