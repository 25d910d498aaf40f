//! Carrying messages to and from sessions. Every transport feeds the same ordered pump.

mod client_host;
pub(crate) mod framing;
#[cfg(any(test, fuzzing))]
pub(crate) mod fuzzing;
mod inbox;
pub(crate) mod local;
pub(crate) mod logging;
#[cfg(feature = "network")]
pub(crate) mod network;
mod os;
mod outbox;
pub(crate) mod playback;
pub(crate) mod pump;
mod raw_json;
pub(crate) mod replay;
mod replies;
pub(crate) mod secret;
pub(crate) mod spool;
pub(crate) mod stdio;
pub(crate) mod text;
pub(crate) mod transcript;

use crate::engine::Shared;
use std::sync::Arc;

/// What a transport serves.
#[derive(Clone)]
pub(crate) struct Daemon {
    pub shared: Arc<Shared>,
    pub recorder: Option<Arc<transcript::Recorder>>,
    /// What answers in place of the engine.
    pub playback: Option<Arc<playback::Playback>>,
}

impl Daemon {
    pub fn new(shared: Arc<Shared>) -> Self {
        Self { shared, recorder: None, playback: None }
    }
}
