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
mod results;
mod scale;
mod state;

pub(crate) use analysis::{analyse, perft};
pub(crate) use calls::HostedGame;
pub(crate) use description::HostDescription;
pub(crate) use host::{Call, CallError, DEFAULT_TIMEOUT, Failure, Host, POLL_INTERVAL, Response};
pub(crate) use lines::Line;
pub(crate) use node::{Node, Shown, Turn};

use crate::games::{hash_text as hash, mix};
use results::Results;

const MAX_PLAYERS: usize = 8;
