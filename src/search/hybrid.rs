//! MCTS that hands an ending to the solver.
//!
//! MCTS goes first, so that there is a good move to play and to try first. The solver then gets most of the limits. If
//! it has not finished by then, the two alternate in ever longer turns, and MCTS takes in whatever has been proven.

use super::mcts::Mcts;
use super::minimax::Minimax;
use super::root::{RootResult, TurnSearch};
use super::{Control, RootPosition, Searchable, Worker};
use std::sync::OnceLock;

/// MCTS first gets this fraction of the nodes that the solution is expected to take, and no fewer than the minimum.
const HEAD_START: u64 = 32;
const MIN_HEAD_START: u64 = 200;
/// The solver's first turn is this many times as long.
const FIRST_SOLVER_TURN: u64 = 128;

pub(super) struct Hybrid<'h, 'a, G: Searchable> {
    position: &'a RootPosition<'a, G>,
    control: &'a Control<'a>,
    mcts: &'h Mcts<'a, G>,
    solver: OnceLock<Minimax<'a, G>>,
    /// The node counts at which the solver's first turn starts and ends.
    first_turn: (u64, u64),
}

impl<'h, 'a, G: Searchable> Hybrid<'h, 'a, G> {
    /// `cost` is the nodes that the solution is expected to take, and `affordable` those that the limits allow.
    pub fn new(
        position: &'a RootPosition<'a, G>,
        control: &'a Control<'a>,
        mcts: &'h Mcts<'a, G>,
        cost: u64,
        affordable: u64,
    ) -> Self {
        let start = (cost / HEAD_START).max(MIN_HEAD_START).min(affordable / 4).max(1);
        let end = start + start.saturating_mul(FIRST_SOLVER_TURN).min(affordable / 2).max(1);
        Self { position, control, mcts, solver: OnceLock::new(), first_turn: (start, end) }
    }

    /// Whether it is the solver's turn at this node count, and the count at which the turn ends. Every thread works
    /// this out for itself, so that helpers can come and go.
    fn turn_at(&self, nodes: u64) -> (bool, u64) {
        let (start, end) = self.first_turn;
        if nodes < end {
            return if nodes < start { (false, start) } else { (true, end) };
        }
        // The solver's nodes are cheaper, so a quarter of them is about half of the time.
        let round = end << (nodes / end).ilog2();
        if nodes < round + round / 4 { (false, round + round / 4) } else { (true, round.saturating_mul(2)) }
    }

    fn pass_on_proofs(&self) {
        if let Some(solver) = self.solver.get() {
            let (proofs, upper) = solver.take_new_proofs();
            proofs.iter().for_each(|(steps, bounds)| self.mcts.add_proof(steps, *bounds));
            self.mcts.add_upper_bound(upper);
        }
    }
}

impl<G: Searchable> TurnSearch<G> for Hybrid<'_, '_, G> {
    fn work(&self, worker: &mut Worker) {
        while worker.check() {
            let (is_solvers_turn, until) = self.turn_at(worker.known_nodes());
            if is_solvers_turn && !self.solver.get().is_some_and(Minimax::has_given_up) {
                let start = || Minimax::solver(self.position, self.control, &self.mcts.best_lines().candidates);
                self.solver.get_or_init(start).work_until(worker, until);
                self.pass_on_proofs();
            } else {
                // A depth is soon reached, and must not end the search before the solver has had a turn.
                self.mcts.work_until(worker, until, until > self.first_turn.0);
            }
        }
    }

    fn result(&self) -> RootResult {
        let Some(mut solved) = self.solver.get().and_then(Minimax::solution) else {
            self.pass_on_proofs();
            return self.mcts.best_lines();
        };
        if self.control.request.algorithm != "auto" {
            solved.algorithm = self.mcts.algorithm();
        }
        // With no margin to prove, all lost moves are alike, and MCTS knows which is hardest to refute.
        if solved.upper < 0 && self.position.game.value_per_point().is_none() {
            self.pass_on_proofs();
            return RootResult { depth: solved.depth, ..self.mcts.best_lines() };
        }
        solved
    }

    fn ownership(&self, state: &G::State) -> Option<Vec<Vec<f64>>> {
        self.mcts.ownership(state)
    }
}
