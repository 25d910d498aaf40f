//! A session's searches: starting, following and stopping them.

use super::history::{History, SharedPosition};
use super::position::Perft;
use super::queue::{Ending, Kind, Queue, Task, Ticket};
use super::recent::{Recent, Watched};
use super::review::{self, Judgement, Review};
use super::{Deliver, Engine, Failure};
use crate::search::{Analysis, Handle, Job, Limits, Pace, Reason, Request};
use parking_lot::Mutex;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

pub(crate) const MAX_QUEUED: usize = 10_000;
/// The time that a deterministic infinite search turns into its budget of nodes.
const DETERMINISTIC_INFINITY: Duration = Duration::from_secs(1);

/// A search as it was asked for, with the options of that moment.
pub(crate) struct Order {
    /// What [`Searches::stop`] knows it by.
    pub name: String,
    pub request: Request,
    /// None for an infinite search.
    pub limits: Option<Limits>,
    pub threads: usize,
    pub pace: Pace,
}

impl Order {
    fn job<'a>(&self, owner: &'a Owner, handle: &'a Handle, on_info: &'a (dyn Fn(&Analysis) + Sync)) -> Job<'a> {
        let time = (self.pace == Pace::Deterministic).then_some(DETERMINISTIC_INFINITY);
        let limits = self.limits.unwrap_or(Limits { time, ..Limits::default() });
        let (resources, threads, pace) = (&owner.engine.resources, self.threads, self.pace);
        Job { resources, owner: owner.number, handle, limits, threads, pace, on_info }
    }

    fn ticket(&self) -> Arc<Ticket> {
        let kind = if self.limits.is_some() { Kind::Bounded } else { Kind::Infinite };
        Arc::new(Ticket { name: self.name.clone(), kind, handle: Handle::default() })
    }
}

/// The session, as far as its searches need it. The last of them to end clears up.
struct Owner {
    engine: Arc<Engine>,
    number: u64,
    wait_for_client: Box<dyn Fn() + Send + Sync>,
}

impl Drop for Owner {
    fn drop(&mut self) {
        self.engine.resources.shelf.forget(self.number);
    }
}

pub(crate) struct Searches {
    owner: Arc<Owner>,
    queue: Arc<Queue>,
    recent: Mutex<Recent>,
    /// Each unanswered request holds a copy, so this counts them.
    unanswered: Arc<()>,
}

impl Searches {
    /// `wait_for_client` is called before each search, and blocks while too many answers lie unread.
    pub(super) fn new(engine: Arc<Engine>, wait_for_client: Box<dyn Fn() + Send + Sync>) -> Self {
        let queue = Queue::new(engine.config.deterministic);
        let owner = Arc::new(Owner { number: engine.next_session(), engine, wait_for_client });
        Self { owner, queue, recent: Mutex::default(), unanswered: Arc::default() }
    }

    pub fn analyse(
        &self,
        history: &History,
        order: Order,
        on_info: impl Fn(&Analysis) + Send + Sync + 'static,
        deliver: Deliver<Analysis>,
    ) -> Result<(), Failure> {
        let (game, position) = (history.game().to_owned(), history.current().clone());
        position.check(&order.request)?;
        let ticket = order.ticket();
        let watched = Watched::new(ticket.clone());
        let (reported, finished) = (watched.clone(), watched.clone());
        let search = move |owner: &Owner, handle: &Handle| {
            let report = |analysis: &Analysis| {
                on_info(analysis);
                reported.report(analysis);
            };
            Ok(analyse(owner, handle, &game, &position, &order, &report))
        };
        let deliver = move |result| finished.finish(result, deliver);
        let key = position_key(history);
        self.submit(ticket, search, Box::new(deliver))?;
        self.recent.lock().add(key, watched, Arc::strong_count(&self.unanswered));
        Ok(())
    }

    /// Answers from the latest analysis of the position. If there is none, it runs the one that `order` gives.
    pub fn best_move(
        &self,
        history: &History,
        name: String,
        order: impl FnOnce() -> Result<Order, Failure>,
        deliver: Deliver<Analysis>,
    ) -> Result<(), Failure> {
        let latest = self.recent.lock().latest_of(position_key(history));
        let Some(latest) = latest else { return self.analyse(history, order()?, |_| (), deliver) };
        latest.follow(name, self.counted(deliver)?);
        Ok(())
    }

    pub fn review(
        &self,
        history: &History,
        order: Order,
        on_judged: impl Fn(&Judgement) + Send + 'static,
        deliver: Deliver<Review>,
    ) -> Result<(), Failure> {
        let (start, moves, ticket) = (history.start().clone(), history.moves().to_vec(), order.ticket());
        review::check(&**start)?;
        let search = move |owner: &Owner, handle: &Handle| {
            Ok(review::review(&**start, &moves, &order.request, order.job(owner, handle, &|_| ()), &on_judged)?)
        };
        self.submit(ticket, search, deliver)
    }

