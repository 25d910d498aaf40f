//! An engine that speaks our own protocol.

use super::{Clock, Driver, Reply, Turn};
use crate::Registry;
use crate::cli::matches::entrant::Entrant;
use crate::cli::peer::{Fault, Peer};
use crate::protocol::error::INVALID_PARAMS;
use serde_json::{Value, json};
use std::time::Duration;

pub(super) struct Rpc<'a> {
    peer: Peer,
    entrant: &'a Entrant,
}

impl<'a> Rpc<'a> {
    pub fn start(entrant: &'a Entrant, registry: &Registry, timeout: Duration) -> Result<Self, Fault> {
        let mut rpc = Self { peer: Peer::start(entrant.command.as_deref(), registry)?, entrant };
        rpc.optional_call("initialize", json!({}), timeout)?;
        rpc.optional_call("setOptions", json!(entrant.options), timeout)?;
        Ok(rpc)
    }

    /// Calls a method that an external engine need not implement.
    fn optional_call(&mut self, method: &str, params: Value, timeout: Duration) -> Result<(), Fault> {
        match self.peer.call(method, params, timeout) {
            Err(Fault::Refused(error)) if error.code != INVALID_PARAMS && self.entrant.command.is_some() => Ok(()),
            answer => answer.map(drop),
        }
    }
}

impl Driver for Rpc<'_> {
    fn new_game(&mut self, timeout: Duration) -> Result<(), Fault> {
        self.optional_call("clearTable", json!({}), timeout)
    }

    fn set_position(&mut self, setup: &Value, timeout: Duration) -> Result<(), Fault> {
        self.peer.call("setPosition", setup.clone(), timeout).map(drop)
    }

    fn search(&mut self, turn: &Turn, timeout: Duration) -> Result<Reply, Fault> {
        let mut params = self.entrant.params.clone();
        params.entry("seed").or_insert(json!(turn.seed));
        params.extend(turn.is_simultaneous.then(|| ("player".into(), json!(turn.player))));
        if let Some(Clock { remaining, increment }) = turn.clocks[turn.player.index()] {
            let clock = json!({"remainingMs": remaining.as_millis(), "incrementMs": increment.as_millis()});
            params.insert("clock".into(), clock);
        }
        let answer = self.peer.call("analyse", params.into(), timeout)?;
        Ok(Reply { best_move: answer["bestMove"].clone(), nodes: answer["nodes"].as_u64().unwrap_or(0) })
    }
}
