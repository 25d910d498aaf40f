//! A game in progress.

use super::board::Board;
use super::geometry::Cell;
use super::rules::Rules;
use super::trail::Trail;
use crate::games::Player;

#[derive(Clone)]
pub(crate) struct State {
    pub rules: Rules,
    pub board: Board,
    /// Who claimed each cell, in reading order.
    pub owners: Vec<Option<Player>>,
    /// Every robot, player by player. Empty before placement.
    pub robots: Vec<Cell>,
    /// The rounds played since placement.
    pub round: u32,
    /// Where the robots have been since the position was loaded.
    pub trail: Trail,
}

impl State {
    /// The empty grid, before placement.
    pub fn new(rules: Rules) -> Self {
        let owners = vec![None; usize::from(rules.size).pow(2)];
        Self { rules, board: Board::new(&rules), owners, robots: vec![], round: 0, trail: Trail::default() }
    }

    pub fn is_placed(&self) -> bool {
        !self.robots.is_empty()
    }

    /// The rounds still to come, placement included.
    pub fn rounds_left(&self) -> u32 {
        self.rules.rounds - self.round + u32::from(!self.is_placed())
    }

    pub fn is_over(&self) -> bool {
        self.rounds_left() == 0 || self.board.open == 0
    }

    /// A player's robots; none before placement.
    pub fn team(&self, player: Player) -> &[Cell] {
        self.robots.get(self.rules.team(player)).unwrap_or_default()
    }

    /// Every robot with its owner.
    pub fn standing(&self) -> Vec<(Cell, Player)> {
        self.robots.iter().enumerate().map(|(robot, &cell)| (cell, self.rules.owner(robot))).collect()
    }

    pub fn scores(&self) -> &[u32] {
        &self.board.scores[..self.rules.players.into()]
    }

    /// The player's score less the best rival's, given everyone's.
    pub fn lead(&self, player: Player, scores: &[u32]) -> i32 {
        let rivals = self.rules.all_players().filter(|&rival| rival != player);
        scores[player.index()] as i32 - rivals.map(|rival| scores[rival.index()]).max().unwrap_or(0) as i32
    }

    /// Plays a round that leaves the robots on these cells.
    pub fn advance(&mut self, robots: Vec<Cell>) {
        self.round += u32::from(self.is_placed());
        self.robots = robots;
        self.board.settle(&self.standing());
        for claim in &self.board.claims {
            for cell in claim.rect.inside().cells() {
                self.owners[self.board.index(cell)].get_or_insert(claim.player);
            }
        }
        self.board.commit();
        self.trail = self.trail.extended(self);
    }

    /// The chance that each cell ends up the player's, in rows, given that of the cells that can still be claimed.
    pub fn ownership(&self, player: Player, open_chance: impl Fn(Cell) -> f64) -> Vec<Vec<f64>> {
        let chance = |cell: Cell| match self.owners[self.board.index(cell)] {
            Some(owner) => f64::from(u8::from(owner == player)),
            None if self.board.bounds().distance_to_outline(cell) == 0 => 0.0,
            None => open_chance(cell),
        };
        (0..self.board.size).map(|y| (0..self.board.size).map(|x| chance(Cell::new(x, y))).collect()).collect()
    }
}
