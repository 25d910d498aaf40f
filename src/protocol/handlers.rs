//! The methods that answer at once.

use super::params::*;
use super::types::{DaemonLimits, GameInfo, InitializeResult, Setup, State, StopResult};
use super::{Call, limits, openrpc};
use crate::engine::history::History;
use crate::engine::position::Refusal;
use crate::engine::{Failure, MAX_QUEUED, Options};
use crate::games::{LegalMoves, MoveQuery};
use crate::input::{InputError, unknown_name, within};
use crate::search::FULL_SKILL;
use serde_json::Value;
use std::fmt::Display;
use std::ops::RangeInclusive;

pub(super) fn initialize(call: &Call, params: InitializeParams) -> Result<InitializeResult, Failure> {
    let engine = &call.session.engine;
    if let Some(process) = params.process_id.as_u64().and_then(|id| id.try_into().ok()).filter(|&id| id > 0) {
        call.caller.watch_process(process);
    }
    let games = engine.registry.games().iter();
    Ok(InitializeResult {
        name: env!("CARGO_PKG_NAME"),
        version: env!("CARGO_PKG_VERSION"),
        protocol: super::VERSION,
        games: games.map(|game| GameInfo { name: game.name.clone(), algorithms: game.algorithms }).collect(),
        options: call.session.options(),
        limits: DaemonLimits {
            message_bytes: limits::MESSAGE_BYTES,
            batch_calls: limits::BATCH_CALLS,
            queued_searches: MAX_QUEUED,
            max_threads: limits::THREADS,
            max_hash_mb: engine.config.max_hash_mb,
            max_multi_pv: limits::MULTI_PV,
        },
    })
}

pub(super) fn is_ready(_: &Call, _: NoParams) -> Result<bool, Failure> {
    Ok(true)
}

pub(super) fn set_options(call: &Call, params: SetOptionsParams) -> Result<Options, Failure> {
    let (session, time) = (&call.session, || 0..=limits::MILLISECONDS);
    if let Some(algorithm) = &params.algorithm {
        let games = session.engine.registry.games().iter();
        let mut known: Vec<_> = games.flat_map(|game| game.algorithms).copied().collect();
        known.sort_unstable();
        known.dedup();
        check_algorithm(algorithm, &known)?;
    }
    let old = session.options();
    let options = Options {
        threads: ranged(params.threads, 1..=limits::THREADS, "threads")?.unwrap_or(old.threads),
        hash_mb: old.hash_mb,
        move_overhead_ms: ranged(params.move_overhead_ms, time(), "moveOverheadMs")?.unwrap_or(old.move_overhead_ms),
        info_interval_ms: ranged(params.info_interval_ms, time(), "infoIntervalMs")?.unwrap_or(old.info_interval_ms),
        algorithm: params.algorithm.unwrap_or(old.algorithm),
        multi_pv: ranged(params.multi_pv, 1..=limits::MULTI_PV, "multiPv")?.unwrap_or(old.multi_pv),
        skill: ranged(params.skill, 0..=FULL_SKILL, "skill")?.unwrap_or(old.skill),
        seed: params.seed.unwrap_or(old.seed),
    };
    if params.hash_mb == Some(0) {
        ranged(params.hash_mb, 1..=session.engine.config.max_hash_mb, "hashMb")?;
    }
    session.set_options(options, params.hash_mb)?;
    Ok(session.options())
}

pub(super) fn set_position(call: &Call, setup: Setup) -> Result<State, Failure> {
    let history = setup.load(&call.session.engine.registry)?;
    let state = State::from(&history);
    *call.session.history.lock() = Some(history);
    Ok(state)
}

pub(super) fn get_position(call: &Call, params: PositionParams) -> Result<State, Failure> {
    with_history(call, params.setup, |history| Ok(State::from(history)))
}

pub(super) fn play(call: &Call, params: PlayParams) -> Result<State, Failure> {
    change_history(call, |history| history.play(&params.text.0))
}

pub(super) fn undo(call: &Call, params: UndoParams) -> Result<State, Failure> {
    change_history(call, |history| {
        let (count, played) = (params.count.unwrap_or(1), history.moves().len());
        let too_many = || InputError::param("count", format!("cannot take back {count} of the {played} moves played"));
        history.truncate(played.checked_sub(count).ok_or_else(too_many)?)
    })
}

pub(super) fn legal_moves(call: &Call, params: LegalMovesParams) -> Result<LegalMoves, Failure> {
    let query = MoveQuery {
        offset: params.offset.unwrap_or(0),
        limit: params.limit.unwrap_or(1000).min(limits::LISTED_MOVES),
        partial: params.partial.map(|text| text.0).unwrap_or_default(),
        player: params.player,
    };
    with_history(call, params.setup, |history| Ok(history.current().legal_moves(&query)?))
}

pub(super) fn stop(call: &Call, params: StopParams) -> Result<StopResult, Failure> {
    Ok(StopResult { stopped: call.session.searches.stop(params.id.map(|id| id.name()).as_deref()) })
}

pub(super) fn cancel_request(call: &Call, params: CancelParams) -> Result<StopResult, Failure> {
    stop(call, StopParams { id: Some(params.id) })
}

pub(super) fn discover(call: &Call, _: NoParams) -> Result<Value, Failure> {
    Ok(openrpc::document(&call.session.engine.registry))
}

pub(super) fn shutdown(call: &Call, _: NoParams) -> Result<(), Failure> {
    call.session.searches.stop(None);
    Ok(())
}

pub(super) fn exit(call: &Call, _: NoParams) -> Result<(), Failure> {
    call.caller.end_session();
    Ok(())
}

/// Gives `work` the inline `setup` if there is one, and otherwise the session's game.
pub(super) fn with_history<T>(
    call: &Call,
    setup: Option<Setup>,
    work: impl FnOnce(&History) -> Result<T, Failure>,
) -> Result<T, Failure> {
    match setup.map(|setup| setup.load(&call.session.engine.registry)) {
        None => work(call.session.history.lock().as_ref().ok_or(Failure::NoPosition)?),
        Some(Ok(history)) => work(&history),
        Some(Err(Refusal::Input(error))) => Err(InputError { field: format!("setup.{}", error.field), ..error }.into()),
        Some(Err(refusal)) => Err(refusal.into()),
    }
}

fn change_history(call: &Call, change: impl FnOnce(&mut History) -> Result<(), Refusal>) -> Result<State, Failure> {
    let mut history = call.session.history.lock();
    let history = history.as_mut().ok_or(Failure::NoPosition)?;
    change(history)?;
    Ok(State::from(&*history))
}

pub(super) fn ranged<T: PartialOrd + Display>(
    value: Option<T>,
    range: RangeInclusive<T>,
    field: &str,
) -> Result<Option<T>, InputError> {
    value.map(|value| within(value, range, field, InputError::param)).transpose()
}

pub(super) fn check_algorithm(algorithm: &str, known: &[&str]) -> Result<(), InputError> {
    match known.contains(&algorithm) {
        true => Ok(()),
        false => Err(InputError::param("algorithm", unknown_name("algorithm", algorithm, known))),
    }
}
