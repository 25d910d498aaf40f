//! What the suites have in common: the positions, and timing one search.

use crate::Registry;
use crate::arena::openings::{Opening, Openings, nth_seed};
use crate::games::entry::Boards;
use crate::process::{Fault, Peer};
use serde_json::{Value, json};
use std::time::{Duration, Instant};

/// How long an engine may take over any call, beyond the call's time limit.
pub(super) const CALL_TIMEOUT: Duration = Duration::from_secs(120);

/// The openings of one game's [`Boards`], and their name in reports.
#[derive(Clone)]
pub(super) struct Positions {
    pub name: String,
    openings: Openings,
}

impl Positions {
    pub fn new(game: &str, boards: Boards) -> Self {
        let preset = boards.preset.map_or(String::new(), |preset| format!(" {preset}"));
        let size = boards.size.map_or(String::new(), |(width, height)| format!(" {width}x{height}"));
        Self { name: format!("{game}{preset}{size}"), openings: Openings::new(game, boards) }
    }

    pub fn nth(&self, seed: u64, index: u64, registry: &Registry) -> Result<Opening, crate::Error> {
        self.openings.generate(nth_seed(seed, index), registry)
    }
}

pub(super) fn with_threads(mut peer: Peer, threads: u32) -> Result<Peer, Fault> {
    peer.call("setOptions", json!({"threads": threads}), CALL_TIMEOUT)?;
    Ok(peer)
}

/// One search, timed from request to answer.
pub(super) struct Timed {
    pub seconds: f64,
    pub answer: Value,
}

impl Timed {
    /// Clears the table, loads the position and times the search. In between, a search of one node lets an engine
    /// finish any lazy initialisation.
    pub fn search(peer: &mut Peer, setup: &Value, params: Value) -> Result<Self, Fault> {
        peer.call("clearTable", json!({}), CALL_TIMEOUT)?;
        peer.call("setPosition", setup.clone(), CALL_TIMEOUT)?;
        peer.call(
            "analyse",
            json!({"depth": 1, "nodes": 1, "timeMs": 100, "algorithm": params["algorithm"]}),
            CALL_TIMEOUT,
        )?;
        let timeout = CALL_TIMEOUT + Duration::from_millis(params["timeMs"].as_u64().unwrap_or(0));
        let started = Instant::now();
        let answer = peer.call("analyse", params, timeout)?;
        Ok(Self { seconds: started.elapsed().as_secs_f64(), answer })
    }

    pub fn nodes(&self) -> u64 {
        self.answer["nodes"].as_u64().unwrap_or(0)
    }

    pub fn rate(&self) -> f64 {
        self.nodes().max(1) as f64 / self.seconds
    }

    pub fn outcome(&self) -> Option<&str> {
        self.answer["score"]["outcome"].as_str()
    }

    pub fn is_exact(&self) -> bool {
        self.answer["score"]["exact"] == true
    }
}
