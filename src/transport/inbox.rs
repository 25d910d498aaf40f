//! Messages that wait for room in their session's queue of searches.
//!
//! A message takes effect on the thread that read it, unless the queue is full. Then it is held here as it came, and so
//! is all that follows, until a thread of its own has passed them on in order. Reading goes on up to a bound, so that a
//! stop or a closed connection is still seen. Past the bound the sender waits, as it does for any full pipe.
//!
//! Where a game is hosted, all messages are held, since any call may wait for the host. A client's answers must be read
//! meanwhile, and `isReady` must not go unanswered for long.

use super::framing::Frame;
use super::pump::Pump;
use crate::engine::EarlyStop;
use crate::protocol::{Preview, limits};
use parking_lot::{Condvar, Mutex, MutexGuard};
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// With this much memory in held messages, no more are read.
const READ_AHEAD_BYTES: usize = 32 << 20;
/// About what a held message takes beyond its text, and each of its stops beyond its name.
const OVERHEAD_BYTES: usize = 192;
/// How often a reader that cannot read looks whether its client has gone.
pub(super) const HANGUP_POLL_INTERVAL: Duration = Duration::from_millis(50);
/// Once a message has taken this long, `isReady` overtakes it.
const SLOW_CALL: Duration = Duration::from_secs(1);

struct Held {
    frame: Frame,
    is_ping: bool,
    searches: usize,
    bytes: usize,
    /// Its stops, which are in force for the messages ahead of it.
    stops: Vec<EarlyStop>,
}

#[derive(Default)]
struct State {
    held: VecDeque<Held>,
    bytes: usize,
    /// Set until the last held message has taken effect.
    is_draining: bool,
    /// When the pump was handed the message that it is working on.
    busy_since: Option<Instant>,
}

/// Only one thread may give it messages.
pub(super) struct Inbox {
    pump: Arc<Pump>,
    state: Mutex<State>,
    changed: Condvar,
    is_hosting: AtomicBool,
    /// Whether the daemon has games of `--rules`.
    has_commands: bool,
    has_ping_thread: AtomicBool,
}

impl Inbox {
    pub fn new(pump: Arc<Pump>) -> Arc<Self> {
        let has_commands = pump.engine().shared().registry.games().iter().any(|game| game.hosted.is_some());
        let (state, changed, is_hosting, has_ping_thread) = Default::default();
        Arc::new(Self { pump, state, changed, is_hosting, has_commands, has_ping_thread })
    }

    /// Whether the client hosts a game, or may be about to with this message.
    pub fn is_hosting(&self, frame: &Frame) -> bool {
        let names_method = |bytes| str::from_utf8(bytes).is_ok_and(|text| text.contains("registerGame"));
        let registers = || matches!(frame, Frame::Message { bytes, .. } if names_method(bytes));
        self.is_hosting.load(Relaxed) || (registers() && !self.is_hosting.swap(true, Relaxed))
    }

