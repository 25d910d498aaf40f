//! One client's position, options and searches.

use super::history::History;
use super::searches::Searches;
use super::{Engine, Failure};
use crate::search::{FULL_SKILL, Pace};
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Serialize;
use std::sync::Arc;
use std::time::Duration;

/// The options in force.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Options {
    /// The most threads that one search of this session uses.
    pub threads: usize,
    /// The size of the daemon's transposition table in MiB. Search trees together get as much again.
    pub hash_mb: usize,
    /// What a move costs outside the search, taken off a `clock`.
    pub move_overhead_ms: u64,
    /// About how often `info` is sent.
    pub info_interval_ms: u64,
    /// The default for `algorithm`.
    pub algorithm: String,
    /// The default for `multiPv`.
    pub multi_pv: usize,
    /// The default for `skill`.
    pub skill: u8,
    /// The default for `seed`.
    pub seed: u64,
}

pub(crate) struct Session {
    pub engine: Arc<Engine>,
    /// None until a position is set.
    pub history: Mutex<Option<History>>,
    pub searches: Searches,
    options: Mutex<Options>,
}

impl Session {
    /// `wait_for_client` blocks while too many answers lie unread.
    pub fn new(engine: Arc<Engine>, wait_for_client: impl Fn() + Send + Sync + 'static) -> Self {
        let options = Options {
            threads: engine.resources.cores(),
            hash_mb: engine.config.hash_mb,
            move_overhead_ms: 10,
            info_interval_ms: 100,
            algorithm: "auto".into(),
            multi_pv: 1,
            skill: FULL_SKILL,
            seed: 0,
        };
        let searches = Searches::new(engine.clone(), Box::new(wait_for_client));
        Self { engine, history: Mutex::default(), searches, options: Mutex::new(options) }
    }

    pub fn options(&self) -> Options {
        let options = self.options.lock().clone();
        let threads = if self.engine.config.deterministic { 1 } else { options.threads };
        Options { threads, hash_mb: self.engine.resources.hash_mb(), ..options }
    }

    /// The table belongs to all sessions, so it is resized only if `hash_mb` is given. On failure nothing changes.
    pub fn set_options(&self, options: Options, hash_mb: Option<usize>) -> Result<(), Failure> {
        hash_mb.map(|hash_mb| self.engine.resize(hash_mb)).transpose()?;
        *self.options.lock() = options;
        Ok(())
    }

    pub fn pace(&self) -> Pace {
        match self.engine.config.deterministic {
            true => Pace::Deterministic,
            false => Pace::Real { info_interval: Duration::from_millis(self.options.lock().info_interval_ms) },
        }
    }
}
