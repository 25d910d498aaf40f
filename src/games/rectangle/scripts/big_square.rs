//! The player that puts all its robots on one square.

use super::Turn;
use crate::games::rectangle::geometry::Rect;
use crate::games::rectangle::notation::Orders;
use crate::games::rectangle::open_cells::OpenCells;
use crate::games::rectangle::planning::Plan;
use crate::games::rectangle::planning::outline_finder::OutlineFinder;
use crate::games::rectangle::planning::schedule::{FreeRobot, FreeRobots, schedule};
use crate::games::rectangle::planning::task::{Segment, Task, TaskQueue, is_worth_closing};

/// The squares compared when a new one is needed.
const SQUARES_TRIED: usize = 600;

impl Turn<'_> {
    /// The robots repair their square, until it is closed or cannot be, or has taken half as long again as it should.
    pub(super) fn big_square(&mut self, queues: &mut Vec<TaskQueue>) -> Plan {
        let state = self.state;
        if !state.is_placed() {
            let square = self.first_square();
            let cells = square.spread(state.rules.team_size(), 0);
            *queues = self.shares(square, &cells.iter().map(|&cell| FreeRobot { cell, ready: 1 }).collect());
            return Plan::forced(Orders::Place(cells), queues.clone());
        }
        queues.iter_mut().for_each(TaskQueue::age);
        let current = queues.iter().find_map(TaskQueue::outline);
        let is_in_time =
            |queue: &TaskQueue| matches!(queue.0.first(), Some(Task::Paint(segment)) if segment.deadline > 0);
        if !current.is_some_and(|square| is_worth_closing(&state.board, square)) || !queues.iter().any(is_in_time) {
            let free_robots: FreeRobots =
                state.team(self.player).iter().map(|&cell| FreeRobot { cell, ready: 0 }).collect();
            let square = self.next_square(&free_robots, current);
            *queues = self.shares(square, &free_robots);
        }
        let plan = Plan::of_queues(state, self.player, queues.clone());
        queues.clone_from(&plan.queues);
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
    fn next_square(&mut self, free_robots: &[FreeRobot], given_up: Option<Rect>) -> Rect {
        let (state, open) = (self.state, OpenCells::new(&self.state.board));
        let finder = OutlineFinder { board: &state.board, open: &open, player: self.player, free_robots, runs: &[] };
        let rate = |square: &Rect| match (open.gain(*square), finder.time(*square)) {
            (gain, time) if time as u32 <= state.rounds_left() && Some(*square) != given_up => {
                1000 * gain / i32::from(time.max(1))
            }
            _ => 0,
        };
        let squares = (0..SQUARES_TRIED).map(|_| {
            let side = 2 + self.rng.below(usize::from(state.rules.size) - 2);
            self.square_of(side)
        });
        // Without a saved state, the square in progress is the one that the robots stand on.
        let occupied = free_robots.iter().map(|free| Rect::spanning(free.cell, free.cell)).reduce(Rect::joined);
        let occupied =
            occupied.map(|rect| rect.fitted(state.board.size)).filter(|rect| rect.x1 - rect.x0 == rect.y1 - rect.y0);
        squares.chain(occupied).max_by_key(rate).unwrap_or(state.board.bounds())
    }

    fn shares(&mut self, square: Rect, free_robots: &FreeRobots) -> Vec<TaskQueue> {
        let is_missing = |cell| !self.state.board.has_paint(self.player, cell);
        let Some(schedule) = schedule(square, free_robots, is_missing, &mut self.rng) else {
            return self.empty_queues();
        };
        let queue =
            |&(segment, _): &(Segment, FreeRobot)| TaskQueue::of(Task::Paint(Segment { finishes: true, ..segment }));
        schedule.shares.iter().map(queue).collect()
    }
}
