//! Ctrl-C: the first one asks a command to stop and print its results, and the second ends the process.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

/// The exit code that shells use for a command ended by Ctrl-C.
const INTERRUPTED: i32 = 130;
/// How often `stop` is repeated after Ctrl-C.
const STOP_INTERVAL: Duration = Duration::from_millis(20);

static PRESSED: AtomicBool = AtomicBool::new(false);
static WAITING: AtomicBool = AtomicBool::new(false);

pub(crate) fn interrupted() -> bool {
    PRESSED.load(Relaxed)
}

/// Waits for input. No search runs meanwhile, so the first Ctrl-C ends the process.
pub(crate) fn waiting<T>(read: impl FnOnce() -> T) -> T {
    WAITING.store(true, Relaxed);
    let input = read();
    WAITING.store(false, Relaxed);
    input
}

/// From now on, Ctrl-C sets [`interrupted`] and runs `stop` on another thread, repeatedly, since a single call
/// could come just before a search begins.
pub(crate) fn on_ctrl_c(stop: impl Fn() + Send + 'static) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let mut presses = {
        let _context = runtime.enter();
        #[cfg(unix)]
        let presses = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::interrupt());
        #[cfg(windows)]
        let presses = tokio::signal::windows::ctrl_c();
        presses?
    };
    let watch = async move {
        presses.recv().await;
        PRESSED.store(true, Relaxed);
        stop();
        while tokio::time::timeout(STOP_INTERVAL, presses.recv()).await.is_err() && !WAITING.load(Relaxed) {
            stop();
        }
        std::process::exit(INTERRUPTED);
    };
    thread::Builder::new().name("ctrl-c".into()).spawn(move || runtime.block_on(watch)).map(drop)
}
