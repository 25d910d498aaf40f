//! A controller's lines, read on a thread of their own so that a search can look for the next.

use crate::protocol::limits::MESSAGE_BYTES;
use crate::terminal::interrupt::waiting;
use std::io::{self, BufRead, BufReader, Read};
use std::sync::mpsc::{self, Receiver, SyncSender};

/// A line that cannot be obeyed as it stands.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BadLine {
    #[error("a line may be at most 8 MiB")]
    TooLong,
    /// It holds the line with U+FFFD for each fault, which shows what command is waiting for an answer.
    #[error("the line is not valid UTF-8")]
    NotUtf8(String),
}

type Line = Result<String, BadLine>;

/// The lines without their ends. An error in reading is the end of the input.
pub(crate) struct Input {
    /// None marks the end of the input.
    lines: Receiver<Option<Line>>,
    sender: SyncSender<Option<Line>>,
    peeked: Option<Option<Line>>,
}

impl Input {
    pub fn new(source: impl Read + Send + 'static) -> io::Result<Self> {
        let (sender, lines) = mpsc::sync_channel(1);
        let (mut source, reader) = (BufReader::new(source), sender.clone());
        let read = move || {
            std::iter::from_fn(|| read_line(&mut source)).map(Some).chain([None]).try_for_each(|line| reader.send(line))
        };
        std::thread::Builder::new().name("input".into()).spawn(read)?;
        Ok(Self { lines, sender, peeked: None })
    }

    /// The next line, if it has arrived, without taking it.
    pub fn peek(&mut self) -> Option<&str> {
        self.has_more();
        self.peeked.as_ref()?.as_ref()?.as_deref().ok()
    }

    /// Whether the next line, or the end of the input, has arrived.
    pub fn has_more(&mut self) -> bool {
        self.peeked = self.peeked.take().or_else(|| self.lines.try_recv().ok());
        self.peeked.is_some()
    }

    /// Waits until it has.
    pub fn wait(&mut self) {
        self.peeked = Some(self.next());
    }

    /// A function that ends a wait for the next line, as if the input had ended. A line that is there still comes.
    pub fn waker(&self) -> impl Fn() + Send + Sync + use<> {
        let sender = self.sender.clone();
        move || _ = sender.try_send(None)
    }
}

impl Iterator for Input {
    type Item = Line;

    fn next(&mut self) -> Option<Line> {
        let line = self.peeked.take().unwrap_or_else(|| waiting(|| self.lines.recv().ok()?));
        self.peeked = line.is_none().then_some(None);
        line
    }
}

fn read_line(source: &mut impl BufRead) -> Option<Line> {
    let mut bytes = vec![];
    let count = source.by_ref().take(MESSAGE_BYTES as u64 + 1).read_until(b'\n', &mut bytes).ok()?;
    if count > MESSAGE_BYTES && !bytes.ends_with(b"\n") {
        source.skip_until(b'\n').ok()?;
        return Some(Err(BadLine::TooLong));
    }
    let text = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim_end_matches(['\n', '\r']).into();
    (count > 0).then(|| if str::from_utf8(&bytes).is_ok() { Ok(text) } else { Err(BadLine::NotUtf8(text)) })
}
