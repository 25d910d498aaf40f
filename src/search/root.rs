//! What both turn-based searches start from and answer, in steps rather than text.

use super::{Chooser, Score, Searchable, Worker};
use crate::games::{Bounds, Move};
use std::sync::Arc;

/// The position at the root of a search, in a game that is not over.
pub(crate) struct RootPosition<'a, G: Searchable> {
    pub game: &'a Arc<G>,
    pub state: &'a G::State,
    /// The moves to choose from, without repeats; empty for all.
    pub moves: Vec<Move>,
    /// Set when both sides have waited so long that the game might never end: a move that keeps the result and is
    /// not a waiting one is then played, even if its margin is smaller.
    pub must_progress: bool,
}

impl<G: Searchable> RootPosition<'_, G> {
    pub fn is_chance_due(&self) -> bool {
        self.game.chooser(self.state) == Chooser::Chance
    }
}

/// A root move, the play expected after it, and its score.
#[derive(Clone)]
pub(super) struct Candidate {
    pub pv: Vec<Move>,
    pub bounds: Bounds<i16>,
    pub score: Score,
    pub visits: Option<u64>,
}

pub(super) struct RootResult {
    pub algorithm: &'static str,
    pub depth: u32,
    /// The most that any move that may be played is worth.
    pub upper: i16,
    /// The position's score, if its values are known.
    pub known: Option<Score>,
    /// Best first, and never empty.
    pub candidates: Vec<Candidate>,
}

/// A search of a [`RootPosition`]; see [`super::Search`].
pub(super) trait TurnSearch<G: Searchable>: Sync {
    fn work(&self, worker: &mut Worker);
    fn result(&self) -> RootResult;
    /// Rows shaped like the board, each cell the chance that the root's mover ends up with it.
    fn ownership(&self, state: &G::State) -> Option<Vec<Vec<f64>>>;
}
