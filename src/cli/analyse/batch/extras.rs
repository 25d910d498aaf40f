//! The columns of a CSV that are given only on request.

use crate::cli::analyse::board;
use crate::games::entry::View;
use crate::protocol::types::State;
use crate::{Position, Registry};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Map, Value};

/// The version of the web board's links.
const LINK_VERSION: &str = "1";
/// Semicolons and commas are escaped too, so that no spreadsheet splits a link.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Column {
    /// A drawing of the position
    Board,
    /// The best line
    Pv,
    /// The position in the web board
    Link,
}

pub(crate) struct Extras<'a> {
    pub columns: &'a [Column],
    /// Where the web board is served.
    pub address: &'a str,
    pub registry: &'a Registry,
}

impl Extras<'_> {
    pub fn of(&self, position: &Position) -> Map<String, Value> {
        let field = |column: &Column| match column {
            Column::Board => Some(("board".into(), self.drawing(position).into())),
            Column::Link => Some(("link".into(), self.link(position).into())),
            Column::Pv => None,
        };
        self.columns.iter().filter_map(field).collect()
    }

    /// It does not point out the best move, which may be a puzzle's answer.
    fn drawing(&self, position: &Position) -> Option<String> {
        let (game, state) = (self.registry.game(position.game()).ok()?, State::from(position));
        let player = position.to_move().first().copied().unwrap_or_default();
        let view = View { position: &state.position, player, best_move: None, insights: None };
        let rows = board::of(&*game.game_type, &state, &view);
        Some(Vec::from_iter(rows.iter().map(|row| console::strip_ansi_codes(row.trim_end()))).join("\n"))
    }

    fn link(&self, position: &Position) -> String {
        let setup = position.start().to_setup();
        let json = |field: &str| if setup[field].is_null() { String::new() } else { setup[field].to_string() };
        let moves = position.moves().iter().map(|text| text.replace('\\', r"\\").replace(';', r"\;"));
        let fields = [
            ("v", LINK_VERSION.into()),
            ("rules", json("rules")),
            ("position", json("position")),
            ("moves", Vec::from_iter(moves).join(";")),
            ("game", position.game().into()),
        ];
        let given = fields.iter().filter(|(_, value)| !value.is_empty());
        let pairs = given.map(|(name, value)| format!("{name}={}", utf8_percent_encode(value, ESCAPED)));
        format!("{}#{}", self.address, Vec::from_iter(pairs).join("&"))
    }
}
