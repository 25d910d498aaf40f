//! The plans that a search starts from.

use super::Planner;
use super::plan::{Goal, Job, Plan};
use super::task::{Errand, is_worth_closing};
use crate::games::Rng;
use crate::games::rectangle::geometry::{Cell, Heading};
use crate::games::rectangle::notation::Orders;

/// How many of the last search's plans are taken up again.
pub(super) const KEPT_PLANS: usize = 3;
/// How many of the root moves get a plan before the search begins, if no more lines are wanted.
const INITIAL_ROOT_MOVES: usize = 16;

impl Planner<'_> {
    /// At least one plan for each line wanted, if there are so many moves. The first is the one being followed.
    pub(super) fn make_initial_plans(&self, lines: usize, rng: &mut Rng) -> Vec<Plan> {
        let memory = self.memory;
        let kept = &memory.plans;
        let mut plans: Vec<Plan> = match memory.is_a_round_old {
            true => kept.iter().map(|plan| self.resumed(plan)).collect(),
            false => kept.to_vec(),
        };
        if plans.first().is_none_or(|plan| plan.jobs.is_empty()) {
            plans.insert(0, self.first_plan(rng));
        }
        let first = plans[0].clone();
        if !self.root_moves.is_empty() {
            let root_moves = self.root_moves.iter().take(lines.max(INITIAL_ROOT_MOVES));
            return root_moves.map(|orders| self.compile(&first.jobs, Some(orders.clone()), rng)).collect();
        }
        if self.state.is_placed() {
            plans.push(self.compile(&first.jobs, None, rng));
        }
        let others = (1..lines).map(|number| self.other_move(&first.orders, number));
        plans.extend(others.map(|orders| first.clone().starting_with(orders)));
        plans
    }

    /// A plan from the round before, in which the robots keep their segments.
    fn resumed(&self, old: &Plan) -> Plan {
        let (board, team) = (&self.state.board, self.state.team(self.player));
        let is_left = |job: &Job| match job.goal {
            Goal::Paint(rect) | Goal::Errand(Errand::Spoil { rect, .. }) => is_worth_closing(board, rect),
            Goal::Errand(Errand::Visit { cell, until }) => {
                until > 1 || job.crew.robots().any(|robot| team[robot] != cell)
            }
            Goal::Errand(Errand::Chase { .. }) => true,
        };
        let mut jobs: Vec<Job> = old.jobs.iter().copied().filter(is_left).collect();
        for job in &mut jobs {
            if let Goal::Errand(errand) = &mut job.goal {
                *errand = errand.a_round_later();
            }
        }
        let mut queues = old.queues.clone();
        for queue in &mut queues {
            queue.age();
            queue.0.retain(|task| task.rect().is_none_or(|rect| is_worth_closing(board, rect)));
        }
        let undisturbed_value = self.assign_jobs(&jobs, None, &mut Rng::new(0)).undisturbed_value;
        Plan { jobs, undisturbed_value, ..Plan::of_queues(self.state, self.player, queues) }
    }

    /// Counts through all moves, starting from `orders` at 0: each digit of `number` changes one robot's part.
    fn other_move(&self, orders: &Orders, mut number: usize) -> Orders {
        let mut turned = |place: usize, places: usize| {
            let digit = number % places;
            number /= places;
            (place + digit) % places
        };
        match orders {
            Orders::Steps(steps) => {
                Orders::Steps(steps.iter().map(|&step| Heading::ALL[turned(step as usize, 5)]).collect())
            }
            Orders::Place(cells) => {
                let size = usize::from(self.state.rules.size);
                let places = cells.iter().map(|&cell| turned(self.state.board.index(cell), size * size));
                Orders::Place(places.map(|place| Cell::new((place % size) as i16, (place / size) as i16)).collect())
            }
        }
    }
}
