//! Connect Four as a game of your own: `cargo run --release --example connect_four` is a whole daemon that also
//! plays `connect4`. The guide is `docs/own-game.md`.

use kibitzer::{Description, Game, InputError, Move, Player, Registry, Rng, Step, Steps, Value};
use serde::Deserialize;
use serde_json::json;

const COLUMNS: u16 = 7;
const ROWS: u16 = 6;
/// Each column takes seven bits, bottom first. The spare one on top keeps lines from wrapping round.
const PITCH: u16 = ROWS + 1;
const BOTTOM: u64 = 0x0408_1020_4081;
const BOARD: u64 = BOTTOM * 0b11_1111;
const WIN: Value = 1000;

fn column_cells(column: u16) -> u64 {
    0b11_1111 << (column * PITCH)
}

/// The cells that would complete a line of four with three of `discs`.
fn completions(discs: u64) -> u64 {
    [1, PITCH - 1, PITCH, PITCH + 1].into_iter().fold(0, |found, step| {
        let (two_before, two_after) = (discs << step & discs << (2 * step), discs >> step & discs >> (2 * step));
        found | two_before & (discs << (3 * step) | discs >> step) | two_after & (discs >> (3 * step) | discs << step)
    }) & BOARD
}

fn has_four(discs: u64) -> bool {
    completions(discs) & discs != 0
}

/// The discs of the player to move and of the opponent.
#[derive(Clone, Copy, Default)]
struct Discs {
    mine: u64,
    theirs: u64,
}

impl Discs {
    fn empty(self) -> u64 {
        BOARD & !(self.mine | self.theirs)
    }

    /// Where a disc would land in each column.
    fn landings(self) -> u64 {
        ((self.mine | self.theirs) + BOTTOM) & BOARD
    }

    /// The landings that do not let the opponent win at once.
    fn safe_landings(self) -> u64 {
        let threats = completions(self.theirs) & self.empty();
        let worth_playing = match (threats & self.landings()).count_ones() {
            0 => self.landings(),
            1 => threats & self.landings(),
            _ => 0,
        };
        worth_playing & !(threats >> 1)
    }

    fn open_columns(self) -> impl Iterator<Item = u16> {
        (0..COLUMNS).filter(move |&column| self.landings() & column_cells(column) != 0)
    }
}

struct ConnectFour;

impl Game for ConnectFour {
    type State = Discs;

    fn player(&self, discs: &Discs) -> Player {
        Player((discs.mine | discs.theirs).count_ones() as u8 % 2)
    }

    fn is_over(&self, discs: &Discs) -> bool {
        discs.empty() == 0 || has_four(discs.theirs)
    }

    /// Only the moves worth a look: a win if there is one, else those that do not lose at once.
    fn steps(&self, discs: &Discs, steps: &mut Steps) {
        let choices = [completions(discs.mine) & discs.landings(), discs.safe_landings(), discs.landings()];
        let landings = choices.into_iter().find(|&landings| landings != 0).unwrap_or(0);
        for column in (0..COLUMNS).filter(|&column| landings & column_cells(column) != 0) {
            let disc = landings & column_cells(column);
            let threats = (completions(discs.mine | disc) & discs.empty()).count_ones() as i16;
            steps.push(Step(column), 4 * threats - column.abs_diff(COLUMNS / 2) as i16);
        }
    }

    fn apply(&self, discs: &Discs, Step(column): Step) -> Discs {
        Discs { mine: discs.theirs, theirs: discs.mine | discs.landings() & column_cells(column) }
    }

    fn bounds(&self, discs: &Discs) -> (Value, Value) {
        if has_four(discs.theirs) {
            (-WIN, -WIN)
        } else if discs.empty() == 0 {
            (0, 0)
        } else if completions(discs.mine) & discs.landings() != 0 {
            (WIN, WIN)
        } else if discs.safe_landings() == 0 {
            (-WIN, -WIN)
        } else {
            (-WIN, WIN)
        }
    }

