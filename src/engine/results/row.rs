//! An analysis as it is written down: the `analysis` column of the store.
//!
//! It has types of its own, so that a change to the search or to the protocol cannot change the format unnoticed.

use crate::games::Player;
use crate::search::{Analysis, Line, Outcome, Reason, Score, Settled, TableUse};
use serde::{Deserialize, Serialize};
use std::time::Duration;

const OUTCOMES: &[(Outcome, &str)] = &[(Outcome::Loss, "loss"), (Outcome::Draw, "draw"), (Outcome::Win, "win")];
const REASONS: &[(Reason, &str)] = &[
    (Reason::Depth, "depth"),
    (Reason::Time, "time"),
    (Reason::Nodes, "nodes"),
    (Reason::Solved, "solved"),
    (Reason::Stopped, "stopped"),
    (Reason::GameOver, "gameOver"),
];

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Row {
    player: u8,
    best_move: Option<String>,
    score: RowScore,
    lines: Vec<RowLine>,
    algorithm: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    evaluator: Option<String>,
    depth: u32,
    nodes: u64,
    time_ms: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    settled: Option<RowSettled>,
    table: RowTable,
    reason: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    ownership: Option<Vec<Vec<f64>>>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    cached: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    insights: Option<serde_json::Value>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct RowScore {
    margin: f64,
    win_probability: f64,
    outcome: Option<String>,
    exact: bool,
    /// Rows that lack it are served only in games for two.
    #[serde(default)]
    expected: Option<Vec<f64>>,
}

#[derive(Serialize, Deserialize)]
struct RowSettled {
    depth: u32,
    nodes: u64,
}

#[derive(Serialize, Deserialize)]
struct RowLine {
    r#move: String,
    score: RowScore,
    pv: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct RowTable {
    hits: u64,
    permille: u32,
}

pub(super) fn encode(analysis: &Analysis) -> String {
    let score = |score @ Score { margin, win_probability, outcome, exact, .. }: Score| RowScore {
        margin,
        win_probability,
        outcome: name_of(outcome, OUTCOMES),
        exact,
        expected: Some(score.expected().into()),
    };
    let line =
        |line: &Line| RowLine { r#move: line.first_move().into(), score: score(line.score), pv: line.pv.clone() };
    let row = Row {
        player: analysis.player.0,
        best_move: analysis.best_move().map(String::from),
        score: score(analysis.score),
        lines: analysis.lines.iter().map(line).collect(),
        algorithm: analysis.algorithm.clone(),
        evaluator: analysis.evaluator.clone(),
        depth: analysis.depth,
        nodes: analysis.nodes,
        time_ms: analysis.time.as_millis() as u64,
        settled: analysis.settled.map(|Settled { depth, nodes }| RowSettled { depth, nodes }),
        table: RowTable { hits: analysis.table.hits, permille: analysis.table.permille },
        reason: name_of(analysis.reason, REASONS),
        ownership: analysis.ownership.clone(),
        cached: analysis.cached,
        insights: analysis.insights.clone(),
    };
    serde_json::to_string(&row).expect("a row has only string keys")
}

/// The error says what is wrong with the text.
pub(super) fn decode(text: &str) -> Result<Analysis, String> {
    let row: Row = serde_json::from_str(text).map_err(|error| error.to_string())?;
    let score = |RowScore { margin, win_probability, outcome, exact, expected }| {
        let score = Score::new(margin, win_probability, named(outcome, OUTCOMES)?, exact);
        Ok::<_, String>(expected.map_or_else(|| score.between_two(Player(row.player)), |all| score.with_expected(&all)))
    };
    let line = |line: RowLine| match line.pv.first() == Some(&line.r#move) {
        true => Ok(Line::new(line.pv, score(line.score)?)),
        false => Err("a pv does not start with its move".to_owned()),
    };
    let analysis = Analysis {
        player: Player(row.player),
        score: score(row.score)?,
        lines: row.lines.into_iter().map(line).collect::<Result<_, _>>()?,
        algorithm: row.algorithm,
        evaluator: row.evaluator,
        depth: row.depth,
        nodes: row.nodes,
        time: Duration::from_millis(row.time_ms),
        settled: row.settled.map(|RowSettled { depth, nodes }| Settled { depth, nodes }),
        skill: None,
        table: TableUse { hits: row.table.hits, permille: row.table.permille },
        reason: named(row.reason, REASONS)?,
        ownership: row.ownership,
        cached: row.cached,
        insights: row.insights,
    };
    match analysis.best_move() == row.best_move.as_deref() {
        true => Ok(analysis),
        false => Err("bestMove is not the first line's move".into()),
    }
}

fn name_of<T: PartialEq + Copy>(value: Option<T>, names: &[(T, &str)]) -> Option<String> {
    names.iter().find(|(known, _)| Some(*known) == value).map(|(_, name)| (*name).into())
}

fn named<T: Copy>(name: Option<String>, names: &[(T, &str)]) -> Result<Option<T>, String> {
    let find = |name: String| names.iter().find(|(_, known)| *known == name).ok_or(format!("unknown value {name:?}"));
    name.map(|name| find(name).map(|(value, _)| *value)).transpose()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_analysis_reads_back_the_same() {
        for (&(reason, _), &(outcome, _)) in REASONS.iter().zip(OUTCOMES.iter().cycle()) {
            let score = Score::proven(outcome, 2.5, true).dividing_rest(Player(1), &[0.1, 0.2, 0.7]);
            let lines = vec![Line::new(vec!["a1".into(), "b2".into()], Score::estimate(-1.0, 0.25))];
            let found = Analysis::new(Player(1), "mcts", 3, score, lines).with_ownership(Some(vec![vec![0.125]]));
            let settled = Some(Settled { depth: 2, nodes: 5 });
            let analysis =
                Analysis { settled, nodes: 7, time: Duration::from_millis(9), reason: Some(reason), ..found };
            assert_eq!(decode(&encode(&analysis)), Ok(analysis));
        }
    }
}
