//! `auto` near the end of a game that prefers MCTS: MCTS for a start, minimax while a proof is likely, then MCTS again.

use super::mcts::Mcts;
use super::minimax::Minimax;
use super::question::{self, TurnSearch, Verdict};
use super::{Outcome, Worker};
use crate::games::Game;

pub(super) struct ProofBetween<'a, G: Game> {
    pub mcts: &'a Mcts<'a, G>,
    pub minimax: Minimax<'a, G>,
    /// The playouts before the proof.
    pub head_start: u64,
}

impl<G: Game> TurnSearch for ProofBetween<'_, G> {
    fn work(&self, worker: &mut Worker) {
        self.mcts.work_until(worker, self.head_start);
        self.minimax.work(worker);
        if self.minimax.has_given_up() {
            self.mcts.work(worker);
        }
    }

    fn verdict(&self) -> Verdict {
        let (proving, mut playing) = (self.minimax.verdict(), self.mcts.verdict());
        match proving.proof {
            _ if playing.proof.is_some() => playing,
            // Every move loses, and MCTS knows best which one gives the opponent most ways to go wrong.
            Some((Outcome::Loss, false)) => {
                for candidate in &mut playing.candidates {
                    candidate.score = question::inexact_score(Some(Outcome::Loss), candidate.score.margin, 0.0);
                }
                Verdict { proof: proving.proof, depth: proving.depth, ..playing }
            }
            Some(_) => proving,
            None => playing,
        }
    }
}
