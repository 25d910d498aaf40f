//! The engine, and its searches: queuing, following and stopping them.

use super::any_position::AnyPosition;
use super::position::text_bytes;
use super::queue::{Answer, EarlyStop, Kind, Queue, Task, TaskHandle};
use super::results::{SessionResult, SessionResults};
use super::rules_id::RulesId;
use super::unanswered::Unanswered;
use super::{Deliver, Error, Judgement, Position, Registry, Review, Shared, review};
use crate::input::{InputError, one_of};
use crate::learning::{self, Course, Progress};
use crate::model::MAX_FILE_BYTES;
use crate::search::{Analysis, Context, Owner, Perft, Reason, Report, Request, StopSignal};
use parking_lot::Mutex;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

/// The time that a deterministic infinite search turns into its budget of nodes.
const DETERMINISTIC_INFINITY: Duration = Duration::from_secs(1);

/// Analyses and reviews positions of any registered game.
///
/// It keeps its transposition table, search trees and results from one call to the next. It can be shared between
/// threads, whose searches then take turns.
///
/// ```
/// use kibitzer::{Config, Engine, Outcome, Registry, Request};
/// use serde_json::json;
///
/// let engine = Engine::new(Registry::default(), Config::default())?;
/// let mut position = engine.position("fill", json!({"preset": "filler"}), json!({"width": 5, "height": 4}))?;
/// let first = engine.analyse(&position, Request::default(), |_| ())?;
/// assert!(first.score.exact);
///
/// position.play(first.best_move().expect("the game is not over"))?;
/// let reply = engine.analyse(&position, Request::default(), |so_far| println!("depth {}", so_far.depth))?;
/// assert_eq!(reply.score.margin, -first.score.margin);
/// # Ok::<(), kibitzer::Error>(())
/// ```
pub struct Engine {
    session: Arc<Session>,
    /// The daemon's games, and those that this engine's client has registered.
    pub(super) registry: Mutex<Arc<Registry>>,
    queue: Arc<Queue>,
    results: Mutex<SessionResults>,
    pub(crate) unanswered: Arc<Unanswered>,
    /// Set where no other engine shares the store.
    pub(super) closes_store: bool,
}

/// The part of an engine that its queued searches hold. The last of them to end clears up.
struct Session {
    shared: Arc<Shared>,
    number: u64,
    wait_for_client: Box<dyn Fn() + Send + Sync>,
}

impl Session {
    fn context<'a>(&'a self, stop: &'a StopSignal, on_report: &'a (dyn Fn(&Analysis, Report) + Sync)) -> Context<'a> {
        let Shared { resources, config, .. } = &*self.shared;
        Context { resources, session: self.number, stop, deterministic: config.deterministic, on_report }
    }

    /// Runs an analysis, so that a client hears of it at least once before the answer, however quick it is.
    fn analyse(
        &self,
        game: &RulesId,
        position: &dyn AnyPosition,
        mut request: Request,
        context: Context,
    ) -> Result<Analysis, Error> {
        if request.infinite && context.deterministic {
            request = request.time(DETERMINISTIC_INFINITY);
        }
        let has_informed = AtomicBool::new(false);
        let on_report = |analysis: &Analysis, report| {
            has_informed.fetch_or(report == Report::Info, Relaxed);
            (context.on_report)(analysis, report);
        };
        let mut analysis =
            self.shared.results.analyse(game, position, &request, Context { on_report: &on_report, ..context })?;
        let is_over = analysis.reason == Some(Reason::GameOver);
        // An infinite search that has run out of work idles from here, so its final state is sent now.
        let needs_info = match has_informed.into_inner() {
            true => request.infinite && !analysis.cached,
            false => request.infinite || !is_over,
        };
        if needs_info && !context.stop.is_stopped() {
            (context.on_report)(&Analysis { reason: None, ..analysis.clone() }, Report::Info);
        }
        if request.infinite && !is_over {
            analysis.reason = Some(Reason::Stopped);
        }
        tracing::debug!(session = self.number, game = game.name(), analysis.algorithm, analysis.depth, analysis.nodes, ?analysis.time, ?analysis.reason, analysis.cached, "search ended");
        Ok(analysis)
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.shared.resources.states.forget(Owner::Session(self.number));
    }
}

