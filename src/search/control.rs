//! The driver that every search runs under: limits, stopping, threads and progress reports.

use super::cores::Core;
use super::table::Table;
use super::{Analysis, Findings, Limits, Reason, Resources, TableUse, Tempo};
use parking_lot::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};
use std::thread::Thread;
use std::time::{Duration, Instant};

/// How long a leader keeps a core that others are waiting for.
const SLICE: Duration = Duration::from_millis(1);
/// The time aimed at between two checks of the limits.
const CHECK_PERIOD: Duration = Duration::from_micros(50);
/// The oldest that [`Handle::best_so_far`] may be.
const REFRESH: Duration = Duration::from_millis(100);

/// A search that the driver can run on any number of threads.
pub(crate) trait Search: Sync {
    /// Searches until [`Worker::tick`] says to stop, or calls [`Control::finish`] and returns.
    /// Helpers come and go at any time, so no result may depend on one staying.
    fn work(&self, worker: &mut Worker);

    /// What is known so far, with a legal move even if no work was done. The leader calls this from within
    /// [`Worker::tick`], so hold no lock across a tick.
    fn findings(&self) -> Findings;
}

/// Lets other threads stop a search and look at it.
#[derive(Default)]
pub(crate) struct Handle {
    stopped: AtomicBool,
    leader: Mutex<Option<Thread>>,
    latest: Mutex<Option<Analysis>>,
}

impl Handle {
    /// Stops the search, also if it has not started yet.
    pub fn stop(&self) {
        self.stopped.store(true, SeqCst);
        if let Some(leader) = &*self.leader.lock() {
            leader.unpark();
        }
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(SeqCst)
    }

    /// None until the first report.
    pub fn best_so_far(&self) -> Option<Analysis> {
        self.latest.lock().clone()
    }
}

/// What time means to a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pace {
    /// The wall clock, with a report about every `info_interval`.
    Real { info_interval: Duration },
    /// One thread, time counted in nodes, and reports at fixed node counts.
    Deterministic,
}

/// The circumstances of one search. It runs on the calling thread, which needs [`super::STACK_BYTES`] of stack.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub resources: &'a Resources,
    /// Who asks: the search may keep something on the shelf for this owner's next one.
    pub owner: u64,
    pub handle: &'a Handle,
    pub limits: Limits,
    pub threads: usize,
    pub pace: Pace,
    /// Receives progress, on the calling thread. It must not block.
    pub on_info: &'a (dyn Fn(&Analysis) + Sync),
}

/// One running search, shared by its threads. Its time runs from [`Control::new`].
pub(crate) struct Control<'a> {
    pub job: Job<'a>,
    pub(super) table: Arc<Table>,
    started: Instant,
    deadline: Option<Instant>,
    node_limit: Option<(u64, Reason)>,
    nodes: AtomicU64,
    hits: AtomicU64,
    helpers: AtomicUsize,
    reason: OnceLock<Reason>,
}

