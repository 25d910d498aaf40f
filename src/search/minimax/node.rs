//! The recursive search: principal-variation search, to a depth or to the end.
//!
//! With `PROVE` set it evaluates no leaf, skips no step and reads only proven entries, so its bounds are proofs.

use super::Minimax;
use super::params::*;
use crate::games::{Game, Step, Steps, Value};
use crate::search::Worker;
use crate::search::table::{Entry, PROVEN, Table, UNBOUNDED};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The positions that threads are searching just now. A collision only changes the order of work.
pub(super) struct Busy(Box<[AtomicU64]>);

impl Busy {
    pub fn new() -> Self {
        Self((0..2048).map(|_| AtomicU64::new(0)).collect())
    }

    fn slot(&self, key: u64) -> &AtomicU64 {
        &self.0[key as usize % self.0.len()]
    }
}

/// Why a search unwinds without a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Halt {
    /// The search has ended, or another thread has finished the task.
    Moot,
    OverBudget,
}

#[derive(Clone, Copy)]
struct Child {
    step: Step,
    put_off: bool,
    order: i32,
    /// The rest is known only where the node has peeked at its children.
    key: u64,
    banked: Value,
    same_side: bool,
}

/// One thread's search.
pub(super) struct Searcher<'a, 'w, G: Game> {
    pub search: &'a Minimax<'a, G>,
    pub game: &'a G,
    pub worker: &'a mut Worker<'w>,
    pub table: &'w Table,
    pub stage: u64,
    /// The node count at which the task is given up.
    pub until: u64,
    key_salt: u64,
    ply: u32,
    /// The children of all the nodes on the path. It grows to its full size within the first few lines.
    children: Vec<Child>,
    steps: Steps,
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
            children: Vec::with_capacity(1024),
            steps: Steps::default(),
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

    /// Searches `child` for the player to move in `parent`. The result may lie outside the window, as a bound.
    #[inline]
    pub fn search_child<const PROVE: bool>(
        &mut self,
        parent: &G::State,
        child: &G::State,
        depth: u32,
        (alpha, beta): (Value, Value),
    ) -> Result<Value, Halt> {
        if self.game.player(child) == self.game.player(parent) {
            self.visit::<PROVE>(child, depth, alpha, beta)
        } else {
            self.visit::<PROVE>(child, depth.saturating_sub(1), -beta, -alpha).map(|value| -value)
        }
    }

    /// Settles the leaves in the caller, as most nodes are.
    #[inline]
    fn visit<const PROVE: bool>(
        &mut self,
        state: &G::State,
        depth: u32,
        alpha: Value,
        beta: Value,
    ) -> Result<Value, Halt> {
        if !self.worker.tick(1) {
            return Err(Halt::Moot);
        }
        let (lower, upper) = self.game.bounds(state);
        if let Some(value) = cutoff((lower, upper), alpha, beta) {
            return Ok(value);
        }
        if !PROVE && depth == 0 {
            return Ok(self.game.evaluate(state).min(upper).max(lower));
        }
        self.expand::<PROVE>(state, depth, (alpha, beta), (lower, upper))
    }

    fn expand<const PROVE: bool>(
        &mut self,
        state: &G::State,
        depth: u32,
        (alpha, beta): (Value, Value),
        (mut lower, mut upper): (Value, Value),
    ) -> Result<Value, Halt> {
        let work = if PROVE { self.game.difficulty(state) } else { TABLE_FROM + 2 * depth - 2 };
        if self.ply >= MAX_PLY || (work >= PEEK_FROM && self.worker.total_nodes() > self.until) {
            return Err(Halt::OverBudget);
        }
        if work >= PEEK_FROM && self.search.stage.load(Relaxed) != self.stage {
            return Err(Halt::Moot);
        }
        let key = (work >= TABLE_FROM).then(|| self.key(state));
        let (banked, mut hint) = (self.game.banked(state), None);
        if let Some(key) = key {
            let found = self.table.probe(key);
            self.worker.hits += u64::from(found.proven.is_some() || found.guessed.is_some());
            if let Some(entry) = found.proven {
                (lower, upper) = (lower.max(entry.lower + banked), upper.min(entry.upper + banked));
            }
            let guessed = found.guessed.filter(|entry| !PROVE && entry.depth >= depth);
            let from_guess =
                || guessed.and_then(|entry| cutoff((entry.lower + banked, entry.upper + banked), alpha, beta));
            if let Some(value) = cutoff((lower, upper), alpha, beta).or_else(from_guess) {
                return Ok(value.min(upper).max(lower));
            }
            let proven = found.proven.filter(|entry| entry.lower > -UNBOUNDED);
            hint = (if PROVE { proven.or(found.guessed) } else { found.guessed.or(proven) }).map(|entry| entry.step);
        }

        let first = self.list_children::<PROVE>(state, hint);
        self.ply += 1;
        let refuted = if work >= PEEK_FROM { self.peek::<PROVE>(state, first, depth, beta, work) } else { None };
        let (value, step) = match refuted {
            Some(refuted) => refuted,
            None => self.search_children::<PROVE>(state, first, depth, (alpha, beta), work)?,
        };
        self.ply -= 1;
        self.children.truncate(first);

        let value = value.min(upper).max(lower);
        if let Some(key) = key {
            let entry = Entry {
                lower: if value > alpha { value - banked } else { -UNBOUNDED },
                upper: if value < beta { value - banked } else { UNBOUNDED },
                step: if value > alpha { step } else { hint.unwrap_or(step) },
                depth: if PROVE { PROVEN } else { depth },
                work,
            };
            self.table.store(key, entry);
        }
        Ok(value)
    }

