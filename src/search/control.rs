//! The driver that every search runs under: it keeps the limits and counts, and starts the threads.

use super::cores::{Core, Loan};
use super::reports::ReportSchedule;
use super::settling::Settling;
use super::table::Table;
use super::worker::{MainThread, Worker};
use super::{Analysis, Context, Reason, Request, TableUse, TimeHints};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// Enough for all the nodes that any level below full skill searches.
const HANDICAPPED_HASH_MB: usize = 4;

/// A search that the driver can run on any number of threads.
pub(crate) trait Search: Sync {
    /// Searches until [`Worker::tick`] says to stop, or calls [`Control::finish`] and returns.
    /// Helpers come and go at any time, so no result may depend on one staying.
    fn work(&self, worker: &mut Worker);

    /// What is known so far, with a legal move even if no work was done. The main thread calls this from within
    /// [`Worker::tick`], so hold no lock across a tick.
    fn analysis(&self) -> Analysis;
}

/// One running search, shared by its threads. Its time runs from [`Control::start`].
pub(crate) struct Control<'a> {
    pub request: &'a Request,
    pub context: Context<'a>,
    /// The most threads that it may run on.
    pub threads: usize,
    pub(super) table: Arc<Table>,
    started: Instant,
    pub(super) deadline: Option<Instant>,
    pub(super) node_limit: Option<(u64, Reason)>,
    pub(super) nodes: AtomicU64,
    pub(super) hits: AtomicU64,
    pub(super) helpers: AtomicUsize,
    pub(super) settling: Settling,
    reason: OnceLock<Reason>,
}

/// What a search is set up on and starts on: a core or a loan. It has neither if it ended while waiting for them.
pub(crate) struct FirstSlice<'a> {
    core: Option<Core<'a>>,
    loan: Option<Loan<'a>>,
}

impl<'a> Control<'a> {
    /// Starts the clock and waits for the first slice, since setting a search up is work too.
    pub fn start(request: &'a Request, context: Context<'a>, hints: TimeHints) -> (Self, FirstSlice<'a>) {
        let (control, cores) = (Self::new(request, context, hints), &context.resources.cores);
        context.stop.wake_this_thread();
        let idle = cores.try_take();
        let loan = idle.is_none().then(|| cores.try_borrow()).flatten();
        let core = if idle.is_none() && loan.is_none() { control.wait_for_core(true) } else { idle };
        (control, FirstSlice { core, loan })
    }

    fn new(request: &'a Request, context: Context<'a>, hints: TimeHints) -> Self {
        let started = Instant::now();
        let mut time_limit = request.limits.time_for_move(hints.moves_left);
        let mut node_limit = request.limits.nodes.map(|nodes| (nodes, Reason::Nodes));
        let mut threads = request.threads.clamp(1, context.resources.cores());
        if context.deterministic {
            threads = 1;
            let timed = time_limit.take().map(|time| (hints.nodes_in(time), Reason::Time));
            node_limit = node_limit.into_iter().chain(timed).min_by_key(|&(nodes, _)| nodes);
        }
        // A weak level plays the same whatever ran before, so it starts from an empty table of its own.
        let own_table = request.is_handicapped().then(|| Table::new(HANDICAPPED_HASH_MB).ok()).flatten();
        Self {
            request,
            context,
            threads,
            table: own_table.map_or_else(|| context.resources.table(), Arc::new),
            started,
            deadline: time_limit.and_then(|time| started.checked_add(time)),
            node_limit,
            nodes: AtomicU64::new(0),
            hits: AtomicU64::new(0),
            helpers: AtomicUsize::new(0),
            settling: Settling::default(),
            reason: OnceLock::new(),
        }
    }

    /// Ends the search on every thread. The first reason given stands.
    pub fn finish(&self, reason: Reason) {
        let _ = self.reason.set(reason);
    }

    /// Why the search ended, once it has.
    pub fn reason(&self) -> Option<Reason> {
        self.reason.get().copied()
    }

    /// The nodes of all threads, up to their last checks.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// The nodes that the limits allow after `nodes`: at the rate so far, or at first at `nodes_per_ms` a thread.
    /// It reads the clock only under a time limit.
    pub fn nodes_left(&self, nodes: u64, nodes_per_ms: u64) -> u64 {
        let timed = self.deadline.map(|deadline| {
            let now = Instant::now();
            let rate = match nodes {
                ..2000 => (1000 * nodes_per_ms * self.threads as u64) as f64,
                _ => nodes as f64 / (now - self.started).as_secs_f64(),
            };
            (deadline.saturating_duration_since(now).as_secs_f64() * rate) as u64
        });
        let counted = self.node_limit.map(|(limit, _)| limit.saturating_sub(nodes));
        timed.into_iter().chain(counted).min().unwrap_or(u64::MAX)
    }