/// The calls that do not wait. Each search has a `name`, by which it can be stopped.
impl Engine {
    /// An engine for one client of a daemon. `wait_for_client` is called before each search, and blocks while too many
    /// answers lie unread.
    pub(crate) fn for_client(shared: Arc<Shared>, wait_for_client: impl Fn() + Send + Sync + 'static) -> Self {
        let queue = Queue::new(shared.config.deterministic);
        let registry = Mutex::new(shared.registry.clone());
        let session = Session { number: shared.next_session(), shared, wait_for_client: Box::new(wait_for_client) };
        Self {
            session: session.into(),
            registry,
            queue,
            results: Mutex::default(),
            unanswered: Arc::default(),
            closes_store: false,
        }
    }

    pub(crate) fn shared(&self) -> &Shared {
        &self.session.shared
    }

    pub(crate) fn registry(&self) -> Arc<Registry> {
        self.registry.lock().clone()
    }

    pub(crate) fn start_analysis(
        &self,
        name: String,
        position: &Position,
        request: Request,
        on_info: impl Fn(&Analysis) + Send + Sync + 'static,
        deliver: Deliver<Analysis>,
    ) -> Result<(), Error> {
        self.check(position, &request)?;
        position.current().check(&request)?;
        let (game, current) = (position.rules_id().clone(), position.current().clone());
        let bytes = current.bytes() + text_bytes(&request.search_moves);
        let handle = TaskHandle::new(name, if request.infinite { Kind::Infinite } else { Kind::Bounded });
        let result = SessionResult::pending(handle.clone());
        let is_weak = request.is_handicapped();
        let (updated, finished, sends_info) = (result.clone(), result.clone(), request.sends_info);
        let search = move |session: &Session, stop: &StopSignal| {
            let on_report = |analysis: &Analysis, report| {
                if report == Report::Info && sends_info {
                    on_info(analysis);
                }
                updated.update(analysis);
            };
            session.analyse(&game, &**current, request, session.context(stop, &on_report))
        };
        self.submit(handle, bytes, search, Box::new(move |answer| finished.finish(answer, deliver)))?;
        if !is_weak {
            self.results.lock().add(position.hash(), result, self.unanswered.count());
        }
        Ok(())
    }

    /// Answers from the latest analysis of the position at full skill. If there is none, it runs `request`.
    pub(crate) fn start_best_move(
        &self,
        name: String,
        position: &Position,
        request: Request,
        deliver: Deliver<Analysis>,
    ) -> Result<(), Error> {
        let latest = self.results.lock().latest_of(position.hash());
        let Some(latest) = latest else { return self.start_analysis(name, position, request, |_| (), deliver) };
        latest.subscribe(name, self.counted(0, deliver)?);
        Ok(())
    }

    pub(crate) fn start_review(
        &self,
        name: String,
        position: &Position,
        request: Request,
        on_judged: impl Fn(&Judgement) + Send + 'static,
        deliver: Deliver<Review>,
    ) -> Result<(), Error> {
        self.check(position, &request)?;
        let game = position.clone();
        let search = move |session: &Session, stop: &StopSignal| {
            review::review(game, &request, session.context(stop, &|_, _| ()), &on_judged)
        };
        self.submit(TaskHandle::new(name, Kind::Bounded), position.bytes(), search, deliver)
    }

    pub(crate) fn start_perft(
        &self,
        name: String,
        position: &Position,
        depth: u32,
        deliver: Deliver<Perft>,
    ) -> Result<(), Error> {
        let current = position.current().clone();
        if current.is_simultaneous() {
            let message = format!("perft counts moves made in turn, and in {} they are made at once", position.game());
            return Err(InputError::param("game", message).into());
        }
        let count = move |session: &Session, stop: &StopSignal| current.perft(depth, session.context(stop, &|_, _| ()));
        self.submit(TaskHandle::new(name, Kind::Bounded), position.current().bytes(), count, deliver)
    }

