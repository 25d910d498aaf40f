//! Move generation, with a prior for each stone from learned pattern weights.

use super::game::{State, Strands};
use super::patterns::{Neighbourhoods, STAGES};
use super::weights::{BY_NUMBER, BY_SHAPE};
use crate::cpu::{Kernel, Vectors};
use crate::games::{Step, Steps};

/// A stone that the mover may place, and the features that index its weights.
#[derive(Clone, Copy)]
pub(super) struct Stone {
    pub cell: usize,
    pub shape: usize,
    /// 0 for a turn's first stone, 1 for one in the middle, and 2 for its last.
    pub place_in_turn: usize,
    /// For the first stone of a turn: the stage of the game, and the stones that will follow.
    pub choice: Option<(usize, usize)>,
}

impl Stone {
    /// The learned weights are log-odds in hundredths.
    #[inline(always)]
    fn priority(self) -> i16 {
        BY_SHAPE[self.shape][self.place_in_turn] + self.choice.map_or(0, |(stage, more)| BY_NUMBER[stage][more])
    }
}

impl<const W: usize> Strands<W> {
    #[inline(always)]
    pub(super) fn for_each_stone(&self, state: &State<W>, mut visit: impl FnMut(Stone)) {
        let (empty, neighbourhoods) =
            (self.empty(state), Neighbourhoods::new(self.all, [state.mine(), state.theirs()]));
        let stage = (empty.size().saturating_sub(1) as usize * STAGES) / self.by_name.len();
        let starting = state.left == 0;
        for &number in if starting { &self.numbers } else { std::slice::from_ref(&state.number) } {
            let left = if starting { self.max_stones(state, number) } else { state.left };
            let Some(more) = usize::from(left).checked_sub(1) else { continue };
            let place_in_turn = if more == 0 { 2 } else { usize::from(!starting) };
            let pool = self.numbered[usize::from(number)] & empty;
            // If the turn must cover every cell of the pool, their order does not matter, so only one is listed.
            for cell in if pool.size() == u64::from(left) { pool.lowest() } else { pool } {
                visit(Stone {
                    cell,
                    shape: neighbourhoods.shape(cell),
                    place_in_turn,
                    choice: starting.then_some((stage, more)),
                });
            }
        }
    }
}

pub(super) struct ListSteps<'a, const W: usize>(pub &'a Strands<W>, pub &'a State<W>, pub &'a mut Steps);

impl<const W: usize> Kernel for ListSteps<'_, W> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vectors>(self) {
        let ListSteps(game, state, steps) = self;
        game.for_each_stone(state, |stone| steps.push(Step(stone.cell as u16), stone.priority()));
    }
}
