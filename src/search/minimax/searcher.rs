//! What one thread carries through both of its recursive searches, alpha-beta and the solver.

use super::Minimax;
use super::params::*;
use crate::games::{Interrupted, KeepGoing, Steps, Successor, Value};
use crate::search::table::{Entry, Table, UNBOUNDED};
use crate::search::{Need, Searchable, Worker};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The positions that threads are searching just now. A collision only changes the order of work.
pub(super) struct InProgress(Box<[AtomicU64]>);

impl InProgress {
    const SLOTS: usize = 4096;

    pub fn new() -> Self {
        Self((0..Self::SLOTS).map(|_| AtomicU64::new(0)).collect())
    }

    #[inline]
    fn is_claimed(&self, key: u64) -> bool {
        self.0[key as usize % Self::SLOTS].load(Relaxed) == key
    }

    /// Claims a position until the claim is dropped.
    #[inline]
    fn claim(&self, key: u64) -> Claim<'_> {
        let slot = &self.0[key as usize % Self::SLOTS];
        slot.store(key, Relaxed);
        Claim(slot)
    }
}

pub(super) struct Claim<'a>(&'a AtomicU64);

impl Drop for Claim<'_> {
    #[inline]
    fn drop(&mut self) {
        self.0.store(0, Relaxed);
    }
}

/// Why a search unwinds without a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Halt {
    /// The search has ended, or another thread has finished the task.
    Aborted,
    OverBudget,
    /// Another thread has decided one of the split points, and the solver goes on from there.
    Overtaken,
}

/// A position on the solver's path that other threads may be in too, and its test, less what is banked.
pub(super) struct SplitPoint {
    pub key: u64,
    pub threshold: Value,
}

/// Sentinel ordering scores.
pub(super) const HASH_STEP: i32 = i32::MAX;
pub(super) const DEFERRED: i32 = i32::MIN + 1;
pub(super) const SEARCHED: i32 = i32::MIN;

pub(super) struct Searcher<'a, 'w, G: Searchable> {
    pub search: &'a Minimax<'a, G>,
    pub game: &'a G,
    pub worker: &'a mut Worker<'w>,
    pub table: &'w Table,
    task_number: u64,
    /// The node count at which the task is given up.
    until: u64,
    pub ply: u32,
    /// The children of all the nodes on the path. It grows to its full size within the first few lines.
    pub children: Vec<Successor<G::State>>,
    pub split_points: Vec<SplitPoint>,
    /// How many split points there have been.
    pub split_count: u32,
    /// For [`Halt::Overtaken`]: the index of the split point, and the bound that decides it.
    pub overtaken: (usize, Value),
    pub horizon: Option<super::solver::Horizon>,
    pub steps: Steps,
    pub continuations: super::continuations::Continuations,
    /// The entries added that the table has not made room for.
    added: usize,
}

impl<'a, 'w, G: Searchable> Searcher<'a, 'w, G> {
    pub fn new(search: &'a Minimax<'a, G>, worker: &'a mut Worker<'w>) -> Self {
        Self {
            search,
            game: search.position.game,
            table: &worker.control.table,
            worker,
            task_number: 0,
            until: u64::MAX,
            ply: 0,
            children: Vec::with_capacity(256),
            split_points: vec![],
            split_count: 0,
            overtaken: (0, 0),
            horizon: None,
            steps: Steps::default(),
            continuations: Default::default(),
            added: 0,
        }
    }

    pub fn begin(&mut self, task_number: u64, until: u64) {
        (self.task_number, self.until, self.ply) = (task_number, until, 0);
        self.children.clear();
    }

    /// Counts nodes, and fails if the task is not to go on.
    #[inline]
    pub fn count(&mut self, nodes: usize) -> Result<(), Halt> {
        if !self.worker.tick(nodes as u64) || self.search.task_number.load(Relaxed) != self.task_number {
            return Err(Halt::Aborted);
        }
        if self.ply >= MAX_PLY || self.worker.known_nodes() > self.until { Err(Halt::OverBudget) } else { Ok(()) }
    }

    /// Waits for the game, within the limits.
    #[inline]
    pub fn wait_for<T>(&mut self, work: impl FnOnce(&G, KeepGoing) -> Result<T, Interrupted>) -> Result<T, Halt> {
        let answer = self.worker.wait_for(|keep_going| work(self.game, keep_going));
        answer.inspect_err(|&interruption| self.search.note(interruption)).map_err(|_| Halt::Aborted)
    }

    /// As [`Searchable::with_children`].
    #[inline]
    pub fn fetch(&mut self, state: &G::State, need: Need) -> Result<Option<G::State>, Halt> {
        self.wait_for(|game, keep_going| game.with_children(state, need, keep_going))
    }

    /// The least that a step must be worth for `state` to be worth `value`.
    #[inline]
    pub fn needed(&self, state: &G::State, value: Value) -> Value {
        if self.game.is_mid_move(state) { value } else { self.game.needed(value) }
    }

    /// What `state` is worth if its best step is worth `value`.
    #[inline]
    pub fn further(&self, state: &G::State, value: Value) -> Value {
        if self.game.is_mid_move(state) { value } else { self.game.further(value) }
    }

    /// Takes the unsearched child from `first` on with the highest ordering score. Given `in_progress`, a child that
    /// another thread is in is deferred until the others are done, and with `claims` the one taken is claimed.
    #[inline(always)]
    pub fn pick_child(
        &mut self,
        first: usize,
        in_progress: Option<&'a InProgress>,
        claims: bool,
    ) -> Option<(Successor<G::State>, Option<Claim<'a>>)> {
        loop {
            // The index rides in the low bits, so that one maximum finds the first of the best.
            let children = &mut self.children[first..];
            let best =
                children.iter().zip(0..).map(|(child, index)| (i64::from(child.order_score) << 16) - index).max()?;
            if best <= i64::from(SEARCHED) << 16 {
                return None;
            }
            let child = &mut children[usize::from(best.wrapping_neg() as u16)];
            if child.order_score != DEFERRED && in_progress.is_some_and(|all| all.is_claimed(child.key)) {
                child.order_score = DEFERRED;
                continue;
            }
            let picked = (child.clone(), in_progress.filter(|_| claims).map(|all| all.claim(child.key)));
            child.order_score = SEARCHED;
            return Some(picked);
        }
    }

    /// Stores what a search in the window `(alpha, beta)` has shown, given its `value` as both bounds of `entry`.
    #[inline]
    pub fn store(&mut self, key: u64, (alpha, beta): (Value, Value), banked: Value, entry: Entry) {
        debug_assert!(alpha < beta && entry.lower == entry.upper && entry.lower.abs() < INFINITY);
        let lower = if entry.lower > alpha { entry.lower - banked } else { -UNBOUNDED };
        let upper = if entry.upper < beta { entry.upper - banked } else { UNBOUNDED };
        self.added += usize::from(self.table.store(key, Entry { lower, upper, ..entry }));
        if self.added >= 512 && self.table.make_room(self.added) {
            self.added = 0;
        }
    }
}

impl<G: Searchable> Drop for Searcher<'_, '_, G> {
    fn drop(&mut self) {
        self.table.make_room(self.added);
    }
}
