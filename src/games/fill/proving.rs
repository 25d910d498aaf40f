//! The children of a node in a proof, several at once: their positions, keys, tight bounds and order.

use super::board::load;
use super::game::{Fill, State};
use super::siblings::{MOST, Siblings, numbers};
use super::size::Size;
use crate::cpu::{Kernel, Lanes, Vectors, each};
use crate::games::{Step, Successor, Value};

/// What a cell adds to a child's order_score: one that is taken, in either first wave, in a second wave, and in the best
/// and second-best colour that the opponent cannot reach.
const TAKEN: i32 = 45;
const TAKEN_WITH_BLOCKING: i32 = 64;
const MY_NEXT: u32 = 39;
const THEIR_NEXT: u32 = 30;
const LATER: u32 = 17;
const MY_BEST: u32 = 29;
const MY_SECOND: u32 = 8;

pub(super) struct Successors<'a, S: Size>(pub &'a Fill<S>, pub &'a State<S>, pub &'a mut Vec<Successor<State<S>>>);

impl<S: Size> Kernel for Successors<'_, S> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vectors>(self) {
        let Successors(fill, state, list) = self;
        let contested = load::<S, V>(&state.contested);
        let mut colors = fill.useful_colors(state, contested, fill.board.around(load::<S, V>(&state.mine)) & contested);
        while colors != 0 {
            let (mut batch, mut count) = ([colors.trailing_zeros() as u8; MOST], 0);
            for color in &mut batch[..<S::Siblings<V> as Siblings>::Numbers::COUNT] {
                *color = if colors == 0 { *color } else { colors.trailing_zeros() as u8 };
                (colors, count) = (colors & colors.wrapping_sub(1), count + usize::from(colors != 0));
            }
            fill.push_successors::<S::Siblings<V>>(state, batch, count, list);
        }
    }
}

impl<S: Size> Fill<S> {
    /// "Mine" is the player who moves in `state`, throughout.
    #[inline(always)]
    fn push_successors<B: Siblings>(
        &self,
        state: &State<S>,
        colors: [u8; MOST],
        count: usize,
        list: &mut Vec<Successor<State<S>>>,
    ) {
        let board = &self.board;
        let colored = B::gather(each!([&[][..]; MOST], |i| board.colors[usize::from(colors[i])].as_ref()));
        let (mine, contested) = self.take(state, colored);
        let my_front = board.around(mine) & contested;
        let their_front = board.around(B::load(state.theirs.as_ref())) & contested;
        let (my_next, their_next) = board.most_of_patches(my_front, their_front);
        let (my_next, their_next) = (my_next & contested, their_next & contested);

        // They move next, and can take their best colour. Whatever they do, I can take my best among the cells that
        // they do not touch; or the second best, if they can block one.
        let zero = B::Numbers::splat(0);
        let (mut their_best, mut my_best, mut my_second) = (zero, zero, zero);
        let open_to_them = if self.rules.allow_opponent_color { their_next } else { their_next.without(colored) };
        let safe = my_next.without(board.patches(their_next));
        for cells in &board.colors[..self.rules.color_count.into()] {
            let cells = B::load(cells.as_ref());
            let gain = (safe & cells).sizes();
            their_best = their_best.greater((open_to_them & cells).sizes());
            (my_best, my_second) = (my_best.greater(gain), my_second.greater(my_best.lesser(gain)));
        }
        let my_sure = numbers(if self.rules.allow_opponent_color { my_best } else { my_second });
        let their_sure = numbers(their_best);

        // The order aims at the quickest proof, not the best move, so it looks only two waves ahead.
        let free = contested.without(my_next | their_next);
        let (my_later, their_later) =
            board.most_of_patches(board.around(my_next) & free, board.around(their_next) & free);
        let gains = my_next.sizes().times(MY_NEXT).plus(my_best.times(MY_BEST)).plus(my_second.times(MY_SECOND));
        let later = (my_later & free).sizes().times(LATER).minus((their_later & free).sizes().times(LATER));
        let order_score = numbers(gains.plus(later).minus(their_next.sizes().times(THEIR_NEXT)));
        let left = numbers(contested.sizes());
        for sibling in 0..count {
            let [mut mine_after, mut contested_after, mut my_cells, mut their_cells] = [S::NO_CELLS; 4];
            mine.extract(sibling, mine_after.as_mut());
            contested.extract(sibling, contested_after.as_mut());
            my_front.extract(sibling, my_cells.as_mut());
            their_front.extract(sibling, their_cells.as_mut());
            let child = state.followed_by(colors[sibling], mine_after, contested_after, left[sibling] as i16);
            let (lead, at_stake) =
                (Value::from(child.lead), if child.is_settled() { 0 } else { Value::from(child.contested_count) });
            // Waiting may end the line before any sure cell is taken, so the lead as it stands is always possible.
            let lower = lead - (at_stake - 2 * their_sure[sibling] as Value).max(0);
            let upper = lead + (at_stake - 2 * my_sure[sibling] as Value).max(0);
            list.push(Successor {
                step: Step(colors[sibling].into()),
                key: self.key_of(&child, &their_cells, &my_cells),
                bounds: (lower * self.unit, upper * self.unit),
                order_score: order_score[sibling] as i32
                    - if self.rules.allow_opponent_color { TAKEN } else { TAKEN_WITH_BLOCKING } * lead,
                state: child,
            });
        }
    }
}
