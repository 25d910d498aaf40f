//! What a search reports.

use crate::games::Player;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A proven result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Outcome {
    Loss,
    Draw,
    Win,
}

impl Outcome {
    /// The outcome, if every value from `lower` to `upper` gives the same one.
    pub fn between(lower: i32, upper: i32) -> Option<Outcome> {
        match (lower, upper) {
            (1.., _) => Some(Outcome::Win),
            (_, ..0) => Some(Outcome::Loss),
            (0, 0) => Some(Outcome::Draw),
            _ => None,
        }
    }

    pub fn points(self) -> f64 {
        f64::from(self as u8) / 2.0
    }

    /// The same result, seen by the opponent.
    pub fn reversed(self) -> Outcome {
        [Outcome::Win, Outcome::Draw, Outcome::Loss][self as usize]
    }
}

/// How good a position or a line is for the analysed player.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Score {
    /// The expected final lead over the best rival, in the units of `scores`.
    #[serde(serialize_with = "whole_if_possible")]
    pub margin: f64,
    /// The chance of winning, a draw counting half.
    #[serde(serialize_with = "whole_if_possible")]
    pub win_probability: f64,
    /// The result under best play if it is proven, otherwise null.
    pub outcome: Option<Outcome>,
    /// True only when `margin` is proven too.
    pub exact: bool,
}

impl Score {
    /// A guess. It is rounded, and never claims certainty.
    pub fn estimate(margin: f64, win_probability: f64) -> Score {
        let win_probability = rounded(win_probability, 4).clamp(0.0001, 0.9999);
        Score { margin: rounded(margin, 2), win_probability, outcome: None, exact: false }
    }

    /// A proven outcome. `exact` says whether the margin is proven too.
    pub fn proven(outcome: Outcome, margin: f64, exact: bool) -> Score {
        Score { margin: rounded(margin, 2), win_probability: outcome.points(), outcome: Some(outcome), exact }
    }
}

/// Rounds for display. Adding zero turns -0 into 0.
pub(crate) fn rounded(number: f64, decimals: u32) -> f64 {
    let scale = f64::from(10u32.pow(decimals));
    (number * scale).round() / scale + 0.0
}

fn whole_if_possible<S: serde::Serializer>(number: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    if number.fract() == 0.0 { serializer.serialize_i64(*number as i64) } else { serializer.serialize_f64(*number) }
}

/// One candidate move.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Line {
    /// The move.
    #[serde(rename = "move")]
    pub first_move: String,
    /// The score after it, for the analysed player.
    pub score: Score,
    /// The expected play, starting with `move`.
    pub pv: Vec<String>,
}

/// Why a search ended. Later versions may add reasons.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Reason {
    Depth,
    Time,
    Nodes,
    Solved,
    Stopped,
    GameOver,
}

/// How the transposition table served a search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct TableUse {
    /// The positions of this request that were found in the table.
    pub hits: u64,
    /// How full the table is, in thousandths.
    pub permille: u32,
}

/// What a search knows so far. The driver adds the counts and the reason to make an [`Analysis`].
#[derive(Clone, Debug)]
pub(crate) struct Findings {
    pub player: Player,
    pub algorithm: &'static str,
    pub depth: u32,
    /// The position's score. A proof here is about the position, where a line's is about that line.
    pub score: Score,
    pub lines: Vec<Line>,
    pub ownership: Option<Vec<Vec<f64>>>,
    pub insights: Option<serde_json::Value>,
}

/// The result of a search, or its state so far.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Analysis {
    /// The player whose move is analysed, and for whom the scores are given.
    pub player: Player,
    /// The first line's move: legal however early the search was stopped, and null when the game is over.
    pub best_move: Option<String>,
    /// The score of the position.
    pub score: Score,
    /// The best moves, best first. Below full `skill` the chosen move is first.
    pub lines: Vec<Line>,
    /// The algorithm that ran.
    pub algorithm: String,
    /// How far the search looked, in whole moves.
    pub depth: u32,
    /// The positions or playouts of this request alone.
    pub nodes: u64,
    /// Milliseconds since the search started.
    pub time_ms: u64,
    /// Use of the transposition table.
    pub table: TableUse,
    /// Why the search ended; null while it is running.
    pub reason: Option<Reason>,
    /// On request: rows shaped like the board, each cell the chance that `player` ends up with it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ownership: Option<Vec<Vec<f64>>>,
    /// True when a kept result met the request.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cached: bool,
    /// What the game has to add: for Rectangle, plans and chasers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub insights: Option<serde_json::Value>,
}

impl From<Findings> for Analysis {
    fn from(findings: Findings) -> Self {
        let Findings { player, algorithm, depth, score, lines, mut ownership, insights } = findings;
        ownership.iter_mut().flatten().flatten().for_each(|chance| *chance = rounded(*chance, 3));
        Analysis {
            player,
            best_move: lines.first().map(|line| line.first_move.clone()),
            score,
            lines,
            algorithm: algorithm.into(),
            depth,
            nodes: 0,
            time_ms: 0,
            table: TableUse::default(),
            reason: None,
            ownership,
            cached: false,
            insights,
        }
    }
}
