//! The options that limit and size a search.

use crate::Registry;
use crate::engine::{Config, Engine};
use crate::protocol::{Options, params};
use crate::terminal::interrupt::on_ctrl_c;
use serde_json::{Value, json};
use std::error::Error;
use std::path::PathBuf;
use std::sync::Arc;

/// The table of each search in a batch, unless `--hash-mb` is given.
const SIDE_BY_SIDE_HASH_MB: usize = 32;

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
pub(super) struct SearchArgs {
    /// Stop after this many milliseconds
    #[arg(short, long, value_name = "MS")]
    time: Option<u64>,
    /// Stop at this depth, in whole moves
    #[arg(short, long)]
    depth: Option<u32>,
    /// Stop after this many positions or playouts
    #[arg(long)]
    nodes: Option<u64>,
    /// auto, minimax, mcts, or another that the game has [default: auto]
    #[arg(short, long)]
    algorithm: Option<String>,
    /// Threads to search on [default: all cores]
    #[arg(long)]
    threads: Option<u32>,
    /// The size of the transposition table, in MiB [default: 128]
    #[arg(long = "hash-mb", value_name = "MIB")]
    hash: Option<u64>,
}

impl SearchArgs {
    /// The params of `analyse`. With no limit given, the search gets `default_ms`.
    pub fn params(&self, default_ms: Option<u64>) -> Value {
        let time = self.time.or(default_ms.filter(|_| self.depth.is_none() && self.nodes.is_none()));
        json!({"timeMs": time, "depth": self.depth, "nodes": self.nodes, "algorithm": self.algorithm})
    }

    /// An engine whose searches Ctrl-C stops, and its options.
    pub fn start(&self, registry: &Registry, store: Option<PathBuf>) -> Result<(Arc<Engine>, Options), Box<dyn Error>> {
        let engine = Arc::new(Engine::new(registry.clone(), Config { store, ..Config::default() })?);
        let changes = params::read(&json!({"threads": self.threads, "hashMb": self.hash}))?;
        let options = Options::initial(&engine).changed(changes, &engine)?;
        let running = Arc::downgrade(&engine);
        on_ctrl_c(move || running.upgrade().iter().for_each(|engine| engine.stop()))?;
        Ok((engine, options))
    }

    /// An engine of one core for each of `--threads`, and their options.
    pub fn start_many(
        &self,
        registry: &Registry,
        store: Option<PathBuf>,
    ) -> Result<(Vec<Arc<Engine>>, Options), crate::Error> {
        let config = Config { store, ..Config::default() };
        let count = self.threads.map_or(config.cores, |threads| config.cores.min(threads as usize)).max(1);
        let start =
            |_| Engine::new(registry.clone(), config.clone().cores(1).hash_mb(SIDE_BY_SIDE_HASH_MB)).map(Arc::new);
        let engines = (0..count).map(start).collect::<Result<Vec<_>, _>>()?;
        let mut options = Options::initial(&engines[0]);
        for engine in &engines {
            options = options.changed(params::read(&json!({"threads": self.threads, "hashMb": self.hash}))?, engine)?;
        }
        Ok((engines, options))
    }
}
