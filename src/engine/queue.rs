//! The order of a session's searches: one after another, on a thread that the session keeps.

use super::Error;
use crate::search::{STACK_BYTES, StopSignal};
use parking_lot::{Condvar, Mutex, MutexGuard};
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Bounded,
    /// Answered only once it is stopped, which the next task does.
    Infinite,
    /// Takes its turn, but is no search: nothing stops it.
    Unstoppable,
}

/// A task, as seen by those who may stop it.
pub(super) struct TaskHandle {
    /// The name of its request.
    name: String,
    kind: Kind,
    signal: StopSignal,
}

impl TaskHandle {
    pub fn new(name: String, kind: Kind) -> Arc<Self> {
        Arc::new(Self { name, kind, signal: StopSignal::default() })
    }

    /// Whether this is an infinite search that nothing has stopped yet.
    pub fn is_endless(&self) -> bool {
        self.kind == Kind::Infinite && !self.signal.is_stopped()
    }

    /// False if there was nothing to stop.
    fn stop(&self) -> bool {
        let stoppable = self.kind != Kind::Unstoppable && !self.signal.is_stopped();
        self.signal.stop();
        stoppable
    }
}

/// A task's answer, ready to be sent.
pub(super) struct Answer {
    /// A failure is sent at once, even for an infinite search.
    pub failed: bool,
    pub deliver: Box<dyn FnOnce() + Send>,
}

pub(super) struct Task {
    pub handle: Arc<TaskHandle>,
    pub work: Box<dyn FnOnce(&StopSignal) -> Answer + Send>,
}

const MAIN: usize = 0;
/// Answers searches that were stopped while they waited, so that they need not wait for the one ahead.
const CANCELLED: usize = 1;

/// A thread and its tasks.
#[derive(Default)]
struct Lane {
    waiting: VecDeque<Task>,
    running: Option<Arc<TaskHandle>>,
    has_thread: bool,
    is_busy: bool,
}

impl Lane {
    fn has_work(&self) -> bool {
        self.running.as_ref().map_or(!self.waiting.is_empty(), |handle| !handle.is_endless())
    }

    fn handles(&self) -> impl DoubleEndedIterator<Item = &Arc<TaskHandle>> {
        self.running.iter().chain(self.waiting.iter().map(|task| &task.handle))
    }
}

/// The name that an early stop is for, or None for all, and its number in the order of arrival.
type EarlyStopKey = (Option<String>, u64);

/// A stop that is in force ahead of its turn, until it is dropped.
pub(crate) struct EarlyStop {
    queue: Arc<Queue>,
    key: EarlyStopKey,
}

impl Drop for EarlyStop {
    fn drop(&mut self) {
        self.queue.state.lock().early_stops.remove(&self.key);
    }
}

#[derive(Default)]
struct State {
    lanes: [Lane; 2],
    /// While set, no task starts and none is answered.
    paused: bool,
    /// While set, bounded searches are stopped as they arrive.
    cuts_short: bool,
    /// How many searches each has stopped so far.
    early_stops: BTreeMap<EarlyStopKey, usize>,
    next_early_stop: u64,
    closed: bool,
}

impl State {
    fn first_early_stop(&mut self, name: Option<&str>) -> Option<(&EarlyStopKey, &mut usize)> {
        let key = |number| (name.map(String::from), number);
        self.early_stops.range_mut(key(0)..key(u64::MAX)).next()
    }

    /// Returns how many searches this stopped.
    fn stop_all(&self) -> usize {
        self.lanes[MAIN].handles().filter(|handle| handle.stop()).count()
    }
}

pub(super) struct Queue {
    state: Mutex<State>,
    changed: Condvar,
    /// Work only within [`Queue::settle`], so that the order of answers never depends on timing.
    in_lockstep: bool,
}

impl Queue {
    pub fn new(in_lockstep: bool) -> Arc<Self> {
        let state = Mutex::new(State { paused: in_lockstep, ..State::default() });
        Arc::new(Self { state, changed: Condvar::new(), in_lockstep })
    }

    pub fn push(self: &Arc<Self>, task: Task) -> Result<(), Error> {
        self.change(|state| {
            self.ensure_thread(state, MAIN)?;
            Self::stop_infinite_in(state);
            if state.closed || (state.cuts_short && task.handle.kind == Kind::Bounded) {
                task.handle.stop();
            }
            let handle = task.handle.clone();
            state.lanes[MAIN].waiting.push_back(task);
            if let Some((_, count)) = state.first_early_stop(None) {
                *count += usize::from(handle.stop());
            } else if state.first_early_stop(Some(&handle.name)).is_some() {
                let stopped = self.stop_in(state, &handle.name);
                state
                    .first_early_stop(Some(&handle.name))
                    .into_iter()
                    .for_each(|(_, count)| *count += usize::from(stopped));
            }
            Ok(())
        })
    }

