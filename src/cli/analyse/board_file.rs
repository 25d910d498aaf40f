//! Reading the board that `analyse` is given: rows of text, or JSON.

use crate::cli::user_file::{self, LARGEST_ITEM, unreadable};
use crate::games::entry::GameType;
use crate::input::Rows;
use serde_json::{Map, Value, json};
use std::io::Read;
use std::path::Path;

#[derive(Default)]
pub(in crate::cli) struct BoardFile {
    /// The part of a Setup that the file holds.
    pub setup: Map<String, Value>,
    /// The line of each row, for a board written as text.
    lines: Vec<usize>,
}

impl From<Map<String, Value>> for BoardFile {
    fn from(setup: Map<String, Value>) -> Self {
        Self { setup, lines: vec![] }
    }
}

impl BoardFile {
    /// The file's line for the row that an error about the board names.
    pub(super) fn line_of_error(&self, message: &str) -> Option<usize> {
        let row: usize = message.split_once(": row ")?.1.split([' ', ',']).next()?.parse().ok()?;
        self.lines.get(row.checked_sub(1)?).copied()
    }
}

/// In place of a file's name, the rows themselves may be given.
pub(super) fn read(path: &Path, game: &dyn GameType) -> Result<BoardFile, String> {
    let is_rows = |text: &&str| text.contains('/') && text.chars().all(|cell| "0123456789./".contains(cell));
    if let Some(rows) = path.to_str().filter(|text| is_rows(text) && !path.exists()) {
        return parse(rows, game);
    }
    let mut bytes = Vec::new();
    let mut file = user_file::open(path)?.take(LARGEST_ITEM as u64 + 1);
    if file.read_to_end(&mut bytes).map_err(|error| unreadable(path, error))? > LARGEST_ITEM {
        return Err(unreadable(path, "it is larger than 8 MiB"));
    }
    parse(&String::from_utf8_lossy(&bytes), game).map_err(|cause| format!("{}: {cause}", user_file::name(path)))
}

pub(in crate::cli) fn parse(text: &str, game: &dyn GameType) -> Result<BoardFile, String> {
    let (text, name) = (without_comment_lines(text), game.name());
    let (rows, lines) = if text.trim_start().starts_with(['{', '[']) {
        match serde_json::from_str(&text).map_err(|error| format!("invalid JSON: {error}"))? {
            Value::Object(setup) if setup.contains_key("game") && setup["game"] != name => {
                return Err(format!("it holds a game of {}, not of {name}", setup["game"]));
            }
            // A State's moves led to its position, where a Setup's follow from it.
            Value::Object(mut state) if state.contains_key("toMove") => {
                state.retain(|field, _| field == "rules" || field == "position");
                return Ok(state.into());
            }
            Value::Object(setup)
                if ["game", "rules", "position", "moves"].iter().any(|&key| setup.contains_key(key)) =>
            {
                crate::cli::record::check_version(setup.get("record"))?;
                return Ok(setup.into());
            }
            position @ Value::Object(_) => return Ok(Map::from_iter([("position".into(), position)]).into()),
            rows => (serde_json::from_value(rows).map_err(|_| "expected an array of row strings")?, vec![]),
        }
    } else {
        rows_of(&text)?
    };
    let field = game.board_field(&rows.0).ok_or_else(|| format!("expected JSON: a position or a Setup of {name}"))?;
    Ok(BoardFile { setup: Map::from_iter([("position".into(), json!({field: rows}))]), lines })
}

/// Where a `#` comment starts. A spreadsheet's `#N/A` or `#REF!` is a broken cell, and must not hide its row.
fn comment_start(line: &str) -> Option<usize> {
    let start = line.find('#')?;
    let word = line[start + 1..].split([' ', '\t', ',', ';', '"']).next()?;
    let is_broken_cell = word == "N/A" || (word.ends_with(['!', '?']) && !word.contains(char::is_lowercase));
    (!is_broken_cell).then_some(start)
}

/// Empties the lines that are comments or Markdown fences, and ends every line with `\n`.
fn without_comment_lines(text: &str) -> String {
    let text = text.replace('\u{feff}', "").replace("\r\n", "\n");
    let is_comment = |line: &str| comment_start(line) == Some(0) || line.starts_with("//") || line.starts_with("```");
    text.split(['\n', '\r']).map(|line| if is_comment(line.trim()) { "" } else { line }).collect::<Vec<_>>().join("\n")
}

/// The rows and their lines, without `#` comments and the quotes and semicolons of a spreadsheet's export.
fn rows_of(text: &str) -> Result<(Rows, Vec<usize>), String> {
    let (mut rows, mut lines) = (vec![], vec![]);
    for (number, line) in (1..).zip(text.lines()) {
        let cells = line[..comment_start(line).unwrap_or(line.len())].replace(['"', ';', '|', '\u{1a}'], "");
        let found = Rows::from_text(&cells).0;
        if let Some(wrong) =
            found.iter().flat_map(|row| row.chars()).find(|&cell| !cell.is_ascii_digit() && cell != '.')
        {
            return Err(format!(
                "line {number}: {wrong:?} is not a cell; expected one digit a cell, or \"# \" before a comment"
            ));
        }
        rows.extend(found);
        lines.resize(rows.len(), number);
    }
    if rows.is_empty() { Err("there is no board in it".into()) } else { Ok((Rows(rows), lines)) }
}
