//! The log on stderr, which `KIBITZER_LOG` turns on.
//!
//! Lines go through a [`Spool`], so a stderr that nobody reads never holds up service. `tracing-appender` is not used
//! for this: when its queue is full at exit, it prints to stdout, which carries only the protocol.

use super::os;
use super::spool::Spool;
use std::backtrace::{Backtrace, BacktraceStatus};
use std::io::{self, Write};
use std::sync::OnceLock;
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::layer::SubscriberExt;

const VARIABLE: &str = "KIBITZER_LOG";

/// Unset until a log or a transcript goes to stderr.
static STDERR: OnceLock<Spool> = OnceLock::new();

/// Writes out what waits for stderr when it is dropped.
pub(crate) struct Log(());

/// Starts the log, if the environment asks for one and the program has no `tracing` subscriber of its own.
pub(crate) fn start() -> Result<Log, String> {
    let setting = std::env::var_os(VARIABLE).unwrap_or_default();
    if let Some(filter) = parse_filter(&setting.to_string_lossy())? {
        let spool = stderr().map_err(|error| format!("cannot log to stderr: {error}"))?;
        // The layer would report each dropped line on stderr itself, and block.
        let lines = tracing_subscriber::fmt::layer().log_internal_errors(false).with_writer(move || spool.clone());
        let _ = tracing::subscriber::set_global_default(tracing_subscriber::registry().with(filter).with(lines));
    }
    Ok(Log(()))
}

/// A handle on stderr that never blocks.
pub(crate) fn stderr() -> io::Result<Spool> {
    let file = os::standard_error()?;
    let start = || {
        // The default hook would block on a stderr that is full, and the request would never get its error.
        std::panic::set_hook(Box::new(|panic| match Backtrace::capture() {
            trace if trace.status() == BacktraceStatus::Captured => print(&format!("{panic}\n{trace}")),
            _ => print(&panic.to_string()),
        }));
        Spool::new(file)
    };
    Ok(STDERR.get_or_init(start).clone())
}

/// Writes a line to stderr whatever the filter is. It is one write, so that nobody reads half a line.
pub(crate) fn print(message: &str) {
    let line = format!("{message}\n");
    let _ = match STDERR.get() {
        Some(spool) => spool.clone().write_all(line.as_bytes()),
        None => io::stderr().write_all(line.as_bytes()),
    };
}

impl Drop for Log {
    fn drop(&mut self) {
        let _ = STDERR.get().map(|spool| spool.clone().flush());
    }
}

/// None for an empty setting.
fn parse_filter(setting: &str) -> Result<Option<Targets>, String> {
    let directives: Vec<_> = setting.split(',').map(str::trim).filter(|directive| !directive.is_empty()).collect();
    if directives.is_empty() {
        return Ok(None);
    }
    // `Targets` alone would take a misspelt level for the name of a target, and log nothing.
    let has_level = |directive: &&str| directive.contains('=') || directive.parse::<LevelFilter>().is_ok();
    match directives.join(",").parse() {
        Ok(filter) if directives.iter().all(has_level) => Ok(Some(filter)),
        _ => Err(format!(
            "{VARIABLE} is {setting:?}; expected off, error, warn, info, debug or trace, \
             or a list such as warn,kibitzer::transport::network=debug"
        )),
    }
}
