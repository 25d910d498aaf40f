//! The tree's memory, and keeping a subtree for the next request.

use super::edge::Edge;
use super::params::MAX_REUSE_NODES;
use crate::games::Game;
use crate::search::state::{SearchStates, TreeBudget};
use std::sync::Arc;

pub(super) struct Tree {
    /// Stands for the move that led to the searched position. Only what is below it is used.
    pub root: Edge,
    budget: Arc<TreeBudget>,
}

/// What a node's edges take, with the allocator's own share.
fn bytes(edges: &[Edge]) -> usize {
    size_of_val(edges) + 32
}

impl Tree {
    pub fn new(states: &SearchStates) -> Self {
        Self { root: Edge::default(), budget: states.budget().clone() }
    }

    /// The edges below `edge`, made if there are none yet.
    pub fn expand<'t>(&self, edge: &'t Edge, make: impl FnOnce() -> Box<[Edge]>) -> &'t [Edge] {
        edge.below.get_or_init(|| {
            let edges = make();
            self.budget.charge(bytes(&edges));
            edges
        })
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        let mut pending: Vec<Box<[Edge]>> = self.root.below.take().into_iter().collect();
        while let Some(mut edges) = pending.pop() {
            self.budget.refund(bytes(&edges));
            pending.extend(edges.iter_mut().filter_map(|edge| edge.below.take()));
        }
    }
}

pub(super) struct KeptTree<G: Game> {
    pub game: Arc<G>,
    pub state: G::State,
    pub tree: Tree,
}

impl<G: Game> KeptTree<G> {
    /// Cuts out the largest subtree for `state`. Its `game` may be another than the kept one, if the client has sent
    /// the position anew.
    pub fn subtree_for(mut self, game: &G, state: &G::State, states: &SearchStates) -> Option<Tree> {
        let mut finder = Finder { game: &*self.game, target: state, key: game.key(state), visited: 0, best: None };
        finder.visit(&self.tree.root, &self.state, 2, &mut vec![]);
        // Equal keys mean equal values, but the moves must have the same names too.
        let found = finder.best.filter(|found| self.game.describe(&found.state) == game.describe(state));
        let subtree = found.and_then(|found| {
            let edge =
                found.path.iter().try_fold(&mut self.tree.root, |edge, &place| edge.below.get_mut()?.get_mut(place))?;
            let mut subtree = Tree::new(states);
            subtree.root.below = std::mem::take(&mut edge.below);
            Some(subtree)
        });
        states.discard(Box::new(self.tree));
        subtree
    }
}

struct Found<S> {
    path: Vec<usize>,
    state: S,
    playouts: f32,
}

struct Finder<'a, G: Game> {
    game: &'a G,
    target: &'a G::State,
    key: u64,
    visited: usize,
    best: Option<Found<G::State>>,
}

impl<G: Game> Finder<'_, G> {
    fn visit(&mut self, edge: &Edge, state: &G::State, turns_left: u32, path: &mut Vec<usize>) {
        self.visited += 1;
        if self.game.key(state) == self.key {
            if self.best.as_ref().is_none_or(|best| edge.playouts() > best.playouts) {
                self.best = Some(Found { path: path.clone(), state: state.clone(), playouts: edge.playouts() });
            }
            return;
        }
        for (place, child) in edge.children().iter().enumerate().filter(|(_, child)| !child.children().is_empty()) {
            if turns_left == 0 || self.visited >= MAX_REUSE_NODES {
                return;
            }
            let next = self.game.apply(state, child.step);
            if self.game.may_reach(&next, self.target) {
                path.push(place);
                self.visit(
                    child,
                    &next,
                    turns_left - u32::from(self.game.player(&next) != self.game.player(state)),
                    path,
                );
                path.pop();
            }
        }
    }
}
