//! The lines of a text that is not JSON objects, without what people and programs put around their content.

use super::matrix;
use super::problem::{Place, Problem};
use crate::input::excerpt;

/// What stands between cells, or around them in a spreadsheet's export or a program's output.
const SEPARATORS: [char; 9] = [',', ';', '|', '"', '\'', '[', '(', ')', '\u{1a}'];
/// What ends a row within a line.
const ROW_ENDS: [char; 2] = ['/', ']'];

/// Several times what a line takes that holds the largest board, with a name for each cell.
pub(super) const LONGEST_LINE: usize = 256 << 10;
pub(super) const LINE_TOO_LONG: &str = "the line is longer than 256 KiB, which no board or list of moves is";

/// A line with something on it.
pub(super) struct Line<'a> {
    /// From 1. None in a JSON array, whose layout means nothing.
    pub number: Option<u64>,
    pub text: &'a str,
    /// Whether a blank line or a Markdown fence comes before it.
    pub follows_gap: bool,
}

impl Line<'_> {
    pub fn refuse(&self, message: impl Into<String>) -> Problem {
        Problem::unreadable(message).at(Place { line: self.number, item: None })
    }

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

/// A text whose lines are found as they are needed, since a list of them could take many times its memory.
pub(super) struct Text {
    /// Its lines end in `\n`.
    text: String,
    is_numbered: bool,
}

/// The start of a line in a [`Text`].
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Cursor {
    offset: usize,
    lines_before: u64,
}

impl Text {
    /// `is_cell` tells whether a word is exactly one cell of a board.
    pub fn new(text: String, is_cell: &dyn Fn(&str) -> bool) -> Result<Self, Problem> {
        let bare: String = text.split('\n').filter_map(content).flat_map(|line| [line, "\n"]).collect();
        let text = match matrix::as_text(&bare, is_cell) {
            Some(text) => Self { text, is_numbered: false },
            None if bare.matches('[').count() == bare.matches(']').count() => Self { text, is_numbered: true },
            None => return Err(Problem::unreadable("its brackets do not pair up, so it may be cut off")),
        };
        let mut at = Cursor::default();
        match std::iter::from_fn(|| text.next_line(&mut at)).find(|line| line.text.len() > LONGEST_LINE) {
            Some(line) => Err(line.refuse(LINE_TOO_LONG)),
            None => Ok(text),
        }
    }

    pub fn next_line(&self, at: &mut Cursor) -> Option<Line<'_>> {
        let mut follows_gap = false;
        for line in self.text[at.offset..].split_inclusive('\n') {
            *at = Cursor { offset: at.offset + line.len(), lines_before: at.lines_before + 1 };
            let Some(text) = content(line) else { continue };
            if words(text).next().is_some() {
                return Some(Line { number: self.is_numbered.then_some(at.lines_before), text, follows_gap });
            }
            follows_gap = true;
        }
        None
    }
}

/// The text with one kind of line end, and without the byte-order marks of joined files.
pub(super) fn with_plain_ends(text: String) -> String {
    text.replace('\u{feff}', "").replace("\r\n", "\n").replace('\r', "\n")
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
