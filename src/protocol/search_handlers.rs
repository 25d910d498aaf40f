//! The methods that may answer late. A search sent without an id is not run: nobody could be told its result.

use super::envelope::notification;
use super::handlers::with_position;
use super::params::{AnalyseParams, ClearTableParams, PerftParams, PositionParams, ReviewParams};
use super::requests::AnyAnalyseParams;
use super::results::{Analysis, Review};
use super::session::ranged;
use super::types::{Info, PerftResult, Reviewed};
use super::{Call, RpcError, limits};
use crate::engine::{self, Deliver};
use crate::input::{InputError, check_room};
use crate::search;

/// The most memory that a review takes for each move, until its answer is sent.
const REVIEWED_MOVE_BYTES: usize = 1000;

pub(super) fn analyse(call: &Call, params: AnyAnalyseParams, deliver: Deliver<Analysis>) -> Result<(), RpcError> {
    let (Some(id), caller, engine) = (call.id.clone(), call.caller.clone(), &call.session.engine) else {
        return Ok(());
    };
    let (setup, request) = params.read(&engine.shared().registry, call.session.options())?;
    if request.infinite && !caller.is_interactive() {
        let message = "nothing could stop an infinite search over HTTP; give a limit, or use WebSocket";
        return Err(InputError::param("infinite", message).into());
    }
    let name = id.name();
    let on_info = move |analysis: &search::Analysis| {
        if caller.wants_progress() {
            caller.notify(notification("info", &Info { id: &id, analysis: analysis.clone().into() }));
        }
    };
    with_position(call, setup, |position| engine.start_analysis(name, position, request, on_info, as_wire(deliver)))
}

pub(super) fn get_best_move(call: &Call, params: PositionParams, deliver: Deliver<Analysis>) -> Result<(), RpcError> {
    let (Some(id), engine) = (&call.id, &call.session.engine) else { return Ok(()) };
    let request =
        AnalyseParams { skill: Some(search::FULL_SKILL), ..Default::default() }.request(call.session.options())?;
    with_position(call, params.setup, |position| engine.start_best_move(id.name(), position, request, as_wire(deliver)))
}

pub(super) fn review(call: &Call, params: ReviewParams, deliver: Deliver<Review>) -> Result<(), RpcError> {
    let (Some(id), caller, engine) = (call.id.clone(), call.caller.clone(), &call.session.engine) else {
        return Ok(());
    };
    let (setup, request) = params.read(call.session.options())?;
    with_position(call, setup, |position| {
        let (name, total) = (id.name(), position.moves().len());
        check_room(total * REVIEWED_MOVE_BYTES).map_err(limits::no_room)?;
        let on_judged = move |judgement: &engine::Judgement| {
            caller.notify(notification("reviewed", &Reviewed { id: &id, total, judgement: judgement.clone().into() }))
        };
        engine.start_review(name, position, request, on_judged, as_wire(deliver))
    })
}

pub(super) fn perft(call: &Call, params: PerftParams, deliver: Deliver<PerftResult>) -> Result<(), RpcError> {
    let (Some(id), engine) = (&call.id, &call.session.engine) else { return Ok(()) };
    ranged(Some(params.depth), 0..=limits::PERFT_DEPTH, "depth")?;
    with_position(call, params.setup, |position| {
        engine.start_perft(id.name(), position, params.depth, as_wire(deliver))
    })
}

pub(super) fn clear_table(call: &Call, params: ClearTableParams, deliver: Deliver<()>) -> Result<(), RpcError> {
    Ok(call.session.engine.start_clear(params.keep_learned == Some(true), deliver)?)
}

/// Converts the engine's result on its way to the client.
fn as_wire<T: Into<W>, W: 'static>(deliver: Deliver<W>) -> Deliver<T> {
    Box::new(|result| deliver(result.map(Into::into)))
}