impl<'a> Control<'a> {
    pub fn new(mut job: Job<'a>, tempo: Tempo) -> Self {
        let started = Instant::now();
        let mut allowance = job.limits.allowance(tempo.moves_left);
        let mut node_limit = job.limits.nodes.map(|nodes| (nodes, Reason::Nodes));
        job.threads = job.threads.clamp(1, job.resources.cores());
        if job.pace == Pace::Deterministic {
            job.threads = 1;
            let budget = |time: Duration| (time.as_millis() as u64).saturating_mul(tempo.nodes_per_ms);
            let timed = allowance.take().map(|time| (budget(time), Reason::Time));
            node_limit = node_limit.into_iter().chain(timed).min_by_key(|&(nodes, _)| nodes);
        }
        Self {
            job,
            table: job.resources.table(),
            started,
            deadline: allowance.and_then(|allowance| started.checked_add(allowance)),
            node_limit,
            nodes: AtomicU64::new(0),
            hits: AtomicU64::new(0),
            helpers: AtomicUsize::new(0),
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
                ..2000 => (1000 * nodes_per_ms * self.job.threads as u64) as f64,
                _ => nodes as f64 / (now - self.started).as_secs_f64(),
            };
            (deadline.saturating_duration_since(now).as_secs_f64() * rate) as u64
        });
        let counted = self.node_limit.map(|(limit, _)| limit.saturating_sub(nodes));
        timed.into_iter().chain(counted).min().unwrap_or(u64::MAX)
    }

    /// Runs the search to its end, reporting as it goes.
    pub fn run(&self, search: &dyn Search) -> Analysis {
        self.drive(&|worker| search.work(worker), Some(&|| search.findings()));
        let analysis = self.analysis(search.findings(), self.reason());
        *self.job.handle.latest.lock() = Some(analysis.clone());
        analysis
    }

    /// Runs `work` on this thread and on helpers. A panic on any of them ends the others and resumes here.
    pub fn drive(&self, work: &(dyn Fn(&mut Worker) + Sync), findings: Option<&dyn Fn() -> Findings>) {
        let cores = &self.job.resources.cores;
        let _running = cores.begin_search();
        *self.job.handle.leader.lock() = Some(std::thread::current());
        let lead = |recruit: &dyn Fn()| {
            let schedule = Schedule::new(self.job.pace, self.started);
            let leader = Leader { recruit, findings, schedule, slice_start: Instant::now() };
            let mut worker = Worker::new(self, 0, self.wait_for_core(true), Some(leader));
            work(&mut worker);
        };
        let Some(pool) = (self.job.threads > 1).then(|| cores.pool()).flatten() else { return lead(&|| ()) };
        let recruited = AtomicU64::new(0);
        pool.in_place_scope(|scope| {
            lead(&|| {
                while self.helpers.load(Relaxed) + 1 < self.job.threads.min(cores.fair_share()) {
                    let Some(core) = cores.try_take() else { break };
                    self.helpers.fetch_add(1, Relaxed);
                    let number = recruited.fetch_add(1, Relaxed) + 1;
                    scope.spawn(move |_| work(&mut Worker::new(self, number, Some(core), None)));
                }
            })
        });
    }

    fn wait_for_core(&self, urgent: bool) -> Option<Core<'a>> {
        // A deterministic search must not end sooner because the machine is busy, and has no deadline here.
        self.job.resources.cores.take(urgent, self.deadline, || self.job.handle.is_stopped())
    }

    fn analysis(&self, findings: Findings, reason: Option<Reason>) -> Analysis {
        let deterministic = self.job.pace == Pace::Deterministic;
        Analysis {
            nodes: self.nodes(),
            time_ms: if deterministic { 0 } else { self.started.elapsed().as_millis() as u64 },
            table: TableUse { hits: self.hits.load(Relaxed), permille: self.table.permille() },
            reason,
            ..findings.into()
        }
    }
}

/// When the next report is due.
enum Schedule {
    Timed { interval: Duration, info: Instant, refresh: Instant },
    Counted { nodes: u64 },
}

impl Schedule {
    fn new(pace: Pace, started: Instant) -> Self {
        let first = started + Duration::from_millis(2);
        match pace {
            Pace::Real { info_interval } => Schedule::Timed { interval: info_interval, info: first, refresh: first },
            Pace::Deterministic => Schedule::Counted { nodes: 1000 },
        }
    }

    /// Some if a report is due, holding whether the client is sent it too.
    fn due(&mut self, now: Instant, nodes_so_far: u64) -> Option<bool> {
        match self {
            Schedule::Timed { interval, info, refresh } if now >= *info || now >= *refresh => {
                let send = now >= *info;
                if send {
                    *info = now + (*interval).clamp(SLICE, Duration::from_secs(86_400));
                }
                *refresh = now + REFRESH;
                Some(send)
            }
            Schedule::Counted { nodes } if nodes_so_far >= *nodes => {
                *nodes = nodes_so_far * 10;
                Some(true)
            }
            _ => None,
        }
    }
}

struct Leader<'w> {
    recruit: &'w dyn Fn(),
    findings: Option<&'w dyn Fn() -> Findings>,
    schedule: Schedule,
    slice_start: Instant,
}

/// One thread's share of a search.
pub(crate) struct Worker<'w> {
    pub control: &'w Control<'w>,
    /// 0 for the leader, and different for every helper: mix it into the seed.
    pub number: u64,
    /// Table hits since the last check.
    pub(super) hits: u64,
    nodes: u64,
    checked_nodes: u64,
    /// The nodes between checks. It adapts to their cost, but only where that cannot change a result.
    stride: u64,
    next_check: u64,
    last_check: Instant,
    halted: bool,
    core: Option<Core<'w>>,
    leader: Option<Leader<'w>>,
}

