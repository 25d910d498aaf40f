//! What a game's first position settles for all that follow it.

use super::node::WireNode;
use super::{HostDescription, MAX_PLAYERS, mix};

/// Set in the salt of a game whose first position has scores.
const HAS_SCORES: u64 = 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Terms {
    /// That of the game, its rules and the rest of these terms, so that no two of those share a key.
    pub salt: u64,
    pub players: u8,
    /// Whether results are plain points.
    pub is_for_points: bool,
}

impl Terms {
    /// `salt` is that of the game and its rules.
    pub fn read(start: &WireNode, game: &HostDescription, salt: u64) -> Result<Self, String> {
        let (players, is_for_points) = (start.players.unwrap_or(game.players), start.for_points == Some(true));
        if !(1..=MAX_PLAYERS).contains(&players) {
            return Err(format!("players is {players}; expected 1 to {MAX_PLAYERS}"));
        }
        let is_usual = players == game.players && !is_for_points;
        let salt = if is_usual { salt } else { mix(salt, 2 * players as u64 + u64::from(is_for_points)) };
        let salt = if start.scores.is_some() { salt | HAS_SCORES } else { salt & !HAS_SCORES };
        Ok(Self { salt, players: players as u8, is_for_points })
    }

    pub fn has_scores(self) -> bool {
        self.salt & HAS_SCORES != 0
    }
}
