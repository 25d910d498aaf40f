//! Move generation for the solver, several children at once: their positions, keys, tight bounds and ordering scores.

use super::board::load;
use super::game::{Fill, State};
use super::siblings::{MAX_SIBLINGS, Siblings, numbers};
use super::size::Size;
use crate::cpu::{Kernel, Lanes, Vectors, each};
use crate::games::{Game, Step, Successor, Value};

// Move-ordering weights, each for one cell.
/// A cell of the lead after the move, under rules without and with blocking.
const LEAD: i32 = 45;
const LEAD_WITH_BLOCKING: i32 = 64;
/// A cell that the mover, or the opponent, can take with one more move.
const MY_NEXT: u32 = 39;
const THEIR_NEXT: u32 = 30;
/// A cell that a player can take with two more moves.
const LATER: u32 = 17;
/// A cell of the mover's best, or second-best, colour among the cells that the opponent cannot take first.
const MY_BEST: u32 = 29;
const MY_SECOND: u32 = 8;
/// A cell of the whole evaluation, which repays its cost without blocking and from this many contested cells up.
const EVALUATION: i32 = 40;
const MIN_EVALUATED_CELLS: i16 = 50;

pub(super) struct Successors<'a, S: Size, P>(
    pub &'a Fill<S>,
    pub &'a State<S>,
    pub &'a mut Vec<Successor<State<S>>>,
    pub P,
);

impl<S: Size, P: Fn(u64)> Kernel for Successors<'_, S, P> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vectors>(self) {
        let Successors(fill, state, list, prefetch) = self;
        let contested = load::<S, V>(&state.contested);
        let mut colors =
            fill.useful_colors(state, contested, fill.board.neighbours(load::<S, V>(&state.mine)) & contested);
        while colors != 0 {
            let (mut batch, mut count) = ([colors.trailing_zeros() as u8; MAX_SIBLINGS], 0);
            for color in &mut batch[..<S::Siblings<V> as Siblings>::Numbers::COUNT] {
                *color = if colors == 0 { *color } else { colors.trailing_zeros() as u8 };
                (colors, count) = (colors & colors.wrapping_sub(1), count + usize::from(colors != 0));
            }
            fill.push_successors::<S::Siblings<V>>(state, batch, count, list, &prefetch);
        }
    }
}

impl<S: Size> Fill<S> {
    /// Appends the children for the first `count` of `colors`. Names with `my` refer to the mover in `state`.
    #[inline(always)]
    fn push_successors<B: Siblings>(
        &self,
        state: &State<S>,
        colors: [u8; MAX_SIBLINGS],
        count: usize,
        list: &mut Vec<Successor<State<S>>>,
        prefetch: &impl Fn(u64),
    ) {
        let board = &self.board;
        let colored = B::gather(each!([&[][..]; MAX_SIBLINGS], |i| board.colors[usize::from(colors[i])].as_ref()));
        let (mine, contested) = self.capture(state, colored);
        let my_frontier = board.neighbours(mine) & contested;
        let their_frontier = board.neighbours(B::load(state.theirs.as_ref())) & contested;

        // The keys come first, so that the table's entries arrive while the rest is worked out.
        let (first, left) = (list.len(), numbers(contested.sizes()));
        for sibling in 0..count {
            let [mut mine_after, mut contested_after, mut my_cells, mut their_cells] = [S::NO_CELLS; 4];
            mine.extract(sibling, mine_after.as_mut());
            contested.extract(sibling, contested_after.as_mut());
            my_frontier.extract(sibling, my_cells.as_mut());
            their_frontier.extract(sibling, their_cells.as_mut());
            let child = state.child(colors[sibling], mine_after, contested_after, left[sibling] as i16);
            let key = self.key_of(&child, &their_cells, &my_cells);
            prefetch(key);
            list.push(Successor {
                step: Step(colors[sibling].into()),
                key,
                bounds: (0, 0).into(),
                order_score: 0,
                state: child,
            });
        }

        let (my_next, their_next) = board.shallow_patches(my_frontier, their_frontier);
        let (my_next, their_next) = (my_next & contested, their_next & contested);

        // The opponent moves next and is sure of their best colour. The mover is then sure of the best colour among
        // the cells that the opponent does not touch, or of the second best if the rules let the opponent block one.
        let zero = B::Numbers::splat(0);
        let (mut their_best, mut my_best, mut my_second) = (zero, zero, zero);
        let open_to_them = if self.rules.allow_opponent_color { their_next } else { their_next.and_not(colored) };
        let safe = my_next.and_not(board.patches(their_next));
        for cells in &board.colors[..self.rules.color_count.into()] {
            let cells = B::load(cells.as_ref());
            let gain = (safe & cells).least_sizes();
            their_best = their_best.lane_max((open_to_them & cells).least_sizes());
            (my_best, my_second) = (my_best.lane_max(gain), my_second.lane_max(my_best.lane_min(gain)));
        }
        let my_sure = numbers(if self.rules.allow_opponent_color { my_best } else { my_second });
        let their_sure = numbers(their_best);

        // The order aims at the quickest proof, not the best move, so it mostly looks just two waves ahead.
        let free = contested.and_not(my_next | their_next);
        let (my_later, their_later) =
            board.shallow_patches(board.neighbours(my_next) & free, board.neighbours(their_next) & free);
        let gains = my_next.sizes().mul(MY_NEXT).add(my_best.mul(MY_BEST)).add(my_second.mul(MY_SECOND));
        let later = (my_later & free).sizes().mul(LATER).sub((their_later & free).sizes().mul(LATER));
        let order_score = numbers(gains.add(later).sub(their_next.sizes().mul(THEIR_NEXT)));
        for (sibling, successor) in list[first..].iter_mut().enumerate() {
            let child = &successor.state;
            let (lead, at_stake) = (Value::from(child.lead), Value::from(child.contested_count));
            let mut lower = lead - at_stake + 2 * their_sure[sibling] as Value;
            let mut upper = lead + at_stake - 2 * my_sure[sibling] as Value;
            if child.is_out_of_waits() {
                // The line may end as it stands before the sure cells are taken.
                (lower, upper) = if child.is_settled() { (lead, lead) } else { (lower, upper.max(lead)) };
            }
            let behind = match self.rules.allow_opponent_color {
                false => LEAD_WITH_BLOCKING * lead,
                true if state.contested_count < MIN_EVALUATED_CELLS => LEAD * lead,
                true => LEAD * lead + EVALUATION * self.evaluate(child) / self.unit,
            };
            successor.bounds = (lower * self.unit, upper * self.unit).into();
            successor.order_score = order_score[sibling] as i32 - behind;
        }
    }
}
