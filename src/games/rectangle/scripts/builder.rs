//! The two players whose robots each paint rectangles of their own. They choose rectangles alike, so a match between
//! them tests only their tactics.

use super::Turn;
use super::evasion::{Evasion, Reaction};
use crate::games::rectangle::chasers::{Thresholds, chases};
use crate::games::rectangle::geometry::{Cell, Rect};
use crate::games::rectangle::notation::Orders;
use crate::games::rectangle::open_cells::OpenCells;
use crate::games::rectangle::planning::Plan;
use crate::games::rectangle::planning::outline_finder::{OutlineFinder, runs_of};
use crate::games::rectangle::planning::schedule::{FreeRobot, schedule};
use crate::games::rectangle::planning::task::{Segment, Task, TaskQueue, View, is_worth_closing};
use crate::games::rectangle::trail::Trail;

/// The places tried for a robot's first rectangle.
const PLACES_TRIED: usize = 40;
/// The hill climbs made for a later rectangle, and the failures in a row that end each.
const CLIMBS: usize = 8;
const MAX_CLIMB_FAILURES: u32 = 10;
/// `Rollback` gives up a rectangle that has taken this many times as long as it should.
const TIMEOUT_FACTOR: i16 = 4;

/// One robot.
#[derive(Clone, Copy, Default)]
pub(super) struct Builder {
    /// Its progress round its rectangle.
    lap: Option<Segment>,
    /// The rectangle before that.
    last: Option<Rect>,
    evasion: Evasion,
}