    /// Pushes the node's children, the table's step first, and returns where they start.
    #[inline]
    fn list_children<const PROVE: bool>(&mut self, state: &G::State, hint: Option<Step>) -> usize {
        let first = self.children.len();
        self.steps.0.clear();
        self.game.steps(state, &mut self.steps);
        let order = |step, priority: i16| if Some(step) == hint { i32::MAX } else { priority.into() };
        let listed = self.steps.0.iter().map(|&(step, priority)| Child {
            step,
            put_off: false,
            order: order(step, priority),
            key: 0,
            banked: 0,
            same_side: false,
        });
        self.children.extend(listed);
        if !PROVE && self.game.breadth(state) < self.steps.0.len() {
            let end = first + self.game.breadth(state).max(1);
            (first..end).for_each(|index| self.bring_forward(index));
            self.children.truncate(end);
        }
        first
    }

    /// Swaps the most promising of the children from `index` on into that place.
    #[inline]
    fn bring_forward(&mut self, index: usize) {
        let rest = &mut self.children[index..];
        let best = (1..rest.len()).fold(0, |best, next| if rest[next].order > rest[best].order { next } else { best });
        rest.swap(0, best);
    }

    /// Looks for a child whose bounds or table entry already refute the node. Failing that, it reorders them.
    fn peek<const PROVE: bool>(
        &mut self,
        state: &G::State,
        first: usize,
        depth: u32,
        beta: Value,
        work: u32,
    ) -> Option<(Value, Step)> {
        let (game, mover) = (self.game, self.game.player(state));
        if self.children.len() == first + 1 {
            return None;
        }
        let evaluate = if PROVE { work >= G::EVALUATE_FROM } else { depth >= 3 };
        for index in first..self.children.len() {
            let Child { step, order, .. } = self.children[index];
            let child = game.apply(state, step);
            let (same_side, key) = (game.player(&child) == mover, self.key(&child));
            self.table.prefetch(key);
            let (lower, upper) = game.bounds(&child);
            let least = if same_side { lower } else { -upper };
            if least >= beta {
                return Some((least, step));
            }
            self.children[index] = Child { key, banked: game.banked(&child), same_side, ..self.children[index] };
            if evaluate && order != i32::MAX {
                let value = game.evaluate(&child);
                self.children[index].order = (if same_side { value } else { -value });
            }
        }
        self.worker.tick((self.children.len() - first) as u64);
        for &Child { step, key, banked, same_side, .. } in &self.children[first..] {
            let found = self.table.probe(key);
            let guessed = found.guessed.filter(|entry| !PROVE && entry.depth + u32::from(!same_side) >= depth);
            for entry in found.proven.into_iter().chain(guessed) {
                let least = if same_side { entry.lower + banked } else { -(entry.upper + banked) };
                if least >= beta {
                    self.worker.hits += 1;
                    return Some((least, step));
                }
            }
        }
        None
    }

    #[inline]
    fn search_children<const PROVE: bool>(
        &mut self,
        state: &G::State,
        first: usize,
        depth: u32,
        (mut alpha, beta): (Value, Value),
        work: u32,
    ) -> Result<(Value, Step), Halt> {
        let (end, mut best) = (self.children.len(), (-INFINITY, Step(0)));
        let busy = self.search.busy.as_ref().filter(|_| work >= SHARE_FROM);
        let mut index = first;
        while index < end {
            self.bring_forward(index);
            let Child { step, put_off, key, .. } = self.children[index];
            let mark = busy.filter(|_| index > first).map(|busy| busy.slot(key));
            if let Some(mark) = mark {
                if !put_off && mark.load(Relaxed) == key {
                    self.children[index] = Child { put_off: true, order: i32::MIN, ..self.children[index] };
                    continue;
                }
                mark.store(key, Relaxed);
            }
            let child = self.game.apply(state, step);
            let result = self.search_ranked::<PROVE>(state, &child, depth, (alpha, beta), index - first);
            if let Some(mark) = mark {
                mark.store(0, Relaxed);
            }
            let value = result?;
            if value > best.0 {
                best = (value, step);
                if value >= beta {
                    break;
                }
                alpha = alpha.max(value);
            }
            index += 1;
        }
        Ok(best)
    }

    /// Searches the child that comes at `rank` in the order. Later ones must first pass a cheaper test.
    #[inline]
    fn search_ranked<const PROVE: bool>(
        &mut self,
        state: &G::State,
        child: &G::State,
        depth: u32,
        (alpha, beta): (Value, Value),
        rank: usize,
    ) -> Result<Value, Halt> {
        if !PROVE && rank > 0 {
            let reduction = if depth >= 4 && rank >= 2 { 0 } else { 0 };
            if reduction > 0 || (beta > alpha + 1 && depth > 1) {
                let value = self.search_child::<false>(state, child, depth - reduction, (alpha, alpha + 1))?;
                if value <= alpha || (value >= beta && reduction == 0) {
                    return Ok(value);
                }
            }
        }
        self.search_child::<PROVE>(state, child, depth, (alpha, beta))
    }
}

/// The value to return, if the bounds leave nothing to search for in the window.
#[inline]
fn cutoff((lower, upper): (Value, Value), alpha: Value, beta: Value) -> Option<Value> {
    if lower >= beta || lower >= upper { Some(lower) } else { (upper <= alpha).then_some(upper) }
}
