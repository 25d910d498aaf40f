//! Asking an engine for moves, in the protocol that it speaks.

mod random;
mod rpc;
mod ugi;

use super::entrant::{Entrant, RANDOM};
use super::openings::Opening;
use crate::Registry;
use crate::games::Player;
use crate::games::entry::GameType;
use crate::process::Fault;
use serde_json::Value;
use std::time::Duration;

#[derive(Clone, Copy)]
pub(super) struct Clock {
    pub remaining: Duration,
    pub increment: Duration,
}

/// A move that is wanted.
pub(super) struct Turn {
    pub player: Player,
    pub is_simultaneous: bool,
    pub seed: u64,
    /// Each player's clock, if they have one.
    pub clocks: Vec<Option<Clock>>,
}

#[derive(Default)]
pub(super) struct Reply {
    /// The engine's answer, unchecked. It may be no move at all.
    pub best_move: Value,
    pub nodes: u64,
    /// Each player's expected result, if a search at full skill has given those.
    pub expected: Option<Vec<f64>>,
}

/// A running engine. Each answer that a call needs has `timeout` to arrive.
pub(super) trait Driver {
    fn new_game(&mut self, timeout: Duration) -> Result<(), Fault>;

    fn set_position(&mut self, game: &Opening, timeout: Duration) -> Result<(), Fault>;

    fn search(&mut self, turn: &Turn, timeout: Duration) -> Result<Reply, Fault>;

    /// Starts to search a position in which another is to move, until the next search or game.
    fn ponder(&mut self) {}

    /// Ends that.
    fn rest(&mut self) {}
}

/// Starts an entrant's engine, and gives it its options.
pub(super) fn start<'a>(
    entrant: &'a Entrant,
    registry: &'a Registry,
    game: &dyn GameType,
    timeout: Duration,
) -> Result<Box<dyn Driver + 'a>, Fault> {
    Ok(match entrant.command.as_deref().filter(|_| entrant.speaks_ugi) {
        Some(command) => Box::new(ugi::Ugi::start(command, entrant, registry, timeout)?),
        // A game whose moves are too many to list has a random player of its own.
        None if entrant.is_random() && !game.algorithms().is_some_and(|all| all.contains(&RANDOM)) => {
            Box::new(random::Random::default())
        }
        None => Box::new(rpc::Rpc::start(entrant, registry, timeout)?),
    })
}
