//! The log on stderr, which `KIBITZER_LOG` turns on.
//!
//! Lines go through a bounded queue to a thread of their own, and are dropped when it is full, so a stderr that nobody
//! reads never holds up service. `tracing-appender` is not used for this: when its queue is full at exit, it prints to
//! stdout, which carries only the protocol.

use parking_lot::RwLock;
use std::backtrace::{Backtrace, BacktraceStatus};
use std::io::{self, Write};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::layer::SubscriberExt;

const VARIABLE: &str = "KIBITZER_LOG";
const QUEUED_LINES: usize = 4096;
/// How long the process waits at its end for the queue to be written.
const FLUSH_TIMEOUT: Duration = Duration::from_millis(500);

/// None while there is no log.
static QUEUE: RwLock<Option<SyncSender<Vec<u8>>>> = RwLock::new(None);
static DROPPED_LINES: AtomicU64 = AtomicU64::new(0);

/// Writes out the queue when it is dropped.
pub(crate) struct Log {
    /// Disconnects when the writing thread ends.
    written: Receiver<()>,
}

/// Starts the log, if the environment asks for one and the program has no `tracing` subscriber of its own.
pub(crate) fn start() -> Result<Option<Log>, String> {
    let setting = std::env::var_os(VARIABLE).unwrap_or_default();
    let Some(filter) = parse_filter(&setting.to_string_lossy())? else { return Ok(None) };
    let lines = tracing_subscriber::fmt::layer().with_writer(|| Enqueue);
    if tracing::subscriber::set_global_default(tracing_subscriber::registry().with(filter).with(lines)).is_err() {
        return Ok(None);
    }
    let ((queue, queued), (done, written)) = (mpsc::sync_channel(QUEUED_LINES), mpsc::channel());
    let write = move || {
        write_lines(queued);
        drop(done);
    };
    let thread = std::thread::Builder::new().name("log".into()).spawn(write);
    thread.map_err(|error| format!("cannot start the log's thread: {error}"))?;
    *QUEUE.write() = Some(queue);
    // The default hook would block on a stderr that the log has filled, and the request would never get its error.
    std::panic::set_hook(Box::new(|panic| match Backtrace::capture() {
        trace if trace.status() == BacktraceStatus::Captured => print(&format!("{panic}\n{trace}")),
        _ => print(&panic.to_string()),
    }));
    Ok(Some(Log { written }))
}

/// Writes a line to stderr whatever the filter is. It goes through the log's queue, if there is one.
pub(crate) fn print(message: &str) {
    let line = format!("{message}\n");
    if !enqueue(line.as_bytes()) {
        let _ = io::stderr().write_all(line.as_bytes());
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        *QUEUE.write() = None;
        let _ = self.written.recv_timeout(FLUSH_TIMEOUT);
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

/// False if there is no log.
fn enqueue(line: &[u8]) -> bool {
    let queue = QUEUE.read();
    if queue.as_ref().is_some_and(|queue| queue.try_send(line.into()).is_err()) {
        DROPPED_LINES.fetch_add(1, Relaxed);
    }
    queue.is_some()
}

fn write_lines(queued: Receiver<Vec<u8>>) {
    for mut line in queued {
        if let dropped @ 1.. = DROPPED_LINES.swap(0, Relaxed) {
            let _ = writeln!(line, "warning: {dropped} log lines were dropped, as stderr was not read fast enough");
        }
        let _ = io::stderr().write_all(&line);
    }
}

/// The subscriber's writer. It gets each line in one write.
struct Enqueue;

impl Write for Enqueue {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        enqueue(line);
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
