//! The player that puts all its robots on one square.

use super::Turn;
use crate::games::rectangle::geometry::Rect;
use crate::games::rectangle::notation::Orders;
use crate::games::rectangle::open_cells::OpenCells;
use crate::games::rectangle::planning::Plan;
use crate::games::rectangle::planning::schedule::{Hand, Hands, schedule};
use crate::games::rectangle::planning::survey::Survey;
use crate::games::rectangle::planning::task::{Duty, Stretch, Task, is_live};

/// The squares compared when a new one is needed.
const SQUARES_TRIED: usize = 600;

impl Turn<'_> {
    /// The robots repair their square, until it is closed or cannot be, or has taken half as long again as it should.
    pub(super) fn big_square(&mut self, duties: &mut Vec<Duty>) -> Plan {
        let state = self.state;
        if !state.is_placed() {
            let square = self.first_square();
            let cells = square.spread(state.rules.team_size(), 0);
            *duties = self.shares(square, &cells.iter().map(|&cell| Hand { cell, ready: 1 }).collect());
            return Plan::forced(Orders::Place(cells), duties.clone());
        }
        duties.iter_mut().for_each(Duty::age);
        let current = duties.iter().find_map(Duty::outline);
        let is_in_time = |duty: &Duty| matches!(duty.0.first(), Some(Task::Paint(stretch)) if stretch.deadline > 0);
        if !current.is_some_and(|square| is_live(&state.board, square)) || !duties.iter().any(is_in_time) {
            let hands: Hands = state.team(self.player).iter().map(|&cell| Hand { cell, ready: 0 }).collect();
            let square = self.next_square(&hands, current);
            *duties = self.shares(square, &hands);
        }
        let plan = Plan::of_duties(state, self.player, duties.clone());
        duties.clone_from(&plan.duties);
        plan
    }

    /// A square of at least two thirds of the longest side that the grid and the rounds allow.
    fn first_square(&mut self) -> Rect {
        let rules = &self.state.rules;
        let reach = u32::from(rules.robots) * self.state.rounds_left() / 4;
        let longest = reach.clamp(2, u32::from(rules.size) - 1) as usize;
        let side = longest - self.rng.below(longest / 3 + 1);
        self.square_of(side)
    }

    fn square_of(&mut self, side: usize) -> Rect {
        let room = usize::from(self.state.rules.size) - side;
        let (x0, y0) = (self.rng.below(room) as i16, self.rng.below(room) as i16);
        Rect { x0, y0, x1: x0 + side as i16, y1: y0 + side as i16 }
    }

    /// The square that scores fastest, other than the one just given up. Paint already there counts.
    fn next_square(&mut self, hands: &[Hand], given_up: Option<Rect>) -> Rect {
        let (state, open) = (self.state, OpenCells::new(&self.state.board));
        let survey = Survey { board: &state.board, open: &open, player: self.player, hands, runs: &[] };
        let rate = |square: &Rect| match (open.gain(*square), survey.time(*square)) {
            (gain, time) if time as u32 <= state.rounds_left() && Some(*square) != given_up => {
                1000 * gain / i32::from(time.max(1))
            }
            _ => 0,
        };
        let squares = (0..SQUARES_TRIED).map(|_| {
            let side = 2 + self.rng.below(usize::from(state.rules.size) - 2);
            self.square_of(side)
        });
        // Without notes, the square in progress is the one that the robots stand on.
        let occupied = hands.iter().map(|hand| Rect::spanning(hand.cell, hand.cell)).reduce(Rect::joined);
        let occupied =
            occupied.map(|rect| rect.fitted(state.board.size)).filter(|rect| rect.x1 - rect.x0 == rect.y1 - rect.y0);
        squares.chain(occupied).max_by_key(rate).unwrap_or(state.board.bounds())
    }

    fn shares(&mut self, square: Rect, hands: &Hands) -> Vec<Duty> {
        let is_missing = |cell| !self.state.board.has_paint(self.player, cell);
        let Some(schedule) = schedule(square, hands, is_missing, &mut self.rng) else { return self.no_duties() };
        let duty = |&(stretch, _): &(Stretch, Hand)| Duty::of(Task::Paint(Stretch { finishes: true, ..stretch }));
        schedule.shares.iter().map(duty).collect()
    }
}
