//! A board drawn as text. A drawing says what each piece of text shows, and leaves the colours to its reader.

use crate::games::Player;
use serde_json::Value;

/// Boards wider than this are drawn with narrower cells.
pub(crate) const WIDE_BOARD: usize = 24;

/// Lines of text, top first.
pub(crate) type Drawing = Vec<Vec<Span>>;

/// A position to draw, and what an analysis of it has found.
pub(crate) struct View<'a> {
    pub position: &'a Value,
    /// The player whom the analysis is for.
    pub player: Player,
    pub best_move: Option<&'a str>,
    pub insights: Option<&'a Value>,
}

pub(crate) struct Span {
    pub text: String,
    pub ink: Ink,
}

/// What a span shows.
#[derive(Clone, Copy)]
pub(crate) enum Ink {
    Plain,
    /// A coordinate.
    Label,
    /// A cell with nothing on it.
    Empty,
    /// A cell of the best move.
    BestMove,
    /// A cell with a colour of its own, numbered from 0.
    Tile {
        color: usize,
        owner: Option<Player>,
    },
    Stone(Player),
    /// A cell that is a player's for good.
    Territory(Player),
    /// A player's mark that may yet be lost.
    Trail(Player),
    /// A piece that moves over the cells.
    Piece,
}

impl Ink {
    pub fn span(self, text: impl Into<String>) -> Span {
        Span { text: text.into(), ink: self }
    }
}

/// The usual marks of a game for two.
pub(crate) fn mark(player: Player) -> char {
    ['X', 'O'][player.index() % 2]
}

/// The rows of a board in a position.
pub(crate) fn rows(board: &Value) -> Vec<&str> {
    board.as_array().into_iter().flatten().filter_map(Value::as_str).collect()
}

/// How many cells of a board are `.`.
pub(crate) fn dots(board: &Value) -> usize {
    rows(board).iter().map(|row| row.matches('.').count()).sum()
}

pub(crate) fn digit(cell: char) -> Option<u8> {
    cell.to_digit(10).map(|digit| digit as u8)
}

/// Draws each cell from its characters on two boards of one shape, and its row and column.
pub(crate) fn zip_cells(first: &Value, second: &Value, cell: impl Fn([char; 2], usize, usize) -> Span) -> Drawing {
    let row = |(y, (first, second)): (usize, (&str, &str))| {
        first.chars().zip(second.chars()).enumerate().map(|(x, pair)| cell(pair.into(), y, x)).collect()
    };
    rows(first).into_iter().zip(rows(second)).enumerate().map(row).collect()
}

/// The first field of a position that holds rows, or failing that, its JSON.
pub(super) fn plain(position: &Value) -> Drawing {
    // The helpers list the names of packed fields under `$`.
    let fields = position.as_object().into_iter().flatten().filter(|field| field.0 != "$").map(|field| field.1);
    let Some(board) = fields.map(rows).find(|rows| !rows.is_empty()) else {
        return vec![vec![Ink::Plain.span(position.to_string())]];
    };
    board.into_iter().map(|row| row.chars().map(|cell| Ink::Plain.span(format!(" {cell}"))).collect()).collect()
}
