//! Games whose rules another program supplies, as `docs/hosted-games.md` defines: the calls to that host, and what
//! lets the searches run on its answers.

mod analysis;
mod apprentice;
mod calls;
mod choice;
mod concealed;
mod deals;
mod description;
mod ending;
mod evaluator;
mod experience;
mod fetching;
mod game;
mod hands;
mod host;
mod leaf_values;
mod lines;
mod look_ahead;
mod mobility;
mod move_values;
mod node;
mod pace;
mod playouts;
mod rave_gauge;
mod reach;
mod report;
mod results;
mod scale;
mod spread;
mod state;
mod terms;

pub(crate) use analysis::{Subject, analyse, perft};
pub(crate) use calls::HostedGame;
pub(crate) use description::HostDescription;
pub(crate) use hands::Seen;
pub(crate) use host::{Call, CallError, DEFAULT_TIMEOUT, Failure, Host, POLL_INTERVAL, Response};
pub(crate) use lines::Line;
pub(crate) use look_ahead::{Question, WIN};
pub(crate) use node::{Node, Shown, Turn};
pub(crate) use playouts::Order;

use crate::games::{hash_text as hash, mix};
use crate::model::MAX_PLAYERS;
use results::Results;
