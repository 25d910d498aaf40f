//! Positions with their keys in the graph, and finding a new root in a graph that was kept.

use super::node::Graph;
use super::params::MAX_REUSE_NODES;
use crate::games::{Rng, Step};
use crate::search::Searchable;
use crate::search::state::SearchState;
use crate::search::tree_budget::Recycle;
use std::sync::Arc;

/// A position, and the key of its node. In a game without transposition keys that is a hash of the path to it, so
/// the graph is a tree.
pub(super) struct Place<G: Searchable> {
    pub state: G::State,
    pub key: u64,
}

impl<G: Searchable> Clone for Place<G> {
    fn clone(&self) -> Self {
        Self { state: self.state.clone(), key: self.key }
    }
}

impl<G: Searchable> Place<G> {
    /// The root of a new graph, or a position that has just been fetched.
    pub fn root(game: &G, state: &G::State) -> Self {
        Self { state: state.clone(), key: game.transposition_key(state).unwrap_or(0) }
    }

    #[inline]
    pub fn child(&self, game: &G, step: Step) -> Self {
        let state = game.apply(&self.state, step);
        let by_path = || Rng::new(self.key ^ u64::from(step.0)).bits();
        Self { key: game.transposition_key(&state).unwrap_or_else(by_path), state }
    }

    pub fn after(&self, game: &G, steps: &[Step]) -> Self {
        steps.iter().fold(self.clone(), |place, &step| place.child(game, step))
    }
}

/// A graph that waits for its session's next request.
pub(super) struct KeptGraph<G: Searchable> {
    pub game: Arc<G>,
    pub root: Place<G>,
    /// The algorithm whose values it holds.
    pub algorithm: &'static str,
    pub graph: Arc<Graph<G::Values>>,
}

impl<G: Searchable> KeptGraph<G> {
    /// Where `state` is in the graph, unless the graph is of no use for it. Its `game` may be another than the kept
    /// one, if the client has sent the position anew.
    pub fn find(&self, game: &G, state: &G::State) -> Option<Place<G>> {
        if game.transposition_key(state).is_some() {
            let is_same_game = game.may_reach(&self.root.state, state) || game.may_reach(state, &self.root.state);
            return is_same_game.then(|| Place::root(game, state));
        }
        let mut finder = Finder { kept: self, target: state, key: game.key(state), visited: 0, best: None };
        finder.visit(&self.root, 2);
        // Equal keys mean equal values, but the moves must have the same names too.
        let (_, found) = finder.best.filter(|(_, found)| self.game.looks_like(&found.state, (game, state)))?;
        Some(Place { state: state.clone(), key: found.key })
    }
}

impl<G: Searchable> SearchState for KeptGraph<G> {
    fn release(&self) {
        self.graph.account().close();
    }
}

/// Looks for the most visited node of a position, within a few turns of the old root.
struct Finder<'a, G: Searchable> {
    kept: &'a KeptGraph<G>,
    target: &'a G::State,
    key: u64,
    visited: usize,
    best: Option<(i64, Place<G>)>,
}

impl<G: Searchable> Finder<'_, G> {
    fn visit(&mut self, place: &Place<G>, turns_left: u32) {
        let (game, Some(node)) = (&*self.kept.game, self.kept.graph.get(place.key)) else { return };
        self.visited += 1;
        let node = node.lock();
        if game.key(&place.state) == self.key {
            if self.best.as_ref().is_none_or(|(visits, _)| node.visits() > *visits) {
                self.best = Some((node.visits(), place.clone()));
            }
            return;
        }
        for edge in node.edges.iter().filter(|edge| edge.visits > 0) {
            if turns_left == 0 || self.visited >= MAX_REUSE_NODES {
                return;
            }
            let child = place.child(game, edge.step);
            if game.may_reach(&child.state, self.target) {
                self.visit(&child, turns_left - u32::from(game.player(&child.state) != node.mover));
            }
        }
    }
}
