//! Playing a plan against a forecast.

use super::forecast::Forecast;
use super::params;
use super::plan::{Job, Plan};
use super::rival_policy::{Mode, RivalPolicy};
use super::task::{Errand, TaskQueue, View, is_cancelled, steer};
use super::{Planner, Tick};
use crate::games::Player;
use crate::games::rectangle::board::{Board, Claim};
use crate::games::rectangle::geometry::{Cell, Rect};
use crate::games::rectangle::state::State;

/// One thread's copy of the board, and the robots of the playout in progress.
pub(crate) struct Scratch {
    pub(super) board: Board,
    robots: Vec<(Cell, Player)>,
    next: Vec<(Cell, Player)>,
    queues: Vec<TaskQueue>,
    policies: Vec<RivalPolicy>,
}

/// The claims at the end of a playout.
#[derive(Clone)]
pub(crate) struct PlayoutEnd {
    /// Only if ownership was asked for.
    pub(super) claims: Vec<Claim>,
}

impl Scratch {
    pub fn new(state: &State) -> Self {
        Self { board: state.board.clone(), robots: vec![], next: vec![], queues: vec![], policies: vec![] }
    }

    fn begin(&mut self, state: &State, cells: &[Cell], plan: &Plan) {
        self.robots.clear();
        self.robots.extend(cells.iter().enumerate().map(|(robot, &cell)| (cell, state.rules.owner(robot))));
        self.next.clone_from(&self.robots);
        self.queues.clone_from(&plan.queues);
    }

    /// Chooses our robots' next cells.
    #[inline]
    fn steer(&mut self, planner: &Planner, plan: &Plan, elapsed: i16) {
        let ours = planner.state.rules.team(planner.player);
        if elapsed == 0 && plan.is_forced {
            let cells = planner.state.destinations(planner.player, &plan.orders);
            self.next[ours].iter_mut().zip(cells).for_each(|(next, cell)| next.0 = cell);
        } else {
            let view = View { board: &self.board, robots: &self.robots, elapsed };
            steer(view, &self.robots[ours.clone()], &mut self.queues, &mut self.next[ours]);
        }
    }

    /// Moves the robots, of which those in `present` paint. Returns the number of the first new claim.
    #[inline]
    fn settle(&mut self, present: std::ops::Range<usize>) -> usize {
        let first = self.board.claims.len();
        self.robots.copy_from_slice(&self.next);
        self.board.settle(&self.robots[present]);
        if self.board.claims.len() > first {
            for queue in &mut self.queues {
                queue.0.retain(|task| !task.rect().is_some_and(|rect| is_cancelled(&self.board, first, rect)));
            }
        }
        first
    }
}

impl Planner<'_> {
    /// A plan's value against a forecast: the cells that we claim less those that rivals claim, each discounted by the
    /// round of its claim. None if the search was stopped.
    pub(super) fn playout(
        &self,
        scratch: &mut Scratch,
        plan: &Plan,
        forecast: &Forecast,
        tick: Tick,
    ) -> Option<(f32, PlayoutEnd)> {
        let (ours, all) = (self.state.rules.team(self.player), 0..forecast.cells.len());
        scratch.begin(self.state, &forecast.cells, plan);
        scratch.policies.clone_from(&forecast.policies);
        let mut value = params::UNDISTURBED_WEIGHT * plan.undisturbed_value - self.switching_cost.cost_of(plan);
        for elapsed in 0..self.horizon {
            if !tick() {
                scratch.board.rewind();
                return None;
            }
            if elapsed > 0 || self.state.is_placed() {
                self.steer_rivals(scratch, plan, elapsed);
            }
            scratch.steer(self, plan, elapsed);
            let first = scratch.settle(all.clone());
            if scratch.board.claims.len() > first {
                value +=
                    scratch.board.claims[first..].iter().map(|claim| self.claim_value(claim, elapsed + 1)).sum::<f32>();
                for (policy, robot) in scratch.policies.iter_mut().zip((0..ours.start).chain(ours.end..all.end)) {
                    policy.notice_claims(&scratch.board, first, scratch.robots[robot].0);
                }
                if scratch.board.open == 0 {
                    break;
                }
            }
        }
        let claims = if self.keeps_claims { scratch.board.claims.clone() } else { vec![] };
        scratch.board.rewind();
        Some((value, PlayoutEnd { claims }))
    }

    #[inline]
    fn steer_rivals(&self, scratch: &mut Scratch, plan: &Plan, elapsed: i16) {
        let ours = self.state.rules.team(self.player);
        let view = View { board: &scratch.board, robots: &scratch.robots, elapsed };
        for (policy, robot) in scratch.policies.iter_mut().zip((0..ours.start).chain(ours.end..view.robots.len())) {
            // A rival recognises an outline only from its paint, once it has seen two of our moves.
            if let Some(spoil_threshold) = policy.spoil_threshold.filter(|_| elapsed >= 2 && elapsed % 2 == 0) {
                let shows = |rect: &Rect| {
                    i32::from(view.board.painted_on(*rect, self.player)) * 100
                        >= i32::from(spoil_threshold) * i32::from(rect.perimeter())
                        && !is_cancelled(view.board, 0, *rect)
                };
                if let Some(rect) = plan.jobs.iter().filter_map(Job::outline).find(shows) {
                    policy.mode =
                        Mode::Errand(Errand::Spoil { rect, owner: self.player, erases: spoil_threshold % 2 == 0 });
                    policy.spoil_threshold = None;
                }
            }
            scratch.next[robot].0 = policy.step(view, view.robots[robot]);
        }
    }

    fn claim_value(&self, claim: &Claim, time: i16) -> f32 {
        let bonus = self.switching_cost.continuation_bonus(claim.rect);
        claim.cells as f32 * self.discount_in_horizon(time) * self.player_weights[claim.player.index()] * bonus
    }

    /// Plays a plan with the rivals left out for up to `rounds` rounds. After each it shows the board and our robots
    /// to `watch`, which says whether to go on.
    pub(super) fn play_undisturbed(
        &self,
        plan: &Plan,
        rounds: i16,
        mut watch: impl FnMut(&Board, &[(Cell, Player)]) -> bool,
    ) {
        let ours = self.state.rules.team(self.player);
        let mut cells = self.state.robots.clone();
        cells.resize(self.state.rules.all_robots(), Cell::default());
        let mut scratch = self.report_scratch.lock();
        scratch.begin(self.state, &cells, plan);
        for elapsed in 0..rounds {
            scratch.steer(self, plan, elapsed);
            scratch.settle(ours.clone());
            if !watch(&scratch.board, &scratch.robots[ours.clone()]) || scratch.board.open == 0 {
                break;
            }
        }
        scratch.board.rewind();
    }
}
