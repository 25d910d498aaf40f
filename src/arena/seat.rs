//! The engine that plays one side of a game: asking it for moves, and keeping its clock.

use super::driver::{self, Clock, Driver, Turn};
use super::entrant::Entrant;
use super::openings::Opening;
use super::record::Ending;
use crate::Registry;
use crate::games::entry::GameType;
use crate::input::excerpt;
use crate::process::Fault;
use crate::protocol::error::INVALID_PARAMS;
use serde_json::Value;
use std::time::{Duration, Instant};

/// How long an answer may take beyond its time limit, unless the user says otherwise.
const TIMEOUT_PAST_LIMIT: Duration = Duration::from_secs(10);
/// How long an answer may take for a search that is limited only by depth or nodes.
const UNTIMED_TIMEOUT: Duration = Duration::from_secs(600);

/// Why an engine has no move.
pub(super) enum Failure {
    /// It loses this game.
    Forfeit(Ending, String),
    /// It is set up wrongly, and would lose every game.
    Fatal(String),
}

/// What an engine's moves cost.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Effort {
    pub moves: u64,
    pub time: Duration,
    pub nodes: u64,
}

impl std::ops::AddAssign for Effort {
    fn add_assign(&mut self, more: Self) {
        self.moves += more.moves;
        self.time += more.time;
        self.nodes = self.nodes.saturating_add(more.nodes);
    }
}

pub(super) struct Seat<'a> {
    /// The entrant's place in the match.
    pub side: usize,
    pub entrant: &'a Entrant,
    /// Only for the game in progress.
    pub effort: Effort,
    pub clock: Option<Clock>,
    registry: &'a Registry,
    timeout: Option<Duration>,
    /// None until it is needed, and after a forfeit.
    driver: Option<Box<dyn Driver + 'a>>,
    /// Whether it has ever answered a search, which shows that its settings are right.
    has_answered: bool,
}

impl<'a> Seat<'a> {
    pub fn new(side: usize, entrant: &'a Entrant, registry: &'a Registry, timeout: Option<Duration>) -> Self {
        Self {
            side,
            entrant,
            effort: Effort::default(),
            clock: None,
            registry,
            timeout,
            driver: None,
            has_answered: false,
        }
    }

    /// Starts the engine if it is not running, and clears its transposition table.
    pub fn begin_game(&mut self, game: &dyn GameType) -> Result<(), Failure> {
        self.clock = self.entrant.clock.map(|clock| Clock { remaining: clock.start, increment: clock.increment });
        if self.driver.is_none() {
            let driver = driver::start(self.entrant, self.registry, game, self.timeout_after(Some(Duration::ZERO)));
            self.driver = Some(driver.map_err(|fault| self.failure(fault))?);
        }
        self.call(Some(Duration::ZERO), |driver, timeout| driver.new_game(timeout))
    }

    /// Ends the engine, so that the next game starts it afresh.
    pub fn stop_engine(&mut self) {
        self.driver = None;
    }

    /// Has the engine think while another is to move, if it is set to.
    pub fn ponder(&mut self, game: &Opening) -> Result<(), Failure> {
        if !self.entrant.ponders {
            return Ok(());
        }
        self.call(Some(Duration::ZERO), |driver, timeout| driver.set_position(game, timeout).map(|()| driver.ponder()))
    }

    pub fn end_game(&mut self) {
        self.driver.iter_mut().filter(|_| self.entrant.ponders).for_each(|driver| driver.rest());
    }

    /// Asks the engine for its move, and gives what it expects of the game too. The clock runs during the search, and not
    /// while the position is sent.
    pub fn choose(&mut self, game: &Opening, turn: &Turn) -> Result<(String, Option<Vec<f64>>), Failure> {
        self.call(Some(Duration::ZERO), |driver, timeout| driver.set_position(game, timeout))?;
        let limit = self.clock.map(|clock| clock.remaining).or(self.entrant.time());
        let started = Instant::now();
        let reply = self.call(limit, |driver, timeout| driver.search(turn, timeout))?;
        let time = started.elapsed();
        self.has_answered = true;
        self.effort += Effort { moves: 1, time, nodes: reply.nodes };
        if let Some(Clock { remaining, increment }) = self.clock {
            let late = || Failure::Forfeit(Ending::Time, format!("it took {time:.1?} with {remaining:.1?} left"));
            self.clock =
                Some(Clock { remaining: remaining.checked_sub(time).ok_or_else(late)? + increment, increment });
        }
        match reply.best_move {
            Value::String(text) => Ok((text, reply.expected)),
            Value::Number(number) => Ok((number.to_string(), reply.expected)),
            other => {
                let cause = format!("its best move was {}", excerpt(&other.to_string(), 40));
                Err(Failure::Forfeit(Ending::IllegalMove, cause))
            }
        }
    }

    fn call<T>(
        &mut self,
        limit: Option<Duration>,
        call: impl FnOnce(&mut dyn Driver, Duration) -> Result<T, Fault>,
    ) -> Result<T, Failure> {
        let timeout = self.timeout_after(limit);
        let answer = self.driver.as_mut().ok_or(Fault::Crashed).and_then(|driver| call(&mut **driver, timeout));
        answer.map_err(|fault| self.failure(fault))
    }

    /// How long to wait for the answer to a call that has this time limit.
    fn timeout_after(&self, limit: Option<Duration>) -> Duration {
        let past = self.timeout.unwrap_or(if limit.is_some() { TIMEOUT_PAST_LIMIT } else { UNTIMED_TIMEOUT });
        limit.unwrap_or_default() + past
    }

    fn failure(&self, fault: Fault) -> Failure {
        let ending = match &fault {
            Fault::Crashed => Ending::Crash,
            Fault::Silent => Ending::Hang,
            Fault::Refused(error) if error.code != INVALID_PARAMS || self.has_answered => Ending::Error,
            _ => return Failure::Fatal(format!("engine \"{}\": {fault}", self.entrant.name)),
        };
        Failure::Forfeit(ending, fault.to_string())
    }
}
