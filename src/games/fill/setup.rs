//! Reading and validating a position, as plain arrays of cells.

use super::rules::{Preset, Rules};
use super::{colors, generator};
use crate::games::Player;
use crate::input::{InputError, Rows, parse_position, within};

/// The width and height of GamePigeon's board.
pub(super) const FILLER_SIZE: (usize, usize) = (8, 7);

/// A Fill position: either `colors`, or a size and a seed to generate them from.
#[derive(serde::Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(example = serde_json::json!({"colors": ["0123", "1234", "2345"]}))]
#[schemars(example = serde_json::json!({"width": 10, "height": 10, "seed": 7}))]
pub(super) struct FillPosition {
    /// One digit a cell. An owned cell shows its owner's colour. On input, colours 0 to 5 may be RGYBPK, names or emoji.
    colors: Option<Rows>,
    /// `0`, `1` or `.` for each cell. By default each player owns only their corner.
    owners: Option<Rows>,
    /// The player to move; 0 by default.
    #[schemars(range(max = 1))]
    turn: Option<u64>,
    /// The width of a generated board: 15 in `battle`, 8 in `filler`.
    #[schemars(range(min = 2, max = 64))]
    width: Option<usize>,
    /// The height of a generated board: 15 in `battle`, 7 in `filler`.
    #[schemars(range(min = 2, max = 64))]
    height: Option<usize>,
    /// The seed of a generated board; 0 by default.
    seed: Option<u64>,
}

/// A valid position, its cells counted row by row. Each territory has absorbed what it touches in its own colour.
pub(super) struct Grid {
    pub width: usize,
    pub height: usize,
    pub colors: Vec<u8>,
    pub owners: Vec<Option<Player>>,
    pub turn: Player,
}

impl Grid {
    pub fn read(position: &serde_json::Value, rules: &Rules) -> Result<Self, InputError> {
        let given: FillPosition = parse_position(position)?;
        let turn = Player(within(given.turn.unwrap_or(0), 0..=1, "position.turn", InputError::position)? as u8);
        let (width, height, colors) = match &given.colors {
            Some(rows) => given.written_colors(rows, rules)?,
            None => given.generated_colors(rules)?,
        };
        let mut grid = Grid { width, height, owners: vec![None; colors.len()], colors, turn };
        let start_cells = rules.start_cells(width, height);
        match &given.owners {
            Some(rows) => grid.set_owners(rows, start_cells)?,
            None => grid.set_corners(start_cells)?,
        }
        for (player, start) in (0..).map(Player).zip(start_cells) {
            let absorbed = |cell: usize| {
                grid.owners[cell].map_or(grid.colors[cell] == grid.colors[start], |owner| owner == player)
            };
            grid.connected(start, absorbed).into_iter().for_each(|cell| grid.owners[cell] = Some(player));
        }
        Ok(grid)
    }

    fn set_corners(&mut self, [first, second]: [usize; 2]) -> Result<(), InputError> {
        if self.connected(first, |cell| self.colors[cell] == self.colors[first]).contains(&second) {
            let message = "both corners are in one patch of colour; change a colour, or give `owners`";
            return Err(InputError::position("position.colors", message));
        }
        (self.owners[first], self.owners[second]) = (Some(Player(0)), Some(Player(1)));
        Ok(())
    }

    fn set_owners(&mut self, rows: &Rows, start_cells: [usize; 2]) -> Result<(), InputError> {
        let rows = rows.clone().folded(self.width, self.height);
        let marks = rows.checked("position.owners", &vec![self.width; self.height], "01.")?.concat();
        self.owners = marks.iter().map(|&mark| mark.checked_sub(b'0').map(Player)).collect();
        let width = self.width;
        let refuse = |cell: usize, problem: String| {
            let message = format!("row {}, cell {} {problem}", cell / width + 1, cell % width + 1);
            Err(InputError::position("position.owners", message))
        };
        for (number, start) in (0..).zip(start_cells) {
            let player = Some(Player(number));
            if *self.owners[start].get_or_insert(Player(number)) != Player(number) {
                return refuse(start, format!("is player {number}'s corner, but the other player owns it"));
            }
            let mut disconnected = self.owners.clone();
            self.connected(start, |cell| self.owners[cell] == player)
                .into_iter()
                .for_each(|cell| disconnected[cell] = None);
            if let Some(cell) = disconnected.iter().position(|&owner| owner == player) {
                return refuse(
                    cell,
                    format!("is cut off from player {number}'s corner; a territory must be in one piece"),
                );
            }
        }
        Ok(())
    }

    /// `start` and the cells joined to it through cells that `pass`.
    fn connected(&self, start: usize, pass: impl Fn(usize) -> bool) -> Vec<usize> {
        let (mut found, mut seen, mut next) = (vec![start], vec![false; self.colors.len()], 0);
        seen[start] = true;
        while let Some(&cell) = found.get(next) {
            let (column, row) = (cell % self.width, cell / self.width);
            let neighbours = [
                (column > 0).then(|| cell - 1),
                (column + 1 < self.width).then(|| cell + 1),
                (row > 0).then(|| cell - self.width),
                (row + 1 < self.height).then(|| cell + self.width),
            ];
            found.extend(
                neighbours
                    .into_iter()
                    .flatten()
                    .filter(|&near| pass(near) && !std::mem::replace(&mut seen[near], true)),
            );
            next += 1;
        }
        found
    }
}

impl FillPosition {
    fn written_colors(&self, rows: &Rows, rules: &Rules) -> Result<(usize, usize, Vec<u8>), InputError> {
        let (flat_width, flat_height) = self.width.zip(self.height).unwrap_or(FILLER_SIZE);
        let rows = colors::in_digits(rows, "position.colors")?.folded(flat_width, flat_height);
        let (width, height) = (rows.0.first().map_or(0, String::len), rows.0.len());
        if !(2..=64).contains(&width) || !(2..=64).contains(&height) {
            let message = match (width, height) {
                (cells, 1) => format!("the board is one row of {cells} cells; expected rows, or Filler's 56 cells"),
                _ => format!("the board is {width} wide and {height} high; each side must be 2 to 64"),
            };
            return Err(InputError::position("position.colors", message));
        }
        if self.seed.is_some()
            || self.width.is_some_and(|given| given != width)
            || self.height.is_some_and(|given| given != height)
        {
            let message = "give either `colors`, or `width`, `height` and `seed` to generate them";
            return Err(InputError::position("position.colors", message));
        }
        let (cells, count) = (rows.0.concat(), rules.color_count);
        if !cells.contains('0') && cells.bytes().max() == Some(b'0' + count) {
            let message = format!("the cells run from 1 to {count}, but colours count from 0; take 1 from each");
            return Err(InputError::position("position.colors", message));
        }
        let digits =
            rows.checked("position.colors", &vec![width; height], &"0123456789"[..rules.color_count.into()])?;
        Ok((width, height, digits.concat().iter().map(|digit| digit - b'0').collect()))
    }

    fn generated_colors(&self, rules: &Rules) -> Result<(usize, usize, Vec<u8>), InputError> {
        let (width, height) = if rules.preset == Preset::Battle { (15, 15) } else { FILLER_SIZE };
        let width = within(self.width.unwrap_or(width), 2..=64, "position.width", InputError::position)?;
        let height = within(self.height.unwrap_or(height), 2..=64, "position.height", InputError::position)?;
        Ok((width, height, generator::colors(rules, width, height, self.seed.unwrap_or(0))))
    }
}
