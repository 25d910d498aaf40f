//! An engine that speaks our own protocol.

use super::{Clock, Driver, Reply, Turn};
use crate::Registry;
use crate::arena::Entrant;
use crate::arena::openings::Opening;
use crate::process::{Fault, Peer};
use crate::protocol::error::INVALID_PARAMS;
use serde::Deserialize;
use serde_json::{Value, json};
use std::time::Duration;

pub(super) struct Rpc<'a> {
    peer: Peer,
    entrant: &'a Entrant,
    /// How many moves of the game in progress it has been told. None until it has the start.
    told: Option<usize>,
}

impl<'a> Rpc<'a> {
    pub fn start(entrant: &'a Entrant, registry: &Registry, timeout: Duration) -> Result<Self, Fault> {
        let mut rpc = Self { peer: Peer::start(entrant.command.as_deref(), registry)?, entrant, told: None };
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
        self.told = None;
        match self.optional_call("clearTable", json!({"keepLearned": true}), timeout) {
            // Another program need not know that param.
            Err(Fault::Refused(_)) => self.optional_call("clearTable", json!({}), timeout),
            cleared => cleared,
        }
    }

    /// Our own engine is told only the new moves. Another program need not know `play`.
    fn set_position(&mut self, game: &Opening, timeout: Duration) -> Result<(), Fault> {
        let moves = game.moves();
        let Some(told) = self.told.replace(moves.len()).filter(|_| self.entrant.command.is_none()) else {
            return self.peer.call("setPosition", game.setup.clone(), timeout).map(drop);
        };
        moves[told..].iter().try_for_each(|text| self.peer.call("play", json!({"move": text}), timeout).map(drop))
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
        let expected = Vec::deserialize(&answer["score"]["expected"]).ok().filter(|_| answer["skill"].is_null());
        Ok(Reply { best_move: answer["bestMove"].clone(), nodes: answer["nodes"].as_u64().unwrap_or(0), expected })
    }

    fn ponder(&mut self) {
        let algorithm = self.entrant.params.get("algorithm");
        self.peer.send("analyse", json!({"infinite": true, "info": false, "algorithm": algorithm}));
    }

    fn rest(&mut self) {
        self.peer.send("stop", json!({}));
    }
}
