//! The mutation operators, which make new plans from good ones.

use super::outline_finder::OutlineFinder;
use super::params;
use super::plan::{Crew, Goal, Job, Plan};
use super::schedule::FreeRobot;
use super::task::Errand;
use super::{Planner, Scratch, Tick};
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
enum Mutation {
    /// A crew drops everything for a new outline.
    StartAfresh,
    /// Robots without a job get an outline.
    AssignIdle,
    /// A crew fits in a quick outline before its other jobs.
    Prepend,
    /// A crew gets an outline for afterwards.
    Append,
    /// An outline is moved or resized.
    Reshape,
    /// A robot joins or leaves an outline's crew.
    ChangeCrew,
    /// The jobs stay, and their cells are shared out anew.
    Reschedule,
    /// A job is removed.
    Drop,
    /// A robot goes to spoil a rival's outline.
    Spoil,
    /// A robot follows the nearest rival.
    Chase,
    /// One robot first takes some step, or waits.
    Sidestep,
}

/// A plan being mutated.
struct Mutator<'a, 'p> {
    planner: &'a Planner<'a>,
    jobs: Vec<Job>,
    forced: Option<Orders>,
    free_robots: &'a [FreeRobot],
    rng: &'a mut Rng,
    tick: Tick<'p>,
}

impl Planner<'_> {
    /// A random mutation of `parent`.
    pub(super) fn mutant(&self, scratch: &mut Scratch, parent: &Plan, rng: &mut Rng, tick: Tick) -> Option<Plan> {
        if !self.state.is_placed() && self.root_moves.is_empty() {
            return Some(self.placement(Some(parent), rng));
        }
        let forced = match self.root_moves {
            [_, ..] if rng.below(4) == 0 => Some(self.root_moves[rng.below(self.root_moves.len())].clone()),
            [_, ..] => parent.forced_orders(),
            [] => None,
        };
        let free_robots = self.free_robots(forced.as_ref());
        let mutation = draw_mutation(rng);
        let mut mutator =
            Mutator { planner: self, jobs: parent.jobs.clone(), forced, free_robots: &free_robots, rng, tick };
        mutator.apply(mutation, &mut scratch.board)?;
        Some(self.compile(&mutator.jobs, mutator.forced, mutator.rng))
    }

    /// A plan made from nothing, quickly.
    pub(super) fn first_plan(&self, rng: &mut Rng) -> Plan {
        if !self.state.is_placed() {
            return self.placement(None, rng);
        }
        let free_robots = self.free_robots(None);
        let mut mutator =
            Mutator { planner: self, jobs: vec![], forced: None, free_robots: &free_robots, rng, tick: &mut || true };
        for attempt in 0..free_robots.len() + FIRST_ATTEMPTS {
            mutator.assign_idle(&self.state.board, attempt % free_robots.len());
        }
        self.compile(&mutator.jobs, mutator.forced, mutator.rng)
    }
}

fn draw_mutation(rng: &mut Rng) -> Mutation {
    let weights = [
        (Mutation::StartAfresh, params::START_AFRESH),
        (Mutation::AssignIdle, params::ASSIGN_IDLE),
        (Mutation::Prepend, params::PREPEND),
        (Mutation::Append, params::APPEND),
        (Mutation::Reshape, params::RESHAPE),
        (Mutation::ChangeCrew, params::CHANGE_CREW),
        (Mutation::Reschedule, params::RESCHEDULE),
        (Mutation::Drop, params::DROP),
        (Mutation::Spoil, params::SPOIL),
        (Mutation::Chase, params::CHASE),
        (Mutation::Sidestep, params::SIDESTEP),
    ];
    super::draw(&weights, |entry| entry.1, rng).map_or(Mutation::Reschedule, |entry| entry.0)
}

