//! Running the daemon.

use crate::Registry;
use crate::engine::{Config, Engine};
use crate::transport::network::{self, Access};
use crate::transport::transcript::{self, Recorder};
use crate::transport::{Daemon, stdio, text};
use clap::builder::RangedU64ValueParser;
use std::error::Error;
use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::net::{SocketAddr, TcpListener, ToSocketAddrs};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const MAX_CONNECTIONS: usize = 4096;
/// So that no client can take all of a shared machine's memory.
const NETWORK_MAX_HASH_MB: usize = 4096;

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
    /// Write a transcript of both directions to this file, or with - to stderr, as a log
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Serve WebSocket, HTTP and the web board at HOST:PORT, instead of stdio. Port 0 picks a free one
    #[arg(long, value_name = "ADDR", help_heading = "Network")]
    listen: Option<String>,
    /// The secret that clients must send. Listening beyond loopback needs one
    #[arg(long, env = "KIBITZER_TOKEN", hide_env_values = true, help_heading = "Network")]
    token: Option<String>,
    /// Also serve web pages from this origin, such as https://example.org, or null for local files. May be repeated
    #[arg(long, value_name = "ORIGIN", value_parser = origin, requires = "listen", help_heading = "Network")]
    allow_origin: Vec<String>,
    /// The most WebSocket sessions and HTTP calls at one time [default: 4096]
    #[arg(long, value_name = "COUNT", value_parser = positive(), requires = "listen", help_heading = "Network")]
    max_connections: Option<usize>,
}

fn origin(text: &str) -> Result<String, &'static str> {
    let text = text.trim_end_matches('/');
    let is_origin = text == "null" || text.split_once("://").is_some_and(|(_, site)| !site.contains(['/', '*']));
    is_origin.then(|| text.into()).ok_or("expected one scheme and host, such as https://example.org, or null")
}

fn positive() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=1 << 20)
}

pub(super) fn run(args: Args, registry: Registry) -> Result<ExitCode, Box<dyn Error>> {
    let config = args.config()?;
    let listener = args.listen.as_deref().map(|address| bind(address, args.token())).transpose()?;
    let engine = Engine::new(registry, config).map_err(|error| error as Box<dyn Error>)?;
    let record = |path: &Path| {
        let recorder = create_transcript(path).and_then(|file| Recorder::new(file, &engine.config));
        recorder.map_err(|error| format!("cannot record to {}: {error}", path.display()))
    };
    let daemon = Daemon { recorder: args.record.as_deref().map(record).transpose()?, engine };
    let served = match listener {
        Some(listener) => {
            let address = listener.local_addr()?;
            let access = Access { token: args.token().map(String::from), origins: args.allow_origin.clone() };
            // In one write, so that a parent process never reads half an address.
            let announce = || _ = io::stderr().write_all(format!("listening on http://{address}\n").as_bytes());
            network::serve(&daemon, listener, access, args.max_connections.unwrap_or(MAX_CONNECTIONS), announce)
        }
        None => {
            if io::stdin().is_terminal() {
                eprintln!("{TERMINAL_HINT}");
            }
            stdio::serve(&daemon)
        }
    };
    daemon.engine.store.close();
    served?;
    Ok(ExitCode::SUCCESS)
}

impl Args {
    /// An empty variable is as good as none.
    fn token(&self) -> Option<&str> {
        self.token.as_deref().map(str::trim).filter(|token| !token.is_empty())
    }

    fn config(&self) -> Result<Config, String> {
        let default = Config::default();
        let on_network = self.listen.as_ref().map(|_| NETWORK_MAX_HASH_MB.max(self.hash_mb.unwrap_or(0)));
        let max_hash_mb = self.max_hash_mb.or(on_network).unwrap_or(default.max_hash_mb);
        let hash_mb = self.hash_mb.unwrap_or(default.hash_mb.min(max_hash_mb));
        if hash_mb > max_hash_mb {
            return Err(format!("--hash-mb {hash_mb} is more than --max-hash-mb {max_hash_mb}"));
        }
        Ok(Config { hash_mb, max_hash_mb, deterministic: self.deterministic, store: self.store.clone() })
    }
}

/// A port alone stands for that port on 127.0.0.1.
fn bind(address: &str, token: Option<&str>) -> Result<TcpListener, String> {
    let port = address.trim_start_matches(':').parse::<u16>();
    let address = port.map_or_else(|_| address.into(), |port| format!("127.0.0.1:{port}"));
    let unusable = |error| format!("cannot listen on {address}: {error}; expected HOST:PORT, such as 127.0.0.1:7420");
    let candidates: Vec<SocketAddr> = address.to_socket_addrs().map_err(unusable)?.collect();
    if token.is_none() && !candidates.iter().all(|candidate| candidate.ip().is_loopback()) {
        return Err(format!(
            "other machines could reach {address}, so it needs a token: give --token or set KIBITZER_TOKEN"
        ));
    }
    TcpListener::bind(&candidates[..]).map_err(|error| format!("cannot listen on {address}: {error}"))
}

/// Replaces an earlier transcript, but no other file.
fn create_transcript(path: &Path) -> io::Result<Box<dyn Write + Send>> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stderr()));
    }
    if path.is_file() {
        let mut start = vec![];
        text::decoded(File::open(path)?).take(transcript::TITLE.len() as u64).read_to_end(&mut start)?;
        if !transcript::TITLE.as_bytes().starts_with(&start) {
            return Err(io::Error::other("the file exists and is not a transcript"));
        }
    }
    Ok(Box::new(File::create(path)?))
}