    /// Returns how many searches this stopped.
    pub fn stop_all(&self) -> usize {
        self.change(|state| state.stop_all())
    }

    /// Returns whether this stopped a search.
    pub fn stop(self: &Arc<Self>, name: &str) -> bool {
        self.change(|state| self.stop_in(state, name))
    }

    /// Stops the named search or all of them, and also those that are pushed while the result is in force.
    pub fn stop_early(self: &Arc<Self>, name: Option<String>) -> EarlyStop {
        self.change(|state| {
            let stopped = match &name {
                Some(name) => usize::from(self.stop_in(state, name)),
                None => state.stop_all(),
            };
            state.next_early_stop += 1;
            let key = (name, state.next_early_stop);
            state.early_stops.insert(key.clone(), stopped);
            EarlyStop { queue: self.clone(), key }
        })
    }

    /// Ends the oldest early stop for this name, if there is one, and returns how many searches it stopped.
    pub fn end_early_stop(&self, name: Option<&str>) -> usize {
        let mut state = self.state.lock();
        let key = state.first_early_stop(name).map(|(key, _)| key.clone());
        key.and_then(|key| state.early_stops.remove(&key)).unwrap_or(0)
    }

    pub fn set_cuts_short(&self, cuts_short: bool) {
        self.state.lock().cuts_short = cuts_short;
    }

    pub fn stop_infinite(&self) {
        self.change(|state| Self::stop_infinite_in(state));
    }

    /// Stops every search, later ones too, and lets the threads end once all are answered.
    pub fn close(&self) {
        self.change(|state| state.closed = true);
        self.stop_all();
    }

    /// Closes the queue, and drops the waiting tasks unanswered.
    pub fn abandon(&self) {
        let _dropped = self.change(|state| {
            state.paused = false;
            state.lanes.each_mut().map(|lane| std::mem::take(&mut lane.waiting))
        });
        self.close();
    }

    /// Waits until all is answered, but for an infinite search that has nothing left to do.
    pub fn settle(&self) {
        let mut state = self.state.lock();
        state.paused = false;
        self.changed.notify_all();
        while state.lanes.iter().any(|lane| lane.is_busy || lane.has_work()) {
            self.changed.wait(&mut state);
        }
        state.paused = self.in_lockstep && !state.closed;
    }

    fn stop_in(self: &Arc<Self>, state: &mut State, name: &str) -> bool {
        let stopped = state.lanes[MAIN].handles().any(|handle| handle.name == name && handle.stop());
        let place = state.lanes[MAIN].waiting.iter().position(|task| stopped && task.handle.name == name);
        if let Some(place) = place
            && self.ensure_thread(state, CANCELLED).is_ok()
        {
            let task = state.lanes[MAIN].waiting.remove(place);
            state.lanes[CANCELLED].waiting.extend(task);
        }
        stopped
    }

    /// Only the last task can be an endless search, since each one stops those ahead.
    fn stop_infinite_in(state: &State) {
        if let Some(last) = state.lanes[MAIN].handles().next_back().filter(|handle| handle.is_endless()) {
            last.stop();
        }
    }

    fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.state.lock());
        self.changed.notify_all();
        result
    }

    fn ensure_thread(self: &Arc<Self>, state: &mut State, lane: usize) -> Result<(), Error> {
        if !state.lanes[lane].has_thread {
            let (queue, builder) = (self.clone(), std::thread::Builder::new().name("search".into()));
            let started = builder.stack_size(STACK_BYTES).spawn(move || queue.serve(lane));
            started.map_err(|error| Error::Internal(format!("cannot start a search thread: {error}")))?;
            state.lanes[lane].has_thread = true;
        }
        Ok(())
    }

    fn serve(&self, lane: usize) {
        let mut state = self.state.lock();
        loop {
            self.wait_until(&mut state, lane, |state| state.closed || state.lanes[lane].has_work());
            let Some(Task { handle, work }) = state.lanes[lane].waiting.pop_front() else { break };
            state.lanes[lane].running = Some(handle.clone());
            let answer = MutexGuard::unlocked(&mut state, || work(&handle.signal));
            self.wait_until(&mut state, lane, |_| answer.failed || !handle.is_endless());
            state.lanes[lane].running = None;
            MutexGuard::unlocked(&mut state, answer.deliver);
        }
        state.lanes[lane] = Lane::default();
        self.changed.notify_all();
    }

    /// Sleeps until `is_due` holds and the queue is not paused.
    fn wait_until(&self, state: &mut MutexGuard<State>, lane: usize, is_due: impl Fn(&State) -> bool) {
        while state.paused || !is_due(state) {
            if std::mem::take(&mut state.lanes[lane].is_busy) {
                self.changed.notify_all();
            }
            self.changed.wait(state);
        }
        state.lanes[lane].is_busy = true;
    }
}
