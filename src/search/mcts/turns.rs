//! Reading whole turns and variations off the graph, whose edges are single steps.

use super::Mcts;
use super::choice::{edge_to_play, play_rank};
use super::descent::Arrival;
use super::node::{Edge, Node, Summary};
use super::params::*;
use super::place::Place;
use crate::games::{Bounds, Move, PlayerValues, Step};
use crate::search::Searchable;
use std::collections::{BinaryHeap, HashSet};

/// A whole turn from the root, and what the graph knows of it, for the root's mover.
pub(super) struct Turn<G: Searchable> {
    pub steps: Move,
    pub end: Place<G>,
    pub bounds: Bounds<i16>,
    /// The values and visits of the last position on the way that has a fair share of the visits.
    pub estimate: Option<(G::Values, i64)>,
}

impl<G: Searchable> Mcts<'_, G> {
    /// The turn that starts with `prefix` and goes on by the best edges. `visit` sees each node that it chooses in,
    /// with the steps that lead there.
    pub(super) fn turn_from(&self, prefix: &[Step], mut visit: impl FnMut(&Move, &Node<G::Values>, Step)) -> Turn<G> {
        let game = self.game;
        let mut turn = Turn { steps: Move::default(), end: self.root.clone(), bounds: game.unknown(), estimate: None };
        let (mut last_node, mut enough) = (None, None);
        while turn.steps.is_empty() || !game.ends_move(&turn.end.state, self.mover) {
            let (given, node) = (prefix.get(turn.steps.len()).copied(), self.graph.get(turn.end.key));
            let mut edge = None;
            if let Some(node) = node.as_ref().map(|node| node.lock()) {
                edge = match given {
                    Some(step) => node.edges.iter().find(|edge| edge.step == step).copied(),
                    None => Some(*edge_to_play(self.game, &node)).inspect(|edge| visit(&turn.steps, &node, edge.step)),
                };
                turn.bounds = turn.bounds.capped(node.bounds.upper);
            }
            last_node = node.or(last_node);
            let unexpanded =
                || self.step_without_node(&turn.end, last_node.as_ref().map(|node| node.lock()).as_deref());
            let step = given.or(edge.map(|edge| edge.step)).unwrap_or_else(unexpanded);
            turn.steps.push(step);
            turn.end = turn.end.child(game, step);

            // A lower bound on part of a turn holds only for its best completion.
            let is_whole = game.ends_move(&turn.end.state, self.mover);
            let below = self.graph.get(turn.end.key).map(|node| node.lock().summary(self.game));
            for bounds in edge.map(|edge| edge.bounds).into_iter().chain(below.map(|below| self.for_mover(&below))) {
                turn.bounds = if is_whole { turn.bounds.and(bounds) } else { turn.bounds.capped(bounds.upper) };
            }
            let known = edge
                .map(|edge| (edge.values, edge.visits))
                .into_iter()
                .chain(below.map(|below| (below.values, below.visits)));
            if let Some((values, visits @ 1..)) = known.max_by_key(|&(values, visits)| (values.is_known(), visits))
                && (visits >= *enough.get_or_insert((visits / 8).min(RELIABLE_VISITS)) || values.is_known())
            {
                turn.estimate = Some((if is_whole { values } else { values.estimated() }, visits));
            }
        }
        turn.bounds = turn.bounds.and(self.game_bounds(&turn.end));
        turn
    }

    /// The turn to play.
    pub(super) fn principal_turn(&self) -> Turn<G> {
        self.turn_from(&[], |_, _, _| ())
    }

    /// The game's own bounds on a position, for the root's mover.
    pub(super) fn game_bounds(&self, place: &Place<G>) -> Bounds<i16> {
        self.game.narrow(self.game.bounds(&place.state)).negated_unless(self.game.player(&place.state) == self.mover)
    }

    pub(super) fn for_mover(&self, summary: &Summary<G::Values>) -> Bounds<i16> {
        summary.bounds.negated_unless(summary.mover == self.mover)
    }

    /// The step that did best in the last node that the turn passed, or else the one with the highest priority.
    fn step_without_node(&self, place: &Place<G>, last_node: Option<&Node<G::Values>>) -> Step {
        let merit = |step: &Step| {
            let edge = last_node?.edges.iter().find(|edge| edge.step == *step)?;
            Some(play_rank(self.game, last_node?, edge).2)
        };
        let best = self.game.ranked_steps(&place.state).into_iter().rev().max_by_key(merit);
        best.expect("the game lists no step for a position that is not over; `check_game` finds such faults")
    }

    /// Gives `take` the principal turn, and then again and again the most visited way to leave the turns so far,
    /// until it returns false. The same move may come in more than one order.
    pub(super) fn for_each_turn(&self, mut take: impl FnMut(Turn<G>) -> bool) {
        let (mut prefixes, mut seen) = (vec![Move::default()], HashSet::new());
        // The rank of a deviation, the index of the steps before it, and its step.
        let mut deviations = BinaryHeap::new();
        let mut next = Some(Move::default());
        while let Some(prefix) = next {
            if seen.insert(self.root.after(self.game, &prefix).key) {
                let turn = self.turn_from(&prefix, |before, node, chosen| {
                    let others = node.edges.iter().filter(|edge| edge.step != chosen);
                    let deviation = |edge: &Edge<G::Values>| {
                        (play_rank(self.game, node, edge), std::cmp::Reverse(prefixes.len()), edge.step)
                    };
                    deviations.extend(others.map(deviation));
                    prefixes.push(before.clone());
                });
                if !take(turn) {
                    return;
                }
            }
            next = deviations.pop().map(|(_, before, step)| prefixes[before.0].iter().copied().chain([step]).collect());
        }
    }

    /// The steps from `start` along the best edges, as far as they have been visited.
    pub(super) fn variation(&self, start: &Place<G>) -> Vec<Step> {
        let (mut place, mut steps, mut seen) = (start.clone(), vec![], vec![]);
        while let Some(node) =
            self.graph.get(place.key).filter(|_| steps.len() < MAX_PATH && !seen.contains(&place.key))
        {
            seen.push(place.key);
            let edge = *edge_to_play(self.game, &node.lock());
            if edge.visits == 0 {
                break;
            }
            steps.push(edge.step);
            place = place.child(self.game, edge.step);
        }
        steps
    }

    /// Where within the principal turn the next simulation should start, if not at the root.
    ///
    /// Visits thin out with every step, and the many orders of a long turn thin them more. But all of the turn's steps
    /// must be played now, so each position on the way is kept at a share of the visits of the one before.
    pub(super) fn neglected_step(&self, share: f32, may_expand: bool) -> Option<(Place<G>, Arrival<G::Values>)> {
        let (mut place, mut node) = (self.root.clone(), self.graph.get(self.root.key)?);
        loop {
            let (edge, visits) = Some(node.lock()).map(|node| (*edge_to_play(self.game, &node), node.visits()))?;
            place = place.child(self.game, edge.step);
            if self.game.ends_move(&place.state, self.mover) {
                return None;
            }
            let Some(below) = self.graph.get(place.key) else {
                return (may_expand && edge.visits > 0).then_some((place, (self.mover, edge)));
            };
            let summary = below.lock().summary(self.game);
            if (summary.visits as f32) < share * visits as f32 && !summary.is_finished(self.game) {
                return Some((place, (self.mover, edge)));
            }
            node = below;
        }
    }
}
