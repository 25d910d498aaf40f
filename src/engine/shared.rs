//! What all sessions of a daemon share.

use super::Failure;
use super::registry::Registry;
use super::store::Store;
use crate::search::Resources;
use std::error::Error;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// How a daemon was started.
#[derive(Clone, Debug)]
pub(crate) struct Config {
    pub hash_mb: usize,
    /// The most that a client may raise `hash_mb` to.
    pub max_hash_mb: usize,
    /// Finish each request before the next, and report nothing that depends on the machine.
    pub deterministic: bool,
    /// The file that keeps results across restarts.
    pub store: Option<PathBuf>,
}

impl Default for Config {
    fn default() -> Self {
        Self { hash_mb: 128, max_hash_mb: 1 << 20, deterministic: false, store: None }
    }
}

/// The games, the table, the cores and the kept results.
pub(crate) struct Engine {
    pub registry: Registry,
    pub config: Config,
    pub resources: Resources,
    pub store: Store,
    sessions: AtomicU64,
}

impl Engine {
    pub fn new(registry: Registry, config: Config) -> Result<Arc<Self>, Box<dyn Error + Send + Sync>> {
        let resources = Resources::new(config.hash_mb)?;
        let store = config.store.as_deref().map_or_else(|| Ok(Store::in_memory()), Store::open)?;
        Ok(Arc::new(Self { registry, config, resources, store, sessions: AtomicU64::new(0) }))
    }

    /// A number for a new session, from 1.
    pub(super) fn next_session(&self) -> u64 {
        self.sessions.fetch_add(1, Relaxed) + 1
    }

    pub(super) fn resize(&self, hash_mb: usize) -> Result<(), Failure> {
        let most = self.config.max_hash_mb;
        if hash_mb > most {
            return Err(Failure::past_limit("maxHashMb", most, format!("hashMb may be at most {most} on this daemon")));
        }
        self.resources.resize(hash_mb).map_err(|error| {
            crate::InputError::param("hashMb", format!("{error}; the old table stays. Ask for less")).into()
        })
    }
}
