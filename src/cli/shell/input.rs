//! A controller's lines, read on a thread of their own so that a search can look for the next.

use crate::cli::interrupt::waiting;
use crate::protocol::limits::MESSAGE_BYTES;
use std::io::{self, BufRead, BufReader, Read};
use std::sync::mpsc::{self, Receiver};

#[derive(Debug, thiserror::Error)]
#[error("a line may be at most 8 MiB")]
pub(in crate::cli) struct LineTooLong;

type Line = Result<String, LineTooLong>;

/// The lines without their ends. An error in reading is the end of the input.
pub(in crate::cli) struct Input {
    lines: Receiver<Line>,
    peeked: Option<Line>,
}

impl Input {
    pub fn new(source: impl Read + Send + 'static) -> io::Result<Self> {
        let (sender, lines) = mpsc::sync_channel(0);
        let mut source = BufReader::new(source);
        let read = move || std::iter::from_fn(|| read_line(&mut source)).try_for_each(|line| sender.send(line));
        std::thread::Builder::new().name("input".into()).spawn(read)?;
        Ok(Self { lines, peeked: None })
    }

    /// The next line, if it has arrived. It stays the next.
    pub fn peek(&mut self) -> Option<&str> {
        self.peeked = self.peeked.take().or_else(|| self.lines.try_recv().ok());
        self.peeked.as_ref()?.as_deref().ok()
    }
}

impl Iterator for Input {
    type Item = Line;

    fn next(&mut self) -> Option<Line> {
        self.peeked.take().or_else(|| waiting(|| self.lines.recv().ok()))
    }
}

fn read_line(source: &mut impl BufRead) -> Option<Line> {
    let mut bytes = vec![];
    let count = source.by_ref().take(MESSAGE_BYTES as u64 + 1).read_until(b'\n', &mut bytes).ok()?;
    if count > MESSAGE_BYTES && !bytes.ends_with(b"\n") {
        source.skip_until(b'\n').ok()?;
        return Some(Err(LineTooLong));
    }
    let text = String::from_utf8_lossy(&bytes);
    (count > 0).then(|| Ok(text.trim_start_matches('\u{feff}').trim_end_matches(['\n', '\r']).into()))
}
