//! A batch's rows, as JSON or CSV.

use super::Batch;
use crate::Analysis;
use crate::import::Place;
use crate::input::{json_line, printable_lines};
use crate::protocol::results;
use crate::terminal::print;
use csv::QuoteStyle;
use indicatif::ProgressBar;
use serde_json::{Map, Value, json};
use std::io::{self, IsTerminal};
use std::sync::Arc;

const SCORE_FIELDS: [&str; 4] = ["margin", "winProbability", "outcome", "exact"];
/// The fields that only some rows have. A label is kept off their names in every row.
const OPTIONAL_FIELDS: [&str; 6] = ["item", "cached", "evaluator", "ownership", "insights", "otherLabels"];
/// Where a spreadsheet may start a new cell, besides at a comma.
const CELL_BREAKS: [char; 3] = [';', '\t', '\n'];
/// What a formula starts with. East Asian spreadsheets take the full-width signs too.
const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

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
}

pub(super) struct Writer {
    format: Format,
    every_position: bool,
    lines: usize,
    /// The labels of the first row, which have columns of their own in a CSV.
    label_columns: Option<Vec<String>>,
}

impl Writer {
    pub fn new(batch: &Batch) -> Self {
        Self {
            format: batch.format,
            every_position: batch.every_position,
            lines: batch.request.multi_pv,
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
                self.csv(labels(row, &fields), fields)?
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
        let mut fields = Fields::from_iter(take(analysis, &["player", "bestMove"], ""));
        fields.extend(take(&analysis["score"], &SCORE_FIELDS, ""));
        for number in 2..=self.lines {
            let (line, suffix) = (&analysis["lines"][number - 1], number.to_string());
            fields.extend([take(line, &["move"], &suffix), take(&line["score"], &SCORE_FIELDS, &suffix)].concat());
        }
        fields.extend(take(analysis, &["algorithm", "depth", "nodes", "timeMs", "reason"], ""));
        fields
    }

    fn csv(&mut self, mut labels: Fields, fields: Fields) -> io::Result<String> {
        let mut text = String::new();
        if self.label_columns.is_none() {
            let names = labels.keys().chain(fields.keys()).map(String::as_str).chain(["otherLabels"]);
            text += &record(names.map(as_text).collect())?;
        }
        let columns = self.label_columns.get_or_insert_with(|| labels.keys().cloned().collect());
        let own: Vec<Value> = columns.iter().map(|name| labels.shift_remove(name).unwrap_or_default()).collect();
        let others = if labels.is_empty() { Value::Null } else { labels.into() };
        Ok(text + &record(own.iter().chain(fields.values()).chain([&others]).map(cell).collect())?)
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

/// A line of CSV.
fn record(cells: Vec<String>) -> io::Result<String> {
    let may_split = cells.iter().any(|cell| cell.contains(CELL_BREAKS));
    let style = if may_split { QuoteStyle::NonNumeric } else { QuoteStyle::Necessary };
    let mut csv = csv::WriterBuilder::new().quote_style(style).from_writer(vec![]);
    csv.write_record(cells)?;
    String::from_utf8(csv.into_inner().map_err(|error| error.into_error())?).map_err(io::Error::other)
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => as_text(text),
        other => as_text(json_line(other).trim_end()),
    }
}

/// An apostrophe keeps a spreadsheet from running text as a formula. One that splits at semicolons or tabs sees no
/// quotes around our cells, so the text after each of those needs its own.
fn as_text(text: &str) -> String {
    let guarded = |part: &str| {
        let start = part.trim_start_matches(|letter: char| letter.is_whitespace() || letter == '"');
        if start.starts_with(FORMULA_SIGNS) { format!("'{part}") } else { part.into() }
    };
    let text: String = printable_lines(text).split_inclusive(CELL_BREAKS).map(guarded).collect();
    if text.starts_with(['\t', '\n']) { format!("'{text}") } else { text }
}
