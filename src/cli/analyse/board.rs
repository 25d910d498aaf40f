//! Colouring a game's drawing of its board, and drawing heat maps. Both can be read without their colours.

use crate::games::Player;
use crate::games::entry::{Drawing, GameType, Ink, Span, View, WIDE_BOARD};
use crate::input::printable;
use crate::protocol::types::State;
use console::{Style, measure_text_width, pad_str, style};

/// The colours of tiles in the 256-colour palette. All take black text.
const TILE_COLORS: [u8; 10] = [203, 113, 221, 75, 141, 247, 208, 87, 218, 137];
const PLAYER_COLORS: [u8; 8] = [39, 214, 77, 205, 226, 141, 51, 203];
/// The heat map's colours, for chances from 0 to 1.
const HEAT: [u8; 7] = [208, 215, 223, 252, 153, 111, 75];
const BLACK: u8 = 16;
const WHITE: u8 = 231;
const GREY: u8 = 238;

/// A drawing's lines, with the terminal's colour codes.
pub(super) fn colored(drawing: Drawing) -> Vec<String> {
    let span = |Span { text, ink }| style_of(ink).apply_to(printable(&text)).to_string();
    drawing.into_iter().map(|line| line.into_iter().map(span).collect()).collect()
}

fn style_of(ink: Ink) -> Style {
    let plain = Style::new();
    let color_of = |player: Player| PLAYER_COLORS[player.index() % PLAYER_COLORS.len()];
    match ink {
        Ink::Plain => plain,
        Ink::Label => plain.cyan(),
        Ink::Empty => plain.dim(),
        Ink::BestMove => plain.green().bold(),
        Ink::Tile { color, owner } => {
            let tile = plain.on_color256(TILE_COLORS[color % TILE_COLORS.len()]);
            match owner {
                Some(player) => tile.color256([BLACK, WHITE][player.index() % 2]).bold(),
                None => tile.color256(GREY),
            }
        }
        Ink::Stone(player) => plain.color256(BLACK).on_color256(color_of(player)).bold(),
        Ink::Territory(player) => plain.color256(BLACK).on_color256(color_of(player)),
        Ink::Trail(player) => plain.color256(color_of(player)),
        Ink::Piece => plain.color256(BLACK).on_color256(WHITE).bold(),
    }
}

/// Each cell's chance in percent, or on a wide board in tenths, with `#` for nearly sure. Short rows are centred.
pub(super) fn heat_map(chances: &[Vec<f64>]) -> (&'static str, Vec<String>) {
    let widest = chances.iter().map(Vec::len).max().unwrap_or(0);
    let cell = |&chance: &f64| {
        let text = match (chance * 10.0).round() as u32 {
            _ if widest <= WIDE_BOARD => format!("{:>3.0} ", chance * 100.0),
            10.. => " #".into(),
            tenths => format!(" {tenths}"),
        };
        let heat = HEAT[((chance * HEAT.len() as f64) as usize).min(HEAT.len() - 1)];
        style(text).color256(BLACK).on_color256(heat).to_string()
    };
    let row = |row: &Vec<f64>| "  ".repeat(widest - row.len()) + &row.iter().map(cell).collect::<String>();
    (if widest <= WIDE_BOARD { "percent" } else { "tenths" }, chances.iter().map(row).collect())
}

/// Puts two drawings side by side if they fit in `columns`, and otherwise one below the other.
pub(super) fn beside(left: Vec<String>, right: Vec<String>, columns: usize) -> Vec<String> {
    let width = |lines: &[String]| lines.iter().map(|line| measure_text_width(line)).max().unwrap_or(0);
    let indent = width(&left) + 4;
    if left.len() != right.len() || indent + width(&right) > columns {
        return [left, vec![String::new()], right].concat();
    }
    let joined =
        |(left, right): (&String, &String)| format!("{}{right}", pad_str(left, indent, console::Alignment::Left, None));
    left.iter().zip(&right).map(joined).collect()
}

/// A host's drawing, or else the game's.
pub(super) fn of(game: &dyn GameType, state: &State, view: &View) -> Vec<String> {
    let hosts = state.board.as_ref().map(|rows| rows.iter().map(|row| printable(row)).collect());
    hosts.unwrap_or_else(|| colored(game.draw(view)))
}
