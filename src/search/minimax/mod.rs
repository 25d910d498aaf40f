//! Parallel minimax: iterative deepening for a good move, alternating with searches to the end for a proof.
//!
//! The root hands out one task at a time. Every thread works on that same task, and they divide it among
//! themselves through the table: a thread puts off a subtree that another is in (ABDADA, after Weill, 1996).
//! The first to finish reports to the root, and the others move on with it.

mod guessing;
mod lines;
mod params;
mod proving;
mod replies;
mod root;
mod root_moves;
mod schedule;
mod searcher;

use super::question::{Question, TurnSearch, Verdict};
use super::{Control, Worker};
use crate::games::Game;
use parking_lot::Mutex;
use root::Root;
use schedule::{Next, Schedule};
use searcher::{Busy, Searcher};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub(super) struct Minimax<'a, G: Game> {
    question: &'a Question<'a, G>,
    plan: Mutex<Plan<G::State>>,
    /// Counts finished tasks, so that a thread notices when another has finished its own.
    stage: AtomicU64,
    busy: Option<Busy>,
}

struct Plan<S> {
    root: Root<S>,
    schedule: Schedule,
    /// What the threads are working on, once the first of them has asked.
    current: Option<Next>,
}

impl<'a, G: Game> Minimax<'a, G> {
    /// With `proof_only`, it gives up when half of the limits are spent, and leaves the search running.
    pub fn new(question: &'a Question<'a, G>, control: &Control, proof_only: bool) -> Self {
        control.table.begin_search();
        let schedule = Schedule::new(question.game.difficulty(question.state), control.job.limits.depth, proof_only);
        let plan = Mutex::new(Plan { root: Root::new(question), schedule, current: None });
        Self { question, plan, stage: AtomicU64::new(0), busy: (control.job.threads > 1).then(Busy::new) }
    }

    pub fn has_given_up(&self) -> bool {
        matches!(self.plan.lock().current, Some(Next::GiveUp))
    }
}

impl<G: Game> TurnSearch for Minimax<'_, G> {
    fn work(&self, worker: &mut Worker) {
        let control = worker.control;
        let mut searcher = Searcher::new(self, worker);
        while searcher.worker.tick(0) {
            let mut plan = self.plan.lock();
            let Plan { root, schedule, current } = &mut *plan;
            let task = match *current.get_or_insert_with(|| schedule.next(root, searcher.worker)) {
                Next::Task(task) => task,
                Next::Finish(reason) => return control.finish(reason),
                Next::GiveUp => return,
            };
            let (start, name) = (root.moves[task.index].state.clone(), root.moves[task.index].steps[0]);
            let stage = self.stage.load(Relaxed);
            drop(plan);
            let Some(result) = searcher.perform(&task, &start, name, stage) else { continue };
            let mut plan = self.plan.lock();
            if self.stage.compare_exchange(stage, stage + 1, Relaxed, Relaxed).is_ok() {
                let Plan { root, schedule, current } = &mut *plan;
                schedule.record(root, &task, result);
                *current = None;
            }
        }
    }

    fn verdict(&self) -> Verdict {
        let plan = self.plan.lock();
        plan.root.verdict(self.question, plan.schedule.depth, plan.schedule.depth_limit)
    }
}
