//! What all the engines of one daemon share.

use super::memory::Allowance;
use super::results::Results;
use super::{Config, Error, Registry};
use crate::input::InputError;
use crate::search::Resources;
use parking_lot::Mutex;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The games, the cores, and all that is remembered: the transposition table, search state and results.
pub(crate) struct Shared {
    pub registry: Arc<Registry>,
    pub config: Config,
    pub resources: Resources,
    pub results: Results,
    /// Locked while the table is resized, so that the trees' budget is that of the table in use.
    allowance: Mutex<Allowance>,
    sessions: AtomicU64,
    registrations: AtomicU64,
}

impl Shared {
    /// Where memory is short, a table of up to the default size is made smaller. A larger one may be refused.
    pub fn new(registry: Registry, mut config: Config) -> Result<Arc<Self>, Error> {
        let allowance = Allowance::of_this_process(config.cores);
        if (allowance.balanced_hash_mb() + 1..=Config::default().hash_mb).contains(&config.hash_mb) {
            config.hash_mb = allowance.balanced_hash_mb();
            tracing::warn!(config.hash_mb, limit = allowance.source, "the table is made smaller to fit");
        }
        check_fits(config.hash_mb, &allowance).map_err(Error::Start)?;
        let resources =
            Resources::new(config.hash_mb, allowance.cores).map_err(|error| Error::Start(error.to_string()))?;
        resources.set_tree_mb(allowance.tree_mb(config.hash_mb));
        let results = Results::open(config.store.as_deref())?;
        Ok(Arc::new(Self {
            registry: registry.into(),
            config,
            resources,
            results,
            allowance: allowance.into(),
            sessions: AtomicU64::new(0),
            registrations: AtomicU64::new(0),
        }))
    }

    /// A number for a new session, from 1.
    pub(super) fn next_session(&self) -> u64 {
        self.sessions.fetch_add(1, Relaxed) + 1
    }

    /// A number for a game that a client registers.
    pub(super) fn next_registration(&self) -> u64 {
        self.registrations.fetch_add(1, Relaxed)
    }

    /// Resizes the transposition table. On failure nothing changes.
    pub fn resize(&self, hash_mb: usize) -> Result<(), Error> {
        let most = self.config.max_hash_mb;
        if hash_mb > most {
            return Err(Error::past_limit("maxHashMb", most, format!("hashMb may be at most {most} on this daemon")));
        }
        let refuse = |cause: String| InputError::param("hashMb", format!("{cause}; the old table stays. Ask for less"));
        let allowance = self.allowance.lock();
        check_fits(hash_mb, &allowance).map_err(refuse)?;
        self.resources.resize(hash_mb).map_err(|error| refuse(error.to_string()))?;
        self.resources.set_tree_mb(allowance.tree_mb(hash_mb));
        Ok(())
    }
}

fn check_fits(hash_mb: usize, allowance: &Allowance) -> Result<(), String> {
    let (most, source) = (allowance.max_hash_mb(), allowance.source);
    if hash_mb > most {
        return Err(format!("cannot allocate a table of {hash_mb} MiB: {source} leaves room for {most} MiB at most"));
    }
    Ok(())
}
