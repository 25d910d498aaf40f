//! A session's unanswered searches, which are bounded in number and in memory.

use super::Error;
use parking_lot::{Condvar, Mutex};
use std::sync::Arc;

/// The searches that may wait behind the running one.
pub(crate) const MAX_QUEUED: usize = 10_000;
/// With this much memory in their positions and moves, there is no room for more.
const MAX_BYTES: usize = 16 << 20;
/// A search of up to this size is bounded by the count alone.
const ORDINARY_BYTES: usize = 2 << 10;

#[derive(Default)]
pub(crate) struct Unanswered {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    count: usize,
    bytes: usize,
    abandoned: bool,
}

impl State {
    fn has_room(&self, searches: usize) -> bool {
        // A lone search may be infinite, and then only the next one ends it.
        self.count + searches <= MAX_QUEUED + 1 && (self.bytes <= MAX_BYTES || searches == 0 || self.count <= 1)
    }
}

/// Counts as one search, and as so many bytes, until it is dropped.
pub(super) struct Ticket(Arc<Unanswered>, usize);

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

    /// Callers wait for room between messages, so only the members of a batch can be refused.
    pub(super) fn add(self: &Arc<Self>, bytes: usize) -> Result<Ticket, Error> {
        let (mut state, bytes) = (self.state.lock(), bytes.saturating_sub(ORDINARY_BYTES));
        if state.count > MAX_QUEUED {
            let message = format!("a session may queue at most {MAX_QUEUED} searches; wait for some answers");
            return Err(Error::past_limit("queuedSearches", MAX_QUEUED, message));
        }
        if state.bytes > 2 * MAX_BYTES && state.count > 1 {
            let message = "the positions of the queued searches take too much memory; send fewer in one batch";
            return Err(Error::past_limit("queuedBytes", 2 * MAX_BYTES, message.into()));
        }
        (state.count, state.bytes) = (state.count + 1, state.bytes + bytes);
        Ok(Ticket(self.clone(), bytes))
    }

    pub(super) fn abandon(&self) {
        self.state.lock().abandoned = true;
        self.changed.notify_all();
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        let mut state = self.0.state.lock();
        (state.count, state.bytes) = (state.count - 1, state.bytes - self.1);
        self.0.changed.notify_all();
    }
}
