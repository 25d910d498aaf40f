//! What the suites have in common: the boards, and timing one search.

use crate::Registry;
use crate::cli::game_args::GameArgs;
use crate::cli::openings::{Opening, Openings, nth_seed};
use crate::cli::peer::{Fault, Peer, Process};
use crate::input::InputError;
use serde_json::{Value, json};
use std::error::Error;
use std::process::Command;
use std::time::{Duration, Instant};

/// How long an engine may take over any call, beyond the call's time limit.
pub(super) const PATIENCE: Duration = Duration::from_secs(120);

/// A kind of position, and its name in reports.
#[derive(Clone)]
pub(super) struct Boards {
    pub name: String,
    openings: Openings,
}

impl Boards {
    pub fn fill(preset: &str, width: u32, height: u32) -> Self {
        let game = GameArgs { preset: Some(preset.into()), size: Some((width, height)), ..GameArgs::named("fill") };
        Self { name: format!("fill {preset} {width}x{height}"), openings: Openings { game, ..Openings::default() } }
    }

    /// A game's default rules, a few random moves in.
    pub fn of(game: &str, random_moves: u32) -> Self {
        Self { name: game.into(), openings: Openings { game: GameArgs::named(game), symmetric: false, random_moves } }
    }

    pub fn nth(&self, seed: u64, index: u64, registry: &Registry) -> Result<Opening, InputError> {
        self.openings.generate(nth_seed(seed, index), registry)
    }
}

/// This program as a daemon in a process of its own.
pub(super) fn own_command() -> std::io::Result<Command> {
    std::env::current_exe().map(Command::new)
}

pub(super) fn own_daemon(threads: u32) -> Result<Peer, Box<dyn Error>> {
    Ok(with_threads(Process::spawn(&mut own_command()?)?.into(), threads)?)
}

pub(super) fn with_threads(mut peer: Peer, threads: u32) -> Result<Peer, Fault> {
    peer.call("setOptions", json!({"threads": threads}), PATIENCE)?;
    Ok(peer)
}

/// One search, timed from request to answer.
pub(super) struct Timed {
    pub seconds: f64,
    pub answer: Value,
}

impl Timed {
    /// Clears the table, loads the position and times the search. In between, a search of one node lets an engine
    /// do whatever setting up it leaves until then.
    pub fn search(peer: &mut Peer, setup: &Value, params: Value) -> Result<Self, Fault> {
        peer.call("clearTable", json!({}), PATIENCE)?;
        peer.call("setPosition", setup.clone(), PATIENCE)?;
        peer.call(
            "analyse",
            json!({"depth": 1, "nodes": 1, "timeMs": 100, "algorithm": params["algorithm"]}),
            PATIENCE,
        )?;
        let patience = PATIENCE + Duration::from_millis(params["timeMs"].as_u64().unwrap_or(0));
        let started = Instant::now();
        let answer = peer.call("analyse", params, patience)?;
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
