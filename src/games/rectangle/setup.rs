//! Positions as clients send and see them.

use super::geometry::Cell;
use super::open_cells::OpenCells;
use super::rules::Rules;
use super::state::State;
use crate::games::{Description, Player};
use crate::input::{InputError, Rows, parse_position, within};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// A position of Rectangle. By default it is the empty grid, before placement.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "RectanglePosition")]
#[schemars(example = json!({"paint": "00../..../..../...1", "robots": [[[1, 0]], [[3, 3]]], "round": 1}))]
pub(crate) struct Layout {
    /// The digit of the player whose paint each cell has, or `.`.
    paint: Option<Rows>,
    /// The digit of the player who claimed each cell, or `.`.
    claimed: Option<Rows>,
    /// Each player's list of `[x, y]`, or `[]` before placement. `0,0` is the top-left cell.
    robots: Vec<Vec<[u16; 2]>>,
    /// The rounds played since placement.
    round: u32,
}

impl State {
    /// Builds the position of a Setup's `rules` and `position`.
    pub fn load(rules: &Value, position: &Value) -> Result<State, InputError> {
        let mut state = State::new(Rules::read(rules)?);
        let layout: Layout = parse_position(position)?;
        for (cell, player) in state.marks(layout.claimed.as_ref(), "position.claimed")? {
            state.board.load_claim(cell, player);
            state.owners[state.board.index(cell)] = Some(player);
        }
        let paint = state.marks(layout.paint.as_ref(), "position.paint")?;
        for &(cell, player) in &paint {
            if state.board.is_claimed(cell) {
                let message = format!("cell {},{} is claimed, so it cannot have paint", cell.x, cell.y);
                return Err(InputError::position("position.paint", message));
            }
            state.board.load_paint(cell, player);
        }
        state.check_all_claimed(&paint)?;
        state.round = within(layout.round, 0..=state.rules.rounds, "position.round", InputError::position)?;
        state.robots = state.read_robots(&layout.robots)?;
        if state.is_placed() {
            state.trail = state.trail.extended(&state);
        } else if state.round > 0 {
            return Err(InputError::position("position.robots", "after round 0 the robots must be given"));
        }
        Ok(state)
    }

    /// The cells of a board that name a player.
    fn marks(&self, rows: Option<&Rows>, field: &str) -> Result<Vec<(Cell, Player)>, InputError> {
        let Some(rows) = rows else { return Ok(vec![]) };
        let size = usize::from(self.rules.size);
        let allowed: String = self.rules.all_players().map(Some).chain([None]).map(symbol).collect();
        let marks = self.board.bounds().cells().zip(rows.checked(field, &vec![size; size], &allowed)?.concat());
        Ok(marks.filter(|&(_, mark)| mark != b'.').map(|(cell, digit)| (cell, Player(digit - b'0'))).collect())
    }

    fn check_all_claimed(&self, paint: &[(Cell, Player)]) -> Result<(), InputError> {
        let (board, open) = (&self.board, OpenCells::new(&self.board));
        for &(cell, player) in paint {
            let goes_on = |x, y| x < board.size && y < board.size && board.has_paint(player, Cell::new(x, y));
            let mut unclaimed = None;
            if goes_on(cell.x + 1, cell.y) && goes_on(cell.x, cell.y + 1) {
                board.rectangles_through(cell, player, &mut |rect| {
                    unclaimed = unclaimed.or((open.gain(rect) > 0).then_some(rect));
                });
            }
            if let Some(rect) = unclaimed {
                let message = format!(
                    "player {}'s rectangle from {},{} to {},{} is complete, so every cell inside it must be claimed",
                    player.0, rect.x0, rect.y0, rect.x1, rect.y1
                );
                return Err(InputError::position("position.claimed", message));
            }
        }
        Ok(())
    }

    fn read_robots(&self, teams: &[Vec<[u16; 2]>]) -> Result<Vec<Cell>, InputError> {
        let Rules { size, players, robots, .. } = self.rules;
        let refuse = |message: String| Err(InputError::position("position.robots", message));
        if teams.iter().all(Vec::is_empty) {
            return Ok(vec![]);
        }
        if teams.len() != usize::from(players) {
            return refuse(format!("there are {} lists; expected one for each of the {players} players", teams.len()));
        }
        if let Some((player, team)) = teams.iter().enumerate().find(|(_, team)| team.len() != usize::from(robots)) {
            return refuse(format!("player {player} has {} robots; expected {robots}", team.len()));
        }
        if let Some([x, y]) = teams.iter().flatten().find(|[x, y]| *x.max(y) >= size) {
            return refuse(format!("[{x}, {y}] is off the grid; expected 0 to {}", size - 1));
        }
        Ok(teams.iter().flatten().map(|&[x, y]| Cell::new(x as i16, y as i16)).collect())
    }

    pub fn describe(&self) -> Description {
        let size = usize::from(self.rules.size);
        let draw = |mark: &dyn Fn(Cell) -> Option<Player>| {
            Some(Rows::draw(vec![size; size], |y, x| symbol(mark(Cell::new(x as i16, y as i16)))))
        };
        let list = |team: &[Cell]| team.iter().map(|cell| [cell.x as u16, cell.y as u16]).collect();
        let layout = Layout {
            paint: draw(&|cell| self.board.paint(cell)),
            claimed: draw(&|cell| self.owners[self.board.index(cell)]),
            robots: self.robots.chunks(self.rules.team_size()).map(list).collect(),
            round: self.round,
        };
        let winners =
            self.rules.all_players().filter(|&player| self.is_over() && self.lead(player, self.scores()) >= 0);
        Description {
            to_move: self.rules.all_players().filter(|_| !self.is_over()).collect(),
            winners: winners.collect(),
            ..Description::new(json!(self.rules), json!(layout), self.scores().to_vec())
        }
    }
}

fn symbol(player: Option<Player>) -> char {
    player.map_or('.', |player| char::from(b'0' + player.0))
}