impl<'w> Worker<'w> {
    fn new(control: &'w Control<'w>, number: u64, core: Option<Core<'w>>, leader: Option<Leader<'w>>) -> Self {
        let last_check = Instant::now();
        Self {
            control,
            number,
            hits: 0,
            nodes: 0,
            checked_nodes: 0,
            stride: 1,
            next_check: 0,
            last_check,
            halted: false,
            core,
            leader,
        }
    }

    /// Counts `nodes` more, and says whether to go on. It is cheap: call it at least every 100 µs.
    #[inline]
    pub fn tick(&mut self, nodes: u64) -> bool {
        self.nodes += nodes;
        self.nodes < self.next_check || self.check()
    }

    /// The nodes of the whole search, exactly so on one thread.
    pub fn total_nodes(&self) -> u64 {
        self.control.nodes() + self.nodes
    }

    /// As [`Worker::total_nodes`], but without what other threads have added since this one's last check.
    #[inline]
    pub(super) fn known_nodes(&self) -> u64 {
        self.checked_nodes + self.nodes
    }

    /// Checks the limits now, and says whether to go on. Call it during slow work that counts no nodes.
    #[cold]
    pub fn check(&mut self) -> bool {
        let (control, now) = (self.control, Instant::now());
        let total = self.flush();
        self.checked_nodes = total;
        if control.job.handle.is_stopped() {
            control.finish(Reason::Stopped);
        } else if let Some((_, reason)) = control.node_limit.filter(|&(limit, _)| total >= limit) {
            control.finish(reason);
        } else if control.deadline.is_some_and(|deadline| now >= deadline) {
            control.finish(Reason::Time);
        }
        self.halted = self.halted || control.reason().is_some() || !self.share_cores(now);
        if self.halted {
            self.next_check = 0;
            return false;
        }
        self.report(now, total);
        let quick = control.job.pace == Pace::Deterministic || now - self.last_check < CHECK_PERIOD;
        self.stride = if quick { (self.stride * 2).min(512) } else { (self.stride / 4).max(1) };
        self.next_check = control.node_limit.map_or(self.stride, |(limit, _)| self.stride.min(limit - total));
        self.last_check = now;
        true
    }

    fn flush(&mut self) -> u64 {
        let nodes = std::mem::take(&mut self.nodes);
        self.control.hits.fetch_add(std::mem::take(&mut self.hits), Relaxed);
        self.control.nodes.fetch_add(nodes, Relaxed) + nodes
    }

    /// Gives way to other searches, or takes on idle cores. False if this thread must leave.
    fn share_cores(&mut self, now: Instant) -> bool {
        let (control, cores) = (self.control, &self.control.job.resources.cores);
        let Some(leader) = &mut self.leader else {
            return !cores.is_contended() && control.helpers.load(Relaxed) < cores.fair_share();
        };
        // Helpers leave first, so a leader gives way only when it has none.
        if cores.is_contended() && now - leader.slice_start >= SLICE && control.helpers.load(Relaxed) == 0 {
            self.core = None;
            self.core = control.wait_for_core(false);
            leader.slice_start = Instant::now();
        }
        if self.core.is_none() {
            control.finish(if control.job.handle.is_stopped() { Reason::Stopped } else { Reason::Time });
            return false;
        }
        (leader.recruit)();
        true
    }

    fn report(&mut self, now: Instant, nodes: u64) {
        let Some(Leader { findings: Some(findings), schedule, .. }) = &mut self.leader else { return };
        let Some(send) = schedule.due(now, nodes) else { return };
        let analysis = self.control.analysis(findings(), None);
        if send {
            (self.control.job.on_info)(&analysis);
        }
        *self.control.job.handle.latest.lock() = Some(analysis);
    }
}

impl Drop for Worker<'_> {
    fn drop(&mut self) {
        self.flush();
        if self.leader.is_none() {
            self.control.helpers.fetch_sub(1, Relaxed);
        }
        // Without this, the other threads would search on after a panic or the leader's return.
        if self.leader.is_some() || std::thread::panicking() {
            self.control.finish(Reason::Stopped);
        }
    }
}
