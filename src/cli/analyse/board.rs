//! Drawing boards and heat maps. Every drawing can be read without its colours.

use crate::search::Analysis;
use console::{Style, measure_text_width, pad_str, style};
use serde_json::Value;

/// Fill's colours in the 256-colour palette. All take black text.
const FILL_COLORS: [u8; 10] = [203, 113, 221, 75, 141, 247, 208, 87, 218, 137];
const PLAYER_COLORS: [u8; 8] = [39, 214, 77, 205, 226, 141, 51, 203];
/// From surely a rival's to surely ours.
const HEAT: [u8; 7] = [208, 215, 223, 252, 153, 111, 75];
const BLACK: u8 = 16;
const WHITE: u8 = 231;
/// Boards wider than this are drawn with narrower cells.
const ROOMY_WIDTH: usize = 24;

/// How player 0 and player 1 are shown on the boards of games for two.
pub(super) const MARKS: [char; 2] = ['X', 'O'];

pub(super) fn rows(board: &Value) -> Vec<&str> {
    board.as_array().into_iter().flatten().filter_map(Value::as_str).collect()
}

/// The lines that show a State's `position`. They point out what the analysis means to do.
pub(super) fn draw(game: &str, position: &Value, analysis: &Analysis) -> Vec<String> {
    match game {
        "fill" => fill(position),
        "strands" => strands(position, analysis.best_move.as_deref().unwrap_or_default()),
        "rectangle" => rectangle(position, analysis),
        _ => {
            let board = position
                .as_object()
                .into_iter()
                .flat_map(|fields| fields.values())
                .map(rows)
                .find(|rows| !rows.is_empty());
            let spaced = |row: &str| row.chars().map(|cell| format!(" {cell}")).collect();
            board.map_or_else(|| vec![position.to_string()], |rows| rows.into_iter().map(spaced).collect())
        }
    }
}

fn digit(cell: char) -> Option<usize> {
    cell.to_digit(10).map(|digit| digit as usize)
}

/// Draws each cell from its characters on two boards of one shape, and its row and column.
fn cells(first: &Value, second: &Value, cell: impl Fn([char; 2], usize, usize) -> String) -> Vec<String> {
    let row = |(y, (first, second)): (usize, (&str, &str))| {
        first.chars().zip(second.chars()).enumerate().map(|(x, pair)| cell(pair.into(), y, x)).collect()
    };
    rows(first).into_iter().zip(rows(second)).enumerate().map(row).collect()
}

fn fill(position: &Value) -> Vec<String> {
    let roomy = rows(&position["colors"]).first().is_none_or(|row| row.len() <= ROOMY_WIDTH);
    cells(&position["colors"], &position["owners"], |[color, owner], _, _| {
        let paint = Style::new().on_color256(FILL_COLORS[digit(color).unwrap_or(0)]);
        let (mark, paint) = match digit(owner) {
            Some(player) => (MARKS[player % 2], paint.color256([BLACK, WHITE][player % 2]).bold()),
            None => (color, paint.color256(238)),
        };
        paint.apply_to(format!(" {mark}{}", if roomy { " " } else { "" })).to_string()
    })
}

fn strands(position: &Value, chosen: &str) -> Vec<String> {
    let layout = rows(&position["layout"]);
    let letter = |row: usize| char::from(b'a' + (layout.len() - 1 - row) as u8);
    let lines = cells(&position["layout"], &position["stones"], |[number, stone], row, place| {
        let name = format!("{}{}", letter(row), place + 1);
        let cell = match digit(stone) {
            Some(player) => owned_by(player).bold().apply_to(format!(" {} ", MARKS[player % 2])),
            None if chosen.split(',').any(|cell| cell == name) => style(format!("[{number}]")).green().bold(),
            None => style(format!(" {number} ")).dim(),
        };
        format!("{cell} ")
    });
    let widest = layout.iter().map(|row| row.len()).max().unwrap_or(0);
    let indented = |(row, line): (usize, String)| {
        format!("{}{} {line}", "  ".repeat(widest - layout[row].len()), style(letter(row)).cyan())
    };
    lines.into_iter().enumerate().map(indented).collect()
}

fn owned_by(player: usize) -> Style {
    Style::new().color256(BLACK).on_color256(PLAYER_COLORS[player % 8])
}

/// A robot is its player's number, paint a small letter from `a` for player 0, and a claimed cell a capital.
/// Bare cells of a planned outline are `+`.
fn rectangle(position: &Value, analysis: &Analysis) -> Vec<String> {
    let plans = analysis.insights.iter().filter_map(|insights| insights["plans"].as_array()).flatten();
    let outlines: Vec<[usize; 4]> =
        plans.filter_map(|plan| serde_json::from_value(plan["rect"].clone()).ok()).collect();
    let is_planned = |x: usize, y: usize| {
        outlines.iter().any(|&[x0, y0, x1, y1]| {
            (x0..=x1).contains(&x) && (y0..=y1).contains(&y) && ([x0, x1].contains(&x) || [y0, y1].contains(&y))
        })
    };
    let teams: Vec<Vec<[usize; 2]>> = serde_json::from_value(position["robots"].clone()).unwrap_or_default();
    cells(&position["paint"], &position["claimed"], |[paint, claimed], y, x| {
        let letter = |first: u8, player: usize| format!(" {}", char::from(first + player as u8));
        let ink = |player: usize| Style::new().color256(PLAYER_COLORS[player % 8]);
        let cell = match (teams.iter().position(|team| team.contains(&[x, y])), digit(claimed), digit(paint)) {
            (Some(player), ..) => Style::new().on_color256(WHITE).color256(BLACK).bold().apply_to(letter(b'0', player)),
            (_, Some(player), _) => owned_by(player).apply_to(letter(b'A', player)),
            (.., Some(player)) => ink(player).apply_to(letter(b'a', player)),
            _ if is_planned(x, y) => ink(analysis.player.index()).apply_to(" +".into()),
            _ => style(" .".into()).dim(),
        };
        cell.to_string()
    })
}

/// Each cell's chance in percent, or on a wide board in tenths, with `#` for nearly sure. Short rows are centred.
pub(super) fn heat_map(chances: &[Vec<f64>]) -> (&'static str, Vec<String>) {
    let widest = chances.iter().map(Vec::len).max().unwrap_or(0);
    let cell = |&chance: &f64| {
        let text = match (chance * 10.0).round() as u32 {
            _ if widest <= ROOMY_WIDTH => format!("{:>3.0} ", chance * 100.0),
            10.. => " #".into(),
            tenths => format!(" {tenths}"),
        };
        let heat = HEAT[((chance * HEAT.len() as f64) as usize).min(HEAT.len() - 1)];
        style(text).color256(BLACK).on_color256(heat).to_string()
    };
    let row = |row: &Vec<f64>| "  ".repeat(widest - row.len()) + &row.iter().map(cell).collect::<String>();
    (if widest <= ROOMY_WIDTH { "percent" } else { "tenths" }, chances.iter().map(row).collect())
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
