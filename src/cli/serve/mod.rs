//! Running the daemon.

#[cfg(feature = "network")]
mod listen;
mod playback;

use super::files;
use crate::Registry;
use crate::engine::{Config, Shared};
use crate::transport::spool::Spool;
use crate::transport::transcript::{self, Recorder};
use crate::transport::{Daemon, logging, stdio};
use clap::builder::RangedU64ValueParser;
#[cfg(feature = "network")]
pub(super) use listen::PlayArgs;
use std::error::Error;
use std::fs::File;
use std::io::{self, IsTerminal, Write};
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
    /// Write a transcript of both directions to this file, or with - to stderr, as a log. An earlier one becomes FILE.1, FILE.2 and so on
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    playback: playback::PlaybackArgs,
    #[cfg(feature = "network")]
    #[command(flatten)]
    network: listen::NetworkArgs,
}

fn positive() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=1 << 20)
}

pub(super) fn run(args: Args, registry: Registry) -> Result<ExitCode, Box<dyn Error>> {
    #[cfg(feature = "network")]
    if let Some(address) = &args.network.listen {
        let config = args.config(Some(listen::MAX_HASH_MB.max(args.hash_mb.unwrap_or(0))))?;
        let listener = args.network.bind(address)?;
        return args.with_daemon(registry, config, |daemon| args.network.serve(daemon, listener));
    }
    args.with_daemon(registry, args.config(None)?, |daemon| {
        if io::stdin().is_terminal() {
            eprintln!("{TERMINAL_HINT}");
        }
        stdio::serve(daemon)
    })
}

impl Args {
    /// Starts the engine and the recording, serves, closes the store, and gives a playback's verdict.
    fn with_daemon(
        &self,
        registry: Registry,
        config: Config,
        serve: impl FnOnce(&Daemon) -> io::Result<()>,
    ) -> Result<ExitCode, Box<dyn Error>> {
        let playback = match self.playback.load(self.record.as_deref(), self.listens()) {
            Ok(playback) => playback,
            Err(cause) => return playback::report(&cause, playback::UNPLAYABLE),
        };
        let shared = Shared::new(registry, config)?;
        // A snapshot of one deterministic session must be whole, and there is no other client to delay.
        let is_lossless = self.deterministic && !self.listens();
        let record = |path: &Path| {
            let file = create_transcript(path, self.store.as_deref(), is_lossless);
            let recorder = file.and_then(|file| Recorder::new(file, &shared.config));
            recorder.map_err(|error| format!("cannot record to {}: {error}", path.display()))
        };
        let daemon = Daemon { recorder: self.record.as_deref().map(record).transpose()?, shared, playback };
        let served = serve(&daemon);
        daemon.shared.results.close();
        let recorded = daemon.recorder.iter().try_for_each(|recorder| recorder.flush());
        served?;
        match daemon.playback.and_then(|playback| playback.failure()) {
            Some(failure) => playback::report(&failure, playback::DIFFERS),
            None => recorded
                .map(|()| ExitCode::SUCCESS)
                .map_err(|cause| format!("the recording is not whole: {cause}").into()),
        }
    }

    fn listens(&self) -> bool {
        #[cfg(feature = "network")]
        return self.network.listen.is_some();
        #[cfg(not(feature = "network"))]
        false
    }

    /// `default_max_hash_mb` is the transport's cap on the table, if it has one.
    fn config(&self, default_max_hash_mb: Option<usize>) -> Result<Config, String> {
        let default = Config::default();
        let max_hash_mb = self.max_hash_mb.or(default_max_hash_mb).unwrap_or(default.max_hash_mb);
        let hash_mb = self.hash_mb.unwrap_or(default.hash_mb.min(max_hash_mb));
        if hash_mb > max_hash_mb {
            return Err(format!("--hash-mb {hash_mb} is more than --max-hash-mb {max_hash_mb}"));
        }
        Ok(Config {
            hash_mb,
            max_hash_mb,
            deterministic: self.deterministic,
            store: self.store.clone(),
            ..Config::default()
        })
    }
}

/// Stderr and pipes get a [`Spool`], since they may go unread.
fn create_transcript(path: &Path, store: Option<&Path>, is_lossless: bool) -> io::Result<Box<dyn Write + Send>> {
    if path == Path::new("-") {
        return Ok(Box::new(logging::stderr()?.lossless(is_lossless)));
    }
    if store.is_some_and(|store| files::belongs_to_store(path, store)) {
        return Err(io::Error::other("it is the store's file"));
    }
    let file = files::create_keeping(path, |head| {
        let is_transcript = head.starts_with(transcript::TITLE) || transcript::TITLE.starts_with(head);
        if is_transcript { Ok(()) } else { Err("the file exists and is not a transcript") }
    })?;
    Ok(if is_pipe(&file) { Box::new(Spool::new(file).lossless(is_lossless)) } else { Box::new(file) })
}

/// Whether writing to it depends on a reader.
fn is_pipe(file: &File) -> bool {
    #[cfg(unix)]
    if file.metadata().is_ok_and(|found| std::os::unix::fs::FileTypeExt::is_fifo(&found.file_type())) {
        return true;
    }
    file.is_terminal()
}
