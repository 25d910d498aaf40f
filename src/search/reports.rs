//! When a search reports its progress.

use super::Report;
use std::time::{Duration, Instant};

/// The oldest that the best move so far may be.
const REFRESH_INTERVAL: Duration = Duration::from_millis(100);
const FIRST_REPORT_AFTER: Duration = Duration::from_millis(2);
const FIRST_REPORT_NODES: u64 = 1000;

pub(super) enum ReportSchedule {
    ByTime {
        interval: Duration,
        next_info: Instant,
        next_refresh: Instant,
    },
    /// For deterministic searches: each time that the nodes have grown tenfold.
    ByNodes {
        next_info: u64,
    },
}

impl ReportSchedule {
    pub fn by_time(interval: Duration, started: Instant) -> Self {
        let interval = interval.clamp(Duration::from_millis(1), Duration::from_secs(86_400));
        let first = started + FIRST_REPORT_AFTER;
        Self::ByTime { interval, next_info: first, next_refresh: first }
    }

    pub fn by_nodes() -> Self {
        Self::ByNodes { next_info: FIRST_REPORT_NODES }
    }

    /// The report that is due, if any. It then counts as made.
    pub fn due(&mut self, now: Instant, nodes: u64) -> Option<Report> {
        match self {
            Self::ByTime { interval, next_info, next_refresh } if now >= *next_info => {
                (*next_info, *next_refresh) = (now + *interval, now + REFRESH_INTERVAL);
                Some(Report::Info)
            }
            Self::ByTime { next_refresh, .. } if now >= *next_refresh => {
                *next_refresh = now + REFRESH_INTERVAL;
                Some(Report::Refresh)
            }
            Self::ByNodes { next_info } if nodes >= *next_info => {
                *next_info = nodes * 10;
                Some(Report::Info)
            }
            _ => None,
        }
    }
}
