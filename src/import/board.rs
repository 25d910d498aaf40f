//! One typed board, which a spreadsheet may have numbered along its top and its left.

use super::draft::{Draft, Form, as_any_game, noted};
use super::problem::{Choice, Place, Problem, settle};
use super::{Found, Hints, Numbering};
use crate::Registry;
use crate::engine::registry::GameEntry;
use serde_json::{Value, json};

/// The fewest cells of an edge that must count up for it to be read as numbering.
const MIN_NUMBERED: usize = 3;

#[derive(Clone)]
pub(super) struct Row {
    pub line: Option<u64>,
    /// Its words, joined by spaces.
    pub text: String,
    pub cells: usize,
    /// Whether each cell is a word of its own.
    pub is_spaced: bool,
}

/// At least one row.
#[derive(Clone)]
pub(super) struct Board(pub Vec<Row>);

impl Board {
    pub fn read(&self, registry: &Registry, hints: &Hints) -> Result<Found, Problem> {
        let edges = [
            (Numbering::None, "All are cells"),
            (Numbering::Top, "The first row numbers the columns"),
            (Numbering::Left, "The first column numbers the rows"),
            (Numbering::Both, "The first row and column are numbers"),
        ];
        let reading = |(numbering, label): (Numbering, &str)| {
            let result = self.without(numbering)?.read_cells(registry, hints);
            let result = if numbering == Numbering::None { result } else { noted(result, format!("{label}.")) };
            Some((numbering, (Choice { label: label.into(), hints: json!({"numbering": numbering}) }, result)))
        };
        let mut readings: Vec<_> = edges.into_iter().filter_map(reading).collect();
        // A hint that fits no reading is ignored, since it may be meant for another board of the same text.
        if readings.iter().any(|(numbering, _)| Some(*numbering) == hints.numbering) {
            readings.retain(|(numbering, _)| Some(*numbering) == hints.numbering);
        }
        settle(
            "The board's edge counts up. Is that numbering, or cells?",
            readings.into_iter().map(|(_, reading)| reading),
        )
    }

    /// The board without the numbered edges. None if they do not count up.
    fn without(&self, numbering: Numbering) -> Option<Board> {
        if numbering == Numbering::None {
            return Some(self.clone());
        }
        // Only a table is numbered, and JSON is no table.
        let (top, below) = self.0.split_first().filter(|(top, _)| top.line.is_some())?;
        let mut rows = if numbering == Numbering::Left { self.0.clone() } else { below.to_vec() };
        if numbering != Numbering::Top {
            let first = rows.iter().map(|row| row.text.split(' ').next().unwrap_or_default());
            (counts_up(first) && rows.iter().all(|row| row.is_spaced && row.cells > 1)).then_some(())?;
            rows.iter_mut().for_each(|row| (row.text, row.cells) = (row.text[2..].into(), row.cells - 1));
        }
        let has_header = top.is_spaced && counts_up(top.text.split(' ')) && rows.first()?.cells == top.cells;
        (numbering == Numbering::Left || has_header).then_some(Board(rows))
    }

    /// The position that the rows stand for in a game. None if it has no typed boards.
    pub fn position(&self, game: &GameEntry) -> Option<Value> {
        let rows: Vec<String> = self.0.iter().map(|row| row.text.clone()).collect();
        let field = game.game_type.reader().board_field(&rows)?;
        Some(json!({field: rows}))
    }

    fn read_cells(&self, registry: &Registry, hints: &Hints) -> Result<Found, Problem> {
        let mut games = hints.games(registry)?;
        games.retain(|game| self.position(game).is_some());
        as_any_game(&games, hints, |game, hints| {
            let place = Place { line: self.0[0].line, item: None };
            let mut draft = Draft::new(Form::Position, json!({"position": self.position(game)}), place);
            draft.lines = self.0.iter().filter_map(|row| row.line).collect();
            draft.complete(registry, hints)
        })
    }
}

/// Whether the words are 0, 1, 2 and so on, or 1, 2, 3 and so on. Each is one cell.
fn counts_up<'a>(words: impl Iterator<Item = &'a str>) -> bool {
    let numbers: Vec<Option<usize>> = words.map(|word| word.parse().ok()).collect();
    let counts_from = |start: usize| numbers.iter().zip(start..).all(|(number, expected)| *number == Some(expected));
    numbers.len() >= MIN_NUMBERED && (counts_from(0) || counts_from(1))
}
