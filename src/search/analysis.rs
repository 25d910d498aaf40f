//! What a search reports. The protocol and the store each have their own serialised form of it.

use crate::games::Player;
use std::time::Duration;

/// A proven result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Outcome {
    /// The player loses, whatever they do.
    Loss,
    /// Best play draws.
    Draw,
    /// The player can force a win.
    Win,
}

impl Outcome {
    /// The outcome, if every value from `lower` to `upper` gives the same one.
    pub(crate) fn between(lower: i32, upper: i32) -> Option<Outcome> {
        match (lower, upper) {
            (1.., _) => Some(Outcome::Win),
            (_, ..0) => Some(Outcome::Loss),
            (0, 0) => Some(Outcome::Draw),
            _ => None,
        }
    }

    pub(crate) fn points(self) -> f64 {
        f64::from(self as u8) / 2.0
    }

    /// The same result, seen by the opponent.
    pub(crate) fn reversed(self) -> Outcome {
        [Outcome::Win, Outcome::Draw, Outcome::Loss][self as usize]
    }
}

/// How good a position or a line is for the analysed player.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Score {
    /// The expected final lead over the best rival, in the units of the game's scores.
    pub margin: f64,
    /// The chance of winning, a draw counting half.
    pub win_probability: f64,
    /// The result under best play, if it is proven.
    pub outcome: Option<Outcome>,
    /// Whether `margin` is proven too.
    pub exact: bool,
}

impl Score {
    /// An estimate. It is rounded, and never claims certainty.
    pub(crate) fn estimate(margin: f64, win_probability: f64) -> Score {
        let win_probability = rounded(win_probability, 4).clamp(0.0001, 0.9999);
        Score { margin: rounded(margin, 2), win_probability, outcome: None, exact: false }
    }

    /// Orders scores by the chance of winning, and then by the lead.
    pub(crate) fn order(&self, other: &Score) -> std::cmp::Ordering {
        self.win_probability.total_cmp(&other.win_probability).then(self.margin.total_cmp(&other.margin))
    }

    /// A proven outcome. `exact` says whether the margin is proven too.
    pub(crate) fn proven(outcome: Outcome, margin: f64, exact: bool) -> Score {
        Score { margin: rounded(margin, 2), win_probability: outcome.points(), outcome: Some(outcome), exact }
    }
}

/// Rounds for display. Adding zero turns -0 into 0.
pub(crate) fn rounded(number: f64, decimals: u32) -> f64 {
    let scale = f64::from(10u32.pow(decimals));
    // Scaling a large number would change its last digits.
    if number.abs() > 1e12 { number } else { (number * scale).round() / scale + 0.0 }
}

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

/// The result of a search, or its state so far.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Analysis {
    /// The player whose move is analysed, and for whom the scores are given.
    pub player: Player,
    /// The score of the position. A proof here is about the position, where a line's is about that line.
    pub score: Score,
    /// The best moves, best first. Below full skill the chosen move is first. Empty only when the game is over.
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

    /// The first line's move: legal however early the search was stopped, and None when the game is over.
    pub fn best_move(&self) -> Option<&str> {
        self.lines.first().map(Line::first_move)
    }
}
