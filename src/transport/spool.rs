//! Lines for a reader that may be slow or absent, such as whoever holds stderr.

use super::outbox::{LINGER_TIMEOUT, Outbox};
use std::fs::File;
use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

/// Each write is whole lines. While the reader is too far behind, they are dropped with the error `WouldBlock`.
#[derive(Clone)]
pub(crate) struct Spool {
    outbox: Arc<Outbox>,
    dropped: Arc<AtomicU64>,
    is_lossless: bool,
}

impl Spool {
    pub fn new(file: File) -> Self {
        Self { outbox: Outbox::new(Arc::new(file), || ()), dropped: Arc::default(), is_lossless: false }
    }

    /// If `is_lossless`, this handle waits for the reader where it would drop lines.
    pub fn lossless(self, is_lossless: bool) -> Self {
        Self { is_lossless, ..self }
    }

    fn report_dropped(&self) {
        if let dropped @ 1.. = self.dropped.swap(0, Relaxed) {
            // The `#` makes the warning a comment if the lines are a transcript.
            let warning = format!("# warning: {dropped} lines were dropped, as they were not read fast enough\n");
            self.outbox.send(warning.into_bytes());
        }
    }
}

impl Write for Spool {
    fn write(&mut self, lines: &[u8]) -> io::Result<usize> {
        if self.is_lossless {
            self.outbox.wait_for_room();
        } else if self.outbox.is_full() {
            self.dropped.fetch_add(1, Relaxed);
            return Err(io::ErrorKind::WouldBlock.into());
        }
        self.report_dropped();
        self.outbox.send(lines.into());
        Ok(lines.len())
    }

    /// Gives up on a reader that takes nothing for a moment, unless this handle is lossless.
    fn flush(&mut self) -> io::Result<()> {
        self.report_dropped();
        self.outbox.flush(if self.is_lossless { Duration::MAX } else { LINGER_TIMEOUT });
        self.outbox.take_failure()
    }
}
