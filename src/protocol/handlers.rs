//! The methods that answer at once.

use super::error::NO_POSITION;
use super::learn::{RegisterGameParams, read_model};
use super::params::*;
use super::types::{DaemonLimits, GameInfo, InitializeResult, Setup, State, StopResult};
use super::{Call, Options, RpcError, limits, openrpc};
use crate::engine::{Error, MAX_QUEUED, Position};
use crate::games::{LegalMoves, MoveQuery};
use crate::input::InputError;
use crate::search::{MAX_MULTI_PV, MAX_THREADS};
use parking_lot::{MappedMutexGuard, MutexGuard};
use serde_json::Value;

pub(super) fn initialize(call: &Call, params: InitializeParams) -> Result<InitializeResult, RpcError> {
    let shared = call.session.engine.shared();
    if let Some(process) = params.process_id.as_u64().and_then(|id| id.try_into().ok()).filter(|&id| id > 0) {
        call.caller.watch_process(process);
    }
    Ok(InitializeResult {
        name: env!("CARGO_PKG_NAME"),
        version: env!("CARGO_PKG_VERSION"),
        protocol: super::VERSION,
        games: call.session.engine.registry().games().iter().map(GameInfo::from).collect(),
        options: call.session.options(),
        limits: DaemonLimits {
            message_bytes: limits::MESSAGE_BYTES,
            batch_calls: limits::BATCH_CALLS,
            queued_searches: MAX_QUEUED,
            max_threads: MAX_THREADS,
            max_hash_mb: shared.config.max_hash_mb,
            max_multi_pv: MAX_MULTI_PV,
        },
    })
}

pub(super) fn is_ready(_: &Call, _: NoParams) -> Result<bool, RpcError> {
    Ok(true)
}

pub(super) fn set_options(call: &Call, params: SetOptionsParams) -> Result<Options, RpcError> {
    call.session.set_options(params)?;
    Ok(call.session.options())
}

pub(super) fn set_position(call: &Call, setup: Setup) -> Result<State, RpcError> {
    let position = setup.load(&call.session.engine.registry())?;
    let state = State::from(&position);
    *call.session.position.lock() = Some(position);
    Ok(state)
}

pub(super) fn get_position(
    call: &Call,
    GetPositionParams { setup, player }: GetPositionParams,
) -> Result<State, RpcError> {
    with_position(call, setup, |position| player.map_or_else(|| Ok(position.into()), |it| State::seen_by(position, it)))
}

pub(super) fn play(call: &Call, params: PlayParams) -> Result<State, RpcError> {
    change_position(call, |position| position.play(&params.text.0))
}

pub(super) fn undo(call: &Call, params: UndoParams) -> Result<State, RpcError> {
    change_position(call, |position| position.undo(params.count.unwrap_or(1)))
}

pub(super) fn legal_moves(call: &Call, params: LegalMovesParams) -> Result<LegalMoves, RpcError> {
    let query = MoveQuery {
        offset: params.offset.unwrap_or(0),
        limit: params.limit.unwrap_or(1000).min(limits::LISTED_MOVES),
        partial: params.partial.map(|text| text.0).unwrap_or_default(),
        player: params.player,
    };
    with_position(call, params.setup, |position| position.current().legal_moves(&query))
}

pub(super) fn stop(call: &Call, params: StopParams) -> Result<StopResult, RpcError> {
    Ok(StopResult { stopped: call.session.engine.stop_searches(params.id.map(|id| id.name()).as_deref()) })
}

pub(super) fn cancel_request(call: &Call, params: CancelParams) -> Result<StopResult, RpcError> {
    stop(call, StopParams { id: Some(params.id) })
}

pub(super) fn register_game(
    call: &Call,
    RegisterGameParams { description, model }: RegisterGameParams,
) -> Result<GameInfo, RpcError> {
    let (engine, name) = (&call.session.engine, description.name.clone());
    let one_way = || InputError::param("params", "the daemon cannot ask for rules over HTTP; use WebSocket or stdio");
    let host = call.caller.as_host(engine.registry().host_timeout).ok_or_else(one_way)?;
    engine.register_game(description, read_model(model)?, host, call.caller.is_only_client())?;
    Ok(engine.registry().game(&name)?.into())
}

pub(super) fn discover(call: &Call, _: NoParams) -> Result<Value, RpcError> {
    Ok(openrpc::document(&call.session.engine.registry()))
}

pub(super) fn shutdown(call: &Call, _: NoParams) -> Result<(), RpcError> {
    call.session.engine.stop();
    Ok(())
}

pub(super) fn exit(call: &Call, _: NoParams) -> Result<(), RpcError> {
    call.caller.end_session();
    Ok(())
}

/// Gives `work` the inline `setup` if there is one, and otherwise the session's position.
pub(super) fn with_position<T>(
    call: &Call,
    setup: Option<Setup>,
    work: impl FnOnce(&Position) -> Result<T, Error>,
) -> Result<T, RpcError> {
    match setup.map(|setup| setup.load(&call.session.engine.registry())) {
        None => Ok(work(&*own_position(call)?)?),
        Some(Ok(position)) => Ok(work(&position)?),
        Some(Err(Error::Input(error))) => Err(InputError { field: format!("setup.{}", error.field), ..error }.into()),
        Some(Err(error)) => Err(error.into()),
    }
}

fn change_position(call: &Call, change: impl FnOnce(&mut Position) -> Result<(), Error>) -> Result<State, RpcError> {
    let mut position = own_position(call)?;
    change(&mut position)?;
    Ok(State::from(&*position))
}

/// The session's position, under the rules that its game has now.
fn own_position(call: &Call) -> Result<MappedMutexGuard<'_, Position>, RpcError> {
    let mut position = MutexGuard::try_map(call.session.position.lock(), Option::as_mut).map_err(|_| no_position())?;
    position.follow_rules(&call.session.engine.registry())?;
    Ok(position)
}

fn no_position() -> RpcError {
    RpcError::new(NO_POSITION, "no position is set; call setPosition first")
}
