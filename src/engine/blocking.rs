//! The engine's public calls. Each queues a search and waits for its answer.

use super::{Config, Deliver, Engine, Error, Judgement, Position, Registry, Review, Shared};
use crate::search::{Analysis, Request};
use serde_json::Value;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, mpsc};

/// What the search thread tells the waiting caller.
enum Event<P, T> {
    Progress(P),
    Done(Result<T, Error>),
}

impl Engine {
    /// Starts an engine for the games of `registry`. It takes threads and memory only as searches need them.
    pub fn new(registry: Registry, config: Config) -> Result<Self, Error> {
        let mut engine = Self::for_client(Shared::new(registry, config)?, || ());
        engine.closes_store = true;
        Ok(engine)
    }

    /// Sets up a game. `rules` and `position` are as in the protocol's Setup, and each may be null for the default.
    pub fn position(&self, game: &str, rules: Value, position: Value) -> Result<Position, Error> {
        Position::load(&self.shared().registry, game, &rules, &position, [])
    }

    /// Searches until a limit is reached, the position is solved or [`Engine::stop`] is called.
    ///
    /// `on_progress` runs on the calling thread: at once, and then about ten times a second. A slow one is called
    /// less often, and does not slow the search.
    pub fn analyse(
        &self,
        position: &Position,
        request: Request,
        mut on_progress: impl FnMut(&Analysis),
    ) -> Result<Analysis, Error> {
        let is_unread = Arc::new(AtomicBool::new(false));
        let start = |send: Box<dyn Fn(Analysis) + Send + Sync>, deliver| {
            let is_unread = is_unread.clone();
            let on_info = move |analysis: &Analysis| {
                if !is_unread.swap(true, Relaxed) {
                    send(analysis.clone());
                }
            };
            self.start_analysis(String::new(), position, request, on_info, deliver)
        };
        self.wait_for(start, |analysis| {
            is_unread.store(false, Relaxed);
            on_progress(&analysis);
        })
    }

    /// Judges each move that was played in `position`, from the last back, and tells `on_judged` as it goes.
    /// The request's limits are for each move. Besides those, only its algorithm, seed and threads count.
    ///
    /// ```
    /// # use kibitzer::{Config, Engine, Registry, Request, Verdict};
    /// # use serde_json::{Value, json};
    /// let engine = Engine::new(Registry::default(), Config::default())?;
    /// let mut game = engine.position("fill", Value::Null, json!({"colors": "0123/1234/2345"}))?;
    /// game.play("1")?;
    /// let review = engine.review(&game, Request::default().nodes(100_000), |_| ())?;
    /// assert_eq!(review.moves[0].verdict, Verdict::Best);
    /// # Ok::<(), kibitzer::Error>(())
    /// ```
    pub fn review(
        &self,
        position: &Position,
        request: Request,
        mut on_judged: impl FnMut(&Judgement),
    ) -> Result<Review, Error> {
        let start = |send: Box<dyn Fn(Judgement) + Send + Sync>, deliver| {
            self.start_review(String::new(), position, request, move |judgement| send(judgement.clone()), deliver)
        };
        self.wait_for(start, |judgement| on_judged(&judgement))
    }

    /// Stops the searches that are running or waiting their turn. Each returns what it has found so far.
    /// Call it from another thread, or from a progress callback.
    ///
    /// ```
    /// # use kibitzer::{Config, Engine, Reason, Registry, Request};
    /// # use serde_json::Value;
    /// let engine = Engine::new(Registry::default(), Config::default())?;
    /// let position = engine.position("strands", Value::Null, Value::Null)?;
    /// let analysis = engine.analyse(&position, Request::default(), |_| engine.stop())?;
    /// assert_eq!(analysis.reason, Some(Reason::Stopped));
    /// assert!(analysis.best_move().is_some());
    /// # Ok::<(), kibitzer::Error>(())
    /// ```
    pub fn stop(&self) {
        self.stop_searches(None);
    }

    /// Forgets the transposition table, the search trees and the results in memory, once earlier searches are done.
    pub fn clear(&self) -> Result<(), Error> {
        self.wait_for(|_, deliver| self.start_clear(false, deliver), |()| ())
    }

    /// As [`Engine::clear`], but what has been learned of hosted games stays.
    pub(crate) fn begin_game(&self) -> Result<(), Error> {
        self.wait_for(|_, deliver| self.start_clear(true, deliver), |()| ())
    }

    fn wait_for<P: Send + 'static, T: Send + 'static>(
        &self,
        start: impl FnOnce(Box<dyn Fn(P) + Send + Sync>, Deliver<T>) -> Result<(), Error>,
        mut on_progress: impl FnMut(P),
    ) -> Result<T, Error> {
        let (progress, events) = mpsc::channel();
        let done = progress.clone();
        start(
            Box::new(move |item| drop(progress.send(Event::Progress(item)))),
            Box::new(move |result| drop(done.send(Event::Done(result)))),
        )?;
        if self.shared().config.deterministic {
            self.settle();
        }
        for event in events {
            match event {
                Event::Progress(item) => on_progress(item),
                Event::Done(result) => return result,
            }
        }
        Err(Error::Internal("the search ended without an answer".into()))
    }
}
