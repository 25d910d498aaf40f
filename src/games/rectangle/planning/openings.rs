//! The plans that a search starts from.

use super::Planner;
use super::plan::{Goal, Job, Plan};
use super::task::{Errand, is_live};
use crate::games::Rng;
use crate::games::rectangle::geometry::{Cell, Heading};
use crate::games::rectangle::memory::Memory;
use crate::games::rectangle::notation::Orders;

/// How many of the last search's plans are taken up again.
const KEPT_PLANS: usize = 3;
/// How many of the allowed moves get a plan before the search begins, if no more lines are wanted.
const FIRST_ALLOWED: usize = 16;

impl Planner<'_> {
    /// At least one plan for each line wanted, if there are so many moves. The first is the one being followed.
    pub fn openings(&self, memory: &Memory, rng: &mut Rng) -> Vec<Plan> {
        let kept = &memory.plans[..memory.plans.len().min(KEPT_PLANS)];
        let mut plans: Vec<Plan> = match memory.is_a_round_old {
            true => kept.iter().map(|plan| self.resumed(plan)).collect(),
            false => kept.to_vec(),
        };
        if plans.first().is_none_or(|plan| plan.jobs.is_empty()) {
            plans.insert(0, self.first_plan(rng));
        }
        let first = plans[0].clone();
        if !self.allowed.is_empty() {
            let allowed = self.allowed.iter().take(self.lines.max(FIRST_ALLOWED));
            return allowed.map(|orders| self.compile(&first.jobs, Some(orders.clone()), rng)).collect();
        }
        if self.state.is_placed() {
            plans.push(self.compile(&first.jobs, None, rng));
        }
        let others = (1..self.lines).map(|number| self.other_move(&first.orders, number));
        plans.extend(others.map(|orders| first.clone().starting_with(orders)));
        plans
    }

    /// A plan from the round before, with the robots keeping to their shares.
    fn resumed(&self, old: &Plan) -> Plan {
        let (board, team) = (&self.state.board, self.state.team(self.player));
        let is_left = |job: &Job| match job.goal {
            Goal::Paint(rect) | Goal::Errand(Errand::Spoil { rect, .. }) => is_live(board, rect),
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
        let mut duties = old.duties.clone();
        for duty in &mut duties {
            duty.age();
            duty.0.retain(|task| task.rect().is_none_or(|rect| is_live(board, rect)));
        }
        let promise = self.roster(&jobs, None, &mut Rng::new(0)).promise;
        Plan { jobs, promise, ..Plan::of_duties(self.state, self.player, duties) }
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
