//! A command as a host: as many copies of it as there are threads that search at once.

use super::host_process::HostProcess;
use super::sources::Sources;
use crate::hosted::{Call, CallError, Host, HostDescription, POLL_INTERVAL};
use crate::transport::logging;
use parking_lot::{Mutex, MutexGuard};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, SystemTime};

/// How long closing waits for a call that is in progress to notice.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);
const CHANGED: &str = "the rules have changed since kibitzer started; start it again to use the new ones";

type Slot<'a> = MutexGuard<'a, Option<HostProcess>>;

pub(super) struct CommandHost {
    pub line: String,
    /// Those of the first copy, which every later one must have too.
    pub description: HostDescription,
    pub sources: Sources,
    timeout: Duration,
    /// One for each core. Each is empty until it is needed, and after a fault.
    slots: Box<[Mutex<Option<HostProcess>>]>,
    /// How many of them may be used. Once the rules have changed, no more copies can be had.
    usable: AtomicUsize,
    /// The calls that searches are making just now.
    searching: AtomicUsize,
    is_closed: AtomicBool,
}

impl CommandHost {
    /// Starts the first copy.
    pub fn start(line: &str, timeout: Duration) -> Result<Self, CallError> {
        let start = || {
            let mut process = HostProcess::start(line)?;
            match process.identify(line, timeout, &mut || true) {
                Ok((description, sources)) => Ok((process, description, sources)),
                Err(error) => Err(process.fail(error)),
            }
        };
        let (started, mut first) = (SystemTime::now(), start()?);
        // A file that was saved while the host started may not be the one that it loaded.
        if first.2.has_changed_since(started) {
            drop(first);
            first = start()?;
        }
        let (mut process, description, sources) = first;
        process.is_verified = true;
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let slots = [Some(process)].into_iter().chain((1..cores).map(|_| None)).map(Mutex::new).collect();
        let (usable, searching, is_closed) = (cores.into(), 0.into(), false.into());
        Ok(Self { line: line.into(), description, sources, timeout, slots, usable, searching, is_closed })
    }

    /// Ends every copy, and starts no more.
    pub fn close(&self) {
        self.is_closed.store(true, Relaxed);
        self.slots.iter().filter_map(|slot| slot.try_lock_for(CLOSE_TIMEOUT)).for_each(|mut slot| *slot = None);
    }

    /// A free slot and its index. An idle copy is best, then one still busy with an abandoned request, then a new one.
    fn take_slot(&self, keep_going: &mut dyn FnMut() -> bool) -> Result<(usize, Slot<'_>), CallError> {
        for turn in 0.. {
            let count = self.searching.load(Relaxed).clamp(1, self.usable.load(Relaxed));
            let readiness = |(_, slot): &(_, Slot)| slot.as_ref().map_or(2, |process| u8::from(process.is_behind()));
            let free =
                (0..count).filter_map(|index| Some((index, self.slots[index].try_lock()?))).min_by_key(readiness);
            let wait = || Some((turn % count, self.slots[turn % count].try_lock_for(POLL_INTERVAL)?));
            if let Some(slot) = free.or_else(wait) {
                return Ok(slot);
            }
            if !keep_going() {
                break;
            }
        }
        Err(CallError::Halted)
    }

    /// Makes the call, unless the slot's copy turns out to have other rules. Then it gives None.
    fn call_in(&self, slot: &mut Option<HostProcess>, call: &mut Call) -> Option<Result<(), CallError>> {
        if self.is_closed.load(Relaxed) {
            return Some(Err(CallError::Broken("the daemon is ending".into())));
        }
        match slot.as_mut().map(|process| process.catch_up(call, self.timeout)) {
            // The fault is that of an abandoned request, so this one gets a fresh copy.
            Some(Err(CallError::Broken(_))) => *slot = None,
            Some(Err(halted)) => return Some(Err(halted)),
            _ => {}
        }
        let mut process = match slot.take().map_or_else(|| HostProcess::start(&self.line), Ok) {
            Ok(process) => process,
            Err(error) => return Some(Err(error)),
        };
        let answer = match self.verify(&mut process, call.keep_going) {
            Ok(true) => process.call(call, self.timeout),
            Ok(false) => return None,
            Err(error) => Err(error),
        };
        if let Err(error @ CallError::Broken(_)) = answer {
            return Some(Err(process.fail(error)));
        }
        *slot = Some(process);
        Some(answer)
    }

    /// Whether a copy has the rules of the first.
    fn verify(&self, process: &mut HostProcess, keep_going: &mut dyn FnMut() -> bool) -> Result<bool, CallError> {
        if !process.is_verified {
            let (description, sources) = process.identify(&self.line, self.timeout, keep_going)?;
            process.is_verified = description == self.description && sources.agree_with(&self.sources);
        }
        Ok(process.is_verified)
    }

    fn call_any(&self, call: &mut Call) -> Result<(), CallError> {
        loop {
            let (index, mut slot) = self.take_slot(call.keep_going)?;
            let answer = self.call_in(&mut slot, call);
            // A search would take the copy again at once, and other calls would never get it.
            MutexGuard::unlock_fair(slot);
            match (answer, index) {
                (Some(answer), _) => return answer,
                (None, 0) => return Err(CallError::Broken(CHANGED.into())),
                (None, _) if self.usable.fetch_min(index, Relaxed) == self.slots.len() => {
                    logging::print(&format!("warning: --rules {:?}: {CHANGED}", self.line));
                }
                (None, _) => {}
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
        let answer = self.call_any(&mut call);
        self.searching.fetch_sub(searches, Relaxed);
        answer
    }
}
