//! The opponent model: each rival robot's likely behaviour, and the outlines that the rivals may be about to close.

use super::behaviour::{Behaviour, Beliefs, HISTORY_ROUNDS, beliefs};
use super::params;
use super::plan::Crew;
use super::schedule::{FreeRobot, FreeRobots, schedule};
use super::task::Segment;
use super::{Planner, Tick};
use crate::games::rectangle::geometry::{Cell, Heading, Rect};
use crate::games::rectangle::trail::Frame;
use crate::games::{Player, Rng};

/// The most outlines tracked for each rival.
const MAX_RIVAL_OUTLINES: usize = 8;
/// The failures in a row that end a hill climb to a rival's outline, and about how many nodes such a climb takes.
const MAX_CLIMB_FAILURES: u32 = 12;
const NODES_PER_CLIMB: u64 = 40;

pub(super) struct OpponentModel {
    pub rivals: Vec<Rival>,
    /// The rivals' likely outlines, the most valuable first.
    pub outlines: Vec<RivalOutline>,
    /// Each rival robot's cell, and how likely it is to damage an outline within its reach.
    pub threats: Vec<(Cell, f32)>,
    /// For each of our robots, the chance that a chaser is close behind it.
    pub chase_risk: Vec<f32>,
}

/// One robot of a rival.
pub(super) struct Rival {
    /// Its place among all robots.
    pub robot: usize,
    pub beliefs: Beliefs,
    /// Its latest straight walks, the present one first.
    pub legs: Vec<(Heading, i16)>,
    /// For how many rounds it has stood still.
    pub rested: usize,
}

/// An outline that a rival may be working on.
pub(super) struct RivalOutline {
    pub rect: Rect,
    pub owner: Player,
    /// The robots, by their places among all robots, and their segments.
    pub shares: Vec<(usize, Segment)>,
    /// The discounted cells that closing it would give its owner.
    pub value: f32,
    /// The probability that the owner means to close it.
    pub chance: f32,
}

impl Rival {
    pub fn chance_of(&self, is_wanted: impl Fn(Behaviour) -> bool) -> f32 {
        self.beliefs.iter().filter(|belief| is_wanted(belief.0)).map(|belief| belief.1).sum()
    }
}

