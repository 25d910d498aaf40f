//! A session's own latest results, running or finished, from which `getBestMove` answers.

use super::row;
use crate::engine::queue::TaskHandle;
use crate::engine::{Deliver, Error};
use crate::search::Analysis;
use parking_lot::Mutex;
use std::collections::VecDeque;
use std::sync::Arc;

/// How many finished analyses a session remembers.
const MAX_FINISHED: usize = 128;

/// One analysis, and the requests that wait for it.
pub(in crate::engine) struct SessionResult(Mutex<Stage>);

enum Stage {
    Running(Box<Running>),
    /// As a row, which takes a fraction of the room: a daemon may have thousands of sessions.
    Done(Box<str>),
    Failed(Error),
}

struct Running {
    handle: Arc<TaskHandle>,
    latest: Option<Analysis>,
    subscribers: Vec<Subscriber>,
}

struct Subscriber {
    name: String,
    takes_best_so_far: bool,
    deliver: Deliver<Analysis>,
}

impl Running {
    /// Answers the subscribers that take the best so far, if anything is known yet.
    fn give_best_so_far(&mut self) {
        let Some(best) = &self.latest else { return };
        for subscriber in self.subscribers.extract_if(.., |subscriber| subscriber.takes_best_so_far) {
            (subscriber.deliver)(Ok(Analysis { reason: None, ..best.clone() }));
        }
    }
}

impl SessionResult {
    pub fn pending(handle: Arc<TaskHandle>) -> Arc<Self> {
        Arc::new(Self(Mutex::new(Stage::Running(Box::new(Running { handle, latest: None, subscribers: vec![] })))))
    }

    pub fn update(&self, analysis: &Analysis) {
        if let Stage::Running(running) = &mut *self.0.lock() {
            running.latest = Some(analysis.clone());
            running.give_best_so_far();
        }
    }

    /// Gives the result to `deliver` and then to the subscribers. Whoever has heard it finds the analysis finished.
    pub fn finish(&self, result: Result<Analysis, Error>, deliver: Deliver<Analysis>) {
        let mut stage = self.0.lock();
        deliver(result.clone());
        let finished = result
            .as_ref()
            .map_or_else(|error| Stage::Failed(error.clone()), |done| Stage::Done(row::encode(done).into()));
        if let Stage::Running(running) = std::mem::replace(&mut *stage, finished) {
            running.subscribers.into_iter().for_each(|subscriber| (subscriber.deliver)(result.clone()));
        }
    }

    /// Delivers the result when there is one, or the best so far of a search that would never give one.
    pub fn subscribe(&self, name: String, deliver: Deliver<Analysis>) {
        match &mut *self.0.lock() {
            Stage::Running(running) => {
                running.subscribers.push(Subscriber { name, takes_best_so_far: running.handle.is_endless(), deliver });
                running.give_best_so_far();
            }
            Stage::Done(text) => deliver(row::decode(text).map_err(Error::Internal)),
            Stage::Failed(error) => deliver(Err(error.clone())),
        }
    }

    fn answer_now(&self, name: &str) -> bool {
        let Stage::Running(running) = &mut *self.0.lock() else { return false };
        let subscriber = running.subscribers.iter_mut().find(|subscriber| subscriber.name == name);
        let was_waiting =
            subscriber.is_some_and(|subscriber| !std::mem::replace(&mut subscriber.takes_best_so_far, true));
        running.give_best_so_far();
        was_waiting
    }

    fn is_finished(&self) -> bool {
        !matches!(*self.0.lock(), Stage::Running(_))
    }
}

/// Analyses in the order asked for, each with the key of its position until that is forgotten.
#[derive(Default)]
pub(in crate::engine) struct SessionResults(VecDeque<(Option<u64>, Arc<SessionResult>)>);

impl SessionResults {
    /// `unanswered` is at least the number of analyses that are not finished.
    pub fn add(&mut self, position: u64, result: Arc<SessionResult>, unanswered: usize) {
        self.0.push_back((Some(position), result));
        while self.0.len() > MAX_FINISHED + unanswered
            && let Some(oldest) = self.0.iter().position(|(_, result)| result.is_finished())
        {
            self.0.remove(oldest);
        }
    }

    pub fn latest_of(&self, position: u64) -> Option<Arc<SessionResult>> {
        let (_, result) = self.0.iter().rfind(|(key, _)| *key == Some(position))?;
        let failed = matches!(*result.0.lock(), Stage::Failed(_));
        (!failed).then(|| result.clone())
    }

    pub fn clear(&mut self) {
        self.0.iter_mut().for_each(|(key, _)| *key = None);
    }

    /// Answers the named subscriber with the best so far. Returns whether there was one.
    pub fn answer_now(&self, name: &str) -> bool {
        self.0.iter().any(|(_, result)| result.answer_now(name))
    }
}
