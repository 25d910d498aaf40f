//! Parallel minimax: iterative deepening for a good move, alternating with searches to the end for a proof.
//!
//! The root hands out one task at a time. Every thread works on that same task, and they divide it among
//! themselves through the table: a thread defers a subtree that another is in (ABDADA, after Weill, 1996).
//! The first to finish reports to the root, and the others move on with it.

mod alpha_beta;
mod continuations;
mod move_list;
mod params;
mod report;
mod root_moves;
mod schedule;
mod searcher;
mod solver;
mod tasks;

use super::bounds::Bounds;
use super::root::{Candidate, RootResult, TurnSearch};
use super::{Control, RootPosition, Worker};
use crate::games::{Game, Move};
use parking_lot::Mutex;
use root_moves::RootMoves;
use schedule::{Goal, Next, Schedule, TaskResult};
use searcher::{InProgress, Searcher};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub(super) struct Minimax<'a, G: Game> {
    position: &'a RootPosition<'a, G>,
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
    pub fn new(position: &'a RootPosition<'a, G>, control: &Control) -> Self {
        control.table.begin_search();
        let difficulty = (!G::IS_HOSTED).then(|| position.game.difficulty(position.state));
        let schedule = Schedule::new(difficulty, control.request.limits.depth);
        let root = RootMoves::new(position, control.request.multi_pv, &control.table);
        Self {
            position,
            shared: Mutex::new(Shared { root, schedule, current: None }),
            task_number: AtomicU64::new(0),
            in_progress: (control.threads > 1).then(InProgress::new),
        }
    }

    /// A search for proofs alone, which starts from the moves and margins that another has found best.
    pub fn solver(position: &'a RootPosition<'a, G>, control: &Control, best: &[Candidate]) -> Self {
        let mut solver = Self::new(position, control);
        let Shared { root, schedule, .. } = solver.shared.get_mut();
        root.start_from(position, best);
        schedule.only_prove();
        solver
    }

    /// The result, once every line is solved.
    pub fn solution(&self) -> Option<RootResult> {
        let is_finished = self.shared.lock().root.is_finished();
        is_finished.then(|| self.result())
    }

    /// The moves of which more is proven than at the last call, and the most that any move can be worth.
    pub fn take_new_proofs(&self) -> (Vec<(Move, Bounds)>, i16) {
        let (game, root) = (&**self.position.game, &mut self.shared.lock().root);
        (root.take_new_proofs(game), root.upper(game))
    }

    /// Whether the solver has proven all that it can, and that is no solution.
    pub fn has_given_up(&self) -> bool {
        matches!(self.shared.lock().current, Some(Next::GiveUp))
    }

    /// Searches until the node count passes `until`, unless the search ends first. A test that is then unfinished is
    /// taken up again by the next call.
    pub fn work_until(&self, worker: &mut Worker, until: u64) {
        let control = worker.control;
        let mut searcher = Searcher::new(self, worker);
        while searcher.worker.tick(0) && searcher.worker.known_nodes() <= until {
            let mut shared = self.shared.lock();
            let Shared { root, schedule, current } = &mut *shared;
            let mut task = match *current.get_or_insert_with(|| schedule.next(root, searcher.worker)) {
                Next::Task(task) => task,
                Next::Finish(reason) => return control.finish(reason),
                Next::GiveUp => return,
            };
            let (start, first_step) = (root.moves[task.index].state.clone(), root.moves[task.index].steps[0]);
            let task_number = self.task_number.load(Relaxed);
            drop(shared);
            if let Goal::Test { .. } = task.goal {
                task.until = task.until.min(until);
            }
            let Some(result) = searcher.perform(&task, &start, first_step, task_number) else { continue };
            if matches!(result, TaskResult::OverBudget) && searcher.worker.known_nodes() > until {
                return;
            }
            let mut shared = self.shared.lock();
            if self.task_number.compare_exchange(task_number, task_number + 1, Relaxed, Relaxed).is_ok() {
                let Shared { root, schedule, current } = &mut *shared;
                schedule.record(root, &task, result);
                *current = None;
            }
        }
    }
}

impl<G: Game> TurnSearch<G> for Minimax<'_, G> {
    fn work(&self, worker: &mut Worker) {
        self.work_until(worker, u64::MAX);
    }

    fn result(&self) -> RootResult {
        let shared = self.shared.lock();
        shared.root.result(self.position, shared.schedule.depth, shared.schedule.depth_limit)
    }

    fn ownership(&self, state: &G::State) -> Option<Vec<Vec<f64>>> {
        self.position.game.ownership(state, self.position.game.player(self.position.state))
    }
}