    pub fn perft(&self, history: &History, depth: u32, order: Order, deliver: Deliver<Perft>) -> Result<(), Failure> {
        let (position, ticket) = (history.current().clone(), order.ticket());
        if position.is_simultaneous() {
            let message = format!("perft counts moves made in turn, and in {} they are made at once", history.game());
            return Err(crate::InputError::param("game", message).into());
        }
        self.submit(ticket, move |owner, handle| Ok(position.perft(depth, order.job(owner, handle, &|_| ()))), deliver)
    }

    /// Forgets the table, the trees and the results in memory, once the searches ahead are done.
    pub fn clear(&self, deliver: Deliver<()>) -> Result<(), Failure> {
        let ticket = Ticket { name: String::new(), kind: Kind::Chore, handle: Handle::default() };
        let clear = |owner: &Owner, _: &Handle| {
            owner.engine.resources.clear();
            owner.engine.store.clear();
            Ok(())
        };
        self.submit(Arc::new(ticket), clear, deliver)?;
        self.recent.lock().forget();
        Ok(())
    }

    /// Stops the named search or all of them, and returns how many that was.
    pub fn stop(&self, name: Option<&str>) -> usize {
        match name {
            Some(name) => usize::from(self.queue.stop(name) || self.recent.lock().hurry(name)),
            None => self.queue.stop_all(),
        }
    }

    /// The bounded searches that `ask` asks for are stopped before they start.
    pub fn cutting_short(&self, ask: impl FnOnce()) {
        self.queue.set_cuts_short(true);
        ask();
        self.queue.set_cuts_short(false);
    }

    /// Waits for every answer that needs no `stop`. A deterministic session searches only during this call.
    pub fn settle(&self) {
        self.queue.settle();
    }

    /// Stops an infinite search, and waits for every answer.
    pub fn finish(&self) {
        self.queue.stop_infinite();
        self.queue.settle();
    }

    /// Stops every search, later ones too. They are still answered.
    pub fn close(&self) {
        self.queue.close();
    }

    /// Stops every search, for a client that is no longer there to be answered.
    pub fn abandon(&self) {
        self.queue.abandon();
    }

    fn submit<T: Send + 'static>(
        &self,
        ticket: Arc<Ticket>,
        search: impl FnOnce(&Owner, &Handle) -> Result<T, Failure> + Send + 'static,
        deliver: Deliver<T>,
    ) -> Result<(), Failure> {
        let (owner, deliver) = (self.owner.clone(), self.counted(deliver)?);
        let work = move |handle: &Handle| {
            (owner.wait_for_client)();
            let result = Failure::guard(|| search(&owner, handle));
            Ending { failed: result.is_err(), deliver: Box::new(|| deliver(result)) }
        };
        self.queue.push(Task { ticket, work: Box::new(work) })
    }

    fn counted<T: 'static>(&self, deliver: Deliver<T>) -> Result<Deliver<T>, Failure> {
        // One count is our own copy, and one is the running search.
        if Arc::strong_count(&self.unanswered) > MAX_QUEUED + 1 {
            let message = format!("a session may queue at most {MAX_QUEUED} searches; wait for some answers");
            return Err(Failure::past_limit("queuedSearches", MAX_QUEUED, message));
        }
        let count = self.unanswered.clone();
        Ok(Box::new(move |result| {
            drop(count);
            deliver(result);
        }))
    }
}

impl Drop for Searches {
    fn drop(&mut self) {
        self.abandon();
    }
}

/// Runs an analysis, so that a client hears of it at least once before the answer, however quick it is.
fn analyse(
    owner: &Owner,
    handle: &Handle,
    game: &str,
    position: &SharedPosition,
    order: &Order,
    report: &(dyn Fn(&Analysis) + Sync),
) -> Analysis {
    let has_reported = AtomicBool::new(false);
    let on_info = |analysis: &Analysis| {
        has_reported.store(true, Relaxed);
        report(analysis);
    };
    let job = order.job(owner, handle, &on_info);
    let mut analysis = owner.engine.store.analyse(game, &***position, &order.request, job);
    let (is_infinite, is_over) = (order.limits.is_none(), analysis.reason == Some(Reason::GameOver));
    // An infinite search that has run out of work idles from here, so its last word is sent now.
    let has_news = if has_reported.into_inner() { is_infinite && !analysis.cached } else { is_infinite || !is_over };
    if has_news && !handle.is_stopped() {
        report(&Analysis { reason: None, ..analysis.clone() });
    }
    if is_infinite && !is_over {
        analysis.reason = Some(Reason::Stopped);
    }
    analysis
}

/// The same for equal positions, however they were reached.
fn position_key(history: &History) -> u64 {
    let (description, mut hasher) = (history.current().describe(), DefaultHasher::new());
    (history.game(), description.rules, description.position).hash(&mut hasher);
    hasher.finish()
}
