//! When a search reports its progress.

use super::Report;
use std::time::{Duration, Instant};

/// The oldest that the best move so far may be.
const REFRESH_INTERVAL: Duration = Duration::from_millis(100);
const FIRST_REPORT_AFTER: Duration = Duration::from_millis(2);
const FIRST_REPORT_NODES: u64 = 1000;
/// Reports take at most about one part in this many of the main thread's time.
const MIN_PAUSE_PER_COST: u32 = 20;

pub(super) struct ReportSchedule {
    next: Next,
    /// What the last two reports took. The lesser counts, since a thread can lose its core during one.
    costs: [Duration; 2],
}

enum Next {
    ByTime {
        interval: Duration,
        info: Instant,
        refresh: Instant,
    },
    /// For deterministic searches: each time that the nodes have grown tenfold.
    ByNodes {
        info: u64,
    },
}

impl ReportSchedule {
    pub fn by_time(interval: Duration, started: Instant) -> Self {
        let interval = interval.clamp(Duration::from_millis(1), Duration::from_secs(86_400));
        let first = started + FIRST_REPORT_AFTER;
        Self { next: Next::ByTime { interval, info: first, refresh: first }, costs: [Duration::ZERO; 2] }
    }

    pub fn by_nodes() -> Self {
        Self { next: Next::ByNodes { info: FIRST_REPORT_NODES }, costs: [Duration::ZERO; 2] }
    }

    /// The report that is due, if any. It then counts as made.
    pub fn due(&mut self, now: Instant, nodes: u64) -> Option<Report> {
        let pause = self.cost() * MIN_PAUSE_PER_COST;
        match &mut self.next {
            Next::ByTime { interval, info, refresh } if now >= *info => {
                (*info, *refresh) = (now + pause.max(*interval), now + pause.max(REFRESH_INTERVAL));
                Some(Report::Info)
            }
            Next::ByTime { refresh, .. } if now >= *refresh => {
                *refresh = now + pause.max(REFRESH_INTERVAL);
                Some(Report::Refresh)
            }
            Next::ByNodes { info } if nodes >= *info => {
                *info = nodes * 10;
                Some(Report::Info)
            }
            _ => None,
        }
    }

    pub fn record_cost(&mut self, cost: Duration) {
        self.costs = [self.costs[1], cost];
    }

    /// About what a report takes.
    pub fn cost(&self) -> Duration {
        self.costs[0].min(self.costs[1])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dear_reports_come_seldom() {
        let (started, ms) = (Instant::now(), Duration::from_millis);
        let reports_in_ten_seconds = |cost: Duration| {
            let mut schedule = ReportSchedule::by_time(ms(100), started);
            let mut is_due =
                |&at: &u64| schedule.due(started + ms(at), 0).inspect(|_| schedule.record_cost(cost)).is_some();
            (0..10_000).filter(&mut is_due).count()
        };
        assert_eq!([ms(1), ms(50)].map(reports_in_ten_seconds), [100, 12]);
    }
}
