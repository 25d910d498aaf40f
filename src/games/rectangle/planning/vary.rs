//! Making new plans by changing good ones.

use super::params;
use super::plan::{Crew, Goal, Job, Plan};
use super::schedule::Hand;
use super::survey::Survey;
use super::task::Errand;
use super::{Planner, Pulse, Scratch};
use crate::games::Rng;
use crate::games::rectangle::board::Board;
use crate::games::rectangle::geometry::{Cell, Heading, Rect};
use crate::games::rectangle::notation::Orders;
use arrayvec::ArrayVec;

/// The rival robots that the estimate of an outline's risk takes into account.
const NEAREST_RIVALS: usize = 8;
/// In a large team, most crews are of about this size.
const USUAL_CREW: usize = 4;
/// The climbs that may fail while a first plan is made.
const FIRST_ATTEMPTS: usize = 8;

#[derive(Clone, Copy)]
enum Change {
    /// A crew drops everything for a new outline.
    StartAfresh,
    /// Robots without a job get an outline.
    Employ,
    /// A crew fits in a quick outline before its other jobs.
    Prepend,
    /// A crew gets an outline for afterwards.
    Append,
    Reshape,
    Recrew,
    Reschedule,
    Drop,
    Spoil,
    Chase,
    /// One robot first takes some step, or waits.
    Sidestep,
}

/// A plan being changed.
struct Draft<'a, 'p> {
    planner: &'a Planner<'a>,
    jobs: Vec<Job>,
    forced: Option<Orders>,
    hands: &'a [Hand],
    rng: &'a mut Rng,
    pulse: Pulse<'p>,
}

impl Planner<'_> {
    /// A plan that differs a little, or a lot, from `parent`.
    pub(super) fn variation(&self, scratch: &mut Scratch, parent: &Plan, rng: &mut Rng, pulse: Pulse) -> Option<Plan> {
        if !self.state.is_placed() && self.allowed.is_empty() {
            return Some(self.placement(Some(parent), rng));
        }
        let forced = match self.allowed {
            [_, ..] if rng.below(4) == 0 => Some(self.allowed[rng.below(self.allowed.len())].clone()),
            [_, ..] => parent.forced_orders(),
            [] => None,
        };
        let hands = self.hands(forced.as_ref());
        let change = draw_change(rng);
        let mut draft = Draft { planner: self, jobs: parent.jobs.clone(), forced, hands: &hands, rng, pulse };
        draft.apply(change, &mut scratch.board)?;
        Some(self.compile(&draft.jobs, draft.forced, draft.rng))
    }

    /// A plan made from nothing, quickly.
    pub(super) fn first_plan(&self, rng: &mut Rng) -> Plan {
        if !self.state.is_placed() {
            return self.placement(None, rng);
        }
        let hands = self.hands(None);
        let mut draft = Draft { planner: self, jobs: vec![], forced: None, hands: &hands, rng, pulse: &mut || true };
        for attempt in 0..hands.len() + FIRST_ATTEMPTS {
            draft.employ_idle(&self.state.board, attempt % hands.len());
        }
        self.compile(&draft.jobs, draft.forced, draft.rng)
    }
}

fn draw_change(rng: &mut Rng) -> Change {
    let shares = [
        (Change::StartAfresh, params::START_AFRESH),
        (Change::Employ, params::EMPLOY),
        (Change::Prepend, params::PREPEND),
        (Change::Append, params::APPEND),
        (Change::Reshape, params::RESHAPE),
        (Change::Recrew, params::RECREW),
        (Change::Reschedule, params::RESCHEDULE),
        (Change::Drop, params::DROP),
        (Change::Spoil, params::SPOIL),
        (Change::Chase, params::CHASE),
        (Change::Sidestep, params::SIDESTEP),
    ];
    super::draw(&shares, |share| share.1, rng).map_or(Change::Reschedule, |share| share.0)
}

