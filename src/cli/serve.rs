//! Running the daemon.

use crate::Registry;
use crate::engine::{Config, Engine};
use crate::transport::transcript::{self, Recorder};
use crate::transport::{Daemon, stdio, text};
use clap::builder::RangedU64ValueParser;
use std::error::Error;
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const TERMINAL_HINT: &str = r#"kibitzer is waiting for JSON-RPC requests, one a line, such as
  {"jsonrpc":"2.0","id":1,"method":"analyse","params":{"setup":{"game":"strands"}}}
For a board to look at, try `kibitzer analyse strands`, or see `kibitzer --help`. Ctrl-C quits."#;

#[derive(clap::Args, Default)]
pub(super) struct Args {
    /// Give the same bytes for the same input on any machine, for snapshot tests
    #[arg(long)]
    deterministic: bool,
    /// The size of the transposition table at the start, in MiB [default: 128]
    #[arg(long, value_name = "MIB", value_parser = positive())]
    hash_mb: Option<usize>,
    /// The most that a client may set hashMb to [default: 4096 with --listen]
    #[arg(long, value_name = "MIB", value_parser = positive())]
    max_hash_mb: Option<usize>,
    /// Keep results in this SQLite file, across restarts
    #[arg(long, value_name = "FILE")]
    store: Option<PathBuf>,
    /// Write a transcript of both directions to this file
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

fn positive() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..)
}

pub(super) fn run(args: Args, registry: Registry) -> Result<ExitCode, Box<dyn Error>> {
    let config = args.config()?;
    let engine = Engine::new(registry, config).map_err(|error| error as Box<dyn Error>)?;
    let record = |path: &Path| {
        let recorder = create_transcript(path).and_then(|file| Recorder::new(file, &engine.config));
        recorder.map_err(|error| format!("cannot record to {}: {error}", path.display()))
    };
    let daemon = Daemon { recorder: args.record.as_deref().map(record).transpose()?, engine };
    if io::stdin().is_terminal() {
        eprintln!("{TERMINAL_HINT}");
    }
    let served = stdio::serve(&daemon);
    daemon.engine.store.flush();
    served?;
    Ok(ExitCode::SUCCESS)
}

impl Args {
    fn config(&self) -> Result<Config, String> {
        let default = Config::default();
        let max_hash_mb = self.max_hash_mb.unwrap_or(default.max_hash_mb);
        let hash_mb = self.hash_mb.unwrap_or(default.hash_mb.min(max_hash_mb));
        if hash_mb > max_hash_mb {
            return Err(format!("--hash-mb {hash_mb} is more than --max-hash-mb {max_hash_mb}"));
        }
        Ok(Config { hash_mb, max_hash_mb, deterministic: self.deterministic, store: self.store.clone() })
    }
}

/// Replaces an earlier transcript, but no other file.
fn create_transcript(path: &Path) -> io::Result<File> {
    if path.is_file() {
        let mut start = vec![];
        text::decoded(File::open(path)?).take(transcript::TITLE.len() as u64).read_to_end(&mut start)?;
        if !transcript::TITLE.as_bytes().starts_with(&start) {
            return Err(io::Error::other("the file exists and is not a transcript"));
        }
    }
    File::create(path)
}
