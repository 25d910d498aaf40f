//! A report as CSV, with one figure in each row, as a pivot table wants it.

use super::Report;
use crate::arena::statistics::Estimate;
use crate::cli::csv::record;
use crate::search::rounded;
use serde_json::{Value, json};
use std::io;

const COLUMNS: [&str; 9] = ["variant", "players", "figure", "of", "value", "low", "high", "count", "note"];

pub(super) fn is_ours(head: &str) -> bool {
    head.lines().next().is_some_and(|first| first == COLUMNS.join(","))
}

pub(super) fn csv(report: &Report) -> io::Result<String> {
    let mut rows = vec![COLUMNS.map(Value::from)];
    for variant in &report.variants {
        let mut add = |players: &str,
                       figure: &str,
                       of: Value,
                       estimate: Option<Estimate>,
                       count: Value,
                       note: Option<&str>| {
            let estimate = estimate.map(|estimate| estimate.map(|number| rounded(number, 4)));
            let [value, low, high] = ["value", "low", "high"].map(|part| json!(estimate)[part].take());
            rows.push([json!(variant.name), json!(players), json!(figure), of, value, low, high, count, json!(note)]);
        };
        let main = &variant.main.players;
        for level in [&variant.main].into_iter().chain(&variant.weaker) {
            for figure in level.figures() {
                add(&level.players, figure.key, json!(figure.seat), Some(figure.estimate), json!(level.games), None);
            }
            for (figure, list) in [("kind", &level.kinds), ("move", &level.moves)] {
                list.iter()
                    .for_each(|it| add(&level.players, figure, json!(it.name), Some(it.rate), json!(it.legal), None));
            }
        }
        variant
            .par
            .iter()
            .for_each(|&par| add(main, "par", Value::Null, Some(Estimate::exactly(par)), Value::Null, None));
        for (figure, trial) in [("againstRandom", &variant.against_random), ("challenger", &variant.challenger)] {
            trial.iter().for_each(|it| add(&it.player, figure, Value::Null, Some(it.share), json!(it.games), None));
        }
        variant.findings.iter().for_each(|it| add(main, "finding", json!(it.kind), None, Value::Null, Some(&it.text)));
    }
    rows.iter().map(record).collect()
}