impl Draft<'_, '_> {
    fn apply(&mut self, change: Change, board: &mut Board) -> Option<()> {
        let idle: Vec<usize> = self.idle().robots().collect();
        let robot = match idle.len() {
            1.. if self.rng.fraction() < params::IDLE_FIRST => idle[self.rng.below(idle.len())],
            _ => self.rng.below(self.hands.len()),
        };
        match change {
            Change::Employ => self.employ_idle(board, robot)?,
            Change::StartAfresh => {
                let crew = self.draw_crew(robot);
                let rect = self.find_outline(board, &crew.pick(self.hands), None, 1.0)?;
                self.release(crew);
                self.jobs.insert(0, Job { crew, goal: Goal::Paint(rect) });
            }
            Change::Prepend => {
                let crew = self.draw_crew(robot);
                let rect = self.find_outline(board, &crew.pick(self.hands), None, 4.0)?;
                self.jobs.insert(0, Job { crew, goal: Goal::Paint(rect) });
            }
            Change::Append => {
                let kept = self.jobs.len().saturating_sub(self.rng.below(2)).max(1);
                self.jobs.truncate(kept);
                let crew = self.draw_crew(robot);
                let rect = self.find_outline_after(self.jobs.len(), crew, None, board)?;
                self.jobs.push(Job { crew, goal: Goal::Paint(rect) });
            }
            Change::Reshape => self.reshape(board)?,
            Change::Recrew => self.recrew(robot)?,
            Change::Reschedule => {}
            Change::Drop => {
                let job = self.draw_job(|_| true)?;
                let crew = self.jobs.remove(job).crew;
                self.help_nearest(crew);
            }
            Change::Spoil => self.spoil(robot)?,
            Change::Chase => {
                let rivals = self.planner.outlook()?.rivals.iter().filter(|_| self.planner.style.spoils);
                let gap = |target: usize| {
                    self.planner.state.robots.get(target).map(|cell| cell.distance(self.hands[robot].cell))
                };
                let target = rivals.map(|rival| rival.robot).min_by_key(|&target| gap(target))?;
                self.reassign(robot, Errand::Chase { robot: target });
            }
            Change::Sidestep => {
                let Hand { cell, ready } = self.hands[robot];
                let cell = cell.after(Heading::ALL[self.rng.below(5)], board.size);
                self.jobs.insert(0, errand(robot, Errand::Visit { cell, until: ready + 1 }));
            }
        }
        Some(())
    }

    fn draw_job(&mut self, suits: impl Fn(&Job) -> bool) -> Option<usize> {
        let suitable: Vec<usize> = (0..self.jobs.len()).filter(|&job| suits(&self.jobs[job])).collect();
        suitable.get(self.rng.below(suitable.len())).copied()
    }

    /// The whole team, a crew of the plan, or a robot and those nearest to it. Robots that are being chased are mostly
    /// left out.
    fn draw_crew(&mut self, robot: usize) -> Crew {
        let team = self.hands.len();
        let largest = self.planner.style.largest_crew.min(team);
        let size = match self.rng.below(8) {
            0..=1 if !self.jobs.is_empty() => return self.jobs[self.rng.below(self.jobs.len())].crew,
            0..=2 => largest,
            3..=4 => largest.min(USUAL_CREW),
            5..=6 => 1 + self.rng.below(largest.min(2 * USUAL_CREW)),
            _ => 1 + self.rng.below(largest),
        };
        let mut nearest: Vec<usize> = (0..team).collect();
        nearest.sort_by_key(|&other| self.hands[other].cell.distance(self.hands[robot].cell));
        let pressure = |other: usize| self.planner.outlook().map_or(0.0, |outlook| outlook.pressure[other]);
        nearest.retain(|&other| self.rng.fraction() as f32 >= 0.8 * pressure(other));
        if nearest.is_empty() { Crew::of([robot]) } else { Crew::of(nearest.into_iter().take(size)) }
    }

    fn idle(&self) -> Crew {
        self.jobs.iter().fold(Crew::of(0..self.hands.len()), |idle, job| idle.without(job.crew))
    }

    /// Finds an outline for the robots without a job that are nearest to `robot`.
    fn employ_idle(&mut self, board: &Board, robot: usize) -> Option<()> {
        let size = self.planner.style.largest_crew.min(2 * USUAL_CREW);
        let mut idle: Vec<usize> = self.idle().robots().collect();
        idle.sort_by_key(|&other| self.hands[other].cell.distance(self.hands[robot].cell));
        let crew = Crew::of(idle.into_iter().take(size));
        let rect = self.find_outline(board, &crew.pick(self.hands), None, 1.0)?;
        self.jobs.push(Job { crew, goal: Goal::Paint(rect) });
        Some(())
    }

    fn release(&mut self, crew: Crew) {
        self.jobs.iter_mut().for_each(|job| job.crew = job.crew.without(crew));
    }

    /// Has those of the robots that have no job help with the nearest outline.
    fn help_nearest(&mut self, crew: Crew) {
        for robot in self.jobs.iter().fold(crew, |idle, job| idle.without(job.crew)).robots() {
            let cell = self.hands[robot].cell;
            let has_room = |job: &&mut Job| job.crew.robots().count() < self.planner.style.largest_crew;
            let jobs = self.jobs.iter_mut().filter(has_room);
            let outlines = jobs.filter_map(|job| Some((job.outline()?.distance_to_outline(cell), job)));
            if let Some((_, job)) = outlines.min_by_key(|(distance, _)| *distance) {
                job.crew.0 |= 1 << robot;
            }
        }
    }

    /// Gives a robot an errand that has no end: in place of its jobs, or after them.
    fn reassign(&mut self, robot: usize, endless: Errand) {
        if self.rng.below(3) > 0 {
            self.release(Crew::of([robot]));
        }
        self.jobs.push(errand(robot, endless));
    }

