//! The steps open to the mover, with a quick guess at their worth.

use super::game::{State, Strands, choose_number};
use super::hex::Cells;
use crate::cpu::{Kernel, Vectors};
use crate::games::{Step, Steps};

pub(super) struct ListSteps<'a, const W: usize>(pub &'a Strands<W>, pub &'a State<W>, pub &'a mut Steps);

/// What makes a cell worth covering.
struct Features<const W: usize> {
    empty: Cells<W>,
    joins: Cells<W>,
    cuts: Cells<W>,
    near_mine: Cells<W>,
    near_theirs: Cells<W>,
}

impl<const W: usize> Features<W> {
    #[inline(always)]
    fn worth(&self, cell: usize) -> i16 {
        let room = (Cells::single(cell).grown() & self.empty).size() as i16;
        let junctions = i16::from(self.joins.contains(cell)) + i16::from(self.cuts.contains(cell));
        let contacts = i16::from(self.near_mine.contains(cell)) + i16::from(self.near_theirs.contains(cell));
        2 * room + 8 * junctions + 3 * contacts
    }
}

impl<const W: usize> Kernel for ListSteps<'_, W> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vectors>(self) {
        let ListSteps(game, state, steps) = self;
        let (mine, theirs, empty) = (state.mine(), state.theirs(), game.empty(state));
        let pool = game.numbered[usize::from(state.number)] & empty;
        if state.is_opening() {
            return steps.push(choose_number(2), 0);
        }
        if state.left > 0 && pool.size() == u64::from(state.left) {
            // All of them must be covered, so one order is enough.
            return pool.take(1).for_each(|cell| steps.push(Step(cell as u16), 0));
        }
        let (joins, cuts) = (mine.junctions(), theirs.junctions());
        let features = Features { empty, joins, cuts, near_mine: mine.grown(), near_theirs: theirs.grown() };
        if state.left > 0 {
            for cell in pool {
                steps.push(Step(cell as u16), features.worth(cell));
            }
            return;
        }
        for &number in &game.numbers {
            let (cells, mut best) = (game.numbered[usize::from(number)] & empty, 0);
            for cell in cells {
                best = best.max(features.worth(cell));
            }
            if !cells.is_empty() {
                steps.push(choose_number(number), best + cells.size().min(number.into()) as i16);
            }
        }
    }
}
