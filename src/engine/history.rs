//! A game so far: where it started, its moves, and where they led.

use super::position::{Position, Refusal};
use super::registry::Registry;
use serde_json::Value;
use std::sync::Arc;

/// A position that is copied only when it is changed while a search holds it.
pub(crate) type SharedPosition = Arc<Box<dyn Position>>;

/// The moves between the most recent checkpoints.
const SPACING: usize = 16;

pub(crate) struct History {
    game: String,
    moves: Vec<String>,
    current: SharedPosition,
    /// Earlier positions by their count of moves, the start first. The gaps double towards the past, so a game of n
    /// moves keeps about 2 log n of them, and undoing it move by move replays about log n for each.
    checkpoints: Vec<(usize, SharedPosition)>,
}

impl History {
    /// `rules` and `position` are null if absent.
    pub fn load<'a>(
        registry: &Registry,
        game: &str,
        rules: &Value,
        position: &Value,
        moves: impl IntoIterator<Item = &'a str>,
    ) -> Result<Self, Refusal> {
        let start = Arc::new((registry.game(game)?.load)(rules, position)?);
        let mut history =
            Self { game: game.into(), moves: vec![], current: start.clone(), checkpoints: vec![(0, start)] };
        moves.into_iter().try_for_each(|text| history.play(text))?;
        Ok(history)
    }

    pub fn game(&self) -> &str {
        &self.game
    }

    pub fn start(&self) -> &SharedPosition {
        &self.checkpoints[0].1
    }

    pub fn current(&self) -> &SharedPosition {
        &self.current
    }

    pub fn moves(&self) -> &[String] {
        &self.moves
    }

    /// On error nothing changes.
    pub fn play(&mut self, text: &str) -> Result<(), Refusal> {
        let index = self.moves.len();
        let played = Arc::make_mut(&mut self.current).play(text);
        self.moves.push(played.map_err(|reason| Refusal::Move { index, text: text.into(), reason })?);
        let count = self.moves.len();
        if count.is_multiple_of(SPACING) {
            self.checkpoints.retain(|&(at, _)| at == 0 || (count - at) >> at.trailing_zeros() < 4);
            self.checkpoints.push((count, self.current.clone()));
        }
        Ok(())
    }

    /// Goes back to the position after the first `count` moves.
    pub fn truncate(&mut self, count: usize) -> Result<(), Refusal> {
        self.moves.truncate(count);
        self.checkpoints.retain(|&(at, _)| at <= count);
        let (at, position) = self.checkpoints[self.checkpoints.len() - 1].clone();
        self.current = position;
        self.moves.split_off(at).iter().try_for_each(|text| self.play(text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_long_game_keeps_few_positions_and_undoes_to_the_right_ones() {
        let (registry, rules) = (Registry::default(), json!({"colorCount": 10}));
        let board = json!({"colors": ["0123", "1234", "2345"]});
        let moves = || ["7", "7", "8", "8", "9", "9"].into_iter().cycle();
        let after = |count| History::load(&registry, "fill", &rules, &board, moves().take(count)).unwrap();
        let mut history = after(10_000);
        for count in [9999, 9984, 9983, 5003, 4096, 17, 1, 0] {
            assert!(history.checkpoints.len() <= 24, "{}", history.checkpoints.len());
            history.truncate(count).unwrap();
            assert_eq!(history.moves(), after(count).moves());
            assert_eq!(history.current().describe(), after(count).current().describe());
        }
    }
}
