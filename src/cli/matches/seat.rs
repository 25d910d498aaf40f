//! The engine that plays one side of a game: asking it for moves, and keeping its clock.

use super::entrant::Entrant;
use crate::Registry;
use crate::cli::peer::{Fault, Peer};
use crate::cli::record::Ending;
use crate::games::Player;
use crate::input::excerpt;
use serde_json::{Value, json};
use std::time::{Duration, Instant};

const INVALID_PARAMS: i32 = -32602;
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
pub(super) struct Effort {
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
    /// Of the game in progress.
    pub effort: Effort,
    registry: &'a Registry,
    timeout: Option<Duration>,
    /// None until it is needed, and after a forfeit.
    peer: Option<Peer>,
    remaining: Option<Duration>,
    /// Whether it has ever answered a search, which shows that its settings are right.
    has_answered: bool,
}

impl<'a> Seat<'a> {
    pub fn new(side: usize, entrant: &'a Entrant, registry: &'a Registry, timeout: Option<Duration>) -> Self {
        Self {
            side,
            entrant,
            effort: Effort::default(),
            registry,
            timeout,
            peer: None,
            remaining: None,
            has_answered: false,
        }
    }

    /// Starts the engine if it is not running, and clears its transposition table.
    pub fn begin_game(&mut self) -> Result<(), Failure> {
        self.remaining = self.entrant.clock.map(|clock| clock.start);
        if self.peer.is_none() {
            let peer = Peer::start(self.entrant.command.as_deref(), self.registry);
            self.peer = Some(peer.map_err(|fault| self.failure(fault))?);
            self.optional_call("initialize", json!({}))?;
            self.optional_call("setOptions", json!(self.entrant.options))?;
        }
        self.optional_call("clearTable", json!({}))
    }

    /// Ends the engine, so that the next game starts it afresh.
    pub fn stop_engine(&mut self) {
        self.peer = None;
    }

    /// `player` is given where several move at once. Only the search is on the clock.
    pub fn choose(&mut self, setup: &Value, player: Option<Player>, seed: u64) -> Result<String, Failure> {
        self.call("setPosition", setup.clone(), Some(Duration::ZERO)).map_err(|fault| self.failure(fault))?;
        let mut params = self.entrant.params.clone();
        params.entry("seed").or_insert(json!(seed));
        params.extend(player.map(|player| ("player".into(), json!(player))));
        let clock = self.remaining.zip(self.entrant.clock.map(|clock| clock.increment));
        if let Some((remaining, increment)) = clock {
            let clock = json!({"remainingMs": remaining.as_millis(), "incrementMs": increment.as_millis()});
            params.insert("clock".into(), clock);
        }
        let started = Instant::now();
        let answer = self.call("analyse", params.into(), self.remaining.or(self.entrant.time()));
        let time = started.elapsed();
        let answer = answer.map_err(|fault| self.failure(fault))?;
        self.has_answered = true;
        self.effort += Effort { moves: 1, time, nodes: answer["nodes"].as_u64().unwrap_or(0) };
        if let Some((remaining, increment)) = clock {
            let late = || Failure::Forfeit(Ending::Time, format!("it took {time:.1?} with {remaining:.1?} left"));
            self.remaining = Some(remaining.checked_sub(time).ok_or_else(late)? + increment);
        }
        match &answer["bestMove"] {
            Value::String(text) => Ok(text.clone()),
            Value::Number(number) => Ok(number.to_string()),
            other => {
                let cause = format!("its bestMove was {}", excerpt(&other.to_string(), 40));
                Err(Failure::Forfeit(Ending::IllegalMove, cause))
            }
        }
    }

    /// Calls a method that an external engine need not implement.
    fn optional_call(&mut self, method: &str, params: Value) -> Result<(), Failure> {
        match self.call(method, params, Some(Duration::ZERO)) {
            Err(Fault::Refused(error)) if error.code != INVALID_PARAMS && self.entrant.command.is_some() => Ok(()),
            answer => answer.map(drop).map_err(|fault| self.failure(fault)),
        }
    }

    fn call(&mut self, method: &str, params: Value, limit: Option<Duration>) -> Result<Value, Fault> {
        let timeout = self.timeout.unwrap_or(if limit.is_some() { TIMEOUT_PAST_LIMIT } else { UNTIMED_TIMEOUT });
        self.peer.as_mut().ok_or(Fault::Crashed)?.call(method, params, limit.unwrap_or_default() + timeout)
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
