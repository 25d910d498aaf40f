//! Reading the board that `analyse` is given: rows of text, or JSON.

use crate::cli::user_file::{self, LARGEST_ITEM, unreadable};
use crate::input::Rows;
use serde_json::{Map, Value, json};
use std::io::Read;
use std::path::Path;

/// The part of a Setup that the file holds. In place of a file's name, the rows themselves may be given.
pub(super) fn read(path: &Path, game: &str) -> Result<Map<String, Value>, String> {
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

pub(in crate::cli) fn parse(text: &str, game: &str) -> Result<Map<String, Value>, String> {
    let rows = if text
        .trim_start_matches(|mark: char| mark.is_whitespace() || mark == '\u{feff}')
        .starts_with(['{', '['])
    {
        match serde_json::from_str(&text.replace('\u{feff}', "")).map_err(|error| format!("invalid JSON: {error}"))? {
            Value::Object(setup) if setup.contains_key("game") && setup["game"] != game => {
                return Err(format!("it holds a game of {}, not of {game}", setup["game"]));
            }
            // A State's moves led to its position, where a Setup's follow from it.
            Value::Object(mut state) if state.contains_key("toMove") => {
                state.retain(|field, _| field == "rules" || field == "position");
                return Ok(state);
            }
            Value::Object(setup)
                if ["game", "rules", "position", "moves"].iter().any(|&key| setup.contains_key(key)) =>
            {
                crate::cli::record::check_version(setup.get("record"))?;
                return Ok(setup);
            }
            position @ Value::Object(_) => return Ok(Map::from_iter([("position".into(), position)])),
            rows => serde_json::from_value(rows).map_err(|_| "expected an array of row strings")?,
        }
    } else {
        rows_of(text)?
    };
    let field = match game {
        "fill" => "colors",
        "strands" if rows.0.iter().any(|row| row.contains(['.', '0'])) => "stones",
        "strands" => "layout",
        _ => return Err(format!("expected JSON: a position or a Setup of {game}")),
    };
    Ok(Map::from_iter([("position".into(), json!({field: rows}))]))
}

/// Leaves out `#` comments, and the quotes and semicolons of a spreadsheet's export.
fn rows_of(text: &str) -> Result<Rows, String> {
    let mut rows = Vec::new();
    for (number, line) in (1..).zip(text.replace("\r\n", "\n").split(['\n', '\r'])) {
        let cells = line.split('#').next().unwrap_or_default().replace(['"', ';', '|', '\u{1a}'], "");
        let found = Rows::from_text(&cells).0;
        if let Some(wrong) =
            found.iter().flat_map(|row| row.chars()).find(|&cell| !cell.is_ascii_digit() && cell != '.')
        {
            return Err(format!(
                "line {number}: {wrong:?} is not a cell; expected one digit a cell, or # before a comment"
            ));
        }
        rows.extend(found);
    }
    if rows.is_empty() { Err("there is no board in it".into()) } else { Ok(Rows(rows)) }
}
