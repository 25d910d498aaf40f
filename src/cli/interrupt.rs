//! Ctrl-C: the first one asks a command to wind up, and the second ends the process.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

/// The exit code that shells use for a command ended by Ctrl-C.
const INTERRUPTED: i32 = 130;
const REMINDER: Duration = Duration::from_millis(20);

static PRESSED: AtomicBool = AtomicBool::new(false);
static WAITING: AtomicBool = AtomicBool::new(false);

pub(super) fn interrupted() -> bool {
    PRESSED.load(Relaxed)
}

/// Waits for input. There is nothing to wind up meanwhile, so the first Ctrl-C ends the process.
pub(super) fn waiting<T>(read: impl FnOnce() -> T) -> T {
    WAITING.store(true, Relaxed);
    let input = read();
    WAITING.store(false, Relaxed);
    input
}

/// From now on, Ctrl-C sets [`interrupted`] and runs `wind_up` on another thread, again and again, since a single
/// `stop` could fall just before a search begins.
pub(super) fn on_ctrl_c(wind_up: impl Fn() + Send + 'static) -> io::Result<()> {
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
        wind_up();
        while tokio::time::timeout(REMINDER, presses.recv()).await.is_err() && !WAITING.load(Relaxed) {
            wind_up();
        }
        std::process::exit(INTERRUPTED);
    };
    thread::Builder::new().name("ctrl-c".into()).spawn(move || runtime.block_on(watch)).map(drop)
}
