//! Parallel minimax: iterative deepening for a good move, alternating with searches to the end for a proof.
//!
//! The root hands out one task at a time. Every thread works on that same task, and they divide it among
//! themselves through the table: a thread defers a subtree that another is in (ABDADA, after Weill, 1996).
//! The first to finish reports to the root, and the others move on with it.

mod alpha_beta;
mod continuations;
mod move_list;
mod params;
mod root_moves;
mod schedule;
mod searcher;
mod solver;
mod tasks;

use super::root::{RootResult, TurnSearch};
use super::{Control, Request, RootPosition, Worker};
use crate::games::Game;
use parking_lot::Mutex;
use root_moves::RootMoves;
use schedule::{Next, Schedule};
use searcher::{InProgress, Searcher};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub(super) struct Minimax<'a, G: Game> {
    position: &'a RootPosition<'a, G>,
    request: &'a Request,
    shared: Mutex<Shared<G::State>>,
    /// Counts finished tasks, so that a thread notices when another has finished its own.
    task_number: AtomicU64,
    in_progress: Option<InProgress>,
}

/// What the threads share under one lock.
struct Shared<S> {
    root: RootMoves<S>,
    schedule: Schedule,
    /// What the threads are working on, once the first of them has asked.
    current: Option<Next>,
}

impl<'a, G: Game> Minimax<'a, G> {
    /// With `proof_only`, it gives up when half of the limits are spent, and leaves the search running.
    pub fn new(position: &'a RootPosition<'a, G>, control: &Control<'a>, proof_only: bool) -> Self {
        control.table.begin_search();
        let schedule =
            Schedule::new(position.game.difficulty(position.state), control.request.limits.depth, proof_only);
        let shared =
            Mutex::new(Shared { root: RootMoves::new(position, control.request.multi_pv), schedule, current: None });
        Self {
            position,
            request: control.request,
            shared,
            task_number: AtomicU64::new(0),
            in_progress: (control.threads > 1).then(InProgress::new),
        }
    }

    /// Whether the position's outcome is proven.
    pub fn has_proof(&self) -> bool {
        self.shared.lock().root.proof().is_some()
    }

    pub fn has_given_up(&self) -> bool {
        matches!(self.shared.lock().current, Some(Next::GiveUp))
    }
}

impl<G: Game> TurnSearch for Minimax<'_, G> {
    fn work(&self, worker: &mut Worker) {
        let control = worker.control;
        let mut searcher = Searcher::new(self, worker);
        while searcher.worker.tick(0) {
            let mut shared = self.shared.lock();
            let Shared { root, schedule, current } = &mut *shared;
            let task = match *current.get_or_insert_with(|| schedule.next(root, searcher.worker)) {
                Next::Task(task) => task,
                Next::Finish(reason) => return control.finish(reason),
                Next::GiveUp => return,
            };
            let (start, first_step) = (root.moves[task.index].state.clone(), root.moves[task.index].steps[0]);
            let task_number = self.task_number.load(Relaxed);
            drop(shared);
            let Some(result) = searcher.perform(&task, &start, first_step, task_number) else { continue };
            let mut shared = self.shared.lock();
            if self.task_number.compare_exchange(task_number, task_number + 1, Relaxed, Relaxed).is_ok() {
                let Shared { root, schedule, current } = &mut *shared;
                schedule.record(root, &task, result);
                *current = None;
            }
        }
    }

    fn result(&self) -> RootResult {
        let shared = self.shared.lock();
        shared.root.result(self.position, shared.schedule.depth, shared.schedule.depth_limit)
    }
}
