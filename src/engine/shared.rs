//! What all the engines of one daemon share.

use super::results::Results;
use super::{Config, Error, Registry};
use crate::input::InputError;
use crate::search::Resources;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The games, the cores, and all that is remembered: the transposition table, search state and results.
pub(crate) struct Shared {
    pub registry: Registry,
    pub config: Config,
    pub resources: Resources,
    pub results: Results,
    sessions: AtomicU64,
}

impl Shared {
    pub fn new(registry: Registry, config: Config) -> Result<Arc<Self>, Error> {
        let resources =
            Resources::new(config.hash_mb, config.cores).map_err(|error| Error::Start(error.to_string()))?;
        let results = Results::open(config.store.as_deref())?;
        Ok(Arc::new(Self { registry, config, resources, results, sessions: AtomicU64::new(0) }))
    }

    /// A number for a new session, from 1.
    pub(super) fn next_session(&self) -> u64 {
        self.sessions.fetch_add(1, Relaxed) + 1
    }

    /// Resizes the transposition table. On failure nothing changes.
    pub fn resize(&self, hash_mb: usize) -> Result<(), Error> {
        let most = self.config.max_hash_mb;
        if hash_mb > most {
            return Err(Error::past_limit("maxHashMb", most, format!("hashMb may be at most {most} on this daemon")));
        }
        let refuse = |error| InputError::param("hashMb", format!("{error}; the old table stays. Ask for less"));
        Ok(self.resources.resize(hash_mb).map_err(refuse)?)
    }
}
