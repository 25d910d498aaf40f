//! What both turn-based searches start from and answer, in steps rather than text.

use super::{Outcome, Score, Worker};
use crate::games::{Game, Move, Player, Playouts, Rng};
use std::sync::Arc;

/// The position at the root of a search, in a game that is not over.
pub(crate) struct RootPosition<'a, G: Game> {
    pub game: &'a Arc<G>,
    pub state: &'a G::State,
    /// The moves to choose from, without repeats; empty for all.
    pub moves: Vec<Move>,
    /// Set when both sides have waited so long that the game might never end: a move that keeps the result and is
    /// not a waiting one is then played, even if its margin is smaller.
    pub must_progress: bool,
}

/// A root move, the play expected after it, and its score.
#[derive(Clone)]
pub(super) struct Candidate {
    pub pv: Vec<Move>,
    pub score: Score,
}

pub(super) struct RootResult {
    pub algorithm: &'static str,
    pub depth: u32,
    /// The position's outcome and whether its margin is exact. The first candidate attains both.
    pub proof: Option<(Outcome, bool)>,
    /// Best first, and never empty.
    pub candidates: Vec<Candidate>,
}

/// A search of a [`RootPosition`]; see [`super::Search`].
pub(super) trait TurnSearch: Sync {
    fn work(&self, worker: &mut Worker);
    fn result(&self) -> RootResult;
}

/// Runs the game's playouts. One that records nothing would keep a search from ever reaching its limits.
#[inline]
pub(super) fn play_out<G: Game>(game: &G, state: &G::State, rng: &mut Rng, playouts: &mut Playouts) {
    let before = playouts.count;
    game.play_out(state, rng, playouts);
    assert!(playouts.count > before, "the game's `play_out` recorded no playout; `check_game` finds such faults");
}

/// `player`'s final lead if the game is over, and otherwise its mean over some playouts.
pub(super) fn expected_margin<G: Game>(game: &G, state: &G::State, player: Player) -> f64 {
    let for_first_player = if game.is_over(state) {
        let scores = game.describe(state).scores;
        scores.first().zip(scores.get(1)).map_or(0.0, |(&first, &second)| f64::from(first) - f64::from(second))
    } else {
        let (mut playouts, mut rng) = (Playouts::new(), Rng::new(0));
        while playouts.count < 32 {
            play_out(game, state, &mut rng, &mut playouts);
        }
        f64::from(playouts.margin) / f64::from(playouts.count)
    };
    if player == Player(0) { for_first_player } else { -for_first_player }
}

/// The score of a line whose margin is an estimate. The margin is made to agree with who is favoured.
pub(super) fn inexact_score(outcome: Option<Outcome>, margin: f64, win_probability: f64) -> Score {
    match outcome {
        None if margin * (win_probability - 0.5) < 0.0 => Score::estimate(0.0, win_probability),
        None => Score::estimate(margin, win_probability),
        Some(Outcome::Win) => Score::proven(Outcome::Win, margin.max(1.0), false),
        Some(Outcome::Loss) => Score::proven(Outcome::Loss, margin.min(-1.0), false),
        Some(Outcome::Draw) => Score::proven(Outcome::Draw, 0.0, false),
    }
}
