//! The methods that may answer late. A search sent without an id is not run: nobody could be told its result.

use super::envelope::{Id, notification};
use super::handlers::{check_algorithm, ranged, with_history};
use super::params::{AnalyseParams, ClockParams, NoParams, PerftParams, PositionParams, ReviewParams};
use super::types::{Info, PerftResult, Reviewed};
use super::{Call, limits};
use crate::engine::history::History;
use crate::engine::position::Perft;
use crate::engine::review::{Judgement, Review};
use crate::engine::{Deliver, Failure, Options, Order};
use crate::input::InputError;
use crate::search::{Analysis, Clock, FULL_SKILL, Limits, Request};
use std::time::Duration;

const DEFAULT_TIME: Duration = Duration::from_secs(1);

pub(super) fn analyse(call: &Call, mut params: AnalyseParams, deliver: Deliver<Analysis>) -> Result<(), Failure> {
    let (Some(id), caller) = (call.id.clone(), call.caller.clone()) else { return Ok(()) };
    let limits = limits_of(call, &params)?;
    with_history(call, params.setup.take(), |history| {
        let order = order(call, &id, request_of(call, history, params)?, limits);
        let on_info = move |analysis: &Analysis| {
            if caller.wants_progress() {
                caller.notify(notification("info", &Info { id: &id, analysis }));
            }
        };
        call.session.searches.analyse(history, order, on_info, deliver)
    })
}

pub(super) fn get_best_move(call: &Call, params: PositionParams, deliver: Deliver<Analysis>) -> Result<(), Failure> {
    let Some(id) = &call.id else { return Ok(()) };
    with_history(call, params.setup, |history| {
        let default_order = || {
            let params = AnalyseParams::default();
            let limits = limits_of(call, &params)?;
            Ok(order(call, id, request_of(call, history, params)?, limits))
        };
        call.session.searches.best_move(history, id.name(), default_order, deliver)
    })
}

pub(super) fn review(call: &Call, params: ReviewParams, deliver: Deliver<Review>) -> Result<(), Failure> {
    let (Some(id), caller) = (call.id.clone(), call.caller.clone()) else { return Ok(()) };
    let ReviewParams { setup, depth, time_ms, nodes, clock, algorithm, seed } = params;
    let (multi_pv, skill) = (Some(1), Some(FULL_SKILL));
    let params = AnalyseParams { depth, time_ms, nodes, clock, algorithm, seed, multi_pv, skill, ..Default::default() };
    let limits = limits_of(call, &params)?;
    with_history(call, setup, |history| {
        let (order, total) = (order(call, &id, request_of(call, history, params)?, limits), history.moves().len());
        let on_judged = move |judgement: &Judgement| {
            caller.notify(notification("reviewed", &Reviewed { id: &id, total, judgement }))
        };
        call.session.searches.review(history, order, on_judged, deliver)
    })
}

pub(super) fn perft(call: &Call, params: PerftParams, deliver: Deliver<PerftResult>) -> Result<(), Failure> {
    let Some(id) = &call.id else { return Ok(()) };
    ranged(Some(params.depth), 0..=limits::PERFT_DEPTH, "depth")?;
    let order = order(call, id, Request::default(), Some(Limits::default()));
    let deliver = |result: Result<Perft, Failure>| {
        deliver(result.map(|Perft { nodes, stopped }| PerftResult { nodes, stopped }));
    };
    with_history(call, params.setup, |history| {
        call.session.searches.perft(history, params.depth, order, Box::new(deliver))
    })
}

pub(super) fn clear_table(call: &Call, _: NoParams, deliver: Deliver<()>) -> Result<(), Failure> {
    call.session.searches.clear(deliver)
}

fn order(call: &Call, id: &Id, request: Request, limits: Option<Limits>) -> Order {
    Order { name: id.name(), request, limits, threads: call.session.options().threads, pace: call.session.pace() }
}

fn request_of(call: &Call, history: &History, params: AnalyseParams) -> Result<Request, InputError> {
    let Options { algorithm, multi_pv, skill, seed, .. } = call.session.options();
    let algorithm = params.algorithm.unwrap_or(algorithm);
    check_algorithm(&algorithm, call.session.engine.registry.game(history.game())?.algorithms)?;
    Ok(Request {
        algorithm,
        multi_pv: ranged(params.multi_pv, 1..=limits::MULTI_PV, "multiPv")?.unwrap_or(multi_pv),
        search_moves: params.search_moves.into_iter().flatten().map(|text| text.0).collect(),
        ownership: params.ownership.unwrap_or(false),
        skill: ranged(params.skill, 0..=FULL_SKILL, "skill")?.unwrap_or(skill),
        seed: params.seed.unwrap_or(seed),
        player: params.player,
        game_params: params.chaser.map(|thresholds| ("chaser".into(), thresholds.into())).into_iter().collect(),
    })
}

/// None for an infinite search.
fn limits_of(call: &Call, params: &AnalyseParams) -> Result<Option<Limits>, InputError> {
    let limits = Limits {
        depth: ranged(params.depth, 1..=limits::DEPTH, "depth")?,
        nodes: ranged(params.nodes, 1..=u64::MAX, "nodes")?,
        time: duration(params.time_ms, "timeMs")?,
        clock: params.clock.as_ref().map(|clock| clock_of(call, clock)).transpose()?,
    };
    let refuse = |message| Err(InputError::param("infinite", message));
    match (params.infinite.unwrap_or(false), limits == Limits::default()) {
        (false, false) => Ok(Some(limits)),
        (false, true) => Ok(Some(Limits { time: Some(DEFAULT_TIME), ..limits })),
        (true, false) => refuse("an infinite search takes no limit; leave out depth, timeMs, nodes and clock"),
        (true, true) if call.caller.is_interactive() => Ok(None),
        (true, true) => refuse("nothing could stop an infinite search over HTTP; give a limit, or use WebSocket"),
    }
}

fn clock_of(call: &Call, clock: &ClockParams) -> Result<Clock, InputError> {
    Ok(Clock {
        remaining: duration(Some(clock.remaining_ms), "clock.remainingMs")?.unwrap_or_default(),
        increment: duration(clock.increment_ms, "clock.incrementMs")?.unwrap_or_default(),
        moves_to_go: ranged(clock.moves_to_go, 1..=u32::MAX, "clock.movesToGo")?,
        overhead: Duration::from_millis(call.session.options().move_overhead_ms),
    })
}

fn duration(milliseconds: Option<u64>, field: &str) -> Result<Option<Duration>, InputError> {
    Ok(ranged(milliseconds, 0..=limits::MILLISECONDS, field)?.map(Duration::from_millis))
}
