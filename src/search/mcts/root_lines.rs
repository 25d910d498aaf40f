//! Whole moves that are searched for their own sake: those of `searchMoves`, those wanted for `multiPv`, and those
//! that the solver has proven something of.
//!
//! Simulations for a line start after its move. So they do not pass for the root's own choice, and the root's
//! simulations still count for the line, whose node they share.

use super::choice::{margin_rank, ordinal};
use super::leaves::Forecast;
use super::node::{Edge, known_choice};
use super::params::*;
use super::place::Place;
use crate::games::{Bounds, Move, Player, PlayerValues};
use crate::search::Searchable;
use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::HashMap;

pub(super) struct RootLine<G: Searchable> {
    pub steps: Move,
    pub end: Place<G>,
    /// The whole move as one edge.
    pub edge: Edge<G::Values>,
    pub is_waiting: bool,
    /// What reports give until the line is searched.
    pub first_estimate: OnceCell<Forecast<G::Values>>,
}

pub(super) struct RootLines<'a, G: Searchable> {
    game: &'a G,
    /// They are only ever added to, so an index stays valid.
    pub lines: Vec<RootLine<G>>,
    by_name: HashMap<Option<String>, usize>,
    /// Whether every move that may be played is among them.
    pub is_complete: bool,
    mover: Player,
}

impl<G: Searchable> Clone for RootLines<'_, G> {
    fn clone(&self) -> Self {
        let line = |line: &RootLine<G>| RootLine {
            steps: line.steps.clone(),
            end: line.end.clone(),
            first_estimate: line.first_estimate.clone(),
            ..*line
        };
        Self { lines: self.lines.iter().map(line).collect(), by_name: self.by_name.clone(), ..*self }
    }
}

impl<'a, G: Searchable> RootLines<'a, G> {
    pub fn new(game: &'a G, mover: Player) -> Self {
        Self { game, lines: vec![], by_name: HashMap::new(), is_complete: false, mover }
    }

    /// Adds a line unless its move has one, and returns the index of that.
    pub fn add(&mut self, name: Option<String>, line: RootLine<G>) -> usize {
        let index = *self.by_name.entry(name).or_insert(self.lines.len());
        match self.lines.get_mut(index) {
            None => self.lines.push(line),
            Some(old) => {
                if !self.game.is_at_hand(&old.end.state) {
                    old.end = line.end;
                }
                old.edge.bounds = old.edge.bounds.and(line.edge.bounds);
                if (line.edge.values.is_known(), line.edge.visits) >= (old.edge.values.is_known(), old.edge.visits) {
                    (old.edge.visits, old.edge.values) = (line.edge.visits, line.edge.values);
                }
            }
        }
        index
    }

    /// What the lines prove of the choice among them.
    pub fn bounds(&self) -> Option<Bounds<i16>> {
        self.lines.iter().map(|line| line.edge.bounds).reduce(Bounds::or)
    }

    fn ranking(&self, index: usize) -> Bounds<i16> {
        self.game.ranking(self.lines[index].edge.bounds)
    }

    fn is_finished(&self, index: usize) -> bool {
        self.lines[index].edge.is_finished(self.game)
    }

    fn utility(&self, index: usize) -> f32 {
        self.lines[index].edge.values.of(self.mover).utility
    }

    /// The indices of the best `count` lines, in no order. Proofs come first, and lines with no visit last.
    pub fn best(&self, count: usize) -> Vec<usize> {
        let mut indices: Vec<usize> = (0..self.lines.len()).collect();
        if count < indices.len() {
            // A line is out once `count` others are proven no worse.
            let floor = *indices.select_nth_unstable_by_key(count - 1, |&index| Reverse(self.ranking(index).lower)).1;
            let (floor, exploration) = (self.ranking(floor).lower, LINE_EXPLORATION * self.game.spread());
            indices.select_nth_unstable_by_key(count, |&index| {
                let RootLine { edge: Edge { bounds: proven, visits, .. }, is_waiting, .. } = self.lines[index];
                let (bounds, is_finished) = (self.ranking(index), self.is_finished(index));
                let is_in = bounds.upper > floor || bounds.lower >= floor;
                // With few visits a mean may be luck, so it counts for less.
                let doubt = if is_finished { 0.0 } else { exploration / (visits as f32 + 1.0).sqrt() };
                let value = (visits > 0 || is_finished).then(|| ordinal(self.utility(index) - doubt + 1.0));
                let proof = (is_in, bounds.lower > 0, bounds.upper >= 0);
                let margin = margin_rank(self.game, &self.lines[index].edge, self.mover);
                (Reverse((proof, value, bounds.lower, margin, G::urgency(proven), proven.lower, !is_waiting)), index)
            });
            indices.truncate(count);
        }
        indices
    }

