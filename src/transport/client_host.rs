//! A client that hosts a game: the daemon's requests go out on its connection, and the reader brings the answers back.

use super::replies::Replies;
use crate::hosted::{Call, CallError, Host, POLL_INTERVAL, Response};
use parking_lot::{Condvar, Mutex, MutexGuard};
use std::collections::HashMap;
use std::sync::Weak;
use std::time::{Duration, Instant};

const CLOSED: &str = "the client's connection has closed";

/// The requests that a session's client has yet to answer.
#[derive(Default)]
pub(super) struct HostCalls {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    count: u64,
    /// By the number of each request that somebody waits for: its answer, or why there will be none.
    awaited: HashMap<u64, Option<Result<String, &'static str>>>,
    /// When each request was sent that is unanswered and that its caller has given up.
    abandoned: HashMap<u64, Instant>,
    /// When the last of those was answered. Until then the client had no time for later requests.
    last_answer: Option<Instant>,
    is_closed: bool,
}

impl HostCalls {
    /// An answer that nobody waits for any more is dropped.
    pub fn answer(&self, number: u64, message: &str) {
        let mut state = self.state.lock();
        state.awaited.entry(number).and_modify(|answer| *answer = Some(Ok(message.into())));
        if state.abandoned.remove(&number).is_some() {
            state.last_answer = Some(Instant::now());
        }
        self.changed.notify_all();
    }

    /// Fails every call that is waiting.
    pub fn fail(&self, cause: &'static str) {
        let mut state = self.state.lock();
        state.awaited.values_mut().for_each(|answer| _ = answer.get_or_insert(Err(cause)));
        state.abandoned.clear();
        self.changed.notify_all();
    }

    /// Fails later calls too, for when nothing more will be read.
    pub fn close(&self) {
        self.state.lock().is_closed = true;
        self.fail(CLOSED);
    }

    /// Waits until the abandoned requests are answered or overdue. A search's requests would only pile up behind them.
    fn catch_up(&self, call: &mut Call, timeout: Duration) -> Result<(), CallError> {
        let mut state = self.state.lock();
        loop {
            state.abandoned.retain(|_, sent| sent.elapsed() <= timeout);
            if state.abandoned.is_empty() || state.is_closed {
                return Ok(());
            }
            self.changed.wait_for(&mut state, POLL_INTERVAL);
            if !MutexGuard::unlocked(&mut state, &mut *call.keep_going) {
                return Err(CallError::Halted);
            }
        }
    }

    fn open(&self) -> u64 {
        let mut state = self.state.lock();
        state.count += 1;
        let (number, answer) = (state.count, state.is_closed.then_some(Err(CLOSED)));
        state.awaited.insert(number, answer);
        number
    }

    fn wait(&self, number: u64, call: &mut Call, timeout: Duration) -> Result<String, CallError> {
        let (started, mut state) = (Instant::now(), self.state.lock());
        let answer = loop {
            if state.awaited[&number].is_none() {
                self.changed.wait_for(&mut state, POLL_INTERVAL);
            }
            let silence = state.last_answer.map_or(started, |answered| answered.max(started)).elapsed();
            match state.awaited.get_mut(&number).and_then(Option::take) {
                Some(Ok(message)) => break Ok(message),
                // A search that was stopped as its client left still has a move to give.
                failure if !MutexGuard::unlocked(&mut state, &mut *call.keep_going) => {
                    if failure.is_none() && state.awaited[&number].is_none() {
                        state.abandoned.insert(number, started);
                    }
                    break Err(CallError::Halted);
                }
                Some(Err(cause)) => break Err(CallError::Broken(cause.into())),
                None if silence > timeout && state.awaited[&number].is_none() => {
                    break Err(call.unanswered(timeout));
                }
                None => {}
            }
        };
        state.awaited.remove(&number);
        answer
    }
}

pub(super) struct ClientHost {
    /// Weak, so that a kept position or graph does not keep its session open.
    pub replies: Weak<Replies>,
    pub timeout: Duration,
}

impl Host for ClientHost {
    fn call(&self, mut call: Call) -> Result<(), CallError> {
        let replies = self.replies.upgrade().ok_or_else(|| CallError::Broken(CLOSED.into()))?;
        if call.is_for_search {
            replies.host_calls.catch_up(&mut call, self.timeout)?;
        }
        let number = replies.host_calls.open();
        replies.send(call.request(number));
        let message = replies.host_calls.wait(number, &mut call, self.timeout)?;
        call.take(&Response::read(&message).expect("only answers are passed on").1)
    }
}
