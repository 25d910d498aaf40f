//! A session's latest analyses, running or finished, for those who ask for a position's best move.

use super::queue::Ticket;
use super::{Deliver, Failure};
use crate::search::Analysis;
use parking_lot::Mutex;
use std::collections::VecDeque;
use std::sync::Arc;

/// How many finished analyses a session remembers.
const REMEMBERED: usize = 128;

/// One analysis, and the requests that wait for it.
pub(super) struct Watched(Mutex<Stage>);

enum Stage {
    Running(Box<Running>),
    /// As JSON, which takes a fraction of the room: a daemon may have thousands of sessions.
    Done(Box<str>),
    Failed(Failure),
}

struct Running {
    ticket: Arc<Ticket>,
    latest: Option<Analysis>,
    followers: Vec<Follower>,
}

struct Follower {
    name: String,
    /// Content with the best so far.
    is_eager: bool,
    deliver: Deliver<Analysis>,
}

impl Running {
    /// Answers the eager followers, if anything is known yet.
    fn serve_eager(&mut self) {
        if !self.followers.iter().any(|follower| follower.is_eager) {
            return;
        }
        // The search refreshes its own copy more often than it reports, but a kept result may be deeper.
        let known = [self.latest.clone(), self.ticket.handle.best_so_far()].into_iter().flatten();
        let best = known.max_by_key(|analysis| (analysis.score.outcome.is_some(), analysis.depth, analysis.nodes));
        let Some(best) = best else { return };
        for follower in self.followers.extract_if(.., |follower| follower.is_eager) {
            (follower.deliver)(Ok(Analysis { reason: None, ..best.clone() }));
        }
    }
}

impl Watched {
    pub fn new(ticket: Arc<Ticket>) -> Arc<Self> {
        Arc::new(Self(Mutex::new(Stage::Running(Box::new(Running { ticket, latest: None, followers: vec![] })))))
    }

    pub fn report(&self, analysis: &Analysis) {
        if let Stage::Running(running) = &mut *self.0.lock() {
            running.latest = Some(analysis.clone());
            running.serve_eager();
        }
    }

    /// Gives the result to `deliver` and then to the followers. Whoever has heard it finds the analysis finished.
    pub fn finish(&self, result: Result<Analysis, Failure>, deliver: Deliver<Analysis>) {
        let mut stage = self.0.lock();
        deliver(result.clone());
        let json = result.clone().and_then(|analysis| serde_json::to_string(&analysis).map_err(internal));
        let finished = json.map_or_else(Stage::Failed, |json| Stage::Done(json.into()));
        if let Stage::Running(running) = std::mem::replace(&mut *stage, finished) {
            running.followers.into_iter().for_each(|follower| (follower.deliver)(result.clone()));
        }
    }

    /// Delivers the result when there is one, or the best so far of a search that would never give one.
    pub fn follow(&self, name: String, deliver: Deliver<Analysis>) {
        match &mut *self.0.lock() {
            Stage::Running(running) => {
                running.followers.push(Follower { name, is_eager: running.ticket.is_endless(), deliver });
                running.serve_eager();
            }
            Stage::Done(json) => deliver(serde_json::from_str(json).map_err(internal)),
            Stage::Failed(failure) => deliver(Err(failure.clone())),
        }
    }

    fn hurry(&self, name: &str) -> bool {
        let Stage::Running(running) = &mut *self.0.lock() else { return false };
        let follower = running.followers.iter_mut().find(|follower| follower.name == name);
        let is_hurried = follower.is_some_and(|follower| !std::mem::replace(&mut follower.is_eager, true));
        running.serve_eager();
        is_hurried
    }

    fn is_finished(&self) -> bool {
        !matches!(*self.0.lock(), Stage::Running(_))
    }
}

fn internal(error: serde_json::Error) -> Failure {
    Failure::Internal(error.to_string())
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
        let failed = matches!(*watched.0.lock(), Stage::Failed(_));
        (!failed).then(|| watched.clone())
    }

    pub fn forget(&mut self) {
        self.0.iter_mut().for_each(|(key, _)| *key = None);
    }

    /// Lets the named follower go with the best so far. Returns whether there was one.
    pub fn hurry(&self, name: &str) -> bool {
        self.0.iter().any(|(_, watched)| watched.hurry(name))
    }
}
