//! Voronoi evaluation: a contested cell counts for the player who reaches it in fewer moves. A breadth-first search
//! runs from each territory, and each of its waves is one colour change.

use super::board::load;
use super::game::{Fill, State};
use super::size::Size;
use crate::cpu::{Bits, Kernel, Stored, Vectors};

/// The fixed-point scale of the weights: the value of one whole cell.
pub(super) const WEIGHT_SCALE: i32 = 256;
/// The weight of a cell in the first wave. It falls by `WEIGHT_DECAY` in each of the next `DECAY_WAVES` waves.
const FIRST_WAVE_WEIGHT: i32 = 240;
const WEIGHT_DECAY: i32 = 8;
const DECAY_WAVES: i32 = 8;
/// What a cell that both reach in the same wave is worth to the mover.
const TIE_WEIGHT: i32 = 70;

pub(super) struct Voronoi<'a, S: Size>(pub &'a Fill<S>, pub &'a State<S>);

impl<S: Size> Kernel for Voronoi<'_, S> {
    /// The mover's expected lead among the contested cells, times [`WEIGHT_SCALE`].
    type Output = i32;

    #[inline(always)]
    fn run<V: Vectors>(self) -> i32 {
        let Voronoi(Fill { board, .. }, state) = self;
        let (mut mine, mut theirs) = (load::<S, V>(&state.mine), load::<S, V>(&state.theirs));
        let mut free = load::<S, V>(&state.contested);
        let (mut sum, mut wave) = (0, 0);
        while !free.is_empty() {
            (mine, theirs) = board.shallow_patches(board.neighbours(mine) & free, board.neighbours(theirs) & free);
            (mine, theirs) = (mine & free, theirs & free);
            free = free.and_not(mine | theirs);
            let weight = FIRST_WAVE_WEIGHT - WEIGHT_DECAY * wave.min(DECAY_WAVES);
            sum += weight * (mine.count() as i32 - theirs.count() as i32) + TIE_WEIGHT * (mine & theirs).count() as i32;
            wave += 1;
        }
        sum
    }
}
