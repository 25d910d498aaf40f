//! Learning a hosted game on every core: self-play, and the games that show which model to keep and how to search with it.
//!
//! There are no rounds. Each thread takes whichever job is due, so none waits for another.

mod calibration;
mod contest;
mod gate;
mod judging;
mod session;
mod tally;

pub(crate) use session::learn;

use crate::hosted::HostedGame;
use crate::model::{Learned, Usage};
use crate::search::Request;
use serde_json::Value;
use std::sync::Arc;
use std::time::Duration;

/// What to learn, and for how long.
pub(crate) struct Course {
    pub game: Arc<HostedGame>,
    /// The Setup's `rules` and `position`, each null if absent.
    pub setup: [Value; 2],
    /// Its time or its nodes, its threads and its seed. A node is a move that the host makes.
    pub request: Request,
    /// The time for a move at which the ways to search are compared. Without it, that is as much as the course can afford.
    pub move_time: Option<Duration>,
    /// The model to go on from, and the one that a new model must beat.
    pub start: Option<Arc<Learned>>,
    pub incumbent: Option<Arc<Learned>>,
}

/// How far learning has come.
#[derive(Clone, Debug)]
pub(crate) struct Progress {
    /// From 0 to 1.
    pub done: f64,
    pub moves: u64,
    /// How the best model is to be used.
    pub usage: Usage,
    pub standing: Option<Standing>,
    /// The file of the best model, if that has changed since the last report. In the last report, if it ever has.
    pub file: Option<Arc<[u8]>>,
}

/// How the most promising way to use the model has done against the engine without it, since the last model but one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Standing {
    pub usage: Usage,
    pub games: u32,
    /// The mean result of a seat that had the model, and of one that had not.
    pub results: (f64, f64),
    pub move_time: Option<Duration>,
}