    /// The part of its time or of its nodes that is spent, after `nodes`.
    pub(super) fn share_spent(&self, nodes: u64) -> f64 {
        let timed =
            self.deadline.map_or(0.0, |deadline| self.started.elapsed().div_duration_f64(deadline - self.started));
        timed.max(self.node_limit.map_or(0.0, |(limit, _)| nodes as f64 / limit as f64))
    }

    /// Runs the search to its end, reporting as it goes.
    pub fn run(&self, first: FirstSlice, search: &dyn Search) -> Analysis {
        self.run_threads(first, &|worker| search.work(worker), Some(&|| search.analysis()));
        let analysis = Analysis { reason: self.reason(), ..self.with_counts(search.analysis()) };
        debug_assert!(analysis.reason.is_some(), "the main thread always leaves a reason");
        analysis
    }

    /// Does work that comes before the search, on this thread alone and within the same limits.
    pub(super) fn prepare<'w>(
        &'w self,
        FirstSlice { core, loan }: FirstSlice<'w>,
        progress: &'w dyn Fn() -> Analysis,
        work: impl FnOnce(&mut Worker),
    ) -> FirstSlice<'w> {
        let _running = self.context.resources.cores.begin_search();
        let main = self.main_thread(&|| (), Some(progress), loan);
        let mut worker = Worker::new(self, 0, core, Some(main));
        work(&mut worker);
        let (core, main) = worker.pause();
        FirstSlice { core, loan: main.and_then(|main| main.loan) }
    }

    fn main_thread<'w>(
        &self,
        start_helpers: &'w dyn Fn(),
        progress: Option<&'w dyn Fn() -> Analysis>,
        loan: Option<Loan<'w>>,
    ) -> MainThread<'w> {
        let reports = match self.context.deterministic {
            true => ReportSchedule::by_nodes(),
            false => ReportSchedule::by_time(self.request.info_interval, self.started),
        };
        MainThread { start_helpers, progress, reports, loan, slice_start: Instant::now() }
    }

    /// Runs `work` on this thread and on helpers. A panic on any of them ends the others and resumes here.
    pub fn run_threads(
        &self,
        FirstSlice { core, loan }: FirstSlice,
        work: &(dyn Fn(&mut Worker) + Sync),
        progress: Option<&dyn Fn() -> Analysis>,
    ) {
        let cores = &self.context.resources.cores;
        let _running = cores.begin_search();
        let run_main = |start_helpers: &dyn Fn()| {
            work(&mut Worker::new(self, 0, core, Some(self.main_thread(start_helpers, progress, loan))));
        };
        let Some(pool) = (self.threads > 1).then(|| cores.pool()).flatten() else { return run_main(&|| ()) };
        let started_helpers = AtomicU64::new(0);
        pool.in_place_scope(|scope| {
            run_main(&|| {
                while self.helpers.load(Relaxed) + 1 < self.threads.min(cores.fair_share()) {
                    let Some(core) = cores.try_take() else { break };
                    self.helpers.fetch_add(1, Relaxed);
                    let number = started_helpers.fetch_add(1, Relaxed) + 1;
                    scope.spawn(move |_| work(&mut Worker::new(self, number, Some(core), None)));
                }
            })
        });
    }

    pub(super) fn wait_for_core(&self, urgent: bool) -> Option<Core<'a>> {
        // A deterministic search must not end sooner because the machine is busy, and has no deadline here.
        self.context.resources.cores.take(urgent, self.deadline, || self.context.stop.is_stopped())
    }

    pub(super) fn with_counts(&self, analysis: Analysis) -> Analysis {
        let (analysis, is_weak) = (Analysis { nodes: self.nodes(), ..analysis }, self.request.is_handicapped());
        Analysis {
            settled: self.settling.of(&analysis).filter(|_| !is_weak),
            skill: is_weak.then_some(self.request.skill),
            time: if self.context.deterministic { Duration::ZERO } else { self.started.elapsed() },
            table: TableUse { hits: self.hits.load(Relaxed), permille: self.table.permille() },
            ..analysis
        }
    }
}

/// Runs work that is no search under the limits of a request, on as many threads. Gives its nodes, and why it ended.
pub(crate) fn run_workers(
    request: &Request,
    context: Context,
    work: &(dyn Fn(&mut Worker) + Sync),
) -> (u64, Option<Reason>) {
    let (control, first) = Control::start(request, context, TimeHints { moves_left: 1, nodes_per_ms: 20 });
    control.run_threads(first, work, None);
    (control.nodes(), control.reason())
}
