//! Telling the user of something that is no request's error.

use crate::input::printable;
use std::io::Write;
use std::sync::mpsc;
use std::time::Duration;

/// How long a warning waits for a stderr that is full.
const TIMEOUT: Duration = Duration::from_secs(1);

/// Writes on a thread of its own, since a log that nobody reads may have filled stderr.
pub(crate) fn warn(message: String) {
    let (done, written) = mpsc::channel::<()>();
    let _ = std::thread::Builder::new().name("warning".into()).spawn(move || {
        let _ = std::io::stderr().write_all(format!("warning: {}\n", printable(&message)).as_bytes());
        drop(done);
    });
    let _ = written.recv_timeout(TIMEOUT);
}
