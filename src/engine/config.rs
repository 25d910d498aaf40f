//! How an engine is started.

#[cfg(feature = "sqlite")]
use std::path::PathBuf;

/// The resources of an [`Engine`](crate::Engine).
#[derive(Clone, Debug)]
#[must_use]
pub struct Config {
    pub(crate) hash_mb: usize,
    /// The most that a client may raise `hash_mb` to.
    pub(crate) max_hash_mb: usize,
    pub(crate) cores: usize,
    /// Finish each request before the next, and report nothing that depends on the machine.
    pub(crate) deterministic: bool,
    pub(crate) store: Option<std::path::PathBuf>,
}

impl Default for Config {
    fn default() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self { hash_mb: 128, max_hash_mb: 1 << 20, cores, deterministic: false, store: None }
    }
}

impl Config {
    /// The size of the transposition table in MiB, in place of 128. Search trees together get as much again.
    ///
    /// Where the machine, its container or the address space has too little memory for that, the trees get less, and
    /// so does a table of up to 128 MiB. A larger table that does not fit is an error.
    pub fn hash_mb(self, hash_mb: usize) -> Self {
        Self { hash_mb: hash_mb.max(1), ..self }
    }

    /// How many threads may search at once, in place of the machine's number of cores.
    pub fn cores(self, cores: usize) -> Self {
        Self { cores: cores.clamp(1, crate::search::MAX_THREADS), ..self }
    }

    /// Keeps results across restarts in this SQLite file, which is created if it is missing.
    #[cfg(feature = "sqlite")]
    pub fn store(self, path: impl Into<PathBuf>) -> Self {
        Self { store: Some(path.into()), ..self }
    }
}
