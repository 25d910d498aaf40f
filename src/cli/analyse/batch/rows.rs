//! A batch's rows, as JSON or CSV.

use super::Batch;
use super::extras::Column;
use crate::Analysis;
use crate::cli::csv::record;
use crate::import::Place;
use crate::input::json_line;
use crate::protocol::results;
use crate::terminal::{line_text, print};
use indicatif::ProgressBar;
use serde_json::{Map, Value, json};
use std::io::{self, IsTerminal};
use std::sync::Arc;

const SCORE_FIELDS: [&str; 4] = ["margin", "winProbability", "outcome", "exact"];
/// The fields that only some rows have. A label is kept off their names in every row.
const OPTIONAL_FIELDS: [&str; 8] =
    ["item", "cached", "evaluator", "settled", "skill", "ownership", "insights", "otherLabels"];

type Fields = Map<String, Value>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Json,
    Csv,
}

/// What is written of a position of the file. Many rows may wait, so none holds its game's moves.
pub(super) struct Row {
    pub place: Place,
    pub labels: Arc<Fields>,
    /// How many moves led to it.
    pub ply: usize,
    /// Only for JSON with every position.
    pub setup: Option<Value>,
    /// The move that its game went on with.
    pub played: Option<String>,
    /// The columns of [`Extras`] that the position alone gives.
    pub extras: Fields,
}

pub(super) struct Writer {
    format: Format,
    every_position: bool,
    lines: usize,
    has_pv: bool,
    /// The labels of the first row, which have columns of their own in a CSV.
    label_columns: Option<Vec<String>>,
}

impl Writer {
    pub fn new(batch: &Batch) -> Self {
        Self {
            format: batch.format,
            every_position: batch.every_position,
            lines: batch.request.multi_pv,
            has_pv: batch.extras.columns.contains(&Column::Pv),
            label_columns: None,
        }
    }

    /// Each row is written out at once, so that a pipeline can follow.
    pub fn write(&mut self, row: &Row, analysis: Analysis, bar: &ProgressBar) -> io::Result<()> {
        let (mut fields, analysis) = (self.origin(row), json!(results::Analysis::from(analysis)));
        let text = match self.format {
            Format::Json => {
                fields.extend(row.setup.clone().map(|setup| ("setup".into(), setup)));
                fields.extend(analysis.as_object().cloned().unwrap_or_default());
                let labelled: Fields = labels(row, &fields).into_iter().chain(fields).collect();
                json_line(&labelled.into())
            }
            Format::Csv => {
                fields.shift_remove("item");
                fields.extend(self.columns(&analysis));
                let last = self.last_columns(row, &analysis);
                let taken = fields.clone().into_iter().chain(last.clone()).collect();
                self.csv(labels(row, &taken), fields, last)?
            }
        };
        let write = || print(&text);
        if io::stdout().is_terminal() { bar.suspend(write) } else { write() }
    }

    /// Where the position is from.
    fn origin(&self, row: &Row) -> Fields {
        let mut fields = Fields::from_iter([("line".into(), json!(row.place.line))]);
        fields.extend(row.place.item.map(|item| ("item".into(), json!(item))));
        if self.every_position {
            fields.extend([("ply".into(), json!(row.ply)), ("played".into(), json!(row.played))]);
        }
        fields
    }

    /// An Analysis as flat fields, which are the same for every row.
    fn columns(&self, analysis: &Value) -> Fields {
        let take = |from: &Value, names: &[&str], suffix: &str| -> Vec<_> {
            names.iter().map(|name| (format!("{name}{suffix}"), from[name].clone())).collect()
        };
        // A weak level's scores are no analysis.
        let score = |of: &Value| if analysis["skill"].is_null() { of["score"].clone() } else { Value::Null };
        let mut fields = Fields::from_iter(take(analysis, &["player", "bestMove"], ""));
        fields.extend(take(&score(analysis), &SCORE_FIELDS, ""));
        for number in 2..=self.lines {
            let (line, suffix) = (&analysis["lines"][number - 1], number.to_string());
            fields.extend([take(line, &["move"], &suffix), take(&score(line), &SCORE_FIELDS, &suffix)].concat());
        }
        fields.extend(take(analysis, &["algorithm", "depth", "nodes", "timeMs", "reason"], ""));
        fields
    }

    /// Those that follow `otherLabels`.
    fn last_columns(&self, row: &Row, analysis: &Value) -> Fields {
        let settled = [("settledDepth", "depth"), ("settledNodes", "nodes")];
        let mut fields =
            Fields::from_iter(settled.map(|(name, part)| (name.into(), analysis["settled"][part].clone())));
        let pv = analysis["lines"][0]["pv"].as_array().into_iter().flatten().filter_map(Value::as_str);
        fields.extend(self.has_pv.then(|| ("pv".into(), line_text(&Vec::from_iter(pv)).into())));
        fields.into_iter().chain(row.extras.clone()).collect()
    }

    fn csv(&mut self, mut labels: Fields, fields: Fields, last: Fields) -> io::Result<String> {
        let mut text = String::new();
        if self.label_columns.is_none() {
            let names = labels.keys().chain(fields.keys()).map(String::as_str).chain(["otherLabels"]);
            text += &record(&Vec::from_iter(names.chain(last.keys().map(String::as_str)).map(Value::from)))?;
        }
        let columns = self.label_columns.get_or_insert_with(|| labels.keys().cloned().collect());
        let own: Vec<Value> = columns.iter().map(|name| labels.shift_remove(name).unwrap_or_default()).collect();
        let others = if labels.is_empty() { Value::Null } else { labels.into() };
        Ok(text + &record(own.iter().chain(fields.values()).chain([&others]).chain(last.values()))?)
    }
}

/// A row's labels. One that has the name of a field is renamed.
fn labels(row: &Row, fields: &Fields) -> Fields {
    let rename = |(name, value): (&String, &Value)| {
        let is_taken = |name: &str| fields.contains_key(name) || OPTIONAL_FIELDS.contains(&name);
        let mut free = name.clone();
        while is_taken(&free) || (free != *name && row.labels.contains_key(&free)) {
            free.insert_str(0, "label.");
        }
        (free, value.clone())
    };
    row.labels.iter().map(rename).collect()
}
