//! Games whose rules another program supplies, as `docs/hosted-games.md` defines: the calls to that host, and what
//! lets the searches run on its answers.

mod analysis;
mod calls;
mod description;
mod evaluator;
mod game;
mod host;
mod lines;
mod node;
mod pace;
mod playouts;
mod rave_gauge;

pub(crate) use analysis::{analyse, perft};
pub(crate) use calls::HostedGame;
pub(crate) use description::HostDescription;
pub(crate) use host::{Call, CallError, DEFAULT_TIMEOUT, Failure, Host, POLL_INTERVAL, Response};
pub(crate) use lines::Line;
pub(crate) use node::{Node, Shown, Turn};

use crate::games::Rng;

const MAX_PLAYERS: usize = 8;

/// A hash that is the same on every platform, and well mixed.
fn hash(seed: u64, text: &str) -> u64 {
    let word = |chunk: &[u8]| chunk.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
    text.as_bytes().chunks(8).fold(mix(seed, text.len() as u64), |hash, chunk| mix(hash, word(chunk)))
}

fn mix(hash: u64, word: u64) -> u64 {
    Rng::new(hash ^ word).bits()
}
