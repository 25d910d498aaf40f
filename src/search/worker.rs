//! One thread of a search: counting nodes, checking the limits, and sharing the cores.

use super::cores::{Core, Loan};
use super::reports::ReportSchedule;
use super::{Analysis, Control, Reason};
use crate::games::{Interrupted, KeepGoing};
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// How long a main thread keeps a core that others are waiting for.
const TIME_SLICE: Duration = Duration::from_millis(1);
/// The time aimed at between two checks of the limits.
const CHECK_PERIOD: Duration = Duration::from_micros(50);
/// The speed that is assumed of a slow game, before there is a measurement.
const SLOW_NODES_PER_MS: u64 = 2;

/// The duties of the thread that started the search. Helpers only search.
pub(super) struct MainThread<'w> {
    pub start_helpers: &'w dyn Fn(),
    pub progress: Option<&'w dyn Fn() -> Analysis>,
    pub reports: ReportSchedule,
    pub loan: Option<Loan<'w>>,
    pub slice_start: Instant,
}

/// One thread's share of a search.
pub(crate) struct Worker<'w> {
    pub control: &'w Control<'w>,
    /// 0 for the main thread, and different for every helper: mix it into the seed.
    pub number: u64,
    /// Table hits since the last check.
    pub(super) hits: u64,
    nodes: u64,
    checked_nodes: u64,
    /// The nodes between checks. It adapts to their cost, but only where that cannot change a result.
    check_interval: u64,
    next_check: u64,
    last_check: Instant,
    halted: bool,
    is_paused: bool,
    core: Option<Core<'w>>,
    main: Option<MainThread<'w>>,
}

impl<'w> Worker<'w> {
    pub(super) fn new(
        control: &'w Control<'w>,
        number: u64,
        core: Option<Core<'w>>,
        main: Option<MainThread<'w>>,
    ) -> Self {
        let last_check = Instant::now();
        Self {
            control,
            number,
            hits: 0,
            nodes: 0,
            checked_nodes: 0,
            check_interval: 1,
            next_check: 0,
            last_check,
            halted: false,
            is_paused: false,
            core,
            main,
        }
    }

    /// Counts `nodes` more, and says whether to go on. It is cheap: call it at least every 100 µs.
    #[inline]
    pub fn tick(&mut self, nodes: u64) -> bool {
        self.nodes += nodes;
        self.nodes < self.next_check || self.check()
    }

    /// Counts `nodes` more. The next [`Worker::tick`] says whether to go on.
    #[inline]
    pub(super) fn count(&mut self, nodes: u64) {
        self.nodes += nodes;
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

    /// The part of the search's limits that is spent.
    pub fn share_spent(&self) -> f64 {
        self.control.share_spent(self.total_nodes())
    }

    /// The nodes that a limit on them still allows.
    #[inline]
    pub fn nodes_allowed(&self) -> u64 {
        self.control.node_limit.map_or(u64::MAX, |(limit, _)| limit.saturating_sub(self.known_nodes()))
    }

    /// Checks the limits now, and says whether to go on. Call it during slow work that counts no nodes.
    #[cold]
    pub fn check(&mut self) -> bool {
        let (control, now) = (self.control, Instant::now());
        let total = self.flush();
        self.checked_nodes = total;
        if control.context.stop.is_stopped() {
            control.finish(Reason::Stopped);
        } else if let Some((_, reason)) = control.node_limit.filter(|&(limit, _)| total >= limit) {
            control.finish(reason);
        } else if control.deadline.is_some_and(|deadline| now + self.time_to_answer() >= deadline) {
            control.finish(Reason::Time);
        }
        self.halted = self.halted || control.reason().is_some() || !self.share_cores(now);
        if self.halted {
            self.next_check = 0;
            return false;
        }
        self.report(total);
        let quick = control.context.deterministic || now - self.last_check < CHECK_PERIOD;
        self.check_interval = if quick { (self.check_interval * 2).min(512) } else { (self.check_interval / 4).max(1) };
        self.next_check =
            control.node_limit.map_or(self.check_interval, |(limit, _)| self.check_interval.min(limit - total));
        self.last_check = now;
        true
    }

    /// Does work that may be slow, keeping the limits meanwhile. If it fails, the search ends.
    #[inline]
    pub fn wait_for<T>(&mut self, work: impl FnOnce(KeepGoing) -> Result<T, Interrupted>) -> Result<T, Interrupted> {
        let answer = work(&mut || self.check());
        if let Err(Interrupted::Failed) = answer {
            self.control.finish(Reason::Stopped);
            self.check();
        }
        answer
    }

    /// Ends the main thread's work without ending the search, and gives what the thread is to go on with.
    pub(super) fn pause(mut self) -> (Option<Core<'w>>, Option<MainThread<'w>>) {
        self.is_paused = true;
        (self.core.take(), self.main.take())
    }

    /// The node count up to which a solved search looks for a nearer win: half as much again, if the limits allow.
    pub(super) fn hastening_limit(&self, at_least: u64) -> u64 {
        let nodes = self.total_nodes();
        nodes + (nodes / 2).max(at_least).min(self.control.nodes_left(nodes, SLOW_NODES_PER_MS) / 4 * 3)
    }

    /// How long before the deadline to stop, for an answer with many lines to be ready on time.
    fn time_to_answer(&self) -> Duration {
        self.main.as_ref().map(|main| main.reports.cost()).filter(|&cost| cost > TIME_SLICE).unwrap_or_default()
    }

    fn flush(&mut self) -> u64 {
        let nodes = std::mem::take(&mut self.nodes);
        self.control.hits.fetch_add(std::mem::take(&mut self.hits), Relaxed);
        self.control.nodes.fetch_add(nodes, Relaxed) + nodes
    }

    /// Gives way to other searches, or takes on idle cores. False if this thread must leave.
    fn share_cores(&mut self, now: Instant) -> bool {
        let (control, cores) = (self.control, &self.control.context.resources.cores);
        let Some(main) = &mut self.main else {
            return !cores.is_contended() && control.helpers.load(Relaxed) < cores.fair_share();
        };
        // Helpers leave first, so the main thread gives up a core of its own only when it has none of them.
        let must_wait = main.loan.is_some() || (cores.is_contended() && control.helpers.load(Relaxed) == 0);
        if must_wait && now - main.slice_start >= TIME_SLICE {
            (self.core, main.loan) = (None, None);
            self.core = control.wait_for_core(false);
            main.slice_start = Instant::now();
        }
        if self.core.is_none() && main.loan.is_none() {
            control.finish(if control.context.stop.is_stopped() { Reason::Stopped } else { Reason::Time });
            return false;
        }
        if cores.is_overloaded() {
            // Threads with an answer to send go first.
            std::thread::yield_now();
        }
        (main.start_helpers)();
        true
    }

    fn report(&mut self, nodes: u64) {
        let Some(MainThread { progress: Some(progress), reports, .. }) = &mut self.main else { return };
        // The clock is read afresh, as the thread may have waited for a core.
        let now = Instant::now();
        if let Some(report) = reports.due(now, nodes) {
            (self.control.context.on_report)(&self.control.with_counts(progress()), report);
            reports.record_cost(now.elapsed());
        }
    }
}

impl Drop for Worker<'_> {
    fn drop(&mut self) {
        self.flush();
        if self.is_paused {
            return;
        }
        if self.main.is_none() {
            self.control.helpers.fetch_sub(1, Relaxed);
        }
        // Without this, the other threads would search on after a panic or the main thread's return.
        if self.main.is_some() || std::thread::panicking() {
            self.control.finish(Reason::Stopped);
        }
    }
}
