//! The ordered pump: a session's messages take effect one by one, on the thread that hands them over.
//!
//! jsonrpsee runs the methods and writes their responses. The pump adds what it lacks: this order, which holds within a
//! batch too, ids of any spelling, and calls without an id.

use super::Daemon;
use super::framing::Frame;
use super::outbox::Outbox;
use super::playback::Playback;
use super::replies::{Batch, Replies, Sink};
use super::transcript::Direction;
use crate::engine::Engine;
use crate::hosted::Response;
use crate::input::excerpt;
use crate::protocol::Session;
use crate::protocol::envelope::{self, Id, Request};
use crate::protocol::error::{INVALID_REQUEST, PAST_LIMIT};
use crate::protocol::{Call, RpcError, dispatch, limits};
use serde_json::value::RawValue;
use std::sync::Arc;

/// How a client is connected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Link {
    /// Messages flow both ways at any time.
    Stream,
    /// One message and its answer, as over HTTP.
    Exchange,
}

pub(crate) struct Pump {
    session: Arc<Session>,
    replies: Arc<Replies>,
    /// If set, it gets the messages, and the session gets none.
    playback: Option<Arc<Playback>>,
}

impl Pump {
    pub(super) fn new(daemon: &Daemon, link: Link, sink: Arc<dyn Sink>) -> Self {
        let replies = Arc::new(Replies::new(daemon, link, sink.clone()));
        let wait_for_client = move || sink.outbox().into_iter().for_each(Outbox::wait_for_room);
        daemon.playback.iter().for_each(|playback| playback.open(&replies));
        let session = Arc::new(Session::new(daemon.shared.clone(), wait_for_client));
        Self { session, replies, playback: daemon.playback.clone() }
    }

    /// Makes one message take effect. It waits for a search only in a deterministic daemon.
    pub fn receive(&self, frame: Frame) {
        let message = match &frame {
            Frame::Message { bytes, line } => envelope::read_json(bytes, *line),
            Frame::Refused(error) => Err(error.clone()),
        };
        message.iter().for_each(|message| self.replies.record(Direction::Sent, message.get()));
        match (&self.playback, message) {
            (Some(playback), message) => playback.receive(&self.replies, message.ok().map(RawValue::get)),
            (None, Ok(message)) if message.get().starts_with('[') => self.receive_batch(message),
            (None, Ok(message)) => self.receive_call(message, None),
            (None, Err(error)) => self.replies.refuse(error),
        }
    }

    /// Whether a transcript answers, so that no message has anything to wait for.
    pub(super) fn is_playing_back(&self) -> bool {
        self.playback.is_some()
    }

    /// Passes on a message that answers one of the daemon's own requests, and returns whether it was one.
    pub(super) fn receive_answer(&self, frame: &Frame) -> bool {
        let text = match frame {
            Frame::Message { bytes, .. } => str::from_utf8(bytes).unwrap_or_default(),
            Frame::Refused(error) if error.code == PAST_LIMIT => {
                self.replies.host_calls.fail("the client sent a message longer than 8 MiB");
                return false;
            }
            Frame::Refused(_) => return false,
        };
        let Some((number, _)) = Response::read(text) else { return false };
        self.replies.record(Direction::Sent, text);
        self.replies.host_calls.answer(number, text);
        true
    }

    /// Fails the daemon's own requests, for when no more answers will be read.
    pub(super) fn stop_asking(&self) {
        self.replies.host_calls.close();
    }

    /// As [`Pump::receive`], but the message's bounded searches are stopped before they start.
    pub(super) fn receive_cut_short(&self, frame: Frame) {
        self.session.engine.cutting_short(|| self.receive(frame));
    }

    pub(super) fn engine(&self) -> &Engine {
        &self.session.engine
    }

    /// Whether a request with an id of this name awaits its answer.
    pub(super) fn is_in_use(&self, name: &str) -> bool {
        self.replies.is_in_use(name)
    }

    /// Waits until the queue can take so many searches and the client is reading. False if the session is abandoned.
    pub(super) fn wait_for_room(&self, searches: usize) -> bool {
        self.replies.outbox().into_iter().for_each(Outbox::wait_for_room);
        self.session.engine.unanswered.wait_for_room(searches)
    }

    /// Whether the client has sent `exit`, or a playback has failed.
    pub fn has_ended(&self) -> bool {
        self.replies.has_ended() || self.playback.as_ref().is_some_and(|playback| playback.has_ended(&self.replies))
    }

    /// For the end of the input: lets bounded searches finish, stops an infinite one, and waits for the answers.
    pub fn finish(&self) {
        self.session.engine.finish();
        self.playback.iter().for_each(|playback| playback.close(&self.replies));
    }

    /// Stops every search, later ones too. They are still answered.
    #[cfg(any(feature = "network", test, fuzzing))]
    pub fn close(&self) {
        self.session.engine.close();
    }

    /// Stops every search, for a client that has gone.
    pub fn abandon(&self) {
        self.session.engine.abandon();
        self.stop_asking();
        self.playback.iter().for_each(|playback| playback.close(&self.replies));
    }

    fn receive_batch(&self, message: &RawValue) {
        let members: Vec<&RawValue> = serde_json::from_str(message.get()).unwrap_or_default();
        let refuse = |error| self.replies.reject(Id::null(), None, error);
        match members.len() {
            0 => refuse(RpcError::new(INVALID_REQUEST, "a batch needs at least one request")),
            count if count > limits::BATCH_CALLS => refuse(limits::batch_too_long(count)),
            _ => {
                let batch = Batch::new(self.replies.clone());
                members.into_iter().for_each(|member| self.receive_call(member, Some(&batch)));
                batch.seal();
            }
        }
    }

    fn receive_call(&self, message: &RawValue, batch: Option<&Arc<Batch>>) {
        let Request { id, method, params } = match Request::read(message) {
            Ok(request) => request,
            Err((id, error)) => return self.replies.reject(id, batch, error),
        };
        tracing::debug!(
            session = self.replies.session,
            id = id.as_ref().map(Id::name),
            method = excerpt(&method, 80),
            "call"
        );
        let Some(caller) = self.replies.admit(id.clone(), batch) else { return };
        dispatch(Call { session: self.session.clone(), id, caller }, &method, params);
        if self.has_ended() {
            self.session.engine.close();
        }
        if self.session.engine.shared().config.deterministic {
            self.session.engine.settle();
        }
    }
}
