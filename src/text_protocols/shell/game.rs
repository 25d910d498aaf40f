//! The game that a controller is playing. A controller may have no rules of its own, so games end here as in a match.

use super::playable;
use crate::arena::adjudication::{History, MAX_MOVES, adjudicate};
use crate::engine::any_position::AnyPosition;
use crate::engine::{Error, Position};
use crate::games::entry::GameType;
use crate::games::{Description, Player};

#[derive(Clone)]
pub(crate) struct Game {
    position: Position,
    /// The start, and the position after each move.
    history: History,
}

impl Game {
    pub fn new(start: Position) -> Self {
        let mut history = History::default();
        history.push(&***start.current());
        Self { position: start, history }
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn current(&self) -> &dyn AnyPosition {
        &***self.position.current()
    }

    pub fn moves(&self) -> &[String] {
        self.position.moves()
    }

    /// Plays a move, unless it leads to a throw of dice. On error nothing changes.
    pub fn play(&mut self, text: &str) -> Result<(), Error> {
        self.position.play(text)?;
        self.history.push(&***self.position.current());
        playable::check_no_dice(self.current())
            .or_else(|error| self.keep(self.moves().len() - 1).and(Err(error.into())))
    }

    /// Takes back all but the first `count` moves. On error nothing changes.
    pub fn keep(&mut self, count: usize) -> Result<(), Error> {
        if count < self.moves().len() {
            self.position.undo(self.moves().len() - count)?;
            self.history.truncate(count + 1);
        }
        Ok(())
    }

    /// Whether the rules, a repetition or the move limit have ended the game. After the last two, moves are still
    /// taken.
    pub fn is_over(&self) -> bool {
        self.position.to_move().is_empty() || self.history.ending(self.moves().len(), MAX_MOVES).is_some()
    }

    /// The last position with its scores and winners, once the game is over.
    pub fn end(&self, game_type: &dyn GameType) -> Option<Description> {
        match self.position.to_move()[..] {
            [] => Some(self.current().describe()),
            _ => self.is_over().then(|| adjudicate(game_type, self.current())),
        }
    }
}

/// None for a draw, which includes a game that nobody wins.
pub(crate) fn winner(end: &Description) -> Option<Player> {
    if let [winner] = end.winners[..] { Some(winner) } else { None }
}
