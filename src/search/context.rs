//! Where a search runs, and how the outside reaches it.

use super::{Analysis, Resources};
use parking_lot::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread::Thread;

/// The surroundings of one search. It runs on the calling thread, which needs [`super::STACK_BYTES`] of stack.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub resources: &'a Resources,
    /// Whose search state is used and kept.
    pub session: u64,
    pub stop: &'a StopSignal,
    /// One thread, time counted in nodes, and reports at fixed node counts.
    pub deterministic: bool,
    /// Receives progress, on the calling thread. It must not block.
    pub on_report: &'a (dyn Fn(&Analysis, Report) + Sync),
}

/// Why progress is being reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Report {
    /// The client is due an `info`.
    Info,
    /// Only to keep the best move so far fresh, between infrequent `info`s.
    Refresh,
}

/// Lets other threads stop a search.
#[derive(Default)]
pub(crate) struct StopSignal {
    stopped: AtomicBool,
    /// It may be asleep, waiting for a core.
    main_thread: Mutex<Option<Thread>>,
}

impl StopSignal {
    /// Stops the search, also if it has not started yet.
    pub fn stop(&self) {
        self.stopped.store(true, SeqCst);
        if let Some(thread) = &*self.main_thread.lock() {
            thread.unpark();
        }
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(SeqCst)
    }

    /// Makes a stop wake the calling thread.
    pub(super) fn wake_this_thread(&self) {
        *self.main_thread.lock() = Some(std::thread::current());
    }
}
