//! Who will get the contested cells: a race of two waves, each advancing one colour change at a time.

use super::board::load;
use super::game::{Fill, State};
use super::size::Size;
use crate::cpu::{Bits, Kernel, Vectors};

/// Waves further out than this share the last weight.
const WAVES: usize = 8;
/// The weights count in this part of a cell.
pub(super) const ONE: i32 = 256;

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
            let w = (230 - 8 * wave.min(WAVES as i32));
            sum += w * (mine.count() as i32 - theirs.count() as i32) + 60 * (mine & theirs).count() as i32;
            wave += 1;
        }
        sum
    }
}