    pub(crate) fn start_learning(
        &self,
        name: String,
        course: Course,
        on_progress: impl Fn(&Progress) + Send + Sync + 'static,
        deliver: Deliver<Progress>,
    ) -> Result<(), Error> {
        course.request.check()?;
        let bytes = 2 * MAX_FILE_BYTES * usize::from(course.start.is_some());
        let learn = move |session: &Session, stop: &StopSignal| {
            learning::learn(&course, session.context(stop, &|_, _| ()), &on_progress)
        };
        self.submit(TaskHandle::new(name, Kind::Bounded), bytes, learn, deliver)
    }

    /// With `keeps_learned`, the first models of hosted games stay.
    pub(crate) fn start_clear(&self, keeps_learned: bool, deliver: Deliver<()>) -> Result<(), Error> {
        let clear = move |session: &Session, _: &StopSignal| {
            session.shared.resources.clear(keeps_learned);
            session.shared.results.clear();
            Ok(())
        };
        self.submit(TaskHandle::new(String::new(), Kind::Unstoppable), 0, clear, deliver)?;
        self.results.lock().clear();
        Ok(())
    }

    /// Stops the named search or all of them, and returns how many that was.
    pub(crate) fn stop_searches(&self, name: Option<&str>) -> usize {
        let stopped_early = self.queue.end_early_stop(name);
        match name {
            Some(name) => {
                usize::from(stopped_early > 0 || self.queue.stop(name) || self.results.lock().answer_now(name))
            }
            None => stopped_early + self.queue.stop_all(),
        }
    }

    /// Acts on a stop that still waits behind earlier requests. It stops the named search or all of them, also as they
    /// arrive, until it is dropped or [`Engine::stop_searches`] is called with that name. That call counts them.
    pub(crate) fn stop_early(&self, name: Option<String>) -> EarlyStop {
        self.queue.stop_early(name)
    }

    /// The bounded searches that `ask` asks for are stopped before they start.
    pub(crate) fn cutting_short(&self, ask: impl FnOnce()) {
        self.queue.set_cuts_short(true);
        ask();
        self.queue.set_cuts_short(false);
    }

    /// Waits for every answer that needs no `stop`. A deterministic engine searches only during this call.
    pub(crate) fn settle(&self) {
        self.queue.settle();
    }

    /// Stops an infinite search, and waits for every answer.
    pub(crate) fn finish(&self) {
        self.queue.stop_infinite();
        self.queue.settle();
    }

    /// Stops every search, later ones too. They are still answered.
    pub(crate) fn close(&self) {
        self.queue.close();
    }

    /// Stops every search, for a client that is no longer there to be answered.
    pub(crate) fn abandon(&self) {
        self.unanswered.abandon();
        self.queue.abandon();
    }

    fn check(&self, position: &Position, request: &Request) -> Result<(), InputError> {
        one_of("algorithm", &request.algorithm, self.registry().game(position.game())?.algorithms)?;
        request.check()
    }

    /// `bytes` is the memory that `search` holds while it waits.
    fn submit<T: Send + 'static>(
        &self,
        handle: Arc<TaskHandle>,
        bytes: usize,
        search: impl FnOnce(&Session, &StopSignal) -> Result<T, Error> + Send + 'static,
        deliver: Deliver<T>,
    ) -> Result<(), Error> {
        let (session, deliver) = (self.session.clone(), self.counted(bytes, deliver)?);
        let work = move |stop: &StopSignal| {
            (session.wait_for_client)();
            let result = Error::catch_panic(|| search(&session, stop));
            Answer { failed: result.is_err(), deliver: Box::new(|| deliver(result)) }
        };
        self.queue.push(Task { handle, work: Box::new(work) })
    }

    fn counted<T: 'static>(&self, bytes: usize, deliver: Deliver<T>) -> Result<Deliver<T>, Error> {
        let ticket = self.unanswered.add(bytes)?;
        Ok(Box::new(move |result| {
            drop(ticket);
            deliver(result);
        }))
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.abandon();
        // The search thread may still hold the results when the process ends, so their own drop could come too late.
        if self.closes_store {
            self.shared().results.close();
        }
    }
}
