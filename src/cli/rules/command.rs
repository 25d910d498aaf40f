//! A command as a host: as many copies of it as there are threads that search at once.

use super::copy::Copy;
use crate::hosted::{Call, CallError, Host, POLL_INTERVAL};
use parking_lot::{Mutex, MutexGuard};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

/// How long closing waits for a call that is in progress to notice.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);

pub(super) struct CommandHost {
    pub line: String,
    timeout: Duration,
    /// One for each core. Each is empty until it is needed, and after a fault.
    slots: Box<[Mutex<Option<Copy>>]>,
    /// The calls that searches are making just now.
    searching: AtomicUsize,
    is_closed: AtomicBool,
}

impl CommandHost {
    pub fn new(line: &str, timeout: Duration) -> Self {
        let slots = (0..std::thread::available_parallelism().map_or(1, usize::from)).map(|_| Mutex::new(None));
        Self { line: line.into(), timeout, slots: slots.collect(), searching: 0.into(), is_closed: false.into() }
    }

    /// Ends every copy, and starts no more.
    pub fn close(&self) {
        self.is_closed.store(true, Relaxed);
        self.slots.iter().filter_map(|slot| slot.try_lock_for(CLOSE_TIMEOUT)).for_each(|mut slot| *slot = None);
    }

    /// An idle copy if there is one, or else one that owes an answer nobody wants, or else room for a new one.
    fn take_slot(&self, keep_going: &mut dyn FnMut() -> bool) -> Result<MutexGuard<'_, Option<Copy>>, CallError> {
        for turn in 0.. {
            let slots = &self.slots[..self.searching.load(Relaxed).clamp(1, self.slots.len())];
            let readiness =
                |slot: &MutexGuard<Option<Copy>>| slot.as_ref().map_or(2, |copy| u8::from(copy.is_behind()));
            let free = slots.iter().filter_map(Mutex::try_lock).min_by_key(readiness);
            if let Some(slot) = free.or_else(|| slots[turn % slots.len()].try_lock_for(POLL_INTERVAL)) {
                return Ok(slot);
            }
            if !keep_going() {
                break;
            }
        }
        Err(CallError::Halted)
    }

    fn call_in(&self, slot: &mut Option<Copy>, call: &mut Call) -> Result<(), CallError> {
        let mut copy = slot.take().map_or_else(|| Copy::start(&self.line), Ok)?;
        let was_behind = copy.is_behind();
        match copy.call(call, self.timeout) {
            // The fault is that of a request which was given up, so this one gets a fresh copy.
            Err(CallError::Broken(_)) if was_behind && copy.is_on_an_earlier_request() => {
                drop(copy);
                self.call_in(slot, call)
            }
            Err(CallError::Broken(cause)) => Err(CallError::Broken(cause + &copy.end())),
            answer => {
                *slot = Some(copy);
                answer
            }
        }
    }
}

impl Host for CommandHost {
    fn call(&self, call: Call) -> Result<(), CallError> {
        let (searches, keep_going) = (usize::from(call.is_for_search), call.keep_going);
        let mut call =
            Call { keep_going: &mut || !self.is_closed.load(Relaxed) && keep_going(), read: &mut *call.read, ..call };
        self.searching.fetch_add(searches, Relaxed);
        let answer = self.take_slot(call.keep_going).and_then(|mut slot| {
            let answer = match self.is_closed.load(Relaxed) {
                true => Err(CallError::Broken("the daemon is ending".into())),
                false => self.call_in(&mut slot, &mut call),
            };
            // A search would take the copy again at once, and other calls would never get it.
            MutexGuard::unlock_fair(slot);
            answer
        });
        self.searching.fetch_sub(searches, Relaxed);
        answer
    }
}
