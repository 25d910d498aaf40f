//! A plain or numbered list of moves, in which commas join the parts of one move.

use super::lines::Line;
use super::problem::Problem;
use crate::games::entry::ending;
use serde_json::{Value, json};

/// Far more than a game has whose moves are typed so.
const MAX_MOVES: usize = 10_000;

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
pub(super) fn read<'a>(lines: impl Iterator<Item = Line<'a>>) -> Result<(Value, Vec<u64>), Problem> {
    let (mut all, mut numbers) = (vec![], vec![]);
    for line in lines {
        all.extend(moves(line.text));
        if all.len() > MAX_MOVES {
            return Err(line.refuse(format!("the list has more than {MAX_MOVES} moves, which no such game lasts")));
        }
        line.number.into_iter().for_each(|number| numbers.resize(all.len(), number));
    }
    Ok((setup(all), numbers))
}

/// A Setup with the moves, of which the last may name an early ending.
pub(super) fn setup(mut moves: Vec<String>) -> Value {
    let ending = moves.last().and_then(|last| ending(last));
    moves.truncate(moves.len() - usize::from(ending.is_some()));
    json!({"moves": moves, "record": ending.map(|ending| json!({"ending": ending}))})
}
