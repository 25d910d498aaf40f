//! A session's latest analyses, running or finished, for those who ask for a position's best move.

use super::queue::Ticket;
use super::{Deliver, Failure};
use crate::search::Analysis;
use parking_lot::Mutex;
use std::collections::VecDeque;
use std::sync::Arc;

/// How many finished analyses a session remembers.
const REMEMBERED: usize = 256;

/// One analysis, and the requests that wait for it.
pub(super) struct Watched {
    ticket: Arc<Ticket>,
    progress: Mutex<Progress>,
}

#[derive(Default)]
struct Progress {
    latest: Option<Analysis>,
    result: Option<Result<Analysis, Failure>>,
    followers: Vec<Follower>,
}

struct Follower {
    name: String,
    /// Content with the best so far.
    is_eager: bool,
    deliver: Deliver<Analysis>,
}

impl Watched {
    pub fn new(ticket: Arc<Ticket>) -> Arc<Self> {
        Arc::new(Self { ticket, progress: Mutex::default() })
    }

    pub fn report(&self, analysis: &Analysis) {
        self.update(|progress| progress.latest = Some(analysis.clone()));
    }

    pub fn finish(&self, result: Result<Analysis, Failure>) {
        self.update(|progress| (progress.latest, progress.result) = (None, Some(result)));
    }

    /// Delivers the result when there is one, or the best so far of a search that would never give one.
    pub fn follow(&self, name: String, deliver: Deliver<Analysis>) {
        self.update(|progress| progress.followers.push(Follower { name, is_eager: self.ticket.is_endless(), deliver }));
    }

    /// Makes a change, and answers the followers that can then be answered.
    fn update<T>(&self, change: impl FnOnce(&mut Progress) -> T) -> T {
        let mut progress = self.progress.lock();
        let changed = change(&mut progress);
        if progress.followers.is_empty() {
            return changed;
        }
        let is_final = progress.result.is_some();
        let so_far = || {
            // The search refreshes its own copy more often than it reports, but a kept result may be deeper.
            let known = [progress.latest.clone(), self.ticket.handle.best_so_far()].into_iter().flatten();
            let best = known.max_by_key(|analysis| (analysis.score.outcome.is_some(), analysis.depth, analysis.nodes));
            best.map(|analysis| Ok(Analysis { reason: None, ..analysis }))
        };
        if let Some(answer) = progress.result.clone().or_else(so_far) {
            let due: Vec<_> = progress.followers.extract_if(.., |follower| is_final || follower.is_eager).collect();
            drop(progress);
            due.into_iter().for_each(|follower| (follower.deliver)(answer.clone()));
        }
        changed
    }

    fn is_finished(&self) -> bool {
        self.progress.lock().result.is_some()
    }
}

/// Analyses in the order asked for, each with the key of its position until that is forgotten.
#[derive(Default)]
pub(super) struct Recent(VecDeque<(Option<u64>, Arc<Watched>)>);

impl Recent {
    /// `unanswered` is at least the number of analyses that are not finished.
    pub fn add(&mut self, position: u64, watched: Arc<Watched>, unanswered: usize) {
        self.0.push_back((Some(position), watched));
        while self.0.len() > REMEMBERED + unanswered
            && let Some(oldest) = self.0.iter().position(|(_, watched)| watched.is_finished())
        {
            self.0.remove(oldest);
        }
    }

    pub fn latest_of(&self, position: u64) -> Option<Arc<Watched>> {
        let (_, watched) = self.0.iter().rfind(|(key, _)| *key == Some(position))?;
        let failed = matches!(watched.progress.lock().result, Some(Err(_)));
        (!failed).then(|| watched.clone())
    }

    pub fn forget(&mut self) {
        self.0.iter_mut().for_each(|(key, _)| *key = None);
    }

    /// Lets the named follower go with the best so far. Returns whether there was one.
    pub fn hurry(&self, name: &str) -> bool {
        self.0.iter().any(|(_, watched)| {
            watched.update(|progress| {
                let follower = progress.followers.iter_mut().find(|follower| follower.name == name);
                follower.is_some_and(|follower| !std::mem::replace(&mut follower.is_eager, true))
            })
        })
    }
}
