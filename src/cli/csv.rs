//! Lines of CSV in which users' text stays text.

use crate::input::{json_line, printable_lines};
use csv::QuoteStyle;
use serde_json::Value;
use std::io;

/// Where a spreadsheet may start a new cell, besides at a comma.
const CELL_BREAKS: [char; 3] = [';', '\t', '\n'];
/// What a formula starts with. East Asian spreadsheets take the full-width signs too.
const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// A line of CSV.
pub(super) fn record<'v>(values: impl IntoIterator<Item = &'v Value>) -> io::Result<String> {
    let cells = Vec::from_iter(values.into_iter().map(cell));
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
