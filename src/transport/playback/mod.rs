//! Standing in for the engine: live clients are answered from a transcript, and must send what it holds.

mod script;
mod session;
mod view;

use super::pump::Link;
use super::replay::Transcript;
use super::replies::Replies;
use super::transcript::process_ids;
use crate::protocol::RpcError;
use crate::protocol::error::INTERNAL;
use parking_lot::{Condvar, Mutex};
use script::{Departure, Script};
use session::Session;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The most of an explanation that is shown, since a message may take 8 MiB.
const EXPLANATION_CHARS: usize = 8000;

pub(crate) struct Playback {
    /// The transcript's file, for messages.
    name: String,
    /// How long the clients may be silent while something is due. None is for ever.
    timeout: Option<Duration>,
    state: Mutex<State>,
    failed: Condvar,
}

struct State {
    unplayed: VecDeque<Script>,
    /// The open sessions, by their numbers in the log.
    sessions: BTreeMap<u64, Session>,
    last_heard: Instant,
    /// The first departure from the transcript.
    failure: Option<RpcError>,
}

impl Playback {
    pub fn new(name: String, transcript: Transcript, timeout: Option<Duration>) -> Arc<Self> {
        let unplayed = Script::all(transcript);
        let state = State { unplayed, sessions: BTreeMap::new(), last_heard: Instant::now(), failure: None };
        Arc::new(Self { name, timeout, state: Mutex::new(state), failed: Condvar::new() })
    }

    /// Whether the transcript holds HTTP calls or several sessions, which stdio cannot carry.
    pub fn needs_network(&self) -> bool {
        let unplayed = &self.state.lock().unplayed;
        unplayed.len() > 1 || unplayed.iter().any(|script| script.link == Link::Exchange)
    }

    /// Once serving has ended: where the clients first left the transcript, with a diff.
    pub fn failure(&self) -> Option<String> {
        let mut state = self.state.lock();
        let missing = state.missing("the playback ended");
        self.fail(&mut state, missing);
        state.failure.as_ref().map(|error| error.message.clone())
    }

    /// Returns at the first departure, or when all is played and no client has come for the timeout.
    pub(super) fn wait(&self) {
        let mut state = self.state.lock();
        while state.failure.is_none() {
            let Some(timeout) = self.timeout else {
                self.failed.wait(&mut state);
                continue;
            };
            let deadline = state.last_heard + timeout;
            if Instant::now() < deadline {
                self.failed.wait_until(&mut state, deadline);
                continue;
            }
            let why = format!("the client was silent for {} ms (--playback-timeout)", timeout.as_millis());
            match state.missing(&why).or_else(|| state.sessions.values().find_map(|session| session.stuck(&why))) {
                None if state.sessions.is_empty() => return,
                None => state.last_heard = Instant::now(),
                departure => self.fail(&mut state, departure),
            }
        }
    }

    pub(super) fn open(&self, replies: &Arc<Replies>) {
        self.state.lock().sessions.insert(replies.session, Session::new(replies.clone()));
    }

    /// Takes a session's message, or None for input that is not JSON.
    pub(super) fn receive(&self, replies: &Replies, json: Option<&str>) {
        let state = &mut *self.state.lock();
        state.last_heard = Instant::now();
        let Some(session) = state.sessions.get_mut(&replies.session) else { return };
        let departure = session.receive(json, &mut state.unplayed).err();
        self.fail(state, departure);
        let processes = json.into_iter().flat_map(process_ids).filter_map(|id| id.get().parse().ok());
        processes.filter(|&process| process > 0).for_each(|process| replies.watch_process(process));
    }

    pub(super) fn has_ended(&self, replies: &Replies) -> bool {
        let state = self.state.lock();
        state.failure.is_some() || state.sessions.get(&replies.session).is_none_or(|session| session.has_exited)
    }

    /// For a session whose client will send no more.
    pub(super) fn close(&self, replies: &Replies) {
        let mut state = self.state.lock();
        let departure = state.sessions.get_mut(&replies.session).and_then(|session| session.finish().err());
        self.fail(&mut state, departure);
        state.sessions.remove(&replies.session);
        state.last_heard = Instant::now();
    }

    /// Keeps the first departure, and gives it as the error of every request from then on.
    fn fail(&self, state: &mut State, departure: Option<Departure>) {
        if let (None, Some(Departure { line, explanation })) = (&state.failure, departure) {
            let place = line.map_or(String::new(), |line| format!(":{line}"));
            let shown: String = explanation.trim_end().chars().take(EXPLANATION_CHARS).collect();
            let cut = if shown.len() < explanation.trim_end().len() { "…" } else { "" };
            state.failure = Some(RpcError::new(INTERNAL, format!("{}{place}: {shown}{cut}", self.name)));
            state.unplayed.clear();
            self.failed.notify_all();
        }
        if let Some(error) = &state.failure {
            state.sessions.values_mut().for_each(|session| session.fail(error));
        }
    }
}

impl State {
    fn missing(&self, why: &str) -> Option<Departure> {
        let open = self.sessions.values().filter_map(|session| session.missing(why));
        open.chain(self.unplayed.front().and_then(|script| script.missing(why))).min_by_key(|missing| missing.line)
    }
}
