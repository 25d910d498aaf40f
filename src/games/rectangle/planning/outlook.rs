//! What the position and the trail tell of the rivals: their habits, and the outlines they may be about to close.

use super::habits::{Beliefs, Habit, MEMORY, beliefs};
use super::params;
use super::plan::Crew;
use super::schedule::{Hand, Hands, schedule};
use super::task::Stretch;
use super::{Planner, Pulse};
use crate::games::rectangle::geometry::{Cell, Heading, Rect};
use crate::games::rectangle::trail::Frame;
use crate::games::{Player, Rng};

/// The most outlines kept in view for each rival.
const MOST_PROJECTS: usize = 8;
/// The failures in a row that end a climb to a rival's outline, and about what a whole climb then costs.
const CLIMB_PATIENCE: u32 = 12;
const NODES_PER_CLIMB: u64 = 40;

pub(super) struct Outlook {
    pub rivals: Vec<Rival>,
    /// The most valuable first.
    pub projects: Vec<Project>,
    /// Each rival robot's cell, and how likely it is to damage an outline within its reach.
    pub menaces: Vec<(Cell, f32)>,
    /// For each of our robots, the chance that a chaser is close behind it.
    pub pressure: Vec<f32>,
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
pub(super) struct Project {
    pub rect: Rect,
    pub owner: Player,
    /// The robots, by their places among all robots, and their shares.
    pub shares: Vec<(usize, Stretch)>,
    /// What closing it would be worth to its owner.
    pub worth: f32,
    /// How likely it is that the owner means to.
    pub chance: f32,
}

impl Rival {
    pub fn chance_of(&self, is_habit: impl Fn(Habit) -> bool) -> f32 {
        self.beliefs.iter().filter(|belief| is_habit(belief.0)).map(|belief| belief.1).sum()
    }
}

impl Planner<'_> {
    pub(super) fn study_rivals(&self, nodes: u64, rng: &mut Rng, pulse: Pulse) -> Outlook {
        let (state, rules) = (self.state, self.state.rules);
        let mut frames: Vec<&Frame> = self.trail.frames().take(MEMORY + 1).collect();
        frames.reverse();
        let ours = rules.team(self.player);
        let mut outlook =
            Outlook { rivals: vec![], projects: vec![], menaces: vec![], pressure: vec![0.0; ours.len()] };
        for robot in (0..ours.start).chain(ours.end..rules.all_robots()) {
            // Every robot needs an entry, so this loop reports to the search but does not stop for it.
            pulse();
            let rested =
                frames.iter().rev().skip(1).take_while(|frame| frame.robots[robot] == state.robots[robot]).count();
            let rival =
                Rival { robot, rested, beliefs: beliefs(state, &frames, robot), legs: self.legs(&frames, robot) };
            if let Some(&cell) = state.robots.get(robot) {
                let hostile = rival.chance_of(|habit| match habit {
                    Habit::Chase(target) => ours.contains(&target),
                    other => other == Habit::Raid,
                });
                outlook.menaces.push((cell, 0.25 + 0.75 * hostile));
                for (pressure, target) in outlook.pressure.iter_mut().zip(ours.clone()) {
                    if state.robots[target].distance(cell) <= 4 {
                        *pressure = pressure.max(rival.chance_of(|habit| habit == Habit::Chase(target)));
                    }
                }
            }
            outlook.rivals.push(rival);
        }
        let rivals = usize::from(rules.players) - 1;
        let affordable = usize::try_from(nodes / NODES_PER_CLIMB).unwrap_or(usize::MAX) / rivals;
        let climbs = (params::RIVAL_CLIMBS / rivals).max(params::CLIMBS_PER_RIVAL).min(affordable).max(1);
        for team in outlook.rivals.chunks(rules.team_size()).filter(|_| state.is_placed()) {
            let mut projects = self.projects_of(team, &frames, climbs, rng, pulse);
            projects.sort_by(|a, b| (b.worth * b.chance).total_cmp(&(a.worth * a.chance)));
            outlook.projects.extend(projects.into_iter().take(MOST_PROJECTS));
        }
        outlook.projects.sort_by(|a, b| b.worth.total_cmp(&a.worth));
        outlook
    }

