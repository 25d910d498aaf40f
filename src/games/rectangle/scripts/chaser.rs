//! The player that only chases.

use super::Turn;
use crate::games::rectangle::geometry::Rect;
use crate::games::rectangle::notation::Orders;
use crate::games::rectangle::planning::Plan;
use crate::games::rectangle::planning::task::{Errand, Task, TaskQueue};

impl Turn<'_> {
    pub(super) fn chaser(&mut self) -> Plan {
        let (state, rules, mut queues) = (self.state, &self.state.rules, self.empty_queues());
        if !state.is_placed() {
            // From a ring half-way out, no rival is far off.
            let (near, far) = (state.board.size / 4, state.board.size - 1 - state.board.size / 4);
            let ring = Rect { x0: near, y0: near, x1: far, y1: far };
            let cells = ring.spread(queues.len(), self.rng.below(ring.perimeter() as usize));
            return Plan::forced(Orders::Place(cells), queues);
        }
        // The closest pairs are matched first, and no two robots follow the same one.
        let (team, ours) = (state.team(self.player), rules.team(self.player));
        let rivals = (0..rules.all_robots()).filter(|robot| !ours.contains(robot));
        let pairs = rivals.flat_map(|rival| (0..team.len()).map(move |robot| (robot, rival)));
        let mut pairs: Vec<_> = pairs.collect();
        pairs.sort_by_key(|&(robot, rival)| team[robot].distance(state.robots[rival]));
        let mut is_followed = vec![false; rules.all_robots()];
        for (robot, rival) in pairs {
            if queues[robot].0.is_empty() && !std::mem::replace(&mut is_followed[rival], true) {
                queues[robot] = TaskQueue::of(Task::Errand(Errand::Chase { robot: rival }));
            }
        }
        Plan::of_queues(state, self.player, queues)
    }
}
