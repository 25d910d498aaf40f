//! Monte Carlo tree search with RAVE, on one tree that all threads share. Each level of the tree is one step.

mod edge;
mod lines;
mod params;
mod simulation;
mod tree;

use super::moves::single_step_moves;
use super::root::{RootResult, TurnSearch};
use super::state::SearchStates;
use super::{Control, Owner, Reason, Request, RootPosition, Worker};
use crate::games::{Game, Move, Steps};
use edge::Edge;
use simulation::Simulator;
use std::sync::atomic::AtomicUsize;
use tree::{KeptTree, Tree};

pub(super) struct Mcts<'a, G: Game> {
    root: &'a RootPosition<'a, G>,
    request: &'a Request,
    states: &'a SearchStates,
    tree: Tree,
    /// Where the root chooses among given whole moves, its edges' steps are indices into this list.
    root_moves: Option<Vec<Move>>,
    /// The nodes added after the budget ran out.
    nodes_over_budget: AtomicUsize,
}

impl<'a, G: Game> Mcts<'a, G> {
    pub fn new(root: &'a RootPosition<'a, G>, control: &Control<'a>) -> Self {
        let request = control.request;
        let (game, state, states) = (&**root.game, root.state, &control.context.resources.states);
        let root_moves = match &root.moves[..] {
            // Steps that search leaves out are listed only when more lines are wanted than it has.
            [] if request.multi_pv > Steps::ranked(game, state).len() => single_step_moves(game, state),
            [] => None,
            given => Some(given[..given.len().min(u16::MAX.into())].to_vec()),
        };
        let reusable = root_moves.is_none() && !request.is_handicapped();
        let kept = reusable.then(|| states.take::<KeptTree<G>>(Owner::Session(control.context.session))).flatten();
        let tree = kept.and_then(|kept| kept.subtree_for(game, state, states)).unwrap_or_else(|| Tree::new(states));
        match &root_moves {
            Some(moves) => tree.expand(&tree.root, || Edge::for_indices(moves.len())),
            None => tree.expand(&tree.root, || Edge::for_steps(game, state)),
        };
        Self { root, request, states, tree, root_moves, nodes_over_budget: AtomicUsize::new(0) }
    }

    /// Keeps the tree for the session's next search.
    pub fn keep_tree(self, session: u64) {
        if self.root_moves.is_none() && !self.request.is_handicapped() {
            let (game, state) = (self.root.game.clone(), self.root.state.clone());
            self.states.put(Owner::Session(session), KeptTree { game, state, tree: self.tree });
        } else {
            self.states.discard(Box::new(self.tree));
        }
    }

    /// The position after one of the root's edges, or after any other.
    fn follow(&self, state: &G::State, edge: &Edge, at_root: bool) -> G::State {
        match &self.root_moves {
            Some(moves) if at_root => super::after(&**self.root.game, state, &moves[usize::from(edge.step.0)]),
            _ => self.root.game.apply(state, edge.step),
        }
    }
}

impl<G: Game> Mcts<'_, G> {
    pub fn is_solved(&self) -> bool {
        edge::proof_of(self.tree.root.children()).is_some()
    }

    /// Searches until the node count reaches `until`, unless the search ends first.
    pub fn work_until(&self, worker: &mut Worker, until: u64) {
        let control = worker.control;
        let mut simulator = Simulator::new(self, worker.number);
        for simulations in 0u64.. {
            if self.is_solved() {
                return control.finish(Reason::Solved);
            }
            if let Some(depth) = control.request.limits.depth.filter(|_| simulations % 16 == 15) {
                let capped = worker.total_nodes() >= u64::from(depth) * params::PLAYOUTS_PER_DEPTH;
                if capped || self.depth() >= depth {
                    return control.finish(Reason::Depth);
                }
            }
            if worker.known_nodes() >= until || !worker.tick(simulator.simulate().into()) {
                return;
            }
        }
    }
}

impl<G: Game> TurnSearch for Mcts<'_, G> {
    fn work(&self, worker: &mut Worker) {
        self.work_until(worker, u64::MAX);
    }

    fn result(&self) -> RootResult {
        self.best_lines()
    }
}
