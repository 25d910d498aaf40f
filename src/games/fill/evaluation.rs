//! Who will get the contested cells: a race of two waves, each advancing one colour change at a time.

use super::board::load;
use super::game::{Fill, State};
use super::size::Size;
use crate::cpu::{Bits, Kernel, Stored, Vectors};

/// The weights count in this part of a cell.
pub(super) const ONE: i32 = 256;
/// A cell that a player reaches first is worth this in the first wave, and `FADE` less in each of the next `WAVES`.
const NEAREST: i32 = 240;
const FADE: i32 = 8;
const WAVES: i32 = 8;
/// What a cell that both reach in the same wave is worth to the mover.
const TIED: i32 = 70;

pub(super) struct Race<'a, S: Size>(pub &'a Fill<S>, pub &'a State<S>);

impl<S: Size> Kernel for Race<'_, S> {
    /// The mover's expected lead among the contested cells, times [`ONE`].
    type Output = i32;

    #[inline(always)]
    fn run<V: Vectors>(self) -> i32 {
        let Race(Fill { board, .. }, state) = self;
        let (mut mine, mut theirs) = (load::<S, V>(&state.mine), load::<S, V>(&state.theirs));
        let mut free = load::<S, V>(&state.contested);
        let (mut sum, mut wave) = (0, 0);
        while !free.is_empty() {
            (mine, theirs) = board.most_of_patches(board.around(mine) & free, board.around(theirs) & free);
            (mine, theirs) = (mine & free, theirs & free);
            free = free.without(mine | theirs);
            let weight = NEAREST - FADE * wave.min(WAVES);
            sum += weight * (mine.count() as i32 - theirs.count() as i32) + TIED * (mine & theirs).count() as i32;
            wave += 1;
        }
        sum
    }
}
