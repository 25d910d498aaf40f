//! The way back to a client: exactly one answer for each request, alone or in its batch.

use super::Daemon;
use super::client_host::{ClientHost, HostCalls};
use super::outbox::Outbox;
use super::pump::Link;
use super::secret;
use super::transcript::{Direction, SessionRecorder};
use crate::hosted::Host;
use crate::input::excerpt;
use crate::protocol::envelope::{Id, error_response, refusal, response_text};
use crate::protocol::error::{INTERNAL, INVALID_REQUEST};
use crate::protocol::{Caller, RpcError, limits};
use jsonrpsee::MethodResponse;
use parking_lot::Mutex;
use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::Duration;

/// Where a transport takes a session's output.
pub(crate) trait Sink: Send + Sync {
    /// Takes one message, without blocking.
    fn send(&self, message: String);

    /// Where messages wait for the client, if it can be slow.
    fn outbox(&self) -> Option<&Outbox> {
        None
    }

    /// Ends the session when the process does, if the transport is tied to one.
    fn watch_process(&self, _process: u32) {}

    /// Whether the daemon serves no other client.
    fn is_only_client(&self) -> bool {
        false
    }

    /// What answers for the games that the client registers, if the client does not.
    fn stand_in_host(&self) -> Option<Arc<dyn Host>> {
        None
    }
}

impl Sink for mpsc::Sender<String> {
    fn send(&self, message: String) {
        let _ = mpsc::Sender::send(self, message);
    }
}

pub(super) struct Replies {
    /// The session's number in the log.
    pub session: u64,
    pub host_calls: HostCalls,
    sink: Arc<dyn Sink>,
    pub link: Link,
    is_deterministic: bool,
    /// Locked while a message is sent too, so that the transcript has the order of the wire.
    transcript: Option<Mutex<SessionRecorder>>,
    /// The names of the ids that await an answer.
    in_use: Mutex<HashSet<String>>,
    ended: AtomicBool,
}

impl Replies {
    pub fn new(daemon: &Daemon, link: Link, sink: Arc<dyn Sink>) -> Self {
        static SESSIONS: AtomicU64 = AtomicU64::new(1);
        let session = SESSIONS.fetch_add(1, Relaxed);
        tracing::info!(session, ?link, "session opened");
        let transcript = daemon.recorder.as_ref().map(|recorder| Mutex::new(recorder.session(link)));
        let is_deterministic = daemon.shared.config.deterministic;
        Self {
            session,
            host_calls: HostCalls::default(),
            sink,
            link,
            is_deterministic,
            transcript,
            in_use: Mutex::default(),
            ended: AtomicBool::new(false),
        }
    }

    pub fn has_ended(&self) -> bool {
        self.ended.load(Relaxed)
    }

    pub fn is_in_use(&self, name: &str) -> bool {
        self.in_use.lock().contains(name)
    }

    pub fn outbox(&self) -> Option<&Outbox> {
        self.sink.outbox()
    }

    pub fn watch_process(&self, process: u32) {
        self.sink.watch_process(process);
    }

    pub fn record(&self, direction: Direction, message: &str) {
        self.transcript.iter().for_each(|transcript| transcript.lock().write(direction, message));
    }

    pub fn send(&self, message: String) {
        self.send_as(Direction::Received, message);
    }

    /// Answers input that was not JSON.
    pub fn refuse(&self, error: RpcError) {
        tracing::info!(
            session = self.session,
            code = error.code,
            cause = &*secret::hidden(&error.message),
            "unreadable message"
        );
        self.send_as(Direction::Unreadable, refusal(error));
    }

    /// Answers a call that will not be run.
    pub fn reject(&self, id: Id, batch: Option<&Arc<Batch>>, error: RpcError) {
        self.deliver(&id, batch.map(Batch::reserve), error_response(&id, error));
    }

    /// The way to answer a call, or None if it must not run. Then it has been answered already.
    pub fn admit(self: &Arc<Self>, id: Option<Id>, batch: Option<&Arc<Batch>>) -> Option<Arc<dyn Caller>> {
        let mut unanswered = None;
        if let Some(id) = id {
            let name = id.name();
            if batch.is_some_and(|batch| batch.is_full()) {
                self.reject(id, batch, limits::batch_answers_too_long());
                return None;
            }
            if !self.in_use.lock().insert(name.clone()) {
                let message = format!("id {name} is still in use by a request that has not been answered");
                self.reject(id, batch, RpcError::new(INVALID_REQUEST, message));
                return None;
            }
            unanswered = Some(Unanswered { id, name, slot: batch.map(Batch::reserve) });
        }
        Some(Arc::new(Reply { replies: self.clone(), unanswered: Mutex::new(unanswered) }))
    }

    fn deliver(&self, id: &Id, slot: Option<Slot>, response: MethodResponse) {
        self.log(Some(id), &response);
        match slot {
            Some(slot) => slot.fill(id, response),
            None => self.send(response_text(id, response)),
        }
    }

