//! `auto` near the end of a game that prefers MCTS: MCTS for a start, minimax while a proof is likely, then MCTS again.

use super::mcts::Mcts;
use super::minimax::Minimax;
use super::root::{self, RootResult, TurnSearch};
use super::{Outcome, Worker};
use crate::games::Game;

pub(super) struct Hybrid<'a, G: Game> {
    pub mcts: &'a Mcts<'a, G>,
    pub minimax: Minimax<'a, G>,
    /// The playouts before the proof.
    pub head_start: u64,
}

impl<G: Game> TurnSearch for Hybrid<'_, G> {
    fn work(&self, worker: &mut Worker) {
        self.mcts.work_until(worker, self.head_start);
        self.minimax.work(worker);
        if self.minimax.has_given_up() {
            self.mcts.work(worker);
        }
    }

    fn result(&self) -> RootResult {
        if self.mcts.is_solved() || !self.minimax.has_proof() {
            return self.mcts.result();
        }
        let solved = self.minimax.result();
        if solved.proof != Some((Outcome::Loss, false)) {
            return solved;
        }
        // Every move loses, and MCTS knows best which one gives the opponent most ways to go wrong.
        let mut played_out = self.mcts.result();
        for candidate in &mut played_out.candidates {
            candidate.score = root::inexact_score(Some(Outcome::Loss), candidate.score.margin, 0.0);
        }
        RootResult { proof: solved.proof, depth: solved.depth, ..played_out }
    }
}
