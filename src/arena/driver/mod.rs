//! Asking an engine for moves, in the protocol that it speaks.

mod rpc;
mod ugi;

use super::Entrant;
use crate::Registry;
use crate::games::Player;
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

pub(super) struct Reply {
    /// The engine's answer, unchecked. It may be no move at all.
    pub best_move: Value,
    pub nodes: u64,
}

/// A running engine. Each answer that a call needs has `timeout` to arrive.
pub(super) trait Driver {
    fn new_game(&mut self, timeout: Duration) -> Result<(), Fault>;

    fn set_position(&mut self, setup: &Value, timeout: Duration) -> Result<(), Fault>;

    fn search(&mut self, turn: &Turn, timeout: Duration) -> Result<Reply, Fault>;
}

/// Starts an entrant's engine, and gives it its options.
pub(super) fn start<'a>(
    entrant: &'a Entrant,
    registry: &'a Registry,
    timeout: Duration,
) -> Result<Box<dyn Driver + 'a>, Fault> {
    Ok(match entrant.command.as_deref().filter(|_| entrant.speaks_ugi) {
        Some(command) => Box::new(ugi::Ugi::start(command, entrant, registry, timeout)?),
        None => Box::new(rpc::Rpc::start(entrant, registry, timeout)?),
    })
}