    /// A notification has no id. Its error is seen nowhere else.
    fn log(&self, id: Option<&Id>, response: &MethodResponse) {
        let (session, name, text) =
            (self.session, || id.map(Id::name), || excerpt(&secret::hidden(response.as_ref()), 600));
        match response.as_error_code() {
            None if id.is_none() => {}
            None => tracing::debug!(session, id = name(), bytes = response.as_ref().len(), "answered"),
            Some(INTERNAL) => tracing::error!(session, id = name(), response = text(), "call failed"),
            Some(code) => tracing::info!(session, id = name(), code, response = text(), "call refused"),
        }
    }

    pub fn send_as(&self, direction: Direction, message: String) {
        let transcript = self.transcript.as_ref().map(Mutex::lock);
        transcript.iter().for_each(|transcript| transcript.write(direction, &message));
        self.sink.send(message);
    }
}

impl Drop for Replies {
    fn drop(&mut self) {
        tracing::info!(session = self.session, "session closed");
    }
}

/// A request that has not been answered yet.
struct Unanswered {
    id: Id,
    name: String,
    slot: Option<Slot>,
}

struct Reply {
    replies: Arc<Replies>,
    unanswered: Mutex<Option<Unanswered>>,
}

impl Caller for Reply {
    fn answer(&self, response: MethodResponse) {
        let Some(Unanswered { id, name, slot }) = self.unanswered.lock().take() else {
            return self.replies.log(None, &response);
        };
        // The id is freed before the answer is sent, so that the client may use it again at once.
        self.replies.in_use.lock().remove(&name);
        self.replies.deliver(&id, slot, response);
    }

    fn notify(&self, message: String) {
        if self.is_interactive() {
            self.replies.send(message);
        }
    }

    fn wants_progress(&self) -> bool {
        self.is_interactive()
            && (self.replies.is_deterministic || !self.replies.outbox().is_some_and(Outbox::is_behind))
    }

    fn is_interactive(&self) -> bool {
        self.replies.link == Link::Stream
    }

    fn as_host(&self, timeout: Duration) -> Option<Arc<dyn Host>> {
        let client = || Arc::new(ClientHost { replies: Arc::downgrade(&self.replies), timeout }) as _;
        self.is_interactive().then(|| self.replies.sink.stand_in_host().unwrap_or_else(client))
    }

    fn is_only_client(&self) -> bool {
        self.replies.sink.is_only_client()
    }

    fn end_session(&self) {
        self.replies.ended.store(true, Relaxed);
    }

    fn watch_process(&self, process: u32) {
        self.replies.watch_process(process);
    }
}

/// Collects a batch's answers in the order of its members, and sends them when the last is in.
pub(super) struct Batch {
    replies: Arc<Replies>,
    answers: Mutex<Answers>,
}

struct Answers {
    texts: Vec<String>,
    bytes: usize,
    /// The empty slots, and one more until the batch is sealed.
    missing: usize,
}

/// Where in a batch an answer goes.
struct Slot {
    batch: Arc<Batch>,
    index: usize,
}

impl Batch {
    pub fn new(replies: Arc<Replies>) -> Arc<Self> {
        Arc::new(Self { replies, answers: Mutex::new(Answers { texts: vec![], bytes: 0, missing: 1 }) })
    }

    /// Says that every member has been read.
    pub fn seal(&self) {
        self.count_down();
    }

    fn is_full(&self) -> bool {
        let bytes = self.answers.lock().bytes;
        // The answers are joined into one text, which a recording copies.
        bytes > limits::BATCH_ANSWER_BYTES || crate::input::check_room(2 * bytes).is_err()
    }

    fn reserve(self: &Arc<Self>) -> Slot {
        let mut answers = self.answers.lock();
        answers.missing += 1;
        answers.texts.push(String::new());
        Slot { batch: self.clone(), index: answers.texts.len() - 1 }
    }

    fn count_down(&self) {
        let mut answers = self.answers.lock();
        answers.missing -= 1;
        if answers.missing == 0 && !answers.texts.is_empty() {
            let mut joined = String::with_capacity(answers.bytes + answers.texts.len() + 2);
            for text in std::mem::take(&mut answers.texts) {
                joined.extend([if joined.is_empty() { "[" } else { "," }, &text]);
            }
            self.replies.send(joined + "]");
        }
    }
}

impl Slot {
    fn fill(self, id: &Id, response: MethodResponse) {
        let response =
            if self.batch.is_full() { error_response(id, limits::batch_answers_too_long()) } else { response };
        let (text, mut answers) = (response_text(id, response), self.batch.answers.lock());
        answers.bytes += text.len();
        answers.texts[self.index] = text;
        drop(answers);
        self.batch.count_down();
    }
}