impl Planner<'_> {
    pub(super) fn build_opponent_model(&self, nodes: u64, rng: &mut Rng, tick: Tick) -> OpponentModel {
        let (state, rules) = (self.state, self.state.rules);
        let mut frames: Vec<&Frame> = self.memory.trail.frames().take(HISTORY_ROUNDS + 1).collect();
        frames.reverse();
        let ours = rules.team(self.player);
        let mut model =
            OpponentModel { rivals: vec![], outlines: vec![], threats: vec![], chase_risk: vec![0.0; ours.len()] };
        for robot in (0..ours.start).chain(ours.end..rules.all_robots()) {
            // Every robot needs an entry, so this loop counts nodes but runs on if the search stops.
            tick();
            let rested =
                frames.iter().rev().skip(1).take_while(|frame| frame.robots[robot] == state.robots[robot]).count();
            let rival =
                Rival { robot, rested, beliefs: beliefs(state, &frames, robot), legs: self.legs(&frames, robot) };
            if let Some(&cell) = state.robots.get(robot) {
                let hostile = rival.chance_of(|behaviour| match behaviour {
                    Behaviour::Chase(target) => ours.contains(&target),
                    other => other == Behaviour::Raid,
                });
                model.threats.push((cell, 0.25 + 0.75 * hostile));
                for (chase_risk, target) in model.chase_risk.iter_mut().zip(ours.clone()) {
                    if state.robots[target].distance(cell) <= 4 {
                        *chase_risk =
                            chase_risk.max(rival.chance_of(|behaviour| behaviour == Behaviour::Chase(target)));
                    }
                }
            }
            model.rivals.push(rival);
        }
        let rivals = usize::from(rules.players) - 1;
        let affordable = usize::try_from(nodes / NODES_PER_CLIMB).unwrap_or(usize::MAX) / rivals;
        let climbs = (params::RIVAL_CLIMBS / rivals).max(params::CLIMBS_PER_RIVAL).min(affordable).max(1);
        for team in model.rivals.chunks(rules.team_size()).filter(|_| state.is_placed()) {
            let mut outlines = self.likely_outlines(team, &frames, climbs, rng, tick);
            outlines.sort_by(|a, b| (b.value * b.chance).total_cmp(&(a.value * a.chance)));
            model.outlines.extend(outlines.into_iter().take(MAX_RIVAL_OUTLINES));
        }
        model.outlines.sort_by(|a, b| b.value.total_cmp(&a.value));
        model
    }

    /// A robot's straight walks, from its trail, or failing that from the paint behind it.
    fn legs(&self, frames: &[&Frame], robot: usize) -> Vec<(Heading, i16)> {
        let mut path: Vec<Cell> = frames.iter().rev().map(|frame| frame.robots[robot]).collect();
        let (board, owner) = (&self.state.board, self.state.rules.owner(robot));
        while frames.len() == 1 && path.len() <= HISTORY_ROUNDS {
            let mut around = Heading::ALL.into_iter().map(|step| path[path.len() - 1].after(step, board.size));
            let Some(behind) = around.find(|cell| board.has_paint(owner, *cell) && !path.contains(cell)) else { break };
            path.push(behind);
        }
        path.dedup();
        let steps: Vec<Heading> = path.windows(2).map(|pair| Heading::between(pair[1], pair[0])).collect();
        steps.chunk_by(|a, b| a == b).map(|leg| (leg[0], leg.len() as i16)).collect()
    }

    /// The outlines that one rival may be on: last round's, the one round its present walks, and hill-climbed ones.
    fn likely_outlines(
        &self,
        team: &[Rival],
        frames: &[&Frame],
        climbs: usize,
        rng: &mut Rng,
        tick: Tick,
    ) -> Vec<RivalOutline> {
        let (state, owner) = (self.state, self.state.rules.owner(team[0].robot));
        let free_robots: FreeRobots = state.team(owner).iter().map(|&cell| FreeRobot { cell, ready: 0 }).collect();
        let builds = |robot: &usize| team[*robot].chance_of(|behaviour| behaviour == Behaviour::Build) > 0.15;
        let builders = Crew::of((0..team.len()).filter(builds));
        let builders = if builders == Crew::default() { Crew::of(0..team.len()) } else { builders };

        let mut rects: Vec<Rect> =
            self.memory.rival_outlines.iter().filter(|seen| seen.1 == owner).map(|seen| seen.0).collect();
        // A team that is going round one outline has its present walks on it.
        let walk = |robot: usize| {
            let (cell, ((dx, dy), steps)) =
                (free_robots[robot].cell, team[robot].legs.first().map_or(((0, 0), 0), |leg| (leg.0.offset(), leg.1)));
            Rect::spanning(cell, Cell::new(cell.x - dx * steps, cell.y - dy * steps))
        };
        rects.extend(builders.robots().map(walk).reduce(Rect::joined).map(|rect| rect.fitted(state.board.size)));
        for climb in 0..climbs {
            let crew = if climb % 2 == 0 { builders } else { Crew::of([rng.below(team.len())]) };
            let crew = crew.pick(&free_robots);
            let finder = self.outline_finder(&state.board, owner, &crew);
            let discount_rate = [1.0, 2.0, 4.0][rng.below(3)];
            let evaluate = |_, gain: i32, time: i16| gain as f32 * self.discount(discount_rate * f32::from(time));
            rects.push(finder.climb(finder.seed(state.board.size / 3, rng), MAX_CLIMB_FAILURES, evaluate, rng, tick).0);
        }
        rects.sort_unstable();
        rects.dedup();
        let earlier = frames.iter().rev().nth(1).map(|frame| &frame.robots[state.rules.team(owner)]);
        let rects = rects.into_iter().take_while(|_| tick());
        rects.filter_map(|rect| self.rival_outline(rect, owner, (builders, &free_robots), earlier, rng)).collect()
    }

    /// Estimates an outline's probability from how much of it is painted, and from whether the robots' last steps
    /// were towards the rest.
    fn rival_outline(
        &self,
        rect: Rect,
        owner: Player,
        (builders, free_robots): (Crew, &[FreeRobot]),
        earlier: Option<&[Cell]>,
        rng: &mut Rng,
    ) -> Option<RivalOutline> {
        let board = &self.state.board;
        let gain = Some(self.open.gain(rect)).filter(|&gain| gain > 0)?;
        let is_advancing = |&robot: &usize| {
            let cell = free_robots[robot].cell;
            let Some(before) = earlier.map(|cells| cells[robot]) else { return rect.distance_to_outline(cell) == 0 };
            let goes_along = before != cell && rect.distance_to_outline(before) + rect.distance_to_outline(cell) == 0;
            let nears = |gap: Cell| gap.distance(cell) < gap.distance(before) && gap.distance(cell) <= self.horizon / 4;
            goes_along || board.nearest_on(rect, owner, false, cell).is_some_and(nears)
        };
        let advancing = Crew::of((0..free_robots.len()).filter(is_advancing));
        let (crew, intent) =
            if advancing == Crew::default() { (builders, params::UNATTENDED_FACTOR) } else { (advancing, 1.0) };
        let schedule = schedule(rect, &crew.pick(free_robots), |cell| !board.has_paint(owner, cell), rng)?;
        let painted = f32::from(board.painted_on(rect, owner)) / f32::from(rect.perimeter());
        let chance = intent * (0.05 + params::PAINT_EVIDENCE_WEIGHT * painted * painted.sqrt()).min(0.95);
        let first = self.state.rules.team(owner).start;
        let share = |(robot, (segment, _))| (first + robot, Segment { finishes: true, ..segment });
        let shares = crew.robots().zip(schedule.shares).map(share).collect();
        let value = gain as f32 * self.discount_in_horizon(schedule.time);
        (value > 0.0).then_some(RivalOutline { rect, owner, shares, value, chance })
    }
}