    fn reshape(&mut self, board: &mut Board) -> Option<()> {
        let index = self.draw_job(|job| job.outline().is_some())?;
        let (crew, rect) = (self.jobs[index].crew, self.jobs[index].outline()?);
        let nudged = self.planner.survey(board, self.planner.player, &[]).nudged(rect, self.rng);
        let climbs = self.rng.below(3) == 0;
        let reshaped = if climbs { self.find_outline_after(index, crew, Some(nudged), board)? } else { nudged };
        self.jobs[index].goal = Goal::Paint(reshaped);
        (reshaped != rect).then_some(())
    }

    /// A robot leaves an outline's crew, or joins it: as well as its other jobs, or in their place.
    fn recrew(&mut self, robot: usize) -> Option<()> {
        let index = self.draw_job(|job| job.outline().is_some())?;
        let (crew, alone) = (self.jobs[index].crew, Crew::of([robot]));
        let joins = crew.without(alone) == crew;
        if joins && self.rng.below(3) > 0 {
            self.release(alone);
        }
        self.jobs[index].crew = Crew(crew.0 ^ alone.0);
        (!joins || crew.robots().count() < self.planner.style.largest_crew).then_some(())
    }

    fn spoil(&mut self, any_robot: usize) -> Option<()> {
        let projects = &self.planner.outlook().filter(|_| self.planner.style.spoils)?.projects;
        let project = super::draw(projects, |project| project.worth * project.chance, self.rng)?;
        let (rect, owner) = (project.rect, project.owner);
        let nearest = (0..self.hands.len()).min_by_key(|&robot| rect.distance_to_outline(self.hands[robot].cell))?;
        let robot = if self.rng.below(3) == 0 { any_robot } else { nearest };
        match self.rng.below(5) {
            kind @ 0..=2 => self.reassign(robot, Errand::Spoil { rect, owner, erases: kind == 0 }),
            _ => {
                let cell = self.planner.state.board.nearest_on(rect, owner, true, self.hands[robot].cell)?;
                self.jobs.insert(0, errand(robot, Errand::Visit { cell, until: 0 }));
            }
        }
        Some(())
    }

    /// An outline for a crew, on the board as it will be after the first `done` jobs.
    fn find_outline_after(&mut self, done: usize, crew: Crew, start: Option<Rect>, board: &mut Board) -> Option<Rect> {
        let planner = self.planner;
        let hands = crew.pick(&planner.roster(&self.jobs[..done], self.forced.as_ref(), self.rng).hands);
        for rect in self.jobs[..done].iter().filter_map(Job::outline) {
            board.paint_outline(rect, planner.player);
        }
        let found = self.find_outline(board, &hands, start, 1.0);
        board.rewind();
        found
    }

    /// Climbs to an outline. Each climb has its own haste and fear of the rivals: the playouts decide which was right.
    fn find_outline(&mut self, board: &Board, hands: &[Hand], start: Option<Rect>, haste: f32) -> Option<Rect> {
        let planner = self.planner;
        let time_allowed = planner.time_allowed(hands);
        let begin = hands.iter().map(|hand| hand.ready).min()?;
        let haste = haste * [0.7, 1.0, 1.0, 1.5, 2.5][self.rng.below(5)];
        let fear = params::FEAR * [0.0, 0.02, 0.06, 0.2, 1.0][self.rng.below(5)];
        let mut rivals: Vec<(Cell, f32)> = planner.outlook().map_or(vec![], |outlook| outlook.menaces.clone());
        if rivals.len() > NEAREST_RIVALS {
            rivals.sort_by_key(|rival| rival.0.distance(hands[0].cell));
        }
        let rivals: ArrayVec<_, NEAREST_RIVALS> = rivals.into_iter().take(NEAREST_RIVALS).collect();
        let merit = |rect: Rect, gain: i32, time: i16| {
            if time > time_allowed || !planner.style.allows(rect) {
                // Still a slope, so that the climb can shrink an outline until it fits.
                return 1e-20 / f32::from(time + rect.perimeter());
            }
            let exposure =
                |&(cell, menace): &(Cell, f32)| menace * f32::from((time + 1 - rect.distance_to_outline(cell)).max(0));
            let risk = fear * rivals.iter().map(exposure).sum::<f32>();
            gain as f32 * planner.discount(haste * f32::from(time - begin)) / (1.0 + risk + risk * risk / 2.0)
        };
        let survey: Survey = planner.survey(board, planner.player, hands);
        let scale = (f32::from(planner.horizon) * hands.len() as f32 / (8.0 * haste)) as i16;
        let start = start.unwrap_or_else(|| survey.seed(scale.clamp(2, board.size), self.rng));
        let (rect, merit) = survey.climb(start, params::CLIMB_PATIENCE, merit, self.rng, self.pulse);
        (merit > 1e-20).then_some(rect)
    }
}

fn errand(robot: usize, errand: Errand) -> Job {
    Job { crew: Crew::of([robot]), goal: Goal::Errand(errand) }
}