    /// A robot's straight walks, from its trail, or failing that from the paint behind it.
    fn legs(&self, frames: &[&Frame], robot: usize) -> Vec<(Heading, i16)> {
        let mut path: Vec<Cell> = frames.iter().rev().map(|frame| frame.robots[robot]).collect();
        let (board, owner) = (&self.state.board, self.state.rules.owner(robot));
        while frames.len() == 1 && path.len() <= MEMORY {
            let mut around = Heading::ALL.into_iter().map(|step| path[path.len() - 1].after(step, board.size));
            let Some(behind) = around.find(|cell| board.has_paint(owner, *cell) && !path.contains(cell)) else { break };
            path.push(behind);
        }
        path.dedup();
        let steps: Vec<Heading> = path.windows(2).map(|pair| Heading::between(pair[1], pair[0])).collect();
        steps.chunk_by(|a, b| a == b).map(|leg| (leg[0], leg.len() as i16)).collect()
    }

    fn projects_of(
        &self,
        team: &[Rival],
        frames: &[&Frame],
        climbs: usize,
        rng: &mut Rng,
        pulse: Pulse,
    ) -> Vec<Project> {
        let (state, owner) = (self.state, self.state.rules.owner(team[0].robot));
        let hands: Hands = state.team(owner).iter().map(|&cell| Hand { cell, ready: 0 }).collect();
        let builds = |robot: &usize| team[*robot].chance_of(|habit| habit == Habit::Build) > 0.15;
        let builders = Crew::of((0..team.len()).filter(builds));
        let builders = if builders == Crew::default() { Crew::of(0..team.len()) } else { builders };

        let mut rects: Vec<Rect> = self.watched.iter().filter(|seen| seen.1 == owner).map(|seen| seen.0).collect();
        // A team that is going round one outline has its present walks on it.
        let walk = |robot: usize| {
            let (cell, ((dx, dy), steps)) =
                (hands[robot].cell, team[robot].legs.first().map_or(((0, 0), 0), |leg| (leg.0.offset(), leg.1)));
            Rect::spanning(cell, Cell::new(cell.x - dx * steps, cell.y - dy * steps))
        };
        rects.extend(builders.robots().map(walk).reduce(Rect::joined).map(|rect| rect.fitted(state.board.size)));
        for climb in 0..climbs {
            let crew = if climb % 2 == 0 { builders } else { Crew::of([rng.below(team.len())]) };
            let crew = crew.pick(&hands);
            let survey = self.survey(&state.board, owner, &crew);
            let haste = [1.0, 2.0, 4.0][rng.below(3)];
            let merit = |_, gain: i32, time: i16| gain as f32 * self.discount(haste * f32::from(time));
            rects.push(survey.climb(survey.seed(state.board.size / 3, rng), CLIMB_PATIENCE, merit, rng, pulse).0);
        }
        rects.sort_unstable();
        rects.dedup();
        let earlier = frames.iter().rev().nth(1).map(|frame| &frame.robots[state.rules.team(owner)]);
        let rects = rects.into_iter().take_while(|_| pulse());
        rects.filter_map(|rect| self.project(rect, owner, (builders, &hands), earlier, rng)).collect()
    }

    /// Judges an outline by how much of it is painted, and by whether the robots' last steps were towards the rest.
    fn project(
        &self,
        rect: Rect,
        owner: Player,
        (builders, hands): (Crew, &[Hand]),
        earlier: Option<&[Cell]>,
        rng: &mut Rng,
    ) -> Option<Project> {
        let board = &self.state.board;
        let gain = Some(self.open.gain(rect)).filter(|&gain| gain > 0)?;
        let is_advancing = |&robot: &usize| {
            let cell = hands[robot].cell;
            let Some(before) = earlier.map(|cells| cells[robot]) else { return rect.distance_to_outline(cell) == 0 };
            let goes_along = before != cell && rect.distance_to_outline(before) + rect.distance_to_outline(cell) == 0;
            let nears = |gap: Cell| gap.distance(cell) < gap.distance(before) && gap.distance(cell) <= self.horizon / 4;
            goes_along || board.nearest_on(rect, owner, false, cell).is_some_and(nears)
        };
        let advancing = Crew::of((0..hands.len()).filter(is_advancing));
        let (crew, intent) = if advancing == Crew::default() { (builders, params::NEGLECT) } else { (advancing, 1.0) };
        let schedule = schedule(rect, &crew.pick(hands), |cell| !board.has_paint(owner, cell), rng)?;
        let painted = f32::from(board.painted_on(rect, owner)) / f32::from(rect.perimeter());
        let chance = intent * (0.05 + params::PAINT_AS_EVIDENCE * painted * painted.sqrt()).min(0.95);
        let first = self.state.rules.team(owner).start;
        let share = |(robot, (stretch, _))| (first + robot, Stretch { finishes: true, ..stretch });
        let shares = crew.robots().zip(schedule.shares).map(share).collect();
        let worth = gain as f32 * self.worth(schedule.time);
        (worth > 0.0).then_some(Project { rect, owner, shares, worth, chance })
    }
}
