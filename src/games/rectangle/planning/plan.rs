//! A team's plan: who works on what, and the tasks that this comes to for each robot.

use super::schedule::{Hand, Hands, schedule};
use super::task::{Duty, Errand, Task, View, steer};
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

    pub fn pick(self, hands: &[Hand]) -> Hands {
        self.robots().map(|robot| hands[robot]).collect()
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
    pub duties: Vec<Duty>,
    /// The move that starts the plan.
    pub orders: Orders,
    /// Whether that move was given, and the duties only begin after it.
    pub(super) is_forced: bool,
    /// What its outlines are worth if nobody disturbs them.
    pub(super) promise: f32,
}

impl Plan {
    /// The plan that has each robot do its duty from now on.
    pub fn of_duties(state: &State, player: Player, mut duties: Vec<Duty>) -> Plan {
        let robots = state.standing();
        let team = &robots[state.rules.team(player)];
        let mut next = team.to_vec();
        steer(View { board: &state.board, robots: &robots, elapsed: 0 }, team, &mut duties, &mut next);
        let next: Vec<Cell> = next.iter().map(|robot| robot.0).collect();
        let orders = Orders::between(state.team(player), &next);
        Plan { jobs: vec![], duties, orders, is_forced: false, promise: 0.0 }
    }

    /// The plan that starts with a given move.
    pub fn forced(orders: Orders, duties: Vec<Duty>) -> Plan {
        Plan { jobs: vec![], duties, orders, is_forced: true, promise: 0.0 }
    }

    /// The same plan, after another first move.
    pub fn starting_with(self, orders: Orders) -> Plan {
        Plan { orders, is_forced: true, ..self }
    }

    /// Equal for plans that would play alike.
    pub fn key(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (&self.duties, &self.orders).hash(&mut hasher);
        hasher.finish()
    }

    pub(super) fn forced_orders(&self) -> Option<Orders> {
        self.is_forced.then(|| self.orders.clone())
    }
}

/// The team part-way through a list of jobs.
pub(super) struct Roster {
    pub hands: Hands,
    duties: Vec<Duty>,
    /// The jobs that can be done, each with those of its crew who can take part.
    jobs: Vec<Job>,
    pub promise: f32,
}

impl Planner<'_> {
    /// Where and when the robots are free, before any job.
    pub(super) fn hands(&self, forced: Option<&Orders>) -> Hands {
        match forced {
            Some(orders) => {
                self.state.destinations(self.player, orders).into_iter().map(|cell| Hand { cell, ready: 1 }).collect()
            }
            None => self.state.team(self.player).iter().map(|&cell| Hand { cell, ready: 0 }).collect(),
        }
    }

    /// Schedules the jobs one after another.
    pub(super) fn roster(&self, jobs: &[Job], forced: Option<&Orders>, rng: &mut Rng) -> Roster {
        let hands = self.hands(forced);
        let mut roster = Roster { duties: vec![Duty::default(); hands.len()], hands, jobs: vec![], promise: 0.0 };
        for job in jobs {
            let has_time =
                |&robot: &usize| roster.hands[robot].ready < self.horizon && !roster.duties[robot].0.is_full();
            let crew = Crew::of(job.crew.robots().filter(has_time));
            let is_taken_on = match job.goal {
                _ if crew == Crew::default() => false,
                Goal::Paint(rect) => self.assign_outline(&mut roster, crew, rect, rng).is_some(),
                Goal::Errand(errand) => self.assign_errand(&mut roster, crew, errand),
            };
            roster.jobs.extend(is_taken_on.then_some(Job { crew, ..*job }));
        }
        roster
    }

    /// By when a crew must close an outline. One with nothing else to do may look past the horizon, or it would never
    /// leave a part of the grid where all is claimed.
    pub(super) fn time_allowed(&self, hands: &[Hand]) -> i16 {
        if hands.iter().all(|hand| hand.ready <= 1) { self.state.rounds_left() as i16 } else { self.horizon }
    }

    fn assign_outline(&self, roster: &mut Roster, crew: Crew, rect: Rect, rng: &mut Rng) -> Option<()> {
        let mut gain = self.open.gain(rect);
        let mut earlier = vec![];
        for other in roster.jobs.iter().filter_map(Job::outline).filter(|other| other.meets(rect)) {
            if other.inside().meets(rect) {
                // Only going round the earlier one keeps this outline off its claimed cells.
                gain -= if rect.joined(other) == rect { self.open.gain(other) } else { gain };
            }
            earlier.push(other);
        }
        if gain <= 0 || !self.style.allows(rect) {
            return None;
        }
        let is_missing = |cell| {
            !self.state.board.has_paint(self.player, cell)
                && earlier.iter().all(|other| other.distance_to_outline(cell) > 0)
        };
        let hands = crew.pick(&roster.hands);
        let schedule = schedule(rect, &hands, is_missing, rng)?;
        if schedule.time > self.time_allowed(&hands) {
            return None;
        }
        let mut robots = self.state.robots.iter().enumerate();
        let is_blocked = robots
            .any(|(robot, &cell)| rect.distance_to_outline(cell) == 0 && self.state.rules.owner(robot) != self.player);
        roster.promise +=
            if is_blocked { params::BLOCKED } else { 1.0 } * gain as f32 * self.discount(schedule.time.into());
        for (robot, (stretch, hand)) in crew.robots().zip(schedule.shares) {
            roster.duties[robot].0.push(Task::Paint(stretch));
            roster.hands[robot] = hand;
        }
        Some(())
    }

    fn assign_errand(&self, roster: &mut Roster, crew: Crew, errand: Errand) -> bool {
        for robot in crew.robots() {
            let hand = &mut roster.hands[robot];
            *hand = match errand {
                Errand::Visit { cell, until } => Hand { cell, ready: until.max(hand.ready + hand.cell.distance(cell)) },
                Errand::Spoil { .. } | Errand::Chase { .. } => Hand { ready: self.horizon, ..*hand },
            };
            roster.duties[robot].0.push(Task::Errand(errand));
        }
        true
    }

    /// Turns jobs into a plan, which starts with the `forced` move if there is one.
    pub(super) fn compile(&self, jobs: &[Job], forced: Option<Orders>, rng: &mut Rng) -> Plan {
        let Roster { mut duties, jobs, promise, .. } = self.roster(jobs, forced.as_ref(), rng);
        for duty in &mut duties {
            if let Some(Task::Paint(last)) = duty.0.last_mut() {
                last.finishes = true;
            }
        }
        let plan = match forced {
            Some(orders) => Plan::forced(orders, duties),
            None => Plan::of_duties(self.state, self.player, duties),
        };
        Plan { jobs, promise, ..plan }
    }
}
