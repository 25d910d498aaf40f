//! What a game knows of the forms in which people hold its positions.

use crate::games::{Description, Player};
use serde_json::{Map, Value};

/// The words that end a game early in a list of moves, and the `ending` of a record for each.
const ENDINGS: [(&str, &str); 4] =
    [("resign", "resignation"), ("timeout", "time"), ("draw", "agreement"), ("abandoned", "abandoned")];

/// The `ending` that a word stands for in a list of moves.
pub(crate) fn ending(word: &str) -> Option<&'static str> {
    ENDINGS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word.trim())).map(|&(_, ending)| ending)
}

/// What a board with no rules shows of its preset.
pub(crate) enum Likeness {
    /// It is written as only that preset's boards are.
    Evident(&'static str),
    /// It has the shape of that preset's boards.
    Possible(&'static str),
}

/// Why a picture gave no board.
#[derive(Debug)]
pub(crate) struct PictureError {
    pub message: String,
    /// If a board was found: its rows, with `?` for each doubtful cell.
    pub draft: Option<Vec<String>>,
}

impl PictureError {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), draft: None }
    }
}

/// The defaults suit a game that is written only as JSON.
pub(crate) trait Reader {
    /// How many cells of a board a word spells. None if it is not made of cells.
    fn cell_count(&self, _word: &str) -> Option<usize> {
        None
    }

    /// The field of a position that these rows stand for.
    fn board_field(&self, _rows: &[String]) -> Option<&'static str> {
        None
    }

    /// How many cells a whole board has that is written on one line.
    fn flat_board_cells(&self) -> Option<usize> {
        None
    }

    /// Whether a word is written like a move, and not like a row of a board.
    fn is_move(&self, _word: &str) -> bool {
        false
    }

    fn likeness(&self, _position: &Value) -> Option<Likeness> {
        None
    }

    /// The name by which people know a preset.
    fn preset_title(&self, preset: &'static str) -> &'static str {
        preset
    }

    /// Whether the position holds pieces that mean nothing without a layout.
    fn needs_layout(&self, _position: &Value) -> bool {
        false
    }

    /// Who is to move on a board that was given without a turn. None if the board does not show it.
    fn turn(&self, _board: &Description) -> Option<Player> {
        Some(Player(0))
    }

    /// The `position`, `moves` and `record` of another program's record. None if the object is no such record.
    fn foreign_record(&self, _object: &Map<String, Value>) -> Option<Result<Value, String>> {
        None
    }

    /// The `rules` and `position` in a PNG or JPEG, and a note on how they were read. None if the game has no pictures.
    fn picture(&self, _bytes: &[u8]) -> Option<Result<(Value, &'static str), PictureError>> {
        None
    }
}

pub(super) struct JsonOnly;

impl Reader for JsonOnly {}