impl Mutator<'_, '_> {
    fn apply(&mut self, mutation: Mutation, board: &mut Board) -> Option<()> {
        let idle: Vec<usize> = self.idle().robots().collect();
        let robot = match idle.len() {
            1.. if self.rng.fraction() < params::IDLE_FIRST => idle[self.rng.below(idle.len())],
            _ => self.rng.below(self.free_robots.len()),
        };
        match mutation {
            Mutation::AssignIdle => self.assign_idle(board, robot)?,
            Mutation::StartAfresh => {
                let crew = self.draw_crew(robot);
                let rect = self.find_outline(board, &crew.pick(self.free_robots), None, 1.0)?;
                self.release(crew);
                self.jobs.insert(0, Job { crew, goal: Goal::Paint(rect) });
            }
            Mutation::Prepend => {
                let crew = self.draw_crew(robot);
                let rect = self.find_outline(board, &crew.pick(self.free_robots), None, 4.0)?;
                self.jobs.insert(0, Job { crew, goal: Goal::Paint(rect) });
            }
            Mutation::Append => {
                let kept = self.jobs.len().saturating_sub(self.rng.below(2)).max(1);
                self.jobs.truncate(kept);
                let crew = self.draw_crew(robot);
                let rect = self.find_outline_after(self.jobs.len(), crew, None, board)?;
                self.jobs.push(Job { crew, goal: Goal::Paint(rect) });
            }
            Mutation::Reshape => self.reshape(board)?,
            Mutation::ChangeCrew => self.change_crew(robot)?,
            Mutation::Reschedule => {}
            Mutation::Drop => {
                let job = self.draw_job(|_| true)?;
                let crew = self.jobs.remove(job).crew;
                self.help_nearest(crew);
            }
            Mutation::Spoil => self.spoil(robot)?,
            Mutation::Chase => {
                let rivals = self.planner.opponent_model()?.rivals.iter().filter(|_| self.planner.handicap.spoils);
                let gap = |target: usize| {
                    self.planner.state.robots.get(target).map(|cell| cell.distance(self.free_robots[robot].cell))
                };
                let target = rivals.map(|rival| rival.robot).min_by_key(|&target| gap(target))?;
                self.reassign(robot, Errand::Chase { robot: target });
            }
            Mutation::Sidestep => {
                let FreeRobot { cell, ready } = self.free_robots[robot];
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
        let team = self.free_robots.len();
        let largest = self.planner.handicap.largest_crew.min(team);
        let size = match self.rng.below(8) {
            0..=1 if !self.jobs.is_empty() => return self.jobs[self.rng.below(self.jobs.len())].crew,
            0..=2 => largest,
            3..=4 => largest.min(USUAL_CREW),
            5..=6 => 1 + self.rng.below(largest.min(2 * USUAL_CREW)),
            _ => 1 + self.rng.below(largest),
        };
        let mut nearest: Vec<usize> = (0..team).collect();
        nearest.sort_by_key(|&other| self.free_robots[other].cell.distance(self.free_robots[robot].cell));
        let chase_risk = |other: usize| self.planner.opponent_model().map_or(0.0, |model| model.chase_risk[other]);
        nearest.retain(|&other| self.rng.fraction() as f32 >= 0.8 * chase_risk(other));
        if nearest.is_empty() { Crew::of([robot]) } else { Crew::of(nearest.into_iter().take(size)) }
    }

    fn idle(&self) -> Crew {
        self.jobs.iter().fold(Crew::of(0..self.free_robots.len()), |idle, job| idle.without(job.crew))
    }

    /// Finds an outline for the robots without a job that are nearest to `robot`.
    fn assign_idle(&mut self, board: &Board, robot: usize) -> Option<()> {
        let size = self.planner.handicap.largest_crew.min(2 * USUAL_CREW);
        let mut idle: Vec<usize> = self.idle().robots().collect();
        idle.sort_by_key(|&other| self.free_robots[other].cell.distance(self.free_robots[robot].cell));
        let crew = Crew::of(idle.into_iter().take(size));
        let rect = self.find_outline(board, &crew.pick(self.free_robots), None, 1.0)?;
        self.jobs.push(Job { crew, goal: Goal::Paint(rect) });
        Some(())
    }

    fn release(&mut self, crew: Crew) {
        self.jobs.iter_mut().for_each(|job| job.crew = job.crew.without(crew));
    }

    /// Has those of the robots that have no job help with the nearest outline.
    fn help_nearest(&mut self, crew: Crew) {
        for robot in self.jobs.iter().fold(crew, |idle, job| idle.without(job.crew)).robots() {
            let cell = self.free_robots[robot].cell;
            let has_room = |job: &&mut Job| job.crew.robots().count() < self.planner.handicap.largest_crew;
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
        let nudged = self.planner.outline_finder(board, self.planner.player, &[]).nudged(rect, self.rng);
        let climbs = self.rng.below(3) == 0;
        let reshaped = if climbs { self.find_outline_after(index, crew, Some(nudged), board)? } else { nudged };
        self.jobs[index].goal = Goal::Paint(reshaped);
        (reshaped != rect).then_some(())
    }

    /// A robot leaves an outline's crew, or joins it: as well as its other jobs, or in their place.
    fn change_crew(&mut self, robot: usize) -> Option<()> {
        let index = self.draw_job(|job| job.outline().is_some())?;
        let (crew, alone) = (self.jobs[index].crew, Crew::of([robot]));
        let joins = crew.without(alone) == crew;
        if joins && self.rng.below(3) > 0 {
            self.release(alone);
        }
        self.jobs[index].crew = Crew(crew.0 ^ alone.0);
        (!joins || crew.robots().count() < self.planner.handicap.largest_crew).then_some(())
    }

    fn spoil(&mut self, any_robot: usize) -> Option<()> {
        let outlines = &self.planner.opponent_model().filter(|_| self.planner.handicap.spoils)?.outlines;
        let outline = super::draw(outlines, |outline| outline.value * outline.chance, self.rng)?;
        let (rect, owner) = (outline.rect, outline.owner);
        let nearest =
            (0..self.free_robots.len()).min_by_key(|&robot| rect.distance_to_outline(self.free_robots[robot].cell))?;
        let robot = if self.rng.below(3) == 0 { any_robot } else { nearest };
        match self.rng.below(5) {
            kind @ 0..=2 => self.reassign(robot, Errand::Spoil { rect, owner, erases: kind == 0 }),
            _ => {
                let cell = self.planner.state.board.nearest_on(rect, owner, true, self.free_robots[robot].cell)?;
                self.jobs.insert(0, errand(robot, Errand::Visit { cell, until: 0 }));
            }
        }
        Some(())
    }

    /// An outline for a crew, on the board as it will be after the first `done` jobs.
    fn find_outline_after(&mut self, done: usize, crew: Crew, start: Option<Rect>, board: &mut Board) -> Option<Rect> {
        let planner = self.planner;
        let free_robots =
            crew.pick(&planner.assign_jobs(&self.jobs[..done], self.forced.as_ref(), self.rng).free_robots);
        for rect in self.jobs[..done].iter().filter_map(Job::outline) {
            board.paint_outline(rect, planner.player);
        }
        let found = self.find_outline(board, &free_robots, start, 1.0);
        board.rewind();
        found
    }

    /// Hill climbs to an outline. Each climb draws its own discount rate and risk weight, and playouts test the result.
    fn find_outline(
        &mut self,
        board: &Board,
        free_robots: &[FreeRobot],
        start: Option<Rect>,
        discount_rate: f32,
    ) -> Option<Rect> {
        let planner = self.planner;
        let time_allowed = planner.time_allowed(free_robots);
        let begin = free_robots.iter().map(|free| free.ready).min()?;
        let discount_rate = discount_rate * [0.7, 1.0, 1.0, 1.5, 2.5][self.rng.below(5)];
        let risk_weight = params::RISK_WEIGHT * [0.0, 0.02, 0.06, 0.2, 1.0][self.rng.below(5)];
        let mut rivals: Vec<(Cell, f32)> = planner.opponent_model().map_or(vec![], |model| model.threats.clone());
        if rivals.len() > NEAREST_RIVALS {
            rivals.sort_by_key(|rival| rival.0.distance(free_robots[0].cell));
        }
        let rivals: ArrayVec<_, NEAREST_RIVALS> = rivals.into_iter().take(NEAREST_RIVALS).collect();
        let evaluate = |rect: Rect, gain: i32, time: i16| {
            if time > time_allowed || !planner.handicap.allows(rect) {
                // A tiny value that still has a gradient, so that the climb can shrink an outline until it fits.
                return 1e-20 / f32::from(time + rect.perimeter());
            }
            let exposure =
                |&(cell, threat): &(Cell, f32)| threat * f32::from((time + 1 - rect.distance_to_outline(cell)).max(0));
            let risk = risk_weight * rivals.iter().map(exposure).sum::<f32>();
            gain as f32 * planner.discount(discount_rate * f32::from(time - begin)) / (1.0 + risk + risk * risk / 2.0)
        };
        let finder: OutlineFinder = planner.outline_finder(board, planner.player, free_robots);
        let scale = (f32::from(planner.horizon) * free_robots.len() as f32 / (8.0 * discount_rate)) as i16;
        let start = start.unwrap_or_else(|| finder.seed(scale.clamp(2, board.size), self.rng));
        let (rect, value) = finder.climb(start, params::MAX_CLIMB_FAILURES, evaluate, self.rng, self.tick);
        (value > 1e-20).then_some(rect)
    }
}

fn errand(robot: usize, errand: Errand) -> Job {
    Job { crew: Crew::of([robot]), goal: Goal::Errand(errand) }
}
