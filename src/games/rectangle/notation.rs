//! Moves as text.

use super::geometry::{Cell, Heading};
use super::state::State;
use crate::games::{LegalMoves, Player};
use crate::input::{IllegalMove, excerpt};
use std::fmt;

/// One player's move: an entry for each robot.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Orders {
    Place(Vec<Cell>),
    Steps(Vec<Heading>),
}

impl Orders {
    /// The move that takes robots from `from`, which is empty before placement, to `to`.
    pub fn between(from: &[Cell], to: &[Cell]) -> Orders {
        if from.is_empty() {
            return Orders::Place(to.to_vec());
        }
        Orders::Steps(from.iter().zip(to).map(|(&from, &to)| Heading::between(from, to)).collect())
    }

    fn robots(&self) -> usize {
        match self {
            Orders::Place(cells) => cells.len(),
            Orders::Steps(steps) => steps.len(),
        }
    }
}

impl fmt::Display for Orders {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Orders::Place(cells) => out.write_str(&cells.iter().map(|&cell| name(cell)).collect::<Vec<_>>().join(" ")),
            Orders::Steps(steps) => out.write_str(&steps.iter().map(|step| step.letter()).collect::<String>()),
        }
    }
}

fn name(cell: Cell) -> String {
    format!("{},{}", cell.x, cell.y)
}

impl State {
    /// Plays a whole round, and returns it as it is written in output.
    pub fn play(&mut self, text: &str) -> Result<String, IllegalMove> {
        if self.is_over() {
            return Err(IllegalMove::new("the game is over"));
        }
        let (given, players) = (text.split('/').count(), self.rules.players);
        if given != usize::from(players) {
            let reason = format!("a round is the moves of all {players} players joined by \"/\", but this has {given}");
            return Err(IllegalMove::new(reason));
        }
        let (mut robots, mut written) = (vec![], vec![]);
        for (player, part) in self.rules.all_players().zip(text.split('/')) {
            let orders =
                self.read_move(part).map_err(|reason| IllegalMove::new(format!("player {}: {reason}", player.0)))?;
            robots.extend(self.destinations(player, &orders));
            written.push(orders.to_string());
        }
        self.advance(robots);
        Ok(written.join("/"))
    }

    /// Where a player's robots stand after a move.
    pub fn destinations(&self, player: Player, orders: &Orders) -> Vec<Cell> {
        match orders {
            Orders::Place(cells) => cells.clone(),
            Orders::Steps(steps) => {
                self.team(player).iter().zip(steps).map(|(cell, &step)| cell.after(step, self.board.size)).collect()
            }
        }
    }

    /// Reads one player's move.
    pub fn read_move(&self, text: &str) -> Result<Orders, IllegalMove> {
        let orders = self.read_start(text)?;
        if orders.robots() < self.rules.team_size() {
            return Err(self.miscount(&orders.robots().to_string()));
        }
        Ok(orders)
    }

    /// What is open to the first robot that an unfinished move has not covered.
    pub fn choices(&self, partial: &str) -> Result<LegalMoves, IllegalMove> {
        if self.is_over() {
            return Ok(LegalMoves::default());
        }
        let orders = self.read_start(partial)?;
        let complete = orders.robots() == self.rules.team_size();
        let choices = match orders {
            _ if complete => vec![],
            Orders::Place(_) => self.board.bounds().cells().map(name).collect(),
            Orders::Steps(_) => Heading::ALL.iter().map(|step| step.letter().into()).collect(),
        };
        Ok(LegalMoves { moves: None, total: None, choices, complete })
    }

    /// Reads a move that may leave out the last robots.
    fn read_start(&self, text: &str) -> Result<Orders, IllegalMove> {
        let one_too_many = self.rules.team_size() + 1;
        let orders = if self.is_placed() {
            let letters = text.chars().filter(|letter| !letter.is_whitespace()).take(one_too_many);
            Orders::Steps(letters.map(read_step).collect::<Result<_, _>>()?)
        } else {
            let tight = text.splitn(one_too_many + 1, ',').map(str::trim).collect::<Vec<_>>().join(",");
            let names = tight.split_whitespace().take(one_too_many);
            Orders::Place(names.map(|name| self.read_cell(name)).collect::<Result<_, _>>()?)
        };
        if orders.robots() == one_too_many { Err(self.miscount("more")) } else { Ok(orders) }
    }

    fn read_cell(&self, name: &str) -> Result<Cell, IllegalMove> {
        let number = |text: &str| text.parse().ok().filter(|number| (0..self.board.size).contains(number));
        name.split_once(',').and_then(|(x, y)| Some(Cell::new(number(x)?, number(y)?))).ok_or_else(|| {
            let (name, last) = (excerpt(name, 20), self.board.size - 1);
            IllegalMove::new(format!(
                "\"{name}\" is no cell to place a robot on; expected x,y with each from 0 to {last}"
            ))
        })
    }

    fn miscount(&self, given: &str) -> IllegalMove {
        let entry = if self.is_placed() { "step" } else { "cell" };
        IllegalMove::new(format!("expected one {entry} a robot, {} in all, but found {given}", self.rules.robots))
    }
}

fn read_step(letter: char) -> Result<Heading, IllegalMove> {
    let step = Heading::ALL.into_iter().find(|step| step.letter().eq_ignore_ascii_case(&letter));
    step.ok_or_else(|| IllegalMove::new(format!("{letter:?} is no step; expected N, E, S, W, or \".\" to stay")))
}