    /// Returns once the next message may be read, or false if `is_gone` held while it waited for that.
    pub fn receive(self: &Arc<Self>, frame: Frame, is_gone: impl Fn() -> bool) -> bool {
        if self.pump.is_playing_back() {
            self.pump.receive(frame);
            return true;
        }
        let (engine, is_hosting) = (self.pump.engine(), self.is_hosting(&frame));
        if is_hosting && self.pump.receive_answer(&frame) {
            return true;
        }
        // A deterministic session searches within the pump, so all its messages are held, and none acts early.
        let is_live = !engine.shared().config.deterministic;
        let may_wait = is_hosting || self.has_commands;
        let fits =
            |searches| is_live && !may_wait && !self.state.lock().is_draining && engine.unanswered.has_room(searches);
        if fits(limits::BATCH_CALLS) {
            self.pump.receive(frame);
            return true;
        }
        let (preview, text_bytes) = match &frame {
            Frame::Message { bytes, .. } => (Preview::of(bytes, |name| self.pump.is_in_use(name)), bytes.capacity()),
            Frame::Refused(error) => (Preview::default(), error.message.capacity()),
        };
        // A stop for one search that is already queued has no bearing on the held messages, so it overtakes them.
        let overtakes = !preview.is_batch && matches!(&preview.stops[..], [Some(name)] if self.pump.is_in_use(name));
        if fits(preview.searches) || (is_live && overtakes) {
            self.pump.receive(frame);
            return true;
        }
        let stop_bytes = |name: &Option<String>| OVERHEAD_BYTES + 2 * name.as_ref().map_or(0, String::len);
        let bytes = OVERHEAD_BYTES + text_bytes + preview.stops.iter().map(stop_bytes).sum::<usize>();
        let stops = preview.stops.into_iter().filter(|_| is_live).map(|name| engine.stop_early(name)).collect();
        let is_ping = is_live && may_wait && preview.is_ping;
        self.hold(Held { frame, is_ping, searches: preview.searches, bytes, stops });
        if preview.exits {
            self.pump.stop_asking();
        }
        // The reader must see an `exit` take effect, or it would block on input that never comes.
        self.wait_while(|state| state.bytes > READ_AHEAD_BYTES || (preview.exits && state.is_draining), is_gone)
    }

    /// For the end of the input: waits until every message has taken effect.
    pub fn flush(&self) {
        self.pump.stop_asking();
        self.changed.wait_while(&mut self.state.lock(), |state| state.is_draining);
    }

    fn wait_while(&self, must_wait: impl Fn(&State) -> bool, is_gone: impl Fn() -> bool) -> bool {
        let mut state = self.state.lock();
        while self.changed.wait_while_for(&mut state, |state| must_wait(state), HANGUP_POLL_INTERVAL).timed_out() {
            if is_gone() {
                return false;
            }
        }
        true
    }

    fn hold(self: &Arc<Self>, message: Held) {
        let mut state = self.state.lock();
        if message.is_ping && state.is_draining && !self.has_ping_thread.swap(true, Relaxed) {
            let inbox = self.clone();
            let started = std::thread::Builder::new().name("ping".into()).spawn(move || inbox.answer_pings());
            self.has_ping_thread.store(started.is_ok(), Relaxed);
        }
        state.bytes += message.bytes;
        state.held.push_back(message);
        if !std::mem::replace(&mut state.is_draining, true) {
            drop(state);
            let inbox = self.clone();
            if std::thread::Builder::new().name("inbox".into()).spawn(move || inbox.drain()).is_err() {
                self.drain();
            }
        }
    }

    /// Runs while an `isReady` is held, and passes it on if the message ahead is slow. Clients take silence for a hang.
    fn answer_pings(&self) {
        let mut state = self.state.lock();
        while let Some(place) = state.held.iter().position(|message| message.is_ping) {
            if state.busy_since.is_none_or(|since| since.elapsed() < SLOW_CALL) {
                MutexGuard::unlocked(&mut state, || std::thread::sleep(HANGUP_POLL_INTERVAL));
            } else if let Some(Held { frame, bytes, .. }) = state.held.remove(place) {
                state.bytes -= bytes;
                // With the lock held, the next message cannot get ahead of this one.
                self.pump.receive(frame);
            }
        }
        self.has_ping_thread.store(false, Relaxed);
    }

    fn drain(&self) {
        let mut state = self.state.lock();
        while let Some(Held { frame, searches, bytes, stops, .. }) = state.held.pop_front() {
            MutexGuard::unlocked(&mut state, || {
                if self.pump.wait_for_room(searches) {
                    self.state.lock().busy_since = Some(Instant::now());
                    // The reader would wait for ever if this thread ended with a panic.
                    let _ = catch_unwind(AssertUnwindSafe(|| self.pump.receive(frame)));
                }
                drop(stops);
            });
            state.busy_since = None;
            state.bytes -= bytes;
            self.changed.notify_all();
        }
        *state = State::default();
        self.changed.notify_all();
    }
}
