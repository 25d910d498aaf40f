//! Whole moves that are searched for their own sake: those of `searchMoves`, those wanted for `multiPv`, and those
//! that the solver has proven something of.
//!
//! Simulations for a line start after its move. So they do not pass for the root's own choice, and the root's
//! simulations still count for the line, whose node they share.

use super::node::Edge;
use super::params::*;
use super::place::Place;
use crate::games::{Game, Move, Player, PlayerValues};
use crate::search::bounds::Bounds;
use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::HashMap;

pub(super) struct RootLine<G: Game, V> {
    pub steps: Move,
    pub end: Place<G>,
    /// The whole move as one edge.
    pub edge: Edge<V>,
    pub is_waiting: bool,
    /// The chance and the margin that reports give until the line is searched.
    pub first_estimate: OnceCell<(f64, f64)>,
}

pub(super) struct RootLines<G: Game, V> {
    /// They are only ever added to, so an index stays valid.
    pub lines: Vec<RootLine<G, V>>,
    by_name: HashMap<Option<String>, usize>,
    /// Whether every move that may be played is among them.
    pub is_complete: bool,
    mover: Player,
}

impl<G: Game, V: PlayerValues> RootLines<G, V> {
    pub fn new(mover: Player) -> Self {
        Self { lines: vec![], by_name: HashMap::new(), is_complete: false, mover }
    }

    /// Adds a line unless its move has one, and returns the index of that.
    pub fn add(&mut self, name: Option<String>, line: RootLine<G, V>) -> usize {
        let index = *self.by_name.entry(name).or_insert(self.lines.len());
        match self.lines.get_mut(index) {
            None => self.lines.push(line),
            Some(old) => {
                if G::IS_HOSTED {
                    // The position after the move may only now have come from the host.
                    old.end = line.end;
                }
                old.edge.bounds = old.edge.bounds.and(line.edge.bounds);
                if line.edge.visits >= old.edge.visits {
                    (old.edge.visits, old.edge.values) = (line.edge.visits, line.edge.values);
                }
            }
        }
        index
    }

    /// What the lines prove of the choice among them.
    pub fn bounds(&self) -> Option<Bounds> {
        self.lines.iter().map(|line| line.edge.bounds).reduce(Bounds::or)
    }

    fn utility(&self, index: usize) -> f32 {
        self.lines[index].edge.values.of(self.mover).utility
    }

    /// The indices of the best `count` lines, in no order. Proofs come first, and lines with no visit last.
    pub fn best(&self, count: usize) -> Vec<usize> {
        let mut indices: Vec<usize> = (0..self.lines.len()).collect();
        if count < indices.len() {
            // A line is out once `count` others are proven no worse.
            let floor =
                *indices.select_nth_unstable_by_key(count - 1, |&index| Reverse(self.lines[index].edge.bounds.lower)).1;
            let floor = self.lines[floor].edge.bounds.lower;
            indices.select_nth_unstable_by_key(count, |&index| {
                let RootLine { edge: Edge { bounds, visits, .. }, is_waiting, .. } = self.lines[index];
                let is_in = bounds.upper > floor || bounds.lower >= floor;
                // With few visits a mean may be luck, so it counts for less.
                let doubt = if bounds.is_solved() { 0.0 } else { LINE_EXPLORATION / (visits as f32 + 1.0).sqrt() };
                let value = (visits > 0 || bounds.is_solved()).then(|| (self.utility(index) - doubt + 1.0).to_bits());
                (Reverse((is_in, bounds.lower > 0, bounds.upper >= 0, value, bounds.lower, !is_waiting)), index)
            });
            indices.truncate(count);
        }
        indices
    }

    /// Whether the best `count` lines are solved, and no other move can be better. `root` bounds every move.
    pub fn is_solved(&self, count: usize, root: Bounds) -> bool {
        let mut solved: Vec<i16> = self
            .lines
            .iter()
            .map(|line| line.edge.bounds)
            .filter(|bounds| bounds.is_solved())
            .map(|bounds| bounds.lower)
            .collect();
        solved.sort_unstable_by_key(|&value| Reverse(value));
        let wanted = if self.is_complete { count.min(self.lines.len()) } else { count };
        let Some(&last) = solved.get(wanted.max(1) - 1) else { return false };
        let is_settled = |line: &RootLine<G, V>| line.edge.bounds.is_solved() || line.edge.bounds.upper <= last;
        (self.is_complete || root.upper <= last) && self.lines.iter().all(is_settled)
    }

    /// The least visited of the best `count` lines that is not solved.
    pub fn least_visited(&self, count: usize, batch: i64) -> Option<usize> {
        let open = self.best(count).into_iter().filter(|&index| !self.lines[index].edge.bounds.is_solved());
        open.min_by_key(|&index| {
            (self.lines[index].edge.visits + i64::from(self.lines[index].edge.in_flight) * batch, index)
        })
    }

    /// The unsolved line that may most plausibly be the best, by an upper confidence bound.
    pub fn most_promising(&self, batch: i64) -> Option<usize> {
        let total: i64 = self.lines.iter().map(|line| line.edge.visits).sum();
        let exploration = LINE_EXPLORATION * ((total / batch + 2).ilog2() as f32 * batch as f32).sqrt();
        let choice = self.bounds()?;
        let promise = |&index: &usize| {
            let edge = &self.lines[index].edge;
            let visits = (edge.visits + i64::from(edge.in_flight) * batch) as f32;
            let bound =
                if visits == 0.0 { f32::MAX } else { self.utility(index).max(0.0) + exploration / visits.sqrt() };
            (!edge.bounds.is_ruled_out(choice), bound.to_bits(), Reverse(index))
        };
        (0..self.lines.len()).filter(|&index| !self.lines[index].edge.bounds.is_solved()).max_by_key(promise)
    }
}
