//! Strands' positions as people hold them: a layout, stones, a list of moves or AbstractPlay's record.

use super::abstract_play;
use crate::games::entry::{Reader, rows};
use crate::games::{Description, Player};
use serde_json::{Map, Value};

pub(super) struct StrandsReader;

impl Reader for StrandsReader {
    fn cell_count(&self, word: &str) -> Option<usize> {
        word.bytes().all(|cell| cell.is_ascii_digit() || cell == b'.').then_some(word.len())
    }

    /// A layout has only the digits 1 to 9.
    fn board_field(&self, rows: &[String]) -> Option<&'static str> {
        Some(if rows.iter().any(|row| row.contains(['.', '0'])) { "stones" } else { "layout" })
    }

    fn is_move(&self, word: &str) -> bool {
        let is_cell = |name: &str| match name.as_bytes() {
            [letter, place @ ..] => {
                letter.is_ascii_alphabetic() && (1..=2).contains(&place.len()) && place.iter().all(u8::is_ascii_digit)
            }
            [] => false,
        };
        word.split(',').all(is_cell)
    }

    fn needs_layout(&self, position: &Value) -> bool {
        !position["stones"].is_null()
    }

    /// A turn covers a fixed count of cells, so the stones show how many turns each player has had.
    fn turn(&self, Description { rules, position, .. }: &Description) -> Option<Player> {
        let mut counts = [[0usize; 10]; 2];
        let (layout, stones) = (rows(&position["layout"]).concat(), rows(&position["stones"]).concat());
        for (number, stone) in layout.bytes().zip(stones.bytes()).filter(|&(_, stone)| stone != b'.') {
            counts[usize::from(stone - b'0')][usize::from(number - b'0')] += 1;
        }
        if counts == [[0; 10]; 2] {
            return Some(Player(0));
        }
        counts[0][2] = counts[0][2].checked_sub(1)?;
        let [black, white]: [usize; 2] =
            counts.map(|counts| (1..10).map(|number| counts[number].div_ceil(number)).sum());
        // Under `upTo` a turn may have been shorter.
        let is_certain = rules["cover"] == "exact" || black + white == 0 || !stones.contains('.');
        match white.checked_sub(black).filter(|_| is_certain)? {
            0 => Some(Player(1)),
            1 => Some(Player(0)),
            _ => None,
        }
    }

    fn foreign_record(&self, object: &Map<String, Value>) -> Option<Result<Value, String>> {
        object.get("header")?["game"].is_object().then(|| abstract_play::read(&object.clone().into()))
    }
}
