//! What one thread carries through both of its recursive searches, `guessing` and `proving`.

use super::Minimax;
use super::params::*;
use crate::games::{Game, Steps, Successor, Value};
use crate::search::Worker;
use crate::search::table::{Entry, Table, UNBOUNDED};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The positions that threads are searching just now. A collision only changes the order of work.
pub(super) struct Busy(Box<[AtomicU64]>);

impl Busy {
    const SLOTS: usize = 4096;

    pub fn new() -> Self {
        Self((0..Self::SLOTS).map(|_| AtomicU64::new(0)).collect())
    }

    /// Marks a position until the mark is dropped. None if another thread has it, unless `anyway` is set.
    #[inline]
    pub fn enter(&self, key: u64, anyway: bool) -> Option<Mark<'_>> {
        let slot = &self.0[key as usize % Self::SLOTS];
        (anyway || slot.load(Relaxed) != key).then(|| {
            slot.store(key, Relaxed);
            Mark(slot)
        })
    }
}

pub(super) struct Mark<'a>(&'a AtomicU64);

impl Drop for Mark<'_> {
    #[inline]
    fn drop(&mut self) {
        self.0.store(0, Relaxed);
    }
}

/// Why a search unwinds without a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Halt {
    /// The search has ended, or another thread has finished the task.
    Moot,
    OverBudget,
}

/// Promises with a meaning of their own.
pub(super) const FIRST: i32 = i32::MAX;
pub(super) const PUT_OFF: i32 = i32::MIN + 1;
pub(super) const DONE: i32 = i32::MIN;

pub(super) struct Searcher<'a, 'w, G: Game> {
    pub search: &'a Minimax<'a, G>,
    pub game: &'a G,
    pub worker: &'a mut Worker<'w>,
    pub table: &'w Table,
    stage: u64,
    /// The node count at which the task is given up.
    until: u64,
    /// Mixed into every key, so that a weak level neither reads nor spoils what full searches have found.
    pub key_salt: u64,
    pub ply: u32,
    /// The children of all the nodes on the path. It grows to its full size within the first few lines.
    pub children: Vec<Successor<G::State>>,
    pub steps: Steps,
    pub replies: super::replies::Replies,
    /// The entries added that the table has not made room for.
    added: usize,
}

impl<'a, 'w, G: Game> Searcher<'a, 'w, G> {
    pub fn new(search: &'a Minimax<'a, G>, worker: &'a mut Worker<'w>) -> Self {
        Self {
            search,
            game: search.question.game,
            table: &worker.control.table,
            worker,
            stage: 0,
            until: u64::MAX,
            key_salt: if search.question.handicapped { 0x5DEE_CE66_D1CE_5EED } else { 0 },
            ply: 0,
            children: Vec::with_capacity(256),
            steps: Steps::default(),
            replies: Default::default(),
            added: 0,
        }
    }

    pub fn begin(&mut self, stage: u64, until: u64) {
        (self.stage, self.until, self.ply) = (stage, until, 0);
        self.children.clear();
    }

    #[inline]
    pub fn key(&self, state: &G::State) -> u64 {
        self.game.key(state) ^ self.key_salt
    }

    /// Counts nodes, and fails if the task is not to go on.
    #[inline]
    pub fn count(&mut self, nodes: usize) -> Result<(), Halt> {
        if !self.worker.tick(nodes as u64) || self.search.stage.load(Relaxed) != self.stage {
            return Err(Halt::Moot);
        }
        if self.ply >= MAX_PLY || self.worker.known_nodes() > self.until { Err(Halt::OverBudget) } else { Ok(()) }
    }

    /// The place of the most promising child from `first` on, unless all are done.
    #[inline]
    pub fn next_child(&self, first: usize) -> Option<usize> {
        let ranked =
            self.children[first..].iter().zip(0..).map(|(child, place)| (i64::from(child.order_score) << 16) - place);
        let best = ranked.max()?;
        (best > i64::from(DONE) << 16).then_some(first + usize::from(best.wrapping_neg() as u16))
    }

    /// Stores what a search in the window `(alpha, beta)` has shown, given its `value` as both bounds of `entry`.
    #[inline]
    pub fn store(&mut self, key: u64, (alpha, beta): (Value, Value), banked: Value, entry: Entry) {
        let lower = if entry.lower > alpha { entry.lower - banked } else { -UNBOUNDED };
        let upper = if entry.upper < beta { entry.upper - banked } else { UNBOUNDED };
        self.added += usize::from(self.table.store(key, Entry { lower, upper, ..entry }));
        if self.added >= 512 && self.table.make_room(self.added) {
            self.added = 0;
        }
    }
}

impl<G: Game> Drop for Searcher<'_, '_, G> {
    fn drop(&mut self) {
        self.table.make_room(self.added);
    }
}

/// The value to return, if the bounds leave nothing to search for in the window.
#[inline]
pub(super) fn cutoff((lower, upper): (Value, Value), (alpha, beta): (Value, Value)) -> Option<Value> {
    if lower >= beta || lower >= upper { Some(lower) } else { (upper <= alpha).then_some(upper) }
}

/// Bounds or a window as a parent sees a child's, or the other way round.
#[inline]
pub(super) fn seen_across((lower, upper): (Value, Value), same_side: bool) -> (Value, Value) {
    if same_side { (lower, upper) } else { (-upper, -lower) }
}
