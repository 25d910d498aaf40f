//! Parallel minimax: iterative deepening for a good move, alternating with searches to the end for a proof.
//!
//! The root hands out one task at a time. Every thread works on that same task, and they divide it among
//! themselves through the table: a thread defers a subtree that another is in (ABDADA, after Weill, 1996).
//! The first to finish reports to the root, and the others move on with it.

mod alpha_beta;
mod continuations;
mod deepening;
mod move_list;
mod params;
mod report;
mod root_moves;
mod schedule;
mod searcher;
mod solver;
mod tasks;

pub(crate) use deepening::Deepening;

use super::root::{Candidate, RootResult};
use super::{Control, Need, Reason, RootPosition, Searchable, Worker};
use crate::games::{Bounds, Interrupted, Move};
use parking_lot::Mutex;
use root_moves::RootMoves;
use schedule::{Goal, Next, Schedule, TaskResult};
use searcher::{InProgress, Searcher};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

pub(super) struct Minimax<'a, G: Searchable> {
    position: &'a RootPosition<'a, G>,
    shared: Mutex<Shared<G>>,
    /// Counts finished tasks, so that a thread notices when another has finished its own.
    task_number: AtomicU64,
    in_progress: Option<InProgress>,
    is_unsuitable: AtomicBool,
}

/// What the threads share under one lock.
struct Shared<G: Searchable> {
    root: RootMoves<G>,
    schedule: Schedule,
    /// What the threads are working on, once the first of them has asked.
    current: Option<Next>,
    /// The best move as the search's `settled` has it.
    noted_best: Move,
}

impl<'a, G: Searchable> Minimax<'a, G> {
    pub fn new(position: &'a RootPosition<'a, G>, control: &Control) -> Self {
        control.table.begin_search();
        let schedule = Schedule::new(position, control.request.limits.depth);
        let root = RootMoves::new(position, control.request.multi_pv, &control.table);
        Self {
            position,
            shared: Mutex::new(Shared { root, schedule, current: None, noted_best: Move::default() }),
            task_number: AtomicU64::new(0),
            in_progress: (control.threads > 1).then(InProgress::new),
            is_unsuitable: false.into(),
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
        let is_solution = self.shared.lock().root.is_solution(self.position.game);
        is_solution.then(|| self.result())
    }

    pub fn result(&self) -> RootResult {
        let shared = self.shared.lock();
        shared.root.result(self.position, shared.schedule.depth, shared.schedule.depth_limit)
    }

    /// The moves of which more is proven than at the last call, and the most that any move can be worth.
    pub fn take_new_proofs(&self) -> (Vec<(Move, Bounds<i16>)>, i16) {
        let (game, root) = (&**self.position.game, &mut self.shared.lock().root);
        (root.take_new_proofs(game), root.upper(game))
    }

    /// Whether the solver has proven all that it can, and that is no solution.
    pub fn has_given_up(&self) -> bool {
        matches!(self.shared.lock().current, Some(Next::GiveUp))
    }

    /// Whether it has given up on something that it cannot search. Its result then means nothing.
    pub fn is_unsuitable(&self) -> bool {
        self.is_unsuitable.load(Relaxed)
    }

    /// Takes in why a fetch has no answer.
    fn note(&self, interruption: Interrupted) {
        if interruption == Interrupted::Unsuitable {
            self.is_unsuitable.store(true, Relaxed);
            let mut shared = self.shared.lock();
            self.task_number.fetch_add(1, Relaxed);
            shared.current = Some(Next::GiveUp);
            shared.root.release();
        }
    }

    /// Fetches the positions after the root's moves, a few at a time so that the limits bind. False if it was cut short.
    fn fetch_root_moves(&self, worker: &mut Worker) -> bool {
        let game = &**self.position.game;
        loop {
            let (first, mut states) = self.shared.lock().root.unfetched();
            if states.is_empty() {
                return true;
            }
            let fetch = |keep_going: &mut dyn FnMut() -> bool| {
                game.fetch(&mut Vec::from_iter(&mut states), Need::Evaluation, keep_going)
            };
            if worker.wait_for(fetch).inspect_err(|&interruption| self.note(interruption)).is_err() {
                return false;
            }
            let count = states.len() as u64;
            self.shared.lock().root.take_fetched(first, states, self.position, &worker.control.table);
            if !worker.tick(count) {
                return false;
            }
        }
    }

    /// Searches until the node count passes `until`, unless the search ends first. A test that is then unfinished is
    /// taken up again by the next call.
    pub fn work_until(&self, worker: &mut Worker, until: u64) {
        let control = worker.control;
        if !self.fetch_root_moves(worker) {
            return;
        }
        let mut searcher = Searcher::new(self, worker);
        while searcher.worker.tick(0) && searcher.worker.known_nodes() <= until {
            let mut shared = self.shared.lock();
            let Shared { root, schedule, current, .. } = &mut *shared;
            let mut task = match *current.get_or_insert_with(|| schedule.next(root, searcher.worker)) {
                Next::Task(task) => task,
                Next::Finish(Reason::Solved) if !root.is_solution(self.position.game) => {
                    return *current = Some(Next::GiveUp);
                }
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
                let Shared { root, schedule, current, noted_best } = &mut *shared;
                schedule.record(root, &task, result);
                *current = None;
                let depth = if let Goal::Estimate { depth, .. } = task.goal { depth } else { schedule.depth.max(1) };
                if *noted_best != root.moves[0].steps {
                    noted_best.clone_from(&root.moves[0].steps);
                    let best = self.position.game.name_move(self.position.state, noted_best);
                    control.settling.note(best, searcher.worker.known_nodes(), || depth);
                }
            }
        }
    }
}
