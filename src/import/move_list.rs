//! A plain or numbered list of moves, in which commas join the parts of one move.

use super::lines::Line;
use crate::games::entry::ending;
use serde_json::{Value, json};

/// The moves on a line, without their numbers.
pub(super) fn moves(line: &str) -> Vec<String> {
    // A comma beside a quote divides a spreadsheet's columns, and one beside a space is still within a move.
    let line = line.replace("\",", " ").replace(",\"", " ");
    let line = line.split(',').map(|part| part.trim_matches(' ')).collect::<Vec<_>>().join(",");
    let words = line.split(|c: char| c.is_whitespace() || ";|\"[]".contains(c));
    words.map(without_number).filter(|word| !word.is_empty()).map(String::from).collect()
}

fn without_number(word: &str) -> &str {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_numbered = rest.is_empty() || rest.starts_with(['.', ')', ':', ',']);
    if is_numbered { rest.trim_start_matches(['.', ')', ':']) } else { word }.trim_matches(',')
}

/// A Setup with the moves and any early ending, and the line of each move.
pub(super) fn read(lines: &[Line]) -> (Value, Vec<u64>) {
    let on_line = |line: &Line| {
        let number = line.number;
        moves(&line.text).into_iter().map(move |text| (text, number))
    };
    let (mut moves, lines): (Vec<_>, Vec<_>) = lines.iter().flat_map(on_line).unzip();
    let ending = moves.last().and_then(|last| ending(last));
    moves.truncate(moves.len() - usize::from(ending.is_some()));
    let record = ending.map(|ending| json!({"ending": ending}));
    (json!({"moves": moves, "record": record}), lines.into_iter().flatten().collect())
}
