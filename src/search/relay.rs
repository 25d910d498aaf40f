//! Minimax that hands over to MCTS where it cannot go on.
//!
//! It may meet chance or run out of memory. Or it may finish without a solution: it finds who can force the lead, which
//! does not settle a game whose results need not add up to 1.

use super::mcts::{Leaves, Mcts};
use super::minimax::Minimax;
use super::root::{RootResult, TurnSearch};
use super::{Control, Reason, RootPosition, Searchable, Worker};
use std::sync::OnceLock;

pub(super) struct Relay<'a, G: Searchable> {
    position: &'a RootPosition<'a, G>,
    control: &'a Control<'a>,
    minimax: Minimax<'a, G>,
    leaves: Leaves<G>,
    mcts: OnceLock<Mcts<'a, G>>,
}

impl<'a, G: Searchable> Relay<'a, G> {
    pub fn new(position: &'a RootPosition<'a, G>, control: &'a Control<'a>, leaves: Leaves<G>) -> Self {
        Self { position, control, minimax: Minimax::new(position, control), leaves, mcts: OnceLock::new() }
    }

    fn mcts(&self) -> &Mcts<'a, G> {
        self.mcts.get_or_init(|| {
            let mcts = Mcts::new(self.position, self.control, self.leaves);
            self.minimax.take_new_proofs().0.iter().for_each(|(steps, bounds)| mcts.add_proof(steps, *bounds));
            mcts
        })
    }

    pub fn keep_graph(self) {
        self.mcts.into_inner().into_iter().for_each(Mcts::keep_graph);
    }
}

impl<G: Searchable> TurnSearch<G> for Relay<'_, G> {
    fn work(&self, worker: &mut Worker) {
        self.minimax.work_until(worker, u64::MAX);
        if self.minimax.has_given_up() && worker.check() {
            // Minimax that has finished has met any depth, so MCTS then gets all the nodes that the depth allows.
            let depth = self.control.request.limits.depth.filter(|_| !self.minimax.is_unsuitable());
            let until = depth.map_or(u64::MAX, |depth| worker.total_nodes() + self.leaves.nodes_for(depth));
            self.mcts().work_until(worker, until, depth.is_none());
            if worker.known_nodes() >= until {
                self.control.finish(Reason::Depth);
            }
        }
    }

    fn result(&self) -> RootResult {
        if self.minimax.is_unsuitable() {
            return self.mcts().result();
        }
        match self.mcts.get().and_then(Mcts::solution) {
            Some(solution) => RootResult { algorithm: "minimax", ..solution },
            None => self.minimax.result(),
        }
    }

    fn ownership(&self, state: &G::State) -> Option<Vec<Vec<f64>>> {
        self.position.game.quick_evaluator().ownership(state, self.position.game.player(self.position.state))
    }
}
