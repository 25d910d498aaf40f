//! The options that limit and size a search.

use super::interrupt::on_ctrl_c;
use crate::Registry;
use crate::engine::Config;
use crate::transport::local::Client;
use serde_json::{Value, json};
use std::error::Error;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
pub(super) struct SearchArgs {
    /// Stop after this many milliseconds
    #[arg(short, long, value_name = "MS", alias = "time-ms")]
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
    /// The size of the transposition table [default: 128]
    #[arg(long, value_name = "MB", alias = "hash-mb")]
    hash: Option<u64>,
}

impl SearchArgs {
    /// The params of `analyse`. With no limit given, the search gets `default_ms`.
    pub fn params(&self, default_ms: Option<u64>) -> Value {
        let time = self.time.or(default_ms.filter(|_| self.depth.is_none() && self.nodes.is_none()));
        json!({"timeMs": time, "depth": self.depth, "nodes": self.nodes, "algorithm": self.algorithm})
    }

    /// An engine in this process, whose searches Ctrl-C stops.
    pub fn start(&self, registry: &Registry, store: Option<PathBuf>) -> Result<Client, Box<dyn Error>> {
        let mut client =
            Client::new(registry, Config { store, ..Config::default() }).map_err(|error| error as Box<dyn Error>)?;
        client.call("setOptions", json!({"threads": self.threads, "hashMb": self.hash}))?;
        let stopper = client.stopper();
        on_ctrl_c(move || stopper.stop())?;
        Ok(client)
    }
}
