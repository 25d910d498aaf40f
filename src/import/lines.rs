//! The lines of a text that is not JSON objects, without what people and programs put around their content.

use super::problem::Problem;
use crate::input::{excerpt, normalise};
use serde_json::Value;

/// What stands between cells, or around them in a spreadsheet's export or a program's output.
const SEPARATORS: [char; 10] = [',', ';', '|', '"', '\'', '[', '(', ')', '\u{1a}', '\0'];
/// What ends a row within a line.
const ROW_ENDS: [char; 2] = ['/', ']'];

/// A line with something on it.
pub(super) struct Line {
    /// From 1. None in a JSON array, whose layout means nothing.
    pub number: Option<u64>,
    pub text: String,
    /// Whether a blank line or a Markdown fence comes before it.
    pub follows_gap: bool,
}

impl Line {
    /// The words of each row on the line.
    pub fn rows(&self) -> impl Iterator<Item = Vec<&str>> {
        self.text.split(ROW_ENDS).map(|row| words(row).collect::<Vec<_>>()).filter(|words| !words.is_empty())
    }
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || SEPARATORS.contains(&c) || ROW_ENDS.contains(&c))
        .filter(|word| !word.is_empty())
}

pub(super) fn title_note(title: &str) -> String {
    format!("\"{}\" is taken to be a title.", excerpt(title, 60))
}

/// `is_cell` tells whether a word is exactly one cell of a board.
pub(super) fn lines(text: &str, is_cell: &dyn Fn(&str) -> bool) -> Result<Vec<Line>, Problem> {
    let text = text.replace('\u{feff}', "").replace("\r\n", "\n");
    let bare = text.split(['\n', '\r']).filter_map(content).collect::<Vec<_>>().join("\n");
    if let Ok(array @ Value::Array(_)) = serde_json::from_str(&bare) {
        return Ok(cleaned(&array_as_text(&normalise(&array), is_cell), false));
    }
    if bare.matches('[').count() != bare.matches(']').count() {
        return Err(Problem::unreadable("its brackets do not pair up, so it may be cut off"));
    }
    Ok(cleaned(&text, true))
}

fn cleaned(text: &str, is_numbered: bool) -> Vec<Line> {
    let (mut lines, mut follows_gap) = (vec![], false);
    for (number, text) in (1..).zip(text.split(['\n', '\r'])) {
        let Some(text) = content(text) else { continue };
        if words(text).next().is_none() {
            follows_gap = true;
            continue;
        }
        let number = is_numbered.then_some(number);
        lines.push(Line { number, text: text.into(), follows_gap: std::mem::take(&mut follows_gap) });
    }
    lines
}

/// A line without its comment. None if it is only a comment or a table's rule, and so does not divide two boards.
fn content(line: &str) -> Option<&str> {
    let line = line.trim();
    let is_rule = line.contains("--") && line.chars().all(|c| "-+|: ".contains(c));
    match comment_start(line) {
        _ if line.starts_with("```") || (is_rule && !line.contains(['|', '+'])) => Some(""),
        _ if is_rule || line.starts_with("//") => None,
        Some(0) => None,
        start => Some(&line[..start.unwrap_or(line.len())]),
    }
}

/// Where a `#` comment starts. A spreadsheet's `#N/A` or `#REF!` is a broken cell, and must not hide its row.
fn comment_start(line: &str) -> Option<usize> {
    let start = line.find('#')?;
    let word = line[start + 1..].split([' ', '\t', ',', ';', '"']).next()?;
    let is_broken_cell = word == "N/A" || (word.ends_with(['!', '?']) && !word.contains(char::is_lowercase));
    (!is_broken_cell).then_some(start)
}

/// An array of cells becomes a line, and any other array a group of lines.
fn array_as_text(value: &Value, is_cell: &dyn Fn(&str) -> bool) -> String {
    let Value::Array(items) = value else { return value.as_str().map_or_else(|| value.to_string(), String::from) };
    let parts: Vec<String> = items.iter().map(|item| array_as_text(item, is_cell)).collect();
    match items.iter().all(|item| item.is_number() || item.as_str().is_some_and(is_cell)) {
        true => parts.join(" "),
        false => parts.join("\n") + "\n",
    }
}