impl Turn<'_> {
    /// A robot starts its lap over each round, so it makes for the first cell that lacks its paint, however far back.
    pub(super) fn rollback(&mut self, builders: &mut Vec<Builder>) -> Plan {
        if !self.state.is_placed() {
            return self.placement(builders);
        }
        self.renew_laps(builders);
        Plan::of_queues(self.state, self.player, queues(builders))
    }

    pub(super) fn scatter(&mut self, builders: &mut Vec<Builder>, trail: &Trail, thresholds: Thresholds) -> Plan {
        let (state, team) = (self.state, self.state.team(self.player));
        if !state.is_placed() {
            return self.placement(builders);
        }
        // A cell that the robot has passed is done with, whatever paint it has now.
        for (builder, &here) in builders.iter_mut().zip(team) {
            if let Some(lap) = builder.lap.as_mut().filter(|lap| lap.rect.cell_at(lap.place) == here) {
                lap.pass();
            }
        }
        self.renew_laps(builders);
        let plan = Plan::of_queues(state, self.player, queues(builders));
        let mut cells = state.destinations(self.player, &plan.orders);
        let chases = chases(&state.rules, trail, self.player, thresholds);
        let mut queues = plan.queues;
        for (robot, builder) in builders.iter_mut().enumerate() {
            if let Some(Task::Paint(lap)) = queues[robot].0.first() {
                builder.lap = Some(*lap);
            }
            let chase = chases.iter().find(|chase| chase.robot == robot);
            let chaser = chase.map(|chase| state.rules.team(chase.by.player).start + chase.by.robot);
            cells[robot] = match builder.evasion.react(team[robot], &state.robots, chaser, thresholds.distance as i16) {
                Reaction::GoOn => continue,
                Reaction::Stop => team[robot],
                Reaction::Probe => self.random_step(team[robot]),
            };
            queues[robot] = TaskQueue::default();
        }
        Plan::forced(Orders::between(team, &cells), queues)
    }

    /// A side of between a fifth and two fifths of the grid's, and shorter if the team is large or time is short.
    fn draw_side(&mut self) -> i16 {
        let rules = &self.state.rules;
        let room = f32::from(rules.size) * (4.0 / f32::from(rules.robots)).min(1.0).sqrt();
        let side = room * (0.2 + 0.2 * self.rng.fraction() as f32);
        (side as i16).min((self.state.rounds_left() / 4) as i16).max(2)
    }

    /// Each robot starts on a corner of a rectangle drawn at random, apart from the others if there is room.
    fn placement(&mut self, builders: &mut Vec<Builder>) -> Plan {
        let (size, mut rects, mut cells) = (self.state.board.size, Vec::<Rect>::new(), vec![]);
        builders.clear();
        for _ in 0..self.state.rules.robots {
            let drawn = (0..PLACES_TRIED).map(|_| {
                let (width, height) = (self.draw_side(), self.draw_side());
                let mut start = |side: i16| self.rng.below((size - side) as usize) as i16;
                let (x0, y0) = (start(width), start(height));
                Rect { x0, y0, x1: x0 + width, y1: y0 + height }
            });
            let rect =
                drawn.min_by_key(|&rect| rects.iter().filter(|other| other.meets(rect)).count()).unwrap_or_default();
            let corner = Cell::new([rect.x0, rect.x1][self.rng.below(2)], [rect.y0, rect.y1][self.rng.below(2)]);
            let lap = Segment::lap(rect, corner, [1, -1][self.rng.below(2)]);
            let lap = Some(Segment { deadline: TIMEOUT_FACTOR * rect.perimeter(), ..lap });
            builders.push(Builder { lap, ..Builder::default() });
            rects.push(rect);
            cells.push(corner);
        }
        Plan::forced(Orders::Place(cells), queues(builders))
    }

    /// Finds a rectangle for each robot that is done with its own.
    fn renew_laps(&mut self, builders: &mut Vec<Builder>) {
        let (state, team) = (self.state, self.state.team(self.player));
        builders.resize(team.len(), Builder::default());
        let view = View { board: &state.board, robots: &[], elapsed: 0 };
        for (builder, &here) in builders.iter_mut().zip(team) {
            let Some(lap) = &mut builder.lap else { continue };
            lap.deadline -= 1;
            if !is_worth_closing(&state.board, lap.rect) || lap.clone().next_goal(view, (here, self.player)).is_none() {
                (builder.last, builder.lap) = (Some(lap.rect), None);
            }
        }
        if builders.iter().all(|builder| builder.lap.is_some()) {
            return;
        }
        let (open, runs) = (OpenCells::new(&state.board), runs_of(&state.board, self.player));
        for robot in 0..team.len() {
            if builders[robot].lap.is_none() {
                let free_robots = [FreeRobot { cell: team[robot], ready: 0 }];
                let finder = OutlineFinder {
                    board: &state.board,
                    open: &open,
                    player: self.player,
                    free_robots: &free_robots,
                    runs: &runs,
                };
                let taken: Vec<Rect> = builders.iter().filter_map(|builder| Some(builder.lap?.rect)).collect();
                builders[robot].lap = self.next_lap(finder, &taken, builders[robot].last);
            }
        }
    }

    /// The rectangle of about the usual size that scores fastest, clear of the team-mates'. Paint already there counts.
    fn next_lap(&mut self, finder: OutlineFinder, taken: &[Rect], last: Option<Rect>) -> Option<Segment> {
        let (side, rounds_left) = (self.draw_side(), self.state.rounds_left());
        let evaluate = |rect: Rect, gain: i32, time: i16| {
            let is_free = Some(rect) != last && taken.iter().all(|other| !other.inside().meets(rect.inside()));
            let fits = rect.perimeter() <= 4 * side + 4 && time as u32 <= rounds_left;
            if is_free && fits { gain as f32 / f32::from(time.max(1)) } else { 0.0 }
        };
        let climbs = (0..CLIMBS).map(|_| {
            finder.climb(finder.seed(side, &mut self.rng), MAX_CLIMB_FAILURES, evaluate, &mut self.rng, &mut || true)
        });
        let (rect, _) = climbs.filter(|climb| climb.1 > 0.0).max_by(|one, other| one.1.total_cmp(&other.1))?;
        let schedule =
            schedule(rect, finder.free_robots, |cell| !finder.board.has_paint(self.player, cell), &mut self.rng)?;
        let deadline = TIMEOUT_FACTOR * schedule.time.max(rect.perimeter());
        Some(Segment { cells: rect.perimeter(), finishes: false, deadline, ..schedule.shares[0].0 })
    }
}

fn queues(builders: &[Builder]) -> Vec<TaskQueue> {
    builders.iter().map(|builder| builder.lap.map(Task::Paint).map(TaskQueue::of).unwrap_or_default()).collect()
}
