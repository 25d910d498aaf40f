//! The results of searches and reviews, as they go on the wire.

use crate::engine;
use crate::games::{Player, Setback};
use crate::search;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Declares a wire enum with the variants of one of the engine's.
macro_rules! mirror {
    ($(#[$doc:meta])* $name:ident = $source:ty { $($variant:ident),* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
        #[serde(rename_all = "camelCase")]
        pub(crate) enum $name { $($variant),* }

        impl From<$source> for $name {
            fn from(value: $source) -> Self {
                match value { $(<$source>::$variant => Self::$variant),* }
            }
        }
    };
}

mirror! {
    /// A proven result.
    Outcome = search::Outcome { Loss, Draw, Win }
}

mirror! {
    /// Why a search ended. Later versions may add reasons.
    Reason = search::Reason { Depth, Time, Nodes, Solved, Stopped, GameOver }
}

mirror! {
    /// How a move compares with the best one. Later versions may add verdicts.
    Verdict = engine::Verdict { Best, Good, Inaccuracy, Mistake, Blunder }
}

/// How good a position or a line is for the analysed player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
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
    /// Each player's expected result: from 0 to 1, or in a game for plain points, those.
    #[serde(serialize_with = "each_whole_if_possible")]
    pub expected: Vec<f64>,
}

fn whole_if_possible<S: serde::Serializer>(number: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    if *number as i64 as f64 == *number {
        serializer.serialize_i64(*number as i64)
    } else {
        serializer.serialize_f64(*number)
    }
}

fn each_whole_if_possible<S: serde::Serializer>(numbers: &[f64], serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Number(#[serde(serialize_with = "whole_if_possible")] f64);
    serializer.collect_seq(numbers.iter().copied().map(Number))
}

impl From<search::Score> for Score {
    fn from(score @ search::Score { margin, win_probability, outcome, exact, .. }: search::Score) -> Self {
        Self { margin, win_probability, outcome: outcome.map(Into::into), exact, expected: score.expected().into() }
    }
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

/// How the transposition table served a search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct TableUse {
    /// The positions of this request that were found in the table.
    pub hits: u64,
    /// How full the table is, in thousandths.
    pub permille: u32,
}

/// How far a search had come when its best move changed for the last time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Settled {
    /// As the Analysis's `depth`.
    pub depth: u32,
    /// As the Analysis's `nodes`.
    pub nodes: u64,
}

/// The result of a search, or its state so far.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Analysis {
    /// The player whose move is analysed, and for whom the scores are given.
    pub player: Player,
    /// The first line's move: legal however early the search was stopped, and null when nobody is to move.
    pub best_move: Option<String>,
    /// The score of the position.
    pub score: Score,
    /// The best moves, best first. Below full `skill` the chosen move is first.
    pub lines: Vec<Line>,
    /// The algorithm that ran.
    pub algorithm: String,
    /// In a hosted game, what valued the ends of the lines: `playouts`, `estimate`, `model`, `scores`, `blend` or `none`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evaluator: Option<String>,
    /// How far the search looked, in whole moves.
    pub depth: u32,
    /// The positions or playouts of this request alone.
    pub nodes: u64,
    /// Milliseconds since the search started.
    pub time_ms: u64,
    /// When the search found its best move and kept to it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub settled: Option<Settled>,
    /// The level, if it was below 20. The move is then an opponent's, and the scores are not to be shown as analysis.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub skill: Option<u8>,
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

impl From<search::Analysis> for Analysis {
    fn from(analysis: search::Analysis) -> Self {
        let line =
            |line: search::Line| Line { first_move: line.first_move().into(), score: line.score.into(), pv: line.pv };
        Self {
            player: analysis.player,
            best_move: analysis.best_move().map(String::from),
            score: analysis.score.into(),
            lines: analysis.lines.into_iter().map(line).collect(),
            algorithm: analysis.algorithm,
            evaluator: analysis.evaluator,
            depth: analysis.depth,
            nodes: analysis.nodes,
            time_ms: analysis.time.as_millis() as u64,
            settled: analysis.settled.map(|search::Settled { depth, nodes }| Settled { depth, nodes }),
            skill: analysis.skill,
            table: TableUse { hits: analysis.table.hits, permille: analysis.table.permille },
            reason: analysis.reason.map(Into::into),
            ownership: analysis.ownership,
            cached: analysis.cached,
            insights: analysis.insights,
        }
    }
}

/// One move of a game, judged. Both scores are the mover's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Judgement {
    /// The move's place in `moves`, from 0.
    pub ply: usize,
    /// Who played it.
    pub player: Player,
    /// The move played.
    #[serde(rename = "move")]
    pub played: String,
    /// The score after the move played.
    pub score: Score,
    /// The best move found.
    pub best_move: String,
    /// The score after the best move.
    pub best_score: Score,
    /// `bestScore.margin` less `score.margin`, or 0 if that would be negative.
    pub loss: f64,
    /// `best` means no loss and the same outcome.
    pub verdict: Verdict,
}

impl From<engine::Judgement> for Judgement {
    fn from(judgement: engine::Judgement) -> Self {
        let engine::Judgement { ply, player, played, score, best_move, best_score, loss, verdict } = judgement;
        let (score, best_score, verdict) = (score.into(), best_score.into(), verdict.into());
        Self { ply, player, played, score, best_move, best_score, loss, verdict }
    }
}

/// Some rounds in which a player lost ground, and what the engine would have done.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Stretch {
    #[serde(flatten)]
    pub setback: Setback,
    /// The engine's analysis for that player, before the first of those rounds.
    pub plan: Analysis,
}

/// The moves of a game, judged.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Review {
    /// In the order played. A review works backwards, so a stopped one holds only the last moves.
    pub moves: Vec<Judgement>,
    /// In Rectangle, in place of `moves`: the stretches where a player lost most, in the order played.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stretches: Option<Vec<Stretch>>,
    /// In Rectangle: each player's expected result, at the start and after each round.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected: Option<Vec<Vec<f64>>>,
    /// True if the review was stopped before every move was judged.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stopped: bool,
}

impl From<engine::Review> for Review {
    fn from(engine::Review { moves, stretches, expected, stopped }: engine::Review) -> Self {
        let stretch = |engine::Stretch { setback, plan }| Stretch { setback, plan: plan.into() };
        let expected = Some(expected).filter(|all| !all.is_empty());
        let stretches = expected.as_ref().map(|_| stretches.into_iter().map(stretch).collect());
        Self { moves: moves.into_iter().map(Into::into).collect(), stretches, expected, stopped }
    }
}
