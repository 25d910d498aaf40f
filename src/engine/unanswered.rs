//! The count of a session's unanswered searches, which is bounded.

use super::Error;
use parking_lot::{Condvar, Mutex};
use std::sync::Arc;

/// The searches that may wait behind the running one.
pub(crate) const MAX_QUEUED: usize = 10_000;

#[derive(Default)]
pub(crate) struct Unanswered {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    count: usize,
    abandoned: bool,
}

impl State {
    fn has_room(&self, searches: usize) -> bool {
        self.count + searches <= MAX_QUEUED + 1
    }
}

/// Counts as one search until it is dropped.
pub(super) struct Ticket(Arc<Unanswered>);

impl Unanswered {
    pub fn count(&self) -> usize {
        self.state.lock().count
    }

    pub fn has_room(&self, searches: usize) -> bool {
        self.state.lock().has_room(searches)
    }

    /// False if the session is abandoned, so that no answer will make room.
    pub fn wait_for_room(&self, searches: usize) -> bool {
        let mut state = self.state.lock();
        self.changed.wait_while(&mut state, |state| !state.has_room(searches) && !state.abandoned);
        !state.abandoned
    }

    pub(super) fn add(self: &Arc<Self>) -> Result<Ticket, Error> {
        let mut state = self.state.lock();
        if !state.has_room(1) {
            let message = format!("a session may queue at most {MAX_QUEUED} searches; wait for some answers");
            return Err(Error::past_limit("queuedSearches", MAX_QUEUED, message));
        }
        state.count += 1;
        Ok(Ticket(self.clone()))
    }

    pub(super) fn abandon(&self) {
        self.state.lock().abandoned = true;
        self.changed.notify_all();
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.0.state.lock().count -= 1;
        self.0.changed.notify_all();
    }
}
