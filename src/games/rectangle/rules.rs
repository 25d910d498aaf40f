//! The rules that a Setup may choose.

use crate::games::Player;
use crate::input::{InputError, parse, within};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) const MAX_PLAYERS: usize = 8;
pub(crate) const MAX_ROBOTS: usize = 32;

/// Which robots wipe a cell's paint by meeting on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "RectangleCollision")]
pub(crate) enum Collision {
    /// Robots of different players.
    Rivals,
    /// Any two robots, team-mates too.
    Any,
}

/// The rules of Rectangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "RectangleRules", example = Rules::default())]
pub(crate) struct Rules {
    /// The side of the square grid.
    #[schemars(range(min = 4, max = 200))]
    pub size: u16,
    /// The number of players.
    #[schemars(range(min = 2, max = 8))]
    pub players: u16,
    /// The robots of each player.
    #[schemars(range(min = 1, max = 32))]
    pub robots: u16,
    /// The rounds after placement.
    #[schemars(range(min = 1, max = 10_000))]
    pub rounds: u32,
    /// Which robots wipe a cell's paint by meeting on it.
    pub collision: Collision,
}

impl Default for Rules {
    fn default() -> Self {
        Self { size: 30, players: 2, robots: 4, rounds: 200, collision: Collision::Rivals }
    }
}

impl Rules {
    pub fn read(value: &serde_json::Value) -> Result<Self, InputError> {
        let rules: Rules = parse(value, "rules")?;
        within(rules.size, 4..=200, "rules.size", InputError::param)?;
        within(rules.players, 2..=MAX_PLAYERS as u16, "rules.players", InputError::param)?;
        within(rules.robots, 1..=MAX_ROBOTS as u16, "rules.robots", InputError::param)?;
        within(rules.rounds, 1..=10_000, "rules.rounds", InputError::param)?;
        Ok(rules)
    }

    /// The robots of each player.
    pub fn team_size(&self) -> usize {
        self.robots.into()
    }

    /// The robots of all players together.
    pub fn all_robots(&self) -> usize {
        self.team_size() * usize::from(self.players)
    }

    pub fn all_players(&self) -> impl Iterator<Item = Player> + Clone + use<> {
        (0..self.players as u8).map(Player)
    }

    /// Where a player's robots are in a list of all robots.
    pub fn team(&self, player: Player) -> std::ops::Range<usize> {
        player.index() * self.team_size()..(player.index() + 1) * self.team_size()
    }

    /// The owner of a robot in a list of all robots.
    pub fn owner(&self, robot: usize) -> Player {
        Player((robot / self.team_size()) as u8)
    }
}
