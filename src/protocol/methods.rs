//! The method table. Dispatch and the OpenRPC document are both made from it, so they cannot differ.

use super::error::{ILLEGAL_MOVE, INVALID_POSITION, NO_POSITION, PAST_LIMIT, UNKNOWN_METHOD};
use super::params::*;
use super::types::{Info, InitializeResult, PerftResult, Reviewed, Setup, State, StopResult};
use super::{Call, RpcError, handlers, search_handlers};
use crate::engine::Options;
use crate::engine::review::Review;
use crate::games::LegalMoves;
use crate::input::unknown_name;
use crate::search::Analysis;
use jsonrpsee::types::{Id, Params};
use jsonrpsee::{Extensions, MethodCallback, RpcModule};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::Value;
use serde_json::value::RawValue;
use std::sync::LazyLock;

type SchemaOf = fn(&mut SchemaGenerator) -> Schema;

/// A method, or a notification in either direction.
pub(crate) struct Method {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub summary: &'static str,
    /// The protocol's own error codes that it can give.
    pub errors: &'static [i32],
    /// The schema of the whole params object.
    pub params: SchemaOf,
    /// None if it is meant to be sent as a notification.
    pub result: Option<SchemaOf>,
    run: fn(&Call, Option<&str>),
}

impl Method {
    const fn new<P: JsonSchema>(name: &'static str, summary: &'static str) -> Self {
        let params = SchemaGenerator::subschema_for::<P>;
        Self { name, aliases: &[], summary, errors: &[], params, result: None, run: |_, _| () }
    }

    const fn errors(self, errors: &'static [i32]) -> Self {
        Self { errors, ..self }
    }

    const fn aliases(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    const fn notification(self) -> Self {
        Self { result: None, ..self }
    }
}

/// The compiler checks the declared types against the handler's.
macro_rules! method {
    ($name:literal($params:ty) -> $result:ty, $answer:ident $handler:path, $summary:literal) => {
        Method {
            result: Some(SchemaGenerator::subschema_for::<$result>),
            run: |call, params| call.$answer::<$params, $result>(params, $handler),
            ..Method::new::<$params>($name, $summary)
        }
    };
}

const POSITION_ERRORS: &[i32] = &[NO_POSITION, ILLEGAL_MOVE, INVALID_POSITION];
const SEARCH_ERRORS: &[i32] = &[NO_POSITION, ILLEGAL_MOVE, INVALID_POSITION, PAST_LIMIT];

/// What a client can send.
pub(crate) const METHODS: &[Method] = &[
    method!("initialize"(InitializeParams) -> InitializeResult, answer_now handlers::initialize,
        "Describes the daemon, its games, options and limits. Calling it is optional."),
    method!("isReady"(NoParams) -> bool, answer_now handlers::is_ready,
        "Answers true at once, even during a search."),
    method!("setOptions"(SetOptionsParams) -> Options, answer_now handlers::set_options,
        "Changes options, and gives all that are in force.")
    .errors(&[PAST_LIMIT]),
    method!("setPosition"(Setup) -> State, answer_now handlers::set_position,
        "Sets the session's game, rules and position.")
    .errors(&[ILLEGAL_MOVE, INVALID_POSITION]),
    method!("getPosition"(PositionParams) -> State, answer_now handlers::get_position,
        "Describes a position.")
    .errors(POSITION_ERRORS),
    method!("play"(PlayParams) -> State, answer_now handlers::play,
        "Plays a move in the session's position.")
    .errors(&[NO_POSITION, ILLEGAL_MOVE]),
    method!("undo"(UndoParams) -> State, answer_now handlers::undo,
        "Takes back moves in the session's position.")
    .errors(&[NO_POSITION]),
    method!("legalMoves"(LegalMovesParams) -> LegalMoves, answer_now handlers::legal_moves,
        "Lists the legal moves, and the ways to go on with an unfinished one.")
    .errors(POSITION_ERRORS),
    method!("analyse"(AnalyseParams) -> Analysis, answer_late search_handlers::analyse,
        "Searches a position, sending `info` as it goes, and answers when the search ends.")
    .errors(SEARCH_ERRORS)
    .aliases(&["analyze"]),
    method!("stop"(StopParams) -> StopResult, answer_now handlers::stop,
        "Stops one search, or all of the session's, running or queued. Each still gets its answer."),
    method!("getBestMove"(PositionParams) -> Analysis, answer_late search_handlers::get_best_move,
        "Gives the session's latest analysis of a position, or runs a default one if there is none.")
    .errors(SEARCH_ERRORS),
    method!("review"(ReviewParams) -> Review, answer_late search_handlers::review,
        "Judges every move of a game, sending `reviewed` for each.")
    .errors(SEARCH_ERRORS),
    method!("perft"(PerftParams) -> PerftResult, answer_late search_handlers::perft,
        "Counts the sequences of moves of a given length.")
    .errors(SEARCH_ERRORS),
    method!("clearTable"(NoParams) -> (), answer_late search_handlers::clear_table,
        "Forgets the transposition table, the search trees and the results held in memory.")
    .errors(&[PAST_LIMIT]),
    method!("rpc.discover"(NoParams) -> Value, answer_now handlers::discover,
        "Gives the OpenRPC document."),
    method!("$/cancelRequest"(CancelParams) -> StopResult, answer_now handlers::cancel_request,
        "Stops the search with the given id.")
    .notification(),
    method!("shutdown"(NoParams) -> (), answer_now handlers::shutdown,
        "Stops the session's searches."),
    method!("exit"(NoParams) -> (), answer_now handlers::exit,
        "Ends the session, and on stdio the process.")
    .notification(),
];

/// What the daemon sends unasked.
pub(crate) const NOTIFICATIONS: &[Method] = &[
    Method::new::<Info>("info", "The state of a running `analyse`. It never comes after the answer."),
    Method::new::<Reviewed>("reviewed", "One judged move of a running `review`."),
];

/// The module that every transport calls. Its handlers answer through the [`Call`] in their extensions, since
/// jsonrpsee's responses can neither carry every id nor come later without a runtime.
static MODULE: LazyLock<RpcModule<()>> = LazyLock::new(|| {
    let mut module = RpcModule::new(());
    for &Method { name, aliases, run, .. } in METHODS {
        let handler = move |params: Params, _: &(), extensions: &Extensions| {
            extensions.get::<Call>().map(|call| run(call, params.as_str())).is_some()
        };
        module.register_method(name, handler).expect("method names are distinct");
        for alias in aliases {
            module.register_alias(alias, name).expect("aliases are distinct");
        }
    }
    module
});

/// Makes the call take effect. Its answer goes to its caller, now or later.
pub(crate) fn dispatch(call: Call, method: &str, params: Option<&RawValue>) {
    let Some(MethodCallback::Sync(callback)) = MODULE.method(method) else {
        let known: Vec<_> = METHODS.iter().map(|method| method.name).collect();
        return call.caller.answer(Err(RpcError::new(UNKNOWN_METHOD, unknown_name("method", method, &known))));
    };
    let mut extensions = Extensions::new();
    extensions.insert(call);
    callback(Id::Null, Params::new(params.map(RawValue::get)), usize::MAX, extensions);
}
