//! What a search reports. The protocol and the store each have their own serialised form of it.

use super::{Score, rounded};
use crate::games::Player;
use std::time::Duration;

/// One candidate move, and the play expected after it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// The principal variation, starting with the candidate move. It is never empty.
    pub pv: Vec<String>,
    /// The score after the move, for the analysed player.
    pub score: Score,
    /// The simulations behind the score, if it has just come from MCTS.
    pub(crate) visits: Option<u64>,
}

impl Line {
    pub(crate) fn new(pv: Vec<String>, score: Score) -> Self {
        Self { pv, score, visits: None }
    }

    /// The candidate move.
    pub fn first_move(&self) -> &str {
        &self.pv[0]
    }
}

/// Why a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// It reached its depth limit.
    Depth,
    /// Its time ran out.
    Time,
    /// It reached its node limit.
    Nodes,
    /// There is nothing left to prove.
    Solved,
    /// It was told to stop.
    Stopped,
    /// The game has ended, so there is nothing to search.
    GameOver,
}

/// How the transposition table served a search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct TableUse {
    pub hits: u64,
    /// How full the table is, in thousandths.
    pub permille: u32,
}

/// How far a search had come when its best move changed for the last time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settled {
    /// As [`Analysis::depth`].
    pub depth: u32,
    /// As [`Analysis::nodes`].
    pub nodes: u64,
}

/// The result of a search, or its state so far.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Analysis {
    /// The player whose move is analysed, and for whom the scores are given.
    pub player: Player,
    /// The score of the position. A proof here is about the position, where a line's is about that line.
    pub score: Score,
    /// The best moves, best first. Below full skill the chosen move is first. Empty when nobody is to move.
    pub lines: Vec<Line>,
    /// The algorithm that ran.
    pub algorithm: String,
    /// In a hosted game: what valued the positions at the ends of the lines.
    pub evaluator: Option<String>,
    /// How far the search looked, in whole moves.
    pub depth: u32,
    /// The positions or playouts of this request alone.
    pub nodes: u64,
    /// The time since the search started.
    pub time: Duration,
    /// When it found its best move and kept to it. None without a best move, and below full skill.
    pub settled: Option<Settled>,
    /// The level, if it was below full skill. The move is then an opponent's, and the scores are no analysis.
    pub skill: Option<u8>,
    pub(crate) table: TableUse,
    /// Why the search ended; None while it is running.
    pub reason: Option<Reason>,
    /// On request: rows shaped like the board, each cell the chance that `player` ends up with it.
    pub ownership: Option<Vec<Vec<f64>>>,
    /// Whether a kept result met the request.
    pub cached: bool,
    /// What the game has to add, as the protocol gives it.
    pub insights: Option<serde_json::Value>,
}

impl Analysis {
    /// What a search has found. The driver adds the counts and the reason.
    pub(crate) fn new(player: Player, algorithm: &str, depth: u32, score: Score, lines: Vec<Line>) -> Self {
        Self {
            player,
            score,
            lines,
            algorithm: algorithm.into(),
            evaluator: None,
            depth,
            nodes: 0,
            time: Duration::ZERO,
            settled: None,
            skill: None,
            table: TableUse::default(),
            reason: None,
            ownership: None,
            cached: false,
            insights: None,
        }
    }

    pub(crate) fn with_ownership(self, mut ownership: Option<Vec<Vec<f64>>>) -> Self {
        ownership.iter_mut().flatten().flatten().for_each(|chance| *chance = rounded(*chance, 3));
        Self { ownership, ..self }
    }

    /// The first line's move: legal however early the search was stopped, and None when nobody is to move.
    pub fn best_move(&self) -> Option<&str> {
        self.lines.first().map(Line::first_move)
    }
}
