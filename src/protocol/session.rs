//! One client's engine, position and options.

use super::RpcError;
use super::params::SetOptionsParams;
use crate::engine::{Engine, Error, Position, Shared};
use crate::input::{InputError, one_of, within};
use crate::search::{FULL_SKILL, MAX_MULTI_PV, MAX_THREADS, MOVE_OVERHEAD, Request};
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Serialize;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// The options in force.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Options {
    /// The most threads that one search of this session uses.
    pub threads: usize,
    /// The size of the daemon's transposition table in MiB. Search trees together get as much again, if memory allows.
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
    /// The default for `info`.
    pub info: bool,
}

impl Options {
    /// The options that a session starts with.
    pub fn initial(engine: &Engine) -> Self {
        let (Request { algorithm, multi_pv, skill, seed, sends_info, info_interval, .. }, shared) =
            (Request::default(), engine.shared());
        Self {
            threads: shared.resources.cores(),
            hash_mb: shared.resources.hash_mb(),
            move_overhead_ms: MOVE_OVERHEAD.as_millis() as u64,
            info_interval_ms: info_interval.as_millis() as u64,
            algorithm,
            multi_pv,
            skill,
            seed,
            info: sends_info,
        }
    }

    /// These options with the changes made. A new `hashMb` resizes the table, which all sessions share. On error
    /// nothing changes.
    pub fn changed(self, params: SetOptionsParams, engine: &Engine) -> Result<Self, Error> {
        let shared = engine.shared();
        if let Some(algorithm) = &params.algorithm {
            let mut known: Vec<_> = shared.registry.games().iter().flat_map(|game| game.algorithms).copied().collect();
            known.sort_unstable();
            known.dedup();
            one_of("algorithm", algorithm, &known)?;
        }
        let options = Self {
            threads: ranged(params.threads, 1..=MAX_THREADS, "threads")?.unwrap_or(self.threads),
            hash_mb: params.hash_mb.unwrap_or(self.hash_mb),
            move_overhead_ms: params.move_overhead_ms.unwrap_or(self.move_overhead_ms),
            info_interval_ms: params.info_interval_ms.unwrap_or(self.info_interval_ms),
            algorithm: params.algorithm.unwrap_or(self.algorithm),
            multi_pv: ranged(params.multi_pv, 1..=MAX_MULTI_PV, "multiPv")?.unwrap_or(self.multi_pv),
            skill: ranged(params.skill, 0..=FULL_SKILL, "skill")?.unwrap_or(self.skill),
            seed: params.seed.unwrap_or(self.seed),
            info: params.info.unwrap_or(self.info),
        };
        if params.hash_mb == Some(0) {
            ranged(params.hash_mb, 1..=shared.config.max_hash_mb, "hashMb")?;
        }
        params.hash_mb.map(|hash_mb| shared.resize(hash_mb)).transpose()?;
        Ok(options)
    }
}

pub(crate) struct Session {
    pub engine: Engine,
    /// None until a position is set.
    pub(super) position: Mutex<Option<Position>>,
    options: Mutex<Options>,
}

impl Session {
    /// `wait_for_client` blocks while too many answers lie unread.
    pub fn new(shared: Arc<Shared>, wait_for_client: impl Fn() + Send + Sync + 'static) -> Self {
        let engine = Engine::for_client(shared, wait_for_client);
        Self { options: Mutex::new(Options::initial(&engine)), engine, position: Mutex::default() }
    }

    pub(super) fn options(&self) -> Options {
        let (options, shared) = (self.options.lock().clone(), self.engine.shared());
        let threads = if shared.config.deterministic { 1 } else { options.threads };
        Options { threads, hash_mb: shared.resources.hash_mb(), ..options }
    }

    pub(super) fn set_options(&self, params: SetOptionsParams) -> Result<(), RpcError> {
        let options = self.options().changed(params, &self.engine)?;
        *self.options.lock() = options;
        Ok(())
    }
}

pub(super) fn ranged<T: PartialOrd + Display>(
    value: Option<T>,
    range: RangeInclusive<T>,
    field: &str,
) -> Result<Option<T>, InputError> {
    value.map(|value| within(value, range, field, InputError::param)).transpose()
}