    /// Whether the best `count` lines are solved, and no other move can be better. `root` bounds every move.
    pub fn is_solved(&self, count: usize, root: Bounds<i16>) -> bool {
        let all = || (0..self.lines.len()).map(|index| self.ranking(index));
        let mut solved: Vec<i16> = all().filter(|bounds| bounds.is_solved()).map(|bounds| bounds.lower).collect();
        solved.sort_unstable_by_key(|&value| Reverse(value));
        let beats_the_rest = |&last: &i16| {
            (self.is_complete || self.game.ranking(root).upper <= last)
                && all().all(|bounds| bounds.is_solved() || bounds.upper <= last)
        };
        solved.get(self.wanted(count) - 1).is_some_and(beats_the_rest) || self.are_known(count)
    }

    fn wanted(&self, count: usize) -> usize {
        if self.is_complete { count.min(self.lines.len()) } else { count }.max(1)
    }

    /// Whether the values of the best `count` lines are known, and no other move can be better.
    pub fn are_known(&self, count: usize) -> bool {
        let is_known = |&index: &usize| self.lines[index].edge.values.is_known();
        let mut known: Vec<_> = (0..self.lines.len()).filter(is_known).collect();
        known.sort_by_key(|&index| {
            Reverse((ordinal(self.utility(index)), self.lines[index].edge.values.is_ideal(self.mover)))
        });
        known.get(self.wanted(count) - 1).is_some_and(|&last| {
            let is_settled = |index| is_known(&index) || self.ranking(index).upper <= self.ranking(last).lower;
            self.lines[last].edge.values.is_ideal(self.mover)
                || (self.is_complete && (0..self.lines.len()).all(is_settled))
        })
    }

    /// The values of the choice among the lines that are known.
    pub fn known_values(&self) -> G::Values {
        let values = known_choice(self.game, Some(self.mover), self.lines.iter().map(|line| &line.edge));
        if self.is_complete { values } else { values.with_open_margin() }
    }

    /// The least visited of the best `count` lines that is not solved.
    pub fn least_visited(&self, count: usize, batch: i64) -> Option<usize> {
        let open = self.best(count).into_iter().filter(|&index| !self.is_finished(index));
        open.min_by_key(|&index| {
            (self.lines[index].edge.visits + i64::from(self.lines[index].edge.in_flight) * batch, index)
        })
    }

    /// The unsolved line that may most plausibly be the best, by an upper confidence bound.
    pub fn most_promising(&self, batch: i64) -> Option<usize> {
        let total: i64 = self.lines.iter().map(|line| line.edge.visits).sum();
        let exploration =
            LINE_EXPLORATION * self.game.spread() * ((total / batch + 2).ilog2() as f32 * batch as f32).sqrt();
        let choice = self.game.ranking(self.bounds()?);
        let promise = |&index: &usize| {
            let edge = &self.lines[index].edge;
            let visits = (edge.visits + i64::from(edge.in_flight) * batch) as f32;
            let bound = if visits == 0.0 { f32::MAX } else { self.utility(index) + exploration / visits.sqrt() };
            (!self.ranking(index).is_ruled_out(choice), ordinal(bound), Reverse(index))
        };
        (0..self.lines.len()).filter(|&index| !self.is_finished(index)).max_by_key(promise)
    }
}
