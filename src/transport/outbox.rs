//! Writing to a client that may be slow, without ever making the writer wait.
//!
//! A message goes out on the thread that made it, as far as the system takes it at once. Only what is left over is
//! queued for a thread of its own, so a client that keeps up costs no switch of threads.

use super::os::Writable;
use parking_lot::{Condvar, Mutex, MutexGuard};
use std::collections::VecDeque;
use std::io::{
    self,
    ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, OutOfMemory},
};
use std::sync::Arc;
use std::time::Duration;

/// The bytes that a writable pipe takes without blocking.
const PIPE_BUF: usize = if cfg!(target_os = "linux") { 4096 } else { 512 };
/// With this many bytes unread, progress is left out.
const DROP_PROGRESS_BYTES: usize = 16 << 10;
/// With this many, no more requests are read and no more searches are started.
const BACKPRESSURE_BYTES: usize = 16 << 20;
/// With this many, which only answers to earlier requests can reach, the client is disconnected.
const DISCONNECT_BYTES: usize = 256 << 20;
/// How long a session that is over waits for a client that does not take its last messages.
pub(super) const LINGER_TIMEOUT: Duration = Duration::from_millis(500);

#[derive(Default)]
struct State {
    backlog: VecDeque<Vec<u8>>,
    /// The bytes of the backlog, and of the message being written.
    unsent: usize,
    has_thread: bool,
    /// Whether the last message has been sent, so that later ones are dropped.
    sealed: bool,
    closed: bool,
    /// Why a write failed, unless it was that the reader had gone.
    failure: Option<io::Error>,
}

impl State {
    fn is_full(&self) -> bool {
        self.unsent > BACKPRESSURE_BYTES && !self.closed
    }
}

pub(super) struct Outbox {
    stream: Arc<dyn Writable>,
    state: Mutex<State>,
    changed: Condvar,
    on_broken: Box<dyn Fn() + Send + Sync>,
}

impl Outbox {
    /// `on_broken` is called if the client can no longer be written to. It must not block.
    pub fn new(stream: Arc<dyn Writable>, on_broken: impl Fn() + Send + Sync + 'static) -> Arc<Self> {
        let on_broken = Box::new(on_broken);
        Arc::new(Self { stream, state: Mutex::default(), changed: Condvar::new(), on_broken })
    }

    pub fn send(self: &Arc<Self>, bytes: Vec<u8>) {
        self.add(bytes, false);
    }

    /// Sends these bytes, and nothing that comes later.
    #[cfg(feature = "network")]
    pub fn send_last(self: &Arc<Self>, bytes: Vec<u8>) {
        self.add(bytes, true);
    }

    fn add(self: &Arc<Self>, bytes: Vec<u8>, is_last: bool) {
        let mut state = self.state.lock();
        if !state.closed
            && !state.sealed
            && let Err(error) = self.write_or_queue(&mut state, bytes)
        {
            self.disconnect(&mut state, error);
        }
        state.sealed |= is_last;
    }

    pub fn is_behind(&self) -> bool {
        self.state.lock().unsent > DROP_PROGRESS_BYTES
    }

    pub fn is_full(&self) -> bool {
        self.state.lock().is_full()
    }

    pub fn wait_for_room(&self) {
        self.changed.wait_while(&mut self.state.lock(), |state| state.is_full());
    }

    /// Waits until all is written, or the client has taken nothing for `timeout`.
    pub fn flush(&self, timeout: Duration) {
        let mut state = self.state.lock();
        while state.unsent > 0 && !state.closed && !self.changed.wait_for(&mut state, timeout).timed_out() {}
    }

    /// Drops what is unsent, and all that comes later.
    #[cfg(feature = "network")]
    pub fn close(&self) {
        self.close_locked(&mut self.state.lock());
    }

    fn close_locked(&self, state: &mut State) {
        (state.closed, state.backlog) = (true, VecDeque::new());
        self.changed.notify_all();
    }

    /// Fails if something could not be written although it was wanted, as on a full disk.
    pub fn take_failure(&self) -> io::Result<()> {
        self.state.lock().failure.take().map_or(Ok(()), Err)
    }

    fn disconnect(&self, state: &mut State, error: io::Error) {
        let is_readers_doing = matches!(error.kind(), BrokenPipe | ConnectionReset | ConnectionAborted | OutOfMemory);
        state.failure = (!is_readers_doing).then_some(error);
        self.close_locked(state);
        (self.on_broken)();
    }

    fn write_or_queue(self: &Arc<Self>, state: &mut State, mut bytes: Vec<u8>) -> io::Result<()> {
        let mut written = 0;
        while state.unsent == 0 && written < bytes.len() && self.stream.has_room() {
            written += self.stream.write_some(&bytes[written..bytes.len().min(written + PIPE_BUF)])?;
        }
        bytes.drain(..written);
        if bytes.is_empty() {
            return Ok(());
        }
        if state.unsent > DISCONNECT_BYTES {
            tracing::warn!(unsent = state.unsent, "disconnecting a client that does not read its answers");
            return Err(OutOfMemory.into());
        }
        if !std::mem::replace(&mut state.has_thread, true) {
            let outbox = self.clone();
            std::thread::Builder::new().name("writer".into()).spawn(move || outbox.write_backlog())?;
        }
        state.unsent += bytes.len();
        bytes.shrink_to_fit();
        state.backlog.push_back(bytes);
        self.changed.notify_all();
        Ok(())
    }

    fn write_backlog(&self) {
        let mut state = self.state.lock();
        while !state.closed {
            let Some(bytes) = state.backlog.pop_front() else {
                self.changed.wait(&mut state);
                continue;
            };
            let mut rest = &bytes[..];
            while !rest.is_empty() && !state.closed {
                match MutexGuard::unlocked(&mut state, || self.stream.write_some(&rest[..rest.len().min(64 << 10)])) {
                    Ok(written) => (rest, state.unsent) = (&rest[written..], state.unsent - written),
                    Err(error) => self.disconnect(&mut state, error),
                }
                self.changed.notify_all();
            }
        }
    }
}
