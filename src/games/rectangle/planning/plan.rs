//! A team's plan: who works on what, and the tasks that this comes to for each robot.

use super::schedule::{FreeRobot, FreeRobots, schedule};
use super::task::{Errand, Task, TaskQueue, View, steer};
use super::{Planner, params};
use crate::games::rectangle::geometry::{Cell, Rect};
use crate::games::rectangle::notation::Orders;
use crate::games::rectangle::state::State;
use crate::games::{Player, Rng};
use std::hash::{DefaultHasher, Hash, Hasher};

/// A set of one player's robots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Crew(pub u32);

impl Crew {
    pub fn of(robots: impl IntoIterator<Item = usize>) -> Crew {
        Crew(robots.into_iter().fold(0, |crew, robot| crew | 1 << robot))
    }

    pub fn robots(self) -> impl Iterator<Item = usize> + Clone {
        let rest = std::iter::successors(Some(self.0), |rest| Some(rest & rest.wrapping_sub(1)));
        rest.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
    }

    pub fn without(self, other: Crew) -> Crew {
        Crew(self.0 & !other.0)
    }

    pub fn pick(self, free_robots: &[FreeRobot]) -> FreeRobots {
        self.robots().map(|robot| free_robots[robot]).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    Paint(Rect),
    Errand(Errand),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Job {
    pub crew: Crew,
    pub goal: Goal,
}

impl Job {
    pub fn outline(&self) -> Option<Rect> {
        if let Goal::Paint(rect) = self.goal { Some(rect) } else { None }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    /// Each robot does its jobs in this order.
    pub(super) jobs: Vec<Job>,
    pub queues: Vec<TaskQueue>,
    /// The move that starts the plan.
    pub orders: Orders,
    /// Whether that move was given, and the tasks only begin after it.
    pub(super) is_forced: bool,
    /// The discounted cells that its outlines claim if nobody disturbs them.
    pub(super) undisturbed_value: f32,
}

impl Plan {
    /// The plan in which each robot starts on its tasks at once.
    pub fn of_queues(state: &State, player: Player, mut queues: Vec<TaskQueue>) -> Plan {
        let robots = state.standing();
        let team = &robots[state.rules.team(player)];
        let mut next = team.to_vec();
        steer(View { board: &state.board, robots: &robots, elapsed: 0 }, team, &mut queues, &mut next);
        let next: Vec<Cell> = next.iter().map(|robot| robot.0).collect();
        let orders = Orders::between(state.team(player), &next);
        Plan { jobs: vec![], queues, orders, is_forced: false, undisturbed_value: 0.0 }
    }

    /// The plan that starts with a given move.
    pub fn forced(orders: Orders, queues: Vec<TaskQueue>) -> Plan {
        Plan { jobs: vec![], queues, orders, is_forced: true, undisturbed_value: 0.0 }
    }

    /// The same plan, after another first move.
    pub fn starting_with(self, orders: Orders) -> Plan {
        Plan { orders, is_forced: true, ..self }
    }

    /// Equal for plans that would play alike.
    pub fn key(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (&self.queues, &self.orders).hash(&mut hasher);
        hasher.finish()
    }

    pub(super) fn forced_orders(&self) -> Option<Orders> {
        self.is_forced.then(|| self.orders.clone())
    }
}

/// The team part-way through a list of jobs.
pub(super) struct Assignment {
    pub free_robots: FreeRobots,
    queues: Vec<TaskQueue>,
    /// The jobs that can be done, each with those of its crew who can take part.
    jobs: Vec<Job>,
    pub undisturbed_value: f32,
}

impl Planner<'_> {
    /// Where and when the robots are free, before any job.
    pub(super) fn free_robots(&self, forced: Option<&Orders>) -> FreeRobots {
        match forced {
            Some(orders) => self
                .state
                .destinations(self.player, orders)
                .into_iter()
                .map(|cell| FreeRobot { cell, ready: 1 })
                .collect(),
            None => self.state.team(self.player).iter().map(|&cell| FreeRobot { cell, ready: 0 }).collect(),
        }
    }

    /// Schedules the jobs one after another.
    pub(super) fn assign_jobs(&self, jobs: &[Job], forced: Option<&Orders>, rng: &mut Rng) -> Assignment {
        let free_robots = self.free_robots(forced);
        let mut assignment = Assignment {
            queues: vec![TaskQueue::default(); free_robots.len()],
            free_robots,
            jobs: vec![],
            undisturbed_value: 0.0,
        };
        for job in jobs {
            let has_time = |&robot: &usize| {
                assignment.free_robots[robot].ready < self.horizon && !assignment.queues[robot].0.is_full()
            };
            let crew = Crew::of(job.crew.robots().filter(has_time));
            let is_taken_on = match job.goal {
                _ if crew == Crew::default() => false,
                Goal::Paint(rect) => self.assign_outline(&mut assignment, crew, rect, rng).is_some(),
                Goal::Errand(errand) => self.assign_errand(&mut assignment, crew, errand),
            };
            assignment.jobs.extend(is_taken_on.then_some(Job { crew, ..*job }));
        }
        assignment
    }

    /// By when a crew must close an outline. One with nothing else to do may look past the horizon, or it would never
    /// leave a part of the grid where all is claimed.
    pub(super) fn time_allowed(&self, free_robots: &[FreeRobot]) -> i16 {
        if free_robots.iter().all(|free| free.ready <= 1) { self.state.rounds_left() as i16 } else { self.horizon }
    }

    fn assign_outline(&self, assignment: &mut Assignment, crew: Crew, rect: Rect, rng: &mut Rng) -> Option<()> {
        let mut gain = self.open.gain(rect);
        let mut earlier = vec![];
        for other in assignment.jobs.iter().filter_map(Job::outline).filter(|other| other.meets(rect)) {
            if other.inside().meets(rect) {
                // Only going round the earlier one keeps this outline off its claimed cells.
                gain -= if rect.joined(other) == rect { self.open.gain(other) } else { gain };
            }
            earlier.push(other);
        }
        if gain <= 0 || !self.handicap.allows(rect) {
            return None;
        }
        let is_missing = |cell| {
            !self.state.board.has_paint(self.player, cell)
                && earlier.iter().all(|other| other.distance_to_outline(cell) > 0)
        };
        let free_robots = crew.pick(&assignment.free_robots);
        let schedule = schedule(rect, &free_robots, is_missing, rng)?;
        if schedule.time > self.time_allowed(&free_robots) {
            return None;
        }
        let mut robots = self.state.robots.iter().enumerate();
        let is_blocked = robots
            .any(|(robot, &cell)| rect.distance_to_outline(cell) == 0 && self.state.rules.owner(robot) != self.player);
        assignment.undisturbed_value +=
            if is_blocked { params::BLOCKED_FACTOR } else { 1.0 } * gain as f32 * self.discount(schedule.time.into());
        for (robot, (segment, free)) in crew.robots().zip(schedule.shares) {
            assignment.queues[robot].0.push(Task::Paint(segment));
            assignment.free_robots[robot] = free;
        }
        Some(())
    }

    fn assign_errand(&self, assignment: &mut Assignment, crew: Crew, errand: Errand) -> bool {
        for robot in crew.robots() {
            let free = &mut assignment.free_robots[robot];
            *free = match errand {
                Errand::Visit { cell, until } => {
                    FreeRobot { cell, ready: until.max(free.ready + free.cell.distance(cell)) }
                }
                Errand::Spoil { .. } | Errand::Chase { .. } => FreeRobot { ready: self.horizon, ..*free },
            };
            assignment.queues[robot].0.push(Task::Errand(errand));
        }
        true
    }

    /// Turns jobs into a plan, which starts with the `forced` move if there is one.
    pub(super) fn compile(&self, jobs: &[Job], forced: Option<Orders>, rng: &mut Rng) -> Plan {
        let Assignment { mut queues, jobs, undisturbed_value, .. } = self.assign_jobs(jobs, forced.as_ref(), rng);
        for queue in &mut queues {
            if let Some(Task::Paint(last)) = queue.0.last_mut() {
                last.finishes = true;
            }
        }
        let plan = match forced {
            Some(orders) => Plan::forced(orders, queues),
            None => Plan::of_queues(self.state, self.player, queues),
        };
        Plan { jobs, undisturbed_value, ..plan }
    }
}