    fn evaluate(&self, discs: &Discs) -> Value {
        let worth = |own: u64| {
            let middle = own & (column_cells(2) | column_cells(3) | column_cells(4));
            40 * (completions(own) & discs.empty()).count_ones()
                + 10 * (own & column_cells(3)).count_ones()
                + 5 * middle.count_ones()
        };
        worth(discs.mine) as Value - worth(discs.theirs) as Value
    }

    /// The sum is different for every position, and the constant keeps it apart from other games' keys.
    fn key(&self, discs: &Discs) -> u64 {
        Rng::new((discs.mine + (discs.mine | discs.theirs)) ^ 0xC4 << 56).bits()
    }

    fn describe(&self, discs: &Discs) -> Description {
        let mut by_player = [discs.mine, discs.theirs];
        by_player.rotate_left(self.player(discs).index());
        let mark = |bit: u16| by_player.iter().position(|own| own >> bit & 1 == 1).map_or('.', |at| ['0', '1'][at]);
        let row = |row: u16| (0..COLUMNS).map(|column| mark(column * PITCH + row)).collect();
        let rows: Vec<String> = (0..ROWS).rev().map(row).collect();
        Description::new(json!({}), json!({"discs": rows}), by_player.map(|own| has_four(own).into()).into())
    }

    fn format_move(&self, steps: &[Step]) -> String {
        (steps[0].0 + 1).to_string()
    }

    // `steps` leaves out bad moves, which clients may still play.
    fn legal_move_count(&self, discs: &Discs) -> u64 {
        discs.open_columns().count() as u64
    }

    fn legal_move(&self, discs: &Discs, index: u64) -> Move {
        discs.open_columns().skip(index as usize).take(1).map(Step).collect()
    }

    fn difficulty(&self, discs: &Discs) -> u32 {
        discs.empty().count_ones() * 2 / 3
    }

    fn moves_left(&self, discs: &Discs) -> u32 {
        discs.empty().count_ones() / 3 + 1
    }
}

/// The board as `describe` writes it: six rows of `0`, `1` and `.`, top row first.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Position {
    discs: Option<Vec<String>>,
}

fn load(rules: &serde_json::Value, position: &serde_json::Value) -> Result<(ConnectFour, Discs), InputError> {
    if !rules.is_null() && *rules != json!({}) {
        return Err(InputError::param("rules", "connect4 has no rules to choose"));
    }
    let position = Option::<Position>::deserialize(position).map_err(|e| InputError::param("position", e.to_string()));
    let Some(rows) = position?.unwrap_or_default().discs else { return Ok((ConnectFour, Discs::default())) };
    let refuse = |problem| Err(InputError::position("position.discs", problem));
    let well_formed = |row: &String| row.len() == usize::from(COLUMNS) && row.chars().all(|mark| "01.".contains(mark));
    if rows.len() != usize::from(ROWS) || !rows.iter().all(well_formed) {
        return refuse("expected 6 rows of 7 cells, each 0, 1 or .");
    }
    let mut by_player = [0u64; 2];
    for (row, marks) in (0..).zip(rows.iter().rev()) {
        for (column, mark) in (0..).zip(marks.bytes()).filter(|&(_, mark)| mark != b'.') {
            by_player[usize::from(mark - b'0')] |= 1 << (column * PITCH + row);
        }
    }
    let discs = match by_player[0].count_ones().checked_sub(by_player[1].count_ones()) {
        Some(0) => Discs { mine: by_player[0], theirs: by_player[1] },
        Some(1) => Discs { mine: by_player[1], theirs: by_player[0] },
        _ => return refuse("player 0 must have as many discs as player 1, or one more"),
    };
    if (discs.empty() << 1) & (discs.mine | discs.theirs) != 0 {
        return refuse("a disc is above an empty cell");
    }
    if has_four(discs.mine) {
        return refuse("the player to move has already won");
    }
    Ok((ConnectFour, discs))
}

fn main() -> std::process::ExitCode {
    kibitzer::run(Registry::default().register("connect4", load))
}
